//! The script's modules, joined into one.
//!
//! They share one scope, so their top-level names must differ. Imports take one line each, and
//! comments whole lines, since those lines are all that is dropped.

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
    joined(&modules)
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
