//! Splits a file into tokens (section 1 of the language).

use anyhow::Result;

use crate::source::{File, Position, fault};

const KEYWORDS: &[&str] = &[
    "and", "as", "break", "const", "continue", "defer", "else", "enum", "false", "fn", "for", "if", "import", "in",
    "let", "match", "nil", "not", "or", "pub", "return", "struct", "true", "while",
];

/// Longer ones come first, so that the first that fits is the right one.
const SYMBOLS: &[&str] = &[
    "..=", "<<=", ">>=", "..", "->", "=>", "==", "!=", "<=", ">=", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "+", "-", "*", "/", "%", "&", "|", "^", "~", "<", ">", "=", "(", ")", "[", "]", "{", "}", ",", ";",
    ":", ".", "?", "@",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Name,
    /// A keyword or a symbol.
    Fixed,
    Integer(u64),
    /// Not Core, but the tests that are skipped may hold one.
    Float,
    String(&'static [u8]),
    End,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub text: &'static str,
    pub at: Position,
}

pub fn tokens(file: &'static File) -> Result<Vec<Token>> {
    let mut lexer = Lexer { file, offset: 0 };
    let mut tokens = Vec::new();
    loop {
        lexer.skip_blanks();
        let at = lexer.here();
        let kind = lexer.token()?;
        tokens.push(Token { kind, text: &file.text[at.offset..lexer.offset], at });
        if kind == Kind::End {
            return Ok(tokens);
        }
    }
}

struct Lexer {
    file: &'static File,
    offset: usize,
}

impl Lexer {
    fn here(&self) -> Position {
        self.file.at(self.offset)
    }

    fn rest(&self) -> &'static str {
        &self.file.text[self.offset..]
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'static str {
        let rest = self.rest();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.offset += length;
        &rest[..length]
    }

    fn word(&mut self) -> &'static str {
        self.take_while(|c| c.is_ascii_alphanumeric() || c == '_')
    }

    fn skip_blanks(&mut self) {
        loop {
            match self.rest().as_bytes() {
                [b' ' | b'\t' | b'\n', ..] | [b'\r', b'\n', ..] => self.offset += 1,
                [b'/', b'/', ..] => _ = self.take_while(|c| c != '\r' && c != '\n'),
                _ => return,
            }
        }
    }

    fn token(&mut self) -> Result<Kind> {
        let at = self.here();
        match self.rest().chars().next() {
            None => Ok(Kind::End),
            Some('a'..='z' | 'A'..='Z' | '_') => {
                Ok(if KEYWORDS.contains(&self.word()) { Kind::Fixed } else { Kind::Name })
            }
            Some('0'..='9') => self.number(),
            Some('"') => Ok(Kind::String(self.quoted('"')?.leak())),
            Some('\'') => match self.quoted('\'')?[..] {
                [byte] => Ok(Kind::Integer(byte.into())),
                _ => fault!(at, "single quotes hold exactly one byte"),
            },
            Some(other) => {
                let Some(symbol) = SYMBOLS.iter().find(|symbol| self.rest().starts_with(**symbol)) else {
                    let hint = if other == '!' { "; write `not`" } else { "" };
                    fault!(at, "unexpected character {other:?} (U+{:04X}){hint}", other as u32);
                };
                self.offset += symbol.len();
                Ok(Kind::Fixed)
            }
        }
    }

    fn number(&mut self) -> Result<Kind> {
        let at = self.here();
        let word = self.word();
        let (radix, digits) = match word.split_at_checked(2) {
            Some(("0x", digits)) => (16, digits),
            Some(("0o", digits)) => (8, digits),
            Some(("0b", digits)) => (2, digits),
            _ => (10, word),
        };
        if matches!(self.rest().as_bytes(), [b'.', b'0'..=b'9', ..]) {
            self.offset += 1;
            self.word();
            return Ok(Kind::Float);
        }
        if radix == 10 && word.contains(['e', 'E']) {
            return Ok(Kind::Float);
        }
        let digits = digits.replace('_', "");
        if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
            fault!(at, "`{word}` is not a number");
        }
        let Ok(value) = u64::from_str_radix(&digits, radix) else { fault!(at, "this number fits no integer type") };
        Ok(Kind::Integer(value))
    }

    fn quoted(&mut self, quote: char) -> Result<Vec<u8>> {
        let at = self.here();
        let mut bytes = Vec::new();
        self.offset += 1;
        loop {
            bytes.extend(self.take_while(|c| c != quote && c != '\\' && c != '\n').bytes());
            if self.rest().starts_with(quote) {
                self.offset += 1;
                return Ok(bytes);
            }
            if !self.rest().starts_with('\\') {
                fault!(at, "this quote is not closed on its line");
            }
            bytes.push(self.escape()?);
        }
    }

    fn escape(&mut self) -> Result<u8> {
        let (byte, length) = match self.rest().as_bytes()[1..] {
            [b'n', ..] => (b'\n', 2),
            [b'r', ..] => (b'\r', 2),
            [b't', ..] => (b'\t', 2),
            [b'0', ..] => (0, 2),
            [same @ (b'\\' | b'"' | b'\''), ..] => (same, 2),
            [b'x', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                (u8::from_str_radix(&self.rest()[2..4], 16)?, 4)
            }
            _ => fault!(self.here(), r#"unknown escape; there are \n \r \t \0 \\ \" \' and \xHH"#),
        };
        self.offset += length;
        Ok(byte)
    }
}
