//! Checks the arguments of a call, a struct literal or a variant, and finds the type arguments from them.
//!
//! Inference only guesses: it matches a written type against a known one, and takes what lies where a generic
//! parameter stands. Each value is then compared with its real type, which catches a wrong guess.

use anyhow::Result;

use super::expressions::check_type;
use super::{Checker, Want};
use crate::source::{Position, fault};
use crate::syntax::ast::{self, Expr, TypeKind};
use crate::tree::Node;
use crate::types::{Item, Type};

/// A declaration, and what is known so far of its type arguments.
pub struct Inference {
    pub item: Item,
    found: Vec<Option<Type>>,
}

impl Inference {
    pub fn new(item: Item) -> Inference {
        Inference { item, found: vec![None; item.syntax.generics.len()] }
    }

    /// Takes the first type arguments from a type: the declaration's own, or the one whose method it is.
    pub fn learn_from_owner(&mut self, owner: Type) {
        if let Type::Named(named) = owner {
            for (slot, &argument) in self.found.iter_mut().zip(&named.arguments) {
                slot.get_or_insert(argument);
            }
        }
    }

    pub fn learn(&mut self, written: &ast::Type, known: Type) {
        if let Some(index) = self.generic_index(written) {
            if !matches!(known, Type::Void | Type::Never) {
                self.found[index].get_or_insert(known);
            }
            return;
        }
        match (&written.kind, known) {
            (TypeKind::Pointer(inner), Type::Pointer(&known))
            | (TypeKind::Slice(inner), Type::Slice(&known))
            | (TypeKind::Array(_, inner), Type::Array(_, &known)) => self.learn(inner, known),
            (TypeKind::Named(_, arguments), Type::Named(named)) => self.learn_each(arguments, &named.arguments),
            (TypeKind::Function(parameters, result), Type::Function(known_parameters, &known_result)) => {
                self.learn_each(parameters, known_parameters);
                result.iter().for_each(|result| self.learn(result, known_result));
            }
            _ => {}
        }
    }

    fn learn_each(&mut self, written: &[ast::Type], known: &[Type]) {
        written.iter().zip(known).for_each(|(written, &known)| self.learn(written, known));
    }

    fn generic_index(&self, written: &ast::Type) -> Option<usize> {
        let TypeKind::Named(ast::Path { module: None, name }, _) = written.kind else { return None };
        self.item.syntax.generics.iter().position(|generic| generic.text == name.text)
    }

    fn knows(&self, written: &ast::Type) -> bool {
        match &written.kind {
            TypeKind::Pointer(inner) | TypeKind::Slice(inner) | TypeKind::Array(_, inner) => self.knows(inner),
            TypeKind::Function(parameters, result) => parameters.iter().chain(*result).all(|ty| self.knows(ty)),
            TypeKind::Named(_, arguments) => match self.generic_index(written) {
                Some(index) => self.found[index].is_some(),
                None => arguments.iter().all(|ty| self.knows(ty)),
            },
        }
    }
}

impl Checker {
    /// Checks each value against the type that is written for it. Gives the values, and the type arguments.
    pub(super) fn arguments(
        &mut self,
        mut inference: Inference,
        given: &[(&ast::Type, &Expr)],
        at: Position,
    ) -> Result<(Vec<Node>, Vec<Type>)> {
        let mut order: Vec<usize> = (0..given.len()).collect();
        if inference.found.contains(&None) {
            order.sort_by_key(|&index| given[index].1.looseness);
        }
        let mut values = vec![Node::NOTHING; given.len()];
        let mut unverified = Vec::new();
        for index in order {
            let (written, expr) = given[index];
            if inference.knows(written) {
                let ty = self.resolve_in(&inference, written, at)?;
                values[index] = self.expect(expr, ty)?;
            } else {
                values[index] = self.expression(expr, Want::Any)?;
                inference.learn(written, values[index].ty);
                unverified.push(index);
            }
        }
        let declaration = inference.item.syntax;
        if let Some(index) = inference.found.iter().position(Option::is_none) {
            let found: Vec<_> = unverified.iter().map(|&index| format!("`{}`", values[index].ty)).collect();
            let from = if found.is_empty() { String::new() } else { format!(" from {}", found.join(", ")) };
            fault!(at, "cannot infer `{}` of `{}`{from}", declaration.generics[index], declaration.name);
        }
        for index in unverified {
            let (written, expr) = given[index];
            let ty = self.resolve_in(&inference, written, at)?;
            check_type(ty, values[index].ty, expr.at)?;
            if values[index].ty == Type::Never {
                values[index] = Node::block(vec![values[index]], ty);
            }
        }
        Ok((values, inference.found.into_iter().flatten().collect()))
    }

    /// Resolves a type that is written in the declaration, and uses only type arguments that are known.
    fn resolve_in(&mut self, inference: &Inference, written: &ast::Type, at: Position) -> Result<Type> {
        let arguments: Vec<Type> = inference.found.iter().map(|found| found.unwrap_or(Type::Void)).collect();
        let mut context = self.context_of(inference.item, &arguments, at)?;
        context.generics.retain(|&(_, ty)| ty != Type::Void);
        self.within(context, |checker| checker.resolve(written))
    }
}
