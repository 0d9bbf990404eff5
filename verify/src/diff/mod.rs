//! Compares two byte strings, files or folders. The verdict comes from the bytes; all the rest only explains it.
//!
//! ```text
//! image           cuts each file into pieces (functions, objects, tables), which hold every byte once
//! items           cuts a piece into instructions, strings or entries, and lifts the addresses out of them
//! pairing         finds each piece's partner in the other file
//! alignment       matches the items of two partners
//! correspondence  turns those matches into an answer to "do these two addresses mean the same thing?"
//! explain         asks that of every reference, and reports what is left
//! ```

mod alignment;
mod causes;
mod correspondence;
mod explain;
mod folder;
mod image;
mod items;
mod ledger;
mod listing;
mod model;
mod pairing;
mod sequence;
mod stretch;
mod telling;
#[cfg(test)]
pub(crate) mod tests;
mod text;

use crate::report::{Artifact, Verdict};
use anyhow::{Context, Result, bail, ensure};
use image::Image;
pub use model::*;
use std::{fs::File, io::Read, ops::Range, path::Path};

const LARGEST_FILE: u64 = 2 << 30;
const MOST_EDITS: usize = 16;

/// Compares two files or two folders. An error means that one of them could not be read.
pub fn compare_paths(a_name: &str, a: &Path, b_name: &str, b: &Path) -> Result<Comparison> {
    let is_folder = |path: &Path| {
        path.metadata().map(|metadata| metadata.is_dir()).with_context(|| format!("cannot read {}", path.display()))
    };
    match (is_folder(a)?, is_folder(b)?) {
        (false, false) => Ok(compare_bytes(a_name, &read(a)?, b_name, &read(b)?)),
        (true, true) => folder::compare(a_name, a, b_name, b),
        (true, false) => bail!("{} is a folder, but {} is a file", a.display(), b.display()),
        (false, true) => bail!("{} is a file, but {} is a folder", a.display(), b.display()),
    }
}

/// Compares two byte strings. The names are only labels for the report.
pub fn compare_bytes(a_name: &str, a: &[u8], b_name: &str, b: &[u8]) -> Comparison {
    let (verdict, explanation) =
        if a == b { (Verdict::Same, Comparison::default()) } else { (Verdict::Different, explain_difference(a, b)) };
    let (a, b) = both(a.len(), || Artifact::of(a_name, a), || Artifact::of(b_name, b));
    Comparison { verdict, a, b, ..explanation }
}

/// The digest of a file or a folder, as comparisons give it.
pub fn artifact_at(name: &str, path: &Path) -> Result<Artifact> {
    if path.is_dir() { folder::artifact(name, path) } else { Ok(Artifact::of(name, &read(path)?)) }
}

/// A file's bytes, unless there are too many to compare.
pub fn read(path: &Path) -> Result<Vec<u8>> {
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        let mut bytes = Vec::new();
        if size <= LARGEST_FILE {
            bytes.try_reserve_exact(size as usize)?;
            file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
        }
        ensure!(size.max(bytes.len() as u64) <= LARGEST_FILE, "it is larger than the limit of 2 GiB");
        Ok(bytes)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn explain_difference(a: &[u8], b: &[u8]) -> Comparison {
    let grain = items::grain(a.len().max(b.len()));
    let (a_elf, b_elf) = both(a.len(), || Image::of_elf(a, grain), || Image::of_elf(b, grain));
    let (a_rest, b_rest) = sequence::without_common_ends(a, b);
    let edits = edits_in_place(a, b);
    let guide = a_elf.as_ref().or(b_elf.as_ref()).ok();

    // No linker adds bytes without a change to the headers, or changes a header and nothing else. After such an
    // edit the headers no longer say where things lie, so the bytes are the better account.
    let spliced = a_rest.is_empty() || b_rest.is_empty();
    let only_structure = |image: &Image| !edits.is_empty() && edits.iter().all(|edit| image.is_structure(edit));
    let by_pieces = match (&a_elf, &b_elf) {
        (Ok(a), Ok(b)) if !spliced && !only_structure(a) => Some(explain::explain(a, b, None)),
        _ => None,
    };
    let mut comparison = by_pieces
        .filter(|found| accounts_for(found, &edits))
        .unwrap_or_else(|| explain::explain(&Image::of_bytes(a, grain), &Image::of_bytes(b, grain), guide));

    let name = |offset, describe: fn(&Image, usize) -> String| guide.map(|image| describe(image, offset));
    comparison.first_difference = Some(Place {
        offset: a_rest.start,
        size: 1,
        name: name(a_rest.start, |image, offset| image.section_name(offset).to_owned()).unwrap_or_default(),
    });
    comparison.edits = edits
        .iter()
        .map(|edit| Place {
            offset: edit.start,
            size: edit.len(),
            name: name(edit.start, listing::place).unwrap_or_default(),
        })
        .collect();
    for (side, bytes, image) in [("A", a, &a_elf), ("B", b, &b_elf)] {
        match image {
            Ok(image) => comparison.notes.extend(image.notes.iter().map(|note| format!("{side}: {note}"))),
            Err(error) if guide.is_some() || bytes.starts_with(goblin::elf::header::ELFMAG) => {
                comparison.notes.push(format!("{side} does not parse as ELF, so only bytes are compared: {error}"));
            }
            Err(_) => {}
        }
    }
    comparison
}

/// A lone edit cannot be a mere move, so it must lie in a hunk. Any other difference must at least show somewhere.
fn accounts_for(found: &Comparison, edits: &[Range<usize>]) -> bool {
    let mut changes = found.changes.iter().chain(&found.tables);
    let [edit] = edits else { return changes.next().is_some() || found.moved != Moved::default() };
    let mut spans = changes.flat_map(|change| &change.hunks).flat_map(|hunk| [hunk.a, hunk.b]).flatten();
    spans.any(|span| span.offset <= edit.end && edit.start <= span.offset + span.size)
}

/// The runs of differing bytes, if the files have one size and the runs are few.
fn edits_in_place(a: &[u8], b: &[u8]) -> Vec<Range<usize>> {
    let mut edits = Vec::new();
    let mut at = if a.len() == b.len() { sequence::common_prefix(a, b) } else { a.len() };
    while at < a.len() {
        if edits.len() == MOST_EDITS {
            return Vec::new();
        }
        let end = (at..a.len()).find(|&offset| a[offset] == b[offset]).unwrap_or(a.len());
        edits.push(at..end);
        at = end + sequence::common_prefix(&a[end..], &b[end..]);
    }
    edits
}

/// Does two jobs on files of about `size` bytes, side by side where that pays.
fn both<T: Send>(size: usize, first: impl FnOnce() -> T, second: impl FnOnce() -> T + Send) -> (T, T) {
    if size < 1 << 20 {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
