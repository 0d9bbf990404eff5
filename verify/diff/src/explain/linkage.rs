//! Compares exports and imports. A name that leads elsewhere changes a library as surely as an instruction does.

use super::listing;
use crate::image::{Image, Symbol};
use crate::matching::address_map::AddressMap;
use crate::sorting;
use moth_report::comparison::{Action, Change, Kind};
use moth_report::symbols::demangle;
use rustc_hash::FxHashSet;

/// `known` are the changes of pieces. A symbol that comes or goes with its code is not listed again. One that comes
/// with data is, since it may take the place of another library's function.
pub fn changes(map: &AddressMap, known: &[Change]) -> Vec<Change> {
    let (a, b) = (map.pairing.a, map.pairing.b);
    let came_or_went = known.iter().filter(|change| change.action != Action::Changed && change.kind != Kind::Object);
    let names = came_or_went.flat_map(|change| [change.name.as_str(), change.detail.trim_start_matches("now ")]);
    let listed: FxHashSet<&str> = names.filter_map(|name| name.split('@').next()).collect();
    let mut changes = Vec::new();
    for name in sorting::union(a.symbols.keys(), b.symbols.keys()) {
        let [old, new] = [a, b].map(|image| image.symbols.get(name).map_or(&[][..], Vec::as_slice));
        let (kind, action, detail) = match (old, new) {
            ([], [only, ..]) => (kind_of(only), Action::Added, describe(b, only)),
            ([only, ..], []) => (kind_of(only), Action::Removed, describe(a, only)),
            _ => (Kind::Symbol, Action::Changed, differences(map, old, new).join("; ")),
        };
        if !detail.is_empty() {
            let name = demangle(name);
            let is_news = action == Action::Changed || !listed.contains(name.as_str());
            changes.extend(is_news.then(|| Change::new(kind, action, name, detail)));
        }
    }
    changes
}

fn kind_of(symbol: &Symbol) -> Kind {
    if symbol.is_defined { Kind::Export } else { Kind::Import }
}

fn describe(image: &Image, symbol: &Symbol) -> String {
    let target = symbol.address.map(|address| format!(" at {}", listing::symbol_target(image, address)));
    format!("{}{}", symbol.attributes, target.unwrap_or_default())
}

/// A library may have one name in several versions.
fn differences(map: &AddressMap, old: &[Symbol], new: &[Symbol]) -> Vec<String> {
    let mut found = Vec::new();
    let mut note = |what: &str, old: &str, new: &str| {
        found.extend((old != new).then(|| format!("{what}{old} became {new}")));
    };
    let [old_versions, new_versions] =
        [old, new].map(|symbols| Vec::from_iter(symbols.iter().map(|symbol| symbol.version.as_str())).join(", "));
    note("version ", &old_versions, &new_versions);
    let mut redirections = Vec::new();
    for (x, y) in old.iter().zip(new).filter(|(x, y)| old.len() == new.len() || x.version == y.version) {
        let [old_state, new_state] = [x, y].map(|symbol| if symbol.is_defined { "an export" } else { "an import" });
        note("", old_state, new_state);
        note("", &x.attributes, &y.attributes);
        if let Some((from, to)) = x.address.zip(y.address).filter(|&(from, to)| !map.symbols_agree(from, to)) {
            let (from, to) = (listing::symbol_target(map.pairing.a, from), listing::symbol_target(map.pairing.b, to));
            redirections.push(format!("it led to {from}, and now leads to {to}"));
        }
    }
    found.extend(redirections);
    found
}
