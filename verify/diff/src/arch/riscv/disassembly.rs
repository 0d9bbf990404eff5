//! Puts the instructions of RV64G into words, as GNU's tools spell them.

use super::encoding::*;
use crate::arch::risc::bits;

const REGISTERS: &str =
    "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6";
const FLOAT_REGISTERS: &str = "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 \
    fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11";

/// The word of that index in a list, where `-` stands for none.
fn pick(list: &'static str, index: u32) -> Option<&'static str> {
    list.split(' ').nth(index as usize).filter(|&word| word != "-")
}

/// The names of the registers in the fields `rd`, `rs1` and `rs2`.
fn registers(code: u32, names: &'static str) -> [&'static str; 3] {
    [7, 15, 20].map(|start| pick(names, bits(code, start, 5)).unwrap_or_default())
}

/// A jump or branch ends in its distance.
pub fn disassemble(code: u32) -> Option<String> {
    let ([rd, rs1, rs2], [float_rd, _, float_rs2]) = (registers(code, REGISTERS), registers(code, FLOAT_REGISTERS));
    let (opcode, kind, variant) = (code & 0x7f, bits(code, 12, 3), code >> 25);
    let (value, stored_at) = (immediate(code, I_TYPE), immediate(code, S_TYPE));
    let suffix = if opcode & 8 == 0 { "" } else { "w" };
    Some(match opcode {
        LUI | AUIPC => format!("{} {rd}, {:#x}", if opcode == LUI { "lui" } else { "auipc" }, code >> 12),
        JAL => format!("jal {rd}, {}", immediate(code, J_TYPE)),
        JALR if kind == 0 => format!("jalr {rd}, {value}({rs1})"),
        BRANCH => format!("{} {rs1}, {rs2}, {}", pick("beq bne - - blt bge bltu bgeu", kind)?, immediate(code, B_TYPE)),
        LOAD => format!("{} {rd}, {value}({rs1})", pick("lb lh lw ld lbu lhu lwu", kind)?),
        STORE => format!("{} {rs2}, {stored_at}({rs1})", pick("sb sh sw sd", kind)?),
        LOAD_FLOAT => format!("{} {float_rd}, {value}({rs1})", pick("- - flw fld", kind)?),
        STORE_FLOAT => format!("{} {float_rs2}, {stored_at}({rs1})", pick("- - fsw fsd", kind)?),
        IMMEDIATE | IMMEDIATE_32 if kind & 3 == 1 => {
            let amount = bits(code, 20, if opcode == IMMEDIATE { 6 } else { 5 });
            let (_, name) = [((1, 0), "slli"), ((5, 0), "srli"), ((5, 0x400), "srai")]
                .into_iter()
                .find(|it| it.0 == (kind, (code >> 20) - amount))?;
            format!("{name}{suffix} {rd}, {rs1}, {amount:#x}")
        }
        IMMEDIATE => format!("{} {rd}, {rs1}, {value}", pick("addi - slti sltiu xori - ori andi", kind)?),
        IMMEDIATE_32 if kind == 0 => format!("addiw {rd}, {rs1}, {value}"),
        REGISTER | REGISTER_32 => {
            let names = match (opcode, variant) {
                (REGISTER, 0) => "add sll slt sltu xor srl or and",
                (REGISTER, 1) => "mul mulh mulhsu mulhu div divu rem remu",
                (_, 0) => "add sll - - - srl",
                (_, 1) => "mul - - - div divu rem remu",
                (_, 0x20) => "sub - - - - sra",
                _ => return None,
            };
            format!("{}{suffix} {rd}, {rs1}, {rs2}", pick(names, kind)?)
        }
        ATOMIC => {
            let form = format!("{}{}", pick("- - .w .d", kind)?, ["", ".rl", ".aq", ".aqrl"][variant as usize & 3]);
            match code >> 27 {
                2 => (rs2 == "zero").then(|| format!("lr{form} {rd}, ({rs1})"))?,
                operation @ (1 | 3) => format!("{}{form} {rd}, {rs2}, ({rs1})", pick("- amoswap - sc", operation)?),
                operation if operation % 4 == 0 => {
                    format!(
                        "amo{}{form} {rd}, {rs2}, ({rs1})",
                        pick("add xor or and min max minu maxu", operation / 4)?
                    )
                }
                _ => return None,
            }
        }
        FENCE if code == 1 << 12 | FENCE => "fence.i".to_owned(),
        FENCE if code & 0xf00f_ffff == FENCE => {
            let set = |start: u32| {
                String::from_iter(
                    "iorw".chars().zip([3u32, 2, 1, 0]).filter(|it| code >> (start + it.1) & 1 == 1).map(|it| it.0),
                )
            };
            format!("fence {}, {}", set(24), set(20))
        }
        SYSTEM if code == SYSTEM => "ecall".to_owned(),
        SYSTEM if code == EBREAK => "ebreak".to_owned(),
        SYSTEM => {
            let source = if kind < 4 { rs1.to_owned() } else { bits(code, 15, 5).to_string() };
            format!("{} {rd}, {:#x}, {source}", pick("- csrrw csrrs csrrc - csrrwi csrrsi csrrci", kind)?, code >> 20)
        }
        _ => return floating_point(code),
    })
}

fn floating_point(code: u32) -> Option<String> {
    let ([rd, rs1, _], [to, first, second]) = (registers(code, REGISTERS), registers(code, FLOAT_REGISTERS));
    let (kind, selector, size) = (bits(code, 12, 3), bits(code, 20, 5), pick("s d", bits(code, 25, 2))?);
    let rounded = |text: String| {
        if kind == 7 { Some(text) } else { Some(format!("{text}, {}", pick("rne rtz rdn rup rmm", kind)?)) }
    };
    let (integer, width) = (pick("w wu l lu", selector), if size == "s" { "w" } else { "d" });
    match (code & 0x7f, code >> 27) {
        (0x43 | 0x47 | 0x4b | 0x4f, third) => {
            let (name, third) = (pick("fmadd fmsub fnmsub fnmadd", bits(code, 2, 2))?, pick(FLOAT_REGISTERS, third)?);
            rounded(format!("{name}.{size} {to}, {first}, {second}, {third}"))
        }
        (FLOAT, operation @ 0..4) => {
            rounded(format!("{}.{size} {to}, {first}, {second}", pick("fadd fsub fmul fdiv", operation)?))
        }
        (FLOAT, 0x04) => Some(format!("{}.{size} {to}, {first}, {second}", pick("fsgnj fsgnjn fsgnjx", kind)?)),
        (FLOAT, 0x05) => Some(format!("{}.{size} {to}, {first}, {second}", pick("fmin fmax", kind)?)),
        (FLOAT, 0x08) => {
            rounded(format!("fcvt.{size}.{} {to}, {first}", pick("s d", selector).filter(|&from| from != size)?))
        }
        (FLOAT, 0x0b) if selector == 0 => rounded(format!("fsqrt.{size} {to}, {first}")),
        (FLOAT, 0x14) => Some(format!("{}.{size} {rd}, {first}, {second}", pick("fle flt feq", kind)?)),
        (FLOAT, 0x18) => rounded(format!("fcvt.{}.{size} {rd}, {first}", integer?)),
        (FLOAT, 0x1a) => rounded(format!("fcvt.{size}.{} {to}, {rs1}", integer?)),
        (FLOAT, 0x1c) if (selector, kind) == (0, 0) => Some(format!("fmv.x.{width} {rd}, {first}")),
        (FLOAT, 0x1c) if (selector, kind) == (0, 1) => Some(format!("fclass.{size} {rd}, {first}")),
        (FLOAT, 0x1e) if (selector, kind) == (0, 0) => Some(format!("fmv.{width}.x {to}, {rs1}")),
        _ => None,
    }
}
