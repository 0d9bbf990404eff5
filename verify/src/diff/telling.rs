//! Picks out the telling places in a function that changed in many.
//!
//! One added statement can make a compiler choose other registers and another order throughout a function. What it
//! cannot disguise is that the function now calls or uses something else, or has a constant that it did not have.

use super::image::Image;
use super::items::{code, hash};
use super::pairing::{Pairing, string_key};
use super::stretch::{Half, Stretch};
use iced_x86::Register;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// Sorts the stretches by how many ingredients they have that the other file's stretches lack.
pub fn put_first(stretches: &mut [Stretch], pairing: &Pairing) {
    let ingredients = |stretch: &Stretch, side| ingredients(&stretch.halves[side], side, pairing);
    let mut counts = FxHashMap::<u64, [usize; 2]>::default();
    for side in 0..2 {
        for ingredient in stretches.iter().flat_map(|stretch| ingredients(stretch, side)) {
            counts.entry(ingredient).or_default()[side] += 1;
        }
    }
    stretches.sort_by_cached_key(|stretch| {
        let lacking = |side: usize| ingredients(stretch, side).iter().filter(|&it| counts[it][1 - side] == 0).count();
        Reverse(lacking(0) + lacking(1))
    });
}

/// What the instructions refer to outside their function, and their constants, as keys that hold across files.
fn ingredients(half: &Half, side: usize, pairing: &Pairing) -> Vec<u64> {
    let mut found = Vec::new();
    for item in &half.items {
        if item.references().next().is_none() {
            found.extend(code::steps(half.image, item.range.clone()).filter_map(|step| constant(&step)).map(hash));
        }
        let positions = item.references().filter_map(|reference| half.image.position_of(reference.target));
        let outside = positions.filter(|&position| !half.piece.holds(&(position..position + 1)));
        found.extend(outside.map(|position| identity(half.image, position, side, pairing)));
    }
    found
}

/// The size of a stack frame is no constant of the source.
fn constant(step: &code::Step) -> Option<u64> {
    step.immediate().filter(|_| step.instruction.op0_register() != Register::RSP)
}

fn identity(image: &Image, position: usize, side: usize, pairing: &Pairing) -> u64 {
    let owner = image.owner(position);
    let in_a = if side == 0 { Ok(owner) } else { pairing.backward[owner].ok_or(owner) };
    hash((in_a, image.pieces[owner].is_rest.then(|| string_key(image, position))))
}
