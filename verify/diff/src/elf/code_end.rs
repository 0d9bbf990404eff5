//! Finds where the code ends in a segment that holds constants too, when no section header says so.

use crate::arch::{Code, Flow, Machine, Program, Reference};
use goblin::elf::ProgramHeader;
use rustc_hash::FxHashMap;

#[derive(Default)]
struct Operands(FxHashMap<usize, Reference>);

impl Program for Operands {
    fn operand_at(&self, position: usize) -> Option<Reference> {
        self.0.get(&position).copied()
    }
}

/// Decodes from the entry point, past everything that is called, up to bytes that no compiler would emit. The
/// constants start at the first place after the last whole function that the code refers to.
pub fn first_constant(machine: &Machine, segment: &ProgramHeader, entry: u64, file: &[u8]) -> Option<u64> {
    let bytes = file.get(segment.file_range())?.get(entry.checked_sub(segment.p_vaddr)? as usize..)?;
    let addresses = entry..entry.checked_add(bytes.len() as u64)?;
    let code = Code { bytes, position: 0, address: entry, program: &Operands::default() };
    let operands = Operands(machine.split_addresses.iter().flat_map(|find| find(code)).collect());
    // tcc puts the stubs of imports after the constants. Each opens with a jump through its slot.
    let is_stub = |address: u64| {
        let first = (machine.decode)(Code { bytes: &bytes[(address - entry) as usize..], ..code }).next();
        first.is_some_and(|first| first.flow == Flow::IndirectJump && first.references[0].is_some())
    };
    let (mut referred, mut function_end, mut last_transfer) = (Vec::new(), entry, entry);
    // A call counts only once its function has ended, since data may look like one.
    let (mut furthest_call, mut surely_code) = (entry, entry);
    for instruction in (machine.decode)(Code { program: &operands, ..code }) {
        let address = entry + instruction.range.start as u64;
        if address > surely_code && (machine.is_implausible)(&bytes[instruction.range.start..]) {
            let first = referred.into_iter().filter(|&address| address >= function_end.max(surely_code + 1)).min();
            // Constants may pass for instructions for a while, but code ends in a transfer of control.
            return Some(first.unwrap_or(u64::MAX).min(last_transfer));
        }
        if !matches!(instruction.flow, Flow::Next | Flow::Branch) {
            last_transfer = entry + instruction.range.end as u64;
        }
        match (instruction.flow, instruction.callee) {
            (Flow::Call, Some(callee)) if addresses.contains(&callee) && !is_stub(callee) => {
                furthest_call = furthest_call.max(callee);
            }
            (Flow::Next, _) => referred.extend(instruction.references().map(|reference| reference.target)),
            (flow, _) if !flow.falls_through() => {
                (function_end, surely_code) = (entry + instruction.range.end as u64, furthest_call)
            }
            _ => {}
        }
    }
    None
}
