use crate::ddc::{audit, toy};
use crate::scratch::{Run, Scratch, has};
use base64::prelude::{BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD, Engine};
use moth_report::Artifact;
use serde_json::{Value, json};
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
fn an_envelope_with_countless_signatures_is_refused() {
    let toy = attested();
    let mut envelope: Value = serde_json::from_str(&toy.read("signed.json")).unwrap();
    for (count, status, words) in [(100, 0, "good"), (101, 2, "limit of 100 signatures")] {
        envelope["signatures"] = vec![envelope["signatures"][0].clone(); count].into();
        toy.write("signed.json", envelope.to_string());
        check(&toy, "key.pub", "suspect").expect(status, words);
    }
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

#[test]
fn a_folder_attested_by_version_1_is_still_checked_and_a_new_one_covers_permissions() {
    let scratch = Scratch::new();
    scratch.shell("mkdir -p a/sub; echo one >a/sub/file; ln -s sub a/link; cp -a a b");
    scratch.run(&["keygen", "-o", "key"]);
    scratch.write("signed.json", include_str!("../stored/folder-attestation-v1.json"));
    scratch.write("stored.pub", include_str!("../stored/folder-key.pub"));
    check(&scratch, "stored.pub", "a").expect(0, "does not cover permissions");
    scratch.write("report.json", include_str!("../stored/folder-report-v1.json"));
    attest(&scratch, "key").expect(0, "wrote");
    check(&scratch, "key.pub", "a").expect(0, "does not cover permissions");
    scratch.shell("cp -a a c; echo two >c/sub/file");
    check(&scratch, "key.pub", "c").expect(1, "does not list c");

    scratch.run(&["diff", "a", "b", "--json", "report.json"]).expect(0, "same");
    attest(&scratch, "key").expect(0, "wrote");
    check(&scratch, "key.pub", "b").expect(0, "by diff");
    scratch.shell("chmod u+s b/sub/file");
    check(&scratch, "key.pub", "b").expect(1, "does not list b");
}

#[test]
fn a_report_that_shows_nothing_is_refused() {
    let scratch = Scratch::new();
    scratch.shell("echo a >file; ln -s file link; ln file twin; cp file copy");
    scratch.run(&["keygen", "-o", "key"]);
    for other in ["file", "./file", "link", "twin"] {
        scratch.run(&["diff", "file", other, "--json", "report.json"]).expect(0, "shows nothing");
        attest(&scratch, "key").expect(2, "a file with itself");
    }
    let mut report: Value = serde_json::from_str(include_str!("../stored/report-v1.json")).unwrap();
    report["command"] = "repro".into();
    scratch.write("report.json", report.to_string());
    attest(&scratch, "key").expect(2, "nothing was varied");
    assert!(!scratch.path("signed.json").exists());
}

/// `ann` and `bob` attest a ddc of the file, and `cat` a repro, each twice, in `bundle`. `dan` attests nothing.
fn group() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("file", "a");
    let mut report: Value = serde_json::from_str(include_str!("../stored/report-v1.json")).unwrap();
    report["results"][0]["sha256"] = Artifact::of("", b"a").sha256.into();
    report["varied"] = json!([{ "name": "time", "detail": "a year later" }]);
    report["warnings"] = json!(["The network was not watched."]);
    for (signer, command) in [("ann", "ddc"), ("bob", "ddc"), ("cat", "repro")] {
        report["command"] = command.into();
        scratch.write("report.json", report.to_string());
        scratch.run(&["keygen", "-o", signer]);
        attest(&scratch, signer).expect(0, "wrote");
        scratch.shell("cat signed.json signed.json >>bundle");
    }
    scratch.run(&["keygen", "-o", "dan"]);
    scratch
}

#[test]
fn enough_different_keys_must_attest_the_required_kind() {
    let scratch = group();
    scratch.write("again.pub", format!("Here is my key:\n{}-- \nAnn", scratch.read("ann.pub")));
    for (words, status, message) in [
        ("bundle --key ann.pub bob.pub cat.pub file", 0, "3 of 3 keys"),
        ("bundle --key ann.pub --key dan.pub file", 1, "not signed with dan.pub"),
        ("bundle --key ann.pub bob.pub dan.pub --threshold 2 file", 0, "2 of 3 keys"),
        ("bundle --key ann.pub dan.pub --threshold 2 file", 1, "1 of 2 keys"),
        ("bundle --key ann.pub again.pub --threshold 2 file", 1, "again.pub is the same key as ann.pub"),
        ("bundle --key ann.pub cat.pub --require ddc file", 1, "only by repro"),
        ("bundle --require repro --key cat.pub file", 0, "by repro"),
        ("--key ann.pub bundle file", 0, "The network was not watched."),
        ("bundle --key ann.pub bob.pub --threshold 1 report.json", 1, "does not list"),
        ("bundle --key ann.pub --threshold 0 file", 2, "--threshold"),
        ("bundle --key ann.pub", 2, "usage"),
    ] {
        scratch.run(&Vec::from_iter(["check"].into_iter().chain(words.split(' ')))).expect(status, message);
    }
}

#[test]
fn envelopes_are_read_as_the_specification_allows() {
    let scratch = group();
    let mut envelope: Value = serde_json::from_str(&scratch.read("signed.json")).unwrap();
    envelope["signatures"][0]["keyid"] = Value::Null;
    for field in ["/payload", "/signatures/0/sig"] {
        let text = envelope.pointer_mut(field).unwrap();
        *text = BASE64_URL_SAFE_NO_PAD.encode(BASE64_STANDARD.decode(text.as_str().unwrap()).unwrap()).into();
    }
    for (text, status, message) in [
        (format!("{envelope:#}"), 0, "good"),
        (format!("\u{feff}{envelope}\r\n\r\n\u{feff}{envelope}"), 0, "good"),
        (format!("{{\"other\": 1}}\n{envelope}\n"), 0, "line 1 of signed.json is no envelope"),
        ("\n".to_owned(), 2, "not a DSSE envelope"),
    ] {
        scratch.write("signed.json", text);
        check(&scratch, "cat.pub", "file").expect(status, message);
    }
}

#[test]
fn keys_of_openssh_sign_and_are_checked() {
    if has("command -v ssh-keygen") {
        let scratch = group();
        scratch.shell("ssh-keygen -q -t ed25519 -N '' -f ssh; ssh-keygen -q -t ed25519 -N secret -a 1 -f locked");
        attest(&scratch, "locked").expect(2, "without a password");
        attest(&scratch, "ssh").expect(0, "wrote");
        check(&scratch, "ssh.pub", "file").expect(0, "good");
        check(&scratch, "locked.pub", "file").expect(1, "not signed");
        scratch
            .write("allowed", format!("# {}ann@example.org {}", scratch.read("locked.pub"), scratch.read("ssh.pub")));
        check(&scratch, "allowed", "file").expect(0, "good");
        scratch.shell("cat ann.pub ssh.pub >two");
        check(&scratch, "two", "file").expect(2, "several keys");
    }
}
