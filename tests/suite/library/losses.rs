//! No output is lost in silence, no replaced file is opened to more users, and no test passes without having run.

use std::io::{self, Write};

use moth_tests::{Scratch, has_tool};

const MESSY: &str = "fn   main(){}";

/// Whether a script succeeds here. If not, says which test is skipped.
pub fn is_possible(scratch: &Scratch, script: &str, test: &str) -> bool {
    let possible = scratch.shell(script).status == 0;
    if !possible {
        let _ = writeln!(io::stderr(), "skipping {test}: `{script}` fails here");
    }
    possible
}

#[test]
fn output_that_cannot_be_written_fails_the_program() {
    let scratch = Scratch::new();
    for (body, status) in [
        ("println(\"{} {}\", 1, 2);", 101),
        ("print_int(1);", 101),
        ("out.write(\"held\");", 101),
        ("out.write(\"held\"); exit(0);", 101),
        ("out.write(\"held\"); out.free();", 101),
        ("for _ in 0..70000 { out.write_byte(1); }", 101),
        ("out.write(\"held\"); if out.flush().is_err() { exit(3); }", 3),
    ] {
        scratch.write("a.moth", format!("import \"std/io\"; fn main() {{ let out = io.standard_output(); {body} }}"));
        let outcome = scratch.shell("moth build a.moth; ./a 1<a.moth");
        assert_eq!((outcome.status, outcome.stderr.contains("write error")), (status, status == 101), "{body}");
    }
    scratch.write("a.moth", "fn main() { while true { print_int(1); } }");
    let outcome = scratch.shell("moth build a.moth; trap '' PIPE; { ./a || echo $? >status; } | true; cat status");
    assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("101\n", ""));
}

#[test]
fn an_error_from_main_is_shown() {
    let scratch = Scratch::new();
    let program = "import \"std/fs\"; import \"std/os\"; fn main() -> Result[Unit, os.Error] { fs.remove(\"none\") }";
    scratch.write("a.moth", program);
    scratch.shell("moth run a.moth").refusal(1, &["error: No such file or directory\n"]);
    scratch.shell("touch none; moth run -O0 a.moth").success();
}

#[test]
fn a_replaced_file_keeps_its_access_list_and_gets_no_other() {
    let scratch = Scratch::new();
    scratch.write("listed.moth", MESSY);
    scratch.write("plain.moth", MESSY);
    if !is_possible(&scratch, "chmod 640 *; setfacl -m u:65534:rw listed.moth", "access lists") {
        return;
    }
    let before = scratch.shell("setfacl -d -m u:65533:r .; getfacl *").success();
    assert_eq!(scratch.shell("moth fmt .; moth fmt --check .; getfacl *").success(), before);
}

#[test]
fn a_file_of_another_user_is_rewritten_in_place_or_left() {
    let scratch = Scratch::new();
    let as_nobody = "setpriv --reuid=65534 --regid=65534 --clear-groups";
    if !is_possible(&scratch, &format!("chmod 777 .; cp \"$(command -v moth)\" .; {as_nobody} ./moth --help"), "owners")
    {
        return;
    }
    scratch.write("a.moth", format!("{MESSY}\n\n\n\n\n\n"));
    scratch.shell(&format!("chmod 644 a.moth; {as_nobody} ./moth fmt a.moth")).refusal(2, &["Permission denied"]);
    let script =
        format!("chmod 666 a.moth; {as_nobody} ./moth fmt a.moth; stat -c '%u %g %a' a.moth; cat a.moth; ls -A");
    assert_eq!(scratch.shell(&script).success(), "0 0 666\nfn main() {}\na.moth\nmoth\n");
}

#[test]
fn an_output_may_be_a_mount_point() {
    let scratch = Scratch::new();
    scratch.write("a.moth", "fn main() { print_int(7); }");
    if is_possible(&scratch, "touch real out; unshare -rm mount --bind real out", "a bind mount") {
        let script = "unshare -rm sh -ec 'mount --bind real out; moth build a.moth -o out'; ./real";
        assert_eq!(scratch.shell(script).success(), "7\n");
    }
}

#[test]
fn tests_and_checks_take_folders() {
    let scratch = Scratch::new();
    scratch.write("main.moth", "import \"deep/part\"; fn main() { part.f(); } // test \"not this\"");
    scratch.write("deep/part.moth", "pub fn f() { let idle = 1; } test \"good\" {} test \"bad\" { assert(false); }");
    let all = scratch.shell("moth test .");
    assert!(all.status == 1 && all.stdout.ends_with("1 passed, 1 failed\n"), "{all:?}");
    assert!(scratch.shell("moth test . --filter goo").success().ends_with("1 passed, 0 failed\n"));
    scratch.shell("moth test . --filter other").refusal(1, &["no test", "other"]);
    scratch.shell("moth test main.moth").refusal(1, &["no test"]);
    assert_eq!(scratch.shell("moth check . 2>&1").success().matches("unused variable").count(), 1);
    if has_tool("bash") {
        scratch.shell("bash -c \"trap '' CHLD; exec moth test . --filter good\"").success();
    }
}

#[test]
fn an_early_exit_fails_a_test_and_an_overflow_is_named() {
    let scratch = Scratch::new();
    let program = "fn down(n: *int) -> int { let m = *n; down(&m) + m }
        fn main() { print_int(down(box(1))); }
        test \"exits\" { exit(0); }
        test \"returns\" { return; }
        test \"overflows\" { main(); }
        test \"strays\" { *(64 as *int) = 1; }";
    scratch.write("a.moth", program);
    for level in ["-O0", ""] {
        let said = scratch.shell(&format!("moth test {level} a.moth")).stdout;
        assert!(said.contains("status 0 before its end") && said.ends_with("1 passed, 3 failed\n"), "{said}");
        assert_eq!(said.matches("stack overflow").count(), 1, "{said}");
        scratch.shell(&format!("moth run -g {level} a.moth || exit $?")).refusal(139, &["stack overflow"]);
    }
}
