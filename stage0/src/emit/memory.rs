//! Places, and the moving of values between them.

use iced_x86::Register::{self, AL, AX, CL, CX, EAX, ECX, RAX, RBP, RCX, RDI, RDX, RSI};
use iced_x86::{Code, Instruction, MemoryOperand};

use super::Emitter;
use super::assembler::emit;
use crate::tree::{Kind, Node, Trap};
use crate::types::{INT, LENGTH_OFFSET, Type};

/// Up to this size, moves are written out one by one.
const SHORT_BYTES: i64 = 128;

/// A place. One that is based on `rax` is good only until the next node is evaluated.
#[derive(Clone, Copy)]
pub struct Memory {
    pub base: Register,
    pub offset: i64,
}

impl Memory {
    pub const AT_RAX: Memory = Memory { base: RAX, offset: 0 };
    /// The slot for a value that needs none.
    pub const UNUSED: Memory = Memory { base: RBP, offset: 0 };

    pub fn plus(self, offset: i64) -> Memory {
        Memory { base: self.base, offset: self.offset + offset }
    }

    pub fn operand(self) -> MemoryOperand {
        MemoryOperand::with_base_displ(self.base, self.offset)
    }
}

/// Splits a size into moves of 8, 4, 2 and 1 bytes. Gives the offset and width of each.
fn pieces(size: i64) -> Vec<(i64, i64)> {
    let mut pieces = Vec::new();
    let mut offset = 0;
    for width in [8, 4, 2, 1] {
        while size - offset >= width {
            pieces.push((offset, width));
            offset += width;
        }
    }
    pieces
}

