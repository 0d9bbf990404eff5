//! The shapes that single passes look for, and that chance alone would seldom make, with random parts.

use super::expressions::TOTAL_OPERATORS;
use super::loops::LONGEST;
use super::places::Access;
use super::types::{INT, Integer, Type};
use super::{Generator, WORK_LIMIT};

impl Generator {
    pub(super) fn idiom(&mut self, depth: u32) {
        let may_loop = self.repeats * LONGEST < WORK_LIMIT / 4;
        let element = Type::Integer(self.pick(&self.favourites.clone()));
        match self.random.u32(..25) {
            0..=3 if may_loop => self.strided_loop(&element, depth),
            4 | 5 if may_loop => self.grid_loop(&element),
            6 | 7 if may_loop => self.search_or_sort(&element),
            8 if may_loop && self.is_full() => self.float_loop(),
            9 => self.linked_nodes(&element),
            10 => self.joined_bytes(),
            11 => self.text(),
            12 => self.function_value(),
            13..=16 if may_loop => self.hazard(),
            17..=22 if may_loop => self.kernel(),
            _ => self.chain_of_tests(),
        }
    }

    fn fixed(&mut self, ty: &Type, value: String) -> String {
        let name = self.name("k");
        self.line(format!("let {name}: {ty} = {value};"));
        self.declare(&name, ty.clone(), false);
        name
    }

    fn fixed_slice(&mut self, element: &Type) -> String {
        let slice = self.slice(element, 1);
        self.fixed(&Type::Slice(element.clone().into()), slice)
    }

    /// An `int` from `low` to `high`, which the compiler may or may not know.
    fn small(&mut self, low: u32, high: u32) -> String {
        let value = match self.chance(40) {
            true => self.random.u32(low..=high).to_string(),
            false => format!("((({} as u64) % {}) as {INT} + {low})", self.any_integer(1), high - low + 1),
        };
        self.fixed(&INT, value)
    }

    /// What to add to a bound: 1 makes the last turn trap.
    fn overrun(&mut self) -> u32 {
        u32::from(self.risk > 0 && self.chance(8))
    }

    fn update(&mut self, place: &str, others: &[String]) {
        let (operator, other) = (self.pick(&TOTAL_OPERATORS), self.pick(others));
        let statement = match self.random.u32(..4) {
            0 => format!("mix({place} as u64);"),
            1 => format!("{place} = ({other} {operator} {});", self.pick(others)),
            2 => format!("if {place} < {other} {{ {place} = {}; }}", self.pick(others)),
            _ => format!("{place} {operator}= {other};"),
        };
        self.line(statement);
    }

    /// Walks a slice to its very end, with a counter of any type that may end at the type's limit.
    fn strided_loop(&mut self, element: &Type, depth: u32) {
        let (items, stride, skipped) = (self.fixed_slice(element), self.small(1, 3), self.small(0, 2));
        let overrun = self.overrun();
        let turns =
            self.fixed(&INT, format!("(max({items}.len - {skipped}, 0) + {stride} - 1) / {stride} + {overrun}"));
        let integer = self.integer_type();
        let (ty, counter) = (Type::Integer(integer), self.name("i"));
        let start = self.pick(&[0, 0, 0, 1, integer.least(), integer.greatest() - LONGEST as i128 - 9]);
        let end = format!("(({turns} as {ty}) + {start})");
        let turn = match self.chance(50) {
            true => format!("(({counter} - {start}) as {INT})"),
            false => format!("(({counter} as {INT}) - (({start} as {ty}) as {INT}))"),
        };
        let (head, step, distance) = match self.random.u32(..5) {
            0 => (format!("while {counter} != {end}"), Some("1".into()), format!("{turn} * {stride}")),
            1 => {
                let end = format!("((({turns} * {stride}) as {ty}) + {start})");
                (format!("while {counter} < {end}"), Some(format!("({stride} as {ty})")), turn)
            }
            _ => (format!("for {counter} in {start}..{end}{}", self.direction()), None, format!("{turn} * {stride}")),
        };
        let place = match self.chance(70) {
            true => format!("{items}[({skipped} + {distance})]"),
            false => format!("{items}[({items}.len - 1 - {skipped} - {distance})]"),
        };
        step.iter().for_each(|_| self.line(format!("let {counter}: {ty} = {start};")));
        self.repeat(head, LONGEST, |this| {
            this.declare(&counter, ty, false);
            this.in_loop = step.is_none();
            if this.chance(25) {
                this.body(depth.min(1));
            }
            let others = [place.clone(), this.expression(element, 1), format!("({counter} as {element})")];
            this.update(&place, &others);
            step.iter().for_each(|step| this.line(format!("{counter} += {step};")));
        });
    }

