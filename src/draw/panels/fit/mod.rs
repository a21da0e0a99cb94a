//! The data, with the curve or boundary that each θ stands for.

mod descents;
mod fits;
mod hypothesis;
mod legend;
mod scatter;

use fits::ShownFit;
use hypothesis::Prediction;
use scatter::MOST_ROWS;
pub use scatter::{Plane, Scatter};

use crate::analysis::Study;
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::key::{Entry, Topic};
use crate::draw::placer::{Placer, SOLID};
use crate::draw::scene::Layer;
use crate::figure::spec::{Marker, Moment, Pen};
use crate::figure::wording::Wording;
use crate::request::{Interval, Scale};

/// Up to this many rows, this many fits have residual bars side by side, so far apart.
const FEW_BARS: usize = 8;
const MOST_BARRED: usize = 4;
const BAR_SPACING: f64 = 2.6;
/// Bars can be told apart while each row has this many units of the plot's width.
const WIDTH_A_BAR: f64 = 1.0;
/// The frame grows to hold a fit by at most so many spans of the data: at the rows, and between them.
const REACH_AT_ROWS: f64 = 2.0;
const REACH_BETWEEN_ROWS: f64 = 0.15;
const MARGIN: f64 = 0.06;

/// The title and the notes under it.
pub fn titles(words: &Wording, studies: &[&Study]) -> (String, Vec<String>) {
    let mut notes = words.fit_notes(studies);
    let Some(data) = studies[0].cost.scoring().map(|scoring| &scoring.data) else {
        return (words.cost_title(), notes);
    };
    let title = match Plane::of(data) {
        Plane::Curve => words.hypothesis_title(studies),
        Plane::Boundary => words.boundary_title(),
        Plane::Agreement => {
            notes.push(words.agreement_note());
            words.agreement_title()
        }
    };
    if data.rows() > MOST_ROWS {
        notes.push(words.sample_note(data.rows()));
    }
    (title, notes)
}

pub fn axes(canvas: &Canvas, studies: &[usize]) -> Axes {
    let scatter = scatter(canvas, studies);
    let [mut across, mut up] =
        [0, 1].map(|axis| Interval::around(scatter.points().map(|point| point[axis])));

    let mut thetas: Vec<(usize, Vec<f64>)> = Vec::new();
    for fit in fits::of(canvas, studies) {
        thetas.push((fit.study, fit.theta));
    }
    for &index in studies {
        let study = &canvas.analysis.studies[index];
        for descent in &study.descents {
            thetas.push((index, study.slice.theta(&descent.steps[0].point)));
        }
    }
    let hypotheses: Vec<Prediction> = thetas
        .iter()
        .filter_map(|(index, theta)| hypothesis(&scatter, &canvas.analysis.studies[*index], theta))
        .collect();
    if turns_about_origin(&scatter, &hypotheses) && across.padded(1.0, 1.0).contains(0.0) {
        [across, up] = [across, up].map(|axis| Interval::around([axis.from(), axis.to(), 0.0]));
    }
    let up = heights(&scatter, &hypotheses, across, up);

    let [x, y] = [across, up].map(|extent| extent.padded(MARGIN, MARGIN));
    let [x, y] = match scatter.plane {
        Plane::Curve => [input_axis(&scatter, 0, x), Axis::linear(y)],
        Plane::Boundary => [input_axis(&scatter, 0, x), input_axis(&scatter, 1, y)],
        Plane::Agreement => [x, y].map(Axis::linear),
    };
    Axes {
        x,
        y,
        titles: scatter.titles(&canvas.words),
        aspect: Aspect::Free,
    }
}

fn scatter(canvas: &Canvas, studies: &[usize]) -> Scatter {
    let scoring = canvas.analysis.studies[studies[0]].cost.scoring();
    Scatter::of(
        &scoring
            .expect("a fit panel is refused without a model")
            .data,
    )
}

