//! Blocks, choices and loops.

use iced_x86::Code;
use iced_x86::Register::RAX;

use super::Emitter;
use super::assembler::{Label, emit};
use super::memory::Memory;
use crate::tree::{Kind, Node};
use crate::types::Type;

impl Emitter<'_> {
    pub(super) fn block(&mut self, steps: &[Node], ty: Type, slot: Memory) {
        for (index, step) in steps.iter().enumerate() {
            if let Kind::Let(id, value) = step.kind {
                let local = self.hold(value);
                self.locals.insert(id, local);
            } else if index == steps.len() - 1 {
                self.result(step, ty, slot);
            } else {
                self.discard(step);
            }
        }
    }

    /// Evaluates the end of a block or choice. If the whole has another type, it has no use for the value.
    fn result(&mut self, node: &Node, whole: Type, slot: Memory) {
        if node.ty == whole { self.evaluate(node, slot) } else { self.discard(node) }
    }

    pub(super) fn choose(&mut self, branches: &[(Node, Node)], last: &Node, ty: Type, slot: Memory) {
        let end = self.code.label();
        for (condition, result) in branches {
            let next = self.code.label();
            self.jump_unless(condition, next);
            self.result(result, ty, slot);
            self.code.goto(end);
            self.code.bind(next);
        }
        self.result(last, ty, slot);
        self.code.bind(end);
    }

    pub(super) fn repeat(&mut self, condition: &Node, body: &Node) {
        let (start, end) = (self.code.label(), self.code.label());
        self.code.bind(start);
        self.jump_unless(condition, end);
        self.loops.push((start, end));
        self.discard(body);
        self.loops.pop();
        self.code.goto(start);
        self.code.bind(end);
    }

    pub(super) fn leave_loop(&mut self, jump: Kind) {
        let &(start, end) = self.loops.last().expect("the checker has seen a loop");
        self.code.goto(if let Kind::Break = jump { end } else { start });
    }

    fn jump_unless(&mut self, condition: &Node, target: Label) {
        self.scalar(condition);
        emit!(self, Test_rm64_r64, RAX, RAX);
        self.code.jump(Code::Je_rel32_64, target);
    }
}
