// What every panel has: a place over the still figure, a canvas, and the ways to steer it.

import { isInside, segmentsInside } from "./geometry.js";
import { Sheet } from "./sheet.js";

/** @import { PanelData, Spot, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */

/** @type {Record<string, Spot>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHIFT_FACTOR = 10;
// Steps nearer than this to the one before get no dot.
const DOT_SPACING = 4.5;

export class Panel {
  /**
   * @param {Lesson} lesson
   * @param {PanelData} data
   * @param {HTMLElement} figure
   * @param {number} index
   */
  constructor(lesson, data, figure, index) {
    this.lesson = lesson;
    this.data = data;
    this.colors = lesson.page.colors;
    this.walkers = data.studies.map((study) => lesson.walkers[study]);
    this.still = figure.querySelectorAll(`.panel${index}:not(.title)`);
    this.element = figure.appendChild(document.createElement("div"));
    this.element.className = data.kind;
    this.sheet = new Sheet(this.element, lesson.page, data.tile);
  }

  /** @param {number} pixelsPerUnit */
  resize(pixelsPerUnit) {
    this.sheet.resize(pixelsPerUnit);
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
   * @param {(spot: Spot, previous: Spot) => void} drag
   * @param {(change: Spot) => void} nudge Takes presses of the arrow keys, rightwards and upwards.
   */
  steer(label, drag, nudge) {
    const element = this.element;
    element.tabIndex = 0;
    element.setAttribute("role", "application");
    element.setAttribute("aria-label", label);
    /** @type {Spot} */
    let previous = [0, 0];
    element.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || !event.isPrimary) return;
      element.setPointerCapture(event.pointerId);
      previous = this.spotOf(event);
      drag(previous, previous);
    });
    element.addEventListener("pointermove", (event) => {
      if (!element.hasPointerCapture(event.pointerId)) return;
      const spot = this.spotOf(event);
      drag(spot, previous);
      previous = spot;
    });
    element.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow || event.altKey || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      const presses = event.shiftKey ? SHIFT_FACTOR : 1;
      nudge([arrow[0] * presses, arrow[1] * presses]);
    });
  }

  /** @param {PointerEvent} event @returns {Spot} */
  spotOf(event) {
    const { x, y, width, height } = this.element.getBoundingClientRect();
    const tile = this.data.tile;
    return [
      tile.x + ((event.clientX - x) / width) * tile.width,
      tile.y + ((event.clientY - y) / height) * tile.height,
    ];
  }
}

/**
 * A descent: straight segments, with a dot for each step that has room for one.
 * @param {Sheet} sheet
 * @param {Vector[]} line In shares.
 * @param {(position: Vector) => Spot} project
 * @param {string} color
 * @param {(position: Vector) => boolean} [isSeen] What is not seen is ghosted.
 */
export function drawPath(sheet, line, project, color, isSeen = () => true) {
  if (line.length < 2) return;
  /** @type {Spot[][]} */
  const seen = [];
  /** @type {Spot[][]} */
  const hidden = [];
  for (const segment of segmentsInside(line)) {
    (segment.some(isSeen) ? seen : hidden).push(segment.map(project));
  }
  sheet.lines(hidden, { color, width: 1.2, opacity: 0.45 });
  sheet.casedLines(seen, { color, width: 1.8 });
  /** @type {Spot[]} */
  const dots = [];
  let previous = project(line[0]);
  for (const position of line) {
    const spot = project(position);
    const hasRoom = Math.hypot(spot[0] - previous[0], spot[1] - previous[1]) > DOT_SPACING;
    if (hasRoom && isInside(position) && isSeen(position)) dots.push(spot);
    previous = spot;
  }
  sheet.dots(dots, 2.2, color);
  if (isInside(line[0])) sheet.start(project(line[0]), color);
}
