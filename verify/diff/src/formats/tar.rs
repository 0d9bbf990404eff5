//! `tar` archives: V7, ustar, pax and GNU.

use super::member::{Archive, Aspect, Member, brief};
use crate::text::{name_at, without_trailing_zeros};
use anyhow::Result;
use moth_report::wording::name_of;
use std::io::{Cursor, Read};
use std::ops::Range;
use tar::{Entry, EntryType};

const BLOCK: usize = 512;

// The fields of a header.
const NUMBERS: [Range<usize>; 2] = [100..157, 329..345];
const STRINGS: [Range<usize>; 4] = [0..100, 157..257, 265..297, 297..329];
const MODE: Range<usize> = 100..108;
const FORMAT: Range<usize> = 257..265;
const USTAR_PREFIX: Range<usize> = 345..500;
const GNU_TIMES: Range<usize> = 345..369;
const GNU_HOLES: Range<usize> = 386..495;
/// Where a GNU header, and then each block that lists more holes, says that another such block follows.
const GNU_CONTINUES: [usize; 2] = [482, 504];

/// V7 has no magic number, so what marks an archive is that its first header has the right checksum.
pub fn read(bytes: &[u8]) -> Option<Archive<'_>> {
    Some(Archive::read("tar", bytes, members)).filter(|archive| !archive.members.is_empty())
}

fn members(archive: &mut Archive) -> Result<()> {
    let bytes = archive.bytes;
    let mut end = 0usize;
    for entry in tar::Archive::new(Cursor::new(bytes)).entries_with_seek()? {
        let mut entry = entry?;
        let header = &bytes[entry.raw_header_position() as usize..][..BLOCK];
        let (mut start, mut size) = (entry.raw_file_position() as usize, entry.size());
        let mut holes = Vec::new();
        if entry.header().entry_type().is_gnu_sparse() {
            holes = header[GNU_HOLES].to_vec();
            let mut continues = header[GNU_CONTINUES[0]] == 1;
            while let Some(block) = bytes.get(start..start + BLOCK).filter(|_| continues) {
                holes.extend(block);
                (continues, start) = (block[GNU_CONTINUES[1]] == 1, start + BLOCK);
            }
            size = entry.header().entry_size()?;
        }
        let extensions = bytes.get(end.next_multiple_of(BLOCK) + BLOCK..entry.raw_header_position() as usize);
        let records = pax_records(&mut entry, extensions.unwrap_or_default());
        let record = |wanted: &str| records.iter().find(|(key, _)| key == wanted).map(|(_, value)| value.clone());
        // Readers differ on whether this name counts for a file without holes.
        let sparse_name =
            record("GNU.sparse.major").or_else(|| record("GNU.sparse.map")).and(record("GNU.sparse.name"));
        // Long names and pax records lie in blocks before the header.
        let (headers, stored) = (end.next_multiple_of(BLOCK)..start, start..start.saturating_add(size as usize));
        end = stored.end;
        let mut member = Member::new(sparse_name.as_deref().unwrap_or(&entry.path_bytes()), headers, stored);
        member.set(Aspect::Nature, "holes", brief(&holes));
        describe(&mut member, &entry, header);
        for (key, value) in records {
            match key.as_str() {
                // Readers differ on which of two values wins, so one that lost here is kept.
                "path" if value == *entry.path_bytes() => {}
                "linkpath" if Some(&value[..]) == entry.link_name_bytes().as_deref() => {}
                "size" if value == size.to_string().as_bytes() => {}
                "GNU.sparse.name" if Some(&value) == sparse_name.as_ref() => {}
                "uid" | "gid" | "uname" | "gname" => member.set_owner(&key, name_of(&value)),
                "mtime" | "atime" | "ctime" | "LIBARCHIVE.creationtime" => {
                    member.set(Aspect::Time, &key, name_of(&value))
                }
                "comment" | "charset" | "hdrcharset" | "SCHILY.dev" | "SCHILY.ino" | "SCHILY.nlink" => {
                    member.set(Aspect::Header, &key, brief(&value))
                }
                // Capabilities, access lists and holes. A key may come again.
                _ => *member.attributes.entry((Aspect::Nature, key)).or_default() += &brief(&value),
            }
        }
        archive.add(member)?;
    }
    Ok(())
}

