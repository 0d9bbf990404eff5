//! The programs in `examples/`, against coreutils and serde where those can judge.

use moth_tests::Scratch;

use super::{project_file, sources_in};

#[test]
fn a_lone_compiler_builds_each_one_file_example_without_a_warning() {
    let scratch = Scratch::new();
    scratch.shell("cp \"$(command -v moth)\" .").success();
    for name in sources_in("examples").into_iter().filter(|name| !name.contains('/')) {
        scratch.write(&name, project_file(&format!("examples/{name}")));
        assert_eq!(scratch.shell(&format!("./moth check {name} 2>&1; ./moth build -O0 {name}")).success(), "");
    }
}

/// A folder that holds an example, and its program.
fn built(name: &str) -> Scratch {
    let scratch = Scratch::with(&[&format!("examples/{name}.moth")]);
    scratch.shell(&format!("moth build {name}.moth")).success();
    scratch
}

fn lines_of(name: &str) -> Vec<String> {
    built(name).shell(&format!("./{name}")).success().lines().map(String::from).collect()
}

#[test]
fn fizzbuzz() {
    let word = |n: u32| match (n % 3, n % 5) {
        (0, 0) => "FizzBuzz".into(),
        (0, _) => "Fizz".into(),
        (_, 0) => "Buzz".into(),
        _ => n.to_string(),
    };
    assert_eq!(lines_of("fizzbuzz"), (1..=100).map(word).collect::<Vec<String>>());
}

#[test]
fn fibonacci() {
    let numbers = std::iter::successors(Some((0i64, 1i64)), |&(now, before)| Some((now.checked_add(before)?, now)));
    let expected: Vec<_> = numbers.enumerate().map(|(index, (n, _))| format!("fib({index}) = {n}")).collect();
    assert_eq!(lines_of("fibonacci"), expected);
}

#[test]
fn mandelbrot_is_symmetric_and_spans_the_real_axis_from_minus_two_to_a_quarter() {
    let rows = lines_of("mandelbrot");
    assert!(rows.len() == 31 && rows.iter().eq(rows.iter().rev()) && !rows[0].contains('#'));
    assert_eq!((rows[15].find('#'), rows[15].rfind('#')), (Some(56 - 2 * 26), Some(56 + 26 / 4)));
}

#[test]
fn wc_agrees_with_coreutils() {
    let scratch = built("wc");
    scratch.write("empty", "");
    scratch.write("odd name", "\tcafé  au lait\r\n\nno last newline");
    scratch.write("-long", "seven77 é\n".repeat(30_000));
    for call in ["", "-l -", "'odd name'", "-cmw 'odd name'", "-- empty -long", "missing empty"] {
        let [ours, theirs] =
            ["./wc", "wc"].map(|wc| scratch.shell(&format!("printf 'a b\\nc\\n' | LC_ALL=C.UTF-8 {wc} {call}")));
        assert!(ours.stdout.split_whitespace().eq(theirs.stdout.split_whitespace()), "{call}: {}", ours.stdout);
        assert_eq!((ours.status, ours.stderr), (theirs.status, theirs.stderr));
    }
    scratch.shell("./wc -x").refusal(2, &["unknown option -x"]);
    scratch.shell("./wc empty >&-").refusal(1, &["write error"]);
}

#[test]
fn sha256sum_agrees_with_coreutils() {
    let scratch = built("sha256sum");
    let mut rng = fastrand::Rng::with_seed(5);
    for length in (0..130).chain([65_536, 200_001]) {
        let name = format!("-{length}{}", ["", " é", "\\", "\n"][length % 4]);
        scratch.write(name, (0..length).map(|_| rng.u8(..)).collect::<Vec<_>>());
    }
    for call in ["- missing . -- -*", ""] {
        let [ours, theirs] =
            ["./sha256sum", "sha256sum"].map(|sum| scratch.shell(&format!("printf abc | LC_ALL=C {sum} {call}")));
        assert_eq!(ours, theirs);
    }
    scratch.shell("./sha256sum -- -0 >&-").refusal(1, &["write error"]);
}

#[test]
fn json_is_indented_as_serde_does_and_mistakes_are_placed() {
    let scratch = built("json");
    let text = "{\"a\" : [1,-2.5,[],{ },[[null]]],\r\n\t\"b\":{\"c\":\"é\\n\\\"\",\"d\":true}}";
    let expected = format!("{:#}\n", text.parse::<serde_json::Value>().unwrap());
    scratch.write("plain.json", text);
    scratch.write("saved.json", format!("\u{feff}{text}"));
    assert_eq!(scratch.shell("cat plain.json | ./json; ./json saved.json").success(), expected.repeat(2));
    assert_eq!(scratch.shell("echo ' 1.0E+400' | ./json").success(), "1.0E+400\n");

    let too_deep = "[".repeat(100_000);
    let mistakes: [(&[u8], &str); 11] = [
        (b"", "1:1: expected a value, found the end of the text"),
        (b"[1,]", "1:4: expected a value, found `]`"),
        (b"[1\n 2]", "2:2: expected `,` or `]`, found `2`"),
        (b"{\"a\":1,}", "1:8: expected a string, found `}`"),
        (b"01", "1:2: expected the end of the text, found `1`"),
        (b"1. ", "1:3: expected a digit, found the character 0x20"),
        ("\"é\n".as_bytes(), "1:3: expected a closing quote, found the character 0x0a"),
        (b"\"\\u12x\"", "1:6: expected a hex digit, found `x`"),
        (b"\"\xff\"", "1:2: expected a character, found a byte that is not UTF-8"),
        (b"\xff\xfe1\0", "1:1: expected a value, found a byte that is not UTF-8"),
        (too_deep.as_bytes(), "1:1002: expected at most 1000 levels of nesting, found `[`"),
    ];
    for (input, message) in mistakes {
        scratch.write("wrong", input);
        let outcome = scratch.shell("./json wrong");
        assert_eq!((outcome.status, &*outcome.stdout, outcome.stderr), (1, "", format!("json: wrong:{message}\n")));
    }
}

#[test]
fn the_ray_tracer_draws_its_scene_alike_at_both_levels() {
    let scratch = built("raytracer");
    scratch.shell("./raytracer 64 40 > picture; moth run -O0 raytracer.moth -- 64 40 | cmp - picture").success();
    let picture = scratch.read("picture");
    let pixels = picture.strip_prefix(b"P6\n64 40\n255\n").unwrap();
    assert_eq!(pixels.len(), 3 * 64 * 40);
    let strongest = |column: usize, row: usize| (0..3).max_by_key(|channel| pixels[3 * (64 * row + column) + channel]);
    assert_eq!([strongest(14, 23), strongest(49, 26), strongest(0, 0)], [Some(0), Some(1), Some(2)]);
    scratch.shell("./raytracer 0 40").refusal(2, &["usage"]);
}
