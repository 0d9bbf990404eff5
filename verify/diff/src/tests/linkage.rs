//! Files that differ in what they tell a linker or loader, or in what was stripped from them.

use super::*;

const LIBRARY: &str = "int allow(void) { return 1; } int deny(void) { return 0; }";

fn first_line(found: &Comparison) -> String {
    found.to_string().lines().nth(4).unwrap().to_owned()
}

#[test]
fn stripping_changes_no_code() {
    if !is_installed("gcc") {
        return;
    }
    let source = program(8, "").replace("__attribute__((noinline)) int f2", "static __attribute__((noinline)) int f2");
    for (flags, strip) in [
        ("-O2 -g", "strip a.out"),
        ("-O2 -g", "strip -g a.out"),
        ("-O2 -fno-asynchronous-unwind-tables -fno-pie -no-pie", "strip -R .comment a.out"),
        ("-O2 -shared -fPIC", "strip -x a.out"),
        ("-O2 -g -c", "strip --strip-unneeded source.o"),
    ] {
        let command = format!("gcc {flags} -ffile-prefix-map=$PWD=. source.c");
        let (whole, stripped) = (build(&command, &source), build(&format!("{command} && {strip}"), &source));
        let bare = if flags.ends_with("-c") { stripped.clone() } else { without_sections(&whole) };
        for found in [compare(&whole, &stripped), compare(&stripped, &whole), compare(&whole, &bare)] {
            assert!(found.changes.iter().all(|change| change.name == "section headers"), "{flags}: {found}");
            assert!(found.has_same_code() && causes(&found) == ["stripping"], "{flags}: {found}");
        }
    }
}

#[test]
fn a_change_in_a_stripped_file_gets_its_name_from_the_other() {
    if is_installed("gcc") {
        let whole = build("gcc -O2 source.c", &program(20, ""));
        let stripped = build("gcc -O2 -s source.c", &program(20, "total += 12345;"));
        for found in [compare(&whole, &stripped), compare(&without_sections(&stripped), &whole)] {
            assert_eq!(names(&found, Kind::Function, Action::Changed), ["f10"]);
            assert!(found.changes.len() == 1 && !found.has_same_code(), "{found}");
        }
    }
}

#[test]
fn a_name_that_leads_elsewhere_is_a_real_change_and_comes_first() {
    if !is_installed("gcc") {
        return;
    }
    let alias = "int check(void) __attribute__((alias(\"X\")));";
    for (flags, source, [old, new], line) in [
        ("-s -shared -fPIC", alias, ["deny", "allow"], "changed symbol check: it led to deny (0x"),
        ("-shared -fPIC -Wl,--build-id=none", alias, ["deny", "allow"], "changed symbol check: it led to deny (0x"),
        ("-c", alias, ["deny", "allow"], "changed symbol check: it led to deny, and now leads to allow"),
        (
            "-s -shared -fPIC",
            "X int check(void) { return 2; }",
            ["", "__attribute__((weak))"],
            "changed symbol check: global func became weak func",
        ),
        ("-s -shared -fPIC", "int (*hook)(void) = X;", ["deny", "allow"], "changed object hook"),
        (
            "-s -shared -fPIC",
            "int X(void) __attribute__((alias(\"deny\")));",
            ["verify", "verity"],
            "added export verity",
        ),
    ] {
        let [a, b] = [old, new].map(|word| {
            build(&format!("gcc -O1 {flags} source.c"), &format!("{LIBRARY} {}", source.replace('X', word)))
        });
        let found = compare(&a, &b);
        assert!(first_line(&found).starts_with(line) && found.causes.is_empty(), "{found}");
    }
}

#[test]
fn data_that_is_exported_under_a_new_name_is_not_the_same_code() {
    if is_installed("gcc") {
        let [a, b] = ["", "const char getuid[] = {0x31, 0xc0, 0xc3};"]
            .map(|more| build("gcc -shared -fPIC source.c", &format!("{LIBRARY} const char text[] = \"a\"; {more}")));
        assert_eq!(names(&compare(&a, &b), Kind::Export, Action::Added), ["getuid"]);
    }
}

