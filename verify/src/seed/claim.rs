//! Compares bytes with what a comment claims of them: an instruction in Intel's order, or `db`, `dw`, `dd`, `dq`.

use anyhow::{Context, Result, bail, ensure};
use iced_x86::{Code, CodeSize, Decoder, DecoderOptions, FastFormatter, Instruction, MemorySize, OpKind, Register};
use std::collections::HashMap;
use std::sync::LazyLock;

static REGISTERS: LazyLock<HashMap<String, Register>> = LazyLock::new(|| {
    let name = |register: Register| {
        let name = format!("{register:?}").to_lowercase();
        // iced-x86 says r8l where most people say r8b.
        if (Register::R8L..=Register::R15L).contains(&register) { name.replace('l', "b") } else { name }
    };
    Register::values().filter(|register| *register != Register::None).map(|it| (name(it), it)).collect()
});

const STRING_OPERANDS: [OpKind; 6] = [
    OpKind::MemorySegSI,
    OpKind::MemorySegESI,
    OpKind::MemorySegRSI,
    OpKind::MemoryESDI,
    OpKind::MemoryESEDI,
    OpKind::MemoryESRDI,
];

/// Where bytes are loaded, and in which of the processor's modes they run: 16, 32 or 64 bits.
#[derive(Clone, Copy)]
pub struct Place {
    pub address: u64,
    pub bits: u32,
}

/// The labels and named numbers of a file.
#[derive(Clone, Default)]
pub struct Symbols(HashMap<String, i128>);

/// A sum of terms: its registers with their scales, and its number.
#[derive(Default)]
struct Sum {
    registers: Vec<(Register, u32)>,
    number: i128,
}

impl Symbols {
    pub fn define(&mut self, name: &str, value: i128) -> Result<()> {
        ensure!(is_name(name) && !REGISTERS.contains_key(name), "`{name}` cannot be a name");
        ensure!(u64::try_from(value).is_ok(), "`{name}` does not fit 64 bits");
        ensure!(self.0.insert(name.to_owned(), value).is_none(), "`{name}` is defined twice");
        Ok(())
    }

    pub fn value_of(&self, name: &str) -> Result<i128> {
        self.0.get(name).copied().with_context(|| format!("`{name}` is not defined"))
    }

    pub fn evaluate(&self, text: &str) -> Result<i128> {
        let sum = self.sum(text, None)?;
        ensure!(sum.registers.is_empty(), "`{text}` is no number");
        Ok(sum.number)
    }

    /// `here` is what `$` stands for.
    fn sum(&self, text: &str, here: Option<u64>) -> Result<Sum> {
        let mut sum = Sum::default();
        for part in split(text, '+') {
            let terms = split(part, '-');
            let (register, scale) = terms[0].split_once('*').unwrap_or((terms[0], "1"));
            if let Some(register) = REGISTERS.get(register) {
                sum.registers.push((*register, scale.parse().context("expected a scale")?));
            } else if !terms[0].is_empty() || terms.len() == 1 {
                sum.number += self.term(terms[0], here)?;
            }
            for term in &terms[1..] {
                sum.number -= self.term(term, here)?;
            }
        }
        sum.registers.sort();
        Ok(sum)
    }

    fn term(&self, text: &str, here: Option<u64>) -> Result<i128> {
        if let Some(inside) = quoted(text).filter(|inside| inside.len() <= 8) {
            return Ok(inside.bytes().rev().fold(0, |number, byte| number << 8 | i128::from(byte)));
        }
        let number = match text.strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16).ok(),
            None if text == "$" => here,
            None => text.parse().ok(),
        };
        number.map_or_else(|| self.value_of(text), |number| Ok(number.into()))
    }
}

pub fn is_name(text: &str) -> bool {
    text.starts_with(|it: char| !it.is_ascii_digit()) && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
}

pub fn hex_byte(text: &str) -> Result<u8> {
    let is_pair = text.len() == 2 && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'A'..=b'F'));
    ensure!(is_pair, "`{}` is not two upper-case hex digits", text.escape_debug());
    Ok(u8::from_str_radix(text, 16)?)
}

/// Splits outside quotes, and trims. There is always a first part.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let mut in_quotes = false;
    let separates = |character| {
        in_quotes ^= character == '"';
        character == separator && !in_quotes
    };
    text.split(separates).map(str::trim).collect()
}

