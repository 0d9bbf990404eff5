//! Cuts the headers and tables of a 64-bit ELF file into entries, and says what each entry holds.

use super::item::{Form, Item};
use crate::arch::Reference;
use crate::bytes::{number, relative};
use crate::image::{Image, Role, Table};
use crate::text::name_at;
use goblin::elf::{dynamic::*, program_header::*, sym::*};
use moth_report::wording::name_of;
use std::ops::Range;

pub const DT_RELRSZ: u64 = 35;
pub const DT_RELR: u64 = 36;
/// The offset of the augmentation in a common entry of an unwind table.
const AUGMENTATION: usize = 9;

/// What a field's value stands for.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Value,
    /// An offset, size or index that follows from the layout.
    Layout,
    Address,
    /// A 32-bit distance from the field.
    FromField,
    /// A 32-bit distance from the start of the table.
    FromTable,
    /// An offset into the string table of this name.
    Name(&'static str),
    /// An index into the dynamic symbols.
    Symbol,
    /// A distance back to the common entry of an unwind table, whose augmentation says if there are handlers.
    Common,
}
use Meaning::*;

type Field = (&'static str, usize, Meaning);

#[rustfmt::skip]
const FILE_HEADER: [Field; 18] = [
    ("magic", 4, Value), ("class", 1, Value), ("byte order", 1, Value), ("format version", 1, Value),
    ("ABI", 2, Value), ("unused", 7, Value), ("type", 2, Value), ("machine", 2, Value), ("version", 4, Value),
    ("entry point", 8, Address), ("program headers' offset", 8, Layout), ("section headers' offset", 8, Layout),
    ("flags", 4, Value), ("header sizes", 4, Value), ("segment count", 2, Layout), ("section header size", 2, Layout),
    ("section count", 2, Layout), ("index of section names", 2, Layout),
];
#[rustfmt::skip]
const SEGMENT: [Field; 8] = [
    ("type", 4, Value), ("flags", 4, Value), ("offset", 8, Layout), ("address", 8, Layout),
    ("physical address", 8, Layout), ("file size", 8, Layout), ("memory size", 8, Layout), ("alignment", 8, Value),
];
#[rustfmt::skip]
const SECTION: [Field; 10] = [
    ("name", 4, Name(".shstrtab")), ("type", 4, Value), ("flags", 8, Value), ("address", 8, Layout),
    ("offset", 8, Layout), ("size", 8, Layout), ("link", 4, Layout), ("info", 4, Layout), ("alignment", 8, Layout),
    ("entry size", 8, Value),
];

/// The fields of the entry that `rest` starts with, `distance` bytes into its table.
fn fields(image: &Image, table: Table, rest: &[u8], distance: usize) -> Vec<Field> {
    match table {
        Table::FileHeader => {
            let starts =
                FILE_HEADER.iter().scan(0, |end, field| Some((std::mem::replace(end, *end + field.1), *field)));
            starts.filter(|(start, _)| *start == distance).map(|(_, field)| field).collect()
        }
        // No other table says how large a thread's stack and zeroed variables are.
        Table::Segments if [PT_TLS, PT_GNU_STACK].contains(&(number(rest, 0, 4) as u32)) => {
            with_value(&SEGMENT, "memory size")
        }
        Table::Segments => SEGMENT.to_vec(),
        Table::Sections if image.is_object => with_value(&SECTION, "alignment"),
        Table::Sections => SECTION.to_vec(),
        Table::Symbols | Table::DynamicSymbols => {
            let names = if table == Table::Symbols { ".strtab" } else { ".dynstr" };
            let is_placed =
                (1..0xff00).contains(&number(rest, 6, 2)) && st_type(rest[rest.len().min(5) - 1]) != STT_TLS;
            let (section, value) = if is_placed { (Layout, Address) } else { (Value, Value) };
            vec![
                ("name", 4, Name(names)),
                ("type", 2, Value),
                ("section", 2, section),
                ("value", 8, value),
                ("size", 8, Value),
            ]
        }
        Table::Relocations => {
            let kinds = image.machine.map(|machine| &machine.dynamic_relocations);
            let is_address =
                kinds.is_some_and(|kinds| [kinds.relative, kinds.indirect].contains(&(number(rest, 8, 4) as u32)));
            let addend = if is_address { Address } else { Value };
            vec![("place", 8, Address), ("type", 4, Value), ("symbol", 4, Symbol), ("addend", 8, addend)]
        }
        Table::Dynamic => vec![("tag", 8, Value), ("value", 8, dynamic_meaning(number(rest, 0, 8)))],
        Table::UnwindIndex if distance == 0 => {
            vec![("format", 4, Value), ("table", 4, FromField), ("count", 4, Layout)]
        }
        Table::UnwindIndex => vec![("function", 4, FromTable), ("entry", 4, FromTable)],
        Table::Unwind => unwind_fields(rest),
        Table::PackedRelocations | Table::Opaque => Vec::new(),
    }
}

/// The fields, where the one of this name does not follow from the layout.
fn with_value(fields: &[Field], name: &str) -> Vec<Field> {
    fields.iter().map(|&(label, size, meaning)| (label, size, if label == name { Value } else { meaning })).collect()
}

/// A segment's flags in letters.
pub fn rights(flags: u64) -> String {
    [(4, 'r'), (2, 'w'), (1, 'x')].map(|(bit, flag)| if flags & bit == 0 { '-' } else { flag }).iter().collect()
}

fn dynamic_meaning(tag: u64) -> Meaning {
    match tag {
        DT_NEEDED | DT_SONAME | DT_RPATH | DT_RUNPATH => Name(".dynstr"),
        DT_INIT | DT_FINI | DT_INIT_ARRAY | DT_FINI_ARRAY | DT_PREINIT_ARRAY => Address,
        DT_PLTGOT | DT_HASH | DT_GNU_HASH | DT_STRTAB | DT_SYMTAB | DT_RELA | DT_JMPREL => Address,
        DT_VERSYM | DT_VERDEF | DT_VERNEED | DT_RELR | DT_TLSDESC_PLT | DT_TLSDESC_GOT => Address,
        DT_STRSZ | DT_RELASZ | DT_RELRSZ | DT_PLTRELSZ | DT_RELACOUNT | DT_VERNEEDNUM => Layout,
        _ => Value,
    }
}

/// Takes the encodings to be those that gcc and clang use. With others, entries merely show as changed.
fn unwind_fields(rest: &[u8]) -> Vec<Field> {
    let size = number(rest, 0, 4) as usize + 4;
    let mut fields = vec![("length", 4, Value)];
    if size >= 17 && number(rest, 4, 4) != 0 {
        fields.extend([("common entry", 4, Common), ("function", 4, FromField), ("size", 4, Value)]);
        if size >= 21 && number(rest, 16, 1) == 4 && number(rest, 17, 4) != 0 {
            fields.extend([("extra", 1, Value), ("handlers", 4, FromField)]);
        }
    } else if size >= 23 && rest.get(9..14) == Some(b"zPLR\0") {
        fields.extend([("format", 15, Value), ("personality", 4, FromField)]);
    }
    fields.push(("rules", size - fields.iter().map(|field| field.1).sum::<usize>(), Value));
    fields
}

/// One table, with the others that its entries point into.
struct Reader<'a> {
    image: &'a Image<'a>,
    table: Table,
    span: Range<usize>,
    address: u64,
    others: Vec<(&'a str, &'a [u8])>,
}

