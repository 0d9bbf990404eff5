//! A changed region: what lies between two settled matches of two partners. Narrows it to what differs, and lists that.

use super::listing;
use crate::image::{Image, Piece};
use crate::items::{Form, Item};
use crate::matching::address_map::extent;
use crate::{sequence, text};
use moth_report::comparison::{Hunk, Line, Row};
use std::ops::Range;

pub struct Region<'a> {
    pub parts: [Part<'a>; 2],
    /// How many settled instructions to show before and after it.
    pub context: [usize; 2],
}

/// One file's part of a region.
pub struct Part<'a> {
    pub image: &'a Image<'a>,
    pub piece: &'a Piece,
    pub all: &'a [Item],
    /// The indexes between the two matches.
    pub gap: Range<usize>,
    /// The items in the gap that have no match elsewhere either.
    pub items: Vec<&'a Item>,
}

impl Part<'_> {
    fn span(&self) -> Range<usize> {
        match (self.items.first(), self.items.last()) {
            (Some(first), Some(last)) => first.range.start..last.range.end,
            _ => self.with_padding().start..self.with_padding().start,
        }
    }

    /// Everything between the two matches.
    fn with_padding(&self) -> Range<usize> {
        let start = self.all[..self.gap.start].last().map_or(self.piece.start(), |item| item.range.end);
        let end = self.all.get(self.gap.end).map_or(self.piece.spans[0].end, |item| item.range.start);
        Some(start..end).filter(|range| start <= end && self.piece.holds(range)).unwrap_or(start..start)
    }

    /// Whether the items are one run of bytes in which nothing is surely an address.
    fn is_plain(&self) -> bool {
        let is_plain = |item: &&Item| item.form != Form::Layout && item.references().all(|reference| reference.guessed);
        self.items.len() == self.gap.len()
            && (self.items.is_empty() || extent(self.piece, &self.items).is_some())
            && self.items.iter().all(is_plain)
    }

    /// Whether the items say more as strings and addresses than as bytes.
    fn is_readable(&self) -> bool {
        let is_text = |item: &&Item| text::as_text(&self.image.bytes[item.range.clone()]).is_some();
        self.items.iter().all(|item| is_text(item) || item.references().next().is_some())
    }

    fn instructions(&self, span: &Range<usize>) -> impl Iterator<Item = Line> {
        let ranges = match self.piece.holds(span) {
            true => vec![span.clone()],
            false => self.items.iter().map(|item| item.range.clone()).collect(),
        };
        ranges.into_iter().flat_map(|range| listing::instructions(self.image, range))
    }
}

impl Region<'_> {
    pub fn is_code(&self) -> bool {
        self.parts[0].image.role(self.parts[0].piece).is_code()
    }

    /// The bytes of each file that differ. There are none if the same bytes were merely cut into other items.
    pub fn difference(&self) -> Option<[Range<usize>; 2]> {
        let [old, new] = &self.parts;
        let (x, y) = (old.span(), new.span());
        // Items of equal shapes are here because of what they refer to, whatever their bytes.
        let redirected = old.items.iter().map(|item| item.shape).eq(new.items.iter().map(|item| item.shape));
        let [x_relocations, y_relocations] = [(old, &x), (new, &y)]
            .map(|(part, span)| part.image.relocations_in(span).iter().map(move |it| it.key(span.start)));
        if redirected || x_relocations.ne(y_relocations) || !old.is_plain() || !new.is_plain() {
            return (!old.items.is_empty() || !new.items.is_empty()).then_some([x, y]);
        }
        let (x_rest, y_rest) = sequence::without_common_ends(&old.image.bytes[x.clone()], &new.image.bytes[y.clone()]);
        let narrowed = [x.start + x_rest.start..x.start + x_rest.end, y.start + y_rest.start..y.start + y_rest.end];
        (!x_rest.is_empty() || !y_rest.is_empty()).then(|| if self.is_code() { [x, y] } else { narrowed })
    }

    /// Lists the `difference` in at most `limit` rows.
    pub fn hunk(&self, [mut x, mut y]: [Range<usize>; 2], limit: usize) -> Hunk {
        let [old, new] = &self.parts;
        let mut length = old.items.len().max(new.items.len());
        let rows: Vec<Row> = if self.is_code() {
            // Code that was patched out shows beside the no-ops that replaced it.
            let (old_padded, new_padded) = (old.with_padding(), new.with_padding());
            if (x.is_empty() || y.is_empty()) && old_padded.len() == new_padded.len() && !old.piece.is_remainder {
                (x, y) = (old_padded, new_padded);
            }
            length += self.context[0] + self.context[1];
            let before = self.context_rows(|gap| gap.start - self.context[0]..gap.start);
            let after = self.context_rows(|gap| gap.end..gap.end + self.context[1]);
            let changed = listing::rows(old.instructions(&x), new.instructions(&y), true);
            before.chain(changed).chain(after).take(limit).collect()
        } else if old.is_plain() && new.is_plain() && !(old.is_readable() && new.is_readable()) {
            length = x.len().max(y.len()).div_ceil(listing::ROW_BYTES);
            let (a, b) = (listing::dump(old.image, x.clone()), listing::dump(new.image, y.clone()));
            listing::rows(a, b, true).take(limit).collect()
        } else {
            let [a, b] = [old, new].map(|part| part.items.iter().flat_map(|item| listing::data(part.image, item)));
            listing::rows(a, b, true).take(limit).collect()
        };
        let user = |part: &Part, span: &Range<usize>| listing::user(part.image, span.clone().next()?);
        let note = self
            .changed_relocation(&x, &y)
            .or_else(|| user(new, &y).or_else(|| user(old, &x)).map(|user| format!("used by {user}")));
        let label = |part: &Part, span: &Range<usize>| listing::inner_label(part.image, part.piece, span.start);
        let note = note
            .or_else(|| label(old, &x).or_else(|| label(new, &y)).map(|name| format!("in {name}")))
            .unwrap_or_default();
        let rows_omitted = if rows.len() == limit { length.saturating_sub(limit) } else { 0 };
        Hunk { a: Some(x.into()), b: Some(y.into()), note, rows, rows_omitted }
    }

    /// The rows do not show relocations, so where nothing else differs they would look the same.
    fn changed_relocation(&self, x: &Range<usize>, y: &Range<usize>) -> Option<String> {
        let [a, b] = self.parts.each_ref().map(|part| part.image);
        let mut pairs = a.relocations_in(x).iter().zip(b.relocations_in(y));
        let (old, new) = pairs.find(|(old, new)| old.key(x.start) != new.key(y.start))?;
        let [old, new] = [old, new].map(listing::relocation);
        (x.len() == y.len() && old != new).then(|| format!("relocation {old} became {new}"))
    }

    fn context_rows(&self, beside: impl Fn(&Range<usize>) -> Range<usize>) -> impl Iterator<Item = Row> {
        let [a, b] = self.parts.each_ref().map(|part| {
            part.all[beside(&part.gap)].iter().flat_map(|item| listing::instructions(part.image, item.range.clone()))
        });
        listing::rows(a, b, false)
    }
}
