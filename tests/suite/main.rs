//! Tests of the compilers.

mod audit;
