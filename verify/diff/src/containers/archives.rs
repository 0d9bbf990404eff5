//! Compares two archives member by member, and accounts for each of their bytes.

use super::packaging::{self, Packaging};
use super::{context::Context, pairing};
use crate::explain::tally::{Class, Tally};
use crate::formats::member::{Archive, Aspect, Content, Member};
use crate::formats::stream;
use crate::sequence::{self, Match};
use crate::sorting;
use anyhow::{Result, bail, ensure};
use moth_report::comparison::{Action, Change, Comparison, Kind};
use moth_report::wording::plural;
use std::{borrow::Cow, collections::BTreeMap, ops::Range};

const MOST_CHANGES: usize = 5_000;

struct Comparer<'a> {
    context: &'a mut Context,
    archives: [&'a Archive<'a>; 2],
    tallies: [Tally; 2],
    packaging: Packaging,
    members_moved: bool,
    /// How many members went from one name, or folder, to another.
    renamings: BTreeMap<(&'a str, &'a str), usize>,
    found: Comparison,
}

/// An error says why the members are no account of the difference.
pub fn explain(context: &mut Context, archives: [&Archive; 2]) -> Result<Comparison, Vec<String>> {
    let [a, b] = archives;
    let damage = ["A", "B"].into_iter().zip(archives).filter_map(|(side, archive)| {
        Some(format!("{side} cannot be read to its end as {} ({})", archive.format, archive.damage.as_ref()?))
    });
    let damage: Vec<String> = damage.collect();
    if archives
        .iter()
        .any(|archive| archive.damage.is_some() && archive.members.iter().all(|member| member.is_structure))
    {
        return Err(damage);
    }
    let found = Comparison { container: a.format.to_owned(), notes: damage, ..Comparison::default() };
    let tallies = archives.map(|archive| Tally::new(archive.bytes.len()));
    let places = archives.map(|archive| Vec::from_iter(archive.members.iter().map(|it| (&it.name, it.stored.start))));
    let members_moved = places[0] != places[1];
    let (packaging, renamings) = Default::default();
    let mut comparer = Comparer { context, archives, tallies, packaging, members_moved, renamings, found };

    let pairs = pairing::pairs(archives);
    let mut is_paired = archives.map(|archive| vec![false; archive.members.len()]);
    for &(i, j) in &pairs {
        (is_paired[0][i], is_paired[1][j]) = (true, true);
        comparer.compare(&a.members[i], &b.members[j]);
    }
    for (side, archive) in archives.into_iter().enumerate() {
        for (member, _) in archive.members.iter().zip(&is_paired[side]).filter(|(_, is_paired)| !**is_paired) {
            comparer.report_unpaired(side, member);
        }
    }
    comparer.compare_order(&pairs);
    let found = comparer.finish();
    if found.is_only_repacked() && found.causes.is_empty() {
        return Err([
            found.notes,
            vec![format!("the members of the {} archives do not account for the difference", a.format)],
        ]
        .concat());
    }
    Ok(found)
}

