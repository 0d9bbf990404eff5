//! Works on the two files side by side.

/// Does two jobs on files of about `size` bytes, side by side where that pays.
pub fn both<T: Send>(size: usize, first: impl FnOnce() -> T, second: impl FnOnce() -> T + Send) -> (T, T) {
    if size < 1 << 20 {
        return (first(), second());
    }
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
