//! Statements other than loops, and the ones that make values show in the output.

use super::places::Access;
use super::types::Type;
use super::{Generator, Variable, WORK_LIMIT};

fn holds_no_address(ty: &Type) -> bool {
    !matches!(ty, Type::Pointer(_) | Type::Slice(_) | Type::List(_) | Type::Closure(_))
}

impl Generator {
    /// Some statements, after which most of what they declared is observed, and so was live until then.
    pub(super) fn statements(&mut self, count: usize, depth: u32) {
        let first = self.variables.len();
        for _ in 0..count {
            self.statement(depth);
        }
        if self.chance(80) {
            self.observe_from(first);
        }
    }

    pub(super) fn body(&mut self, depth: u32) {
        let count = self.random.usize(1..=3);
        self.statements(count, depth.saturating_sub(1));
    }

    fn statement(&mut self, depth: u32) {
        let nests = depth > 0 && self.work < WORK_LIMIT;
        match self.random.u32(..100) {
            0..=17 => {
                let ty = self.variable_type();
                let value = self.expression(&ty, 3);
                self.bind(ty, value);
            }
            18..=19 => {
                let (name, ty) = (self.name("v"), self.value_type(2));
                self.line(format!("let {name}: {ty};"));
                self.declare(&name, ty, true);
            }
            20..=28 if nests => self.if_statement(depth),
            29..=32 if nests => self.match_statement(depth),
            33..=44 if nests => self.any_loop(depth),
            45..=52 if nests => self.array_loop(),
            53..=54 if nests => self.many_live_values(depth),
            55..=58 => self.list_statement(),
            59..=62 => self.leave(),
            63..=65 => self.redirect(),
            66..=68 => self.bulk_statement(),
            69..=70 if self.repeats < 50 => {
                let ty = self.number_type();
                let value = self.expression(&ty, 2);
                self.line(format!("println(\"{{}}\", {value});"));
            }
            75..=77 if self.is_full() => {
                let assignment = self.assignment();
                self.line(format!("defer {assignment}"));
            }
            78..=88 if nests => self.idiom(depth),
            _ => {
                let assignment = self.assignment();
                self.line(assignment);
            }
        }
    }

    pub(super) fn bind(&mut self, ty: Type, value: String) -> String {
        let name = self.name("v");
        self.line(format!("let {name}: {ty} = {value};"));
        self.declare(&name, ty, true);
        name
    }

    fn assignment(&mut self) -> String {
        let wanted = if self.chance(70) {
            |ty: &Type| matches!(ty, Type::Integer(_) | Type::Float(_))
        } else {
            holds_no_address
        };
        let (place, ty) = self.place_where(&wanted, Access::Write, 2).expect("there are integer globals");
        let (operator, value) = match ty {
            Type::Integer(integer) if self.chance(55) => self.operator_and_operand(integer, 2),
            Type::Float(_) if self.chance(55) => (self.pick(&["+", "-", "*", "/"]), self.operand(&ty, 2)),
            _ => ("", self.expression(&ty, 3)),
        };
        format!("{place} {operator}= {value};")
    }

    /// Points a pointer or slice somewhere else: at something declared before it, which therefore outlives it.
    fn redirect(&mut self) {
        let can = |variable: &Variable| variable.writable && matches!(variable.ty, Type::Pointer(_) | Type::Slice(_));
        let candidates: Vec<_> = (0..self.variables.len()).filter(|&index| can(&self.variables[index])).collect();
        let Some(index) = self.pick_any(&candidates) else { return };
        let later = self.variables.split_off(index + 1);
        let Variable { name, ty, .. } = self.variables[index].clone();
        let value = self.expression(&ty, 2);
        self.line(format!("{name} = {value};"));
        self.variables.extend(later);
    }

    fn if_statement(&mut self, depth: u32) {
        let condition = self.condition(2);
        self.braces(format!("if {condition}"), |this| this.body(depth));
        if self.chance(30) {
            // The same test again invites jump threading, which must notice what changed in between.
            self.braces(format!("if {condition}"), |this| this.body(depth));
        }
        if self.chance(50) {
            self.braces("else", |this| this.body(depth));
        }
    }

    fn match_statement(&mut self, depth: u32) {
        let (subject, patterns) = self.patterns(2);
        self.braces(format!("match {subject}"), |this| {
            for (pattern, names) in patterns {
                this.braces(format!("{pattern} =>"), |this| {
                    names.into_iter().for_each(|(name, ty)| this.declare(&name, ty, true));
                    this.statements(1, depth - 1);
                });
            }
        });
    }

