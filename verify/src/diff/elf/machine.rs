//! Which machine an ELF file is for.

use goblin::elf::{Elf, header};

pub fn is_x86_64(elf: &Elf) -> bool {
    elf.header.e_machine == header::EM_X86_64 && elf.is_64 && elf.little_endian
}
