//! `if` and `match`, which both become a list of conditions and results (section 5).

use std::collections::HashSet;

use anyhow::Result;

use super::constants::{fold_number, fold_text};
use super::{Checker, Want, check_count};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{Arm, Block, Branch, Comparison, Expr, Name, Pattern};
use crate::tree::{Kind, Node};
use crate::types::Type;

/// The branches that are checked so far.
struct Choice {
    branches: Vec<(Node, Node)>,
    /// With nothing expected, the first branch that has a value sets this for the rest.
    want: Want,
}

impl Choice {
    fn add(&mut self, condition: Node, result: Node) {
        if self.want == Want::Any && result.ty != Type::Never {
            self.want = Want::Exactly(result.ty);
        }
        self.branches.push((condition, result));
    }

    /// Some branch must be taken, so the last one needs no condition.
    fn finish(mut self) -> Node {
        let ty = match self.want {
            _ if self.branches.iter().all(|(_, result)| result.ty == Type::Never) => Type::Never,
            Want::Exactly(ty) => ty,
            _ => Type::Void,
        };
        let (_, last) = self.branches.pop().expect("a choice has a branch");
        Kind::Choose(self.branches.leak(), keep(last)).of(ty)
    }
}

/// What the patterns so far have listed.
#[derive(Default)]
struct Coverage {
    everything: bool,
    numbers: HashSet<i128>,
    texts: HashSet<&'static [u8]>,
}

impl Coverage {
    fn missing(&self, ty: Type) -> Option<String> {
        let absent = |names: Vec<String>| (0..).zip(names).find(|(tag, _)| !self.numbers.contains(tag));
        match ty {
            _ if self.everything => None,
            Type::Bool => Some(absent(vec!["false".into(), "true".into()])?.1),
            Type::Named(named) if named.is_enum() => {
                Some(absent(named.variants().iter().map(|variant| format!(".{}", variant.name)).collect())?.1)
            }
            _ => Some("_".into()),
        }
    }
}

impl Pattern {
    fn at(&self) -> Position {
        match self {
            Pattern::Anything(at) => *at,
            Pattern::Value(value) | Pattern::Range(value, _) => value.at,
            Pattern::Variant(name, _) => name.at,
        }
    }
}

impl Checker {
    pub(super) fn if_chain(
        &mut self,
        branches: &[Branch],
        last: Option<&Block>,
        want: Want,
        at: Position,
    ) -> Result<Node> {
        if last.is_none() && want != Want::Dropped {
            fault!(at, "this `if` needs an `else`, since its value is used");
        }
        let mut choice = Choice { branches: Vec::new(), want };
        let mut steps = Vec::new();
        for branch in branches {
            let (condition, names) = match &branch.patterns {
                None => (self.condition(&branch.head)?, Vec::new()),
                Some(patterns) => {
                    // The subject is evaluated only when the chain gets here, but must outlast the condition.
                    let value = self.value(&branch.head, Want::Any)?;
                    let subject = self.hold(Node::zero(value.ty), &mut steps);
                    let (fits, names) = self.alternatives(patterns, subject, &mut Coverage::default())?;
                    (Node::block(vec![subject.assign(value), fits], Type::Bool), names)
                }
            };
            choice.add(condition, self.block_with_copies(&branch.body, names, choice.want)?);
        }
        let last = last.map_or(Ok(Node::NOTHING), |last| self.block(last, Vec::new(), choice.want))?;
        choice.add(Node::NOTHING, last);
        Ok(after(steps, choice.finish()))
    }

    pub(super) fn match_arms(&mut self, subject: &Expr, arms: &[Arm], want: Want, at: Position) -> Result<Node> {
        let mut steps = Vec::new();
        let subject = self.value(subject, Want::Any)?;
        let subject = self.hold(subject, &mut steps);
        let mut choice = Choice { branches: Vec::new(), want };
        let mut coverage = Coverage::default();
        for arm in arms {
            let (fits, names) = self.alternatives(&arm.patterns, subject, &mut coverage)?;
            choice.add(fits, self.block_with_copies(&arm.body, names, choice.want)?);
        }
        if let Some(missing) = coverage.missing(subject.ty) {
            fault!(at, "this `match` has no arm for `{missing}`");
        }
        Ok(after(steps, choice.finish()))
    }

