//! Blocks, conditions, choices and loops.

use iced_x86::Code;
use iced_x86::Register::{RAX, RCX};

use super::Emitter;
use super::assembler::{Label, emit};
use super::memory::Memory;
use crate::syntax::ast::Comparison;
use crate::tree::{Kind, Node};
use crate::types::Type;

/// The jumps that are taken if a comparison holds, and if it does not.
fn jumps(comparison: Comparison, signed: bool) -> (Code, Code) {
    match (comparison, signed) {
        (Comparison::Equal, _) => (Code::Je_rel32_64, Code::Jne_rel32_64),
        (Comparison::NotEqual, _) => (Code::Jne_rel32_64, Code::Je_rel32_64),
        (Comparison::Less, true) => (Code::Jl_rel32_64, Code::Jge_rel32_64),
        (Comparison::Less, false) => (Code::Jb_rel32_64, Code::Jae_rel32_64),
        (Comparison::LessOrEqual, true) => (Code::Jle_rel32_64, Code::Jg_rel32_64),
        (Comparison::LessOrEqual, false) => (Code::Jbe_rel32_64, Code::Ja_rel32_64),
        (Comparison::Greater, true) => (Code::Jg_rel32_64, Code::Jle_rel32_64),
        (Comparison::Greater, false) => (Code::Ja_rel32_64, Code::Jbe_rel32_64),
        (Comparison::GreaterOrEqual, true) => (Code::Jge_rel32_64, Code::Jl_rel32_64),
        (Comparison::GreaterOrEqual, false) => (Code::Jae_rel32_64, Code::Jb_rel32_64),
    }
}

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
            self.branch(condition, false, next);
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
        self.branch(condition, false, end);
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

    /// Leaves a condition in `rax`, as 0 or 1.
    pub(super) fn truth(&mut self, condition: &Node) {
        self.choose(
            &[(*condition, Kind::Integer(1).of(Type::Bool))],
            &Node::zero(Type::Bool),
            Type::Bool,
            Memory::UNUSED,
        );
    }

    /// Jumps to `target` if the condition's value is `when`.
    fn branch(&mut self, condition: &Node, when: bool, target: Label) {
        let used = self.used;
        match condition.kind {
            Kind::Not(inner) => self.branch(inner, !when, target),
            Kind::Any([only]) => self.branch(only, when, target),
            Kind::Any(parts) => self.branch_early(parts, true, when, target),
            Kind::All(parts) => self.branch_early(parts, false, when, target),
            Kind::Compare(comparison, left, right) => {
                self.scalar(left);
                self.second_operand(right);
                emit!(self, Cmp_r64_rm64, RAX, RCX);
                let (holds, fails) = jumps(comparison, left.ty.scalar().is_some_and(|integer| integer.signed));
                self.code.jump(if when { holds } else { fails }, target);
            }
            _ => {
                self.scalar(condition);
                emit!(self, Test_rm64_r64, RAX, RAX);
                self.code.jump(if when { Code::Jne_rel32_64 } else { Code::Je_rel32_64 }, target);
            }
        }
        self.used = used;
    }

    /// Branches on parts of which the first with the value `decisive` gives that value to the whole.
    fn branch_early(&mut self, parts: &[Node], decisive: bool, when: bool, target: Label) {
        let (last, others) = parts.split_last().expect("a condition has a part");
        let past = self.code.label();
        for part in others {
            self.branch(part, decisive, if when == decisive { target } else { past });
        }
        self.branch(last, when, target);
        self.code.bind(past);
    }
}
