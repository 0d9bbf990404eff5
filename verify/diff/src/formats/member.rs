//! What every kind of archive comes down to: members with attributes, and a place for each byte.

use super::method::Method;
use crate::sorting;
use moth_report::wording::name_of;
use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, ops::Range};

/// Past this many, the rest of an archive is compared as bytes.
pub const MOST_MEMBERS: usize = 500_000;
const LONGEST_NAME: usize = 1024;

pub struct Archive<'a> {
    pub format: &'static str,
    pub bytes: &'a [u8],
    pub members: Vec<Member>,
    /// How many bytes are zeros or line ends between members.
    pub padding: usize,
    /// Why some of it could not be read.
    pub damage: Option<String>,
    /// How many bytes the members claim, in all.
    claimed: usize,
}

#[derive(Default)]
pub struct Member {
    pub name: String,
    /// What a member is to a container image, whose own names are digests.
    pub role: Option<String>,
    /// A part of the archive that no program would unpack: an index, a closing record, or stray bytes.
    pub is_structure: bool,
    pub headers: Vec<Range<usize>>,
    /// Fields that only say where something lies.
    pub offsets: Vec<Range<usize>>,
    pub stored: Range<usize>,
    pub content: Content,
    pub attributes: BTreeMap<(Aspect, String), String>,
}

/// How a member's content follows from its stored bytes.
#[derive(Default, PartialEq)]
pub enum Content {
    #[default]
    Stored,
    Packed {
        method: Method,
        crc32: u32,
        size: u64,
    },
    /// A table, put into words.
    Text(String),
    Unreadable(String),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Aspect {
    /// What the member is, and what it may do. A difference is a real change, where the others are causes.
    Nature,
    Time,
    Owner,
    Mode,
    Compression,
    /// The rest of its headers.
    Header,
}

impl Member {
    pub fn new(path: &[u8], header: Range<usize>, stored: Range<usize>) -> Member {
        let mut name = path.strip_prefix(b"./").unwrap_or(path);
        name = name.strip_suffix(b"/").unwrap_or(name);
        let name = match name_of(name) {
            whole if whole.is_empty() => ".".to_owned(),
            // Names get copied, so a long one is abridged. With `..` in it, it may lead anywhere.
            whole if whole.len() > LONGEST_NAME => format!("{whole:.100}/../{}", brief(name)),
            whole => whole,
        };
        let mut member = Member { name, headers: vec![header], stored, ..Member::default() };
        member.set(Aspect::Header, "start of the path", if path.starts_with(b"./") { "./" } else { "" });
        member
    }

    pub fn structure(name: &str, header: Range<usize>, stored: Range<usize>) -> Member {
        Member { name: format!("({name})"), is_structure: true, headers: vec![header], stored, ..Member::default() }
    }

    /// An empty value is the same as none.
    pub fn set(&mut self, aspect: Aspect, label: &str, value: impl ToString) {
        let value = value.to_string();
        if !value.is_empty() {
            self.attributes.insert((aspect, label.to_owned()), value);
        }
    }

    pub fn set_time(&mut self, seconds: u64) {
        const YEAR_10000: u64 = 253_402_300_800;
        let date = (seconds < YEAR_10000).then(|| rawzip::time::UtcDateTime::from_unix(seconds as i64).to_string());
        self.set(Aspect::Time, "time", date.unwrap_or(seconds.to_string()));
    }

    pub fn set_permissions(&mut self, mode: u64) {
        self.set(Aspect::Mode, "mode", format!("{:o}", mode & 0o7777));
        let privileges = [(0o4000, "setuid"), (0o2000, "setgid")].into_iter().filter(|(bit, _)| mode & bit != 0);
        if self.kind() == "a file" {
            self.set(Aspect::Nature, "privilege", Vec::from_iter(privileges.map(|(_, name)| name)).join(" and "));
        }
    }

    /// Takes the type and the permissions from a mode as `stat` gives it.
    pub fn set_mode(&mut self, mode: u64) {
        let kind = match mode >> 12 & 0o17 {
            0o01 => "a pipe",
            0o02 => "a character device",
            0o04 => "a folder",
            0o06 => "a block device",
            0o12 => "a link",
            0o14 => "a socket",
            0o00 | 0o10 => "a file",
            other => &format!("an entry of type {other:o}"),
        };
        self.set(Aspect::Nature, "type", kind);
        self.set_permissions(mode);
    }

    /// Whom a privileged file runs as is part of what it may do. `label` names one of the fields that say so.
    pub fn set_owner(&mut self, label: &str, owner: String) {
        if let Some(privilege) = self.attributes.get_mut(&(Aspect::Nature, "privilege".to_owned())) {
            let words = format!(", {label} {owner}");
            *privilege += if privilege.ends_with(&words) { "" } else { &words };
        }
        self.set(Aspect::Owner, label, owner);
    }

