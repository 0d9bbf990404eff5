//! Goes through every piece of both files, and sorts each item into equal, merely moved, or changed.

pub mod causes;
mod linkage;
pub mod listing;
mod loaded_tables;
mod mapping;
mod ranking;
mod region;
pub mod tally;

use super::image::{Image, Piece, Role};
use super::items::{self, Form, Item};
use super::matching::address_map::AddressMap;
use super::matching::pairing::{Pairing, stem};
use super::sequence::{self, Match};
use crate::sorting;
use causes::Causes;
use moth_report::comparison::{Action, Change, Comparison, Hunk, Kind, Row};
use moth_report::wording::plural;
use region::{Part, Region};
use rustc_hash::FxHashSet;
use tally::{Class, Tally};

// A report shows this much in detail, and counts the rest.
const MOST_CHANGES: usize = 5_000;
const MOST_ROWS: usize = 20_000;
const MOST_ROWS_OF_HUNK: usize = 400;
const MOST_HUNKS: usize = 100;
const MOST_HUNKS_OF_TABLE: usize = 5;
const MOST_ROWS_OF_TABLE_HUNK: usize = 8;
const CONTEXT: usize = 2;

/// A function that changed in more places shows the highest ranked ones first.
const MOST_HUNKS_IN_ORDER: usize = 6;

/// `guide` names the places of two images that are mere bytes.
pub fn explain(a: &Image, b: &Image, guide: Option<&Image>) -> Comparison {
    let pairing = Pairing::new(a, b);
    let address_map = AddressMap::new(&pairing);
    let found = Explainer::new(&address_map, guide, FxHashSet::default()).run();
    let real_tables = loaded_tables::unexplained(&found, &address_map);
    if real_tables.is_empty() { found } else { Explainer::new(&address_map, guide, real_tables).run() }
}

struct Explainer<'a> {
    images: [&'a Image<'a>; 2],
    guide: Option<&'a Image<'a>>,
    address_map: &'a AddressMap<'a>,
    tallies: [Tally; 2],
    causes: Causes,
    /// One change for all the `FILE:LINE:COLUMN` strings whose lines differ.
    positions: Change,
    rows_left: usize,
    /// The names of the tables in which a change is a real one.
    real_tables: FxHashSet<String>,
    found: Comparison,
}

