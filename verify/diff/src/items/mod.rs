//! Cuts a piece into items: instructions, strings, pointers, runs of data, or the entries of a table.
//!
//! The bytes of a piece that lie in no item are padding.

mod code;
mod data;
mod item;
pub mod tables;

use super::image::{Image, Piece, Role, Table};
pub use item::{Form, Item};

/// The average size of an item of featureless data, which keeps a large file to about a million of them.
pub fn chunk_size(file_size: usize) -> usize {
    (file_size >> 20).next_power_of_two().max(16)
}

pub fn of(image: &Image, piece: &Piece) -> Vec<Item> {
    let mut items = Vec::new();
    for span in piece.spans.iter().cloned() {
        match image.role(piece) {
            Role::Zeroed => {}
            Role::Code | Role::Stubs => code::cut(image, span, !piece.is_remainder, &mut items),
            Role::Gap => data::cut_gap(image, span, &mut items),
            Role::Bytes | Role::Table(Table::Opaque | Table::PackedRelocations) => {
                data::cut_plain(image, span, &mut items);
            }
            Role::Table(table) => tables::cut(image, table, span, &mut items),
            Role::Constants | Role::Variables | Role::ForeignCode => {
                data::cut(image, span, piece.is_remainder, &mut items)
            }
        }
    }
    if image.is_object && !matches!(image.role(piece), Role::Table(_)) {
        for item in &mut items {
            for relocation in image.relocations_in(&item.range) {
                item.add_to_shape(relocation.key(item.range.start));
            }
        }
    }
    items
}
