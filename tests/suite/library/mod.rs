//! Moth as its users meet it: the standard library, the examples, the tour and the formatter.

mod disk;
mod examples;
mod floats;
mod formatter;
mod losses;
mod manual;

use moth_tests::{moth_files, root};

/// The Moth files below a folder of the project, by their paths within it, sorted.
fn sources_in(folder: &str) -> Vec<String> {
    let mut found: Vec<_> =
        moth_files(folder).iter().map(|path| path.strip_prefix(folder).unwrap().display().to_string()).collect();
    found.sort();
    found
}

fn project_file(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap()
}
