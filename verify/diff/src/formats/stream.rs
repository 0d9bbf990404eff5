//! Compressed streams: gzip, bzip2, xz and zstd, and the bare deflate inside a zip.

use super::member::{Aspect, Member, brief};
use super::method::Method;
use crate::bytes::number;
use anyhow::{Context, Result, ensure};
use std::borrow::Cow;
use std::io::Read;

/// How many bytes one comparison unpacks of each file, in all.
pub const MOST_UNPACKED: usize = 1 << 30;
/// The largest dictionary or window that a stream may ask for.
const LARGEST_WINDOW: u32 = 256 << 20;

pub struct Unpacked<'a> {
    pub content: Cow<'a, [u8]>,
    /// The stream as the one member of its file, with its settings as attributes.
    pub member: Member,
    /// What follows the last stream and any zeros.
    pub trailing: &'a [u8],
}

/// The content of a file under gzip, bzip2, xz or zstd, and any other file as it is.
pub fn decompress(bytes: &[u8]) -> Result<Cow<'_, [u8]>> {
    Ok(unpack(Method::of(bytes), bytes, &mut { MOST_UNPACKED })?.content)
}

/// Unpacks one stream after another, as the usual tools do, and takes what that costs off the `allowance`.
pub fn unpack<'a>(method: Option<Method>, bytes: &'a [u8], allowance: &mut usize) -> Result<Unpacked<'a>> {
    let mut member = Member::default();
    member.set(Aspect::Compression, "method", method.map_or("none", Method::name));
    let Some(method) = method else { return Ok(Unpacked { content: bytes.into(), member, trailing: &[] }) };
    describe(method, bytes, &mut member);
    let (mut content, mut rest, mut skipped) = (Vec::new(), bytes, Vec::new());
    loop {
        let before = content.len();
        let outcome = unpack_one(method, &mut rest, *allowance, &mut content, &mut skipped);
        // Setting up a decoder is work too, so that a file of empty streams comes to an end.
        let cost = (content.len() - before).max(1024);
        let fits = cost <= *allowance;
        *allowance = allowance.saturating_sub(cost);
        ensure!(fits, "it unpacks to more than the limit of 1 GiB in all");
        outcome.with_context(|| format!("its {} stream cannot be read", method.name()))?;
        let after_zeros = &rest[rest.iter().take_while(|&&byte| byte == 0).count()..];
        // Only xz allows padding between streams, in fours.
        if method == Method::Xz && (rest.len() - after_zeros.len()).is_multiple_of(4) {
            rest = after_zeros;
        }
        if Method::of(rest) != Some(method) {
            member.set(Aspect::Compression, "skippable frames", brief(&skipped));
            return Ok(Unpacked { content: content.into(), member, trailing: after_zeros });
        }
    }
}

/// Takes one stream off the front of `rest`. It stops one byte past the limit.
fn unpack_one(
    method: Method,
    rest: &mut &[u8],
    limit: usize,
    content: &mut Vec<u8>,
    skipped: &mut Vec<u8>,
) -> Result<()> {
    let mut drain = |decoder: &mut dyn Read| decoder.take(limit as u64 + 1).read_to_end(content).map(drop);
    match method {
        Method::Deflate => drain(&mut flate2::bufread::DeflateDecoder::new(rest))?,
        Method::Gzip => drain(&mut flate2::bufread::GzDecoder::new(rest))?,
        Method::Bzip2 => drain(&mut bzip2::bufread::BzDecoder::new(rest))?,
        Method::Xz => drain(&mut lzma_rust2::XzReader::new_mem_limit(rest, false, (LARGEST_WINDOW >> 10) + 1024))?,
        Method::Zstd if matches!(rest, [0x50..=0x5f, ..]) => {
            let frame;
            (frame, *rest) = rest.split_at_checked(8 + number(rest, 4, 4) as usize).context("a frame is cut short")?;
            skipped.extend(frame);
        }
        Method::Zstd => {
            let mut stream = ruzstd::decoding::StreamingDecoder::new_with_max_window_size(rest, LARGEST_WINDOW.into())?;
            drain(&mut stream)?;
            let (stored, found) = (stream.decoder.get_checksum_from_data(), stream.decoder.get_calculated_checksum());
            ensure!(stored.is_none() || stored == found, "the checksum is wrong");
        }
    }
    Ok(())
}

/// The settings that the first header of a stream gives away.
fn describe(method: Method, bytes: &[u8], member: &mut Member) {
    let field = |offset| number(bytes, offset, 1);
    let mut set = |label, value: &str| member.set(Aspect::Compression, label, value);
    match method {
        Method::Deflate => {}
        Method::Gzip => {
            set(
                "level",
                match field(8) {
                    2 => "highest",
                    4 => "fastest",
                    _ => "middle",
                },
            );
            if let Some(header) = flate2::bufread::GzDecoder::new(bytes).header() {
                set("stored name", &brief(header.filename().unwrap_or_default()));
                set("comment", &brief(header.comment().unwrap_or_default()));
                set("extra field", &brief(header.extra().unwrap_or_default()));
                set("system of origin", &header.operating_system().to_string());
                member.set_time(header.mtime().into());
            }
        }
        Method::Bzip2 => set("block size", &format!("{}00 kB", field(3) & 15)),
        Method::Xz => {
            set(
                "check",
                match field(7) {
                    1 => "CRC32",
                    4 => "CRC64",
                    10 => "SHA-256",
                    _ => "",
                },
            );
            // The first block's header holds its size, flags, two optional sizes, and filters, of which LZMA2 is last.
            let header = bytes.get(12..12 + 4 * field(12) as usize).unwrap_or_default();
            if let Some(at) = header.windows(3).rposition(|filter| matches!(filter, [0x21, 1, 0..=40])) {
                let bits = u64::from(header[at + 2]);
                set("dictionary", &format!("{} KiB", (2 | bits & 1) << (bits / 2 + 1)));
                set("count of filters", &((field(13) & 3) + 1).to_string());
                set("threading", if field(13) & 0xc0 == 0 { "off" } else { "on" });
            }
        }
        Method::Zstd if field(0) == 0x28 => set("checksum", if field(4) & 4 == 0 { "off" } else { "on" }),
        Method::Zstd => {}
    }
}
