//! `jplot build`.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use crate::scratch::Scratch;

const TWO_FIGURES: &str = r#"[defaults]
theme = "dark"

[[figure]]
steps = 31
output = "curve.svg"

[[figure]]
data = "table.csv"
theme = "print"
output = "map.svg"
"#;

fn course(manifest: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("course/figures.toml", manifest);
    scratch.write("course/table.csv", "a;b;y\n1;2;1,5\n2;1;3\n3;5;4\n4;3;7\n");
    scratch
}

#[test]
fn the_first_format_still_opens_whole() {
    let scratch = course(include_str!("first-format.toml"));
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook
        .add_worksheet()
        .write_row_matrix(0, 0, [[1, 2], [2, 5], [3, 5]])
        .unwrap();
    scratch.write("course/table.xlsx", workbook.save_to_buffer().unwrap());
    scratch.write(
        "course/font.ttf",
        include_bytes!("../../assets/fonts/FiraSans-Bold.ttf"),
    );
    scratch.write("course/run.csv", "0,0\n50,100\n");
    assert!(
        scratch
            .run("build course/figures.toml")
            .ends_with("8 written, 0 up to date\n")
    );

    scratch.run(
        "--theme dark --dpi 40 --range -0.5:2.5 --steps 61 --mark 0,0.5 --minimum off --samples on --cost-range 0.01:6 --log \
         --tangents --notation wb --title 'Cost $J(w)$' --xlabel -w --ylabel J --font-size 11.5 -o flags.svg",
    );
    assert!(scratch.read("flags.svg") == scratch.read("course/week1/curve.svg"));
}

#[test]
fn only_changed_files_are_stale_or_rewritten() {
    let scratch = course(TWO_FIGURES);
    assert!(
        scratch
            .refusal("build course/figures.toml --check", 1)
            .contains("missing")
    );
    scratch.run("build course/figures.toml");
    scratch.run("build course/figures.toml --check");
    scratch.write("course/table.csv", "1,2\n2,5\n3,5\n");
    let message = scratch.refusal("build course/figures.toml --check", 1);
    assert!(message.contains("map.svg") && !message.contains("curve.svg"));

    let modified = || {
        scratch
            .path("course/curve.svg")
            .metadata()
            .unwrap()
            .modified()
            .unwrap()
    };
    let before = modified();
    assert!(
        scratch
            .run("build course/figures.toml")
            .ends_with("1 written, 1 up to date\n")
    );
    assert_eq!(modified(), before);
}

