//! Makes a generated program smaller for as long as it shows a fault.
//!
//! It works on the text, which has one statement a line and parentheses around each operation. Many of its tries do
//! not compile; the test of interest turns those down.

use std::ops::Range;

/// Replaces a range of the text by something shorter.
type Edit = (Range<usize>, String);

pub fn shrink(program: &str, mut is_interesting: impl FnMut(&str) -> bool) -> String {
    let mut text = program.to_owned();
    loop {
        let before = text.len();
        // Later lines use earlier ones, so they go first. Expressions are tried only once no line can go.
        sweep(&mut text, statement_edits, &mut is_interesting);
        if text.len() == before {
            sweep(&mut text, expression_edits, &mut is_interesting);
        }
        if text.len() == before {
            return text;
        }
    }
}

fn sweep(text: &mut String, edits_at: fn(&str, usize) -> Vec<Edit>, is_interesting: &mut impl FnMut(&str) -> bool) {
    // An edit changes only what lies from its offset on, so the earlier offsets stay good.
    for offset in (0..text.len()).rev() {
        for (range, replacement) in edits_at(text, offset) {
            let candidate = [&text[..range.start], &replacement, &text[range.end..]].concat();
            if candidate.len() < text.len() && is_interesting(&candidate) {
                *text = candidate;
                break;
            }
        }
    }
}

/// The offset just past the first `last` from `start` on that leaves no bracket open.
fn balanced_end(text: &str, start: usize, last: u8) -> Option<usize> {
    let mut depth = 0;
    for (offset, &byte) in text.as_bytes().iter().enumerate().skip(start) {
        depth += i32::from(b"({".contains(&byte));
        depth -= i32::from(b")}".contains(&byte));
        if depth < 0 {
            return None;
        }
        if depth == 0 && byte == last {
            return Some(offset + 1);
        }
    }
    None
}

/// Drops the statement or declaration that starts here, or keeps only what lies between its first and last line.
fn statement_edits(text: &str, start: usize) -> Vec<Edit> {
    let starts_line = start == 0 || text.as_bytes()[start - 1] == b'\n';
    let Some(end) = starts_line.then(|| balanced_end(text, start, b'\n')).flatten() else { return Vec::new() };
    let mut edits = vec![(start..end, String::new())];
    if let [_, inner @ .., _] = &text[start..end].split_inclusive('\n').collect::<Vec<_>>()[..] {
        edits.push((start..end, inner.iter().map(|line| line.strip_prefix("    ").unwrap_or(line)).collect()));
    }
    edits
}

/// Replaces the parenthesis that opens here by a constant, or by a name or parenthesis directly inside it.
fn expression_edits(text: &str, start: usize) -> Vec<Edit> {
    let bytes = text.as_bytes();
    let opens = bytes[start] == b'(' && start > 0 && !bytes[start - 1].is_ascii_alphanumeric();
    let Some(end) = opens.then(|| balanced_end(text, start, b')')).flatten() else { return Vec::new() };
    let mut replacements = vec!["1", "true", "false"];
    let mut offset = start + 1;
    while offset < end - 1 {
        let word = bytes[offset..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        let group_end = (bytes[offset] == b'(').then(|| balanced_end(text, offset, b')')).flatten();
        let next = group_end.unwrap_or(offset + word.max(1));
        let part = &text[offset..next];
        if group_end.is_some() || part.ends_with(|c: char| c.is_ascii_digit()) {
            replacements.push(part);
        }
        offset = next;
    }
    replacements.into_iter().map(|replacement| (start..end, replacement.into())).collect()
}