    fn grid_loop(&mut self, element: &Type) {
        let (cells, width, overrun) = (self.fixed_slice(element), self.small(1, 8), self.overrun());
        let (x, y, margin) = (self.name("x"), self.name("y"), self.random.u32(..2));
        let cell = |shift: &str| format!("{cells}[({y} * {width} + {x}{shift})]");
        let mut heads = [
            format!("for {y} in {margin}..{cells}.len / {width} + {overrun}{}", self.direction()),
            format!("for {x} in {margin}..{width}{}", self.direction()),
        ];
        self.random.shuffle(&mut heads);
        let mut others = vec![cell(""), format!("{cells}[{y}]"), format!("{cells}[0]"), format!("({x} as {element})")];
        if margin > 0 {
            others.extend([cell(" - 1"), cell(" - 1"), cell(&format!(" - {width}"))]);
        }
        let [outer, inner] = heads;
        self.repeat(outer, 8, |this| {
            this.repeat(inner, 8, |this| {
                if this.chance(25) {
                    this.line(format!("if {x} + 1 < {width} {{ {} ^= {}; }}", cell(""), cell(" + 1")));
                }
                let place = this.pick(&[cell(""), cell(""), format!("{cells}[{y}]")]);
                this.update(&place, &others);
            });
        });
    }

    /// Loops whose checks fall only to reasoning about two variables at once.
    fn search_or_sort(&mut self, element: &Type) {
        let (items, overrun) = (self.fixed_slice(element), self.overrun());
        let (key, low, high) = (self.expression(element, 0), self.name("low"), self.name("high"));
        self.line(format!("let {low} = 0; let {high} = {items}.len - 1 + {overrun};"));
        let swap = |a: &str, b: &str| format!("swap((&{items}[{a}]), (&{items}[{b}]));");
        let before = format!("{high} - 1");
        let (condition, body) = match self.random.u32(..4) {
            0 => (format!("{low} < {high}"), format!("{} {low} += 1; {high} -= 1;", swap(&low, &high))),
            1 => (
                format!("{high} > 0 and {items}[{before}] > {items}[{high}]"),
                format!("{} {high} -= 1;", swap(&before, &high)),
            ),
            2 => (format!("{low} <= {high} and {items}[{low}] != {key}"), format!("{low} += 1;")),
            _ => {
                let middle = self.pick(&[format!("({low} + {high}) / 2"), format!("{low} + ({high} - {low} >> 1)")]);
                let choice = format!("if {items}[m] < {key} {{ {low} = m + 1; }} else {{ {high} = m - 1; }}");
                (format!("{low} <= {high}"), format!("let m = {middle}; {choice}"))
            }
        };
        self.repeat(format!("while {condition}"), LONGEST, |this| this.line(body));
        self.line(format!("mix(({low} * 100 + {high}) as u64);"));
    }

    fn float_loop(&mut self) {
        let ty = Type::Float(self.pick(&[32, 64]));
        let (all, length, shift) = (self.name("floats"), self.small(1, 30), self.small(0, 5));
        let (seed, scale) = (self.expression(&ty, 1), self.expression(&ty, 1));
        let scale = self.fixed(&ty, scale);
        self.line(format!("let {all} = make([]{ty}, {length} + {shift});"));
        self.line(format!("for i in 0..{all}.len {{ {all}[i] = (i as {ty}) - {seed}; }}"));
        let terms = [format!("{all}[i]"), format!("{all}[i + {shift}]"), scale, self.constant(&ty)];
        let (target, left, right) = (self.pick(&terms[..2]), self.pick(&terms[..3]), self.pick(&terms));
        let value = match self.pick(&["+", "-", "*", "/", "min", "max"]) {
            name @ ("min" | "max") => format!("{name}({left}, {right})"),
            operator => format!("({left} {operator} {right})"),
        };
        let assignment = self.pick(&["=", "+=", "*="]);
        self.repeat(format!("for i in 0..{length}"), 30, |this| this.line(format!("{target} {assignment} {value};")));
        self.repeat(format!("for e in {all}"), 35, |this| this.observe("e", &ty));
    }

