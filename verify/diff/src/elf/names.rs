//! Reads the names in an ELF file, which are bytes, though the parser wants them to be UTF-8.

use crate::text::name_at;
use anyhow::Result;
use goblin::container::Ctx;
use goblin::elf::section_header::{SHN_XINDEX, SHT_STRTAB, SHT_SYMTAB};
use goblin::elf::{Dynamic, Elf, ProgramHeader, SectionHeader};
use moth_report::wording::name_of;
use std::borrow::Cow;

/// The file as the parser should see it: where a string table is not UTF-8, a copy with `?` for all but ASCII.
pub fn fit_to_parse(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    let header = Elf::parse_header(bytes)?;
    let context = Ctx::new(header.container()?, header.endianness()?);
    let segments = ProgramHeader::parse(bytes, header.e_phoff as usize, header.e_phnum.into(), context)?;
    let sections = SectionHeader::parse(bytes, header.e_shoff as usize, header.e_shnum.into(), context)?;
    let dynamic = Dynamic::parse(bytes, &segments, context)?.map(|table| (table.info.strtab, table.info.strsz));
    let tables = sections.iter().filter(|section| section.sh_type == SHT_STRTAB).take(8);
    let mut fit = Cow::Borrowed(bytes);
    for (start, size) in tables.map(|table| (table.sh_offset as usize, table.sh_size as usize)).chain(dynamic) {
        if std::str::from_utf8(part(bytes, start, size)).is_err() {
            fit.to_mut()[start..][..size].iter_mut().filter(|byte| !byte.is_ascii()).for_each(|byte| *byte = b'?');
        }
    }
    Ok(fit)
}

fn part(bytes: &[u8], start: usize, size: usize) -> &[u8] {
    bytes.get(start..start.saturating_add(size)).unwrap_or_default()
}

/// A string table, as it stands in the file.
#[derive(Clone, Copy)]
pub struct Names<'a>(&'a [u8]);

impl<'a> Names<'a> {
    pub fn of_sections(elf: &Elf, bytes: &'a [u8]) -> Names<'a> {
        let index = match u32::from(elf.header.e_shstrndx) {
            SHN_XINDEX => elf.section_headers.first().map(|first| first.sh_link),
            index => Some(index),
        };
        Names::in_section(elf, bytes, index)
    }

    pub fn of_symbols(elf: &Elf, bytes: &'a [u8]) -> Names<'a> {
        let symbols = elf.section_headers.iter().rfind(|section| section.sh_type == SHT_SYMTAB);
        Names::in_section(elf, bytes, symbols.map(|symbols| symbols.sh_link))
    }

    pub fn dynamic(elf: &Elf, bytes: &'a [u8]) -> Names<'a> {
        Names(elf.dynamic.as_ref().map_or(&[], |table| part(bytes, table.info.strtab, table.info.strsz)))
    }

    fn in_section(elf: &Elf, bytes: &'a [u8], index: Option<u32>) -> Names<'a> {
        let section = index.and_then(|index| elf.section_headers.get(index as usize));
        Names(section.map_or(&[], |table| part(bytes, table.sh_offset as usize, table.sh_size as usize)))
    }

    pub fn bytes(self, offset: usize) -> &'a [u8] {
        name_at(self.0, offset)
    }

    pub fn get(self, offset: usize) -> Option<String> {
        Some(name_of(self.bytes(offset))).filter(|name| !name.is_empty())
    }
}
