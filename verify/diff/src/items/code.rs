//! Cuts code into instructions.

use super::item::{Form, Item};
use crate::image::Image;
use std::ops::Range;

/// Traps and zeros are padding only between functions. Within one they may be run, or be read as constants.
pub fn cut(image: &Image, span: Range<usize>, is_function: bool, items: &mut Vec<Item>) {
    let mut fillers = Vec::<Range<usize>>::new();
    for instruction in image.decode(span) {
        if instruction.is_padding && image.relocations_in(&instruction.range).is_empty() {
            match fillers.last_mut() {
                _ if !is_function || instruction.is_no_op => {}
                Some(run) if run.end == instruction.range.start => run.end = instruction.range.end,
                _ => fillers.push(instruction.range),
            }
            continue;
        }
        items.extend(fillers.drain(..).map(|range| Item::exact(image, range)));
        items.push(match instruction.references {
            [None, None] => Item::exact(image, instruction.range),
            references => Item::masked(instruction.range, Form::Addresses, instruction.without_addresses, references),
        });
    }
}
