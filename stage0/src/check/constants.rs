//! Constants and globals, and the folding of constant expressions (section 3).
//!
//! A constant expression is checked like any other, and its typed tree is then folded until only integers, texts,
//! functions and aggregates of those are left.

use std::cmp::Ordering;

use anyhow::Result;

use super::{Checker, Want};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{Arithmetic, Comparison, DeclarationKind, Expr, Variable};
use crate::tree::{Global, Kind, Node};
use crate::types::{Item, LENGTH_OFFSET, Type};

impl Checker {
    pub(super) fn constant_or_global(&mut self, item: Item, at: Position) -> Result<Node> {
        let name = item.syntax.name;
        let (DeclarationKind::Constant(variable) | DeclarationKind::Global(variable)) = &item.syntax.kind else {
            fault!(at, "`{name}` is not a value");
        };
        match self.values.get(&item) {
            Some(Some(value)) => return Ok(*value),
            Some(None) => fault!(at, "the value of `{name}` depends on itself"),
            None => self.values.insert(item, None),
        };
        let node = self.within(self.context_of(item, &[], at)?, |checker| {
            if matches!(item.syntax.kind, DeclarationKind::Constant(_)) {
                return checker.named_constant(variable);
            }
            let value = checker.initial_value(variable, Self::constant)?;
            checker.globals.push(Global { name: checker.symbol(item), at: name.at, value });
            Ok(Kind::Global(checker.globals.len() - 1).of(value.ty))
        })?;
        self.values.insert(item, Some(node));
        Ok(node)
    }

    pub(super) fn named_constant(&mut self, variable: &Variable) -> Result<Node> {
        let value = self.initial_value(variable, Self::constant)?;
        Ok(if let Kind::Aggregate(_) = value.kind { Kind::Constant(keep(value)).of(value.ty) } else { value })
    }

    pub(super) fn initial_value(
        &mut self,
        variable: &Variable,
        check: fn(&mut Self, &Expr, Want) -> Result<Node>,
    ) -> Result<Node> {
        let ty = variable.ty.as_ref().map(|written| self.resolve(written)).transpose()?;
        match &variable.value {
            Some(value) => check(self, value, ty.map_or(Want::Any, Want::Exactly)),
            None => Ok(Node::zero(ty.expect("the parser asks for a type or a value"))),
        }
    }

    pub(super) fn constant(&mut self, expr: &Expr, want: Want) -> Result<Node> {
        let outer = std::mem::replace(&mut self.context.in_constant, true);
        let value = self.value(expr, want)?;
        self.context.in_constant = outer;
        fold(&value, expr.at)
    }

    pub(super) fn array_length(&mut self, expr: &Expr) -> Result<i64> {
        let outer = std::mem::replace(&mut self.context.in_type, true);
        let length = self.constant(expr, Want::Any)?;
        self.context.in_type = outer;
        match length.kind {
            Kind::Integer(count @ 0..) if length.ty.is_integer() => Ok(count),
            _ => fault!(expr.at, "the length of an array must be an integer, 0 or more"),
        }
    }
}

/// Whether this operation may stand in a constant expression, given that its operands may. `and` and `or` are
/// choices; `if` and `match` are refused because they lie in blocks.
pub fn is_foldable(node: &Node) -> bool {
    match node.kind {
        Kind::Integer(_) | Kind::Text(_) | Kind::Function(_) | Kind::Constant(_) => true,
        Kind::Element(..) | Kind::ArrayLength(_) | Kind::Convert(_) | Kind::ToEnum(..) => true,
        Kind::Arithmetic(..) | Kind::Compare(..) | Kind::Choose(..) => true,
        Kind::Aggregate(_) => !matches!(node.ty, Type::Slice(_)),
        Kind::Field(whole, offset) => matches!(whole.ty, Type::Named(_)) || offset == LENGTH_OFFSET,
        _ => false,
    }
}

/// The bytes of a constant `str`.
pub fn fold_text(node: &Node, at: Position) -> Result<&'static [u8]> {
    Ok(if let Kind::Text(bytes) = fold(node, at)?.kind { bytes } else { &[] })
}

