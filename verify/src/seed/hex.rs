//! Reads the seed's two hex languages, as `seed/hex0.hex0` and `seed/hex1.hex0` define them.

use super::Checked;
use super::claim::{self, Symbols};
use anyhow::{Context, Result, bail, ensure};

/// Where both languages' programs are loaded.
const BASE: u64 = 0x40_0000;

enum Item<'a> {
    Byte(u8),
    Absolute(&'a str),
    Relative(&'a str),
}

struct Line<'a> {
    number: usize,
    address: u64,
    items: Vec<Item<'a>>,
    comment: &'a str,
}

pub fn check_hex0(text: &str) -> Checked {
    check(text, false)
}

pub fn check_hex1(text: &str) -> Checked {
    check(text, true)
}

fn check(text: &str, has_labels: bool) -> Checked {
    let mut checked = Checked::default();
    let mut symbols = Symbols::default();
    let mut lines = Vec::new();
    let mut address = BASE;
    for (text, number) in text.lines().zip(1..) {
        let mut line = Line { number, address, items: Vec::new(), comment: "" };
        checked.note(number, line.read(text, has_labels, &mut symbols));
        address += line.items.iter().map(|item| if let Item::Byte(_) = item { 1 } else { 4 }).sum::<u64>();
        lines.push(line);
    }
    // After a line that cannot be read, every address would be wrong.
    if !checked.faults.is_empty() {
        return checked;
    }
    let mut program = Vec::new();
    for line in lines.iter().filter(|line| !line.items.is_empty()) {
        let outcome = line.bytes(&symbols).and_then(|bytes| {
            program.extend(&bytes);
            claim::check_line(&bytes, line.address, claim::split(line.comment, ';')[0], &symbols)
        });
        checked.note(line.number, outcome);
        checked.lines += 1;
    }
    checked.program = Some(program);
    checked
}

impl<'a> Line<'a> {
    fn read(&mut self, text: &'a str, has_labels: bool, symbols: &mut Symbols) -> Result<()> {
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
            return symbols.define(label, self.address.into());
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
            Some((":", label)) if self.items.is_empty() => symbols.define(label, self.address.into())?,
            Some((":", _)) => bail!("a label stands inside an instruction"),
            _ => self.items.push(Item::Byte(claim::hex_byte(word)?)),
        }
        Ok(rest)
    }

    fn bytes(&self, symbols: &Symbols) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        for item in &self.items {
            let after = i128::from(self.address) + bytes.len() as i128 + 4;
            match item {
                Item::Byte(byte) => bytes.push(*byte),
                Item::Absolute(label) => bytes.extend((symbols.value_of(label)? as u32).to_le_bytes()),
                Item::Relative(label) => bytes.extend(((symbols.value_of(label)? - after) as u32).to_le_bytes()),
            }
        }
        Ok(bytes)
    }
}
