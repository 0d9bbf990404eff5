//! Small functions for the vectorisers and for loop versioning, whose arguments may or may not overlap.

use super::Generator;
use super::types::{Integer, Type};

impl Generator {
    pub(super) fn kernel(&mut self) {
        match self.random.u32(..if self.is_full() { 4 } else { 3 }) {
            0 => self.loop_over_own_fields(),
            1 | 2 => self.loop_of_two_widths(),
            _ => self.pairs_of_floats(),
        }
    }

    fn filled_array(&mut self, ty: &Type, length: u32) -> String {
        let (array, seed) = (self.name("array"), self.any_integer(1));
        let value = format!("(({seed} as int + i) * 0x1E37_79B9_7F4A_7C15 >> (i & 63))");
        let value = if let Type::Float(_) = ty { format!("({value} % 100)") } else { value };
        self.line(format!("let {array}: [{length}]{ty}; for i in 0..{length} {{ {array}[i] = {value} as {ty}; }}"));
        array
    }

    /// The loop reads a field on every turn, and its stores may reach that field.
    fn loop_over_own_fields(&mut self) {
        let ty = Type::Integer(self.integer_type());
        let (holder, function, array) = (self.name("Holder"), self.name("sweep"), self.filled_array(&ty, 24));
        self.item(format!("struct {holder} {{ fields: [24]{ty}, items: []{ty} }}"));
        let field = format!("h.fields[{}]", self.random.u32(..24));
        let (head, index) = match self.random.u32(..4) {
            0 => ("for i in 0..n".to_owned(), "i".to_owned()),
            1 => ("for i in 0..n as i32 reversed".to_owned(), "i".to_owned()),
            2 => ("for i in 0..n".to_owned(), "i * 7 % n".to_owned()),
            _ => ("for i in 0..n / 2".to_owned(), format!("i + ({field} & 1) as int")),
        };
        let head = if self.is_full() { head } else { head.replace(" reversed", "") };
        let body = format!("h.items[{index}] += {field} | 1; t = t * 3 + {field};");
        self.item(format!("fn {function}(h: *{holder}, n: int) -> {ty} {{ let t: {ty}; {head} {{ {body} }} t }}"));
        let (name, start) = (self.name("holder"), self.random.u32(..20));
        let source = if self.chance(70) { format!("{name}.fields") } else { array.clone() };
        self.line(format!("let {name} = {holder} {{ fields: {array} }}; {name}.items = {source}[{start}..];"));
        let count = self.random.u32(..=24 - start);
        self.call_hazard(&function, &[format!("&{name}, {count}")]);
    }

    fn loop_of_two_widths(&mut self) {
        let mut narrow =
            || Integer { bits: [8, 8, 16, 16, 32, 64][self.random.usize(..6)], signed: self.random.bool() };
        let [from, to, wide] = [narrow(), narrow(), narrow()].map(Type::Integer);
        let wide = if self.chance(50) { "i32".to_owned() } else { wide.to_string() };
        let (x, y) = (format!("(a[i] as {wide})"), format!("(b[i] as {wide})"));
        let terms = [
            format!("{x} * (a[i + 1] as {wide})"),
            format!("({x} + {y} >> 1)"),
            format!("min(max({x} - k, 3), 100)"),
            format!("(a[i] < a[i + 1]) as {wide}"),
            format!("(if b[i] > 9 {{ {x} }} else {{ k }})"),
            format!("-{x} ^ {y}"),
            format!("(i * 3) as {wide} + {x}"),
            format!("abs(a[i] as i32 - b[i] as i32) as {wide}"),
            format!("a[70 - i] as {wide}"),
            x.clone(),
        ];
        let float_terms = [
            format!("(a[i] as f32 * 300.5) as {wide}"),
            format!("(if a[i] as f32 < 9.5 {{ b[i] as f32 * 0.5 }} else {{ i as f32 }}) as {wide}"),
        ];
        let term = if self.is_full() && self.chance(25) { self.pick(&float_terms) } else { self.pick(&terms) };
        let order = if self.is_full() && self.chance(30) { " reversed" } else { "" };
        let step = match self.random.u32(..7) {
            0 | 1 => format!("b[i] = ({term}) as {to};"),
            2 => format!("t = {}(t, {term});", self.pick(&["min", "max"])),
            3 => format!("if a[i] > 9 {{ t += {term}; }}"),
            4 => format!("if a[i] > 9 {{ b[i] = ({term}) as {to}; }} else {{ b[i] = 1; }}"),
            _ => format!("t += {term};"),
        };
        let (function, counter) = (self.name("blend"), self.pick(&["int", "int", "i32", "u32"]));
        let head = format!("fn {function}(a: []{from}, b: []{to}, k: {wide}, n: {counter}) -> {wide}");
        self.item(format!("{head} {{ let t = k; for i in 0..n{order} {{ {step} }} t }}"));
        let (a, b) = (self.filled_array(&from, 80), self.filled_array(&to, 80));
        let b = if from == to && self.chance(50) { a.clone() } else { b };
        let (count, start) = (self.pick(&[0, 1, 7, 16, 32, 33, 64, 70]), self.random.u32(..9));
        self.call_hazard(&function, &[format!("{a}[4..], {b}[{start}..], 5, {count}")]);
        self.line(format!("for e in {b} {{ mix(e as u64); }}"));
    }

    fn pairs_of_floats(&mut self) {
        let function = self.name("turn");
        let mut body = String::new();
        for _ in 0..self.random.u32(1..4) {
            let names = ["p", "q", "r"];
            let [to, a, b] = [0; 3].map(|_| format!("(*{})", self.pick(&names)));
            let operator = self.pick(&["+", "-", "*"]);
            let [low, high] = match self.random.u32(..3) {
                0 => [0, 1].map(|part| format!("{a}[{part}] {operator} {b}[{part}] * 0.5")),
                1 => [format!("{a}[1] {operator} {b}[0]"), format!("{a}[0] {operator} {b}[0]")],
                _ => [format!("{a}[0] * {b}[0] - {a}[1] * {b}[1]"), format!("{a}[0] * {b}[1] + {a}[1] * {b}[0]")],
            };
            body += &match self.random.bool() {
                true => format!("{to}[0] = {low}; {to}[1] = {high}; "),
                false => format!("{to} = [{low}, {high}]; "),
            };
        }
        let head = format!("fn {function}(p: *[2]f64, q: *[2]f64, r: *[2]f64) -> int");
        self.item(format!("{head} {{ {body}((*p)[0] + (*q)[1] * 3.0 - (*r)[1]) as int }}"));
        let points = self.name("points");
        self.line(format!("let {points} = [[1.5, -2.0], [0.75, 3.0], [-1.25, 0.5]];"));
        let [p, q, r] = [0; 3].map(|_| format!("&{points}[{}]", self.random.u32(..3)));
        self.call_hazard(&function, &[format!("{p}, {q}, {r}")]);
    }
}
