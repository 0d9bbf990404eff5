//! Translates the typed tree to x86-64, one node at a time, and writes the executable.
//!
//! A scalar is computed in `rax`, extended to 64 bits by its type's sign. Any other value is built in a slot of the
//! frame that its user names. Nothing stays in a register from one node to the next, and nothing is pushed, so a
//! `break` or `return` in the middle of an expression is just a jump.
//!
//! A caller lays out a record in its own frame: room for the result, and then the arguments. It passes the record's
//! address in `rdi`, and the callee keeps that in `rbx`. A scalar result comes back in `rax`.

mod assembler;
mod control;
mod data;
mod elf;
mod memory;
mod operators;

use std::collections::HashMap;

use anyhow::Result;
use iced_x86::Code;
use iced_x86::Register::{EAX, R8, R9, R10, RAX, RBP, RBX, RDI, RDX, RSI, RSP};

use crate::source::fault;
use crate::tree::{Function, Kind, LocalId, Node, Program, Trap};
use crate::types::{INT, Type, round_up};
use assembler::{Assembler, Label, emit};
use data::{Image, Section};
use memory::Memory;

const PAGE: i64 = 4096;
const FRAME_LIMIT: i64 = (1 << 31) - PAGE;
/// The caller's `rbx` lies right below the frame pointer.
const SAVED_BYTES: i64 = 8;

pub fn executable(program: &Program, comment: &str) -> Result<Vec<u8>> {
    let mut image = Image::default();
    let mut emitter = Emitter::new(program, &mut image);
    emitter.entry_point();
    emitter.finish("_start")?;
    while let Some(id) = image.next_function() {
        let function = &program.functions[id];
        let mut emitter = Emitter::new(program, &mut image);
        emitter.function(function);
        if emitter.frame_size > FRAME_LIMIT {
            fault!(function.at, "the variables of this function are too large; the limit is 2 GiB");
        }
        emitter.finish(&function.name)?;
    }
    elf::write(image, program, comment)
}

/// The state while one function is translated.
struct Emitter<'a> {
    program: &'a Program,
    image: &'a mut Image,
    code: Assembler,
    locals: HashMap<LocalId, Memory>,
    temporaries: Vec<Memory>,
    /// How much of the frame is in use here, and the most that ever is.
    used: i64,
    frame_size: i64,
    /// Where `continue` and `break` go, for each loop around here.
    loops: Vec<(Label, Label)>,
    /// The calls that failed checks jump to. They come after the body.
    traps: Vec<(Label, Trap)>,
}

/// The offset of each argument in the record of a call, and the record's size.
fn record(result: Type, parameters: impl Iterator<Item = Type>) -> (Vec<i64>, i64) {
    let mut end = if result.scalar().is_some() { 0 } else { round_up(result.size(), 8) };
    let mut offsets = Vec::new();
    for ty in parameters {
        offsets.push(end);
        end += round_up(ty.size(), 8);
    }
    (offsets, end)
}

impl<'a> Emitter<'a> {
    fn new(program: &'a Program, image: &'a mut Image) -> Self {
        Emitter {
            program,
            image,
            code: Assembler::default(),
            locals: HashMap::new(),
            temporaries: Vec::new(),
            used: SAVED_BYTES,
            frame_size: SAVED_BYTES,
            loops: Vec::new(),
            traps: Vec::new(),
        }
    }

    fn entry_point(&mut self) {
        let initial_stack = self.image.global(self.program, self.program.initial_stack);
        self.code.address(initial_stack);
        // The prologue has pushed one word since the process began.
        emit!(self, Lea_r64_m, RDX, Memory { base: RBP, offset: 8 }.operand());
        emit!(self, Mov_rm64_r64, Memory::AT_RAX.operand(), RDX);
        self.discard(&self.program.start);
    }

    fn function(&mut self, function: &Function) {
        let (offsets, _) = record(function.result, function.parameters.iter().copied());
        self.locals = offsets.into_iter().map(|offset| Memory { base: RBX, offset }).enumerate().collect();
        self.temporaries = function.temporaries.iter().map(|&size| self.allocate(size)).collect();
        self.return_value(&function.body);
        while let Some((label, call)) = self.traps.pop() {
            self.code.bind(label);
            self.discard(call);
        }
    }

    /// Puts the prologue before the body, now that the frame's size is known, and adds both to the image.
    fn finish(mut self, name: &str) -> Result<()> {
        let body = std::mem::take(&mut self.code.lines);
        emit!(self, Push_r64, RBP);
        emit!(self, Mov_r64_rm64, RBP, RSP);
        emit!(self, Push_r64, RBX);
        emit!(self, Mov_r64_rm64, RBX, RDI);
        let size = self.frame_size - SAVED_BYTES;
        if size >= PAGE {
            // Touching each page in turn keeps a large frame from stepping over the guard page.
            let next_page = self.code.label();
            emit!(self, Mov_r32_imm32, EAX, (size / PAGE) as i32);
            self.code.bind(next_page);
            emit!(self, Sub_rm64_imm32, RSP, PAGE as i32);
            emit!(self, Mov_rm64_r64, Memory { base: RSP, offset: 0 }.operand(), RAX);
            emit!(self, Dec_rm32, EAX);
            self.code.jump(Code::Jne_rel32_64, next_page);
        }
        emit!(self, Sub_rm64_imm32, RSP, (size % PAGE) as i32);
        self.code.lines.extend(body);
        let start = self.image.size(Section::Code);
        self.code.encode(self.image)?;
        self.image.name(name, Section::Code, start);
        Ok(())
    }

