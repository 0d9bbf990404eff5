//! Archives and compressed files, as the usual tools make them.

use super::*;
use crate::decompress;
use crate::formats::{method::Method, stream};
use std::io::Write;

/// The program that each command needs, and the command, which packs the files `$F` of `tree/` into `a.out`.
pub const FORMATS: [(&str, &str); 17] = [
    ("tar", "tar -cf ../a.out $F"),
    ("tar", "tar --format=v7 -cf ../a.out $F"),
    ("tar", "tar --format=pax --pax-option=delete=atime,delete=ctime -cf ../a.out $F"),
    ("gzip", "tar -cf - $F | gzip -n >../a.out"),
    ("bzip2", "tar -cf - $F | bzip2 -1 >../a.out"),
    ("xz", "tar -cf - $F | xz -0 >../a.out"),
    ("zstd", "tar -cf - $F | zstd -q >../a.out"),
    ("ar", "ar rcSU ../a.out $F"),
    ("llvm-ar", "llvm-ar --format=bsd rcSU ../a.out $F"),
    ("zip", "zip -qX - $F | cat >../a.out"),
    ("zip", "zip -qX0 ../a.out $F"),
    ("zip", "zip -qX -fz -Z bzip2 ../a.out $F"),
    ("zip", "zip -qX ../z $F; echo '#!/bin/sh' | cat - ../z.zip >../a.out"),
    ("cpio", "printf '%s\\n' $F | cpio -o --reproducible -H newc >../a.out"),
    ("cpio", "printf '%s\\n' $F | cpio -o --reproducible -H crc >../a.out"),
    ("cpio", "printf '%s\\n' $F | cpio -o --reproducible -H odc >../a.out"),
    ("cpio", "printf '%s\\n' $F | cpio -o --reproducible -H bin >../a.out"),
];

/// Packs a program and a text, after `edit` has had its way with them or with their list.
pub fn pack(command: &str, extra: &[u8], edit: &str) -> Vec<u8> {
    let program: String = tiny_program(extra, ["one", "two"]).iter().map(|byte| format!("\\{byte:o}")).collect();
    let script = format!(
        "set -e; umask 022; export TZ=UTC; mkdir tree; cd tree; F='notes program'
        printf \"$(cat ../source.c)\" >program; seq 50 >notes
        touch -t 202001010000 $F; {edit}
        {command}"
    );
    build(&script, &program)
}

fn formats() -> impl Iterator<Item = &'static str> {
    FORMATS.into_iter().filter(|format| is_installed(format.0)).map(|format| format.1)
}

#[test]
fn every_format_names_the_member_and_then_the_function() {
    for command in formats() {
        let found = compare(&pack(command, b"", ""), &pack(command, b"\x31\xc0", ""));
        let text = found.to_string();
        assert!(text.contains("File program: 1 function changed\n  changed function sub_40100b"), "{command}: {text}");
        assert!(found.files.len() == 1 && found.equal_files == 1, "{command}: {text}");
        assert!(found.changes.is_empty() && found.causes.is_empty() && found.notes.is_empty(), "{command}: {text}");
    }
}

#[test]
fn order_times_and_modes_are_causes_of_a_line_each() {
    for command in formats() {
        let edit = "F='program notes'; chmod 640 notes; touch -t 202102030405 notes";
        let found = compare(&pack(command, b"", ""), &pack(command, b"", edit));
        let mut causes = causes(&found);
        // cpio numbers the inodes in their order, and BSD's ar pads names by their place.
        causes.retain(|&cause| cause != "member-headers" || !(command.contains("cpio") || command.contains("bsd")));
        assert_eq!(causes, ["member-modes", "member-order", "member-times"], "{command}: {found}");
        let text = found.to_string();
        assert!(text.contains("packed differently") && text.contains("notes: mode 644 became 640"), "{text}");
        assert!(text.contains("became 2021-02-03T04:05:00"), "{command}: {text}");
    }
}

