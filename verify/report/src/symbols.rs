//! The names of Rust's and C++'s symbols, as their source has them.

use cpp_demangle::DemangleOptions;

const LONGEST_NAME: usize = 4000;

pub fn demangle(name: &str) -> String {
    // Imports have a suffix, such as `@plt`.
    let (symbol, suffix) = name.split_at(name.find('@').unwrap_or(name.len()));
    let as_rust = rustc_demangle::try_demangle(symbol).ok().map(|name| format!("{name:#}"));
    let as_cpp = || {
        let (mut text, options) = (Bounded(String::new()), DemangleOptions::new());
        cpp_demangle::Symbol::new(symbol).ok()?.structured_demangle(&mut text, &options).ok().map(|()| text.0)
    };
    as_rust.or_else(|| symbol.starts_with("_Z").then(as_cpp)?).unwrap_or_else(|| symbol.to_owned()) + suffix
}

/// A short mangled name can stand for an exponentially long one.
struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0 += text;
        if self.0.len() > LONGEST_NAME { Err(std::fmt::Error) } else { Ok(()) }
    }
}
