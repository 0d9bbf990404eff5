//! Gives a program its types, and reduces it to the typed tree.
//!
//! Declarations come in any order, so each is resolved when it is first needed. Calling a function needs only its
//! signature; its body waits in a queue. A generic is checked anew for each set of type arguments.

mod built_ins;
mod calls;
mod constants;
mod expressions;
mod formats;
mod inference;
mod layout;
mod names;
mod operators;
mod patterns;
mod statements;

use std::collections::{HashMap, HashSet};

use anyhow::{Context as _, Result};

use crate::modules::{ModuleId, Modules, PRELUDE, ROOT};
use crate::source::{Fault, Position, fault, keep};
use crate::syntax::ast::{self, DeclarationKind};
use crate::tree::{Function, FunctionId, Global, Kind, LocalId, Node, Program, Trap};
use crate::types::{BYTE_POINTER, INT, Item, Named, Type};
use names::{Entity, Namespace, Owner, Scopes};

/// How deep generics may instantiate each other.
const INSTANCE_LIMIT: usize = 64;
/// Within that depth, generics could still double their number, or their type arguments, at each level.
const GROWTH_LIMIT: usize = 250_000;
/// How deep the checker may recurse: along a chain of operators, or of declarations that need each other.
const DEPTH_LIMIT: usize = 5000;

/// What the surroundings do with an expression's value.
#[derive(Clone, Copy, PartialEq)]
enum Want {
    Dropped,
    Any,
    Exactly(Type),
}

#[derive(Default)]
struct Checker {
    namespaces: Vec<Namespace>,
    methods: HashMap<(Owner, &'static str), Item>,
    named_types: HashMap<(Item, Vec<Type>), &'static Named>,
    /// Types whose layout is still to be found or checked, each with its place and depth of instantiation.
    unmeasured: Vec<(Type, Position, usize)>,
    measuring: HashSet<Type>,
    /// Constants and globals. The entry is `None` while the value is being found.
    values: HashMap<Item, Option<Node>>,
    variant_names: HashMap<Type, Node>,
    function_ids: HashMap<(Item, Vec<Type>), FunctionId>,
    unchecked: Vec<Instance>,
    functions: Vec<Function>,
    globals: Vec<Global>,
    modules: Modules,
    context: Context,
    depth: usize,
}

/// A function whose body is still to be checked.
struct Instance {
    id: FunctionId,
    item: Item,
    context: Context,
}

/// Where the checker is: which names it sees, and the state of the function around it.
#[derive(Default)]
struct Context {
    module: ModuleId,
    generics: Vec<(&'static str, Type)>,
    /// How many generics deep this is, and the use outside the prelude that asked for it.
    instance_depth: usize,
    used_at: Option<Position>,
    scopes: Scopes,
    locals: LocalId,
    temporaries: Vec<i64>,
    result: Option<Type>,
    /// The hidden argument of a function of the prelude.
    site: Option<Node>,
    /// For each loop around here, whether it has a `break`.
    loops: Vec<bool>,
    in_constant: bool,
    in_type: bool,
}

pub fn program(modules: Modules) -> Result<Program> {
    let mut checker = Checker { modules, ..Checker::default() };
    for item in checker.declare_all()? {
        if item.syntax.generics.is_empty() {
            checker.declaration(item)?;
            checker.finish_queues()?;
        }
    }
    let start = checker.start()?;
    let initial_stack = checker.runtime_item("process", "initial_stack")?;
    let Kind::Global(initial_stack) = checker.constant_or_global(initial_stack, initial_stack.syntax.name.at)?.kind
    else {
        fault!(initial_stack.syntax.name.at, "this must be a global");
    };
    Ok(Program { functions: checker.functions, globals: checker.globals, start, initial_stack })
}

impl Item {
    fn function(self) -> Option<&'static ast::Function> {
        match &self.syntax.kind {
            DeclarationKind::Function(function) => Some(function),
            _ => None,
        }
    }

    fn is_type(self) -> bool {
        matches!(self.syntax.kind, DeclarationKind::Struct(_) | DeclarationKind::Enum(_))
    }
}

impl Checker {
    fn declaration(&mut self, item: Item) -> Result<()> {
        let at = item.syntax.name.at;
        match item.syntax.kind {
            DeclarationKind::Constant(_) | DeclarationKind::Global(_) => self.constant_or_global(item, at).map(drop),
            DeclarationKind::Struct(_) | DeclarationKind::Enum(_) => self.named_type(item, Vec::new(), at).map(drop),
            DeclarationKind::Function(_) => self.instance(item, Vec::new(), at).map(drop),
        }
    }

