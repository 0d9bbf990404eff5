//! Gives the sections their addresses, fills in the references, and writes a static ELF file with a symbol table.

use anyhow::Result;

use super::PAGE;
use super::data::{Image, Reference, Section, Target};
use crate::source::fault;
use crate::tree::Program;
use crate::types::round_up;

const BASE: i64 = 0x40_0000;
const ADDRESS_LIMIT: i64 = 1 << 31;

const FILE_HEADER_SIZE: i64 = 64;
const SEGMENT_HEADER_SIZE: i64 = 56;
const SECTION_HEADER_SIZE: i64 = 64;
const SYMBOL_SIZE: i64 = 24;

const ET_EXEC: i64 = 2;
const EM_X86_64: i64 = 62;
const PT_LOAD: i64 = 1;
const PT_GNU_STACK: i64 = 0x6474_E551;
const PF_X: i64 = 1;
const PF_W: i64 = 2;
const PF_R: i64 = 4;
const SHT_PROGBITS: i64 = 1;
const SHT_SYMTAB: i64 = 2;
const SHT_STRTAB: i64 = 3;
const SHT_NOBITS: i64 = 8;
const SHF_WRITE: i64 = 1;
const SHF_ALLOC: i64 = 2;
const SHF_EXECINSTR: i64 = 4;
const STB_GLOBAL: i64 = 1;
const STT_OBJECT: i64 = 1;
const STT_FUNC: i64 = 2;

