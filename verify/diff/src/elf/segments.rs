//! Recovers the sections of a file whose section headers are missing or false, from what is loaded.

use super::loading::{dynamic_value, loads, offset_of};
use super::{code_end, go};
use crate::arch::{self, Machine};
use crate::bytes::{number, relative};
use crate::image::{Role, Section, Table};
use crate::items::tables::{DT_RELR, DT_RELRSZ};
use goblin::elf::{Elf, Reloc, dynamic::*, program_header::*};
use memchr::memmem;

fn address_of(elf: &Elf, offset: u64) -> Option<u64> {
    let segment = loads(elf).find(|segment| offset.wrapping_sub(segment.p_offset) < segment.p_filesz)?;
    segment.p_vaddr.checked_add(offset.wrapping_sub(segment.p_offset))
}

/// The tables that the program headers point at, then what is left of each loaded segment.
pub fn sections(elf: &Elf, bytes: &[u8]) -> Vec<Section> {
    let mut sections = dynamic_tables(elf);
    sections.extend(build_ids(elf, bytes));
    for segment in &elf.program_headers {
        let (name, role) = match segment.p_type {
            PT_INTERP => (".interp", Role::Constants),
            PT_DYNAMIC => (".dynamic", Role::Table(Table::Dynamic)),
            PT_NOTE => ("notes", Role::Constants),
            PT_GNU_EH_FRAME => (".eh_frame_hdr", Role::Table(Table::UnwindIndex)),
            _ => continue,
        };
        sections.push(Section::at(name, segment.p_offset, segment.p_filesz, Some(segment.p_vaddr), role));
    }
    let machine = arch::of(elf);
    sections.extend(machine.and_then(|machine| unwind_table(elf, machine, bytes)));
    sections.extend(machine.and_then(|machine| linkage_table(elf, machine, bytes)));
    sections.extend(
        go::find_table(bytes).and_then(|table| loaded_table(elf, go::TABLE, table.start, table.len(), Table::Opaque)),
    );
    sections.extend(before_the_code(elf));
    let constants_lie_apart = loads(elf).any(|segment| !segment.is_executable() && !segment.is_write());
    if let Some(segment) = loads(elf).find(|segment| segment.is_executable() && !constants_lie_apart)
        && let Some(machine) = machine
        && let Some(address) = code_end::first_constant(machine, segment, elf.entry, bytes)
    {
        let code_size = address - segment.p_vaddr;
        let (offset, size) = (segment.p_offset + code_size, segment.p_filesz - code_size);
        sections.push(Section::at("constants after the code", offset, size, Some(address), Role::Constants));
    }
    for (index, segment) in loads(elf).enumerate() {
        let (what, role) = match (segment.is_executable(), segment.is_write()) {
            (true, _) => ("code", Role::Code),
            (false, true) => ("variables", Role::Variables),
            (false, false) => ("constants", Role::Constants),
        };
        let name = format!("segment {index} ({what})");
        sections.push(Section::at(&name, segment.p_offset, segment.p_filesz, Some(segment.p_vaddr), role));
        let (end, zeroed) =
            (segment.p_vaddr.checked_add(segment.p_filesz), segment.p_memsz.checked_sub(segment.p_filesz));
        sections.push(Section::at(&format!("segment {index} (zeroed)"), 0, zeroed.unwrap_or(0), end, Role::Zeroed));
    }
    sections
}

fn build_ids(elf: &Elf, bytes: &[u8]) -> Vec<Section> {
    // A note opens with the sizes of its owner's name and of its content, then its type and that name.
    let kinds = [(".note.gnu.build-id", b"\x03\0\0\0GNU\0"), (".note.go.buildid", b"\x04\0\0\0Go\0\0")];
    let find = |(name, signature): (&str, &[u8; 8])| {
        let mut notes = elf.program_headers.iter().filter(|segment| segment.p_type == PT_NOTE).take(16);
        let start = notes.find_map(|notes| {
            Some(notes.p_offset as usize + memmem::find(bytes.get(notes.file_range())?, signature)?.checked_sub(8)?)
        })?;
        loaded_table(elf, name, start, 16 + number(bytes, start + 4, 4).min(256) as usize, Table::Opaque)
    };
    kinds.into_iter().filter_map(find).collect()
}

