//! Paths from a variable to a value of some type, and the pointers and slices that alias those.

use super::Generator;
use super::types::{INT, Type};

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
    /// To take an address that is kept, which rules out a `List`'s values.
    Point,
}

fn leads_to(from: &Type, access: Access, wanted: &dyn Fn(&Type) -> bool) -> bool {
    wanted(from)
        || match from {
            Type::Array(_, inner) | Type::Pointer(inner) | Type::Slice(inner) => leads_to(inner, access, wanted),
            Type::List(inner) => access != Access::Point && leads_to(inner, access, wanted),
            Type::Struct(layout) => layout.fields.iter().any(|(_, ty)| leads_to(ty, access, wanted)),
            _ => false,
        }
}

impl Generator {
    pub(super) fn place(&mut self, ty: &Type, access: Access, depth: u32) -> Option<String> {
        self.place_where(&|found| found == ty, access, depth).map(|(text, _)| text)
    }

    /// A place whose type is wanted, and that type. Recent variables are the likeliest.
    pub(super) fn place_where(
        &mut self,
        wanted: &dyn Fn(&Type) -> bool,
        access: Access,
        depth: u32,
    ) -> Option<(String, Type)> {
        let usable = self.variables.iter().filter(|variable| variable.writable || access == Access::Read);
        let usable: Vec<_> = usable.filter(|variable| leads_to(&variable.ty, access, wanted)).cloned().collect();
        let recent = if self.chance(65) { usable.len().saturating_sub(4) } else { 0 };
        let variable = self.pick_any(&usable[recent..])?;
        let (mut text, mut ty) = (variable.name, variable.ty);
        while !wanted(&ty) {
            (text, ty) = match &ty {
                Type::Pointer(target) => (format!("(*{text})"), (**target).clone()),
                Type::Array(length, element) => {
                    (format!("{text}[{}]", self.array_index(*length, depth)), (**element).clone())
                }
                Type::Slice(element) | Type::List(element) => {
                    (format!("{text}[{}]", self.index(&format!("{text}.len"), depth)), (**element).clone())
                }
                Type::Struct(layout) => {
                    let fields: Vec<_> = layout.fields.iter().filter(|(_, ty)| leads_to(ty, access, wanted)).collect();
                    let (field, ty) = self.pick(&fields);
                    (format!("{text}.{field}"), ty.clone())
                }
                _ => unreachable!("the path leads to the type"),
            };
        }
        Some((text, ty))
    }

    fn array_index(&mut self, length: usize, depth: u32) -> String {
        if depth == 0 || self.chance(50) {
            return self.random.usize(..length).to_string();
        }
        if self.chance(40) {
            let mask = (1 << length.ilog2()) - 1;
            return format!("({} & {mask})", self.any_integer(depth - 1));
        }
        self.index(&length.to_string(), depth)
    }

    /// An index below a length that is not zero.
    fn index(&mut self, length: &str, depth: u32) -> String {
        if depth == 0 {
            return if self.chance(50) { "0".into() } else { format!("({length} - 1)") };
        }
        let value = self.any_integer(depth - 1);
        match self.takes_risk() {
            true if self.chance(50) => value,
            true => format!("(({value} as {INT}) % ({length} + 1))"),
            false => format!("(({value} as u64) % ({length} as u64))"),
        }
    }

    pub(super) fn pointer(&mut self, target: &Type, depth: u32) -> String {
        if self.takes_risk() {
            return "nil".into();
        }
        match self.place(target, Access::Point, depth).filter(|_| self.chance(90)) {
            Some(place) => format!("(&{place})"),
            None => format!("box({})", self.expression(target, depth.saturating_sub(1))),
        }
    }

    /// A slice that is not empty.
    pub(super) fn slice(&mut self, element: &Type, depth: u32) -> String {
        let holds = |ty: &Type| matches!(ty, Type::Array(_, inner) | Type::Slice(inner) if **inner == *element);
        match self.place_where(&holds, Access::Point, depth) {
            Some((array, Type::Array(length, _))) => {
                let low = self.random.usize(..length.min(5));
                let high = if self.chance(60) { length } else { self.random.usize(low + 1..=length) };
                format!("{array}[{low}..{}]", high + usize::from(self.takes_risk()))
            }
            Some((slice, _)) if self.chance(50) => format!("{slice}[({slice}.len / {})..]", self.random.u32(2..9)),
            Some((slice, _)) => format!("{slice}[..(({slice}.len + 1) / 2)]"),
            None => format!("make([]{element}, {})", self.random.u32(1..40)),
        }
    }
}
