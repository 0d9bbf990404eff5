//! Guesses why an honest suspect might differ: another compiler built it, or the same one in another way.
//!
//! This only chooses an explanation. Anyone can forge these signs, so they never change a verdict.

use goblin::elf::Elf;
use moth_diff::{Comparison, Kind};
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

/// What differs between two compilers with the same code, and the key of a recipe that would remove it. Each
/// cause is told once.
pub fn remedies(comparison: &Comparison, is_folder: bool) -> Vec<String> {
    let strip = format!(r#"finish = 'strip "$OUT{}"'"#, if is_folder { "/FILE" } else { "" });
    let (mut remedies, mut told, mut data_differs) = (Vec::new(), BTreeSet::new(), false);
    for file in std::iter::once(comparison).chain(comparison.all_files().into_iter().map(|(_, file)| file)) {
        for cause in &file.causes {
            let evidence = &cause.evidence;
            let remedy = match cause.name.as_str() {
                "stripping" => {
                    format!("One is stripped: {evidence}. The recipe's `finish` can do that too, as in {strip}.")
                }
                "build-path" => {
                    format!("It was built in another folder: {evidence}. Name that one as the recipe's `path`.")
                }
                "timestamp" => {
                    format!("It holds another time: {evidence}. Set SOURCE_DATE_EPOCH in the recipe's [environment].")
                }
                "compiler-version" => format!(
                    "Some of it was compiled by another version of a tool: {evidence}. No key settles that: run the \
                     audit where the distributor's version is installed."
                ),
                "build-id" => {
                    "A build id is a hash of a build's inputs, so another tool or flag changes it.".to_owned()
                }
                "debugging-data" if !file.causes.iter().any(|it| it.name == "build-path" || it.name == "stripping") => {
                    format!(
                        "Its debugging data differs. That holds the folder of the build, which the recipe's `path` \
                         sets; if it was removed, use {strip}."
                    )
                }
                _ => continue,
            };
            remedies.extend(told.insert(&cause.name).then_some(remedy));
        }
        data_differs |= file.changes.iter().any(|change| matches!(change.kind, Kind::Data | Kind::Object));
    }
    // A path or a time may account for some of the data, but nothing shows that it does for all.
    if data_differs {
        remedies.push(
            "Its data differs, as shown above, and data can steer code. If that is a version from git, which an \
             audit's copy has no history for, give it to the build in the recipe's [environment] or `build`."
                .into(),
        );
    }
    remedies
}