    /// Pointers and slices that lie in memory, and so are loaded again after stores that may have changed them.
    fn linked_nodes(&mut self, element: &Type) {
        let (first, last, at) = (self.name("node"), self.name("node"), self.name("at"));
        for (name, next) in [(&last, "nil"), (&first, &last)] {
            let (value, items) = (self.expression(element, 1), self.slice(element, 1));
            self.line(format!("let {name} = link({value}, {items}, {next});"));
        }
        let (more, count) = (self.small(0, 3), self.small(1, 4));
        self.line(format!("for _ in 0..{more} {{ {first}.next = box(*{first}); }}"));
        self.line(format!("let {at} = {first};"));
        let places = [".value", ".items[0]"].map(|part| [&first, &last, &at].map(|node| format!("{node}{part}")));
        let places = places.concat();
        self.repeat(format!("for _ in 0..{count}"), 4, |this| {
            for _ in 0..this.random.u32(1..4) {
                let place = this.pick(&places);
                this.update(&place, &places);
            }
            let step = match this.random.u32(..5) {
                _ if this.overrun() > 0 => format!("{at} = {at}.next;"),
                0 => format!("{at}.items = {last}.items[({last}.items.len / 2)..];"),
                1 => format!("*{last} = *{at};"),
                2 => format!(
                    "{last}.value = if digest & 4 == 0 {{ {at}.value }} else {{ {at}.items.len as {element} }};"
                ),
                _ => format!("if {at}.next != nil {{ {at} = {at}.next; }}"),
            };
            this.line(step);
        });
        places.iter().for_each(|place| self.observe(place, element));
        self.line(format!(
            "{{ let spare = box({at}.value); *spare += {last}.value; mix(*spare as u64); free(spare); }}"
        ));
    }

    fn joined_bytes(&mut self) {
        let (count, bytes, start) = (self.pick(&[2, 2, 3, 4, 4, 8]), self.name("bytes"), self.small(0, 3));
        let ty = Type::Integer(Integer { bits: self.pick(&[16, 32, 64, 64]), signed: self.random.bool() });
        let (seed, length) = (self.any_integer(1), 11 - 3 * self.overrun());
        self.line(format!("let {bytes} = make([]u8, {length});"));
        self.line(format!("for i in 0..{length} {{ {bytes}[i] = ({seed} as u8) + (i * 77) as u8; }}"));
        let is_big_endian = self.random.bool();
        let shift = |index| 8 * if is_big_endian { count - 1 - index } else { index };
        let mut terms: Vec<_> =
            (0..count).map(|index| format!("(({bytes}[{start} + {index}] as {ty}) << {})", shift(index))).collect();
        self.random.shuffle(&mut terms);
        let value = terms.join(self.pick(&[" | ", " + "]));
        self.bind(ty, value);
    }

    fn text(&mut self) {
        let (text, number, start) = (self.name("text"), self.any_integer(1), self.small(0, 3));
        self.line(format!("let {text} = format(\"ab{{}}\", {number} % 12)[{start}..];"));
        self.line(format!(
            "mix(match {text} {{ \"ab0\" | \"1\" => 1, \"\" => 2, \"b1\" => 3, _ => {text}.len as u64 }});"
        ));
        self.line(format!("if {text} < \"ab5\" {{ for byte in {text} {{ mix(byte as u64); }} }}"));
    }

    /// A call through a value, which takes the convention that unknown callers use.
    fn function_value(&mut self) {
        let Some(mut function) = self.affordable_function() else { return };
        let (table, index) = (self.name("table"), self.small(0, 1));
        let other = if self.overrun() > 0 { "nil" } else { &function.name };
        self.line(format!("let {table} = [{}, {other}];", function.name));
        function.name = format!("{table}[{index}]");
        let call = self.call(&function, 1);
        self.bind(function.result, call);
    }

    /// Tests of one value against constants that lie close together, which may become a range, a switch or a table.
    fn chain_of_tests(&mut self) {
        let integer = self.integer_type();
        let first = self.number(integer).min(integer.greatest() - 15);
        let (ty, result) = (Type::Integer(integer), self.number_type());
        let value = self.expression(&ty, 1);
        let value = if self.chance(70) { format!("(({value} & 15) + {first})") } else { value };
        let subject = self.fixed(&ty, value);
        let comparisons: &[&str] = if self.chance(60) { &["=="] } else { &["==", "!=", "<", "<=", ">", ">="] };
        let test =
            |this: &mut Self| format!("{subject} {} {}", this.pick(comparisons), first + this.random.i128(0..16));
        let mut chain = String::new();
        for _ in 0..self.random.u32(1..9) {
            let mut condition = test(self);
            while self.chance(30) {
                condition += &format!(" {} {}", self.pick(&["or", "or", "and"]), test(self));
            }
            chain += &format!("if {condition} {{ {} }} else ", self.constant(&result));
        }
        let otherwise = self.place(&result, Access::Read, 0).filter(|_| self.chance(30));
        let otherwise = otherwise.unwrap_or_else(|| self.constant(&result));
        self.bind(result, format!("{chain}{{ {otherwise} }}"));
    }
}
