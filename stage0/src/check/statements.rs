//! Blocks, statements and loops (section 4).

use anyhow::Result;

use super::expressions::{check_integer, view_of};
use super::{Checker, Want};
use crate::source::{Position, fault, keep};
use crate::syntax::ast::{Arithmetic, Block, Comparison, Expr, ExprKind, For, Name, Statement};
use crate::tree::{Kind, Node};
use crate::types::{INT, LENGTH_OFFSET, Type};

/// A loop over integers, short of its body.
struct Counting {
    condition: Node,
    /// What each turn starts with. It sets `current` and moves on, so `continue` has nothing left to do.
    advance: Vec<Node>,
    current: Node,
}

impl Checker {
    /// Checks a block, in which some locals count as declared from the start.
    pub(super) fn block(&mut self, block: &Block, names: Vec<(Name, Node)>, want: Want) -> Result<Node> {
        self.context.scopes.open();
        for (name, local) in names {
            self.context.scopes.declare(name, local)?;
        }
        let mut steps = Vec::new();
        for statement in &block.statements {
            self.statement(statement, &mut steps)?;
        }
        if let Some(last) = block.last {
            let has_no_value = matches!(last.kind, ExprKind::If(_, None));
            steps.push(self.expression(last, if has_no_value { Want::Dropped } else { want })?);
        }
        self.context.scopes.close();
        let value_type = steps.last().filter(|_| block.last.is_some()).map_or(Type::Void, |last| last.ty);
        let ty = match want {
            _ if steps.iter().any(|step| step.ty == Type::Never) => Type::Never,
            Want::Dropped => Type::Void,
            _ if value_type != Type::Void => value_type,
            Want::Exactly(Type::Never) => fault!(block.end, "this end can be reached, but the result is `never`"),
            Want::Exactly(ty) => fault!(block.end, "this end can be reached without a value of type `{ty}`"),
            Want::Any => fault!(block.end, "this end can be reached without a value"),
        };
        Ok(Node::block(steps, ty))
    }

    /// Checks a block that starts with some variables, which hold copies of these values.
    pub(super) fn block_with_copies(&mut self, block: &Block, copies: Vec<(Name, Node)>, want: Want) -> Result<Node> {
        let mut steps = Vec::new();
        let names = copies.into_iter().map(|(name, value)| (name, self.hold(value, &mut steps))).collect();
        let body = self.block(block, names, want)?;
        steps.push(body);
        Ok(Node::block(steps, body.ty))
    }

    fn statement(&mut self, statement: &Statement, steps: &mut Vec<Node>) -> Result<()> {
        let step = match statement {
            Statement::Let(name, variable) => {
                let value = self.initial_value(variable, Self::value)?;
                let local = self.hold(value, steps);
                return self.context.scopes.declare(*name, local);
            }
            Statement::Constant(name, variable) => {
                let value = self.named_constant(variable)?;
                return self.context.scopes.declare(*name, value);
            }
            Statement::Assign { place, operator, value, at } => {
                let place = self.place(place, "cannot be assigned")?;
                match operator {
                    Some(operator) => self.update(place, *operator, value, *at)?,
                    None => place.assign(self.expect(value, place.ty)?),
                }
            }
            Statement::While(condition, body) => {
                let endless = matches!(condition.kind, ExprKind::Bool(true));
                let condition = self.condition(condition)?;
                let (body, breaks) = self.loop_body(body, Vec::new())?;
                Kind::While(keep(condition), keep(body)).of(if endless && !breaks { Type::Never } else { Type::Void })
            }
            Statement::For(syntax) => self.for_loop(syntax)?,
            Statement::Expr(expr) => self.expression(expr, Want::Dropped)?,
        };
        steps.push(step);
        Ok(())
    }

    /// `place += value` and its like: the value first, and then the place, once.
    fn update(&mut self, mut place: Node, operator: Arithmetic, value: &Expr, at: Position) -> Result<Node> {
        check_integer(place.ty, at)?;
        let mut steps = Vec::new();
        let value = self.integer(value, if operator.is_shift() { Want::Any } else { Want::Exactly(place.ty) })?;
        let value = self.hold(value, &mut steps);
        if !matches!(place.kind, Kind::Local(_)) {
            place = Kind::Follow(keep(self.hold(place.address(), &mut steps))).of(place.ty);
        }
        steps.push(place.assign(self.arithmetic(operator, place, value, at)?));
        Ok(Node::block(steps, Type::Void))
    }

