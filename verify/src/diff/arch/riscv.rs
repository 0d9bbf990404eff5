//! RISC-V, 64 bits. A compressed instruction is taken as the full one that it stands for.

use super::machine::{Code, DynamicRelocations, Fixup, Flow, Instruction, Machine, Namer, Reference};
use super::risc::{self, Address, Location, Word, bits, signed};
use super::split_addresses;
use crate::diff::bytes::{hash, number};
use goblin::elf::reloc::*;
use riscv_isa::{Instruction as Decoded, Target, Xlen};

pub static MACHINE: Machine = Machine {
    decode: |code| risc::decode(code, read),
    format,
    split_addresses: Some(split_addresses),
    global_pointer,
    is_implausible,
    stub_size: |_| 16,
    stub_header_size: 32,
    slots_point_at_stubs: false,
    dynamic_relocations: DynamicRelocations {
        absolute: R_RISCV_64,
        relative: R_RISCV_RELATIVE,
        indirect: 58,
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
        R_RISCV_NONE | R_RISCV_RELAX | R_RISCV_ALIGN => Fixup::None,
        _ => Fixup::Operand,
    },
    unwind_signature: b"\x01\x7c\x01",
};

const REGISTERS: [&str; 32] = [
    "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "s2",
    "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
];
const RETURN_ADDRESS: u32 = 1;
const STACK_POINTER: u32 = 2;
const GLOBAL_POINTER: u32 = 3;
const FRAME_POINTER: u32 = 8;
/// The results and the stubs' scratch registers. A compiler that knows the callee may keep values in the others.
const CLOBBERED_BY_CALLS: u32 = 1 << RETURN_ADDRESS | 1 << 6 | 0b11 << 10 | 1 << 28;

/// Stands for the global pointer's value, which is no place of its own: each use of it is checked where it leads.
const NO_PLACE: u64 = u64::MAX;

// Major opcodes.
const LOAD: u32 = 0x03;
const LOAD_FLOAT: u32 = 0x07;
const AUIPC: u32 = 0x17;
const STORE: u32 = 0x23;
const STORE_FLOAT: u32 = 0x27;
const LUI: u32 = 0x37;
const FLOAT: u32 = 0x53;
const JALR: u32 = 0x67;
const JAL: u32 = 0x6f;

#[rustfmt::skip]
const TARGET: Target = Target {
    xlen: Xlen::Rv64, privileged: true, supervisor_mode: true, m: true, a: true, f: true, d: true, q: true, c: true,
    zicsr: true, zifencei: true, zawrs: true, zfh: true, zba: true, zbb: true, zbc: true, zbkb: true, zbs: true,
};

fn disassemble(bytes: &[u8]) -> Option<(Decoded, usize)> {
    riscv_isa::decode_le_bytes(bytes, &TARGET)
}

/// Two zero bytes may align a function.
fn is_implausible(bytes: &[u8]) -> bool {
    let aligns = number(bytes, 0, 2) == 0 && number(bytes, 2, 2) != 0;
    !aligns && disassemble(bytes).is_none_or(|(decoded, _)| decoded == Decoded::UNIMP)
}

