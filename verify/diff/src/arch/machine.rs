//! The record that describes an architecture, and the one form in which it hands over instructions.

use std::ops::Range;

pub struct Machine {
    /// Decodes code from its start. Bytes that are no instruction stand alone, as invalid ones.
    pub decode: for<'a> fn(Code<'a>) -> Box<dyn Iterator<Item = Instruction> + 'a>,
    /// The instruction that the code consists of, in words.
    pub format: fn(&Instruction, Code, Namer) -> String,
    /// The addresses that a function builds in two instructions, by the position of each of the two.
    pub split_addresses: Option<fn(Code) -> Operands>,
    /// The places in a section to which the linker has moved single instructions.
    pub veneers: fn(Code) -> Vec<Veneers>,
    /// The value that this code gives to a register through which all code reaches nearby data.
    pub global_pointer: fn(Code) -> Option<u64>,
    /// Whether no compiler would emit what these bytes start with.
    pub is_implausible: fn(&[u8]) -> bool,
    /// The size of each entry of a procedure linkage table with these bytes.
    pub stub_size: fn(&[u8]) -> usize,
    /// The size of that table's opening.
    pub stub_header_size: usize,
    /// Until it is first called, the slot of an import points into its own stub, or else at the table's opening.
    pub slots_point_at_stubs: bool,
    pub dynamic_relocations: DynamicRelocations,
    /// What a type of relocation in an object does.
    pub fixup: fn(u32) -> Fixup,
    /// The factors and the return column with which the common entries of unwind tables go on after `zR`.
    pub unwind_signature: &'static [u8],
}

/// Says what lies at an address.
pub type Namer<'a> = &'a dyn Fn(u64) -> String;

pub type Operands = Vec<(usize, Reference)>;

/// A block that the code around it jumps over, and that holds nothing but veneers: an instruction and a jump back.
pub struct Veneers {
    pub range: Range<usize>,
    pub no_op: [u8; 4],
    /// Each instruction, and the position of the jump that stands in its place.
    pub moved: Vec<(Range<usize>, usize)>,
}

pub struct DynamicRelocations {
    pub absolute: u32,
    pub relative: u32,
    pub indirect: u32,
    pub data_slot: u32,
    pub jump_slot: u32,
}

pub enum Fixup {
    None,
    /// The linker may delete as many bytes as the addend says, which should be no-ops.
    Alignment,
    // To a field of this size.
    Add(usize),
    AddDistance(usize),
    Subtract(usize),
    /// The instruction there refers to the symbol, in whole or in part.
    Operand,
    /// The instruction there refers to what the instruction at the symbol does.
    OperandAtLabel,
}

#[derive(Clone, Copy)]
pub struct Code<'a> {
    pub bytes: &'a [u8],
    /// Where the bytes start, in the file and in memory.
    pub position: usize,
    pub address: u64,
    pub program: &'a dyn Program,
}

/// What a decoder must know of the program around the code. By default, nothing.
pub trait Program {
    /// Whether a plain number could be an address.
    fn may_be_address(&self, _number: u64) -> bool {
        false
    }

    /// What the instruction at a position refers to, where its own bytes do not say it all.
    fn operand_at(&self, _position: usize) -> Option<Reference> {
        None
    }

    /// For an instruction in a stub, the address of the relocation with this index.
    fn stub_relocation(&self, _position: usize, _index: u64) -> Option<u64> {
        None
    }

    fn global_pointer(&self) -> Option<u64> {
        None
    }
}

pub struct Instruction {
    pub range: Range<usize>,
    pub flow: Flow,
    pub is_valid: bool,
    /// It may be there only to fill space: a no-op, a trap or zeros.
    pub is_padding: bool,
    pub is_no_op: bool,
    pub references: [Option<Reference>; 2],
    /// If it has references, all of it but those.
    pub without_addresses: u128,
    /// An immediate operand that the source may have given.
    pub constant: Option<u64>,
    /// An address that it calls or takes, and at which a function may therefore start.
    pub callee: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Flow {
    #[default]
    Next,
    Call,
    /// To its target, or to the next instruction.
    Branch,
    Jump,
    IndirectJump,
    /// A return or a trap.
    End,
}

impl Flow {
    pub fn falls_through(self) -> bool {
        matches!(self, Flow::Next | Flow::Call | Flow::Branch)
    }
}

#[derive(Clone, Copy)]
pub struct Reference {
    pub target: u64,
    /// It only looks like an address.
    pub guessed: bool,
    /// The item reads, writes or jumps there, so the address is not merely the end of what lies before it.
    pub followed: bool,
}

impl Reference {
    pub fn certain(target: u64, followed: bool) -> Reference {
        Reference { target, guessed: false, followed }
    }
}

impl Instruction {
    /// One that says nothing but its bytes.
    pub fn plain(range: Range<usize>, is_valid: bool, is_padding: bool) -> Instruction {
        let (flow, is_no_op, references, without_addresses, constant, callee) = Default::default();
        Instruction { range, flow, is_valid, is_padding, is_no_op, references, without_addresses, constant, callee }
    }

    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        self.references.iter().flatten()
    }
}
