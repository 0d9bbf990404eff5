//! Compares two files of which one or both are compressed. The findings are those of their contents.

use super::{context::Context, packaging};
use crate::explain::tally::{Class, Tally};
use crate::formats::member::Aspect;
use crate::formats::{method::Method, stream};
use crate::{both::both, sequence};
use moth_report::comparison::{Cause, Comparison};

/// An error says why the streams cannot be opened.
pub fn explain(
    context: &mut Context,
    files: [&[u8]; 2],
    methods: [Option<Method>; 2],
) -> Result<Comparison, Vec<String>> {
    let [for_a, for_b] = &mut context.allowances;
    // Compressed bytes take far longer than plain ones, so a second thread pays sooner.
    let unpacked = both(
        16 * files[0].len(),
        || stream::unpack(methods[0], files[0], for_a),
        || stream::unpack(methods[1], files[1], for_b),
    );
    let (a, b) = match unpacked {
        (Ok(a), Ok(b)) => (a, b),
        (a, b) => {
            let errors = [("A", a.err()), ("B", b.err())].into_iter();
            return Err(errors.filter_map(|(side, error)| Some(format!("{side}: {:#}", error?))).collect());
        }
    };
    let is_same = a.content == b.content;
    let mut found = if is_same { Comparison::default() } else { context.explain(&a.content, &b.content) };
    if found.container.is_empty() && !is_same {
        found.notes.push("offsets in changes are those of the unpacked bytes".to_owned());
    }
    if a.trailing != b.trailing {
        found.files.push(context.compare(["(bytes at the end)"; 2], a.trailing, b.trailing));
    }

    let mut settings = packaging::differences(&a.member, &b.member, methods[0] == methods[1]);
    let [old, new] = [files[0].len() - a.trailing.len(), files[1].len() - b.trailing.len()];
    if is_same && settings.is_empty() && files[0][..old] != files[1][..new] {
        settings.insert(
            Aspect::Compression,
            format!("the same content is packed in another way, in {old} and {new} bytes"),
        );
    }
    for (aspect, evidence) in settings {
        found.causes.push(match aspect {
            Aspect::Time => Cause { name: "timestamp".to_owned(), evidence: format!("in the gzip header, {evidence}") },
            _ => Cause { name: "compression".to_owned(), evidence },
        });
    }

    let name = methods[0].or(methods[1]).map_or("", Method::name);
    found.container =
        if found.container.is_empty() { name.to_owned() } else { format!("{} in {name}", found.container) };
    found.edits.clear();
    let class = if found.is_only_repacked() { Class::Table } else { Class::Changed };
    let (a_rest, b_rest) = sequence::without_common_ends(files[0], files[1]);
    let map = |(file, rest): (&[u8], std::ops::Range<usize>)| {
        let mut tally = Tally::new(file.len());
        tally.add(&(0..rest.start), Class::Equal);
        tally.add(&rest, class);
        tally.add(&(rest.end..file.len()), Class::Equal);
        tally.into_map([(Method::of(file).map_or("the file", Method::name), 0..file.len())].into_iter())
    };
    let inner_maps = std::mem::replace(&mut found.maps, files.into_iter().zip([a_rest, b_rest]).map(map).collect());
    if found.unpacked_maps.is_empty() {
        found.unpacked_maps = inner_maps;
    }
    Ok(found)
}
