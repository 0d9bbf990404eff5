//! Cuts x86-64 code into instructions.

use super::item::{Form, Item, Reference};
use crate::diff::image::Image;
use iced_x86::{ConstantOffsets, Decoder, DecoderOptions, Instruction, Mnemonic, OpKind};
use std::ops::Range;

const RELOCATION_SIZE: u64 = 24;

pub struct Decoded {
    pub range: Range<usize>,
    pub instruction: Instruction,
    pub is_padding: bool,
    fields: ConstantOffsets,
}

impl Decoded {
    pub fn immediate(&self) -> Option<u64> {
        (0..self.instruction.op_count()).find_map(|operand| self.instruction.try_immediate(operand).ok())
    }
}

/// Decodes a span from its start. A byte that starts no instruction stands alone.
pub fn decode<'a>(image: &'a Image, span: Range<usize>) -> impl Iterator<Item = Decoded> + 'a {
    let (bytes, base) = (&image.bytes[span.clone()], image.address_of(span.start).unwrap_or(0));
    let mut decoder = Decoder::new(64, bytes, DecoderOptions::NONE);
    let (mut at, mut reachable) = (0, true);
    std::iter::from_fn(move || {
        let rest = bytes.get(at..).filter(|rest| !rest.is_empty())?;
        decoder.set_position(at).ok()?;
        decoder.set_ip(base.wrapping_add(at as u64));
        let instruction = decoder.decode();
        let is_zero_fill = rest[0] == 0 && (!reachable || at == 0 && rest.iter().take(4).all(|&byte| byte == 0));
        let size = if is_zero_fill || instruction.is_invalid() { 1 } else { instruction.len() };
        let is_padding = is_zero_fill
            || match instruction.mnemonic() {
                // A long no-op has room for a payload, so only one with no displacement is padding.
                Mnemonic::Nop => instruction.memory_displacement64() == 0,
                Mnemonic::Int3 => !reachable || at == 0 || rest.get(1) == Some(&0xcc),
                _ => false,
            };
        let ends_flow = matches!(instruction.mnemonic(), Mnemonic::Ret | Mnemonic::Jmp | Mnemonic::Ud2 | Mnemonic::Hlt);
        reachable = !ends_flow && (!is_padding || reachable && instruction.mnemonic() == Mnemonic::Nop);
        at += size;
        let range = span.start + at - size..span.start + at;
        Some(Decoded { range, instruction, is_padding, fields: decoder.get_constant_offsets(&instruction) })
    })
}

pub fn cut(image: &Image, span: Range<usize>, is_stub: bool, items: &mut Vec<Item>) {
    items.extend(
        decode(image, span).filter(|decoded| !decoded.is_padding).map(|decoded| item(image, &decoded, is_stub)),
    );
}

pub fn item(image: &Image, decoded: &Decoded, is_stub: bool) -> Item {
    let (instruction, fields, range) = (&decoded.instruction, &decoded.fields, decoded.range.clone());
    if instruction.is_invalid() || instruction.len() != range.len() {
        return Item::exact(image, range);
    }
    let certain = |target, followed| Some(Reference { target, guessed: false, followed });
    let guess = |target, size| {
        (size >= 4 && image.may_be_address(target)).then_some(Reference { target, guessed: true, followed: false })
    };
    let in_memory = match instruction.is_ip_rel_memory_operand() {
        true => certain(instruction.ip_rel_memory_address(), instruction.mnemonic() != Mnemonic::Lea),
        false => guess(instruction.memory_displacement64(), fields.displacement_size()),
    };
    let immediate = decoded.immediate();
    let in_immediate = if instruction.op0_kind() == OpKind::NearBranch64 {
        certain(instruction.near_branch_target(), true)
    } else if is_stub && instruction.mnemonic() == Mnemonic::Push {
        // A stub pushes the index of the relocation that names its function.
        let table = image.section_named(".rela.plt");
        let entry = table.and_then(|table| table.address).zip(immediate);
        entry.and_then(|(table, index)| certain(table.wrapping_add(index.wrapping_mul(RELOCATION_SIZE)), true))
    } else {
        immediate.and_then(|value| guess(value, fields.immediate_size()))
    };

    let references = [in_memory, in_immediate];
    if in_memory.is_none() && in_immediate.is_none() {
        return Item::exact(image, range);
    }
    // A jump grows from 2 bytes to 5 or 6 when its target moves away, and is still the same jump.
    let is_plain_jump = matches!(
        image.bytes[range.clone()],
        [0xeb | 0x70..=0x7f, _] | [0xe9, _, _, _, _] | [0x0f, 0x80..=0x8f, _, _, _, _]
    );
    if is_plain_jump {
        return Item::masked(range, Form::Addresses, instruction.mnemonic() as u32, references);
    }
    let mut kept = [0; 16];
    kept[..range.len()].copy_from_slice(&image.bytes[range.clone()]);
    kept[15] = range.len() as u8;
    if in_memory.is_some() {
        kept[fields.displacement_offset()..][..fields.displacement_size()].fill(0);
    }
    if in_immediate.is_some() {
        kept[fields.immediate_offset()..][..fields.immediate_size()].fill(0);
    }
    Item::masked(range, Form::Addresses, u128::from_le_bytes(kept), references)
}
