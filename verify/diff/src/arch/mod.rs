//! All that differs between architectures. The rest of `diff` sees only a `Machine` and its `Instruction`s.

mod aarch64;
mod machine;
mod risc;
mod riscv;
mod split_addresses;
mod x86_64;

use goblin::elf::{Elf, header};
pub use machine::*;

/// The file's machine, if its code can be decoded.
pub fn of(elf: &Elf) -> Option<&'static Machine> {
    match elf.header.e_machine {
        _ if !elf.is_64 || !elf.little_endian => None,
        header::EM_X86_64 => Some(&x86_64::MACHINE),
        header::EM_AARCH64 => Some(&aarch64::MACHINE),
        header::EM_RISCV => Some(&riscv::MACHINE),
        _ => None,
    }
}
