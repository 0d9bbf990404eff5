//! The userland's own tools, and what `bootstrap.sh --userland` refuses. Its tarballs need the network, so
//! `.ci/userland` builds it.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::thread;

use moth_tests::stages::Compiler;
use moth_tests::{Outcome, Scratch, has_tool, root, run, stages};

use crate::checkout::{Checkout, moth_verify};

/// Runs a script that has `kit`, and the repository's folder in `$SOURCE`.
fn with_kit(scratch: &Scratch, script: &str) -> Outcome {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    let folder = FOLDER.get_or_init(|| {
        let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("kit");
        fs::create_dir_all(&folder).unwrap();
        Compiler::optimised().build("userland/kit/main.moth", folder.join("kit")).success();
        folder
    });
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("PATH=$0:$PATH; {script}")]).arg(folder).env("SOURCE", root());
    run(shell.current_dir(scratch.folder()))
}

#[test]
fn it_unpacks_what_tar_gzip_and_bzip2_pack() {
    if !["tar", "gzip", "bzip2"].into_iter().all(has_tool) {
        return;
    }
    let scratch = Scratch::new();
    // Noise gives stored blocks, and runs the longest copies and counts.
    let noise = (0..150_000u64).map(|n| (n.wrapping_mul(n).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 56) as u8);
    scratch.write("in/noise", noise.collect::<Vec<_>>());
    scratch.write("in/runs", (0..600).flat_map(|n| vec![n as u8; n]).collect::<Vec<_>>());
    scratch.write(format!("in/{0}/{0}/empty", "long ".repeat(14)), "");
    let script = r#"cp -R "$SOURCE/seed" in; chmod +x in/runs; ln -s ../runs in/seed/link
        for format in gnu ustar posix; do tar --format=$format -C in -cf $format.tar .; done
        gzip -k gnu.tar; bzip2 -1 -k ustar.tar
        { head -c 20 posix.tar | gzip; tail -c +21 posix.tar | gzip -1; } >two.gz
        { head -c 20 posix.tar | bzip2; tail -c +21 posix.tar | bzip2; } >two.bz2
        for archive in gnu.tar.gz ustar.tar.bz2 posix.tar two.gz two.bz2; do
            kit unpack $archive out; diff -r --no-dereference in out; [ -x out/runs ]; [ ! -x out/noise ]; rm -r out
            head -c 30000 $archive >short; kit unpack short out 2>&1 | grep -q 'cut short'; rm -rf out
        done"#;
    with_kit(&scratch, script).success();
}

#[test]
fn no_member_leaves_its_folder() {
    if !has_tool("tar") {
        return;
    }
    let cases = [
        ("tar -P --transform 's,^,../,' -cf a.tar file", "would leave its folder"),
        ("tar -P --transform 's,^,a/../../,' --format=posix -cf a.tar file", "would leave its folder"),
        (r#"tar -P --transform "s,^,$PWD/deep/," -cf a.tar file"#, "would leave its folder"),
        ("ln -s .. up; tar -cf a.tar up", "would lead out of its folder"),
        (r#"ln -s "$PWD/deep" up; tar -cf a.tar up"#, "would lead out of its folder"),
        ("ln -s . here; ln -s here/.. up; tar -cf a.tar here up", "would lead out of its folder"),
        ("ln -s . here; tar -cf a.tar here here/file", "would go through a link"),
        ("ln -s other link; tar -cf a.tar link; tar --transform s,file,link, -rf a.tar file", "File exists"),
        ("ln file hard; tar -cf a.tar file hard", "is no file, folder or symbolic link"),
        ("mkfifo fifo; tar -cf a.tar fifo", "is no file, folder or symbolic link"),
    ];
    for (pack, message) in cases {
        let scratch = Scratch::new();
        with_kit(&scratch, &format!("mkdir deep; echo text >file; {pack}; kit unpack a.tar deep/out"))
            .refusal(1, &[message]);
        assert_eq!(fs::read_dir(scratch.path("deep")).unwrap().count(), 1, "{pack}");
    }
}

#[test]
fn an_archive_does_not_depend_on_order_times_or_the_umask() {
    let script = r#"make() { mkdir -p "$1/bin"; for name in $2; do echo "$name" >"$1/bin/$name"; done
            chmod +x "$1/bin/b"; kit link bin "$1/usr"; }
        make first 'a b c'; (umask 077; make second 'c b a'); touch -t 200001010000 second/bin/a
        kit pack first >first.tar; kit pack second | cmp - first.tar
        kit unpack first.tar again; again/usr/b 2>&1 | grep -q 'not found'; kit pack again | cmp - first.tar
        chmod +x again/bin/a; ! kit pack again | cmp -s - first.tar"#;
    with_kit(&Scratch::new(), script).success();
}

#[test]
fn each_runs_a_command_for_every_file_and_names_the_one_that_fails() {
    let scratch = Scratch::new();
    let script = "for n in 1 2 3 4 5; do echo $n >$n.c; done; kit each 'cp % %.o' *.c; cat *.o";
    assert_eq!(with_kit(&scratch, script).success(), "1\n2\n3\n4\n5\n");
    with_kit(&scratch, "kit each 'cp % %.o' 1.c lost.c 2.c").refusal(1, &["this failed: cp lost.c lost.o"]);
    assert_eq!(with_kit(&scratch, r#"kit alone A='b c' "$(command -v env)""#).success(), "A=b c\n");
}

const TEXT_HASH: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

/// A mirror on this machine, whose good+1.tar has the hash above, and whose bad.tar has not.
fn start_mirror() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/debian/", listener.local_addr().unwrap());
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let (status, body) = match request[0].split(' ').nth(1) {
                Some("/debian/pool/good+1.tar") => ("200 OK", "abc"),
                Some("/debian/pool/bad.tar") => ("200 OK", "abd"),
                _ => ("404 Not Found", "abc"),
            };
            write!(stream, "HTTP/1.0 {status}\r\nContent-Length: 3\r\n\r\n{body}").unwrap();
        }
    });
    address
}

