//! The parser's cursor, and the grammar of declarations and types (sections 2 and 3).
//!
//! It descends recursively, and each function is named for the rule that it reads.

use anyhow::Result;

use super::ast::*;
use super::lexer::{self, Kind, Token};
use crate::source::{File, fault, keep};

const NESTING_LIMIT: usize = 256;

pub fn parse(file: &'static File) -> Result<Module> {
    let mut parser = Parser { tokens: lexer::tokens(file)?, next: 0, depth: 0, in_head: false };
    let mut module = Module::default();
    while parser.peek().kind != Kind::End {
        if parser.accept("import") {
            module.imports.push(parser.import()?);
        } else if parser.accept("test") {
            parser.string()?;
            parser.skip_brackets("{", "}")?;
        } else {
            module.declarations.push(parser.declaration()?);
        }
    }
    Ok(module)
}

pub struct Parser {
    tokens: Vec<Token>,
    next: usize,
    depth: usize,
    /// In the head of `if`, `while`, `for` or `match`, a brace opens the body and not a struct literal.
    pub in_head: bool,
}

impl Parser {
    pub fn peek(&self) -> Token {
        self.ahead(0)
    }

    pub fn ahead(&self, distance: usize) -> Token {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    pub fn advance(&mut self) -> Token {
        let token = self.peek();
        self.next += 1;
        token
    }

    pub fn sees(&self, text: &str) -> bool {
        self.peek().text == text
    }

    pub fn accept(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        self.next += usize::from(found);
        found
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.accept(text) {
            return Ok(());
        }
        let before = self.tokens[self.next.saturating_sub(1)];
        fault!(before.at.file.at(before.at.offset + before.text.len()), "expected `{text}`, found {}", self.found())
    }

    pub fn unexpected<T>(&self, wanted: &str) -> Result<T> {
        fault!(self.peek().at, "expected {wanted}, found {}", self.found())
    }

    pub fn not_core<T>(&self, what: &str) -> Result<T> {
        fault!(self.peek().at, "{what} is outside Core, which is all that moth0 compiles")
    }

    fn found(&self) -> String {
        match self.peek() {
            Token { kind: Kind::End, .. } => "the end of the file".into(),
            token => format!("`{}`", token.text),
        }
    }

    /// Reads a rule one level deeper.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == NESTING_LIMIT {
            fault!(self.peek().at, "this nests too deep; the limit is {NESTING_LIMIT}");
        }
        self.depth += 1;
        let result = rule(self);
        self.depth -= 1;
        result
    }

    /// Reads a rule between brackets, where struct literals are allowed again.
    pub fn between<T>(&mut self, open: &str, close: &str, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let at = self.peek().at;
        self.expect(open)?;
        let in_head = std::mem::replace(&mut self.in_head, false);
        let inside = self.nested(rule)?;
        self.in_head = in_head;
        if self.peek().kind == Kind::End {
            fault!(at, "this `{open}` is not closed");
        }
        self.expect(close)?;
        Ok(inside)
    }

    pub fn reached(&self, close: &str) -> bool {
        self.sees(close) || self.peek().kind == Kind::End
    }

    pub fn list<T>(&mut self, open: &str, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.between(open, close, |parser| {
            let mut items = Vec::new();
            while !parser.reached(close) {
                items.push(item(parser)?);
                if !parser.accept(",") {
                    break;
                }
            }
            Ok(items)
        })
    }

    pub fn optional_list<T>(&mut self, open: &str, close: &str, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if !self.sees(open) {
            return Ok(Vec::new());
        }
        self.list(open, close, item)
    }

    fn skip_brackets(&mut self, open: &str, close: &str) -> Result<()> {
        let at = self.peek().at;
        self.expect(open)?;
        let mut depth = 1;
        while depth > 0 {
            let token = self.advance();
            if token.kind == Kind::End {
                fault!(at, "this `{open}` is not closed");
            }
            depth += i32::from(token.text == open) - i32::from(token.text == close);
        }
        Ok(())
    }

    /// Skips `@decreasing(..)`, and says whether there was one.
    pub fn claim(&mut self) -> Result<bool> {
        if !self.accept("@") {
            return Ok(false);
        }
        if self.sees("export") || self.sees("extern") {
            return self.not_core("linking with objects");
        }
        self.expect("decreasing")?;
        self.skip_brackets("(", ")")?;
        Ok(true)
    }

    pub fn name(&mut self) -> Result<Name> {
        if self.peek().kind != Kind::Name {
            return self.unexpected("a name");
        }
        let token = self.advance();
        Ok(Name { text: token.text, at: token.at })
    }

    fn string(&mut self) -> Result<Name> {
        let Token { kind: Kind::String(bytes), at, .. } = self.peek() else { return self.unexpected("a string") };
        self.advance();
        Ok(Name { text: String::from_utf8_lossy(bytes).into_owned().leak(), at })
    }

    fn import(&mut self) -> Result<Import> {
        let path = self.string()?;
        let last = Name { text: path.text.rsplit('/').next().unwrap_or(path.text), at: path.at };
        let alias = if self.accept("as") { self.name()? } else { last };
        let names = self.optional_list("{", "}", Self::name)?;
        self.expect(";")?;
        Ok(Import { path, alias, names })
    }

    fn declaration(&mut self) -> Result<Declaration> {
        let claimed = self.claim()?;
        let public = self.accept("pub");
        if claimed || self.sees("fn") {
            return self.function(public);
        }
        if !["const", "let", "struct", "enum"].contains(&self.peek().text) {
            return self.unexpected("a declaration");
        }
        let keyword = self.advance().text;
        let name = self.name()?;
        let generics = if matches!(keyword, "struct" | "enum") { self.generics()? } else { Vec::new() };
        let kind = match keyword {
            "const" => DeclarationKind::Constant(self.variable(true)?),
            "let" => DeclarationKind::Global(self.variable(false)?),
            "struct" => DeclarationKind::Struct(self.list("{", "}", Self::typed)?),
            _ => DeclarationKind::Enum(self.list("{", "}", Self::variant)?),
        };
        Ok(Declaration { name, public, generics, kind })
    }

    fn function(&mut self, public: bool) -> Result<Declaration> {
        self.expect("fn")?;
        let mut name = self.name()?;
        let mut generics = self.generics()?;
        let owner = self.accept(".").then_some((name, generics.len()));
        if owner.is_some() {
            name = self.name()?;
            generics.extend(self.generics()?);
        }
        let parameters = self.list("(", ")", Self::typed)?;
        let result = self.accept("->").then(|| self.ty()).transpose()?;
        let function = Function { owner, parameters, result, body: self.block()? };
        Ok(Declaration { name, public, generics, kind: DeclarationKind::Function(function) })
    }

    fn generics(&mut self) -> Result<Vec<Name>> {
        self.optional_list("[", "]", Self::name)
    }

    pub fn variable(&mut self, constant: bool) -> Result<Variable> {
        let ty = self.accept(":").then(|| self.ty()).transpose()?;
        let mut value = None;
        if constant || ty.is_none() || self.sees("=") {
            self.expect("=")?;
            value = Some(self.expression()?);
        }
        self.expect(";")?;
        Ok(Variable { ty, value })
    }

    fn typed(&mut self) -> Result<Typed> {
        let name = self.name()?;
        self.expect(":")?;
        let ty = self.ty()?;
        if self.sees("in") {
            return self.not_core("a parameter's domain");
        }
        Ok(Typed { name, ty })
    }

    fn variant(&mut self) -> Result<Variant> {
        Ok(Variant { name: self.name()?, payload: self.optional_list("(", ")", Self::ty)? })
    }

    pub fn path(&mut self) -> Result<Path> {
        let first = self.name()?;
        Ok(if self.accept(".") {
            Path { module: Some(first), name: self.name()? }
        } else {
            Path { module: None, name: first }
        })
    }

    pub fn ty(&mut self) -> Result<Type> {
        let at = self.peek().at;
        let kind = if self.accept("*") {
            TypeKind::Pointer(self.inner_type()?)
        } else if self.sees("[") {
            match self.between("[", "]", |parser| (!parser.sees("]")).then(|| parser.expression()).transpose())? {
                Some(length) => TypeKind::Array(keep(length), self.inner_type()?),
                None => TypeKind::Slice(self.inner_type()?),
            }
        } else if self.accept("fn") {
            let parameters = self.list("(", ")", Self::ty)?;
            TypeKind::Function(parameters, self.accept("->").then(|| self.inner_type()).transpose()?)
        } else if self.peek().kind == Kind::Name {
            let path = self.path()?;
            if self.sees("[") && self.ahead(1).text == "]" {
                return self.unexpected("type arguments");
            }
            TypeKind::Named(path, self.optional_list("[", "]", Self::ty)?)
        } else {
            return self.unexpected("a type");
        };
        Ok(Type { kind, at })
    }

    fn inner_type(&mut self) -> Result<&'static Type> {
        self.nested(Self::ty).map(keep)
    }
}
