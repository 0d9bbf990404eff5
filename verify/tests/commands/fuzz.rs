//! Seeded edits of valid recipes, reports and envelopes. `MOTH_FUZZ_RUNS` sets how many of each.

use crate::attest::attested;
use crate::ddc::{RECIPE, audit};
use moth_report::{Artifact, Report, Verdict};
use moth_verify::attest::check::{Candidate, Policy, Signer, check};
use moth_verify::attest::{attest, keys};
use moth_verify::ddc::recipe::Recipe;
use serde_json::Value;
use std::path::Path;

const WORDS: [&str; 16] = [
    "\"",
    "'''",
    "[",
    "]",
    "{",
    "}",
    "\n",
    "\r",
    "\\u0000",
    "é\u{202e}",
    "null",
    "-1",
    "0",
    "18446744073709551615",
    "1e999",
    "..",
];

fn edits(valid: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let runs = std::env::var("MOTH_FUZZ_RUNS").map_or(300, |runs| runs.parse().unwrap());
    (0..runs).map(|seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut bytes = valid.to_vec();
        for _ in 0..random.usize(1..4) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..12));
            let word = WORDS[random.usize(..WORDS.len())].as_bytes();
            let (range, new) = match random.u8(..6) {
                0 => (start..end, Vec::new()),
                1 => (start..end, word.to_vec()),
                2 => (start..start, word.repeat(random.usize(1..300))),
                3 => (start..start, bytes[start..end].to_vec()),
                4 => (start..end.min(start + 1), vec![random.u8(..)]),
                _ => (number_after(&bytes, start), word.to_vec()),
            };
            bytes.splice(range, new);
        }
        bytes
    })
}

fn number_after(bytes: &[u8], from: usize) -> std::ops::Range<usize> {
    let start = (from..bytes.len()).find(|&at| bytes[at] == b' ' && bytes.get(at + 1).is_some_and(u8::is_ascii_digit));
    let start = start.map_or(from, |space| space + 1);
    start..start + bytes[start..].iter().take_while(|byte| byte.is_ascii_digit()).count()
}

#[test]
fn a_recipe_is_read_or_refused_with_a_line() {
    for bytes in edits(RECIPE.as_bytes()) {
        if let Err(error) = Recipe::parse(&String::from_utf8_lossy(&bytes), Path::new("r")) {
            let message = error.to_string();
            assert!(message.split(':').nth(1).is_some_and(|line| line.parse::<u32>().is_ok()), "{message}");
        }
    }
}

#[test]
fn a_report_that_is_read_is_shown_and_signed_only_if_same() {
    let toy = attested();
    let key = keys::read_private(&toy.path("key")).unwrap();
    let same = toy.read("report.json");
    audit(&toy, &["foreign"]);
    let different = toy.read("report.json");
    for report in edits(same.as_bytes()).chain(edits(different.as_bytes())).flat_map(|json| Report::from_json(&json)) {
        assert!(!report.to_string().contains(['\r', '\0', '\u{202e}']));
        assert!(attest(&report, &key).is_err() || report.verdict == Verdict::Same);
    }
}

#[test]
fn an_envelope_passes_only_with_its_own_payload() {
    let toy = attested();
    let key = keys::read_public(&toy.path("key.pub")).unwrap();
    let policy = Policy { signers: vec![Signer { name: String::new(), key }], threshold: None, required: None };
    let sha256 = Artifact::of("", toy.read("suspect").as_bytes()).sha256;
    let artifact = Candidate { name: String::new(), sha256, sha256_of_contents: None };
    let valid = toy.read("signed.json");
    let signed_part = |json: &[u8]| {
        serde_json::from_slice::<Value>(json).map(|it| [it["payload"].clone(), it["payloadType"].clone()])
    };
    for json in edits(valid.as_bytes()) {
        if let (Ok(true), Ok(part)) = (check("", &json, &policy, &artifact).map(|it| it.is_good), signed_part(&json)) {
            assert_eq!(part, signed_part(valid.as_bytes()).unwrap());
        }
    }
}
