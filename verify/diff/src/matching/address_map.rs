//! Decides whether an address in one file and an address in the other mean the same thing.
//!
//! Each matched item maps its place in `a` to its place in `b`. An operand that differs is set aside only if
//! one target maps to the other, so a call that reaches another function is a change even if its bytes are the same.

use super::alignment::{Alignment, Votes, align};
use super::pairing::Pairing;
use crate::arch::Reference;
use crate::image::{Image, Piece, Role, Section};
use crate::items::{self, Item};
use crate::sorting;
use crate::{sequence, text};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

const LONGEST_COMPARED: usize = 4096;

pub struct AddressMap<'a> {
    pub pairing: &'a Pairing<'a>,
    /// By the index of the piece in `a`. Partners that have none match item for item.
    pub alignments: FxHashMap<usize, Alignment>,
    /// Stretches of `a`, in order, each with its start in `b`.
    runs: Vec<(Range<usize>, usize)>,
    /// The starts of things that were edited, and are reported where they lie.
    edited: FxHashSet<(usize, usize)>,
    /// Unmatched data whose users say that the one took the place of the other.
    replaced: FxHashSet<(usize, usize)>,
    /// The starts of the items of `a` that changed places with others.
    reordered: FxHashSet<usize>,
    /// Whether anything lies elsewhere. If not, there is no excuse for an address that differs.
    shifted: bool,
    pub code_or_data_shifted: bool,
}

