//! Text and colours as a page writes them. Users' text must stay text.

use serde_json::Value;

use crate::draw::scene::Fonts;
use crate::figure::markup::{self, Run};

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

/// What the figure's words say, with maths as its signs.
pub fn spoken(fonts: &Fonts, words: &str) -> String {
    let mut text = String::new();
    for run in markup::runs(words) {
        match run {
            Run::Words(plain) | Run::Variable(plain) => text += plain,
            Run::Maths(_) => text += &fonts.set(&run.to_markup(), 1.0).characters(),
        }
    }
    text
}
