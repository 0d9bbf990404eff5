//! Guesses whether a suspect was built by another compiler than itself, from the marks that a toolchain leaves.
//!
//! This only chooses an explanation. Anyone can forge these marks, so they never change a verdict.

use goblin::elf::Elf;
use std::collections::BTreeSet;

/// One added section or segment, as a planted payload might bring, is no sign of another toolchain.
const TELLING_MARKS: usize = 3;

/// Whether the suspect is laid out much more like `foreign`, another compiler's build, than like `own`.
pub fn resembles(suspect: &[u8], foreign: &[u8], own: &[u8]) -> bool {
    let (Some(suspect), Some(foreign), Some(own)) = (marks(suspect), marks(foreign), marks(own)) else { return false };
    let distance = |other: &BTreeSet<String>| suspect.symmetric_difference(other).count();
    let shared_with_foreign_alone = suspect.intersection(&foreign).filter(|mark| !own.contains(*mark)).count();
    shared_with_foreign_alone >= TELLING_MARKS && distance(&foreign) < distance(&own)
}

/// What survives stripping: the file's type, its kinds of segment, and the names of its loaded sections.
fn marks(bytes: &[u8]) -> Option<BTreeSet<String>> {
    let elf = Elf::parse(bytes).ok()?;
    let segments = elf.program_headers.iter().map(|segment| format!("segment {} {}", segment.p_type, segment.p_flags));
    let loaded = elf.section_headers.iter().filter(|section| section.is_alloc());
    let sections = loaded.filter_map(|section| elf.shdr_strtab.get_at(section.sh_name)).map(str::to_owned);
    Some(segments.chain(sections).chain([format!("type {}", elf.header.e_type)]).collect())
}
