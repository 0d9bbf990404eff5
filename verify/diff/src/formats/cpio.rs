//! `cpio` archives: the new ASCII format with or without checksums, the portable one, and the binary one.

use super::member::{Archive, Aspect, Member};
use crate::text::{name_at, without_trailing_zeros};
use anyhow::{Context, Result};
use memchr::memmem;
use rustc_hash::FxHashMap;

const TRAILER: &[u8] = b"TRAILER!!!\0";

/// Each format's magic number, the size of its header, and the alignment of what follows a name or a content.
const FORMATS: [(&[u8], usize, usize); 5] =
    [(b"070701", 110, 4), (b"070702", 110, 4), (b"070707", 76, 1), (b"\xc7\x71", 26, 2), (b"\x71\xc7", 26, 2)];

pub fn read(bytes: &[u8]) -> Option<Archive<'_>> {
    let (magic, header_size, alignment) = FORMATS.into_iter().find(|format| bytes.starts_with(format.0))?;
    // Two bytes are too little to go by.
    if magic.len() == 2 {
        memmem::find(bytes, TRAILER)?;
    }
    let read = |view: &[u8]| Archive::read("cpio", bytes, |archive| members(archive, view, header_size, alignment));
    let mut archive = read(bytes);
    // The reader stops at a name that is not UTF-8. It can find its way through a copy in which all bytes are ASCII.
    if archive.damage.is_some() && [b"070701", b"070707"].iter().any(|ascii| magic == *ascii) {
        archive = read(&Vec::from_iter(bytes.iter().map(|&byte| if byte.is_ascii() { byte } else { b'?' })));
    }
    Some(archive).filter(|archive| !archive.members.is_empty())
}

/// `view` has the layout of the archive's bytes.
fn members(archive: &mut Archive, view: &[u8], header_size: usize, alignment: usize) -> Result<()> {
    let offset = |part: &[u8]| part.as_ptr().addr() - view.as_ptr().addr();
    let mut first_names = FxHashMap::default();
    let mut end = 0;
    for entry in cpio_reader::iter_files(view) {
        let name = offset(entry.name().as_bytes());
        let name_end = name + entry.name().len();
        // Some writers pad a name with zeros, to align the content.
        let start = (name_end + 1).next_multiple_of(alignment);
        let mut member = Member::new(
            without_trailing_zeros(&archive.bytes[name..name_end]),
            name - header_size..start,
            start..start + entry.file().len(),
        );
        end = member.stored.end.next_multiple_of(alignment);
        member.set_mode(entry.mode().bits().into());
        member.set_time(entry.mtime());
        member.set_owner("owner", format!("{}:{}", entry.uid(), entry.gid()));
        let device = |whole: Option<u32>, major: Option<u32>, minor: Option<u32>| {
            whole.map_or(format!("{}:{}", major.unwrap_or(0), minor.unwrap_or(0)), |whole| whole.to_string())
        };
        if member.kind().ends_with("device") {
            member.set(Aspect::Nature, "device", device(entry.rdev(), entry.rdevmajor(), entry.rdevminor()));
        }
        let inode = format!("{} on device {}", entry.ino(), device(entry.dev(), entry.devmajor(), entry.devminor()));
        // Names that share an inode are hard links, and only one of them need hold the content.
        if entry.nlink() > 1 && member.kind() == "a file" {
            let first = first_names.entry(inode.clone()).or_insert(member.name.clone()).clone();
            member.set(Aspect::Nature, "hard link to", if first == member.name { "" } else { &first });
        }
        member.set(Aspect::Header, "inode", inode);
        member.set(Aspect::Header, "count of links", entry.nlink());
        archive.add(member)?;
    }
    let closing = view.get(end + header_size..).filter(|rest| name_at(rest, 0) == &TRAILER[..TRAILER.len() - 1]);
    closing.context("a header is damaged, or the trailer is missing")?;
    archive.add(Member::structure("trailer", end..end + header_size + TRAILER.len(), 0..0))
}
