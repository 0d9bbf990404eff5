//! Seeded edits of valid sources, objects and archives: the compiler must end with a result or a message.
//!
//! `MOTH_FUZZ_RUNS` sets how many of each are tried. An input that fails is kept in the temporary folder.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use fastrand::Rng;
use moth_tests::{Scratch, assert_none, cases, has_tool, in_parallel, root, run_within, stages};

const USUAL_RUNS: u64 = 400;

/// Tries one input for each seed. `words` come before the input's name on the command line.
fn assert_survives(compiler: &Path, scratch: &Scratch, make: impl Fn(&mut Rng) -> (Vec<u8>, Vec<&'static str>) + Sync) {
    let runs = env::var("MOTH_FUZZ_RUNS").map_or(USUAL_RUNS, |text| text.parse().expect("MOTH_FUZZ_RUNS is a number"));
    assert_none(&in_parallel(0..runs, |seed| {
        let (bytes, words) = make(&mut Rng::with_seed(seed));
        let (input, output) = (scratch.write(format!("input-{seed}"), &bytes), scratch.path(format!("output-{seed}")));
        let mut moth = Command::new(compiler);
        moth.current_dir(scratch.folder()).args(&words).arg(&input);
        if ["build", "ld", "-c", "-S", "-E"].contains(&words[0]) {
            moth.arg("-o").arg(&output);
        }
        let outcome = run_within(20, &mut moth);
        let _ = (fs::remove_file(input), fs::remove_file(output));
        let has_message = outcome.stderr.contains("error") || words[0] == "fmt";
        (outcome.status != 0 && !((1..=2).contains(&outcome.status) && has_message)).then(|| {
            let kept = env::temp_dir().join(format!("moth-damaged-{seed}"));
            fs::write(&kept, bytes).expect("the temporary folder can be written");
            format!("moth {} {}: status {}, {:.300}", words.join(" "), kept.display(), outcome.status, outcome.stderr)
        })
    }));
}

fn damage_bytes(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let place = rng.usize(..bytes.len());
    let end = bytes.len().min(place + rng.usize(1..=8));
    match rng.u8(..16) {
        0 => bytes.truncate(place + 1),
        1 => bytes.insert(place, rng.u8(..)),
        2..=6 => bytes[place..end].fill([0, 0x7F, 0x80, 0xFF][rng.usize(..4)]),
        7..=10 => bytes[place] = bytes[place].wrapping_add_signed(rng.i8(-2..=2)),
        _ => bytes[place] = rng.u8(..),
    }
}

/// Words, and single other bytes with the space that follows them.
fn pieces(text: &[u8]) -> Vec<&[u8]> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.chunk_by(|one, next| is_word(one) && is_word(next) || *next == b' ').collect()
}

/// Swapping a word for another of the file often leaves a program that parses, and so reaches the later phases.
fn damage_source(text: &[u8], donor: &[u8], rng: &mut Rng) -> Vec<u8> {
    let (mut edited, donated) = (pieces(text), pieces(donor));
    for _ in 0..rng.usize(1..=2) {
        let place = rng.usize(..edited.len());
        let kind =
            |piece: &[u8]| (piece[0].is_ascii_digit(), piece[0].is_ascii_lowercase(), piece[0].is_ascii_uppercase());
        let alike = Vec::from_iter(edited.iter().copied().filter(|piece| kind(piece) == kind(edited[place])));
        let start = rng.usize(..donated.len());
        let end = donated.len().min(start + rng.usize(1..12));
        match rng.u8(..8) {
            0 if edited.len() > 1 => drop(edited.remove(place)),
            1 => drop(edited.splice(place..place, donated[start..end].iter().copied())),
            _ => edited[place] = alike[rng.usize(..alike.len())],
        }
    }
    let mut bytes = edited.concat();
    if rng.u8(..10) == 0 {
        damage_bytes(&mut bytes, rng);
    }
    bytes
}

#[test]
fn damaged_sources() {
    const COMMANDS: [&[&str]; 5] =
        [&["build", "-O0", "-g"], &["build", "--validate"], &["build", "-g"], &["check"], &["fmt"]];
    let files = ["core", "full", "errors", "proofs"].into_iter().flat_map(cases::roots);
    let texts = Vec::from_iter(files.map(|file| fs::read(root().join(file)).unwrap()).filter(|text| !text.is_empty()));
    assert_survives(stages::moth(), &Scratch::new(), |rng| {
        let (text, donor) = (&texts[rng.usize(..texts.len())], &texts[rng.usize(..texts.len())]);
        (damage_source(text, donor, rng), COMMANDS[rng.usize(..COMMANDS.len())].to_vec())
    });
}

