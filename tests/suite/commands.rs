//! `moth`'s command line: its commands, statuses and outputs, and the phases that it shows.

use std::os::unix::fs::FileTypeExt;

use moth_tests::{LEVELS, Scratch, has_tool, root};

fn with_hello() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("hello.moth", "fn main() { println(\"hello\"); }\n");
    scratch
}

#[test]
fn help_and_version_work_everywhere() {
    let scratch = Scratch::new();
    for command in ["moth1", "moth1 build", "moth", "moth build", "moth run", "moth test", "moth fmt", "moth explain"] {
        assert!(scratch.shell(&format!("{command} --help")).success().contains("Usage"));
        let version = scratch.shell(&format!("{command} --version")).success();
        assert!(version.ends_with(concat!(" ", env!("CARGO_PKG_VERSION"), "\n")), "{version}");
    }
}

#[test]
fn a_wrong_call_gives_status_2_and_its_cause() {
    let scratch = with_hello();
    for (command, cause) in [
        ("moth", "no command"),
        ("moth compile hello.moth", "`compile`"),
        ("moth build", "no source file"),
        ("moth build absent.moth", "absent.moth"),
        ("moth build hello.moth -o", "needs a value"),
        ("moth build hello.moth -o absent/hello", "absent/hello"),
        ("moth build hello.moth -o .", "cannot write"),
        ("moth build hello.moth hello.moth", "second source file"),
        ("moth build hello.moth --emit code", "`code`"),
        ("moth build hello.moth --disable nothing", "inline"),
        ("moth build hello.moth --std absent", "absent"),
        ("moth run hello.moth --fast", "after `--`"),
        ("moth run hello.moth input.txt", "after `--`"),
        ("moth build hello.moth -O2", "optimises unless"),
        ("moth build hello.moth --emit=asm", "after a space"),
        ("moth explain hello.moth", "-o"),
        ("moth1 build hello.moth", "-o"),
        ("moth1 build hello.moth -g -o hello", "`-g`"),
    ] {
        scratch.shell(command).refusal(2, &[cause]);
    }
}

