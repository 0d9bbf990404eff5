//! Makes a valid Moth program from a seed. It has one meaning, ends soon, and prints what it computed.
//!
//! The meaning stays defined when the shrinker takes parts away, because of three rules. Memory is freed only at the
//! end of the line that made it. A pointer or slice is only ever given the address of something declared before it. A
//! `List` is local, is never pointed into, and grows only in a statement of its own.

mod expressions;
mod idioms;
mod kernels;
mod loops;
mod memory;
mod places;
mod statements;
mod types;

use fastrand::Rng;

use types::{Enum, INTEGERS, Integer, Struct, Type};

/// Roughly how many statements one call of a function may run.
const WORK_LIMIT: usize = 20_000;

const SUPPORT: &str = "struct Pair[A, B] { first: A, second: B }
struct Node[T] { value: T, items: []T, next: *Node[T] }
fn link[T](value: T, items: []T, next: *Node[T]) -> *Node[T] { box(Node { value, items, next }) }
let digest: u64;
fn mix(value: u64) { digest = (digest ^ value) * 0x100000001b3 + (digest >> 29); }
fn same[T](value: T) -> T { value }
fn pick[T](first: bool, a: T, b: T) -> T { if first { a } else { b } }
fn exchange[T](place: *T, value: T) -> T { let old = *place; *place = value; old }
fn total[T](items: []T) -> T { let sum: T; for item in items { sum += item; } sum }
";

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Core,
    /// With floats, closures, `defer` and `by`.
    Full,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: Type,
    /// A counter that ends a loop or a recursion is not, and neither is a closure's copy.
    writable: bool,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<Type>,
    result: Type,
    /// If so, it has one more parameter, first: how deep it may still go.
    recursive: bool,
    work: usize,
}

struct Generator {
    random: Rng,
    dialect: Dialect,
    text: String,
    /// Declarations that a statement needs, which follow `main`.
    appendix: String,
    forgery: memory::Forgery,
    /// Most programs are one function, with few globals and a bare `main`. Those cost a third as much to try.
    is_small: bool,
    indent: usize,
    names: usize,
    /// The few integer types that most of this program's values have, so that they meet.
    favourites: Vec<Integer>,
    /// Of 1,000 operations that could trap, how many are left unguarded.
    risk: u32,
    structs: Vec<Struct>,
    enums: Vec<Enum>,
    functions: Vec<Function>,
    /// What is visible here, in the order of declaration: the globals, and then the locals.
    variables: Vec<Variable>,
    globals: usize,
    /// The result of the function that is being written, and the work that it does so far.
    result: Option<Type>,
    work: usize,
    /// How often the code here runs in one call, and whether it lies in a loop.
    repeats: usize,
    in_loop: bool,
}

