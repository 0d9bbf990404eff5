//! Starts a step's command, and sees to it that no process outlives it.
//!
//! ```text
//! tracer (a thread of ours) ─► keeper ─► init ─► the command
//!                              makes the namespaces
//!                                        is their first process, and builds the view
//! ```
//!
//! The kernel kills a PID namespace with its first process, and every traced process with its tracer. Where there is
//! neither, orphans fall to the keeper, which kills them itself. Each link also dies with the one before it, so a
//! signal that ends this program ends the step.
//!
//! The forked processes allocate, which the C library's `fork` makes safe. They take no other lock that a thread of
//! ours could have held.

use super::{Abilities, Access, Bench, Record, Step, Supervisor, filter, tracer, view};
use anyhow::{Context, Result, bail, ensure};
use nix::errno::Errno;
use nix::libc;
use nix::sched::{CloneFlags, CpuSet, sched_setaffinity, unshare};
use nix::sys::personality::{self, Persona};
use nix::sys::prctl;
use nix::sys::signal::{SigSet, Signal, kill};
use nix::sys::stat::{Mode, umask};
use nix::unistd::{self, ForkResult, Pid, getegid, geteuid};
use std::convert::Infallible;
use std::fs::{self, File};
use std::io::{PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::os::unix::fs::OpenOptionsExt;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

/// What a shell gives for a command that it cannot start.
const NOT_STARTED: i32 = 127;

/// How long the keeper has to end a step, before it is killed itself.
const GRACE: Duration = Duration::from_secs(30);

/// A fork holds open any program that another thread is writing, and the kernel will not run such a file. So forks
/// take turns, and a turn lasts until the child has closed what it inherited.
static FORKING: Mutex<()> = Mutex::new(());

/// Counts steps, so that no two have the same process numbers.
static LAUNCHES: AtomicU32 = AtomicU32::new(0);

pub struct Launch<'a> {
    pub supervisor: &'a Supervisor,
    pub abilities: Abilities,
    pub bench: &'a Bench,
    pub step: &'a Step<'a>,
    pub log: &'a File,
}

