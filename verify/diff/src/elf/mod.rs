//! Reads an ELF file into an image. Nothing in a header is believed until it has been clipped to the file.

mod code_end;
mod functions;
mod go;
mod linkage;
mod loading;
mod names;
mod object;
mod references;
mod sections;
mod segments;
mod symbols;
mod veneers;
mod view;

use super::{arch, both::both, image::Image};
use goblin::elf::{Elf, header};
use goblin::error::Result;
use view::View;

/// Reads two files in such a way that their pieces can be compared.
pub fn load(files: [&[u8]; 2], chunk_size: usize) -> [Result<Image<'_>>; 2] {
    let fit = files.map(|bytes| names::fit_to_parse(bytes).unwrap_or(bytes.into()));
    let parsed = fit.each_ref().map(|fit| Elf::parse(fit));
    let readable = parsed.iter().zip(files).filter_map(|(elf, bytes)| Some((elf.as_ref().ok()?, bytes)));
    let view = View::of(&readable.collect::<Vec<_>>());
    let [a, b] = parsed;
    let load = |elf: Result<Elf>, bytes| elf.map(|elf| image(&elf, bytes, &view, chunk_size));
    both(files[0].len(), || load(a, files[0]), || load(b, files[1])).into()
}

fn image<'a>(elf: &Elf, bytes: &'a [u8], view: &View, chunk_size: usize) -> Image<'a> {
    let mut notes = Vec::new();
    let mut image = Image::with_sections(bytes, sections::read(elf, bytes, view.by_segments, &mut notes), chunk_size);
    image.notes = notes;
    image.segments = loading::segments(elf);
    image.section_flags = sections::flags(elf, bytes);
    image.machine = arch::of(elf);
    image.is_object = elf.is_object_file();
    image.fixed_addresses = elf.header.e_type != header::ET_DYN;
    let (mut extents, set_aside) = symbols::extents(elf, &image, view);
    image.labels.extend(set_aside.into_iter().rev().filter_map(|extent| Some((extent.range.start, extent.name?))));
    if elf.is_object_file() {
        object::relocate(elf, bytes, &mut image);
    }
    if let Some(machine) = image.machine {
        if !elf.is_object_file() {
            veneers::undo(machine, &mut image, &mut extents);
        }
        extents = functions::complete(elf, machine, &mut image, extents);
    } else {
        image.notes.push("its code is not x86-64, AArch64 or 64-bit RISC-V, and is compared as bytes".to_owned());
    }
    image.cut(extents);
    references::find(elf, &mut image);
    image.symbols = linkage::symbols(elf, &image);
    image
}
