//! Checks an artifact against a bundle of envelopes: do enough of the given keys vouch for it?

use super::{envelope::Envelope, statement::Statement};
use anyhow::Result;
use ed25519_dalek::VerifyingKey;
use moth_report::wording::{in_words, plural};

pub struct Signer {
    pub name: String,
    pub key: VerifyingKey,
}

pub struct Policy {
    pub signers: Vec<Signer>,
    /// How many different keys must vouch. By default, all.
    pub threshold: Option<usize>,
    /// The one kind of check that counts.
    pub required: Option<String>,
}

/// The file or folder in question.
pub struct Candidate {
    pub name: String,
    pub sha256: String,
    /// For a folder, the digest that version 1 gave it, which leaves permissions out.
    pub sha256_of_contents: Option<String>,
}

pub struct Outcome {
    pub is_good: bool,
    /// The verdict first.
    pub lines: Vec<String>,
}

/// What one key says, in a sentence.
struct Testimony {
    vouches: bool,
    sentence: String,
    warnings: Vec<String>,
}

/// An error means that the bundle could not be understood.
pub fn check(bundle_name: &str, bundle: &[u8], policy: &Policy, candidate: &Candidate) -> Result<Outcome> {
    let (envelopes, unread) = Envelope::read_bundle(bundle)?;
    envelopes.iter().try_for_each(Envelope::check_limits)?;
    let (mut testimonies, mut notes) = (Vec::new(), Vec::new());
    for (index, signer) in policy.signers.iter().enumerate() {
        match policy.signers[..index].iter().find(|earlier| earlier.key == signer.key) {
            Some(earlier) => {
                notes.push(format!("{} is the same key as {}, and counts once", signer.name, earlier.name))
            }
            None => testimonies.push(testimony(signer, bundle_name, &envelopes, policy, candidate)?),
        }
    }
    notes.extend(
        unread.iter().take(10).map(|line| format!("line {line} of {bundle_name} is no envelope, and was skipped")),
    );

    let needed = policy.threshold.unwrap_or(testimonies.len()).max(1);
    let count = testimonies.iter().filter(|testimony| testimony.vouches).count();
    let is_good = count >= needed;
    let verdict = if is_good { "good" } else { "FAILED" };
    let is_alone = testimonies.len() == 1 && needed == 1;
    let mut lines = Vec::new();
    if !is_alone {
        let keys = plural(testimonies.len(), "key");
        lines.push(format!("{verdict}: {} is attested by {count} of {keys}, and needs {needed}", candidate.name));
    }
    for Testimony { sentence, warnings, .. } in testimonies {
        lines.push(if is_alone { format!("{verdict}: {sentence}") } else { format!("  {sentence}") });
        lines.extend(warnings.iter().map(|warning| format!("    {warning}")));
    }
    lines.extend(notes.iter().map(|note| format!("  {note}")));
    Ok(Outcome { is_good, lines })
}

fn testimony(
    signer: &Signer,
    bundle: &str,
    envelopes: &[Envelope],
    policy: &Policy,
    candidate: &Candidate,
) -> Result<Testimony> {
    let (key, artifact) = (&signer.name, &candidate.name);
    let mut statements = Vec::new();
    let mut is_signed = false;
    for envelope in envelopes {
        let Some(payload) = envelope.verify(&signer.key) else { continue };
        is_signed = true;
        match Statement::read(&envelope.payload_type, &payload) {
            Ok(statement) => statements.push(statement),
            Err(error) if envelopes.len() == 1 => return Err(error),
            // A bundle may hold attestations of other sorts too.
            Err(_) => {}
        }
    }
    let mut other_kinds = Vec::new();
    for statement in &statements {
        let old_digest = candidate.sha256_of_contents.as_ref().filter(|_| statement.is_of_version_1());
        let Some(name) = statement.name_of(old_digest.unwrap_or(&candidate.sha256)) else { continue };
        let kind = describe(statement.kind());
        if policy.required.is_some() && policy.required.as_deref() != statement.kind() {
            other_kinds.extend((!other_kinds.contains(&kind)).then_some(kind));
            continue;
        }
        let sentence = format!("{key} attests {artifact} as {name}, by {kind}. {}", statement.finding());
        let mut warnings: Vec<String> = statement.warnings().map(str::to_owned).collect();
        warnings
            .extend(old_digest.map(|_| "This attestation is of version 1, and does not cover permissions.".to_owned()));
        return Ok(Testimony { vouches: true, sentence, warnings });
    }
    let sentence = match &policy.required {
        _ if !is_signed => format!("{bundle} was changed, or was not signed with {key}"),
        Some(required) if !other_kinds.is_empty() => {
            format!("{key} attests {artifact} only by {}, and {required} is required", in_words(other_kinds))
        }
        _ => format!("{bundle} does not list {artifact} (sha256 {}) under {key}", candidate.sha256),
    };
    Ok(Testimony { vouches: false, sentence, warnings: Vec::new() })
}

fn describe(kind: Option<&str>) -> &'static str {
    match kind {
        Some("ddc") => "ddc (diverse double-compiling)",
        Some("repro") => "repro (a reproduced build)",
        Some("chain") => "chain (a comparison of files that a script built)",
        Some("diff") => "diff (a comparison of two files, with nothing built)",
        _ => "a check that is not moth-verify's",
    }
}
