//! Links a relocatable object at made-up addresses, so that all later steps can treat it as an executable.

use super::names::Names;
use crate::arch::{Fixup, Reference};
use crate::image::{Image, Relocation, Role, Section};
use crate::{bytes::number, sorting};
use goblin::elf::{Elf, Sym, reloc::r_to_str, section_header::*, sym::*};
use rustc_hash::FxHashMap;

/// Each symbol that the object does not define gets this many made-up addresses.
pub const IMPORT_SIZE: usize = 256;
const IMPORTS_BASE: u64 = 0x5a00_0000;
const LARGEST_ALIGNMENT: usize = 4096;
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

/// gcc imports the linker's own table even where no relocation uses it, and `strip` removes that import. Its index.
pub fn needless_import(elf: &Elf, bytes: &[u8]) -> Option<usize> {
    let names = Names::of_symbols(elf, bytes);
    let table = elf.syms.iter().position(|it| it.st_shndx == 0 && names.bytes(it.st_name) == b"_GLOBAL_OFFSET_TABLE_");
    let mut relocations = elf.shdr_relocs.iter().flat_map(|(_, table)| table.iter()).take(bytes.len() / 8);
    table.filter(|&index| elf.is_object_file() && !relocations.any(|relocation| relocation.r_sym == index))
}

pub fn symbol_address(index: usize, symbol: &Sym, section_addresses: &[u64]) -> u64 {
    if is_undefined(symbol) {
        return IMPORTS_BASE + (index * IMPORT_SIZE) as u64;
    }
    section_addresses.get(symbol.st_shndx).unwrap_or(&0).wrapping_add(symbol.st_value)
}

/// For each section in a group, the symbol that names the group. A linker drops all but the first group of a name.
pub fn groups(elf: &Elf, bytes: &[u8]) -> FxHashMap<usize, Sym> {
    let index =
        |word: &[u8]| if elf.little_endian { number(word, 0, 4) } else { number(word, 0, 4).swap_bytes() >> 32 };
    let members = |group: &SectionHeader| {
        let (words, signature) = (bytes.get(group.file_range()?)?, elf.syms.get(group.sh_info as usize)?);
        // The first word holds flags.
        Some(words.chunks_exact(4).skip(1).map(move |word| (index(word) as usize, signature)))
    };
    let groups = elf.section_headers.iter().filter(|header| header.sh_type == SHT_GROUP);
    groups.filter_map(members).flatten().take(elf.section_headers.len()).collect()
}

/// Applies the relocations that it knows how to, and notes what else each of them says. `x@GOTPCREL` and `x` get one
/// address here, but the linker makes one instruction load the address of `x`, and the other its value.
pub fn relocate<'a>(elf: &Elf, bytes: &'a [u8], image: &mut Image<'a>) {
    let (symbol_names, section_names) = (Names::of_symbols(elf, bytes), Names::of_sections(elf, bytes));
    let name_of = |symbol: &Sym| match elf.section_headers.get(symbol.st_shndx) {
        Some(section) if symbol.st_type() == STT_SECTION => section_names.bytes(section.sh_name),
        _ => symbol_names.bytes(symbol.st_name),
    };
    let mut at_labels = Vec::new();
    let addresses = section_addresses(elf);
    let tables = elf.shdr_relocs.iter().filter_map(|(index, relocations)| {
        let patched = elf.section_headers.get(*index)?.sh_info as usize;
        elf.section_headers.get(patched)?.is_alloc().then(|| (addresses[patched], relocations))
    });
    let all = tables.flat_map(|(base, relocations)| relocations.iter().map(move |relocation| (base, relocation)));
    // Tables that overlap could otherwise list far more entries than the file has room for.
    for (base, relocation) in all.take(bytes.len() / 8) {
        let place = base.wrapping_add(relocation.r_offset);
        let Some((symbol, position)) = elf.syms.get(relocation.r_sym).zip(image.position_of(place)) else { continue };
        let (kind, addend) = (relocation.r_type, relocation.r_addend.unwrap_or(0));
        let is_code = image.section_at(position).is_some_and(|section| section.role.is_code());
        let fixup = match image.machine.map(|machine| (machine.fixup)(kind)) {
            Some(Fixup::None) => continue,
            Some(Fixup::Alignment) if are_no_ops(image, position, addend as usize) => continue,
            Some(Fixup::Alignment) => None,
            Some(Fixup::Operand | Fixup::OperandAtLabel) if !is_code => None,
            fixup => fixup,
        };
        image.relocations.push(Relocation {
            position,
            kind,
            kind_name: r_to_str(kind, elf.header.e_machine),
            // An indirect function's address is not its own, but what it returns.
            symbol: if fixup.is_none() || symbol.st_type() == STT_GNU_IFUNC { name_of(&symbol) } else { b"" },
            // A large addend leads from the made-up addresses of one import into those of another.
            addend: if fixup.is_none() || is_undefined(&symbol) { addend } else { 0 },
        });
        let target = symbol_address(relocation.r_sym, &symbol, &addresses).wrapping_add_signed(addend);
        let (size, value) = match fixup.unwrap_or(Fixup::None) {
            Fixup::None | Fixup::Alignment => continue,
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
    sorting::sort_by_key(&mut image.relocations, |relocation| relocation.position);
    for (position, label) in at_labels {
        image.operands.extend(image.operands.get(&label).map(|&operand| (position, operand)));
    }
}

fn are_no_ops(image: &Image, start: usize, size: usize) -> bool {
    size <= LARGEST_ALIGNMENT
        && start + size <= image.bytes.len()
        && image.decode(start..start + size).all(|instruction| instruction.is_no_op)
}
