//! Reads archives and compressed streams, in memory. Nothing here compares, and nothing touches the disk.

mod ar;
mod cpio;
pub mod member;
pub mod method;
pub mod oci;
pub mod stream;
mod tar;
pub mod zip;

use member::Archive;

/// The members of an archive, if the bytes are one. A `.deb` is an `ar` archive, and a container image a `tar`.
pub fn open(bytes: &[u8]) -> Option<Archive<'_>> {
    let mut archive = [ar::read, tar::read, cpio::read, zip::read].iter().find_map(|read| read(bytes))?;
    archive.account_for_gaps();
    oci::assign_roles(&mut archive);
    Some(archive)
}
