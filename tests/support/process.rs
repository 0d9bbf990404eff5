//! Runs programs with a limit on their time and output, so that a wrong one fails a test and does not hang it.

use std::io::{self, Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, thread};

const TIME_LIMIT_SECONDS: u32 = 300;
const OUTPUT_LIMIT: u64 = 64 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Outcome {
    /// The exit status, or minus the number of the signal that ended the program.
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    /// The standard output of a run that must have given status 0.
    #[track_caller]
    pub fn success(self) -> String {
        assert!(self.status == 0, "status {}\n{}{}", self.status, self.stdout, self.stderr);
        self.stdout
    }

    pub fn timed_out(&self) -> bool {
        self.status == -libc::SIGALRM
    }
}

/// Runs a command to its end, with nothing on its standard input.
pub fn run(command: &mut Command) -> Outcome {
    run_within(TIME_LIMIT_SECONDS, command)
}

pub fn run_within(seconds: u32, command: &mut Command) -> Outcome {
    capture(seconds, command).unwrap_or_else(|problem| panic!("cannot run {command:?}: {problem}"))
}

fn capture(seconds: u32, command: &mut Command) -> io::Result<Outcome> {
    // SAFETY: `alarm` may be called between fork and exec. Its timer carries over into the new program.
    unsafe {
        command.pre_exec(move || {
            libc::alarm(seconds);
            Ok(())
        });
    }
    let mut errors = tempfile::tempfile()?;
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn()?;
    let stdout = read_text(child.stdout.take().expect("it is piped"))?;
    let ending = child.wait()?;
    errors.rewind()?;
    Ok(Outcome {
        status: ending.code().unwrap_or_else(|| -ending.signal().unwrap_or(0)),
        stdout,
        stderr: read_text(errors)?,
    })
}

fn read_text(source: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    source.take(OUTPUT_LIMIT).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Whether a program is on the PATH. If it is not, this says that the test is skipped.
pub fn has_tool(name: &str) -> bool {
    let found = env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(name).is_file());
    if !found {
        // Unlike `eprintln!`, this is not hidden when the test passes.
        let _ = writeln!(
            io::stderr(),
            "skipping {}: {name} is not installed",
            thread::current().name().unwrap_or("a test")
        );
    }
    found
}

/// Does the work for each item on all cores, and gives the results that are not `None`, in the items' order.
pub fn in_parallel<Item, Found: Send>(
    items: impl IntoIterator<Item = Item, IntoIter: Send>,
    work: impl Fn(Item) -> Option<Found> + Sync,
) -> Vec<Found> {
    let queue = Mutex::new(items.into_iter().enumerate());
    let next = || queue.lock().expect("no worker panics with the lock").next();
    let worker = || Vec::from_iter(std::iter::from_fn(next).filter_map(|(turn, item)| Some((turn, work(item)?))));
    let mut found: Vec<_> = thread::scope(|scope| {
        let count = thread::available_parallelism().map_or(1, usize::from);
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(worker)).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|cause| std::panic::resume_unwind(cause)))
            .collect()
    });
    found.sort_by_key(|&(turn, _)| turn);
    found.into_iter().map(|(_, result)| result).collect()
}
