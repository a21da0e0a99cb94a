//! Times every feature at a usual size and at ten times that, through the command and the library.
//!
//! `cargo bench` prints a Markdown table; `cargo bench -- huber` runs the matching rows only.

use std::fmt::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jplot::request::{Format, Source, Steps};
use jplot::{Figure, Fit, Progress, Request};

/// Arguments, what `N` in them counts, and its two values. `R-F.csv` is generated with R rows of
/// F features, and `classes-R-F.csv` with a two-valued target.
const COMMANDS: &[(&str, &str, [usize; 2])] = &[
    ("--steps N -o a.svg", "steps", [61, 610]),
    ("100-1.csv --steps N -o a.svg", "steps a side", [201, 636]),
    ("100-1.csv --steps N -o a.csv", "steps a side", [201, 636]),
    ("100-1.csv --dpi N -o a.png", "dpi", [200, 632]),
    ("100-1.csv --levels N -o a.pdf", "levels", [9, 90]),
    (
        "100-1.csv --show surface --steps N -o a.svg",
        "steps a side",
        [201, 636],
    ),
    (
        "100-1.csv --show surface --dpi N -o a.png",
        "dpi",
        [200, 632],
    ),
    (
        "N-1.csv --show fit,contour -o a.png",
        "rows",
        [1000, 10_000],
    ),
    ("--show fit,curve --mark MARKS -o a.png", "marks", [5, 50]),
    ("N-1.csv -o a.svg", "rows", [1_000_000, 10_000_000]),
    (
        "N-1.csv --steps 1001 -o a.svg",
        "rows",
        [100_000, 1_000_000],
    ),
    (
        "N-1.csv --loss absolute -o a.svg",
        "rows",
        [100_000, 1_000_000],
    ),
    (
        "N-2.csv --loss absolute --sweep x1,x2 -o a.svg",
        "rows",
        [100_000, 1_000_000],
    ),
    (
        "N-1.csv --loss huber -o a.svg",
        "rows",
        [100_000, 1_000_000],
    ),
    (
        "N-2.csv --loss huber --sweep x1,x2 -o a.svg",
        "rows",
        [100_000, 1_000_000],
    ),
    (
        "classes-N-1.csv --loss logistic -o a.svg",
        "rows",
        [2000, 20_000],
    ),
    (
        "classes-N-1.csv --loss sigmoid-squared -o a.svg",
        "rows",
        [2000, 20_000],
    ),
    (
        "N-2.csv --ridge 50 --lasso 50 --constraint -o a.svg",
        "rows",
        [10_000, 100_000],
    ),
    (
        "--function sin(3*a)*cos(2*b)+a^2/5 --range a=-3:3 --range b=-3:3 --steps N -o a.svg",
        "steps a side",
        [201, 636],
    ),
    ("cost 5000-N.csv", "features", [10, 100]),
    ("cost 5000-N.csv --lasso 500", "features", [10, 100]),
    ("cost 5000-N.csv --loss absolute", "features", [5, 50]),
    (
        "cost N-5.csv --loss absolute --ridge 5",
        "rows",
        [10_000, 100_000],
    ),
    (
        "cost 5000-N.csv --loss huber --lasso 5",
        "features",
        [5, 50],
    ),
    (
        "cost classes-5000-N.csv --loss logistic --ridge 5",
        "features",
        [5, 50],
    ),
    (
        "100-1.csv --descend auto --iterations N --show contour,history -o a.svg",
        "iterations",
        [100_000, 1_000_000],
    ),
    (
        "10000-1.csv --descend auto --batch-size 32 --iterations N -o a.svg",
        "iterations",
        [10_000, 100_000],
    ),
    (
        "100-1.csv --descend auto --iterations 999 --frames N -o a.gif",
        "frames",
        [60, 600],
    ),
    (
        "100-1.csv --descend auto --iterations 999 --show fit,contour --frames N -o a.gif",
        "frames",
        [60, 600],
    ),
    (
        "100-1.csv --descend auto --frames N -o step-{n}.png",
        "frames",
        [6, 60],
    ),
    ("build N.toml", "figures", [10, 100]),
];

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"))
        .unwrap_or_default();
    let folder = tempfile::tempdir().unwrap();
    println!("| Work | N counts | N | ms | N | ms |\n|---|---|--:|--:|--:|--:|");
    let row = |name: &str, counts: &str, sizes: [usize; 2], time: &dyn Fn(usize) -> f64| {
        if name.contains(&filter) {
            println!(
                "| `{name}` | {counts} | {} | {:.1} | {} | {:.1} |",
                sizes[0],
                time(sizes[0]),
                sizes[1],
                time(sizes[1])
            );
        }
    };
    for &(arguments, counts, sizes) in COMMANDS {
        row(arguments, counts, sizes, &|size| {
            time_command(folder.path(), arguments, size)
        });
    }
    let bowl = |steps: usize| {
        let mut request = Request {
            source: Source::closure(|p| (p[0] - 1.0).powi(2) + p[1].cosh()),
            ..Default::default()
        };
        request.sweep.ranges = ["-2:3", "-2:2"].map(|range| range.parse().unwrap()).into();
        request.sweep.steps = Some(Steps::new(steps, None).unwrap());
        request
    };
    row(
        "Figure::new, a closure",
        "steps a side",
        [201, 636],
        &|steps| median_ms(|| drop(Figure::new(&bowl(steps)).unwrap())),
    );
    for format in [Format::Png, Format::Svg, Format::Pdf] {
        row(
            &format!("Figure::bytes({format:?})"),
            "dpi",
            [200, 632],
            &|dpi| {
                let mut request = bowl(201);
                request.look.dpi = Some(dpi as f64);
                let figure = Figure::new(&request).unwrap();
                median_ms(|| drop(figure.bytes(format).unwrap()))
            },
        );
    }
    row("Fit::new", "rows", [100_000, 1_000_000], &|rows| {
        let name = format!("{rows}-1.csv");
        generate(folder.path(), &name);
        let request = Request {
            source: Source::File(folder.path().join(name)),
            ..Default::default()
        };
        median_ms(|| drop(Fit::new(&request, &[], &Progress::default()).unwrap()))
    });
}

