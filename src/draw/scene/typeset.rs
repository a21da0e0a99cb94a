//! Sets markup as lines of glyphs, and wraps them.

use std::ops::Range;

use kurbo::{Point, Shape as _, Vec2};
use unicode_bidi::{Level, ParagraphBidiInfo};
use unicode_linebreak::linebreaks;

use super::face::{Style, Typeface};
use super::fonts::Fonts;
use super::maths;
use super::text::{PlacedGlyph, Text};
use crate::figure::markup::{self, Run};
use crate::math::number::{SUBSCRIPTS, SUPERSCRIPTS, digit_among};

/// The clear space on each side of a variable's ink, in ems.
const VARIABLE_MARGIN: f64 = 0.03;
/// TeX's size for a script, and its shifts below the baseline, in ems.
const SCRIPT_SIZE: f64 = 0.7;
const SUBSCRIPT_DROP: f64 = 0.16;
const SUPERSCRIPT_DROP: f64 = -0.39;

#[derive(Clone, Copy, PartialEq)]
enum Position {
    Baseline,
    Subscript,
    Superscript,
}

/// Characters that are shaped together: part of a word, in one typeface.
struct Item {
    typeface: Typeface,
    position: Position,
    is_space: bool,
    characters: String,
}

impl Fonts {
    /// A newline starts another line.
    pub fn set(&self, markup: &str, size: f64) -> Text {
        let mask = markup::masked(markup);
        let lines = paragraphs(&mask).map(|line| self.set_line(&markup[line], size));
        Text::stacked(lines, size)
    }

    /// Wrapped to `width` in at most `most_lines`, and shortened with an ellipsis beyond that.
    pub fn wrap(&self, markup: &str, size: f64, width: f64, most_lines: usize) -> Text {
        let mask = markup::masked(markup);
        let mut lines = Vec::new();
        for paragraph in paragraphs(&mask) {
            let mut start = paragraph.start;
            while lines.len() < most_lines {
                let is_last = lines.len() + 1 == most_lines;
                let end = if is_last {
                    markup.len()
                } else {
                    let rest = start..paragraph.end;
                    start + self.line_length(&markup[rest.clone()], &mask[rest], size, width)
                };
                let line = self.set_line(markup[start..end].trim_end(), size);
                lines.push(self.shortened(line, size, width));
                start = end;
                if start >= paragraph.end {
                    break;
                }
            }
        }
        Text::stacked(lines, size)
    }

    /// The bytes up to the last break that keeps a line within `width`, or else to the first.
    fn line_length(&self, markup: &str, mask: &str, size: f64, width: f64) -> usize {
        let fits = |end: usize| self.set_line(markup[..end].trim_end(), size).bounds.x1 <= width;
        if fits(markup.len()) {
            return markup.len();
        }
        let mut breaks = linebreaks(mask)
            .map(|(end, _)| end)
            .filter(|&end| !splits_a_point(&mask[..end]));
        let first = breaks.next().unwrap_or(markup.len());
        breaks.take_while(|&end| fits(end)).last().unwrap_or(first)
    }

    fn shortened(&self, mut line: Text, size: f64, width: f64) -> Text {
        if line.bounds.x1 <= width {
            return line;
        }
        let ellipsis = self.set_line("…", size);
        let room = width - ellipsis.bounds.x1;
        line.glyphs.retain(|placed| placed.ink().x1 <= room);
        line.rules
            .retain(|rule| rule.outline.bounding_box().x1 <= room);
        let ends = line.glyphs.iter().map(|placed| placed.ink().x1);
        line.bounds.x1 = ends.fold(0.0, f64::max);
        let kept = line.glyphs.iter().map(|placed| placed.cluster.end).max();
        line.characters.truncate(kept.unwrap_or(0));
        line.append(ellipsis);
        line
    }

    fn set_line(&self, markup: &str, size: f64) -> Text {
        let mut line = Text::empty_line(size);
        for (range, level) in visual_runs(markup) {
            for run in markup::runs(&markup[range]) {
                line.append(match run {
                    Run::Words(words) => self.set_words(words, Style::Upright, level, size),
                    Run::Variable(name) => self.set_variable(name, size),
                    // Typed maths is checked with its request.
                    Run::Maths(source) => maths::set(self, source, size).unwrap_or_default(),
                });
            }
        }
        line
    }