/// Name, type and flags. The first four are in the order of `Section`; the last holds all names.
const SECTIONS: [(&str, i64, i64); 7] = [
    (".text", SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR),
    (".rodata", SHT_PROGBITS, SHF_ALLOC),
    (".data", SHT_PROGBITS, SHF_ALLOC | SHF_WRITE),
    (".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE),
    (".comment", SHT_PROGBITS, 0),
    (".symtab", SHT_SYMTAB, 0),
    (".strtab", SHT_STRTAB, 0),
];

/// Sections are numbered from 1, after an empty one.
const NAMES_SECTION: i64 = SECTIONS.len() as i64;

#[derive(Clone, Copy)]
struct Extent {
    offset: i64,
    size: i64,
}

impl Extent {
    fn end(self) -> i64 {
        self.offset + self.size
    }
}

/// Appends little-endian numbers, each given with its width.
fn put(out: &mut Vec<u8>, fields: &[(i64, usize)]) {
    for &(value, width) in fields {
        out.extend(&value.to_le_bytes()[..width]);
    }
}

fn append(out: &mut Vec<u8>, bytes: &[u8], alignment: i64) -> Extent {
    let offset = round_up(out.len() as i64, alignment);
    out.resize(offset as usize, 0);
    out.extend(bytes);
    Extent { offset, size: bytes.len() as i64 }
}

fn add_name(names: &mut Vec<u8>, name: &str) -> i64 {
    append(names, format!("{name}\0").as_bytes(), 1).offset
}

pub fn write(image: Image, program: &Program, comment: &str) -> Result<Vec<u8>> {
    // The headers get the first page. A section's address is its offset in the file, plus `BASE`.
    let mut file = vec![0; PAGE as usize];
    let mut extents: Vec<Extent> = image.bytes.iter().map(|bytes| append(&mut file, bytes, PAGE)).collect();
    let zeroed = Extent { offset: round_up(file.len() as i64, 8), size: image.size(Section::Zeroed) };
    extents.push(zeroed);
    if BASE + zeroed.end() > ADDRESS_LIMIT {
        let largest = program.globals.iter().max_by_key(|global| global.value.ty.size());
        fault!(largest.expect("the runtime has globals").at, "the program's data is too large; the limit is 2 GiB");
    }
    for reference in &image.references {
        resolve(reference, &image, &extents, &mut file);
    }

    let mut names = vec![0];
    let section_names = SECTIONS.map(|(name, ..)| add_name(&mut names, name));
    let symbols = symbol_table(&image, &extents, &mut names);
    extents.push(append(&mut file, format!("{comment}\0").as_bytes(), 8));
    extents.push(append(&mut file, &symbols, 8));
    extents.push(append(&mut file, &names, 8));
    let section_table = append(&mut file, &section_headers(&extents, &section_names), 8);
    let headers = file_headers(&extents, section_table);
    file[..headers.len()].copy_from_slice(&headers);
    Ok(file)
}

fn resolve(reference: &Reference, image: &Image, extents: &[Extent], file: &mut [u8]) {
    let target = match reference.target {
        Target::Function(turn) => extents[Section::Code as usize].offset + image.function_offsets[turn],
        Target::Data(section, offset) => extents[section as usize].offset + offset,
    };
    let field = extents[reference.section as usize].offset + reference.offset;
    let value = if reference.relative { target - (field + 4) } else { BASE + target };
    file[field as usize..][..4].copy_from_slice(&(value as i32).to_le_bytes());
}

fn symbol_table(image: &Image, extents: &[Extent], names: &mut Vec<u8>) -> Vec<u8> {
    let mut table = vec![0; SYMBOL_SIZE as usize];
    for symbol in &image.symbols {
        let name = add_name(names, &symbol.name);
        let kind = STB_GLOBAL << 4 | if symbol.section == Section::Code { STT_FUNC } else { STT_OBJECT };
        let (visibility, section) = (0, symbol.section as i64 + 1);
        let address = BASE + extents[symbol.section as usize].offset + symbol.offset;
        put(&mut table, &[(name, 4), (kind, 1), (visibility, 1), (section, 2), (address, 8), (symbol.size, 8)]);
    }
    table
}

fn section_headers(extents: &[Extent], names: &[i64]) -> Vec<u8> {
    let mut table = vec![0; SECTION_HEADER_SIZE as usize];
    for ((extent, &name), (_, kind, flags)) in extents.iter().zip(names).zip(SECTIONS) {
        let address = if flags & SHF_ALLOC != 0 { BASE + extent.offset } else { 0 };
        let (link, first_global, entry_size) =
            if kind == SHT_SYMTAB { (NAMES_SECTION, 1, SYMBOL_SIZE) } else { (0, 0, 0) };
        let alignment = 8;
        put(&mut table, &[(name, 4), (kind, 4), (flags, 8), (address, 8), (extent.offset, 8), (extent.size, 8)]);
        put(&mut table, &[(link, 4), (first_global, 4), (alignment, 8), (entry_size, 8)]);
    }
    table
}

/// The file header and the segments.
fn file_headers(extents: &[Extent], section_table: Extent) -> Vec<u8> {
    let &[code, read_only, writable, zeroed, ..] = extents else { unreachable!("every section has an extent") };
    let segments = [
        (PT_LOAD, PF_R | PF_X, code, code.size),
        (PT_LOAD, PF_R, read_only, read_only.size),
        (PT_LOAD, PF_R | PF_W, writable, zeroed.end() - writable.offset),
        (PT_GNU_STACK, PF_R | PF_W, Extent { offset: 0, size: 0 }, 0),
    ];
    // The magic number, and then: 64 bits, little-endian, version 1.
    let mut out = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0".to_vec();
    let (version, entry, flags) = (1, BASE + code.offset, 0);
    put(&mut out, &[(ET_EXEC, 2), (EM_X86_64, 2), (version, 4), (entry, 8)]);
    put(&mut out, &[(FILE_HEADER_SIZE, 8), (section_table.offset, 8), (flags, 4), (FILE_HEADER_SIZE, 2)]);
    put(&mut out, &[(SEGMENT_HEADER_SIZE, 2), (segments.len() as i64, 2)]);
    put(&mut out, &[(SECTION_HEADER_SIZE, 2), (section_table.size / SECTION_HEADER_SIZE, 2), (NAMES_SECTION, 2)]);
    for (kind, flags, extent, size_in_memory) in segments {
        let address = BASE + extent.offset;
        put(&mut out, &[(kind, 4), (flags, 4), (extent.offset, 8), (address, 8), (address, 8)]);
        put(&mut out, &[(extent.size, 8), (size_in_memory, 8), (PAGE, 8)]);
    }
    out
}
