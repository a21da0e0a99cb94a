// J against iteration, on axes that grow with the run.

import { isInside, shares, pointIn } from "./geometry.js";
import { roundStep, share, ticks } from "./numbers.js";
import { Panel } from "./panel.js";
import { PATH_WIDTH, drawLegend, drawPath, drawPlainPath } from "./paths.js";
import { earlierRuns, runEntries } from "./paths.js";
import { asLabel } from "./sheet.js";

/** @import { Box, HistoryItems, Pen, Point, Span, Vector } from "./types.js" */
/** @import { Handle } from "./handle.js" */
/** @import { Step } from "./run.js" */
/** @typedef {{steps: Vector[], pen: Pen, diverges: boolean}} Line */

const LEAST_ITERATIONS = 10;
const MOST_DECADES = 16;
const PADDING = 0.04;
// How far a run is followed beyond its start, in distances from that start to the minimum: on a
// linear axis, on a logarithmic one, and when it diverges beside runs that it must not flatten.
const HEADROOM = { linear: 30, logarithmic: 1e3, besideOthers: 0.5 };
// Between an axis, its ticks' labels and its title.
const TICK = 3;
const GAP = 6;
// The length of axis that one tick needs.
const TICK_PITCH = [55, 32];

export class HistoryPanel extends Panel {
  paint() {
    const { sheet, lesson, handles } = this;
    const { isTouched } = lesson.state;
    const items = /** @type {HistoryItems} */ (this.data.history);
    sheet.clear();
    this.replaceStill(isTouched);
    if (!isTouched) return;
    const opacity = lesson.page.stillOpacity;
    const given = items.paths.map((path) => ({ ...path, pen: { ...path.pen, opacity } }));
    const earlier = earlierRuns(handles, this.colors.ink).map(({ handle, run, pen }) => ({
      steps: historySteps(handle, run.steps),
      pen,
      diverges: run.verdict === "diverges",
    }));
    const present = handles.map((handle) => ({
      steps: historySteps(handle, handle.steps),
      pen: { color: handle.series.color, width: PATH_WIDTH },
      diverges: handle.run?.verdict === "diverges",
    }));
    const lines = [...given, ...earlier, ...present];
    const last = Math.max(LEAST_ITERATIONS, ...lines.map(({ steps }) => steps.at(-1)?.[0] ?? 0));
    const minima = items.rules.map((rule) => rule.height);
    const spans = [padded(0, roundStep(last), false), this.heightSpan(lines, minima)];
    const area = this.drawAxes(spans);
    /** @param {Vector} position @returns {Point} */
    const project = (position) => pointIn(area, position);
    for (const { height, pen } of items.rules) {
      const up = share(spans[1], height);
      if (isInside([up])) sheet.line(project([0, up]), project([1, up]), pen);
    }
    const drawn = lines.flatMap((line) => {
      const positions = line.steps.map((step) => shares(spans, step));
      if (present.includes(line)) {
        drawPath(sheet, positions, project, line.pen, { hasArrows: false });
        sheet.dots(positions.slice(-1).filter(isInside).map(project), 4, line.pen.color);
      } else {
        drawPlainPath(sheet, positions, project, line.pen);
      }
      return positions.map(project);
    });
    const named = given.filter((path) => path.name);
    drawLegend(sheet, area, [...named, ...runEntries(handles, sheet)], drawn);
  }

  /**
   * Holds the page's first J too, so that dragging moves the point and not the axis.
   * @param {Line[]} lines
   * @param {number[]} minima
   * @returns {Span}
   */
  heightSpan(lines, minima) {
    const isLogarithmic = this.data.spans[1].isLogarithmic;
    const sign = this.handles[0].series.heightSign;
    const allDiverge = lines.every((line) => line.diverges || line.steps.length < 2);
    let heights = [...minima, ...this.handles.map((handle) => handle.openingHeight)];
    for (const { steps, diverges } of lines) {
      const linear = diverges && !allDiverge ? HEADROOM.besideOthers : HEADROOM.linear;
      const start = steps[0][1];
      const distance = Math.abs(start - (minima[0] ?? 0)) || 1;
      const worst = sign * start + (isLogarithmic ? HEADROOM.logarithmic : linear) * distance;
      for (const [, height] of steps) heights.push(sign * Math.min(sign * height, worst));
    }
    heights = (isLogarithmic ? heights.map(Math.log10) : heights).filter(Number.isFinite);
    let high = heights.reduce((a, b) => Math.max(a, b), heights[0] ?? 1);
    let low = heights.reduce((a, b) => Math.min(a, b), high);
    if (isLogarithmic) low = Math.max(low, high - MOST_DECADES);
    else if (low > 0 && low < 0.4 * high) low = 0;
    if (high - low <= 1e-9 * Math.abs(high)) high += Math.abs(high) || 1;
    return padded(low, high, isLogarithmic);
  }

  /** @param {Span[]} spans @returns {Box} What they enclose. */
  drawAxes(spans) {
    const { sheet, colors, data } = this;
    const values = [data.area.width, data.area.height].map((length, axis) =>
      ticks(spans[axis], Math.max(4, length / TICK_PITCH[axis])),
    );
    const labels = values.map((axis) => sheet.tickLabels(axis));
    const titles = data.titles.map(asLabel);
    const left = Math.max(0, ...labels[1].map((label) => label.width)) + 2 * GAP;
    const isUpright = titles[1].width < 2 * titles[1].height;
    const thickness = isUpright ? titles[1].width : titles[1].height;
    const x = Math.max(data.area.x, data.tile.x + thickness + left);
    const area = { ...data.area, x, width: data.area.x + data.area.width - x };
    const bottom = area.y + area.height;
    const gridPen = { color: colors.grid, width: 0.6 };
    const axisPen = { color: colors.muted, width: 0.8 };
    values[0].forEach((value, index) => {
      const [at] = pointIn(area, [share(spans[0], value), 0]);
      const label = labels[0][index];
      sheet.line([at, area.y], [at, bottom], gridPen);
      sheet.line([at, bottom], [at, bottom + TICK], axisPen);
      sheet.write(label, [at, bottom + GAP + label.height / 2], colors.muted);
    });
    values[1].forEach((value, index) => {
      const [right, at] = pointIn(area, [1, share(spans[1], value)]);
      const label = labels[1][index];
      sheet.line([x, at], [right, at], gridPen);
      sheet.line([x, at], [x - TICK, at], axisPen);
      sheet.write(label, [x - GAP - label.width / 2, at], colors.muted);
    });
    sheet.line([x, area.y], [x, bottom], axisPen);
    sheet.line([x, bottom], [x + area.width, bottom], axisPen);
    const below = GAP + TICK + this.lesson.page.tickSize + titles[0].height / 2;
    sheet.write(titles[0], [x + area.width / 2, bottom + below], colors.ink);
    const angle = isUpright ? 0 : -Math.PI / 2;
    sheet.write(titles[1], [x - left - thickness / 2, area.y + area.height / 2], colors.ink, angle);
    return area;
  }
}

/** @param {number} from @param {number} to @param {boolean} isLogarithmic @returns {Span} */
function padded(from, to, isLogarithmic) {
  const padding = PADDING * (to - from);
  return { from: from - padding, to: to + padding, isLogarithmic };
}

/** @param {Handle} handle @param {Step[]} steps @returns {Vector[]} */
function historySteps(handle, steps) {
  return steps.map((step) => [step.iteration, handle.height(step.cost)]);
}
