//! Tests of the compilers, one module a topic. What they share is in `tests/support/`.

mod assembler;
mod audit;
mod bootstrap;
mod c;
mod calling_c;
mod cases;
mod checkout;
mod commands;
mod damaged_input;
mod debugging;
mod diagnostics;
mod disk;
mod fixed_points;
mod generated;
mod install;
mod library;
mod limits;
mod linking;
mod machine_code;
mod optimiser;
mod own_code;
mod proofs;
mod safety;
mod seed;
mod stage0;
mod userland;
