//! Calls of functions and methods, and what looks like them: variants and struct literals (sections 3 and 5).

use anyhow::Result;

use super::expressions::check_type;
use super::inference::Inference;
use super::names::{Entity, Owner, check_distinct};
use super::{Checker, Want, call, check_count};
use crate::modules::PRELUDE;
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{DeclarationKind, Expr, ExprKind, Name, Path, TypeKind};
use crate::tree::{Kind, Node};
use crate::types::{Item, Type};

/// A type that is named in an expression. A generic one has no arguments yet, unless a parameter stands for it.
#[derive(Clone, Copy)]
pub struct Mention {
    owner: Owner,
    whole: Option<Type>,
}

impl Mention {
    fn of(entity: Entity) -> Option<Mention> {
        match entity {
            Entity::Item(item) if item.is_type() => Some(Mention { owner: Owner::Declared(item), whole: None }),
            Entity::Type(ty) => Some(Mention { owner: Owner::of(ty), whole: Some(ty) }),
            _ => None,
        }
    }

    /// Starts the inference for a value of the declared type itself.
    fn inference(self, item: Item, want: Want) -> Inference {
        let mut inference = Inference::new(item);
        match (self.whole, want) {
            (Some(ty), _) | (None, Want::Exactly(ty)) if Owner::of(ty) == self.owner => inference.learn_from_owner(ty),
            _ => {}
        }
        inference
    }
}

impl Checker {
    pub(super) fn type_before_point(&self, expr: &Expr) -> Result<Option<Mention>> {
        Ok(self.entity(expr)?.and_then(Mention::of))
    }

    pub(super) fn call(&mut self, callee: &Expr, arguments: &[Expr], want: Want, at: Position) -> Result<Node> {
        let function = match (self.entity(callee)?, &callee.kind) {
            (Some(Entity::BuiltIn(built_in)), _) => return self.built_in(built_in, arguments, want, at),
            (Some(Entity::Item(item)), _) if item.function().is_some() => {
                return self.call_declared(Inference::new(item), None, arguments, want, at);
            }
            (None, &ExprKind::Variant(name)) => return self.expected_variant(name, arguments, want),
            (None, &ExprKind::Field(whole, name)) => {
                if let Some(mention) = self.type_before_point(whole)? {
                    return self.member_of_type(mention, name, Some(arguments), want);
                }
                let receiver = self.value(whole, Want::Any)?;
                let ty = if let Type::Pointer(&target) = receiver.ty { target } else { receiver.ty };
                if let Some(method) = self.method(Owner::of(ty), name)? {
                    let mut inference = Inference::new(method);
                    inference.learn_from_owner(ty);
                    let receiver = self.pass_receiver(receiver, method, name)?;
                    return self.call_declared(inference, Some(receiver), arguments, want, at);
                }
                self.field(receiver, name)?
            }
            _ => self.value(callee, Want::Any)?,
        };
        self.call_value(function, arguments, at)
    }

    fn call_value(&mut self, function: Node, arguments: &[Expr], at: Position) -> Result<Node> {
        let Type::Function(parameters, &result) = function.ty else {
            fault!(at, "this is `{}`, not a function", function.ty);
        };
        check_count("arguments", parameters.len(), arguments.len(), at)?;
        let values = arguments.iter().zip(parameters).map(|(argument, &ty)| self.expect(argument, ty));
        let values = values.collect::<Result<Vec<_>>>()?;
        Ok(Kind::Call(keep(function), values.leak(), Some(self.trap("fail_nil", at)?)).of(result))
    }

    /// Takes the receiver's address or follows it, as the method's `self` needs.
    fn pass_receiver(&mut self, receiver: Node, method: Item, name: Name) -> Result<Node> {
        let first = method.function().and_then(|function| function.parameters.first());
        let Some(first) = first.filter(|first| first.name.text == "self") else {
            fault!(name.at, "`{name}` has no `self`; call it on its type");
        };
        match (&first.ty.kind, receiver.ty) {
            (TypeKind::Pointer(_), Type::Pointer(_)) => Ok(receiver),
            (TypeKind::Pointer(_), _) if receiver.is_place() => Ok(receiver.address()),
            (TypeKind::Pointer(_), ty) => {
                let size = self.measure(ty, name.at)?;
                self.context.temporaries.push(size);
                Ok(Kind::Temporary(self.context.temporaries.len() - 1, keep(receiver)).of(ty).address())
            }
            _ => self.follow(receiver, name.at),
        }
    }