fn time_command(folder: &Path, arguments: &str, size: usize) -> f64 {
    let marks: Vec<String> = (0..size.min(1000))
        .map(|mark| (mark as f64 / 20.0).to_string())
        .collect();
    let arguments = arguments
        .replace('N', &size.to_string())
        .replace("MARKS", &marks.join(","));
    arguments.split(' ').for_each(|word| generate(folder, word));
    median_ms(|| {
        let output = Command::new(env!("CARGO_BIN_EXE_jplot"))
            .current_dir(folder)
            .args(arguments.split(' '))
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    })
}

/// The median of three to fifteen runs, as a second allows.
fn median_ms(work: impl Fn()) -> f64 {
    let (began, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || times.len() < 15 && began.elapsed() < Duration::from_secs(1) {
        let start = Instant::now();
        work();
        times.push(start.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}

/// Writes the input that `name` describes, if it describes one. The numbers are new on every run.
fn generate(folder: &Path, name: &str) {
    let sizes: Vec<usize> = name
        .split(['-', '.'])
        .filter_map(|part| part.parse().ok())
        .collect();
    let text = match sizes[..] {
        _ if folder.join(name).exists() => return,
        [rows, features] if name.ends_with(".csv") => {
            table(rows, features, name.starts_with("classes"))
        }
        [figures] if name.ends_with(".toml") => (0..figures)
            .map(|index| {
                format!("[[figure]]\nexample = 'rents'\nridge = {index}\noutput = '{index}.png'\n")
            })
            .collect(),
        _ => return,
    };
    std::fs::write(folder.join(name), text).unwrap();
}

fn table(rows: usize, features: usize, classes: bool) -> String {
    let mut text = (1..=features)
        .map(|index| format!("x{index},"))
        .collect::<String>()
        + "y\n";
    for _ in 0..rows {
        let mut y = (1.0 / fastrand::f64().max(1e-9) - 1.0).ln();
        for index in 1..=features {
            let x = 6.0 * fastrand::f64() - 1.0;
            y += (x - 1.5) / index as f64;
            write!(text, "{x:.5},").unwrap();
        }
        if classes {
            writeln!(text, "{}", u8::from(y > 0.0))
        } else {
            writeln!(text, "{y:.5}")
        }
        .unwrap();
    }
    text
}
