//! Expressions. Each operation stands in parentheses, and only `nil` and `Option.None` need a type to be expected.

use super::places::Access;
use super::types::{INT, Integer, Type, with_payload};
use super::{Function, Generator, WORK_LIMIT};

const RECURSION_DEPTH: u32 = 3;
/// The most calls that one call of a recursive function leads to, since each makes at most two more.
pub const RECURSIVE_CALLS: usize = 2 << RECURSION_DEPTH;

const COMPARISONS: [&str; 6] = ["==", "!=", "<", "<=", ">", ">="];
pub const TOTAL_OPERATORS: [&str; 9] = ["+", "+", "+", "-", "-", "*", "&", "|", "^"];

impl Generator {
    /// An expression for a place where its type is expected.
    pub(super) fn expression(&mut self, ty: &Type, depth: u32) -> String {
        if depth == 0 || self.chance(12) {
            return self.leaf(ty, depth);
        }
        let inner = depth - 1;
        let special = match (self.random.u32(..100), ty) {
            (_, Type::Pointer(_) | Type::Slice(_) | Type::Closure(_)) => None,
            (0..=5, _) => {
                let (condition, yes, no) =
                    (self.condition(inner), self.expression(ty, inner), self.expression(ty, inner));
                Some(format!("(if {condition} {{ {yes} }} else {{ {no} }})"))
            }
            (6..=15, _) => self.call_giving(ty, inner),
            (16..=18, _) => self.generic_call(ty, inner),
            (19..=21, _) => self.match_giving(ty, inner),
            (22..=23, _) => self.place(ty, Access::Write, 0).map(|place| {
                format!("({{ {place} = {}; {} }})", self.expression(ty, inner), self.expression(ty, inner))
            }),
            (24..=35, _) => {
                let closure = self.place(&Type::Closure(ty.clone().into()), Access::Read, 0);
                closure.map(|closure| format!("{closure}({})", self.expression(ty, inner)))
            }
            _ => None,
        };
        special.unwrap_or_else(|| match ty {
            Type::Integer(integer) => self.integer_operation(*integer, inner),
            Type::Float(_) => self.float_operation(ty, inner),
            Type::Bool => self.condition(depth),
            _ => self.leaf(ty, depth),
        })
    }

    fn leaf(&mut self, ty: &Type, depth: u32) -> String {
        let read = if self.chance(80) { self.place(ty, Access::Read, depth) } else { None };
        match (read, ty) {
            (Some(place), _) => place,
            (None, Type::Integer(_) | Type::Float(_)) => format!("({} as {ty})", self.constant(ty)),
            (None, Type::Bool) => self.constant(ty),
            (None, Type::Pointer(target)) => self.pointer(target, depth),
            (None, Type::Slice(element)) => self.slice(element, depth),
            (None, Type::Closure(number)) => self.closure(number),
            (None, _) => self.composite(ty, |this, part| this.expression(part, depth.min(2).saturating_sub(1))),
        }
    }

    pub(super) fn any_integer(&mut self, depth: u32) -> String {
        let ty = Type::Integer(self.integer_type());
        self.expression(&ty, depth)
    }

    /// A right operand: often a bare literal, since constants get code of their own.
    pub(super) fn operand(&mut self, ty: &Type, depth: u32) -> String {
        if self.chance(35) { self.constant(ty) } else { self.expression(ty, depth) }
    }

    /// An operator on integers, and its right operand.
    pub(super) fn operator_and_operand(&mut self, integer: Integer, depth: u32) -> (&'static str, String) {
        let ty = Type::Integer(integer);
        match self.random.u32(..12) {
            0 | 1 => {
                let divisor = match self.number(integer) {
                    _ if self.takes_risk() => self.expression(&ty, depth),
                    constant if constant != 0 && self.chance(65) => constant.to_string(),
                    _ => format!("({} | 1)", self.expression(&ty, depth)),
                };
                (self.pick(&["/", "%"]), divisor)
            }
            2 | 3 => {
                let count = if self.chance(65) {
                    self.random.u32(..integer.bits + 3).to_string()
                } else {
                    self.any_integer(depth)
                };
                (self.pick(&["<<", ">>"]), count)
            }
            _ => (self.pick(&TOTAL_OPERATORS), self.operand(&ty, depth)),
        }
    }