impl<'a> AddressMap<'a> {
    pub fn new(pairing: &'a Pairing) -> AddressMap<'a> {
        let (a, b, votes) = (pairing.a, pairing.b, Votes::count(pairing));
        let (alignments, runs, edited, replaced, reordered, shifted, code_or_data_shifted) = Default::default();
        let mut this =
            AddressMap { pairing, alignments, runs, edited, replaced, reordered, shifted, code_or_data_shifted };
        for (i, j) in pairing.pairs() {
            let (left, right) = (&a.pieces[i], &b.pieces[j]);
            let same_items = (left.fingerprint.shape, left.fingerprint.layout)
                == (right.fingerprint.shape, right.fingerprint.layout);
            if a.role(left) == Role::Zeroed {
                this.map_zeroed(left, right, &votes);
            } else if same_items && !left.is_remainder {
                this.map(left.start(), right.start(), left.size());
            } else {
                let (a_items, b_items) = (items::of(a, left), items::of(b, right));
                let alignment = align(pairing, &votes, (i, j), &a_items, &b_items);
                this.map_items(left, right, &a_items, &b_items, &alignment, &votes);
                this.alignments.insert(i, alignment);
            }
        }
        sorting::sort_by_key(&mut this.runs, |run| run.0.start);
        let is_elsewhere = |x: usize, y: usize| a.address_of(x) != b.address_of(y);
        this.shifted = this.runs.iter().any(|(run, y)| is_elsewhere(run.start, *y));
        // A run may go on from one section into the next.
        let mut contents = a.sections.iter().filter(|section| !matches!(section.role, Role::Table(_)));
        this.code_or_data_shifted = contents.any(|Section { range, .. }| {
            let runs = this.runs[this.runs.partition_point(|run| run.0.end <= range.start)..].iter();
            runs.take_while(|run| run.0.start < range.end).any(|(run, y)| {
                let x = run.start.max(range.start);
                is_elsewhere(x, y + (x - run.start))
            })
        });
        this
    }

    fn map(&mut self, x: usize, y: usize, size: usize) {
        match self.runs.last_mut() {
            Some((run, start)) if run.end == x && *start + run.len() == y => run.end += size,
            _ if size > 0 => self.runs.push((x..x + size, y)),
            _ => {}
        }
    }

    /// Zeroed memory has no content to match, so without names only its users can say what moved where.
    fn map_zeroed(&mut self, left: &Piece, right: &Piece, votes: &Votes) {
        if !left.is_remainder || left.spans.iter().map(Range::len).eq(right.spans.iter().map(Range::len)) {
            for (x, y) in left.spans.iter().zip(&right.spans) {
                self.map(x.start, y.start, x.len().min(y.len()));
            }
            return;
        }
        let targets = &self.pairing.a.targets;
        for span in &left.spans {
            let inside = targets[targets.partition_point(|target| target.0 < span.start)..].iter();
            for &(x, _) in inside.take_while(|target| target.0 < span.end) {
                self.runs.extend(votes.forward.get(&x).map(|&y| (x..x + 1, y)));
            }
        }
    }

    fn map_items(&mut self, left: &Piece, right: &Piece, a: &[Item], b: &[Item], alignment: &Alignment, votes: &Votes) {
        let (a_image, b_image) = (self.pairing.a, self.pairing.b);
        for &(i, j) in alignment.in_order.iter().chain(&alignment.reordered) {
            self.map(a[i].range.start, b[j].range.start, a[i].range.len().min(b[j].range.len()));
        }
        let (a_moved, b_moved): (FxHashSet<usize>, FxHashSet<usize>) = alignment.reordered.iter().copied().unzip();
        self.reordered.extend(a_moved.iter().map(|&i| a[i].range.start));
        let mut new_starts = FxHashSet::default();
        let mut old_starts = Vec::new();
        for (a_gap, b_gap) in sequence::gaps(&alignment.in_order, a.len(), b.len()) {
            let is_code = a_image.role(left).is_code();
            if let (true, Some(x), Some(y)) = (is_code, a.get(a_gap.start), b.get(b_gap.start)) {
                self.edited.insert((x.range.start, y.range.start));
            }
            let old: Vec<&Item> = a_gap.clone().filter(|i| !a_moved.contains(i)).map(|i| &a[i]).collect();
            let new: Vec<&Item> = b_gap.clone().filter(|j| !b_moved.contains(j)).map(|j| &b[j]).collect();
            old_starts.extend(old.iter().map(|item| item.range.start));
            new_starts.extend(new.iter().map(|item| item.range.start));
            if is_code || old.len() != a_gap.len() || new.len() != b_gap.len() {
                continue;
            }
            let Some((x, y)) = extent(left, &old).zip(extent(right, &new)) else { continue };
            // Data that was edited or cut differently keeps its identity: all of it, or at least its two ends.
            let (x_rest, y_rest) = sequence::without_common_ends(&a_image.bytes[x.clone()], &b_image.bytes[y.clone()]);
            if x.len() == y.len() {
                self.map(x.start, y.start, x.len());
            } else {
                self.map(x.start, y.start, x_rest.start);
                self.map(x.start + x_rest.end, y.start + y_rest.end, x.len() - x_rest.end);
                self.edited.insert((x.start, y.start));
            }
        }
        let replaced = old_starts.iter().filter_map(|x| Some((*x, *votes.forward.get(x)?)));
        self.replaced.extend(replaced.filter(|(_, y)| new_starts.contains(y)));
    }

    /// Whether two references, made by matched items of the piece `user` and of its partner, agree.
    pub fn agree(&self, user: usize, from_a: &Reference, from_b: &Reference) -> bool {
        let (a, b) = (self.pairing.a, self.pairing.b);
        let same_number = from_a.target == from_b.target;
        let Some((x, y)) = a.position_of(from_a.target).zip(b.position_of(from_b.target)) else {
            return from_a.guessed && same_number || self.at_same_edge(from_a.target, from_b.target, from_a.followed);
        };
        let (owner, partner) = (a.owner(x), b.owner(y));
        let (left, right) = (&a.pieces[owner], &b.pieces[partner]);
        let are_partners = self.pairing.forward[owner] == Some(partner);
        let at_starts = (x == left.start(), y == right.start());
        let is_table = matches!(a.role(left), Role::Table(_));
        let is_code = a.role(left).is_code() && !left.is_remainder;
        if are_partners && at_starts == (true, true) && (!left.is_remainder || is_table) {
            return true;
        }
        // A number that stays is taken for a constant, unless one thing has taken the very place of another.
        let is_supplanted = || match left.is_remainder {
            true => !is_table && self.reordered.contains(&x),
            false if is_code || are_partners => at_starts == (true, true),
            false => x - left.start() == y - right.start(),
        };
        if from_a.guessed && same_number && !is_supplanted() {
            return true;
        }
        if is_code && owner != user && at_starts != (false, false) {
            return false;
        }
        let is_mapped = self.translate(x).map_or(self.replaced.contains(&(x, y)), |mapped| mapped == y);
        if is_mapped || self.edited.contains(&(x, y)) {
            return true;
        }
        if !self.shifted {
            return same_number && self.translate(x).is_none();
        }
        let is_beside_match = self.translate(x).is_none() && self.neighbours_agree(x, y);
        if is_code {
            return are_partners && is_beside_match;
        }
        // Headers and tables name the edge of a section, whatever lies there, and so does gcc's start-up code.
        let names_edges = matches!(a.role(&a.pieces[user]), Role::Table(_))
            || a.pieces[user].name.as_ref().is_some_and(|name| name.ends_with("register_tm_clones"));
        (are_partners && is_beside_match && (left.is_remainder || x - left.start() == y - right.start()))
            || (are_partners && left.is_remainder && a.role(left) == Role::Constants && equal_constants(a, x, b, y))
            || (names_edges && self.at_same_edge(from_a.target, from_b.target, false))
            || (!from_a.followed && self.is_same_end(user, x, y))
    }

    /// Whether a symbol at the address `x` of `a` and one at `y` of `b` stand for the same thing.
    pub fn symbols_agree(&self, x: u64, y: u64) -> bool {
        let [from_a, from_b] = [x, y].map(|target| Reference { target, guessed: false, followed: false });
        // The first piece is the ELF header, which like a symbol table may name the edge of a section.
        self.agree(0, &from_a, &from_b)
    }

    fn run_before(&self, x: usize) -> usize {
        self.runs.partition_point(|run| run.0.start <= x).wrapping_sub(1)
    }

    fn translate(&self, x: usize) -> Option<usize> {
        self.runs.get(self.run_before(x)).filter(|run| x < run.0.end).map(|(run, y)| y + (x - run.start))
    }

    /// For a place in padding or in zeroed memory: whether the nearest match on either side moved as far.
    fn neighbours_agree(&self, x: usize, y: usize) -> bool {
        let before = self.run_before(x);
        let neighbours = [before, before.wrapping_add(1)].into_iter().filter_map(|index| self.runs.get(index));
        let is_filler = |image: &Image, position: usize| {
            let is_code = image.section_at(position).is_some_and(|section| section.role == Role::Code);
            is_code || image.bytes.get(position).is_none_or(|&byte| byte == 0)
        };
        is_filler(self.pairing.a, x)
            && is_filler(self.pairing.b, y)
            && neighbours.into_iter().any(|(run, start)| x + start == y + run.start)
    }

    /// A loop over an array may stop at the array's end, which is the start of whatever the linker put next.
    fn is_same_end(&self, user: usize, x: usize, y: usize) -> bool {
        let (a, b) = (self.pairing.a, self.pairing.b);
        if x == 0 || y == 0 || text::as_text(a.referent(x, 64)).is_some() || text::as_text(b.referent(y, 64)).is_some()
        {
            return false;
        }
        let array = a.piece_at(x - 1);
        let start =
            if array.is_remainder { a.target_before(x - 1).map_or(x, |target| target.0) } else { array.start() };
        let references = a.pieces[user].fingerprint.references.iter().take(LONGEST_COMPARED);
        self.translate(x - 1) == Some(y - 1)
            && references.filter_map(|&address| a.position_of(address)).any(|used| (start..x).contains(&used))
    }

    /// For marks such as `_end`: whether both lie as far outside, or right at the edge of, sections of one name.
    fn at_same_edge(&self, x: u64, y: u64, followed: bool) -> bool {
        let edges = |image: &'a Image, address: u64| {
            let near = [image.sections_around(address), image.sections_around(address.wrapping_sub(1))];
            near.into_iter().flatten().flatten().filter_map(move |section| {
                let (start, size) = (section.address?, section.range.len() as u64);
                let past_end = address.checked_sub(start.checked_add(size)?);
                Some((
                    &section.name,
                    past_end.ok_or(()).or(start.checked_sub(address).ok_or(())).ok()?,
                    past_end.is_some(),
                ))
            })
        };
        let (a, b) = (self.pairing.a, self.pairing.b);
        let both_outside = a.position_of(x).is_none() && b.position_of(y).is_none();
        (both_outside && x == y)
            || ((both_outside || !followed) && edges(a, x).any(|edge| edges(b, y).any(|other| other == edge)))
    }
}

