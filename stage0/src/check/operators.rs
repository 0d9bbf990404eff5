//! Prefix and binary operators, and `as` (section 5).

use anyhow::Result;

use super::constants::{fold_text, holds};
use super::expressions::check_integer;
use super::{Checker, Want};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{self, Arithmetic, Comparison, Expr, Operator, Prefix};
use crate::tree::{Kind, Node};
use crate::types::{Integer, Type, U8};

impl Checker {
    pub(super) fn prefix(&mut self, operator: Prefix, operand: &Expr, want: Want, at: Position) -> Result<Node> {
        match operator {
            Prefix::Not => Ok(self.condition(operand)?.compare(Comparison::Equal, Node::truth(false))),
            Prefix::Negate => {
                let value = self.integer(operand, want)?;
                Ok(Node::zero(value.ty).combine(Arithmetic::Subtract, value))
            }
            Prefix::Invert => {
                let value = self.integer(operand, want)?;
                Ok(value.combine(Arithmetic::BitXor, Node::int(-1).convert(value.ty)))
            }
            Prefix::Address => Ok(self.place(operand, "has no address")?.address()),
            Prefix::Follow => match self.value(operand, Want::Any)? {
                pointer @ Node { ty: Type::Pointer(_), .. } => self.follow(pointer, at),
                other => fault!(at, "`*` needs a pointer, found `{}`", other.ty),
            },
        }
    }

    pub(super) fn place(&mut self, expr: &Expr, otherwise: &str) -> Result<Node> {
        let node = self.value(expr, Want::Any)?;
        if !node.is_place() {
            fault!(expr.at, "this {otherwise}: it is a constant, a computed value, or a part of a `str` or slice");
        }
        Ok(node)
    }

    pub(super) fn binary(
        &mut self,
        operator: Operator,
        left: &Expr,
        right: &Expr,
        want: Want,
        at: Position,
    ) -> Result<Node> {
        match operator {
            Operator::Or => Ok(self.condition(left)?.choose(Node::truth(true), self.condition(right)?)),
            Operator::And => Ok(self.condition(left)?.choose(self.condition(right)?, Node::truth(false))),
            Operator::Comparison(comparison) => {
                let (left, right) = self.operands(left, right, Want::Any)?;
                self.compare(comparison, left, right, at)
            }
            Operator::Arithmetic(operator) => {
                let (left, right) = if operator.is_shift() {
                    (self.value(left, want)?, self.integer(right, Want::Any)?)
                } else {
                    self.operands(left, right, want)?
                };
                self.arithmetic(operator, left, right, at)
            }
        }
    }

    /// Two values of one type. The one that is less loose sets it, unless it does not end.
    pub(super) fn operands(&mut self, left: &Expr, right: &Expr, want: Want) -> Result<(Node, Node)> {
        if right.looseness < left.looseness {
            return self.operands(right, left, want).map(|(right, left)| (left, right));
        }
        let left = self.expression(left, want)?;
        if left.ty == Type::Never {
            return self.value(right, want).map(|right| (Node::block(vec![left], right.ty), right));
        }
        Ok((left, self.expect(right, left.ty)?))
    }

    pub(super) fn arithmetic(&mut self, operator: Arithmetic, left: Node, right: Node, at: Position) -> Result<Node> {
        check_integer(left.ty, at)?;
        let divides = matches!(operator, Arithmetic::Divide | Arithmetic::Remainder);
        let trap = divides.then(|| self.trap("fail_division", at)).transpose()?;
        Ok(Kind::Arithmetic(operator, keep(left), keep(right), trap).of(left.ty))
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Node, right: Node, at: Position) -> Result<Node> {
        let equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        let is_nil = |node: Node| matches!(node.kind, Kind::Integer(0));
        match left.ty {
            Type::Str if self.context.in_constant => {
                let order = fold_text(&left, at)?.cmp(fold_text(&right, at)?);
                Ok(Node::truth(holds(comparison, order)))
            }
            Type::Str if equality => {
                let equal = self.runtime_call("memory", "text_equal", vec![left, right])?;
                Ok(equal.compare(comparison, Node::truth(true)))
            }
            Type::Str => {
                Ok(self.runtime_call("memory", "text_compare", vec![left, right])?.compare(comparison, Node::int(0)))
            }
            Type::Function(..) if !is_nil(left) && !is_nil(right) => {
                fault!(at, "a function can only be compared with `nil`")
            }
            ty if ty.is_integer() || (equality && ty.scalar().is_some()) => Ok(left.compare(comparison, right)),
            ty => fault!(at, "values of type `{ty}` cannot be {}", if equality { "compared" } else { "ordered" }),
        }
    }

    pub(super) fn cast(&mut self, operand: &Expr, target: &ast::Type, at: Position) -> Result<Node> {
        let value = self.value(operand, Want::Any)?;
        let target = self.resolve(target)?;
        let allowed = match (value.ty, target) {
            (Type::Integer(_), Type::Named(named)) if named.plain => {
                return Ok(Kind::ToEnum(keep(value), self.trap("fail_enum", at)?).of(target));
            }
            (Type::Integer(_) | Type::Bool, Type::Integer(_)) | (Type::Pointer(_), Type::Pointer(_)) => true,
            (Type::Named(named), Type::Integer(_)) => named.plain,
            (Type::Pointer(_), Type::Integer(Integer { bytes, .. }))
            | (Type::Integer(Integer { bytes, .. }), Type::Pointer(_)) => bytes == 8,
            (Type::Str, Type::Slice(&element)) | (Type::Slice(&element), Type::Str) => element == U8,
            _ => false,
        };
        if !allowed {
            fault!(at, "`{}` cannot be converted to `{target}`", value.ty);
        }
        Ok(value.convert(target))
    }
}
