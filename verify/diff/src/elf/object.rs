//! Links a relocatable object at made-up addresses, so that all later steps can treat it as an executable.

use crate::arch::{Fixup, Machine, Reference};
use crate::bytes::number;
use crate::image::{Image, Role, Section};
use goblin::elf::{Elf, Sym, section_header::*};

/// Each symbol that the object does not define gets this many made-up addresses.
pub const IMPORT_SIZE: usize = 256;
const IMPORTS_BASE: u64 = 0x5a00_0000;
const SECTIONS_BASE: u64 = 0x3a00_0000;

pub fn section_addresses(elf: &Elf) -> Vec<u64> {
    if !elf.is_object_file() {
        return elf.section_headers.iter().map(|header| header.sh_addr).collect();
    }
    let mut next = SECTIONS_BASE;
    let place = |header: &SectionHeader| {
        let address = next;
        if header.is_alloc() {
            next = next.wrapping_add(header.sh_size).wrapping_add(128) & !63;
        }
        address
    };
    elf.section_headers.iter().map(place).collect()
}

pub fn imports(elf: &Elf) -> Option<Section> {
    let section = Section::new("imports", 0..elf.syms.len() * IMPORT_SIZE, Role::Zeroed);
    elf.is_object_file().then_some(Section { address: Some(IMPORTS_BASE), ..section })
}

pub fn is_undefined(symbol: &Sym) -> bool {
    [SHN_UNDEF, SHN_COMMON].contains(&(symbol.st_shndx as u32))
}

pub fn symbol_address(index: usize, symbol: &Sym, section_addresses: &[u64]) -> u64 {
    if is_undefined(symbol) {
        return IMPORTS_BASE + (index * IMPORT_SIZE) as u64;
    }
    section_addresses.get(symbol.st_shndx).unwrap_or(&0).wrapping_add(symbol.st_value)
}

pub fn relocate(elf: &Elf, machine: &Machine, image: &mut Image) {
    let mut at_labels = Vec::new();
    let addresses = section_addresses(elf);
    let tables = elf.shdr_relocs.iter().filter_map(|(index, relocations)| {
        let patched = elf.section_headers.get(*index)?.sh_info as usize;
        elf.section_headers.get(patched)?.is_alloc().then(|| (addresses[patched], relocations))
    });
    let all = tables.flat_map(|(base, relocations)| relocations.iter().map(move |relocation| (base, relocation)));
    // Tables that overlap could otherwise list far more entries than the file has room for.
    for (base, relocation) in all.take(image.bytes.len() / 16) {
        let place = base.wrapping_add(relocation.r_offset);
        let Some((symbol, position)) = elf.syms.get(relocation.r_sym).zip(image.position_of(place)) else { continue };
        let addend = relocation.r_addend.unwrap_or(0) as u64;
        let target = symbol_address(relocation.r_sym, &symbol, &addresses).wrapping_add(addend);
        let (size, value) = match (machine.fixup)(relocation.r_type) {
            Fixup::None => continue,
            Fixup::Add(size) => (size, target),
            Fixup::AddDistance(size) => (size, target.wrapping_sub(place)),
            Fixup::Subtract(size) => (size, target.wrapping_neg()),
            Fixup::Operand => {
                image.operands.insert(position, Reference::certain(target, false));
                continue;
            }
            Fixup::OperandAtLabel => {
                at_labels.extend(image.position_of(target).map(|label| (position, label)));
                continue;
            }
        };
        // Adding, where a linker would overwrite, keeps a difference in the stored bytes visible.
        let sum = number(&image.bytes, position, size).wrapping_add(value);
        if let Some(field) = image.bytes.to_mut().get_mut(position..position + size) {
            field.copy_from_slice(&sum.to_le_bytes()[..size]);
        }
    }
    for (position, label) in at_labels {
        image.operands.extend(image.operands.get(&label).map(|&operand| (position, operand)));
    }
}
