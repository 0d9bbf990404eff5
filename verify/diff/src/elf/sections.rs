//! Divides an ELF file into sections that neither overlap nor leave a gap.
//!
//! The headers and the gaps become sections too. A file without section headers gets sections from its segments.

use super::{loading::offset_of, names::Names, object, segments};
use crate::arch;
use crate::image::{Role, Section, TRAILING, Table};
use crate::sorting;
use goblin::elf::{Elf, SectionHeader, section_header::*};
use std::collections::BTreeMap;

const LARGEST_ZEROED: u64 = 1 << 40;
const SHT_RELR: u32 = 19;

// How the names of the sections start that describe the code, and have no type to say so.
const LOADED_TABLES: &[&str] = &[
    ".gnu.version",
    ".gcc_except_table",
    ".sframe",
    ".note.gnu.build-id",
    ".note.go.buildid",
    ".gopclntab",
    ".data.rel.ro.gopclntab",
    ".typelink",
];
const UNLOADED_TABLES: &[&str] = &[
    ".debug",
    ".zdebug",
    ".stab",
    ".gnu_debug",
    ".gnu.debuglto_",
    ".gdb_index",
    ".llvm_addrsig",
    ".comment",
    ".GCC.command.line",
    ".gnu.build.attributes",
    ".note.gnu.gold-version",
    ".note.stapsdt",
];

pub fn read(elf: &Elf, bytes: &[u8], by_segments: bool, notes: &mut Vec<String>) -> Vec<Section> {
    let mut wanted = headers(elf);
    if elf.section_headers.len() > 1 && !are_believable(elf) {
        notes.push("its section headers disagree with what is loaded, so its segments are used".to_owned());
    }
    if by_segments && !elf.is_object_file() {
        wanted.extend(segments::sections(elf, bytes));
        let is_apart = |section: &Section| section.address.is_none() && section.role != Role::Zeroed;
        wanted.extend(from_section_headers(elf, bytes).into_iter().filter(is_apart));
    } else {
        wanted.extend(from_section_headers(elf, bytes));
    }
    if arch::of(elf).is_none() {
        for section in &mut wanted {
            section.role = match section.role {
                Role::Code | Role::Stubs => Role::ForeignCode,
                Role::Table(Table::FileHeader | Table::Segments | Table::Dynamic) => Role::Bytes,
                Role::Table(_) => Role::Table(Table::Opaque),
                role => role,
            };
        }
    }
    lay_out(wanted, bytes.len())
}

/// Gives each byte to the first section that wants it, and puts unstored memory after the file.
fn lay_out(wanted: Vec<Section>, file_size: usize) -> Vec<Section> {
    let (zeroed, stored): (Vec<_>, Vec<_>) = wanted.into_iter().partition(|section| section.role == Role::Zeroed);
    // The starts of the stretches that are still free, by their ends.
    let mut free = BTreeMap::new();
    free.insert(file_size, 0);
    let mut sections = Vec::new();
    for section in stored.iter().filter(|section| !section.range.is_empty()) {
        while let Some((&end, &start)) = free.range(section.range.start + 1..).next()
            && start < section.range.end
        {
            let taken = start.max(section.range.start)..end.min(section.range.end);
            free.remove(&end);
            free.extend([(taken.start, start), (end, taken.end)].into_iter().filter(|(end, start)| start < end));
            sections.push(section.part(taken));
        }
    }
    for (end, start) in free {
        sections.push(match end == file_size {
            true => Section::new(TRAILING, start..end, Role::Bytes),
            false => Section::new("padding between sections", start..end, Role::Gap),
        });
    }
    sorting::sort_by_key(&mut sections, |section| section.range.start);
    let mut end = file_size;
    for section in zeroed.into_iter().filter(|section| (1..LARGEST_ZEROED).contains(&(section.range.len() as u64))) {
        let range = end..end.saturating_add(section.range.len());
        end = range.end;
        sections.push(Section { range, ..section });
    }
    sections
}

fn headers(elf: &Elf) -> Vec<Section> {
    let (file, segment, section) = if elf.is_64 { (64, 56, 64) } else { (52, 32, 40) };
    let table = |name, offset, size: usize, table| Section::at(name, offset, size as u64, None, Role::Table(table));
    vec![
        table("ELF header", 0, file, Table::FileHeader),
        table("program headers", elf.header.e_phoff, elf.program_headers.len() * segment, Table::Segments),
        table("section headers", elf.header.e_shoff, elf.section_headers.len() * section, Table::Sections),
    ]
}

