//! Times every feature at a usual size and at ten times that, through the command and the library.
//!
//! `cargo bench` prints a Markdown table; `cargo bench -- huber` runs the matching rows only.

mod inputs;

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use jplot::request::{Columns, Format, Range, Source, Steps};
use jplot::{Figure, Fit, Progress, Request};

/// A line has what `N` counts, its two values, and the arguments.
const COMMANDS: &str = include_str!("commands.txt");
const LEAST_RUNS: usize = 3;
const MOST_RUNS: usize = 15;

/// Prints the rows whose names hold this text.
struct Table(String);

impl Table {
    fn row(
        &self,
        name: &str,
        counts: &str,
        sizes: [usize; 2],
        milliseconds: impl Fn(usize) -> f64,
    ) {
        if name.contains(&self.0) {
            let [usual, large] = sizes.map(|size| format!("{size} | {:.1}", milliseconds(size)));
            println!("| `{name}` | {counts} | {usual} | {large} |");
        }
    }
}

fn main() {
    let filter = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with("--"));
    let table = Table(filter.unwrap_or_default());
    println!("| Work | N counts | N | ms | N | ms |\n|---|---|--:|--:|--:|--:|");
    time_commands(&table);
    time_library(&table);
}

fn time_commands(table: &Table) {
    let folder = tempfile::tempdir().unwrap();
    for line in COMMANDS.lines() {
        let [counts, sizes, arguments] = line.split(" | ").collect::<Vec<_>>()[..] else {
            panic!("{line} does not have three parts");
        };
        let (usual, large) = sizes.split_once(' ').unwrap();
        let sizes = [usual, large].map(|size| size.parse().unwrap());
        table.row(arguments, counts, sizes, |size| {
            time_command(folder.path(), arguments, size)
        });
    }
}

fn time_command(folder: &Path, arguments: &str, size: usize) -> f64 {
    let marks: Vec<String> = (0..size.min(100))
        .map(|mark| (mark as f64 / 20.0).to_string())
        .collect();
    let arguments = arguments
        .replace('N', &size.to_string())
        .replace("MARKS", &marks.join(","));
    let mut command = Command::new(env!("CARGO_BIN_EXE_jplot"));
    command.current_dir(folder);
    for word in arguments.split(' ') {
        inputs::generate(folder, word);
        command.arg(word);
    }
    median_ms(|| {
        let output = command.output().unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    })
}

fn time_library(table: &Table) {
    table.row(
        "Figure::new, a closure",
        "steps a side",
        [201, 636],
        |steps| median_ms(|| drop(Figure::new(&closure(steps)).unwrap())),
    );
    table.row(
        "Figure::new, columns",
        "rows",
        [100_000, 1_000_000],
        |rows| {
            let request = decay(rows);
            median_ms(|| drop(Figure::new(&request).unwrap()))
        },
    );
    table.row("Fit::new, a typed model", "rows", [100, 1000], |rows| {
        let mut request = decay(rows);
        request.cost.model = Some("a*exp(-k*x)".to_owned());
        median_ms(|| drop(Fit::new(&request, &[], &Progress::default()).unwrap()))
    });
    for format in [Format::Png, Format::Svg, Format::Pdf, Format::Html] {
        table.row(
            &format!("Figure::bytes({format:?})"),
            "dpi",
            [200, 632],
            |dpi| {
                let mut request = decay(100);
                request.look.dpi = Some(dpi as f64);
                let figure = Figure::new(&request).unwrap();
                median_ms(|| drop(figure.bytes(format).unwrap()))
            },
        );
    }
}

fn closure(steps: usize) -> Request {
    let source = Source::closure(|p| (p[0] - 1.0).powi(2) + p[1].cosh());
    let mut request = Request {
        source,
        ..Request::default()
    };
    request.sweep.ranges = vec![Range::positional(-2.0..=3.0).unwrap(); 2];
    request.sweep.steps = Some(Steps::new(steps, None).unwrap());
    request
}

fn decay(rows: usize) -> Request {
    let xs: Vec<f64> = (0..rows).map(|_| 6.0 * fastrand::f64()).collect();
    let ys: Vec<f64> = xs.iter().map(|&x| inputs::decayed(x)).collect();
    let source = Source::Columns(Columns::new().numbers("x", xs).numbers("y", ys));
    Request {
        source,
        ..Request::default()
    }
}

/// The median of as many runs as a second allows.
fn median_ms(mut work: impl FnMut()) -> f64 {
    let began = Instant::now();
    let mut times = Vec::new();
    while times.len() < LEAST_RUNS
        || times.len() < MOST_RUNS && began.elapsed() < Duration::from_secs(1)
    {
        let start = Instant::now();
        work();
        times.push(start.elapsed());
    }
    times.sort();
    times[times.len() / 2].as_secs_f64() * 1e3
}
