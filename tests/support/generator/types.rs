//! The types of a generated program, and constants of them.

use std::fmt::{self, Display};
use std::rc::Rc;

use super::Generator;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub bits: u32,
    pub signed: bool,
}

const fn integer(bits: u32, signed: bool) -> Integer {
    Integer { bits, signed }
}

pub const INT: Type = Type::Integer(integer(64, true));
pub const INTEGERS: [Integer; 10] = [
    integer(8, true),
    integer(8, false),
    integer(16, true),
    integer(16, false),
    integer(32, true),
    integer(32, false),
    integer(64, false),
    // `int` is what most programs use.
    integer(64, true),
    integer(64, true),
    integer(64, true),
];

impl Integer {
    pub fn least(self) -> i128 {
        if self.signed { -(1 << (self.bits - 1)) } else { 0 }
    }

    pub fn greatest(self) -> i128 {
        self.least() + (1 << self.bits) - 1
    }

    fn wrap(self, value: i128) -> i128 {
        (value - self.least()).rem_euclid(1 << self.bits) + self.least()
    }
}

#[derive(Clone, PartialEq)]
pub struct Struct {
    /// With its type arguments, if it has any.
    pub name: Rc<str>,
    pub fields: Rc<[(String, Type)]>,
}

#[derive(Clone, PartialEq)]
pub struct Enum {
    pub name: Rc<str>,
    pub variants: Rc<[(String, Vec<Type>)]>,
}

impl Enum {
    pub fn is_plain(&self) -> bool {
        self.variants.iter().all(|(_, payload)| payload.is_empty())
    }
}

#[derive(Clone, PartialEq)]
pub enum Type {
    Integer(Integer),
    Float(u32),
    Bool,
    Array(usize, Rc<Type>),
    Struct(Struct),
    Enum(Enum),
    Pointer(Rc<Type>),
    /// Neither a slice nor a `List` is ever empty.
    Slice(Rc<Type>),
    List(Rc<Type>),
    /// From a type to the same type.
    Closure(Rc<Type>),
}

impl Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", if self.signed { 'i' } else { 'u' }, self.bits)
    }
}

impl Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Type::Integer(integer) => write!(out, "{integer}"),
            Type::Float(bits) => write!(out, "f{bits}"),
            Type::Bool => write!(out, "bool"),
            Type::Array(length, element) => write!(out, "[{length}]{element}"),
            Type::Struct(Struct { name, .. }) | Type::Enum(Enum { name, .. }) => write!(out, "{name}"),
            Type::Pointer(target) => write!(out, "*{target}"),
            Type::Slice(element) => write!(out, "[]{element}"),
            Type::List(element) => write!(out, "List[{element}]"),
            Type::Closure(ty) => write!(out, "fn({ty}) -> {ty}"),
        }
    }
}

pub fn with_payload(variant: &str, payload: &[String]) -> String {
    if payload.is_empty() { variant.into() } else { format!("{variant}({})", payload.join(", ")) }
}

impl Generator {
    pub(super) fn integer_type(&mut self) -> Integer {
        if self.chance(75) { self.pick(&self.favourites.clone()) } else { self.pick(&INTEGERS) }
    }

    pub(super) fn number_type(&mut self) -> Type {
        if self.is_full() && self.chance(25) {
            Type::Float(self.pick(&[32, 64]))
        } else {
            Type::Integer(self.integer_type())
        }
    }

    /// A type whose values hold no address.
    pub(super) fn value_type(&mut self, depth: u32) -> Type {
        let chosen = match self.random.u32(..if depth == 0 { 11 } else { 18 }) {
            10 => Some(Type::Bool),
            11 | 12 => Some(Type::Array(self.random.usize(1..6), self.value_type(depth - 1).into())),
            13..=15 => self.pick_any(&self.structs.clone()).map(Type::Struct),
            16 | 17 => self.pick_any(&self.enums.clone()).map(Type::Enum),
            _ => None,
        };
        chosen.unwrap_or_else(|| self.number_type())
    }

    pub(super) fn variable_type(&mut self) -> Type {
        match self.random.u32(..10) {
            0 | 1 => Type::Pointer(self.value_type(1).into()),
            3 if self.is_full() => Type::Closure(self.number_type().into()),
            2 => Type::Slice(Type::Integer(self.pick(&self.favourites.clone())).into()),
            _ => self.value_type(2),
        }
    }

