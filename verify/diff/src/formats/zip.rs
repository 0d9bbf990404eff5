//! `zip` archives, and so jars and wheels. The central directory says what the members are, as it does for `unzip`.

use super::member::{Archive, Aspect, Content, Member, brief};
use super::method::Method;
use crate::bytes::number;
use anyhow::{Context, Result};
use moth_report::wording::name_of;
use rawzip::{CreatorSystem, ZipArchive, ZipFileHeaderRecord, ZipSliceArchive};

// Sizes and offsets from PKWARE's APPNOTE, section 4.3.
const CENTRAL_SIZE: usize = 46;
const CENTRAL_OFFSET_FIELD: usize = 42;
const END_SIZE: usize = 22;
const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";
const ZIP64_END_SIGNATURE: &[u8] = b"PK\x06\x06";
/// The zip64 end record without extensions, and its locator.
const ZIP64_END_SIZE: usize = 56 + 20;

const ENCRYPTED: u64 = 1;
const LEVEL: u64 = 6;
const HAS_DESCRIPTOR: u64 = 8;
const UTF_8: u64 = 1 << 11;

/// A launcher script may come before the archive, but a program with an archive at its end is read as a program.
pub fn read(bytes: &[u8]) -> Option<Archive<'_>> {
    let zip = ZipArchive::from_slice(bytes).ok().filter(|_| !bytes.starts_with(b"\x7fELF"))?;
    (bytes.starts_with(b"PK") || zip.end_offset() == bytes.len() as u64)
        .then(|| Archive::read("zip", bytes, |archive| members(archive, &zip)))
}

fn members(archive: &mut Archive, zip: &ZipSliceArchive<&[u8]>) -> Result<()> {
    for record in zip.entries() {
        archive.add(member(archive.bytes, zip, &record?)?)?;
    }
    let end = zip.eocd_offset() as usize;
    let zip64 =
        end.checked_sub(ZIP64_END_SIZE).filter(|&start| archive.bytes[start..].starts_with(ZIP64_END_SIGNATURE));
    let mut closing = Member::structure("comment", 0..0, end + END_SIZE..zip.end_offset() as usize);
    closing.offsets.push(zip64.unwrap_or(end)..end + END_SIZE);
    // Some readers stop at this count. Old writers let it wrap around.
    if zip.entries_hint() as u16 != archive.members.len() as u16 && zip.entries_hint() != 0xffff {
        closing.set(Aspect::Nature, "false count of members", zip.entries_hint());
    }
    archive.add(closing)
}

fn member(bytes: &[u8], zip: &ZipSliceArchive<&[u8]>, record: &ZipFileHeaderRecord) -> Result<Member> {
    let entry = zip.get_entry(record.wayfinder())?;
    let (start, end) = entry.compressed_data_range();
    let (local, stored) = (record.local_header_offset() as usize..start as usize, start as usize..end as usize);
    let central = record.central_directory_offset() as usize;
    let fixed = bytes.get(central..central + CENTRAL_SIZE).context("its directory is cut short")?;
    let central_end =
        central + CENTRAL_SIZE + [28, 30, 32].map(|field| number(fixed, field, 2) as usize).iter().sum::<usize>();
    let (flags, method) = (number(fixed, 8, 2), record.compression_method());
    let path = record.file_path().as_bytes();

    let mut member = Member::new(path, local, stored.clone());
    member.headers.extend([central..central + CENTRAL_OFFSET_FIELD, central + CENTRAL_SIZE..central_end]);
    member.offsets.push(central + CENTRAL_OFFSET_FIELD..central + CENTRAL_SIZE);
    if flags & HAS_DESCRIPTOR != 0 {
        member.headers.push(stored.end..stored.end + descriptor_size(&bytes[stored.end..], record));
    }
    let packed = |method| Content::Packed { method, crc32: record.crc32(), size: record.uncompressed_size_hint() };
    member.content = match method.as_u16() {
        _ if flags & ENCRYPTED != 0 => Content::Unreadable("it is encrypted".to_owned()),
        0 => Content::Stored,
        8 => packed(Method::Deflate),
        12 => packed(Method::Bzip2),
        93 => packed(Method::Zstd),
        95 => packed(Method::Xz),
        _ => Content::Unreadable(format!("it is compressed with {method}")),
    };
    let level = ["", ", highest level", ", fast", ", fastest"][(flags & LEVEL) as usize / 2];
    member.set(Aspect::Compression, "method", format!("{}{level}", method.name().unwrap_or("unknown").to_lowercase()));
    describe_mode(&mut member, record);
    member.set(Aspect::Time, "time", record.last_modified());
    member.set(Aspect::Header, "system of origin", record.version_made_by().creator_system());
    member.set(Aspect::Header, "comment", brief(record.comment().as_bytes()));
    member.set(Aspect::Header, "flags", format!("{:#x}", flags & !LEVEL));

    if flags & UTF_8 != 0 && !path.is_ascii() {
        member.set(Aspect::Nature, "encoding of the name", "UTF-8");
    }
    let (size, checksum) = (record.uncompressed_size_hint(), record.crc32());
    if member.content == Content::Stored
        && (size, checksum) != (stored.len() as u64, rawzip::crc32(&bytes[stored.clone()]))
    {
        member.set(Aspect::Nature, "false size or checksum", format!("{size}, {checksum:#x}"));
    }

    // A reader that streams believes the local header, so one that tells another story is a real difference.
    let local = entry.local_header();
    if local.file_path().as_bytes() != path {
        member.set(Aspect::Nature, "name in the local header", name_of(local.file_path().as_bytes()));
    }
    if local.compression_method() != method {
        member.set(Aspect::Nature, "method in the local header", local.compression_method());
    }
    if flags & HAS_DESCRIPTOR == 0 && ![stored.len() as u64, u32::MAX.into()].contains(&local.compressed_size_hint()) {
        member.set(Aspect::Nature, "size in the local header", local.compressed_size_hint());
    }
    for (id, field) in local.extra_fields().chain(record.extra_fields()) {
        describe_extra(&mut member, id.as_u16(), field);
    }
    Ok(member)
}