    fn call_declared(
        &mut self,
        mut inference: Inference,
        receiver: Option<Node>,
        arguments: &[Expr],
        want: Want,
        at: Position,
    ) -> Result<Node> {
        let item = inference.item;
        let syntax = item.function().expect("only functions are called");
        let parameters = &syntax.parameters[usize::from(receiver.is_some())..];
        check_count(&format!("arguments of `{}`", item.syntax.name), parameters.len(), arguments.len(), at)?;
        if let (Some(result), Want::Exactly(wanted)) = (&syntax.result, want) {
            inference.learn(result, wanted);
        }
        let given: Vec<_> = parameters.iter().map(|parameter| &parameter.ty).zip(arguments).collect();
        let (values, type_arguments) = self.arguments(inference, &given, at)?;
        let function = self.instance(item, type_arguments, at)?;
        if let (Some(receiver), Type::Function([first, ..], _)) = (receiver, function.ty) {
            check_type(*first, receiver.ty, at)?;
        }
        let site = (item.module == PRELUDE).then(|| self.site(at));
        Ok(call(function, receiver.into_iter().chain(values).chain(site).collect()))
    }

    pub(super) fn function_value(&mut self, item: Item, at: Position) -> Result<Node> {
        if item.module == PRELUDE || !item.syntax.generics.is_empty() {
            fault!(at, "`{}` is generic or in the prelude, so it can only be called", item.syntax.name);
        }
        self.instance(item, Vec::new(), at)
    }

    /// `Type.name`, with arguments or without: a method or a variant.
    pub(super) fn member_of_type(
        &mut self,
        mention: Mention,
        name: Name,
        arguments: Option<&[Expr]>,
        want: Want,
    ) -> Result<Node> {
        match (self.method(mention.owner, name)?, arguments) {
            (None, _) => self.variant(mention, name, arguments.unwrap_or_default(), want),
            (Some(method), None) => self.function_value(method, name.at),
            (Some(method), Some(arguments)) => {
                let mut inference = Inference::new(method);
                mention.whole.into_iter().for_each(|ty| inference.learn_from_owner(ty));
                self.call_declared(inference, None, arguments, want, name.at)
            }
        }
    }

    pub(super) fn expected_variant(&mut self, name: Name, payload: &[Expr], want: Want) -> Result<Node> {
        match want {
            Want::Exactly(ty @ Type::Named(named)) if named.is_enum() => {
                self.variant(Mention { owner: Owner::of(ty), whole: Some(ty) }, name, payload, want)
            }
            Want::Exactly(ty) => fault!(name.at, "expected `{ty}`, found the variant `.{name}`"),
            _ => fault!(name.at, "the enum of `.{name}` is not known here; write its name before the point"),
        }
    }

    fn variant(&mut self, mention: Mention, name: Name, payload: &[Expr], want: Want) -> Result<Node> {
        let Owner::Declared(item) = mention.owner else { fault!(name.at, "this type has no method `{name}`") };
        let variants = if let DeclarationKind::Enum(variants) = &item.syntax.kind { &variants[..] } else { &[] };
        let Some(tag) = variants.iter().position(|variant| variant.name.text == name.text) else {
            fault!(name.at, "`{}` has no variant or method `{name}`", item.syntax.name);
        };
        if want == Want::Dropped {
            fault!(name.at, "this value is not used");
        }
        check_count(&format!("values in `.{name}`"), variants[tag].payload.len(), payload.len(), name.at)?;
        let given: Vec<_> = variants[tag].payload.iter().zip(payload).collect();
        let (values, type_arguments) = self.arguments(mention.inference(item, want), &given, name.at)?;
        let named = self.named_type(item, type_arguments, name.at)?;
        if named.plain {
            return Ok(Kind::Integer(tag as i64).of(Type::Named(named)));
        }
        let mut parts = vec![(0, Kind::Integer(tag as i64).of(Type::Integer(named.tag())))];
        parts.extend(self.layout(named, name.at)?.records[tag].iter().map(|field| field.offset).zip(values));
        Ok(Kind::Aggregate(parts.leak()).of(Type::Named(named)))
    }

    pub(super) fn struct_literal(&mut self, path: Path, fields: &[(Name, Expr)], want: Want) -> Result<Node> {
        let at = path.name.at;
        let Some(mention @ Mention { owner: Owner::Declared(item), .. }) = Mention::of(self.type_path(path)?) else {
            fault!(at, "`{}` is not a struct", path.name);
        };
        let DeclarationKind::Struct(declared) = &item.syntax.kind else {
            fault!(at, "`{}` is not a struct", path.name)
        };
        check_distinct(fields.iter().map(|(name, _)| *name))?;
        let mut given = Vec::new();
        for (name, value) in fields {
            let Some(field) = declared.iter().find(|field| field.name.text == name.text) else {
                fault!(name.at, "`{}` has no field `{name}`", path.name);
            };
            given.push((&field.ty, value));
        }
        let (values, type_arguments) = self.arguments(mention.inference(item, want), &given, at)?;
        let named = self.named_type(item, type_arguments, at)?;
        let record = &self.layout(named, at)?.records[0];
        let parts: Vec<_> =
            fields.iter().map(|(name, _)| record[named.members[name.text]].offset).zip(values).collect();
        Ok(Kind::Aggregate(parts.leak()).of(Type::Named(named)))
    }
}
