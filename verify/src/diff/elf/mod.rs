//! Reads an ELF file into an image. Nothing in a header is believed until it has been clipped to the file.

mod code_end;
mod functions;
mod go;
mod machine;
mod object;
mod references;
mod sections;
mod segments;
mod symbols;

use super::image::Image;
use anyhow::Result;
use goblin::elf::{Elf, header};
use machine::is_x86_64;

pub fn load(bytes: &[u8], chunk_size: usize) -> Result<Image<'_>> {
    let elf = Elf::parse(bytes)?;
    let mut notes = Vec::new();
    let mut image = Image::with_sections(bytes, sections::read(&elf, bytes, &mut notes), chunk_size);
    image.notes = notes;
    image.fixed_addresses = elf.header.e_type != header::ET_DYN;
    let mut extents = symbols::extents(&elf, &image);
    if is_x86_64(&elf) {
        if elf.is_object_file() {
            object::relocate(&elf, &mut image);
        }
        extents = functions::complete(&elf, &image, extents);
    } else {
        image.notes.push("its code is not x86-64, and is compared as bytes".to_owned());
    }
    image.cut(extents);
    references::find(&elf, &mut image);
    Ok(image)
}
