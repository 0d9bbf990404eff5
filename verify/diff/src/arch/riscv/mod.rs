//! RISC-V, 64 bits. A compressed instruction is taken as the full one that it stands for.
//!
//! The decoder is our own, since no crate that we can use reads all of RV64GC rightly.

mod disassembly;
mod encoding;
#[cfg(test)]
mod tests;

use super::machine::{Code, DynamicRelocations, Fixup, Flow, Instruction, Machine, Namer, Reference};
use super::risc::{self, Address, Location, Word, bits};
use super::split_addresses;
use crate::bytes::number;
use disassembly::disassemble;
use encoding::*;
use goblin::elf::reloc::*;

pub static MACHINE: Machine = Machine {
    decode: |code| risc::decode(code, read),
    format,
    split_addresses: Some(split_addresses),
    veneers: |_| Vec::new(),
    global_pointer,
    is_implausible,
    stub_size: |_| 16,
    stub_header_size: 32,
    slots_point_at_stubs: false,
    dynamic_relocations: DynamicRelocations {
        absolute: R_RISCV_64,
        relative: R_RISCV_RELATIVE,
        indirect: R_RISCV_IRELATIVE,
        data_slot: R_RISCV_64,
        jump_slot: R_RISCV_JUMP_SLOT,
    },
    fixup: |kind| match kind {
        R_RISCV_64 | R_RISCV_ADD64 => Fixup::Add(8),
        R_RISCV_32 | R_RISCV_ADD32 | R_RISCV_SET32 => Fixup::Add(4),
        R_RISCV_ADD16 | R_RISCV_SET16 => Fixup::Add(2),
        R_RISCV_ADD8 | R_RISCV_SET8 | R_RISCV_SET6 => Fixup::Add(1),
        R_RISCV_SUB64 => Fixup::Subtract(8),
        R_RISCV_SUB32 => Fixup::Subtract(4),
        R_RISCV_SUB16 => Fixup::Subtract(2),
        R_RISCV_SUB8 | R_RISCV_SUB6 => Fixup::Subtract(1),
        R_RISCV_32_PCREL => Fixup::AddDistance(4),
        R_RISCV_PCREL_LO12_I | R_RISCV_PCREL_LO12_S => Fixup::OperandAtLabel,
        R_RISCV_NONE | R_RISCV_RELAX => Fixup::None,
        R_RISCV_ALIGN => Fixup::Alignment,
        _ => Fixup::Operand,
    },
    unwind_signature: b"\x01\x7c\x01",
};

const R_RISCV_IRELATIVE: u32 = 58;

const RETURN_ADDRESS: u32 = 1;
const STACK_POINTER: u32 = 2;
const GLOBAL_POINTER: u32 = 3;
const FRAME_POINTER: u32 = 8;
/// `t1`, and `t2` where there are landing pads.
const CALL_SCRATCH: [u32; 2] = [6, 7];
/// The results and the stubs' scratch registers. A compiler that knows the callee may keep values in the others.
const CLOBBERED_BY_CALLS: u32 = 1 << RETURN_ADDRESS | 1 << 6 | 0b11 << 10 | 1 << 28;

/// Stands for the global pointer's value, which is no place of its own: each use of it is checked where it leads.
const NO_PLACE: u64 = u64::MAX;

/// The instruction of 32 bits that the bytes start with or stand for, if any, and how many bytes it takes.
fn fetch(bytes: &[u8]) -> Option<(Option<u32>, usize)> {
    let size = if bytes.first()? & 3 == 3 { 4 } else { 2 };
    let code = number(bytes.get(..size)?, 0, size) as u32;
    Some((if size == 4 { Some(code) } else { expand(code) }, size))
}

