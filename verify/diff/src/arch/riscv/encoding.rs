//! The formats of RISC-V instructions, from "The RISC-V Instruction Set Manual, Volume I".

use crate::arch::risc::{bits, signed};

// Major opcodes.
pub const LOAD: u32 = 0x03;
pub const LOAD_FLOAT: u32 = 0x07;
pub const FENCE: u32 = 0x0f;
pub const IMMEDIATE: u32 = 0x13;
pub const AUIPC: u32 = 0x17;
pub const IMMEDIATE_32: u32 = 0x1b;
pub const STORE: u32 = 0x23;
pub const STORE_FLOAT: u32 = 0x27;
pub const ATOMIC: u32 = 0x2f;
pub const REGISTER: u32 = 0x33;
pub const LUI: u32 = 0x37;
pub const REGISTER_32: u32 = 0x3b;
pub const FLOAT: u32 = 0x53;
pub const BRANCH: u32 = 0x63;
pub const JALR: u32 = 0x67;
pub const JAL: u32 = 0x6f;
pub const SYSTEM: u32 = 0x73;

pub const NOP: u32 = IMMEDIATE;
pub const RETURN: u32 = 1 << 15 | JALR;
pub const EBREAK: u32 = 1 << 20 | SYSTEM;

/// Where the bits of an immediate lie: runs of `(position in the instruction, position in the value, width)`.
pub type Layout = [(u32, u32, u32)];

pub const I_TYPE: &Layout = &[(20, 0, 12)];
pub const S_TYPE: &Layout = &[(7, 0, 5), (25, 5, 7)];
pub const B_TYPE: &Layout = &[(8, 1, 4), (25, 5, 6), (7, 11, 1), (31, 12, 1)];
pub const U_TYPE: &Layout = &[(12, 12, 20)];
pub const J_TYPE: &Layout = &[(21, 1, 10), (20, 11, 1), (12, 12, 8), (31, 20, 1)];

pub fn gather(code: u32, layout: &Layout) -> u32 {
    layout.iter().map(|&(from, to, width)| bits(code, from, width) << to).sum()
}

/// The same, with the highest bit as a sign.
pub fn immediate(code: u32, layout: &Layout) -> i64 {
    signed(gather(code, layout), layout.iter().map(|(_, to, width)| to + width).fold(1, u32::max))
}

pub fn scatter(value: i64, layout: &Layout) -> u32 {
    layout.iter().map(|&(to, from, width)| bits(value as u32, from, width) << to).sum()
}

