//! Decides how much of what two files say about themselves is used to cut them.
//!
//! Symbols give other bounds to functions than calls do, and sections other bounds than segments. If only one of two
//! files were cut with their help, the same code would fall into other pieces. So what was stripped from one file is
//! set aside in the other, where it still lends names to the pieces.

use super::{names::Names, sections};
use goblin::elf::{Elf, sym::*};
use rustc_hash::FxHashSet;

#[derive(Default)]
pub struct View<'a> {
    pub by_segments: bool,
    /// The symbols that were stripped from one of the two.
    pub stripped: FxHashSet<&'a [u8]>,
    pub lacks_symbols: bool,
}

impl<'a> View<'a> {
    pub fn of(files: &[(&Elf, &'a [u8])]) -> View<'a> {
        let by_segments = files.iter().any(|(elf, _)| !sections::are_believable(elf));
        let lacks_symbols = files.iter().any(|(elf, _)| elf.syms.is_empty());
        let stripped = match files {
            [a, b] => stripped_from(a, b).or_else(|| stripped_from(b, a)).unwrap_or_default(),
            _ => FxHashSet::default(),
        };
        View { by_segments, stripped, lacks_symbols }
    }
}

/// The names that only `whole` has, if `other` has lost all its symbols, or some and no code.
fn stripped_from<'a>(other: &(&Elf, &'a [u8]), whole: &(&Elf, &'a [u8])) -> Option<FxHashSet<&'a [u8]>> {
    if !other.0.syms.is_empty() && (other.0.syms.len() >= whole.0.syms.len() || code(other).ne(code(whole))) {
        return None;
    }
    let (kept, all) = (defined(other), defined(whole));
    (kept.len() < all.len() && kept.is_subset(&all)).then(|| &all - &kept)
}

fn code<'a>(&(elf, bytes): &(&'a Elf, &'a [u8])) -> impl Iterator<Item = Option<&'a [u8]>> {
    let sections = elf.section_headers.iter().filter(|section| section.is_executable());
    sections.take(1 << 16).map(|section| bytes.get(section.file_range()?))
}

fn defined<'a>(&(elf, bytes): &(&Elf, &'a [u8])) -> FxHashSet<&'a [u8]> {
    let names = Names::of_symbols(elf, bytes);
    let placed = elf.syms.iter().filter(|symbol| [STT_FUNC, STT_GNU_IFUNC, STT_OBJECT].contains(&symbol.st_type()));
    placed.map(|symbol| names.bytes(symbol.st_name)).collect()
}
