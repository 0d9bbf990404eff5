//! Finds the pieces that have names: symbols, the slots of imports, and the functions in Go's own table.

use super::{Claim, Image, Role, go, object};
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
        for (address, size, name) in go::functions(image).unwrap_or_default() {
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
