//! The functions of the prelude that have no declaration (section 6, and docs/runtime.md).

use anyhow::Result;

use super::formats::Sink;
use super::{Checker, Want, check_count};
use crate::modules::{ModuleId, PRELUDE};
use crate::source::{Position, fault};
use crate::syntax::ast::{self, Comparison, Expr, ExprKind};
use crate::tree::{Kind, Node};
use crate::types::{BYTE_POINTER, INT, LENGTH_OFFSET, Type};

#[derive(Clone, Copy)]
pub enum BuiltIn {
    Format(Sink),
    Free,
    Embed,
    SliceOf,
    Syscall,
    CallSite,
}

impl BuiltIn {
    pub fn named(name: &str, module: ModuleId) -> Option<BuiltIn> {
        let print = |descriptor| BuiltIn::Format(Sink::Print { descriptor, newline: name.ends_with("ln") });
        Some(match name {
            "print" | "println" => print(1),
            "eprint" | "eprintln" => print(2),
            "format" => BuiltIn::Format(Sink::String),
            "format_to" => BuiltIn::Format(Sink::List),
            "panic" => BuiltIn::Format(Sink::Panic),
            "free" => BuiltIn::Free,
            "embed" => BuiltIn::Embed,
            "slice_of" => BuiltIn::SliceOf,
            "syscall" => BuiltIn::Syscall,
            "call_site" if module == PRELUDE => BuiltIn::CallSite,
            _ => return None,
        })
    }
}

impl Checker {
    pub(super) fn built_in(&mut self, built_in: BuiltIn, arguments: &[Expr], want: Want, at: Position) -> Result<Node> {
        let takes = |count| check_count("arguments", count, arguments.len(), at);
        match built_in {
            BuiltIn::Format(sink) => self.format(sink, arguments, at),
            BuiltIn::Free => takes(1).and_then(|()| self.free(&arguments[0], at)),
            BuiltIn::Embed => takes(1).and_then(|()| self.embed(&arguments[0])),
            BuiltIn::SliceOf => takes(2).and_then(|()| self.slice_of(&arguments[0], &arguments[1], want)),
            BuiltIn::CallSite => takes(0).map(|()| self.site(at)),
            BuiltIn::Syscall => {
                if !(1..=7).contains(&arguments.len()) {
                    fault!(at, "`syscall` takes a number and up to six arguments");
                }
                let values = arguments.iter().map(|argument| self.expect(argument, INT));
                Ok(Kind::Syscall(values.collect::<Result<Vec<_>>>()?.leak()).of(INT))
            }
        }
    }

    pub(super) fn allocate(&mut self, ty: Type, at: Position) -> Result<Node> {
        let size = Node::int(self.measure(ty, at)?);
        let memory = self.runtime_call("heap", "allocate", vec![size, self.site(at)])?;
        Ok(memory.kind.of(ty.pointer()))
    }

    pub(super) fn make(&mut self, written: &ast::Type, length: &Expr, at: Position) -> Result<Node> {
        let ty @ Type::Slice(&element) = self.resolve(written)? else {
            fault!(written.at, "`make` needs a slice type")
        };
        let size = Node::int(self.measure(element, at)?);
        let mut steps = Vec::new();
        let length = self.expect(length, INT)?;
        let length = self.hold(length, &mut steps);
        let start = self.runtime_call("heap", "allocate_array", vec![length, size, self.site(at)])?;
        steps.push(Node::slice_of(start, length, element));
        Ok(Node::block(steps, ty))
    }

    fn free(&mut self, argument: &Expr, at: Position) -> Result<Node> {
        let want = if let ExprKind::Nil = argument.kind { Want::Exactly(BYTE_POINTER) } else { Want::Any };
        let value = self.value(argument, want)?;
        let mut steps = Vec::new();
        let held = self.hold(value, &mut steps);
        steps.push(match held.ty {
            Type::Pointer(_) => {
                self.runtime_call("heap", "release", vec![held.convert(BYTE_POINTER), self.site(at)])?
            }
            Type::Str | Type::Slice(_) => {
                let is_empty = held.field(LENGTH_OFFSET, INT).compare(Comparison::Equal, Node::int(0));
                let release = self.runtime_call("heap", "release", vec![held.field(0, BYTE_POINTER), self.site(at)])?;
                is_empty.choose(Node::NOTHING, release)
            }
            // Only a closure owns memory, and Core has none.
            Type::Function(..) => Node::NOTHING,
            ty => fault!(argument.at, "`free` needs a pointer, a slice or a `str`, found `{ty}`"),
        });
        Ok(Node::block(steps, Type::Void))
    }

    fn embed(&mut self, argument: &Expr) -> Result<Node> {
        let ExprKind::String(path) = argument.kind else { fault!(argument.at, "`embed` needs a string literal") };
        match self.modules.read_beside(self.context.module, &String::from_utf8_lossy(path)) {
            Ok(bytes) => Ok(Node::text(bytes.leak())),
            Err(problem) => fault!(argument.at, "{problem:#}"),
        }
    }

    fn slice_of(&mut self, start: &Expr, length: &Expr, want: Want) -> Result<Node> {
        let pointer = match want {
            Want::Exactly(Type::Slice(element)) => self.expect(start, element.pointer())?,
            _ => self.value(start, Want::Any)?,
        };
        let Type::Pointer(&element) = pointer.ty else {
            fault!(start.at, "expected a pointer, found `{}`", pointer.ty)
        };
        Ok(Node::slice_of(pointer, self.expect(length, INT)?, element))
    }
}
