//! From written types to types, and the layout of structs and enums (section 2).

use std::cell::OnceCell;

use anyhow::Result;

use super::names::{Entity, members};
use super::{Checker, check_count};
use crate::modules::PRELUDE;
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{self, DeclarationKind, TypeKind};
use crate::types::{Field, Item, Layout, Named, Type, round_up};

const SIZE_LIMIT: i64 = 1 << 31;

impl Checker {
    pub(super) fn resolve(&mut self, written: &ast::Type) -> Result<Type> {
        match self.resolve_result(Some(written))? {
            Type::Never => fault!(written.at, "`never` can only be a function's result"),
            ty => Ok(ty),
        }
    }

    pub(super) fn resolve_all<'a>(&mut self, written: impl IntoIterator<Item = &'a ast::Type>) -> Result<Vec<Type>> {
        written.into_iter().map(|ty| self.resolve(ty)).collect()
    }

    pub(super) fn resolve_result(&mut self, written: Option<&ast::Type>) -> Result<Type> {
        let Some(&ast::Type { ref kind, at }) = written else { return Ok(Type::Void) };
        self.deeper(at, |checker| match kind {
            TypeKind::Pointer(target) => Ok(checker.resolve(target)?.pointer()),
            TypeKind::Slice(element) => Ok(Type::Slice(keep(checker.resolve(element)?))),
            TypeKind::Array(length, element) => {
                let (length, element) = (checker.array_length(length)?, checker.resolve(element)?);
                Ok(checker.array_type(length, element, at))
            }
            TypeKind::Function(parameters, result) => {
                Ok(Type::Function(checker.resolve_all(parameters)?.leak(), keep(checker.resolve_result(*result)?)))
            }
            TypeKind::Named(path, arguments) => match checker.type_path(*path)? {
                Entity::Type(ty) => check_count("type arguments", 0, arguments.len(), at).map(|()| ty),
                Entity::Item(item) if item.is_type() => {
                    check_count("type arguments", item.syntax.generics.len(), arguments.len(), at)?;
                    let arguments = checker.resolve_all(arguments)?;
                    checker.named_type(item, arguments, at).map(Type::Named)
                }
                _ => fault!(path.name.at, "`{}` is not a type", path.name),
            },
        })
    }

    pub(super) fn array_type(&mut self, length: i64, element: Type, at: Position) -> Type {
        let array = Type::Array(length, keep(element));
        self.unmeasured.push((array, at, self.context.instance_depth));
        array
    }

    pub(super) fn named_type(&mut self, item: Item, arguments: Vec<Type>, at: Position) -> Result<&'static Named> {
        let key = (item, arguments);
        if let Some(named) = self.named_types.get(&key) {
            return Ok(named);
        }
        let plain = matches!(&item.syntax.kind, DeclarationKind::Enum(variants)
            if variants.iter().all(|variant| variant.payload.is_empty()));
        let members = members(item).iter().map(|member| member.text).zip(0..).collect();
        let named = keep(Named { item, arguments: key.1.clone(), plain, members, layout: OnceCell::new() });
        self.named_types.insert(key, named);
        self.unmeasured.push((Type::Named(named), at, self.context.instance_depth));
        Ok(named)
    }

    /// The type of a `List`'s values.
    pub(super) fn list_element(&self, ty: Type) -> Option<Type> {
        let Type::Named(named) = ty else { return None };
        let is_list = named.item.module == PRELUDE && named.item.syntax.name.text == "List";
        named.arguments.first().copied().filter(|_| is_list)
    }

    pub(super) fn measure_all(&mut self) -> Result<()> {
        while let Some((ty, at, instance_depth)) = self.unmeasured.pop() {
            self.within(super::Context { instance_depth, ..Default::default() }, |checker| checker.measure(ty, at))?;
        }
        Ok(())
    }

    /// A type's size. From here on, `Type::size` and `Type::alignment` know it too.
    pub(super) fn measure(&mut self, ty: Type, at: Position) -> Result<i64> {
        let size = match ty {
            Type::Named(named) => self.layout(named, at)?.size,
            Type::Array(length, &element) => length.saturating_mul(self.deeper(at, |it| it.measure(element, at))?),
            _ => ty.size(),
        };
        if size >= SIZE_LIMIT {
            fault!(at, "the type `{ty}` is too large; the limit is 2 GiB");
        }
        Ok(size)
    }

    pub(super) fn layout(&mut self, named: &'static Named, at: Position) -> Result<&'static Layout> {
        if let Some(layout) = named.layout.get() {
            return Ok(layout);
        }
        if !self.measuring.insert(Type::Named(named)) {
            fault!(at, "the type `{}` contains itself; use a pointer", Type::Named(named));
        }
        let context = self.context_of(named.item, &named.arguments, at)?;
        let layout = self.deeper(at, |checker| checker.within(context, |checker| checker.arrange(named)))?;
        Ok(named.layout.get_or_init(|| layout))
    }

    /// Places the fields in order, as C does. Each variant is like a struct that starts with the tag.
    fn arrange(&mut self, named: &Named) -> Result<Layout> {
        let (start, records): (i64, Vec<Vec<&ast::Type>>) = match &named.item.syntax.kind {
            DeclarationKind::Struct(fields) => (0, vec![fields.iter().map(|field| &field.ty).collect()]),
            _ => (named.tag().bytes, named.variants().iter().map(|variant| variant.payload.iter().collect()).collect()),
        };
        let mut layout = Layout { size: start, alignment: start.max(1), records: Vec::new() };
        for record in records {
            let mut fields = Vec::new();
            let mut end = start;
            for written in record {
                let ty = self.resolve(written)?;
                let size = self.measure(ty, written.at)?;
                let offset = round_up(end, ty.alignment());
                fields.push(Field { ty, offset });
                end = offset + size;
                layout.alignment = layout.alignment.max(ty.alignment());
            }
            layout.size = layout.size.max(end);
            layout.records.push(fields);
        }
        layout.size = round_up(layout.size, layout.alignment);
        Ok(layout)
    }
}
