//! Checks a format against its values, and reduces it to calls of `runtime/format` (section 6, and docs/runtime.md).

use anyhow::Result;

use super::{Checker, Want, check_count};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{Expr, ExprKind};
use crate::tree::{Kind, Node};
use crate::types::{INT, Integer, Named, Type, U8, U64};

/// Where the text goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Sink {
    Print { descriptor: i64, newline: bool },
    String,
    List,
    Panic,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Hex,
    Byte,
}

/// A format: holes, each with the text before it, and the text after the last.
#[derive(Default)]
struct Template {
    holes: Vec<(Vec<u8>, Style)>,
    ending: Vec<u8>,
}

fn parse(format: &Expr) -> Result<Template> {
    let ExprKind::String(mut rest) = format.kind else { fault!(format.at, "a format must be a string literal") };
    let mut template = Template::default();
    while !rest.is_empty() {
        let (hole, length) = match rest {
            [b'{', b'{', ..] | [b'}', b'}', ..] => (None, 2),
            [b'{', b'}', ..] => (Some(Style::Plain), 2),
            [b'{', b':', b'x', b'}', ..] => (Some(Style::Hex), 4),
            [b'{', b':', b'c', b'}', ..] => (Some(Style::Byte), 4),
            [b'{' | b'}', ..] => {
                fault!(format.at, "in Core a brace starts `{{}}`, `{{:x}}` or `{{:c}}`, or is doubled")
            }
            _ => (None, 1),
        };
        match hole {
            Some(style) => template.holes.push((std::mem::take(&mut template.ending), style)),
            None => template.ending.push(rest[0]),
        }
        rest = &rest[length..];
    }
    Ok(template)
}

impl Checker {
    pub(super) fn format(&mut self, sink: Sink, arguments: &[Expr], at: Position) -> Result<Node> {
        let Some([format, values @ ..]) = arguments.get(usize::from(sink == Sink::List)..) else {
            fault!(at, "this call needs a format");
        };
        let mut template = parse(format)?;
        check_count("values for this format", template.holes.len(), values.len(), at)?;
        if let Sink::Print { newline: true, .. } = sink {
            template.ending.push(b'\n');
        }

        let mut steps = Vec::new();
        let begin = self.runtime_call("format", "begin", Vec::new())?;
        let given_list = (sink == Sink::List).then(|| self.expect(&arguments[0], begin.ty)).transpose()?;
        let given_list = given_list.map(|list| self.hold(list, &mut steps));
        let mut pieces = Vec::new();
        for ((before, style), expr) in template.holes.into_iter().zip(values) {
            let value = self.value(expr, Want::Any)?;
            let value = self.hold(value, &mut steps);
            pieces.push(("append_text", Node::text(before.leak())));
            pieces.push(self.piece(value, style, expr.at)?);
        }
        pieces.push(("append_text", Node::text(template.ending.leak())));

        let out = given_list.map_or(Ok(begin), |list| self.follow(list, at).map(Node::address))?;
        let out = self.hold(out, &mut steps);
        let site = self.site(at);
        for (function, value) in pieces {
            if !matches!(value.kind, Kind::Text([])) {
                steps.push(self.runtime_call("format", function, vec![out, value, site])?);
            }
        }
        let finish = match sink {
            Sink::Print { descriptor, .. } => {
                self.runtime_call("format", "finish_print", vec![Node::int(descriptor)])?
            }
            Sink::String => self.runtime_call("format", "finish_string", vec![site])?,
            Sink::Panic => self.runtime_call("format", "finish_panic", vec![site])?,
            Sink::List => Node::NOTHING,
        };
        steps.push(finish);
        Ok(Node::block(steps, finish.ty))
    }

    /// The function that appends a value, and its argument.
    fn piece(&mut self, value: Node, style: Style, at: Position) -> Result<(&'static str, Node)> {
        Ok(match (style, value.ty) {
            (Style::Plain, Type::Str) => ("append_text", value),
            (Style::Plain, Type::Bool) => ("append_bool", value),
            (Style::Plain, Type::Integer(Integer { signed: true, .. })) => ("append_signed", value.convert(INT)),
            (Style::Plain, Type::Integer(_)) => ("append_unsigned", value.convert(U64)),
            (Style::Plain, Type::Named(named)) if named.plain => {
                let names = *self.variant_names.entry(value.ty).or_insert_with(|| variant_names(named));
                ("append_text", Kind::Element(keep(names), keep(value), None).of(Type::Str))
            }
            (Style::Byte, Type::Integer(_)) => ("append_byte", value.convert(U8)),
            (Style::Hex, Type::Integer(integer)) => {
                ("append_hex", value.convert(Type::Integer(Integer { signed: false, ..integer })).convert(U64))
            }
            (_, ty) => fault!(at, "this format cannot show a value of type `{ty}`"),
        })
    }
}

fn variant_names(named: &Named) -> Node {
    let names = named.variants().iter().map(|variant| Node::text(variant.name.text.as_bytes()));
    let parts: Vec<_> = (0..).map(|index| index * Type::Str.size()).zip(names).collect();
    let ty = Type::Array(parts.len() as i64, keep(Type::Str));
    Kind::Constant(keep(Kind::Aggregate(parts.leak()).of(ty))).of(ty)
}