    /// Gives the body, and whether it has a `break`.
    fn loop_body(&mut self, body: &Block, variables: Vec<(Name, Node)>) -> Result<(Node, bool)> {
        self.context.loops.push(false);
        let body = self.block_with_copies(body, variables, Want::Dropped)?;
        Ok((body, self.context.loops.pop() == Some(true)))
    }

    fn for_loop(&mut self, syntax: &For) -> Result<Node> {
        let mut steps = Vec::new();
        let (mut counting, variables) = match &syntax.end {
            Some((end, inclusive)) => {
                if let Some(index) = syntax.index {
                    fault!(index.at, "a loop over a range has only one variable");
                }
                let (low, high) = self.operands(&syntax.source, end, Want::Any)?;
                check_integer(low.ty, syntax.at)?;
                let counting = self.count(low, high, *inclusive, syntax.reversed, &mut steps);
                let variables = vec![(syntax.item, counting.current)];
                (counting, variables)
            }
            None => {
                let (view, element, by_pointer) = self.looped_sequence(syntax, &mut steps)?;
                let length = view.field(LENGTH_OFFSET, INT);
                let counting = self.count(Node::int(0), length, false, syntax.reversed, &mut steps);
                let item = Kind::Element(keep(view), keep(counting.current), None).of(element);
                let mut variables = Vec::from_iter(syntax.index.map(|index| (index, counting.current)));
                variables.push((syntax.item, if by_pointer { item.address() } else { item }));
                (counting, variables)
            }
        };
        counting.advance.push(self.loop_body(&syntax.body, variables)?.0);
        let turn = Node::block(counting.advance, Type::Void);
        steps.push(Kind::While(keep(counting.condition), keep(turn)).of(Type::Void));
        Ok(Node::block(steps, Type::Void))
    }

    /// Holds what a loop goes over as a slice or `str`. Gives it, its element type, and whether a pointer led to it.
    fn looped_sequence(&mut self, syntax: &For, steps: &mut Vec<Node>) -> Result<(Node, Type, bool)> {
        let value = self.value(&syntax.source, Want::Any)?;
        let by_pointer = matches!(value.ty, Type::Pointer(_));
        let sequence = self.follow(value, syntax.at)?;
        let sequence = self.items(sequence);
        let Some(element) = sequence.ty.element().filter(|_| !(by_pointer && sequence.ty == Type::Str)) else {
            fault!(syntax.at, "`for` cannot go over `{}`", value.ty);
        };
        let view = view_of(sequence).or_else(|| view_of(self.hold(sequence, steps))).expect("a local is a place");
        Ok((self.hold(view, steps), element, by_pointer))
    }

    fn count(&mut self, low: Node, high: Node, inclusive: bool, reversed: bool, steps: &mut Vec<Node>) -> Counting {
        let (low, high) = (self.hold(low, steps), self.hold(high, steps));
        let (moving, direction) = if reversed { (high, Arithmetic::Subtract) } else { (low, Arithmetic::Add) };
        let step = moving.assign(moving.combine(direction, Kind::Integer(1).of(low.ty)));
        let mut advance = Vec::new();
        if reversed && !inclusive {
            return Counting { condition: low.compare(Comparison::Less, high), advance: vec![step], current: high };
        }
        let current = self.hold(moving, &mut advance);
        let mut condition = low.compare(Comparison::Less, high);
        if inclusive {
            // The last step may wrap, so whether another turn follows is settled before it.
            let more = self.hold(low.compare(Comparison::LessOrEqual, high), steps);
            advance.push(more.assign(condition));
            condition = more;
        }
        advance.push(step);
        Counting { condition, advance, current }
    }

    pub(super) fn leave_loop(&mut self, jump: Kind, at: Position) -> Result<Node> {
        let Some(breaks) = self.context.loops.last_mut() else { fault!(at, "there is no loop around this") };
        *breaks |= matches!(jump, Kind::Break);
        Ok(jump.of(Type::Never))
    }

    pub(super) fn return_from_function(&mut self, value: Option<&Expr>, at: Position) -> Result<Node> {
        let value = match (self.context.result, value) {
            (None, _) => fault!(at, "there is no function around this"),
            (Some(Type::Never), _) => fault!(at, "a function whose result is `never` cannot return"),
            (Some(Type::Void), None) => Node::NOTHING,
            (Some(Type::Void), Some(value)) => fault!(value.at, "this function has no result"),
            (Some(result), None) => fault!(at, "this `return` needs a value of type `{result}`"),
            (Some(result), Some(value)) => self.expect(value, result)?,
        };
        Ok(Kind::Return(keep(value)).of(Type::Never))
    }
}
