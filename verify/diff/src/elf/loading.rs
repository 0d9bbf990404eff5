//! Reads what the loader acts on: the segments, and the dynamic table.

use crate::image::Segment;
use crate::items::tables::{self, DT_RELR, DT_RELRSZ};
use goblin::elf::{Elf, ProgramHeader, dynamic::*, program_header::*};

const MOST_SEGMENTS: usize = 64;

pub fn segments(elf: &Elf) -> Vec<Segment> {
    let span = |start: u64, size: u64| start..start.saturating_add(size);
    let segment = |header: &ProgramHeader| {
        // Zeroed thread-local memory shares its addresses with the section after it.
        let size = if header.p_type == PT_TLS { header.p_filesz } else { header.p_memsz };
        let rights = if header.p_type == PT_LOAD {
            format!(" {}", tables::rights(header.p_flags.into()))
        } else {
            String::new()
        };
        let name = format!("{}{rights}", pt_to_str(header.p_type));
        Segment { name, stored: span(header.p_offset, header.p_filesz), memory: span(header.p_vaddr, size) }
    };
    let table = |(name, address, size): (&str, u64, u64)| {
        let (address, size) = (dynamic_value(elf, address)?, dynamic_value(elf, size)?);
        Some(Segment {
            name: name.to_owned(),
            stored: span(offset_of(elf, address)?, size),
            memory: span(address, size),
        })
    };
    let tables =
        [("DT_RELA", DT_RELA, DT_RELASZ), ("DT_JMPREL", DT_JMPREL, DT_PLTRELSZ), ("DT_RELR", DT_RELR, DT_RELRSZ)];
    elf.program_headers.iter().take(MOST_SEGMENTS).map(segment).chain(tables.into_iter().filter_map(table)).collect()
}

/// Of two entries with one tag, the loader takes the last.
pub fn dynamic_value(elf: &Elf, tag: u64) -> Option<u64> {
    elf.dynamic.as_ref()?.dyns.iter().rfind(|entry| entry.d_tag == tag).map(|entry| entry.d_val)
}

pub fn loads<'a>(elf: &'a Elf) -> impl Iterator<Item = &'a ProgramHeader> {
    elf.program_headers.iter().filter(|segment| segment.p_type == PT_LOAD).take(256)
}

pub fn offset_of(elf: &Elf, address: u64) -> Option<u64> {
    let segment = loads(elf).find(|segment| address.wrapping_sub(segment.p_vaddr) < segment.p_filesz)?;
    segment.p_offset.checked_add(address.wrapping_sub(segment.p_vaddr))
}
