//! Finds the functions that have no symbol: from unwind data, and then from the targets of calls.

use super::{Claim, Image, Role, Section, Table};
use crate::diff::items::code;
use gimli::{BaseAddresses, CieOrFde, EhFrame, LittleEndian, UnwindSection};
use goblin::elf::Elf;
use iced_x86::Mnemonic;
use std::{collections::BTreeMap, ops::Range};

/// Adds to the symbols' claims until they cover all code.
pub fn complete(elf: &Elf, image: &Image, mut claims: Vec<Claim>) -> Vec<Claim> {
    let mut starts: BTreeMap<usize, Option<String>> = BTreeMap::new();
    for label in claims.extract_if(.., |claim| claim.range.is_empty()) {
        starts.entry(label.range.start).or_insert(label.name);
    }
    let mut claims = image.disjoint(claims);
    let stubs = stubs(image, &claims);
    let unwound = unwound(image).filter(|range| covering(&claims, range.start).is_none());
    let unwound: Vec<_> =
        unwound.map(|range| Claim { name: starts.get(&range.start).cloned().flatten(), range }).collect();
    claims.extend(stubs.into_iter().chain(unwound));
    let mut claims = image.disjoint(claims);

    let gaps = uncovered_code(image, &claims);
    let called = gaps.iter().flat_map(|gap| code::steps(image, gap.clone())).filter_map(|step| {
        match step.instruction.mnemonic() {
            Mnemonic::Call => Some(step.instruction.near_branch_target()),
            Mnemonic::Lea if step.instruction.is_ip_rel_memory_operand() => {
                Some(step.instruction.ip_rel_memory_address())
            }
            Mnemonic::Mov => step.instruction.try_immediate(1).ok().filter(|&number| image.may_be_address(number)),
            _ => None,
        }
    });
    for position in called.chain([elf.entry]).filter_map(|address| image.position_of(address)) {
        starts.entry(position).or_default();
    }
    for gap in gaps {
        claims.extend(split(image, gap, &starts));
    }
    claims
}

fn covering(claims: &[Claim], position: usize) -> Option<&Claim> {
    claims
        .get(claims.partition_point(|claim| claim.range.end <= position))
        .filter(|claim| claim.range.start <= position)
}

fn sections<'a>(image: &'a Image, role: Role) -> impl Iterator<Item = &'a Section> {
    image.sections.iter().filter(move |section| section.role == role)
}

/// Each entry of a procedure linkage table takes the name of the slot that it jumps through.
fn stubs(image: &Image, named: &[Claim]) -> Vec<Claim> {
    let mut stubs = Vec::new();
    for section in sections(image, Role::Stubs) {
        let is_short = image.bytes[section.range.clone()].get(6..8) == Some(&[0x66, 0x90]);
        let size = if is_short { 8 } else { 16 };
        for start in section.range.clone().step_by(size) {
            let name = code::steps(image, start..section.range.end.min(start + size)).find_map(|step| {
                let slot =
                    step.instruction.is_ip_rel_memory_operand().then(|| step.instruction.ip_rel_memory_address());
                let name = covering(named, image.position_of(slot?)?)?.name.as_ref()?;
                Some(format!("{}@plt", name.strip_suffix("@got")?))
            });
            stubs.push(Claim { range: start..start + size, name });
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

fn uncovered_code(image: &Image, claims: &[Claim]) -> Vec<Range<usize>> {
    let mut gaps = Vec::new();
    for section in sections(image, Role::Code) {
        let mut at = section.range.start;
        let inside = &claims[claims.partition_point(|claim| claim.range.start < at)..];
        for claim in inside.iter().take_while(|claim| claim.range.start < section.range.end) {
            gaps.push(at..claim.range.start);
            at = claim.range.end;
        }
        gaps.push(at..section.range.end);
    }
    gaps.retain(|gap| !gap.is_empty());
    gaps
}

/// Cuts code at each of the `starts` that is the start of an instruction, and leaves the padding out.
fn split(image: &Image, gap: Range<usize>, starts: &BTreeMap<usize, Option<String>>) -> Vec<Claim> {
    let mut functions: Vec<Claim> = Vec::new();
    for step in code::steps(image, gap) {
        let start = starts.get(&step.range.start);
        match functions.last_mut() {
            _ if step.is_padding && start.is_none() => {}
            Some(function) if start.is_none() => function.range.end = step.range.end,
            _ => functions.push(Claim { range: step.range, name: start.cloned().flatten() }),
        }
    }
    functions
}