    /// Takes the newest function first, so that generics without end soon meet their limit.
    fn finish_queues(&mut self) -> Result<()> {
        self.measure_all()?;
        while let Some(instance) = self.unchecked.pop() {
            self.function_body(instance)?;
            self.measure_all()?;
        }
        Ok(())
    }

    /// The call of `main`, and the end of the process.
    fn start(&mut self) -> Result<Node> {
        let Some(Entity::Item(item)) = self.namespaces[ROOT].get("main").map(|entry| entry.entity) else {
            fault!(self.modules.list[ROOT].file.at(0), "this program has no `fn main()`");
        };
        let at = item.syntax.name.at;
        if item.function().is_none() || !item.syntax.generics.is_empty() {
            fault!(at, "`main` must be a function, and not generic");
        }
        let main = self.instance(item, Vec::new(), at)?;
        let status = match main.ty {
            Type::Function([], Type::Void) => Node::block(vec![call(main, Vec::new()), Node::int(0)], INT),
            Type::Function([], &result) if result == INT => call(main, Vec::new()),
            _ => fault!(at, "`main` takes no parameters, and its result is `int` or none"),
        };
        self.runtime_call("streams", "end", vec![status])
    }

    /// The context inside a declaration that is used, with these type arguments, at a place in the present one.
    fn context_of(&self, item: Item, arguments: &[Type], at: Position) -> Result<Context> {
        let instance_depth = if arguments.is_empty() { 0 } else { self.context.instance_depth + 1 };
        if instance_depth > INSTANCE_LIMIT {
            fault!(at, "generics instantiate each other too deep; the limit is {INSTANCE_LIMIT}");
        }
        if self.function_ids.len() + self.named_types.len() > GROWTH_LIMIT
            || arguments.iter().any(|ty| ty.parts() > GROWTH_LIMIT)
        {
            fault!(
                at,
                "generics have too many instances, or a type argument too many parts; the limit is {GROWTH_LIMIT}"
            );
        }
        let generics = item.syntax.generics.iter().map(|name| name.text).zip(arguments.iter().copied()).collect();
        let used_at = self.context.used_at.filter(|_| self.context.module == PRELUDE).or(Some(at));
        Ok(Context { module: item.module, generics, instance_depth, used_at, ..Context::default() })
    }

    fn within<T>(&mut self, context: Context, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = work(self);
        self.context = outer;
        result
    }

