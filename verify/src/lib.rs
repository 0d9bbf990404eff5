//! The auditor's tool: compares binaries, double-compiles compilers, finds why a build varies, and attests results.

pub mod attest;
pub mod chain;
pub mod ddc;
pub mod demo;
pub mod diff;
pub mod isolate;
pub mod report;
pub mod repro;
pub mod seed;
pub mod wording;
