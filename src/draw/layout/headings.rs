//! Which words stand over the whole figure, and which over each panel.

use super::arrangement::Span;
use super::{Heading, Outline};

/// The figure's heading and each panel's, with nothing said twice.
pub fn share_out(
    outlines: &[Outline],
    spans: &[Span],
    typed: Option<String>,
) -> (Heading, Vec<Heading>) {
    let mut headings: Vec<Heading> = Vec::new();
    for outline in outlines {
        headings.push(outline.heading.clone());
    }
    let mut figure = Heading::default();
    if headings
        .iter()
        .all(|other| other.title == headings[0].title)
    {
        figure.title = headings[0].title.clone();
    }
    figure.notes = headings[0].notes.clone();
    for heading in &headings {
        figure.notes.retain(|note| heading.notes.contains(note));
    }
    for heading in &mut headings {
        heading.notes.retain(|note| !figure.notes.contains(note));
        if figure.title.is_some() {
            heading.title = None;
        }
    }
    drop_repeats(&mut headings, outlines, spans);

    if let Some(typed) = typed {
        if typed.is_empty() {
            for (heading, outline) in headings.iter_mut().zip(outlines) {
                // Without its name, a panel could not be told from those of the other costs.
                let name = heading.title.take().filter(|_| outline.is_named);
                heading.notes.splice(..0, name);
            }
        }
        figure.title = Some(typed).filter(|title| !title.is_empty());
    }
    if let [only] = &mut headings[..] {
        // A lone panel's heading is centred on its plot, not on the page.
        *only = std::mem::take(&mut figure);
    }
    (figure, headings)
}

/// A heading that panels share stays with the largest or else the first.
/// One that names a cost goes only where the panel above has said it.
fn drop_repeats(headings: &mut [Heading], outlines: &[Outline], spans: &[Span]) {
    let mut order: Vec<usize> = (0..headings.len()).collect();
    order.sort_by_key(|&index| {
        std::cmp::Reverse(spans[index].rows.len() * spans[index].columns.len())
    });
    for (rank, &index) in order.iter().enumerate() {
        for &earlier in &order[..rank] {
            let said = &outlines[earlier].heading;
            let is_covered =
                !outlines[index].is_named || spans[earlier].columns == spans[index].columns;
            if is_covered && said.title == outlines[index].heading.title {
                headings[index].title = None;
                headings[index]
                    .notes
                    .retain(|note| !said.notes.contains(note));
            }
        }
    }
}
