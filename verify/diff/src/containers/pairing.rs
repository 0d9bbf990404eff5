//! Finds each member's partner in the other archive. As with functions, a wrong pair can hide nothing.

use crate::bytes::hash;
use crate::formats::member::{Archive, Member};
use crate::sequence::Match;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

type Key<'a> = &'a dyn Fn(&Archive, &Member) -> Option<u64>;

/// In the order of `a`. Members of one key pair in their order, as namesakes in a static library should.
pub fn pairs([a, b]: [&Archive; 2]) -> Vec<Match> {
    let (mut partners, mut is_taken) = (vec![None; a.members.len()], vec![false; b.members.len()]);
    let is_one_tree = has_one_top(a) && has_one_top(b);
    // The surest evidence comes first.
    let keys: [Key; 5] = [
        &|_, member| Some(hash(&member.name)),
        &|_, member| member.role.as_ref().map(hash),
        &|_, member| is_one_tree.then(|| hash((below_top(&member.name), member.kind()))),
        &|archive, member| (!member.stored.is_empty()).then(|| hash(&archive.bytes[member.stored.clone()])),
        &|_, member| member.role.is_none().then(|| hash((without_versions(&member.name), member.kind()))),
    ];
    for key in keys {
        let key = |archive, member: &Member| Some((key(archive, member)?, member.is_structure));
        let mut waiting = FxHashMap::<_, VecDeque<usize>>::default();
        for (j, member) in b.members.iter().enumerate().filter(|&(j, _)| !is_taken[j]) {
            key(b, member).into_iter().for_each(|key| waiting.entry(key).or_default().push_back(j));
        }
        for (member, partner) in a.members.iter().zip(&mut partners).filter(|(_, partner)| partner.is_none()) {
            *partner = key(a, member).and_then(|key| waiting.get_mut(&key)?.pop_front());
            partner.iter().for_each(|&j| is_taken[j] = true);
        }
    }
    partners.into_iter().enumerate().filter_map(|(i, j)| Some((i, j?))).collect()
}

/// Whether all lies in one folder, as in a source release.
fn has_one_top(archive: &Archive) -> bool {
    let files = archive.members.iter().filter(|member| !member.is_structure && member.name != "pax_global_header");
    let tops = Vec::from_iter(files.map(|member| member.name.split('/').next()));
    tops.windows(2).all(|pair| pair[0] == pair[1]) && archive.members.iter().any(|member| member.name.contains('/'))
}

fn below_top(name: &str) -> Option<&str> {
    name.split_once('/').map(|(_, rest)| rest)
}

/// A name without what a new version changes in it: numbers after a dash or dot, digests, and the kind of compression.
fn without_versions(name: &str) -> Vec<&str> {
    let is_version = |(index, word): &(usize, &str)| {
        let is_digest = word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_digest || *index > 0 && word.starts_with(|letter: char| letter.is_ascii_digit())
    };
    let words =
        name.split('/').flat_map(|part| part.split(['-', '.', '+', '~']).enumerate()).filter(|word| !is_version(word));
    words.map(|(_, word)| word).filter(|word| !["gz", "bz2", "xz", "zst"].contains(word)).collect()
}