    fn integer_operation(&mut self, integer: Integer, depth: u32) -> String {
        let ty = &Type::Integer(integer);
        match self.random.u32(..30) {
            0..=3 => {
                let from = self.number_type();
                format!("({} as {ty})", self.expression(&from, depth))
            }
            4 => format!("({} as {ty})", self.condition(depth)),
            5 | 6 => format!("({}{})", self.pick(&["-", "~"]), self.expression(ty, depth)),
            7 => format!("{}({}, {})", self.pick(&["min", "max"]), self.expression(ty, depth), self.operand(ty, depth)),
            8 => format!("abs({})", self.expression(ty, depth)),
            9 => format!("total({})", self.slice(ty, depth)),
            10 => {
                let (value, count) = (self.leaf(ty, 0), self.random.u32(1..integer.bits));
                format!("(({value} << {count}) | ({value} >> {}))", integer.bits - count)
            }
            11 => match self.place_where(
                &|found| matches!(found, Type::Enum(found) if found.is_plain()),
                Access::Read,
                depth,
            ) {
                Some((plain, _)) => format!("({plain} as {ty})"),
                None => self.leaf(ty, depth),
            },
            _ => {
                let left = self.expression(ty, depth);
                let (operator, right) = self.operator_and_operand(integer, depth);
                format!("({left} {operator} {right})")
            }
        }
    }

    fn float_operation(&mut self, ty: &Type, depth: u32) -> String {
        match self.random.u32(..10) {
            0..=2 => {
                let from = self.number_type();
                format!("({} as {ty})", self.expression(&from, depth))
            }
            3 => format!("(-{})", self.expression(ty, depth)),
            4 => format!("{}({}, {})", self.pick(&["min", "max"]), self.expression(ty, depth), self.operand(ty, depth)),
            _ => format!(
                "({} {} {})",
                self.expression(ty, depth),
                self.pick(&["+", "-", "*", "/"]),
                self.operand(ty, depth)
            ),
        }
    }

    pub(super) fn condition(&mut self, depth: u32) -> String {
        let (ty, inner) = (self.number_type(), depth.saturating_sub(1));
        match self.random.u32(..12) {
            0..=2 if depth > 0 => {
                format!("({} {} {})", self.condition(inner), self.pick(&["and", "or"]), self.condition(inner))
            }
            3 if depth > 0 => format!("(not {})", self.condition(inner)),
            4 => self.leaf(&Type::Bool, inner),
            5 => format!("(({} & {}) == 0)", self.any_integer(inner), self.pick(&[1, 2, 3, 64])),
            _ => format!("({} {} {})", self.expression(&ty, inner), self.pick(&COMPARISONS), self.operand(&ty, inner)),
        }
    }

    pub(super) fn affordable_function(&mut self) -> Option<Function> {
        let affordable = |function: &&Function| self.work + self.repeats * function.work < WORK_LIMIT;
        let functions: Vec<_> = self.functions.iter().filter(affordable).cloned().collect();
        self.pick_any(&functions)
    }

    fn call_giving(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let function = self.affordable_function()?;
        match (&function.result, ty) {
            (result, _) if result == ty => Some(self.call(&function, depth)),
            (Type::Integer(_), Type::Integer(_)) => Some(format!("({} as {ty})", self.call(&function, depth))),
            _ => None,
        }
    }

    pub(super) fn call(&mut self, function: &Function, depth: u32) -> String {
        self.work += self.repeats * function.work;
        let levels = format!("({} & {RECURSION_DEPTH})", self.expression(&INT, 0));
        self.call_with(function, levels, depth)
    }

    fn call_with(&mut self, function: &Function, levels: String, depth: u32) -> String {
        let mut arguments = Vec::from_iter(function.recursive.then_some(levels));
        arguments.extend(function.parameters.iter().map(|ty| self.expression(ty, depth.min(1))));
        format!("{}({})", function.name, arguments.join(", "))
    }

