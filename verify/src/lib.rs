//! The auditor's tool: compares binaries, double-compiles compilers, finds why a build varies, and attests results.

pub mod diff;
pub mod report;
