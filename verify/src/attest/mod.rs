//! Signs what a report found, as an in-toto statement of SLSA provenance, and checks an artifact against such.

pub mod check;
mod envelope;
pub mod keys;
mod statement;

use anyhow::{Result, bail, ensure};
use ed25519_dalek::SigningKey;
use envelope::Envelope;
use moth_report::{Report, Verdict};

/// The signed envelope, as one line of JSON.
pub fn attest(report: &Report, key: &SigningKey) -> Result<String> {
    let contradicts = report.comparisons.iter().any(|comparison| comparison.verdict != Verdict::Same);
    ensure!(report.verdict == Verdict::Same && !contradicts, "only a report whose verdict is \"same\" can be attested");
    ensure!(!report.results.is_empty(), "the report lists no results to attest");
    if let Some(reason) = why_it_shows_nothing(report) {
        bail!("the report shows nothing, so it cannot be attested: {reason}");
    }
    for artifact in report.results.iter().chain(statement::dependencies(report)) {
        let is_digest = artifact.sha256.len() == 64 && artifact.sha256.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_digest, "the report's digest of {} is not a SHA-256", artifact.name);
    }
    let envelope = Envelope::sign(statement::PAYLOAD_TYPE, &serde_json::to_vec(&statement::of(report))?, key);
    Ok(serde_json::to_string(&envelope)? + "\n")
}

/// A check that could not have failed is no evidence.
fn why_it_shows_nothing(report: &Report) -> Option<&'static str> {
    // Version 1 does not say whether two files are one, but their names do.
    let is_one_name = |a: &str, b: &str| a.trim_start_matches("./") == b.trim_start_matches("./");
    let compares_two = report
        .comparisons
        .iter()
        .any(|it| !it.with_itself && (report.version > 1 || !is_one_name(&it.a.name, &it.b.name)));
    match report.command.as_str() {
        "diff" => (!compares_two).then_some("it compares a file with itself"),
        "repro" => (report.varied.is_empty() && !compares_two).then_some("nothing was varied between the builds"),
        "ddc" | "chain" => None,
        _ => Some("it comes from no known command"),
    }
}
