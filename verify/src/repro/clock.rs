//! Time as builds see it: held by libfaketime where that is installed, and the real clock's seconds.

use crate::isolate::process::{find_program, shell_word, write_program};
use anyhow::{Context, Result};
use std::ffi::OsString;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};

/// Where distributions and `make install` put libfaketime.
const FAKETIME_FOLDERS: [&str; 5] = [
    "/usr/lib/x86_64-linux-gnu/faketime",
    "/usr/lib/aarch64-linux-gnu/faketime",
    "/usr/lib64/faketime",
    "/usr/lib/faketime",
    "/usr/local/lib/faketime",
];

/// Programs whose allocator reads the clock as it starts, which deadlocks libfaketime 0.9.10, and cargo's variable
/// for each. They get the real clock.
const DEADLOCKING_TOOLS: [(&str, &str); 2] = [("rustc", "RUSTC"), ("rustdoc", "RUSTDOC")];

/// libfaketime's time jumps in a program that changes its own time zone, so `date -u` must start in UTC.
const DATE_IN_UTC: &str = r#"for word; do case $word in -u* | -Ru | --u*) export TZ=UTC0 ;; esac; done"#;

/// The coarse clock behind `time()` and files' times may be a timer tick late.
const CLOCK_LAG: Duration = Duration::from_millis(15);

pub fn find_faketime() -> Option<PathBuf> {
    FAKETIME_FOLDERS.iter().map(|folder| Path::new(folder).join("libfaketimeMT.so.1")).find(|path| path.is_file())
}

/// A calendar clock that stands still. The monotonic one runs on, or timeouts would never end.
pub struct HeldClock {
    time: SystemTime,
    variables: Vec<(&'static str, OsString)>,
    /// libfaketime names its shared memory after the first process, in a variable. One such process serves all
    /// builds, so that their environments are equal.
    first_process: Child,
    shared_names: String,
}

impl HeldClock {
    /// `tools` is a folder to make, for the wrappers of programs that the library upsets.
    pub fn new(library: &Path, tools: &Path) -> Result<HeldClock> {
        let mut variables: Vec<(_, OsString)> = vec![
            ("LD_PRELOAD", library.into()),
            ("FAKETIME_FMT", "%s".into()),
            ("FAKETIME_DONT_FAKE_MONOTONIC", "1".into()),
        ];
        let search = std::env::var_os("PATH").unwrap_or_default();
        std::fs::create_dir(tools)?;
        let wrap = |name: &str, preparation: &str, tool: PathBuf| {
            let wrapper = format!("#!/bin/sh\n{preparation}\nexec {} \"$@\"\n", shell_word(tool));
            write_program(&tools.join(name), wrapper.as_bytes())
        };
        find_program("date", &search).map(|date| wrap("date", DATE_IN_UTC, date)).transpose()?;
        for (name, variable) in DEADLOCKING_TOOLS {
            let chosen = std::env::var(variable).unwrap_or_else(|_| name.to_owned());
            let Some(tool) = find_program(&chosen, &search) else { continue };
            wrap(name, "unset LD_PRELOAD", tool)?;
            variables.push((variable, tools.join(name).into()));
        }
        variables.push((
            "PATH",
            std::env::join_paths([tools.to_owned()].into_iter().chain(std::env::split_paths(&search)))?,
        ));
        let mut command = Command::new("/bin/sh");
        command.args(["-c", r#"echo "$FAKETIME_SHARED"; read -r _"#]).env("LD_PRELOAD", library);
        let mut first_process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let mut shared_names = String::new();
        BufReader::new(first_process.stdout.take().context("no pipe")?).read_line(&mut shared_names)?;
        variables
            .extend(Some(shared_names.trim()).filter(|it| !it.is_empty()).map(|it| ("FAKETIME_SHARED", it.into())));
        Ok(HeldClock { time: SystemTime::now(), variables, first_process, shared_names })
    }

    /// What shows the clock to a build.
    pub fn variables(&self, shift: Duration) -> impl Iterator<Item = (&'static str, OsString)> {
        self.variables.iter().cloned().chain([("FAKETIME", second_of(self.time + shift).to_string().into())])
    }
}

impl Drop for HeldClock {
    /// A shell ends without running the library's own clean-up.
    fn drop(&mut self) {
        let _ = self.first_process.wait();
        for (prefix, name) in ["sem.", ""].iter().zip(self.shared_names.split_whitespace()) {
            let _ = std::fs::remove_file(format!("/dev/shm/{prefix}{}", name.trim_start_matches('/')));
        }
    }
}

/// The earliest second that a program which reads the real clock now can see.
pub fn earliest_second() -> u64 {
    second_of(SystemTime::now() - CLOCK_LAG)
}

pub fn latest_second() -> u64 {
    second_of(SystemTime::now())
}

pub fn sleep_until_next_second() {
    let into_second = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().subsec_nanos();
    std::thread::sleep(Duration::from_secs(1) - Duration::from_nanos(into_second.into()) + CLOCK_LAG);
}

fn second_of(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}
