//! Finds the functions that have no symbol: from unwind data, and then from the targets of calls.

use crate::diff::image::{Extent, Image, Role, Section, Table};
use crate::diff::items::code;
use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};
use goblin::elf::Elf;
use iced_x86::Mnemonic;
use std::{collections::BTreeMap, ops::Range};

/// Adds to the symbols' extents until they cover all code.
pub fn complete(elf: &Elf, image: &Image, mut extents: Vec<Extent>) -> Vec<Extent> {
    let mut starts: BTreeMap<usize, Option<String>> = BTreeMap::new();
    for label in extents.extract_if(.., |extent| extent.range.is_empty()) {
        starts.entry(label.range.start).or_insert(label.name);
    }
    let mut extents = image.disjoint(extents);
    let stubs = stubs(image, &extents);
    let unwound = unwound(image).filter(|range| covering(&extents, range.start).is_none());
    let unwound: Vec<_> =
        unwound.map(|range| Extent { name: starts.get(&range.start).cloned().flatten(), range }).collect();
    extents.extend(stubs.into_iter().chain(unwound));
    let mut extents = image.disjoint(extents);

    let gaps = uncovered_code(image, &extents);
    let called = gaps.iter().flat_map(|gap| code::decode(image, gap.clone())).filter_map(|decoded| {
        match decoded.instruction.mnemonic() {
            Mnemonic::Call => Some(decoded.instruction.near_branch_target()),
            Mnemonic::Lea if decoded.instruction.is_ip_rel_memory_operand() => {
                Some(decoded.instruction.ip_rel_memory_address())
            }
            Mnemonic::Mov => decoded.instruction.try_immediate(1).ok().filter(|&number| image.may_be_address(number)),
            _ => None,
        }
    });
    for position in called.chain([elf.entry]).filter_map(|address| image.position_of(address)) {
        starts.entry(position).or_default();
    }
    for gap in gaps {
        extents.extend(split(image, gap, &starts));
    }
    extents
}

fn covering(extents: &[Extent], position: usize) -> Option<&Extent> {
    extents
        .get(extents.partition_point(|extent| extent.range.end <= position))
        .filter(|extent| extent.range.start <= position)
}

fn sections<'a>(image: &'a Image, role: Role) -> impl Iterator<Item = &'a Section> {
    image.sections.iter().filter(move |section| section.role == role)
}

/// Each entry of a procedure linkage table takes the name of the slot that it jumps through.
fn stubs(image: &Image, named: &[Extent]) -> Vec<Extent> {
    let mut stubs = Vec::new();
    for section in sections(image, Role::Stubs) {
        let is_short = image.bytes[section.range.clone()].get(6..8) == Some(&[0x66, 0x90]);
        let size = if is_short { 8 } else { 16 };
        for start in section.range.clone().step_by(size) {
            let name = code::decode(image, start..section.range.end.min(start + size)).find_map(|decoded| {
                let slot =
                    decoded.instruction.is_ip_rel_memory_operand().then(|| decoded.instruction.ip_rel_memory_address());
                let name = covering(named, image.position_of(slot?)?)?.name.as_ref()?;
                Some(format!("{}@plt", name.strip_suffix("@got")?))
            });
            stubs.push(Extent { range: start..start + size, name });
        }
    }
    stubs
}

/// The code that each entry of the unwind table describes, up to the first entry that does not parse.
fn unwound(image: &Image) -> impl Iterator<Item = Range<usize>> {
    let mut ranges = Vec::new();
    for section in sections(image, Role::Table(Table::Unwind)) {
        let table = EhFrame::new(&image.bytes[section.range.clone()], LittleEndian);
        let bases = BaseAddresses::default().set_eh_frame(section.address.unwrap_or(0));
        let mut entries = table.entries(&bases);
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(partial) = entry
                && let Ok(function) = partial.parse(EhFrame::cie_from_offset)
                && let Some(start) = image.position_of(function.initial_address())
            {
                ranges.push(start..start.saturating_add(function.len() as usize));
            }
        }
    }
    ranges.into_iter().filter(|range| image.section_at(range.start).is_some_and(|section| section.role == Role::Code))
}

fn uncovered_code(image: &Image, extents: &[Extent]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    for section in sections(image, Role::Code) {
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

/// Cuts code at each of the `starts` that is the start of an instruction, and leaves the padding out.
fn split(image: &Image, gap: Range<usize>, starts: &BTreeMap<usize, Option<String>>) -> Vec<Extent> {
    let mut functions: Vec<Extent> = Vec::new();
    for decoded in code::decode(image, gap) {
        let start = starts.get(&decoded.range.start);
        match functions.last_mut() {
            _ if decoded.is_padding && start.is_none() => {}
            Some(function) if start.is_none() => function.range.end = decoded.range.end,
            _ => functions.push(Extent { range: decoded.range, name: start.cloned().flatten() }),
        }
    }
    functions
}
