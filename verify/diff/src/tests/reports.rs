//! A comparison in a terminal and in a browser.

use super::*;
use moth_report::wording::printable;
use moth_report::{Arm, Artifact, Report, Variation};
use std::{fs, os::unix::fs::MetadataExt};

const MARKUP: &str = "\"'><img src=x onerror=alert(1)>";

/// A report with every part, and markup and terminal controls wherever text comes from outside.
fn hostile_report() -> Report {
    let hostile = format!("{MARKUP}\x1b[2J\u{202e}");
    let (a, b) = (tiny_program(b"", ["one", "two"]), tiny_program(b"\x31\xc0", [&hostile, "two"]));
    let mut report = Report::new("ddc", Verdict::Different, &hostile);
    let (good, bad) = (Artifact::of("compiler", &a), Artifact::of(&hostile, &b));
    report.chain = vec![
        Arm { name: "trusted".to_owned(), steps: vec![Artifact::of("root", b"root"), good.clone(), good.clone()] },
        Arm { name: hostile.clone(), steps: vec![bad.clone()] },
    ];
    (report.sources, report.results) = (vec![bad], vec![good]);
    (report.shown, report.trusted) = (vec![hostile.clone()], vec!["The kernel.".to_owned()]);
    report.not_varied.push(Variation { name: "cpus".to_owned(), detail: hostile });
    let mut comparison = compare(&a, &b);
    comparison.maps[0].regions[0].name = MARKUP.to_owned();
    report.comparisons.push(comparison);
    report
}

#[test]
fn text_from_outside_cannot_steer_a_terminal() {
    let text = hostile_report().to_string();
    assert!(!text.contains(['\x1b', '\u{202e}']));
    insta::assert_snapshot!(text);
    assert_eq!(printable("naïve \"quotes\" \\ 蛾\n"), "naïve \"quotes\" \\ 蛾\\n");
}

/// Loads the report in a light, a dark and a narrow frame, and writes down what the browser made of each.
const PROBE: &str = r#"<!doctype html>
<iframe src="report.html" width="1200" style="color-scheme: light"></iframe>
<iframe src="report.html" width="1200" style="color-scheme: dark"></iframe>
<iframe src="report.html" width="400" style="color-scheme: light"></iframe>
<script>
onload = () => document.body.textContent = Array.from(document.querySelectorAll("iframe"), frame => {
    const page = frame.contentDocument, box = selector => page.querySelector(selector).getBoundingClientRect();
    const red = frame.contentWindow.getComputedStyle(page.body).backgroundColor.match(/\d+/)[0];
    const facts = {
        [red > 128 ? "light" : "dark"]: true,
        verdict: page.querySelector("h1").textContent == "Different" && box("h1").top < box(".chain").top,
        chain: page.querySelectorAll(".agreed .step").length == 41 && page.querySelectorAll(".differs").length == 1
            && Array.from(page.querySelectorAll(".step")).every(step => step.getBoundingClientRect().right <= box(".chain").right),
        map: box(".track .changed").width > 0,
        beside: box(".old").top == box(".old ~ .new").top && box(".old").right <= box(".old ~ .new").left,
        fits: page.documentElement.scrollWidth <= frame.width,
        inert: !page.querySelector("img, script, [src], [href], [onerror]"),
        literal: page.querySelector(".headline").textContent.includes("<img src=x"),
    };
    return `[${Object.keys(facts).filter(fact => facts[fact]).join(" ")}]`;
}).join("");
</script>"#;

#[test]
fn a_browser_shows_the_page() {
    let mut report = hostile_report();
    report.chain[0].steps.extend((0..40).map(|number| Artifact::of(&format!("package-{number}"), &[number])));
    report.chain.insert(1, Arm { name: "other".to_owned(), steps: report.chain[0].steps[1..].to_vec() });
    let page = report.to_html().unwrap();
    assert!(!page.contains("<img") && !page.contains(['\x1b', '\u{202e}']));
    if !is_installed("chromium") {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("report.html"), page).unwrap();
    fs::write(folder.path().join("probe.html"), PROBE).unwrap();
    let is_root = folder.path().metadata().unwrap().uid() == 0;
    let output = Command::new("timeout")
        .args(["120", "chromium", "--headless", "--disable-gpu", "--no-first-run", "--allow-file-access-from-files"])
        .args(["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"])
        .args(is_root.then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}/profile", folder.path().display()))
        .args(["--dump-dom", &format!("file://{}/probe.html", folder.path().display())])
        .output()
        .unwrap();
    let expected =
        ["light", "dark", "light"].map(|theme| format!("[{theme} verdict chain map beside fits inert literal]"));
    let seen = String::from_utf8_lossy(&output.stdout);
    assert!(seen.contains(&expected.concat()), "{seen}{}", String::from_utf8_lossy(&output.stderr));
}
