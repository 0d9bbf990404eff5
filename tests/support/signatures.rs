//! Seeded C signatures, as two files that check each other: one calls, and the other is called.
//!
//! Each side checks every scalar that the other hands it. So when two compilers build a file each, the program prints
//! nothing only if they agree on the layout of every type and on the place of every argument and result.

use std::fmt::Write;

use fastrand::Rng;

const RECORDS: usize = 24;

const INTEGERS: &[(&str, u32)] = &[
    ("_Bool", 1),
    ("signed char", 8),
    ("unsigned char", 8),
    ("short", 16),
    ("unsigned short", 16),
    ("int", 32),
    ("unsigned", 32),
    ("long", 64),
    ("unsigned long", 64),
];

const PRELUDE: &str = "#include <stdarg.h>
int printf(const char *, ...);
#define CHECK(holds) ((holds) ? 0 : printf(\"%s: not %s\\n\", __func__, #holds))
";

pub struct Program {
    pub caller: String,
    pub callee: String,
}

#[derive(Clone, Copy)]
enum Type {
    /// The name, and how many bits it has here: fewer in a bit-field.
    Integer(&'static str, u32),
    Wide,
    Pointer,
    Float(&'static str),
    Complex(&'static str),
    Record(usize),
}

struct Member {
    kind: Type,
    length: Option<usize>,
}

struct Record {
    is_union: bool,
    members: Vec<Member>,
}

/// A scalar part of a value, as the text that follows the value's name, and the constant that it holds.
struct Leaf {
    path: String,
    constant: String,
}

struct Value {
    name: String,
    kind: Type,
    leaves: Vec<Leaf>,
}

impl Value {
    fn definition(&self) -> String {
        let mut text = format!("    {} {};\n", self.kind.name(), self.name);
        for Leaf { path, constant } in &self.leaves {
            writeln!(text, "    {}{path} = {constant};", self.name).unwrap();
        }
        text
    }

    fn checks(&self) -> String {
        let check = |Leaf { path, constant }: &Leaf| format!("    CHECK({}{path} == {constant});\n", self.name);
        self.leaves.iter().map(check).collect()
    }

    /// A callee owns its parameters, and the caller must not see them change.
    fn overwriting(&self) -> String {
        let name = &self.name;
        format!("    for (unsigned i = 0; i < sizeof {name}; i++) ((volatile char *)&{name})[i] = 90;\n")
    }
}

impl Type {
    fn name(self) -> String {
        match self {
            Type::Integer(name, _) | Type::Float(name) => name.into(),
            Type::Wide => "__int128".into(),
            Type::Pointer => "void *".into(),
            Type::Complex(part) => format!("_Complex {part}"),
            Type::Record(number) => format!("record{number}"),
        }
    }

    /// What a variadic call passes in its place.
    fn promoted(self) -> Type {
        match self {
            Type::Integer(_, bits) if bits < 32 => Type::Integer("int", 32),
            Type::Float("float") => Type::Float("double"),
            other => other,
        }
    }
}

struct Generator {
    dice: Rng,
    records: Vec<Record>,
    header: String,
    caller: String,
    callee: String,
}

pub fn generate(seed: u64, functions: usize) -> Program {
    let dice = Rng::with_seed(seed);
    let mut generator =
        Generator { dice, records: Vec::new(), header: PRELUDE.into(), caller: String::new(), callee: String::new() };
    (0..RECORDS).for_each(|_| generator.add_record());
    (0..functions).for_each(|number| generator.add_function(number));
    let Generator { header, caller, callee, .. } = generator;
    let calls: String = (0..functions).map(|number| format!("    call{number}();\n")).collect();
    Program { caller: format!("{header}{caller}int main(void) {{\n{calls}}}\n"), callee: header + &callee }
}

impl Generator {
    fn one_in(&mut self, count: u32) -> bool {
        self.dice.u32(..count) == 0
    }

    fn integer(&mut self) -> (&'static str, u32) {
        INTEGERS[self.dice.usize(..INTEGERS.len())]
    }

    fn scalar(&mut self) -> Type {
        match self.dice.u32(..24) {
            0..=9 => {
                let (name, bits) = self.integer();
                Type::Integer(name, bits)
            }
            10..=14 => Type::Float("float"),
            15..=18 => Type::Float("double"),
            19 => Type::Float("long double"),
            20 => Type::Wide,
            21 => Type::Complex(["float", "double", "long double"][self.dice.usize(..3)]),
            _ => Type::Pointer,
        }
    }

    /// A record once in so many times.
    fn any_type(&mut self, rarity: u32) -> Type {
        if !self.records.is_empty() && self.one_in(rarity) {
            Type::Record(self.dice.usize(..self.records.len()))
        } else {
            self.scalar()
        }
    }

    /// Most are small, since the rules are about those of up to 16 bytes.
    fn add_record(&mut self) {
        let is_union = self.one_in(5);
        let count = if self.one_in(6) { self.dice.usize(..7) } else { self.dice.usize(1..4) };
        let mut body = String::new();
        let members = (0..count).map(|number| self.member(number, &mut body)).collect();
        let attribute = match self.dice.u32(..16) {
            0 | 1 => " __attribute__((packed))",
            2 => " __attribute__((aligned(16)))",
            _ => "",
        };
        let keyword = if is_union { "union" } else { "struct" };
        writeln!(self.header, "typedef {keyword}{attribute} {{{body} }} record{};", self.records.len()).unwrap();
        self.records.push(Record { is_union, members });
    }

    fn member(&mut self, number: usize, body: &mut String) -> Member {
        if self.one_in(6) {
            let (name, most) = self.integer();
            let bits = self.dice.u32(1..=most);
            if self.one_in(4) {
                write!(body, " unsigned : {};", self.dice.u32(1..32)).unwrap();
            }
            write!(body, " {name} m{number} : {bits};").unwrap();
            return Member { kind: Type::Integer(name, bits), length: None };
        }
        let kind = self.any_type(7);
        let length = self.one_in(6).then(|| self.dice.usize(1..4));
        let brackets = length.map_or(String::new(), |length| format!("[{length}]"));
        write!(body, " {} m{number}{brackets};", kind.name()).unwrap();
        Member { kind, length }
    }

    fn float(&mut self, name: &str) -> String {
        format!("({name})({}.0L / 7)", self.dice.i32(..))
    }

    fn constant(&mut self, kind: Type) -> String {
        match kind {
            Type::Integer(name, bits) if name.starts_with("unsigned") || name == "_Bool" => {
                format!("{}UL", self.dice.u64(..) >> (64 - bits))
            }
            Type::Integer(_, bits) => format!("{}L", self.dice.i64(-i64::MAX..) >> (64 - bits)),
            Type::Wide => format!("((__int128){}L << 64 | {}UL)", self.dice.i64(0..), self.dice.u64(..)),
            Type::Float(name) => self.float(name),
            _ => format!("(void *){}UL", self.dice.u64(..)),
        }
    }

    fn collect_leaves(&mut self, kind: Type, path: String, leaves: &mut Vec<Leaf>) {
        let Type::Record(number) = kind else {
            let constant = match kind {
                Type::Complex(part) => format!("__builtin_complex({}, {})", self.float(part), self.float(part)),
                _ => self.constant(kind),
            };
            return leaves.push(Leaf { path, constant });
        };
        let count = self.records[number].members.len();
        let chosen = (self.records[number].is_union && count > 0).then(|| self.dice.usize(..count));
        for index in chosen.map_or(0..count, |index| index..index + 1) {
            let Member { kind, length } = self.records[number].members[index];
            match length {
                None => self.collect_leaves(kind, format!("{path}.m{index}"), leaves),
                Some(length) => {
                    (0..length).for_each(|at| self.collect_leaves(kind, format!("{path}.m{index}[{at}]"), leaves));
                }
            }
        }
    }

    fn value(&mut self, name: String, kind: Type) -> Value {
        let mut leaves = Vec::new();
        self.collect_leaves(kind, String::new(), &mut leaves);
        Value { name, kind, leaves }
    }

    fn add_function(&mut self, number: usize) {
        let count = if self.one_in(2) { self.dice.usize(1..6) } else { self.dice.usize(6..18) };
        let named = if self.one_in(3) { self.dice.usize(1..=count) } else { usize::MAX };
        let mut arguments = Vec::new();
        for index in 0..count {
            // `va_start` may not name a parameter that is promoted.
            let kind = self.any_type(3);
            arguments.push(self.value(format!("a{index}"), if index + 1 >= named { kind.promoted() } else { kind }));
        }
        let kind = self.any_type(2);
        let result = self.value("result".into(), kind);

        let declare = |value: &Value| format!("{} {}", value.kind.name(), value.name);
        let mut parameters: Vec<_> = arguments.iter().take(named).map(declare).collect();
        parameters.extend((named <= count).then(|| "...".into()));
        let head = format!("{} f{number}({})", result.kind.name(), parameters.join(", "));
        writeln!(self.header, "{head};").unwrap();
        self.add_callee(&head, &arguments, named, &result);
        self.add_caller(number, &arguments, &result);
    }

    fn add_callee(&mut self, head: &str, arguments: &[Value], named: usize, result: &Value) {
        let checks_alignment = self.one_in(4);
        let out = &mut self.callee;
        writeln!(out, "{head} {{").unwrap();
        if checks_alignment {
            out.push_str("    CHECK((unsigned long)__builtin_frame_address(0) % 16 == 0);\n");
        }
        if named <= arguments.len() {
            writeln!(out, "    va_list rest;\n    va_start(rest, a{});", named - 1).unwrap();
            for Value { name, kind, .. } in &arguments[named..] {
                writeln!(out, "    {0} {name} = va_arg(rest, {0});", kind.name()).unwrap();
            }
            out.push_str("    va_end(rest);\n");
        }
        out.extend(arguments.iter().map(Value::checks));
        out.extend(arguments.iter().filter(|value| matches!(value.kind, Type::Record(_))).map(Value::overwriting));
        writeln!(out, "{}    return result;\n}}", result.definition()).unwrap();
    }

    /// An optimising compiler keeps the six numbers in the registers that the callee must give back.
    fn add_caller(&mut self, number: usize, arguments: &[Value], result: &Value) {
        let callee = if self.one_in(4) { "pointer".into() } else { format!("f{number}") };
        let names: Vec<_> = arguments.iter().map(|value| value.name.as_str()).collect();
        let out = &mut self.caller;
        writeln!(out, "void call{number}(void) {{\n    __typeof__(f{number}) *volatile pointer = f{number};").unwrap();
        out.push_str("    static volatile long kept[6] = {11, 22, 33, 44, 55, 66};\n");
        out.extend((0..6).map(|index| format!("    long kept{index} = kept[{index}];\n")));
        out.extend(arguments.iter().map(Value::definition));
        writeln!(out, "    {} result = {callee}({});", result.kind.name(), names.join(", ")).unwrap();
        out.extend((0..6).map(|index| format!("    CHECK(kept{index} == kept[{index}]);\n")));
        out.push_str(&result.checks());
        out.extend(arguments.iter().filter(|value| matches!(value.kind, Type::Record(_))).map(Value::checks));
        out.push_str("}\n");
    }
}
