//! Arithmetic, comparisons, conversions and their checks. All are done in 64 bits, and then cut to their type.

use iced_x86::Code;
use iced_x86::Register::{self, AL, AX, CL, EAX, ECX, EDX, RAX, RCX, RDX};

use super::Emitter;
use super::assembler::emit;
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::tree::{Kind, Node, Trap};
use crate::types::{INT, Type};

impl Emitter<'_> {
    /// Evaluates a scalar into `rcx`, and keeps `rax`.
    pub(super) fn second_operand(&mut self, node: &Node) {
        match node.kind {
            Kind::Integer(value) => self.load_integer(RCX, value),
            Kind::Local(id) => self.load(RCX, self.locals[&id], node.ty),
            _ => {
                let saved = self.allocate(8);
                self.store_rax(saved, 8);
                self.scalar(node);
                emit!(self, Mov_r64_rm64, RCX, RAX);
                self.load(RAX, saved, INT);
            }
        }
    }

    /// Cuts `rax` to a type's width, and extends it again.
    pub(super) fn wrap(&mut self, ty: Type) {
        match ty.scalar().map(|integer| (integer.bytes, integer.signed)) {
            Some((1, true)) => emit!(self, Movsx_r64_rm8, RAX, AL),
            Some((1, false)) => emit!(self, Movzx_r32_rm8, EAX, AL),
            Some((2, true)) => emit!(self, Movsx_r64_rm16, RAX, AX),
            Some((2, false)) => emit!(self, Movzx_r32_rm16, EAX, AX),
            Some((4, true)) => emit!(self, Movsxd_r64_rm32, RAX, EAX),
            Some((4, false)) => emit!(self, Mov_r32_rm32, EAX, EAX),
            _ => {}
        }
    }

    pub(super) fn check_not_zero(&mut self, register: Register, trap: Trap) {
        emit!(self, Test_rm64_r64, register, register);
        self.trap_if(Code::Je_rel32_64, trap);
    }

    pub(super) fn check_variant(&mut self, value: &Node, ty: Type, trap: Trap) {
        let Type::Named(named) = ty else { unreachable!("only an enum has variants") };
        self.scalar(value);
        emit!(self, Cmp_rm64_imm32, RAX, named.variants().len() as i32);
        self.trap_if(Code::Jae_rel32_64, trap);
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: &Node, right: &Node) {
        self.scalar(left);
        self.second_operand(right);
        emit!(self, Cmp_r64_rm64, RAX, RCX);
        match (comparison, left.ty.scalar().is_some_and(|integer| integer.signed)) {
            (Comparison::Equal, _) => emit!(self, Sete_rm8, AL),
            (Comparison::NotEqual, _) => emit!(self, Setne_rm8, AL),
            (Comparison::Less, true) => emit!(self, Setl_rm8, AL),
            (Comparison::Less, false) => emit!(self, Setb_rm8, AL),
            (Comparison::LessOrEqual, true) => emit!(self, Setle_rm8, AL),
            (Comparison::LessOrEqual, false) => emit!(self, Setbe_rm8, AL),
            (Comparison::Greater, true) => emit!(self, Setg_rm8, AL),
            (Comparison::Greater, false) => emit!(self, Seta_rm8, AL),
            (Comparison::GreaterOrEqual, true) => emit!(self, Setge_rm8, AL),
            (Comparison::GreaterOrEqual, false) => emit!(self, Setae_rm8, AL),
        }
        self.wrap(Type::Bool);
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: &Node, right: &Node, trap: Option<Trap>) {
        let integer = left.ty.scalar().expect("arithmetic is on integers");
        self.scalar(left);
        self.second_operand(right);
        if let Some(trap) = trap {
            self.check_not_zero(RCX, trap);
        }
        if operator.is_shift() {
            emit!(self, And_rm32_imm32, ECX, 8 * integer.bytes as i32 - 1);
        }
        match operator {
            Arithmetic::Add => emit!(self, Add_r64_rm64, RAX, RCX),
            Arithmetic::Subtract => emit!(self, Sub_r64_rm64, RAX, RCX),
            Arithmetic::Multiply => emit!(self, Imul_r64_rm64, RAX, RCX),
            Arithmetic::BitAnd => emit!(self, And_r64_rm64, RAX, RCX),
            Arithmetic::BitOr => emit!(self, Or_r64_rm64, RAX, RCX),
            Arithmetic::BitXor => emit!(self, Xor_r64_rm64, RAX, RCX),
            Arithmetic::ShiftLeft => emit!(self, Shl_rm64_CL, RAX, CL),
            Arithmetic::ShiftRight if integer.signed => emit!(self, Sar_rm64_CL, RAX, CL),
            Arithmetic::ShiftRight => emit!(self, Shr_rm64_CL, RAX, CL),
            Arithmetic::Divide => self.divide(integer.signed),
            Arithmetic::Remainder => {
                self.divide(integer.signed);
                emit!(self, Mov_r64_rm64, RAX, RDX);
            }
        }
        self.wrap(left.ty);
    }

    /// Divides `rax` by `rcx`, and leaves the remainder in `rdx`.
    fn divide(&mut self, signed: bool) {
        if !signed {
            emit!(self, Xor_r32_rm32, EDX, EDX);
            return emit!(self, Div_rm64, RCX);
        }
        // The processor faults on `MIN / -1`. Negating both sides gives the wrapped result.
        let ready = self.code.label();
        emit!(self, Cmp_rm64_imm8, RCX, -1);
        self.code.jump(Code::Jne_rel32_64, ready);
        emit!(self, Neg_rm64, RAX);
        emit!(self, Neg_rm64, RCX);
        self.code.bind(ready);
        emit!(self, Cqo);
        emit!(self, Idiv_rm64, RCX);
    }
}
