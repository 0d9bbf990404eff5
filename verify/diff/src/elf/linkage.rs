//! Reads what a file offers to a linker or loader and asks of it: its exports and imports, with their versions.

use super::loading::{dynamic_value, offset_of};
use super::{names::Names, object};
use crate::bytes::number;
use crate::image::{Image, Role, Symbol};
use crate::sorting;
use goblin::elf::{Elf, Sym, section_header::*, sym::*};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

const HIDDEN_VERSION: u64 = 0x8000;
const MOST_VERSIONS: usize = 0x8000;

pub fn symbols(elf: &Elf, image: &Image) -> BTreeMap<String, Vec<Symbol>> {
    let (table, names) = match elf.is_object_file() {
        true => (&elf.syms, Names::of_symbols(elf, &image.bytes)),
        false => (&elf.dynsyms, Names::dynamic(elf, &image.bytes)),
    };
    let (versions, addresses) = (Versions::read(elf, &image.bytes), object::section_addresses(elf));
    let groups = object::groups(elf, &image.bytes);
    let needless = object::needless_import(elf, &image.bytes);
    let is_linked = |(index, symbol): &(usize, Sym)| symbol.st_bind() != STB_LOCAL && Some(*index) != needless;
    let mut symbols = BTreeMap::<String, Vec<Symbol>>::new();
    for (index, symbol) in table.iter().enumerate().filter(is_linked) {
        let is_placed = !object::is_undefined(&symbol) && symbol.st_shndx != SHN_ABS as usize;
        let address = match elf.is_object_file() {
            true => object::symbol_address(index, &symbol, &addresses),
            false => symbol.st_value,
        };
        let role = image.position_of(address).map(|position| image.role(image.piece_at(position)));
        // The linker's own marks, such as `_end`, follow the layout. Thread-local symbols have no address.
        let is_mark = symbol.st_type() == STT_NOTYPE && !elf.is_object_file() && !role.is_some_and(Role::is_code);
        let has_address = is_placed && !is_mark && (symbol.st_type() != STT_TLS || elf.is_object_file());
        let group = groups.get(&symbol.st_shndx).and_then(|signature| names.get(signature.st_name));
        symbols.entry(names.get(symbol.st_name).unwrap_or_default()).or_default().push(Symbol {
            is_defined: symbol.st_shndx != 0,
            version: versions.of(index),
            attributes: attributes(&symbol, is_mark)
                + &group.map(|name| format!(" of the group {name}")).unwrap_or_default(),
            address: has_address.then_some(address),
        });
    }
    symbols.values_mut().for_each(|namesakes| sorting::sort_by(namesakes, |a, b| a.version.cmp(&b.version)));
    symbols
}

fn attributes(symbol: &Sym, is_mark: bool) -> String {
    let words =
        [bind_to_str(symbol.st_bind()), visibility_to_str(symbol.st_visibility()), type_to_str(symbol.st_type())];
    let value = match symbol.st_shndx as u32 {
        SHN_ABS if !is_mark => format!(" of value {:#x}", symbol.st_value),
        SHN_COMMON => format!(" of size {}, aligned to {}", symbol.st_size, symbol.st_value),
        _ => String::new(),
    };
    words.join(" ").to_lowercase().replace(" default", "") + &value
}

/// GNU symbol versions, found as the loader finds them, so that a file needs no section headers for it.
#[derive(Default)]
struct Versions<'a> {
    /// A 16-bit index for each dynamic symbol.
    indexes: &'a [u8],
    names: FxHashMap<u64, String>,
}

impl<'a> Versions<'a> {
    fn read(elf: &Elf, bytes: &'a [u8]) -> Versions<'a> {
        use goblin::elf::dynamic::{DT_VERDEF, DT_VERNEED, DT_VERSYM};
        if !elf.little_endian {
            return Versions::default();
        }
        let table = |tag| bytes.get(offset_of(elf, dynamic_value(elf, tag)?)? as usize..);
        let strings = Names::dynamic(elf, bytes);
        let name = |record: &[u8], field| strings.get(number(record, field, 4) as usize).unwrap_or_default();
        let defined = records(table(DT_VERDEF), 16)
            .filter_map(|version| Some((number(version, 4, 2), name(follow(version, 12)?, 0))));
        let needed = records(table(DT_VERNEED), 12).flat_map(|library| {
            let versions = records(follow(library, 8), 12);
            versions
                .map(move |version| (number(version, 6, 2), format!("{} of {}", name(version, 8), name(library, 4))))
        });
        let names = defined.chain(needed).take(MOST_VERSIONS).collect();
        Versions { indexes: table(DT_VERSYM).unwrap_or_default(), names }
    }

    fn of(&self, symbol: usize) -> String {
        let index = number(self.indexes, 2 * symbol, 2);
        match self.names.get(&(index & !HIDDEN_VERSION)).filter(|_| index & !HIDDEN_VERSION > 1) {
            None => "none".to_owned(),
            Some(name) if index & HIDDEN_VERSION != 0 => format!("{name} (not the default)"),
            Some(name) => name.clone(),
        }
    }
}

/// A list in which the field at `link` is the distance to the next record.
fn records(first: Option<&[u8]>, link: usize) -> impl Iterator<Item = &[u8]> {
    std::iter::successors(first, move |record| follow(record, link))
}

fn follow(record: &[u8], field: usize) -> Option<&[u8]> {
    record.get(Some(number(record, field, 4) as usize).filter(|&distance| distance > 0)?..)
}
