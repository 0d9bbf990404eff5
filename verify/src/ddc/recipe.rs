//! Reads a recipe: the TOML file that says how a compiler builds itself. `docs/auditing.md` describes it.

use crate::isolate::source::inner_path;
use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};
use std::path::{Component, Path, PathBuf};
use toml::Spanned;

/// Each version only adds keys, so one reader serves them all.
const VERSIONS: RangeInclusive<u32> = 1..=2;

/// Variables that the audit itself gives to each step.
const RESERVED_VARIABLES: [&str; 2] = ["CC", "OUT"];

#[derive(Debug, PartialEq)]
pub struct Recipe {
    /// As it was written.
    pub text: String,
    pub name: String,
    pub compiler: Tree,
    pub parent: Option<Tree>,
    pub trusted: Vec<Trusted>,
    pub finish: Option<String>,
    /// Names to look for on `PATH`, or paths.
    pub tools: Vec<PathBuf>,
    pub timeout: Option<u64>,
    pub environment: BTreeMap<String, String>,
}

/// A source tree, and the command that builds it.
#[derive(Debug, PartialEq)]
pub struct Tree {
    pub source: Placed<Location>,
    pub build: String,
    pub exclude: Vec<PathBuf>,
    pub binary_inputs: Vec<PathBuf>,
    /// Where the compiler lies in the result, if that is a folder.
    pub compiler: Option<PathBuf>,
    /// Where to build it.
    pub path: Option<PathBuf>,
}

/// A folder or, with a digest, a tarball.
#[derive(Debug, PartialEq)]
pub struct Location {
    pub path: PathBuf,
    pub sha256: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Trusted {
    pub name: String,
    pub origin: Origin,
}

#[derive(Debug, PartialEq)]
pub enum Origin {
    /// A name to look for on `PATH`, or a path.
    Program(Placed<PathBuf>),
    Build(String),
}

/// A value that may prove wrong later, with the file, line and key to blame then.
#[derive(Debug, PartialEq)]
pub struct Placed<T> {
    pub value: T,
    pub place: String,
}

type Text = Spanned<String>;

#[derive(Deserialize)]
struct Versioned {
    version: Option<Spanned<u32>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    name: Text,
    source: Spanned<WrittenSource>,
    build: Text,
    compiler: Option<Text>,
    path: Option<Text>,
    #[serde(default)]
    exclude: Vec<Text>,
    #[serde(default)]
    binary_inputs: Vec<Text>,
    finish: Option<Text>,
    #[serde(default)]
    tools: Vec<Text>,
    timeout: Option<Spanned<u64>>,
    #[serde(default)]
    environment: BTreeMap<Text, Text>,
    trusted: Spanned<BTreeMap<Text, WrittenTrusted>>,
    parent: Option<WrittenTree>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `source` and `build`")]
struct WrittenTree {
    source: Spanned<WrittenSource>,
    build: Text,
    compiler: Option<Text>,
    path: Option<Text>,
    #[serde(default)]
    exclude: Vec<Text>,
    #[serde(default)]
    binary_inputs: Vec<Text>,
}

#[derive(Deserialize)]
#[serde(untagged, deny_unknown_fields, expecting = "expected a folder, or { tarball = \"..\", sha256 = \"..\" }")]
enum WrittenSource {
    Folder(String),
    Tarball { tarball: String, sha256: String },
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { program = \"gcc\" }")]
struct WrittenTrusted {
    program: Option<Text>,
    build: Option<Text>,
}

impl Recipe {
    pub fn read(file: &Path) -> Result<Recipe> {
        let text =
            std::fs::read_to_string(file).with_context(|| format!("cannot read the recipe {}", file.display()))?;
        Recipe::parse(&text, file)
    }

