//! The lists that follow the findings: what a run did, showed and trusted. Text and HTML both show what is here.

use super::model::{Report, Used, Variation};
use serde::Serialize;

#[derive(Serialize)]
pub struct Section {
    pub title: &'static str,
    /// A line that starts with `> ` is quoted from a log or a recipe.
    pub lines: Vec<String>,
}

/// The sections that are not empty, in order.
pub fn of(report: &Report) -> Vec<Section> {
    let variations = |list: &[Variation]| list.iter().map(|one| format!("{}: {}", one.name, one.detail)).collect();
    let sentences = |list: &[String]| list.iter().flat_map(|sentence| sentence.lines().map(str::to_owned)).collect();
    let has_one_arm = report.base.iter().all(|used| used.arms.len() == 1 && used.arms == report.base[0].arms);
    let line = |used| line_of(used, has_one_arm);
    let base = |programs| report.base.iter().filter(|used| used.is_program == programs).map(line).collect();
    let sections: [(_, Vec<String>); _] = [
        ("Varied", variations(&report.varied)),
        ("Not varied", variations(&report.not_varied)),
        ("Shown", sentences(&report.shown)),
        ("Still trusted", sentences(&report.trusted)),
        ("Notes", sentences(&report.notes)),
        ("Programs that ran", base(true)),
        ("Libraries that they used", base(false)),
    ];
    sections.into_iter().filter(|(_, lines)| !lines.is_empty()).map(|(title, lines)| Section { title, lines }).collect()
}

fn line_of(used: &Used, has_one_arm: bool) -> String {
    let Used { file, arms, shared, .. } = used;
    let users = if *shared { "shared by all arms".to_owned() } else { arms.join(", ") };
    let users = if users.is_empty() || has_one_arm { String::new() } else { format!(" ({users})") };
    format!("{:.16}  {}{users}", file.sha256, file.name)
}
