use crate::ddc::{audit, toy};
use crate::scratch::{Run, Scratch, has};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;

/// The toy, audited and attested with a new key.
pub fn attested() -> Scratch {
    let toy = toy();
    audit(&toy, &["suspect"]).expect(0, "same");
    toy.run(&["keygen", "-o", "key"]).expect(0, "key.pub");
    attest(&toy, "key").expect(0, "wrote signed.json");
    toy
}

fn attest(toy: &Scratch, key: &str) -> Run {
    toy.run(&["attest", "report.json", "--key", key, "-o", "signed.json"])
}

fn check(toy: &Scratch, key: &str, artifact: &str) -> Run {
    toy.run(&["check", "signed.json", "--key", key, artifact])
}

#[test]
fn a_changed_artifact_key_or_payload_fails() {
    let toy = attested();
    check(&toy, "key.pub", "suspect").expect(0, "good");
    check(&toy, "key.pub", "foreign").expect(1, "does not list foreign");
    check(&toy, "key.pub", "first").expect(1, "does not list first");
    toy.run(&["keygen", "-o", "other"]);
    check(&toy, "other.pub", "suspect").expect(1, "not signed with other.pub");
    let mut envelope: Value = serde_json::from_str(&toy.read("signed.json")).unwrap();
    let payload = String::from_utf8(BASE64_STANDARD.decode(envelope["payload"].as_str().unwrap()).unwrap()).unwrap();
    envelope["payload"] = BASE64_STANDARD.encode(payload.replace("toycc", "other")).into();
    toy.write("signed.json", envelope.to_string());
    check(&toy, "key.pub", "suspect").expect(1, "was changed");
}

#[test]
fn only_a_verdict_of_same_is_attested() {
    let toy = attested();
    let signed = toy.read("signed.json");
    for suspect in ["foreign", "missing"] {
        audit(&toy, &[suspect]);
        attest(&toy, "key").expect(2, "only a report whose verdict is");
    }
    assert_eq!(toy.read("signed.json"), signed);
}

#[test]
fn keys_are_private_and_never_replaced_or_mixed_up() {
    let toy = attested();
    assert_eq!(toy.path("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    toy.run(&["keygen", "-o", "key"]).expect(2, "never replaced");
    toy.run(&["attest", "report.json", "--key", "key", "-o", "key"]).expect(2, "it is an input");
    attest(&toy, "key.pub").expect(2, "not a private");
    check(&toy, "key", "suspect").expect(2, "not a public");
    toy.write("pasted.pub", format!("\u{feff}\r\n{}\r\n", toy.read("key.pub").replace('\n', " \r\n")));
    check(&toy, "pasted.pub", "suspect").expect(0, "good");
}

#[test]
fn an_independent_implementation_verifies_it() {
    if has("python3 -c 'import cryptography'") {
        let toy = attested();
        toy.write("verify.py", include_str!("../verify_attestation.py"));
        toy.shell("python3 verify.py signed.json key.pub suspect");
        toy.shell("if python3 verify.py signed.json key.pub foreign 2>/dev/null; then exit 1; fi");
        let load_private_key = r#"python3 -c 'from cryptography.hazmat.primitives.serialization import *
load_pem_private_key(open("key", "rb").read(), None)'"#;
        toy.shell(load_private_key);
    }
}

#[test]
fn files_of_version_1_are_still_read() {
    let toy = attested();
    toy.write("report.json", include_str!("../stored/report-v1.json"));
    attest(&toy, "key").expect(0, "wrote");
    check(&toy, "key.pub", "suspect").expect(0, "good");
    toy.write("signed.json", include_str!("../stored/attestation-v1.json"));
    toy.write("stored.pub", include_str!("../stored/key.pub"));
    check(&toy, "stored.pub", "suspect").expect(0, "good");
}
