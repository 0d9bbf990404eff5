//! Reads the table in which Go keeps the names of functions for its stack traces, even in a stripped file.
//!
//! This is the layout since Go 1.18.

use crate::bytes::number;
use crate::image::{Image, Role};
use crate::text::name_at;
use memchr::memmem;
use std::ops::Range;

pub const TABLE: &str = ".gopclntab";

/// What follows the table's first byte, which is its version. Then come the sizes of an instruction and a pointer.
const SIGNATURE: &[u8] = b"\xff\xff\xff\0\0";

/// A function's record starts with its address and its name.
const RECORD_HEAD: usize = 8;

struct Header {
    count: usize,
    /// The address of the first function, or 0 in later versions.
    text: u64,
    /// The offsets of the names, and of each function's start and record.
    names: usize,
    index: usize,
}

fn header(table: &[u8]) -> Option<Header> {
    let word = |index: usize| number(table, 8 + 8 * index, 8);
    let header = Header { count: word(0) as usize, text: word(2), names: word(3) as usize, index: word(7) as usize };
    let fits = header.names < header.index && (1..=table.get(header.index..)?.len() / 8).contains(&header.count);
    (matches!(table, [0xf0 | 0xf1, _, _, _, _, _, 1 | 2 | 4, 8, ..] if table[1..].starts_with(SIGNATURE)) && fits)
        .then_some(header)
}

/// Where the table lies in a file with no sections, up to the name in its last record.
pub fn find_table(file: &[u8]) -> Option<Range<usize>> {
    let mut starts = memmem::find_iter(file, SIGNATURE).filter_map(|at| at.checked_sub(1));
    let (start, Header { count, index, .. }) = starts.find_map(|start| Some((start, header(&file[start..])?)))?;
    let last_record = number(file, start + index + 8 * count - 4, 4) as usize;
    Some(start..start + index + last_record + RECORD_HEAD)
}

/// The address, size and name of each function.
pub fn functions<'a>(image: &'a Image) -> Option<Vec<(u64, u64, &'a [u8])>> {
    let table = image.bytes.get(image.sections.iter().find(|section| section.name.ends_with(TABLE))?.range.clone())?;
    let Header { count, text, names, index } = header(table)?;
    let first_code = || image.sections.iter().find(|section| section.role == Role::Code)?.address;
    let text =
        if text == 0 { image.section_named(".text").map_or_else(first_code, |text| text.address)? } else { text };
    let (names, index) = (&table[names..], &table[index..]);
    let function = |function: usize| {
        let [start, record, end] = [0, 4, 8].map(|field| number(index, 8 * function + field, 4));
        let name = name_at(names, number(index, record as usize + 4, 4) as usize);
        (text.wrapping_add(start), end.saturating_sub(start), name)
    };
    Some((0..count).map(function).collect())
}