/// A field as it stands in the file.
struct Cell<'a> {
    label: &'static str,
    meaning: Meaning,
    range: Range<usize>,
    /// Its own bytes, or the name that it stands for.
    content: &'a [u8],
    target: Option<u64>,
}

impl<'a> Reader<'a> {
    fn new(image: &'a Image, table: Table, span: Range<usize>) -> Reader<'a> {
        let other = |name| {
            let section = image.section_named(name)?;
            Some((name, image.bytes.get(section.range.clone())?))
        };
        let others = [".shstrtab", ".strtab", ".dynstr", ".dynsym"].into_iter().filter_map(other).collect();
        Reader { image, table, address: image.address_of(span.start).unwrap_or(0), span, others }
    }

    fn other(&self, name: &str) -> Option<&'a [u8]> {
        self.others.iter().find(|other| other.0 == name).map(|other| other.1)
    }

    /// Bytes that make no whole entry are one last entry of one field.
    fn entry(&self, start: usize) -> Vec<Cell<'a>> {
        let rest = &self.image.bytes[start..self.span.end];
        let mut fields = fields(self.image, self.table, rest, start - self.span.start);
        if !(1..=rest.len()).contains(&fields.iter().map(|field| field.1).sum()) {
            fields = vec![("bytes", rest.len(), Value)];
        }
        let mut end = start;
        let cell = |(label, size, meaning): Field| {
            end += size;
            self.cell(label, end - size..end, meaning)
        };
        fields.into_iter().map(cell).collect()
    }

    fn cell(&self, label: &'static str, range: Range<usize>, meaning: Meaning) -> Cell<'a> {
        let bytes = &self.image.bytes[range.clone()];
        let value = number(bytes, 0, bytes.len().min(8));
        let target = match meaning {
            Address => Some(value).filter(|&address| address != 0),
            FromField => Some(relative(bytes, 0, self.address.wrapping_add((range.start - self.span.start) as u64))),
            FromTable => Some(relative(bytes, 0, self.address)),
            _ => None,
        };
        let name = match meaning {
            // Some assemblers keep the names of sections among those of symbols.
            Name(table) => self.other(table).or(self.other(".strtab")).map(|names| name_at(names, value as usize)),
            Common => {
                range.start.checked_sub(value as usize).map(|entry| name_at(&self.image.bytes, entry + AUGMENTATION))
            }
            Symbol => self
                .other(".dynsym")
                .zip(self.other(".dynstr"))
                .map(|(symbols, names)| name_at(names, number(symbols, value as usize * 24, 4) as usize)),
            _ => None,
        };
        Cell { label, meaning, range, content: name.unwrap_or(bytes), target }
    }

    fn entries(&self) -> impl Iterator<Item = Vec<Cell<'a>>> {
        let entry_at = |start: usize| (start < self.span.end).then(|| self.entry(start));
        std::iter::successors(entry_at(self.span.start), move |cells| entry_at(extent(cells).end))
    }
}

