//! Decides what in one file stands for what in the other: first the pieces, then their items, then addresses.

pub mod address_map;
mod alignment;
pub mod pairing;
