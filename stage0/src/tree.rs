//! The typed tree: the small language that the checker reduces a program to, and the emitter translates.
//!
//! Names, generics, methods, `for`, `match`, logical operators and formats are gone. Operands are evaluated in the
//! order listed.

use crate::source::{Position, keep};
use crate::syntax::ast::{Arithmetic, Comparison};
use crate::types::{INT, LENGTH_OFFSET, Type};

pub type FunctionId = usize;
pub type GlobalId = usize;
/// Counts from 0 in each function, the parameters first.
pub type LocalId = usize;

pub struct Program {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// What the entry point evaluates, once it has stored the stack pointer in `initial_stack`.
    pub start: Node,
    pub initial_stack: GlobalId,
}

pub struct Function {
    pub name: String,
    pub at: Position,
    pub parameters: &'static [Type],
    pub result: Type,
    /// The size of each `Kind::Temporary`.
    pub temporaries: Vec<i64>,
    pub body: Node,
}

pub struct Global {
    pub name: String,
    pub at: Position,
    /// A folded constant.
    pub value: Node,
}

#[derive(Clone, Copy)]
pub struct Node {
    pub kind: Kind,
    pub ty: Type,
}

/// The call that a failed check makes.
pub type Trap = &'static Node;

#[derive(Clone, Copy)]
pub enum Kind {
    /// Any scalar but a function, extended to 64 bits by its type's sign.
    Integer(i64),
    Text(&'static [u8]),
    Function(FunctionId),
    /// Zeros, with these parts at these offsets.
    Aggregate(&'static [(i64, Node)]),
    /// A pointer to the text of a position.
    Site(Position),

    Local(LocalId),
    Global(GlobalId),
    /// A folded constant in read-only memory.
    Constant(&'static Node),
    /// A copy of a value, in memory that nothing else in the function uses.
    Temporary(usize, &'static Node),
    Follow(&'static Node),
    Field(&'static Node, i64),
    /// Of an array, a slice or a `str`.
    Element(&'static Node, &'static Node, Option<Trap>),

    Address(&'static Node),
    NotNil(&'static Node, Trap),
    /// An array is reached, with any checks on the way, but not read.
    ArrayLength(&'static Node),
    /// Of a slice or a `str`, from a low bound to a high one or the end.
    Slice(&'static Node, &'static Node, Option<&'static Node>, Trap),
    /// The same bits, cut or extended to the node's type.
    Convert(&'static Node),
    ToEnum(&'static Node, Trap),
    /// Only a division has a trap.
    Arithmetic(Arithmetic, &'static Node, &'static Node, Option<Trap>),
    /// Of two scalars.
    Compare(Comparison, &'static Node, &'static Node),
    /// With a trap, the callee is checked for `nil` once the arguments are evaluated.
    Call(&'static Node, &'static [Node], Option<Trap>),
    Syscall(&'static [Node]),

    /// Its value, if its type has one, is that of the last node. A `Let` lasts until its block ends.
    Block(&'static [Node]),
    Let(LocalId, &'static Node),
    /// The value comes first, and then the place.
    Assign(&'static Node, &'static Node),
    /// The result that goes with the first true condition, or else the last node.
    Choose(&'static [(Node, Node)], &'static Node),
    While(&'static Node, &'static Node),
    Break,
    Continue,
    Return(&'static Node),
}

impl Kind {
    pub fn of(self, ty: Type) -> Node {
        Node { kind: self, ty }
    }
}

impl Node {
    pub const NOTHING: Node = Node { kind: Kind::Block(&[]), ty: Type::Void };

    pub fn int(value: i64) -> Node {
        Kind::Integer(value).of(INT)
    }

    pub fn truth(value: bool) -> Node {
        Kind::Integer(value.into()).of(Type::Bool)
    }

    pub fn text(bytes: &'static [u8]) -> Node {
        Kind::Text(bytes).of(Type::Str)
    }

    pub fn zero(ty: Type) -> Node {
        if ty.scalar().is_some() { Kind::Integer(0).of(ty) } else { Kind::Aggregate(&[]).of(ty) }
    }

    pub fn block(nodes: Vec<Node>, ty: Type) -> Node {
        Kind::Block(nodes.leak()).of(ty)
    }

    pub fn slice_of(start: Node, length: Node, element: Type) -> Node {
        Kind::Aggregate(vec![(0, start), (LENGTH_OFFSET, length)].leak()).of(Type::Slice(keep(element)))
    }

    pub fn field(self, offset: i64, ty: Type) -> Node {
        Kind::Field(keep(self), offset).of(ty)
    }

    pub fn address(self) -> Node {
        Kind::Address(keep(self)).of(self.ty.pointer())
    }

    pub fn convert(self, ty: Type) -> Node {
        Kind::Convert(keep(self)).of(ty)
    }

    pub fn compare(self, comparison: Comparison, right: Node) -> Node {
        Kind::Compare(comparison, keep(self), keep(right)).of(Type::Bool)
    }

    pub fn combine(self, operator: Arithmetic, right: Node) -> Node {
        Kind::Arithmetic(operator, keep(self), keep(right), None).of(self.ty)
    }

    pub fn choose(self, if_true: Node, if_false: Node) -> Node {
        Kind::Choose(keep([(self, if_true)]), keep(if_false)).of(if_false.ty)
    }

    pub fn assign(self, value: Node) -> Node {
        Kind::Assign(keep(value), keep(self)).of(Type::Void)
    }

    /// Whether a program may assign this, or take its address (section 4).
    pub fn is_place(&self) -> bool {
        match self.kind {
            Kind::Local(_) | Kind::Global(_) | Kind::Follow(_) => true,
            Kind::Field(whole, _) => matches!(whole.ty, Type::Named(_)) && whole.is_place(),
            Kind::Element(whole, ..) => match whole.ty {
                Type::Array(..) => whole.is_place(),
                other => other != Type::Str,
            },
            _ => false,
        }
    }

    /// Whether this is a named constant that lies in memory, or a part of one.
    pub fn is_in_constant(&self) -> bool {
        match self.kind {
            Kind::Constant(_) => true,
            Kind::Field(whole, _) | Kind::Element(whole, ..) => whole.is_in_constant(),
            _ => false,
        }
    }
}
