//! Puts back the instructions that a linker moved into veneers, so that functions are compared as they were compiled.

use crate::arch::Machine;
use crate::image::{Extent, Image, Role};
use moth_report::wording::plural;
use rustc_hash::FxHashSet;

/// What is left of the veneers is padding, and so their symbols leave the `extents`.
pub fn undo(machine: &Machine, image: &mut Image, extents: &mut Vec<Extent>) {
    let code = image.sections_with(Role::Code);
    let blocks = Vec::from_iter(code.flat_map(|section| (machine.veneers)(image.code(section.range.clone()))));
    let (mut emptied, mut count) = (FxHashSet::default(), 0);
    for block in blocks {
        let bytes = image.bytes.to_mut();
        count += block.moved.len();
        block.moved.into_iter().for_each(|(instruction, home)| bytes.copy_within(instruction, home));
        bytes[block.range.clone()].chunks_exact_mut(4).for_each(|word| word.copy_from_slice(&block.no_op));
        emptied.extend(block.range.step_by(4));
    }
    extents.retain(|extent| !emptied.contains(&extent.range.start));
    if count > 0 {
        let moved = plural(count, "instruction");
        image.notes.push(format!("the linker moved {moved} into veneers; each is compared in its function"));
    }
}
