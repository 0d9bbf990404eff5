//! Reads the machine code that seedc emits: `emit("HEX")` and `emit_with("HEX", ..)`, with the instructions in a
//! comment. The holes `N` and `L` are filled with a value that nothing else has.

use super::Checked;
use super::claim::{self, Place, Symbols};
use anyhow::{Context, Result, ensure};

const FILLER: u32 = 0x1234_5678;

pub fn check(text: &str) -> Checked {
    let mut checked = Checked::default();
    for (line, number) in text.lines().zip(1..) {
        let (code, comment) = line.split_once("//").unwrap_or((line, ""));
        for rest in code.split("emit(\"").skip(1).chain(code.split("emit_with(\"").skip(1)) {
            checked.note(number, check_template(rest, comment));
            checked.lines += 1;
        }
    }
    checked
}

fn check_template(code: &str, comment: &str) -> Result<()> {
    let (hex, _) = code.split_once('"').context("this text is not closed")?;
    let mut symbols = Symbols::default();
    let mut bytes = Vec::new();
    for word in hex.split_whitespace() {
        match word {
            "N" => symbols.define(word, FILLER.into())?,
            "L" => symbols.define(word, i128::from(FILLER) + bytes.len() as i128 + 4)?,
            _ => {
                bytes.push(claim::hex_byte(word)?);
                continue;
            }
        }
        bytes.extend(FILLER.to_le_bytes());
    }
    let mut offset = 0;
    for instruction in claim::split(comment, ';') {
        offset += claim::check_instruction(
            &bytes[offset..],
            Place { address: offset as u64, bits: 64 },
            instruction,
            &symbols,
        )?;
    }
    ensure!(offset == bytes.len(), "the comment leaves out the last bytes");
    Ok(())
}