/// A jar has no modes. Where the upper half of the attributes holds one, `unzip` heeds it from other systems than Unix
/// too. In all of them, a name that ends in a slash is a folder.
fn describe_mode(member: &mut Member, record: &ZipFileHeaderRecord) {
    let attributes = record.external_attributes();
    if [CreatorSystem::UNIX, CreatorSystem::MACOS].contains(&record.version_made_by().creator_system()) {
        member.set_mode(record.mode().value().into());
    } else {
        match attributes >> 16 {
            0 => member.set(Aspect::Nature, "type", "a file"),
            mode => member.set_mode(mode.into()),
        }
        if attributes & 0xffff != 0 {
            member.set(Aspect::Mode, "attributes", format!("{:#x}", attributes & 0xffff));
        }
    }
    if record.is_dir() {
        member.set(Aspect::Nature, "type", "a folder");
    }
}

/// The descriptor after the content may lack its signature, and its two sizes may have 4 bytes or 8.
fn descriptor_size(rest: &[u8], record: &ZipFileHeaderRecord) -> usize {
    let sizes = if rest.starts_with(DESCRIPTOR_SIGNATURE) { 8 } else { 4 };
    let has_wide_sizes = [number(rest, sizes, 8), number(rest, sizes + 8, 8)]
        == [record.compressed_size_hint(), record.uncompressed_size_hint()];
    sizes + if has_wide_sizes { 16 } else { 8 }
}

fn describe_extra(member: &mut Member, id: u16, field: &[u8]) {
    let (aspect, label) = match id {
        // The sizes and offsets of zip64.
        0x0001 => return,
        0x000a | 0x000d | 0x5455 | 0x5855 => (Aspect::Time, format!("time field {id:#06x}")),
        // A version, and then the user's and the group's number, each after its size.
        0x7875 => {
            let user_size = number(field, 1, 1) as usize;
            let group = number(field, 3 + user_size, number(field, 2 + user_size, 1) as usize);
            return member.set_owner("owner", format!("{}:{group}", number(field, 2, user_size)));
        }
        0x7855 if field.is_empty() => return,
        0x7855 => return member.set_owner("owner field", brief(field)),
        // ASi's and libarchive's fields hold a mode, and so can make a link or a setuid file.
        0x756e | 0x6c78 => (Aspect::Nature, format!("mode field {id:#06x}")),
        // `unzip` takes this name in place of the header's.
        0x7075 => (Aspect::Nature, "Unicode name".to_owned()),
        _ => (Aspect::Header, format!("extra field {id:#06x}")),
    };
    let value = member.attributes.entry((aspect, label)).or_default();
    *value += &if field.is_empty() && value.is_empty() { "empty".into() } else { brief(field) };
}