fn hypothesis<'a>(
    scatter: &'a Scatter,
    study: &'a Study,
    theta: &'a [f64],
) -> Option<Prediction<'a>> {
    Some(Prediction {
        scatter,
        predictor: study.cost.predictor()?,
        theta,
        marker: Marker::Sample,
    })
}

/// Whether every curve passes through (0, 0), which is then worth showing.
fn turns_about_origin(scatter: &Scatter, hypotheses: &[Prediction]) -> bool {
    let mut curves = hypotheses.iter();
    scatter.plane == Plane::Curve
        && !hypotheses.is_empty()
        && curves.all(|curve| curve.predictor.predict(curve.theta, &[0.0]) == 0.0)
}

/// Holds the data, and the fits too as far as they do not dwarf it.
fn heights(
    scatter: &Scatter,
    hypotheses: &[Prediction],
    across: Interval,
    data: Interval,
) -> Interval {
    let far = data.padded(REACH_AT_ROWS, REACH_AT_ROWS);
    let near = data.padded(REACH_BETWEEN_ROWS, REACH_BETWEEN_ROWS);
    let mut heights = data.ends().to_vec();
    for hypothesis in hypotheses {
        let at_rows = hypothesis.predictions().map(|[_, height]| height);
        heights.extend(at_rows.filter(|&height| far.contains(height)));
        if scatter.plane == Plane::Curve {
            let between = hypothesis
                .samples(across)
                .into_iter()
                .map(|[_, height]| height);
            heights.extend(between.filter(|&height| near.contains(height)));
        }
    }
    Interval::around(heights)
}

/// An axis of dates has a calendar's ticks, unless scaling has made other numbers of them.
fn input_axis(scatter: &Scatter, input: usize, extent: Interval) -> Axis {
    match scatter.data.input_details[input].first_date {
        Some(origin) if scatter.data.input_scale() == Scale::None => Axis::calendar(extent, origin),
        Some(_) | None => Axis::linear(extent),
    }
}

pub fn draw(canvas: &mut Canvas, studies: &[usize], chart: &Chart) {
    let scatter = scatter(canvas, studies);
    let fits = fits::of(canvas, studies);
    let has_room_for_bars = scatter.plane != Plane::Boundary
        && scatter.data.rows() <= MOST_ROWS
        && scatter.rows.len() as f64 * WIDTH_A_BAR <= chart.area.width();
    let is_alone = studies.len() == 1 && canvas.analysis.studies[studies[0]].descents.is_empty();
    let barred = match fits.len() {
        _ if !has_room_for_bars || !is_alone => 0,
        count if scatter.rows.len() <= FEW_BARS => count.min(MOST_BARRED),
        count => count.min(1),
    };

    chart.draw_axes(canvas, scatter.plane != Plane::Boundary);
    let mut placer = Placer::within(chart.area);
    let radius = scatter.dot_radius(chart.area);
    for point in scatter.points() {
        placer.take_around(chart.place(point), radius);
    }
    for (rank, fit) in fits.iter().enumerate() {
        let shift = BAR_SPACING * (rank as f64 - (barred as f64 - 1.0) / 2.0);
        let extras = Extras {
            bar_shift: (rank < barred).then_some(shift),
            tints: studies.len() == 1 && fit.topic == Topic::Minimum(fit.study),
        };
        draw_fit(canvas, &scatter, chart, fit, extras, &mut placer);
    }
    for &index in studies {
        let lines = descents::draw(canvas, &scatter, chart, index, has_room_for_bars);
        placer.avoid(lines, SOLID);
    }

    let mut data = Layer::default();
    scatter.draw(&mut data, chart, canvas.palette);
    // A few points stand over the lines; a cloud would bury them.
    if scatter.is_cloud() || scatter.plane == Plane::Agreement {
        canvas.backdrop.extend(&data);
    } else {
        canvas.reveal(Moment::ALWAYS, data);
    }
    let entries = entries(canvas, &scatter, studies, fits);
    legend::draw(canvas, entries, &placer);
}