/// The number that a constant scalar stands for. A function is only ever compared with `nil`, so 1 will do for it.
pub fn fold_number(node: &Node, at: Position) -> Result<i128> {
    Ok(match (fold(node, at)?.kind, node.ty.scalar()) {
        (Kind::Integer(bits), Some(integer)) => integer.number(bits),
        _ => 1,
    })
}

pub fn holds(comparison: Comparison, order: Ordering) -> bool {
    match comparison {
        Comparison::Equal => order.is_eq(),
        Comparison::NotEqual => order.is_ne(),
        Comparison::Less => order.is_lt(),
        Comparison::LessOrEqual => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::GreaterOrEqual => order.is_ge(),
    }
}

fn fold(node: &Node, at: Position) -> Result<Node> {
    let number = |operand| fold_number(operand, at);
    let result = match node.kind {
        Kind::Integer(_) | Kind::Text(_) | Kind::Function(_) => return Ok(*node),
        Kind::Constant(value) => return Ok(*value),
        Kind::Aggregate(parts) => {
            let parts = parts.iter().map(|(offset, part)| Ok((*offset, fold(part, at)?)));
            return Ok(Kind::Aggregate(parts.collect::<Result<Vec<_>>>()?.leak()).of(node.ty));
        }
        Kind::Field(whole, offset) => return Ok(field(fold(whole, at)?, offset, node.ty)),
        Kind::Element(whole, index, _) => return element(fold(whole, at)?, number(index)?, node.ty, at),
        Kind::Convert(text) if node.ty.scalar().is_none() => return Ok(fold(text, at)?.kind.of(node.ty)),
        Kind::Convert(value) => number(value)?,
        Kind::ArrayLength(array) => length(fold(array, at)?).into(),
        Kind::ToEnum(value, _) => match (number(value)?, node.ty) {
            (tag @ 0.., Type::Named(named)) if tag < named.variants().len() as i128 => tag,
            _ => fault!(at, "invalid enum value in a constant"),
        },
        Kind::Arithmetic(operator, left, right, _) => {
            arithmetic(operator, number(left)?, number(right)?, 8 * node.ty.size(), at)?
        }
        Kind::Compare(comparison, left, right) => holds(comparison, number(left)?.cmp(&number(right)?)).into(),
        Kind::Choose([(left, if_true)], if_false) => number(if number(left)? != 0 { if_true } else { if_false })?,
        _ => fault!(at, "this is not a constant expression"),
    };
    Ok(Kind::Integer(node.ty.scalar().expect("only scalars are left").wrap(result)).of(node.ty))
}

fn length(sequence: Node) -> i64 {
    match (sequence.kind, sequence.ty) {
        (Kind::Text(bytes), _) => bytes.len() as i64,
        (_, Type::Array(length, _)) => length,
        _ => 0,
    }
}

fn field(whole: Node, offset: i64, ty: Type) -> Node {
    let Kind::Aggregate(parts) = whole.kind else { return Node::int(length(whole)) };
    // An empty field shares its offset with the next, so the type must fit too.
    parts.iter().find(|part| part.0 == offset && part.1.ty == ty).map_or(Node::zero(ty), |part| part.1)
}

fn element(sequence: Node, index: i128, ty: Type, at: Position) -> Result<Node> {
    if !(0..length(sequence).into()).contains(&index) {
        fault!(at, "index out of bounds in a constant");
    }
    Ok(match sequence.kind {
        Kind::Text(bytes) => Kind::Integer(bytes[index as usize].into()).of(ty),
        Kind::Aggregate(parts) if !parts.is_empty() => parts[index as usize].1,
        _ => Node::zero(ty),
    })
}

fn arithmetic(operator: Arithmetic, left: i128, right: i128, bits: i64, at: Position) -> Result<i128> {
    let count = right & i128::from(bits - 1);
    Ok(match operator {
        Arithmetic::Divide | Arithmetic::Remainder if right == 0 => fault!(at, "division by zero in a constant"),
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left.wrapping_mul(right),
        Arithmetic::Divide => left / right,
        Arithmetic::Remainder => left % right,
        Arithmetic::BitAnd => left & right,
        Arithmetic::BitOr => left | right,
        Arithmetic::BitXor => left ^ right,
        Arithmetic::ShiftLeft => left << count,
        Arithmetic::ShiftRight => left >> count,
    })
}
