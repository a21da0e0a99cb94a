//! J against iteration.

use crate::draw::annotations::{Annotator, Flat, Ground, Label};
use crate::draw::axis::Axis;
use crate::draw::canvas::Canvas;
use crate::draw::captions;
use crate::draw::chart::{Aspect, Axes, Chart};
use crate::draw::palette::DASHED;
use crate::draw::placer::{FAINT, Placer};
use crate::request::{Interval, Panel};
use crate::scene::Pen;

fn minimum(canvas: &Canvas, indices: &[usize]) -> Option<f64> {
    let (analysis, look) = (canvas.analysis, canvas.look);
    let studies = || indices.iter().map(|&index| &analysis.studies[index]);
    let minimum = studies()
        .map(|study| study.minima.lowest.as_ref().map(|minimum| minimum.cost))
        .reduce(|a, b| {
            a.zip(b)
                .and_then(|(a, b)| ((a - b).abs() <= 1e-9 * a.abs()).then_some(a))
        });
    minimum.flatten().filter(|_| !look.hide_minimum)
}

pub fn axes(canvas: &Canvas, indices: &[usize]) -> Axes {
    let (analysis, look) = (canvas.analysis, canvas.look);
    let descents = || {
        indices
            .iter()
            .flat_map(|&index| &analysis.studies[index].descents)
    };
    let minimum = minimum(canvas, indices);

    // A diverging run leaves through the top, so that it does not flatten the others.
    let all_diverge = descents().all(|descent| descent.diverged());
    let mut costs = Vec::from_iter(minimum);
    let mut last = 1;
    for descent in descents() {
        let start = descent.steps[0].cost;
        let headroom = match (descent.diverged(), all_diverge, look.log) {
            (false, ..) => f64::INFINITY,
            (true, false, false) => 0.5,
            (true, true, false) => 30.0,
            (true, _, true) => 1e3,
        };
        let ceiling = start
            + headroom
                * (start - minimum.unwrap_or(0.0))
                    .abs()
                    .max(f64::MIN_POSITIVE);
        costs.extend(descent.steps.iter().map(|step| step.cost.min(ceiling)));
        let gone = descent
            .steps
            .iter()
            .rposition(|step| step.cost <= ceiling)
            .map_or(0, |index| descent.steps[index].iteration + 1);
        last = last.max(if all_diverge {
            descent.iterations.min(2 * gone)
        } else {
            descent.iterations
        });
    }
    Axes {
        x: Axis::counting(Interval::around([0.0, last as f64]).padded(0.025, 0.025)),
        y: Axis::of_cost(look, &costs, 16.0, (0.05, 0.05)),
        titles: [canvas.words.iteration_title(), canvas.words.cost_symbol()],
        aspect: Aspect::Free,
    }
}

pub fn draw(canvas: &mut Canvas, indices: &[usize], chart: &Chart) {
    let (analysis, minimum) = (canvas.analysis, minimum(canvas, indices));
    chart.draw_axes(canvas, true);

    let mut placer = Placer::within(chart.area.inset(-1.0));
    let mut floor_label = None;
    if let Some(cost) = minimum {
        let pen = Pen {
            color: canvas.palette.best,
            width: 1.1,
            dash: DASHED,
        };
        let pieces = chart.line(
            &mut canvas.backdrop,
            chart.x.extent.ends().map(|at| [at, cost]),
            pen,
        );
        floor_label = pieces.first().map(|line| {
            let anchors = [0.85, 0.6, 0.15].map(|share| line[0].lerp(line[1], share));
            let words = format!(
                "minimum J = {}",
                captions::cost_text(&analysis.studies[indices[0]], cost)
            );
            Label::new(
                anchors,
                vec![words],
                pen.color.mix(canvas.palette.ink, 0.25),
            )
        });
        placer.avoid(pieces, 4.0 * FAINT);
    }
    let history = Flat::history(chart);
    let mut annotator = Annotator::new(canvas, &history, &mut placer, indices, Ground::Paper);
    annotator
        .draw_paths()
        .iter()
        .chain(&floor_label)
        .for_each(|label| annotator.place(label));
    if analysis
        .plan
        .panels
        .iter()
        .all(|panel| matches!(panel, Panel::History | Panel::Fit))
    {
        annotator.count_steps();
    }
}
