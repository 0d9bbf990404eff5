//! From a file's text to its syntax tree.

pub mod ast;
mod expressions;
mod lexer;
mod parser;
mod statements;

pub use parser::parse;
