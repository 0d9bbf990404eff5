//! Reports as text for a terminal.

use super::{Report, Verdict};
use crate::diff::Comparison;
use std::fmt::{self, Display, Formatter};

/// Spells out the characters that could steer a terminal or reorder a line.
pub fn printable(text: &str) -> String {
    text.escape_debug().to_string()
}

pub(super) fn headline(comparison: &Comparison) -> String {
    let relation = if comparison.verdict == Verdict::Same { "are the same" } else { "differ" };
    format!("{} and {} {relation}", comparison.a.name, comparison.b.name)
}

impl Display for Report {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}", printable(&self.headline))
    }
}

impl Display for Comparison {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        writeln!(out, "{}", printable(&headline(self)))
    }
}
