//! AArch64. The masks are the encoding classes of the Arm Architecture Reference Manual, chapter C4.

mod veneers;

use super::machine::{Code, DynamicRelocations, Fixup, Flow, Instruction, Machine, Namer};
use super::risc::{self, Address, Location, Word, bits, signed};
use super::split_addresses;
use crate::bytes::number;
use goblin::elf::reloc::*;
use yaxpeax_arch::{Decoder, U8Reader};
use yaxpeax_arm::armv8::a64::InstDecoder;

pub static MACHINE: Machine = Machine {
    decode: |code| risc::decode(code, read),
    format,
    split_addresses: Some(|code| split_addresses::find(code, read)),
    veneers: veneers::find,
    global_pointer: |_| None,
    is_implausible: |bytes| number(bytes, 0, 4) >> 16 == 0 || disassemble(bytes).is_none(),
    // Entries grow if they start with a landing pad, or authenticate their target.
    stub_size: |table| if number(table, 32, 4) == BTI_C || number(table, 44, 4) == AUTIA1716 { 24 } else { 16 },
    stub_header_size: 32,
    slots_point_at_stubs: false,
    dynamic_relocations: DynamicRelocations {
        absolute: R_AARCH64_ABS64,
        relative: R_AARCH64_RELATIVE,
        indirect: R_AARCH64_IRELATIVE,
        data_slot: R_AARCH64_GLOB_DAT,
        jump_slot: R_AARCH64_JUMP_SLOT,
    },
    fixup: |kind| match kind {
        R_AARCH64_NONE => Fixup::None,
        R_AARCH64_ABS64 => Fixup::Add(8),
        R_AARCH64_ABS32 => Fixup::Add(4),
        R_AARCH64_PREL64 => Fixup::AddDistance(8),
        R_AARCH64_PREL32 => Fixup::AddDistance(4),
        _ => Fixup::Operand,
    },
    unwind_signature: b"\x04\x78\x1e",
};

const NOP: u32 = 0xd503_201f;
const BTI_C: u64 = 0xd503_245f;
const AUTIA1716: u64 = 0xd503_219f;
const FRAME_POINTER: u32 = 29;
const STACK_POINTER: u32 = 31;

/// The results and the linker's scratch registers. A compiler that knows the callee may keep values in the others.
const CLOBBERED_BY_CALLS: u32 = 0b11 | 0b11 << 16 | 1 << 30;

fn read(bytes: &[u8], address: u64) -> Option<Word> {
    let code = u32::from_le_bytes(*bytes.first_chunk()?);
    let mut word =
        Word { size: 4, is_padding: code == NOP || code == 0, without_address: code.into(), ..Word::default() };
    match bits(code, 25, 4) {
        0b1000 | 0b1001 => with_immediate(&mut word, code, address),
        0b1010 | 0b1011 => branch(&mut word, code, address),
        0b0100 | 0b0110 | 0b1100 | 0b1110 => load_or_store(&mut word, code, address),
        0b0101 | 0b1101 => with_registers(&mut word, code),
        _ => {
            // Conversions and moves from a floating-point or vector register to a general one.
            let converts = code & 0x5f20_fc00 == 0x1e20_0000 && ![2, 3, 7].contains(&bits(code, 16, 3));
            word.clobbers = u32::from(converts || code & 0xbfe0_ec00 == 0x0e00_2c00) << bits(code, 0, 5);
        }
    }
    Some(word)
}

fn clear(word: &mut Word, start: u32, width: u32) {
    word.without_address &= !(((1 << width) - 1) << start);
}

/// Takes a field as a count of instructions from `address`.
fn relative(word: &mut Word, code: u32, address: u64, start: u32, width: u32) {
    word.address = Address::Whole(address.wrapping_add_signed(4 * signed(bits(code, start, width), width)));
    word.follows = true;
    clear(word, start, width);
}

fn with_immediate(word: &mut Word, code: u32, address: u64) {
    let (register, base) = (bits(code, 0, 5), bits(code, 5, 5));
    word.clobbers = 1 << register;
    if code & 0x1f00_0000 == 0x1000_0000 {
        let (is_page, distance) = (code >> 31 == 1, signed(bits(code, 5, 19) << 2 | bits(code, 29, 2), 21));
        let value = if is_page {
            (address & !0xfff).wrapping_add_signed(distance << 12)
        } else {
            address.wrapping_add_signed(distance)
        };
        // Against an erratum of the Cortex-A53, a linker turns `adrp` near the end of a page into `adr`.
        let is_high = is_page || value & 0xfff == 0 && address & 0xfff >= 0xff8;
        word.address = if is_high { Address::High { register, value, guessed: false } } else { Address::Whole(value) };
        word.without_address = u64::from(u32::from(is_high) << 31 | 0x1000_0000 | register);
    } else if code & 0x1f80_0000 == 0x1100_0000 {
        word.constant = (base != STACK_POINTER).then_some(bits(code, 10, 12).into());
        if code & 0xffc0_0000 == 0x9100_0000 {
            word.address = Address::Low { base, offset: bits(code, 10, 12).into() };
            clear(word, 10, 12);
        }
    } else if code & 0x1f80_0000 == 0x1280_0000 {
        word.constant = Some(bits(code, 5, 16).into());
    }
}

