//! The seccomp program that stops a step at the system calls which the tracer must see, and lets all others run.
//!
//! A process can call the kernel in the x86-64 way or the i386 way, with other numbers, and the compilers of
//! bootstraps do the second. The crates that write such programs know one architecture at a time, and kill on another.

use super::{Abilities, Access, Clock, Step};
use nix::errno::Errno;
use nix::libc::{self, sock_filter};

/// Why a process was stopped. The filter gives the tracer the index of the rule that matched.
#[derive(Clone, Copy, PartialEq)]
pub enum Call {
    /// With the argument that holds the flags, if one does.
    Open(Option<usize>),
    /// Nothing is done at this stop. But a process that has slipped away from the tracer gets an error in its place.
    Execute,
    /// With the argument that points at the address.
    Connect(usize),
    /// A socket for the internet.
    Socket,
    /// One to the host of a virtual machine, which a network namespace does not cut off.
    HostSocket,
    /// i386 has one call for all that sockets do.
    Sockets,
    /// The kernel would open files for the process, unseen. Programs fall back on plain calls.
    Ring,
    Time,
    TimeOfDay,
    ClockTime,
    /// A wait until a time, with the argument that points at it and the words that lie before it there.
    Deadline(usize, usize),
    /// With the argument that points at the answer, and where that holds times.
    Status(usize, &'static [usize]),
}

/// A condition on the lower half of an argument.
#[derive(Clone, Copy)]
enum Test {
    Always,
    Is(u32, libc::c_int),
    HasAny(u32, libc::c_int),
    HasNone(u32, libc::c_int),
}

struct Rule(Architecture, libc::c_long, Test, Call);

/// The values of `AUDIT_ARCH_..`.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Architecture {
    X86_64 = 0xc000_003e,
    I386 = 0x4000_0003,
}

/// Opened so, a descriptor gives no file's bytes. `O_TMPFILE` includes the second flag.
const NO_BYTES: libc::c_int = libc::O_PATH | libc::O_DIRECTORY;

const TIMES_IN_STAT: &[usize] = &[9, 11, 13];
const TIMES_IN_STATX: &[usize] = &[8, 10, 12, 14];

use Architecture::{I386, X86_64};
use Test::{Always, HasAny, HasNone, Is};

const RULES: &[Rule] = &[
    Rule(X86_64, libc::SYS_openat, HasNone(2, NO_BYTES), Call::Open(Some(2))),
    Rule(X86_64, libc::SYS_openat, HasAny(2, libc::O_TMPFILE & !libc::O_DIRECTORY), Call::Open(Some(2))),
    Rule(X86_64, libc::SYS_open, HasNone(1, NO_BYTES), Call::Open(Some(1))),
    Rule(X86_64, libc::SYS_creat, Always, Call::Open(None)),
    Rule(X86_64, libc::SYS_openat2, Always, Call::Open(None)),
    Rule(X86_64, libc::SYS_open_by_handle_at, Always, Call::Open(Some(2))),
    Rule(X86_64, libc::SYS_execve, Always, Call::Execute),
    Rule(X86_64, libc::SYS_execveat, Always, Call::Execute),
    Rule(X86_64, libc::SYS_io_uring_setup, Always, Call::Ring),
    Rule(X86_64, libc::SYS_connect, Always, Call::Connect(1)),
    Rule(X86_64, libc::SYS_sendto, HasAny(5, !0), Call::Connect(4)),
    Rule(X86_64, libc::SYS_socket, Is(0, libc::AF_INET), Call::Socket),
    Rule(X86_64, libc::SYS_socket, Is(0, libc::AF_INET6), Call::Socket),
    Rule(X86_64, libc::SYS_socket, Is(0, libc::AF_VSOCK), Call::HostSocket),
    Rule(X86_64, libc::SYS_time, Always, Call::Time),
    Rule(X86_64, libc::SYS_gettimeofday, Always, Call::TimeOfDay),
    Rule(X86_64, libc::SYS_clock_gettime, Is(0, libc::CLOCK_REALTIME), Call::ClockTime),
    Rule(X86_64, libc::SYS_clock_gettime, Is(0, libc::CLOCK_REALTIME_COARSE), Call::ClockTime),
    Rule(X86_64, libc::SYS_clock_gettime, Is(0, libc::CLOCK_REALTIME_ALARM), Call::ClockTime),
    Rule(X86_64, libc::SYS_clock_gettime, Is(0, libc::CLOCK_TAI), Call::ClockTime),
    Rule(X86_64, libc::SYS_futex, HasAny(1, libc::FUTEX_CLOCK_REALTIME), Call::Deadline(3, 0)),
    Rule(X86_64, libc::SYS_clock_nanosleep, HasAny(1, libc::TIMER_ABSTIME), Call::Deadline(2, 0)),
    Rule(X86_64, libc::SYS_timer_settime, HasAny(1, libc::TIMER_ABSTIME), Call::Deadline(2, 2)),
    Rule(X86_64, libc::SYS_timerfd_settime, HasAny(1, libc::TFD_TIMER_ABSTIME), Call::Deadline(2, 2)),
    Rule(X86_64, libc::SYS_stat, Always, Call::Status(1, TIMES_IN_STAT)),
    Rule(X86_64, libc::SYS_lstat, Always, Call::Status(1, TIMES_IN_STAT)),
    Rule(X86_64, libc::SYS_fstat, Always, Call::Status(1, TIMES_IN_STAT)),
    Rule(X86_64, libc::SYS_newfstatat, Always, Call::Status(2, TIMES_IN_STAT)),
    Rule(X86_64, libc::SYS_statx, Always, Call::Status(4, TIMES_IN_STATX)),
    Rule(I386, 5, HasNone(1, NO_BYTES), Call::Open(None)),   // open
    Rule(I386, 295, HasNone(2, NO_BYTES), Call::Open(None)), // openat
    Rule(I386, 8, Always, Call::Open(None)),                 // creat
    Rule(I386, 342, Always, Call::Open(None)),               // open_by_handle_at
    Rule(I386, 437, Always, Call::Open(None)),               // openat2
    Rule(I386, 11, Always, Call::Execute),                   // execve
    Rule(I386, 358, Always, Call::Execute),                  // execveat
    Rule(I386, 425, Always, Call::Ring),                     // io_uring_setup
    Rule(I386, 102, Always, Call::Sockets),                  // socketcall
    Rule(I386, 359, Always, Call::Sockets),                  // socket
];