/// Two zero bytes may align a function. Of the full instructions that are unknown here, most are of an extension.
fn is_implausible(bytes: &[u8]) -> bool {
    let aligns = number(bytes, 0, 2) == 0 && number(bytes, 2, 2) != 0;
    !aligns && fetch(bytes).and_then(|(code, _)| code).is_none_or(|code| code & 0x1f == 0x1f)
}

fn read(bytes: &[u8], address: u64) -> Option<Word> {
    let (code, size) = fetch(bytes)?;
    let Some(code) = code else {
        let stored = number(bytes, 0, size);
        return Some(Word { size, is_padding: stored == 0, without_address: stored, ..Word::default() });
    };
    let (opcode, rd, kind, rs1, rs2) =
        (code & 0x7f, bits(code, 7, 5), bits(code, 12, 3), bits(code, 15, 5), bits(code, 20, 5));
    let writes = match opcode {
        FLOAT => [0x14, 0x18, 0x1c].contains(&(code >> 27)),
        _ => [LOAD, IMMEDIATE, IMMEDIATE_32, REGISTER, REGISTER_32, AUIPC, LUI, ATOMIC, SYSTEM].contains(&opcode),
    };
    let mut word = Word {
        size,
        is_padding: code == NOP,
        without_address: code.into(),
        clobbers: u32::from(writes) << rd,
        ..Word::default()
    };
    let mut take = |layout: &Layout| {
        word.without_address = (code & !scatter(-1, layout)).into();
        immediate(code, layout)
    };
    match opcode {
        JAL => jump(&mut word, rd, Address::Whole(address.wrapping_add_signed(immediate(code, J_TYPE)))),
        BRANCH => {
            word.address = Address::Whole(address.wrapping_add_signed(take(B_TYPE)));
            (word.flow, word.follows) = (Flow::Branch, true);
        }
        AUIPC => {
            let (value, next) = (address.wrapping_add_signed(take(U_TYPE)), number(bytes, 4, 4) as u32);
            word.address = Address::High { register: rd, value, guessed: false };
            // A linker shortens this pair to `jal` where the target is near, and it is still the same call.
            // That holds only if the register between the two is one that a call may overwrite anyway.
            let is_scratch = rd != 0 && rd == bits(next, 7, 5) || CALL_SCRATCH.contains(&rd);
            if next & 0x707f == JALR && bits(next, 15, 5) == rd && is_scratch {
                word.size = 8;
                jump(&mut word, bits(next, 7, 5), Address::Whole(value.wrapping_add_signed(immediate(next, I_TYPE))));
            }
        }
        LUI => {
            let value = take(U_TYPE) as u64;
            (word.address, word.constant) = (Address::High { register: rd, value, guessed: true }, Some(value));
        }
        JALR | SYSTEM if code == RETURN || code == EBREAK => word.flow = Flow::End,
        JALR if rd == 0 => word.flow = Flow::IndirectJump,
        JALR => (word.flow, word.clobbers) = (Flow::Call, CLOBBERED_BY_CALLS),
        REGISTER if (code >> 25, kind, rs1) == (0, 0, 0) => {
            word.moves[0] = Some((Location::Register(rd), Location::Register(rs2)))
        }
        IMMEDIATE | IMMEDIATE_32 => {
            word.constant = (rs1 != STACK_POINTER).then_some(immediate(code, I_TYPE) as u64);
            if (opcode, kind, size) == (IMMEDIATE, 0, 4) {
                word.address = Address::Low { base: rs1, offset: take(I_TYPE) };
            }
        }
        LOAD | LOAD_FLOAT | STORE | STORE_FLOAT => {
            let offset = take(if opcode < STORE { I_TYPE } else { S_TYPE });
            // No relocation goes into a compressed load or store.
            (word.address, word.follows) =
                (if size == 4 { Address::Low { base: rs1, offset } } else { Address::None }, true);
            let slot = Location::Slot { base: rs1, offset };
            word.moves[0] = match (opcode, kind, rs1) {
                (LOAD, 3, STACK_POINTER | FRAME_POINTER) => Some((Location::Register(rd), slot)),
                (STORE, 3, STACK_POINTER | FRAME_POINTER) => Some((slot, Location::Register(rs2))),
                _ => None,
            };
        }
        _ => {}
    }
    Some(word)
}