/// The instruction of 32 bits that a compressed one stands for, in RV64.
pub fn expand(code: u32) -> Option<u32> {
    // Many name one of only eight registers, from x8.
    let (rd, rs2, short_rs1, short_rs2) =
        (bits(code, 7, 5), bits(code, 2, 5), 8 + bits(code, 7, 3), 8 + bits(code, 2, 3));
    let unsigned = |layout: &Layout| i64::from(gather(code, layout));
    let i_type = |opcode: u32, kind: u32, rd: u32, rs1: u32, value| {
        opcode | rd << 7 | kind << 12 | rs1 << 15 | scatter(value, I_TYPE)
    };
    let s_type = |opcode: u32, kind: u32, rs1: u32, rs2: u32, value| {
        opcode | kind << 12 | rs1 << 15 | rs2 << 20 | scatter(value, S_TYPE)
    };
    let r_type =
        |opcode: u32, kind: u32, rd: u32, rs1: u32, rs2: u32| opcode | rd << 7 | kind << 12 | rs1 << 15 | rs2 << 20;
    const SMALL: &Layout = &[(2, 0, 5), (12, 5, 1)];
    const WORD: &Layout = &[(6, 2, 1), (10, 3, 3), (5, 6, 1)];
    const DOUBLE: &Layout = &[(10, 3, 3), (5, 6, 2)];
    const DOUBLE_FROM_STACK: &Layout = &[(5, 3, 2), (12, 5, 1), (2, 6, 3)];
    const DOUBLE_TO_STACK: &Layout = &[(10, 3, 3), (7, 6, 3)];
    const JUMP: &Layout = &[(3, 1, 3), (11, 4, 1), (2, 5, 1), (7, 6, 1), (6, 7, 1), (9, 8, 2), (8, 10, 1), (12, 11, 1)];
    const SHORT_BRANCH: &Layout = &[(3, 1, 2), (10, 3, 2), (2, 5, 1), (5, 6, 2), (12, 8, 1)];
    let (small, sp, subtract) = (immediate(code, SMALL), 2, 1 << 30);
    Some(match (code & 3, bits(code, 13, 3)) {
        (0, 0) if bits(code, 5, 8) != 0 => {
            i_type(IMMEDIATE, 0, short_rs2, sp, unsigned(&[(6, 2, 1), (5, 3, 1), (11, 4, 2), (7, 6, 4)]))
        }
        (0, 1) => i_type(LOAD_FLOAT, 3, short_rs2, short_rs1, unsigned(DOUBLE)),
        (0, 2) => i_type(LOAD, 2, short_rs2, short_rs1, unsigned(WORD)),
        (0, 3) => i_type(LOAD, 3, short_rs2, short_rs1, unsigned(DOUBLE)),
        (0, 5) => s_type(STORE_FLOAT, 3, short_rs1, short_rs2, unsigned(DOUBLE)),
        (0, 6) => s_type(STORE, 2, short_rs1, short_rs2, unsigned(WORD)),
        (0, 7) => s_type(STORE, 3, short_rs1, short_rs2, unsigned(DOUBLE)),
        (1, 0) => i_type(IMMEDIATE, 0, rd, rd, small),
        (1, 1) if rd != 0 => i_type(IMMEDIATE_32, 0, rd, rd, small),
        (1, 2) => i_type(IMMEDIATE, 0, rd, 0, small),
        (1, 3) if small == 0 => return None,
        (1, 3) if rd == sp => {
            i_type(IMMEDIATE, 0, sp, sp, immediate(code, &[(6, 4, 1), (2, 5, 1), (5, 6, 1), (3, 7, 2), (12, 9, 1)]))
        }
        (1, 3) => LUI | rd << 7 | scatter(small << 12, U_TYPE),
        (1, 4) => match (bits(code, 10, 2), bits(code, 12, 1), bits(code, 5, 2)) {
            (0, ..) => i_type(IMMEDIATE, 5, short_rs1, short_rs1, unsigned(SMALL)),
            (1, ..) => i_type(IMMEDIATE, 5, short_rs1, short_rs1, unsigned(SMALL)) | subtract,
            (2, ..) => i_type(IMMEDIATE, 7, short_rs1, short_rs1, small),
            (_, is_word, 0) => r_type(REGISTER | is_word << 3, 0, short_rs1, short_rs1, short_rs2) | subtract,
            (_, 0, operation) => r_type(REGISTER, [0, 4, 6, 7][operation as usize], short_rs1, short_rs1, short_rs2),
            (_, _, 1) => r_type(REGISTER_32, 0, short_rs1, short_rs1, short_rs2),
            _ => return None,
        },
        (1, 5) => JAL | scatter(immediate(code, JUMP), J_TYPE),
        (1, kind @ (6 | 7)) => {
            r_type(BRANCH, kind - 6, 0, short_rs1, 0) | scatter(immediate(code, SHORT_BRANCH), B_TYPE)
        }
        (2, 0) => i_type(IMMEDIATE, 1, rd, rd, unsigned(SMALL)),
        (2, 1) => i_type(LOAD_FLOAT, 3, rd, sp, unsigned(DOUBLE_FROM_STACK)),
        (2, 2) if rd != 0 => i_type(LOAD, 2, rd, sp, unsigned(&[(4, 2, 3), (12, 5, 1), (2, 6, 2)])),
        (2, 3) if rd != 0 => i_type(LOAD, 3, rd, sp, unsigned(DOUBLE_FROM_STACK)),
        (2, 4) => match (bits(code, 12, 1), rd, rs2) {
            (0, 0, 0) => return None,
            (_, 0, 0) => EBREAK,
            (link, _, 0) => i_type(JALR, 0, link, rd, 0),
            (adds, ..) => r_type(REGISTER, 0, rd, adds * rd, rs2),
        },
        (2, 5) => s_type(STORE_FLOAT, 3, sp, rs2, unsigned(DOUBLE_TO_STACK)),
        (2, 6) => s_type(STORE, 2, sp, rs2, unsigned(&[(9, 2, 4), (7, 6, 2)])),
        (2, 7) => s_type(STORE, 3, sp, rs2, unsigned(DOUBLE_TO_STACK)),
        _ => return None,
    })
}
