//! The tour runs as it says, and the library's manual and the compiler's copy of the library are complete.

use moth_tests::Scratch;

use super::{project_file, sources_in};

fn blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

#[test]
fn each_program_of_the_tour_prints_what_the_tour_says() {
    let tour = project_file("docs/tour.md");
    let (programs, outputs) = (blocks(&tour, "moth"), blocks(&tour, "output"));
    assert!(!programs.is_empty() && programs.len() == outputs.len());
    let scratch = Scratch::new();
    for (program, output) in programs.into_iter().zip(outputs) {
        scratch.write("try.moth", program);
        let outcome = scratch.shell("moth run try.moth 2>&1");
        assert_eq!((outcome.stdout.as_str(), outcome.status), (output, if output.contains("panic") { 101 } else { 0 }));
        scratch.shell("moth fmt --check try.moth").success();
        if program.contains("\ntest ") {
            scratch.shell("moth test try.moth").success();
        }
    }
}

#[test]
fn the_compiler_carries_every_file_of_the_library() {
    let table = project_file("stage1/source/bundled_std.moth");
    let rows: Vec<_> = table.lines().map(str::trim).filter(|line| line.contains("embed(")).collect();
    let row = |path| format!("File {{ path: \"{path}\", text: embed(\"../../std/{path}\") }},");
    assert_eq!(rows, sources_in("std").iter().map(row).collect::<Vec<_>>());
}

#[test]
fn the_manual_names_every_public_declaration() {
    let manual = project_file("docs/std.md");
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let definition = project_file("docs/language.md");
    for file in sources_in("std").iter().filter(|file| !file.contains('/') && *file != "linux.moth") {
        let heading = format!("\n## {}\n", file.trim_end_matches(".moth"));
        let (_, rest) = manual.split_once(&heading).unwrap_or_else(|| panic!("no section on {file}"));
        let mut section = rest.split("\n## ").next().unwrap().to_owned();
        if file == "prelude.moth" {
            section += definition.split("\n## ").find(|part| part.starts_with("6. The prelude")).unwrap();
        }
        for declaration in project_file(&format!("std/{file}")).lines().filter_map(|line| line.strip_prefix("pub ")) {
            let head = declaration.split(['(', '{', '=', ':']).next().unwrap().split_once(' ').unwrap().1;
            let name = head.rsplit('.').next().unwrap().split(|letter| !is_word(letter)).next().unwrap();
            assert!(section.split(|letter| !is_word(letter)).any(|word| word == name), "{file}: {name}");
        }
    }
}
