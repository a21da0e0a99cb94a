//! Text, as it is set.

use std::path::Path;

use super::face::Style;
use super::{Color, Fonts, Text, Typeface};
use crate::figure::markup::{maths, typed, variable};
use crate::request::Family;

const SIZE: f64 = 10.0;

fn own_font() -> Fonts {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/fonts/JplotRoman.ttf");
    Fonts::open(Family::Sans, Some(&path)).unwrap()
}

fn typefaces(text: &Text) -> Vec<Typeface> {
    let glyphs = text.glyphs.iter();
    glyphs.map(|placed| placed.glyph.typeface).collect()
}

fn line_count(text: &Text) -> usize {
    let lines = text
        .glyphs
        .chunk_by(|a, b| b.origin.y - a.origin.y < SIZE / 2.0);
    lines.count()
}

#[test]
fn a_variable_is_italic_like_typed_maths_and_its_digits_are_upright() {
    let fonts = Fonts::default();
    let expected = [Style::Italic, Style::Upright].map(Typeface::Sans);
    assert_eq!(typefaces(&fonts.set(&variable("θ₁"), SIZE)), expected);
    assert_eq!(typefaces(&fonts.set(&maths(r"\theta_1"), SIZE)), expected);
}

#[test]
fn an_italic_keeps_clear_of_its_neighbours() {
    for fonts in [Fonts::default(), own_font()] {
        let text = fonts.set(&typed("|$J$|$f$|"), SIZE);
        for [left, right] in text.glyphs.array_windows() {
            assert!(left.ink().x1 < right.ink().x0);
        }
    }
}

#[test]
fn every_font_is_kerned() {
    for fonts in [Fonts::default(), own_font()] {
        let width = |text: &str| fonts.set(text, SIZE).size().width;
        assert!(width("AV") < width("A") + width("V") - 0.01 * SIZE);
    }
}

#[test]
fn a_users_font_keeps_bold_and_italic_maths() {
    let fonts = own_font();
    let [upright, bold, italic] =
        [r"\mathrm{l}", r"\mathbf{l}", r"{l}"].map(|source| fonts.set(&maths(source), SIZE));
    assert_eq!(typefaces(&upright), [Typeface::Own]);
    assert!(bold.glyphs.len() > 1 && bold.size().width > upright.size().width);
    assert!(italic.glyphs[0].ink().x1 > upright.glyphs[0].ink().x1);
    assert_eq!(bold.characters(), "l");
}

#[test]
fn serif_needs_no_sans_for_any_bundled_script() {
    let fonts = Fonts::open(Family::Serif, None).unwrap();
    let markup =
        typed(r"Größe, función, цена, τιμή: −1.5×10⁻⁹ ∞ … $θ$₉ $\sum \mathbf{w}^2 \text{é}$");
    let text = fonts.set(&markup, SIZE);
    for typeface in typefaces(&text) {
        assert!(matches!(typeface, Typeface::Roman | Typeface::Katex(_)));
    }
    assert!(fonts.missing().is_empty());
}

#[test]
fn textcolor_colours_its_letters_and_bars_alone() {
    let text = Fonts::default().set(&maths(r"a\textcolor{#0000ff}{\frac{b}{c}}"), SIZE);
    let blue = Some(Color::hex(0x0000ff));
    let colors: Vec<_> = text.glyphs.iter().map(|placed| placed.color).collect();
    assert_eq!(colors, [None, blue, blue]);
    assert_eq!(text.rules[0].color, blue);
}

#[test]
fn a_title_without_spaces_wraps_and_loses_nothing() {
    let (fonts, title) = (Fonts::default(), "损失函数随参数变化的曲线与最小值");
    let width = 0.6 * fonts.set(title, SIZE).size().width;
    let text = fonts.wrap(title, SIZE, width, 2);
    assert_eq!(line_count(&text), 2);
    assert_eq!(text.characters(), title);
    assert!(text.size().width <= width);
}

#[test]
fn wrapped_text_keeps_its_width_and_lines_and_breaks_no_formula() {
    let fonts = Fonts::default();
    let markup = typed("one two $a + b$ three\nfour, five six");
    for width in (30..160).step_by(7).map(f64::from) {
        for most_lines in 1..=8 {
            let text = fonts.wrap(&markup, SIZE, width, most_lines);
            let characters = text.characters();
            assert!(text.size().width <= width + 1e-9 && line_count(&text) <= most_lines);
            let is_whole = characters.replace(' ', "") == "onetwoa+bthreefour,fivesix";
            assert!(is_whole || characters.ends_with('…'), "{characters}");
        }
    }
}

#[test]
fn right_to_left_words_run_leftwards_around_their_numbers() {
    let text = Fonts::default().set("אב 12", SIZE);
    let characters = text.characters();
    let glyphs = text.glyphs.iter();
    let from_left: String = glyphs
        .map(|placed| &characters[placed.cluster.clone()])
        .collect();
    assert_eq!(from_left, "12 בא");
}
