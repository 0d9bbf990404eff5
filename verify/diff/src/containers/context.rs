//! What the layers of one comparison share: its limits, and the way down to the next layer.

use crate::formats::stream::MOST_UNPACKED;
use moth_report::comparison::Comparison;
use moth_report::{Artifact, Verdict};

// A report shows this much of all members together, and counts the rest.
const MOST_FILES: usize = 5_000;
const MOST_ROWS: usize = 100_000;

type Explain = fn(&mut Context, &[u8], &[u8]) -> Comparison;

pub struct Context {
    explain: Explain,
    pub depth: usize,
    /// Whether the two have one path in their archives or folders.
    pub is_one_path: bool,
    /// How many more bytes of each file may be unpacked.
    pub allowances: [usize; 2],
    pub files_left: usize,
    rows_left: usize,
}

impl Context {
    pub fn new(explain: Explain, is_one_path: bool) -> Context {
        Context {
            explain,
            depth: 0,
            is_one_path,
            allowances: [MOST_UNPACKED; 2],
            files_left: MOST_FILES,
            rows_left: MOST_ROWS,
        }
    }

    /// Explains two byte strings that differ, one layer further down.
    pub fn explain(&mut self, a: &[u8], b: &[u8]) -> Comparison {
        self.depth += 1;
        let mut found = (self.explain)(self, a, b);
        self.depth -= 1;
        let is_leaf = found.container.is_empty();
        for hunk in
            found.changes.iter_mut().chain(&mut found.tables).flat_map(|change| &mut change.hunks).filter(|_| is_leaf)
        {
            hunk.rows_omitted += hunk.rows.len().saturating_sub(self.rows_left);
            hunk.rows.truncate(self.rows_left);
            self.rows_left -= hunk.rows.len();
        }
        found
    }

    /// The same for two members, which get their names and digests.
    pub fn compare(&mut self, names: [&str; 2], a: &[u8], b: &[u8]) -> Comparison {
        let (old, new) = (Artifact::of(names[0], a), Artifact::of(names[1], b));
        Comparison { verdict: Verdict::Different, a: old, b: new, ..self.explain(a, b) }
    }
}
