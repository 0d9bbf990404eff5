//! The auditor's tool: compares binaries, double-compiles compilers, finds why a build varies, and attests results.
//!
//! The modules are layers, and `tests/commands/layers.rs` holds their order.

pub mod artifact;
pub mod attest;
pub mod chain;
pub mod comparison;
pub mod ddc;
pub mod demo;
pub mod diff;
pub mod isolate;
pub mod report;
pub mod repro;
pub mod seed;
pub mod wording;
