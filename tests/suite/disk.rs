//! The boot disk: what `bootstrap.sh --disk` writes, and what it does under QEMU.

use std::path::PathBuf;
use std::process::Command;
use std::{fs, thread};

use moth_tests::{assert_none, has_tool, run, run_within};

use crate::checkout::Checkout;

const QEMU: &str = "qemu-system-x86_64";
const ROOM_BYTES: usize = 16 << 20;

impl Checkout {
    fn write_disk(&self) -> PathBuf {
        self.bootstrap(&["--disk", "disk"]).success();
        self.scratch.path("disk")
    }

    /// Boots the disk as the manual says, and gives what came over the serial port. The machine must stop by itself.
    fn boot(&self, processor: &str, memory: &str) -> String {
        let mut qemu = Command::new("timeout");
        qemu.args(["1000", QEMU, "-cpu", processor, "-m", memory, "-nographic", "-no-reboot", "-nic", "none"]);
        qemu.args(["-drive", "file=disk,format=raw"]).current_dir(self.scratch.folder());
        run_within(1010, &mut qemu).success().replace("\r\n", "\n")
    }

    fn change(&self, path: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.source.join(path)).unwrap();
        assert!(text.contains(old), "{path} has no {old}");
        fs::write(self.source.join(path), text.replacen(old, new, 1)).unwrap();
    }
}

/// The lines `HASH  NAME` for what both kinds of run build, sorted.
fn hashes(output: &str) -> Vec<&str> {
    let is_hash = |line: &&str| line.split_once("  ").is_some_and(|(hash, name)| hash.len() == 64 && name != "moth-cc");
    let mut lines: Vec<_> = output.lines().filter(is_hash).collect();
    lines.sort_unstable();
    lines
}

fn assert_boots_to_the_hosted_results(checkout: &Checkout, memory: &str) {
    let hosted = checkout.bootstrap(&["--until", "moth"]).success();
    checkout.write_disk();
    let bare = checkout.boot("max", memory);
    assert_eq!(hashes(&hosted).len(), 3, "{hosted}");
    assert_eq!(hashes(&bare), hashes(&hosted), "{bare}");
    let take_off = "tail -c 16M disk | tar -x; sha256sum -c SHA256SUMS; cmp moth1 \"$0/moth1\"; cmp moth \"$0/moth\"";
    run(Command::new("sh").args(["-ec", take_off]).arg(checkout.built("")).current_dir(checkout.scratch.folder()))
        .success();
}

#[test]
fn the_disk_is_one_sector_and_the_source_as_text() {
    let checkout = Checkout::new();
    checkout.scratch.write(checkout.source.join("std/an odd, empty * file"), "");
    let disk = fs::read(checkout.write_disk()).unwrap();
    assert_eq!(disk[510..512], [0x55, 0xAA]);
    let (index, _) = str::from_utf8(&disk[512..]).unwrap().split_once("\n\n").unwrap();
    let mut end = 512 + index.len() + 2;
    for line in index.lines() {
        let [place, size] = [&line[..9], &line[10..19]].map(|number| number.trim().parse::<usize>().unwrap());
        if &line[20..] == "results.tar" {
            assert_eq!((place + size, size), (disk.len(), ROOM_BYTES));
        } else {
            assert!(place == end && disk[place..place + size] == fs::read(checkout.source.join(&line[20..])).unwrap());
            end += size;
        }
    }
    assert!(index.contains(" std/an odd, empty * file\n") && disk[end..].iter().all(u8::is_ascii_whitespace));
    assert!(!checkout.built("").exists());
}

#[test]
fn a_disk_that_cannot_be_written_leaves_the_old_file() {
    let checkout = Checkout::new();
    checkout.assert_fails(&["--disk", "disk", "--root", "seed"], 2, "does not go with --root");
    checkout.assert_fails(&["--disk", "lost/disk"], 2, "cannot write");
    run(Command::new("mkfifo").arg(checkout.scratch.path("fifo"))).success();
    checkout.assert_fails(&["--disk", "fifo"], 2, "is no plain file");
    checkout.scratch.write("disk", "old");
    checkout.scratch.write(checkout.source.join("std/two\nlines"), "");
    checkout.assert_fails(&["--disk", "disk"], 1, "a control character");
    assert_eq!(checkout.scratch.read_text("disk"), "old");
}

