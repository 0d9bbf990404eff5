//! Small pieces of the sentences in reports.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

pub const TRUST_IN_SOURCE: &str =
    "The source. A back door that is written there is built faithfully, and only reading finds it.";

/// What is trusted of two or more independent compilers.
pub fn trust_in_diversity(names: &str, count: usize) -> String {
    format!("That {names} do not {} carry the same back door.", if count == 2 { "both" } else { "all" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn in_words(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    let items: Vec<String> = items.into_iter().map(Into::into).collect();
    match items.split_last() {
        None => "nothing".to_owned(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// A name as text. A byte that is not UTF-8 becomes `\xNN`, and so does a backslash before an `x`, so that two names
/// never become one.
#[inline] // So that it is optimised with `moth-diff`, which gives it every symbol.
pub fn name_of(bytes: &[u8]) -> String {
    let mut name = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        name += &chunk.valid().replace("\\x", "\\x5cx");
        name.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    name
}

/// A file's name in a report, which holds no absolute path.
pub fn label(path: &Path) -> String {
    let shown = if path.is_absolute() { path.file_name().map_or(path, Path::new) } else { path };
    name_of(shown.as_os_str().as_bytes())
}

/// Labels for two files, with as many of their folders as it takes to tell them apart.
pub fn labels(a: &Path, b: &Path) -> [String; 2] {
    let same_ending = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    [a, b].map(|path| {
        if path.is_relative() || a == b {
            return label(path);
        }
        let surplus = path.iter().count().saturating_sub(same_ending + 1).max(1);
        label(&path.iter().skip(surplus).collect::<PathBuf>())
    })
}

/// Spells out the characters that could steer a terminal, reorder a line or hide.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            ' '..='~' => shown.push(letter),
            _ => shown.extend(letter.escape_debug()),
        }
    }
    shown
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