#[test]
fn a_changed_version_is_a_real_change() {
    if is_installed("gcc") {
        let [a, b] = ["V1 { allow; deny; }; V2 {};", "V1 { allow; }; V2 { deny; };"].map(|script| {
            build(&format!("echo '{script}' >map; gcc -s -shared -fPIC -Wl,--version-script=map source.c"), LIBRARY)
        });
        for found in [compare(&a, &b), compare(&without_sections(&a), &without_sections(&b))] {
            assert_eq!(first_line(&found), "changed symbol deny: version V1 became V2");
        }
        let user = "char *realpath(); int main(int n, char **v) { return !realpath(*v, 0); }";
        let pinned = format!("__asm__(\".symver realpath,realpath@GLIBC_2.2.5\"); {user}");
        let found = compare(&build("gcc source.c", user), &build("gcc source.c", &pinned));
        assert!(first_line(&found).contains("realpath: version GLIBC_2.3 of libc.so.6 became GLIBC_2.2.5"), "{found}");
    }
}

#[test]
fn a_table_that_is_read_at_run_time_and_changes_alone_is_a_real_change() {
    if is_installed("gcc") {
        let a = build("gcc -O2 -shared -fPIC source.c", LIBRARY);
        let elf = goblin::elf::Elf::parse(&a).unwrap();
        let end_of = |name| {
            let section = elf.section_headers.iter().find(|it| elf.shdr_strtab.get_at(it.sh_name) == Some(name));
            section.unwrap().file_range().unwrap().end
        };
        for table in [".gnu.hash", ".eh_frame"] {
            let mut b = a.clone();
            b[end_of(table) - 6] ^= 2;
            b[end_of(".note.gnu.build-id") - 1] ^= 1;
            let found = compare(&a, &b);
            assert!(names(&found, Kind::Header, Action::Changed) == [table] && found.causes.is_empty(), "{found}");
        }
    }
}

#[test]
fn symbols_that_are_not_utf8_parse_and_stay_distinct() {
    if is_installed("gcc") {
        let source = r#"int one(void) __asm__("f\372"); int two(void) __asm__("f\373");
            int one(void) { return 1; } int two(void) { return X; }"#;
        for flags in ["-c", "-s -shared -fPIC"] {
            let [a, b] = ["2", "3"].map(|x| build(&format!("gcc {flags} source.c"), &source.replace('X', x)));
            assert_eq!(names(&compare(&a, &b), Kind::Function, Action::Changed), ["f\\xfb"]);
        }
    }
}

#[test]
fn cpp_names_are_demangled() {
    if is_installed("g++") {
        let source = "namespace door { int open(const char *); struct Lock { int turn(int); };
            int Lock::turn(int x) { return x + X; } }";
        let [a, b] = ["1", "open(\"\")"].map(|x| build("g++ -shared -fPIC source.c", &source.replace('X', x)));
        let text = compare(&a, &b).to_string();
        assert!(text.contains("changed function door::Lock::turn(int)"), "{text}");
        assert!(text.contains("call door::open(char const*)@plt"), "{text}");
    }
}

#[test]
fn what_strip_does_to_the_layout_changes_no_code() {
    if is_installed("go") {
        let command = "mv source.c p.go; GOCACHE=$PWD/cache go build -trimpath -o a.out p.go";
        let whole = build(command, "package main\nfunc main() {}\n");
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &whole).unwrap();
        let found = compare(&whole, &build(&format!("strip {} -o a.out", file.path().display()), ""));
        assert!(!found.has_changes() && causes(&found) == ["stripping"], "{found}");
    }
    if is_installed("gcc") {
        let [mut whole, stripped] = ["gcc source.c", "gcc source.c; strip a.out"].map(|it| build(it, "int main() {}"));
        // The code starts the second page. Moth's linker puts traps before it, which `strip` turns into zeros.
        let segments = goblin::elf::Elf::parse(&whole).unwrap().program_headers;
        let end = segments.iter().find(|it| it.p_offset == 0).unwrap().file_range().end;
        whole[end..0x1000].fill(0xcc);
        assert!(!compare(&whole, &stripped).has_changes());
        whole[end + 1] = 0xc3;
        assert!(compare(&whole, &stripped).has_changes());
    }
}