impl Emitter<'_> {
    pub(super) fn load_integer(&mut self, register: Register, value: i64) {
        match i32::try_from(value) {
            Ok(small) => emit!(self, Mov_rm64_imm32, register, small),
            Err(_) => emit!(self, Mov_r64_imm64, register, value),
        }
    }

    pub(super) fn load(&mut self, register: Register, from: Memory, ty: Type) {
        let integer = ty.scalar().expect("only a scalar fits a register");
        match (integer.bytes, integer.signed) {
            (1, true) => emit!(self, Movsx_r64_rm8, register, from.operand()),
            (1, false) => emit!(self, Movzx_r64_rm8, register, from.operand()),
            (2, true) => emit!(self, Movsx_r64_rm16, register, from.operand()),
            (2, false) => emit!(self, Movzx_r64_rm16, register, from.operand()),
            (4, true) => emit!(self, Movsxd_r64_rm32, register, from.operand()),
            (4, false) => emit!(self, Mov_r32_rm32, EAX + (register as u32 - RAX as u32), from.operand()),
            _ => emit!(self, Mov_r64_rm64, register, from.operand()),
        }
    }

    /// The length of an array, or of the slice or `str` that lies at a place.
    pub(super) fn load_length(&mut self, register: Register, ty: Type, sequence: Memory) {
        match ty {
            Type::Array(length, _) => self.load_integer(register, length),
            _ => self.load(register, sequence.plus(LENGTH_OFFSET), INT),
        }
    }

    pub(super) fn store_rax(&mut self, to: Memory, width: i64) {
        match width {
            1 => emit!(self, Mov_rm8_r8, to.operand(), AL),
            2 => emit!(self, Mov_rm16_r16, to.operand(), AX),
            4 => emit!(self, Mov_rm32_r32, to.operand(), EAX),
            _ => emit!(self, Mov_rm64_r64, to.operand(), RAX),
        }
    }

    /// The two places must not overlap. This leaves `rax` alone.
    pub(super) fn copy(&mut self, to: Memory, from: Memory, size: i64) {
        if size > SHORT_BYTES {
            emit!(self, Lea_r64_m, RDI, to.operand());
            emit!(self, Lea_r64_m, RSI, from.operand());
            self.load_integer(RCX, size);
            return self.code.add(Instruction::with_rep_movsb(64));
        }
        for (offset, width) in pieces(size) {
            let (load, store, register) = match width {
                1 => (Code::Mov_r8_rm8, Code::Mov_rm8_r8, CL),
                2 => (Code::Mov_r16_rm16, Code::Mov_rm16_r16, CX),
                4 => (Code::Mov_r32_rm32, Code::Mov_rm32_r32, ECX),
                _ => (Code::Mov_r64_rm64, Code::Mov_rm64_r64, RCX),
            };
            self.code.add(Instruction::with2(load, register, from.plus(offset).operand()));
            self.code.add(Instruction::with2(store, to.plus(offset).operand(), register));
        }
    }

    fn clear(&mut self, slot: Memory, size: i64) {
        self.load_integer(RAX, 0);
        if size > SHORT_BYTES {
            emit!(self, Lea_r64_m, RDI, slot.operand());
            self.load_integer(RCX, size);
            return self.code.add(Instruction::with_rep_stosb(64));
        }
        for (offset, width) in pieces(size) {
            self.store_rax(slot.plus(offset), width);
        }
    }

    pub(super) fn aggregate(&mut self, parts: &[(i64, Node)], ty: Type, slot: Memory) {
        if parts.iter().map(|(_, part)| part.ty.size()).sum::<i64>() < ty.size() {
            self.clear(slot, ty.size());
        }
        for (offset, part) in parts {
            self.store(part, slot.plus(*offset));
        }
    }

    pub(super) fn text(&mut self, bytes: &[u8], slot: Memory) {
        self.code.address(self.image.text(bytes));
        self.store_rax(slot, 8);
        self.store(&Node::int(bytes.len() as i64), slot.plus(LENGTH_OFFSET));
    }

    /// Finds where a value lies. One that lies nowhere is put in a new slot.
    pub(super) fn locate(&mut self, node: &Node) -> Memory {
        match node.kind {
            Kind::Local(id) => return self.locals[&id],
            Kind::Field(whole, offset) => return self.locate(whole).plus(offset),
            Kind::Temporary(index, value) => {
                self.store(value, self.temporaries[index]);
                return self.temporaries[index];
            }
            Kind::Global(id) => self.code.address(self.image.global(self.program, id)),
            Kind::Constant(value) => self.code.address(self.image.constant(value)),
            Kind::Follow(pointer) => self.scalar(pointer),
            Kind::Element(sequence, index, trap) => self.element(sequence, index, trap, node.ty),
            _ => return self.hold(node),
        }
        Memory::AT_RAX
    }

    pub(super) fn read(&mut self, node: &Node, slot: Memory) {
        let from = self.locate(node);
        match node.ty.scalar() {
            Some(_) => self.load(RAX, from, node.ty),
            None => self.copy(slot, from, node.ty.size()),
        }
    }

    pub(super) fn assign(&mut self, value: &Node, place: &Node) {
        if let (Kind::Local(id), Some(_)) = (place.kind, place.ty.scalar()) {
            return self.store(value, self.locals[&id]);
        }
        let held = self.hold(value);
        let to = self.locate(place);
        self.copy(to, held, place.ty.size());
    }

    /// Leaves the address of an element in `rax`.
    fn element(&mut self, sequence: &Node, index: &Node, trap: Option<Trap>, element: Type) {
        let is_array = matches!(sequence.ty, Type::Array(..));
        // A slice is read before an index that could change it.
        let stays = is_array || matches!(index.kind, Kind::Integer(_) | Kind::Local(_));
        let place = if stays { self.locate(sequence) } else { self.hold(sequence) };
        self.second_operand(index);
        if let Some(trap) = trap {
            // Without a sign, a negative index is larger than any length.
            self.load_length(RDX, sequence.ty, place);
            emit!(self, Cmp_r64_rm64, RCX, RDX);
            self.trap_if(Code::Jae_rel32_64, trap);
        }
        if is_array {
            emit!(self, Lea_r64_m, RAX, place.operand());
        } else {
            self.load(RAX, place, INT);
        }
        self.code.add(Instruction::with3(Code::Imul_r64_rm64_imm32, RCX, RCX, element.size() as i32));
        emit!(self, Add_r64_rm64, RAX, RCX);
    }

    pub(super) fn slice(&mut self, view: &Node, low: &Node, high: Option<&Node>, trap: Trap, slot: Memory) {
        let length = slot.plus(LENGTH_OFFSET);
        self.store(view, slot);
        self.scalar(low);
        match high {
            Some(high) => self.second_operand(high),
            None => self.load(RCX, length, INT),
        }
        emit!(self, Cmp_r64_rm64, RCX, length.operand());
        self.trap_if(Code::Ja_rel32_64, trap);
        emit!(self, Sub_r64_rm64, RCX, RAX);
        self.trap_if(Code::Jb_rel32_64, trap);
        emit!(self, Mov_rm64_r64, length.operand(), RCX);
        let size = view.ty.element().map_or(0, Type::size);
        self.code.add(Instruction::with3(Code::Imul_r64_rm64_imm32, RAX, RAX, size as i32));
        emit!(self, Add_rm64_r64, slot.operand(), RAX);
    }
}
