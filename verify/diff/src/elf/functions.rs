//! Finds the functions that have no symbol: from unwind data, and then from the targets of calls.

use crate::arch::{Flow, Machine};
use crate::image::{Extent, Image, Role, Section};
use crate::unwind;
use goblin::elf::Elf;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// Adds to the symbols' extents until they cover all code.
pub fn complete(elf: &Elf, machine: &Machine, image: &mut Image, mut extents: Vec<Extent>) -> Vec<Extent> {
    let mut starts: FxHashMap<usize, Option<String>> = FxHashMap::default();
    for label in extents.extract_if(.., |extent| extent.range.is_empty()) {
        starts.entry(label.range.start).or_insert(label.name);
    }
    let pointer =
        image.sections_with(Role::Code).find_map(|code| (machine.global_pointer)(image.code(code.range.clone())));
    image.global_pointer = pointer;
    let tables: Vec<_> = image.sections_with(Role::Stubs).map(|table| table.range.clone()).collect();
    join_addresses(machine, image, &tables);

    let mut extents = image.disjoint(extents);
    let stubs = stubs(machine, image, &extents);
    let unwound = unwound(image).filter(|range| covering(&extents, range.start).is_none());
    let unwound: Vec<_> =
        unwound.map(|range| Extent { name: starts.get(&range.start).cloned().flatten(), range }).collect();
    extents.extend(stubs.into_iter().chain(unwound));
    let mut extents = image.disjoint(extents);

    // Calls are plain to see. Once they have cut the code into functions, the addresses that those take can be found.
    let gaps = uncovered_code(image, &extents);
    starts.extend(image.position_of(elf.entry).filter(|entry| !starts.contains_key(entry)).map(|entry| (entry, None)));
    let mut found = discover(image, &gaps, &mut starts);
    if machine.split_addresses.is_some() {
        let is_code = |range: &Range<usize>| image.section_at(range.start).is_some_and(|it| it.role == Role::Code);
        let functions: Vec<_> =
            extents.iter().chain(&found).map(|extent| extent.range.clone()).filter(is_code).collect();
        join_addresses(machine, image, &functions);
        found = discover(image, &gaps, &mut starts);
    }
    extents.extend(found);
    extents
}

/// Cuts the gaps at each address that their code calls or takes.
fn discover(image: &Image, gaps: &[Range<usize>], starts: &mut FxHashMap<usize, Option<String>>) -> Vec<Extent> {
    let mut taken = FxHashSet::default();
    for instruction in gaps.iter().flat_map(|gap| image.decode(gap.clone())) {
        match instruction.callee.and_then(|address| image.position_of(address)) {
            Some(position) if instruction.flow == Flow::Call => _ = starts.entry(position).or_default(),
            position => taken.extend(position),
        }
    }
    gaps.iter().flat_map(|gap| split(image, gap.clone(), starts, &taken)).collect()
}

/// In an object, the relocations have already said what each instruction refers to.
fn join_addresses(machine: &Machine, image: &mut Image, functions: &[Range<usize>]) {
    if let Some(find) = machine.split_addresses.filter(|_| !image.is_object) {
        let operands: Vec<_> = functions.iter().flat_map(|function| find(image.code(function.clone()))).collect();
        image.operands.extend(operands);
    }
}

fn covering(extents: &[Extent], position: usize) -> Option<&Extent> {
    extents
        .get(extents.partition_point(|extent| extent.range.end <= position))
        .filter(|extent| extent.range.start <= position)
}

/// Each entry of a procedure linkage table takes the name of the slot that it jumps through.
fn stubs(machine: &Machine, image: &Image, named: &[Extent]) -> Vec<Extent> {
    let mut stubs = Vec::new();
    for Section { range, .. } in image.sections_with(Role::Stubs) {
        let size = (machine.stub_size)(&image.bytes[range.clone()]);
        // A table without an opening has only whole entries.
        let first = range.start + if range.len().is_multiple_of(size) { 0 } else { machine.stub_header_size };
        stubs.extend((first > range.start).then_some(Extent { range: range.start..first, name: None }));
        for start in (first..range.end).step_by(size) {
            let name = image.decode(start..range.end.min(start + size)).find_map(|instruction| {
                let name = covering(named, image.position_of(instruction.references[0]?.target)?)?.name.as_ref()?;
                Some(format!("{}@plt", name.strip_suffix("@got")?))
            });
            stubs.push(Extent { range: start..start + size, name });
        }
    }
    stubs
}

/// The code that each entry of the unwind table describes.
fn unwound(image: &Image) -> impl Iterator<Item = Range<usize>> {
    let ranges = unwind::entries(image).filter_map(|entry| entry.function(image));
    ranges.filter(|range| image.section_at(range.start).is_some_and(|section| section.role == Role::Code))
}

fn uncovered_code(image: &Image, extents: &[Extent]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    for section in image.sections_with(Role::Code) {
        let mut at = section.range.start;
        let inside = &extents[extents.partition_point(|extent| extent.range.start < at)..];
        for extent in inside.iter().take_while(|extent| extent.range.start < section.range.end) {
            gaps.push(at..extent.range.start);
            at = extent.range.end;
        }
        gaps.push(at..section.range.end);
    }
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// Cuts code at each of the `starts` that is the start of an instruction, and leaves the padding out. A number may only
/// look like an address, so one that is `taken` starts no function where the code before it runs on.
fn split(
    image: &Image,
    gap: Range<usize>,
    starts: &FxHashMap<usize, Option<String>>,
    taken: &FxHashSet<usize>,
) -> Vec<Extent> {
    let mut functions: Vec<Extent> = Vec::new();
    let mut runs_on = false;
    for decoded in image.decode(gap) {
        let is_taken = !runs_on && taken.contains(&decoded.range.start);
        let start = starts.get(&decoded.range.start).or(is_taken.then_some(&None));
        runs_on = decoded.is_valid && !decoded.is_padding && matches!(decoded.flow, Flow::Next | Flow::Branch);
        match functions.last_mut() {
            _ if decoded.is_padding && start.is_none() => {}
            Some(function) if start.is_none() => function.range.end = decoded.range.end,
            _ => functions.push(Extent { range: decoded.range, name: start.cloned().flatten() }),
        }
    }
    functions
}