/// The kernel reads only the segments, so section headers that tell another story could hide what runs.
pub fn are_believable(elf: &Elf) -> bool {
    let is_loaded = |header: &&SectionHeader| header.is_alloc() && header.sh_type != SHT_NOBITS && header.sh_size > 0;
    let mut loaded = elf.section_headers.iter().filter(is_loaded);
    let is_in_place = |header: &SectionHeader| offset_of(elf, header.sh_addr) == Some(header.sh_offset);
    elf.is_object_file() || elf.section_headers.len() > 1 && loaded.all(is_in_place)
}

fn from_section_headers(elf: &Elf, bytes: &[u8]) -> Vec<Section> {
    let (addresses, names) = (object::section_addresses(elf), Names::of_sections(elf, bytes));
    let mut sections = Vec::from_iter(object::imports(elf));
    for (header, address) in elf.section_headers.iter().zip(addresses) {
        // Zeroed thread-local memory shares its addresses with the section after it.
        let is_template = header.sh_type == SHT_NOBITS && header.sh_flags & u64::from(SHF_TLS) != 0;
        if header.sh_type != SHT_NULL && (!is_template || elf.is_object_file()) {
            let name = &names.get(header.sh_name).unwrap_or_else(|| "a section with no name".to_owned());
            let address = header.is_alloc().then_some(address);
            let role = role(name, header, elf.is_object_file());
            sections.push(Section::at(name, header.sh_offset, header.sh_size, address, role));
        }
    }
    sections
}

/// What an object's sections ask of a linker, in words, by name. Empty ones count: one says if the stack may be run.
pub fn flags(elf: &Elf, bytes: &[u8]) -> BTreeMap<String, Vec<String>> {
    let names = Names::of_sections(elf, bytes);
    let mut flags = BTreeMap::<String, Vec<String>>::new();
    for header in elf.section_headers.iter().filter(|_| elf.is_object_file()) {
        let name = names.get(header.sh_name).unwrap_or_default();
        if header.is_alloc() || !matches!(role(&name, header, true), Role::Table(_)) {
            // Assemblers differ on the type of unwind data, and linkers take both.
            let kind = if name == ".eh_frame" { SHT_PROGBITS } else { header.sh_type };
            let mut words = format!("{} with flags {:#x}", sht_to_str(kind), header.sh_flags);
            if header.sh_flags & u64::from(SHF_MERGE) != 0 {
                words += &format!(" and entries of size {}", header.sh_entsize);
            }
            flags.entry(name).or_default().push(words);
        }
    }
    if elf.is_object_file() {
        flags.entry(".note.GNU-stack".to_owned()).or_insert(vec!["absent".to_owned()]);
    }
    flags
}

fn role(name: &str, header: &SectionHeader, is_object: bool) -> Role {
    // The name of debugging data excuses nothing that is loaded.
    let descriptions = if header.is_alloc() { LOADED_TABLES } else { UNLOADED_TABLES };
    match header.sh_type {
        SHT_NOBITS => Role::Zeroed,
        _ if header.is_executable() && (name.starts_with(".plt") || name == ".iplt") => Role::Stubs,
        _ if header.is_executable() => Role::Code,
        SHT_SYMTAB => Role::Table(Table::Symbols),
        SHT_DYNSYM => Role::Table(Table::DynamicSymbols),
        SHT_DYNAMIC => Role::Table(Table::Dynamic),
        SHT_RELA if header.is_alloc() => Role::Table(Table::Relocations),
        SHT_RELR => Role::Table(Table::PackedRelocations),
        SHT_RELA | SHT_REL | SHT_STRTAB | SHT_HASH | SHT_GNU_HASH | SHT_GROUP => Role::Table(Table::Opaque),
        _ if name == ".eh_frame" => Role::Table(Table::Unwind),
        _ if name == ".eh_frame_hdr" => Role::Table(Table::UnwindIndex),
        _ if descriptions.iter().any(|prefix| name.starts_with(prefix)) => Role::Table(Table::Opaque),
        // This is where compilers keep code that they have yet to compile: for LTO, or generic and inline functions.
        _ if is_object && !header.is_alloc() => Role::Bytes,
        _ if header.is_writable() => Role::Variables,
        _ => Role::Constants,
    }
}
