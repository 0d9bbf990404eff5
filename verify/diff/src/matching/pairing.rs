//! Finds each piece's partner in the other file.
//!
//! The surest evidence comes first: names, then a shape that only one piece has, then order, then who refers to the
//! piece, and last likeness. A wrong pair can hide nothing, since partners are compared in full afterwards.

use crate::image::{Image, Piece};
use crate::sorting;
use crate::{bytes::hash, sequence, text};
use moth_report::comparison::Kind;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// How many unpaired neighbours are tried for likeness.
const NEIGHBOURS: usize = 32;

pub struct Pairing<'a> {
    pub a: &'a Image<'a>,
    pub b: &'a Image<'a>,
    /// For each piece of `a`, the index of its partner in `b`; and the other way round.
    pub forward: Vec<Option<usize>>,
    pub backward: Vec<Option<usize>>,
}

type Key = fn(&Image, &Piece) -> Option<u64>;

impl<'a> Pairing<'a> {
    pub fn new(a: &'a Image, b: &'a Image) -> Pairing<'a> {
        let mut pairing = Pairing { a, b, forward: vec![None; a.pieces.len()], backward: vec![None; b.pieces.len()] };
        pairing.by_key(name_and_shape, true);
        pairing.twins_by_users();
        pairing.by_key(name_and_shape, false);
        pairing.by_key(name_key, false);
        pairing.by_key(shape_and_referents, true);
        pairing.by_key(shape_key, true);
        pairing.by_order();
        pairing.by_users();
        pairing.by_likeness();
        pairing
    }

    pub fn pairs(&self) -> impl Iterator<Item = (usize, usize)> {
        self.forward.iter().enumerate().filter_map(|(i, j)| Some((i, (*j)?)))
    }

    /// The positions that the same operand of two partners of one shape refers to.
    pub fn parallel_references(&self) -> impl Iterator<Item = (usize, usize)> {
        self.pairs().flat_map(|(i, j)| parallel_references(self.a, i, self.b, j))
    }

    fn join(&mut self, i: usize, j: usize) {
        let alike = class(self.a, &self.a.pieces[i]) == class(self.b, &self.b.pieces[j]);
        if alike && self.forward[i].is_none() && self.backward[j].is_none() {
            (self.forward[i], self.backward[j]) = (Some(j), Some(i));
        }
    }

    /// Pieces of different shapes can be partners only if no names say otherwise.
    fn may_be_edited(&self, i: usize, j: usize) -> bool {
        let (a, b) = (&self.a.pieces[i], &self.b.pieces[j]);
        let same_stem = a.name.as_deref().map(stem) == b.name.as_deref().map(stem);
        !a.is_remainder && !b.is_remainder && (a.name.is_none() || b.name.is_none() || same_stem)
    }

    /// Joins unpaired pieces of equal keys: in order, or only where the key is `unique`.
    fn by_key(&mut self, key: Key, unique: bool) {
        let groups = |image: &Image, partners: &[Option<usize>]| {
            let mut groups = FxHashMap::<u64, VecDeque<usize>>::default();
            for index in (0..partners.len()).filter(|&index| partners[index].is_none()) {
                if let Some(key) = key(image, &image.pieces[index]) {
                    groups.entry(key).or_default().push_back(index);
                }
            }
            groups
        };
        let in_b = groups(self.b, &self.backward);
        for (key, left) in groups(self.a, &self.forward) {
            if let Some(right) = in_b.get(&key).filter(|right| !unique || (left.len(), right.len()) == (1, 1)) {
                left.iter().zip(right).for_each(|(&i, &j)| self.join(i, j));
            }
        }
    }

    /// Two source files may each have a static thing of one name and shape, and be linked in another order.
    fn twins_by_users(&mut self) {
        let (a, b) = (self.a, self.b);
        let mut waiting = VecDeque::from_iter(self.pairs());
        while let Some((i, j)) = waiting.pop_front() {
            for (i, j) in parallel_references(a, i, b, j).map(|(x, y)| (a.owner(x), b.owner(y))) {
                if self.forward[i].is_none()
                    && name_and_shape(a, &a.pieces[i]).is_some_and(|key| Some(key) == name_and_shape(b, &b.pieces[j]))
                {
                    self.join(i, j);
                    waiting.extend(self.forward[i].map(|j| (i, j)));
                }
            }
        }
    }

    fn by_order(&mut self) {
        let key = |image: &Image, index: usize, pair: Option<usize>, side: u8| match pair {
            Some(pair) => hash(pair),
            None => shape_key(image, &image.pieces[index]).unwrap_or(hash((side, index))),
        };
        let a: Vec<u64> = (0..self.forward.len()).map(|i| key(self.a, i, self.forward[i].map(|_| i), 1)).collect();
        let b: Vec<u64> = (0..self.backward.len()).map(|j| key(self.b, j, self.backward[j], 2)).collect();
        for (i, j) in sequence::matches(&a, &b) {
            self.join(i, j);
        }
    }

    fn by_users(&mut self) {
        let referred = self.parallel_references().filter_map(|(x, y)| {
            let (i, j) = (self.a.owner(x), self.b.owner(y));
            let at_starts = self.a.pieces[i].start() == x && self.b.pieces[j].start() == y;
            (self.forward[i].is_none() && at_starts && self.may_be_edited(i, j)).then_some((i, j))
        });
        for (i, j) in referred.collect::<Vec<_>>() {
            self.join(i, j);
        }
    }

    /// Looks among the unpaired pieces that lie between the same two pairs.
    fn by_likeness(&mut self) {
        let anchors = sequence::longest_rising(&self.pairs().collect::<Vec<_>>());
        for (a_gap, b_gap) in sequence::gaps(&anchors, self.forward.len(), self.backward.len()) {
            let left: Vec<usize> = a_gap.filter(|&i| self.forward[i].is_none()).collect();
            let right: Vec<usize> = b_gap.filter(|&j| self.backward[j].is_none()).collect();
            let mut candidates = Vec::new();
            for (rank, &i) in left.iter().enumerate() {
                let nearby = right.iter().skip((rank * right.len() / left.len()).saturating_sub(NEIGHBOURS / 2));
                for &j in nearby.take(NEIGHBOURS).filter(|&&j| self.may_be_edited(i, j)) {
                    let (a, b) = (self.a.pieces[i].fingerprint.sketch, self.b.pieces[j].fingerprint.sketch);
                    let percent_unlike = 100 * (a ^ b).count_ones() / (a | b).count_ones().max(1);
                    if percent_unlike <= 60 || left.len() == right.len() && right[rank] == j {
                        candidates.push((percent_unlike, i, j));
                    }
                }
            }
            sorting::sort_by(&mut candidates, Ord::cmp);
            candidates.into_iter().for_each(|(_, i, j)| self.join(i, j));
        }
    }
}

