// What every panel has: a place over the still figure, a canvas, and the ways to steer it.

import { Sheet } from "./sheet.js";

/** @import { PanelData, PlotData, Point } from "./types.js" */
/** @import { Handle } from "./handle.js" */
/** @import { Lesson } from "./lesson.js" */

/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHIFT_FACTOR = 10;

export class Panel {
  /**
   * @param {Lesson} lesson
   * @param {PanelData & PlotData} data
   * @param {NodeListOf<Element>} still Its groups in the SVG.
   */
  constructor(lesson, data, still) {
    this.lesson = lesson;
    this.data = data;
    this.still = still;
    this.colors = lesson.page.colors;
    this.element = document.createElement("div");
    this.element.className = data.kind;
    this.sheet = new Sheet(this.element, lesson.page, data.tile);
    // Pixels to a unit.
    this.scale = 1;
    // Whether it has the legend of the reader's runs.
    this.namesRuns = false;
  }

  /** @returns {Handle[]} */
  get handles() {
    return this.data.series.map((index) => this.lesson.state.handles[index]);
  }

  /**
   * @param {Point} origin Of its drawing.
   * @param {number} scale
   * @param {number} sharpness The canvas's pixels to one of the page's.
   */
  place([x, y], scale, sharpness) {
    const { style } = this.element;
    const { tile } = this.data;
    style.left = `${(x + tile.x) * scale}px`;
    style.top = `${(y + tile.y) * scale}px`;
    style.width = `${tile.width * scale}px`;
    style.height = `${tile.height * scale}px`;
    this.scale = scale;
    this.sheet.resize(scale * sharpness);
  }

  paint() {}

  /**
   * Hides the still figure's shapes while the script draws the panel whole.
   * @param {boolean} isReplaced
   */
  replaceStill(isReplaced) {
    for (const group of this.still) group.classList.toggle("replaced", isReplaced);
  }

  /**
   * @param {string} label
   * @param {(at: Point, previous: Point, isFinger: boolean) => void} drag
   * @param {(change: Point) => void} nudge Takes presses of the arrow keys, rightwards and upwards.
   */
  steer(label, drag, nudge) {
    const element = this.element;
    element.tabIndex = 0;
    element.setAttribute("role", "application");
    element.setAttribute("aria-label", label);
    /** @type {Point} */
    let previous = [0, 0];
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      element.setPointerCapture(event.pointerId);
      previous = this.pointOf(event);
      drag(previous, previous, event.pointerType === "touch");
    });
    element.addEventListener("pointermove", (event) => {
      if (!event.isPrimary || !element.hasPointerCapture(event.pointerId)) return;
      const at = this.pointOf(event);
      drag(at, previous, event.pointerType === "touch");
      previous = at;
    });
    element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const presses = event.shiftKey ? SHIFT_FACTOR : 1;
      nudge([arrow[0] * presses, arrow[1] * presses]);
    });
  }

  /** @param {PointerEvent} event @returns {Point} */
  pointOf(event) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    const tile = this.data.tile;
    return [
      tile.x + ((event.clientX - x) / width) * tile.width,
      tile.y + ((event.clientY - y) / height) * tile.height,
    ];
  }
}
