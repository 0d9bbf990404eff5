//! Ed25519 keys in PEM files, as OpenSSL writes them: PKCS #8 for the private one, SPKI for the public one.

use anyhow::{Context, Result, anyhow, ensure};
use ed25519_dalek::pkcs8::spki::der::pem::LineEnding;
use ed25519_dalek::pkcs8::{DecodePrivateKey, DecodePublicKey, EncodePrivateKey, EncodePublicKey, KeypairBytes};
use ed25519_dalek::{SigningKey, VerifyingKey};
use sha2::{Digest, Sha256};
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

/// Writes a new private key to `path`, and gives the path of its public key. No file is ever replaced.
pub fn generate(path: &Path) -> Result<PathBuf> {
    let mut public_path = path.to_owned();
    public_path.as_mut_os_string().push(".pub");
    for file in [path, &public_path] {
        ensure!(file.symlink_metadata().is_err(), "{} exists, and a key is never replaced", file.display());
    }
    let mut secret_key = [0; 32];
    getrandom::fill(&mut secret_key).map_err(|error| anyhow!("cannot get random bytes: {error}"))?;
    // Without the public half, this is version 1 of PKCS #8, the one that OpenSSL reads.
    let private = KeypairBytes { secret_key, public_key: None }.to_pkcs8_pem(LineEnding::LF)?;
    let public = SigningKey::from_bytes(&secret_key).verifying_key().to_public_key_pem(LineEnding::LF)?;
    create(path, 0o600, &private)?;
    create(&public_path, 0o644, &public).inspect_err(|_| drop(fs::remove_file(path)))?;
    Ok(public_path)
}

fn create(path: &Path, mode: u32, text: &str) -> Result<()> {
    let write = || {
        let mut file = OpenOptions::new().write(true).create_new(true).mode(mode).open(path)?;
        file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

pub fn read_private(path: &Path) -> Result<SigningKey> {
    let key = SigningKey::from_pkcs8_pem(&read_pem(path)?).ok();
    key.with_context(|| format!("{} is not a private Ed25519 key in PEM form, without a password", path.display()))
}

pub fn read_public(path: &Path) -> Result<VerifyingKey> {
    let key = VerifyingKey::from_public_key_pem(&read_pem(path)?).ok();
    key.with_context(|| format!("{} is not a public Ed25519 key in PEM form, such as keygen's KEY.pub", path.display()))
}

/// Keys get pasted and mailed, so blank lines and the space around a line do not count.
fn read_pem(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path).with_context(|| format!("cannot read the key {}", path.display()))?;
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).filter(|line| !line.is_empty());
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// The name that in-toto's and TUF's tools give this key: the hash of its canonical JSON.
pub fn identifier(key: &VerifyingKey) -> String {
    let public: String = key.as_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
    let canonical = format!(r#"{{"keytype":"ed25519","keyval":{{"public":"{public}"}},"scheme":"ed25519"}}"#);
    format!("{:x}", Sha256::digest(canonical))
}
