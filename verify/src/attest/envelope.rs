//! A DSSE envelope: a payload and its type, signed together.

use super::keys;
use anyhow::{Context, Result, bail, ensure};
use base64::engine::DecodePaddingMode;
use base64::engine::general_purpose::{GeneralPurpose, PAD, STANDARD};
use base64::{Engine, alphabet};
use ed25519_dalek::{Signature, Signer, SigningKey, VerifyingKey};
use serde::{Deserialize, Serialize};

/// The whole payload is hashed anew for each signature.
const MOST_SIGNATURES: usize = 100;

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
    keyid: Option<String>,
    sig: String,
}

impl Envelope {
    pub fn sign(payload_type: &str, payload: &[u8], key: &SigningKey) -> Envelope {
        let signature = key.sign(&signed_bytes(payload_type, payload));
        let entry = SignatureEntry {
            keyid: Some(keys::identifier(&key.verifying_key())),
            sig: STANDARD.encode(signature.to_bytes()),
        };
        Envelope { payload_type: payload_type.to_owned(), payload: STANDARD.encode(payload), signatures: vec![entry] }
    }

    /// The envelopes in a file, and the numbers of the lines that hold something else. An envelope may be spread over
    /// several lines only if all is well; otherwise, as in-toto's bundles require, each line stands for itself.
    pub fn read_bundle(json: &[u8]) -> Result<(Vec<Envelope>, Vec<usize>)> {
        // Files that were joined with `cat` may each have brought a byte order mark.
        let text = String::from_utf8_lossy(json).replace('\u{feff}', "");
        let whole: Result<Vec<Envelope>, _> = serde_json::Deserializer::from_str(&text).into_iter().collect();
        let error = match whole {
            Ok(envelopes) if envelopes.is_empty() => bail!("not a DSSE envelope: the file is empty"),
            Ok(envelopes) => return Ok((envelopes, Vec::new())),
            Err(error) => error,
        };
        let (mut envelopes, mut unread) = (Vec::new(), Vec::new());
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match serde_json::from_str(line) {
                Ok(envelope) => envelopes.push(envelope),
                Err(_) => unread.push(index + 1),
            }
        }
        if envelopes.is_empty() { Err(error).context("not a DSSE envelope") } else { Ok((envelopes, unread)) }
    }

    pub fn check_limits(&self) -> Result<()> {
        ensure!(
            self.signatures.len() <= MOST_SIGNATURES,
            "an envelope has more than the limit of {MOST_SIGNATURES} signatures"
        );
        Ok(())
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

/// DSSE allows either alphabet, and signers differ on padding.
fn decode(text: &str) -> Option<Vec<u8>> {
    let config = PAD.with_decode_padding_mode(DecodePaddingMode::Indifferent);
    [alphabet::STANDARD, alphabet::URL_SAFE]
        .iter()
        .find_map(|letters| GeneralPurpose::new(letters, config).decode(text).ok())
}