/// Where `struct seccomp_data` holds its fields.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

/// Calls of the x32 interface have this bit in their numbers. Nothing is built with it, so it is refused.
const X32: u32 = 0x4000_0000;

pub fn call_of_rule(index: usize) -> Option<Call> {
    RULES.get(index).map(|rule| rule.3)
}

/// Applies to this process and all that descend from it.
pub fn install(step: &Step, abilities: Abilities) -> nix::Result<()> {
    let is_needed = |call: Call| match call {
        Call::Open(_) | Call::Execute | Call::Ring | Call::Connect(_) | Call::HostSocket | Call::Sockets => true,
        Call::Socket => step.access != Access::Network && !abilities.namespaces,
        Call::Time | Call::TimeOfDay | Call::ClockTime | Call::Deadline(..) => step.guise.clock != Clock::Real,
        Call::Status(..) => step.guise.clock.changes_file_times(),
    };
    let mut code =
        vec![load(NUMBER), jump(libc::BPF_JSET, X32, 0, 1), give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32)];
    for (index, rule) in RULES.iter().enumerate().filter(|(_, rule)| is_needed(rule.3)) {
        code.extend(rule.code(index));
    }
    code.push(give(libc::SECCOMP_RET_ALLOW));
    let program = libc::sock_fprog { len: code.len() as u16, filter: code.as_mut_ptr() };
    // Without the flag, older kernels slow every filtered process down against Spectre.
    let (operation, flags) = (libc::SECCOMP_SET_MODE_FILTER, libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW);
    // SAFETY: the call reads the program, which outlives it.
    Errno::result(unsafe { libc::syscall(libc::SYS_seccomp, operation, flags, &program) }).map(drop)
}

impl Rule {
    /// Each comparison that fails jumps past the rule's end.
    fn code(&self, index: usize) -> Vec<sock_filter> {
        let Rule(architecture, number, test, _) = *self;
        let argument = |index: u32| load(ARGUMENTS + 8 * index);
        let mut tail = match test {
            Always => Vec::new(),
            Is(index, value) => vec![argument(index), jump(libc::BPF_JEQ, value as u32, 0, 1)],
            HasAny(index, bits) => vec![argument(index), jump(libc::BPF_JSET, bits as u32, 0, 1)],
            HasNone(index, bits) => vec![argument(index), jump(libc::BPF_JSET, bits as u32, 1, 0)],
        };
        tail.push(give(libc::SECCOMP_RET_TRACE | index as u32));
        let rest = tail.len() as u8;
        let head = [
            load(NUMBER),
            jump(libc::BPF_JEQ, number as u32, 0, rest + 2),
            load(ARCHITECTURE),
            jump(libc::BPF_JEQ, architecture as u32, 0, rest),
        ];
        head.into_iter().chain(tail).collect()
    }
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn jump(comparison: u32, value: u32, if_true: u8, if_false: u8) -> sock_filter {
    sock_filter { code: (libc::BPF_JMP | comparison | libc::BPF_K) as u16, jt: if_true, jf: if_false, k: value }
}

fn give(action: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_RET | libc::BPF_K) as u16, jt: 0, jf: 0, k: action }
}