fn dynamic_tables(elf: &Elf) -> Vec<Section> {
    let value = |tag| dynamic_value(elf, tag);
    let symbols_size = Some(elf.dynsyms.len() as u64 * 24);
    let table = |(name, tag, size, table): (&str, u64, Option<u64>, Table)| {
        Some(Section::at(name, offset_of(elf, value(tag)?)?, size?, value(tag), Role::Table(table)))
    };
    // These have no recorded size, and end where the next table starts.
    let until_next = |tag| {
        let others = [DT_HASH, DT_GNU_HASH, DT_SYMTAB, DT_STRTAB, DT_VERSYM, DT_VERNEED, DT_RELA, DT_JMPREL];
        let start = value(tag)?;
        others.into_iter().filter_map(value).filter(|&other| other > start).min().map(|next| next - start)
    };
    let tables = [
        (".dynsym", DT_SYMTAB, symbols_size, Table::DynamicSymbols),
        (".dynstr", DT_STRTAB, value(DT_STRSZ), Table::Opaque),
        (".rela.plt", DT_JMPREL, value(DT_PLTRELSZ), Table::Relocations),
        (".rela.dyn", DT_RELA, value(DT_RELASZ), Table::Relocations),
        (".relr.dyn", DT_RELR, value(DT_RELRSZ), Table::PackedRelocations),
        (".hash", DT_HASH, until_next(DT_HASH), Table::Opaque),
        (".gnu.hash", DT_GNU_HASH, until_next(DT_GNU_HASH), Table::Opaque),
        (".gnu.version", DT_VERSYM, until_next(DT_VERSYM), Table::Opaque),
        (".gnu.version_r", DT_VERNEED, until_next(DT_VERNEED), Table::Opaque),
    ];
    tables.into_iter().filter_map(table).collect()
}

/// The slots of imported functions give away where their stubs lie.
fn linkage_table(elf: &Elf, machine: &Machine, bytes: &[u8]) -> Option<Section> {
    let stub = |slot: Reloc| Some(number(bytes, offset_of(elf, slot.r_offset)? as usize, 8) & !15);
    let stubs = || elf.pltrelocs.iter().filter_map(stub).filter(|&address| address != 0);
    let (header_size, count) = (machine.stub_header_size as u64, elf.pltrelocs.len() as u64);
    let start = stubs().min()?.checked_sub(if machine.slots_point_at_stubs { header_size } else { 0 })?;
    let size = match machine.slots_point_at_stubs {
        true => (stubs().max()? - start).checked_add(16).filter(|&size| size <= header_size + 16 * count)?,
        false => header_size + count * (machine.stub_size)(bytes.get(offset_of(elf, start)? as usize..)?) as u64,
    };
    Some(Section::at(".plt", offset_of(elf, start)?, size, Some(start), Role::Stubs))
}

fn loaded_table(elf: &Elf, name: &str, offset: usize, size: usize, table: Table) -> Option<Section> {
    Some(Section::at(name, offset as u64, size as u64, Some(address_of(elf, offset as u64)?), Role::Table(table)))
}

/// The index of the unwind table says where that starts. A static program may have no index.
fn unwind_table(elf: &Elf, machine: &Machine, bytes: &[u8]) -> Option<Section> {
    let start = match elf.program_headers.iter().find(|segment| segment.p_type == PT_GNU_EH_FRAME) {
        Some(index) => {
            offset_of(elf, relative(bytes.get(index.p_offset as usize..)?, 4, index.p_vaddr.wrapping_add(4)))? as usize
        }
        None => {
            // The first entry has its length, four zeros, a version, `zR`, the machine's factors, and the form of its pointers.
            let signature = [b"zR\0", machine.unwind_signature, b"\x01\x1b"].concat();
            let mut starts = memmem::find_iter(bytes, &signature).filter_map(|at| at.checked_sub(9));
            starts.find(|&start| number(bytes, start + 4, 4) == 0)?
        }
    };
    let table = bytes.get(start..)?;
    let mut size = 0;
    // An entry of length 0 ends the table, but tcc leaves that out. Each entry says how far back its common part is.
    while let length @ 1.. = number(table, size, 4)
        && number(table, size + 4, 4) <= size as u64 + 4
        && size + length as usize + 4 <= table.len()
    {
        size += length as usize + 4;
    }
    loaded_table(elf, ".eh_frame", start, size, Table::Unwind)
}

/// Some linkers map the start of the file along with the code, which then follows the last note.
fn before_the_code(elf: &Elf) -> Option<Section> {
    let code = loads(elf).find(|segment| segment.is_executable() && segment.p_offset == 0)?;
    let notes = elf.program_headers.iter().filter(|segment| segment.p_type == PT_NOTE && segment.p_vaddr < elf.entry);
    let size = notes.map(|note| note.p_offset).max()?;
    Some(Section::at("before the code", 0, size, Some(code.p_vaddr), Role::Constants))
}
