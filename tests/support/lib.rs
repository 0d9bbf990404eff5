//! What the tests of the compilers share: the built stages, ways to run them, and a generator of programs.

pub mod cases;
pub mod differential;
pub mod generator;
mod process;
mod project;
mod shell;
mod shrink;
pub mod signatures;
pub mod stages;

pub use process::{Outcome, has_tool, in_parallel, run, run_within};
pub use project::{Scratch, assert_none, moth_files, root};
pub use shell::LEVELS;
pub use stages::Compiler;