/// What is drawn with a fit besides its line.
struct Extras {
    /// How far to the right its residual bars stand, if it has any.
    bar_shift: Option<f64>,
    /// Whether the sides of its boundary are tinted.
    tints: bool,
}

fn draw_fit(
    canvas: &mut Canvas,
    scatter: &Scatter,
    chart: &Chart,
    fit: &ShownFit,
    extras: Extras,
    placer: &mut Placer,
) {
    let study = &canvas.analysis.studies[fit.study];
    let Some(hypothesis) = hypothesis(scatter, study, &fit.theta) else {
        return;
    };
    let hypothesis = Prediction {
        marker: fit.marker,
        ..hypothesis
    };
    let mut layer = Layer::default();
    if let Some(shift) = extras.bar_shift {
        let bars = hypothesis.draw_residuals(&mut layer, chart, bar_pen(scatter, fit), shift);
        placer.avoid(bars, SOLID);
    }
    placer.avoid(hypothesis.draw(&mut layer, chart, fit.pen), SOLID);
    canvas.reveal(fit.from, layer);
    match scatter.plane {
        Plane::Boundary if extras.tints => {
            hypothesis.tint_regions(&mut canvas.backdrop, chart, canvas.palette);
        }
        Plane::Boundary | Plane::Curve => {}
        Plane::Agreement => {
            for point in hypothesis.predictions() {
                placer.take_around(chart.place(point), scatter.dot_radius(chart.area));
            }
        }
    }
}

fn bar_pen(scatter: &Scatter, fit: &ShownFit) -> Pen {
    let width = if scatter.rows.len() <= FEW_BARS {
        1.4
    } else {
        0.8
    };
    Pen::solid(fit.pen.color.with_opacity(0.7), width)
}

/// The legend: the classes, the fits and the descents.
fn entries(
    canvas: &Canvas,
    scatter: &Scatter,
    studies: &[usize],
    fits: Vec<ShownFit>,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    if scatter.plane == Plane::Boundary {
        let names = canvas
            .words
            .class_names(&scatter.data)
            .into_iter()
            .flatten();
        for (class, (name, marker)) in names.zip([Marker::Negative, Marker::Positive]).enumerate() {
            let topic = Topic::Other(name.clone());
            entries.push(Entry::of_marker(
                topic,
                marker,
                canvas.palette.class(class),
                name,
            ));
        }
    }
    for fit in fits {
        // An entry has one marker, so these points cannot share the star's.
        let is_apart = scatter.plane == Plane::Agreement && fit.marker != Marker::Sample;
        let topic = if is_apart {
            Topic::Other(format!("fit {}", fit.study))
        } else {
            fit.topic
        };
        entries.extend(entry(
            scatter, topic, fit.pen, fit.marker, fit.names, fit.from,
        ));
    }
    for &index in studies {
        let study = &canvas.analysis.studies[index];
        for (number, descent) in study.descents.iter().enumerate() {
            let pen = canvas.path_pen(index, number, descents::WIDTH);
            let mut names = canvas
                .words
                .descent_entry(study, descent, studies.len() > 1);
            // The fullest name tells where it ends, which no earlier frame may. A curve or map says that itself.
            let mut from = Moment::Iteration(descent.iterations);
            if study.terrain.is_some() {
                names.reverse();
                from = Moment::START;
            }
            let topic = Topic::Path(index, number);
            entries.extend(entry(scatter, topic, pen, Marker::End, names, from));
        }
    }
    entries
}

fn entry(
    scatter: &Scatter,
    topic: Topic,
    pen: Pen,
    marker: Marker,
    names: Vec<String>,
    from: Moment,
) -> Option<Entry> {
    let name = names.into_iter().next()?;
    let entry = match scatter.plane {
        Plane::Curve | Plane::Boundary => Entry::of_line(topic, pen, name),
        Plane::Agreement => Entry::of_marker(topic, marker, pen.color, name),
    };
    Some(Entry { from, ..entry })
}
