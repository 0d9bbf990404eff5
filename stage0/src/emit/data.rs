//! The program's memory while it is put together. Only what the entry point reaches is ever added to it.

use std::collections::HashMap;
use std::ptr;

use crate::tree::{FunctionId, GlobalId, Kind, Node, Program};
use crate::types::{LENGTH_OFFSET, round_up};

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Code,
    ReadOnly,
    Writable,
    /// Writable too, but not in the file.
    Zeroed,
}

#[derive(Clone, Copy)]
pub enum Target {
    /// The function that is emitted as this one in turn, after the entry point.
    Function(usize),
    Data(Section, i64),
}

/// Four bytes that are to hold a target's address, or its distance from their end. All addresses lie below 2 GiB.
pub struct Reference {
    pub section: Section,
    pub offset: i64,
    pub target: Target,
    pub relative: bool,
}

pub struct Symbol {
    pub name: String,
    pub section: Section,
    pub offset: i64,
    pub size: i64,
}

#[derive(Default)]
pub struct Image {
    /// The contents of each section but the zeroed one.
    pub bytes: [Vec<u8>; 3],
    zeroed_size: i64,
    pub references: Vec<Reference>,
    pub symbols: Vec<Symbol>,
    /// The functions that are asked for, in turn, and the offsets of those that are begun.
    wanted: Vec<FunctionId>,
    pub function_offsets: Vec<i64>,
    functions: HashMap<FunctionId, Target>,
    globals: HashMap<GlobalId, Target>,
    constants: HashMap<*const Node, Target>,
    texts: HashMap<Vec<u8>, Target>,
}

impl Image {
    pub fn size(&self, section: Section) -> i64 {
        self.bytes.get(section as usize).map_or(self.zeroed_size, |bytes| bytes.len() as i64)
    }

    pub fn write(&mut self, section: Section, offset: i64, bytes: &[u8]) {
        self.bytes[section as usize][offset as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    /// Gives a symbol to the end of a section, from an offset on.
    pub fn name(&mut self, name: &str, section: Section, offset: i64) {
        self.symbols.push(Symbol { name: name.into(), section, offset, size: self.size(section) - offset });
    }

    pub fn function(&mut self, id: FunctionId) -> Target {
        *self.functions.entry(id).or_insert_with(|| {
            self.wanted.push(id);
            Target::Function(self.wanted.len() - 1)
        })
    }

    /// The function whose code must come next.
    pub fn next_function(&mut self) -> Option<FunctionId> {
        let id = *self.wanted.get(self.function_offsets.len())?;
        self.function_offsets.push(self.size(Section::Code));
        Some(id)
    }

    pub fn text(&mut self, text: &[u8]) -> Target {
        let bytes = &mut self.bytes[Section::ReadOnly as usize];
        *self.texts.entry(text.to_vec()).or_insert_with(|| {
            bytes.extend(text);
            Target::Data(Section::ReadOnly, (bytes.len() - text.len()) as i64)
        })
    }

    pub fn constant(&mut self, value: &'static Node) -> Target {
        if let Some(&target) = self.constants.get(&ptr::from_ref(value)) {
            return target;
        }
        let offset = self.reserve(Section::ReadOnly, value);
        self.fill(Section::ReadOnly, offset, value);
        *self.constants.entry(value).or_insert(Target::Data(Section::ReadOnly, offset))
    }

    pub fn global(&mut self, program: &Program, id: GlobalId) -> Target {
        if let Some(&target) = self.globals.get(&id) {
            return target;
        }
        let global = &program.globals[id];
        let is_zero = matches!(global.value.kind, Kind::Integer(0) | Kind::Aggregate([]));
        let section = if is_zero { Section::Zeroed } else { Section::Writable };
        let offset = self.reserve(section, &global.value);
        self.name(&global.name, section, offset);
        if !is_zero {
            self.fill(section, offset, &global.value);
        }
        *self.globals.entry(id).or_insert(Target::Data(section, offset))
    }

    fn reserve(&mut self, section: Section, value: &Node) -> i64 {
        let offset = round_up(self.size(section), value.ty.alignment());
        let end = offset + value.ty.size();
        match self.bytes.get_mut(section as usize) {
            Some(bytes) => bytes.resize(end as usize, 0),
            None => self.zeroed_size = end,
        }
        offset
    }

    /// Writes a folded constant over zeros.
    fn fill(&mut self, section: Section, offset: i64, value: &Node) {
        let target = match value.kind {
            _ if value.ty.size() == 0 => return,
            Kind::Integer(bits) => return self.write(section, offset, &bits.to_le_bytes()[..value.ty.size() as usize]),
            Kind::Aggregate(parts) => {
                return parts.iter().for_each(|(inner, part)| self.fill(section, offset + inner, part));
            }
            Kind::Function(id) => self.function(id),
            Kind::Text(bytes) => {
                self.write(section, offset + LENGTH_OFFSET, &bytes.len().to_le_bytes());
                self.text(bytes)
            }
            _ => unreachable!("folding leaves nothing else"),
        };
        self.references.push(Reference { section, offset, target, relative: false });
    }
}
