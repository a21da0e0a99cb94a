// What the handle's θ predicts, over the data.

import { Heights, isInside, segmentsInside, shares, pointIn } from "./geometry.js";
import { clamp, valueAt } from "./numbers.js";
import { Panel } from "./panel.js";
import { joined } from "./paths.js";

/** @import { FitData, Point, Vector } from "./types.js" */
/** @import { Handle } from "./handle.js" */
/** @typedef {(inputs: Vector) => number} Predictor */

const CURVE_PIECES = 240;
const BOUNDARY_CELLS = 64;
// Residuals are bold up to this many rows, and faint beyond this many.
const FEW_ROWS = 12;
const MANY_ROWS = 200;

export class FitPanel extends Panel {
  paint() {
    this.sheet.clear();
    for (const handle of this.handles) {
      const fit = handle.series.fit;
      if (!fit) continue;
      const columns = fit.columns.map((index) => this.lesson.pool[index]);
      const predict = predictor(handle, fit);
      if (fit.plane === "curve") this.drawCurve(predict, columns, handle.series.color);
      if (fit.plane === "boundary") this.drawBoundary(predict, handle.series.color);
      if (fit.plane === "agreement") this.drawPredictions(predict, columns, handle.series.color);
    }
  }

  /** @param {Predictor} predict @param {Float64Array[]} columns @param {string} color */
  drawCurve(predict, [targets, inputs], color) {
    const spans = this.data.spans;
    if (this.handles.length === 1) {
      const bars = Array.from(inputs, (x, row) => [
        shares(spans, [x, targets[row]]),
        shares(spans, [x, predict([x])]),
      ]);
      this.drawResiduals(bars, color);
    }
    const curve = [];
    let wasInside = false;
    for (let piece = 0; piece <= CURVE_PIECES; piece++) {
      const x = valueAt(spans[0], piece / CURVE_PIECES);
      const position = shares(spans, [x, predict([x])]);
      // A piece that crosses the whole panel from outside is a pole's.
      if (!wasInside && !isInside(position)) curve.push([NaN, NaN]);
      curve.push(position);
      wasInside = isInside(position);
    }
    this.drawLine(segmentsInside(curve), color);
  }

  /** @param {Predictor} predict @param {string} color */
  drawBoundary(predict, color) {
    const [across, up] = this.data.spans;
    const scores = new Heights(BOUNDARY_CELLS, (a, b) =>
      predict([valueAt(across, a), valueAt(up, b)]),
    );
    this.drawLine(scores.contour(0), color);
  }

  /** @param {Predictor} predict @param {Float64Array[]} columns @param {string} color */
  drawPredictions(predict, [targets, ...inputs], color) {
    const { spans, area, dotRadius } = this.data;
    const positions = Array.from(targets, (target, row) =>
      shares(spans, [target, predict(inputs.map((column) => column[row]))]),
    );
    this.sheet.dots(
      positions.filter(isInside).map((position) => pointIn(area, position)),
      dotRadius,
      color,
      0.8,
    );
  }

  /** @param {Vector[][]} bars @param {string} color */
  drawResiduals(bars, color) {
    const width = bars.length <= FEW_ROWS ? 1.5 : 0.8;
    const opacity = 0.55 * clamp(MANY_ROWS / bars.length, 0.35, 1);
    this.sheet.lines(this.project(bars.flatMap(segmentsInside)), { color, width, opacity });
  }

  /** @param {Vector[][]} segments @param {string} color */
  drawLine(segments, color) {
    const lines = joined(this.project(segments));
    if (this.lesson.page.isPrint) {
      // With no colour to tell it from the still lines, it is hollow.
      this.sheet.lines(lines, { color, width: 3.6 });
      this.sheet.lines(lines, { color: this.colors.paper, width: 1.6 });
    } else {
      // It has the handle's halo, which no still line has.
      this.sheet.lines(lines, { color, width: 9, opacity: 0.18 });
      this.sheet.lines(lines, { color, width: 2.4 });
    }
  }

  /** @param {Vector[][]} segments @returns {Point[][]} */
  project(segments) {
    return segments.map((segment) => segment.map((end) => pointIn(this.data.area, end)));
  }
}

/**
 * h at the handle; for a boundary, a smooth score that is 0 where h is ½.
 * @param {Handle} handle
 * @param {FitData} fit
 * @returns {Predictor}
 */
function predictor({ cost, here }, { monomials, classifies, plane }) {
  const parameters = cost.completed(here.point);
  return (inputs) => {
    const features = monomials.map(({ powers, centre, divisor }) => {
      const product = powers.reduce((value, power, input) => value * inputs[input] ** power, 1);
      return (product - centre) / divisor;
    });
    const score = cost.formulas.predict?.(parameters, features.length ? features : inputs) ?? NaN;
    if (plane === "boundary") return classifies ? score : score - 0.5;
    return classifies ? 1 / (1 + Math.exp(-score)) : score;
  };
}
