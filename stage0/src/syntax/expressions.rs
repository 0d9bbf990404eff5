//! The grammar of operators and operands (section 5).

use anyhow::Result;

use super::ast::*;
use super::lexer::Kind;
use super::parser::Parser;
use crate::source::{fault, keep};

const COMPARISON_LEVEL: u8 = 3;

/// The operator with this text, and its level. A higher level binds tighter.
pub fn binary_operator(text: &str) -> Option<(Operator, u8)> {
    let comparison = |operator| (Operator::Comparison(operator), COMPARISON_LEVEL);
    let arithmetic = |operator, level| (Operator::Arithmetic(operator), level);
    Some(match text {
        "or" => (Operator::Or, 1),
        "and" => (Operator::And, 2),
        "==" => comparison(Comparison::Equal),
        "!=" => comparison(Comparison::NotEqual),
        "<" => comparison(Comparison::Less),
        "<=" => comparison(Comparison::LessOrEqual),
        ">" => comparison(Comparison::Greater),
        ">=" => comparison(Comparison::GreaterOrEqual),
        "|" => arithmetic(Arithmetic::BitOr, 4),
        "^" => arithmetic(Arithmetic::BitXor, 5),
        "&" => arithmetic(Arithmetic::BitAnd, 6),
        "<<" => arithmetic(Arithmetic::ShiftLeft, 7),
        ">>" => arithmetic(Arithmetic::ShiftRight, 7),
        "+" => arithmetic(Arithmetic::Add, 8),
        "-" => arithmetic(Arithmetic::Subtract, 8),
        "*" => arithmetic(Arithmetic::Multiply, 9),
        "/" => arithmetic(Arithmetic::Divide, 9),
        "%" => arithmetic(Arithmetic::Remainder, 9),
        _ => return None,
    })
}

impl Parser {
    pub fn expression(&mut self) -> Result<Expr> {
        self.binary(1)
    }

    fn binary(&mut self, lowest: u8) -> Result<Expr> {
        let mut left = self.cast()?;
        let mut previous = 0;
        while let Some((operator, level)) = binary_operator(self.peek().text).filter(|found| found.1 >= lowest) {
            let at = self.advance().at;
            if level == COMPARISON_LEVEL && previous == level {
                fault!(at, "comparisons do not chain; join them with `and`");
            }
            left = Expr::new(ExprKind::Binary(operator, keep(left), keep(self.binary(level + 1)?)), at);
            previous = level;
        }
        Ok(left)
    }

    fn cast(&mut self) -> Result<Expr> {
        let mut value = self.prefix()?;
        while self.sees("as") {
            let at = self.advance().at;
            value = Expr::new(ExprKind::Cast(keep(value), self.ty()?), at);
        }
        Ok(value)
    }

    fn prefix(&mut self) -> Result<Expr> {
        let operator = match self.peek().text {
            "-" if !matches!(self.ahead(1).kind, Kind::Integer(_)) => Prefix::Negate,
            "~" => Prefix::Invert,
            "not" => Prefix::Not,
            "&" => Prefix::Address,
            "*" => Prefix::Follow,
            _ => return self.postfix(),
        };
        let at = self.advance().at;
        Ok(Expr::new(ExprKind::Prefix(operator, keep(self.nested(Self::prefix)?)), at))
    }

    fn postfix(&mut self) -> Result<Expr> {
        let mut value = self.operand()?;
        loop {
            let at = self.peek().at;
            value = if self.accept(".") {
                let name = self.name()?;
                Expr::new(ExprKind::Field(keep(value), name), name.at)
            } else if self.sees("(") {
                let at = if matches!(value.kind, ExprKind::Name(_) | ExprKind::Field(..)) { value.at } else { at };
                Expr::new(ExprKind::Call(keep(value), self.list("(", ")", Self::expression)?), at)
            } else if self.sees("[") {
                Expr::new(self.between("[", "]", |parser| parser.index(keep(value)))?, at)
            } else if self.sees("?") {
                return self.not_core("`?`");
            } else {
                return Ok(value);
            };
        }
    }

    fn index(&mut self, sequence: &'static Expr) -> Result<ExprKind> {
        let low = self.expression_unless(&[".."])?;
        if let Some(index) = low.filter(|_| !self.sees("..")) {
            return Ok(ExprKind::Index(sequence, index));
        }
        self.advance();
        Ok(ExprKind::Slice(sequence, low, self.expression_unless(&["]"])?))
    }

    fn expression_unless(&mut self, ends: &[&str]) -> Result<Option<&'static Expr>> {
        (!ends.contains(&self.peek().text)).then(|| self.expression().map(keep)).transpose()
    }

    /// An integer with its sign, a string, `true` or `false`.
    pub fn literal(&mut self) -> Option<Expr> {
        let token = self.peek();
        let kind = match (token.kind, token.text, self.ahead(1).kind) {
            (Kind::Integer(value), ..) => ExprKind::Integer(value.into()),
            (Kind::String(bytes), ..) => ExprKind::String(bytes),
            (_, "true" | "false", _) => ExprKind::Bool(token.text == "true"),
            (_, "-", Kind::Integer(value)) => {
                self.advance();
                ExprKind::Integer(-i128::from(value))
            }
            _ => return None,
        };
        self.advance();
        Some(Expr::new(kind, token.at))
    }

    fn operand(&mut self) -> Result<Expr> {
        if let Some(literal) = self.literal() {
            return Ok(literal);
        }
        let token = self.peek();
        let kind = match token.text {
            "if" | "match" | "{" => return self.braced(),
            "(" => return self.between("(", ")", Self::expression),
            "[" => ExprKind::Array(self.list("[", "]", Self::expression)?),
            "new" | "make" | "size_of" | "align_of" if self.ahead(1).text == "(" => self.built_in_on_type()?,
            "fn" => return self.not_core("a closure"),
            _ if token.kind == Kind::Float => return self.not_core("a float"),
            _ if self.sees_struct_literal() => ExprKind::Struct(self.path()?, self.list("{", "}", Self::field)?),
            _ if token.kind == Kind::Name => ExprKind::Name(self.name()?),
            _ if self.accept(".") => ExprKind::Variant(self.name()?),
            _ if self.accept("nil") => ExprKind::Nil,
            _ if self.accept("break") => ExprKind::Break,
            _ if self.accept("continue") => ExprKind::Continue,
            _ if self.accept("return") => {
                ExprKind::Return(self.nested(|parser| parser.expression_unless(&[";", ",", ")", "]", "}"]))?)
            }
            _ => return self.unexpected("an expression"),
        };
        Ok(Expr::new(kind, token.at))
    }

    fn built_in_on_type(&mut self) -> Result<ExprKind> {
        let name = self.advance().text;
        self.between("(", ")", |parser| {
            let ty = parser.ty()?;
            let kind = match name {
                "new" => ExprKind::New(ty),
                "size_of" => ExprKind::SizeOf(ty),
                "align_of" => ExprKind::AlignOf(ty),
                _ => {
                    parser.expect(",")?;
                    ExprKind::Make(ty, keep(parser.expression()?))
                }
            };
            parser.accept(",");
            Ok(kind)
        })
    }

    fn sees_struct_literal(&self) -> bool {
        let length = if self.ahead(1).text == "." { 3 } else { 1 };
        !self.in_head && self.peek().kind == Kind::Name && self.ahead(length).text == "{"
    }

    fn field(&mut self) -> Result<(Name, Expr)> {
        let name = self.name()?;
        Ok((name, if self.accept(":") { self.expression()? } else { Expr::new(ExprKind::Name(name), name.at) }))
    }
}
