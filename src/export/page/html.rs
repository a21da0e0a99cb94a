//! Text and colours as a page writes them. Users' text must stay text.

use kurbo::{Rect, Size};
use serde_json::Value;

use crate::draw::scene::{Fonts, Text};
use crate::export::svg;
use crate::figure::markup::{self, Run};
use crate::math::number::SUBSCRIPTS;

/// Maths is set at this size, at which its outline is written finely enough.
const MATHS_SIZE: f64 = 10.0;

/// For an element's content or a quoted attribute.
pub fn escaped(text: &str) -> String {
    let mut html = String::new();
    for character in text.chars() {
        match character {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            control if control.is_control() => html.push(' '),
            other => html.push(other),
        }
    }
    html
}

/// For a script, which would end at `</script>` even within a string.
pub fn literal(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// The figure's words as plain text. Maths is its sign if it is one, and otherwise its source without
/// the backslashes and braces, since "w^" for `\hat{w}` would mean something else.
pub fn plain(fonts: &Fonts, words: &str) -> String {
    let mut text = String::new();
    for run in markup::runs(words) {
        match run {
            Run::Words(plain) | Run::Variable(plain) => text += plain,
            Run::Maths(source) => {
                let signs = fonts.set(&run.to_markup(), 1.0).characters();
                if signs.chars().count() == 1 {
                    text += &signs;
                } else {
                    let parts = source
                        .split(['\\', '{', '}', ' '])
                        .filter(|it| !it.is_empty());
                    text += &parts.collect::<Vec<_>>().join(" ");
                }
            }
        }
    }
    text
}

/// The figure's words for a label: as text, with maths drawn as the figure has it.
pub fn typeset(fonts: &Fonts, words: &str) -> String {
    let mut html = String::new();
    for run in markup::runs(words) {
        match run {
            Run::Words(plain) => html += &escaped(plain),
            Run::Variable(name) => {
                let stem = name.trim_end_matches(SUBSCRIPTS);
                html += &format!("<i>{}</i>{}", escaped(stem), &name[stem.len()..]);
            }
            Run::Maths(_) => html += &maths(&fonts.set(&run.to_markup(), MATHS_SIZE)),
        }
    }
    html
}

fn maths(text: &Text) -> String {
    let Rect { x0, y0, y1, .. } = text.bounds;
    let Size { width, height } = text.size();
    let [across, tall, sunk] = [width, height, y1].map(|length| length / MATHS_SIZE);
    format!(
        "<svg viewBox=\"{x0:.1} {y0:.1} {width:.1} {height:.1}\" aria-hidden=\"true\" \
         style=\"width:{across:.2}em;height:{tall:.2}em;vertical-align:-{sunk:.2}em\">\
         <path d=\"{}\"/></svg>",
        svg::outline(text)
    )
}
