//! Seeded edits of real binaries and containers. `MOTH_FUZZ_RUNS` sets how many each test tries.

use super::architectures::COMPILERS;
use super::containers::{DEBIAN_PACKAGE, FORMATS, OCI_IMAGE, pack};
use super::*;
use crate::Span;
use fastrand::Rng;
use moth_report::Report;
use std::sync::LazyLock;

static SAMPLES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut samples = vec![tiny_program(b"\x31\xc0", ["main.moth:3:5", "hello"]), go_object(&"a".repeat(41), "code")];
    for (compiler, flags) in [("gcc", "-O2"), ("gcc", "-s -fno-pie -no-pie"), ("gcc", "-O2 -g -c"), ("tcc", "")] {
        if is_installed(compiler) {
            samples.push(build(&format!("{compiler} {flags} source.c"), &program(4, "")));
        }
    }
    for compiler in COMPILERS.into_iter().filter(|compiler| is_installed(compiler)) {
        let [linked, object] = ["-O2 -z max-page-size=4096", "-O2 -c"]
            .map(|flags| build(&format!("{compiler} {flags} source.c"), &program(4, "")));
        samples.extend([without_sections(&linked), linked, object]);
    }
    if is_installed("gcc") {
        samples.push(build("gcc -m32 -c source.c", "void f(void), (*p)(void) = f; void g(void) { f(); p(); }"));
    }
    samples.extend(samples.get(2).map(|file| without_sections(file)));
    samples
});

/// Runs `test` on a sample and a copy of it, once for each seed.
fn for_each_seed(samples: &[Vec<u8>], test: fn(&mut Rng, &[u8], Vec<u8>)) {
    let runs = std::env::var("MOTH_FUZZ_RUNS").map_or(200, |runs| runs.parse().unwrap());
    let fails = |&seed: &u64| {
        let sample = &samples[seed as usize % samples.len()];
        std::panic::catch_unwind(|| test(&mut Rng::with_seed(seed), sample, sample.clone())).is_err()
    };
    assert_eq!(Vec::from_iter((0..runs).filter(fails).take(10)), [0u64; 0], "these seeds fail");
}

/// Mostly near a byte that is not zero, since most of a small executable is padding.
fn somewhere(random: &mut Rng, file: &[u8]) -> usize {
    let tries = [(); 4].map(|()| random.usize(..file.len()));
    tries.into_iter().find(|&at| file[at..].iter().take(8).any(|&byte| byte != 0)).unwrap_or(tries[0])
}

#[test]
fn one_edit_anywhere_is_different_and_pointed_at() {
    for_each_seed(&SAMPLES, |random, a, mut b| {
        let (at, size) = (somewhere(random, a), random.usize(1..=8));
        match random.u8(..4) {
            0 => drop(b.splice(at..at, std::iter::repeat_with(|| random.u8(..)).take(size))),
            1 => drop(b.drain(at..a.len().min(at + size))),
            _ => b[at] ^= random.u8(1..),
        }
        // Among equal bytes, an insertion shows only where they end.
        let place = a.iter().zip(&b).take_while(|(a, b)| a == b).count();
        let found = compare(a, &b);
        assert!(found.to_string().contains(&format!("offset {place:#x} ({place})")), "{found}");

        let hunks = found.changes.iter().chain(&found.tables).flat_map(|change| &change.hunks);
        let is_near = |span: Span| (span.offset.saturating_sub(16)..span.offset + span.size + 16).contains(&place);
        assert!(hunks.flat_map(|hunk| [hunk.a, hunk.b]).flatten().any(is_near), "{place:#x}: {found}");
    });
}

#[test]
fn damaged_files_still_get_a_whole_report() {
    for_each_seed(&SAMPLES, |random, sample, mut a| {
        let mut b = a.clone();
        for _ in 0..random.usize(1..12) {
            // The headers lie at the two ends.
            let at = match random.u8(..3) {
                0 => random.usize(..800.min(sample.len())),
                1 => sample.len() - random.usize(1..2400.min(sample.len())),
                _ => somewhere(random, sample),
            };
            let extremes = [0, 1, 0x40, 0xffff, sample.len() as u64, 1 << 31, 1 << 39, 1 << 63, !0 - 7, !0];
            let value = if random.bool() { random.u64(..) } else { extremes[random.usize(..extremes.len())] };
            let size = 1 << random.u8(..4);
            let field = at / size * size..sample.len().min(at / size * size + size);
            for file in [&mut a, &mut b].into_iter().skip(random.usize(..2)) {
                file[field.clone()].copy_from_slice(&value.to_le_bytes()[..field.len()]);
            }
        }
        b[somewhere(random, sample)] ^= 0x55;
        b.truncate(if random.u8(..8) == 0 { random.usize(..sample.len()) } else { sample.len() });
        if a != b {
            let report = Report::of_diff(if random.bool() { compare(&a, &b) } else { compare(&b, &a) });
            assert!(!report.to_string().contains(|letter: char| letter.is_control() && letter != '\n'));
            if random.u8(..16) == 0 {
                assert!(report.to_html().unwrap().contains("Different"));
                assert_eq!(
                    Report::from_json(report.to_json().unwrap().as_bytes()).unwrap().to_string(),
                    report.to_string()
                );
            }
        }
    });
}

static CONTAINERS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let formats = FORMATS.into_iter().chain([("dpkg-deb", DEBIAN_PACKAGE), ("gzip", OCI_IMAGE)]);
    let installed = formats.filter(|format| is_installed(format.0));
    installed.map(|format| pack(format.1, b"", "head -c 200 program >short; mv short program")).collect()
});

#[test]
fn no_edit_of_a_container_is_lost_or_taken_for_repacking_if_the_content_changed() {
    for_each_seed(&CONTAINERS, |random, a, mut b| {
        for _ in 0..random.usize(1..4) {
            let at = somewhere(random, &b);
            let field = at..b.len().min(at + random.usize(1..=8));
            match random.u8(..8) {
                0 => drop(b.splice(at..at, std::iter::repeat_with(|| random.u8(..)).take(field.len()))),
                1 => drop(b.drain(field)),
                2 => b.truncate(at.max(30)),
                3 => b[field].fill([0, b'0', b'7', b'9', b' ', 0xff][random.usize(..6)]),
                _ => b[at] ^= 1 << random.u8(..8),
            }
            // An edit of a tar header gets no further unless its checksum is mended.
            if let Some(header) = b.chunks_exact_mut(512).nth(at / 512).filter(|block| &block[257..262] == b"ustar") {
                header[148..156].fill(b' ');
                let sum = format!("{:06o}\0", header.iter().map(|&byte| u32::from(byte)).sum::<u32>());
                header[148..155].copy_from_slice(sum.as_bytes());
            }
        }
        if a == b {
            return;
        }
        let found = if random.bool() { compare(a, &b) } else { compare(&b, a) };
        assert!(!(found.changes.is_empty() && found.files.is_empty() && found.causes.is_empty()), "{found}");
        let holds_notes = |file: &[u8]| {
            let text: String = (1..=50).map(|line| format!("{line}\n")).collect();
            memchr::memmem::find(file, text.as_bytes()).is_some()
        };
        assert!(!found.is_only_repacked() || holds_notes(a) == holds_notes(&b), "{found}");
        assert!(!found.to_string().contains(|letter: char| letter.is_control() && letter != '\n'));
    });
}
