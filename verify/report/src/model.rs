//! The fields of a report, as they are saved in JSON. `docs/reports.md` describes each.
//!
//! A field that older reports lack is left out where it is empty, so that they are saved again as they were.

use crate::artifact::{Artifact, Verdict};
use crate::comparison::Comparison;
use serde::{Deserialize, Serialize};

pub const FORMAT: &str = "moth-verify-report";
pub const VERSION: u32 = 2;

/// One row of the chain: each step was built by the one before it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Arm {
    pub name: String,
    pub steps: Vec<Artifact>,
}

/// Something that `repro` varied and how, or could not vary and why.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Variation {
    pub name: String,
    pub detail: String,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub format: String,
    pub version: u32,
    pub command: String,
    pub verdict: Verdict,
    pub headline: String,
    pub shown: Vec<String>,
    pub trusted: Vec<String>,
    pub notes: Vec<String>,
    pub sources: Vec<Artifact>,
    pub tools: Vec<Artifact>,
    pub results: Vec<Artifact>,
    pub chain: Vec<Arm>,
    pub causes: Vec<String>,
    pub varied: Vec<Variation>,
    pub not_varied: Vec<Variation>,
    pub comparisons: Vec<Comparison>,
    /// What weakens the verdict. It stands right under the headline, and in an attestation.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// From `ddc`: the text of the recipe, or the name of a built-in one.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub recipe: String,
    /// From `repro`: the build's program and arguments.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub build_command: Vec<String>,
    /// The machine's programs and libraries that the builds were seen to use.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub base: Vec<Used>,
    /// The other files that they read outside the source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files_read: Vec<String>,
}

/// A part of the trusted base.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Used {
    #[serde(flatten)]
    pub file: Artifact,
    /// Whether it was run, or else loaded or linked.
    pub is_program: bool,
    /// From `ddc`: the arms that used it, and whether that is all of them.
    pub arms: Vec<String>,
    pub shared: bool,
}

impl Report {
    pub fn new(command: &str, verdict: Verdict, headline: impl Into<String>) -> Report {
        Report {
            format: FORMAT.to_owned(),
            version: VERSION,
            command: command.to_owned(),
            verdict,
            headline: headline.into(),
            ..Report::default()
        }
    }
}