fn branch(word: &mut Word, code: u32, address: u64) {
    if code & 0x7c00_0000 == 0x1400_0000 {
        word.flow = if code >> 31 == 1 { Flow::Call } else { Flow::Jump };
        relative(word, code, address, 0, 26);
    } else if code & 0xff00_0000 == 0x5400_0000 || code & 0x7c00_0000 == 0x3400_0000 {
        let tests_bit = code & 0x7e00_0000 == 0x3600_0000;
        word.flow = Flow::Branch;
        relative(word, code, address, 5, if tests_bit { 14 } else { 19 });
    } else if code & 0xfe00_0000 == 0xd600_0000 {
        word.flow = [Flow::IndirectJump, Flow::Call, Flow::End, Flow::End][bits(code, 21, 2) as usize];
    } else if code & 0xffe0_001f == 0xd420_0000 {
        word.flow = Flow::End;
    }
    let reads_system_register = code & 0xfff0_0000 == 0xd530_0000;
    word.clobbers =
        if word.flow == Flow::Call { CLOBBERED_BY_CALLS } else { u32::from(reads_system_register) << bits(code, 0, 5) };
}

fn load_or_store(word: &mut Word, code: u32, address: u64) {
    let (first, base, second) = (bits(code, 0, 5), bits(code, 5, 5), bits(code, 10, 5));
    let (size, is_vector, operation) = (code >> 30, bits(code, 26, 1) == 1, bits(code, 22, 2));
    let loaded = match bits(code, 28, 2) {
        _ if is_vector => 0,
        0b01 => 1 << first,
        0b11 if code & 0x0120_0c00 == 0x0020_0000 => 1 << first, // An atomic operation.
        0b11 => u32::from(operation != 0 && (size, operation) != (3, 2)) << first,
        _ if operation & 1 == 0 => 0,
        0b10 => 1 << first | 1 << second,
        _ => 1 << first,
    };
    word.clobbers = loaded;
    let in_frame = |register, offset| {
        let (slot, register) = (Location::Slot { base, offset }, Location::Register(register));
        [STACK_POINTER, FRAME_POINTER].contains(&base).then_some(if loaded == 0 {
            (slot, register)
        } else {
            (register, slot)
        })
    };
    if code & 0x3b00_0000 == 0x1800_0000 {
        relative(word, code, address, 5, 19);
    } else if code & 0x3b00_0000 == 0x3900_0000 {
        let offset = i64::from(bits(code, 10, 12)) << if is_vector && operation >= 2 { 4 } else { size };
        (word.address, word.follows) = (Address::Low { base, offset }, true);
        word.moves[0] = in_frame(first, offset).filter(|_| code & 0xff80_0000 == 0xf900_0000);
        clear(word, 10, 12);
    } else if code & 0xffa0_0c00 == 0xf800_0000 {
        word.moves[0] = in_frame(first, signed(bits(code, 12, 9), 9));
    } else if code & 0xff80_0000 == 0xa900_0000 {
        let offset = 8 * signed(bits(code, 15, 7), 7);
        word.moves = [in_frame(first, offset), in_frame(second, offset + 8)];
    }
}

fn with_registers(word: &mut Word, code: u32) {
    let only_compares = code & 0x1fe0_0000 == 0x1a40_0000;
    word.clobbers = u32::from(!only_compares) << bits(code, 0, 5);
    if code & 0xffe0_ffe0 == 0xaa00_03e0 {
        word.moves[0] = Some((Location::Register(bits(code, 0, 5)), Location::Register(bits(code, 16, 5))));
    }
}

fn disassemble(bytes: &[u8]) -> Option<yaxpeax_arm::armv8::a64::Instruction> {
    InstDecoder::default().decode(&mut U8Reader::new(bytes)).ok()
}

fn format(instruction: &Instruction, Code { bytes, address, .. }: Code, name: Namer) -> String {
    let text = disassemble(bytes).map_or(format!("word {:#010x}", number(bytes, 0, 4)), |decoded| decoded.to_string());
    let Some(target) = instruction.references().next().map(|reference| name(reference.target)) else { return text };
    let before = |mark: &str| text.rfind(mark).map_or(text.trim_end_matches(']'), |at| &text[..at]);
    match read(bytes, address).unwrap_or_default() {
        Word { address: Address::Whole(_) | Address::High { .. }, .. } => format!("{}{target}", before("$")),
        Word { address: Address::Low { .. }, follows, .. } => {
            format!("{}, :lo12:{target}{}", before(", #"), if follows { "]" } else { "" })
        }
        _ => format!("{text}  // {target}"),
    }
}
