//! An item's *shape* is a hash of its bytes without the addresses among them, which become its *references*.

use crate::{arch::Reference, bytes::hash, image::Image};
use std::hash::{DefaultHasher, Hash, Hasher};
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

impl Item {
    pub(super) fn exact(image: &Image, range: Range<usize>) -> Item {
        Item { shape: hash(&image.bytes[range.clone()]), range, form: Form::Exact, references: [None; 2] }
    }

    /// Equal shapes of this kind cannot be confirmed from the bytes, so they get a stronger hash.
    pub(super) fn masked(range: Range<usize>, form: Form, kept: impl Hash, references: [Option<Reference>; 2]) -> Item {
        let mut hasher = DefaultHasher::new();
        (kept, references.map(|reference| reference.is_some())).hash(&mut hasher);
        Item { range, shape: hasher.finish(), form, references }
    }

    pub(super) fn add_to_shape(&mut self, more: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.shape, more).hash(&mut hasher);
        self.shape = hasher.finish();
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.references.iter().flatten()
    }
}
