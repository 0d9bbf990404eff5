//! Mistakes with memory: each is refused with a hint, or traps with its numbers, and each sound look-alike is accepted.

use moth_tests::{LEVELS, Scratch, assert_none};

const DECLARATIONS: &str = r#"
import "std/io" { Writer };
import "std/map" { Map };
import "std/strings";
pub struct Node { value: int, next: *Node, name: str }
pub struct Bag { count: int, items: List[int], others: List[int] }
pub let kept: *int;
pub fn risky() -> Result[int, str] { .Err("no") }
pub fn use(_: *Node) {}
pub fn eat(list: List[int]) { list.free(); }
pub fn add(list: *List[int]) { list.push(list.len); }
pub fn renew(list: *List[int]) { list.pop(); list.push(1); }
pub fn spend(list: *List[int]) { list.push(1); eat(*list); }
pub fn Bag.add(self: *Bag, n: int) { self.count += 1; self.items.push(n); }
pub fn Bag.renew(self: *Bag) { self.shrink(); self.items.push(1); }
pub fn Bag.shrink(self: *Bag) { self.items.pop(); }
pub fn imports(_: Writer, _: Map[int, int]) { strings.trim(""); io.reader(0); }
"#;

/// Checks one function a line, and gives the lines that are not treated as wanted: `None` for no diagnostic at all.
fn misjudged(functions: &str, wanted: Option<&str>) -> Vec<String> {
    let functions: Vec<_> = functions.trim().lines().map(str::trim).collect();
    let text: String = functions.iter().enumerate().map(|(index, rest)| format!("pub fn f{index}{rest}\n")).collect();
    let scratch = Scratch::new();
    scratch.write("main.moth", format!("{text}{DECLARATIONS}fn main() {{}}"));
    let said = scratch.shell("moth build -O0 main.moth").stderr;
    let is_misjudged = |line: usize| {
        let about = said.split("\n\n").find(|part| part.starts_with(&format!("main.moth:{line}:")));
        match (about, wanted) {
            (Some(about), Some(wanted)) => !about.contains(wanted) || !about.contains("hint: "),
            (about, wanted) => about.is_some() != wanted.is_some(),
        }
    };
    (1..).zip(functions).filter(|(line, _)| is_misjudged(*line)).map(|(_, text)| format!("{text}\n{said}")).collect()
}

#[test]
fn a_bounds_trap_gives_the_numbers() {
    let scratch = Scratch::new();
    let start = "import \"std/os\"; let table: [][]int; fn main() { let one = os.arguments().len; let a = [1, 2, 3];
        table = make([][]int, 2); table[0] = make([]int, one + 3); let list: List[int]; list.push(1);";
    for (body, details) in [
        ("print_int(a[5]);", "index is 5, and the length is 3"),
        ("print_int(a[-one]);", "index is -1, and the length is 3"),
        ("print_int(table[one][0]);", "index is 0, and the length is 0"),
        ("for i in 0..9 { table[one - 1][2 * i + 1] = i; }", "index is 5, and the length is 4"),
        ("print_int(table[0][one..one << 40].len);", "end is 1099511627776, and the length is 4"),
        ("print_int(table[0][one + 2..one].len);", "start is 3, and the end is 1"),
        ("list.remove(7);", "index is 7, and the length is 1"),
    ] {
        scratch.write("a.moth", format!("{start} {body} }}"));
        for level in LEVELS {
            scratch.shell(&format!("moth run {level} a.moth")).refusal(101, &[&format!("of bounds: the {details}\n")]);
        }
    }
}

#[test]
fn what_points_at_a_local_may_not_leave() {
    let functions = r#"
        (n: int) -> *int { &n }
        (node: Node) -> *int { return &node.value; }
        () -> []u8 { let bytes: [8]u8; bytes[1..] }
        () -> str { let bytes: [8]u8; strings.trim(bytes[..] as str) }
        () -> *u8 { let bytes: [8]u8; let view = bytes[..]; &view[2] }
        () -> []int { let n = 1; slice_of(&n, 1) }
        (c: bool, p: *int) -> *int { let n = 1; if c { p } else { &n } }
        (c: bool) -> Option[*int] { let n = 1; while c { return .Some(&n); } .None }
        () -> Node { let last: Node; Node { value: 1, next: &last } }
        () -> Node { let last: Node; let first: Node; first.next = &last; first.value = 2; first }
        () -> *Node { let last: Node; box(Node { next: &last }) }
        () -> *int { let n = 1; let p: *int; p = &n; p }
        () -> fn() -> int { let n = 1; let p = &n; let get = fn() -> int { *p }; get }
        () { let _ = fn() -> *int { let n = 1; &n }; }
        (node: *Node) { let last: Node; node.next = &last; node.value = 1; }
        (out: **int) -> bool { let n = 1; *out = &n; true }
        (all: *List[*int]) { let n = 1; all.push(&n); }
        () { let n = 1; kept = &n; }"#;
    assert_none(&misjudged(functions, Some("points at the local variable")));
}

