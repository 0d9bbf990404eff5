//! Follows every process of a step with ptrace, and records what it runs and reads.
//!
//! Files are known by what the kernel really opened, through `/proc`, and not by the names that a program gave. So
//! links, relative paths and renames cannot mislead the record.

use super::clock::Timekeeper;
use super::filter::{Call, call_of_rule};
use super::launch::Launch;
use super::record::{FileId, Opened, Record, Run, RunId};
use super::tracee::{Registers, Tracee};
use super::{Access, Step};
use anyhow::{Context, Result};
use nix::errno::Errno;
use nix::libc;
use nix::sys::ptrace::{self, Options};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use std::collections::btree_map::Entry;
use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::{self, File};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// How `PTRACE_O_TRACESYSGOOD` marks the stop at the end of a system call.
const CALL_ENDED: i32 = libc::SIGTRAP | 0x80;

const SHELLS: [&str; 4] = ["sh", "dash", "bash", "ash"];

/// From now on, this thread is told of all that the process and its descendants do. They die when it ends.
pub fn seize(process: Pid) -> Result<()> {
    let children = Options::PTRACE_O_TRACEFORK | Options::PTRACE_O_TRACEVFORK | Options::PTRACE_O_TRACECLONE;
    let calls = Options::PTRACE_O_TRACEEXEC | Options::PTRACE_O_TRACESECCOMP | Options::PTRACE_O_TRACESYSGOOD;
    ptrace::seize(process, children | calls | Options::PTRACE_O_EXITKILL).context("cannot trace the step")
}

/// Runs until the keeper ends, which it does last. Gives its exit status.
pub fn follow(keeper: Pid, launch: &Launch) -> Result<(i32, Record)> {
    let Launch { supervisor, abilities, bench, step, .. } = launch;
    let mut tracer = Tracer {
        threads: HashMap::from([(keeper, Thread::default())]),
        early: HashSet::new(),
        timekeeper: Timekeeper::new(step.guise.clock, supervisor.began),
        step,
        has_namespaces: abilities.namespaces,
        own_folders: [&supervisor.work, &bench.source_as_seen],
        record: Record::default(),
    };
    loop {
        let Some((pid, status)) = wait(0)? else { continue };
        match exit_status(status) {
            Some(status) if pid == keeper => return Ok((status, tracer.record)),
            Some(_) => drop(tracer.threads.remove(&pid)),
            None => tracer.stopped(Tracee(pid), libc::WSTOPSIG(status), status >> 16),
        }
    }
}

/// The next change in a child or tracee of this thread. `nix` has no room for the real-time signals, which C
/// libraries use between threads, so the status stays a number.
pub fn wait(flags: i32) -> nix::Result<Option<(Pid, i32)>> {
    let mut status = 0;
    // SAFETY: the call writes one integer.
    match Errno::result(unsafe { libc::waitpid(-1, &mut status, flags | libc::__WALL | libc::__WNOTHREAD) }) {
        Ok(0) | Err(Errno::EINTR) => Ok(None),
        found => Ok(Some((Pid::from_raw(found?), status))),
    }
}

/// As a shell gives it. Nothing, if the process has only stopped.
pub fn exit_status(status: i32) -> Option<i32> {
    let killed = libc::WIFSIGNALED(status).then(|| 128 + libc::WTERMSIG(status));
    killed.or(libc::WIFEXITED(status).then(|| libc::WEXITSTATUS(status)))
}

struct Tracer<'a> {
    threads: HashMap<Pid, Thread>,
    /// New threads that stopped before their creators told of them.
    early: HashSet<Pid>,
    timekeeper: Timekeeper,
    step: &'a Step<'a>,
    has_namespaces: bool,
    own_folders: [&'a Path; 2],
    record: Record,
}

#[derive(Clone, Copy, Default)]
struct Thread {
    /// The program that it belongs to. The supervisor's own processes have none.
    run: Option<RunId>,
    /// The call whose end we await, and the registers at its start.
    awaited: Option<(Call, Registers)>,
}