    /// `file` is named in messages, and paths are taken from its folder.
    pub fn parse(text: &str, file: &Path) -> Result<Recipe> {
        // A carriage return inside a command of several lines would become part of a shell word.
        let text = text.replace("\r\n", "\n");
        Reader { text: &text, file }.recipe()
    }
}

struct Reader<'a> {
    text: &'a str,
    file: &'a Path,
}

impl Reader<'_> {
    fn recipe(&self) -> Result<Recipe> {
        // The version comes first, so that a later format is not taken for a mistake in this one.
        if let Some(version) = self.toml::<Versioned>()?.version.filter(|it| !VERSIONS.contains(it.get_ref())) {
            let problem = format!("this tool reads versions {} to {}", VERSIONS.start(), VERSIONS.end());
            return Err(self.mistake(version.span(), "version", &problem));
        }
        let written: Written = self.toml()?;
        let Written { source, build, compiler, path, exclude, binary_inputs, timeout, .. } = written;
        if let Some(zero) = timeout.as_ref().filter(|seconds| *seconds.get_ref() == 0) {
            return Err(self.mistake(zero.span(), "timeout", "a step needs at least 1 second"));
        }
        let variables = written.environment.iter().map(|(name, value)| self.variable(name, value));
        Ok(Recipe {
            text: self.text.to_owned(),
            name: self.text(&written.name, "name")?,
            compiler: self.tree(&WrittenTree { source, build, compiler, path, exclude, binary_inputs }, "")?,
            parent: written.parent.map(|parent| self.tree(&parent, "parent.")).transpose()?,
            trusted: self.trusted_compilers(&written.trusted)?,
            finish: written.finish.map(|command| self.text(&command, "finish")).transpose()?,
            tools: written.tools.iter().map(|tool| Ok(self.program(tool, "tools")?.value)).collect::<Result<_>>()?,
            timeout: timeout.map(Spanned::into_inner),
            environment: variables.collect::<Result<_>>()?,
        })
    }

    fn tree(&self, tree: &WrittenTree, table: &str) -> Result<Tree> {
        let key = |name: &str| format!("{table}{name}");
        Ok(Tree {
            source: self.location(&tree.source, &key("source"))?,
            build: self.text(&tree.build, &key("build"))?,
            exclude: self.paths(&tree.exclude, &key("exclude"), "the source")?,
            binary_inputs: self.paths(&tree.binary_inputs, &key("binary_inputs"), "the source")?,
            compiler: self.paths(tree.compiler.as_slice(), &key("compiler"), "$OUT")?.pop(),
            path: tree.path.as_ref().map(|path| self.build_path(path, &key("path"))).transpose()?,
        })
    }

    fn location(&self, source: &Spanned<WrittenSource>, key: &str) -> Result<Placed<Location>> {
        let (path, sha256) = match source.get_ref() {
            WrittenSource::Folder(folder) => (folder, None),
            WrittenSource::Tarball { tarball, sha256 } => (tarball, Some(sha256.clone())),
        };
        if sha256.as_ref().is_some_and(|it| it.len() != 64 || !it.bytes().all(|digit| digit.is_ascii_hexdigit())) {
            return Err(self.mistake(source.span(), key, "`sha256` must be 64 hexadecimal digits"));
        }
        let Placed { value, place } = self.placed(&Spanned::new(source.span(), path.clone()), key)?;
        Ok(Placed { value: Location { path: self.beside_recipe(&value), sha256 }, place })
    }

    fn build_path(&self, text: &Text, key: &str) -> Result<PathBuf> {
        let path: PathBuf = Path::new(&self.text(text, key)?).components().collect();
        if path.is_absolute() && path.parent().is_some() && !path.components().any(|it| it == Component::ParentDir) {
            return Ok(path);
        }
        Err(self.mistake(text.span(), key, "it must be an absolute path below /, with no `..`"))
    }