#[test]
fn a_jar_has_folders_but_no_modes() {
    if !is_installed("zip") {
        return;
    }
    let zip = pack("zip -qX0 ../a.out $F", b"", "mkdir org; F=\"org $F\"");
    // As Java writes it: from DOS, and with no attributes.
    let mut jar = zip.clone();
    for record in memchr::memmem::find_iter(&zip, b"PK\x01\x02") {
        jar[record + 5] = 0;
        jar[record + 38..record + 42].fill(0);
    }
    let found = compare(&zip, &jar);
    assert!(found.is_only_repacked() && found.to_string().contains("org: mode 755 became none"), "{found}");
}

#[test]
fn a_link_in_a_zip_is_one_whichever_system_made_it() {
    if !is_installed("zip") {
        return;
    }
    for (system, mode, words) in
        [(0, 0o120_644u16, "became a link"), (16, 0o120_644, "became a link"), (0, 0o104_755, "setuid")]
    {
        let mut a = pack("zip -qX0 ../a.out notes", b"", "");
        let record = memchr::memmem::find(&a, b"PK\x01\x02").unwrap();
        a[record + 5] = system;
        let mut b = a.clone();
        b[record + 40..record + 42].copy_from_slice(&mode.to_le_bytes());
        let found = compare(&a, &b);
        assert!(found.has_changes() && found.to_string().contains(words), "{found}");
    }
}

#[test]
fn an_order_that_decides_what_is_unpacked_is_a_real_change() {
    use tar::EntryType::{Directory, Link, Regular, Symlink};
    let archive = |members: &[(&str, tar::EntryType)]| {
        let mut builder = tar::Builder::new(Vec::new());
        for &(name, kind) in members {
            let mut header = tar::Header::new_ustar();
            header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
            header.set_entry_type(kind);
            header.set_size(0);
            header.set_cksum();
            builder.append(&header, &[][..]).unwrap();
        }
        builder.into_inner().unwrap()
    };
    for (members, matters) in [
        (&[("p", Regular), ("/p", Regular)][..], true),
        (&[("d/p", Regular), ("d/.//p", Regular)], true),
        (&[("p", Regular), ("d/../p", Regular)], true),
        (&[("p", Regular), ("h", Link), ("p", Regular)], true),
        (&[("lib", Symlink), ("lib-a", Regular), ("lib/p", Regular), ("usr/lib/p", Regular)], true),
        (&[("./", Directory), ("d/", Directory), ("d/", Directory), ("d/p", Regular), ("d/p.c", Regular)], false),
    ] {
        let mut swapped = members.to_vec();
        swapped.swap(members.len() - 2, members.len() - 1);
        let found = compare(&archive(members), &archive(&swapped));
        assert!(found.has_changes() == matters && causes(&found) == ["member-order"], "{members:?}: {found}");
    }
}

#[test]
fn owners_and_settings_of_compression_are_causes() {
    for (program, [a, b], line) in [
        ("tar", ["tar --owner=ann:7 -cf - $F", "tar --owner=bob:8 -cf - $F"], "member owners: notes: owner ann (7):"),
        ("gzip", ["gzip -n1 <notes", "gzip -n9 <notes"], "compression: level fastest became highest"),
        ("gzip", ["gzip <notes", "touch -t 202101010000 notes; gzip <notes"], "timestamp: in the gzip header"),
        ("gzip", ["gzip -n <notes", "(seq 9 | gzip -n; seq 10 50 | gzip -n)"], "packed in another way"),
        ("bzip2", ["bzip2 -1 <notes", "bzip2 -2 <notes"], "compression: block size 100 kB became 200 kB"),
        ("xz", ["xz -0 <notes", "xz -1 <notes"], "compression: dictionary 256 KiB became 1024 KiB"),
        ("xz", ["cat notes", "(seq 9 | xz -0; printf '\\0\\0\\0\\0'; seq 10 50 | xz -0)"], "method none became xz"),
        ("pzstd", ["gzip -n <notes", "pzstd -q <notes"], "compression: method gzip became zstd"),
        (
            "zip",
            ["zip -qX0 ../z $F; cat ../z.zip", "zip -qX9 ../z $F; cat ../z.zip"],
            "notes: method store became deflate",
        ),
    ] {
        if is_installed(program) {
            let [a, b] = [a, b].map(|command| pack(&format!("{command} >../a.out"), b"", ""));
            let found = compare(&a, &b);
            assert!(found.is_only_repacked() && found.causes.len() == 1 && found.to_string().contains(line), "{found}");
        }
    }
}

