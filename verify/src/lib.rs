//! The auditor's tool: double-compiles compilers, finds why a build varies, and attests results.
//!
//! It stands on `moth-diff`, which compares, and on `moth-report`, which says what was found.

pub mod attest;
pub mod chain;
pub mod ddc;
pub mod demo;
pub mod isolate;
pub mod repro;
pub mod seed;

pub use moth_report as report;
