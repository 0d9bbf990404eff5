//! Puts places, addresses and items into words.

use crate::image::{Image, Piece, Relocation, Role};
use crate::items::{Item, tables};
use crate::text;
use moth_report::comparison::{Line, Row};
use moth_report::{symbols::demangle, wording::name_of};
use std::ops::Range;

const LONGEST_QUOTE: usize = 60;
pub const ROW_BYTES: usize = 16;

pub fn has_name(image: &Image, piece: &Piece) -> bool {
    piece.name.is_some() || image.labels.contains_key(&piece.start())
}

pub fn piece_name(image: &Image, piece: &Piece) -> String {
    match piece.name.as_ref().or_else(|| image.labels.get(&piece.start())) {
        Some(name) => demangle(name),
        None => format!("sub_{:x}", image.address_of(piece.start()).unwrap_or(0)),
    }
}

/// What a symbol leads to. The address tells apart two pieces that each go by the symbol's own name.
pub fn symbol_target(image: &Image, address: u64) -> String {
    let name = referent(image, usize::MAX, address);
    if image.is_object || name.starts_with("0x") { name } else { format!("{name} ({address:#x})") }
}

/// Calls do not reveal every function, so a piece without a name may hold several that have labels.
pub fn inner_label(image: &Image, piece: &Piece, offset: usize) -> Option<String> {
    let (&start, label) = image.labels.range(..=offset).next_back()?;
    (start > piece.start() && !piece.is_remainder).then(|| demangle(label))
}

/// What lies at a file offset.
pub fn place(image: &Image, offset: usize) -> String {
    let section = image.section_name(offset);
    if offset >= image.bytes.len() {
        return section.to_owned();
    }
    match (tables::field_at(image, offset), image.piece_at(offset)) {
        (Some(field), _) => format!("{section}: {field}"),
        (None, piece) if piece.is_remainder && image.role(piece) == Role::Code => format!("{section}: padding"),
        (None, piece) if piece.is_remainder => section.to_owned(),
        (None, piece) => format!("{section}: {}+{:#x}", piece_name(image, piece), offset - piece.start()),
    }
}

/// Names the function or object that uses the unnamed data at an offset.
pub fn user(image: &Image, offset: usize) -> Option<String> {
    let (target, user) = image.target_before(offset)?;
    let (piece, user) = (image.piece_at(target), &image.pieces[user]);
    (piece.is_remainder && piece.holds(&(target..offset + 1)) && !user.is_remainder).then(|| piece_name(image, user))
}

/// What an operand at position `from` refers to.
fn referent(image: &Image, from: usize, address: u64) -> String {
    let Some(position) = image.position_of(address) else { return format!("{address:#x}") };
    let piece = image.piece_at(position);
    if let (".got", [slot]) = (image.section_name(position), image.pointers_in(&(position..position + 1)))
        && let Some(target) = image.position_of(slot.target).map(|target| (image.piece_at(target), target))
        && piece.is_remainder
        && !target.0.is_remainder
        && target.0.start() == target.1
    {
        return format!("{}@got", piece_name(image, target.0));
    }
    if piece.is_remainder {
        let bytes = text::name_at(image.referent(position, 4 * LONGEST_QUOTE), 0);
        // tcc keeps strings among variables, where a few letters are more likely a number.
        let may_be_text =
            image.role(piece) == Role::Constants || image.role(piece) == Role::Variables && bytes.len() > 4;
        let is_plain = may_be_text && image.pointers_in(&(position..position + 1)).is_empty();
        return match (text::as_text(bytes).filter(|_| is_plain), image.section_at(position)) {
            (Some(text), _) if text.chars().count() > LONGEST_QUOTE => {
                format!("{:?}..", text.chars().take(LONGEST_QUOTE).collect::<String>())
            }
            (Some(text), _) => format!("{text:?}"),
            (None, Some(section)) => format!("{}+{:#x}", section.name, position - section.range.start),
            (None, None) => format!("{address:#x}"),
        };
    }
    match position - piece.start() {
        0 => piece_name(image, piece),
        distance if piece.spans[0].contains(&from) => format!("start+{distance:#x}"),
        distance => format!("{}+{distance:#x}", piece_name(image, piece)),
    }
}

pub fn relocation(relocation: &Relocation) -> String {
    let Relocation { kind, kind_name, symbol, addend, .. } = *relocation;
    let kind = if kind_name.contains("UNKNOWN") { format!("type {kind}") } else { kind_name.to_owned() };
    let addend = if addend == 0 { String::new() } else { format!("{addend:+}") };
    format!("{kind} {}{addend}", demangle(&name_of(symbol))).trim_end().to_owned()
}

/// The instructions of a span, padding included.
pub fn instructions<'a>(image: &'a Image, span: Range<usize>) -> impl Iterator<Item = Line> + 'a {
    image.decode(span).map(move |instruction| {
        let (offset, code) = (instruction.range.start, image.code(instruction.range.clone()));
        let text = match image.machine.filter(|_| instruction.is_valid) {
            Some(machine) => (machine.format)(&instruction, code, &|to| referent(image, offset, to)),
            None => format!("byte {:#04x}", code.bytes[0]),
        };
        Line { offset, text }
    })
}

/// Bytes in hexadecimal, with the letters among them.
pub fn dump<'a>(image: &'a Image, range: Range<usize>) -> impl Iterator<Item = Line> + 'a {
    image.bytes[range.clone()].chunks(ROW_BYTES).zip(range.step_by(ROW_BYTES)).map(|(bytes, offset)| {
        let digits: String = bytes.iter().map(|byte| format!("{byte:02x} ")).collect();
        let letter = |&byte: &u8| if (b' '..=b'~').contains(&byte) { char::from(byte) } else { '.' };
        Line { offset, text: format!("{digits} |{}|", bytes.iter().map(letter).collect::<String>()) }
    })
}

/// A pointer, a table's entry, a string, or failing those, bytes.
pub fn data(image: &Image, item: &Item) -> Vec<Line> {
    let offset = item.range.start;
    let name = |address| referent(image, offset, address);
    let text = tables::describe(image, offset, name)
        .or_else(|| image.bindings.get(&offset).map(|symbol| format!("address of {}", demangle(symbol))))
        .or_else(|| item.references().next().map(|reference| format!("address of {}", name(reference.target))))
        .or_else(|| text::as_text(&image.bytes[item.range.clone()]).map(|text| format!("{text:?}")));
    text.map_or_else(|| dump(image, item.range.clone()).collect(), |text| vec![Line { offset, text }])
}

/// Sets two runs of lines side by side.
pub fn rows(
    mut a: impl Iterator<Item = Line>,
    mut b: impl Iterator<Item = Line>,
    changed: bool,
) -> impl Iterator<Item = Row> {
    std::iter::repeat_with(move || Row { changed, a: a.next(), b: b.next() })
        .take_while(|row| row.a.is_some() || row.b.is_some())
}
