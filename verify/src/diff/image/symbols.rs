//! Finds the pieces that have names: symbols, the slots of imports, and the functions in Go's own table.

use super::{Claim, Image, Role, number, object};
use crate::diff::text::name_at;
use goblin::elf::{Elf, reloc::*, sym::*};
use std::cmp::Reverse;

pub fn is_import(name: &str) -> bool {
    ["@plt", "@got", "@import"].iter().any(|suffix| name.ends_with(suffix))
}

/// A function whose size is not recorded gets an empty claim.
pub fn claims(elf: &Elf, image: &Image) -> Vec<Claim> {
    let mut claims = Vec::new();
    let mut claim = |address: u64, size: u64, name: &str, suffix: &str| {
        if let Some(start) = image.position_of(address)
            && image.section_at(start).is_some_and(|section| !matches!(section.role, Role::Table(_)))
        {
            let name = Some(name.chars().take(2000).chain(suffix.chars()).collect());
            claims.push(Claim { range: start..start.saturating_add(size as usize), name });
        }
    };
    let addresses = object::section_addresses(elf);
    for (table, names) in [(&elf.syms, &elf.strtab), (&elf.dynsyms, &elf.dynstrtab)] {
        for (index, symbol) in table.iter().enumerate() {
            let Some(name) = names.get_at(symbol.st_name).filter(|name| !name.is_empty()) else { continue };
            let is_placed = [STT_FUNC, STT_GNU_IFUNC, STT_OBJECT].contains(&symbol.st_type());
            if !elf.is_object_file() {
                if is_placed && !object::is_undefined(&symbol) {
                    claim(symbol.st_value, symbol.st_size, name, "");
                }
            } else if object::is_undefined(&symbol) {
                claim(object::symbol_address(index, &symbol, &addresses), object::IMPORT_SIZE as u64, name, "@import");
            } else if (is_placed || symbol.st_type() == STT_TLS) && !name.starts_with(".L") {
                claim(object::symbol_address(index, &symbol, &addresses), symbol.st_size, name, "");
            }
        }
    }
    for relocation in elf.dynrelas.iter().chain(elf.pltrelocs.iter()) {
        let name = elf.dynsyms.get(relocation.r_sym).and_then(|symbol| elf.dynstrtab.get_at(symbol.st_name));
        if let (R_X86_64_GLOB_DAT | R_X86_64_JUMP_SLOT, Some(name)) = (relocation.r_type, name) {
            claim(relocation.r_offset, 8, name, "@got");
        }
    }
    if elf.syms.is_empty() {
        for (address, size, name) in go_functions(image).unwrap_or_default() {
            claim(address, size, &String::from_utf8_lossy(name), "");
        }
    }
    // Of several names for one place, both files must choose the same.
    claims.sort_by(|a, b| preference(a).cmp(&preference(b)));
    claims
}

fn preference(claim: &Claim) -> (usize, Reverse<usize>, Option<(usize, &String)>) {
    (claim.range.start, Reverse(claim.range.end), claim.name.as_ref().map(|name| (name.len(), name)))
}

/// Go keeps the names of functions for its stack traces, even in a stripped file. This is the layout since 1.18.
fn go_functions<'a>(image: &'a Image) -> Option<Vec<(u64, u64, &'a [u8])>> {
    let section = |suffix| image.sections.iter().find(|section| section.name.ends_with(suffix));
    let table = image.bytes.get(section(".gopclntab")?.range.clone())?;
    if number(table, 0, 4) & !1 != 0xffff_fff0 || number(table, 7, 1) != 8 {
        return None;
    }
    let word = |index: usize| number(table, 8 + 8 * index, 8);
    let text = if word(2) == 0 { section(".text")?.address? } else { word(2) };
    let (names, functions) = (table.get(word(3) as usize..)?, table.get(word(7) as usize..)?);
    let function = |index: usize| {
        let [start, record, end] = [0, 4, 8].map(|field| number(functions, 8 * index + field, 4));
        let name = name_at(names, number(functions, record as usize + 4, 4) as usize);
        (text.wrapping_add(start), end.saturating_sub(start), name)
    };
    Some((0..(word(0) as usize).min(functions.len() / 8)).map(function).collect())
}