fn parallel_references<'a>(a: &'a Image, i: usize, b: &'a Image, j: usize) -> impl Iterator<Item = (usize, usize)> {
    let (old, new) = (&a.pieces[i].fingerprint, &b.pieces[j].fingerprint);
    let references = old.references.iter().zip(if old.shape == new.shape { &new.references[..] } else { &[] });
    references.filter_map(|(&x, &y)| a.position_of(x).zip(b.position_of(y)))
}

/// Partners must be cut into items in the same way.
fn class(image: &Image, piece: &Piece) -> u64 {
    hash((image.role(piece), piece.is_remainder))
}

fn name_key(image: &Image, piece: &Piece) -> Option<u64> {
    Some(hash((piece.name.as_ref()?, class(image, piece))))
}

fn name_and_shape(image: &Image, piece: &Piece) -> Option<u64> {
    Some(hash((name_key(image, piece)?, piece.fingerprint.shape)))
}

fn shape_key(image: &Image, piece: &Piece) -> Option<u64> {
    let has_shape = piece.fingerprint.shape != 0 && !(image.kind(piece) == Kind::Import && piece.name.is_some());
    has_shape.then(|| hash((piece.fingerprint.shape, class(image, piece))))
}

/// Tells apart functions of one shape by the shapes and strings that they refer to.
fn shape_and_referents(image: &Image, piece: &Piece) -> Option<u64> {
    let positions = piece.fingerprint.references.iter().filter_map(|&address| image.position_of(address));
    let referent = |position| match image.piece_at(position) {
        owner if owner.is_remainder => string_key(image, position),
        owner => name_key(image, owner).unwrap_or(owner.fingerprint.shape),
    };
    Some(positions.fold(shape_key(image, piece)?, |key, position| hash((key, referent(position)))))
}

/// A hash of the string at a position that holds across builds, or 0.
pub fn string_key(image: &Image, position: usize) -> u64 {
    let bytes = image.referent(position, 200);
    text::source_position(bytes).map(hash).or(text::as_text(bytes).map(hash)).unwrap_or(0)
}

/// A name without the number or hash that a compiler adds, as in `table.3` and Rust's `_ZN4main17h0123456789abcdefE`.
pub fn stem(name: &str) -> &str {
    match name.rsplit_once("17h") {
        Some((stem, hash)) if hash.len() >= 17 => stem,
        _ => name.trim_end_matches(|letter: char| letter.is_ascii_digit()).strip_suffix('.').unwrap_or(name),
    }
}
