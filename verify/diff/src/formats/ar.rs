//! `ar` archives, GNU's and BSD's: static libraries and Debian packages.

use super::member::{Archive, Aspect, Content, Member};
use crate::sorting;
use anyhow::{Result, ensure};
use moth_report::wording::name_of;
use object::read::archive::ArchiveFile;
use rustc_hash::FxHashMap;

const HEADER_SIZE: usize = 60;
/// All members may share one name, which is read anew for each.
const LONGEST_NAME: usize = 4096;

pub fn read(bytes: &[u8]) -> Option<Archive<'_>> {
    bytes.starts_with(&object::archive::MAGIC).then(|| Archive::read("ar", bytes, members))
}

fn members(archive: &mut Archive) -> Result<()> {
    let bytes = archive.bytes;
    let file = ArchiveFile::parse(bytes)?;
    let (mut names, mut namesakes) = (FxHashMap::default(), FxHashMap::<String, usize>::default());
    let (mut first, mut outcome) = (None, Ok(()));
    for entry in file.members() {
        outcome = entry.map_err(anyhow::Error::from).and_then(|entry| {
            ensure!(entry.name().len() <= LONGEST_NAME, "a name is longer than the limit of {LONGEST_NAME} bytes");
            let (start, size) = entry.file_range();
            // BSD puts a long name between the header and the content.
            let header = entry
                .header()
                .map_or(start as usize, |header| std::ptr::from_ref(header).addr() - bytes.as_ptr().addr());
            let mut member = Member::new(entry.name(), header..start as usize, start as usize..(start + size) as usize);
            entry.date().into_iter().for_each(|seconds| member.set_time(seconds));
            entry.mode().into_iter().for_each(|mode| member.set_permissions(mode));
            member.set_owner("owner", format!("{}:{}", entry.uid().unwrap_or(0), entry.gid().unwrap_or(0)));
            first.get_or_insert(header);
            let count = namesakes.entry(member.name.clone()).or_default();
            *count += 1;
            let number = if *count > 1 { format!(", number {count}") } else { String::new() };
            names.insert(header as u64, member.name.clone() + &number);
            archive.add(member)
        });
        if outcome.is_err() {
            break;
        }
    }
    // The symbol index and the long names come first. A linker takes the first member that the index gives for a name.
    let start = object::archive::MAGIC.len();
    let mut index = Member::structure("symbol index", 0..first.unwrap_or(start), 0..0);
    let (mut lines, mut room) = (Vec::new(), 16 * bytes.len());
    for symbol in file.symbols().ok().flatten().into_iter().flatten().map_while(Result::ok) {
        let member = names.get(&symbol.offset().0).map_or("no member", String::as_str);
        let Some(left) = room.checked_sub(symbol.name().len() + member.len()) else { break };
        room = left;
        lines.push((name_of(symbol.name()), member));
    }
    sorting::sort_by(&mut lines, |a, b| a.0.cmp(&b.0));
    index.content = Content::Text(lines.iter().map(|(symbol, member)| format!("{symbol} in {member}\n")).collect());
    if matches!(file.symbols(), Ok(Some(_)))
        && let Some(header) = bytes.get(start..start + HEADER_SIZE)
    {
        index.set(Aspect::Time, "time", name_of(header[16..28].trim_ascii()));
    }
    archive.add(index).and(outcome)
}