fn quoted(text: &str) -> Option<&str> {
    text.strip_prefix('"')?.strip_suffix('"')
}

/// Whether the number is these bits, read with or without a sign.
fn has_bits(number: i128, bits: u64, width: u32) -> bool {
    let unsigned = i128::from(bits) & ((1 << width) - 1);
    number == unsigned || (unsigned >> (width - 1) == 1 && number == unsigned - (1 << width))
}

/// The bytes must be exactly the one instruction, or the data, that is claimed.
pub fn check_line(bytes: &[u8], place: Place, claim: &str, symbols: &Symbols) -> Result<()> {
    let (directive, values) = claim.split_once(' ').unwrap_or((claim, ""));
    let Some(power) = ["db", "dw", "dd", "dq"].iter().position(|it| *it == directive) else {
        let length = check_instruction(bytes, place, claim, symbols)?;
        ensure!(length == bytes.len(), "more bytes follow `{claim}`");
        return Ok(());
    };
    let width = 1 << power;
    let mut claimed = Vec::new();
    for value in split(values, ',') {
        if let Some(text) = quoted(value).filter(|_| width == 1) {
            claimed.extend(text.bytes());
            continue;
        }
        let number = symbols.evaluate(value)?;
        ensure!(has_bits(number, number as u64, 8 * width as u32), "`{value}` does not fit `{directive}`");
        claimed.extend(&number.to_le_bytes()[..width]);
    }
    let spelled: Vec<_> = claimed.iter().map(|byte| format!("{byte:02X}")).collect();
    ensure!(claimed == bytes, "the comment says `{claim}`, which would be {}", spelled.join(" "));
    Ok(())
}

/// The bytes must start with the instruction that is claimed. Gives its length.
pub fn check_instruction(bytes: &[u8], place: Place, claim: &str, symbols: &Symbols) -> Result<usize> {
    ensure!(!claim.is_empty(), "no comment says what these bytes are");
    let instruction = Decoder::with_ip(place.bits, bytes, place.address, DecoderOptions::NONE).decode();
    ensure!(!instruction.is_invalid(), "the comment says `{claim}`, but the bytes are no whole instruction");
    if !describes(claim, &instruction, bytes, symbols)? {
        let mut formatter = FastFormatter::new();
        formatter.options_mut().set_space_after_operand_separator(true);
        formatter.options_mut().set_use_hex_prefix(true);
        formatter.options_mut().set_always_show_memory_size(true);
        let mut truth = String::new();
        formatter.format(&instruction, &mut truth);
        bail!("the comment says `{claim}`, but the bytes are `{truth}`");
    }
    Ok(instruction.len())
}

fn describes(claim: &str, instruction: &Instruction, bytes: &[u8], symbols: &Symbols) -> Result<bool> {
    let repeated = claim.strip_prefix("rep ").or(claim.strip_prefix("repe "));
    let claim = repeated.unwrap_or(claim);
    let (mnemonic, operands) = claim.split_once(' ').unwrap_or((claim, ""));
    if mnemonic != format!("{:?}", instruction.mnemonic()).to_lowercase()
        || !has_only_stated_prefixes(instruction, bytes, repeated.is_some())
    {
        return Ok(false);
    }
    // A string instruction's mnemonic says it all.
    if instruction.op_kinds().any(|kind| STRING_OPERANDS.contains(&kind)) {
        return Ok(operands.is_empty());
    }
    let operands = if operands.is_empty() { Vec::new() } else { split(operands, ',') };
    let mut all_agree = operands.len() == instruction.op_count() as usize;
    for (index, operand) in (0..instruction.op_count()).zip(operands) {
        all_agree &= describes_operand(operand, instruction, index, symbols)?;
    }
    Ok(all_agree)
}

