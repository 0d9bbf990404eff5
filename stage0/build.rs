//! Lists the files of `std/`, so that `moth0` carries the standard library inside it.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=../std");
    let mut names = Vec::new();
    list(Path::new("../std"), "", &mut names)?;
    names.sort();
    let entries: String = names
        .iter()
        .map(|name| {
            format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/../std/\", {name:?}))),\n")
        })
        .collect();
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(folder.join("bundled_std.rs"), format!("&[\n{entries}]"))
}

fn list(folder: &Path, prefix: &str, names: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.path().is_dir() {
            list(&entry.path(), &format!("{name}/"), names)?;
        } else if name.ends_with(".moth") && entry.path().is_file() {
            names.push(name);
        }
    }
    Ok(())
}
