//! The syntax tree: a file as it was written, before any name has a meaning.

use std::fmt::{self, Display};

use crate::source::Position;

#[derive(Clone, Copy)]
pub struct Name {
    pub text: &'static str,
    pub at: Position,
}

impl Display for Name {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.text)
    }
}

#[derive(Default)]
pub struct Module {
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
}

pub struct Import {
    pub path: Name,
    pub alias: Name,
    pub names: Vec<Name>,
}

pub struct Declaration {
    pub name: Name,
    pub public: bool,
    /// For a method, those of its type come first.
    pub generics: Vec<Name>,
    pub kind: DeclarationKind,
}

pub enum DeclarationKind {
    Constant(Variable),
    Global(Variable),
    Struct(Vec<Typed>),
    Enum(Vec<Variant>),
    Function(Function),
}

/// What follows the name in a `let` or `const`. At least one part is there.
pub struct Variable {
    pub ty: Option<Type>,
    pub value: Option<Expr>,
}

/// A field or a parameter.
pub struct Typed {
    pub name: Name,
    pub ty: Type,
}

pub struct Variant {
    pub name: Name,
    pub payload: Vec<Type>,
}

pub struct Function {
    /// For a method: its type's name, and how many generic parameters follow that.
    pub owner: Option<(Name, usize)>,
    pub parameters: Vec<Typed>,
    pub result: Option<Type>,
    pub body: Block,
}

pub struct Type {
    pub kind: TypeKind,
    pub at: Position,
}

pub enum TypeKind {
    Named(Path, Vec<Type>),
    Pointer(&'static Type),
    Slice(&'static Type),
    Array(&'static Expr, &'static Type),
    Function(Vec<Type>, Option<&'static Type>),
}

/// `name` or `module.name`.
#[derive(Clone, Copy)]
pub struct Path {
    pub module: Option<Name>,
    pub name: Name,
}

pub struct Block {
    pub statements: Vec<Statement>,
    pub last: Option<&'static Expr>,
    pub end: Position,
}

pub enum Statement {
    Let(Name, Variable),
    Constant(Name, Variable),
    Assign { place: Expr, operator: Option<Arithmetic>, value: Expr, at: Position },
    While(Expr, Block),
    For(For),
    Expr(Expr),
}

pub struct For {
    pub index: Option<Name>,
    pub item: Name,
    /// The sequence, or the start of the range.
    pub source: Expr,
    /// Where `source` starts.
    pub at: Position,
    /// The end of the range, and whether that is included.
    pub end: Option<(Expr, bool)>,
    pub reversed: bool,
    pub body: Block,
}

pub struct Expr {
    pub kind: ExprKind,
    /// The operator, the `[`, the field or the callee's name: where a trap is reported.
    pub at: Position,
    pub looseness: Looseness,
}

/// How an expression takes its type from its surroundings. Type arguments are inferred in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Looseness {
    Firm,
    /// Numbers, of which one fits only `u64`.
    HugeNumber,
    Number,
    /// `nil` or `.Variant`.
    Untyped,
}

pub enum ExprKind {
    Integer(i128),
    Bool(bool),
    String(&'static [u8]),
    Nil,
    Name(Name),
    /// `.Name`, without its payload: that makes it a callee.
    Variant(Name),
    Array(Vec<Expr>),
    Struct(Path, Vec<(Name, Expr)>),
    Prefix(Prefix, &'static Expr),
    Binary(Operator, &'static Expr, &'static Expr),
    Cast(&'static Expr, Type),
    Field(&'static Expr, Name),
    Index(&'static Expr, &'static Expr),
    Slice(&'static Expr, Option<&'static Expr>, Option<&'static Expr>),
    Call(&'static Expr, Vec<Expr>),
    New(Type),
    Make(Type, &'static Expr),
    SizeOf(Type),
    AlignOf(Type),
    Block(Block),
    If(Vec<Branch>, Option<Block>),
    Match(&'static Expr, Vec<Arm>),
    Return(Option<&'static Expr>),
    Break,
    Continue,
}

impl Expr {
    pub fn new(kind: ExprKind, at: Position) -> Expr {
        let looseness = match &kind {
            ExprKind::Integer(value) if *value > i64::MAX.into() => Looseness::HugeNumber,
            ExprKind::Integer(_) => Looseness::Number,
            ExprKind::Nil | ExprKind::Variant(_) => Looseness::Untyped,
            ExprKind::Call(Expr { kind: ExprKind::Variant(_), .. }, _) => Looseness::Untyped,
            ExprKind::Prefix(Prefix::Negate | Prefix::Invert, inner) => inner.looseness,
            ExprKind::Binary(Operator::Arithmetic(operator), left, _) if operator.is_shift() => left.looseness,
            ExprKind::Binary(Operator::Arithmetic(_), left, right) => left.looseness.min(right.looseness),
            _ => Looseness::Firm,
        };
        Expr { kind, at, looseness }
    }
}

/// One `if` of a chain. With a pattern it is an `if let`.
pub struct Branch {
    pub patterns: Option<Vec<Pattern>>,
    pub head: Expr,
    pub body: Block,
}

pub struct Arm {
    pub patterns: Vec<Pattern>,
    pub body: Block,
}

pub enum Pattern {
    Anything(Position),
    Value(Expr),
    Range(Expr, Expr),
    Variant(Name, Vec<Name>),
}

#[derive(Clone, Copy)]
pub enum Prefix {
    Negate,
    Invert,
    Not,
    Address,
    Follow,
}

#[derive(Clone, Copy)]
pub enum Operator {
    Or,
    And,
    Comparison(Comparison),
    Arithmetic(Arithmetic),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
}

impl Arithmetic {
    pub fn is_shift(self) -> bool {
        matches!(self, Arithmetic::ShiftLeft | Arithmetic::ShiftRight)
    }
}
