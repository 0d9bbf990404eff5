//! Cuts code into instructions.

use super::item::{Form, Item};
use crate::image::Image;
use std::ops::Range;

pub fn cut(image: &Image, span: Range<usize>, items: &mut Vec<Item>) {
    items.extend(image.decode(span).filter(|instruction| !instruction.is_padding).map(|instruction| {
        match instruction.references {
            [None, None] => Item::exact(image, instruction.range),
            references => Item::masked(instruction.range, Form::Addresses, instruction.without_addresses, references),
        }
    }));
}
