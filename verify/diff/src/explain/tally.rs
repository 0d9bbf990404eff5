//! Counts a file's bytes by class, and draws the map that shows where each class lies.

use crate::sorting;
use moth_report::comparison::{Account, FileMap, Kind, Place};
use std::ops::Range;

const CELLS: usize = 400;
const MOST_REGIONS: usize = 200;

/// In rising order of interest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Equal,
    Moved,
    Table,
    Changed,
}

impl Class {
    /// The class of bytes that changed in a piece of this kind.
    pub fn of(kind: Kind) -> Class {
        if kind == Kind::Table { Class::Table } else { Class::Changed }
    }
}

pub struct Tally {
    file_size: usize,
    cells: Vec<Class>,
    bytes: Account,
}

impl Tally {
    pub fn new(file_size: usize) -> Tally {
        Tally { file_size, cells: vec![Class::Equal; CELLS], bytes: Account::default() }
    }

    pub fn add_padding(&mut self, size: usize) {
        self.bytes.padding += size;
    }

    pub fn add(&mut self, range: &Range<usize>, class: Class) {
        *match class {
            Class::Equal => &mut self.bytes.equal,
            Class::Moved => &mut self.bytes.moved,
            Class::Table => &mut self.bytes.tables,
            Class::Changed => &mut self.bytes.changed,
        } += range.len();
        if class != Class::Equal && !range.is_empty() {
            let cells = range.start * CELLS / self.file_size..(range.end * CELLS).div_ceil(self.file_size);
            self.cells[cells].iter_mut().for_each(|cell| *cell = class.max(*cell));
        }
    }

    /// The map's regions are the largest of the named `parts`.
    pub fn into_map<'a>(self, parts: impl Iterator<Item = (&'a str, Range<usize>)>) -> FileMap {
        let mut regions: Vec<Place> = parts
            .filter(|(_, range)| !range.is_empty() && range.end <= self.file_size)
            .map(|(name, range)| Place { offset: range.start, size: range.len(), name: name.to_owned() })
            .collect();
        sorting::sort_by_key(&mut regions, |region| std::cmp::Reverse(region.size));
        regions.truncate(MOST_REGIONS);
        sorting::sort_by_key(&mut regions, |region| region.offset);
        let cells = self.cells.iter().map(|&class| ['.', 'm', 't', 'c'][class as usize]).collect();
        FileMap { regions, cells, bytes: self.bytes }
    }
}