impl Tracer<'_> {
    fn stopped(&mut self, tracee: Tracee, signal: i32, event: i32) {
        if !self.threads.contains_key(&tracee.0) {
            // Its creator cannot go on until we have heard from that too, so it is still running the same program.
            let run = tracee.creator().and_then(|creator| self.threads.get(&creator)?.run);
            self.threads.insert(tracee.0, Thread { run, awaited: None });
            self.early.insert(tracee.0);
        }
        let mut delivered = 0;
        let seen = match event {
            0 if signal == CALL_ENDED => self.call_ended(tracee),
            0 => {
                delivered = signal;
                Ok(())
            }
            libc::PTRACE_EVENT_SECCOMP => self.call_begins(tracee),
            libc::PTRACE_EVENT_EXEC => self.program_starts(tracee),
            // Job control has stopped it, and it must stay so until it is continued.
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => return resume(tracee, libc::PTRACE_LISTEN, 0),
            libc::PTRACE_EVENT_STOP => Ok(()),
            _ => self.created(tracee),
        };
        // A process can be killed at any moment. Then it does nothing more that we would have had to see.
        if let Some(error) = seen.err().filter(|_| tracee.registers().is_ok()) {
            self.record.gaps.insert(format!("all that one process did, since it could not be examined ({error})"));
        }
        let awaits = self.thread(tracee).awaited.is_some();
        resume(tracee, if awaits { libc::PTRACE_SYSCALL } else { libc::PTRACE_CONT }, delivered);
    }

    fn thread(&mut self, tracee: Tracee) -> &mut Thread {
        self.threads.entry(tracee.0).or_default()
    }

    fn created(&mut self, creator: Tracee) -> Result<()> {
        let child = Pid::from_raw(ptrace::getevent(creator.0)? as i32);
        if !self.early.remove(&child) {
            let run = self.thread(creator).run;
            self.threads.insert(child, Thread { run, awaited: None });
        }
        Ok(())
    }

    fn call_begins(&mut self, tracee: Tracee) -> Result<()> {
        let call = call_of_rule(ptrace::getevent(tracee.0)? as usize).context("it has a filter of its own")?;
        let registers = tracee.registers()?;
        let mut awaits = false;
        match call {
            Call::Open(_) | Call::Status(..) => awaits = true,
            Call::Execute => {}
            Call::Ring => tracee.answer(registers, Err(Errno::ENOSYS))?,
            Call::Socket | Call::HostSocket | Call::Sockets if self.step.access != Access::Network => {
                tracee.answer(registers, Err(Errno::EACCES))?
            }
            Call::Socket | Call::HostSocket | Call::Sockets => self.record.used_network = true,
            Call::Connect(argument) => self.connects(tracee, argument, registers)?,
            Call::Time | Call::TimeOfDay | Call::ClockTime => self.timekeeper.tell(tracee, call, registers)?,
            Call::Deadline(argument, at) => awaits = self.timekeeper.move_deadline(tracee, argument, at, registers),
        }
        self.thread(tracee).awaited = awaits.then_some((call, registers));
        Ok(())
    }

    /// A step with no network may talk to servers of its own, but not to the machine's: one could compile for it.
    fn connects(&mut self, tracee: Tracee, argument: usize, mut registers: Registers) -> Result<()> {
        let length = (*registers.argument(argument + 1) as u32 as usize).min(size_of::<libc::sockaddr_un>());
        let address = tracee.read(*registers.argument(argument), length).unwrap_or_default();
        let Some((family, name)) = address.split_first_chunk() else { return Ok(()) };
        match (i32::from(u16::from_le_bytes(*family)), self.step.access) {
            (libc::AF_INET | libc::AF_INET6, Access::Network) => self.record.used_network = true,
            (libc::AF_UNIX, Access::Files | Access::System) if !self.is_own_socket(tracee, name) => {
                tracee.answer(registers, Err(Errno::ECONNREFUSED))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn is_own_socket(&self, tracee: Tracee, name: &[u8]) -> bool {
        match name.split(|&byte| byte == 0).next().unwrap_or_default() {
            // A name that starts with a zero byte is no file's, and belongs to the network namespace.
            [] => self.has_namespaces,
            path => {
                let socket = tracee.absolute(Path::new(OsStr::from_bytes(path))).and_then(|path| tracee.find(&path));
                let path = socket.and_then(|socket| link_to(&socket).read_link().ok());
                path.is_some_and(|path| self.own_folders.iter().any(|folder| path.starts_with(folder)))
            }
        }
    }

    fn call_ended(&mut self, tracee: Tracee) -> Result<()> {
        let Some((call, mut before)) = self.thread(tracee).awaited.take() else { return Ok(()) };
        let mut registers = tracee.registers()?;
        match (call, registers.result()) {
            (Call::Deadline(argument, _), _) => {
                *registers.argument(argument) = *before.argument(argument);
                tracee.set_registers(registers)?;
            }
            (Call::Status(argument, places), 0) => {
                self.timekeeper.move_file_times(tracee, *before.argument(argument), places)?;
            }
            (Call::Open(argument), descriptor @ 0..) => {
                let flags =
                    argument.map(|index| *before.argument(index) as i32).or_else(|| tracee.flags_of(descriptor));
                self.opened(tracee, descriptor, flags.context("a descriptor has no flags")?)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn opened(&mut self, tracee: Tracee, descriptor: i64, flags: i32) -> Result<()> {
        let (link, mode) = (tracee.proc(&format!("fd/{descriptor}")), flags & libc::O_ACCMODE);
        let metadata = link.metadata()?;
        if !metadata.is_file() {
            return Ok(());
        }
        if metadata.len() == 0 && (mode != libc::O_RDONLY || flags & libc::O_CREAT != 0) {
            self.record.made.insert(FileId::of(&metadata));
        } else if mode != libc::O_WRONLY {
            let run = self.thread(tracee).run;
            if let Some((_, file)) = self.note(&link, &metadata)? {
                file.readers.extend(run);
            }
        }
        Ok(())
    }

    /// Puts the file behind a link of `/proc` in the record, unless the step made it.
    fn note(&mut self, link: &Path, metadata: &fs::Metadata) -> Result<Option<(FileId, &mut Opened)>> {
        let id = FileId::of(metadata);
        // A file with no name, such as one in memory, was not found on the machine.
        let is_nameless = metadata.nlink() == 0 && link.read_link()?.as_os_str().as_bytes().ends_with(b" (deleted)");
        if self.record.made.contains(&id) || is_nameless {
            return Ok(None);
        }
        Ok(Some(match self.record.files.entry(id) {
            Entry::Occupied(known) => (id, known.into_mut()),
            Entry::Vacant(new) => (id, new.insert(Opened::new(link.read_link()?, metadata))),
        }))
    }

    fn note_run(&mut self, link: &Path) -> Result<Option<FileId>> {
        Ok(self.note(link, &link.metadata()?)?.map(|(id, _)| id))
    }

    fn program_starts(&mut self, tracee: Tracee) -> Result<()> {
        // Any thread may have made the call. It now has the number of the first, and the others are gone.
        let caller = Pid::from_raw(ptrace::getevent(tracee.0)? as i32);
        let parent = self.threads.remove(&caller).and_then(|thread| thread.run);
        *self.thread(tracee) = Thread { run: parent, awaited: None };
        let registers = tracee.registers()?;
        self.record.saw_real_clock |= !self.timekeeper.reach(tracee, &registers);

        let code = tracee.proc("exe");
        let name = tracee.auxiliary_value(libc::AT_EXECFN, registers.is_32_bit()).context("it has no name")?;
        let called = tracee.absolute(&tracee.read_path(name)?).context("it has no folder")?;
        let known = self.record.files.len();
        let program = self.note_run(&code)?;
        if self.record.files.len() > known {
            self.note_loader(tracee, self.record.runs.len())?;
        }
        let mut run = Run { parent, called, program, script: None, path: code.read_link()? };
        if let Some(script) = script_of(tracee, &run, FileId::of(&code.metadata()?)) {
            run.script = self.note_run(&link_to(&script))?;
            run.path = link_to(&script).read_link()?;
        }
        if self.step.forbids.is_some_and(|forbids| forbids(&run.path)) {
            kill(tracee.0, Signal::SIGKILL)?;
        }
        self.thread(tracee).run = Some(self.record.runs.len());
        self.record.runs.push(run);
        Ok(())
    }

    /// The kernel itself maps a program's dynamic loader, so no call shows it.
    fn note_loader(&mut self, tracee: Tracee, run: RunId) -> Result<()> {
        let (maps, own) = (fs::read(tracee.proc("maps"))?, tracee.proc("exe").read_link()?);
        let paths = maps.split(|&byte| byte == b'\n').filter_map(|line| Some(&line[memchr::memchr(b'/', line)?..]));
        let loader = paths.map(|path| Path::new(OsStr::from_bytes(path))).find(|path| *path != own);
        if let Some(loader) = loader.and_then(|path| tracee.find(path))
            && let Some((_, file)) = self.note(&link_to(&loader), &loader.metadata()?)?
        {
            file.readers.insert(run);
        }
        Ok(())
    }
}

/// The file that was called, if the kernel ran an interpreter in its place; or else the file in `sh FILE`.
fn script_of(tracee: Tracee, run: &Run, code: FileId) -> Option<File> {
    let is_script = |file: &File| file.metadata().is_ok_and(|it| it.is_file() && FileId::of(&it) != code);
    // These names lead through links that only the process itself can follow.
    let is_own_link = run.called.starts_with("/proc") || run.called.starts_with("/dev/fd");
    if let Some(called) = tracee.find(&run.called).filter(|file| !is_own_link && is_script(file)) {
        return Some(called);
    }
    SHELLS.iter().find(|shell| run.called.ends_with(shell))?;
    let line = fs::read(tracee.proc("cmdline")).ok()?;
    let mut words = line.split(|&byte| byte == 0).skip(1);
    let word = words.find(|word| !word.starts_with(b"-") || (!word.starts_with(b"--") && word.contains(&b'c')))?;
    tracee.find(&tracee.absolute(Path::new(OsStr::from_bytes(word)))?).filter(is_script)
}

fn link_to(file: &File) -> PathBuf {
    format!("/proc/self/fd/{}", file.as_raw_fd()).into()
}

fn resume(tracee: Tracee, request: libc::c_uint, signal: i32) {
    // SAFETY: these requests touch no memory. One fails only if the process has been killed.
    unsafe { libc::ptrace(request as _, tracee.0.as_raw(), 0usize, signal as usize) };
}
