//! The source is in layers: a file imports only from its own layer and from earlier ones.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Each layer's modules. A module that is not listed is in the layer of its nearest parent that is.
type Layers = &'static [&'static [&'static str]];

const REPORT: Layers = &[&["wording", "artifact"], &["comparison"], &["model", "sentences"], &[""]];
const DIFF: Layers = &[
    &["both", "bytes", "input", "sequence", "sorting", "text"],
    &["arch"],
    &["image"],
    &["items", "unwind"],
    &["elf", "go_object"],
    &["matching"],
    &["explain"],
    &["file"],
    &["formats"],
    &["containers"],
    &[""],
];
/// The last layer has the commands that run builds, and the command line.
const VERIFY: Layers = &[&["attest"], &[""]];

/// cargo keeps the crates themselves in this order.
const CRATES: [(&str, Layers); 3] = [("report/src", REPORT), ("diff/src", DIFF), ("src", VERIFY)];

/// For each module but the tests, the modules that it declares or names.
fn imports(folder: &str) -> BTreeMap<String, BTreeSet<String>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let mut sources = BTreeMap::new();
    for file in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(&root).unwrap().to_str().unwrap();
        if let Some(module) = path.strip_suffix(".rs").filter(|module| !module.contains("tests")) {
            let source = std::fs::read_to_string(file.path()).unwrap();
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap().to_owned();
            sources.insert(module.trim_end_matches("/mod").replace('/', "::"), code);
        }
    }
    let named = |(module, code): (&String, &String)| {
        let children = sources.keys().filter(|other| parent(other) == module).cloned();
        let starts = ["crate::", "super::"].into_iter().flat_map(|start| code.match_indices(start));
        let paths = starts.flat_map(|(at, start)| {
            expand(if start == "crate::" { "" } else { parent(module) }, &mut &code[at + start.len()..])
        });
        let modules = paths.filter_map(|path| ancestry(&path).find(|it| sources.contains_key(*it)).map(str::to_owned));
        (module.clone(), modules.chain(children).filter(|other| other != module).collect())
    };
    sources.iter().map(named).collect()
}

fn parent(path: &str) -> &str {
    path.rsplit_once("::").map_or("", |(parent, _)| parent)
}

fn ancestry(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| (!path.is_empty()).then(|| parent(path)))
}

/// Takes a tree such as `a::{b, c::d}` off the front of `rest`, and gives its paths.
fn expand(prefix: &str, rest: &mut &str) -> Vec<String> {
    let (head, tail) = rest.split_at(rest.find(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).unwrap());
    let path = format!("{prefix}::{head}").trim_matches(':').to_owned();
    *rest = tail;
    if !tail.starts_with('{') {
        return vec![path];
    }
    let mut paths = Vec::new();
    while !rest.starts_with('}') {
        *rest = rest[1..].trim_start();
        if !rest.starts_with('}') {
            paths.extend(expand(&path, rest));
            *rest = &rest[rest.find([',', '}']).unwrap()..];
        }
    }
    *rest = &rest[1..];
    paths
}

fn layer(layers: Layers, module: &str) -> usize {
    ancestry(module).find_map(|path| layers.iter().position(|layer| layer.contains(&path))).unwrap()
}

#[test]
fn no_file_imports_from_a_later_layer() {
    assert!(imports("diff/src")["items::code"].contains("image"));
    for (folder, layers) in CRATES {
        for (module, imported) in &imports(folder) {
            for other in imported {
                assert!(layer(layers, other) <= layer(layers, module), "in {folder}, {module} imports {other}");
            }
        }
    }
}

#[test]
fn no_files_below_the_commands_import_each_other_in_a_circle() {
    for (folder, layers) in CRATES {
        let mut left = imports(folder);
        left.retain(|module, _| folder != "src" || layer(layers, module) < layers.len() - 1);
        while let Some(leaf) = left.keys().find(|module| left[*module].iter().all(|other| !left.contains_key(other))) {
            left.remove(&leaf.clone());
        }
        assert!(left.is_empty(), "in {folder}, these are in a circle, or import from one: {:?}", left.keys());
    }
}