impl Launch<'_> {
    /// Gives the command's exit status, as a shell would, and the record.
    pub fn run(&self) -> Result<(i32, Record)> {
        let (started, keeper) = mpsc::channel();
        std::thread::scope(|scope| {
            // A thread of its own, since it waits for any child that it has.
            let tracer = scope.spawn(move || self.start_and_follow(&started));
            // Nothing more is sent: the channel closes when the step is over.
            let is_late = |_: &Pid| keeper.recv_timeout(self.step.timeout) == Err(RecvTimeoutError::Timeout);
            let late = keeper.recv().ok().filter(is_late);
            if let Some(pid) = late {
                let _ = kill(pid, Signal::SIGTERM);
                if keeper.recv_timeout(GRACE) == Err(RecvTimeoutError::Timeout) {
                    let _ = kill(pid, Signal::SIGKILL);
                }
            }
            let ending = tracer.join().expect("the tracer panicked");
            let limit = self.step.timeout.as_secs();
            ensure!(late.is_none(), "it did not end within the time limit of {limit} s, which --timeout sets");
            ending
        })
    }

    fn start_and_follow(&self, started: &mpsc::Sender<Pid>) -> Result<(i32, Record)> {
        let turn = FORKING.lock();
        let (mut closed, closing) = std::io::pipe()?;
        let (gate, mut open_gate) = std::io::pipe()?;
        let (mut complaints, complain) = std::io::pipe()?;
        let serial = LAUNCHES.fetch_add(1, Ordering::Relaxed);
        // SAFETY: see the head of this file.
        let ForkResult::Parent { child: keeper } = unsafe { unistd::fork() }? else {
            let Err(error) = self.be_keeper(closing, gate, &complain, serial);
            let _ = write!(&complain, "{error:#}");
            exit(NOT_STARTED)
        };
        drop((complain, closing));
        closed.read_to_end(&mut Vec::new())?;
        drop(turn);
        let seized = if self.abilities.tracing { tracer::seize(keeper) } else { Ok(()) };
        if seized.is_ok() {
            open_gate.write_all(b"!")?;
        } else {
            kill(keeper, Signal::SIGKILL)?;
        }
        started.send(keeper)?;
        let ending = tracer::follow(keeper, self)?;
        seized?;
        let mut complaint = String::new();
        complaints.read_to_string(&mut complaint)?;
        ensure!(complaint.is_empty(), "cannot set the step up: {complaint}");
        Ok(ending)
    }

    /// In a new process. Only an error returns, in this process or in one that it forks.
    fn be_keeper(
        &self,
        closing: PipeWriter,
        mut gate: PipeReader,
        complain: &PipeWriter,
        serial: u32,
    ) -> Result<Infallible> {
        unistd::dup2_stdin(File::open("/dev/null")?)?;
        unistd::dup2_stdout(self.log)?;
        unistd::dup2_stderr(self.log)?;
        close_all_but(&[closing.as_raw_fd(), gate.as_raw_fd(), complain.as_raw_fd()])?;
        drop(closing);
        SigSet::all().thread_block()?;
        // An ignored SIGCHLD is inherited, and would hide every exit status.
        // SAFETY: the default action runs no code.
        unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
        leave_terminal()?;
        if self.abilities.unprivileged {
            become_user(geteuid().as_raw(), getegid().as_raw())?;
        }
        prctl::set_pdeathsig(Signal::SIGTERM)?;
        prctl::set_child_subreaper(true)?;
        gate.read_exact(&mut [0])?;
        if self.abilities.own_processes {
            unshare(CloneFlags::CLONE_NEWPID)?;
        }
        if self.abilities.namespaces {
            keep_a_child(true)?;
            prctl::set_pdeathsig(Signal::SIGKILL)?;
            self.enter_namespaces(serial)?;
        }
        keep_a_child(!self.abilities.namespaces)?;
        self.be_command()
    }

    fn enter_namespaces(&self, serial: u32) -> Result<()> {
        unshare(CloneFlags::CLONE_NEWNS | CloneFlags::CLONE_NEWUTS | CloneFlags::CLONE_NEWIPC)?;
        if self.step.access != Access::Network {
            unshare(CloneFlags::CLONE_NEWNET)?;
            // Some builds talk to a server of their own. One that cannot will say so.
            let _ = raise_loopback();
        }
        if let Some(name) = self.step.guise.host {
            unistd::sethostname(name)?;
        }
        if self.abilities.own_processes {
            skip_process_numbers(serial)?;
        }
        view::enter(self)
    }

    fn be_command(&self) -> Result<Infallible> {
        let Step { command, environment, access, guise, .. } = self.step;
        unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
        match guise.user {
            Some(number) => become_user(number, number)?,
            // Whatever rights it has in a further user namespace, they do not reach the mounts of this one.
            None if *access == Access::System => become_user(geteuid().as_raw(), getegid().as_raw())?,
            None => {}
        }
        if let Some(processor) = guise.processor {
            let mut allowed = CpuSet::new();
            allowed.set(processor)?;
            sched_setaffinity(Pid::from_raw(0), &allowed)?;
        }
        if guise.fixed_addresses {
            personality::set(personality::get()? | Persona::ADDR_NO_RANDOMIZE)?;
        }
        umask(Mode::from_bits_truncate(0o022 | guise.umask));
        unistd::chdir(&self.bench.source_as_seen)?;
        prctl::set_no_new_privs()?;
        if self.abilities.tracing {
            filter::install(self.step, self.abilities)?;
        }
        SigSet::empty().thread_set_mask()?;
        let error = Command::new(&command[0]).args(&command[1..]).env_clear().envs(environment).exec();
        bail!("cannot run {}: {error}", command[0].display())
    }
}

