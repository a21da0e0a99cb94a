//! Italics and maths inside a `String`, so that phrases are joined like any other text.
//!
//! The marks are Unicode noncharacters. Text from outside enters through [`literal`] or [`typed`],
//! which remove them, so a column's name is never maths whatever it holds.

const VARIABLE: char = '\u{fdd0}';
const MATHS: char = '\u{fdd1}';
const END: char = '\u{fdd2}';
const MARKS: [char; 3] = [VARIABLE, MATHS, END];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Run<'a> {
    Words(&'a str),
    /// Its letters are italic, and its digits upright.
    Variable(&'a str),
    /// LaTeX.
    Maths(&'a str),
}

impl Run<'_> {
    pub fn to_markup(self) -> String {
        match self {
            Self::Words(words) => words.to_owned(),
            Self::Variable(name) => variable(name),
            Self::Maths(source) => maths(source),
        }
    }
}

pub fn variable(name: &str) -> String {
    format!("{VARIABLE}{}{END}", literal(name))
}

pub fn maths(source: &str) -> String {
    if is_letter(source) {
        // It looks the same, and spares starting the maths engine.
        variable(source)
    } else {
        format!("{MATHS}{}{END}", source.replace(MARKS, ""))
    }
}

/// One line of words, exactly as they are.
pub fn literal(text: &str) -> String {
    text.replace(MARKS, "").replace(char::is_control, " ")
}

/// Whether this is one letter of an alphabet that has italics.
pub fn is_letter(text: &str) -> bool {
    let mut characters = text.chars();
    let is_cased = |letter: char| letter.is_lowercase() || letter.is_uppercase();
    characters.next().is_some_and(is_cased) && characters.next().is_none()
}

/// Text as a user types it, with maths between `$…$` and `\$` for a dollar sign.
pub fn typed(text: &str) -> String {
    let text = text.replace(MARKS, "");
    let dollars: Vec<usize> = text
        .match_indices('$')
        .map(|(at, _)| at)
        .filter(|&at| !text[..at].ends_with('\\'))
        .collect();
    let mut markup = String::new();
    let mut done = 0;
    for &[open, close] in dollars.array_windows() {
        let inside = &text[open + 1..close];
        if open >= done && is_maths(inside, &text[close + 1..]) {
            markup += &text[done..open].replace("\\$", "$");
            markup += &maths(inside);
            done = close + 1;
        }
    }
    markup + &text[done..].replace("\\$", "$")
}

/// Pandoc's rule: maths has no space just inside its dollars, and no digit just after them.
/// So "(US$) and (CA$)" is money, while " \alpha " is maths however it is spaced.
fn is_maths(inside: &str, after: &str) -> bool {
    let is_tight = inside.trim() == inside && !after.starts_with(|c: char| c.is_ascii_digit());
    let may_open = !inside.is_empty() && !inside.starts_with([')', ']', ',']);
    inside.contains(['\\', '^', '_']) || is_tight && may_open
}

pub fn runs(mut markup: &str) -> impl Iterator<Item = Run<'_>> {
    std::iter::from_fn(move || {
        let first = markup.chars().next()?;
        if first != VARIABLE && first != MATHS {
            let end = markup.find([VARIABLE, MATHS]).unwrap_or(markup.len());
            let words;
            (words, markup) = markup.split_at(end);
            return Some(Run::Words(words));
        }
        let opened = &markup[first.len_utf8()..];
        let inside;
        (inside, markup) = opened.split_once(END).unwrap_or((opened, ""));
        Some(if first == VARIABLE {
            Run::Variable(inside)
        } else {
            Run::Maths(inside)
        })
    })
}

/// The source of each formula in text as a user types it.
pub fn maths_in(text: &str) -> Vec<String> {
    let mut sources = Vec::new();
    for run in runs(&typed(text)) {
        if let Run::Maths(source) | Run::Variable(source) = run {
            sources.push(source.to_owned());
        }
    }
    sources
}

/// For a screen reader or a file's properties: no italics, and maths as its source.
pub fn plain(markup: &str) -> String {
    let mut text = String::new();
    for run in runs(markup) {
        match run {
            Run::Words(words) | Run::Variable(words) => text += words,
            Run::Maths(source) => text += &format!("${source}$"),
        }
    }
    text
}

/// The same length in bytes, with each variable and formula as one long Latin word, which
/// Unicode's algorithms neither break nor reverse.
pub fn masked(markup: &str) -> String {
    let mut mask = String::with_capacity(markup.len());
    for run in runs(markup) {
        match run {
            Run::Words(words) => mask += words,
            Run::Variable(inside) | Run::Maths(inside) => {
                let length = inside.len() + 2 * END.len_utf8();
                mask += &"x".repeat(length.min(markup.len() - mask.len()));
            }
        }
    }
    mask
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn money_is_not_maths() {
        for text in ["from $5 to $10", "price (US$) and cost (CA$)", "in $", "$$"] {
            assert_eq!(typed(text), text);
        }
        let markup = typed(r"\$1 for $J$ and $\hat y$");
        let expected = [
            Run::Words("$1 for "),
            Run::Variable("J"),
            Run::Words(" and "),
            Run::Maths(r"\hat y"),
        ];
        assert_eq!(runs(&markup).collect::<Vec<_>>(), expected);
        assert_eq!(masked(&markup).len(), markup.len());
    }

    #[test]
    fn a_literal_holds_no_maths() {
        let name = format!("$a_b$ {}", maths(r"\frac{"));
        let markup = literal(&name);
        let expected = [Run::Words(r"$a_b$ \frac{")];
        assert_eq!(runs(&markup).collect::<Vec<_>>(), expected);
    }
}
