//! Collects a function's instructions, and has iced-x86 encode them.
//!
//! Every jump, call and address takes the last four bytes of its instruction, so one pass fixes all lengths.

use anyhow::Result;
use iced_x86::{Code, Encoder, IcedError, Instruction, Register};

use super::data::{Image, Reference, Section, Target};

/// Adds an instruction, given by iced-x86's name for its form and by its operands.
macro_rules! emit {
    ($emitter:expr, $code:ident) => {
        $emitter.code.add(Ok(iced_x86::Instruction::with(iced_x86::Code::$code)))
    };
    ($emitter:expr, $code:ident, $only:expr) => {
        $emitter.code.add(iced_x86::Instruction::with1(iced_x86::Code::$code, $only))
    };
    ($emitter:expr, $code:ident, $first:expr, $second:expr) => {
        $emitter.code.add(iced_x86::Instruction::with2(iced_x86::Code::$code, $first, $second))
    };
}
pub(super) use emit;

#[derive(Clone, Copy)]
pub struct Label(usize);

pub enum Line {
    Plain(Result<Instruction, IcedError>),
    Jump(Code, Label),
    Call(Target),
    /// Loads an address into `rax`.
    Address(Target),
    Label(Label),
}

#[derive(Default)]
pub struct Assembler {
    pub lines: Vec<Line>,
    labels: usize,
}

impl Assembler {
    pub fn add(&mut self, instruction: Result<Instruction, IcedError>) {
        self.lines.push(Line::Plain(instruction));
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels - 1)
    }

    pub fn bind(&mut self, label: Label) {
        self.lines.push(Line::Label(label));
    }

    pub fn jump(&mut self, code: Code, label: Label) {
        self.lines.push(Line::Jump(code, label));
    }

    pub fn goto(&mut self, label: Label) {
        self.jump(Code::Jmp_rel32_64, label);
    }

    pub fn call(&mut self, target: Target) {
        self.lines.push(Line::Call(target));
    }

    pub fn address(&mut self, target: Target) {
        self.lines.push(Line::Address(target));
    }

    pub fn encode(self, image: &mut Image) -> Result<()> {
        let mut encoder = Encoder::new(64);
        let mut end = image.size(Section::Code);
        let mut places = vec![0; self.labels];
        let mut jumps = Vec::new();
        for line in self.lines {
            let instruction = match &line {
                Line::Plain(instruction) => instruction.clone()?,
                Line::Jump(code, _) => Instruction::with_branch(*code, 0)?,
                Line::Call(_) => Instruction::with_branch(Code::Call_rel32_64, 0)?,
                Line::Address(_) => Instruction::with2(Code::Mov_r32_imm32, Register::EAX, 0)?,
                Line::Label(label) => {
                    places[label.0] = end;
                    continue;
                }
            };
            end += encoder.encode(&instruction, 0)? as i64;
            let reference = |target, relative| Reference { section: Section::Code, offset: end - 4, target, relative };
            match line {
                Line::Jump(_, label) => jumps.push((end - 4, label)),
                Line::Call(target) => image.references.push(reference(target, true)),
                Line::Address(target) => image.references.push(reference(target, false)),
                Line::Plain(_) | Line::Label(_) => {}
            }
        }
        image.bytes[Section::Code as usize].extend(encoder.take_buffer());
        for (offset, label) in jumps {
            image.write(Section::Code, offset, &((places[label.0] - (offset + 4)) as i32).to_le_bytes());
        }
        Ok(())
    }
}