/// If a record cannot be read, all the `blocks` stand in for it, since another reader may make something of them.
fn pax_records(entry: &mut Entry<impl Read>, blocks: &[u8]) -> Vec<(String, Vec<u8>)> {
    // A global header's records are its content.
    if entry.header().entry_type().is_pax_global_extensions() {
        return Vec::new();
    }
    let records = entry.pax_extensions().ok().flatten().into_iter().flatten();
    let mut all = Vec::new();
    for record in records {
        let Ok(record) = record else {
            all.push(("an unreadable pax record".to_owned(), blocks.to_vec()));
            break;
        };
        all.push((name_of(record.key_bytes()), record.value_bytes().to_vec()));
    }
    all
}

fn describe(member: &mut Member, entry: &Entry<impl Read>, bytes: &[u8]) {
    let header = entry.header();
    let kind = match header.entry_type() {
        EntryType::Regular | EntryType::Continuous if entry.path_bytes().ends_with(b"/") => "a folder",
        EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => "a file",
        EntryType::Directory => "a folder",
        EntryType::Symlink => "a link",
        EntryType::Link => "a hard link",
        EntryType::Char => "a character device",
        EntryType::Block => "a block device",
        EntryType::Fifo => "a pipe",
        other => &format!("an entry of type {}", other.as_byte().escape_ascii()),
    };
    member.set(Aspect::Nature, "type", kind);
    member.set(Aspect::Nature, "target", name_of(&entry.link_name_bytes().unwrap_or_default()));
    if let (true, Ok(Some(major)), Ok(Some(minor))) =
        (kind.ends_with("device"), header.device_major(), header.device_minor())
    {
        member.set(Aspect::Nature, "device", format!("{major}:{minor}"));
    }
    match header.mode() {
        Ok(mode) => member.set_permissions(mode.into()),
        // Another reader may find a setuid bit in it.
        Err(_) => member.set(Aspect::Nature, "unreadable mode", brief(without_trailing_zeros(&bytes[MODE]))),
    }
    // Some readers put this before the name, whatever the format. GNU's own headers may have a time here.
    if header.as_ustar().is_none() && header.as_gnu().is_none_or(|gnu| gnu.atime().is_err()) {
        member.set(Aspect::Nature, "prefix of the path", brief(name_at(&bytes[USTAR_PREFIX], 0)));
    }
    header.mtime().into_iter().for_each(|seconds| member.set_time(seconds));
    let owner = |number: std::io::Result<u64>, name: Option<&[u8]>| {
        let number = number.map_or("?".to_owned(), |number| number.to_string());
        name.filter(|name| !name.is_empty()).map_or(number.clone(), |name| format!("{} ({number})", name_of(name)))
    };
    member.set_owner(
        "owner",
        format!("{}:{}", owner(header.uid(), header.username_bytes()), owner(header.gid(), header.groupname_bytes())),
    );

    let mut unused = bytes.to_vec();
    let prefix = header.as_ustar().map(|_| USTAR_PREFIX);
    for field in STRINGS.into_iter().chain(prefix) {
        unused[field.start..][..name_at(&bytes[field], 0).len()].fill(0);
    }
    let gnu = header.as_gnu().into_iter().flat_map(|_| [GNU_TIMES, GNU_HOLES]);
    NUMBERS.into_iter().chain([FORMAT]).chain(gnu).for_each(|field| unused[field].fill(0));
    unused.retain(|&byte| byte != 0);
    member.set(Aspect::Header, "unused bytes", brief(&unused));
    let format = header.as_gnu().map(|_| "GNU").or(header.as_ustar().map(|_| "POSIX"));
    member.set(Aspect::Header, "format", format.unwrap_or("V7"));
    if let Some(gnu) = header.as_gnu() {
        member.set(Aspect::Time, "atime", gnu.atime().map(|seconds| seconds.to_string()).unwrap_or_default());
        member.set(Aspect::Time, "ctime", gnu.ctime().map(|seconds| seconds.to_string()).unwrap_or_default());
    }
}
