//! Ed25519 keys. They are written as OpenSSL writes them, PKCS #8 and SPKI in PEM, and read in OpenSSH's forms too.

use anyhow::{Context, Result, anyhow, ensure};
use base64::{Engine, engine::general_purpose::STANDARD};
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
    let text = read_text(path)?;
    let openssl = pem_blocks(&text, "PRIVATE KEY").filter_map(|der| SigningKey::from_pkcs8_der(&der).ok());
    let openssh = pem_blocks(&text, "OPENSSH PRIVATE KEY").filter_map(|bytes| {
        let key = ssh_key::PrivateKey::from_bytes(&bytes).ok()?;
        Some(SigningKey::from_bytes(&key.key_data().ed25519()?.private.to_bytes()))
    });
    only_key(path, openssl.chain(openssh), "a private Ed25519 key in PEM or OpenSSH form, without a password")
}

pub fn read_public(path: &Path) -> Result<VerifyingKey> {
    let text = read_text(path)?;
    let openssl = pem_blocks(&text, "PUBLIC KEY").filter_map(|der| VerifyingKey::from_public_key_der(&der).ok());
    // In `authorized_keys` and `allowed_signers`, options or names come before the key.
    let openssh = text.lines().filter(|line| !line.trim_start().starts_with(['#', '@'])).filter_map(|line| {
        let encoded = line.split_whitespace().skip_while(|&word| word != "ssh-ed25519").nth(1)?;
        let key = ssh_key::PublicKey::from_bytes(&STANDARD.decode(encoded).ok()?).ok()?;
        VerifyingKey::from_bytes(&key.key_data().ed25519()?.0).ok()
    });
    only_key(path, openssl.chain(openssh), "a public Ed25519 key in PEM or OpenSSH form, such as keygen's KEY.pub")
}

fn read_text(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&moth_diff::read(path).context("the key")?).replace('\u{feff}', ""))
}

/// Keys get pasted and mailed, so neither the text around a block counts, nor how its lines are broken or indented.
fn pem_blocks(text: &str, label: &str) -> impl Iterator<Item = Vec<u8>> {
    let (begin, end) = (format!("-----BEGIN {label}-----"), format!("-----END {label}-----"));
    let bodies = text.split(&begin).skip(1).filter_map(|rest| Some(rest.split_once(&end)?.0));
    let blocks = bodies.filter_map(|body| STANDARD.decode(String::from_iter(body.split_whitespace())).ok());
    blocks.collect::<Vec<_>>().into_iter()
}

/// Several keys in a file could be one signer's or a group's, and a threshold depends on which.
fn only_key<Key: PartialEq>(path: &Path, mut keys: impl Iterator<Item = Key>, wanted: &str) -> Result<Key> {
    let key = keys.next().with_context(|| format!("{} is not {wanted}", path.display()))?;
    ensure!(
        keys.all(|other| other == key),
        "{} holds several keys; give each signer's in a file of its own",
        path.display()
    );
    Ok(key)
}

/// The name that in-toto's and TUF's tools give this key: the hash of its canonical JSON.
pub fn identifier(key: &VerifyingKey) -> String {
    let public: String = key.as_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
    let canonical = format!(r#"{{"keytype":"ed25519","keyval":{{"public":"{public}"}},"scheme":"ed25519"}}"#);
    format!("{:x}", Sha256::digest(canonical))
}
