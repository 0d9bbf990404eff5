//! The methods of compression, and how a stream of each begins.

#[derive(Clone, Copy, PartialEq)]
pub enum Method {
    Deflate,
    Gzip,
    Bzip2,
    Xz,
    Zstd,
}

impl Method {
    pub fn of(bytes: &[u8]) -> Option<Method> {
        match bytes {
            [0x1f, 0x8b, 8, ..] => Some(Method::Gzip),
            // The digits of pi open a block, and those of its root end a stream.
            [b'B', b'Z', b'h', b'1'..=b'9', 0x31, 0x41, 0x59, ..]
            | [b'B', b'Z', b'h', b'1'..=b'9', 0x17, 0x72, 0x45, ..] => Some(Method::Bzip2),
            [0xfd, b'7', b'z', b'X', b'Z', 0, ..] => Some(Method::Xz),
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Method::Zstd),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Method::Deflate => "deflate",
            Method::Gzip => "gzip",
            Method::Bzip2 => "bzip2",
            Method::Xz => "xz",
            Method::Zstd => "zstd",
        }
    }
}