impl<'a> Comparer<'a> {
    fn compare(&mut self, old: &'a Member, new: &'a Member) {
        let [a, b] = self.archives;
        let name = old.role.as_ref().unwrap_or(&old.name);
        if old.name != new.name {
            *self.renamings.entry(without_common_ending(&old.name, &new.name)).or_default() += 1;
        }
        let mut differences = packaging::differences(old, new, a.format == b.format);
        let content = self.compare_contents(old, new, differences.contains_key(&Aspect::Compression));
        let are_equal = |x: &[Range<usize>], y: &[Range<usize>]| {
            x.iter().map(|x| &a.bytes[x.clone()]).eq(y.iter().map(|y| &b.bytes[y.clone()]))
        };
        let mut header = if are_equal(&old.headers, &new.headers) { Class::Equal } else { Class::Table };
        // An index holds offsets, which follow from the rest.
        let is_index = matches!(old.content, Content::Text(_)) && self.members_moved;
        if header == Class::Table
            && content == Class::Equal
            && differences.is_empty()
            && old.name == new.name
            && !is_index
        {
            differences.insert(Aspect::Header, "the same values are written in another way".to_owned());
        }
        for (aspect, phrase) in differences {
            match packaging::cause_of(aspect) {
                Some(cause) => self.packaging.add(cause, name, phrase),
                None => {
                    header = Class::Changed;
                    self.record(Change::new(Kind::File, Action::Changed, name.clone(), phrase));
                }
            }
        }
        let offsets = if are_equal(&old.offsets, &new.offsets) { Class::Equal } else { Class::Moved };
        for (tally, member) in self.tallies.iter_mut().zip([old, new]) {
            member.headers.iter().for_each(|range| tally.add(range, header));
            member.offsets.iter().for_each(|range| tally.add(range, offsets));
            tally.add(&member.stored, content);
        }
    }

    /// Gives the class of the stored bytes.
    fn compare_contents(&mut self, old: &Member, new: &Member, settings_differ: bool) -> Class {
        let [a, b] = self.archives;
        let names = [old, new].map(|member| member.role.as_ref().unwrap_or(&member.name).as_str());
        let stored = [&a.bytes[old.stored.clone()], &b.bytes[new.stored.clone()]];
        let is_counted = usize::from(!old.is_structure && old.kind() == "a file");
        if stored[0] == stored[1] && old.content == new.content {
            self.found.equal_files += is_counted;
            return Class::Equal;
        }
        let [for_a, for_b] = &mut self.context.allowances;
        let [x, y] = match (content(old, stored[0], for_a), content(new, stored[1], for_b)) {
            (Ok(x), Ok(y)) => [x, y],
            (Err(error), _) | (_, Err(error)) => {
                let detail = format!("{error:#}, so only its stored bytes are compared");
                self.record(Change::new(Kind::File, Action::Changed, names[0].to_owned(), detail));
                stored.map(Cow::Borrowed)
            }
        };
        if x == y {
            if !settings_differ && stored[0] != stored[1] {
                self.packaging.add("compression", names[0], "the same content is packed in another way".to_owned());
            }
            self.found.equal_files += is_counted;
            return Class::Table;
        }
        if self.context.files_left == 0 {
            self.found.changes_omitted += 1;
            return Class::Changed;
        }
        self.context.is_one_path = old.name == new.name;
        let inner = self.context.compare(names, &x, &y);
        if !inner.is_only_repacked() {
            self.context.files_left = self.context.files_left.saturating_sub(1);
            self.found.files.push(inner);
            return Class::Changed;
        }
        for cause in inner.causes {
            self.packaging.add(&cause.name, names[0], cause.evidence);
        }
        self.found.equal_files += inner.equal_files.max(is_counted);
        Class::Table
    }

    fn report_unpaired(&mut self, side: usize, member: &Member) {
        let is_empty = member.stored.is_empty() && !matches!(&member.content, Content::Text(text) if !text.is_empty());
        if member.is_structure && is_empty {
            return member.ranges().for_each(|range| self.tallies[side].add(range, Class::Table));
        }
        member.ranges().for_each(|range| self.tallies[side].add(range, Class::Changed));
        let size = if member.stored.is_empty() {
            String::new()
        } else {
            format!(", stored in {}", plural(member.stored.len(), "byte"))
        };
        let role = member.role.as_ref().map(|role| format!(", {role}")).unwrap_or_default();
        let detail = format!("{} only in {}{size}{role}", member.kind(), ["A", "B"][side]);
        self.record(Change::new(Kind::File, [Action::Removed, Action::Added][side], member.name.clone(), detail));
    }

