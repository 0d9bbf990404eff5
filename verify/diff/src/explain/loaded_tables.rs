//! Decides when a change in a table that is read at run time is a real change: when nothing else accounts for it.

use super::causes;
use crate::image::{Image, Role, Table};
use crate::matching::address_map::AddressMap;
use crate::unwind::{self, Entry};
use moth_report::comparison::{Change, Comparison};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::LazyCell;

/// The names of such tables, among those that were `found` to differ.
pub fn unexplained(found: &Comparison, map: &AddressMap) -> FxHashSet<String> {
    let unwinds_otherwise = LazyCell::new(|| found.changes.iter().all(Change::spares_code) && !unwinds_alike(map));
    let is_unexplained = |name: &&String| {
        let section = map.pairing.a.section_named(name).or(map.pairing.b.section_named(name));
        let loaded = section.filter(|section| section.address.is_some() && !causes::is_build_id(name));
        match loaded.map(|section| section.role) {
            Some(Role::Table(Table::Unwind | Table::UnwindIndex)) if *unwinds_otherwise => true,
            Some(_) if name.starts_with(".gcc_except_table") && *unwinds_otherwise => true,
            // These are compared by what they refer to, so a move is no excuse.
            Some(Role::Table(Table::Relocations)) => found.changes.is_empty(),
            Some(Role::Table(_)) => found.changes.is_empty() && !map.code_or_data_shifted,
            _ => false,
        }
    };
    found.tables.iter().map(|table| &table.name).filter(is_unexplained).cloned().collect()
}

/// Whether each function is unwound as its partner is. One with other padding or shorter calls must have other rules.
fn unwinds_alike(map: &AddressMap) -> bool {
    let (a, b) = (map.pairing.a, map.pairing.b);
    let (old, new) = (entries_by_piece(a), entries_by_piece(b));
    let agree = |((x_start, x), (y_start, y)): (&(usize, Entry), &(usize, Entry))| {
        let same_personality = match (x.personality(), y.personality()) {
            (Some(x), Some(y)) => map.symbols_agree(x, y),
            (x, y) => x == y,
        };
        x_start == y_start && same_personality && x.rules(a) == y.rules(b)
    };
    let mut unchanged =
        map.pairing.pairs().filter(|&(i, j)| a.pieces[i].fingerprint.layout == b.pieces[j].fingerprint.layout);
    unchanged.all(|(i, j)| {
        let [old, new] = [old.get(&i), new.get(&j)].map(|entries| entries.map_or(&[][..], Vec::as_slice));
        old.len() == new.len() && old.iter().zip(new).all(agree)
    })
}

/// Each entry with its offset in the piece. One that starts nowhere goes with the file's header.
fn entries_by_piece<'a>(image: &'a Image) -> FxHashMap<usize, Vec<(usize, Entry<'a>)>> {
    let mut entries = FxHashMap::<usize, Vec<_>>::default();
    for entry in unwind::entries(image) {
        let start = entry.function(image).map_or(0, |function| function.start);
        entries.entry(image.owner(start)).or_default().push((start - image.piece_at(start).start(), entry));
    }
    entries
}
