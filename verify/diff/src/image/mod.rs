//! A file, cut into pieces that hold each of its bytes exactly once.
//!
//! Everything is found by *position*: a file offset, or, for memory that the file does not store, a number past
//! the file's end.

mod section;

use super::arch::{Code, Instruction, Machine, Program, Reference};
use crate::sorting;
use moth_report::comparison::Kind;
use rustc_hash::FxHashMap;
pub use section::{Role, Section, Segment, TRAILING, Table};
use std::{borrow::Cow, collections::BTreeMap, ops::Range};

#[derive(Default)]
pub struct Image<'a> {
    /// The file. An object's relocations have been applied.
    pub bytes: Cow<'a, [u8]>,
    /// In order of position, with no gaps.
    pub sections: Vec<Section>,
    pub segments: Vec<Segment>,
    /// In an object, the type and flags of the sections of each name, in words.
    pub section_flags: BTreeMap<String, Vec<String>>,
    pub pieces: Vec<Piece>,
    /// The fields in data that hold an address, in order of position.
    pub pointers: Vec<Pointer>,
    /// Each position that is referred to, with the first piece that does so, in order of position.
    pub targets: Vec<(usize, usize)>,
    /// Whether a plain number may be an address, as it may not in position-independent code.
    pub fixed_addresses: bool,
    /// How many bytes of featureless data make an item, on average.
    pub chunk_size: usize,
    pub notes: Vec<String>,
    pub is_object: bool,
    /// If its code can be decoded.
    pub machine: Option<&'static Machine>,
    /// What the instructions refer to that do not hold a whole address, by position.
    pub operands: FxHashMap<usize, Reference>,
    /// An object's relocations, in order of position.
    pub relocations: Vec<Relocation<'a>>,
    pub global_pointer: Option<u64>,
    /// The exports and imports, by name.
    pub symbols: BTreeMap<String, Vec<Symbol>>,
    /// What the loader puts into the pointers that it fills in by name, by position.
    pub bindings: FxHashMap<usize, String>,
    /// Names that play no part in the comparison, because the other file has lost them, by position.
    pub labels: BTreeMap<usize, String>,
    /// The indexes of the sections that have an address, in order of address.
    by_address: Vec<usize>,
    /// The index of the first section of each name.
    by_name: FxHashMap<String, usize>,
    /// The start of every span, with its piece, in order of position.
    owners: Vec<(usize, usize)>,
}

/// A function, a named object, or all that is left of a section.
#[derive(Default)]
pub struct Piece {
    pub name: Option<String>,
    pub section: usize,
    pub spans: Vec<Range<usize>>,
    pub is_remainder: bool,
    pub fingerprint: Fingerprint,
}

/// What pairing needs to know of a function's or an object's items.
#[derive(Default)]
pub struct Fingerprint {
    /// A hash of the items without their addresses.
    pub shape: u64,
    /// A hash of where the items lie in the piece.
    pub layout: u64,
    /// One bit for each kind of item, to tell how alike two pieces are.
    pub sketch: u128,
    pub references: Vec<u64>,
}

pub struct Symbol {
    pub is_defined: bool,
    pub version: String,
    /// Its binding, visibility and type, in words.
    pub attributes: String,
    pub address: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Pointer {
    pub position: usize,
    pub size: usize,
    pub target: u64,
    /// It only looks like an address.
    pub guessed: bool,
}

/// What a relocation asks of a linker, beyond the address that was put in its place.
pub struct Relocation<'a> {
    pub position: usize,
    pub kind: u32,
    pub kind_name: &'static str,
    /// Empty where the address says which it is.
    pub symbol: &'a [u8],
    pub addend: i64,
}

impl<'a> Relocation<'a> {
    /// All that matters of it to an item or a region that begins at `start`.
    pub fn key(&self, start: usize) -> (usize, u32, &'a [u8], i64) {
        (self.position - start, self.kind, self.symbol, self.addend)
    }
}

impl Piece {
    pub fn start(&self) -> usize {
        self.spans[0].start
    }

    pub fn size(&self) -> usize {
        self.spans.iter().map(Range::len).sum()
    }

    /// Whether the range lies in one span.
    pub fn holds(&self, range: &Range<usize>) -> bool {
        let index = self.spans.partition_point(|span| span.start <= range.start);
        index > 0 && range.end <= self.spans[index - 1].end
    }
}

/// Bytes that a symbol, unwind data or a call marks out as one piece.
pub struct Extent {
    pub range: Range<usize>,
    pub name: Option<String>,
}

