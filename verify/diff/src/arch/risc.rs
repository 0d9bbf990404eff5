//! What AArch64 and RISC-V share: an instruction is too short for an address, and holds a part of one at most.

use super::machine::{Code, Flow, Instruction, Reference};

/// Reads the instruction that some bytes start with, given its address. There is none in too few bytes.
pub type Reader = fn(&[u8], u64) -> Option<Word>;

#[derive(Default)]
pub struct Word {
    pub size: usize,
    pub flow: Flow,
    pub is_padding: bool,
    pub address: Address,
    /// Its encoding without the field that `address` comes from.
    pub without_address: u64,
    /// Whether it reads, writes or jumps to that address.
    pub follows: bool,
    pub constant: Option<u64>,
    /// A bit for each register that it overwrites.
    pub clobbers: u32,
    /// What it copies, as `(to, from)`.
    pub moves: [Option<(Location, Location)>; 2],
}

#[derive(Clone, Copy, Default)]
pub enum Address {
    #[default]
    None,
    Whole(u64),
    /// It puts the upper part of an address into a register, or else of a number, if that is `guessed`.
    High {
        register: u32,
        value: u64,
        guessed: bool,
    },
    /// It adds an offset to a register, which may hold such an upper part.
    Low {
        base: u32,
        offset: i64,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    Register(u32),
    /// In the stack frame.
    Slot {
        base: u32,
        offset: i64,
    },
}

/// Each word with its offset in the code.
pub fn words(code: Code, read: Reader) -> impl Iterator<Item = (usize, Word)> {
    let at =
        move |offset: usize| Some((offset, read(&code.bytes[offset..], code.address.wrapping_add(offset as u64))?));
    std::iter::successors(at(0), move |(offset, word)| at(offset + word.size))
}

pub fn decode<'a>(code: Code<'a>, read: Reader) -> Box<dyn Iterator<Item = Instruction> + 'a> {
    let (mut words, mut end) = (words(code, read).fuse(), code.position);
    Box::new(std::iter::from_fn(move || {
        let instruction = match words.next() {
            Some((_, word)) => instruction(&word, end, code),
            None => Instruction::plain(end..end + 1, false, *code.bytes.get(end - code.position)? == 0),
        };
        end = instruction.range.end;
        Some(instruction)
    }))
}

fn instruction(word: &Word, position: usize, code: Code) -> Instruction {
    let own = match word.address {
        Address::Whole(target) => Some(Reference::certain(target, word.follows)),
        _ => None,
    };
    let known = code.program.operand_at(position);
    let reference = known.map(|known| Reference { followed: known.followed || word.follows, ..known }).or(own);
    let is_taken = word.flow == Flow::Next && !word.follows && !matches!(word.address, Address::High { .. });
    Instruction {
        flow: word.flow,
        is_no_op: word.is_padding && word.without_address != 0,
        references: [reference, None],
        without_addresses: word.without_address.into(),
        constant: word.constant,
        callee: reference.filter(|it| word.flow == Flow::Call || is_taken && !it.guessed).map(|it| it.target),
        ..Instruction::plain(position..position + word.size, true, word.is_padding && reference.is_none())
    }
}

/// The field of `width` bits that starts at bit `start`.
pub fn bits(word: u32, start: u32, width: u32) -> u32 {
    word >> start & ((1 << width) - 1)
}

pub fn signed(value: u32, width: u32) -> i64 {
    i64::from((value << (32 - width)) as i32 >> (32 - width))
}
