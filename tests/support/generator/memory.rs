//! Memory that an optimiser may be wrong about: objects that end at an unmapped page, one word that holds pointers of
//! several types, and one number under two types.
//!
//! Each shape is a function of its own, since a fault shows only where the compiler cannot see what it is given.

use super::Generator;
use super::expressions::TOTAL_OPERATORS;
use super::types::Type;

/// One page lies at a fixed address, between two that cannot be touched. `Parcel` and `by_pipe` turn a number into a
/// pointer with no cast that is plain to see.
pub(super) const SUPPORT: &str = "const PAGE = 0x2000_1000;
const PAGE_END = PAGE + 4096;
let is_mapped: bool;
fn protect(access: int) { syscall(10, PAGE, 4096, access); }
fn map_page() { if not is_mapped { syscall(9, PAGE - 4096, 3 * 4096, 0, 0x32, -1, 0); protect(3); is_mapped = true; } }
struct Parcel { address: int, a: int, b: int, c: int, d: int }
fn by_pipe(address: int, to: int) { let ends: [2]i32; syscall(22, &ends as int); \
syscall(1, ends[1] as int, &address as int, 8); syscall(0, ends[0] as int, to, 8); \
syscall(3, ends[0] as int); syscall(3, ends[1] as int); }
";

/// How a program makes pointers from numbers. It keeps to one way, so that no other can give it away.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Forgery {
    None,
    Cast,
    Constant,
    ThroughSlot,
    ThroughKernel,
}

pub(super) const FORGERIES: [Forgery; 6] =
    [Forgery::None, Forgery::None, Forgery::Cast, Forgery::Constant, Forgery::ThroughSlot, Forgery::ThroughKernel];

/// So far from a local or a global, nothing is mapped.
const FAR: u32 = 1 << 27;

impl Generator {
    pub(super) fn hazard(&mut self) {
        let ty = Type::Integer(self.integer_type());
        match self.random.u32(..if self.forgery == Forgery::None { 2 } else { 7 }) {
            0 => self.enum_of_pointers(&ty),
            1 => self.short_slice(&ty),
            2 | 3 => self.short_struct(&ty),
            4 => self.page_that_goes(&ty),
            _ => self.pun(),
        }
    }

    pub(super) fn item(&mut self, text: String) {
        self.appendix += &text;
        self.appendix.push('\n');
    }

    /// A pointer to the fixed page.
    fn forge(&mut self, ty: &str, address: &str) -> String {
        self.line("map_page();");
        let name = self.name("forged");
        match self.forgery {
            Forgery::Constant => {
                self.item(format!("const {name} = ({address}) as *{ty};"));
                return name;
            }
            Forgery::ThroughSlot => self.item(format!(
                "fn {name}(address: int) -> *{ty} {{ let parcel = Parcel {{ address }}; parcel.address as *{ty} }}"
            )),
            Forgery::ThroughKernel => self
                .item(format!("fn {name}(address: int) -> *{ty} {{ let p: *{ty}; by_pipe(address, &p as int); p }}")),
            _ => self.item(format!("fn {name}(address: int) -> *{ty} {{ address as *{ty} }}")),
        }
        format!("{name}({address})")
    }

    /// The address of an object with nothing mapped after it, and how far past it that is sure.
    fn last_object(&mut self, ty: &str) -> (String, u32) {
        if self.forgery != Forgery::None && self.chance(70) {
            return (self.forge(ty, &format!("PAGE_END - size_of({ty})")), self.pick(&[0, 1, 7, 500]));
        }
        let name = self.name("object");
        self.line(format!("let {name}: {ty};"));
        (format!("(&{name})"), FAR)
    }

    /// Calls a function that gives a number, directly or through a value, with each list of arguments.
    pub(super) fn call_hazard(&mut self, function: &str, calls: &[String]) {
        let callee = match self.chance(70) {
            true => format!("[{function}, {function}][(digest & 1) as int]"),
            false => function.to_owned(),
        };
        let calls: String = calls.iter().map(|arguments| format!("mix({callee}({arguments}) as u64); ")).collect();
        self.repeat("for _ in 0..=digest & 1".into(), 8, |this| this.line(calls));
    }

    /// Statements that read `always` for sure, and `guarded` only if `guard` holds. They may use `t` and `n`.
    fn guarded_reads(&mut self, ty: &Type, always: &str, guard: &str, guarded: &str) -> String {
        let operator = self.pick(&TOTAL_OPERATORS);
        let step = match self.random.u32(..6) {
            0 => format!("t {operator}= if {guard} {{ {guarded} }} else {{ {always} }};"),
            1 => format!("if {guard} {{ t = {guarded}; }}"),
            2 => format!("if {guard} {{ {guarded} {operator}= t; }}"),
            3 => format!("if not ({guard}) {{ continue; }} t {operator}= {guarded};"),
            4 => format!("for _ in 0..({guard}) as int {{ t {operator}= {guarded}; }}"),
            _ => format!("if {guard} {{ t {operator}= {guarded}; }}"),
        };
        format!("t += {always}; for i in 0..n {{ t += i as {ty}; {step} }}")
    }

