//! Finds what a build could use in place of source. One stale object would make every build agree.

use super::{Content, Source, is_listed};
use anyhow::{Result, bail};
use std::path::{Component, Path, PathBuf};

/// Offset, signature and description.
type Format = (usize, &'static [u8], &'static str);

const COMPILED: [Format; 6] = [
    (0, b"\x7fELF", "an ELF file"),
    (0, b"!<arch>\n", "an archive"),
    (0, b"!<thin>\n", "an archive"),
    (0, b"BC\xc0\xde", "LLVM bitcode"),
    (0, b"\xca\xfe\xba\xbe", "a Java class"),
    (0, b"\0asm", "WebAssembly"),
];

/// These could hide compiled code.
const PACKED: [Format; 6] = [
    (0, b"\x1f\x8b", "a gzip archive"),
    (4, b"1AY&SY", "a bzip2 archive"),
    (0, b"\xfd7zXZ\0", "an xz archive"),
    (0, b"\x28\xb5\x2f\xfd", "a zstd archive"),
    (0, b"PK\x03\x04", "a zip archive"),
    (256, b"\0ustar", "a tar archive"),
];

/// The first few bytes are enough.
pub fn is_compiled(bytes: &[u8]) -> bool {
    format_among(&COMPILED, bytes).is_some()
}

fn format_among(formats: &[Format], bytes: &[u8]) -> Option<&'static str> {
    let has = |offset: usize, signature: &[u8]| bytes.get(offset..).is_some_and(|rest| rest.starts_with(signature));
    formats.iter().find(|(offset, signature, _)| has(*offset, signature)).map(|format| format.2)
}

impl Source {
    /// The files that a compiler made, but for those that are `allowed`.
    pub fn compiled_files(&self, allowed: &[PathBuf]) -> Vec<&Path> {
        let compiled = self.files().filter(|(path, bytes)| is_compiled(bytes) && !is_listed(path, allowed));
        compiled.map(|(path, _)| path).collect()
    }

    /// Each link that leads out of the source, and where it ends.
    pub fn outer_links(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        let links = self.entries.iter().filter(|(_, content)| matches!(content, Content::Link(_)));
        let ends = links.filter_map(|(path, _)| Some((path.as_path(), self.origin.join(path).canonicalize().ok()?)));
        ends.filter(|(_, end)| !end.starts_with(&self.origin))
    }

    pub fn refuse_binaries(&self, allowed: &[PathBuf], is_suspect: impl Fn(&[u8]) -> bool) -> Result<()> {
        for (path, content) in self.entries.iter().filter(|(path, _)| !is_listed(path, allowed)) {
            let what = match content {
                Content::File { bytes, .. } if is_suspect(bytes) => Some("a copy of the suspect"),
                Content::File { bytes, .. } => format_among(&COMPILED, bytes).or(format_among(&PACKED, bytes)),
                Content::Link(target) if self.leads_outside(path, target) => Some("a link that leads out of it"),
                _ => None,
            };
            if let Some(what) = what {
                bail!(
                    "the source holds {what}, {}, which a build could use in place of source; remove it, or list \
                     it in the recipe's `exclude` or, to trust it knowingly, `binary_inputs`",
                    path.display()
                );
            }
        }
        Ok(())
    }

    fn leads_outside(&self, link: &Path, target: &Path) -> bool {
        let mut depth = link.components().count() as isize - 1;
        let climbs_out = target.components().any(|component| {
            depth += match component {
                Component::ParentDir => -1,
                Component::Normal(_) => 1,
                _ => 0,
            };
            depth < 0
        });
        let resolved = self.origin.join(link).canonicalize();
        target.is_absolute() || climbs_out || resolved.is_ok_and(|real| !real.starts_with(&self.origin))
    }
}