#[test]
fn what_a_member_is_and_bytes_outside_any_are_real_changes() {
    let tar = "tar --mtime=@0 -cf ../a.out $F";
    let cpio = "printf '%s\\n' $F | cpio -o --reproducible -H newc";
    let odd_name = "F=\"notes $(printf 'a\\372')\"; seq X >${F#* }; touch -t 202001010000 $F";
    let sparse = "for n in 1 2 3 4 5 6 X; do echo a | dd of=notes bs=64k seek=$n; done";
    for (program, command, edit, [old, new], line) in [
        ("tar", tar, "chmod X program", ["755", "4755"], "changed program: privilege none became setuid"),
        ("tar", tar, "ln -sf X notes", ["here", "/etc/passwd"], "changed notes: target here became /etc/passwd"),
        ("tar", tar, "F=\"$F X\"; echo >more", ["", "more"], "added more: a file only in B"),
        (
            "tar",
            tar,
            "F=\"$F notes\"; X",
            [":", "tar --mtime=@0 -cf ../a.out $F; seq 3 >notes; exec tar -rf ../a.out notes"],
            "added notes",
        ),
        ("tar", tar, "mkdir X; mv $F X; F=X", ["app-1.2", "app-1.3"], "renamed app-1.2: now app-1.3, for 3 members"),
        ("tar", tar, odd_name, ["1", "2"], "File a\\xfa: bytes changed"),
        ("tar", "tar -S --mtime=@0 -cf ../a.out $F", sparse, ["7", "9"], "changed notes: holes"),
        (
            "tar",
            "tar --mtime=@0 -cf - $F >../a.out; printf \"$P\" >>../a.out",
            "P=X",
            ["", "payload"],
            "added (bytes at the end)",
        ),
        ("gzip", "gzip -n <notes >../a.out; printf \"$P\" >>../a.out", "P=X", ["", "payload"], "payload"),
        ("zip", "zip -qX ../a.out $F; echo $P | zip -qz ../a.out", "P=X", ["hello", "payload"], "File (comment)"),
        ("cpio", &format!("{cpio} >../a.out"), odd_name, ["1", "2"], "File a\\xfa: bytes changed"),
        (
            "cpio",
            &format!("{cpio} >../a.out; seq $P >notes; {cpio} | gzip -n >>../a.out"),
            "P=X",
            ["1", "2"],
            "File (bytes at the end)/notes",
        ),
    ] {
        if is_installed(program) {
            let [a, b] = [old, new].map(|word| pack(command, b"", &edit.replace('X', word)));
            let found = compare(&a, &b);
            assert!(!found.is_only_repacked() && found.to_string().contains(line), "{line}: {found}");
        }
    }
}

#[test]
fn a_library_whose_index_leads_elsewhere_has_changed() {
    if is_installed("gcc") {
        let command = "for n in 1 2; do gcc -DF=f$n -c source.c -o $n.o; done; ar rcs a.out 1.o 2.o";
        let a = build(command, "int F(void) { return 1; }");
        let mut b = a.clone();
        b[72..80].rotate_left(4);
        let text = compare(&a, &b).to_string();
        assert!(text.contains("File (symbol index)") && text.contains("f1 in 2.o"), "{text}");
    }
}

pub const DEBIAN_PACKAGE: &str = "mkdir -p DEBIAN usr/bin; mv $F usr/bin
    printf 'Package: p\\nVersion: 1\\nArchitecture: all\\nMaintainer: none\\nDescription: p\\n' >DEBIAN/control
    SOURCE_DATE_EPOCH=${EPOCH:-1} dpkg-deb -Zgzip -z1 --build . ../a.out";

pub const OCI_IMAGE: &str = r#"mkdir -p blobs/sha256
    put() { blob=$(mktemp -p .); cat >$blob; sum=$(sha256sum <$blob | cut -c1-64); mv $blob blobs/sha256/$sum; echo "{\"digest\":\"sha256:$sum\"}"; }
    layers="$(tar -cf - notes | gzip -n | put),$(tar -cf - program | gzip -n | put)"
    echo "{\"manifests\":[$(echo "{\"config\":$(echo {} | put),\"layers\":[$layers]}" | put)]}" >index.json
    tar --sort=name --mtime=@0 -cf ../a.out blobs index.json"#;

