//! The sections of an image, and the role that says how each is read.

use std::ops::Range;

pub const TRAILING: &str = "bytes past the end";

#[derive(Clone)]
pub struct Section {
    pub name: String,
    pub range: Range<usize>,
    pub address: Option<u64>,
    pub role: Role,
}

/// A stretch that the loader acts on: a segment, or a table of relocations.
pub struct Segment {
    pub name: String,
    pub stored: Range<u64>,
    pub memory: Range<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Code,
    /// The procedure linkage table.
    Stubs,
    /// Code for a machine that we cannot decode.
    ForeignCode,
    Constants,
    Variables,
    /// Memory that the file does not store.
    Zeroed,
    Table(Table),
    /// Bytes that no header accounts for.
    Gap,
    /// Bytes of which nothing is known.
    Bytes,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Table {
    FileHeader,
    Segments,
    Sections,
    Dynamic,
    Symbols,
    DynamicSymbols,
    Relocations,
    PackedRelocations,
    Unwind,
    UnwindIndex,
    /// It describes the code in a format that we do not read.
    Opaque,
}

impl Role {
    pub fn is_code(self) -> bool {
        matches!(self, Role::Code | Role::Stubs)
    }
}

impl Section {
    pub fn new(name: &str, range: Range<usize>, role: Role) -> Section {
        Section { name: name.chars().take(2000).collect(), range, address: None, role }
    }

    pub fn at(name: &str, offset: u64, size: u64, address: Option<u64>, role: Role) -> Section {
        Section { address, ..Section::new(name, offset as usize..offset.saturating_add(size) as usize, role) }
    }

    pub fn part(&self, range: Range<usize>) -> Section {
        let address = self.address.map(|address| address.wrapping_add((range.start - self.range.start) as u64));
        Section { name: self.name.clone(), range, address, role: self.role }
    }
}