    pub(super) fn declare_types(&mut self) {
        for _ in 0..self.random.usize(2..6) {
            let (first, second) = (self.value_type(1), self.value_type(0));
            match self.random.u32(..7) {
                0..=2 => self.declare_struct(),
                3 | 4 => self.declare_enum(),
                5 => {
                    let name = format!("Pair[{first}, {second}]").into();
                    self.structs
                        .push(Struct { name, fields: [("first".into(), first), ("second".into(), second)].into() });
                }
                _ => {
                    let name = format!("Option[{first}]").into();
                    self.enums
                        .push(Enum { name, variants: [("None".into(), vec![]), ("Some".into(), vec![first])].into() });
                }
            }
        }
    }

    fn declare_struct(&mut self) {
        let name = self.name("S");
        let fields: Rc<[_]> =
            (0..self.random.usize(1..6)).map(|index| (format!("m{index}"), self.member_type())).collect();
        let list: Vec<_> = fields.iter().map(|(field, ty)| format!("{field}: {ty}")).collect();
        self.line(format!("struct {name} {{ {} }}", list.join(", ")));
        self.structs.push(Struct { name: name.into(), fields });
    }

    fn declare_enum(&mut self) {
        let name = self.name("E");
        let (count, most) = if self.chance(40) { (self.random.usize(1..9), 0) } else { (self.random.usize(1..5), 3) };
        let variants: Rc<[(String, Vec<Type>)]> = (0..count)
            .map(|index| (format!("V{index}"), (0..self.random.usize(0..=most)).map(|_| self.member_type()).collect()))
            .collect();
        let spell = |payload: &[Type]| payload.iter().map(Type::to_string).collect::<Vec<_>>();
        let list: Vec<_> = variants.iter().map(|(variant, payload)| with_payload(variant, &spell(payload))).collect();
        self.line(format!("enum {name} {{ {} }}", list.join(", ")));
        self.enums.push(Enum { name: name.into(), variants });
    }

    /// Mostly scalars of any width, for odd sizes and padding.
    fn member_type(&mut self) -> Type {
        if self.chance(30) { Type::Integer(self.pick(&INTEGERS)) } else { self.value_type(1) }
    }

    /// A number from where compilers go wrong: small, near a limit, or near a power of two.
    pub(super) fn number(&mut self, integer: Integer) -> i128 {
        let near = self.random.i128(-2..=2);
        integer.wrap(match self.random.u32(..10) {
            0..=3 => self.random.i128(0..12),
            4 => near,
            5 => self.pick(&[integer.least(), integer.greatest()]) + near,
            6 => 1 << self.random.u32(..integer.bits),
            7 => self.pick(&[1, -1]) * (1 << self.random.u32(..integer.bits)) + near,
            8 => self.random.i128(-100..1000),
            _ => self.random.i128(..) >> 1,
        })
    }

    /// A constant expression, for a place where its type is expected.
    pub(super) fn constant(&mut self, ty: &Type) -> String {
        match ty {
            Type::Integer(integer) => self.number(*integer).to_string(),
            Type::Float(_) => self
                .pick(&["0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "0.1", "-7.25", "3e9", "1e19", "1e-30", "255.5"])
                .into(),
            Type::Bool => self.random.bool().to_string(),
            _ => self.composite(ty, Self::constant),
        }
    }

    /// A literal of an array, struct or enum.
    pub(super) fn composite(&mut self, ty: &Type, mut part: impl FnMut(&mut Self, &Type) -> String) -> String {
        let bare = |name: &str| name.split('[').next().unwrap_or(name).to_owned();
        match ty {
            Type::Array(length, element) => {
                format!("[{}]", (0..*length).map(|_| part(self, element)).collect::<Vec<_>>().join(", "))
            }
            Type::Struct(Struct { name, fields }) => {
                let mut fields = fields.to_vec();
                self.random.shuffle(&mut fields);
                if !name.contains('[') && self.chance(25) {
                    fields.pop();
                }
                let list: Vec<_> = fields.iter().map(|(field, ty)| format!("{field}: {}", part(self, ty))).collect();
                format!("({} {{ {} }})", bare(name), list.join(", "))
            }
            Type::Enum(Enum { name, variants }) => {
                let (variant, payload) = self.pick(variants);
                let payload: Vec<_> = payload.iter().map(|ty| part(self, ty)).collect();
                format!("{}.{}", bare(name), with_payload(&variant, &payload))
            }
            _ => unreachable!("`{ty}` has no literal"),
        }
    }
}