const DOCKER_IMAGE: &str = r#"id=$(sha256sum <program | cut -c1-64); mkdir $id; tar -cf $id/layer.tar $F; echo {} >$id.json
    echo "[{\"Config\":\"$id.json\",\"Layers\":[\"$id/layer.tar\"]}]" >manifest.json
    tar --mtime=@0 -cf ../a.out $id $id.json manifest.json"#;

#[test]
fn packages_and_images_are_opened_down_to_the_function() {
    for (program, command, path) in [
        ("dpkg-deb", DEBIAN_PACKAGE, "data.tar.gz/usr/bin/program"),
        ("gzip", OCI_IMAGE, "layer 2/program"),
        ("tar", DOCKER_IMAGE, "layer 1/program"),
        ("zip", "zip -qX in.jar $F; tar --mtime=@0 -czf ../a.out in.jar", "in.jar/program"),
    ] {
        if is_installed(program) {
            let text = compare(&pack(command, b"", ""), &pack(command, b"\x31\xc0", "")).to_string();
            assert!(text.contains(&format!("File {path}: 1 function changed")) && !text.contains("only in"), "{text}");
        }
    }
    if is_installed("dpkg-deb") {
        let found = compare(&pack(DEBIAN_PACKAGE, b"", ""), &pack(DEBIAN_PACKAGE, b"", "EPOCH=9"));
        assert!(found.is_only_repacked() && causes(&found) == ["member-times"], "{found}");
    }
}

#[test]
fn an_image_that_is_a_folder_is_opened_too() {
    let [a, b] = [&b""[..], b"\x31\xc0"].map(|extra| {
        let folder = tempfile::tempdir().unwrap();
        tar::Archive::new(&pack(OCI_IMAGE, extra, "")[..]).unpack(&folder).unwrap();
        folder
    });
    let text = crate::compare_paths("a", a.path(), "b", b.path()).unwrap().to_string();
    assert!(text.contains("File layer 2/program: 1 function changed"), "{text}");
}

#[test]
fn a_pax_record_that_grants_rights_or_contradicts_another_is_a_real_change() {
    let archive = |records: &[(&str, &[u8])]| {
        let (mut builder, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_ustar());
        builder.append_pax_extensions(records.iter().copied()).unwrap();
        header.set_size(0);
        builder.append_data(&mut header, "file", &[][..]).unwrap();
        builder.into_inner().unwrap()
    };
    let capability = "SCHILY.xattr.security.capability";
    for (first, key) in
        [((capability, &b"\n\0"[..]), capability), (("path", b"file"), "path"), (("mtime", b"1"), capability)]
    {
        let found = compare(&archive(&[first, (key, b"file")]), &archive(&[first, (key, b"else")]));
        assert!(!found.changes.is_empty(), "{found}");
    }
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn past_a_limit_or_damage_bytes_are_compared() {
    let nested = |text: &[u8], layers| (0..layers).fold(text.to_vec(), |inner, _| gzip(&inner));
    assert!(compare(&nested(b"one\n", 12), &nested(b"two\n", 12)).to_string().contains("\"two\\n\""));
    assert!(compare(&nested(b"one\n", 13), &nested(b"two\n", 13)).to_string().contains("limit of 12 layers"));

    let (whole, mut allowance) = (gzip(&[0; 5000]), 4999);
    assert_eq!(decompress(&whole).unwrap().len(), 5000);
    let refused = stream::unpack(Method::of(&whole), &whole, &mut allowance);
    assert!(refused.is_err_and(|error| error.to_string().contains("limit of 1 GiB")) && allowance == 0);
    assert!(compare(&whole, &whole[..whole.len() - 1]).notes[0].starts_with("B: its gzip stream cannot be read"));

    if is_installed("zip") {
        let a = pack("zip -qX0 ../a.out $F", b"", "");
        let mut b = a.clone();
        let second = memchr::memmem::rfind(&b, b"PK\x01\x02").unwrap();
        b[second + 42..second + 46].fill(0);
        assert!(compare(&a, &b).notes[0].contains("its members overlap"));
    }
}
