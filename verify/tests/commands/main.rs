//! Runs `moth-verify` as its users do, on toy compilers and builds in temporary folders.

mod attest;
mod cargo;
mod chain;
mod conduct;
mod ddc;
mod distributed;
mod fuzz;
mod layers;
mod output;
mod recipe;
mod repro;
mod scratch;
mod source;
mod supervisor;
