// The curve and the map, on which the handle is dragged.

import { isInside, shares, spotIn } from "./geometry.js";
import { clamp, roundStep, snap, valueAt } from "./numbers.js";
import { Panel, drawPath } from "./panel.js";
import { DASHED } from "./sheet.js";

/** @import { PanelData, Spot, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */

// The handle moves in round steps: about this many to an axis under the pointer, and by key.
const DRAG_STEPS = 600;
const KEY_STEPS = 150;

export class SweepPanel extends Panel {
  /**
   * @param {Lesson} lesson
   * @param {PanelData} data
   * @param {HTMLElement} figure
   * @param {number} index
   */
  constructor(lesson, data, figure, index) {
    super(lesson, data, figure, index);
    this.swept = data.spans.slice(0, this.walkers[0].study.start.length);
    this.steer(
      lesson.page.words.handle,
      (spot) => this.drag(spot),
      (change) => this.nudge(change),
    );
  }

  /** @param {Spot} spot */
  drag([x, y]) {
    const area = this.data.area;
    const position = [(x - area.x) / area.width, 1 - (y - area.y) / area.height];
    this.moveTo(
      this.swept.map((span, axis) => valueAt(span, position[axis])),
      DRAG_STEPS,
    );
  }

  /** @param {Spot} change */
  nudge([across, up]) {
    const presses = this.swept.length === 1 ? [across + up] : [across, up];
    const point = this.walkers[0].here.point.map((value, axis) => {
      const { from, to } = this.swept[axis];
      return value + presses[axis] * roundStep((to - from) / KEY_STEPS);
    });
    this.moveTo(point, Infinity);
  }

  /** @param {Vector} point @param {number} steps */
  moveTo(point, steps) {
    const kept = this.swept.map(({ from, to }, axis) => {
      const step = roundStep((to - from) / Math.min(steps, 1e9));
      return clamp(snap(point[axis], step), from, to);
    });
    this.lesson.place(this.walkers, kept);
  }

  paint() {
    const { sheet, data } = this;
    sheet.clear();
    /** @param {Vector} position @returns {Spot} */
    const project = (position) => spotIn(data.area, position);
    for (const { steps, study } of this.walkers) {
      const line = steps.map((step) => shares(data.spans, [...step.point, step.cost]));
      const here = line[line.length - 1];
      // Where J is undefined, the handle rests on the curve's axis.
      const [across, up] = here.map((value) => clamp(value || 0, 0, 1));
      if (data.kind === "curve") {
        const guide = [
          [across, 0],
          [across, up],
        ].map(project);
        sheet.lines([guide], { color: study.color, width: 0.9, dash: DASHED });
      }
      drawPath(sheet, line, project, study.color);
      sheet.handle(project([across, up]), study.color, isInside(here));
    }
  }
}
