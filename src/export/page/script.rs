//! The script's modules, joined into one.
//!
//! They share one scope, so their top-level names must differ. Imports take one line each, and
//! comments whole lines, since those lines are dropped. Strings hold no escaped or nested quotes of their own kind.

use crate::request::Panel;

macro_rules! sources {
    ($($file:literal),+) => {
        &[$(include_str!(concat!("../../../page/src/", $file))),+]
    };
}

/// Each comes after those that it imports.
const SHARED: &[&str] = sources!(
    "numbers.js",
    "geometry.js",
    "cost.js",
    "optimizers.js",
    "walker.js",
    "divergence.js",
    "run.js",
    "handle.js",
    "lesson.js",
    "sheet.js",
    "paths.js",
    "panel.js",
    "layout.js",
    "stage.js",
    "field.js",
    "controls.js",
    "slides.js",
    "main.js"
);

const STYLE: &[&str] = sources!("page.css");

/// The class that brings a panel to life.
pub fn class_of(panel: Panel) -> &'static str {
    modules_of(panel).0
}

fn modules_of(panel: Panel) -> (&'static str, &'static [&'static str]) {
    match panel {
        Panel::Fit => ("FitPanel", sources!("fit.js")),
        Panel::History => ("HistoryPanel", sources!("history.js")),
        Panel::Surface => (
            "SurfacePanel",
            sources!(
                "camera.js",
                "facets.js",
                "mesh.js",
                "surface-axes.js",
                "surface-items.js",
                "surface.js"
            ),
        ),
        _ => ("SweepPanel", sources!("sweep.js")),
    }
}

/// What these panels need.
pub fn code(panels: &[Panel]) -> String {
    let mut modules = SHARED.to_vec();
    for &panel in panels {
        for module in modules_of(panel).1 {
            if !modules.contains(module) {
                modules.push(module);
            }
        }
    }
    without_spaces(&joined(&modules))
}

/// Drops the spaces and line breaks that stand beside punctuation, outside strings.
fn without_spaces(code: &str) -> String {
    // Not `+`, `-` or `/`, two of which would mean something else together.
    const PUNCTUATION: &str = "=,;:?(){}[]<>*&|";
    let mut short = String::new();
    let mut open_quote = None;
    let mut characters = code.chars().peekable();
    while let Some(character) = characters.next() {
        match (open_quote, character) {
            (None, '"' | '`') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            (None, ' ' | '\n') => {
                let mut neighbours = short
                    .chars()
                    .next_back()
                    .into_iter()
                    .chain(characters.peek().copied());
                if neighbours.any(|it| PUNCTUATION.contains(it)) {
                    continue;
                }
            }
            _ => {}
        }
        short.push(character);
    }
    short + "\n"
}

pub fn style() -> String {
    joined(STYLE)
}

fn joined(sources: &[&str]) -> String {
    const DROPPED: [&str; 5] = ["//", "/*", "* ", "*/", "import "];
    let mut code = String::new();
    for line in sources.iter().flat_map(|source| source.lines()) {
        let line = line.trim();
        let is_cast = line.starts_with("/*") && !line.ends_with("*/") && line.contains("*/");
        if is_cast || !(line.is_empty() || DROPPED.iter().any(|start| line.starts_with(start))) {
            code += line.strip_prefix("export ").unwrap_or(line);
            code.push('\n');
        }
    }
    code
}
