//! Archives whose headers are made by hand, to pass a real change off as packing or to cost much.

use super::containers::pack;
use super::*;
use memchr::memmem;

/// A tar of one file, whose header has these bytes at these offsets.
fn tar(records: &[(&str, &[u8])], fields: &[(usize, &[u8])], content: &[u8]) -> Vec<u8> {
    let (mut builder, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_ustar());
    builder.append_pax_extensions(records.iter().copied()).unwrap();
    header.set_path("file").unwrap();
    header.set_mode(0o755);
    header.set_size(content.len() as u64);
    fields.iter().for_each(|&(at, bytes)| header.as_mut_bytes()[at..at + bytes.len()].copy_from_slice(bytes));
    header.set_cksum();
    builder.append(&header, content).unwrap();
    builder.into_inner().unwrap()
}

fn assert_changed(a: &[u8], b: &[u8], words: &str) {
    let found = compare(a, b);
    assert!(found.has_changes() && found.to_string().contains(words), "{words}: {found}");
}

#[test]
fn a_tar_header_that_gives_some_reader_another_path_or_right_is_a_real_change() {
    let plain = tar(&[], &[], b"");
    assert_changed(&plain, &tar(&[], &[(100, b"\x80\0\0\0\0\0\x09\xed")], b""), "unreadable mode");
    for format in [b"ustar\x0001", b"ustar  \0"] {
        assert_changed(&plain, &tar(&[], &[(257, format), (345, b"etc")], b""), "prefix of the path");
    }
    assert_changed(&plain, &tar(&[], &[(4, b"/"), (156, b"7")], b""), "became a folder");
    assert_changed(&plain, &tar(&[("GNU.sparse.name", b"file")], &[(0, b"else")], b""), "else");
    let sparse =
        |last| tar(&[("GNU.sparse.major", b"1"), ("GNU.sparse.name", b"a"), ("GNU.sparse.name", last)], &[], b"");
    assert_changed(&sparse(b"a"), &sparse(b"b"), "GNU.sparse.name");

    let owned = |mode: &[u8], name: &[u8]| tar(&[("uname", name)], &[(100, mode)], b"");
    assert_changed(&owned(b"0004755", b"games"), &owned(b"0004755", b"root"), "uname games became setuid");
    assert!(compare(&owned(b"0000755", b"games"), &owned(b"0000755", b"root")).is_only_repacked());
}

#[test]
fn a_zip_that_misstates_a_size_or_count_is_a_real_change() {
    if !is_installed("zip") {
        return;
    }
    for (level, record, field, words) in [
        (0, b"PK\x01\x02", 24, "false size or checksum"),
        (0, b"PK\x01\x02", 16, "false size or checksum"),
        (9, b"PK\x01\x02", 24, "recorded size is wrong"),
        (9, b"PK\x05\x06", 10, "false count of members"),
    ] {
        let a = pack(&format!("zip -qX{level} ../a.out $F"), b"", "");
        let mut b = a.clone();
        b[memmem::find(&a, record).unwrap() + field] ^= 3;
        assert_changed(&a, &b, words);
    }
}

#[test]
fn another_format_at_the_same_path_is_a_real_change() {
    if !is_installed("gzip") {
        return;
    }
    let [plain, packed] = ["cat", "gzip -n"].map(|filter| pack(&format!("{filter} <notes >../a.out"), b"", ""));
    assert!(compare(&plain, &packed).is_only_repacked());
    assert_changed(&tar(&[], &[], &plain), &tar(&[], &[], &packed), "uncompressed became gzip");
    assert!(compare(&tar(&[], &[], &plain), &tar(&[], &[(4, b".gz")], &packed)).files.is_empty());
    let [a, b] = [plain, packed].map(|bytes| {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("file"), bytes).unwrap();
        folder
    });
    assert!(!crate::compare_paths("a", a.path(), "b", b.path()).unwrap().has_same_code());
}

#[test]
fn one_mode_does_not_hide_among_many() {
    if is_installed("tar") {
        let [a, b] = ["", "chmod 664 ?; chmod 666 7"]
            .map(|edit| pack("tar --mtime=@0 -cf ../a.out ?", b"", &format!("touch 1 2 3 4 5 6 7 8 9; {edit}")));
        let text = compare(&a, &b).to_string();
        assert!(text.contains("1: mode 644 became 664; also in 7 more") && text.contains("7: mode 644 became 666\n"));
    }
}

#[test]
fn an_index_that_leads_to_a_namesake_has_changed() {
    if is_installed("gcc") {
        let command = "for n in 1 2; do mkdir $n; gcc -DF=f$n -c source.c -o $n/source.o; done; ar rcs a.out ?/*";
        let a = build(command, "int F(void) { return 1; }");
        let mut b = a.clone();
        b[72..80].rotate_left(4);
        assert_changed(&a, &b, "f1 in source.o, number 2");
    }
}

#[test]
fn what_many_members_share_is_not_copied_for_each() {
    let local = [&b"PK\x03\x04"[..], &[0; 22], &[1, 0, 0, 0x10], b"f", &[0; 0x1000]].concat();
    let directory = [&b"PK\x01\x02"[..], &[0; 24], &[1], &[0; 17], b"f"].concat().repeat(100);
    let places = [directory.len() as u32, local.len() as u32].map(u32::to_le_bytes).concat();
    let zip = [&local[..], &directory, b"PK\x05\x06\0\0\0\0\x64\0\x64\0", &places, &[0; 2]].concat();
    assert!(crate::formats::zip::read(&zip).unwrap().members.len() < 5);

    let named = |last: &str| tar(&[("path", ("a".repeat(100_000) + last).as_bytes())], &[], b"");
    assert!(crate::formats::open(&named("")).unwrap().members[0].name.len() < 200);
    assert_changed(&named("x"), &named("y"), "sha256");
}
