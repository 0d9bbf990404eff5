//! Reads the seed's two hex languages, as `seed/hex0.hex0` and `seed/hex1.hex0` define them.
//!
//! Code that is no Linux program says more in comments of their own: `org ADDRESS` where it is loaded, `bits 16`, `32`
//! or `64` in which mode the next lines run, and `continues FILE` that it lies right after another file's bytes, and
//! uses its names.

use super::Checked;
use super::claim::{self, Place, Symbols};
use anyhow::{Context, Result, bail, ensure};

/// How far the reading of a file has come.
#[derive(Clone)]
pub struct Reading {
    place: Place,
    symbols: Symbols,
}

impl Default for Reading {
    /// The start of a rung.
    fn default() -> Reading {
        Reading { place: Place { address: 0x40_0000, bits: 64 }, symbols: Symbols::default() }
    }
}

enum Item<'a> {
    Byte(u8),
    Absolute(&'a str),
    Relative(&'a str),
}

struct Line<'a> {
    number: usize,
    place: Place,
    items: Vec<Item<'a>>,
    comment: &'a str,
}

/// The file that this one continues.
pub fn continued(text: &str) -> Option<&str> {
    text.lines().find_map(|line| line.strip_prefix("# continues ")).map(str::trim)
}

/// Starts where `reading` is, and leaves that at the file's end.
pub fn check(text: &str, has_labels: bool, reading: &mut Reading) -> Checked {
    let mut checked = Checked::default();
    let mut lines = Vec::new();
    for (text, number) in text.lines().zip(1..) {
        let mut line = Line { number, place: reading.place, items: Vec::new(), comment: "" };
        checked.note(number, line.read(text, has_labels, reading));
        let size = line.items.iter().map(|item| if let Item::Byte(_) = item { 1 } else { 4 }).sum::<u64>();
        reading.place.address += size;
        lines.push(line);
    }
    // After a line that cannot be read, every address would be wrong.
    if !checked.faults.is_empty() {
        return checked;
    }
    let mut program = Vec::new();
    for line in lines.iter().filter(|line| !line.items.is_empty()) {
        let outcome = line.bytes(&reading.symbols).and_then(|bytes| {
            program.extend(&bytes);
            claim::check_line(&bytes, line.place, claim::split(line.comment, ';')[0], &reading.symbols)
        });
        checked.note(line.number, outcome);
        checked.lines += 1;
    }
    checked.program = Some(program);
    checked
}

impl<'a> Line<'a> {
    fn read(&mut self, text: &'a str, has_labels: bool, reading: &mut Reading) -> Result<()> {
        let Reading { place, symbols } = reading;
        ensure!(!text.contains(|it: char| it.is_control() && it != '\t'), "a control character could hide text here");
        let mut rest = text.trim_ascii_start();
        while !rest.is_empty() && !rest.starts_with('#') {
            rest = self.read_item(rest, has_labels, symbols)?.trim_ascii_start();
        }
        self.comment = rest.strip_prefix('#').unwrap_or_default().trim();
        if !self.items.is_empty() {
            return Ok(());
        }
        if let Some(label) = self.comment.strip_suffix(':').filter(|name| !has_labels && claim::is_name(name)) {
            return symbols.define(label, self.place.address.into());
        }
        match self.comment.split(' ').collect::<Vec<_>>()[..] {
            ["bits", bits @ ("16" | "32" | "64")] => place.bits = bits.parse()?,
            ["org", address] => place.address = u32::try_from(symbols.evaluate(address)?)?.into(),
            _ => {}
        }
        match claim::split(self.comment, ';')[0].split_once(" = ") {
            Some((name, value)) if claim::is_name(name) => symbols.define(name, symbols.evaluate(value)?),
            _ => Ok(()),
        }
    }

    /// Gives the text after the item.
    fn read_item(&mut self, text: &'a str, has_labels: bool, symbols: &mut Symbols) -> Result<&'a str> {
        if let Some(quoted) = text.strip_prefix('"').filter(|_| has_labels) {
            let (inside, rest) = quoted.split_once('"').context("this text is not closed")?;
            self.items.extend(inside.bytes().map(Item::Byte));
            return Ok(rest);
        }
        let (word, rest) = text.split_at(text.find([' ', '\t']).unwrap_or(text.len()));
        match word.split_at_checked(1).filter(|_| has_labels) {
            Some(("&", label)) => self.items.push(Item::Absolute(label)),
            Some(("%", label)) => self.items.push(Item::Relative(label)),
            Some((":", label)) if self.items.is_empty() => symbols.define(label, self.place.address.into())?,
            Some((":", _)) => bail!("a label stands inside an instruction"),
            _ => self.items.push(Item::Byte(claim::hex_byte(word)?)),
        }
        Ok(rest)
    }

    fn bytes(&self, symbols: &Symbols) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for item in &self.items {
            let after = i128::from(self.place.address) + bytes.len() as i128 + 4;
            match item {
                Item::Byte(byte) => bytes.push(*byte),
                Item::Absolute(label) => bytes.extend((symbols.value_of(label)? as u32).to_le_bytes()),
                Item::Relative(label) => bytes.extend(((symbols.value_of(label)? - after) as u32).to_le_bytes()),
            }
        }
        Ok(bytes)
    }
}
