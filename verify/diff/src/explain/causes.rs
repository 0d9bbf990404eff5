//! Names the likely causes of a difference. These are guesses from the look of what changed.

use crate::{bytes::number, go_object, image::Image, text};
use moth_report::comparison::{Cause, Comparison};
use std::ops::Range;

/// Seconds since 1970, from 2001 to 2065.
const PLAUSIBLE_TIMES: Range<u64> = 1_000_000_000..3_000_000_000;
const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
const LONGEST_EDIT: usize = 400;

#[derive(Default)]
pub struct Causes {
    found: Vec<Cause>,
    /// For each file, the last path that an edit had only there, and its section.
    lone_paths: [Option<(String, String)>; 2],
}

impl Causes {
    pub fn add(&mut self, name: &str, evidence: impl FnOnce() -> String) {
        if !self.found.iter().any(|cause| cause.name == name) {
            self.found.push(Cause { name: name.to_owned(), evidence: evidence() });
        }
    }

    /// Looks at one edit of data in a section: the bytes `x` of `a` became the bytes `y` of `b`.
    pub fn observe(&mut self, section: &str, a: &[u8], x: Range<usize>, b: &[u8], y: Range<usize>) {
        if x.len().max(y.len()) > LONGEST_EDIT {
            return;
        }
        let (old_range, new_range) = (text::surrounding(a, x.clone()), text::surrounding(b, y.clone()));
        let (old, new) =
            (String::from_utf8_lossy(&a[old_range.clone()]), String::from_utf8_lossy(&b[new_range.clone()]));
        let both_have = |test: fn(&str) -> Vec<&str>| {
            let (old, new) = (test(&old), test(&new));
            old.into_iter().zip(new).find(|(old, new)| old != new)
        };
        if let Some((old, new)) = both_have(times) {
            self.add("timestamp", || format!("{old:?} became {new:?} in {section}"));
        }
        if let Some((old, new)) = both_have(paths) {
            self.add("build-path", || format!("{old:?} became {new:?} in {section}"));
        }
        // A linker may sort strings by their hashes, so the new path need not stand where the old one did.
        for (side, (edit, text, other)) in [(&x, &old, &new), (&y, &new, &old)].into_iter().enumerate() {
            if let Some(path) = paths(text).into_iter().find(|path| !edit.is_empty() && !other.contains(path)) {
                self.lone_paths[side] = Some((path.to_owned(), section.to_owned()));
            }
        }
        if let [Some((old, here)), Some((new, there))] = self.lone_paths.clone()
            && here == there
            && old != new
        {
            self.add("build-path", || format!("{old:?} became {new:?} in {here}"));
        }
        if section == ".comment" {
            self.add("compiler-version", || format!("{old:?} became {new:?} in {section}"));
        }
        if x.len() == y.len() && x.len() <= 3 && text::as_text(&a[old_range]).is_none_or(|text| text.len() <= 4) {
            let (old, new) = (number(a, x.start, 4), number(b, y.start, 4));
            let is_gzip_header = x.start == 4 && a.starts_with(b"\x1f\x8b");
            let is_wide = x.start.is_multiple_of(8) && number(a, x.start + 4, 4) == 0;
            if (is_gzip_header || is_wide) && PLAUSIBLE_TIMES.contains(&old) && PLAUSIBLE_TIMES.contains(&new) {
                self.add("timestamp", || format!("{old} became {new} in {section}, as seconds since 1970 would"));
            }
        }
    }

    pub fn observe_stripping(&mut self, a: &Image, b: &Image) {
        for (side, whole, other) in [("A", a, b), ("B", b, a)] {
            let only_here = |name| whole.section_named(name).is_some() && other.section_named(name).is_none();
            let lost = [
                (".symtab", "a symbol table"),
                (".debug_info", "debugging data"),
                ("section headers", "section headers"),
            ];
            let lost = lost.into_iter().find(|(name, _)| only_here(name)).map(|(_, words)| words);
            if let Some(what) = lost.or((!whole.labels.is_empty()).then_some("all its symbols")) {
                self.add("stripping", || format!("only {side} has {what}"));
            }
        }
    }

    /// Adds the causes that show only in the whole: those that hold when little else changed.
    pub fn finish(mut self, comparison: &Comparison) -> Vec<Cause> {
        let tables = &comparison.tables;
        if comparison.changes.is_empty() && self.found.is_empty() && !tables.is_empty() {
            if tables.iter().any(|table| table.name.contains("debug")) {
                self.add("debugging-data", || "the debugging data differs, and no code or data does".to_owned());
            } else if tables.iter().all(|table| is_build_id(&table.name)) {
                self.add("build-id", || "the build id differs, and nothing else does".to_owned());
            }
        }
        self.found
    }
}

pub fn is_build_id(section: &str) -> bool {
    [".note.gnu.build-id", ".note.go.buildid", go_object::BUILD_ID].contains(&section)
}

/// The times of day, dates and counts of seconds in a text.
fn times(text: &str) -> Vec<&str> {
    let pattern: Vec<u8> = text.bytes().map(|byte| if byte.is_ascii_digit() { b'9' } else { byte }).collect();
    let found_at = |start: usize| {
        let rest = &pattern[start..];
        let is_month = MONTHS.iter().any(|month| rest.starts_with(month.as_bytes()));
        let size = if is_month && [b" 99 9999", b"  9 9999"].iter().any(|day| rest[3..].starts_with(*day)) {
            11
        } else if start > 0 && pattern[start - 1] == b'9' {
            return None;
        } else if rest.starts_with(b"9999999999") && rest.get(10) != Some(&b'9') {
            PLAUSIBLE_TIMES.contains(&text[start..start + 10].parse().ok()?).then_some(10)?
        } else {
            ["9999-99-99", "99:99:99", "99/99/99"].iter().find(|form| rest.starts_with(form.as_bytes()))?.len()
        };
        Some(&text[start..start + size])
    };
    (0..pattern.len()).filter_map(found_at).collect()
}

fn paths(text: &str) -> Vec<&str> {
    let is_path =
        |word: &&str| word.starts_with('/') && word[1..].starts_with(char::is_alphabetic) && word[1..].contains('/');
    let words = text.split(|letter: char| letter.is_whitespace() || "\0=\"':".contains(letter));
    words.filter(is_path).collect()
}
