//! Tests of `moth-cc`, one module a topic.

mod abi;
mod assembly;
mod cases;
mod command_line;
mod diagnostics;
mod linking;
mod preprocessor;
