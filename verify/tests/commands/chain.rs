use crate::scratch::{Run, Scratch};

fn chain(folder: &Scratch, steps: &[&str], more: &[&str]) -> Run {
    let steps: Vec<_> = steps.iter().flat_map(|step| ["--step", step]).collect();
    folder
        .run(&[&["chain", "--source", "source", "--result", "cc", "--json", "report.json"], &steps[..], more].concat())
}

#[test]
fn steps_of_one_name_must_agree() {
    let folder = Scratch::new();
    folder.shell(
        "mkdir source; echo a >a; echo b >b; echo cc | tee cc cc2 >cc3; echo x | tee bad >bad2; sha256sum cc >SUMS",
    );
    let stable = ["left:a=a", "left:cc=cc", "left:cc=cc2"];
    chain(&folder, &stable, &[]).expect(0, "stable, not that it is honest");
    chain(&folder, &stable[..2], &[]).expect(2, "needs two steps");
    chain(&folder, &["left:cc=cc", "right:cc=./cc"], &[]).expect(2, "are one file");
    chain(&folder, &["left:cc=cc", "left:cc=bad"], &[]).expect(1, "does not rebuild itself");
    let both = [&stable[..], &["right:b=b", "right:cc=cc3"]].concat();
    chain(&folder, &both, &["--expect", "SUMS"]).expect(0, "The left and right roots reach the same cc");
    chain(&folder, &both[..4], &[]).expect(0, "From the left root alone");
    let more = ["--result", "b", "--trusted", "A shipped file."];
    chain(&folder, &both, &more)
        .expect(0, "reach the same cc.")
        .expect(0, "b was built once")
        .expect(0, "A shipped file.");
    chain(&folder, &[&stable[..], &["right:cc=bad"]].concat(), &[]).expect(1, "disagree about cc");
    chain(&folder, &["left:cc=bad", "left:cc=bad2"], &["--expect", "SUMS"]).expect(1, "not as published");
}
