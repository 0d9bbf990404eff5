use super::*;

fn source() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn messages(checked: Checked) -> Vec<String> {
    checked.faults.iter().map(|fault| format!("{}: {}", fault.line, fault.message)).collect()
}

#[test]
fn the_seed_tells_the_truth() {
    let findings = check(source()).unwrap();
    assert!(findings.are_clean(), "{findings}");
    let paths: Vec<_> = findings.0.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(paths, ["seed/hex0.hex0", "seed/hex1.hex0", "seed/seedc/machine.word", "seed/wordc.hex1"]);
}

#[test]
fn it_reads_the_same_programs_as_the_ladder_builds() {
    let folder = tempfile::tempdir().unwrap();
    let climb = std::process::Command::new("sh").arg(source().join("seed/build.sh")).arg(folder.path()).output();
    assert!(climb.unwrap().status.success());
    let programs: Vec<_> = check(source()).unwrap().0.into_iter().filter_map(|(_, file)| file.program).collect();
    assert!(programs == ["hex0", "hex1", "wordc"].map(|name| std::fs::read(folder.path().join(name)).unwrap()));
}

#[test]
fn every_flipped_bit_of_hex0_is_caught_or_changes_nothing() {
    let text = std::fs::read_to_string(source().join("seed/hex0.hex0")).unwrap();
    let mut unnoticed = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        for (index, pair) in line.split('#').next().unwrap().split_whitespace().enumerate() {
            for bit in 0..8 {
                let (mut changed, start) = (text.clone(), offset + 3 * index);
                changed.replace_range(start..start + 2, &format!("{:02X}", claim::hex_byte(pair).unwrap() ^ 1 << bit));
                if hex::check_hex0(&changed).faults.is_empty() {
                    unnoticed.push(changed[offset..offset + line.find('#').unwrap()].trim().to_owned());
                }
            }
        }
        offset += line.len();
    }
    // These are the other encodings of `xor r, r` on one register.
    assert_eq!(unnoticed, ["33 ED", "33 FF", "33 C0"]);
}

#[test]
fn a_lying_comment_is_named() {
    assert_eq!(
        messages(hex::check_hex0("31 C0 # xor eax, eax\nB8 3B 00 00 00 # mov eax, 60 ; exit\n")),
        ["2: the comment says `mov eax, 60`, but the bytes are `mov eax, 0x3B`"]
    );
}

#[test]
fn each_kind_of_lie_is_caught() {
    let lies = [
        "# a:\n90 # nop\n# b:\nEB FD # jmp b",
        "90 90 # nop",
        "90",
        "B8 01 # mov eax, 1",
        "48 89 C7 # mov edi, eax",
        "8B 46 04 # mov eax, [rsi]",
        "8B 04 4E # mov eax, [rsi+rcx]",
        "80 3E 00 # cmp dword [rsi], 0",
        "80 3E 00 # cmp [rsi], 0",
        "0F B6 06 # movzx eax, [rsi]",
        "64 8B 06 # mov eax, [rsi]",
        "66 C9 # leave",
        "F3 AA # stosb",
        "AA # rep stosb",
        "B0 01 # mov al, 257",
        "48 83 C0 FF # add rax, 255",
        "01 00 # dw 2",
        "00 # db 256",
        "# EXIT = 59\n# EXIT = 60",
        "# eax = 1\nBB 01 00 00 00 # mov ebx, eax",
        "9 0 # nop",
        "90 # nop ; \r31 C0 # xor eax, eax",
    ];
    for lie in lies {
        assert_eq!(hex::check_hex0(lie).faults.len(), 1, "{lie}");
    }
    for lie in [":a\n:b\n90 # nop\n:c\nE9 %a # jmp c", "E9 %nowhere # jmp nowhere", "B0 :a 90 # mov al, 0x90"] {
        assert_eq!(hex::check_hex1(lie).faults.len(), 1, "{lie}");
    }
    for lie in [r#"emit("48 01 C8"); // sub rax, rcx"#, r#"emit("50 50"); // push rax"#, r#"emit("50");"#] {
        assert_eq!(word::check(lie).faults.len(), 1, "{lie}");
    }
}

#[test]
fn line_endings_and_tabs_change_nothing() {
    let checked = hex::check_hex1(":top\r\n\t3C\t\"#\"\t# cmp al, \"#\" ; why\r\n0F 84 %top # je top");
    assert_eq!(checked.program.as_deref(), Some(&[0x3C, b'#', 0x0F, 0x84, 0xF8, 0xFF, 0xFF, 0xFF][..]));
    assert_eq!(messages(checked), [""; 0]);
}
