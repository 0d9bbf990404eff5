//! What the compiler says about wrong programs, word for word.

use std::process::Command;

use insta::assert_snapshot;
use moth_tests::{Outcome, Scratch, has_tool, run, stages};

fn check_files(files: &[(&str, &[u8])]) -> Outcome {
    let scratch = Scratch::new();
    for (name, contents) in files {
        scratch.write(name, contents);
    }
    run(Command::new(stages::stage2()).current_dir(scratch.folder()).args(["check", "main.moth"]))
}

#[track_caller]
fn errors(source: impl AsRef<[u8]>) -> String {
    let outcome = check_files(&[("main.moth", source.as_ref())]);
    assert_eq!(outcome.status, 1, "{}", outcome.stderr);
    outcome.stderr
}

#[test]
fn habits_from_other_languages() {
    assert_snapshot!(errors(
        "fn a(x: bool) -> bool { x && x }
fn b(x: bool) -> bool { x || x }
fn c(x: bool) -> bool { !x }
fn d() { let mut x = 1; }
fn e() { var x = 1; }
fn f() { Option::None; }
fn g(i: int) { i++; }
fn h(i: int) { i--; }
fn i() { /* nothing */ }
fn j() { println(\u{201c}hello\u{201d}); }
fn k() { for (i = 0; i < 3; i += 1) {} }
fn l(x: int) { if x = 3 {} }
fn m() { let list: List<int>; }
fn n() { let p: *int = null; }
fn o(x: Option[int]) { match x { Some(n) => {} } }
fn p() { let n = 1u8; }
"
    ));
}

#[test]
fn declarations_from_other_languages() {
    assert_snapshot!(errors(
        "package main
struct Point { x: int; y: int; }
enum Level { Low = 1 }
fn twice(n: int) int { n * 2 }
fn both() -> (int, int) {}
fn Point.reset(&mut self) {}
fn inside() { x := 1; }
"
    ));
}

#[test]
fn checking_goes_on_after_a_missing_semicolon() {
    assert_snapshot!(errors("fn main() {\n    let count = 1\n    print_int(count)\n    print_str(count);\n}\n"));
}