    /// Italics overhang their advance, so room is made for their ink.
    fn set_variable(&self, name: &str, size: f64) -> Text {
        let letters = self.set_words(name, Style::Italic, Level::ltr(), size);
        let inks = letters.glyphs.iter().map(PlacedGlyph::ink);
        let ink = inks.reduce(|a, b| a.union(b)).unwrap_or_default();
        let margin = VARIABLE_MARGIN * size;
        let indent = (margin - ink.x0).max(0.0);
        let mut text = Text::empty_line(size);
        text.absorb(letters, Vec2::new(indent, 0.0));
        text.bounds.x1 = text.bounds.x1.max(indent + ink.x1 + margin);
        text
    }

    fn set_words(&self, words: &str, style: Style, level: Level, size: f64) -> Text {
        let mut items = self.items(words, style);
        if level.is_rtl() {
            items.reverse();
        }
        let mut text = Text::empty_line(size);
        for item in items {
            let (share, drop) = match item.position {
                Position::Baseline => (1.0, 0.0),
                Position::Subscript => (SCRIPT_SIZE, SUBSCRIPT_DROP),
                Position::Superscript => (SCRIPT_SIZE, SUPERSCRIPT_DROP),
            };
            let em = size * share * item.typeface.scale();
            let earlier = text.characters.len();
            text.characters += &item.characters;
            let glyphs = self.shape(item.typeface, &item.characters, level.is_rtl());
            for shaped in glyphs.iter() {
                text.glyphs.push(PlacedGlyph {
                    glyph: shaped.glyph.clone(),
                    origin: Point::new(text.bounds.x1, drop * size) + shaped.offset * em,
                    size: em,
                    color: None,
                    cluster: earlier + shaped.cluster.start..earlier + shaped.cluster.end,
                });
                text.bounds.x1 += shaped.advance * em;
            }
        }
        text
    }

    fn items(&self, words: &str, style: Style) -> Vec<Item> {
        // Few fonts have every raised and lowered digit, so only the bundled sans uses its own.
        let has_scripts = self.primary() == Typeface::Sans(Style::Upright);
        let mut items: Vec<Item> = Vec::new();
        for written in words.chars() {
            let (character, position) = match unscripted(written) {
                Some(unscripted) if !has_scripts => unscripted,
                _ if written.is_control() => (' ', Position::Baseline),
                _ => (written, Position::Baseline),
            };
            let is_space = character.is_whitespace();
            let typeface = if is_space {
                // The shaper makes any kind of space from a font's ordinary one.
                self.choose(Style::Upright, ' ')
            } else if character.is_alphabetic() {
                self.choose(style, character)
            } else {
                self.choose(Style::Upright, character)
            };
            // A joiner or accent that no font lists is shaped with its letter.
            let typeface = typeface
                .or(items.last().map(|item| item.typeface))
                .unwrap_or(self.primary());
            match items.last_mut() {
                Some(item)
                    if item.typeface == typeface
                        && item.position == position
                        && item.is_space == is_space =>
                {
                    item.characters.push(character);
                }
                _ => items.push(Item {
                    typeface,
                    position,
                    is_space,
                    characters: character.into(),
                }),
            }
        }
        items
    }
}

/// Whether a line would end among the coordinates of a point, as in "J(0.6, ".
fn splits_a_point(line: &str) -> bool {
    let last_item = line.trim_end().strip_suffix([',', ';']);
    last_item.is_some_and(|it| it.ends_with(|last: char| last.is_ascii_digit()))
        && line.rfind('(') > line.rfind(')')
}

/// The bytes between newlines.
fn paragraphs(mask: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    mask.split('\n').map(move |paragraph| {
        let range = start..start + paragraph.len();
        start = range.end + 1;
        range
    })
}

/// The stretches of a line that run one way, from left to right.
fn visual_runs(markup: &str) -> Vec<(Range<usize>, Level)> {
    let mask = markup::masked(markup);
    let paragraph = ParagraphBidiInfo::new(&mask, None);
    if !paragraph.has_rtl() {
        return vec![(0..markup.len(), Level::ltr())];
    }
    let (levels, runs) = paragraph.visual_runs(0..markup.len());
    runs.into_iter()
        .map(|run| (run.clone(), levels[run.start]))
        .collect()
}

/// The ordinary character for a raised or lowered one.
fn unscripted(character: char) -> Option<(char, Position)> {
    if character == '⁻' {
        Some(('−', Position::Superscript))
    } else if let Some(digit) = digit_among(SUPERSCRIPTS, character) {
        Some((digit, Position::Superscript))
    } else {
        digit_among(SUBSCRIPTS, character).map(|digit| (digit, Position::Subscript))
    }
}
