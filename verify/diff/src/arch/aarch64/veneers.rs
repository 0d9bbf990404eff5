//! Against errata 843419 and 835769 of the Cortex-A53, GNU ld moves some instructions out of their function. Which ones
//! depends on their addresses, so any change to a program may add or remove such a veneer:
//!
//! ```text
//!         b veneer              b end
//! back:   ..                    nop
//!                       veneer: ldr x0, [x0, #56]
//!                               b back
//!                               (more veneers, and zeros)
//!                       end:
//! ```

use crate::arch::machine::{Code, Veneers};
use crate::arch::risc::{bits, signed};

const NOP: u32 = 0xd503_201f;

pub fn find(code: Code) -> Vec<Veneers> {
    let openings = (0..code.bytes.len()).step_by(4).filter(|&at| word(code, at + 4) == Some(NOP));
    openings.filter_map(|start| block(code, start)).collect()
}

fn block(code: Code, start: usize) -> Option<Veneers> {
    let end = jump_target(code, start).filter(|&end| end > start + 8 && end <= code.bytes.len())?;
    let mut moved = Vec::new();
    for at in (start + 8..end).step_by(8) {
        if code.bytes[at..end.min(at + 8)].iter().all(|&byte| byte == 0) {
            continue;
        }
        let instruction = word(code, at).filter(|&word| at + 8 <= end && is_moved_for_errata(word))?;
        let home = jump_target(code, at + 4)?.checked_sub(4).filter(|home| !(start..end).contains(home))?;
        // The linker leaves a veneer unused if it can make do with `adr`.
        if word(code, home)? != instruction {
            jump_target(code, home).filter(|&target| target == at)?;
            moved.push((code.position + at..code.position + at + 4, code.position + home));
        }
    }
    Some(Veneers { range: code.position + start..code.position + end, no_op: NOP.to_le_bytes(), moved })
}

/// A load or store with an unsigned offset, or a multiplication. Neither depends on where it lies.
fn is_moved_for_errata(word: u32) -> bool {
    word & 0x3b00_0000 == 0x3900_0000 || word & 0xff00_0000 == 0x9b00_0000
}

fn word(code: Code, at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*code.bytes.get(at..)?.first_chunk()?))
}

fn jump_target(code: Code, at: usize) -> Option<usize> {
    let jump = word(code, at).filter(|word| word & 0xfc00_0000 == 0x1400_0000)?;
    at.checked_add_signed(4 * signed(bits(jump, 0, 26), 26) as isize)
}