    /// What a recursive function returns: a tail call, one with an accumulator, or two calls.
    pub(super) fn recursion(&mut self, function: &Function) -> String {
        let call = self.call_with(function, "depth - 1".into(), 1);
        if !matches!(function.result, Type::Integer(_)) || self.chance(30) {
            return call;
        }
        let other = if self.chance(50) {
            self.call_with(function, "depth - 2".into(), 1)
        } else {
            self.expression(&function.result, 1)
        };
        let (left, right) = if self.chance(50) { (call, other) } else { (other, call) };
        format!("({left} {} {right})", self.pick(&TOTAL_OPERATORS))
    }

    fn closure(&mut self, ty: &Type) -> String {
        let (outer, parameter) = (self.variables.clone(), self.name("x"));
        self.variables.retain(|variable| !matches!(variable.ty, Type::List(_) | Type::Closure(_)));
        self.variables[self.globals..].iter_mut().for_each(|copy| copy.writable = false);
        self.declare(&parameter, ty.clone(), true);
        // A closure may be called any number of times, so it gets no work to spend on calls.
        let work = std::mem::replace(&mut self.work, WORK_LIMIT);
        let body = self.expression(ty, 2);
        (self.variables, self.work) = (outer, work);
        format!("fn({parameter}: {ty}) -> {ty} {{ {body} }}")
    }

    fn generic_call(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let value = self.expression(ty, depth);
        Some(match self.random.u32(..3) {
            0 => format!("same({value})"),
            1 => format!("pick({}, {value}, {})", self.condition(depth), self.expression(ty, depth)),
            _ => format!("exchange((&{}), {value})", self.place(ty, Access::Point, depth)?),
        })
    }

    fn match_giving(&mut self, ty: &Type, depth: u32) -> Option<String> {
        let (subject, patterns) = self.patterns(depth);
        let mut arms = Vec::new();
        for (pattern, names) in patterns {
            let visible = self.variables.len();
            names.into_iter().for_each(|(name, ty)| self.declare(&name, ty, true));
            arms.push(format!("{pattern} => {}", self.expression(ty, depth.min(1))));
            self.variables.truncate(visible);
        }
        Some(format!("(match {subject} {{ {} }})", arms.join(", ")))
    }

    /// The subject of a `match`, and patterns that cover it, each with the names that it binds.
    pub(super) fn patterns(&mut self, depth: u32) -> (String, Vec<Pattern>) {
        match self.place_where(&|ty| matches!(ty, Type::Enum(_)), Access::Read, depth).filter(|_| self.chance(60)) {
            Some((subject, Type::Enum(found))) if found.is_plain() && self.chance(50) => {
                let count = found.variants.len() + usize::from(self.takes_risk());
                let cast = format!("((({} as u64) % {count}) as {})", self.any_integer(depth), found.name);
                (if self.chance(70) { cast } else { subject }, self.variant_patterns(&found.variants))
            }
            Some((subject, Type::Enum(found))) => (subject, self.variant_patterns(&found.variants)),
            _ => self.integer_patterns(depth),
        }
    }

    pub(super) fn variant_patterns(&mut self, variants: &[(String, Vec<Type>)]) -> Vec<Pattern> {
        let pattern = |(variant, payload): &(String, Vec<Type>)| {
            let names: Vec<_> = payload.iter().map(|_| self.name("b")).collect();
            (format!(".{}", with_payload(variant, &names)), names.into_iter().zip(payload.clone()).collect())
        };
        variants.iter().map(pattern).collect()
    }

    /// Values close together, which invite a jump table, around a number that may lie at a limit of the type.
    fn integer_patterns(&mut self, depth: u32) -> (String, Vec<Pattern>) {
        let integer = self.integer_type();
        let first = self.number(integer).min(integer.greatest() - 15);
        let value = self.expression(&Type::Integer(integer), depth);
        let subject = if self.chance(70) { format!("(({value} & 15) + {first})") } else { value };
        let mut values: Vec<i128> = (first..first + 15).collect();
        self.random.shuffle(&mut values);
        let mut patterns = Vec::new();
        for pair in values.chunks_exact(2).take(self.random.usize(1..=7)) {
            let (low, high) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
            patterns.push(match self.random.u32(..8) {
                0 => format!("{low}..={high}"),
                1 | 2 => format!("{low} | {high}"),
                _ => low.to_string(),
            });
        }
        patterns.push("_".into());
        (subject, patterns.into_iter().map(|pattern| (pattern, Vec::new())).collect())
    }
}

pub type Pattern = (String, Vec<(String, Type)>);
