//! Goes through every piece of both files, and sorts each item into equal, merely moved, or changed.

use super::causes::Causes;
use super::correspondence::{Correspondence, extent};
use super::image::{Image, Piece, Role};
use super::items::{self, Form, Item};
use super::ledger::{Class, Ledger};
use super::model::{Action, Change, Comparison, Hunk, Kind, Row};
use super::pairing::Pairing;
use super::sequence::{self, Match};
use super::{listing, text};
use crate::report::plural;
use std::ops::Range;

// A report shows this much in detail, and counts the rest.
const MOST_CHANGES: usize = 5_000;
const MOST_ROWS: usize = 20_000;
const MOST_ROWS_OF_HUNK: usize = 400;
const MOST_HUNKS: usize = 100;
const MOST_HUNKS_OF_TABLE: usize = 5;
const CONTEXT: usize = 2;

/// `guide` names the places of two images that are mere bytes.
pub fn explain(a: &Image, b: &Image, guide: Option<&Image>) -> Comparison {
    let pairing = Pairing::new(a, b);
    let correspondence = Correspondence::new(&pairing);
    let mut explainer = Explainer {
        images: [a, b],
        guide,
        correspondence: &correspondence,
        ledgers: [a, b].map(|image| Ledger::new(image.bytes.len())),
        causes: Causes::default(),
        positions: Change::new(Kind::SourcePositions, Action::Changed, String::new(), String::new()),
        rows_left: MOST_ROWS,
        found: Comparison::default(),
    };
    for (i, j) in pairing.pairs() {
        explainer.compare(i, j);
    }
    for (side, partners) in [&pairing.forward, &pairing.backward].into_iter().enumerate() {
        for index in (0..partners.len()).filter(|&index| partners[index].is_none()) {
            explainer.report_unpaired(side, index);
        }
    }
    explainer.finish(&pairing)
}

struct Explainer<'a> {
    images: [&'a Image<'a>; 2],
    guide: Option<&'a Image<'a>>,
    correspondence: &'a Correspondence<'a>,
    ledgers: [Ledger; 2],
    causes: Causes,
    /// One change for all the `FILE:LINE:COLUMN` strings whose lines differ.
    positions: Change,
    rows_left: usize,
    found: Comparison,
}

/// One file's half of a hunk.
struct Half<'a> {
    image: &'a Image<'a>,
    piece: &'a Piece,
    all: &'a [Item],
    /// The indexes between two matches, and the items there that have no match at all.
    gap: Range<usize>,
    items: Vec<&'a Item>,
}

impl Half<'_> {
    /// Everything between the matches on either side, so that padding that replaced code shows.
    fn between_matches(&self) -> Range<usize> {
        let start = self.all[..self.gap.start].last().map_or(self.piece.start(), |item| item.range.end);
        let end = self.all.get(self.gap.end).map_or(self.piece.spans[0].end, |item| item.range.start);
        Some(start..end).filter(|range| start <= end && self.piece.holds(range)).unwrap_or(start..start)
    }

    fn span(&self) -> Range<usize> {
        match (self.items.first(), self.items.last()) {
            (Some(first), Some(last)) => first.range.start..last.range.end,
            _ => self.between_matches().start..self.between_matches().start,
        }
    }

    /// Whether the items are one stretch of bytes in which nothing is surely an address.
    fn is_plain(&self) -> bool {
        let is_plain = |item: &&Item| item.form != Form::Layout && item.references().all(|reference| reference.guessed);
        self.items.len() == self.gap.len()
            && (self.items.is_empty() || extent(self.piece, &self.items).is_some())
            && self.items.iter().all(is_plain)
    }

    fn is_text(&self) -> bool {
        let is_text = |item: &&Item| text::as_text(&self.image.bytes[item.range.clone()]).is_some();
        self.items.iter().all(|item| is_text(item) || item.references().next().is_some())
    }

    fn size(&self) -> usize {
        self.items.iter().map(|item| item.range.len()).sum()
    }
}

