//! The assembler and the disassembler, against iced-x86 and, where it is installed, GNU as.

use std::process::Command;
use std::sync::OnceLock;

use iced_x86::{Decoder, DecoderOptions, Instruction, OpKind, Register};
use moth_tests::{Compiler, Scratch, assert_none, has_tool, run};

/// An instruction as it was written, its bytes, and how the disassembler shows them.
struct Sample {
    text: String,
    bytes: Vec<u8>,
    shown: Vec<String>,
}

fn samples() -> &'static [Sample] {
    static SAMPLES: OnceLock<Vec<Sample>> = OnceLock::new();
    SAMPLES.get_or_init(|| {
        let scratch = Scratch::new();
        Compiler::unoptimised().build("tests/assembler/every_form.moth", scratch.path("every_form")).success();
        let lines = run(&mut Command::new(scratch.path("every_form"))).success();
        let sample = |line: &str| {
            let columns: Vec<&str> = line.split('\t').collect();
            let byte = |at: usize| u8::from_str_radix(&columns[1][at..at + 2], 16).unwrap();
            let bytes = (0..columns[1].len()).step_by(2).map(byte).collect();
            Sample { text: columns[0].into(), bytes, shown: columns[2..].iter().map(|&text| text.into()).collect() }
        };
        lines.lines().map(sample).collect()
    })
}

fn number(value: i64) -> String {
    match value {
        -4095..=4095 => value.to_string(),
        ..=-4096 => format!("-{:#x}", value.unsigned_abs()),
        _ => format!("{value:#x}"),
    }
}

fn register(register: Register) -> String {
    let name = format!("{register:?}").to_lowercase();
    match name.strip_prefix("st") {
        Some(index) => format!("st({index})"),
        None if name.starts_with('r') => name.replace('l', "b"),
        None => name,
    }
}

fn address(instruction: &Instruction) -> String {
    let mut parts = vec![];
    if instruction.memory_base() != Register::None {
        parts.push(register(instruction.memory_base()));
    }
    match (instruction.memory_index(), instruction.memory_index_scale()) {
        (Register::None, _) => {}
        (index, 1) => parts.push(register(index)),
        (index, scale) => parts.push(format!("{}*{scale}", register(index))),
    }
    let displacement = instruction.memory_displacement64() as i64;
    if displacement != 0 || parts.is_empty() {
        parts.push(number(displacement));
    }
    format!("[{}]", parts.join(" + ").replace("+ -", "- "))
}

/// The operands that iced-x86 finds, in the listing's notation. Those of string instructions are never shown.
fn operands(instruction: &Instruction) -> Vec<String> {
    let operand = |index| match instruction.op_kind(index) {
        OpKind::Register => Some(register(instruction.op_register(index))),
        OpKind::NearBranch64 => Some(format!("{:#x}", instruction.near_branch64())),
        OpKind::Memory => Some(address(instruction)),
        _ => instruction.try_immediate(index).ok().map(|value| number(value as i64)),
    };
    let is_string = instruction.op_kinds().any(|kind| matches!(kind, OpKind::MemorySegRSI | OpKind::MemoryESRDI));
    let count = if is_string { 0 } else { instruction.op_count() };
    (0..count).filter_map(operand).collect()
}

fn agrees(instruction: &Instruction, shown: &str) -> bool {
    let (name, rest) = shown.split_once(' ').unwrap_or((shown, ""));
    let mut ours: Vec<&str> = rest.split(", ").filter(|operand| !operand.is_empty()).collect();
    for operand in &mut ours {
        let Some((size, address)) = operand.split_once(" [") else { continue };
        let bytes = [("byte", 1), ("word", 2), ("dword", 4), ("qword", 8), ("tword", 10)];
        if !bytes.contains(&(size, instruction.memory_size().size())) {
            return false;
        }
        *operand = &operand[operand.len() - address.len() - 1..];
    }
    // iced-x86 also lists the top of the x87 stack where a comparison or `fxch` implies it.
    let theirs = operands(instruction);
    let implied = usize::from(
        (name.contains("com") || name == "fxch") && theirs.len() == 2 && ours.len() == 1 && theirs[0] == "st(0)",
    );
    format!("{:?}", instruction.mnemonic()).eq_ignore_ascii_case(name) && ours == theirs[implied..]
}

#[test]
fn iced_x86_reads_every_form_as_the_disassembler_does() {
    assert!(samples().len() > 6000);
    let mut problems = vec![];
    for Sample { text, bytes, shown } in samples() {
        let mut rest = &bytes[..];
        for shown in shown {
            let instruction = Decoder::with_ip(64, rest, 0x1000, DecoderOptions::NONE).decode();
            if !agrees(&instruction, shown) {
                problems.push(format!("{text}: {shown}, or {:?} {:?}", instruction.code(), operands(&instruction)));
            }
            rest = &rest[instruction.len()..];
        }
        assert!(rest.is_empty(), "{text} has more bytes than iced-x86 reads");
    }
    assert_none(&problems);
}

#[test]
fn gnu_as_gives_every_form_the_same_bytes() {
    if !has_tool("as") || !has_tool("objcopy") {
        return;
    }
    let scratch = Scratch::new();
    let lines: Vec<String> = samples().iter().map(|sample| format!("{}\n.balign 16, 0xCC\n", sample.text)).collect();
    scratch.write("all.s", lines.concat());
    scratch.shell("as -W all.s -o all.o && objcopy -O binary -j .text all.o all").success();
    let theirs = scratch.read("all");
    assert_eq!(theirs.len(), 16 * samples().len());
    let difference = |(sample, theirs): (&Sample, &[u8])| {
        let mut ours = sample.bytes.clone();
        ours.resize(16, 0xCC);
        (ours != theirs).then(|| format!("{}: {:02x?}, but GNU as gives {theirs:02x?}", sample.text, sample.bytes))
    };
    assert_none(&samples().iter().zip(theirs.chunks(16)).filter_map(difference).collect::<Vec<_>>());
}
