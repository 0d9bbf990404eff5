//! Source files, positions in them, and the errors that point at those.

use std::fmt::{self, Display};

use anyhow::Result;

/// Keeps a value until the process ends. Trees and types live that long anyway, and so they can all be `Copy`.
pub fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

/// Returns an error in the program, at a position.
macro_rules! fault {
    ($at:expr, $($message:tt)+) => {
        return Err($at.error(format!($($message)+)))
    };
}
pub(crate) use fault;

#[derive(Debug)]
pub struct File {
    /// How errors name it: a path from the working folder.
    pub path: String,
    /// How traps name it: relative to the root file's folder, or starting with `std/`.
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl File {
    pub fn new(path: String, name: String, bytes: &[u8]) -> Result<&'static File> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        if bytes.starts_with(&[0xFF, 0xFE]) || bytes.starts_with(&[0xFE, 0xFF]) {
            fault!(File::new(path, name, b"")?.at(0), "this file is UTF-16; save it as UTF-8");
        }
        let text = String::from_utf8_lossy(bytes).into_owned();
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(end, _)| end + 1)).collect();
        let file = keep(File { path, name, text, line_starts });
        if let Some(offset) = file.text.find('\0') {
            fault!(file.at(offset), "this is a binary file: it has a zero byte");
        }
        if let Err(problem) = str::from_utf8(bytes) {
            fault!(file.at(problem.valid_up_to()), "this byte is not UTF-8");
        }
        Ok(file)
    }

    pub fn at(&'static self, offset: usize) -> Position {
        Position { file: self, offset }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Position {
    pub file: &'static File,
    pub offset: usize,
}

impl Position {
    pub fn error(self, message: String) -> anyhow::Error {
        Fault { at: self, message, note: None }.into()
    }

    /// The text that a trap here reports.
    pub fn site(self) -> String {
        let (line, before) = self.line();
        format!("{}:{line}:{}", self.file.name, before.chars().count() + 1)
    }

    /// The line's number, and its text up to here.
    fn line(self) -> (usize, &'static str) {
        let number = self.file.line_starts.partition_point(|&start| start <= self.offset);
        (number, &self.file.text[self.file.line_starts[number - 1]..self.offset])
    }
}

impl Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (line, before) = self.line();
        write!(out, "{}:{line}:{}", self.file.path, before.chars().count() + 1)
    }
}

/// An error in the program, as opposed to one in the call of the compiler.
#[derive(Debug)]
pub struct Fault {
    pub at: Position,
    pub message: String,
    pub note: Option<String>,
}

impl std::error::Error for Fault {}

impl Display for Fault {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let before = self.at.line().1;
        let after = self.at.file.text[self.at.offset..].lines().next().unwrap_or("");
        let line = format!("{before}{after}").replace(|c: char| c.is_control() && c != '\t', " ");
        let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
        write!(out, "{}: error: {}\n{line}\n{indent}^", self.at, self.message)?;
        self.note.iter().try_for_each(|note| write!(out, "\n{note}"))
    }
}
