//! Tests of the compilers.
