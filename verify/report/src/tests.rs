//! Tests of stored reports and of the chain's layout. Those that need a real comparison are in `moth-diff`.

use super::*;
use serde_json::Value;

#[test]
fn a_saved_report_of_version_1_opens_whole() {
    let saved = include_str!("snapshots/version-1.json");
    let report = Report::from_json(saved.as_bytes()).unwrap();
    assert_eq!(report.to_json().unwrap(), saved);
    for (old, new, message) in [("\"version\": 1", "\"version\": 3", "version 3"), (FORMAT, "other", "not a report")] {
        assert!(Report::from_json(saved.replace(old, new).as_bytes()).unwrap_err().to_string().contains(message));
    }
}

#[test]
fn arms_are_joined_where_they_agree_and_side_by_side_where_they_do_not() {
    // A step is its name and its content, a letter each.
    let layout = |arms: &[&str]| {
        let step = |step: &str| Artifact::of(&step[..1], &step.as_bytes()[1..]);
        let chain = arms.iter().map(|arm| Arm { name: String::new(), steps: arm.split(' ').map(step).collect() });
        let bands =
            serde_json::to_value(diagram::bands(&Report { chain: chain.collect(), ..Report::default() })).unwrap();
        let each =
            |list: &Value, show: &dyn Fn(&Value) -> String| Vec::from_iter(list.as_array().unwrap().iter().map(show));
        let names = |cell: &Value| each(&cell["steps"], &|step| step["names"][0].as_str().unwrap().to_owned()).concat();
        let cell = |cell: &Value| format!("{}+{}{}", cell["column"], cell["span"], names(cell));
        each(&bands, &|band| each(&band["cells"], &cell).join(" "))
    };
    assert_eq!(layout(&["a1 b2 m3 m3 n4 t5 u6", "r7 m3 m3 n4"]), ["1+1ab 2+1r", "1+2mn", "1+2tu"]);
    assert_eq!(layout(&["a1 m3 n4", "r7 s8 m3 n9"]), ["1+1a 2+1rs", "1+2m", "1+1n 2+1n"]);
    assert_eq!(layout(&["a1 m3", "r7 m3", "s3"]), ["1+1a 2+1r", "1+3m"]);
}
