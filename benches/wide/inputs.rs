//! Inputs that are made when a command names them. The numbers are new on every run.

use std::fmt::Write;
use std::path::Path;

/// Writes the input that `name` describes, if it describes one:
///
/// - `R-F.csv` has R rows of F features, and `classes-R-F.csv` a two-valued target;
/// - `decay-R.csv` has R rows of a noisy exponential;
/// - `grid-S.csv` is a landscape of S points a side;
/// - `N.toml` is a manifest of N figures.
pub fn generate(folder: &Path, name: &str) {
    let path = folder.join(name);
    if path.exists() {
        return;
    }
    let Some((stem, extension)) = name.rsplit_once('.') else {
        return;
    };
    let kind = stem.split('-').next().unwrap_or_default();
    let sizes: Vec<usize> = stem
        .split('-')
        .filter_map(|part| part.parse().ok())
        .collect();
    let text = match (kind, &sizes[..], extension) {
        ("decay", &[rows], "csv") => decay(rows),
        ("grid", &[side], "csv") => landscape(side),
        (_, &[rows, features], "csv") => table(rows, features, kind == "classes"),
        (_, &[figures], "toml") => manifest(figures),
        _ => return,
    };
    std::fs::write(path, text).unwrap();
}

/// Logistic noise, whose tails give the robust losses something to do.
fn noise() -> f64 {
    (1.0 / fastrand::f64().max(f64::EPSILON) - 1.0).ln()
}

fn table(rows: usize, features: usize, has_classes: bool) -> String {
    let mut text: String = (1..=features).map(|index| format!("x{index},")).collect();
    text += "y\n";
    for _ in 0..rows {
        let mut y = noise();
        for index in 1..=features {
            let x = 6.0 * fastrand::f64() - 1.0;
            y += (x - 1.5) / index as f64;
            write!(text, "{x:.5},").unwrap();
        }
        if has_classes {
            writeln!(text, "{}", u8::from(y > 0.0)).unwrap();
        } else {
            writeln!(text, "{y:.5}").unwrap();
        }
    }
    text
}

pub fn decayed(x: f64) -> f64 {
    3.0 * (-0.7 * x).exp() + 0.05 * noise()
}

fn decay(rows: usize) -> String {
    let mut text = "x,y\n".to_owned();
    for _ in 0..rows {
        let x = 6.0 * fastrand::f64();
        writeln!(text, "{x:.5},{:.5}", decayed(x)).unwrap();
    }
    text
}

fn landscape(side: usize) -> String {
    let mut text = "a,b,loss\n".to_owned();
    let phase = fastrand::f64();
    for point in 0..side * side {
        let [a, b] =
            [point / side, point % side].map(|index| 4.0 * index as f64 / side as f64 - 2.0);
        writeln!(
            text,
            "{a},{b},{:.6}",
            a * a + b * b + (3.0 * a + phase).sin()
        )
        .unwrap();
    }
    text
}

fn manifest(figures: usize) -> String {
    let mut text = String::new();
    for index in 0..figures {
        writeln!(
            text,
            "[[figure]]\nexample = 'rents'\nridge = {index}\noutput = '{index}.png'"
        )
        .unwrap();
    }
    text
}
