//! The type of each kind of expression, and how a wanted type reaches it (section 5).

use anyhow::Result;

use super::constants::is_foldable;
use super::names::Entity;
use super::{Checker, Want};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{Expr, ExprKind, Looseness, Name};
use crate::tree::{Kind, Node};
use crate::types::{INT, LENGTH_OFFSET, Type, U64};

impl Checker {
    /// Checks an expression against what is wanted of it. One that does not end has the type `never` all the same.
    pub(super) fn expression(&mut self, expr: &Expr, want: Want) -> Result<Node> {
        if want == Want::Dropped && !may_be_dropped(expr) {
            fault!(expr.at, "this value is not used");
        }
        let huge = want == Want::Any && expr.looseness == Looseness::HugeNumber;
        let node =
            self.deeper(expr.at, |checker| checker.by_kind(expr, if huge { Want::Exactly(U64) } else { want }))?;
        if self.context.in_constant && !is_foldable(&node) {
            fault!(expr.at, "this is not a constant expression");
        }
        if want != Want::Dropped && node.ty == Type::Void {
            fault!(expr.at, "this gives no value, but one is needed here");
        }
        if let Want::Exactly(wanted) = want {
            check_type(wanted, node.ty, expr.at)?;
        }
        Ok(node)
    }

    /// Like `expression`, for an operand: one that does not end gets a type that others can be compared with.
    pub(super) fn value(&mut self, expr: &Expr, want: Want) -> Result<Node> {
        let node = self.expression(expr, want)?;
        Ok(match (node.ty, want) {
            (Type::Never, Want::Exactly(ty)) => Node::block(vec![node], ty),
            (Type::Never, _) => Node::block(vec![node], INT),
            _ => node,
        })
    }

    pub(super) fn expect(&mut self, expr: &Expr, ty: Type) -> Result<Node> {
        self.value(expr, Want::Exactly(ty))
    }

    pub(super) fn condition(&mut self, expr: &Expr) -> Result<Node> {
        self.expect(expr, Type::Bool)
    }

    pub(super) fn integer(&mut self, expr: &Expr, want: Want) -> Result<Node> {
        let node = self.value(expr, want)?;
        check_integer(node.ty, expr.at)?;
        Ok(node)
    }

    fn by_kind(&mut self, expr: &Expr, want: Want) -> Result<Node> {
        let at = expr.at;
        if let Some(entity) = self.entity(expr)? {
            return self.named_value(entity, at);
        }
        match &expr.kind {
            ExprKind::Integer(value) => integer_literal(*value, want, at),
            ExprKind::Bool(value) => Ok(Node::truth(*value)),
            ExprKind::String(bytes) => Ok(Node::text(bytes)),
            ExprKind::Nil => match want {
                Want::Exactly(ty @ (Type::Pointer(_) | Type::Function(..))) => Ok(Node::zero(ty)),
                Want::Exactly(ty) => fault!(at, "expected `{ty}`, found `nil`"),
                _ => fault!(at, "the type of this `nil` is not known"),
            },
            ExprKind::Name(_) => unreachable!("a name is an entity"),
            ExprKind::Variant(name) => self.expected_variant(*name, &[], want),
            ExprKind::Array(elements) => self.array_literal(elements, want, at),
            ExprKind::Struct(path, fields) => self.struct_literal(*path, fields, want),
            ExprKind::Prefix(operator, operand) => self.prefix(*operator, operand, want, at),
            ExprKind::Binary(operator, left, right) => self.binary(*operator, left, right, want, at),
            ExprKind::Cast(value, ty) => self.cast(value, ty, at),
            ExprKind::Field(whole, name) => match self.type_before_point(whole)? {
                Some(owner) => self.member_of_type(owner, *name, None, want),
                None => self.value(whole, Want::Any).and_then(|whole| self.field(whole, *name)),
            },
            ExprKind::Index(sequence, index) => self.index(sequence, index, at),
            ExprKind::Slice(sequence, low, high) => self.slice(sequence, *low, *high, at),
            ExprKind::Call(callee, arguments) => self.call(callee, arguments, want, at),
            ExprKind::New(ty) => self.resolve(ty).and_then(|ty| self.allocate(ty, at)),
            ExprKind::Make(ty, length) => self.make(ty, length, at),
            ExprKind::SizeOf(ty) => self.resolve(ty).and_then(|ty| self.measure(ty, at)).map(Node::int),
            ExprKind::AlignOf(ty) => {
                let ty = self.resolve(ty)?;
                self.measure(ty, at).map(|_| Node::int(ty.alignment()))
            }
            ExprKind::Block(block) => self.block(block, Vec::new(), want),
            ExprKind::If(branches, otherwise) => self.if_chain(branches, otherwise.as_ref(), want, at),
            ExprKind::Match(subject, arms) => self.match_arms(subject, arms, want, at),
            ExprKind::Return(value) => self.return_from_function(*value, at),
            ExprKind::Break => self.leave_loop(Kind::Break, at),
            ExprKind::Continue => self.leave_loop(Kind::Continue, at),
        }
    }

    fn named_value(&mut self, entity: Entity, at: Position) -> Result<Node> {
        match entity {
            Entity::Value(node) => Ok(node),
            Entity::Item(item) if item.function().is_some() => self.function_value(item, at),
            Entity::Item(item) => self.constant_or_global(item, at),
            Entity::Module(_) => fault!(at, "this is a module, not a value"),
            Entity::Type(_) => fault!(at, "this is a type, not a value"),
            Entity::BuiltIn(_) => fault!(at, "a built-in function can only be called"),
        }
    }

