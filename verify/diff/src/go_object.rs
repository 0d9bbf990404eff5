//! Go's own objects and export data. Only their build id is read: a hash of the compiler's inputs and of its output.

use crate::image::{Image, Role, Section, Table};
use std::ops::Range;

pub const BUILD_ID: &str = "Go's build id";

/// The file as mere bytes around its build id, if it has one.
pub fn image(bytes: &[u8], chunk_size: usize) -> Option<Image<'_>> {
    let id = build_id(bytes)?;
    let sections = vec![
        Section::new("the file", 0..id.start, Role::Bytes),
        Section::new(BUILD_ID, id.clone(), Role::Table(Table::Opaque)),
        Section::new("the file", id.end..bytes.len(), Role::Bytes),
    ];
    let mut image = Image::with_sections(bytes, sections, chunk_size);
    image.cut(Vec::new());
    Some(image)
}

/// The second line is `build id "INPUTS/OUTPUT"`, with 20 letters of base64 for each.
fn build_id(bytes: &[u8]) -> Option<Range<usize>> {
    const SIZE: usize = 41;
    let version = bytes.strip_prefix(b"go object ")?;
    let rest = version[memchr::memchr(b'\n', version)?..].strip_prefix(b"\nbuild id \"")?;
    let (id, after) = rest.split_at_checked(SIZE)?;
    let is_id =
        id.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_/".contains(byte)) && after.starts_with(b"\"\n");
    let start = bytes.len() - rest.len();
    is_id.then_some(start..start + SIZE)
}
