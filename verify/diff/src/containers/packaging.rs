//! Gathers how members are packed, as opposed to what they hold, into a line for each cause.

use crate::formats::member::{Aspect, Member};
use crate::sorting;
use moth_report::comparison::Cause;
use moth_report::wording::{in_words, plural};
use std::collections::BTreeMap;

const MOST_NAMED: usize = 3;
const MOST_LINES_OF_CAUSE: usize = 10;

#[derive(Default)]
pub struct Packaging {
    /// By the name of the cause.
    causes: BTreeMap<String, Vec<Line>>,
}

struct Line {
    member: String,
    evidence: String,
    /// The other members that show it.
    others: Vec<String>,
}

impl Packaging {
    pub fn add(&mut self, cause: &str, member: &str, evidence: String) {
        let lines = self.causes.entry(cause.to_owned()).or_default();
        // One file that everyone may now write must not pass for one of the many that another umask changed.
        let most = if ["member-modes", "member-owners"].contains(&cause) { MOST_LINES_OF_CAUSE } else { 1 };
        let index = lines.iter().position(|line| line.evidence == evidence).unwrap_or(lines.len().min(most - 1));
        match lines.get_mut(index) {
            Some(line) if line.others.last().is_some_and(|last| last == member) => {}
            Some(line) => line.others.push(member.to_owned()),
            None => lines.push(Line { member: member.to_owned(), evidence, others: Vec::new() }),
        }
    }

    pub fn into_causes(self) -> Vec<Cause> {
        let mut causes = Vec::new();
        for (name, lines) in self.causes {
            for Line { member, evidence, mut others } in lines {
                if others.len() > MOST_NAMED {
                    others = vec![plural(others.len(), "more member")];
                }
                let first = if member.is_empty() { evidence } else { format!("{member}: {evidence}") };
                let evidence = if others.is_empty() { first } else { format!("{first}; also in {}", in_words(others)) };
                causes.push(Cause { name: name.clone(), evidence });
            }
        }
        causes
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