impl Explainer<'_> {
    fn compare(&mut self, i: usize, j: usize) {
        let [a, b] = self.images;
        let (left, right) = (&a.pieces[i], &b.pieces[j]);
        let (a_items, b_items) = (self.open(0, left), self.open(1, right));
        let one_to_one: Vec<Match> = (0..a_items.len().min(b_items.len())).map(|index| (index, index)).collect();
        let (in_order, reordered) = match self.correspondence.alignments.get(&i) {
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
        if reordered.iter().filter(&mut settle).count() > 0
            && a.kind(left) == Kind::Data
            && settled.len() == in_order.len()
            && !a_open.contains(&true)
            && !b_open.contains(&true)
        {
            self.causes.add("reordering", || {
                format!("the contents of {} lie in another order", a.sections[left.section].name)
            });
        }

        let mut change = Change::new(a.kind(left), Action::Changed, String::new(), String::new());
        let (mut sizes, mut counts, mut shown_until) = ([0; 2], [0; 2], 0);
        let gaps: Vec<_> = sequence::gaps(&settled, a_items.len(), b_items.len()).collect();
        for (index, (a_gap, b_gap)) in gaps.iter().cloned().enumerate() {
            let old = a_gap.clone().filter(|&x| a_open[x]).map(|x| &a_items[x]).collect();
            let new = b_gap.clone().filter(|&y| b_open[y]).map(|y| &b_items[y]).collect();
            let halves = [
                Half { image: a, piece: left, all: &a_items, gap: a_gap.clone(), items: old },
                Half { image: b, piece: right, all: &b_items, gap: b_gap, items: new },
            ];
            let Some(spans) = self.account(change.kind, &halves) else { continue };
            for side in 0..2 {
                sizes[side] += spans[side].len().min(halves[side].size());
                counts[side] += halves[side].items.len();
            }
            let until_next = gaps.get(index + 1).map_or(a_items.len(), |next| next.0.start) - a_gap.end;
            let context = [(a_gap.start - shown_until).min(CONTEXT), until_next.min(CONTEXT)];
            shown_until = a_gap.end + context[1];
            self.add_hunk(&mut change, &halves, spans, context);
        }
        self.conclude(change, left, right, sizes, counts);
    }

    /// Cuts a piece into items, and accounts for the padding among them.
    fn open(&mut self, side: usize, piece: &Piece) -> Vec<Item> {
        let items = items::of(self.images[side], piece);
        if self.images[side].role(piece) != Role::Zeroed {
            self.ledgers[side].add_padding(piece.size() - items.iter().map(|item| item.range.len()).sum::<usize>());
        }
        items
    }

    /// Accounts for two matched items of the piece `user`, unless they turn out to differ.
    fn settle(&mut self, user: usize, old: &Item, new: &Item) -> bool {
        let [a, b] = self.images;
        let equal = a.bytes[old.range.clone()] == b.bytes[new.range.clone()];
        let agree = old.references().zip(new.references()).all(|(x, y)| self.correspondence.agree(user, x, y));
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
        self.ledgers[0].add(&old.range, class);
        self.ledgers[1].add(&new.range, class);
        true
    }

    /// Accounts for unmatched items, and gives the bytes of each file that really differ, if any do.
    fn account(&mut self, kind: Kind, halves: &[Half; 2]) -> Option<[Range<usize>; 2]> {
        let [a, b] = self.images;
        let mut spans = [halves[0].span(), halves[1].span()];
        let mut differs = halves.iter().any(|half| !half.items.is_empty());
        if halves.iter().all(Half::is_plain) {
            let (x, y) = sequence::without_common_ends(&a.bytes[spans[0].clone()], &b.bytes[spans[1].clone()]);
            // Matched items that came back unsettled are equal in bytes, and differ in what they refer to.
            let were_matched =
                halves[0].items.iter().map(|item| item.shape).eq(halves[1].items.iter().map(|item| item.shape));
            differs &= were_matched || !x.is_empty() || !y.is_empty();
            if !differs || !were_matched && !is_code(&halves[0]) {
                spans = [
                    spans[0].start + x.start..spans[0].start + x.end,
                    spans[1].start + y.start..spans[1].start + y.end,
                ];
            }
        }
        let class = if kind == Kind::Table { Class::Table } else { Class::Changed };
        for ((half, span), ledger) in halves.iter().zip(&spans).zip(&mut self.ledgers) {
            for Item { range, .. } in &half.items {
                let [start, end] = [span.start, span.end].map(|edge| edge.clamp(range.start, range.end));
                ledger.add(&(range.start..start), Class::Equal);
                ledger.add(&(start..end), class);
                ledger.add(&(end..range.end), Class::Equal);
            }
        }
        differs.then_some(spans)
    }

    /// `context` is the number of instructions to show before and after.
    fn add_hunk(&mut self, change: &mut Change, halves: &[Half; 2], spans: [Range<usize>; 2], context: [usize; 2]) {
        let ([a, b], [old, new], [mut x, mut y]) = (self.images, halves, spans);
        let shown = change.hunks.len() + change.hunks_omitted;
        if !is_code(old) && shown < 10 * MOST_HUNKS {
            let section = self.guide.unwrap_or(a).section_name(x.start);
            self.causes.observe(section, &a.bytes, x.clone(), &b.bytes, y.clone());
        }
        if shown >= if change.kind == Kind::Table { MOST_HUNKS_OF_TABLE } else { MOST_HUNKS } {
            change.hunks_omitted += 1;
            return;
        }
        let limit = if change.kind == Kind::Table { 8 } else { self.rows_left.min(MOST_ROWS_OF_HUNK) };
        let mut length = old.items.len().max(new.items.len());
        let mut rows: Vec<Row> = if is_code(old) {
            if x.is_empty() || y.is_empty() {
                (x, y) = (old.between_matches(), new.between_matches());
            }
            let around = |before: bool| {
                let [a, b] = halves.each_ref().map(|half| {
                    let (start, end) = (half.gap.start, half.gap.end);
                    let items = &half.all[if before { start - context[0]..start } else { end..end + context[1] }];
                    items.iter().flat_map(|item| listing::instructions(half.image, item.range.clone()))
                });
                listing::rows(a, b, false)
            };
            let [a_lines, b_lines] = [(old, &x), (new, &y)].map(|(half, span)| {
                let whole = half.piece.holds(span).then(|| span.clone());
                let parts = half.items.iter().map(|item| item.range.clone()).filter(move |_| !half.piece.holds(span));
                whole.into_iter().chain(parts).flat_map(|range| listing::instructions(half.image, range))
            });
            length += context[0] + context[1];
            around(true).chain(listing::rows(a_lines, b_lines, true)).chain(around(false)).take(limit).collect()
        } else if halves.iter().all(Half::is_plain) && !halves.iter().all(Half::is_text) {
            length = x.len().max(y.len()).div_ceil(listing::ROW_BYTES);
            listing::rows(listing::dump(a, x.clone()), listing::dump(b, y.clone()), true).take(limit).collect()
        } else {
            let [a_lines, b_lines] =
                halves.each_ref().map(|half| half.items.iter().flat_map(|item| listing::data(half.image, item)));
            listing::rows(a_lines, b_lines, true).take(limit).collect()
        };
        rows.shrink_to_fit();
        self.rows_left = self.rows_left.saturating_sub(rows.len());
        let note = match self.guide {
            Some(guide) => listing::place(guide, x.start),
            None => {
                let users = [(b, &y), (a, &x)].into_iter().filter(|(_, span)| !span.is_empty());
                users
                    .filter_map(|(image, span)| listing::user(image, span.start))
                    .next()
                    .map(|user| format!("used by {user}"))
                    .unwrap_or_default()
            }
        };
        let rows_omitted = if rows.len() == limit { length.saturating_sub(limit) } else { 0 };
        change.hunks.push(Hunk { a: Some(x.into()), b: Some(y.into()), note, rows, rows_omitted });
    }

    /// Reports what `compare` found: `sizes` and `counts` are the bytes and the items that differ in each file.
    fn conclude(&mut self, mut change: Change, left: &Piece, right: &Piece, sizes: [usize; 2], counts: [usize; 2]) {
        let [a, b] = self.images;
        if !left.is_rest && a.role(left) != Role::Zeroed || change.kind == Kind::Object {
            let moved = usize::from(a.address_of(left.start()) != b.address_of(right.start()));
            self.found.moved.functions += if change.kind == Kind::Function { moved } else { 0 };
            self.found.moved.objects += if change.kind == Kind::Object { moved } else { 0 };
        }
        let resized = a.role(left) == Role::Zeroed && left.size() != right.size();
        if left.name.is_some() && right.name.is_some() && left.name != right.name {
            let [old, new] = [(a, left), (b, right)].map(|(image, piece)| listing::piece_name(image, piece));
            if old != new {
                self.record(Change::new(change.kind, Action::Renamed, old, format!("now {new}")));
            }
        }
        if resized
            && (!left.is_rest
                || left.spans.len() == 1
                    && left.size().abs_diff(right.size()) >= 64
                    && a.sections[left.section].name != "imports")
        {
            change.detail = format!("{} of zeroed memory became {}", plural(left.size(), "byte"), right.size());
        } else if change.hunks.is_empty() {
            return;
        } else if matches!(a.role(left), Role::Code | Role::Stubs) {
            change.detail = format!("{} removed, {} added", plural(counts[0], "instruction"), counts[1]);
        } else {
            change.detail = match sizes {
                [0, added] => format!("{} added", plural(added, "byte")),
                [removed, 0] => format!("{} removed", plural(removed, "byte")),
                [old, new] if old == new => format!("{} replaced", plural(old, "byte")),
                [old, new] => format!("{} replaced by {new}", plural(old, "byte")),
            };
        }
        change.name = if left.name.is_some() || right.name.is_none() {
            listing::piece_name(a, left)
        } else {
            listing::piece_name(b, right)
        };
        self.record(change);
    }

    fn report_unpaired(&mut self, side: usize, index: usize) {
        let (image, piece) = (self.images[side], &self.images[side].pieces[index]);
        let (kind, items) = (image.kind(piece), self.open(side, piece));
        if items.is_empty() && piece.is_rest {
            return;
        }
        for item in &items {
            self.ledgers[side].add(&item.range, if kind == Kind::Table { Class::Table } else { Class::Changed });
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
                if side == 0 {
                    Row { changed: true, a: Some(line), b: None }
                } else {
                    Row { changed: true, a: None, b: Some(line) }
                }
            };
            let rows: Vec<Row> = lines.take(limit).map(row).collect();
            self.rows_left -= rows.len();
            let span = Some((first.range.start..last.range.end).into());
            let (a, b) = if side == 0 { (span, None) } else { (None, span) };
            let rows_omitted = if limit == 0 { 0 } else { items.len().saturating_sub(rows.len()) };
            change.hunks.push(Hunk { a, b, note: String::new(), rows, rows_omitted });
        }
        if change.name == ".symtab" {
            self.causes.add("stripping", || format!("only {} has a symbol table", ["A", "B"][side]));
        }
        self.record(change);
    }

    fn record(&mut self, change: Change) {
        let list = if change.kind == Kind::Table { &mut self.found.tables } else { &mut self.found.changes };
        if list.len() < MOST_CHANGES {
            list.push(change);
        } else {
            self.found.changes_omitted += 1;
        }
    }

    fn finish(mut self, pairing: &Pairing) -> Comparison {
        let [a, _] = self.images;
        let shifted = self.positions.hunks.len() + self.positions.hunks_omitted;
        if shifted > 0 {
            self.positions.detail = format!("{} only in the line number", plural(shifted, "string"));
            self.found.changes.push(self.positions);
        }
        let is_placed = |&(i, _): &Match| matches!(a.kind(&a.pieces[i]), Kind::Function | Kind::Object);
        let placed: Vec<Match> = pairing.pairs().filter(is_placed).collect();
        let strays = placed.len() - sequence::longest_rising(&placed).len();
        if strays > 0 && (self.found.changes.is_empty() || strays > self.found.changes.len()) {
            self.causes
                .add("reordering", || format!("{strays} of {} functions and objects changed places", placed.len()));
        }
        self.found.changes.sort_by_key(|change| (change.kind, change.action));
        self.found.causes = self.causes.finish(&self.found);
        let maps = self.ledgers.into_iter().zip(self.images);
        self.found.maps = maps.map(|(ledger, image)| ledger.into_map(self.guide.unwrap_or(image))).collect();
        self.found
    }
}

fn is_code(half: &Half) -> bool {
    matches!(half.image.role(half.piece), Role::Code | Role::Stubs)
}
