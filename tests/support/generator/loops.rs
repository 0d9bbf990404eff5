//! Loops: those that end near a limit of their type, and the simple ones that an optimiser unrolls or vectorises.

use super::expressions::TOTAL_OPERATORS;
use super::places::Access;
use super::types::{INT, Integer, Type};
use super::{Generator, WORK_LIMIT};

/// No slice or `List` is longer.
pub(super) const LONGEST: usize = 67;

impl Generator {
    /// Writes a loop that makes at most so many turns.
    pub(super) fn repeat(&mut self, head: String, turns: usize, contents: impl FnOnce(&mut Self)) {
        let outer = (self.repeats, self.in_loop);
        (self.repeats, self.in_loop) = (self.repeats * turns.max(1), true);
        self.braces(head, contents);
        (self.repeats, self.in_loop) = outer;
    }

    pub(super) fn any_loop(&mut self, depth: u32) {
        let integer = self.integer_type();
        match self.random.u32(..10) {
            0..=2 if self.repeats * LONGEST < WORK_LIMIT / 8 => self.sequence_loop(depth),
            3..=5 => self.while_loop(integer, depth),
            _ => self.range_loop(integer, depth),
        }
    }

    pub(super) fn direction(&mut self) -> &'static str {
        if self.chance(25) { " reversed" } else { "" }
    }

    /// The low end of a span of numbers: often the span starts at 0, or touches a limit of the type.
    fn start_of_span(&mut self, integer: Integer, span: usize) -> i128 {
        let last_start = integer.greatest() - span as i128;
        let anywhere = self.number(integer).min(last_start);
        self.pick(&[0, 0, integer.least(), last_start, anywhere])
    }

    fn range_loop(&mut self, integer: Integer, depth: u32) {
        let (ty, name, span) = (Type::Integer(integer), self.name("i"), self.pick(&[1, 3, 7, 7, 15]));
        let start = self.start_of_span(integer, span);
        let mut bound = |fixed: usize| match self.chance(50) {
            true => format!("({} as {ty})", start + fixed as i128),
            false => format!("(({} & {span}) + {start})", self.expression(&ty, 1)),
        };
        let (low, high) = (bound(0), bound(span));
        let manner = match self.is_full() && self.chance(30) {
            true if self.takes_risk() => format!(" by ({} & 3)", self.expression(&ty, 1)),
            true => format!(" by {}", self.random.u32(1..6)),
            false => self.direction().into(),
        };
        let head = format!("for {name} in {low}{}{high}{manner}", self.pick(&["..", "..="]));
        self.repeat(head, span + 1, |this| {
            let writable = this.chance(20);
            this.declare(&name, ty, writable);
            this.body(depth);
        });
    }

    /// A counter that may wrap. Unless the condition is sure to fail in time, a second counter ends the loop.
    fn while_loop(&mut self, integer: Integer, depth: u32) {
        let (ty, name, span) = (Type::Integer(integer), self.name("i"), self.random.usize(1..10));
        let low = self.start_of_span(integer, span);
        let high = low + span as i128;
        let (start, end, step, comparisons) =
            if self.chance(60) { (low, high, "+", ["<", "!=", "<="]) } else { (high, low, "-", [">", "!=", ">="]) };
        let (comparison, stride) = (self.pick(&comparisons), self.pick(&[1, 1, 1, 2, 3]));
        let fuel = (stride > 1 || comparison == comparisons[2]).then(|| self.name("fuel"));
        self.line(format!("let {name}: {ty} = {start};"));
        self.declare(&name, ty, false);
        fuel.iter().for_each(|fuel| self.line(format!("let {fuel} = 12;")));
        self.repeat(format!("while {name} {comparison} {end}"), 12, |this| {
            fuel.iter().for_each(|fuel| this.line(format!("if {fuel} == 0 {{ break; }} else {{ {fuel} -= 1; }}")));
            // With the step last, a `continue` would skip it.
            let steps_first = this.chance(40);
            if steps_first {
                this.line(format!("{name} {step}= {stride};"));
            }
            this.in_loop = steps_first || fuel.is_some();
            this.body(depth);
            if !steps_first {
                this.line(format!("{name} {step}= {stride};"));
            }
        });
    }

    fn sequence_loop(&mut self, depth: u32) {
        let is_sequence = |ty: &Type| matches!(ty, Type::Array(..) | Type::Slice(_) | Type::List(_));
        let (sequence, ty) = self.place_where(&is_sequence, Access::Write, 1).expect("there are global arrays");
        let (Type::Array(_, element) | Type::Slice(element) | Type::List(element)) = &ty else { unreachable!() };
        let by_pointer = !matches!(ty, Type::List(_)) && self.chance(40);
        let (index, item) = (self.name("i"), self.name("e"));
        let head =
            format!("for {index}, {item} in {}{sequence}{}", if by_pointer { "&" } else { "" }, self.direction());
        // The loop may be over a `List` or one of its values, so none grows meanwhile.
        let outer = self.variables.clone();
        self.variables.iter_mut().for_each(|variable| variable.writable &= !matches!(variable.ty, Type::List(_)));
        let by_pointer_into_list = by_pointer && sequence.starts_with("list");
        self.repeat(head, if let Type::Array(length, _) = ty { length } else { LONGEST }, |this| {
            this.declare(&index, INT, true);
            let item_type = if by_pointer { Type::Pointer(element.clone()) } else { (**element).clone() };
            if !by_pointer_into_list {
                this.declare(&item, item_type, true);
            }
            this.body(depth);
        });
        self.variables = outer;
    }

    /// A map, reduction or search over slices that may overlap.
    pub(super) fn array_loop(&mut self) {
        let integer = self.pick(&self.favourites.clone());
        let ty = Type::Integer(integer);
        let [to, from, other] = [(); 3].map(|()| {
            let slice = self.slice(&ty, 1);
            self.bind(Type::Slice(ty.clone().into()), slice)
        });
        let [invariant, sum] = [(); 2].map(|()| {
            let value = self.expression(&ty, 1);
            self.bind(ty.clone(), value)
        });
        let (index, lag) = (self.name("i"), self.pick(&[0, 0, 0, 1, 2, 5]));
        let end = if self.takes_risk() {
            format!("{to}.len")
        } else {
            format!("min({to}.len, min({from}.len, {other}.len))")
        };
        let head = format!("for {index} in {lag}..{end}{}", self.direction());
        let terms = [
            format!("{from}[{index}]"),
            format!("{from}[{index} - {lag}]"),
            format!("{other}[{index}]"),
            format!("{to}[{index} - {lag}]"),
            format!("({index} as {ty})"),
            invariant.clone(),
        ];
        self.repeat(head, LONGEST, |this| {
            for _ in 0..this.pick(&[1, 1, 1, 2]) {
                let (value, operator) = (this.element_formula(integer, &terms, 2), this.pick(&TOTAL_OPERATORS));
                let statement = match this.random.u32(..12) {
                    0..=3 => format!("{to}[{index}] = {value};"),
                    4 | 5 => format!("{to}[{index}] {operator}= {value};"),
                    6 | 7 => format!("{sum} {operator}= {value};"),
                    8 => format!("{sum} = {}({sum}, {value});", this.pick(&["min", "max"])),
                    9 => format!("if {value} > {invariant} {{ {sum} += 1; }}"),
                    10 => format!("if {value} < {invariant} {{ {to}[{index}] = {sum}; }}"),
                    _ => format!("if {value} == {invariant} {{ {sum} = {index} as {ty}; break; }}"),
                };
                this.line(statement);
            }
        });
        self.observe(&sum, &ty);
    }

    fn element_formula(&mut self, integer: Integer, terms: &[String], depth: u32) -> String {
        if depth == 0 || self.chance(30) {
            return self.pick(terms);
        }
        let left = self.element_formula(integer, terms, depth - 1);
        match self.random.u32(..6) {
            0 => format!("({left} {} {})", self.pick(&["<<", ">>"]), self.random.u32(..integer.bits)),
            1 => format!("({left} {} {})", self.pick(&TOTAL_OPERATORS), self.number(integer)),
            _ => {
                format!("({left} {} {})", self.pick(&TOTAL_OPERATORS), self.element_formula(integer, terms, depth - 1))
            }
        }
    }
}
