//! Signs what a report found, as an in-toto statement of SLSA provenance, and checks an artifact against one.

mod envelope;
pub mod keys;

use crate::report::{Artifact, Report, Verdict};
use anyhow::{Context, Result, ensure};
use ed25519_dalek::{SigningKey, VerifyingKey};
use envelope::Envelope;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
const STATEMENT_TYPE: &str = "https://in-toto.io/Statement/v1";
const PREDICATE_TYPE: &str = "https://slsa.dev/provenance/v1";

/// The signed envelope, as JSON.
pub fn attest(report: &Report, key: &SigningKey) -> Result<String> {
    let contradicts = report.comparisons.iter().any(|comparison| comparison.verdict != Verdict::Same);
    ensure!(report.verdict == Verdict::Same && !contradicts, "only a report whose verdict is \"same\" can be attested");
    ensure!(!report.results.is_empty(), "the report lists no results to attest");
    for artifact in report.results.iter().chain(&report.sources).chain(&report.tools) {
        let is_digest = artifact.sha256.len() == 64 && artifact.sha256.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_digest, "the report's digest of {} is not a SHA-256", artifact.name);
    }
    let envelope = Envelope::sign(PAYLOAD_TYPE, &serde_json::to_vec(&statement(report))?, key);
    Ok(serde_json::to_string(&envelope)? + "\n")
}

fn statement(report: &Report) -> Value {
    let describe = |artifact: &Artifact| json!({ "name": artifact.name, "digest": { "sha256": artifact.sha256 } });
    let dependencies: Vec<_> = report.sources.iter().chain(&report.tools).map(describe).collect();
    json!({
        "_type": STATEMENT_TYPE,
        "subject": report.results.iter().map(describe).collect::<Vec<_>>(),
        "predicateType": PREDICATE_TYPE,
        "predicate": {
            "buildDefinition": {
                "buildType": format!("urn:moth-verify:{}:v1", report.command),
                "externalParameters": { "command": report.command },
                "internalParameters": {
                    "finding": report.headline,
                    "shown": report.shown,
                    "stillTrusted": report.trusted,
                    "notes": report.notes,
                },
                "resolvedDependencies": dependencies,
            },
            "runDetails": {
                "builder": { "id": "urn:moth-verify", "version": { "moth-verify": env!("CARGO_PKG_VERSION") } },
            },
        },
    })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Statement {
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
    digest: BTreeMap<String, String>,
}

#[derive(Debug, PartialEq)]
pub enum Check {
    /// The subject's name, and what the signer found.
    Attested {
        name: String,
        finding: String,
    },
    NotSigned,
    NotListed,
}

/// Whether this key vouches for the artifact. An error means that the envelope could not be understood.
pub fn check(envelope: &[u8], key: &VerifyingKey, artifact: &Artifact) -> Result<Check> {
    let envelope = Envelope::from_json(envelope)?;
    let Some(payload) = envelope.verify(key) else { return Ok(Check::NotSigned) };
    ensure!(envelope.payload_type == PAYLOAD_TYPE, "the signed payload is not an in-toto statement");
    let statement: Statement = serde_json::from_slice(&payload).context("the signed statement cannot be read")?;
    ensure!(
        statement.statement_type == STATEMENT_TYPE && statement.predicate_type == PREDICATE_TYPE,
        "the signed statement is not SLSA provenance v1 in an in-toto Statement v1"
    );
    let finding = statement.predicate["buildDefinition"]["internalParameters"]["finding"].as_str().unwrap_or_default();
    let is_artifact =
        |subject: &Subject| subject.digest.get("sha256").is_some_and(|it| it.eq_ignore_ascii_case(&artifact.sha256));
    Ok(match statement.subject.into_iter().find(is_artifact) {
        Some(subject) => Check::Attested { name: subject.name, finding: finding.to_owned() },
        None => Check::NotListed,
    })
}