impl<'a> Image<'a> {
    /// A file of which nothing is known.
    pub fn of_bytes(bytes: &'a [u8], chunk_size: usize) -> Image<'a> {
        let mut image =
            Image::with_sections(bytes, vec![Section::new("the file", 0..bytes.len(), Role::Bytes)], chunk_size);
        image.cut(Vec::new());
        image
    }

    pub fn with_sections(bytes: &'a [u8], sections: Vec<Section>, chunk_size: usize) -> Image<'a> {
        let mut by_address: Vec<usize> = (0..sections.len()).filter(|&i| sections[i].address.is_some()).collect();
        sorting::sort_by_key(&mut by_address, |&index| sections[index].address);
        let mut by_name = FxHashMap::default();
        for (index, section) in sections.iter().enumerate() {
            by_name.entry(section.name.clone()).or_insert(index);
        }
        Image { bytes: Cow::Borrowed(bytes), sections, by_address, by_name, chunk_size, ..Image::default() }
    }

    /// Makes a piece of each extent, and one of what is left of the sections of each name.
    pub fn cut(&mut self, extents: Vec<Extent>) {
        let mut extents = self.disjoint(extents).into_iter().peekable();
        let mut rests = FxHashMap::default();
        for (index, section) in self.sections.iter().enumerate() {
            let mut at = section.range.start;
            while at < section.range.end {
                let (piece, span) = if let Some(extent) = extents.next_if(|extent| extent.range.start == at) {
                    self.pieces.push(Piece { name: extent.name, section: index, ..Piece::default() });
                    (self.pieces.len() - 1, extent.range)
                } else {
                    let rest = *rests.entry((&section.name, section.role)).or_insert_with(|| {
                        let name = Some(section.name.clone());
                        self.pieces.push(Piece { name, section: index, is_remainder: true, ..Piece::default() });
                        self.pieces.len() - 1
                    });
                    (rest, at..extents.peek().map_or(usize::MAX, |extent| extent.range.start).min(section.range.end))
                };
                self.owners.push((at, piece));
                at = span.end;
                self.pieces[piece].spans.push(span);
            }
        }
    }

    /// Sorts extents and clips each to its section. Of two that start together the earlier stays; otherwise an extent
    /// ends where the next one starts.
    pub fn disjoint(&self, mut extents: Vec<Extent>) -> Vec<Extent> {
        extents.retain(|extent| !extent.range.is_empty() && self.section_at(extent.range.start).is_some());
        sorting::sort_by_key(&mut extents, |extent| extent.range.start);
        extents.dedup_by_key(|extent| extent.range.start);
        let mut next = usize::MAX;
        for extent in extents.iter_mut().rev() {
            let section_end = self.section_at(extent.range.start).map_or(0, |section| section.range.end);
            extent.range.end = extent.range.end.min(next).min(section_end);
            next = extent.range.start;
        }
        extents
    }

    pub fn section_at(&self, position: usize) -> Option<&Section> {
        self.sections.get(self.sections.partition_point(|section| section.range.end <= position))
    }

    pub fn section_named(&self, name: &str) -> Option<&Section> {
        self.by_name.get(name).map(|&index| &self.sections[index])
    }

    pub fn sections_with(&self, role: Role) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.role == role)
    }

    pub fn section_name(&self, offset: usize) -> &str {
        self.section_at(offset).filter(|_| offset < self.bytes.len()).map_or(TRAILING, |found| &found.name)
    }

    /// The last section that starts at or before the address, and the one after it.
    pub fn sections_around(&self, address: u64) -> [Option<&Section>; 2] {
        let next = self.by_address.partition_point(|&index| self.sections[index].address <= Some(address));
        [next.wrapping_sub(1), next].map(|index| self.by_address.get(index).map(|&index| &self.sections[index]))
    }

    pub fn position_of(&self, address: u64) -> Option<usize> {
        let section = self.sections_around(address)[0]?;
        let distance = (address - section.address?) as usize;
        (distance < section.range.len()).then(|| section.range.start + distance)
    }

    pub fn address_of(&self, position: usize) -> Option<u64> {
        let section = self.section_at(position)?;
        Some(section.address?.wrapping_add((position - section.range.start) as u64))
    }

    /// Whether a number could be an address in this file, or the end of its last object.
    pub fn may_be_address(&self, number: u64) -> bool {
        self.fixed_addresses
            && number >= 0x10000
            && (self.position_of(number).is_some() || self.position_of(number - 1).is_some())
    }