/// Returns in a new child. The parent waits until that ends or it is told to stop, and exits with the child's status.
fn keep_a_child(kills_the_rest: bool) -> Result<()> {
    // SAFETY: this process has one thread.
    let ForkResult::Parent { child } = unsafe { unistd::fork() }? else { return Ok(()) };
    let wakers: SigSet = [Signal::SIGCHLD, Signal::SIGTERM].into_iter().collect();
    let mut status = None;
    while status.is_none() && wakers.wait() != Ok(Signal::SIGTERM) {
        while let Ok(Some((pid, raw))) = tracer::wait(libc::WNOHANG) {
            status = status.or(tracer::exit_status(raw).filter(|_| pid == child));
        }
    }
    if kills_the_rest {
        // A dead child's own children fall to us, so this goes on until there are none.
        let mut children = if status.is_none() { vec![child] } else { Vec::new() };
        loop {
            for &child in &children {
                let _ = kill(child, Signal::SIGKILL);
            }
            if tracer::wait(if children.is_empty() { libc::WNOHANG } else { 0 }).is_err() {
                break;
            }
            children = own_children();
        }
    }
    exit(status.unwrap_or(NOT_STARTED))
}

fn own_children() -> Vec<Pid> {
    let numbers = fs::read_dir("/proc").into_iter().flatten().flatten();
    let processes = numbers.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).map(Pid::from_raw);
    processes.filter(|&pid| super::tracee::Tracee(pid).parent() == Some(Pid::this())).collect()
}

fn exit(status: i32) -> ! {
    // SAFETY: a forked copy must not run the exit handlers of the program that it was copied from.
    unsafe { libc::_exit(status) }
}

fn close_all_but(kept: &[RawFd]) -> Result<()> {
    let names = fs::read_dir("/proc/self/fd").context("cannot list /proc/self/fd")?.flatten();
    let open: Vec<RawFd> = names.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    for descriptor in open.into_iter().filter(|descriptor| *descriptor > 2 && !kept.contains(descriptor)) {
        // SAFETY: the values that own these are never used or dropped in this process.
        unsafe { libc::close(descriptor) };
    }
    Ok(())
}

/// From now on the user's terminal sends us no signal, and we cannot read it or type into it. A new session would do
/// that too, but the scheduler gives each session its own share of the processors, which would undo the user's `nice`.
fn leave_terminal() -> Result<()> {
    unistd::setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    if let Ok(terminal) = File::options().read(true).custom_flags(libc::O_NONBLOCK).open("/dev/tty") {
        // SAFETY: this request has no argument.
        Errno::result(unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY) })?;
    }
    Ok(())
}

/// Enters a new user namespace, in which we have these numbers.
fn become_user(user: u32, group: u32) -> Result<()> {
    let (real_user, real_group) = (geteuid(), getegid());
    unshare(CloneFlags::CLONE_NEWUSER)?;
    fs::write("/proc/self/setgroups", "deny")?;
    fs::write("/proc/self/uid_map", format!("{user} {real_user} 1"))?;
    Ok(fs::write("/proc/self/gid_map", format!("{group} {real_group} 1"))?)
}

/// Every new PID namespace counts from 1, which would hide that a build puts its process number in its result.
fn skip_process_numbers(serial: u32) -> Result<()> {
    if fs::write("/proc/sys/kernel/ns_last_pid", (300 + serial % 29 * 1009 + serial % 7).to_string()).is_err() {
        for _ in 0..serial % 64 {
            // SAFETY: this process has one thread.
            if unsafe { unistd::fork() }?.is_child() {
                exit(0);
            }
            tracer::wait(0)?;
        }
    }
    Ok(())
}

fn raise_loopback() -> Result<()> {
    let socket = std::os::unix::net::UnixDatagram::unbound()?;
    // SAFETY: zeros are a valid request, which the call only reads.
    Errno::result(unsafe {
        let mut request: libc::ifreq = std::mem::zeroed();
        request.ifr_name[..2].copy_from_slice(&b"lo".map(|letter| letter as libc::c_char));
        request.ifr_ifru.ifru_flags = libc::IFF_UP as libc::c_short;
        libc::ioctl(socket.as_raw_fd(), libc::SIOCSIFFLAGS as _, &request)
    })?;
    Ok(())
}
