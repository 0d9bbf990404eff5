//! What a comparison found, as it is saved in JSON reports. `docs/reports.md` describes each field.

use crate::artifact::{Artifact, Verdict};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Two files or two folders, and how they differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// Decided by the bytes alone. Every other field only explains it.
    pub verdict: Verdict,
    pub a: Artifact,
    pub b: Artifact,
    pub first_difference: Option<Place>,
    /// Every run of differing bytes, where the files have one size and the runs are few.
    pub edits: Vec<Place>,
    pub causes: Vec<Cause>,
    pub changes: Vec<Change>,
    pub changes_omitted: usize,
    /// Changes in what describes the code: symbols, unwind data, debugging data, the build id.
    pub tables: Vec<Change>,
    pub moved: Moved,
    /// The map of `a`, then that of `b`.
    pub maps: Vec<FileMap>,
    pub notes: Vec<String>,
    /// For an archive or a compressed file, its format: `tar in xz`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub container: String,
    /// For a compressed file, the maps of what it unpacks to.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unpacked_maps: Vec<FileMap>,
    /// For folders and archives: the files that both have, and that differ.
    pub files: Vec<Comparison>,
    pub equal_files: usize,
    /// Whether `a` and `b` are two names for one file or folder, so that the comparison shows nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub with_itself: bool,
}

impl Comparison {
    /// Whether two containers hold the same, and differ only in how it is packed.
    pub fn is_only_repacked(&self) -> bool {
        let is_empty = self.changes.is_empty() && self.changes_omitted == 0 && self.tables.is_empty();
        !self.container.is_empty() && is_empty && self.files.is_empty() && self.moved == Moved::default()
    }

    /// Whether a real change is listed, here or in any file within.
    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty() || self.changes_omitted > 0 || self.files.iter().any(Self::has_changes)
    }

    /// The files that differ, at any depth, each after the archive that holds it, and with its path through them.
    pub fn all_files(&self) -> Vec<(String, &Comparison)> {
        let mut all = Vec::new();
        for file in &self.files {
            all.push((file.a.name.clone(), file));
            all.extend(file.all_files().into_iter().map(|(path, inner)| (format!("{}/{path}", file.a.name), inner)));
        }
        all
    }

    /// Where a file stands in a report: those with changed functions come first, and those with no real change last.
    pub fn rank(&self) -> (bool, bool) {
        (self.has_same_functions(), !self.has_changes())
    }

    /// Whether no function or symbol is listed as changed, here or in any file within.
    pub fn has_same_functions(&self) -> bool {
        self.changes.iter().all(|change| change.kind > Kind::Function)
            && self.files.iter().all(Self::has_same_functions)
    }

    /// Whether both are programs, or hold programs, whose instructions and symbols agree. Their data may differ.
    pub fn has_same_code(&self) -> bool {
        self.verdict != Verdict::Unknown
            && self.changes_omitted == 0
            && self.changes.iter().all(Change::spares_code)
            && self.files.iter().all(Comparison::has_same_code)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub offset: usize,
    pub size: usize,
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Span {
        Span { offset: range.start, size: range.len() }
    }
}

/// Some bytes of a file, and what lies there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Place {
    pub offset: usize,
    pub size: usize,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cause {
    pub name: String,
    pub evidence: String,
}

/// In the order in which a report lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// A symbol that both files export or import, but with another target, version or binding.
    Symbol,
    Function,
    Object,
    Data,
    Header,
    Import,
    Export,
    Bytes,
    File,
    SourcePositions,
    Table,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Action {
    Changed,
    Added,
    Removed,
    Renamed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub kind: Kind,
    pub action: Action,
    pub name: String,
    pub detail: String,
    pub hunks: Vec<Hunk>,
    pub hunks_omitted: usize,
}

impl Change {
    /// Whether it is one of data alone. Stripping changes an object's section headers, so their flags are told apart.
    pub fn spares_code(&self) -> bool {
        match self.kind {
            Kind::Object | Kind::Data | Kind::SourcePositions => true,
            Kind::Header => self.name == "section headers",
            _ => false,
        }
    }

    pub fn new(kind: Kind, action: Action, name: String, detail: String) -> Change {
        Change { kind, action, name, detail, hunks: Vec::new(), hunks_omitted: 0 }
    }
}

/// One stretch of `a` that became one stretch of `b`. Either may be empty, or missing with its whole function.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hunk {
    pub a: Option<Span>,
    pub b: Option<Span>,
    pub note: String,
    pub rows: Vec<Row>,
    pub rows_omitted: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    /// False for a row that is only context.
    pub changed: bool,
    pub a: Option<Line>,
    pub b: Option<Line>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    pub offset: usize,
    pub text: String,
}

/// What was set aside.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Moved {
    pub functions: usize,
    pub objects: usize,
    /// Operands, pointers and table entries whose bytes differ, and which still refer to the same thing.
    pub references: usize,
    /// Headers and table entries that differ only in an offset, a size or an index.
    pub layout_entries: usize,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FileMap {
    pub regions: Vec<Place>,
    /// The file in equal parts, a character each: `.` equal, `m` moved, `t` a table's change, `c` a real change.
    pub cells: String,
    pub bytes: Account,
}

/// Every byte of a file is counted exactly once.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Account {
    pub equal: usize,
    pub padding: usize,
    pub moved: usize,
    pub tables: usize,
    pub changed: usize,
}

impl Account {
    pub fn total(&self) -> usize {
        [self.equal, self.padding, self.moved, self.tables, self.changed].into_iter().fold(0, usize::saturating_add)
    }
}
