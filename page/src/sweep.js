// The curve and the map, on which the handle is dragged.

import { isInside, pointIn, shares } from "./geometry.js";
import { clamp, extentAt, roundStep, share, snap, ticks, valueAt } from "./numbers.js";
import { Panel } from "./panel.js";
import { PATH_WIDTH, drawLegend, drawPath, drawPlainPath } from "./paths.js";
import { earlierRuns, runEntries } from "./paths.js";
import { DASHED } from "./sheet.js";

/** @import { PanelData, PlotData, Point, Vector } from "./types.js" */
/** @import { Handle } from "./handle.js" */
/** @import { Lesson } from "./lesson.js" */
/** @import { Step } from "./run.js" */

// In pixels: the least step of the handle, and how near a mark or a tick must be to attract it.
const MOUSE_SNAP = { step: 1.5, reach: 5 };
const FINGER_SNAP = { step: 4, reach: 11 };
const SNAP_TICKS = 8;
// An arrow key moves it by this share of the axis.
const KEY_STEP = 1 / 150;

export class SweepPanel extends Panel {
  /** @param {Lesson} lesson @param {PanelData & PlotData} data @param {NodeListOf<Element>} still */
  constructor(lesson, data, still) {
    super(lesson, data, still);
    this.swept = data.spans.slice(0, data.kind === "curve" ? 1 : 2);
    this.steer(
      lesson.page.words.handle,
      (at, _, isFinger) => this.drag(at, isFinger ? FINGER_SNAP : MOUSE_SNAP),
      (change) => this.nudge(change),
    );
  }

  /** @param {Point} at @param {{step: number, reach: number}} snapping */
  drag([x, y], { step, reach }) {
    const { area, marked = [] } = this.data;
    const position = [(x - area.x) / area.width, 1 - (y - area.y) / area.height];
    const pixels = [area.width * this.scale, area.height * this.scale];
    /** @param {number} value @param {number} axis @returns {number} In pixels. */
    const offset = (value, axis) =>
      Math.abs(share(this.swept[axis], value) - position[axis]) * pixels[axis];
    const mark = nearest(marked, (point) => Math.hypot(...point.map(offset)), reach);
    const rounded = this.swept.map((span, axis) => {
      const tick = nearest(ticks(span, SNAP_TICKS), (value) => offset(value, axis), reach / 1.5);
      const value = valueAt(span, position[axis]);
      return tick ?? snap(value, roundStep((extentAt(span, value) * step) / pixels[axis]));
    });
    this.moveTo(mark ?? rounded);
  }

  /** @param {Point} change */
  nudge([across, up]) {
    const presses = this.swept.length === 1 ? [across + up] : [across, up];
    const point = this.handles[0].here.point.map((value, axis) => {
      const step = roundStep(KEY_STEP * extentAt(this.swept[axis], value));
      return presses[axis] === 0 ? value : snap(value + presses[axis] * step, step);
    });
    this.moveTo(point);
  }

  /** @param {Vector} point */
  moveTo(point) {
    const kept = this.swept.map((span, j) => clamp(point[j], valueAt(span, 0), valueAt(span, 1)));
    this.lesson.place(this.data.series, kept);
  }

  /** @param {Handle} handle @param {Step[]} steps @returns {Vector[]} */
  positions(handle, steps) {
    return steps.map((step) => shares(this.data.spans, [...step.point, handle.height(step.cost)]));
  }

  paint() {
    const { sheet, data, handles } = this;
    sheet.clear();
    /** @param {Vector} position @returns {Point} */
    const project = (position) => pointIn(data.area, position);
    const earlier = earlierRuns(handles, this.colors.ink).map(({ handle, run, pen }) => {
      const line = this.positions(handle, run.steps);
      drawPlainPath(sheet, line, project, pen);
      return line;
    });
    // A lone run is named by the controls, until they change.
    if (this.namesRuns && (earlier.length > 0 || this.lesson.state.hasNewSettings)) {
      const kept = [...earlier.flat(), ...handles.flatMap((it) => this.positions(it, [it.start]))];
      drawLegend(sheet, data.area, runEntries(handles, sheet), kept.map(project));
    }
    for (const handle of handles) {
      const color = handle.series.color;
      const line = this.positions(handle, handle.steps);
      const here = line[line.length - 1];
      // Where J is undefined, the handle rests on the curve's axis.
      const [across, up] = here.map((value) => clamp(value || 0, 0, 1));
      if (data.kind === "curve") {
        sheet.line(project([across, 0]), project([across, up]), {
          color,
          width: 0.9,
          dash: DASHED,
        });
      }
      drawPath(sheet, line, project, { color, width: PATH_WIDTH });
      sheet.handle(project([across, up]), color, isInside(here));
    }
  }
}

/**
 * @template T
 * @param {T[]} candidates
 * @param {(candidate: T) => number} distance
 * @param {number} reach
 * @returns {T | undefined}
 */
function nearest(candidates, distance, reach) {
  const near = candidates.filter((candidate) => distance(candidate) <= reach);
  return near.toSorted((a, b) => distance(a) - distance(b))[0];
}