    fn deeper<T>(&mut self, at: Position, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == DEPTH_LIMIT {
            fault!(at, "this chain is too long for moth0; the limit is {DEPTH_LIMIT}");
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    /// A function with its type arguments, as a value. For one of the prelude, the type shows the hidden site.
    fn instance(&mut self, item: Item, arguments: Vec<Type>, at: Position) -> Result<Node> {
        let key = (item, arguments);
        let id = match self.function_ids.get(&key) {
            Some(&id) => id,
            None => {
                let function = self.within(self.context_of(item, &key.1, at)?, |checker| checker.signature(item))?;
                let id = self.functions.len();
                self.functions.push(function);
                self.unchecked.push(Instance { id, item, context: self.context_of(item, &key.1, at)? });
                self.function_ids.insert(key, id);
                id
            }
        };
        let function = &self.functions[id];
        Ok(Kind::Function(id).of(Type::Function(function.parameters, keep(function.result))))
    }

    fn signature(&mut self, item: Item) -> Result<Function> {
        let syntax = item.function().context("a function was expected")?;
        let mut parameters = self.resolve_all(syntax.parameters.iter().map(|parameter| &parameter.ty))?;
        if item.module == PRELUDE {
            parameters.push(BYTE_POINTER);
        }
        Ok(Function {
            name: self.symbol(item),
            at: item.syntax.name.at,
            parameters: parameters.leak(),
            result: self.resolve_result(syntax.result.as_ref())?,
            temporaries: Vec::new(),
            body: Node::NOTHING,
        })
    }

    /// The name of the present declaration in the symbol table, such as `std/prelude.List.push[u8]`.
    fn symbol(&self, item: Item) -> String {
        let file = &self.modules.list[item.module].file.name;
        let module = (item.module != ROOT).then(|| file.trim_end_matches(".moth"));
        let owner = item.function().and_then(|function| function.owner).map(|(name, _)| name.text);
        let name = [module, owner, Some(item.syntax.name.text)].into_iter().flatten().collect::<Vec<_>>().join(".");
        let arguments: Vec<_> = self.context.generics.iter().map(|(_, ty)| ty.to_string()).collect();
        if arguments.is_empty() { name } else { format!("{name}[{}]", arguments.join(", ")) }
    }

    fn function_body(&mut self, Instance { id, item, context }: Instance) -> Result<()> {
        let syntax = item.function().context("a function was expected")?;
        let used_at = context.used_at.filter(|_| !context.generics.is_empty());
        let Function { parameters, result, .. } = self.functions[id];
        let checked = self.within(context, |checker| {
            let locals: Vec<Node> = parameters.iter().map(|&ty| checker.new_local(ty)).collect();
            checker.context.site = locals.get(syntax.parameters.len()).copied();
            checker.context.result = Some(result);
            let names = syntax.parameters.iter().map(|parameter| parameter.name).zip(locals).collect();
            let want = if result == Type::Void { Want::Dropped } else { Want::Exactly(result) };
            checker.functions[id].body = checker.block(&syntax.body, names, want)?;
            if checker.is_std(item, "runtime/intrinsics", "text_words") {
                let Type::Pointer(pointee) = parameters[0] else { anyhow::bail!("`text_words` takes a pointer") };
                checker.functions[id].body = Node::int(pointee.text_words()).convert(result);
            }
            checker.functions[id].temporaries = std::mem::take(&mut checker.context.temporaries);
            Ok(())
        });
        checked.map_err(|mut error| {
            if let (Some(fault), Some(used_at)) = (error.downcast_mut::<Fault>(), used_at) {
                if item.module == PRELUDE {
                    fault.at = used_at;
                } else {
                    fault.note = Some(format!("{used_at}: note: `{}` is used here", self.functions[id].name));
                }
            }
            error
        })
    }

    fn new_local(&mut self, ty: Type) -> Node {
        self.context.locals += 1;
        Kind::Local(self.context.locals - 1).of(ty)
    }

    /// Adds a step that evaluates a value into a new local, and gives that local.
    fn hold(&mut self, value: Node, steps: &mut Vec<Node>) -> Node {
        steps.push(Kind::Let(self.context.locals, keep(value)).of(Type::Void));
        self.new_local(value.ty)
    }

    fn is_std(&self, item: Item, module: &str, name: &str) -> bool {
        item.syntax.name.text == name && self.modules.in_std(module) == Some(item.module)
    }

    fn runtime_item(&self, module: &str, name: &str) -> Result<Item> {
        let id = self.modules.in_std(&format!("runtime/{module}"));
        match id.and_then(|id| self.namespaces[id].get(name)).map(|entry| entry.entity) {
            Some(Entity::Item(item)) => Ok(item),
            _ => anyhow::bail!("the standard library lacks `{name}` in runtime/{module}"),
        }
    }

    /// Calls a function that docs/runtime.md lists.
    fn runtime_call(&mut self, module: &str, name: &str, arguments: Vec<Node>) -> Result<Node> {
        let item = self.runtime_item(module, name)?;
        let function = self.instance(item, Vec::new(), item.syntax.name.at)?;
        let given = arguments.iter().map(|argument| &argument.ty);
        if !matches!(function.ty, Type::Function(parameters, _) if parameters.iter().eq(given)) {
            fault!(item.syntax.name.at, "the parameters of `{name}` are not those that the compiler relies on");
        }
        Ok(call(function, arguments))
    }

    fn site(&self, at: Position) -> Node {
        self.context.site.unwrap_or(Kind::Site(at).of(BYTE_POINTER))
    }

    fn trap(&mut self, name: &str, at: Position) -> Result<Trap> {
        self.runtime_call("trap", name, vec![self.site(at)]).map(keep)
    }
}

fn call(function: Node, arguments: Vec<Node>) -> Node {
    let Type::Function(_, &result) = function.ty else { unreachable!("an instance has a function's type") };
    Kind::Call(keep(function), arguments.leak(), None).of(result)
}

fn check_count(what: &str, wanted: usize, given: usize, at: Position) -> Result<()> {
    if wanted != given {
        fault!(at, "the number of {what} must be {wanted}, not {given}");
    }
    Ok(())
}
