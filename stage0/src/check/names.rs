//! What names mean: the namespace of each module, methods, and the scopes inside a function (sections 3 and 4).

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::built_ins::BuiltIn;
use super::{Checker, check_count};
use crate::modules::{ModuleId, PRELUDE};
use crate::source::fault;
use crate::syntax::ast::{DeclarationKind, Expr, ExprKind, Name, Path};
use crate::tree::{Kind, Node};
use crate::types::{Item, Type};

#[derive(Clone, Copy)]
pub enum Entity {
    Module(ModuleId),
    Item(Item),
    /// A built-in type, or the argument of a generic parameter.
    Type(Type),
    /// A local variable or constant.
    Value(Node),
    BuiltIn(BuiltIn),
}

/// What methods belong to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Declared(Item),
    BuiltIn(Type),
}

impl Owner {
    pub fn of(ty: Type) -> Owner {
        if let Type::Named(named) = ty { Owner::Declared(named.item) } else { Owner::BuiltIn(ty) }
    }
}

pub type Namespace = HashMap<&'static str, Entry>;

pub struct Entry {
    pub entity: Entity,
    name: Name,
    public: bool,
}

#[derive(Default)]
pub struct Scopes {
    /// The meanings of each name, the innermost last, each with the depth of its block.
    meanings: HashMap<&'static str, Vec<(usize, Node)>>,
    blocks: Vec<Vec<&'static str>>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.blocks.push(Vec::new());
    }

    pub fn close(&mut self) {
        for name in self.blocks.pop().unwrap_or_default() {
            self.meanings.entry(name).or_default().pop();
        }
    }

    pub fn declare(&mut self, name: Name, value: Node) -> Result<()> {
        let depth = self.blocks.len() - 1;
        let meanings = self.meanings.entry(name.text).or_default();
        if meanings.last().is_some_and(|&(other, _)| other == depth) {
            fault!(name.at, "`{name}` is already declared in this block");
        }
        if name.text != "_" {
            meanings.push((depth, value));
            self.blocks[depth].push(name.text);
        }
        Ok(())
    }

    fn innermost_first(&self, name: &str) -> impl Iterator<Item = Node> {
        self.meanings.get(name).into_iter().flatten().rev().map(|&(_, value)| value)
    }
}

pub fn check_distinct(names: impl IntoIterator<Item = Name>) -> Result<()> {
    let mut seen = HashSet::new();
    match names.into_iter().find(|name| name.text != "_" && !seen.insert(name.text)) {
        Some(name) => fault!(name.at, "`{name}` is listed twice"),
        None => Ok(()),
    }
}

/// The names of a type's fields or variants.
pub fn members(item: Item) -> Vec<Name> {
    match &item.syntax.kind {
        DeclarationKind::Struct(fields) => fields.iter().map(|field| field.name).collect(),
        DeclarationKind::Enum(variants) => variants.iter().map(|variant| variant.name).collect(),
        _ => Vec::new(),
    }
}

impl Checker {
    /// Fills the namespaces and the table of methods. Gives every declaration, those of the last module first.
    pub(super) fn declare_all(&mut self) -> Result<Vec<Item>> {
        self.namespaces.resize_with(self.modules.list.len(), Namespace::new);
        let mut items = Vec::new();
        for (module, loaded) in self.modules.list.iter().enumerate().rev() {
            items.extend(loaded.syntax.declarations.iter().map(|syntax| Item { module, syntax }));
        }
        let owner = |item: Item| item.function().and_then(|function| function.owner);
        for &item in &items {
            let name = item.syntax.name;
            check_distinct(item.syntax.generics.iter().copied())?;
            check_distinct(members(item))?;
            if matches!(&item.syntax.kind, DeclarationKind::Enum(variants) if variants.is_empty()) {
                fault!(name.at, "the enum `{name}` needs at least one variant");
            }
            if owner(item).is_none() {
                self.declare(item.module, name, Entity::Item(item), item.syntax.public)?;
            }
        }
        for module in 0..self.modules.list.len() {
            self.declare_imports(module)?;
        }
        for &item in &items {
            if let Some((type_name, generics)) = owner(item) {
                self.declare_method(item, type_name, generics)?;
            }
        }
        Ok(items)
    }

    fn declare(&mut self, module: ModuleId, name: Name, entity: Entity, public: bool) -> Result<()> {
        if name.text == "_" {
            return Ok(());
        }
        if let Some(other) = self.namespaces[module].insert(name.text, Entry { entity, name, public }) {
            let later = if other.name.at.offset > name.at.offset { other.name } else { name };
            fault!(later.at, "`{name}` is already declared in this module");
        }
        Ok(())
    }