    pub fn kind(&self) -> &str {
        let unknown = if self.is_structure { "a part" } else { "a file" };
        self.attributes.get(&(Aspect::Nature, "type".to_owned())).map_or(unknown, String::as_str)
    }

    pub fn ranges(&self) -> impl Iterator<Item = &Range<usize>> {
        self.headers.iter().chain(&self.offsets).chain([&self.stored]).filter(|range| !range.is_empty())
    }
}

impl<'a> Archive<'a> {
    /// `read` adds members until it is done or fails. What it leaves unread is compared as bytes.
    pub fn read(
        format: &'static str,
        bytes: &'a [u8],
        read: impl FnOnce(&mut Archive) -> anyhow::Result<()>,
    ) -> Archive<'a> {
        let mut archive = Archive { format, bytes, members: Vec::new(), padding: 0, damage: None, claimed: 0 };
        archive.damage = read(&mut archive).err().map(|error| error.to_string());
        archive
    }

    pub fn add(&mut self, member: Member) -> anyhow::Result<()> {
        anyhow::ensure!(self.members.len() < MOST_MEMBERS, "it has more than the limit of {MOST_MEMBERS} members");
        let fits = |range: &Range<usize>| self.bytes.get(range.clone()).is_some();
        let is_whole = member.headers.iter().chain(&member.offsets).chain([&member.stored]).all(fits);
        anyhow::ensure!(is_whole, "{} is cut short", member.name);
        self.claimed += member.ranges().map(Range::len).sum::<usize>();
        self.members.push(member);
        anyhow::ensure!(self.claimed <= self.bytes.len(), "its members overlap");
        Ok(())
    }

    /// A path that several members write to or through, so that their order decides what is unpacked: `a/b` and
    /// `/a//b`, or the link `lib` and `lib/libc.so`.
    pub fn contested_path(&self) -> Option<&str> {
        let steps = |member: &'_ Member| -> String {
            member.name.split('/').filter(|step| !["", "."].contains(step)).flat_map(|step| [step, "/"]).collect()
        };
        let mut paths = Vec::from_iter(self.members.iter().filter(|it| !it.is_structure).map(|it| (steps(it), it)));
        if let Some((_, member)) = paths.iter().find(|(path, _)| path.split('/').any(|step| step == "..")) {
            return Some(&member.name);
        }
        // What lies below a path comes right after it.
        sorting::sort_by(&mut paths, |a, b| a.0.cmp(&b.0));
        paths.windows(2).find_map(|pair| {
            let ((path, first), (next_path, next)) = (&pair[0], &pair[1]);
            let is_shared = first.kind() == "a folder" && (path != next_path || next.kind() == "a folder");
            (next_path.starts_with(path) && !is_shared).then_some(first.name.as_str())
        })
    }

    /// Makes a member of each run of bytes that belongs to none, unless it is padding. Members that share bytes are
    /// a way to make a small archive unpack without end, so then none is believed.
    pub fn account_for_gaps(&mut self) {
        let owned = self
            .members
            .iter()
            .enumerate()
            .flat_map(|(index, member)| member.ranges().map(move |range| (range.start, range.end, index)));
        let mut owned: Vec<_> = owned.collect();
        sorting::sort_by(&mut owned, Ord::cmp);
        if owned.windows(2).any(|pair| pair[1].0 < pair[0].1) {
            (owned, self.members, self.damage) = (Vec::new(), Vec::new(), Some("its members overlap".to_owned()));
        }
        let (mut at, mut previous) = (0, None::<usize>);
        for (start, end, index) in owned.into_iter().chain([(self.bytes.len(), self.bytes.len(), 0)]) {
            let gap = &self.bytes[at..start];
            let padding = if gap == b"\n" { 1 } else { gap.iter().take_while(|&&byte| byte == 0).count() };
            self.padding += padding;
            if padding < gap.len() {
                let name = match previous {
                    _ if start == self.bytes.len() => "bytes at the end".to_owned(),
                    Some(previous) => format!("bytes after {}", self.members[previous].name),
                    None => "bytes at the start".to_owned(),
                };
                self.members.push(Member::structure(&name, 0..0, at + padding..start));
            }
            (at, previous) = (end, Some(index));
        }
    }
}

/// Bytes as the value of an attribute: themselves if they are few, and otherwise their digest.
pub fn brief(bytes: &[u8]) -> String {
    match bytes.len() {
        0 => String::new(),
        1..=60 => format!("\"{}\"", bytes.escape_ascii()),
        size => format!("{size} bytes with sha256 {:.16x}", Sha256::digest(bytes)),
    }
}
