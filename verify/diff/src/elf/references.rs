//! Finds what refers to what: the operands in code, and the pointers and jump tables in data.

use super::names::Names;
use crate::arch::DynamicRelocations;
use crate::bytes::{hash, number, relative};
use crate::image::{Fingerprint, Image, Pointer, Role, Table};
use crate::items;
use crate::sorting;
use goblin::elf::{Elf, Reloc};
use rustc_hash::FxHashMap;

/// Fills in the image's pointers and targets, and the fingerprint of each function and object.
pub fn find(elf: &Elf, image: &mut Image) {
    let is_code = |image: &Image, index: usize| image.role(&image.pieces[index]).is_code();
    let (code, data): (Vec<_>, Vec<_>) = (0..image.pieces.len())
        .filter(|&index| !image.pieces[index].is_remainder)
        .partition(|&index| is_code(image, index));
    let mut targets = Vec::new();
    for index in code {
        let fingerprint = fingerprint_of(image, index);
        let positions = fingerprint.references.iter().filter_map(|&address| image.position_of(address));
        let outside = positions.filter(|position| !image.pieces[index].spans[0].contains(position));
        targets.extend(outside.map(|position| (position, index)));
        image.pieces[index].fingerprint = fingerprint;
    }
    set_targets(image, targets);

    if let Some(kinds) = image.machine.map(|machine| &machine.dynamic_relocations) {
        image.bindings = bindings(elf, kinds, image);
        let mut pointers = relocated(elf, kinds, image);
        pointers.extend(image.bindings.keys().map(|&position| Pointer {
            position,
            size: 8,
            target: u64::MAX,
            guessed: false,
        }));
        pointers.extend(packed(image));
        pointers.extend(jump_tables(image, true));
        pointers.extend(jump_tables(image, false).into_iter().filter(|_| image.fixed_addresses));
        pointers.extend(guessed(image));
        pointers.retain(|pointer| {
            let field = pointer.position..pointer.position + pointer.size;
            holds_data(image, field.start) && image.piece_at(field.start).holds(&field)
        });
        sorting::sort_by_key(&mut pointers, |pointer| pointer.position);
        pointers.dedup_by(|later, earlier| later.position < earlier.position + earlier.size);
        let pointed_at = |pointer: &Pointer| Some((image.position_of(pointer.target)?, image.owner(pointer.position)));
        let targets = image.targets.iter().copied().chain(pointers.iter().filter_map(pointed_at)).collect();
        set_targets(image, targets);
        image.pointers = pointers;
    }
    for index in data {
        image.pieces[index].fingerprint = fingerprint_of(image, index);
    }
}

fn set_targets(image: &mut Image, mut targets: Vec<(usize, usize)>) {
    targets.sort_by_key(|target| target.0);
    targets.dedup_by_key(|target| target.0);
    image.targets = targets;
}

fn fingerprint_of(image: &Image, index: usize) -> Fingerprint {
    let piece = &image.pieces[index];
    let mut fingerprint = Fingerprint { layout: piece.size() as u64, ..Fingerprint::default() };
    for item in items::of(image, piece) {
        fingerprint.shape = hash((fingerprint.shape, item.shape));
        fingerprint.layout = hash((fingerprint.layout, item.range.start - piece.start(), item.range.len()));
        fingerprint.sketch |= 1 << (item.shape % 128);
        fingerprint.references.extend(item.references().map(|reference| reference.target));
    }
    fingerprint
}

fn holds_data(image: &Image, position: usize) -> bool {
    image.section_at(position).is_some_and(|section| matches!(section.role, Role::Constants | Role::Variables))
}

/// The pointers that the dynamic loader fills in or adjusts.
fn relocated(elf: &Elf, kinds: &DynamicRelocations, image: &Image) -> Vec<Pointer> {
    let pointer = |relocation: Reloc| {
        let position = image.position_of(relocation.r_offset)?;
        let (stored, addend) = (number(&image.bytes, position, 8), relocation.r_addend? as u64);
        let target = match relocation.r_type {
            kind if kind == kinds.indirect || kind == kinds.relative && (stored == 0 || stored == addend) => addend,
            kind if [kinds.jump_slot, kinds.data_slot].contains(&kind) && kind != kinds.absolute && stored != 0 => {
                stored
            }
            _ => return None,
        };
        Some(Pointer { position, size: 8, target, guessed: false })
    };
    let mut pointers: Vec<_> = elf.dynrelas.iter().chain(elf.pltrelocs.iter()).filter_map(pointer).collect();
    // A slot of the global offset table holds the address of the dynamic table, with no relocation.
    if let Some(address) = image.section_named(".dynamic").and_then(|table| table.address).map(u64::to_le_bytes) {
        for section in image.sections_with(Role::Variables) {
            let slots =
                memchr::memmem::find_iter(&image.bytes[section.range.clone()], &address).filter(|at| at % 8 == 0);
            pointers.extend(slots.map(|at| stored_pointer(image, section.range.start + at, true)));
        }
    }
    pointers
}

