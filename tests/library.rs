//! The public API, used from outside the crate.

use jplot::ndarray::array;
use jplot::request::{
    Columns, Fix, Format, Loss, Mark, Output, Range, Rate, Source, Steps, Theta, Values,
};
use jplot::{Error, Field, Figure, Fit, MinimumKind, Progress, Request};

fn of(columns: Columns) -> Request {
    Request {
        source: Source::Columns(columns),
        ..Request::default()
    }
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64]) {
    let is_near = |(a, b): (&f64, &f64)| (a - b).abs() <= 1e-8;
    assert!(
        found.len() == expected.len() && found.iter().zip(expected).all(is_near),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn slices_and_arrays_give_the_same_fit() -> jplot::Result<()> {
    let slices = Columns::new()
        .numbers("size", [1.0, 2.0, f64::NAN, 4.0])
        .numbers("price", [2.0, 5.0, 1.0, 7.0]);
    let array = array![[1.0, 2.0], [2.0, 5.0], [4.0, 7.0]];
    for columns in [
        slices,
        Columns::from_array(&["size", "price"], array.view())?,
    ] {
        let report = Figure::new(&of(columns))?.report();
        assert_near(
            &report.costs[0].minimum.as_ref().unwrap().theta,
            &[1.0, 11.0 / 7.0],
        );
        assert_eq!(report.data.unwrap().features, ["size"]);
    }
    Ok(())
}

#[test]
fn a_request_is_built_without_parsing() -> jplot::Result<()> {
    let mut request = Request::default();
    request.sweep.ranges = vec![Range::new("theta1", 0.0..=2.0)?];
    request.sweep.steps = Some(Steps::new(3, None)?);
    request.sweep.fixed = vec![Fix::at("theta0", 1.0)?];
    request.sweep.marks = vec![Mark::at([0.0])?];
    request.descent.rates = vec![Rate::Given(0.2)];
    request.descent.start = Some(Values::new([2.0])?);
    let figure = Figure::new(&request)?;

    // J = Σ(1 + θx − x)² / 6 over x = 1, 2, 3.
    assert_near(
        &figure.grid().unwrap().costs().row(0).to_vec(),
        &[5.0 / 6.0, 0.5, 29.0 / 6.0],
    );
    assert_eq!(figure.minimum().unwrap().kind, MinimumKind::Constrained);
    assert_near(
        &figure.report().costs[0].descents[0].theta,
        &[1.0, 4.0 / 7.0],
    );
    assert!(format!("{figure:?}").starts_with("Figure"));
    Ok(())
}

#[test]
fn a_fit_needs_no_figure() -> jplot::Result<()> {
    let mut request = Request::default();
    request.cost.losses = vec![Loss::Absolute];
    let fit = Fit::new(
        &request,
        &[Theta::Listed(Values::new([0.0, 2.0])?)],
        &Progress::default(),
    )?;
    assert_eq!(fit.report().costs[0].marks[0].cost, 2.0);
    Ok(())
}

#[test]
fn an_error_says_which_option_is_at_fault() {
    let mut request = Request::default();
    request.sweep.fixed = vec![Fix::best("height")];
    let error = Figure::new(&request).unwrap_err();
    assert!(matches!(error, Error::Usage(_)));
    assert_eq!(error.field(), Some(Field::Fix));
    assert!(Range::positional(1.0..=0.0).is_err() && Values::new([f64::NAN]).is_err());
}

#[test]
fn saving_writes_the_bytes_of_each_format() -> jplot::Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let figure = Figure::new(&Request::default())?;
    for (name, format) in [("new/a.svg", Format::Svg), ("a.csv", Format::Csv)] {
        let path = folder.path().join(name);
        assert_eq!(figure.save(&[Output::new(&path)?])?, [path.as_path()]);
        assert_eq!(std::fs::read(path).unwrap(), figure.bytes(format)?);
    }
    Ok(())
}

#[test]
fn what_paints_a_figure_never_reads_the_analysis() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut paths = vec![
        source.join("draw"),
        source.join("export"),
        source.join("figure/spec"),
    ];
    let mut files = 0;
    while let Some(path) = paths.pop() {
        if path.file_stem().is_some_and(|stem| stem == "tests") {
            continue;
        } else if let Ok(entries) = path.read_dir() {
            paths.extend(entries.map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for module in ["analysis::", "crate::cost", "figure::resolve"] {
            assert!(!code.contains(module), "{} reads {module}", path.display());
        }
        files += 1;
    }
    assert!(files > 50);
}