#[test]
fn every_mistake_is_named_with_its_line() {
    let both = course(
        &TWO_FIGURES
            .replace("steps", "stepz")
            .replace("print", "paper"),
    )
    .refusal("build course/figures.toml", 1);
    assert!(
        both.contains("line 5: unknown key 'stepz': did you mean 'steps'?")
            && both.contains("line 10: invalid value 'paper'")
    );
    let cases = [
        ("map.svg", "./curve.svg", "line 8: output"),
        ("curve.svg", "table.csv", "line 4: output"),
        ("table.csv", "lost.csv", "line 9: cannot read"),
        ("= 31", "= ", "line 5"),
        ("steps = 31", "fix = 'size=1'", "line 5: --fix"),
        (
            "steps = 31",
            r#"title = "$\theta$""#,
            "line 5: 'title' must be in single quotes",
        ),
    ];
    for (old, new, expected) in cases {
        let message =
            course(&TWO_FIGURES.replace(old, new)).refusal("build course/figures.toml", 1);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_fault_that_shows_only_later_is_still_blamed_on_its_key() {
    for bad in [
        "size = '2x2'",
        "x = 'nothing'",
        "font = 'none.ttf'",
        "levels = '1,2'",
        "degree = 49",
        "mark = 1",
    ] {
        let manifest = format!("[[figure]]\nexample = 'rents'\noutput = 'a.svg'\n\n{bad}\n");
        let message = course(&manifest).refusal("build course/figures.toml", 1);
        assert!(message.contains("line 5"), "{message}");
    }
}

#[test]
fn a_line_break_is_kept_unless_it_was_latex() {
    let figure = |title: &str| course(&format!("[[figure]]\ntitle = {title}\noutput = 'a.svg'\n"));
    for eaten in [
        r#""$\nabla J$""#,
        r#""$a \neq b$""#,
        r#""$\\left(a\right)$""#,
    ] {
        assert!(
            figure(eaten)
                .refusal("build course/figures.toml", 1)
                .contains("single quotes"),
            "{eaten}"
        );
    }
    for meant in [
        r#""$J$\nand $x$""#,
        r#""from $5\nto $10""#,
        "'''$a +\nb$'''",
        r"'$\nabla J$'",
    ] {
        figure(meant).run("build course/figures.toml");
    }
}

#[test]
fn defaults_go_only_to_the_figures_that_can_use_them() {
    let scratch = course(
        "[defaults]\ndata = 'table.csv'\nloss = 'huber'\nview = '30,30'\niterations = 5\nrename = 'theta1=v'\nguess = 'k=1'\n\
         [[figure]]\nfunction = 'w^2'\nrange = 'w=-1:1'\noutput = 'alone.svg'\n\
         [[figure]]\nfunction = 'mean((w - y)^2)'\nrange = 'w=0:9'\nsteps = 2\noutput = 'rows.csv'\n\
         [[figure]]\nframes = 3\noutput = 'map.svg'\n",
    );
    let stderr = scratch.command("build course/figures.toml").unwrap().stderr;
    let warnings = String::from_utf8(stderr).unwrap();
    assert!(
        warnings.contains("line 18: --frames") && warnings.lines().count() == 1,
        "{warnings}"
    );
    // The mean of 1.5², 3², 4² and 7².
    assert!(
        scratch
            .read("course/rows.csv")
            .starts_with(b"w,cost\n0.0,19.0625\n")
    );
}

#[test]
fn a_list_of_numbers_is_one_start_on_a_map_and_several_on_a_curve() {
    let scratch = course(
        "[defaults]\ndescend = 0.1\nstart = [2, -1]\n\
         [[figure]]\nshow = 'contour'\noutput = 'map.svg'\n[[figure]]\noutput = 'curve.svg'\n",
    );
    scratch.run("build course/figures.toml");
    scratch.run("--descend 0.1 --start 2,-1 --show contour -o map.svg");
    scratch.run("--descend 0.1 --start 2 --start -1 -o curve.svg");
    for name in ["map.svg", "curve.svg"] {
        assert!(
            scratch.read(name) == scratch.read(&format!("course/{name}")),
            "{name}"
        );
    }
}

#[test]
fn a_figures_own_data_replaces_a_default_function() {
    let scratch = course(
        "[defaults]\nfunction = 'w^2'\n[[figure]]\nexample = 'lesson'\noutput = 'lesson.svg'\n",
    );
    scratch.run("build course/figures.toml");
    scratch.run("-o lesson.svg");
    assert!(scratch.read("lesson.svg") == scratch.read("course/lesson.svg"));
}

#[test]
fn a_table_stands_for_its_named_values() {
    let scratch = course(
        "[[figure]]\nfunction = { well = '(b - q)^2 + ln(a)^2' }\nfix = { q = [0.5, 1] }\n\
         range = { b = [-2, 2], a = [0.1, 10, 'log'] }\nbound = { b = [-1, inf] }\n\
         rename = { J = 'RSS' }\nsteps = 21\noutput = 'a.svg'\n",
    );
    scratch.run("build course/figures.toml");
    scratch.run(
        "--function 'well: (b - q)^2 + ln(a)^2' --fix q=0.5,1 --range b=-2:2 --range a=0.1:10:log \
         --bound b=-1: --rename J=RSS --steps 21 -o a.svg",
    );
    assert!(scratch.read("a.svg") == scratch.read("course/a.svg"));
    let message = course("[[figure]]\ntitle = { a = 'b' }\noutput = 'a.svg'\n")
        .refusal("build course/figures.toml", 1);
    assert!(
        message.contains("line 2: 'title' must be text"),
        "{message}"
    );
}

#[test]
fn the_reports_are_those_of_the_commands() {
    let scratch = course(TWO_FIGURES);
    let reports = scratch.run("build course/figures.toml --json");
    let reports: serde_json::Value = serde_json::from_str(&reports).unwrap();
    assert_eq!(reports[0]["costs"][0], scratch.result("--steps 31"));
    assert_eq!(reports[1]["costs"][0], scratch.result("course/table.csv"));
    let file = format!("course{}map.svg", std::path::MAIN_SEPARATOR);
    assert_eq!(reports[1]["files"][0], file);
}

#[test]
fn a_check_fails_while_earlier_frames_remain() {
    let figures = |steps: usize| {
        format!(
            "[[figure]]\ndescend = 0.01\niterations = {steps}\noutput = 'k/step-{{n}}.svg'\n\
             [[figure]]\noutput = 'k/step-9.svg'\n"
        )
    };
    let scratch = course(&figures(4));
    scratch.run("build course/figures.toml");
    scratch.write("course/figures.toml", figures(2));
    scratch.run("build course/figures.toml");
    for frame in ["step-3.svg", "step-4.svg"] {
        let message = scratch.refusal("build course/figures.toml --check", 1);
        assert!(message.contains(frame), "{message}");
        std::fs::remove_file(scratch.path(&format!("course/k/{frame}"))).unwrap();
    }
    scratch.run("build course/figures.toml --check");
}

#[test]
fn grids_on_the_same_points_are_compared() {
    let scratch = Scratch::new();
    scratch.write("left.csv", "w,cost\n0,1\n1,2\n2,5\n");
    scratch.write("b.csv", "w,cost\n0,7\n1,4\n2,3\n");
    scratch.write("c.csv", "w,cost\n0,7\n1,4\n3,3\n");
    let report = scratch.run("--grid left.csv --grid 'right: b.csv' --json -o a.svg");
    let report: serde_json::Value = serde_json::from_str(&report).unwrap();
    for (index, name, lowest) in [(0, "left", 1.0), (1, "right", 3.0)] {
        assert_eq!(report["costs"][index]["name"], name);
        assert_eq!(report["costs"][index]["grid_minimum"]["cost"], lowest);
    }
    let message = scratch.refusal("--grid b.csv --grid c.csv", 1);
    assert!(message.contains("same parameters and points"), "{message}");
    let message = scratch.refusal("--grid left.csv --grid b.csv -o b.csv", 2);
    assert!(message.contains("overwrite"), "{message}");
}

/// `jplot build --watch`, with the lines that it prints on either stream.
struct Watching(Child, Receiver<String>);

impl Watching {
    fn start(scratch: &Scratch) -> Self {
        let (reader, writer) = std::io::pipe().unwrap();
        let child = Command::new(env!("CARGO_BIN_EXE_jplot"))
            .current_dir(scratch.path(""))
            .args(["build", "course/figures.toml", "--watch"])
            .stdout(writer.try_clone().unwrap())
            .stderr(writer)
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            let mut printed = BufReader::new(reader).lines().map_while(Result::ok);
            printed.try_for_each(|line| sender.send(line))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn expect(&self, text: &str) {
        let next = || self.1.recv_timeout(Duration::from_secs(120));
        while !next().expect(text).contains(text) {}
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
fn watching_redraws_what_changed_and_survives_mistakes() {
    let scratch = course(TWO_FIGURES);
    let save = |name: &str, text: &str| {
        scratch.write("saved", text);
        // Windows refuses for the instant in which the file is being looked at, so editors retry.
        let rename = || std::fs::rename(scratch.path("saved"), scratch.path(name));
        assert!((0..10_000).any(|_| rename().is_ok()));
    };
    let watching = Watching::start(&scratch);
    watching.expect("2 written");

    // Were the curve drawn again, this would be replaced.
    scratch.write("course/curve.svg", "untouched");
    save("course/table.csv", "1,2\n2,5\n3,5\n");
    watching.expect("1 written, 1 up to date");
    save("course/figures.toml", &TWO_FIGURES[..40]);
    watching.expect("error: ");
    let moved = TWO_FIGURES.replace("table.csv", "new/data/table.csv");
    save("course/figures.toml", &format!("# Week 1\n{moved}"));
    watching.expect("cannot read");
    scratch.write("course/new/data/table.csv", "1,2\n2,1\n3,9\n");
    watching.expect("1 written, 1 up to date");
    assert_eq!(scratch.read("course/curve.svg"), b"untouched");

    save("course/figures.toml", &moved.replace("31", "21"));
    watching.expect("curve.svg");
    assert!(scratch.read("course/curve.svg").starts_with(b"<svg"));
}