/// The pointers in data that the loader fills in with the address of a symbol, which the file does not hold.
fn bindings(elf: &Elf, kinds: &DynamicRelocations, image: &Image) -> FxHashMap<usize, String> {
    let names = Names::dynamic(elf, &image.bytes);
    let binding = |relocation: Reloc| {
        let name = names.get(elf.dynsyms.get(relocation.r_sym)?.st_name)?;
        let addend = relocation.r_addend.filter(|&addend| addend != 0).map(|addend| format!("{addend:+}"));
        Some((image.position_of(relocation.r_offset)?, name + &addend.unwrap_or_default()))
    };
    elf.dynrelas.iter().filter(|relocation| relocation.r_type == kinds.absolute).filter_map(binding).collect()
}

fn stored_pointer(image: &Image, position: usize, guessed: bool) -> Pointer {
    Pointer { position, size: 8, target: number(&image.bytes, position, 8), guessed }
}

/// In a packed table, an even word is the address of a pointer, and an odd one has a bit for each of the next 63.
fn packed(image: &Image) -> Vec<Pointer> {
    let mut places = Vec::new();
    let mut next = 0u64;
    for section in image.sections_with(Role::Table(Table::PackedRelocations)) {
        for word in image.bytes[section.range.clone()].chunks_exact(8).map(|word| number(word, 0, 8)) {
            let (base, bits, count) = if word & 1 == 0 { (word, 1, 1) } else { (next, word >> 1, 63) };
            let set = (0..count).filter(|bit| bits >> bit & 1 == 1);
            places.extend(set.filter_map(|bit| image.position_of(base.wrapping_add(8 * bit))));
            next = base.wrapping_add(8 * count);
        }
    }
    places.into_iter().map(|position| stored_pointer(image, position, false)).collect()
}

/// The tables that compilers make for a `switch`: 32-bit distances from the table, or addresses, in the function
/// that uses it.
fn jump_tables(image: &Image, is_relative: bool) -> Vec<Pointer> {
    let mut all = Vec::new();
    for &(start, user) in image.targets.iter().filter(|target| holds_data(image, target.0)) {
        let table = image.referent(start, 1 << 20);
        let base = image.address_of(start).filter(|_| is_relative).unwrap_or(0);
        let (function, mut reaches_user) = (&image.pieces[user].spans[0], false);
        let entry = |index: usize| {
            let target = relative(table, 4 * index, base);
            let position = image.position_of(target)?;
            let (piece, in_user) = (image.piece_at(position), (function.start..=function.end).contains(&position));
            let may_be_cold_part = piece.name.as_ref().is_none_or(|name| name.contains(".cold"));
            reaches_user |= in_user;
            let is_entry = in_user || may_be_cold_part && image.role(piece) == Role::Code;
            is_entry.then_some(Pointer { position: start + 4 * index, size: 4, target, guessed: true })
        };
        let entries: Vec<Pointer> = (0..table.len() / 4).map_while(entry).collect();
        // Without unwind data or symbols, the function's own bounds are only a guess.
        let is_table = reaches_user || image.pieces[user].name.is_none() && entries.len() >= 4;
        // One address alone is more likely the lower half of a pointer.
        if is_table && (is_relative || entries.len() > 1) {
            all.extend(entries);
        }
    }
    all
}

/// Nothing marks the pointers of a file with fixed addresses, so each aligned word that could be one is taken as one.
fn guessed(image: &Image) -> Vec<Pointer> {
    let mut pointers = Vec::new();
    for section in
        image.sections.iter().filter(|section| image.fixed_addresses && holds_data(image, section.range.start))
    {
        let Some(address) = section.address else { continue };
        let first = section.range.start + (address.wrapping_neg() % 8) as usize;
        let words = (first..section.range.end).step_by(8).map(|position| stored_pointer(image, position, true));
        pointers.extend(words.filter(|word| image.may_be_address(word.target)));
    }
    pointers
}