impl<'a> Explainer<'a> {
    fn new(address_map: &'a AddressMap, guide: Option<&'a Image>, real_tables: FxHashSet<String>) -> Explainer<'a> {
        let images = [address_map.pairing.a, address_map.pairing.b];
        Explainer {
            images,
            guide,
            address_map,
            tallies: images.map(|image| Tally::new(image.bytes.len())),
            causes: Causes::default(),
            positions: Change::new(Kind::SourcePositions, Action::Changed, String::new(), String::new()),
            rows_left: MOST_ROWS,
            real_tables,
            found: Comparison::default(),
        }
    }

    fn run(mut self) -> Comparison {
        let pairing = self.address_map.pairing;
        for (i, j) in pairing.pairs() {
            self.compare(i, j);
        }
        for (side, partners) in [&pairing.forward, &pairing.backward].into_iter().enumerate() {
            for index in (0..partners.len()).filter(|&index| partners[index].is_none()) {
                self.report_unpaired(side, index);
            }
        }
        let symbols = linkage::changes(self.address_map, &self.found.changes);
        for change in symbols.into_iter().chain(mapping::changes(pairing.a, pairing.b)) {
            self.record(change);
        }
        self.finish(pairing)
    }

    fn kind(&self, image: &Image, piece: &Piece) -> Kind {
        if self.real_tables.contains(&image.sections[piece.section].name) { Kind::Header } else { image.kind(piece) }
    }

    fn compare(&mut self, i: usize, j: usize) {
        let [a, b] = self.images;
        let (left, right) = (&a.pieces[i], &b.pieces[j]);
        let (a_items, b_items) = (self.open(0, left), self.open(1, right));
        let one_to_one: Vec<Match> = (0..a_items.len().min(b_items.len())).map(|index| (index, index)).collect();
        let (in_order, reordered) = match self.address_map.alignments.get(&i) {
            Some(alignment) => (&alignment.in_order[..], &alignment.reordered[..]),
            None => (&one_to_one[..], &[][..]),
        };
        let (mut a_open, mut b_open) = (vec![true; a_items.len()], vec![true; b_items.len()]);
        let mut settle = |&&(x, y): &&Match| {
            let settled = self.settle(i, &a_items[x], &b_items[y]);
            (a_open[x], b_open[y]) = (!settled, !settled);
            settled
        };
        let settled: Vec<Match> = in_order.iter().filter(&mut settle).copied().collect();
        let changed_places = reordered.iter().filter(&mut settle).count();

        let mut change = Change::new(self.kind(a, left), Action::Changed, String::new(), String::new());
        let (mut regions, mut shown_until) = (Vec::new(), 0);
        let mut gaps = sequence::gaps(&settled, a_items.len(), b_items.len()).peekable();
        while let Some((a_gap, b_gap)) = gaps.next() {
            let until_next = gaps.peek().map_or(a_items.len(), |next| next.0.start) - a_gap.end;
            let context = [(a_gap.start - shown_until).min(CONTEXT), until_next.min(CONTEXT)];
            shown_until = a_gap.end + context[1];
            let old = a_gap.clone().filter(|&x| a_open[x]).map(|x| &a_items[x]).collect();
            let new = b_gap.clone().filter(|&y| b_open[y]).map(|y| &b_items[y]).collect();
            let parts = [
                Part { image: a, piece: left, all: &a_items, gap: a_gap, items: old },
                Part { image: b, piece: right, all: &b_items, gap: b_gap, items: new },
            ];
            regions.push(Region { parts, context });
        }
        if change.kind == Kind::Function && regions.len() > MOST_HUNKS_IN_ORDER {
            ranking::rank(&mut regions, self.address_map.pairing);
        }
        let mut amounts = [0; 2];
        for region in &regions {
            self.report_region(region, &mut change, &mut amounts);
        }
        if changed_places > 0 && change.kind == Kind::Data && change.hunks.is_empty() {
            let section = &a.sections[left.section].name;
            self.causes.add("reordering", || format!("the contents of {section} lie in another order"));
        }
        self.conclude(change, left, right, amounts);
    }

    /// Cuts a piece into items, and accounts for the padding among them.
    fn open(&mut self, side: usize, piece: &Piece) -> Vec<Item> {
        let items = items::of(self.images[side], piece);
        if self.images[side].role(piece) != Role::Zeroed {
            self.tallies[side].add_padding(piece.size() - items.iter().map(|item| item.range.len()).sum::<usize>());
        }
        items
    }

    /// Accounts for two matched items of the piece `user`, unless they turn out to differ.
    fn settle(&mut self, user: usize, old: &Item, new: &Item) -> bool {
        let [a, b] = self.images;
        let equal = a.bytes[old.range.clone()] == b.bytes[new.range.clone()];
        let agree = old.references().zip(new.references()).all(|(x, y)| self.address_map.agree(user, x, y));
        if old.shape != new.shape || !agree {
            return false;
        }
        let class = match old.form {
            _ if equal => Class::Equal,
            Form::Exact => return false,
            Form::Addresses => {
                self.found.moved.references += 1;
                Class::Moved
            }
            Form::Layout => {
                self.found.moved.layout_entries += 1;
                Class::Moved
            }
            Form::SourcePosition => {
                if self.positions.hunks.len() < MOST_HUNKS {
                    let rows =
                        listing::rows(listing::data(a, old).into_iter(), listing::data(b, new).into_iter(), true);
                    let (a, b) = (Some(old.range.clone().into()), Some(new.range.clone().into()));
                    self.positions.hunks.push(Hunk { a, b, rows: rows.collect(), ..Hunk::default() });
                } else {
                    self.positions.hunks_omitted += 1;
                }
                Class::Changed
            }
        };
        self.tallies[0].add(&old.range, class);
        self.tallies[1].add(&new.range, class);
        true
    }

    /// Adds to `amounts` the instructions, or else the bytes, that differ in each file.
    fn report_region(&mut self, region: &Region, change: &mut Change, amounts: &mut [usize; 2]) {
        let difference = region.difference();
        for (side, part) in region.parts.iter().enumerate() {
            let span = difference.as_ref().map_or(0..0, |spans| spans[side].clone());
            for Item { range, .. } in &part.items {
                let [start, end] = [span.start, span.end].map(|edge| edge.clamp(range.start, range.end));
                self.tallies[side].add(&(range.start..start), Class::Equal);
                self.tallies[side].add(&(start..end), Class::of(change.kind));
                self.tallies[side].add(&(end..range.end), Class::Equal);
                amounts[side] += if region.is_code() { usize::from(start < end) } else { end - start };
            }
        }
        let (Some([x, y]), [a, b]) = (difference, self.images) else { return };
        if !region.is_code() && change.hunks_omitted < 10 * MOST_HUNKS {
            let section = match self.guide {
                Some(guide) => guide.section_name(x.start),
                None => &a.sections[region.parts[0].piece.section].name,
            };
            self.causes.observe(section, &a.bytes, x.clone(), &b.bytes, y.clone());
        }
        let (most_hunks, most_rows) = match change.kind {
            Kind::Table => (MOST_HUNKS_OF_TABLE, MOST_ROWS_OF_TABLE_HUNK),
            _ => (MOST_HUNKS, self.rows_left.min(MOST_ROWS_OF_HUNK)),
        };
        if change.hunks.len() == most_hunks {
            change.hunks_omitted += 1;
            return;
        }
        let place = self.guide.map(|guide| format!("in {}", listing::place(guide, x.start)));
        let hunk = region.hunk([x, y], most_rows);
        self.rows_left = self.rows_left.saturating_sub(hunk.rows.len());
        change.hunks.push(Hunk { note: place.unwrap_or(hunk.note), ..hunk });
    }

    /// Records what `compare` found, and what became of the piece's address, name and size.
    fn conclude(&mut self, mut change: Change, left: &Piece, right: &Piece, amounts: [usize; 2]) {
        let [a, b] = self.images;
        if a.address_of(left.start()) != b.address_of(right.start()) {
            self.found.moved.functions += usize::from(change.kind == Kind::Function);
            self.found.moved.objects += usize::from(change.kind == Kind::Object);
        }
        let is_resized = change.kind == Kind::Object && a.role(left) == Role::Zeroed && left.size() != right.size();
        // Most pieces end here, before their names are demangled.
        if change.hunks.is_empty() && !is_resized && left.name == right.name {
            return;
        }
        let [old_name, new_name] = [(a, left), (b, right)].map(|(image, piece)| listing::piece_name(image, piece));
        // A number that the compiler added to a name is the symbol table's affair.
        if left.name.is_some() && right.name.is_some() && stem(&old_name) != stem(&new_name) {
            self.record(Change::new(change.kind, Action::Renamed, old_name.clone(), format!("now {new_name}")));
        }
        change.name = if !listing::has_name(a, left) && listing::has_name(b, right) { new_name } else { old_name };
        change.detail = match amounts {
            // Unnamed zeroed memory has no bytes to differ: its size is layout, and its users are checked.
            _ if is_resized => {
                format!("{} of zeroed memory became {}", plural(left.size(), "byte"), right.size())
            }
            _ if change.hunks.is_empty() => return,
            [old, new] if a.role(left).is_code() => format!("{} removed, {new} added", plural(old, "instruction")),
            [0, new] => format!("{} added", plural(new, "byte")),
            [old, 0] => format!("{} removed", plural(old, "byte")),
            [old, new] if old == new => format!("{} replaced", plural(old, "byte")),
            [old, new] => format!("{} replaced by {new}", plural(old, "byte")),
        };
        self.record(change);
    }

    fn report_unpaired(&mut self, side: usize, index: usize) {
        let (image, piece) = (self.images[side], &self.images[side].pieces[index]);
        let (kind, items) = (self.kind(image, piece), self.open(side, piece));
        if items.is_empty() && (piece.is_remainder || piece.name.is_none()) {
            return;
        }
        for item in &items {
            self.tallies[side].add(&item.range, Class::of(kind));
        }
        let action = [Action::Removed, Action::Added][side];
        let detail = if kind == Kind::Import { String::new() } else { plural(piece.size(), "byte") };
        let mut change = Change::new(kind, action, listing::piece_name(image, piece), detail);
        if let (Some(first), Some(last)) = (items.first(), items.last()) {
            let limit =
                if matches!(kind, Kind::Table | Kind::Import) { 0 } else { self.rows_left.min(MOST_ROWS_OF_HUNK) };
            let lines = items.iter().flat_map(|item| match image.role(piece) {
                Role::Code | Role::Stubs => listing::instructions(image, item.range.clone()).collect(),
                _ => listing::data(image, item),
            });
            let row = |line| {
                let (a, b) = on_side(side, line);
                Row { changed: true, a, b }
            };
            let rows: Vec<Row> = lines.take(limit).map(row).collect();
            self.rows_left -= rows.len();
            let (a, b) = on_side(side, (first.range.start..last.range.end).into());
            let rows_omitted = if limit == 0 { 0 } else { items.len().saturating_sub(rows.len()) };
            change.hunks.push(Hunk { a, b, note: String::new(), rows, rows_omitted });
        }
        self.record(change);
    }

    fn record(&mut self, change: Change) {
        let list = if change.kind == Kind::Table { &mut self.found.tables } else { &mut self.found.changes };
        if list.len() < MOST_CHANGES || change.kind == Kind::Symbol && list.len() < 2 * MOST_CHANGES {
            list.push(change);
        } else {
            self.found.changes_omitted += 1;
        }
    }

    fn finish(mut self, pairing: &Pairing) -> Comparison {
        let [a, b] = self.images;
        let shifted = self.positions.hunks.len() + self.positions.hunks_omitted;
        if shifted > 0 {
            self.positions.detail = format!("{} only in the line number", plural(shifted, "string"));
            self.found.changes.push(self.positions);
        }
        let is_placed = |&(i, _): &Match| matches!(a.kind(&a.pieces[i]), Kind::Function | Kind::Object);
        let placed: Vec<Match> = pairing.pairs().filter(is_placed).collect();
        let out_of_order = placed.len() - sequence::longest_rising(&placed).len();
        if out_of_order > 0 && (self.found.changes.is_empty() || out_of_order > self.found.changes.len()) {
            self.causes.add("reordering", || {
                format!("{out_of_order} of {} functions and objects changed places", placed.len())
            });
        }
        self.causes.observe_stripping(a, b);
        sorting::sort_by_key(&mut self.found.changes, |change| (change.kind, change.action));
        self.found.causes = self.causes.finish(&self.found);
        let map = |(tally, image): (Tally, &Image)| {
            let sections = self.guide.unwrap_or(image).sections.iter().filter(|section| section.role != Role::Gap);
            tally.into_map(sections.map(|section| (section.name.as_str(), section.range.clone())))
        };
        self.found.maps = self.tallies.into_iter().zip(self.images).map(map).collect();
        self.found
    }
}

fn on_side<T>(side: usize, value: T) -> (Option<T>, Option<T>) {
    if side == 0 { (Some(value), None) } else { (None, Some(value)) }
}
