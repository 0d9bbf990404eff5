//! The Rust root of Moth's own audit, with a stage0 that only says how it was built.

use crate::scratch::Scratch;

const MAIN: &str = r#"fn main() { panic!("{} and {}", part::NAME, if cfg!(planted) { "planted" } else { "clean" }) }"#;

#[test]
fn cargo_gets_no_setting_but_where_to_find_crates() {
    let mut folder = Scratch::new();
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '0.1.0'\nedition = '2024'\n");
    folder.write("source/stage1/main.moth", "");
    folder.write("source/Cargo.toml", "[workspace]\nmembers = ['stage0']\nresolver = '3'");
    folder.write("source/stage0/Cargo.toml", package("moth0") + "[dependencies]\npart = '0.1'");
    folder.write("source/stage0/src/main.rs", MAIN);
    folder.write("vendor/part/Cargo.toml", package("part"));
    folder.write("vendor/part/src/lib.rs", "pub const NAME: &str = \"vendored\";");
    folder.write("vendor/part/.cargo-checksum.json", r#"{"files":{}}"#);
    let crates = "source.crates-io.replace-with = 'near'\nsource.near.directory = 'vendor'\n";
    folder.write("home/config.toml", crates);
    folder.shell(r#"export CARGO_HOME="$PWD/home"; cd source; cargo generate-lockfile --quiet --offline"#);

    let planted =
        format!("build.rustflags = ['--cfg=planted']\nbuild.build-dir = \"{}\"\n", folder.path("old").display());
    folder.write("home/config.toml", format!("{crates}{planted}build.rustc-wrapper = 'false'"));
    folder.write("source/.cargo/config.toml", &planted);
    folder.variables.push(("CARGO_HOME", folder.path("home").display().to_string()));
    let audit = || folder.run(&["ddc", "--source", "source", "--logs", "logs"]);
    audit().expect(2, "vendored and clean");
    folder.write("source/stage0/src/main.rs", "fn main( {}");
    audit().expect(2, "could not compile `moth0`");
}