pub fn program(seed: u64, dialect: Dialect) -> String {
    let mut random = Rng::with_seed(seed);
    let mut generator = Generator {
        favourites: (0..random.usize(1..=3)).map(|_| INTEGERS[random.usize(..INTEGERS.len())]).collect(),
        risk: [0, 0, 0, 5, 30][random.usize(..5)],
        forgery: memory::FORGERIES[random.usize(..memory::FORGERIES.len())],
        is_small: random.u32(..5) > 0,
        random,
        dialect,
        text: [SUPPORT, memory::SUPPORT].concat(),
        appendix: String::new(),
        indent: 0,
        names: 0,
        structs: Vec::new(),
        enums: Vec::new(),
        functions: Vec::new(),
        variables: Vec::new(),
        globals: 0,
        result: None,
        work: 0,
        repeats: 1,
        in_loop: false,
    };
    generator.declare_types();
    generator.declare_globals();
    for _ in 0..if generator.is_small { 1 } else { generator.random.usize(2..=5) } {
        generator.function();
    }
    generator.main();
    generator.text + &generator.appendix
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.random.u32(..100) < percent
    }

    fn takes_risk(&mut self) -> bool {
        self.random.u32(..1000) < self.risk
    }

    fn is_full(&self) -> bool {
        self.dialect == Dialect::Full
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.usize(..options.len())].clone()
    }

    fn pick_any<T: Clone>(&mut self, options: &[T]) -> Option<T> {
        (!options.is_empty()).then(|| self.pick(options))
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, text: impl AsRef<str>) {
        self.work += self.repeats;
        self.text += &format!("{}{}\n", "    ".repeat(self.indent), text.as_ref());
    }

    /// Writes `head {`, the contents and `}`. What the contents declare is forgotten afterwards.
    fn braces(&mut self, head: impl AsRef<str>, contents: impl FnOnce(&mut Self)) {
        let visible = self.variables.len();
        self.line(format!("{} {{", head.as_ref()).trim_start());
        self.indent += 1;
        contents(self);
        self.indent -= 1;
        self.line("}");
        self.variables.truncate(visible);
    }

    fn declare(&mut self, name: &str, ty: Type, writable: bool) {
        self.variables.push(Variable { name: name.into(), ty, writable });
    }

    fn declare_globals(&mut self) {
        let mut types: Vec<Type> =
            (0..if self.is_small { 1 } else { self.random.usize(2..6) }).map(|_| self.value_type(2)).collect();
        for integer in self.favourites.clone() {
            types.push(Type::Integer(integer));
            for _ in 0..if self.is_small { 1 } else { 2 } {
                types.push(Type::Array(self.pick(&[4, 7, 16, 17, 33, 64, 67]), Type::Integer(integer).into()));
            }
        }
        for ty in types {
            let (name, value) = (self.name("g"), self.constant(&ty));
            self.line(format!("let {name}: {ty} = {value};"));
            self.declare(&name, ty, true);
        }
        self.globals = self.variables.len();
    }

    fn function(&mut self) {
        let count = if self.chance(15) { self.random.usize(6..14) } else { self.random.usize(0..5) };
        let mut function = Function {
            name: self.name("fun"),
            parameters: (0..count).map(|_| self.variable_type()).collect(),
            result: self.value_type(2),
            recursive: self.chance(30),
            work: 0,
        };
        let mut parameters: Vec<_> = function.parameters.iter().map(|ty| (self.name("p"), ty.clone())).collect();
        if function.recursive {
            parameters.insert(0, ("depth".into(), types::INT));
        }
        let list: Vec<_> = parameters.iter().map(|(name, ty)| format!("{name}: {ty}")).collect();
        (self.result, self.work) = (Some(function.result.clone()), 0);
        self.repeats = if function.recursive { expressions::RECURSIVE_CALLS } else { 1 };
        self.braces(format!("fn {}({}) -> {}", function.name, list.join(", "), function.result), |this| {
            for (name, ty) in parameters {
                this.declare(&name, ty, name != "depth");
            }
            if function.recursive {
                let value = this.expression(&function.result, 1);
                this.line(format!("if depth <= 0 {{ return {value}; }}"));
            }
            let count = this.pick(if this.is_small { &[0, 1, 2, 3] } else { &[0, 1, 2, 4, 6, 9] });
            if this.is_small {
                this.idiom(2);
            }
            this.statements(count, 3);
            let value =
                if function.recursive { this.recursion(&function) } else { this.expression(&function.result, 3) };
            this.line(format!("return {value};"));
        });
        function.work = self.work;
        self.functions.push(function);
    }

    /// A function that is called in loops counts as hot, and gets passes that others do not.
    fn call_in_loops(&mut self, function: &Function, loops: u32) {
        if loops > 0 {
            return self.repeat("for _ in 0..=digest & 1".into(), 2, |this| this.call_in_loops(function, loops - 1));
        }
        let call = self.call(function, 2);
        let name = self.bind(function.result.clone(), call);
        self.observe(&name, &function.result);
    }

    fn main(&mut self) {
        (self.result, self.work, self.repeats) = (None, 0, 1);
        self.braces("fn main() -> int", |this| {
            this.statements(if this.is_small { 0 } else { 6 }, 3);
            // A function with two callers is less likely to vanish by inlining.
            for function in this.functions.clone() {
                for _ in 0..if this.is_small { 1 } else { this.random.usize(1..=2) } {
                    let loops = this.random.u32(..3);
                    this.call_in_loops(&function, loops);
                }
                this.line("println(\"{}\", digest);");
            }
            this.observe_from(0);
            this.line("println(\"{}\", digest);");
            this.line("return (digest % 100) as int;");
        });
    }
}
