//! Text set as glyphs, and measured.

use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};

use super::fonts::{Fonts, Glyph, Typeface};
use super::maths::{Span, spans};

/// A line's box, in ems above and below the baseline.
const ASCENT: f64 = 0.84;
const DESCENT: f64 = 0.24;
const LEADING: f64 = 0.14;

#[derive(Clone, Debug)]
pub struct PlacedGlyph {
    pub glyph: Arc<Glyph>,
    pub origin: Point,
    pub size: f64,
}

impl PlacedGlyph {
    /// From the glyph's ems to the text's coordinates.
    pub fn transform(&self) -> Affine {
        Affine::translate(self.origin.to_vec2()) * Affine::scale(self.size)
    }
}

/// One or more lines. The first baseline starts at the origin.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub glyphs: Vec<PlacedGlyph>,
    /// Fraction bars, radicals and the like.
    pub rules: BezPath,
    pub bounds: Rect,
}

/// Text as typed: `$` is only a dollar sign in the first, and opens maths in the second.
#[derive(Clone, Debug, PartialEq)]
pub enum Words {
    Plain(String),
    WithMaths(String),
}

impl Words {
    pub fn source(&self) -> &str {
        let (Self::Plain(text) | Self::WithMaths(text)) = self;
        text
    }
}

impl Text {
    pub fn size(&self) -> Size {
        self.bounds.size()
    }

    pub(super) fn empty_line(size: f64) -> Self {
        Self {
            bounds: Rect::new(0.0, -ASCENT * size, 0.0, DESCENT * size),
            ..Self::default()
        }
    }

    fn absorb(&mut self, other: &Self, shift: Vec2) {
        self.glyphs
            .extend(other.glyphs.iter().map(|placed| PlacedGlyph {
                origin: placed.origin + shift,
                ..placed.clone()
            }));
        self.rules.extend(Affine::translate(shift) * &other.rules);
        self.bounds = self.bounds.union(other.bounds + shift);
    }

    pub(super) fn append(&mut self, other: &Self) {
        self.absorb(other, Vec2::new(self.bounds.x1, 0.0));
    }

    /// Lines centred one below the other.
    pub fn stacked(lines: impl IntoIterator<Item = Self>, size: f64) -> Self {
        let stack = |mut block: Self, line: Self| {
            let shift = Vec2::new(
                block.bounds.center().x - line.bounds.center().x,
                block.bounds.y1 + LEADING * size - line.bounds.y0,
            );
            block.absorb(&line, shift);
            block
        };
        lines.into_iter().reduce(stack).unwrap_or_default()
    }

    /// The characters, for tests to find a label by.
    #[cfg(test)]
    pub fn characters(&self) -> String {
        self.glyphs
            .iter()
            .map(|placed| placed.glyph.character)
            .collect()
    }
}

impl Fonts {
    /// Plain text; a newline starts another line.
    pub fn set(&self, text: &str, size: f64) -> Text {
        Text::stacked(text.split('\n').map(|line| self.set_line(line, size)), size)
    }

    pub(super) fn set_line(&self, line: &str, size: f64) -> Text {
        let mut text = Text::empty_line(size);
        for character in line.chars() {
            let glyph = self.glyph(
                Typeface::Regular,
                if character.is_control() {
                    ' '
                } else {
                    character
                },
            );
            text.bounds.x1 += text
                .glyphs
                .last()
                .map_or(0.0, |last| self.kerning(&last.glyph, &glyph))
                * size;
            let origin = Point::new(text.bounds.x1, 0.0);
            text.bounds.x1 += glyph.advance * size;
            text.glyphs.push(PlacedGlyph {
                glyph,
                origin,
                size,
            });
        }
        text
    }

    /// Wrapped to `width` in at most `lines` lines, and shortened with an ellipsis beyond that.
    pub fn set_within(&self, words: &Words, size: f64, width: f64, lines: usize) -> Text {
        let mut wrapped = vec![Text::empty_line(size)];
        let space = self.set_line(" ", size);
        for word in self.set_words(words, size) {
            let count = wrapped.len();
            let line = &mut wrapped[count - 1];
            match word {
                None if count < lines => wrapped.push(Text::empty_line(size)),
                None => {}
                Some(word) if line.glyphs.is_empty() => line.append(&word),
                Some(word)
                    if count < lines
                        && line.bounds.x1 + space.bounds.x1 + word.bounds.x1 > width =>
                {
                    wrapped.push(word)
                }
                Some(word) => [&space, &word]
                    .into_iter()
                    .for_each(|piece| line.append(piece)),
            }
        }
        Text::stacked(
            wrapped
                .into_iter()
                .map(|line| self.shortened(line, size, width)),
            size,
        )
    }

    fn shortened(&self, mut line: Text, size: f64, width: f64) -> Text {
        if line.bounds.x1 > width {
            let ellipsis = self.set_line("…", size);
            let end = |placed: &PlacedGlyph| placed.origin.x + placed.glyph.advance * placed.size;
            line.glyphs
                .retain(|placed| end(placed) <= width - ellipsis.bounds.x1);
            line.bounds.x1 = line.glyphs.iter().map(end).fold(0.0, f64::max);
            line.rules = BezPath::new();
            line.append(&ellipsis);
        }
        line
    }

    /// The pieces between which a line may break; `None` is a break that was typed.
    fn set_words(&self, words: &Words, size: f64) -> Vec<Option<Text>> {
        let spans = match words {
            Words::Plain(text) => vec![Span::Text(text.clone())],
            Words::WithMaths(text) => spans(text),
        };
        let mut set = Vec::new();
        let mut word = Text::empty_line(size);
        for span in spans {
            match span {
                Span::Maths(source) => {
                    word.append(&self.set_maths(&source, size).unwrap_or_default())
                }
                Span::Text(text) => {
                    for piece in text.split_inclusive([' ', '\n']) {
                        word.append(&self.set_line(piece.trim_end_matches([' ', '\n']), size));
                        if piece.ends_with([' ', '\n']) {
                            set.push(Some(std::mem::replace(&mut word, Text::empty_line(size))));
                        }
                        set.extend(piece.ends_with('\n').then_some(None));
                    }
                }
            }
        }
        set.push(Some(word));
        set
    }
}
