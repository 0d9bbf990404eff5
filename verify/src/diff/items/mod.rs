//! Cuts a piece into items: instructions, strings, pointers, runs of data, or the entries of a table.
//!
//! An item's *shape* is a hash of its bytes without the addresses among them, which become its *references*. The
//! bytes of a piece that lie in no item are padding.

pub mod code;
mod data;
pub mod tables;

use super::image::{Image, Piece, Role, Table};
use rustc_hash::FxBuildHasher;
use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher};
use std::ops::Range;

pub struct Item {
    pub range: Range<usize>,
    pub shape: u64,
    pub form: Form,
    references: [Option<Reference>; 2],
}

/// What an item's shape leaves out.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Exact,
    Addresses,
    /// Offsets, sizes or indexes that follow from the layout, and perhaps addresses.
    Layout,
    /// The line of a `FILE:LINE:COLUMN` string.
    SourcePosition,
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub target: u64,
    /// It only looks like an address.
    pub guessed: bool,
    /// The item reads, writes or jumps there, so the address is not merely the end of what lies before it.
    pub followed: bool,
}

impl Item {
    fn exact(image: &Image, range: Range<usize>) -> Item {
        Item { shape: hash(&image.bytes[range.clone()]), range, form: Form::Exact, references: [None; 2] }
    }

    /// Equal shapes of this kind cannot be confirmed from the bytes, so they get a stronger hash.
    fn masked(range: Range<usize>, form: Form, kept: impl Hash, references: [Option<Reference>; 2]) -> Item {
        let mut hasher = DefaultHasher::new();
        (kept, references.map(|reference| reference.is_some())).hash(&mut hasher);
        Item { range, shape: hasher.finish(), form, references }
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.references.iter().flatten()
    }
}

pub fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The average size of an item of featureless data, which keeps a large file to about a million of them.
pub fn grain(file_size: usize) -> usize {
    (file_size >> 20).next_power_of_two().max(16)
}

pub fn of(image: &Image, piece: &Piece) -> Vec<Item> {
    let mut items = Vec::new();
    for span in piece.spans.iter().cloned() {
        match image.role(piece) {
            Role::Zeroed => {}
            Role::Code => code::cut(image, span, false, &mut items),
            Role::Stubs => code::cut(image, span, true, &mut items),
            Role::Gap => data::cut_gap(image, span, &mut items),
            Role::Bytes | Role::Table(Table::Opaque | Table::PackedRelocations) => {
                data::cut_plain(image, span, &mut items);
            }
            Role::Table(table) => tables::cut(image, table, span, &mut items),
            Role::Constants | Role::Variables | Role::ForeignCode => data::cut(image, span, piece.is_rest, &mut items),
        }
    }
    items
}
