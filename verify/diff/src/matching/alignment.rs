//! Matches the items of two partners.
//!
//! Items are first matched by shape and by a hint of what they refer to, then by shape alone. Whether the
//! references of a match agree is decided later, when all pieces have been aligned.

use super::pairing::{Pairing, string_key};
use crate::image::{Image, Role, Table};
use crate::sequence::{self, Match};
use crate::sorting;
use crate::{bytes::hash, items::Item};
use rustc_hash::FxHashMap;
use std::{cmp::Reverse, collections::VecDeque};

/// How many matches in a row may have slipped, and be undone.
const LONGEST_SLIP: usize = 256;

#[derive(Default)]
pub struct Alignment {
    pub in_order: Vec<Match>,
    /// Table entries and unnamed objects that changed places with others.
    pub reordered: Vec<Match>,
}

/// Positions in unnamed data that unchanged code uses in the same way: one to one, and decided by majority.
pub struct Votes {
    pub forward: FxHashMap<usize, usize>,
    backward: FxHashMap<usize, usize>,
}

impl Votes {
    pub fn count(pairing: &Pairing) -> Votes {
        let mut counts = FxHashMap::<Match, usize>::default();
        for (x, y) in pairing.parallel_references() {
            let (i, j) = (pairing.a.owner(x), pairing.b.owner(y));
            if pairing.a.pieces[i].is_remainder && pairing.forward[i] == Some(j) {
                *counts.entry((x, y)).or_default() += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().map(|(pair, count)| (Reverse(count), pair)).collect();
        sorting::sort_by(&mut counts, Ord::cmp);
        let mut votes = Votes { forward: FxHashMap::default(), backward: FxHashMap::default() };
        for (_, (x, y)) in counts {
            if !votes.forward.contains_key(&x) && !votes.backward.contains_key(&y) {
                votes.forward.insert(x, y);
                votes.backward.insert(y, x);
            }
        }
        votes
    }
}

pub fn align(pairing: &Pairing, votes: &Votes, (i, j): Match, a_items: &[Item], b_items: &[Item]) -> Alignment {
    let (a, b, piece) = (pairing.a, pairing.b, &pairing.a.pieces[i]);
    // Where data kept its size, its content is better evidence than its users, one of which may be redirected.
    let resized = piece.is_remainder && piece.size() != b.pieces[j].size();
    let a_keys = keys(
        a,
        a_items,
        |i| pairing.forward[i].map(|_| i),
        |x| (resized && votes.forward.contains_key(&x)).then_some(x),
    );
    let b_keys = keys(b, b_items, |j| pairing.backward[j], |y| votes.backward.get(&y).copied().filter(|_| resized));
    let shapes = |items: &[Item]| items.iter().map(|item| item.shape).collect::<Vec<_>>();
    let in_order = sequence::matches(&a_keys, &b_keys);
    let mut in_order = sequence::refine(&in_order, &shapes(a_items), &shapes(b_items), sequence::matches);

    let (mut a_free, mut b_free) = (vec![true; a_items.len()], vec![true; b_items.len()]);
    for &(i, j) in &in_order {
        (a_free[i], b_free[j]) = (false, false);
    }
    if matches!(a.role(piece), Role::Constants | Role::Variables) {
        for (from, to) in undo_slips(pairing, &mut in_order, a_items, b_items) {
            a_free[from.0..to.0].fill(false);
            b_free[from.1..to.1].fill(false);
        }
    }
    let mut waiting = FxHashMap::<u64, VecDeque<usize>>::default();
    for j in (0..b_items.len()).filter(|&j| b_free[j] && may_move(b, a.role(piece), &b_items[j])) {
        waiting.entry(b_keys[j]).or_default().push_back(j);
    }
    let mut reordered = Vec::new();
    for start in 0..a_items.len() {
        let may_start = a_free[start] && may_move(a, a.role(piece), &a_items[start]);
        let Some(found) = waiting.get_mut(&a_keys[start]).filter(|_| may_start).and_then(VecDeque::pop_front) else {
            continue;
        };
        // The rest of an object follows its first item.
        for (i, j) in (start..a_items.len()).zip(found..b_items.len()) {
            if !a_free[i] || !b_free[j] || a_items[i].shape != b_items[j].shape {
                break;
            }
            (a_free[i], b_free[j]) = (false, false);
            reordered.push((i, j));
        }
    }
    Alignment { in_order, reordered }
}

/// A number that looks like an address cuts data at another place once that has moved. If the data repeats, items
/// are then matched with the wrong repetition. Removes such matches, and gives the two around each stretch of them.
fn undo_slips(pairing: &Pairing, matches: &mut Vec<Match>, a: &[Item], b: &[Item]) -> Vec<(Match, Match)> {
    let shift = |(i, j): Match| b[j].range.start.wrapping_sub(a[i].range.start);
    let is_equal_between = |from: Match, to: Match| {
        let (old, new) = (a[from.0].range.end..a[to.0].range.start, b[from.1].range.end..b[to.1].range.start);
        let mut items = a[from.0 + 1..to.0].iter().chain(&b[from.1 + 1..to.1]);
        pairing.a.bytes[old] == pairing.b.bytes[new] && items.all(|item| item.references().next().is_none())
    };
    let (all, mut slips, mut at) = (std::mem::take(matches), Vec::new(), 0);
    while let Some(&from) = all.get(at) {
        matches.push(from);
        at += 1;
        if let Some(slipped @ 1..) = all[at..].iter().take(LONGEST_SLIP).position(|&to| shift(to) == shift(from))
            && is_equal_between(from, all[at + slipped])
        {
            at += slipped;
            slips.push((from, all[at]));
        }
    }
    slips
}

/// Order means nothing among the entries of a symbol table, or among objects that are only reached by address.
fn may_move(image: &Image, role: Role, item: &Item) -> bool {
    match role {
        Role::Table(Table::Symbols | Table::DynamicSymbols | Table::Sections | Table::Relocations) => true,
        Role::Table(Table::Unwind | Table::UnwindIndex) => true,
        Role::Constants | Role::Variables => {
            image.piece_at(item.range.start).is_remainder && image.user_of(item.range.start).is_some()
        }
        _ => false,
    }
}

/// `pair` and `vote` give a piece and a position the number that their partners get.
fn keys(
    image: &Image,
    items: &[Item],
    pair: impl Fn(usize) -> Option<usize>,
    vote: impl Fn(usize) -> Option<usize>,
) -> Vec<u64> {
    let hint = |position: usize| {
        let owner = image.owner(position);
        hash((pair(owner), image.pieces[owner].is_remainder.then(|| string_key(image, position))))
    };
    let key = |item: &Item| {
        let positions = item.references().filter_map(|reference| image.position_of(reference.target));
        positions.fold(hash((item.shape, vote(item.range.start))), |key, position| hash((key, hint(position))))
    };
    items.iter().map(key).collect()
}
