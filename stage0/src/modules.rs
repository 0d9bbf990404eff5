//! Finds, reads and parses the root file, the prelude, and all that they import.

use std::collections::HashMap;
use std::fs;
use std::io::Read;
use std::path::{self, Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::source::{File, fault, keep};
use crate::syntax::{self, ast};

const BUNDLED_STD: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled_std.rs"));
const FILE_LIMIT: u64 = 256 << 20;

pub type ModuleId = usize;
pub const ROOT: ModuleId = 0;
pub const PRELUDE: ModuleId = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Location {
    in_std: bool,
    /// From the standard library's folder, or else from the root file's.
    path: PathBuf,
}

pub struct Module {
    location: Location,
    pub file: &'static File,
    pub syntax: &'static ast::Module,
    /// What each of `syntax.imports` names.
    pub imported: Vec<ModuleId>,
}

#[derive(Default)]
pub struct Modules {
    pub list: Vec<Module>,
    ids: HashMap<Location, ModuleId>,
    root_folder: PathBuf,
    std_folder: Option<PathBuf>,
}

pub fn load(root: &Path, std_folder: Option<PathBuf>) -> Result<Modules> {
    let name = root.file_name().with_context(|| format!("cannot read {}: it is not a file", root.display()))?;
    let root_folder = root.parent().unwrap_or(root).into();
    let mut modules = Modules { root_folder, std_folder, ..Modules::default() };
    for (in_std, path) in [(false, name.into()), (true, "prelude.moth".into())] {
        let location = Location { in_std, path };
        modules.add(&location, &modules.read(&location)?)?;
    }
    let mut importer = 0;
    while importer < modules.list.len() {
        for import in &modules.list[importer].syntax.imports {
            let id = modules.import(importer, import.path)?;
            modules.list[importer].imported.push(id);
        }
        importer += 1;
    }
    Ok(modules)
}

impl Modules {
    /// A module of the standard library that is loaded, by a name such as `runtime/trap`.
    pub fn in_std(&self, name: &str) -> Option<ModuleId> {
        self.ids.get(&Location { in_std: true, path: format!("{name}.moth").into() }).copied()
    }

    pub fn read_beside(&self, module: ModuleId, path: &str) -> Result<Vec<u8>> {
        self.read(&self.beside(module, path))
    }

    pub fn was_read(&self, path: &Path) -> bool {
        let Ok(real) = fs::canonicalize(path) else { return false };
        let mut sources = self.list.iter().filter_map(|module| self.on_disk(&module.location));
        sources.any(|source| fs::canonicalize(source).is_ok_and(|source| source == real))
    }

    fn import(&mut self, importer: ModuleId, path: ast::Name) -> Result<ModuleId> {
        let file = format!("{path}.moth");
        let location = match file.strip_prefix("std/") {
            Some(rest) => Location { in_std: true, path: fold(Path::new(rest)) },
            None => self.beside(importer, &file),
        };
        if let Some(&id) = self.ids.get(&self.identity(&location)?) {
            return Ok(id);
        }
        match self.read(&location) {
            Ok(bytes) => self.add(&location, &bytes),
            Err(problem) => fault!(path.at, "{problem:#}"),
        }
    }

    fn beside(&self, module: ModuleId, path: &str) -> Location {
        let from = &self.list[module].location;
        Location { in_std: from.in_std, path: fold(&from.path.with_file_name("").join(path)) }
    }

    /// The same for all paths to a module, also those that leave the root file's folder and come back.
    fn identity(&self, location: &Location) -> Result<Location> {
        if location.in_std {
            return Ok(location.clone());
        }
        Ok(Location { in_std: false, path: fold(&path::absolute(self.root_folder.join(&location.path))?) })
    }

    fn on_disk(&self, location: &Location) -> Option<PathBuf> {
        let folder = if location.in_std { self.std_folder.as_ref()? } else { &self.root_folder };
        Some(folder.join(&location.path))
    }

    fn read(&self, location: &Location) -> Result<Vec<u8>> {
        let Some(path) = self.on_disk(location) else {
            let found = BUNDLED_STD.iter().find(|(name, _)| Path::new(name) == location.path);
            return Ok(found.with_context(|| format!("there is no std/{}", location.path.display()))?.1.to_vec());
        };
        let mut bytes = Vec::new();
        fs::File::open(&path)
            .and_then(|file| file.take(FILE_LIMIT).read_to_end(&mut bytes))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!((bytes.len() as u64) < FILE_LIMIT, "cannot read {}: the limit is 256 MiB", path.display());
        Ok(bytes)
    }

    fn add(&mut self, location: &Location, bytes: &[u8]) -> Result<ModuleId> {
        let name = format!("{}{}", if location.in_std { "std/" } else { "" }, location.path.display());
        let path = self.on_disk(location).map_or(name.clone(), |path| path.display().to_string());
        let file = File::new(path, name, bytes)?;
        let syntax = keep(syntax::parse(file)?);
        self.ids.insert(self.identity(location)?, self.list.len());
        self.list.push(Module { location: location.clone(), file, syntax, imported: Vec::new() });
        Ok(self.list.len() - 1)
    }
}

/// Removes `.` and `..` from a path, as far as its text allows.
fn fold(path: &Path) -> PathBuf {
    let mut folded = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if folded.file_name().is_some() => _ = folded.pop(),
            _ => folded.push(part),
        }
    }
    folded
}
