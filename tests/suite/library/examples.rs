//! The programs in `examples/`, against coreutils and serde where those can judge.

use moth_tests::stages::moth;

use super::desk::{Desk, project_file, sources_in};

#[test]
fn a_lone_compiler_builds_each_one_file_example_without_a_warning() {
    let desk = Desk::new();
    desk.run("cp", &[moth().to_str().unwrap(), "moth"], "").succeeded();
    for name in sources_in("examples").into_iter().filter(|name| !name.contains('/')) {
        desk.write(&name, project_file(&format!("examples/{name}")));
        assert_eq!(desk.run(desk.path("moth"), &["check", &name], "").succeeded().errors, "");
        desk.run(desk.path("moth"), &["build", &name, "-O0", "-o", "program"], "").succeeded();
    }
}

fn lines_of(example: &str) -> Vec<String> {
    let desk = Desk::new();
    desk.run(desk.build(example, &[]), &[], "").succeeded().text().lines().map(String::from).collect()
}

#[test]
fn fizzbuzz() {
    let word = |n: u32| match (n % 3, n % 5) {
        (0, 0) => "FizzBuzz".into(),
        (0, _) => "Fizz".into(),
        (_, 0) => "Buzz".into(),
        _ => n.to_string(),
    };
    assert_eq!(lines_of("examples/fizzbuzz.moth"), (1..=100).map(word).collect::<Vec<String>>());
}

#[test]
fn fibonacci() {
    let numbers = std::iter::successors(Some((0i64, 1i64)), |&(now, before)| Some((now.checked_add(before)?, now)));
    let expected: Vec<_> = numbers.enumerate().map(|(index, (n, _))| format!("fib({index}) = {n}")).collect();
    assert_eq!(lines_of("examples/fibonacci.moth"), expected);
}

#[test]
fn mandelbrot_is_symmetric_and_spans_the_real_axis_from_minus_two_to_a_quarter() {
    let rows = lines_of("examples/mandelbrot.moth");
    assert!(rows.len() == 31 && rows.iter().eq(rows.iter().rev()) && !rows[0].contains('#'));
    assert_eq!((rows[15].find('#'), rows[15].rfind('#')), (Some(56 - 2 * 26), Some(56 + 26 / 4)));
}

#[test]
fn wc_agrees_with_coreutils() {
    let desk = Desk::new();
    let wc = desk.build("examples/wc.moth", &[]);
    desk.write("empty", "");
    desk.write("odd name", "\tcafé  au lait\r\n\nno last newline");
    desk.write("-long", "seven77 é\n".repeat(30_000));
    let calls: [&[&str]; 6] =
        [&[], &["-l", "-"], &["odd name"], &["-cmw", "odd name"], &["--", "empty", "-long"], &["missing", "empty"]];
    for call in calls {
        let [ours, theirs] = [wc.as_path(), "wc".as_ref()].map(|program| desk.run(program, call, "a b\nc\n"));
        assert!(ours.text().split_whitespace().eq(theirs.text().split_whitespace()), "{call:?}: {}", ours.text());
        assert_eq!((ours.status, ours.errors), (theirs.status, theirs.errors));
    }
    assert_eq!(desk.run(wc, &["-x"], "").status, 2);
}

#[test]
fn sha256sum_agrees_with_coreutils() {
    let desk = Desk::new();
    let sha256sum = desk.build("examples/sha256sum.moth", &[]);
    let mut rng = fastrand::Rng::with_seed(5);
    let mut names = Vec::from(["-", "missing", "."].map(String::from));
    for length in (0..130).chain([65_536, 200_001]) {
        let name = format!("{length}{}", ["", " é", "\\", "\n"][length % 4]);
        desk.write(&name, (0..length).map(|_| rng.u8(..)).collect::<Vec<_>>());
        names.push(name);
    }
    for call in [names.iter().map(String::as_str).collect(), Vec::new()] {
        let [ours, theirs] = [sha256sum.as_path(), "sha256sum".as_ref()].map(|program| desk.run(program, &call, "abc"));
        assert_eq!((ours.text(), ours.status, &ours.errors), (theirs.text(), theirs.status, &theirs.errors));
    }
}

#[test]
fn json_is_indented_as_serde_does_and_mistakes_are_placed() {
    let desk = Desk::new();
    let json = desk.build("examples/json.moth", &[]);
    let text = "{\"a\" : [1,-2.5,[],{ },[[null]]],\r\n\t\"b\":{\"c\":\"é\\n\\\"\",\"d\":true}}";
    let expected = format!("{:#}\n", text.parse::<serde_json::Value>().unwrap());
    desk.write("saved.json", format!("\u{feff}{text}"));
    assert_eq!(desk.run(&json, &[], text).succeeded().text(), expected);
    assert_eq!(desk.run(&json, &["saved.json"], "").succeeded().text(), expected);
    assert_eq!(desk.run(&json, &[], " 1.0E+400 ").succeeded().text(), "1.0E+400\n");

    let too_deep = "[".repeat(100_000);
    let mistakes: [(&[u8], &str); 10] = [
        (b"", "1:1: expected a value"),
        (b"[1,]", "1:4: expected a value"),
        (b"[1\n 2]", "2:2: expected `,` or `]`"),
        (b"{\"a\":1,}", "1:8: expected a string"),
        (b"01", "1:2: expected the end of the text"),
        (b"1.", "1:3: expected a digit"),
        ("\"é".as_bytes(), "1:3: expected a closing quote"),
        (b"\"\\u12x\"", "1:6: expected a hex digit"),
        (b"\"\xff\"", "1:2: expected UTF-8"),
        (too_deep.as_bytes(), "1:1002: expected at most 1000 levels of nesting"),
    ];
    for (input, message) in mistakes {
        let ran = desk.run(&json, &[], input);
        assert_eq!((ran.status, ran.text(), &ran.errors), (1, "", &format!("json: -:{message}\n")));
    }
}

#[test]
fn the_ray_tracer_draws_its_scene_alike_at_both_levels() {
    let desk = Desk::new();
    let programs = [&[][..], &["-O0"]].map(|flags| desk.build("examples/raytracer.moth", flags));
    let [picture, plain] = programs.each_ref().map(|program| desk.run(program, &["64", "40"], "").succeeded().output);
    assert!(picture == plain);
    let pixels = picture.strip_prefix(b"P6\n64 40\n255\n").unwrap();
    assert_eq!(pixels.len(), 3 * 64 * 40);
    let strongest = |column: usize, row: usize| (0..3).max_by_key(|channel| pixels[3 * (64 * row + column) + channel]);
    assert_eq!([strongest(14, 23), strongest(49, 26), strongest(0, 0)], [Some(0), Some(1), Some(2)]);
    assert_eq!(desk.run(&programs[0], &["0", "40"], "").status, 2);
}