#[test]
fn damaged_c_and_assembly() {
    const COMMANDS: [&[&str]; 4] =
        [&["-c", "-g"], &["-c", "-O2", "--validate"], &["-S"], &["-c", "-O2", "-g", "-fPIC"]];
    let read = |path: &str| fs::read(root().join(path)).unwrap();
    let mut files =
        Vec::from_iter(fs::read_dir(root().join("tests/cases/c")).unwrap().map(|entry| entry.unwrap().path()));
    files.sort();
    let texts = Vec::from_iter(files.iter().map(|file| fs::read(file).unwrap()));
    let (macros, assembly) = (read("tests/preprocessor/macros.c"), read("tests/assembler/directives.s"));
    let choose = |rng: &mut Rng| &texts[rng.usize(..texts.len())];
    let scratch = Scratch::new();
    assert_survives(stages::moth_cc(), &scratch, |rng| {
        (damage_source(choose(rng), choose(rng), rng), [COMMANDS[rng.usize(..COMMANDS.len())], &["-xc"]].concat())
    });
    assert_survives(stages::moth_cc(), &scratch, |rng| (damage_source(&macros, choose(rng), rng), vec!["-E", "-xc"]));
    assert_survives(stages::moth_cc(), &scratch, |rng| {
        (damage_source(&assembly, &assembly, rng), vec!["-c", "-xassembler"])
    });
}

#[test]
fn damaged_objects_and_archives() {
    if !has_tool("gcc") {
        return;
    }
    let programs = ["tests/programs/border.moth", "tests/programs/border.c", "examples/library/main.moth"];
    let scratch = Scratch::with(&[&programs[..], &["examples/library/routines.moth"]].concat());
    let script =
        "moth build routines.moth --object; gcc -O2 -fPIC -fno-stack-protector -c border.c -o a_long_name_of_c.o
        ar rc both.a routines.o a_long_name_of_c.o";
    scratch.shell(script).success();
    let inputs = [("main.moth", "routines.o"), ("border.moth", "a_long_name_of_c.o"), ("border.moth", "both.a")];
    let inputs = inputs.map(|(program, object)| (program, scratch.read(object)));
    assert_survives(stages::moth(), &scratch, |rng| {
        let (program, mut bytes) = inputs[rng.usize(..inputs.len())].clone();
        for _ in 0..rng.usize(1..=4) {
            damage_bytes(&mut bytes, rng);
        }
        (bytes, vec!["build", "-O0", program])
    });
}

#[test]
fn damaged_libraries_and_scripts() {
    if !has_tool("gcc") {
        return;
    }
    let scratch = Scratch::with(&["tests/linking/library.c", "tests/linking/program.c"]);
    scratch.write("versions", "V1 { global: data; f[a-z]*; extern \"C\" { \"constants\"; }; local: *; }; V2 { } V1;");
    scratch.write("script", "/* It stands for both. */ GROUP ( library.a AS_NEEDED ( library.so ) )");
    let script = "gcc -O1 -fPIC -fcommon -g3 -c library.c; gcc -O1 -fno-pic -c program.c; ar rc library.a library.o
        gcc -shared -s -nostdlib -Wl,-z,noseparate-code,-z,norelro,--version-script=versions library.o -o library.so";
    scratch.shell(script).success();
    let program: &[&str] = &["ld", "--unresolved-symbols=ignore-all", "-e", "main", "program.o"];
    let jobs: [(&str, &[&str]); 6] = [
        ("library.o", &["ld", "-shared", "--gc-sections"]),
        ("library.o", &["ld", "-r", "-z", "muldefs", "library.o"]),
        ("library.so", program),
        ("library.a", program),
        ("script", program),
        ("versions", &["ld", "-shared", "library.o", "--version-script"]),
    ];
    let jobs = jobs.map(|(input, words)| (scratch.read(input), words));
    assert_survives(stages::moth_cc(), &scratch, |rng| {
        let (mut bytes, words) = jobs[rng.usize(..jobs.len())].clone();
        for _ in 0..rng.usize(1..=3) {
            damage_bytes(&mut bytes, rng);
        }
        (bytes, words.to_vec())
    });
}
