//! Compares how sections are loaded. The bounds of a segment follow from the layout, but what it holds does not.

use crate::image::{Image, Role, Section, Segment, Table};
use moth_report::comparison::{Action, Change, Kind};
use moth_report::wording::in_words;
use std::{collections::BTreeMap, ops::Range};

pub fn changes(a: &Image, b: &Image) -> impl Iterator<Item = Change> {
    in_other_segments(a, b).into_iter().chain(with_other_flags(a, b))
}

/// An object has no segments yet: the flags of its sections decide them.
fn with_other_flags(a: &Image, b: &Image) -> impl Iterator<Item = Change> {
    a.section_flags.iter().filter_map(|(name, old)| {
        let (old, new) = old.iter().zip(b.section_flags.get(name)?).find(|(old, new)| old != new)?;
        Some(Change::new(Kind::Header, Action::Changed, format!("flags of {name}"), format!("{old} became {new}")))
    })
}

/// The sections of both files that lie in other segments now. Those that changed alike are told together.
fn in_other_segments(a: &Image, b: &Image) -> Vec<Change> {
    let mut names = BTreeMap::<String, Vec<&str>>::new();
    for old in a.sections.iter().filter(|section| may_be_used(section)) {
        let is_first = a.section_named(&old.name).is_some_and(|first| first.range == old.range);
        if let Some(new) = b.section_named(&old.name).filter(|_| is_first) {
            let [old_places, new_places] = [places(a, old), places(b, new)];
            if old_places != new_places {
                names.entry(format!("it lay {old_places}, and now lies {new_places}")).or_default().push(&old.name);
            }
        }
    }
    let change =
        |(detail, names)| Change::new(Kind::Header, Action::Changed, format!("mapping of {}", in_words(names)), detail);
    names.into_iter().map(change).collect()
}

/// Go's linker leaves the section headers and their names in a segment, where nothing reads them, and `strip` does not.
fn may_be_used(section: &Section) -> bool {
    let is_for_tools = matches!(section.role, Role::Table(Table::Sections | Table::Symbols | Table::Opaque));
    section.role != Role::Gap && (section.address.is_some() || !is_for_tools)
}

fn places(image: &Image, section: &Section) -> String {
    let places = Vec::from_iter(image.segments.iter().filter_map(|segment| place(segment, section)));
    if places.is_empty() { "in no segment".to_owned() } else { in_words(places) }
}

/// How the section lies in the segment, if it does at all.
fn place(Segment { name, stored, memory }: &Segment, section: &Section) -> Option<String> {
    let overlap = |a: &Range<u64>, b: &Range<u64>| a.end.min(b.end).saturating_sub(a.start.max(b.start));
    let (offset, size) = (section.range.start as u64, section.range.len() as u64);
    let addresses = section.address.map_or(0..0, |address| address..address.saturating_add(size));
    let is_zeroed = section.role == Role::Zeroed;
    let in_memory = overlap(&addresses, memory);
    let in_file = if is_zeroed { 0 } else { overlap(&(offset..offset + size), stored) };
    let is_whole = match section.address {
        Some(address) if is_zeroed => in_memory == size && address - memory.start >= stored.end - stored.start,
        Some(address) => (in_file, in_memory) == (size, size) && address - memory.start == offset - stored.start,
        None => in_file == size,
    };
    (in_file > 0 || in_memory > 0).then(|| format!("{}in {name}", if is_whole { "" } else { "partly " }))
}