#[test]
#[ignore = "a minute or two of emulation; .ci/run runs it"]
fn the_disk_boots_to_the_hosted_results() {
    if has_tool(QEMU) {
        assert_boots_to_the_hosted_results(&Checkout::new(), "2G");
    }
}

/// The change also shortens the climb: in place of stage2 stands a second stage1.
#[test]
#[ignore = "half a minute of emulation; .ci/run runs it"]
fn a_changed_source_boots_to_the_hosted_results_for_it() {
    if has_tool(QEMU) {
        let checkout = Checkout::new();
        let main = fs::read_to_string(checkout.source.join("stage1/main.moth")).unwrap();
        let second = main.replace("import \"", "import \"../stage1/").replace("../stage1/std/", "std/");
        fs::write(checkout.source.join("stage2/main.moth"), second.replace("embed(\"", "embed(\"../stage1/")).unwrap();
        checkout.change("stage1/link/elf.moth", r#"".comment""#, r#"".changed""#);
        assert_boots_to_the_hosted_results(&checkout, "256M");
    }
}

/// A processor, memory, a change to the source (path, old text, new text), and the message that they must give.
type Case<'a> = (&'a str, &'a str, Option<(&'a str, &'a str, &'a str)>, &'a str);

#[test]
fn whatever_goes_wrong_stops_the_machine_with_a_message_and_no_hash() {
    if !has_tool(QEMU) {
        return;
    }
    let main = "seed/seedc/main.word";
    let start = "fn main(stack) {";
    let cases: [Case; _] = [
        ("qemu32", "2G", None, "Stopped: the processor is too old"),
        ("core2duo", "2G", None, "Stopped: the processor is too old"),
        ("max", "16M", None, "Stopped: too little memory"),
        ("max", "32M", None, "Stopped: too little memory"),
        ("max", "2G", None, "Stopped: disk error"),
        ("max", "2G", Some(("seed/bare/start.hex0", "\nBE ", "\nBG ")), "Stopped: bad text"),
        ("max", "2G", Some(("seed/bare/kernel/files.word", "fn ", "fm ")), "Stopped: the kernel could not be built"),
        ("max", "2G", Some(("seed/bare/kernel/ladder.word", "climb();", "1 / 0;")), "Stopped: a processor fault"),
        ("max", "2G", Some((main, start, "fn main(stack) { main(0);")), "Stopped: seedc ended with a processor fault"),
        ("max", "2G", Some(("stage1/main.moth", "fn main", "fm main")), "Stopped: seedc ended with status 1"),
    ];
    let try_case = |(processor, memory, change, message): Case| {
        let checkout = Checkout::new();
        // No case comes as far as these, and without them the disk is written and read sooner.
        for folder in ["stage2", "cc", "userland"] {
            fs::remove_dir_all(checkout.source.join(folder)).unwrap();
        }
        if let Some((path, old, new)) = change {
            checkout.change(path, old, new);
        }
        let disk = checkout.write_disk();
        if message.ends_with("disk error") {
            fs::File::options().write(true).open(disk).unwrap().set_len(300_000).unwrap();
        }
        let output = checkout.boot(processor, memory);
        (!output.contains(message) || !hashes(&output).is_empty()).then(|| format!("wanted {message}:\n{output}"))
    };
    // All at once, since each mostly waits for the machine to turn off.
    let problems: Vec<_> = thread::scope(|scope| {
        let runs = cases.map(|case| scope.spawn(move || try_case(case)));
        runs.into_iter().filter_map(|run| run.join().unwrap()).collect()
    });
    assert_none(&problems);
}
