//! Compares what one program does under several compilers.

use std::process::Command;

use crate::{Compiler, Outcome, Scratch, run_within, shrink};

/// A generated program runs for milliseconds, so this is reached only by one that does not end.
const TIME_LIMIT_SECONDS: u32 = 10;

/// How a compiler failed on a program.
pub struct Finding {
    /// The compiler's place in the list. The first is the reference, which the others must agree with.
    pub compiler: usize,
    /// The compiler's own status: 0 if it did compile the program.
    pub build_status: i32,
    pub account: String,
}

/// Gives what the program did, if output, trap message and status are the same under all compilers.
pub fn compare(program: &str, compilers: &[Compiler]) -> Result<Outcome, Finding> {
    let scratch = Scratch::new();
    let (source, executable) = (scratch.write("main.moth", program), scratch.path("program"));
    let mut reference: Option<Outcome> = None;
    for (index, compiler) in compilers.iter().enumerate() {
        let built = run_within(TIME_LIMIT_SECONDS, &mut compiler.command(&source, &executable));
        let finding = |account| Finding { compiler: index, build_status: built.status, account };
        if built.status != 0 {
            return Err(finding(format!("{} fails with status {}: {}", compiler.name, built.status, built.stderr)));
        }
        let outcome = run_within(TIME_LIMIT_SECONDS, Command::new(&executable).current_dir(scratch.folder()));
        match &reference {
            None if outcome.status < 0 => {
                return Err(finding(format!("under {} it ends by signal {}", compiler.name, -outcome.status)));
            }
            None => reference = Some(outcome),
            Some(wanted) if agree(wanted, &outcome) => {}
            Some(wanted) => {
                let names = format!("{} and {} differ", compilers[0].name, compiler.name);
                return Err(finding(format!("{names}: {}", first_difference(wanted, &outcome))));
            }
        }
    }
    Ok(reference.expect("there is a compiler"))
}

/// A Core compiler's trap message stops before the details that the others give.
fn agree(one: &Outcome, other: &Outcome) -> bool {
    let extends =
        |long: &str, short: &str| long.strip_prefix(short.trim_end()).is_some_and(|rest| rest.starts_with(": "));
    let say_the_same =
        one.stderr == other.stderr || extends(&one.stderr, &other.stderr) || extends(&other.stderr, &one.stderr);
    one.status == other.status && one.stdout == other.stdout && say_the_same
}

fn first_difference(wanted: &Outcome, found: &Outcome) -> String {
    let endings =
        format!("status {} {:?}, and status {} {:?}", wanted.status, wanted.stderr, found.status, found.stderr);
    match (1..).zip(wanted.stdout.split('\n').zip(found.stdout.split('\n'))).find(|(_, (one, other))| one != other) {
        Some((number, (one, other))) => format!("output line {number} is {one:?} and {other:?}; {endings}"),
        None => endings,
    }
}

/// The smallest program found on which the same compiler fails in the same way, and a comment on how.
pub fn smallest(program: &str, compilers: &[Compiler], finding: Finding) -> String {
    let pair = [compilers[0], compilers[finding.compiler]];
    let mut account = finding.account;
    let mut small = program.to_owned();
    // Without a reference that accepts the program, nothing would keep a smaller one valid.
    if finding.compiler > 0 {
        small = shrink::shrink(program, |candidate| match compare(candidate, &pair) {
            Err(found) if found.compiler == 1 && found.build_status == finding.build_status => {
                account = found.account;
                true
            }
            _ => false,
        });
    }
    // The account comes last, so that the lines that it names stay right.
    account.lines().fold(small, |text, line| format!("{text}// {line}\n"))
}