#[test]
fn run_passes_on_arguments_input_and_status() {
    let scratch = Scratch::new();
    let echo = "import \"std/fs\"; import \"std/os\";
        fn main() -> int {
            for word in os.arguments()[1..] { println(\"[{}]\", word); }
            if let .Ok(text) = fs.read_to_end(0, 100) { print(\"{}\", text); }
            7
        }";
    scratch.write("echo.moth", echo);
    let outcome = scratch.shell("echo typed | moth run echo.moth -- 'a b' --help");
    assert_eq!((outcome.status, outcome.stdout.as_str()), (7, "[a b]\n[--help]\ntyped\n"));
    assert_eq!(scratch.shell("ls").success(), "echo.moth\n");
}

#[test]
fn each_test_runs_alone() {
    let scratch = Scratch::with(&["tests/programs/some_tests_fail.moth"]);
    let [unoptimised, optimised] =
        LEVELS.map(|level| scratch.shell(&format!("moth test {level} some_tests_fail.moth")));
    assert_eq!(optimised.status, 1);
    assert_eq!(optimised, unoptimised);
    insta::assert_snapshot!(optimised.stdout);
}

#[test]
fn an_output_that_is_an_input_is_refused() {
    let scratch = with_hello();
    scratch.write("main.moth", "import \"hello\";\nconst TEXT = embed(\"notes\");\nfn main() { print_str(TEXT); }");
    scratch.shell("echo kept > notes; ln -s main.moth link; cp hello.moth bare").success();
    for compiler in ["moth build", "moth1 build", "moth explain"] {
        for output in ["main.moth", "./hello.moth", "link", "notes"] {
            scratch.shell(&format!("{compiler} main.moth -o {output}")).refusal(2, &["is the input"]);
        }
    }
    scratch.shell("moth build bare").refusal(2, &["is the input"]);
    assert_eq!(scratch.shell("moth run main.moth; moth run bare").success(), "kept\n\nhello\n");
}

#[test]
fn an_old_output_outlasts_a_failed_build() {
    let scratch = with_hello();
    scratch.write("wrong.moth", "fn main() { absent(); }");
    scratch.write(
        "large.moth",
        "let table: [4]str = [embed(\"zeros\"), \"\", \"\", \"\"];\nfn main() { print_str(table[0]); }",
    );
    scratch.write("zeros", vec![0; 1 << 20]);
    scratch.write("out/old", "old");
    scratch.shell("moth build wrong.moth -o out/old").refusal(1, &["wrong.moth:1:13: error:"]);
    // A limit on the size of files stands in for a full disk, and the signal that it sends for a kill.
    scratch.shell("trap '' XFSZ; ulimit -f 8; moth build large.moth -o out/old").refusal(2, &["cannot write"]);
    assert_ne!(scratch.shell("ulimit -c 0; ulimit -f 8; moth build large.moth -o out/old").status, 0);
    assert_eq!(scratch.shell("ls -A out; cat out/old").success(), "old\nold");
}

#[test]
fn a_fifo_is_written_to_and_a_running_program_is_replaced() {
    let scratch = with_hello();
    scratch
        .shell("mkfifo pipe; cat pipe > copy & moth build hello.moth -o pipe; wait; moth build hello.moth")
        .success();
    assert!(scratch.path("pipe").metadata().unwrap().file_type().is_fifo());
    assert!(scratch.read("copy") == scratch.read("hello"));

    scratch.write(
        "waits.moth",
        "import \"std/fs\";\nfn main() { println(\"up\"); let _ = fs.read(\"pipe\", 9); println(\"old\"); }",
    );
    let script = "moth build waits.moth
        ./waits | { read -r up; moth build hello.moth -o waits; echo > pipe; cat; }; ./waits";
    assert_eq!(scratch.shell(script).success(), "old\nhello\n");
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let source = root().join("stage1/main.moth");
    for signal in ["", "trap '' PIPE;"] {
        let outcome =
            Scratch::new().shell(&format!("{signal} moth build '{}' --emit ir | head -c 2", source.display()));
        assert_eq!((outcome.stdout.as_str(), outcome.stderr.as_str()), ("fn", ""));
    }
}

#[test]
fn each_phase_can_be_shown() {
    let scratch = Scratch::new();
    scratch.write("main.moth", "fn twice(n: int) -> int { n + n }\n\nfn main() -> int { twice(21) }\n");
    for (name, flags) in [
        ("tokens", "tokens"),
        ("tree", "tree"),
        ("ir", "ir"),
        ("opt", "opt"),
        ("asm", "asm"),
        ("direct_asm", "asm -O0"),
        ("direct_map", "map -O0"),
    ] {
        insta::assert_snapshot!(name, scratch.shell(&format!("moth build main.moth --emit {flags}")).success());
    }
}

/// Each instruction's address, and the first letters of its name, as the two spell some endings differently.
fn instructions(listing: &str, name_of: impl Fn(&str) -> Option<&str>) -> Vec<String> {
    let describe = |line: &str| {
        let (address, rest) = line.trim_start().split_once([' ', ':'])?;
        u64::from_str_radix(address, 16).ok()?;
        let name = name_of(rest)?;
        let is_padding = ["int3", "nop", "xchg", "cs", "data16"].contains(&name);
        (!is_padding).then(|| format!("{address} {}", &name[..name.len().min(3)]))
    };
    listing.lines().filter_map(describe).collect()
}

#[test]
fn listings_agree_with_objdump() {
    if !has_tool("objdump") {
        return;
    }
    let scratch = Scratch::new();
    for program in
        ["stage1/main.moth", "examples/raytracer.moth", "bench/programs/matmul.moth", "bench/programs/sieve.moth"]
    {
        for level in LEVELS {
            let build = format!("moth build {level} '{}'", root().join(program).display());
            let ours = scratch.shell(&format!("{build} --emit asm")).success();
            let theirs =
                scratch.shell(&format!("{build} -o out; objdump -d -M intel --no-show-raw-insn out")).success();
            let is_byte = |word: &&str| word.len() == 2 && u8::from_str_radix(word, 16).is_ok();
            let ours = instructions(&ours, |rest| rest.split_whitespace().find(|word| !is_byte(word)));
            let theirs =
                instructions(&theirs, |rest| rest.split_whitespace().next().filter(|name| !name.starts_with('<')));
            assert!(!ours.is_empty());
            assert_eq!(ours.iter().zip(&theirs).find(|(one, other)| one != other), None, "{program} {level}");
            assert_eq!(ours.len(), theirs.len());
        }
    }
}

#[test]
fn no_segment_is_writable_and_executable() {
    if !has_tool("readelf") {
        return;
    }
    let scratch = Scratch::with(&["tests/programs/shapes.moth"]);
    for (level, back_end) in [("-O0", "(direct)"), ("", "(optimising)")] {
        let outcome = scratch.shell(&format!("moth build {level} shapes.moth; readelf -lsW -p .comment shapes"));
        assert_eq!(outcome.stderr, "");
        let flags = |kind| {
            outcome
                .stdout
                .lines()
                .filter(move |line| line.contains(kind))
                .map(|line| line.rsplit(" 0x").nth(1).map_or("", |field| &field[field.len() - 3..]))
        };
        assert_eq!(Vec::from_iter(flags(" LOAD ").chain(flags("GNU_STACK"))), ["R E", "RW ", "RW "]);
        assert!(outcome.stdout.contains(back_end) && outcome.stdout.contains(" descend\n"));
    }
}

#[test]
fn the_program_in_the_readme_runs() {
    let (_, rest) = include_str!("../../README.md").split_once("```moth\n").unwrap();
    let scratch = Scratch::new();
    scratch.write("gcd.moth", rest.split_once("```").unwrap().0);
    let output = scratch.shell("moth build gcd.moth; ./gcd").success();
    assert_eq!(output, "gcd(12, 42) = 6\ngcd(35, 42) = 7\ngcd(84, 42) = 42\n");
}
