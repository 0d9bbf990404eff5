//! Numbers read from bytes, and the quick hash that matching uses.

use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, Hash};

/// The little-endian number of `size` bytes at an offset, or 0 past the end.
pub fn number(bytes: &[u8], offset: usize, size: usize) -> u64 {
    let field = bytes.get(offset..offset.saturating_add(size)).unwrap_or_default();
    field.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// The address that the signed 32-bit distance at an offset reaches from `base`.
pub fn relative(bytes: &[u8], offset: usize, base: u64) -> u64 {
    base.wrapping_add(number(bytes, offset, 4) as i32 as u64)
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}