fn read(bytes: &[u8], address: u64) -> Option<Word> {
    let (decoded, size) = disassemble(bytes)?;
    let code = number(bytes, 0, size) as u32;
    let is_padding = code == 0 || decoded == Decoded::ADDI { rd: 0, rs1: 0, imm: 0 };
    let mut word = Word { size, is_padding, without_address: code.into(), ..Word::default() };
    if size == 4 {
        full(&mut word, code);
    }
    let near = |offset: i32| Address::Whole(address.wrapping_add_signed(offset.into()));
    let in_frame = |base, offset: i32| {
        [STACK_POINTER, FRAME_POINTER].contains(&base).then_some(Location::Slot { base, offset: offset.into() })
    };
    use Decoded::*;
    match decoded {
        JAL { rd, offset } => jump(&mut word, rd, near(offset)),
        AUIPC { rd, .. } => {
            let (value, next) = (address.wrapping_add_signed(signed(code & !0xfff, 32)), number(bytes, 4, 4) as u32);
            // A linker shortens this pair to `jal` where the target is near, and it is still the same call.
            if next & 0x707f == self::JALR && bits(next, 15, 5) == rd {
                word.size = 8;
                jump(&mut word, bits(next, 7, 5), Address::Whole(value.wrapping_add_signed(signed(next >> 20, 12))));
            } else {
                word.address = Address::High { register: rd, value, guessed: false };
                word.without_address = (rd << 7 | self::AUIPC).into();
            }
        }
        LUI { rd, imm } => {
            let value = signed(imm << 12, 32) as u64;
            (word.address, word.clobbers, word.constant) =
                (Address::High { register: rd, value, guessed: true }, 1 << rd, Some(value));
            word.without_address = (rd << 7 | self::LUI).into();
        }
        BEQ { rs1, rs2, offset }
        | BNE { rs1, rs2, offset }
        | BLT { rs1, rs2, offset }
        | BGE { rs1, rs2, offset }
        | BLTU { rs1, rs2, offset }
        | BGEU { rs1, rs2, offset } => {
            (word.flow, word.address, word.follows) = (Flow::Branch, near(offset), true);
            word.without_address = hash((std::mem::discriminant(&decoded), rs1, rs2));
        }
        JALR { rd: 0, rs1: RETURN_ADDRESS, .. } | EBREAK => word.flow = Flow::End,
        JALR { rd: 0, .. } => word.flow = Flow::IndirectJump,
        JALR { .. } => (word.flow, word.clobbers) = (Flow::Call, CLOBBERED_BY_CALLS),
        ADD { rd, rs1: 0, rs2: from } => word.moves[0] = Some((Location::Register(rd), Location::Register(from))),
        SD { rs1, rs2, offset } => word.moves[0] = in_frame(rs1, offset).map(|slot| (slot, Location::Register(rs2))),
        LD { rd, rs1, offset } => {
            (word.clobbers, word.moves[0]) =
                (1 << rd, in_frame(rs1, offset).map(|slot| (Location::Register(rd), slot)));
        }
        ADDI { rd, rs1, imm } | ADDIW { rd, rs1, imm } | ANDI { rd, rs1, imm } => {
            (word.clobbers, word.constant) = (1 << rd, (rs1 != STACK_POINTER).then_some(imm as u64));
        }
        LW { rd, .. }
        | SLLI { rd, .. }
        | SRLI { rd, .. }
        | SRAI { rd, .. }
        | ADD { rd, .. }
        | SUB { rd, .. }
        | XOR { rd, .. }
        | OR { rd, .. }
        | AND { rd, .. }
        | ADDW { rd, .. }
        | SUBW { rd, .. } => word.clobbers = 1 << rd,
        _ => {}
    }
    Some(word)
}

/// What the major opcode alone says of an instruction of 32 bits.
fn full(word: &mut Word, code: u32) {
    let (opcode, base) = (code & 0x7f, bits(code, 15, 5));
    let writes = match opcode {
        FLOAT => [0x14, 0x18, 0x1c].contains(&(code >> 27)),
        _ => [LOAD, 0x13, AUIPC, 0x1b, 0x2f, 0x33, LUI, 0x3b, 0x73].contains(&opcode),
    };
    word.clobbers = u32::from(writes) << bits(code, 7, 5);
    let is_addi = code & 0x707f == 0x13;
    let (offset, field) = match opcode {
        LOAD | LOAD_FLOAT => (code >> 20, 0xfff0_0000),
        _ if is_addi => (code >> 20, 0xfff0_0000),
        STORE | STORE_FLOAT => (code >> 25 << 5 | bits(code, 7, 5), 0xfe00_0f80),
        _ => return,
    };
    (word.address, word.follows) = (Address::Low { base, offset: signed(offset, 12) }, !is_addi);
    word.without_address = (code & !field).into();
}

fn jump(word: &mut Word, link: u32, target: Address) {
    (word.flow, word.clobbers) = if link == 0 { (Flow::Jump, 0) } else { (Flow::Call, CLOBBERED_BY_CALLS) };
    (word.address, word.follows, word.without_address) = (target, true, (link << 7 | JAL).into());
}

/// The value that `auipc gp` and `addi gp, gp` make, if the bytes start with those.
fn sets_global_pointer(bytes: &[u8], address: u64) -> Option<u64> {
    let [high, low] = [0, 4].map(|offset| number(bytes, offset, 4) as u32);
    let is_pair = high & 0xfff == GLOBAL_POINTER << 7 | AUIPC
        && low & 0xf_ffff == GLOBAL_POINTER << 15 | GLOBAL_POINTER << 7 | 0x13;
    is_pair.then(|| address.wrapping_add_signed(signed(high & !0xfff, 32) + signed(low >> 20, 12)))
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
    let text = match disassemble(bytes) {
        Some((Decoded::UNIMP, _)) | None => format!("word {:#x}", number(bytes, 0, bytes.len())),
        Some((decoded, _)) => with_register_names(&decoded.to_string()),
    };
    let Some(reference) = instruction.references().next() else { return text };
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

fn with_register_names(text: &str) -> String {
    let named = |part: &str| {
        let word = part.trim_end_matches(|letter: char| !letter.is_ascii_alphanumeric());
        let register = word.strip_prefix('x').and_then(|number| REGISTERS.get(number.parse::<usize>().ok()?));
        register.map_or(part.to_owned(), |register| format!("{register}{}", &part[word.len()..]))
    };
    text.split_inclusive([' ', '(']).map(named).collect()
}