fn extent(cells: &[Cell]) -> Range<usize> {
    cells[0].range.start..cells[cells.len() - 1].range.end
}

pub fn cut(image: &Image, table: Table, span: Range<usize>, items: &mut Vec<Item>) {
    for cells in Reader::new(image, table, span).entries() {
        let kept = cells.iter().filter(|cell| cell.meaning != Layout && cell.target.is_none());
        let kept: Vec<_> = kept.map(|cell| cell.content).collect();
        let followed = table != Table::Symbols && table != Table::DynamicSymbols && table != Table::Relocations;
        let mut references =
            cells.iter().filter_map(|cell| cell.target).map(|target| Reference { target, guessed: false, followed });
        let references = [references.next(), references.next()];
        let form = if references[0].is_some() { Form::Addresses } else { Form::Layout };
        items.push(Item::masked(extent(&cells), form, (cells[0].label, kept), references));
    }
}

fn reader_at<'a>(image: &'a Image, position: usize) -> Option<Reader<'a>> {
    let section = image.section_at(position)?;
    let Role::Table(table) = section.role else { return None };
    let is_read = table != Table::Opaque && table != Table::PackedRelocations;
    is_read.then(|| Reader::new(image, table, section.range.clone()))
}

/// The entry that starts at a position, in words. `name` says what lies at an address.
pub fn describe(image: &Image, start: usize, name: impl Fn(u64) -> String) -> Option<String> {
    let reader = reader_at(image, start)?;
    let field = |cell: &Cell| {
        let value = number(cell.content, 0, cell.content.len().min(8));
        let value = match (cell.meaning, cell.target, reader.table, cell.label) {
            (_, Some(target), ..) => name(target),
            (Name(_) | Symbol | Common, ..) => format!("\"{}\"", name_of(cell.content)),
            (.., Table::Segments, "type") => pt_to_str(value as u32).to_owned(),
            (.., Table::Segments, "flags") if value < 8 => rights(value),
            (.., Table::Dynamic, "tag") => tag_to_str(value).to_owned(),
            _ if cell.content.len() > 8 => cell.content.iter().take(32).map(|byte| format!("{byte:02x}")).collect(),
            _ => format!("{value:#x}"),
        };
        format!("{} {value}", cell.label)
    };
    Some(reader.entry(start).iter().map(field).collect::<Vec<_>>().join(", "))
}

/// Which field of which entry a position lies in.
pub fn field_at(image: &Image, position: usize) -> Option<String> {
    let reader = reader_at(image, position)?;
    let (index, cells) = reader.entries().enumerate().find(|(_, cells)| extent(cells).contains(&position))?;
    let label = cells.iter().find(|cell| cell.range.contains(&position))?.label;
    Some(match cells.iter().find(|cell| matches!(cell.meaning, Name(_) | Symbol) && !cell.content.is_empty()) {
        _ if reader.table == Table::FileHeader => label.to_owned(),
        Some(name) => format!("{label} of {}", name_of(name.content)),
        None => format!("{label} of entry {index}"),
    })
}
