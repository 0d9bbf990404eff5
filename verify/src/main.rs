//! The command line of `moth-verify`.

fn main() {}
