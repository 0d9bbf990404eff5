//! Ranks the changed regions of a function that has many, so that the one that matters comes first.
//!
//! One added statement can make a compiler choose other registers and another order throughout a function. What it
//! cannot disguise is that the function now calls or uses something else, or has a constant that it did not have.

use super::region::{Part, Region};
use crate::matching::pairing::{Pairing, string_key};
use crate::{bytes::hash, image::Image};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Sorts the regions by how many features they have that the other file's regions lack.
pub fn rank(regions: &mut [Region], pairing: &Pairing) {
    let features = |region: &Region, side| features(&region.parts[side], side, pairing);
    let mut counts = FxHashMap::<u64, [usize; 2]>::default();
    for side in 0..2 {
        for feature in regions.iter().flat_map(|region| features(region, side)) {
            counts.entry(feature).or_default()[side] += 1;
        }
    }
    regions.sort_by_cached_key(|region| {
        let lacking = |side: usize| features(region, side).iter().filter(|&it| counts[it][1 - side] == 0).count();
        Reverse(lacking(0) + lacking(1))
    });
}

/// What the instructions refer to outside their function, and their constants, as keys that hold across files.
fn features(part: &Part, side: usize, pairing: &Pairing) -> Vec<u64> {
    let mut found = Vec::new();
    for item in &part.items {
        if item.references().next().is_none() {
            found.extend(part.image.decode(item.range.clone()).filter_map(|it| it.constant).map(hash));
        }
        let positions = item.references().filter_map(|reference| part.image.position_of(reference.target));
        let outside = positions.filter(|&position| !part.piece.holds(&(position..position + 1)));
        found.extend(outside.map(|position| identity(part.image, position, side, pairing)));
    }
    found
}

fn identity(image: &Image, position: usize, side: usize, pairing: &Pairing) -> u64 {
    let owner = image.owner(position);
    let in_a = if side == 0 { Ok(owner) } else { pairing.backward[owner].ok_or(owner) };
    hash((in_a, image.pieces[owner].is_remainder.then(|| string_key(image, position))))
}