    /// The condition under which one of these patterns fits, and the names that they bind.
    fn alternatives(
        &mut self,
        patterns: &[Pattern],
        subject: Node,
        coverage: &mut Coverage,
    ) -> Result<(Node, Vec<(Name, Node)>)> {
        let (mut conditions, mut names) = (Vec::new(), Vec::new());
        for pattern in patterns {
            if coverage.everything {
                fault!(pattern.at(), "this pattern comes after `_`, so it is never reached");
            }
            conditions.push(match pattern {
                Pattern::Anything(_) => {
                    coverage.everything = true;
                    Node::truth(true)
                }
                Pattern::Value(value) => self.value_pattern(value, subject, coverage)?,
                Pattern::Range(low, high) => self.range_pattern(low, high, subject)?,
                Pattern::Variant(name, payload) => {
                    self.variant_pattern(*name, payload, subject, coverage, &mut names)?
                }
            });
        }
        if let (Some((name, _)), 2..) = (names.first(), patterns.len()) {
            fault!(name.at, "patterns that `|` joins cannot bind a name such as `{name}`");
        }
        let last = conditions.pop().expect("an arm has a pattern");
        let others: Vec<_> = conditions.into_iter().map(|fits| (fits, Node::truth(true))).collect();
        Ok((Kind::Choose(others.leak(), keep(last)).of(Type::Bool), names))
    }

    fn value_pattern(&mut self, expr: &Expr, subject: Node, coverage: &mut Coverage) -> Result<Node> {
        let value = self.constant(expr, Want::Exactly(subject.ty))?;
        let is_new = match subject.ty {
            Type::Str => coverage.texts.insert(fold_text(&value, expr.at)?),
            ty if ty.is_integer() || ty.is_plain_enum() || ty == Type::Bool => {
                coverage.numbers.insert(fold_number(&value, expr.at)?)
            }
            ty => fault!(expr.at, "a value of type `{ty}` cannot be a pattern"),
        };
        if !is_new {
            fault!(expr.at, "this value is listed twice");
        }
        self.compare(Comparison::Equal, subject, value, expr.at)
    }

    fn range_pattern(&mut self, low: &Expr, high: &Expr, subject: Node) -> Result<Node> {
        if !subject.ty.is_integer() {
            fault!(low.at, "a range cannot match `{}`", subject.ty);
        }
        let want = Want::Exactly(subject.ty);
        let (from, to) = (self.constant(low, want)?, self.constant(high, want)?);
        if fold_number(&from, low.at)? > fold_number(&to, high.at)? {
            fault!(low.at, "this range is empty");
        }
        let is_below = subject.compare(Comparison::Less, from);
        Ok(is_below.choose(Node::truth(false), subject.compare(Comparison::LessOrEqual, to)))
    }

    fn variant_pattern(
        &mut self,
        name: Name,
        payload: &[Name],
        subject: Node,
        coverage: &mut Coverage,
        names: &mut Vec<(Name, Node)>,
    ) -> Result<Node> {
        let named = match subject.ty {
            Type::Named(named) if named.is_enum() => named,
            ty @ Type::Pointer(_) => fault!(name.at, "`.{name}` cannot match `{ty}`; follow the pointer with `*`"),
            ty => fault!(name.at, "`.{name}` cannot match `{ty}`, which is not an enum"),
        };
        let Some(&tag) = named.members.get(name.text) else {
            fault!(name.at, "`{}` has no variant `{name}`", subject.ty)
        };
        if !coverage.numbers.insert(tag as i128) {
            fault!(name.at, "`.{name}` is listed twice");
        }
        let fields = &self.layout(named, name.at)?.records[tag];
        check_count(&format!("values in `.{name}`"), fields.len(), payload.len(), name.at)?;
        let bound = payload.iter().zip(fields).filter(|(name, _)| name.text != "_");
        names.extend(bound.map(|(&name, field)| (name, subject.field(field.offset, field.ty))));
        let tag_type = Type::Integer(named.tag());
        Ok(subject.field(0, tag_type).compare(Comparison::Equal, Kind::Integer(tag as i64).of(tag_type)))
    }
}

fn after(mut steps: Vec<Node>, result: Node) -> Node {
    steps.push(result);
    Node::block(steps, result.ty)
}
