//! Explains how two files differ that are no containers: as programs if they are, and otherwise as bytes.

use super::explain::{self, listing};
use super::{elf, go_object, image::Image, items, sequence};
use moth_report::comparison::{Comparison, Moved, Place};
use std::ops::Range;

const MOST_EDITS: usize = 16;

pub fn first_difference(a: &[u8], b: &[u8]) -> Option<Place> {
    Some(Place { offset: sequence::common_prefix(a, b), size: 1, name: String::new() })
}

/// The two must differ.
pub fn explain(a: &[u8], b: &[u8]) -> Comparison {
    let chunk_size = items::chunk_size(a.len().max(b.len()));
    let [a_elf, b_elf] = elf::load([a, b], chunk_size);
    let (a_rest, b_rest) = sequence::without_common_ends(a, b);
    let edits = edits_in_place(a, b);
    let guide = a_elf.as_ref().or(b_elf.as_ref()).ok();

    // No linker adds bytes without a change to the headers, or changes a header and nothing else. After such an
    // edit the headers no longer say where things lie, so the bytes are the better account.
    let spliced = a_rest.is_empty() || b_rest.is_empty();
    let only_structure = |image: &Image| !edits.is_empty() && edits.iter().all(|edit| image.is_structure(edit));
    let by_pieces = match (&a_elf, &b_elf) {
        (Ok(a), Ok(b)) if !spliced && !only_structure(a) => Some(explain::explain(a, b, None)),
        _ => match [a, b].map(|bytes| go_object::image(bytes, chunk_size)) {
            [Some(a), Some(b)] => Some(explain::explain(&a, &b, None)),
            _ => None,
        },
    };
    let mut comparison = by_pieces
        .filter(|found| accounts_for(found, &edits))
        .unwrap_or_else(|| explain::explain(&Image::of_bytes(a, chunk_size), &Image::of_bytes(b, chunk_size), guide));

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