    fn compare_order(&mut self, pairs: &[Match]) {
        let [a, b] = self.archives;
        // An image's members are sorted by their digests.
        let counts = |&(i, j): &Match| {
            !a.members[i].is_structure && (a.members[i].role.is_none() || a.members[i].name == b.members[j].name)
        };
        let listed: Vec<Match> = pairs.iter().copied().filter(counts).collect();
        // A zip's directory has an order of its own.
        let mut stored: Vec<Match> =
            listed.iter().map(|&(i, j)| (a.members[i].stored.start, b.members[j].stored.start)).collect();
        stored.sort();
        let moved = listed.len() - sequence::longest_rising(&listed).len().min(sequence::longest_rising(&stored).len());
        if moved > 0 {
            let swapped = listed.windows(2).find(|pair| pair[1].1 < pair[0].1);
            let example = swapped.map(|pair| {
                format!(", and {} now comes before {}", a.members[pair[1].0].name, a.members[pair[0].0].name)
            });
            self.packaging.add(
                "member-order",
                "",
                format!("{moved} of {} moved{}", plural(listed.len(), "member"), example.unwrap_or_default()),
            );
            // Namesakes are usual in a static library, whose index tells which of them counts.
            if let Some(path) =
                self.archives.into_iter().filter(|it| it.format != "ar").find_map(Archive::contested_path)
            {
                let detail = format!("it decides what is unpacked at {path}");
                self.record(Change::new(Kind::File, Action::Changed, "(order of members)".to_owned(), detail));
            }
        }
    }

    fn record(&mut self, change: Change) {
        match self.found.changes.len() < MOST_CHANGES {
            true => self.found.changes.push(change),
            false => self.found.changes_omitted += 1,
        }
    }

    fn finish(mut self) -> Comparison {
        let [a, b] = self.archives;
        for ((old, new), count) in std::mem::take(&mut self.renamings) {
            let members = if count > 1 { format!(", for {count} members") } else { String::new() };
            self.record(Change::new(Kind::File, Action::Renamed, old.to_owned(), format!("now {new}{members}")));
        }
        if a.format != b.format {
            self.packaging.add("archive-format", "", format!("{} became {}", a.format, b.format));
        }
        let mut found = Comparison { causes: self.packaging.into_causes(), ..self.found };
        sorting::sort_by_key(&mut found.changes, |change| change.action);
        sorting::sort_by_key(&mut found.files, Comparison::rank);
        let map = |(mut tally, archive): (Tally, &Archive)| {
            tally.add_padding(archive.padding);
            tally.into_map(archive.members.iter().map(|member| (member.name.as_str(), member.stored.clone())))
        };
        found.maps = self.tallies.into_iter().zip(self.archives).map(map).collect();
        found
    }
}

fn content<'a>(member: &'a Member, stored: &'a [u8], allowance: &mut usize) -> Result<Cow<'a, [u8]>> {
    match &member.content {
        Content::Stored => Ok(stored.into()),
        Content::Text(text) => Ok(text.as_bytes().into()),
        Content::Unreadable(reason) => bail!("{reason}"),
        Content::Packed { method, crc32, size } => {
            let unpacked = stream::unpack(Some(*method), stored, allowance)?;
            ensure!(unpacked.trailing.is_empty(), "other bytes follow its {} stream", method.name());
            ensure!(rawzip::crc32(&unpacked.content) == *crc32, "its checksum is wrong");
            ensure!(unpacked.content.len() as u64 == *size, "its recorded size is wrong");
            Ok(unpacked.content)
        }
    }
}

/// Two paths up to the last name in which they differ: `a-1/src/x` and `a-2/src/x` give `a-1` and `a-2`.
fn without_common_ending<'a>(mut old: &'a str, mut new: &'a str) -> (&'a str, &'a str) {
    while let (Some(x), Some(y)) = (old.rsplit_once('/'), new.rsplit_once('/'))
        && x.1 == y.1
    {
        (old, new) = (x.0, y.0);
    }
    (old, new)
}