#[test]
fn names_that_lack_what_stands_before_them() {
    assert_snapshot!(errors(
        "import \"std/math\";
enum Colour { Red }
struct Circle { radius: f64 }
fn Circle.size(self: Circle) -> f64 { sqrt(radius) }

fn main() {
    let colour = Red;
    strings.trim(\"\");
    match 1 { other => print_int(other) }
}
"
    ));
}

#[test]
fn types_are_spelled_as_in_the_source() {
    assert_snapshot!(errors(
        "struct Pair[A, B] { first: A, second: B }

fn main() {
    let table: [2]Pair[*u8, fn([]int) -> str];
    let count: int = table;
    let byte: u8 = count;
    let maybe: Option[int] = count;
    let ratio: f64 = 1;
    let small: i8 = 128;
    let text = \"a\" + \"b\";
    let list: List[int];
    fill(list, 0);
}
"
    ));
}

#[test]
fn misspellings_get_a_guess() {
    let main = "import \"std/strngs\";
import \"shape\";
import \"shapes\" { Cirle };

struct Point { width: int }
enum Colour { Red, Green }
fn Point.length(self: Point) -> int { self.widht }

fn main() {
    let count = 1;
    let point: Piont;
    let colour: Colour = .Gren;
    print_int(cuont + shapes.aera() + Point {}.lenght());
    shapes.secret();
}
";
    let shapes = "pub struct Circle {}\npub fn area() -> int { 0 }\nfn secret() {}\n";
    assert_snapshot!(check_files(&[("main.moth", main.as_bytes()), ("shapes.moth", shapes.as_bytes())]).stderr);
}

#[test]
fn matches_and_duplicates() {
    assert_snapshot!(errors(
        "enum Shape { Dot, Circle(int), Line(int, int) }
struct Shape {}

fn main() {
    let shape = Shape.Dot;
    match shape { .Dot => {} }
    match 1 { 1 => {}, 2 | 1 => {}, _ => {} }
    match shape { .Line(length) => {}, _ => {} }
    let shape = 2;
}
"
    ));
}

#[test]
fn a_fault_in_a_generic_shows_the_calls_that_led_to_it() {
    assert_snapshot!(errors(
        "fn width[T](shape: T) -> int { shape.width }
fn area[T](shape: T) -> int { width(shape) * 2 }

fn main() {
    area(true);
    area(\"again\");
    min(Unit {}, Unit {});
}
"
    ));
}

#[test]
fn one_mistake_gives_one_message() {
    assert_snapshot!(errors(
        "struct Holder { held: Missing }

fn broken() { let x = ; }

fn size(holder: Holder) -> int {
    let unknown = no_such_function(.None, nil, [1, 2]);
    for item in unknown.items { holder.held.push(item + 1); }
    broken();
    match unknown { .Some(n) => n, .Other => 2 }
}
"
    ));
}

#[test]
fn an_unclosed_brace_is_found_by_indentation() {
    assert_snapshot!(errors(
        "fn first(n: int) {
    if n > 0 {
        print_int(n);
    print_int(0);
}

fn main() { first(1); }
"
    ));
}

#[test]
fn excerpts_line_up_and_stay_harmless() {
    let long = format!("fn long() {{ {} missing; }}", "print_int(1); ".repeat(40));
    assert_snapshot!(errors(format!(
        "\u{feff}fn main() {{\r\n\tprint(\"na\u{ef}ve \x1b[2J\"); gone();\r\n}}\r\n{long}"
    )));
}

#[test]
fn files_that_are_no_source_are_named() {
    let utf16: Vec<u8> = "fn main() {}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 6] = [
        (b"", "this file is empty"),
        (&utf16, "UTF-16"),
        (&[b"\xFF\xFE", &utf16[..]].concat(), "UTF-16"),
        (b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0", "binary file"),
        (b"// caf\xE9\nfn main() {}", "not valid UTF-8"),
        (b"// old\rfn main() {}\r", "CR alone"),
    ];
    for (contents, cause) in cases {
        let message = errors(contents);
        assert!(message.contains(cause), "{message}");
    }
    let folder = check_files(&[("main.moth/inside", b"")]);
    assert_eq!((folder.status, folder.stderr.as_str()), (2, "error: found no `.moth` file to check\n"));
}

#[test]
fn check_warns_of_what_is_unused() {
    let source = "import \"std/map\";
import \"std/sort\";
import \"std/strings\" { trim, split };

const LIMIT = 1;
let counter: int;
struct Forgotten {}
struct Kept {}
fn Kept.idle(self: Kept) {}
fn Kept.hash(self: Kept) -> u64 { 0 }
fn Kept.equals(self: Kept, _: Kept) -> bool { true }
fn for_tests() {}
pub fn offered(_ignored: int, spare: int) {}

fn main() {
    let overwritten = trim(\"\");
    overwritten = \"\";
    for index in 0..3 {}
    let _: Kept;
}

test \"uses one\" { for_tests(); let set: map.Set[Kept]; set.add(Kept {}); }
";
    let outcome = check_files(&[("main.moth", source.as_bytes())]);
    assert_eq!(outcome.status, 0);
    assert_snapshot!(outcome.stderr);
}

#[test]
fn colour_is_for_a_terminal_that_wants_it() {
    assert!(!errors("fn main() { gone(); }").contains('\x1b'));
    if !has_tool("script") {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("main.moth", "fn main() { gone(); }");
    let on_a_terminal = |no_colour: &str| {
        let mut command = Command::new("script");
        command.current_dir(scratch.folder()).args(["-qc", "\"$MOTH\" check main.moth", "typescript"]);
        run(command.env("MOTH", stages::stage2()).env("TERM", "xterm").env("NO_COLOR", no_colour)).stdout
    };
    assert!(on_a_terminal("").contains("\x1b[1;31merror: "));
    assert!(on_a_terminal("1").starts_with("main.moth:1:13: error: unknown name `gone`"));
}
