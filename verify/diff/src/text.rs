//! Recognises text among bytes.

use std::ops::Range;

const LONGEST_CONTEXT: usize = 300;

pub fn is_letter(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r')
}

/// The bytes as a string, without the zeros that end it, if they read as one.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    let text = std::str::from_utf8(without_trailing_zeros(bytes)).ok()?;
    let readable = text.chars().all(|letter| !letter.is_control() || "\t\n\r\x1b".contains(letter));
    (readable && !text.is_empty()).then_some(text)
}

pub fn without_trailing_zeros(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)]
}

/// The start of a name in a table of strings that each end in a zero.
pub fn name_at(table: &[u8], offset: usize) -> &[u8] {
    let rest = table.get(offset..).unwrap_or_default();
    rest[..rest.len().min(2000)].split(|&byte| byte == 0).next().unwrap_or_default()
}

/// The range, widened to the line of text that it lies in.
pub fn surrounding(bytes: &[u8], range: Range<usize>) -> Range<usize> {
    let in_line = |byte: &&u8| is_letter(**byte) && **byte != b'\n';
    let before = bytes[..range.start].iter().rev().take(LONGEST_CONTEXT).take_while(in_line).count();
    let after = bytes[range.end..].iter().take(LONGEST_CONTEXT).take_while(in_line).count();
    range.start - before..range.end + after
}

/// The file and the column of a `FILE:LINE:COLUMN` string. An added line changes every later one of these.
pub fn source_position(bytes: &[u8]) -> Option<(&str, &str)> {
    if !without_trailing_zeros(bytes).last()?.is_ascii_digit() {
        return None;
    }
    let (rest, column) = as_text(bytes)?.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    let extension = file.rsplit_once('.')?.1;
    let is_number = |digits: &str| digits.parse::<u32>().is_ok();
    (extension.chars().all(char::is_alphabetic) && is_number(line) && is_number(column)).then_some((file, column))
}
