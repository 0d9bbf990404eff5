//! The compiler's output on a real file system that fills up.

use std::io::{self, Write};

use moth_tests::{Scratch, has_tool};

#[test]
fn a_full_disk_leaves_the_old_output_and_nothing_else() {
    let scratch = Scratch::new();
    if !has_tool("unshare") || scratch.shell("mkdir disk; unshare -rm mount -t tmpfs none disk").status != 0 {
        let _ = writeln!(io::stderr(), "skipping the full disk: this user may not mount a tmpfs");
        return;
    }
    scratch.write("filler", "x".repeat(200_000));
    scratch.write("large.moth", "fn main() { print_str(embed(\"filler\")); }");
    scratch.write("small.moth", "fn main() { println(\"small\"); }");

    // With /proc hidden, a draft that has no name cannot be given one, so the second round takes the other way.
    let script = "mount -t tmpfs -o size=64k none disk
        for round in 1 2; do
            moth build -O0 small.moth -o disk/old
            for output in old new; do moth build -O0 large.moth -o disk/$output || echo $?; done
            ls -A disk; disk/old; rm disk/old
            mount -t tmpfs none /proc
        done";
    scratch.write("script", script);
    let outcome = scratch.shell("unshare -rm sh -e script");
    assert_eq!(outcome.stderr.matches("No space left on device").count(), 4, "{}", outcome.stderr);
    assert_eq!(outcome.success(), "2\n2\nold\nsmall\n".repeat(2));
}
