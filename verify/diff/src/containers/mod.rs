//! Compares two files through all their wrapping: compression, archives, and archives in archives.

mod archives;
mod context;
mod packaging;
mod pairing;
mod streams;

use super::formats::{self, method::Method};
use super::{both::both, file};
use context::Context;
use moth_report::comparison::{Action, Change, Comparison, Kind};
use moth_report::{Artifact, Verdict};

/// How many streams and archives may lie within each other.
const MOST_LAYERS: usize = 12;

/// Compares two byte strings. The names are only labels for the report.
pub fn compare_bytes(a_name: &str, a: &[u8], b_name: &str, b: &[u8]) -> Comparison {
    compare(Context::new(explain, false), a_name, a, b_name, b)
}

/// Compares what two folders have at one path.
pub fn compare_namesakes(path: &str, a: &[u8], b: &[u8]) -> Comparison {
    compare(Context::new(explain, true), path, a, path, b)
}

fn compare(mut context: Context, a_name: &str, a: &[u8], b_name: &str, b: &[u8]) -> Comparison {
    let (verdict, explanation) = match a == b {
        true => (Verdict::Same, Comparison::default()),
        false => (Verdict::Different, context.explain(a, b)),
    };
    let (a, b) = both(a.len(), || Artifact::of(a_name, a), || Artifact::of(b_name, b));
    Comparison { verdict, a, b, ..explanation }
}

fn explain(context: &mut Context, a: &[u8], b: &[u8]) -> Comparison {
    let as_bytes = |notes: Vec<String>| {
        let mut found = file::explain(a, b);
        found.notes.extend(notes.iter().map(|note| format!("{note}, so only bytes are compared")));
        found
    };
    let methods = [a, b].map(Method::of);
    let is_compressed = methods != [None; 2];
    let archives = [a, b].map(|bytes| if is_compressed { None } else { formats::open(bytes) });
    let formats = [0, 1].map(|side| {
        methods[side].map(Method::name).or(archives[side].as_ref().map(|it| it.format)).unwrap_or("uncompressed")
    });
    let reformatted = other_format(formats).filter(|_| context.is_one_path);
    let opened = match &archives {
        [None, None] if !is_compressed => return as_bytes(Vec::new()),
        _ if context.depth > MOST_LAYERS => {
            Err(vec![format!("it is nested deeper than the limit of {MOST_LAYERS} layers")])
        }
        [None, None] => streams::explain(context, [a, b], methods),
        [Some(a), Some(b)] => archives::explain(context, [a, b]),
        [Some(only), None] => Err(vec![format!("only A can be read as {}", only.format)]),
        [None, Some(only)] => Err(vec![format!("only B can be read as {}", only.format)]),
    };
    match opened {
        Ok(mut found) => {
            found.changes.extend(reformatted);
            Comparison { first_difference: file::first_difference(a, b), ..found }
        }
        Err(notes) => as_bytes(notes),
    }
}

/// Whatever opens a file by its path expects one format there, so another is no mere packing.
fn other_format([old, new]: [&str; 2]) -> Option<Change> {
    (old != new).then(|| Change::new(Kind::File, Action::Changed, "(format)".to_owned(), format!("{old} became {new}")))
}
