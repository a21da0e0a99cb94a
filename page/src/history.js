// J against iteration, on axes that grow with the run.

import { isInside, shares, spotIn } from "./geometry.js";
import { roundStep, share, ticks } from "./numbers.js";
import { Panel, drawPath } from "./panel.js";
import { DASHED, asLabel } from "./sheet.js";

/** @import { Box, Span, Spot, Vector } from "./types.js" */

const LEAST_ITERATIONS = 10;
const MOST_DECADES = 16;
const PADDING = 0.04;
// Between an axis, its ticks' labels and its title.
const TICK = 3;
const GAP = 6;
// The length of axis that one tick needs.
const TICK_PITCH = [55, 32];

export class HistoryPanel extends Panel {
  paint() {
    const { sheet, lesson } = this;
    sheet.clear();
    this.replaceStill(lesson.isTouched);
    if (!lesson.isTouched) return;
    const last = roundStep(Math.max(lesson.iteration, LEAST_ITERATIONS));
    const spans = [padded(0, last, false), this.costSpan()];
    const area = this.drawAxes(spans);
    /** @param {Vector} position @returns {Spot} */
    const project = (position) => spotIn(area, position);
    for (const { steps, study, leastCost } of this.walkers) {
      const floor = share(spans[1], leastCost);
      if (isInside([floor])) {
        const ends = [
          [0, floor],
          [1, floor],
        ].map(project);
        const color = this.walkers.length > 1 ? study.color : this.colors.best;
        sheet.lines([ends], { color, width: 1.1, dash: DASHED });
      }
      const line = steps.map((step) => shares(spans, [step.iteration, step.cost]));
      drawPath(sheet, line, project, study.color);
      const here = line[line.length - 1];
      if (isInside(here)) sheet.dots([project(here)], 4, study.color);
    }
  }

  /**
   * Holds the page's first J too, so that dragging moves the point and not the axis.
   * @returns {Span}
   */
  costSpan() {
    const isLogarithmic = this.data.spans[1].isLogarithmic;
    const costs = this.walkers
      .flatMap(({ steps, firstCost, leastCost }) => [
        firstCost,
        leastCost,
        ...steps.map((step) => step.cost),
      ])
      .filter((cost) => Number.isFinite(cost) && (cost > 0 || !isLogarithmic))
      .map((cost) => (isLogarithmic ? Math.log10(cost) : cost));
    const high = costs.length ? Math.max(...costs) : 1;
    let low = Math.min(...costs, high);
    if (isLogarithmic) low = Math.max(low, high - MOST_DECADES);
    else if (low > 0 && low < 0.4 * high) low = 0;
    if (high - low <= 1e-9 * Math.abs(high)) low -= Math.abs(high) || 1;
    return padded(low, high, isLogarithmic);
  }

  /** @param {Span[]} spans @returns {Box} What they enclose. */
  drawAxes(spans) {
    const { sheet, colors, data } = this;
    const values = [data.area.width, data.area.height].map((length, axis) =>
      ticks(spans[axis], Math.max(3, length / TICK_PITCH[axis])),
    );
    const labels = values.map((axis) => sheet.tickLabels(axis));
    const titles = data.titles.map(asLabel);
    const left = Math.max(0, ...labels[1].map((label) => label.width)) + 2 * GAP;
    const x = Math.max(data.area.x, data.tile.x + titles[1].width + left);
    const area = { ...data.area, x, width: data.area.x + data.area.width - x };
    const bottom = area.y + area.height;
    const gridPen = { color: colors.grid, width: 0.6 };
    const axisPen = { color: colors.muted, width: 0.8 };
    values[0].forEach((value, index) => {
      const [at] = spotIn(area, [share(spans[0], value), 0]);
      const label = labels[0][index];
      sheet.lines(
        [
          [
            [at, area.y],
            [at, bottom],
          ],
        ],
        gridPen,
      );
      sheet.lines(
        [
          [
            [at, bottom],
            [at, bottom + TICK],
          ],
        ],
        axisPen,
      );
      sheet.write(label, [at, bottom + GAP + label.height / 2], colors.muted);
    });
    values[1].forEach((value, index) => {
      const [right, at] = spotIn(area, [1, share(spans[1], value)]);
      const label = labels[1][index];
      sheet.lines(
        [
          [
            [x, at],
            [right, at],
          ],
        ],
        gridPen,
      );
      sheet.lines(
        [
          [
            [x, at],
            [x - TICK, at],
          ],
        ],
        axisPen,
      );
      sheet.write(label, [x - GAP - label.width / 2, at], colors.muted);
    });
    sheet.lines(
      [
        [
          [x, area.y],
          [x, bottom],
          [x + area.width, bottom],
        ],
      ],
      axisPen,
    );
    const below = GAP + TICK + this.lesson.page.tickSize + titles[0].height / 2;
    sheet.write(titles[0], [x + area.width / 2, bottom + below], colors.ink);
    sheet.write(titles[1], [x - left - titles[1].width / 2, area.y + area.height / 2], colors.ink);
    return area;
  }
}

/** @param {number} from @param {number} to @param {boolean} isLogarithmic @returns {Span} */
function padded(from, to, isLogarithmic) {
  const padding = PADDING * (to - from);
  return { from: from - padding, to: to + padding, isLogarithmic };
}
