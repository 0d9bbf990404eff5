//! Which files are the source, where git has a say.

use crate::ddc::{audit, toy};
use crate::repro::{project, repro};
use crate::scratch::has;

const COMMIT: &str = "git -c user.name=a -c user.email=a@b commit -qm first";

#[test]
fn git_is_asked_about_the_source_itself_and_its_failure_is_told() {
    if !has("git --version") {
        return;
    }
    let mut toy = toy();
    toy.shell("git init -q other; cd source; git init -q; git add .; echo >new.src; echo >gone; git add gone; rm gone");
    let report =
        audit(&toy, &["suspect"]).expect(0, "does not track it: new.src").expect(0, "ordinary file: gone").report;
    toy.variables.push(("GIT_DIR", toy.path("other/.git").display().to_string()));
    toy.variables.push(("GIT_INDEX_FILE", toy.path("other/index").display().to_string()));
    assert_eq!(audit(&toy, &["suspect"]).expect(0, "byte for byte").report["sources"], report["sources"]);
    toy.write("source/.git/index", "damaged");
    audit(&toy, &["suspect"]).expect(2, "git cannot list it");
}

#[test]
fn a_submodule_is_taken_in_if_it_is_there_and_named_if_not() {
    if !has("git --version") {
        return;
    }
    let project = project();
    project.write("source/part/c.txt", "c");
    project
        .shell(&format!("cd source/part; git init -q; git add .; {COMMIT}; cd ..; git init -q; git add . 2>/dev/null"));
    repro(&project, &[], "cat part/c.txt >out").expect(0, "is reproducible");
    project.shell("rm -rf source/part/.git");
    repro(&project, &[], "test ! -e part/c.txt && echo >out").expect(0, "not checked out: part");
}

#[test]
fn git_describes_the_copy_as_it_does_the_source() {
    if !has("git --version") {
        return;
    }
    let project = project();
    let describe = "{ git describe --tags --long --dirty; git log -1 --format=%H; git ls-files; }";
    project.shell(&format!("cd source; git init -q; git add .; {COMMIT}; git tag v1; {describe} >../published"));
    repro(&project, &["--expect", "published"], &format!("{describe} >out")).expect(0, "rebuilds");
    repro(&project, &[], &format!("{describe} >out && git tag v2")).expect(0, "is reproducible");
    project.shell("test \"$(git -C source tag)\" = v1");
}