    /// The index of the piece that holds a position of this image.
    pub fn owner(&self, position: usize) -> usize {
        self.owners[self.owners.partition_point(|&(start, _)| start <= position) - 1].1
    }

    pub fn piece_at(&self, position: usize) -> &Piece {
        &self.pieces[self.owner(position)]
    }

    pub fn role(&self, piece: &Piece) -> Role {
        self.sections[piece.section].role
    }

    pub fn kind(&self, piece: &Piece) -> Kind {
        match self.role(piece) {
            Role::Bytes | Role::Gap => Kind::Bytes,
            Role::Table(Table::FileHeader | Table::Segments | Table::Dynamic) => Kind::Header,
            // Only a linker acts on section headers.
            Role::Table(Table::Sections) if self.is_object => Kind::Header,
            Role::Table(_) => Kind::Table,
            Role::ForeignCode if piece.is_remainder => Kind::Bytes,
            _ if piece.is_remainder => Kind::Data,
            _ if piece.name.as_ref().is_some_and(|name| is_import(name)) => Kind::Import,
            Role::Code | Role::Stubs | Role::ForeignCode => Kind::Function,
            Role::Constants | Role::Variables | Role::Zeroed => Kind::Object,
        }
    }

    /// Whether the bytes lie in a header or a table, and so say where other bytes lie.
    pub fn is_structure(&self, range: &Range<usize>) -> bool {
        self.section_at(range.start).is_some_and(|section| {
            use Table::{DynamicSymbols, Opaque, Relocations};
            let places_others = !matches!(section.role, Role::Table(Opaque | DynamicSymbols | Relocations));
            range.end <= section.range.end && matches!(section.role, Role::Table(_)) && places_others
        })
    }

    /// The first piece that refers to exactly this position.
    pub fn user_of(&self, position: usize) -> Option<usize> {
        self.targets.binary_search_by_key(&position, |target| target.0).ok().map(|index| self.targets[index].1)
    }

    /// The last target at or before the position, and the first piece that refers to it.
    pub fn target_before(&self, position: usize) -> Option<(usize, usize)> {
        self.targets[..self.targets.partition_point(|target| target.0 <= position)].last().copied()
    }

    /// The stored bytes from a position to the next thing that is referred to, but no more than `limit`.
    pub fn referent(&self, position: usize, limit: usize) -> &[u8] {
        let next = self.targets.get(self.targets.partition_point(|target| target.0 <= position));
        let section_end = self.section_at(position).map_or(position, |section| section.range.end);
        let end = next.map_or(usize::MAX, |target| target.0).min(section_end).min(position + limit);
        self.bytes.get(position..end).unwrap_or_default()
    }

    pub fn code(&self, span: Range<usize>) -> Code<'_> {
        let address = self.address_of(span.start).unwrap_or(0);
        Code { position: span.start, bytes: &self.bytes[span], address, program: self }
    }

    pub fn decode(&self, span: Range<usize>) -> impl Iterator<Item = Instruction> {
        self.machine.map(|machine| (machine.decode)(self.code(span))).into_iter().flatten()
    }

    pub fn pointers_in(&self, range: &Range<usize>) -> &[Pointer] {
        let from = |position| self.pointers.partition_point(|pointer| pointer.position < position);
        &self.pointers[from(range.start)..from(range.end)]
    }

    pub fn relocations_in(&self, range: &Range<usize>) -> &[Relocation<'a>] {
        let from = |position| self.relocations.partition_point(|relocation| relocation.position < position);
        &self.relocations[from(range.start)..from(range.end)]
    }
}

impl Program for Image<'_> {
    fn may_be_address(&self, number: u64) -> bool {
        Image::may_be_address(self, number)
    }

    fn operand_at(&self, position: usize) -> Option<Reference> {
        self.operands.get(&position).copied()
    }

    fn stub_relocation(&self, position: usize, index: u64) -> Option<u64> {
        const RELOCATION_SIZE: u64 = 24;
        self.section_at(position).filter(|section| section.role == Role::Stubs)?;
        Some(self.section_named(".rela.plt")?.address?.wrapping_add(index.wrapping_mul(RELOCATION_SIZE)))
    }

    fn global_pointer(&self) -> Option<u64> {
        self.global_pointer
    }
}

fn is_import(name: &str) -> bool {
    ["@plt", "@got", "@import"].iter().any(|suffix| name.ends_with(suffix))
}
