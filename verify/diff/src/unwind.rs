//! Reads the unwind table: which code each entry describes, and what it tells an unwinder to do there.

use crate::bytes::{number, relative};
use crate::image::{Image, Role, Table};
use gimli::{BaseAddresses, CallFrameInstruction, CallFrameInstructionIter, CieOrFde, EhFrame};
use gimli::{EndianSlice, FrameDescriptionEntry, LittleEndian, Pointer, Reader, UnwindSection, Vendor};
use std::ops::Range;

// Any number of entries may share these two, so only so many bytes of them are read.
const LONGEST_COMMON_ENTRY: usize = 256;
const LONGEST_CALL_SITES: usize = 4096;

type Bytes<'a> = EndianSlice<'a, LittleEndian>;

pub struct Entry<'a> {
    table: EhFrame<Bytes<'a>>,
    table_address: u64,
    fields: FrameDescriptionEntry<Bytes<'a>>,
}

/// All that an entry says, but for addresses.
#[derive(PartialEq)]
pub struct Rules<'a> {
    size: u64,
    factors: (u64, i64),
    return_register: u16,
    is_signal_frame: bool,
    /// Each with the expression that it holds. There are none if one does not parse.
    instructions: Option<Vec<(CallFrameInstruction<usize>, &'a [u8])>>,
    /// Where an exception from each call lands.
    call_sites: Option<&'a [u8]>,
    is_in_index: bool,
}

/// The entries up to the first that does not parse.
pub fn entries<'a>(image: &'a Image) -> impl Iterator<Item = Entry<'a>> {
    let mut all = Vec::new();
    for section in image.sections_with(Role::Table(Table::Unwind)) {
        let mut table = EhFrame::new(&image.bytes[section.range.clone()], LittleEndian);
        table.set_vendor(Vendor::AArch64); // It only adds an instruction.
        let table_address = section.address.unwrap_or(0);
        let bases = BaseAddresses::default().set_eh_frame(table_address);
        let mut entries = table.entries(&bases);
        while let Ok(Some(entry)) = entries.next() {
            if let CieOrFde::Fde(partial) = entry
                && let Ok(fields) = partial.parse(EhFrame::cie_from_offset)
            {
                all.push(Entry { table, table_address, fields });
            }
        }
    }
    all.into_iter()
}

impl Entry<'_> {
    pub fn function(&self, image: &Image) -> Option<Range<usize>> {
        let start = image.position_of(self.fields.initial_address())?;
        Some(start..start.saturating_add(self.fields.len() as usize))
    }

    /// The address of the routine that decides what is caught, or of a pointer to it.
    pub fn personality(&self) -> Option<u64> {
        self.fields.personality().map(Pointer::pointer)
    }

    pub fn rules<'a>(&'a self, image: &'a Image) -> Rules<'a> {
        let common = self.fields.cie();
        Rules {
            size: self.fields.len(),
            factors: (common.code_alignment_factor(), common.data_alignment_factor()),
            return_register: common.return_address_register().0,
            is_signal_frame: common.is_signal_trampoline(),
            instructions: self.instructions(),
            call_sites: self.call_sites(image),
            is_in_index: self.indexed_entry(image)
                == Some(self.table_address.wrapping_add(self.fields.offset() as u64)),
        }
    }

    fn instructions(&self) -> Option<Vec<(CallFrameInstruction<usize>, &[u8])>> {
        use CallFrameInstruction::{DefCfaExpression, Expression, Nop, ValExpression};
        let bases = BaseAddresses::default().set_eh_frame(self.table_address);
        let common = Some(self.fields.cie()).filter(|common| common.entry_len() <= LONGEST_COMMON_ENTRY)?;
        let lists: [CallFrameInstructionIter<Bytes>; 2] =
            [common.instructions(&self.table, &bases), self.fields.instructions(&self.table, &bases)];
        let mut all = Vec::new();
        for mut list in lists {
            while let Some(mut instruction) = list.next().ok()? {
                let bytes = match &mut instruction {
                    Nop => continue,
                    DefCfaExpression { expression }
                    | Expression { expression, .. }
                    | ValExpression { expression, .. } => {
                        let bytes = expression.get(&self.table).ok()?.0.slice();
                        expression.offset = 0;
                        bytes
                    }
                    _ => &[],
                };
                all.push((instruction, bytes));
            }
        }
        Some(all)
    }

    fn call_sites<'a>(&self, image: &'a Image) -> Option<&'a [u8]> {
        const OMITTED: u8 = 0xff;
        let start = image.position_of(self.fields.lsda()?.pointer())?;
        let mut rest = Bytes::new(image.bytes.get(start..)?, LittleEndian);
        // Before them stand a base for landing pads, which compilers omit, the offset of the types, and an encoding.
        rest.read_u8().ok().filter(|&base| base == OMITTED)?;
        if rest.read_u8().ok()? != OMITTED {
            rest.read_uleb128().ok()?;
        }
        rest.read_u8().ok()?;
        let size = rest.read_uleb128().ok()? as usize;
        rest.slice().get(..size.min(LONGEST_CALL_SITES))
    }

    /// The address of the entry that an unwinder finds when it looks this function up.
    fn indexed_entry(&self, image: &Image) -> Option<u64> {
        let section = image.section_named(".eh_frame_hdr")?;
        let (address, index) = (section.address?, image.bytes.get(section.range.clone())?);
        // After three words of header, each row holds two distances from the index: to a function, and to its entry.
        let rows = index.get(12..)?.as_chunks::<8>().0.get(..number(index, 8, 4) as usize)?;
        let after = rows.partition_point(|row| relative(row, 0, address) <= self.fields.initial_address());
        Some(relative(rows[..after].last()?, 4, address))
    }
}
