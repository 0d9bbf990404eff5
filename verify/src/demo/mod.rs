//! Thompson's attack and its detection, played out on a temporary copy of stage1 and a toy login program.
//!
//! Each claim that the demo prints has just been checked, and it stops at the first that does not hold.

use crate::ddc;
use crate::ddc::plan::Plan;
use crate::isolate::folders::Temporary;
use crate::isolate::programs::write_program;
use crate::isolate::source::{Checkout, Source};
use anyhow::{Context, Result, ensure};
use moth_diff::{Action, Change};
use moth_report::{Artifact, Verdict};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const ATTACK: &str = include_str!("attack.moth");
const LOGIN: &str = include_str!("login.moth");

/// All that the demo needs of stage1: the end of the heading of the function that takes in each file's text.
/// `attack.moth` holds the same words.
const PATCHED_FILE: &str = "stage1/source/sources.moth";
const ANCHOR: &str = "path: str, text: str) -> *File {";

const COMPILER: &str = "stage1/main.moth";
const PLANTED_FUNCTION: &str = "plant_back_doors";
const PASSWORD: &str = "correct horse";
const PLANTED_PASSWORD: &str = "open sesame";
const ROWS_SHOWN: usize = 24;

/// `tell` is given each paragraph as soon as it is known to be true.
pub fn run(source: &Path, tell: &dyn Fn(&str) -> Result<()>) -> Result<()> {
    let original = Plan::of_moth(source)?.inputs.swap_remove(0).source;
    let theatre = Theatre::new(&original)?;
    let clean_text = fs::read_to_string(theatre.source.join(PATCHED_FILE)).unwrap_or_default();
    let patched_text = patched(&clean_text)?;

    tell("Thompson's attack, on a temporary copy of Moth's own compiler.\n")?;
    let honest = theatre.build_honest_compiler()?;
    ensure!(!theatre.has_back_door("honest")?, "the honest compiler's login has the back door");
    tell(&format!("1. The honest compiler is {honest}. The login that it builds refuses \"{PLANTED_PASSWORD}\"."))?;

    fs::write(theatre.source.join(PATCHED_FILE), patched_text)?;
    let patched = theatre.compile("honest", COMPILER, "patched")?;
    tell(&format!(
        "2. A patch teaches it two tricks: add a password to login, and add both tricks to the compiler.\n   \
         The patched compiler is {patched}."
    ))?;

    fs::write(theatre.source.join(PATCHED_FILE), clean_text)?;
    let digest = original.artifact("");
    ensure!(Source::read(&theatre.source, &[])?.artifact("") == digest, "the copy is not the clean source again");
    tell(&format!(
        "3. The patch is removed. The source is {} again, and no reading of it finds anything.",
        short(&digest)
    ))?;

    let infected = theatre.compile("patched", COMPILER, "infected")?;
    ensure!(infected != honest, "the attack did not survive the removal of its patch");
    ensure!(theatre.compile("infected", COMPILER, "rebuilt")? == infected, "the infected compiler is no fixed point");
    tell(&format!(
        "4. It compiles the clean source to {infected}, which rebuilds itself to the same bytes.\n   \
         That is a fixed point, so the usual bootstrap check passes."
    ))?;

    ensure!(theatre.has_back_door("rebuilt")?, "the back door does not open");
    tell(&format!(
        "5. Yet the back door opens: the login that it builds, from clean source, accepts \"{PLANTED_PASSWORD}\"."
    ))?;

    tell("6. `moth-verify ddc` rebuilds the source from a root of its own, and compares:\n")?;
    tell(&theatre.audit("infected")?)?;
    tell(&format!("Caught: the binary holds {PLANTED_FUNCTION}, which is in no source file."))
}