    fn enum_of_pointers(&mut self, ty: &Type) {
        let [small, big, either, global, function] = ["Small", "Big", "Either", "big", "read"].map(|n| self.name(n));
        let (object, gap) = self.last_object(&small);
        let gap = if gap == FAR { FAR } else { gap + 16 };
        self.item(format!("struct {small} {{ id: {ty}, other: {ty} }}"));
        self.item(format!("struct {big} {{ head: {ty}, gap: [{gap}]u8, id: {ty} }}"));
        self.item(format!("enum {either} {{ Small(*{small}), Big(*{big}) }}"));
        let choice = |small: &str, big: &str| format!("match item {{ .Small(s) => s.{small}, .Big(b) => b.{big} }}");
        let body = match self.random.u32(..3) {
            0 => choice("id", "id"),
            1 => format!("let t: {ty}; for i in 0..n {{ t += {} ^ i as {ty}; }} t", choice("other", "id")),
            _ => format!(
                "let t = {}; for i in 0..n {{ t += i as {ty}; if let .Big(b) = item {{ t ^= b.id; }} }} t",
                choice("id", "head")
            ),
        };
        // With nil ruled out for both at once, no check stands before either load.
        let opening = "if (match item { .Small(s) => s as int, .Big(b) => b as int }) == 0 { return 0; }";
        self.item(format!("fn {function}(item: {either}, n: int) -> {ty} {{ {opening} {body} }}"));
        let mut calls = vec![format!("{either}.Small({object}), {}", self.random.u32(..5))];
        if gap != FAR {
            self.item(format!("let {global}: {big};"));
            calls.push(format!("{either}.Big(&{global}), 3"));
        }
        self.call_hazard(&function, &calls);
    }

    fn short_slice(&mut self, ty: &Type) {
        let (object, gap) = self.last_object(&ty.to_string());
        let (function, index) = (self.name("scan"), gap / 8 + 1);
        let element = format!("slice_of(p, count)[{index}]");
        let reads = self.guarded_reads(ty, "*p", &format!("count > {index}"), &element);
        self.item(format!("fn {function}(p: *{ty}, count: int, n: int) -> {ty} {{ let t: {ty}; {reads} t }}"));
        let turns = self.random.u32(..9);
        self.call_hazard(&function, &[format!("{object}, 1, {turns}")]);
    }

    /// A struct of which only the first field is mapped, or only the last.
    fn short_struct(&mut self, ty: &Type) {
        let (long, function, gap) = (self.name("Long"), self.name("peek"), self.pick(&[0, 0, 8, 100]));
        self.item(format!("struct {long} {{ head: {ty}, gap: [{gap}]{ty}, tail: {ty} }}"));
        let (address, there, missing) = match self.random.bool() {
            true => (format!("PAGE_END - size_of({ty})"), "p.head", "p.tail"),
            false => (format!("PAGE + size_of({ty}) - size_of({long})"), "p.tail", "p.head"),
        };
        let reads = self.guarded_reads(ty, there, "is_whole", missing);
        self.item(format!("fn {function}(p: *{long}, is_whole: bool, n: int) -> {ty} {{ let t: {ty}; {reads} t }}"));
        let (short, whole) = (self.forge(&long, &address), self.forge(&long, "PAGE + 64"));
        self.call_hazard(&function, &[format!("{short}, false, 5"), format!("{whole}, true, 4")]);
    }

    /// An object that was read, and is then out of reach for a while.
    fn page_that_goes(&mut self, ty: &Type) {
        let (function, object) = (self.name("outlive"), self.forge(&ty.to_string(), "PAGE + 128"));
        let reads = self.guarded_reads(ty, "1", "is_there", "*p");
        let body = match self.random.bool() {
            true => format!("if not is_there {{ protect(0); }} {reads}"),
            false => format!("for _ in 0..n {{ {reads} if not is_there {{ protect(0); }} }}"),
        };
        self.item(format!(
            "fn {function}(p: *{ty}, is_there: bool, n: int) -> {ty} {{ let t = *p; {body} protect(3); t }}"
        ));
        self.call_hazard(&function, &[format!("{object}, false, 3"), format!("{object}, true, 2")]);
    }

    /// Two numbers of any types that may overlap. A float is only written, as the bits of a NaN are left open.
    fn pun(&mut self) {
        let (function, read, written) = (self.name("pun"), Type::Integer(self.integer_type()), self.number_type());
        let mut steps = String::new();
        for _ in 0..self.random.u32(2..6) {
            steps += &match self.random.u32(..4) {
                0 => format!("*a = t as {read}; "),
                1 => "*a += 3; ".to_owned(),
                _ => format!("*b = (t & 127) as {written}; t = t * 31 + *a as int; "),
            };
        }
        let body = if self.random.bool() { format!("for _ in 0..n {{ {steps}}}") } else { steps };
        self.item(format!(
            "fn {function}(a: *{read}, b: *{written}, n: int) -> int {{ let t = n + *a as int; {body} t }}"
        ));
        let offset = self.pick(&[0, 0, 0, 8]);
        let a = self.forge(&read.to_string(), "PAGE + 256");
        let b = self.forge(&written.to_string(), &format!("PAGE + 256 + {offset}"));
        self.call_hazard(&function, &[format!("{a}, {b}, 3")]);
    }
}
