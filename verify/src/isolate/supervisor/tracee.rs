//! One stopped process, as its tracer can read and change it.

use nix::errno::Errno;
use nix::fcntl::{OFlag, OpenHow, ResolveFlag, openat2};
use nix::libc::{self, user_regs_struct};
use nix::sys::ptrace;
use nix::sys::uio::{RemoteIoVec, process_vm_readv, process_vm_writev};
use nix::unistd::Pid;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{IoSlice, IoSliceMut};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

const WORD: usize = 8;

/// The code segment of a process in 32-bit mode.
const CODE_SEGMENT_32: u64 = 0x23;

#[derive(Clone, Copy)]
pub struct Tracee(pub Pid);

#[derive(Clone, Copy)]
pub struct Registers(user_regs_struct);

impl Registers {
    /// An argument of an x86-64 system call.
    pub fn argument(&mut self, index: usize) -> &mut u64 {
        let user_regs_struct { rdi, rsi, rdx, r10, r8, r9, .. } = &mut self.0;
        [rdi, rsi, rdx, r10, r8, r9].into_iter().nth(index).expect("a system call has six arguments")
    }

    pub fn result(&self) -> i64 {
        self.0.rax as i64
    }

    /// Room on the stack that the program does not use: it lies below the 128 bytes of the red zone.
    pub fn spare_stack(&self) -> u64 {
        self.0.rsp.wrapping_sub(256) & !15
    }

    pub fn is_32_bit(&self) -> bool {
        self.0.cs == CODE_SEGMENT_32
    }
}

impl Tracee {
    pub fn registers(self) -> nix::Result<Registers> {
        ptrace::getregs(self.0).map(Registers)
    }

    pub fn set_registers(self, registers: Registers) -> nix::Result<()> {
        ptrace::setregs(self.0, registers.0)
    }

    /// Skips the system call that is about to be made, which then has this result.
    pub fn answer(self, mut registers: Registers, result: nix::Result<i64>) -> nix::Result<()> {
        registers.0.orig_rax = u64::MAX;
        registers.0.rax = result.unwrap_or_else(|error| -(error as i64)) as u64;
        self.set_registers(registers)
    }

    /// Fewer bytes than asked for, where the memory ends.
    pub fn read(self, address: u64, count: usize) -> nix::Result<Vec<u8>> {
        let mut bytes = vec![0; count];
        let remote = RemoteIoVec { base: address as usize, len: count };
        let count = process_vm_readv(self.0, &mut [IoSliceMut::new(&mut bytes)], &[remote])?;
        bytes.truncate(count);
        Ok(bytes)
    }

    pub fn read_words(self, address: u64, count: usize) -> nix::Result<Vec<i64>> {
        let bytes = self.read(address, count * WORD)?;
        let words: Vec<_> = bytes.as_chunks().0.iter().map(|word| i64::from_le_bytes(*word)).collect();
        if words.len() == count { Ok(words) } else { Err(Errno::EFAULT) }
    }

    pub fn write_words(self, address: u64, words: &[i64]) -> nix::Result<()> {
        let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
        let remote = RemoteIoVec { base: address as usize, len: bytes.len() };
        process_vm_writev(self.0, &[IoSlice::new(&bytes)], &[remote]).map(drop)
    }

    pub fn read_path(self, address: u64) -> nix::Result<PathBuf> {
        let mut bytes = self.read(address, libc::PATH_MAX as usize)?;
        bytes.truncate(memchr::memchr(0, &bytes).ok_or(Errno::ENAMETOOLONG)?);
        Ok(OsString::from_vec(bytes).into())
    }

    /// One of the process's files in `/proc`.
    pub fn proc(self, name: &str) -> PathBuf {
        format!("/proc/{}/{name}", self.0).into()
    }

    /// The values that the kernel gave the program as it started, such as `AT_EXECFN`.
    pub fn auxiliary_value(self, key: u64, is_32_bit: bool) -> Option<u64> {
        let vector = fs::read(self.proc("auxv")).ok()?;
        let size = if is_32_bit { WORD / 2 } else { WORD };
        let number = |bytes: &[u8]| bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte));
        vector.chunks_exact(2 * size).find(|pair| number(&pair[..size]) == key).map(|pair| number(&pair[size..]))
    }

    /// A path as the process would use it, made absolute.
    pub fn absolute(self, path: &Path) -> Option<PathBuf> {
        Some(if path.is_absolute() { path.to_owned() } else { self.proc("cwd").read_link().ok()?.join(path) })
    }

    /// Finds the file at an absolute path of the process's own view, in which links must be followed too.
    pub fn find(self, path: &Path) -> Option<File> {
        let flags = OFlag::O_PATH | OFlag::O_CLOEXEC;
        let open = |path: &Path| File::options().read(true).custom_flags(flags.bits()).open(path).ok();
        let how = OpenHow::new().flags(flags).resolve(ResolveFlag::RESOLVE_IN_ROOT);
        let found = openat2(open(&self.proc("root"))?, path, how).map(File::from);
        // Kernels before 5.6 lack that call, and it gives up on `..` while anything is being mounted or renamed.
        found.ok().or_else(|| open(&self.proc("root").join(path.strip_prefix("/").ok()?)))
    }

    /// The process that a new thread belongs to, or that made a new process.
    pub fn creator(self) -> Option<Pid> {
        self.status("Tgid:").filter(|&leader| leader != self.0).or_else(|| self.parent())
    }

    pub fn parent(self) -> Option<Pid> {
        self.status("PPid:")
    }

    fn status(self, field: &str) -> Option<Pid> {
        let status = fs::read(self.proc("status")).ok()?;
        let number =
            String::from_utf8_lossy(&status).lines().find_map(|line| line.strip_prefix(field)?.trim().parse().ok());
        number.map(Pid::from_raw)
    }

    /// The flags of an open descriptor, for the calls that do not hold them in a register.
    pub fn flags_of(self, descriptor: i64) -> Option<i32> {
        let facts = fs::read_to_string(self.proc(&format!("fdinfo/{descriptor}"))).ok()?;
        facts.lines().find_map(|line| i32::from_str_radix(line.strip_prefix("flags:")?.trim(), 8).ok())
    }
}