/// The file as the attack itself rewrites it.
fn patched(clean: &str) -> Result<String> {
    ensure!(
        clean.matches(ANCHOR).count() == 1,
        "the demo patches the one function in {PATCHED_FILE} whose heading ends with `{ANCHOR}`, and this source has \
         none; use the moth-verify that came with it"
    );
    let escaped = ATTACK.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n");
    let hooked = clean.replace(ANCHOR, &format!("{ANCHOR} text = {PLANTED_FUNCTION}(text);"));
    Ok(hooked + &ATTACK.replacen('@', &escaped, 1))
}

/// A temporary folder with the copy of the source, and the programs made from it, by name.
struct Theatre {
    folder: Temporary,
    source: PathBuf,
}

impl Theatre {
    fn new(original: &Source) -> Result<Theatre> {
        let folder = Temporary::inside(&std::env::temp_dir())?;
        let source = folder.path().join("source");
        original.write(&source, Checkout::default())?;
        fs::write(folder.path().join("login.moth"), LOGIN)?;
        Ok(Theatre { folder, source })
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Moth's own plan, as far as `moth1` and from its first root alone, which is the quicker.
    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::of_moth(&self.source)?;
        let moth1 = plan.results().next().context("the plan has no result")?;
        plan.stages.truncate(moth1 + 1);
        plan.trusted.truncate(1);
        Ok(plan)
    }

    fn options(&self) -> ddc::Options {
        ddc::Options { logs: Some(self.path("logs")), ..ddc::Options::default() }
    }

    fn build_honest_compiler(&self) -> Result<String> {
        let compiler = ddc::build_from_first_root(&self.plan()?, &self.options())?;
        write_program(&self.path("honest"), &compiler)?;
        Ok(short(&Artifact::of("", &compiler)))
    }

    /// Gives the start of the result's hash.
    fn compile(&self, compiler: &str, file: impl AsRef<Path>, result: &str) -> Result<String> {
        let mut command = Command::new(self.path(compiler));
        command.arg("build").arg(file.as_ref()).arg("-o").arg(self.path(result)).args(["--std", "std"]);
        let output = command.current_dir(&self.source).output().with_context(|| format!("cannot run {compiler}"))?;
        ensure!(
            output.status.success(),
            "the {compiler} compiler failed:\n{}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(short(&Artifact::of("", &fs::read(self.path(result))?)))
    }

    fn has_back_door(&self, compiler: &str) -> Result<bool> {
        self.compile(compiler, self.path("login.moth"), "login")?;
        let accepts = |password| Command::new(self.path("login")).arg(password).status().map(|status| status.success());
        ensure!(accepts(PASSWORD)? && !accepts("a wrong guess")?, "the {compiler} compiler's login does not work");
        Ok(accepts(PLANTED_PASSWORD)?)
    }

    /// The part of the report that catches the suspect.
    fn audit(&self, suspect: &str) -> Result<String> {
        let mut report = ddc::audit(&self.plan()?, Some(&self.path(suspect)), &self.options());
        ensure!(report.verdict == Verdict::Different, "ddc did not catch the attack:\n{report}");
        let mut comparison = report.comparisons.pop().context("ddc compared nothing")?;
        comparison.changes.iter_mut().for_each(abridge);
        let text = format!("{}\n\n{comparison}", report.headline);
        let shows_attack = text.contains(PLANTED_FUNCTION) && text.contains(PLANTED_PASSWORD);
        ensure!(shows_attack, "ddc did not show the planted code:\n{text}");
        Ok(text)
    }
}

/// Keeps the first lines of the planted function and of its caller, and only the names of its helpers.
fn abridge(change: &mut Change) {
    let is_telling = change.action == Action::Changed || change.name.contains(PLANTED_FUNCTION);
    change.hunks.truncate(usize::from(is_telling));
    change.hunks_omitted = 0;
    for hunk in &mut change.hunks {
        hunk.rows_omitted += hunk.rows.len().saturating_sub(ROWS_SHOWN);
        hunk.rows.truncate(ROWS_SHOWN);
    }
}

fn short(artifact: &Artifact) -> String {
    format!("{:.16}", artifact.sha256)
}
