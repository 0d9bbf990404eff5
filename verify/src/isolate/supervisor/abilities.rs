//! Finds out which parts of the supervisor this kernel allows, by trying them on a command that does nothing.
//!
//! Asking is not enough: Ubuntu lets a user make namespaces but not mount in them, and a container may allow mounts
//! but no new `/proc`.

use super::launch::Launch;
use super::{Access, Guise, Step, Supervisor};
use anyhow::Result;
use std::fs::{self, File};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    /// A step has its own mounts, host name and, unless it keeps the machine's, network.
    pub namespaces: bool,
    /// We lack the privilege for those, and get it in a user namespace.
    pub(super) unprivileged: bool,
    /// A step sees no process but its own.
    pub own_processes: bool,
    /// A step can be another user, in a user namespace of its own.
    pub users: bool,
    /// ptrace and seccomp.
    pub tracing: bool,
}

impl Abilities {
    pub(super) fn find(supervisor: &Supervisor) -> Result<Abilities> {
        let mut bench = supervisor.private_bench(&supervisor.work.join("source"))?;
        fs::create_dir(&bench.source)?;
        let log = File::create(bench.work.join("log"))?;
        let works = |abilities: Abilities, bench: &_| {
            let step = Step {
                command: ["/bin/sh", "-c", ": </bin/sh"].map(Into::into).into(),
                timeout: PATIENCE,
                access: Access::Files,
                guise: Guise { user: abilities.users.then_some(1), ..Guise::default() },
                ..Step::default()
            };
            let ending = Launch { supervisor, abilities, bench, step: &step, log: &log }.run();
            ending.is_ok_and(|(status, record)| {
                status == 0 && (!abilities.tracing || (record.runs.len() == 1 && record.gaps.is_empty()))
            })
        };
        let is_wanted = |switch| std::env::var_os(switch).is_none();
        let mut found = Abilities::default();
        if is_wanted("MOTH_VERIFY_NO_NAMESPACES") {
            let choices = [(true, false), (true, true), (false, false), (false, true)];
            let choices = choices.map(|(own_processes, unprivileged)| Abilities {
                namespaces: true,
                own_processes,
                unprivileged,
                ..found
            });
            found = choices.into_iter().find(|choice| works(*choice, &bench)).unwrap_or(found);
        }
        if found.namespaces {
            found.users = works(Abilities { users: true, ..found }, &bench);
        } else {
            bench.source_as_seen = bench.source.clone();
        }
        found.tracing = is_wanted("MOTH_VERIFY_NO_PTRACE") && works(Abilities { tracing: true, ..found }, &bench);
        Ok(found)
    }

    /// Whether a hostile program can be kept from the user's files and processes, and from the network.
    pub fn can_confine(self) -> bool {
        self.namespaces && self.own_processes && self.users
    }

    /// What a report must say first.
    pub fn warnings(self) -> Vec<String> {
        let lacks = match (self.namespaces, self.tracing) {
            (true, true) => return Vec::new(),
            (true, false) => "which programs ran, and which files they read. This machine refuses ptrace",
            (false, true) => {
                "what steps wrote outside their folders, which stayed on the machine, and what they learnt from \
                 /tmp without reading a file. This machine refuses namespaces"
            }
            (false, false) => {
                "which programs ran, what they read, what they left for later steps, and the network. This machine \
                 refuses both namespaces and ptrace"
            }
        };
        vec![format!("Not watched: {lacks}.")]
    }
}