/// The bytes from the first item to the last, if they all belong to the piece.
pub fn extent(piece: &Piece, items: &[&Item]) -> Option<Range<usize>> {
    Some(items.first()?.range.start..items.last()?.range.end).filter(|range| piece.holds(range))
}

/// Two copies of a constant are the same thing, wherever each lies.
fn equal_constants(a: &Image, x: usize, b: &Image, y: usize) -> bool {
    let (left, right) = (a.referent(x, LONGEST_COMPARED), b.referent(y, LONGEST_COMPARED));
    let size = left.len().max(right.len());
    let is_plain = |image: &Image, start: usize, size: usize| {
        image.pointers_in(&(start..start + size)).is_empty() && size < LONGEST_COMPARED
    };
    let (left_text, right_text) = (text::without_trailing_zeros(left), text::without_trailing_zeros(right));
    let same_position =
        text::source_position(left).is_some_and(|position| Some(position) == text::source_position(right));
    // A linker lets strings share their ends, so one may go on past the next thing that is referred to.
    let [old, new] = [(a, x), (b, y)].map(|(image, start)| text::as_text(text::name_at(&image.bytes, start)));
    (same_position || old.zip(new).is_none_or(|(old, new)| old == new))
        && is_plain(a, x, left.len())
        && is_plain(b, y, right.len())
        && (left_text == right_text || same_position || a.bytes.get(x..x + size) == b.bytes.get(y..y + size))
}
