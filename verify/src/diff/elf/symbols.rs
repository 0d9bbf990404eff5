//! Finds the pieces that have names: symbols, the slots of imports, and the functions in Go's own table.

use super::{go, object};
use crate::diff::image::{Extent, Image, Role};
use goblin::elf::{Elf, reloc::*, sym::*};
use std::cmp::Reverse;

/// A function whose size is not recorded gets an empty extent.
pub fn extents(elf: &Elf, image: &Image) -> Vec<Extent> {
    let mut extents = Vec::new();
    let mut extent = |address: u64, size: u64, name: &str, suffix: &str| {
        if let Some(start) = image.position_of(address)
            && image.section_at(start).is_some_and(|section| !matches!(section.role, Role::Table(_)))
        {
            let name = Some(name.chars().take(2000).chain(suffix.chars()).collect());
            extents.push(Extent { range: start..start.saturating_add(size as usize), name });
        }
    };
    let addresses = object::section_addresses(elf);
    for (table, names) in [(&elf.syms, &elf.strtab), (&elf.dynsyms, &elf.dynstrtab)] {
        for (index, symbol) in table.iter().enumerate() {
            let Some(name) = names.get_at(symbol.st_name).filter(|name| !name.is_empty()) else { continue };
            let is_placed = [STT_FUNC, STT_GNU_IFUNC, STT_OBJECT].contains(&symbol.st_type());
            if !elf.is_object_file() {
                if is_placed && !object::is_undefined(&symbol) {
                    extent(symbol.st_value, symbol.st_size, name, "");
                }
            } else if object::is_undefined(&symbol) {
                extent(object::symbol_address(index, &symbol, &addresses), object::IMPORT_SIZE as u64, name, "@import");
            } else if (is_placed || symbol.st_type() == STT_TLS) && !name.starts_with(".L") {
                extent(object::symbol_address(index, &symbol, &addresses), symbol.st_size, name, "");
            }
        }
    }
    for relocation in elf.dynrelas.iter().chain(elf.pltrelocs.iter()) {
        let name = elf.dynsyms.get(relocation.r_sym).and_then(|symbol| elf.dynstrtab.get_at(symbol.st_name));
        if let (R_X86_64_GLOB_DAT | R_X86_64_JUMP_SLOT, Some(name)) = (relocation.r_type, name) {
            extent(relocation.r_offset, 8, name, "@got");
        }
    }
    if elf.syms.is_empty() {
        for (address, size, name) in go::functions(image).unwrap_or_default() {
            extent(address, size, &String::from_utf8_lossy(name), "");
        }
    }
    // Of several names for one place, both files must choose the same.
    extents.sort_by(|a, b| preference(a).cmp(&preference(b)));
    extents
}

fn preference(extent: &Extent) -> (usize, Reverse<usize>, Option<(usize, &String)>) {
    (extent.range.start, Reverse(extent.range.end), extent.name.as_ref().map(|name| (name.len(), name)))
}
