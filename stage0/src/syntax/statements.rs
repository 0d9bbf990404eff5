//! The grammar of blocks, statements, `if` and `match` (sections 4 and 5).

use anyhow::Result;

use super::ast::*;
use super::expressions::binary_operator;
use super::lexer::Kind;
use super::parser::Parser;
use crate::source::keep;

impl Parser {
    pub fn block(&mut self) -> Result<Block> {
        self.between("{", "}", |parser| {
            let mut statements = Vec::new();
            while !parser.reached("}") {
                if let Some(statement) = parser.keyword_statement()? {
                    statements.push(statement);
                    continue;
                }
                let braced = parser.sees_braced();
                match parser.expression_or_assignment()? {
                    Statement::Expr(last) if parser.reached("}") => {
                        return Ok(Block { statements, last: Some(keep(last)), end: parser.peek().at });
                    }
                    statement => statements.push(statement),
                }
                parser.separator(";", braced)?;
            }
            Ok(Block { statements, last: None, end: parser.peek().at })
        })
    }

    fn separator(&mut self, text: &str, optional: bool) -> Result<()> {
        if optional && !self.sees(text) { Ok(()) } else { self.expect(text) }
    }

    fn keyword_statement(&mut self) -> Result<Option<Statement>> {
        let statement = if self.accept("let") {
            Statement::Let(self.name()?, self.variable(false)?)
        } else if self.accept("const") {
            Statement::Constant(self.name()?, self.variable(true)?)
        } else if self.claim()? || self.sees("while") {
            self.expect("while")?;
            Statement::While(self.head()?, self.loop_body()?)
        } else if self.accept("for") {
            Statement::For(self.for_loop()?)
        } else if self.sees("defer") {
            return self.not_core("`defer`");
        } else {
            return Ok(None);
        };
        Ok(Some(statement))
    }

    fn for_loop(&mut self) -> Result<For> {
        let first = self.name()?;
        let (index, item) = if self.accept(",") { (Some(first), self.name()?) } else { (None, first) };
        self.expect("in")?;
        let (at, source) = (self.peek().at, self.head()?);
        let inclusive = self.accept("..=");
        let end = if inclusive || self.accept("..") { Some((self.head()?, inclusive)) } else { None };
        if self.sees("by") {
            return self.not_core("a step with `by`");
        }
        let reversed = self.accept("reversed");
        Ok(For { index, item, source, at, end, reversed, body: self.loop_body()? })
    }

    fn loop_body(&mut self) -> Result<Block> {
        let body = self.block()?;
        self.accept(";");
        Ok(body)
    }

    fn head(&mut self) -> Result<Expr> {
        let outer = std::mem::replace(&mut self.in_head, true);
        let head = self.nested(Self::expression)?;
        self.in_head = outer;
        Ok(head)
    }

    fn expression_or_assignment(&mut self) -> Result<Statement> {
        if self.sees_braced() {
            return Ok(Statement::Expr(self.braced()?));
        }
        let place = self.expression()?;
        let at = self.peek().at;
        let operator = match self.peek().text.strip_suffix('=').map(|text| (text, binary_operator(text))) {
            Some(("", _)) => None,
            Some((_, Some((Operator::Arithmetic(operator), _)))) => Some(operator),
            _ => return Ok(Statement::Expr(place)),
        };
        self.advance();
        Ok(Statement::Assign { place, operator, value: self.expression()?, at })
    }

    pub fn sees_braced(&self) -> bool {
        matches!(self.peek().text, "if" | "match" | "{")
    }

    /// An `if`, a `match` or a block.
    pub fn braced(&mut self) -> Result<Expr> {
        let at = self.peek().at;
        let kind = if self.accept("if") {
            self.if_chain()?
        } else if self.accept("match") {
            ExprKind::Match(keep(self.head()?), self.between("{", "}", Self::arms)?)
        } else {
            ExprKind::Block(self.block()?)
        };
        Ok(Expr::new(kind, at))
    }

    fn if_chain(&mut self) -> Result<ExprKind> {
        let mut branches = Vec::new();
        loop {
            let patterns = self.accept("let").then(|| self.patterns()).transpose()?;
            if patterns.is_some() {
                self.expect("=")?;
            }
            branches.push(Branch { patterns, head: self.head()?, body: self.block()? });
            if !self.accept("else") {
                return Ok(ExprKind::If(branches, None));
            }
            if !self.accept("if") {
                return Ok(ExprKind::If(branches, Some(self.block()?)));
            }
        }
    }

    fn arms(&mut self) -> Result<Vec<Arm>> {
        let mut arms = Vec::new();
        while !self.reached("}") {
            let patterns = self.patterns()?;
            self.expect("=>")?;
            let (braced, end) = (self.sees_braced(), self.peek().at);
            let body = match self.expression_or_assignment()? {
                Statement::Expr(Expr { kind: ExprKind::Block(block), .. }) => block,
                Statement::Expr(result) => Block { statements: Vec::new(), last: Some(keep(result)), end },
                assignment => Block { statements: vec![assignment], last: None, end },
            };
            arms.push(Arm { patterns, body });
            self.separator(",", braced || self.reached("}"))?;
        }
        Ok(arms)
    }

    fn patterns(&mut self) -> Result<Vec<Pattern>> {
        let mut patterns = vec![self.pattern()?];
        while self.accept("|") {
            patterns.push(self.pattern()?);
        }
        Ok(patterns)
    }

    fn pattern(&mut self) -> Result<Pattern> {
        if self.sees("_") {
            return Ok(Pattern::Anything(self.advance().at));
        }
        if self.accept(".") {
            return Ok(Pattern::Variant(self.name()?, self.optional_list("(", ")", Self::name)?));
        }
        let value = self.pattern_value()?;
        Ok(if self.accept("..=") { Pattern::Range(value, self.pattern_value()?) } else { Pattern::Value(value) })
    }

    /// A literal, or the way to a constant.
    fn pattern_value(&mut self) -> Result<Expr> {
        if let Some(literal) = self.literal() {
            return Ok(literal);
        }
        if self.peek().kind != Kind::Name {
            return self.unexpected("a pattern");
        }
        let first = self.name()?;
        let mut value = Expr::new(ExprKind::Name(first), first.at);
        while self.accept(".") {
            let name = self.name()?;
            value = Expr::new(ExprKind::Field(keep(value), name), name.at);
        }
        Ok(value)
    }
}
