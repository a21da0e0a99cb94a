//! Text that has been set: glyphs in their places, and the box around them.

use std::ops::Range;
use std::sync::Arc;

use kurbo::{Affine, BezPath, Point, Rect, Size, Vec2};

use super::face::Glyph;
use crate::request::srgb::Color;

/// A line's box, in ems above and below the baseline. Digits are centred in it.
const ASCENT: f64 = 0.87;
const DESCENT: f64 = 0.21;
const LEADING: f64 = 0.14;

#[derive(Clone, Debug)]
pub struct PlacedGlyph {
    pub glyph: Arc<Glyph>,
    pub origin: Point,
    pub size: f64,
    /// From `\textcolor`.
    pub color: Option<Color>,
    /// The bytes of its text's characters that it stands for.
    pub cluster: Range<usize>,
}

impl PlacedGlyph {
    /// From the glyph's ems to the text's coordinates.
    pub fn transform(&self) -> Affine {
        Affine::translate(self.origin.to_vec2()) * Affine::scale(self.size)
    }

    pub(super) fn ink(&self) -> Rect {
        self.transform().transform_rect_bbox(self.glyph.bounds)
    }
}

/// A fraction bar, a radical or the like.
#[derive(Clone, Debug)]
pub struct Rule {
    pub outline: BezPath,
    pub color: Option<Color>,
}

/// One or more lines. The first baseline starts at the origin.
#[derive(Clone, Debug, Default)]
pub struct Text {
    pub glyphs: Vec<PlacedGlyph>,
    pub rules: Vec<Rule>,
    pub bounds: Rect,
    pub(super) characters: String,
}

impl Text {
    pub fn size(&self) -> Size {
        self.bounds.size()
    }

    /// What it says, line after line, with maths as the signs that were set.
    pub fn characters(&self) -> String {
        self.characters.clone()
    }

    /// Lines centred one below the other.
    pub fn stacked(lines: impl IntoIterator<Item = Self>, size: f64) -> Self {
        let mut lines = lines.into_iter();
        let mut block = lines.next().unwrap_or_default();
        for line in lines {
            let shift = Vec2::new(
                block.bounds.center().x - line.bounds.center().x,
                block.bounds.y1 + LEADING * size - line.bounds.y0,
            );
            block.absorb(line, shift);
        }
        block
    }

    pub(super) fn empty_line(size: f64) -> Self {
        Self {
            bounds: Rect::new(0.0, -ASCENT * size, 0.0, DESCENT * size),
            ..Self::default()
        }
    }

    /// Continues the line.
    pub(super) fn append(&mut self, other: Self) {
        self.absorb(other, Vec2::new(self.bounds.x1, 0.0));
    }

    pub(super) fn absorb(&mut self, other: Self, shift: Vec2) {
        let earlier = self.characters.len();
        self.characters += &other.characters;
        for mut placed in other.glyphs {
            placed.origin += shift;
            placed.cluster = earlier + placed.cluster.start..earlier + placed.cluster.end;
            self.glyphs.push(placed);
        }
        for mut rule in other.rules {
            rule.outline.apply_affine(Affine::translate(shift));
            self.rules.push(rule);
        }
        self.bounds = self.bounds.union(other.bounds + shift);
    }
}
