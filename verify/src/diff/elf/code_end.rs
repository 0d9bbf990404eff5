//! Finds where the code ends in a segment that holds constants too, when no section header says so.

use goblin::elf::ProgramHeader;
use iced_x86::{Decoder, DecoderOptions, Mnemonic};

/// The indirect jump that opens an import's stub. tcc puts those after the constants.
const STUB: &[u8] = &[0xff, 0x25];

/// Decodes from the entry point, past everything that is called, up to bytes that no compiler would emit. The
/// constants start at the first place after the last whole function that the code refers to.
pub fn first_constant(segment: &ProgramHeader, entry: u64, file: &[u8]) -> Option<u64> {
    let code = file.get(segment.file_range())?.get(entry.checked_sub(segment.p_vaddr)? as usize..)?;
    let addresses = entry..entry.checked_add(code.len() as u64)?;
    let (mut referred, mut function_end) = (Vec::new(), entry);
    // A call counts only once its function has ended, since data may look like one.
    let (mut furthest_call, mut surely_code) = (entry, entry);
    for instruction in Decoder::with_ip(64, code, entry, DecoderOptions::NONE) {
        use Mnemonic::*;
        let starts_with_zeros = code[(instruction.ip() - entry) as usize..].starts_with(&[0, 0]);
        let mnemonic = instruction.mnemonic();
        let is_odd = starts_with_zeros || matches!(mnemonic, INVALID | In | Out | Insb | Insd | Outsb | Outsd);
        if is_odd && instruction.ip() > surely_code {
            let first = referred.into_iter().filter(|&address| address >= function_end.max(surely_code + 1)).min();
            return Some(first.unwrap_or(u64::MAX).min(instruction.ip()));
        }
        let target = instruction.near_branch_target();
        if mnemonic == Call && addresses.contains(&target) && !code[(target - entry) as usize..].starts_with(STUB) {
            furthest_call = furthest_call.max(target);
        } else if matches!(mnemonic, Ret | Jmp | Ud2 | Hlt) {
            (function_end, surely_code) = (instruction.next_ip(), furthest_call);
        } else if instruction.is_ip_rel_memory_operand() {
            referred.push(instruction.ip_rel_memory_address());
        }
    }
    None
}