/// A prefix can change an instruction and leave its name. So there may be only `rep`, or the one that asks for the
/// mode's other size of operands, where the comment shows that size.
fn has_only_stated_prefixes(instruction: &Instruction, bytes: &[u8], is_repeated: bool) -> bool {
    let mode = instruction.code_size();
    let is_rex = |byte: &u8| mode == CodeSize::Code64 && byte >> 4 == 4;
    let is_prefix = |byte: &&u8| matches!(byte, 0x26 | 0x2E | 0x36 | 0x3E | 0x64..=0x67 | 0xF0..=0xF3) || is_rex(byte);
    let prefixes: Vec<u8> = bytes.iter().take_while(is_prefix).copied().filter(|byte| !is_rex(byte)).collect();
    let stated_size = match instruction.op0_kind() {
        _ if matches!(instruction.code(), Code::Pushad | Code::Popad | Code::Pushfd | Code::Popfd) => Some("dword"),
        OpKind::Register if (Register::AX..=Register::R15W).contains(&instruction.op0_register()) => Some("word"),
        OpKind::Register if (Register::EAX..=Register::R15D).contains(&instruction.op0_register()) => Some("dword"),
        OpKind::Memory => size_name(instruction),
        _ => None,
    };
    let other_size = Some(if mode == CodeSize::Code16 { "dword" } else { "word" });
    if is_repeated {
        prefixes == [0xF3]
    } else {
        prefixes.is_empty() || (stated_size == other_size && prefixes == [0x66])
    }
}

fn size_name(instruction: &Instruction) -> Option<&'static str> {
    match instruction.memory_size() {
        MemorySize::UInt8 | MemorySize::Int8 => Some("byte"),
        MemorySize::UInt16 | MemorySize::Int16 => Some("word"),
        MemorySize::UInt32 | MemorySize::Int32 => Some("dword"),
        MemorySize::UInt64 | MemorySize::Int64 | MemorySize::QwordOffset => Some("qword"),
        MemorySize::SegPtr32 => Some("far"),
        _ => None,
    }
}

fn describes_operand(operand: &str, instruction: &Instruction, index: u32, symbols: &Symbols) -> Result<bool> {
    let kind = instruction.op_kind(index);
    if let Some((size, address)) = operand.strip_suffix(']').and_then(|operand| operand.split_once('[')) {
        return Ok(kind == OpKind::Memory && describes_memory(size.trim(), &symbols.sum(address, None)?, instruction));
    }
    if kind == OpKind::Register {
        return Ok(REGISTERS.get(operand) == Some(&instruction.op_register(index)));
    }
    if let Some((selector, offset)) = operand.split_once(':').filter(|_| quoted(operand).is_none()) {
        let target = match kind {
            OpKind::FarBranch16 => instruction.far_branch16().into(),
            OpKind::FarBranch32 => instruction.far_branch32().into(),
            _ => return Ok(false),
        };
        return Ok((symbols.evaluate(selector)?, symbols.evaluate(offset)?)
            == (instruction.far_branch_selector().into(), target));
    }
    let (bits, width) = match kind {
        OpKind::NearBranch16 => (instruction.near_branch_target(), 16),
        OpKind::NearBranch32 => (instruction.near_branch_target(), 32),
        OpKind::NearBranch64 => (instruction.near_branch64(), 64),
        OpKind::Immediate8 => (instruction.immediate(index), 8),
        OpKind::Immediate16 | OpKind::Immediate8to16 => (instruction.immediate(index), 16),
        OpKind::Immediate32 | OpKind::Immediate8to32 => (instruction.immediate(index), 32),
        OpKind::Immediate64 | OpKind::Immediate8to64 | OpKind::Immediate32to64 => (instruction.immediate(index), 64),
        _ => return Ok(false),
    };
    let sum = symbols.sum(operand, Some(instruction.ip()))?;
    Ok(sum.registers.is_empty() && has_bits(sum.number, bits, width))
}

fn describes_memory(size: &str, address: &Sum, instruction: &Instruction) -> bool {
    let mnemonic = format!("{:?}", instruction.mnemonic());
    let register_gives_size = instruction.op_kinds().any(|kind| kind == OpKind::Register)
        && !["Movzx", "Movsx", "Shl", "Shr", "Sar", "Rol", "Ror"].iter().any(|it| mnemonic.starts_with(it));
    let has_one_size = ["Lgdt", "Lidt"].contains(&mnemonic.as_str());
    let size_agrees =
        if size.is_empty() { register_gives_size || has_one_size } else { size_name(instruction) == Some(size) };
    let mut registers =
        vec![(instruction.memory_base(), 1), (instruction.memory_index(), instruction.memory_index_scale())];
    registers.retain(|(register, _)| *register != Register::None);
    registers.sort();
    let width = match instruction.code_size() {
        CodeSize::Code16 => 16,
        CodeSize::Code32 => 32,
        _ => 64,
    };
    size_agrees
        && registers == address.registers
        && has_bits(address.number, instruction.memory_displacement64(), width)
}
