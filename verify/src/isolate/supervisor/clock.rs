//! The calendar time that a step sees. The monotonic clock is left alone, so that timeouts keep their length.
//!
//! Programs read the time without a system call, through code that the kernel maps into each of them: the vDSO. So
//! as a program starts, those functions are overwritten with real system calls, which the filter can stop. That
//! reaches static programs and Go's as well as any other.

use super::filter::Call;
use super::tracee::{Registers, Tracee};
use goblin::elf::Elf;
use nix::errno::Errno;
use nix::libc;
use nix::sys::ptrace;
use nix::unistd::Pid;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

const BILLION: i128 = 1_000_000_000;

/// More than any vDSO's size.
const VDSO_SIZE: usize = 1 << 16;

const VDSO_FUNCTIONS: [(&str, libc::c_long); 3] = [
    ("__vdso_time", libc::SYS_time),
    ("__vdso_gettimeofday", libc::SYS_gettimeofday),
    ("__vdso_clock_gettime", libc::SYS_clock_gettime),
];

/// A deadline past this, in 2001, is on the calendar: the monotonic clock counts from the machine's start.
const CALENDAR_SECONDS: i64 = 1_000_000_000;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Clock {
    #[default]
    Real,
    /// It runs, this far ahead. So do the times of new files, which keeps their order and their age for `make`.
    Ahead(Duration),
    /// It stands, this far after the audit's beginning. With `files`, every new file seems to have that time too.
    Still { ahead: Duration, files: bool },
}

impl Clock {
    pub fn changes_file_times(self) -> bool {
        matches!(self, Clock::Ahead(_) | Clock::Still { files: true, .. })
    }
}

/// A clock at work. Times are nanoseconds since 1970.
pub struct Timekeeper {
    clock: Clock,
    began: i128,
}

impl Timekeeper {
    pub fn new(clock: Clock, began: SystemTime) -> Timekeeper {
        Timekeeper { clock, began: nanoseconds(began) }
    }

    fn shown(&self, real: i128) -> i128 {
        match self.clock {
            Clock::Real => real,
            Clock::Ahead(ahead) => real + ahead.as_nanos() as i128,
            Clock::Still { ahead, .. } => self.began + ahead.as_nanos() as i128,
        }
    }

    /// Prepares a program that is about to start. Gives false if it will see the real time nonetheless.
    pub fn reach(&self, tracee: Tracee, registers: &Registers) -> bool {
        if self.clock == Clock::Real || registers.is_32_bit() {
            return self.clock == Clock::Real;
        }
        let Some(vdso) = tracee.auxiliary_value(libc::AT_SYSINFO_EHDR, false) else { return true };
        let redirect = |&(offset, number): &(u64, libc::c_long)| {
            // mov eax, number; syscall; ret
            let code = 0xc3_05_0f_00_00_00_00_b8_u64 as libc::c_long | number << 8;
            // A process that has just been killed reads no clock.
            matches!(ptrace::write(tracee.0, (vdso + offset) as _, code), Ok(()) | Err(Errno::ESRCH))
        };
        vdso_functions().is_some_and(|functions| functions.iter().all(redirect))
    }

    /// Answers a call that asks for the time.
    pub fn tell(&self, tracee: Tracee, call: Call, mut registers: Registers) -> nix::Result<()> {
        let [seconds, fraction] = split(self.shown(nanoseconds(SystemTime::now())));
        let (first, second) = (*registers.argument(0), *registers.argument(1));
        let write = |address, words: &[i64]| if address == 0 { Ok(()) } else { tracee.write_words(address, words) };
        let result = match call {
            Call::Time => write(first, &[seconds]).map(|()| seconds),
            Call::TimeOfDay => write(first, &[seconds, fraction / 1000]).and(write(second, &[0])).map(|()| 0),
            _ => tracee.write_words(second, &[seconds, fraction]).map(|()| 0),
        };
        tracee.answer(registers, result)
    }

    /// The kernel waits by the real clock, so the call gets a copy of its deadline that is as far off by that one.
    /// Gives whether the argument was changed, and must be put back.
    pub fn move_deadline(&self, tracee: Tracee, argument: usize, at: usize, mut registers: Registers) -> bool {
        let words = tracee.read_words(*registers.argument(argument), at + 2);
        let Some(mut words) = words.ok().filter(|words| words[at] > CALENDAR_SECONDS) else { return false };
        let now = nanoseconds(SystemTime::now());
        let real = (join(words[at], words[at + 1]) - self.shown(now) + now).min(join(i64::MAX, 0));
        words[at..].copy_from_slice(&split(real));
        let copy = registers.spare_stack();
        *registers.argument(argument) = copy;
        tracee.write_words(copy, &words).and_then(|()| tracee.set_registers(registers)).is_ok()
    }

    /// Changes the times in the answer of a `stat` call that the kernel stamped during this audit. One that a program
    /// set, as `cp -p` does, came from this clock already.
    pub fn move_file_times(&self, tracee: Tracee, address: u64, places: &[usize]) -> nix::Result<()> {
        let stamped = self.began..=nanoseconds(SystemTime::now());
        let before = tracee.read_words(address, places[places.len() - 1] + 2)?;
        let mut words = before.clone();
        for &at in places {
            let time = join(words[at], words[at + 1]);
            if stamped.contains(&time) {
                words[at..at + 2].copy_from_slice(&split(self.shown(time)));
            }
        }
        if words == before { Ok(()) } else { tracee.write_words(address, &words) }
    }
}

/// Where each function starts in the vDSO, which is the same in all x86-64 processes, and the call that it stands for.
fn vdso_functions() -> Option<&'static Vec<(u64, libc::c_long)>> {
    static FUNCTIONS: OnceLock<Option<Vec<(u64, libc::c_long)>>> = OnceLock::new();
    let find = || {
        let own = Tracee(Pid::this());
        let image = own.read(own.auxiliary_value(libc::AT_SYSINFO_EHDR, false)?, VDSO_SIZE).ok()?;
        let elf = Elf::parse(&image).ok()?;
        let start = |name| elf.dynsyms.iter().find(|symbol| elf.dynstrtab.get_at(symbol.st_name) == Some(name));
        // A function may be a jump of five bytes. The patch has eight, which its alignment must leave room for.
        let place = |name| start(name).filter(|it| it.st_size >= 8 || it.st_value % 16 == 0).map(|it| it.st_value);
        VDSO_FUNCTIONS.iter().map(|&(name, number)| Some((place(name)?, number))).collect()
    };
    FUNCTIONS.get_or_init(find).as_ref()
}

fn nanoseconds(time: SystemTime) -> i128 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos() as i128
}

fn join(seconds: i64, fraction: i64) -> i128 {
    i128::from(seconds) * BILLION + i128::from(fraction)
}

fn split(time: i128) -> [i64; 2] {
    [(time / BILLION) as i64, (time % BILLION) as i64]
}
