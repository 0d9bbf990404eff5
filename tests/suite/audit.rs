//! `moth-verify` on Moth itself. The audits use the seed root alone: building stage0 afresh is left to CI.

use moth_verify::ddc::{self, Options, plan::Plan};
use moth_verify::demo;
use moth_verify::report::{Report, Verdict};
use std::cell::RefCell;
use std::fs;
use std::path::Path;

fn source() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn plan_of_stages(count: usize) -> Plan {
    moth_verify::isolate::silence_progress();
    let mut plan = Plan::of_moth(source()).unwrap();
    plan.trusted.retain(|root| root.name == "seed");
    plan.stages.truncate(count);
    plan
}

#[test]
fn ddc_knows_moth1_and_says_where_one_byte_was_changed() {
    let folder = tempfile::tempdir().unwrap();
    let options = Options { logs: Some(folder.path().join("logs")), ..Options::default() };
    let audit = |plan: &Plan, bytes: &[u8]| -> Report {
        fs::write(folder.path().join("suspect"), bytes).unwrap();
        ddc::audit(plan, Some(&folder.path().join("suspect")), &options)
    };
    let (until_moth1, whole) = (plan_of_stages(2), plan_of_stages(4));
    let mut moth1 = ddc::build_from_first_root(&until_moth1, &options).unwrap();

    let report = audit(&whole, &moth1);
    assert_eq!(report.verdict, Verdict::Same, "{report}");
    assert!(report.headline.contains("is the moth1"), "{report}");
    assert_eq!(report.results.iter().map(|result| result.name.as_str()).collect::<Vec<_>>(), ["moth1", "moth"]);

    moth1[0x12345] ^= 1;
    let report = audit(&until_moth1, &moth1);
    assert_eq!(report.verdict, Verdict::Different, "{report}");
    assert!(report.to_string().contains("0x12345"), "{report}");
}

#[test]
fn the_demo_plants_a_back_door_and_catches_it() {
    let story = RefCell::new(String::new());
    let tell = |paragraph: &str| {
        story.borrow_mut().push_str(paragraph);
        Ok(())
    };
    demo::run(source(), &tell).unwrap();
    for words in ["fixed point", "the back door opens", "added function sources.plant_back_doors", "Caught"] {
        assert!(story.borrow().contains(words), "no {words:?} in {}", story.borrow());
    }
}

#[test]
fn the_demo_says_when_its_patch_does_not_fit() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["stage1/main.moth", "stage1/source/sources.moth", "seed/build.sh"] {
        fs::create_dir_all(folder.path().join(file).parent().unwrap()).unwrap();
        fs::write(folder.path().join(file), "").unwrap();
    }
    let error = demo::run(folder.path(), &|_| Ok(())).unwrap_err().to_string();
    assert!(error.contains("the demo patches the one function in stage1/source/sources.moth"), "{error}");
}

#[test]
fn a_back_door_in_the_library_that_a_suspect_holds_is_caught() {
    let folder = tempfile::tempdir().unwrap();
    let (suspect, logs) = (folder.path().join("moth1"), Some(folder.path().join("logs")));
    let mut moth1 = fs::read(moth_tests::stages::moth1()).unwrap();
    // A comment, so the suspect still builds the honest compiler with either library.
    let text = fs::read(source().join("std/prelude.moth")).unwrap();
    assert!(text.starts_with(b"// "));
    let start = moth1.windows(64).position(|window| window == &text[..64]).unwrap();
    moth1[start + 3] ^= 1;
    fs::write(&suspect, moth1).unwrap();
    let report = ddc::audit(&plan_of_stages(2), Some(&suspect), &Options { run_suspect: true, logs, timeout: None });
    if report.headline.contains("needs a sandbox") {
        return eprintln!("skipped: this test needs namespaces");
    }
    assert_eq!(report.verdict, Verdict::Different, "{report}");
    assert!(report.to_string().contains("does not hold the text of std/prelude.moth"), "{report}");
}
