//! Tests of whole comparisons, and the programs that they compare.

mod architectures;
mod bytes;
mod containers;
mod edits;
mod folders;
mod linkage;
mod members;
mod moves;
mod objects;
mod programs;
mod reports;

use super::{Action, Comparison, Kind, compare_bytes};
use moth_report::Verdict;
use std::process::Command;

/// Compares two files that must differ, and checks that the account of each holds every byte once.
pub fn compare(a: &[u8], b: &[u8]) -> Comparison {
    let found = compare_bytes("a", a, "b", b);
    assert_eq!(found.verdict, Verdict::Different);
    assert_eq!([found.a.size, found.b.size], [a.len() as u64, b.len() as u64]);
    assert_accounted_for(&found);
    found
}

fn assert_accounted_for(found: &Comparison) {
    let totals = Vec::from_iter(found.maps.iter().map(|map| map.bytes.total() as u64));
    assert_eq!(totals, [found.a.size, found.b.size], "{found}");
    found.files.iter().for_each(assert_accounted_for);
}

fn names(found: &Comparison, kind: Kind, action: Action) -> Vec<&str> {
    let changes = found.changes.iter().filter(|change| (change.kind, change.action) == (kind, action));
    changes.map(|change| change.name.as_str()).collect()
}

fn causes(found: &Comparison) -> Vec<&str> {
    found.causes.iter().map(|cause| cause.name.as_str()).collect()
}

pub fn is_installed(program: &str) -> bool {
    let found = Command::new("sh").args(["-c", "command -v \"$0\"", program]).output().unwrap().status.success();
    if !found {
        eprintln!("skipped: {program} is not installed");
    }
    found
}

/// Runs a command that makes `a.out` or `source.o` from `source.c`.
fn build(command: &str, source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("source.c"), source).unwrap();
    let output = Command::new("sh").args(["-c", command]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{command}: {}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join("a.out")).or_else(|_| std::fs::read(folder.path().join("source.o"))).unwrap()
}

/// A C program with loops, strings, jump tables and a table of pointers. `extra` starts its middle function.
fn program(functions: usize, extra: &str) -> String {
    let mut source = "#include <stdio.h>\nint total, counts[64]; static int weights[] = {3, 1, 4, 1, 5};\n".to_owned();
    for n in 0..functions {
        let body = match n % 4 {
            0 => format!("for (int i = 0; i < x; i++) total += counts[i * {n} & 63] ^ weights[i % 5]++;"),
            1 => format!("if (x == {n}) printf(\"message {n} %d\", x);"),
            2 => format!(
                "switch (x & 7) {{ case 0: total += {n}; break; case 1: x *= 7; break; case 2: puts(\"two\"); break;
                 case 3: x ^= total; break; case 4: counts[3]++; break; case 5: x -= {n}; }}"
            ),
            _ => "total++;".to_owned(),
        };
        let extra = if n == functions / 2 { extra } else { "" };
        let next = n.checked_sub(1).map_or("x".to_owned(), |previous| format!("f{previous}(x + 1) + x"));
        source += &format!("__attribute__((noinline)) int f{n}(int x) {{ {extra} {body} return {next}; }}\n");
    }
    let (middle, last) = (functions / 2, functions - 1);
    source += &format!("int (*table[])(int) = {{f1, f{middle}, f{last}}};\n");
    source + "int main(int n, char **v) { return table[n % 3](n); }\n"
}

/// The file as `sstrip` leaves it: only what is loaded.
fn without_sections(file: &[u8]) -> Vec<u8> {
    let segments = goblin::elf::Elf::parse(file).unwrap().program_headers;
    let mut file = file[..segments.iter().map(|segment| segment.file_range().end).max().unwrap()].to_vec();
    file[40..48].fill(0);
    file[60..64].fill(0);
    file
}

/// A whole executable with no sections and no compiler behind it: code at 0x401000, and constants at 0x402000.
pub fn tiny_executable(code: &[u8], constants: &[u8]) -> Vec<u8> {
    let mut file = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x3e\0\x01\0\0\0".to_vec();
    file.extend([0x40_1000u64, 64, 0].map(u64::to_le_bytes).as_flattened());
    file.extend([0u16, 0, 64, 56, 2, 64, 0, 0].map(u16::to_le_bytes).as_flattened());
    for (flags, offset, size) in [(5, 0x1000, code.len() as u64), (4, 0x2000, constants.len() as u64)] {
        let address = 0x40_0000 + offset;
        file.extend(
            [flags << 32 | 1, offset, address, address, size, size, 0x1000].map(u64::to_le_bytes).as_flattened(),
        );
    }
    for (offset, bytes) in [(0x1000, code), (0x2000, constants)] {
        file.resize(offset, 0);
        file.extend(bytes);
    }
    file
}

fn go_object(build_id: &str, body: &str) -> Vec<u8> {
    format!("go object linux amd64 go1.19.8\nbuild id \"{build_id}\"\n\n\n!\n\0go118ld{body}").into_bytes()
}

/// Three functions and their strings. The second function runs `extra` first.
pub fn tiny_program(extra: &[u8], strings: [&str; 2]) -> Vec<u8> {
    let relative = |opcode: &[u8], at: usize, target: usize| {
        [opcode, &(target as i32 - (at + opcode.len() + 4) as i32).to_le_bytes()].concat()
    };
    let (second, third) = (11, 19 + extra.len());
    let code = [
        &relative(b"\xe8", 0, second)[..],
        &relative(b"\xe8", 5, third),
        b"\xc3",
        extra,
        &relative(b"\x48\x8d\x3d", second + extra.len(), 0x1000),
        b"\xc3",
        &relative(b"\x48\x8d\x35", third, 0x1001 + strings[0].len()),
        b"\xc3",
    ];
    tiny_executable(&code.concat(), format!("{}\0{}\0", strings[0], strings[1]).as_bytes())
}