    /// A name stays one. A path is taken from the recipe's folder.
    fn program(&self, text: &Text, key: &str) -> Result<Placed<PathBuf>> {
        let placed = self.placed(text, key)?;
        let is_path = text.get_ref().contains('/');
        Ok(if is_path { Placed { value: self.beside_recipe(&placed.value), ..placed } } else { placed })
    }

    fn trusted_compilers(&self, table: &Spanned<BTreeMap<Text, WrittenTrusted>>) -> Result<Vec<Trusted>> {
        let mut entries: Vec<_> = table.get_ref().iter().collect();
        if entries.is_empty() {
            return Err(self.mistake(table.span(), "trusted", "name a compiler, as in gcc = { program = \"gcc\" }"));
        }
        entries.sort_by_key(|(name, _)| name.span().start);
        entries.into_iter().map(|(name, entry)| self.trusted(name, entry)).collect()
    }

    fn trusted(&self, name: &Text, entry: &WrittenTrusted) -> Result<Trusted> {
        let key = format!("trusted.{name}");
        let origin = match (&entry.program, &entry.build) {
            (Some(program), None) => Origin::Program(self.program(program, &format!("{key}.program"))?),
            (None, Some(build)) => Origin::Build(self.text(build, &format!("{key}.build"))?),
            _ => return Err(self.mistake(name.span(), &key, "give either `program` or `build`")),
        };
        Ok(Trusted { name: self.text(name, &key)?, origin })
    }

    fn variable(&self, name: &Text, value: &Text) -> Result<(String, String)> {
        let key = format!("environment.{name}");
        if RESERVED_VARIABLES.contains(&name.get_ref().as_str()) {
            return Err(self.mistake(name.span(), &key, "the audit sets this variable itself"));
        }
        if name.get_ref().contains('=') || value.get_ref().contains('\0') {
            return Err(self.mistake(name.span(), &key, "a name cannot hold `=`, nor a value a zero byte"));
        }
        Ok((self.text(name, &key)?, value.get_ref().clone()))
    }

    fn paths(&self, list: &[Text], key: &str, folder: &str) -> Result<Vec<PathBuf>> {
        let path = |text: &Text| {
            let path = inner_path(Path::new(text.get_ref())).filter(|_| !text.get_ref().contains('*'));
            let problem = || format!("\"{text}\" must be a path inside {folder}, with no `..` and no `*`");
            path.ok_or_else(|| self.mistake(text.span(), key, &problem()))
        };
        list.iter().map(path).collect()
    }

    fn placed(&self, text: &Text, key: &str) -> Result<Placed<PathBuf>> {
        Ok(Placed { value: self.text(text, key)?.into(), place: format!("{}: `{key}`", self.line(text.span().start)) })
    }

    fn text(&self, text: &Text, key: &str) -> Result<String> {
        match text.get_ref() {
            value if value.trim().is_empty() => Err(self.mistake(text.span(), key, "it is empty")),
            value if value.contains('\0') => Err(self.mistake(text.span(), key, "it holds a zero byte")),
            value => Ok(value.clone()),
        }
    }

    fn beside_recipe(&self, path: &Path) -> PathBuf {
        self.file.with_file_name(".").join(path)
    }

    /// The TOML reader's messages lack the key, so the line that holds it is quoted.
    fn toml<T: serde::de::DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(self.text).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let message = format!("{}: {}", self.line(offset), error.message());
            match self.text.lines().nth(self.line_index(offset)) {
                Some(line) if !error.message().starts_with("missing field") => {
                    anyhow!("{message}, in: {:.120}", line.trim())
                }
                _ => anyhow!(message),
            }
        })
    }

    fn mistake(&self, span: Range<usize>, key: &str, problem: &str) -> anyhow::Error {
        anyhow!("{}: `{key}`: {problem}", self.line(span.start))
    }

    fn line(&self, offset: usize) -> String {
        format!("{}:{}", self.file.display(), self.line_index(offset) + 1)
    }

    fn line_index(&self, offset: usize) -> usize {
        self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}
