//! Container images, in the OCI layout and as `docker save` writes them.
//!
//! Their members are named by digest, so one that changes also changes its name. The manifests say which is which.

use super::member::Archive;
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::VecDeque;

const LARGEST_MANIFEST: usize = 4 << 20;

/// The names of an image's files, where its manifest gives them.
struct Image {
    manifest: Option<String>,
    configuration: Option<String>,
    layers: Vec<Option<String>>,
}

pub fn assign_roles(archive: &mut Archive) {
    if archive.format != "tar" {
        return;
    }
    let by_name: FxHashMap<&str, _> =
        archive.members.iter().map(|it| (it.name.as_str(), &archive.bytes[it.stored.clone()])).collect();
    let mut roles = roles(|name| by_name.get(name).copied());
    if !roles.is_empty() {
        archive.format = "container image";
    }
    for member in &mut archive.members {
        member.role = roles.remove(&member.name);
    }
}

/// The role of each file, by its name.
pub fn roles<Bytes: AsRef<[u8]>>(read: impl Fn(&str) -> Option<Bytes>) -> FxHashMap<String, String> {
    let json = |name: &str| {
        let bytes = read(name).filter(|bytes| bytes.as_ref().len() <= LARGEST_MANIFEST);
        bytes.and_then(|bytes| serde_json::from_slice(bytes.as_ref()).ok()).unwrap_or(Value::Null)
    };
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    // With slashes in it, a digest could name one file of a folder in countless ways.
    let blob = |descriptor: &Value| {
        let digest = descriptor["digest"].as_str().filter(|digest| !digest.contains('/'))?;
        Some(format!("blobs/{}", digest.replacen(':', "/", 1)))
    };
    let path = |value: &Value| value.as_str().map(str::to_owned);

    let mut roles = FxHashMap::default();
    let mut images = Vec::new();
    let mut waiting = VecDeque::from(list(&json("index.json")["manifests"]));
    let mut seen = rustc_hash::FxHashSet::default();
    while let Some(descriptor) = waiting.pop_front() {
        let Some(name) = blob(&descriptor).filter(|name| seen.insert(name.clone())) else { continue };
        let manifest = json(&name);
        if manifest["manifests"].is_array() {
            waiting.extend(list(&manifest["manifests"]));
            roles.insert(name, format!("index {}", roles.len() + 1));
        } else if !manifest.is_null() {
            let layers = list(&manifest["layers"]).iter().map(blob).collect();
            images.push(Image { manifest: Some(name), configuration: blob(&manifest["config"]), layers });
        }
    }
    if images.is_empty() {
        let docker = list(&json("manifest.json")).into_iter().filter(|image| image["Layers"].is_array());
        images.extend(docker.map(|image| Image {
            manifest: None,
            configuration: path(&image["Config"]),
            layers: list(&image["Layers"]).iter().map(path).collect(),
        }));
    }
    let count = images.len();
    for (index, Image { manifest, configuration, layers }) in images.into_iter().enumerate() {
        let image = if count == 1 { String::new() } else { format!("image {}, ", index + 1) };
        let parts = [(manifest, "manifest".to_owned()), (configuration, "configuration".to_owned())];
        let layers = layers.into_iter().zip(1..).map(|(name, number)| (name, format!("layer {number}")));
        for (name, role) in parts.into_iter().chain(layers) {
            if let Some(name) = name {
                roles.entry(name).or_insert(format!("{image}{role}"));
            }
        }
    }
    roles
}
