//! Reads the cases of `tests/cases/`, and judges a compiler by them. `tests/README.md` gives their format.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{Compiler, Outcome, Scratch, assert_none, in_parallel, moth_files, root, run_within};

const TRAP_STATUS: i32 = 101;
const TIME_LIMIT_SECONDS: u32 = 60;

/// The root file of each case in a folder of `tests/cases/`.
pub fn roots(group: &str) -> Vec<PathBuf> {
    let is_root = |file: &PathBuf| {
        let case_folder =
            file.ancestors().skip(1).filter(|folder| root().join(folder).join("main.moth").exists()).last();
        case_folder.is_none_or(|folder| *file == folder.join("main.moth"))
    };
    let cases: Vec<_> = moth_files(&format!("tests/cases/{group}")).into_iter().filter(is_root).collect();
    assert!(!cases.is_empty(), "there are no cases in {group}");
    cases
}

/// Fails unless each case of a group does what its comments say.
#[track_caller]
pub fn assert_pass(compiler: Compiler, group: &str) {
    assert_none(&in_parallel(roots(group), |case| {
        judge(compiler, &case).err().map(|problem| format!("{}: {problem}", case.display()))
    }));
}

/// A message that must be reported on one line of a case.
struct Report {
    /// `FILE:LINE:`
    place: String,
    text: String,
}

impl Report {
    /// The message in a line of the form `FILE:LINE:COLUMN: KIND: MESSAGE`, if it is at this place.
    fn message_in<'a>(&self, line: &'a str, kind: &str) -> Option<&'a str> {
        let (column, message) = line.split_once(&self.place)?.1.split_once(&format!(": {kind}: "))?;
        column.parse::<u32>().is_ok().then_some(message)
    }
}

#[derive(Default)]
struct Expectation {
    output: String,
    status: Option<i32>,
    trap: Option<Report>,
    error: Option<Report>,
}

impl Expectation {
    fn of(case: &Path) -> Result<Expectation> {
        let mut files = vec![case.to_owned()];
        if case.ends_with("main.moth") {
            let folder = case.parent().and_then(Path::to_str).context("a case has a folder")?;
            files.extend(moth_files(folder).into_iter().filter(|file| file != case));
        }
        let mut wanted = Expectation::default();
        for file in files {
            let name = file.file_name().context("a file has a name")?.display();
            for (number, line) in (1..).zip(String::from_utf8_lossy(&fs::read(root().join(&file))?).lines()) {
                let report = |text: &str| Some(Report { place: format!("{name}:{number}:"), text: text.into() });
                match directive(line) {
                    Some(("out", text)) => wanted.output += &format!("{text}\n"),
                    Some(("exit", text)) => wanted.status = Some(text.trim().parse()?),
                    Some(("trap", text)) => wanted.trap = report(text),
                    Some((_, text)) => wanted.error = report(text),
                    None => {}
                }
            }
        }
        let expects = !wanted.output.is_empty() || wanted.status.is_some() || wanted.trap.is_some();
        ensure!(expects || wanted.error.is_some(), "the case expects nothing");
        Ok(wanted)
    }

    fn check_run(&self, Outcome { status, stdout, stderr }: Outcome) -> Result<()> {
        let ending = format!("status {status}, {stderr:?}");
        let lines =
            |text: &'_ str| text.split('\n').map(|line| Some(line.to_owned())).chain([None]).collect::<Vec<_>>();
        for (number, (found, wanted)) in (1..).zip(lines(&stdout).into_iter().zip(lines(&self.output))) {
            ensure!(found == wanted, "output line {number} is {found:?}, not {wanted:?}; {ending}");
        }
        let wanted_status = if self.trap.is_some() { TRAP_STATUS } else { self.status.unwrap_or(0) };
        ensure!(status == wanted_status, "wanted status {wanted_status}; {ending}");
        if let Some(trap) = &self.trap {
            let mut messages = stderr.lines().filter_map(|line| trap.message_in(line, "panic"));
            ensure!(
                messages.any(|found| found.starts_with(&trap.text)),
                "wanted {:?} at {} {ending}",
                trap.text,
                trap.place
            );
        }
        Ok(())
    }
}

fn directive(line: &str) -> Option<(&str, &str)> {
    line.match_indices("// ").find_map(|(start, opening)| {
        let comment = &line[start + opening.len()..];
        let (kind, text) = comment.split_once(':').unwrap_or((comment, ""));
        ["out", "exit", "trap", "error"].contains(&kind).then(|| (kind, text.strip_prefix(' ').unwrap_or(text)))
    })
}

/// Says what is wrong, if a case does not do what its comments say.
pub fn judge(compiler: Compiler, case: &Path) -> Result<()> {
    let wanted = Expectation::of(case)?;
    let scratch = Scratch::new();
    let program = scratch.path("case");
    let Outcome { status, stderr, .. } = compiler.build(case, &program);
    let first = stderr.lines().next().unwrap_or("");
    if let Some(error) = &wanted.error {
        let named = error.message_in(first, "error").is_some_and(|message| message.contains(&error.text));
        ensure!(
            status == 1 && named,
            "wanted an error at {} naming {:?}; status {status}, {first:?}",
            error.place,
            error.text
        );
        ensure!(!program.exists(), "an output was written despite the error");
        return Ok(());
    }
    ensure!(status == 0, "does not compile: status {status}, {first:?}");
    wanted.check_run(run_within(TIME_LIMIT_SECONDS, Command::new(&program).current_dir(scratch.folder())))
}
