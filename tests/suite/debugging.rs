//! `-g` under gdb and addr2line, and `moth explain` in a browser.

use moth_tests::{LEVELS, Scratch, has_tool, root};

const SHAPES: &str = include_str!("../programs/shapes.moth");

fn shapes() -> Scratch {
    Scratch::with(&["tests/programs/shapes.moth"])
}

fn line_of(comment: &str) -> usize {
    SHAPES.lines().position(|line| line.ends_with(comment)).expect("a line has this comment") + 1
}

fn debug(level: &str, commands: &[&str]) -> String {
    let scratch = shapes();
    scratch.write("commands", commands.join("\n"));
    scratch.shell(&format!("moth build {level} -g shapes.moth; gdb -q -nx -batch -x commands ./shapes")).success()
}

#[track_caller]
fn assert_in_order(text: &str, pieces: &[&str]) {
    let mut rest = text;
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("{piece:?} is missing or out of order in\n{text}")).1;
    }
}

#[test]
fn gdb_breaks_steps_and_gives_a_backtrace() {
    if !has_tool("gdb") {
        return;
    }
    let place = format!("shapes.moth:{}", line_of("at the bottom"));
    for level in LEVELS {
        let session = debug(level, &[&format!("break {place}"), "run", "backtrace", "delete", "next"]);
        assert_in_order(
            &session,
            &[&place, "#0  descend", "#1 ", "in descend", "in main () at shapes.moth:", "// checked"],
        );
    }
}

#[test]
fn inlined_calls_keep_their_frames() {
    if !has_tool("gdb") {
        return;
    }
    let scratch = Scratch::with(&["tests/programs/inlined.moth"]);
    scratch.write("commands", "tbreak inner\nrun\nbacktrace\ncatch syscall exit_group\ncontinue\nbacktrace");
    let outcome = scratch.shell("moth build -g inlined.moth; gdb -q -nx -batch -x commands ./inlined");
    assert!(outcome.stderr.contains("inlined.moth:6:23: panic: index out of bounds"), "{outcome:?}");
    // A frame that is shown with no address has no code of its own.
    let frames = [" inner () at inlined.moth:6", "  middle () at inlined.moth:11", "  main () at inlined.moth:17"];
    assert_in_order(&outcome.stdout, &[&frames[..], &["exit_group"], &frames].concat());
}

#[test]
fn gdb_prints_variables_without_optimisation() {
    if !has_tool("gdb") {
        return;
    }
    let [before, hidden] = ["before the shift", "hidden point"].map(|comment| format!("break {}", line_of(comment)));
    let commands = [
        "break main",
        "run",
        &before,
        &hidden,
        "continue",
        "print colour",
        "print shape",
        "print values",
        "print ratio",
        "step",
        "print *self",
        "next",
        "next",
        "print moves",
        "continue",
        "print point",
    ];
    let answers = [
        "$1 = Green",
        "$2 = {tag = Circle",
        "{x = 3, y = -4}",
        "$3 = {10, 20, 30}",
        "$4 = 2.5",
        "Point.shift (self=",
        "by=2)",
        "$5 = {x = 3, y = -4}",
        "// second in shift",
        "$6 = 1",
        "$7 = 10",
    ];
    assert_in_order(&debug("-O0", &commands), &answers);
}

#[test]
fn addr2line_names_functions_and_lines() {
    if !has_tool("addr2line") {
        return;
    }
    for level in LEVELS {
        let script = format!(
            "moth build {level} -g shapes.moth
            addr2line -f -e shapes $(nm shapes | sed -n 's/ t descend$//p')"
        );
        let line = SHAPES.lines().position(|line| line.starts_with("fn descend")).unwrap() + 1;
        assert_eq!(shapes().shell(&script).success(), format!("descend\n./shapes.moth:{line}\n"));
    }
}

#[test]
fn debugging_information_is_reproducible() {
    let (here, there) = (shapes(), shapes());
    for level in LEVELS {
        here.shell(&format!("moth build {level} -g shapes.moth")).success();
        there
            .shell(&format!("folder=$PWD; cd /; moth build {level} -g $folder/shapes.moth -o $folder/shapes"))
            .success();
        assert!(here.read("shapes") == there.read("shapes"));
    }
}

#[test]
fn debugging_information_leaves_the_code_alone() {
    // `-g` adds the routines that name a stack overflow, which moves the others, but changes none of them.
    let scratch = Scratch::new();
    for level in ["-O0", ""] {
        let build = format!("moth build {level} '{}'", root().join("stage2/main.moth").display());
        let sizes = |flags: &str| {
            let script =
                format!("{build} {flags} -o moth; nm -S --defined-only moth | grep -i ' t ' | cut -d' ' -f2,4");
            let all = scratch.shell(&script).success();
            let mut kept: Vec<_> = all.lines().filter(|line| !line.contains("start")).map(str::to_owned).collect();
            kept.sort();
            kept
        };
        let plain = sizes("");
        assert!(plain.len() > 100 && sizes("-g") == plain);
    }
}

fn page() -> (Scratch, String) {
    let scratch = shapes();
    scratch.shell("moth explain shapes.moth -o page.html").success();
    let page = String::from_utf8(scratch.read("page.html")).unwrap();
    (scratch, page)
}

#[test]
fn the_page_tells_the_fate_of_checks_and_claims() {
    let (_, page) = page();
    let finding = |verdict: &str, line| format!("{verdict:8}</b> shapes.moth:{line}:");
    assert!(page.contains(&finding("removed", line_of("in bounds"))));
    assert!(page.contains(&finding("stayed", line_of("// checked"))));
    assert!(page.lines().any(|row| row.contains("\"proven\"") && row.contains("descend")));
    assert!(page.contains("<summary>after inline</summary>"));
    assert!(!page.contains("<img") && !page.contains("http"));
}

/// Points at a line with each tab open in turn, and leaves what a reader would see as the page's title.
const PROBE: &str = r##"<script>
const line = [...document.querySelectorAll("#source p")].find((row) => row.textContent.endsWith("// checked"));
const seen = tabs.map((tab) => {
    tab.click();
    line.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
    const shown = panels.filter((panel) => panel.checkVisibility());
    const isLit = (row) => row.checkVisibility() && getComputedStyle(row).backgroundColor !== "rgba(0, 0, 0, 0)";
    const rows = [...shown[0].querySelectorAll("p")].filter(isLit);
    return shown.length === 1 && rows.length > 0 && rows.every((row) => row.dataset.line === line.dataset.line);
});
const isText = source.textContent.includes("</" + "script><img src=x") && !document.querySelector("img");
document.title = `${document.title} ${seen} ${isText}`;
</script>"##;

#[test]
fn pointing_at_a_line_lights_up_what_it_became() {
    if !has_tool("chromium") {
        return;
    }
    let (scratch, page) = page();
    scratch.write("probed.html", page + PROBE);
    let browser = r#"[ "$(id -u)" = 0 ] && as_root=--no-sandbox
        chromium --headless ${as_root-} --disable-gpu --disable-quic --no-first-run --disable-background-networking \
            --disable-component-update --disable-sync --user-data-dir="$PWD/profile" \
            --dump-dom "file://$PWD/probed.html""#;
    let document = scratch.shell(browser).success();
    let title = document.split("title>").nth(1).unwrap_or("");
    assert_eq!(title, "shapes.moth true,true,true,true,true,true true</");
}
