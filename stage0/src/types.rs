//! Types, and how their values lie in memory (section 2).

use std::cell::OnceCell;
use std::collections::HashMap;
use std::fmt::{self, Display};
use std::hash::{Hash, Hasher};
use std::ptr;

use crate::modules::ModuleId;
use crate::source::keep;
use crate::syntax::ast::{self, DeclarationKind};

pub const INT: Type = Type::Integer(Integer { bytes: 8, signed: true });
pub const U64: Type = Type::Integer(Integer { bytes: 8, signed: false });
pub const U8: Type = Type::Integer(Integer { bytes: 1, signed: false });
pub const BYTE_POINTER: Type = Type::Pointer(&U8);

/// A `str` or a slice is a pointer, and then its length at this offset.
pub const LENGTH_OFFSET: i64 = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Type {
    /// Of a statement, or a call of a function with no result.
    Void,
    /// Of an expression whose end is not reached.
    Never,
    Bool,
    Integer(Integer),
    Str,
    Pointer(&'static Type),
    Slice(&'static Type),
    Array(i64, &'static Type),
    Function(&'static [Type], &'static Type),
    Named(&'static Named),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Integer {
    pub bytes: i64,
    pub signed: bool,
}

impl Integer {
    /// Keeps the low bits of a number, and extends them to 64 by this type's sign. Scalars always have that form.
    pub fn wrap(self, value: i128) -> i64 {
        let spare = 64 - 8 * self.bytes;
        let raised = (value as i64) << spare;
        if self.signed { raised >> spare } else { (raised as u64 >> spare) as i64 }
    }

    /// The number that such 64 bits stand for.
    pub fn number(self, bits: i64) -> i128 {
        if self.signed { bits.into() } else { (bits as u64).into() }
    }
}

/// A declaration and its module. Two are equal only if they are the same one.
#[derive(Clone, Copy)]
pub struct Item {
    pub module: ModuleId,
    pub syntax: &'static ast::Declaration,
}

impl PartialEq for Item {
    fn eq(&self, other: &Item) -> bool {
        ptr::eq(self.syntax, other.syntax)
    }
}

impl Eq for Item {}

impl Hash for Item {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.syntax, state);
    }
}

/// A struct or an enum with its type arguments. The checker makes only one of each.
pub struct Named {
    pub item: Item,
    pub arguments: Vec<Type>,
    /// Whether it is an enum with no payloads.
    pub plain: bool,
    /// The number of each field or variant.
    pub members: HashMap<&'static str, usize>,
    /// Filled in late, since a type may point to itself.
    pub layout: OnceCell<Layout>,
}

impl PartialEq for Named {
    fn eq(&self, other: &Named) -> bool {
        ptr::eq(self, other)
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self, state);
    }
}

pub struct Layout {
    pub size: i64,
    pub alignment: i64,
    /// A struct's fields, as the only entry, or the payload of each variant. An enum's tag lies at offset 0.
    pub records: Vec<Vec<Field>>,
}

#[derive(Clone, Copy)]
pub struct Field {
    pub ty: Type,
    pub offset: i64,
}

impl Named {
    /// Empty for a struct.
    pub fn variants(&self) -> &'static [ast::Variant] {
        match &self.item.syntax.kind {
            DeclarationKind::Enum(variants) => variants,
            _ => &[],
        }
    }

    pub fn is_enum(&self) -> bool {
        !self.variants().is_empty()
    }

    pub fn tag(&self) -> Integer {
        let bytes = match self.variants().len() {
            0..=0x100 => 1,
            0x101..=0x1_0000 => 2,
            _ => 4,
        };
        Integer { bytes, signed: false }
    }

    fn laid_out(&self) -> &Layout {
        self.layout.get().expect("the checker lays out a type before its size is asked for")
    }
}

pub fn round_up(size: i64, alignment: i64) -> i64 {
    (size + alignment - 1) & -alignment
}

