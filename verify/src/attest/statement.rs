//! The payload of an attestation: an in-toto Statement v1, whose predicate is SLSA provenance v1.

use anyhow::{Context, Result, ensure};
use moth_report::{Artifact, Report};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE: &str = "https://slsa.dev/provenance/v1";

pub fn dependencies(report: &Report) -> impl Iterator<Item = &Artifact> {
    report.sources.iter().chain(&report.tools).chain(report.base.iter().map(|used| &used.file))
}

pub fn of(report: &Report) -> Value {
    let describe = |artifact: &Artifact| json!({ "name": artifact.name, "digest": { "sha256": artifact.sha256 } });
    json!({
        "_type": STATEMENT_TYPE,
        "subject": report.results.iter().map(describe).collect::<Vec<_>>(),
        "predicateType": PREDICATE_TYPE,
        "predicate": {
            "buildDefinition": {
                "buildType": format!("urn:moth-verify:{}:v1", report.command),
                "externalParameters": {
                    "command": report.command,
                    "recipe": report.recipe,
                    "commands": report.build_command,
                },
                "internalParameters": {
                    "reportVersion": report.version,
                    "finding": report.headline,
                    "warnings": report.warnings,
                    "shown": report.shown,
                    "stillTrusted": report.trusted,
                    "varied": report.varied,
                    "notVaried": report.not_varied,
                    "notes": report.notes,
                },
                "resolvedDependencies": dependencies(report).map(describe).collect::<Vec<_>>(),
            },
            "runDetails": {
                "builder": { "id": "urn:moth-verify", "version": { "moth-verify": env!("CARGO_PKG_VERSION") } },
            },
        },
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    #[serde(rename = "_type")]
    statement_type: String,
    predicate_type: String,
    subject: Vec<Subject>,
    #[serde(default)]
    predicate: Value,
}

#[derive(Deserialize)]
struct Subject {
    #[serde(default)]
    name: String,
    #[serde(default)]
    digest: BTreeMap<String, String>,
}

impl Statement {
    pub fn read(payload_type: &str, payload: &[u8]) -> Result<Statement> {
        ensure!(payload_type == PAYLOAD_TYPE, "the signed payload is not an in-toto statement");
        let statement: Statement = serde_json::from_slice(payload).context("the signed statement cannot be read")?;
        ensure!(
            statement.statement_type == STATEMENT_TYPE && statement.predicate_type == PREDICATE_TYPE,
            "the signed statement is not SLSA provenance v1 in an in-toto Statement v1"
        );
        Ok(statement)
    }

    /// The name of the subject that has this digest.
    pub fn name_of(&self, sha256: &str) -> Option<&str> {
        let has_digest =
            |subject: &&Subject| subject.digest.get("sha256").is_some_and(|it| it.eq_ignore_ascii_case(sha256));
        self.subject.iter().find(has_digest).map(|subject| subject.name.as_str())
    }

    /// The command of `moth-verify` whose report this is, if it is one.
    pub fn kind(&self) -> Option<&str> {
        self.predicate["buildDefinition"]["buildType"].as_str()?.strip_prefix("urn:moth-verify:")?.strip_suffix(":v1")
    }

    pub fn is_of_version_1(&self) -> bool {
        self.kind().is_some() && self.parameter("reportVersion").as_u64().is_none_or(|version| version == 1)
    }

    pub fn finding(&self) -> &str {
        self.parameter("finding").as_str().unwrap_or_default()
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.parameter("warnings").as_array().into_iter().flatten().filter_map(Value::as_str)
    }

    fn parameter(&self, name: &str) -> &Value {
        &self.predicate["buildDefinition"]["internalParameters"][name]
    }
}