#[test]
fn fetch_keeps_only_tarballs_that_have_their_pinned_hashes() {
    let mirror = start_mirror();
    for downloader in ["curl", "wget"].into_iter().filter(|name| has_tool(name)) {
        let checkout = Checkout::new();
        checkout.add_tools(&[downloader]);
        let fetch = |name: &str, options: &[&str]| {
            checkout.scratch.write(checkout.source.join("userland/pins"), format!("# a\na {TEXT_HASH} pool/{name}\n"));
            run(checkout.program(checkout.source.join("userland/fetch")).args(options).arg("my sources"))
        };
        fetch("good+1.tar", &[]).refusal(2, &["--mirror URL"]);
        fetch("bad.tar", &["--mirror", &mirror]).refusal(1, &["bad.tar does not have its pinned hash"]);
        fetch("lost.tar", &["--mirror", &mirror]).refusal(1, &["cannot download lost.tar"]);
        assert_eq!(fs::read_dir(checkout.scratch.path("my sources")).unwrap().count(), 0);
        checkout.scratch.write("my sources/good+1.tar", "altered");
        assert_eq!(fetch("good+1.tar", &["--mirror", &mirror]).success(), "good+1.tar fetched\n");
        assert_eq!(checkout.scratch.read_text("my sources/good+1.tar"), "abc");
        assert_eq!(fetch("good+1.tar", &[]).success(), "good+1.tar is there\n");
    }
}

#[test]
fn a_missing_or_altered_tarball_stops_the_run_before_any_work() {
    let checkout = Checkout::new();
    checkout.assert_fails(&["--userland", "sources"], 2, "musl_1.2.3.orig.tar.gz is missing");
    checkout.scratch.write("sources/musl_1.2.3.orig.tar.gz", "altered");
    checkout.assert_fails(&["--userland", "sources"], 2, "musl_1.2.3.orig.tar.gz does not have its pinned hash");
    checkout.assert_fails(&["--until", "tcc"], 2, "needs --userland");
    checkout.assert_fails(&["--until", "moth", "--userland", "sources"], 2, "stops before the userland");
    assert!(!checkout.built("").exists());
}

/// Two tiny packages stand in for the real ones, stage1 for stage2, and an empty program for moth-cc.
#[test]
fn a_run_follows_the_recipes_reports_them_and_spares_what_users_keep_in_the_system() {
    if !has_tool("tar") {
        return;
    }
    let checkout = Checkout::new();
    let stand_ins = r#"mkdir sources; echo text >file; tar -cf sources/a.tar file
        hash=$(sha256sum <sources/a.tar)
        cd "$0"; rm -r stage2; cp -R stage1 stage2; echo 'fn main() {}' >cc/main.moth; cd userland
        printf '%s %s pool/a.tar\n' make "${hash% *}" lua "${hash% *}" >pins
        printf '# Shipped: a parser\n[ -z "${CFLAGS-}" ]\ncp file "$ROOT/bin/make"\n' >recipes/make.sh
        echo 'cp file "$ROOT/bin/lua"' >recipes/lua.sh"#;
    run(Command::new("sh").args(["-ec", stand_ins]).arg(&checkout.source).current_dir(checkout.scratch.folder()))
        .success();
    checkout.add_rust(stages::moth0(), moth_verify(), "");
    let output = run(checkout.command(&["sh"], &["--userland", "sources"]).env("CFLAGS", "-g")).success();
    assert!(output.contains("make, as shipped: a parser."), "{output}");
    assert_eq!(fs::read_to_string(checkout.built("userland/usr/bin/lua")).unwrap(), "text\n");
    assert!(fs::read_to_string(checkout.built("SHA256SUMS")).unwrap().ends_with("  userland.tar\n"));
    let report = fs::read_to_string(checkout.built("report.html")).unwrap();
    assert!(["lua", "userland.tar", "as shipped: a parser"].iter().all(|text| report.contains(text)), "{report}");

    let options = ["--root", "seed", "--userland", "sources"];
    let notes = checkout.scratch.write(checkout.built("userland/notes"), "mine");
    checkout.assert_fails(&options, 2, "is not as a bootstrap left it");
    fs::remove_file(notes).unwrap();
    checkout.scratch.write(checkout.source.join("userland/recipes/lua.sh"), "cp lost file\necho unreached");
    let failure = checkout.bootstrap(&options);
    assert!(!checkout.built("userland").exists() && !checkout.built("userland.tar").exists());
    let work = failure.stderr.trim_end().rsplit_once("its files are in ").expect(&failure.stderr).1;
    fs::remove_dir_all(work.strip_suffix("/lua").unwrap()).unwrap();
    failure.refusal(1, &["+ cp lost file", "could not build lua"]);
}