#[test]
fn a_defer_may_not_free_the_result() {
    let functions = r#"
        () -> str { let text = format("a"); defer free(text); return text[1..]; }
        () -> str { let text = format("a"); let rest = text[1..]; defer { free(text); } rest }
        () -> Result[*Node, str] { let node = new(Node); defer free(node); .Ok(node) }
        (text: str) -> str { defer free(text); if text.len == 0 { return ""; } text }
        () -> *int { let node = new(Node); defer free(node); &node.value }
        () -> List[int] { let list: List[int]; defer list.free(); list.push(1); list }
        () -> []int { let list: List[int]; defer list.free(); for i in 0..3 { list.push(i); } list.items }
        () -> Map[int, int] { let map: Map[int, int]; defer map.free(); map.put(1, 2); map }
        () -> str { let text: strings.Builder; defer text.bytes.free(); text.add("a"); text.text() }"#;
    assert_none(&misjudged(functions, Some("which a `defer` frees")));
}

#[test]
fn a_list_may_not_grow_in_its_own_loop() {
    let functions = r#"
        (list: *List[int]) { for n in list { list.push(*n); } }
        (list: *List[int]) { for n in list.items[1..] { if n > 0 { list.insert(0, n); } } }
        (bag: *Bag) { for n in bag.items { if n > 0 { bag.items.push(n); continue; } break; } }
        (bag: *Bag) { for n in bag.items { if n > 0 { bag.items.push(n); } else { return; } } }
        (bag: *Bag) { for n in &bag.items { while true { bag.items.push(*n); break; } } }
        (list: *List[int]) { for _ in *list { add(list); } }
        () { let list: List[int]; for _ in list { add(&list); } }
        (bag: *Bag) { for n in bag.items { bag.add(n); } }
        () { let bag: Bag; for n in bag.items { bag.add(n); } }
        (all: []List[int], i: int) { for n in all[i] { all[i].append(all[n].items); } }
        () { let text: List[u8]; for byte in text { format_to(&text, "{}", byte); } }"#;
    assert_none(&misjudged(functions, Some("grows inside a loop")));
}

#[test]
fn a_copy_may_not_grow_and_be_lost() {
    let functions = r#"
        (list: List[int]) -> int { list.push(1); list[0] + list.len }
        (list: List[int]) { list.reserve(9); list.resize(list.len + 1); }
        () -> int { let a: List[int]; a.push(1); let b = a; for i in 0..9 { b.push(i); } a[0] }
        (list: List[int]) { add(&list); }
        (bag: Bag) { bag.add(1); }
        (bag: Bag) { bag.items.push(1); }
        (text: List[u8]) { format_to(&text, "a"); }
        (out: Writer) { out.write_line("a"); }
        (out: Writer) { format_to(&out.buffer, "a"); }
        (all: []List[int]) { for list in all { list.push(1); } }
        (bag: *Bag) { let list = bag.items; list.push(1); }
        (found: Option[List[int]]) { if let .Some(list) = found { list.push(1); } }"#;
    assert_none(&misjudged(functions, Some("is a copy, and grows")));
}

#[test]
fn a_result_may_not_be_dropped() {
    let functions = r#"
        () { risky(); }
        () { risky() }
        () { defer risky(); }
        (c: bool) { if c { risky() } else { risky() }; }
        (n: int) { match n { 0 => risky(), _ => {} } }
        (work: fn() -> Result[int, str]) { for _ in 0..2 { work(); } }
        () { let _ = fn() { risky(); }; }"#;
    assert_none(&misjudged(functions, Some("`Result` is dropped")));
}

#[test]
fn a_lost_change_is_warned_of() {
    let functions = r#"
        (all: []Node) { for node in all { node.value += 1; } }
        (all: []Node) { for node in all { if node.value > 0 { node.value = node.value - 1; } } }
        (all: []int) { for n in all { n *= 2; } }
        (node: Node) { node.value = 1; }
        (n: int) { n += 1; }
        (n: int) { n = 1; n *= 2; }
        (n: int) { @decreasing(n) while false { n -= 1; } }
        (all: []int) { for n in all { print_int(n); n = 0; } }
        (found: Option[int]) { if let .Some(n) = found { n += 1; } }
        (all: []Node) { let node = all[0]; node.value = 1; }
        (found: Option[Node]) { if let .Some(node) = found { node.value = 1; } }"#;
    assert_none(&misjudged(functions, Some("warning: this changes only")));
}

