//! Cuts data into items: at each pointer, at each place that is referred to, and after each string.
//!
//! Featureless data is cut where a rolling hash of its content says, so that an insertion disturbs only the item
//! that it falls in.

use super::item::{Form, Item};
use crate::arch::Reference;
use crate::{image::Image, text};
use std::ops::Range;

/// A longer run of zeros is taken to be data.
const LONGEST_PADDING: usize = 63;
const LONGEST_STRING: usize = 200;

/// `may_pad` is for data without symbols, where nothing tells an object's last zeros from the padding after it.
pub fn cut(image: &Image, span: Range<usize>, may_pad: bool, items: &mut Vec<Item>) {
    let mut at = span.start;
    for pointer in image.pointers_in(&span) {
        cut_at_targets(image, at..pointer.position, may_pad, items);
        at = pointer.position + pointer.size;
        let (field, reference) =
            (pointer.position..at, Reference { target: pointer.target, guessed: pointer.guessed, followed: false });
        items.push(match image.bindings.get(&pointer.position) {
            Some(name) => Item::masked(field.clone(), Form::Layout, (name, &image.bytes[field]), [None; 2]),
            None => Item::masked(field, Form::Addresses, pointer.size, [Some(reference), None]),
        });
    }
    cut_at_targets(image, at..span.end, may_pad, items);
}

fn cut_at_targets(image: &Image, range: Range<usize>, may_pad: bool, items: &mut Vec<Item>) {
    let mut at = range.start;
    while at < range.end {
        let bytes = image.referent(at, range.end - at);
        let end = at + bytes.len();
        let ends_object = image.user_of(end).is_some() || image.pointers_in(&(end..end + 1)).is_empty();
        let content = text::without_trailing_zeros(bytes).len().max(usize::from(image.user_of(at).is_some()));
        let is_filled_in = !image.relocations_in(&(at + content..end)).is_empty();
        let is_padded = may_pad && ends_object && !is_filled_in && (bytes.len() - content <= LONGEST_PADDING);
        let first = items.len();
        cut_plain(image, at..if is_padded { at + content } else { end }, items);
        for item in &mut items[first..] {
            if let Some(position) = text::source_position(&image.bytes[item.range.clone()]) {
                *item = Item::masked(item.range.clone(), Form::SourcePosition, position, [None; 2]);
            }
        }
        at = end;
    }
}

/// In a gap between sections, only the zeros are padding. Before code, a linker may fill all of it with traps instead.
pub fn cut_gap(image: &Image, span: Range<usize>, items: &mut Vec<Item>) {
    let leads_to_code = image.section_at(span.end).is_some_and(|next| next.role.is_code());
    if leads_to_code && image.decode(span.clone()).all(|instruction| instruction.is_padding) {
        return;
    }
    let content = text::without_trailing_zeros(&image.bytes[span.clone()]);
    let leading = content.iter().take_while(|&&byte| byte == 0).count();
    cut_plain(image, span.start + leading..span.start + content.len(), items);
}

pub fn cut_plain(image: &Image, range: Range<usize>, items: &mut Vec<Item>) {
    let mut at = range.start;
    while at < range.end {
        let size = next_size(&image.bytes[at..range.end], image.chunk_size);
        items.push(Item::exact(image, at..at + size));
        at += size;
    }
}

fn next_size(bytes: &[u8], chunk_size: usize) -> usize {
    let bytes = &bytes[..bytes.len().min(LONGEST_STRING + 8 * chunk_size)];
    let shortest_string = chunk_size / 8;
    let (mut rolling, mut letters) = (0u16, 0);
    for (index, &byte) in bytes.iter().enumerate() {
        if (byte == 0 || byte == b'\n') && letters >= shortest_string.min(4) && index >= shortest_string {
            return index + 1;
        }
        letters = if text::is_letter(byte) || byte >= 0x80 && letters > 0 { letters + 1 } else { 0 };
        rolling = (rolling << 1).wrapping_add(((u32::from(byte) + 1).wrapping_mul(0x9e37_79b1) >> 13) as u16);
        let in_string = (1..LONGEST_STRING).contains(&letters) && (letters > 3 || letters > index);
        if !in_string && index >= chunk_size / 4 && usize::from(rolling.wrapping_mul(0x9e37)) * chunk_size < 1 << 16 {
            return index + 1;
        }
    }
    bytes.len()
}