    /// A slot of the frame. It lasts until the `evaluate` that is under way ends.
    fn allocate(&mut self, size: i64) -> Memory {
        self.used += round_up(size, 8);
        self.frame_size = self.frame_size.max(self.used);
        Memory { base: RBP, offset: -self.used }
    }

    /// Leaves a scalar in `rax`, and any other value in `slot`, which the program cannot see until then.
    fn evaluate(&mut self, node: &Node, slot: Memory) {
        let used = self.used;
        match node.kind {
            Kind::Integer(value) => self.load_integer(RAX, value),
            Kind::Text(bytes) => self.text(bytes, slot),
            Kind::Function(id) => self.code.address(self.image.function(id)),
            Kind::Site(at) => self.code.address(self.image.text(format!("{}\0", at.site()).as_bytes())),
            Kind::Aggregate(parts) => self.aggregate(parts, node.ty, slot),
            Kind::Local(_) | Kind::Global(_) | Kind::Constant(_) | Kind::Temporary(..) => self.read(node, slot),
            Kind::Follow(_) | Kind::Field(..) | Kind::Element(..) => self.read(node, slot),
            Kind::Address(place) => {
                let place = self.locate(place);
                emit!(self, Lea_r64_m, RAX, place.operand());
            }
            Kind::NotNil(pointer, trap) => {
                self.scalar(pointer);
                self.check_not_zero(RAX, trap);
            }
            Kind::ArrayLength(array) => {
                self.locate(array);
                self.load_length(RAX, array.ty, slot);
            }
            Kind::Slice(view, low, high, trap) => self.slice(view, low, high, trap, slot),
            Kind::Convert(value) => {
                self.evaluate(value, slot);
                self.wrap(node.ty);
            }
            Kind::ToEnum(value, trap) => self.check_variant(value, node.ty, trap),
            Kind::Arithmetic(operator, left, right, trap) => self.arithmetic(operator, left, right, trap),
            Kind::Compare(comparison, left, right) => self.compare(comparison, left, right),
            Kind::Call(callee, arguments, trap) => self.call(callee, arguments, trap, node.ty, slot),
            Kind::Syscall(arguments) => self.syscall(arguments),
            Kind::Block(steps) => self.block(steps, node.ty, slot),
            Kind::Let(..) => unreachable!("a `Let` is a step of a block"),
            Kind::Assign(value, place) => self.assign(value, place),
            Kind::Choose(branches, last) => self.choose(branches, last, node.ty, slot),
            Kind::While(condition, body) => self.repeat(condition, body),
            Kind::Break | Kind::Continue => self.leave_loop(node.kind),
            Kind::Return(value) => self.return_value(value),
        }
        self.used = used;
    }

    fn scalar(&mut self, node: &Node) {
        self.evaluate(node, Memory::UNUSED);
    }

    /// Leaves any value in `slot`.
    fn store(&mut self, node: &Node, slot: Memory) {
        self.evaluate(node, slot);
        if let Some(integer) = node.ty.scalar() {
            self.store_rax(slot, integer.bytes);
        }
    }

    /// Leaves any value in a new slot.
    fn hold(&mut self, node: &Node) -> Memory {
        let slot = self.allocate(node.ty.size());
        self.store(node, slot);
        slot
    }

    fn discard(&mut self, node: &Node) {
        let used = self.used;
        let slot = self.allocate(node.ty.size());
        self.evaluate(node, slot);
        self.used = used;
    }

    fn trap_if(&mut self, jump: Code, trap: Trap) {
        let label = self.code.label();
        self.code.jump(jump, label);
        self.traps.push((label, trap));
    }

    fn call(&mut self, callee: &Node, arguments: &[Node], trap: Option<Trap>, result: Type, slot: Memory) {
        let held = if let Kind::Function(_) = callee.kind { Memory::UNUSED } else { self.hold(callee) };
        let (offsets, size) = record(result, arguments.iter().map(|argument| argument.ty));
        let record = self.allocate(size);
        for (argument, offset) in arguments.iter().zip(offsets) {
            self.store(argument, record.plus(offset));
        }
        emit!(self, Lea_r64_m, RDI, record.operand());
        if let Kind::Function(id) = callee.kind {
            self.code.call(self.image.function(id));
        } else {
            self.load(RAX, held, callee.ty);
            trap.into_iter().for_each(|trap| self.check_not_zero(RAX, trap));
            emit!(self, Call_rm64, RAX);
        }
        if result.scalar().is_none() {
            self.copy(slot, record, result.size());
        }
    }

    fn syscall(&mut self, arguments: &[Node]) {
        let held: Vec<Memory> = arguments.iter().map(|argument| self.hold(argument)).collect();
        for (index, register) in [RAX, RDI, RSI, RDX, R10, R8, R9].into_iter().enumerate() {
            match held.get(index) {
                Some(&slot) => self.load(register, slot, INT),
                None => self.load_integer(register, 0),
            }
        }
        emit!(self, Syscall);
    }

    fn return_value(&mut self, value: &Node) {
        self.evaluate(value, Memory { base: RBX, offset: 0 });
        emit!(self, Mov_r64_rm64, RBX, Memory { base: RBP, offset: -SAVED_BYTES }.operand());
        emit!(self, Leaveq);
        emit!(self, Retnq);
    }
}