    fn array_literal(&mut self, elements: &[Expr], want: Want, at: Position) -> Result<Node> {
        let mut element_type = match want {
            Want::Exactly(Type::Array(_, &element)) => Some(element),
            _ => None,
        };
        let mut nodes = Vec::new();
        for element in elements {
            let node = self.expression(element, element_type.map_or(Want::Any, Want::Exactly))?;
            element_type = element_type.or(Some(node.ty).filter(|&ty| ty != Type::Never));
            nodes.push(node);
        }
        let Some(element_type) = element_type else { fault!(at, "the type of this array's elements is not known") };
        let size = self.measure(element_type, at)?;
        let parts: Vec<_> = (0..).map(|index| index * size).zip(nodes).collect();
        Ok(Kind::Aggregate(parts.leak()).of(self.array_type(elements.len() as i64, element_type, at)))
    }

    /// What a pointer points to, after a check for `nil`. Any other value stays as it is.
    pub(super) fn follow(&mut self, value: Node, at: Position) -> Result<Node> {
        let Type::Pointer(&target) = value.ty else { return Ok(value) };
        let checked = Kind::NotNil(keep(value), self.trap("fail_nil", at)?).of(value.ty);
        Ok(Kind::Follow(keep(checked)).of(target))
    }

    /// The slice of a `List`'s values. Any other value stays as it is.
    pub(super) fn items(&self, value: Node) -> Node {
        self.list_element(value.ty).map_or(value, |element| value.field(0, Type::Slice(keep(element))))
    }

    pub(super) fn field(&mut self, whole: Node, name: Name) -> Result<Node> {
        let mut whole = self.follow(whole, name.at)?;
        if name.text == "len" {
            whole = self.items(whole);
        }
        match (whole.ty, name.text, whole.ty.element()) {
            (Type::Array(..), "len", _) => Ok(Kind::ArrayLength(keep(whole)).of(INT)),
            (Type::Str | Type::Slice(_), "len", _) => Ok(whole.field(LENGTH_OFFSET, INT)),
            (Type::Str | Type::Slice(_), "ptr", Some(element)) => Ok(whole.field(0, element.pointer())),
            (Type::Named(named), "buffer", _) if self.is_std(named.item, "io", "Writer") => {
                let held = self.field(whole, Name { text: "held", ..name })?;
                self.field(held, name)
            }
            (Type::Named(named), ..) if !named.is_enum() && named.members.contains_key(name.text) => {
                let field = self.layout(named, name.at)?.records[0][named.members[name.text]];
                Ok(whole.field(field.offset, field.ty))
            }
            (ty, ..) => fault!(name.at, "`{ty}` has no field or method `{name}`"),
        }
    }

    /// An array, a slice or a `str`, and the type of its elements.
    fn sequence(&mut self, expr: &Expr, at: Position) -> Result<(Node, Type)> {
        let value = self.value(expr, Want::Any)?;
        let sequence = self.items(value);
        match (sequence.ty.element(), value.ty) {
            (Some(element), _) => Ok((sequence, element)),
            (None, ty @ Type::Pointer(_)) => fault!(at, "`{ty}` cannot be indexed: brackets follow no pointer"),
            (None, ty) => fault!(at, "`{ty}` cannot be indexed"),
        }
    }

    fn index(&mut self, sequence: &Expr, index: &Expr, at: Position) -> Result<Node> {
        let (sequence, element) = self.sequence(sequence, at)?;
        let index = self.integer(index, Want::Any)?;
        Ok(Kind::Element(keep(sequence), keep(index), Some(self.trap("fail_index", at)?)).of(element))
    }

    fn slice(&mut self, sequence: &Expr, low: Option<&Expr>, high: Option<&Expr>, at: Position) -> Result<Node> {
        let (sequence, _) = self.sequence(sequence, at)?;
        let Some(view) = view_of(sequence) else {
            fault!(at, "only an array that is a place or a constant can be sliced")
        };
        let low = low.map_or(Ok(Node::int(0)), |low| self.integer(low, Want::Any))?;
        let high = high.map(|high| self.integer(high, Want::Any).map(keep)).transpose()?;
        Ok(Kind::Slice(keep(view), keep(low), high, self.trap("fail_slice", at)?).of(view.ty))
    }
}

/// An array as a slice of all its elements, if it lies in memory. Any other value stays as it is.
pub fn view_of(sequence: Node) -> Option<Node> {
    let Type::Array(length, &element) = sequence.ty else { return Some(sequence) };
    let in_memory = sequence.is_place() || sequence.is_in_constant();
    in_memory.then(|| Node::slice_of(sequence.address(), Node::int(length), element))
}

pub fn check_type(wanted: Type, found: Type, at: Position) -> Result<()> {
    if found != wanted && found != Type::Never {
        let hint = if found.to_string() == wanted.to_string() { " of another module" } else { "" };
        fault!(at, "expected `{wanted}`, found `{found}`{hint}");
    }
    Ok(())
}

pub fn check_integer(ty: Type, at: Position) -> Result<()> {
    if !ty.is_integer() {
        fault!(at, "expected an integer, found `{ty}`");
    }
    Ok(())
}

fn may_be_dropped(expr: &Expr) -> bool {
    use ExprKind::*;
    let is_call = matches!(expr.kind, Call(..) | New(_) | Make(..) | SizeOf(_) | AlignOf(_));
    is_call || matches!(expr.kind, Block(_) | If(..) | Match(..) | Return(_) | Break | Continue)
}

fn integer_literal(value: i128, want: Want, at: Position) -> Result<Node> {
    let ty = if let Want::Exactly(ty) = want { ty } else { INT };
    let Type::Integer(integer) = ty else { fault!(at, "expected `{ty}`, found an integer") };
    if integer.number(integer.wrap(value)) != value {
        fault!(at, "{value} does not fit `{ty}`");
    }
    Ok(Kind::Integer(integer.wrap(value)).of(ty))
}
