//! A DSSE envelope: a payload and its type, signed together.

use super::keys;
use anyhow::{Context, Result};
use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Envelope {
    pub payload_type: String,
    payload: String,
    signatures: Vec<SignatureEntry>,
}

#[derive(Serialize, Deserialize)]
struct SignatureEntry {
    /// A hint that nobody has signed, so it is never believed.
    #[serde(default)]
    keyid: String,
    sig: String,
}

impl Envelope {
    pub fn sign(payload_type: &str, payload: &[u8], key: &SigningKey) -> Envelope {
        let signature = key.sign(&signed_bytes(payload_type, payload));
        let entry = SignatureEntry {
            keyid: keys::identifier(&key.verifying_key()),
            sig: STANDARD.encode(signature.to_bytes()),
        };
        Envelope { payload_type: payload_type.to_owned(), payload: STANDARD.encode(payload), signatures: vec![entry] }
    }

    pub fn from_json(json: &[u8]) -> Result<Envelope> {
        serde_json::from_slice(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json)).context("not a DSSE envelope")
    }

    /// The payload, if this key signed it.
    pub fn verify(&self, key: &VerifyingKey) -> Option<Vec<u8>> {
        let payload = decode(&self.payload)?;
        let message = signed_bytes(&self.payload_type, &payload);
        let mut signatures =
            self.signatures.iter().filter_map(|entry| Signature::from_slice(&decode(&entry.sig)?).ok());
        signatures.any(|signature| key.verify_strict(&message, &signature).is_ok()).then_some(payload)
    }
}

/// DSSE's pre-authentication encoding.
fn signed_bytes(payload_type: &str, payload: &[u8]) -> Vec<u8> {
    [format!("DSSEv1 {} {payload_type} {} ", payload_type.len(), payload.len()).as_bytes(), payload].concat()
}

/// DSSE allows either alphabet.
fn decode(text: &str) -> Option<Vec<u8>> {
    STANDARD.decode(text).or_else(|_| URL_SAFE.decode(text)).ok()
}
