use super::*;

fn source() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

fn check_hex0(text: &str) -> Checked {
    hex::check(text, false, &mut hex::Reading::default())
}

fn check_hex1(text: &str) -> Checked {
    hex::check(text, true, &mut hex::Reading::default())
}

fn messages(checked: Checked) -> Vec<String> {
    checked.faults.iter().map(|fault| format!("{}: {}", fault.line, fault.message)).collect()
}

#[test]
fn the_seed_tells_the_truth() {
    let findings = check(source()).unwrap();
    assert!(findings.are_clean(), "{findings}");
    let paths: Vec<_> = findings.0.iter().map(|(path, _)| path.as_str()).collect();
    assert_eq!(paths[..2], ["seed/bare/sector.hex0", "seed/bare/start.hex0"]);
    assert_eq!(paths[2..], ["seed/hex0.hex0", "seed/hex1.hex0", "seed/seedc/machine.word", "seed/wordc.hex1"]);
}

#[test]
fn it_reads_the_same_programs_as_the_ladder_builds() {
    let folder = tempfile::tempdir().unwrap();
    let climb = std::process::Command::new("sh").arg(source().join("seed/build.sh")).arg(folder.path()).output();
    assert!(climb.unwrap().status.success());
    let programs: Vec<_> = check(source()).unwrap().0.into_iter().filter_map(|(_, file)| file.program).collect();
    assert!(programs[2..] == ["hex0", "hex1", "wordc"].map(|name| std::fs::read(folder.path().join(name)).unwrap()));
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
                if check_hex0(&changed).faults.is_empty() {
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
        messages(check_hex0("31 C0 # xor eax, eax\nB8 3B 00 00 00 # mov eax, 60 ; exit\n")),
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
        assert_eq!(check_hex0(lie).faults.len(), 1, "{lie}");
    }
    for lie in [":a\n:b\n90 # nop\n:c\nE9 %a # jmp c", "E9 %nowhere # jmp nowhere", "B0 :a 90 # mov al, 0x90"] {
        assert_eq!(check_hex1(lie).faults.len(), 1, "{lie}");
    }
    for lie in [r#"emit("48 01 C8"); // sub rax, rcx"#, r#"emit("50 50"); // push rax"#, r#"emit("50");"#] {
        assert_eq!(word::check(lie).faults.len(), 1, "{lie}");
    }
}

#[test]
fn bytes_are_read_in_the_mode_that_is_named() {
    let truths = [
        "# bits 16\nB8 01 00 # mov ax, 1\n66 40 # inc eax\n8A 40 FF # mov al, [bx+si-1]\n66 60 # pushad",
        "# org 0x7C00\n# bits 16\n# a:\nEB FE # jmp a\nEA 00 7C 08 00 # jmp 8:a\nF3 A5 # rep movsw",
        "# bits 32\n48 # dec eax\n66 40 # inc ax\n0F 01 15 00 90 00 00 # lgdt [0x9000]\n# bits 64\n48 AB # stosq",
    ];
    for truth in truths {
        assert_eq!(messages(check_hex0(truth)), [""; 0], "{truth}");
    }
    let lies = [
        "B8 01 00 # mov ax, 1",
        "# bits 16\nB8 01 00 00 00 # mov eax, 1",
        "# bits 16\n40 # inc eax",
        "# bits 16\n66 6A 01 # push 1",
        "# bits 16\n66 C3 # ret",
        "# bits 16\n67 AC # lodsb",
        "# bits 16\n26 8A 07 # mov al, [bx]",
        "# bits 16\n66 0F 01 16 00 90 # lgdt [0x9000]",
        "# bits 16\nEA 00 7C 10 00 # jmp 8:0x7C00",
        "# bits 16\nEA 00 7C 08 00 # jmp 0x7C00",
        "# bits 16\n66 EA 00 7C 00 00 08 00 # jmp 8:0x7C00",
        "# bits 32\n48 89 C7 # mov rdi, rax",
        "# bits 32\n66 E8 00 00 # call $+4",
        "FF 28 # jmp qword [rax]",
        "FF 20 # jmp far [rax]",
        "# org 0x7C00\n# bits 16\n# a:\nBE 00 7E # mov si, a",
    ];
    for lie in lies {
        assert_eq!(check_hex0(lie).faults.len(), 1, "{lie}");
    }
}

#[test]
fn a_file_that_continues_another_is_held_to_its_addresses() {
    let folder = tempfile::tempdir().unwrap();
    let seed = folder.path().join("seed");
    std::fs::create_dir(&seed).unwrap();
    std::fs::write(seed.join("b.hex0"), "# continues a.hex0\nEB FD # jmp there\n").unwrap();
    for (first, is_true) in [("# there:\n90 # nop", true), ("# there:\n90 # nop\n90 # nop", false)] {
        std::fs::write(seed.join("a.hex0"), first).unwrap();
        assert_eq!(check(folder.path()).unwrap().are_clean(), is_true);
    }
}

#[test]
fn line_endings_and_tabs_change_nothing() {
    let checked = check_hex1(":top\r\n\t3C\t\"#\"\t# cmp al, \"#\" ; why\r\n0F 84 %top # je top");
    assert_eq!(checked.program.as_deref(), Some(&[0x3C, b'#', 0x0F, 0x84, 0xF8, 0xFF, 0xFF, 0xFF][..]));
    assert_eq!(messages(checked), [""; 0]);
}
