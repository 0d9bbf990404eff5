//! Finds the pieces that have names: symbols, the slots of imports, and the functions in Go's own table.

use super::{go, names::Names, object, view::View};
use crate::image::{Extent, Image, Role};
use crate::sorting;
use goblin::elf::{Elf, Reloc, sym::*};
use moth_report::wording::name_of;
use std::cmp::Reverse;

/// The entries of these are called in their order, so they are no objects that could merely move.
const LISTS: [&str; 5] = [".init_array", ".fini_array", ".preinit_array", ".ctors", ".dtors"];

/// The extents to cut by, and those that the view sets aside. A function whose size is not recorded gets an empty one.
pub fn extents(elf: &Elf, image: &Image, view: &View) -> (Vec<Extent>, Vec<Extent>) {
    let extent = |address: u64, size: u64, name: String| {
        let start = image.position_of(address)?;
        let section = image.section_at(start)?;
        let is_table =
            matches!(section.role, Role::Table(_)) || LISTS.iter().any(|list| section.name.starts_with(list));
        (!is_table).then(|| Extent { range: start..start.saturating_add(size as usize), name: Some(name) })
    };
    let (mut extents, mut set_aside) = (Vec::new(), Vec::new());
    let addresses = object::section_addresses(elf);
    let needless = object::needless_import(elf, &image.bytes);
    let dynamic_names = Names::dynamic(elf, &image.bytes);
    for (table, names, may_be_stripped) in
        [(&elf.syms, Names::of_symbols(elf, &image.bytes), true), (&elf.dynsyms, dynamic_names, false)]
    {
        for (index, symbol) in table.iter().enumerate().filter(|&(index, _)| Some(index) != needless) {
            let Some(name) = names.get(symbol.st_name) else { continue };
            let is_stripped = may_be_stripped && view.stripped.contains(names.bytes(symbol.st_name));
            let list = if is_stripped { &mut set_aside } else { &mut extents };
            let is_placed = [STT_FUNC, STT_GNU_IFUNC, STT_OBJECT].contains(&symbol.st_type());
            let made_up = object::symbol_address(index, &symbol, &addresses);
            if !elf.is_object_file() {
                if is_placed && !object::is_undefined(&symbol) {
                    list.extend(extent(symbol.st_value, symbol.st_size, name));
                }
            } else if object::is_undefined(&symbol) {
                list.extend(extent(made_up, object::IMPORT_SIZE as u64, name + "@import"));
            } else if (is_placed || symbol.st_type() == STT_TLS) && !name.starts_with(".L") {
                list.extend(extent(made_up, symbol.st_size, name));
            }
        }
    }
    for relocation in elf.dynrelas.iter().chain(elf.pltrelocs.iter()) {
        let name = elf.dynsyms.get(relocation.r_sym).and_then(|symbol| dynamic_names.get(symbol.st_name));
        if let Some(name) = name.filter(|_| is_slot(image, &relocation)) {
            extents.extend(extent(relocation.r_offset, 8, name + "@got"));
        }
    }
    if view.lacks_symbols {
        let functions = go::functions(image).into_iter().flatten();
        extents.extend(functions.filter_map(|(address, size, name)| extent(address, size, name_of(name))));
    }
    // Of several names for one place, both files must choose the same.
    for list in [&mut extents, &mut set_aside] {
        sorting::sort_by(list, |a, b| preference(a).cmp(&preference(b)));
    }
    (extents, set_aside)
}

/// Whether the relocation fills a slot of the global offset table. RISC-V has no type for those of data.
fn is_slot(image: &Image, relocation: &Reloc) -> bool {
    let Some(kinds) = image.machine.map(|machine| &machine.dynamic_relocations) else { return false };
    let is_in_table = || image.position_of(relocation.r_offset).is_some_and(|at| image.section_name(at) == ".got");
    [kinds.data_slot, kinds.jump_slot].contains(&relocation.r_type)
        && (relocation.r_type != kinds.absolute || is_in_table())
}

fn preference(extent: &Extent) -> (usize, Reverse<usize>, Option<(usize, &String)>) {
    (extent.range.start, Reverse(extent.range.end), extent.name.as_ref().map(|name| (name.len(), name)))
}
