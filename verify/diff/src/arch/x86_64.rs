//! x86-64, in which an instruction holds each of its addresses whole.

use super::machine::{Code, DynamicRelocations, Fixup, Flow, Instruction, Machine, Namer, Reference};
use goblin::elf::reloc::*;
use iced_x86::{ConstantOffsets, Decoder, DecoderOptions, FastFormatter, Mnemonic, OpKind, Register};
use std::ops::Range;

pub static MACHINE: Machine = Machine {
    decode,
    format,
    split_addresses: None,
    veneers: |_| Vec::new(),
    global_pointer: |_| None,
    is_implausible,
    // Entries that are never bound lazily have 8 bytes, and end in a short no-op.
    stub_size: |table| if table.get(6..8) == Some(&[0x66, 0x90]) { 8 } else { 16 },
    stub_header_size: 16,
    slots_point_at_stubs: true,
    dynamic_relocations: DynamicRelocations {
        absolute: R_X86_64_64,
        relative: R_X86_64_RELATIVE,
        indirect: R_X86_64_IRELATIVE,
        data_slot: R_X86_64_GLOB_DAT,
        jump_slot: R_X86_64_JUMP_SLOT,
    },
    fixup: |kind| match kind {
        R_X86_64_NONE | R_X86_64_TLSDESC_CALL => Fixup::None,
        R_X86_64_64 => Fixup::Add(8),
        R_X86_64_32 | R_X86_64_32S | R_X86_64_TPOFF32 | R_X86_64_DTPOFF32 => Fixup::Add(4),
        _ => Fixup::AddDistance(4),
    },
    unwind_signature: b"\x01\x78\x10",
};

fn decode<'a>(code: Code<'a>) -> Box<dyn Iterator<Item = Instruction> + 'a> {
    let mut decoder = Decoder::new(64, code.bytes, DecoderOptions::NONE);
    let (mut at, mut reachable) = (0, true);
    Box::new(std::iter::from_fn(move || {
        let rest = code.bytes.get(at..).filter(|rest| !rest.is_empty())?;
        decoder.set_position(at).ok()?;
        decoder.set_ip(code.address.wrapping_add(at as u64));
        let decoded = decoder.decode();
        let is_zero_fill = rest[0] == 0 && (!reachable || at == 0 && rest.iter().take(4).all(|&byte| byte == 0));
        let is_valid = !is_zero_fill && !decoded.is_invalid();
        let is_padding = is_zero_fill
            || match decoded.mnemonic() {
                // A long no-op has room for a payload, so only one with no displacement is padding.
                Mnemonic::Nop => decoded.memory_displacement64() == 0,
                Mnemonic::Int3 => !reachable || at == 0 || rest.get(1) == Some(&0xcc),
                _ => false,
            };
        let size = if is_valid { decoded.len() } else { 1 };
        let mut instruction = Instruction::plain(code.position + at..code.position + at + size, is_valid, is_padding);
        if is_valid {
            lift(&mut instruction, &decoded, &decoder.get_constant_offsets(&decoded), &rest[..size], code);
        }
        instruction.is_no_op = is_valid && decoded.mnemonic() == Mnemonic::Nop;
        reachable = instruction.flow.falls_through() && (!is_padding || reachable && instruction.is_no_op);
        at += size;
        Some(instruction)
    }))
}

/// Fills in what the instruction does, and separates its addresses from the rest of it.
fn lift(
    instruction: &mut Instruction,
    decoded: &iced_x86::Instruction,
    fields: &ConstantOffsets,
    bytes: &[u8],
    code: Code,
) {
    let (mnemonic, is_direct) = (decoded.mnemonic(), decoded.op0_kind() == OpKind::NearBranch64);
    instruction.flow = match mnemonic {
        Mnemonic::Call => Flow::Call,
        Mnemonic::Jmp if is_direct => Flow::Jump,
        Mnemonic::Jmp => Flow::IndirectJump,
        Mnemonic::Ret | Mnemonic::Ud2 | Mnemonic::Hlt => Flow::End,
        _ if is_direct => Flow::Branch,
        _ => Flow::Next,
    };
    let guess = |target, size| {
        (size >= 4 && code.program.may_be_address(target)).then_some(Reference {
            target,
            guessed: true,
            followed: false,
        })
    };
    let in_memory = match decoded.is_ip_rel_memory_operand() {
        true => Some(Reference::certain(decoded.ip_rel_memory_address(), mnemonic != Mnemonic::Lea)),
        false => guess(decoded.memory_displacement64(), fields.displacement_size()),
    };
    let immediate = (0..decoded.op_count()).find_map(|operand| decoded.try_immediate(operand).ok());
    // A stub pushes the index of the relocation that names its function.
    let pushed = immediate.filter(|_| mnemonic == Mnemonic::Push);
    let in_immediate = match pushed.and_then(|index| code.program.stub_relocation(instruction.range.start, index)) {
        _ if is_direct => Some(Reference::certain(decoded.near_branch_target(), true)),
        Some(relocation) => Some(Reference::certain(relocation, true)),
        None => immediate.and_then(|value| guess(value, fields.immediate_size())),
    };
    instruction.references = [in_memory, in_immediate];
    // The size of a stack frame is no constant of the source.
    instruction.constant = immediate.filter(|_| decoded.op0_register() != Register::RSP);
    let callee = match mnemonic {
        Mnemonic::Call | Mnemonic::Mov => in_immediate,
        Mnemonic::Lea => in_memory.filter(|reference| !reference.guessed),
        _ => None,
    };
    instruction.callee = callee.map(|reference| reference.target);

    // A jump grows from 2 bytes to 5 or 6 when its target moves away, and is still the same jump.
    if matches!(bytes, [0xeb | 0x70..=0x7f, _] | [0xe9, _, _, _, _] | [0x0f, 0x80..=0x8f, _, _, _, _]) {
        instruction.without_addresses = mnemonic as u128;
    } else if in_memory.is_some() || in_immediate.is_some() {
        let mut kept = [0; 16];
        kept[..bytes.len()].copy_from_slice(bytes);
        kept[15] = bytes.len() as u8;
        let mut clear = |field: Range<usize>| kept[field].fill(0);
        if in_memory.is_some() {
            clear(fields.displacement_offset()..fields.displacement_offset() + fields.displacement_size());
        }
        if in_immediate.is_some() {
            clear(fields.immediate_offset()..fields.immediate_offset() + fields.immediate_size());
        }
        instruction.without_addresses = u128::from_le_bytes(kept);
    }
}

fn format(instruction: &Instruction, Code { bytes, address, .. }: Code, name: Namer) -> String {
    let mut formatter = FastFormatter::new();
    let options = formatter.options_mut();
    options.set_space_after_operand_separator(true);
    options.set_uppercase_hex(false);
    options.set_use_hex_prefix(true);
    let mut text = String::new();
    formatter.format(&Decoder::with_ip(64, bytes, address, DecoderOptions::NONE).decode(), &mut text);
    for reference in instruction.references() {
        let spellings = [format!("{:#018x}", reference.target), format!("{:#x}", reference.target)];
        if let Some(number) = spellings.iter().find(|number| text.contains(*number)) {
            text = text.replacen(number, &name(reference.target), 1);
        }
    }
    text
}

fn is_implausible(bytes: &[u8]) -> bool {
    use Mnemonic::*;
    let mnemonic = Decoder::new(64, bytes, DecoderOptions::NONE).decode().mnemonic();
    bytes.starts_with(&[0, 0]) || matches!(mnemonic, INVALID | In | Out | Insb | Insd | Outsb | Outsd)
}
