//! Compilers as distributions ship them: from a tarball, in several files, built elsewhere, and stripped.

use crate::ddc::{BUILD, RECIPE, audit, set_build, toy};
use crate::scratch::{Scratch, has, has_supervisor};
use moth_report::Artifact;

fn add(toy: &Scratch, keys: &str) {
    toy.write("recipe.toml", format!("{keys}\n{}", toy.read("recipe.toml").replace("version = 1", "version = 2")));
}

#[test]
fn a_compiler_that_is_a_folder_is_compared_whole() {
    let toy = toy();
    toy.write("source/runtime.src", "# A library.\necho runtime\n");
    let build = r#"mkdir "$OUT/bin" && "$CC" toycc.src "$OUT/bin/cc" && "$CC" runtime.src "$OUT/runtime" &&
        chmod +x "$OUT/bin/cc""#;
    set_build(&toy, build);
    audit(&toy, &[]).expect(2, "failed");
    add(&toy, "compiler = 'bin/cc'");
    toy.shell(&format!("umask 022; mkdir installed; OUT=$PWD/installed CC=$PWD/suspect; cd source; {build}"));
    audit(&toy, &["installed"]).expect(0, "byte for byte");
    audit(&toy, &["suspect"]).expect(2, "is a file, but the recipe makes a folder");
    toy.shell("echo : planted >>installed/runtime");
    audit(&toy, &["installed"]).expect(1, "planted").expect(1, "1 of 2 are the same");
    if has_supervisor() {
        audit(&toy, &["installed", "--run-suspect"]).expect(0, "own bytes differ");
    }
    toy.write("recipe.toml", toy.read("recipe.toml").replace("'bin/cc'", "'bin/lost'"));
    audit(&toy, &[]).expect(2, "no folder that holds bin/lost");
}

#[test]
fn a_tarball_must_have_its_pinned_digest() {
    let toy = toy();
    let digest = audit(&toy, &[]).report["sources"].clone();
    let pin = |command: &str| {
        toy.shell(command);
        let sha256 = Artifact::of("", &std::fs::read(toy.path("toy.tar")).unwrap()).sha256;
        toy.write(
            "recipe.toml",
            RECIPE.replace("\"source\"", &format!("{{ tarball = 'toy.tar', sha256 = '{sha256}' }}")),
        );
    };
    for command in ["tar -cf toy.tar source", "tar -czf toy.tar -C source ."] {
        pin(command);
        assert_eq!(audit(&toy, &["suspect"]).expect(0, "byte for byte").report["sources"], digest);
    }
    toy.shell("echo >>toy.tar");
    audit(&toy, &["suspect"]).expect(2, "not the one that is pinned");
    audit(&toy, &["suspect", "--source", "source"]).expect(0, "byte for byte");
    pin("cd source; tar -P -cf ../toy.tar toycc.src ../first");
    audit(&toy, &[]).expect(2, "../first would lie outside the source");
    pin("ln -s source link; tar -cf toy.tar link link/toycc.src");
    audit(&toy, &[]).expect(2, "lies inside a link");
    pin("echo no tarball >toy.tar");
    audit(&toy, &[]).expect(2, "as a tarball");
}

#[test]
fn the_distributors_path_and_finish_are_repeated() {
    let mut toy = toy();
    let place = toy.path("build/toycc-1.0");
    set_build(&toy, &format!(r##"{BUILD} && echo "# $PWD" >>"$OUT""##));
    toy.write("shipped", format!("{}# {}\n# finished\n", toy.read("suspect"), place.display()));
    add(&toy, r##"finish = 'echo "# finished" >>"$OUT"'"##);
    audit(&toy, &["shipped"]).expect(1, "toycc-1.0");
    add(&toy, &format!("path = \"{}\"", place.display()));
    let report = audit(&toy, &["shipped"]).expect(0, "What the recipe's `finish` did").report;
    assert_eq!(report["results"][1]["sha256"], report["chain"][2]["steps"][0]["sha256"]);

    toy.variables.push(("MOTH_VERIFY_NO_NAMESPACES", "1".into()));
    audit(&toy, &["shipped"]).expect(0, "byte for byte");
    assert!(!toy.path("build").exists());
    toy.write("build/toycc-1.0/mine", "the user's");
    audit(&toy, &["shipped"]).expect(2, "cannot be covered");
    assert_eq!(toy.read("build/toycc-1.0/mine"), "the user's");
}

/// The "compiler" is a driver for gcc, so that it is real machine code.
#[test]
fn an_honest_compiler_that_was_built_another_way_is_not_accused() {
    if !has("gcc --version && strip --version") || !has_supervisor() {
        return;
    }
    let toy = Scratch::new();
    let driver = r#"int execvp(const char *, char **); const char version[16] = VERSION;
        int main(int count, char **words) { words[0] = "gcc"; return count > 1 ? execvp("gcc", words) : PLANTED; }"#;
    toy.write("source/cc.c", driver);
    let build = r#""$CC" -g -DVERSION=\"${VERSION:-1.0}\" -DPLANTED=${PLANTED:-0} cc.c -o "$OUT""#;
    toy.write(
        "recipe.toml",
        format!("name = 'cc'\nsource = 'source'\nbuild = '{build}'\n[trusted]\ngcc.program = 'gcc'"),
    );
    let make = |variables: &str| toy.shell(&format!("cd source; CC=gcc OUT=../suspect {variables}; {build}"));
    make("VERSION=1.0-g12ab34c");
    audit(&toy, &["suspect"]).expect(1, "the recipe's `path`").expect(1, "data can steer code");
    make("");
    audit(&toy, &["suspect"]).expect(1, "has the same code").expect(1, "the recipe's `path`");
    add(&toy, &format!("path = \"{}\"", toy.path("source").display()));
    toy.shell("strip suspect");
    audit(&toy, &["suspect"]).expect(1, "has the same code").expect(1, "The recipe's `finish`");
    add(&toy, r#"finish = 'strip "$OUT"'"#);
    audit(&toy, &["suspect"]).expect(0, "byte for byte");
    make("VERSION=1.0-g12ab34c");
    audit(&toy, &["suspect"]).expect(1, "has the same code").expect(1, "a version from git");
    make("PLANTED=7");
    audit(&toy, &["suspect"]).expect(1, "is not the cc");
}