    fn leave(&mut self) {
        let condition = self.condition(1);
        let action = match self.result.clone() {
            _ if self.takes_risk() => return self.line(format!("assert({condition});")),
            _ if self.in_loop && self.chance(80) => self.pick(&["break", "continue"]).into(),
            Some(result) => format!("return {}", self.expression(&result, 2)),
            None => return,
        };
        self.line(format!("if {condition} {{ {action}; }}"));
    }

    /// More values than there are registers, which trade places in a loop.
    fn many_live_values(&mut self, depth: u32) {
        let ty = self.number_type();
        let mut names = Vec::new();
        for _ in 0..self.random.usize(6..22) {
            let value = self.expression(&ty, 1);
            names.push(self.bind(ty.clone(), value));
        }
        let turns = self.random.usize(2..6);
        self.repeat(format!("for _ in 0..{turns}"), turns, |this| {
            this.body(depth.min(2));
            this.random.shuffle(&mut names);
            let held = this.bind(ty.clone(), names[0].clone());
            names.push(held);
            for pair in names.windows(2) {
                let change = if this.chance(50) { format!(" + {}", this.pick(&names)) } else { String::new() };
                this.line(format!("{} = {}{change};", pair[0], pair[1]));
            }
        });
    }

    fn list_statement(&mut self) {
        let lists = self.variables.iter().filter(|variable| variable.writable && matches!(variable.ty, Type::List(_)));
        let lists: Vec<_> = lists.cloned().collect();
        let Some(Variable { name, ty: Type::List(element), .. }) = self.pick_any(&lists) else {
            let (name, element) = (self.name("list"), self.value_type(1));
            let (first, count) = (self.expression(&element, 1), self.random.usize(1..7));
            self.line(format!("let {name}: List[{element}];"));
            self.line(format!("for _ in 0..{count} {{ {name}.push({first}); }}"));
            return self.declare(&name, Type::List(element.into()), true);
        };
        let value = self.expression(&element, 2);
        let statement = match self.random.u32(..3) {
            _ if self.takes_risk() => format!("{name}.pop();"),
            0 => format!("if {name}.len > 1 {{ {name}[0] = {name}.pop(); }}"),
            _ => format!("if {name}.len < 40 {{ {name}.push({value}); }}"),
        };
        self.line(statement);
    }

    fn bulk_statement(&mut self) {
        let ty = Type::Integer(self.pick(&self.favourites.clone()));
        let statement = match self.random.u32(..4) {
            0 => format!("fill({}, {});", self.slice(&ty, 1), self.expression(&ty, 1)),
            1 => format!("copy({}, {});", self.slice(&ty, 1), self.slice(&ty, 1)),
            2 => {
                let (first, second) = (self.place(&ty, Access::Point, 1), self.place(&ty, Access::Point, 1));
                first.zip(second).map(|(first, second)| format!("swap((&{first}), (&{second}));")).unwrap_or_default()
            }
            // Any number may be written as another kind of number, so a byte may alias anything.
            _ => {
                let place = self.place(&ty, Access::Point, 1).expect("each favourite type has a global");
                format!("*((&{place}) as *u8) ^= ({} as u8);", self.any_integer(1))
            }
        };
        self.line(statement);
    }

    pub(super) fn observe_from(&mut self, first: usize) {
        for variable in self.variables.clone().split_off(first) {
            self.observe(&variable.name, &variable.ty);
        }
    }

    /// Mixes every part of a value into the digest.
    pub(super) fn observe(&mut self, value: &str, ty: &Type) {
        match ty {
            Type::Float(_) if self.repeats == 1 => self.line(format!("println(\"{{}}\", {value});")),
            Type::Float(_) => self.line(format!("mix(({value} * 4096.0) as i64 as u64);")),
            Type::Integer(_) | Type::Bool => self.line(format!("mix({value} as u64);")),
            Type::Enum(found) if found.is_plain() => self.line(format!("mix({value} as u64);")),
            Type::Pointer(target) => self.observe(&format!("(*{value})"), target),
            Type::Struct(found) => {
                found.fields.iter().for_each(|(field, ty)| self.observe(&format!("{value}.{field}"), ty))
            }
            Type::Array(_, element) | Type::Slice(element) | Type::List(element) => {
                let item = self.name("e");
                self.braces(format!("for {item} in {value}"), |this| this.observe(&item, element));
            }
            Type::Enum(found) => self.braces(format!("match {value}"), |this| {
                for (tag, (pattern, names)) in this.variant_patterns(&found.variants).into_iter().enumerate() {
                    this.braces(format!("{pattern} =>"), |this| {
                        this.line(format!("mix({tag});"));
                        names.iter().for_each(|(name, ty)| this.observe(name, ty));
                    });
                }
            }),
            Type::Closure(number) => {
                let argument = self.constant(number);
                self.observe(&format!("{value}({argument})"), number);
            }
        }
    }
}