fn jump(word: &mut Word, link: u32, target: Address) {
    (word.flow, word.clobbers) = if link == 0 { (Flow::Jump, 0) } else { (Flow::Call, CLOBBERED_BY_CALLS) };
    (word.address, word.follows, word.without_address) = (target, true, (link << 7 | JAL).into());
}

/// The value that `auipc gp` and `addi gp, gp` make, if the bytes start with those.
fn sets_global_pointer(bytes: &[u8], address: u64) -> Option<u64> {
    let [high, low] = [0, 4].map(|offset| number(bytes, offset, 4) as u32);
    let is_pair = high & 0xfff == GLOBAL_POINTER << 7 | AUIPC
        && low & 0xf_ffff == GLOBAL_POINTER << 15 | GLOBAL_POINTER << 7 | IMMEDIATE;
    is_pair.then(|| address.wrapping_add_signed(immediate(high, U_TYPE) + immediate(low, I_TYPE)))
}

fn global_pointer(code: Code) -> Option<u64> {
    let mut offsets = (0..code.bytes.len()).step_by(2).filter(|&offset| code.bytes[offset] == 0x97);
    offsets.find_map(|offset| sets_global_pointer(&code.bytes[offset..], code.address.wrapping_add(offset as u64)))
}

fn split_addresses(code: Code) -> Vec<(usize, Reference)> {
    let mut found = split_addresses::find(code, read);
    let Some(pointer) = code.program.global_pointer() else { return found };
    for (offset, word) in risc::words(code, read) {
        if let Address::Low { base: GLOBAL_POINTER, offset: distance } = word.address
            && word.clobbers != 1 << GLOBAL_POINTER
        {
            found.push((
                code.position + offset,
                Reference::certain(pointer.wrapping_add_signed(distance), word.follows),
            ));
        } else if sets_global_pointer(&code.bytes[offset..], code.address.wrapping_add(offset as u64)) == Some(pointer)
        {
            found.extend([0, 4].map(|part| (code.position + offset + part, Reference::certain(NO_PLACE, false))));
        }
    }
    found
}

fn format(instruction: &Instruction, Code { bytes, address, .. }: Code, name: Namer) -> String {
    let code = fetch(bytes).and_then(|(code, _)| code);
    let text = code.and_then(disassemble).unwrap_or_else(|| format!("word {:#x}", number(bytes, 0, bytes.len())));
    let Some(reference) = instruction.references().next() else { return abbreviate(text) };
    let target = if reference.target == NO_PLACE { "__global_pointer$".to_owned() } else { name(reference.target) };
    let (head, last) = text.rsplit_once(' ').unwrap_or((&text, ""));
    let word = read(bytes, address).unwrap_or_default();
    match word.address {
        _ if word.flow == Flow::Jump => format!("j {target}"),
        Address::Whole(_) if word.flow == Flow::Call => format!("call {target}"),
        Address::Whole(_) => format!("{head} {target}"),
        Address::High { .. } => format!("{head} %hi({target})"),
        Address::Low { .. } => format!("{head} %lo({target}){}", &last[last.find('(').unwrap_or(last.len())..]),
        Address::None => format!("{text}  # {target}"),
    }
}

fn abbreviate(text: String) -> String {
    match Vec::from_iter(text.split(' '))[..] {
        ["jalr", "zero,", "0(ra)"] => "ret".to_owned(),
        ["addi", "zero,", "zero,", "0"] => "nop".to_owned(),
        ["addi", rd, "zero,", value] => format!("li {rd} {value}"),
        ["add", rd, "zero,", from] => format!("mv {rd} {from}"),
        _ => text,
    }
}