impl Type {
    pub fn built_in(name: &str) -> Option<Type> {
        let integer = |bytes| Type::Integer(Integer { bytes, signed: name.starts_with('i') });
        Some(match name {
            "i8" | "u8" => integer(1),
            "i16" | "u16" => integer(2),
            "i32" | "u32" => integer(4),
            "i64" | "u64" | "int" => integer(8),
            "bool" => Type::Bool,
            "str" => Type::Str,
            "never" => Type::Never,
            _ => return None,
        })
    }

    pub fn pointer(self) -> Type {
        Type::Pointer(keep(self))
    }

    pub fn is_integer(self) -> bool {
        matches!(self, Type::Integer(_))
    }

    pub fn is_plain_enum(self) -> bool {
        matches!(self, Type::Named(named) if named.plain)
    }

    /// The integer that a value is held as, if it fits a register.
    pub fn scalar(self) -> Option<Integer> {
        match self {
            Type::Integer(integer) => Some(integer),
            Type::Bool => U8.scalar(),
            Type::Pointer(_) | Type::Function(..) => U64.scalar(),
            Type::Named(named) if named.plain => Some(named.tag()),
            _ => None,
        }
    }

    pub fn element(self) -> Option<Type> {
        match self {
            Type::Str => Some(U8),
            Type::Slice(element) | Type::Array(_, element) => Some(*element),
            _ => None,
        }
    }

    /// Bit n says that a `str` starts at word n.
    pub fn text_words(self) -> i64 {
        let at = |ty: Type, offset: i64| if offset < 512 { ty.text_words() << (offset / 8) } else { 0 };
        match self {
            Type::Str => 1,
            Type::Array(length, &ty) => (0..length.min(64)).fold(0, |words, index| words | at(ty, index * ty.size())),
            Type::Named(named) if !named.is_enum() => {
                named.laid_out().records[0].iter().fold(0, |words, field| words | at(field.ty, field.offset))
            }
            _ => 0,
        }
    }

    pub fn size(self) -> i64 {
        match self {
            Type::Str | Type::Slice(_) => 16,
            Type::Array(length, element) => length.saturating_mul(element.size()),
            Type::Named(named) => named.laid_out().size,
            _ => self.scalar().map_or(0, |integer| integer.bytes),
        }
    }

    pub fn alignment(self) -> i64 {
        match self {
            Type::Array(_, element) => element.alignment(),
            Type::Named(named) => named.laid_out().alignment,
            _ => self.size().clamp(1, 8),
        }
    }

    /// How many types it takes to write this one, short of type arguments. Comparing it takes as many steps.
    pub fn parts(self) -> usize {
        match self {
            Type::Pointer(inner) | Type::Slice(inner) | Type::Array(_, inner) => 1 + inner.parts(),
            Type::Function(parameters, result) => parameters.iter().chain([result]).map(|ty| 1 + ty.parts()).sum(),
            _ => 1,
        }
    }

    /// The type as a program writes it. Generics can double its length at each level, so the deep parts are cut.
    fn spell(self, levels: u32) -> String {
        let inner = |ty: &Type| if levels == 0 { "..".into() } else { ty.spell(levels - 1) };
        let list = |types: &[Type]| types.iter().map(inner).collect::<Vec<_>>().join(", ");
        match self {
            Type::Void => "no value".into(),
            Type::Never => "never".into(),
            Type::Bool => "bool".into(),
            Type::Str => "str".into(),
            Type::Integer(Integer { bytes: 8, signed: true }) => "int".into(),
            Type::Integer(Integer { bytes, signed }) => format!("{}{}", if signed { 'i' } else { 'u' }, 8 * bytes),
            Type::Pointer(target) => format!("*{}", inner(target)),
            Type::Slice(element) => format!("[]{}", inner(element)),
            Type::Array(length, element) => format!("[{length}]{}", inner(element)),
            Type::Function(parameters, Type::Void) => format!("fn({})", list(parameters)),
            Type::Function(parameters, result) => format!("fn({}) -> {}", list(parameters), inner(result)),
            Type::Named(named) if named.arguments.is_empty() => named.item.syntax.name.to_string(),
            Type::Named(named) => format!("{}[{}]", named.item.syntax.name, list(&named.arguments)),
        }
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.spell(5))
    }
}
