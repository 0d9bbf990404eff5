//! GNU's assembler is the judge of the decoder: what it makes of our words must be the instruction that we read.

use super::{disassembly::disassemble, encoding::*};
use crate::tests::is_installed;
use std::process::Command;

const ASSEMBLER: &str = "riscv64-linux-gnu-as";

fn assemble(option: &str, codes: &[u32]) -> Vec<u8> {
    let line = |&code: &u32| match (disassemble(code).unwrap(), code & 0x7f) {
        (text, JAL | BRANCH) => {
            text.rsplit_once(' ').map(|(head, distance)| format!("{head} .+({distance})\n")).unwrap()
        }
        (text, _) => text + "\n",
    };
    let folder = tempfile::tempdir().unwrap();
    let source = format!(".option norelax\n.option {option}\n") + &String::from_iter(codes.iter().map(line));
    std::fs::write(folder.path().join("a.s"), source).unwrap();
    let script = format!("{ASSEMBLER} -march=rv64gc a.s && riscv64-linux-gnu-objcopy -O binary -j .text a.out text");
    let output = Command::new("sh").args(["-c", &script]).current_dir(&folder).output().unwrap();
    assert!(output.status.success(), "{:.2000}", String::from_utf8_lossy(&output.stderr));
    std::fs::read(folder.path().join("text")).unwrap()
}

#[test]
fn full_instructions_assemble_to_themselves() {
    if !is_installed(ASSEMBLER) {
        return;
    }
    let mut random = fastrand::Rng::with_seed(1);
    // Clearing fields at random reaches the instructions that need them to be zero.
    let codes = std::iter::repeat_with(|| random.u32(..) & !random.choice([0, 0xbc00_0000, 0x01e0_6000]).unwrap() | 3);
    // The assembler takes no empty fence, and no rounding for a conversion that is exact.
    let is_accepted = |text: String| !["fence", "fcvt.d.s", "fcvt.d.w"].iter().any(|name| text.starts_with(name));
    let codes = Vec::from_iter(codes.take(40_000).filter(|&code| disassemble(code).is_some_and(is_accepted)));
    assert!(codes.len() > 10_000);
    for (code, made) in codes.iter().zip(assemble("norvc", &codes).chunks(4)) {
        assert_eq!(code.to_le_bytes(), made, "{:?}", disassemble(*code));
    }
}

#[test]
fn compressed_instructions_assemble_to_themselves() {
    if !is_installed(ASSEMBLER) {
        return;
    }
    let pairs = Vec::from_iter((0..=0xffff).step_by(5).filter_map(|short| Some((short, expand(short)?))));
    let made = assemble("rvc", &Vec::from_iter(pairs.iter().map(|pair| pair.1)));
    let (mut rest, mut compressed) = (&made[..], 0);
    for &(short, full) in &pairs {
        let size = if rest[0] & 3 == 3 { 4 } else { 2 };
        // It leaves hints and a few spellings long, and a few instructions have two short forms.
        if size == 2 {
            let other = u32::from(u16::from_le_bytes([rest[0], rest[1]]));
            assert!(
                other == short || expand(other) == Some(full) || full & 0x707f == IMMEDIATE && full >> 20 == 0,
                "{short:#x}"
            );
            compressed += usize::from(other == short);
        }
        rest = &rest[size..];
    }
    assert!(compressed * 10 > pairs.len() * 8, "{compressed} of {}", pairs.len());
}
