//! What a comparison found, as it is saved in JSON reports. `docs/reports.md` describes each field.

use crate::report::{Artifact, Verdict};
use serde::{Deserialize, Serialize};

/// Two files or two folders, and how they differ.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// Decided by the bytes alone. Every other field only explains it.
    pub verdict: Verdict,
    pub a: Artifact,
    pub b: Artifact,
}