#[test]
fn sound_functions_are_left_alone() {
    let functions = r#"
        (node: *Node) -> *Node { let head: Node; let tail = &head; tail.next = node; head.next }
        (node: *Node) -> *Node { let head = Node { next: node }; let at = &head; while at.next != nil { at = at.next; } at }
        (p: *int) -> *int { let n = 1; let q = &n; q = p; q }
        (p: *int) -> *int { let n = 1; let q = &n; swap(&p, &q); q }
        (p: *int, c: bool) -> *int { let n = 1; let q = &n; if c { q = p; } else { q = nil; } q }
        (p: *int) -> *int { let n = 1; let q = &n; while true { if *q == 2 { return q; } q = p; } }
        () -> str { let last: Node; let node = Node { next: &last, name: "a" }; node.name }
        () -> Node { let last: Node; let node = Node { next: &last }; node.next = nil; node }
        () -> *Node { let last: Node; let node = box(Node { next: &last }); node.next = nil; node }
        () -> int { let bytes: [8]u8; bytes[..].len + &bytes as int }
        () -> []u8 { let bytes: [8]u8; bytes[..0] }
        (views: [2][]int) -> *int { &views[0][1] }
        () -> int { let n = 1; let p = &n; let get = fn() -> *int { p }; *get() }
        () -> fn() -> int { let n = 1; let p = &n; let copied = *p; fn() -> int { copied } }
        (node: *Node) { let last: Node; node.next = &last; use(node); }
        (node: *Node) { let last: Node; node.next = &last; node.next = nil; }
        (node: *Node) { let last: Node; defer node.next = nil; node.next = &last; }
        (node: *Node) -> int { let last: Node; node.next = &last; node.next.value }
        () -> str { let text = format("a"); defer free(text); strings.clone(text) }
        () -> str { let text = format("a"); defer free(text); let taken = text; text = ""; taken }
        (c: bool) -> str { let text = format("a"); defer if c { free(text); } text }
        () -> str { let text = format("a"); defer free(text); defer text = ""; text }
        (c: bool) -> str { let text = format("a"); if c { return text; } defer free(text); "" }
        (node: *Node) -> *Node { defer free(node); node.next }
        () -> int { let list: List[int]; defer list.free(); list.push(1); list.len + list[0] }
        () -> List[int] { let list: List[int]; defer list.free(); let taken = list; list = List {}; taken }
        (names: List[str]) -> str { defer names.free(); names[0] }
        (bag: *Bag) { for n in bag.items { bag.others.push(n); } }
        (bag: *Bag) { bag.items.reserve(bag.items.len); for n in bag.items { bag.items.push(n); } }
        (bag: *Bag) { for n in bag.items { let done = n > 0; if done { bag.items.push(n); } if done { break; } } }
        (bag: *Bag) { for n in bag.items { match n { 0 => { bag.items.push(n); return; } _ => {} } } }
        (all: []List[int], i: int) { for n in all[i] { i = n; all[i].push(n); } }
        (list: List[int]) -> []int { list.push(1); list.items }
        (list: List[int], bag: *Bag) { list.push(1); bag.items = list; }
        (list: List[int]) { list.push(1); eat(list); }
        (list: List[int]) -> int { defer list.free(); list.push(1); list.len }
        (list: List[int]) -> int { list = list.clone(); list.push(1); list.len }
        (bag: *Bag) -> int { let list = bag.items; bag.items = List {}; list.push(1); list.len }
        (out: Writer) -> bool { out.write("a"); out.flush().is_ok() }
        () -> Result[int, str] { let _ = risky(); risky()?; risky() }
        (node: Node) -> int { node.value += 1; node.value }
        (node: Node) { for _ in 0..3 { print_int(node.value); node.value += 1; } }
        (node: Node) { defer print_int(node.value); node.value += 1; }
        (node: Node) { let p = &node; node.value = 1; use(p); }
        (all: []Node) { for node in all { node.next.value = 1; } }
        (all: []Node) { for node in &all { node.value = 1; } }
        () -> []int { let none: [0]int; none[..] }
        () -> str { let text = format("a"); defer free(text); if text == "" { return text; } "b" }
        (list: List[int]) -> List[int] { defer list.free(); if list.len > 0 { return list.clone(); } list }
        () { let found = Option.Some(strings.words("a")); if let .Some(list) = found { list.push("b"); } }
        () -> int { let a: List[int]; a.push(1); let b = a; b.push(2); b[0] }
        (list: List[int]) { for _ in list { renew(&list); } }
        (list: List[int]) { spend(&list); }
        (bag: *Bag) { for n in bag.others { bag.add(n); } }
        (bag: *Bag) { for _ in bag.items { bag.renew(); } }
        (bag: Bag) -> Bag { bag.add(1); bag }
        (n: int) { print_int(n); n += 1; }"#;
    assert_none(&misjudged(functions, None));
}