    fn declare_imports(&mut self, module: ModuleId) -> Result<()> {
        let loaded = &self.modules.list[module];
        for (import, imported) in loaded.syntax.imports.iter().zip(loaded.imported.clone()) {
            self.declare(module, import.alias, Entity::Module(imported), false)?;
            for &name in &import.names {
                self.declare(module, name, self.exported(imported, name)?, false)?;
            }
        }
        Ok(())
    }

    fn declare_method(&mut self, method: Item, type_name: Name, generics: usize) -> Result<()> {
        let name = method.syntax.name;
        let declared = self.namespaces[method.module].get(type_name.text).map(|entry| entry.entity);
        let owner = match (declared, Type::built_in(type_name.text)) {
            (Some(Entity::Item(item)), _) if item.is_type() && item.module == method.module => {
                check_count("type parameters", item.syntax.generics.len(), generics, type_name.at)?;
                if members(item).iter().any(|member| member.text == name.text) {
                    fault!(name.at, "`{type_name}` already has a field or variant `{name}`");
                }
                Owner::Declared(item)
            }
            (None, Some(ty)) if method.module == PRELUDE => Owner::BuiltIn(ty),
            _ => fault!(type_name.at, "`{type_name}` is not a type of this module, so it cannot get methods here"),
        };
        if self.methods.insert((owner, name.text), method).is_some() {
            fault!(name.at, "`{type_name}` already has a method `{name}`");
        }
        Ok(())
    }

    fn exported(&self, module: ModuleId, name: Name) -> Result<Entity> {
        let file = &self.modules.list[module].file.name;
        match self.namespaces[module].get(name.text) {
            Some(entry) if entry.public => Ok(entry.entity),
            Some(_) => fault!(name.at, "`{name}` is not `pub` in {file}"),
            None => fault!(name.at, "{file} declares no `{name}`"),
        }
    }

    /// The meaning of a name, with the function's variables and constants left aside.
    fn outer_meaning(&self, name: Name) -> Result<Entity> {
        let generic = self.context.generics.iter().find(|(generic, _)| *generic == name.text);
        let in_prelude = || self.namespaces[PRELUDE].get(name.text).filter(|entry| entry.public);
        let found = (generic.map(|&(_, ty)| Entity::Type(ty)))
            .or_else(|| {
                self.namespaces[self.context.module].get(name.text).or_else(in_prelude).map(|entry| entry.entity)
            })
            .or_else(|| Type::built_in(name.text).map(Entity::Type))
            .or_else(|| BuiltIn::named(name.text, self.context.module).map(Entity::BuiltIn));
        match (found, name.text) {
            (Some(entity), _) => Ok(entity),
            (None, "_") => fault!(name.at, "`_` cannot be read"),
            (None, "f32" | "f64") => fault!(name.at, "`{name}` is outside Core, which is all that moth0 compiles"),
            (None, _) => fault!(name.at, "unknown name `{name}`"),
        }
    }

    fn meaning(&self, name: Name) -> Result<Entity> {
        let locals = || self.context.scopes.innermost_first(name.text);
        let hides = |local: &Node| !self.context.in_type || !matches!(local.kind, Kind::Local(_));
        match locals().find(hides) {
            Some(local) => Ok(Entity::Value(local)),
            None => self.outer_meaning(name).or_else(|unknown| locals().next().map(Entity::Value).ok_or(unknown)),
        }
    }

    /// The meaning of a path where a type is written.
    pub(super) fn type_path(&self, path: Path) -> Result<Entity> {
        let Some(module) = path.module else { return self.outer_meaning(path.name) };
        match self.outer_meaning(module)? {
            Entity::Module(id) => self.exported(id, path.name),
            _ => fault!(module.at, "`{module}` is not a module"),
        }
    }

    /// The meaning of an expression that is `name` or `module.name`.
    pub(super) fn entity(&self, expr: &Expr) -> Result<Option<Entity>> {
        match expr.kind {
            ExprKind::Name(name) => self.meaning(name).map(Some),
            ExprKind::Field(&Expr { kind: ExprKind::Name(first), .. }, name) => match self.meaning(first)? {
                Entity::Module(id) => self.exported(id, name).map(Some),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    pub(super) fn method(&self, owner: Owner, name: Name) -> Result<Option<Item>> {
        let found = self.methods.get(&(owner, name.text)).copied();
        let hidden = |method: Item| !method.syntax.public && method.module != self.context.module;
        if found.is_some_and(hidden) && self.context.generics.is_empty() {
            fault!(name.at, "the method `{name}` is not `pub`");
        }
        Ok(found)
    }
}
