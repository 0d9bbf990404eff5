//! Gathers how members are packed, as opposed to what they hold, into one line for each cause.

use crate::formats::member::{Aspect, Member};
use crate::sorting;
use moth_report::comparison::Cause;
use moth_report::wording::{in_words, plural};
use std::collections::BTreeMap;

const MOST_NAMED: usize = 3;

#[derive(Default)]
pub struct Packaging {
    /// By the name of the cause: the first evidence, and the other members that show it.
    causes: BTreeMap<String, (String, Vec<String>)>,
}

impl Packaging {
    pub fn add(&mut self, cause: &str, member: &str, evidence: String) {
        match self.causes.get_mut(cause) {
            Some((_, others)) if others.last().is_some_and(|last| last == member) => {}
            Some((_, others)) => others.push(member.to_owned()),
            None if member.is_empty() => drop(self.causes.insert(cause.to_owned(), (evidence, Vec::new()))),
            None => drop(self.causes.insert(cause.to_owned(), (format!("{member}: {evidence}"), Vec::new()))),
        }
    }

    pub fn into_causes(self) -> Vec<Cause> {
        let cause = |(name, (first, mut others)): (String, (String, Vec<String>))| {
            if others.len() > MOST_NAMED {
                others = vec![plural(others.len(), "more member")];
            }
            let evidence = if others.is_empty() { first } else { format!("{first}; also in {}", in_words(others)) };
            Cause { name, evidence }
        };
        self.causes.into_iter().map(cause).collect()
    }
}

/// The name of the cause that a difference in this aspect is, unless it is a real change.
pub fn cause_of(aspect: Aspect) -> Option<&'static str> {
    match aspect {
        Aspect::Nature => None,
        Aspect::Time => Some("member-times"),
        Aspect::Owner => Some("member-owners"),
        Aspect::Mode => Some("member-modes"),
        Aspect::Compression => Some("compression"),
        Aspect::Header => Some("member-headers"),
    }
}

/// How the attributes of two members differ, a phrase for each aspect. Different formats record different things, so
/// unless the formats are `alike`, only a real change comes of an attribute that one of them lacks.
pub fn differences(old: &Member, new: &Member, alike: bool) -> BTreeMap<Aspect, String> {
    let mut phrases = BTreeMap::<Aspect, Vec<String>>::new();
    for key @ (aspect, label) in sorting::union(old.attributes.keys(), new.attributes.keys()) {
        let [x, y] = [old, new].map(|member| member.attributes.get(key).map(String::as_str));
        if x != y && (alike || x.and(y).is_some() || *aspect == Aspect::Nature && label != "type") {
            let phrase = format!("{label} {} became {}", x.unwrap_or("none"), y.unwrap_or("none"));
            phrases.entry(*aspect).or_default().push(phrase);
        }
    }
    // A time is often stored in several forms, and the plain one says it all.
    if let Some(times) = phrases.get_mut(&Aspect::Time)
        && let Some(plain) =
            times.iter().position(|phrase| phrase.starts_with("time ") && !phrase.starts_with("time field"))
    {
        *times = vec![times.swap_remove(plain)];
    }
    let mut joined = BTreeMap::new();
    joined.extend(phrases.into_iter().map(|(aspect, phrases)| (aspect, phrases.join(", "))));
    joined
}
