//! Reads a step's record, and says who did the work.
//!
//! A build that quietly uses an installed compiler gives the same bytes in every arm, and proves nothing. So each
//! program that ran must be accounted for: it is `$CC` or descends from it, was built in the step or is part of the
//! source, is an ordinary build tool, or is in the recipe's `tools`. Any other is a stranger.

use crate::isolate::base::first_bytes;
use crate::isolate::programs::{is_executable, is_in_system};
use crate::isolate::supervisor::{FileId, Opened, Record, Run};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const ORDINARY_TOOLS: &str = include_str!("ordinary_tools.txt");

pub fn ordinary_tools() -> impl Iterator<Item = &'static str> {
    ORDINARY_TOOLS.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

/// `path` has no link in it, so the name is the file's own.
fn is_ordinary(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.rsplit_once("-linux-gnu-").or(name.rsplit_once("-linux-musl-")).map_or(&*name, |parts| parts.1);
    is_in_system(path) && ordinary_tools().any(|tool| tool == name)
}

/// What a step is allowed.
pub struct Rules<'a> {
    /// The real path of `$CC`, or of the folder that holds it and its parts.
    pub compiler: &'a Path,
    /// The step's own folders.
    pub own: &'a [&'a Path],
    /// The copy of the source.
    pub source: &'a Path,
    /// The real paths of the recipe's `tools`.
    pub tools: &'a [PathBuf],
    /// The folders on `PATH`.
    pub search: &'a [PathBuf],
}

#[derive(Default)]
pub struct Conduct {
    pub ran_compiler: bool,
    /// Whether `tools` read more of the source than `$CC` did.
    pub tools_read_more: bool,
    /// The machine's programs that worked as `$CC`, but for ordinary tools, `tools` and scripts' interpreters.
    pub compiler_parts: BTreeSet<PathBuf>,
    /// In the order in which they came.
    pub strangers: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Compiler,
    /// One of `tools`, or a part of one.
    Tool,
    Other,
    /// Its children are its own fault, and are not named.
    Stranger,
}

impl Rules<'_> {
    pub fn judge(&self, record: &Record) -> Conduct {
        let mut conduct = Conduct::default();
        let mut roles: Vec<Role> = Vec::new();
        let outside = |id: Option<FileId>| record.files.get(&id?).filter(|file| file.is_outside(self.own));
        for run in &record.runs {
            let mut role = self.role(run, run.parent.map_or(Role::Other, |parent| roles[parent]));
            let [script, program] = [run.script, run.program].map(|id| outside(id).map(|file| &file.path));
            if role == Role::Compiler {
                conduct.ran_compiler = true;
                let is_part = |path: &&PathBuf| **path == run.path && !is_ordinary(path) && !self.tools.contains(path);
                conduct.compiler_parts.extend(script.or(program).filter(is_part).cloned());
            } else if role == Role::Other && !script.is_some_and(|script| is_ordinary(script)) {
                let is_stranger = |path: &&PathBuf| !is_ordinary(path) && !self.tools.contains(path);
                if let Some(stranger) = script.into_iter().chain(program).find(is_stranger) {
                    conduct.strangers.push(stranger.clone());
                    role = Role::Stranger;
                }
            }
            roles.push(role);
        }
        let bytes_read = |role| -> u64 {
            let files = record.files.values().filter(|file| file.path.starts_with(self.source));
            files.filter(|file| file.readers.iter().any(|&reader| roles[reader] == role)).map(|file| file.size).sum()
        };
        conduct.tools_read_more = bytes_read(Role::Tool) > bytes_read(Role::Compiler);
        // A program can also be copied and then run, or be given to a shell or to the dynamic loader.
        let programs = record.programs();
        let is_smuggled = |(id, file): &(&FileId, &Opened)| {
            let is_known = programs.contains(id) || self.tools.contains(&file.path) || file.path == self.compiler;
            file.readers.iter().any(|&reader| matches!(roles[reader], Role::Other | Role::Stranger))
                && !is_known
                && file.is_outside(self.own)
                && is_program(&file.path)
                && !is_ordinary(&file.path)
        };
        conduct.strangers.extend(record.files.iter().filter(is_smuggled).map(|(_, file)| file.path.clone()));
        let mut seen = BTreeSet::new();
        conduct.strangers.retain(|path| seen.insert(path.clone()));
        conduct
    }

    fn role(&self, run: &Run, parent: Role) -> Role {
        // gcc's cc1 is a part of gcc. But a compiler that python3 finds on PATH is no part of python3.
        let is_command = |folder: PathBuf| self.search.iter().any(|it| it.canonicalize().is_ok_and(|it| it == folder));
        let is_part = || is_ordinary(&run.path) || !run.called.with_file_name(".").canonicalize().is_ok_and(is_command);
        match parent {
            Role::Compiler | Role::Stranger => parent,
            _ if run.path.starts_with(self.compiler) => Role::Compiler,
            _ if self.tools.contains(&run.path) => Role::Tool,
            Role::Tool if is_part() && !self.own.iter().any(|folder| run.path.starts_with(folder)) => Role::Tool,
            _ => Role::Other,
        }
    }
}

/// Shared libraries are often marked as executable too.
fn is_program(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let (start, is_library) = (first_bytes(path), name.ends_with(".so") || name.contains(".so."));
    start.starts_with(b"#!") || (start.starts_with(b"\x7fELF") && is_executable(path) && !is_library)
}
