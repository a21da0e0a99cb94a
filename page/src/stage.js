// The panels on show, and the buttons that switch between them where not all fit.

import { bestArrangement } from "./layout.js";

/** @import { Drawing, Point } from "./types.js" */
/** @import { Arrangement } from "./layout.js" */
/** @import { Lesson } from "./lesson.js" */
/** @import { Panel } from "./panel.js" */

// A deck may enlarge its slides, and a frame cannot see by how much.
const FRAMED_SHARPNESS = 2;

export class Stage {
  /** @param {Lesson} lesson @param {(typeof Panel)[]} classes */
  constructor(lesson, classes) {
    this.lesson = lesson;
    this.classes = classes;
    this.figure = /** @type {HTMLElement} */ (document.querySelector("figure"));
    this.aside = /** @type {HTMLElement} */ (document.querySelector("aside"));
    this.switches = /** @type {HTMLElement} */ (document.querySelector("nav"));
    /** @type {Map<Drawing, Panel[]>} Of the drawings that have been shown. */
    this.made = new Map();
    /** @type {Panel[]} */
    this.panels = [];
    this.arrangedFor = "";
    // The panels in the order in which they get room. One that moves θ comes first.
    const kinds = lesson.page.panels.map((panel) => panel.kind);
    const first = kinds.findIndex((kind) => kind === "curve" || kind === "contour");
    this.wanted = [...new Set([Math.max(first, 0), ...kinds.keys()])];
  }

  paint() {
    this.figure.classList.toggle("touched", this.lesson.state.isTouched);
    for (const panel of this.panels) panel.paint();
  }

  /** @returns {Point} In pixels. */
  room() {
    const { offsetWidth, offsetHeight } = this.aside;
    const isBeside = offsetWidth < innerWidth / 2;
    return isBeside
      ? [innerWidth - offsetWidth, innerHeight]
      : [innerWidth, Math.max(innerHeight - offsetHeight, 1)];
  }

  /** @returns {boolean} */
  hasRoomChanged() {
    return String([this.room(), devicePixelRatio]) !== this.arrangedFor;
  }

  arrange() {
    const { layouts } = this.lesson.page;
    this.switches.hidden = true;
    let arrangement = bestArrangement(layouts, this.room());
    if (arrangement.count < arrangement.drawings.length) {
      this.showSwitches();
      arrangement = bestArrangement(layouts, this.room());
    }
    this.arrangedFor = String([this.room(), devicePixelRatio]);
    this.show(arrangement);
    this.paint();
  }

  showSwitches() {
    this.switches.hidden = false;
    if (this.switches.children.length > 0) return;
    this.lesson.page.panels.forEach(({ name }, index) => {
      const button = this.switches.appendChild(document.createElement("button"));
      button.textContent = name;
      button.addEventListener("click", () => this.switchTo(index));
    });
  }

  /** @param {number} panel Takes the place of the last one on show. */
  switchTo(panel) {
    const last = this.panels.length - 1;
    if (this.wanted.indexOf(panel) <= last) return;
    this.wanted = this.wanted.filter((other) => other !== panel);
    this.wanted.splice(last, 0, panel);
    this.arrange();
    this.lesson.repaint();
  }

  /** @param {Arrangement} arrangement */
  show({ drawings, count, columns, cell, scale }) {
    const chosen = this.wanted.slice(0, count);
    const shown = drawings.filter(
      (_, index) => count === drawings.length || chosen.includes(index),
    );
    [...this.switches.children].forEach((button, index) =>
      button.setAttribute("aria-pressed", String(chosen.includes(index))),
    );
    const { style } = this.figure;
    style.setProperty("--width", `${columns * cell[0] * scale}px`);
    style.setProperty("--height", `${Math.ceil(count / columns) * cell[1] * scale}px`);
    style.setProperty("--svg-width", `${this.lesson.page.layouts[0][0].size[0] * scale}px`);
    const sharpness = Math.max(devicePixelRatio, window.parent === window ? 1 : FRAMED_SHARPNESS);
    const before = this.panels;
    this.panels = shown.flatMap((drawing) => this.panelsOf(drawing));
    for (const panel of before) if (!this.panels.includes(panel)) panel.element.remove();
    for (const drawing of this.lesson.page.layouts.flat()) {
      const place = shown.indexOf(drawing);
      const x = ((place % columns) + 0.5) * cell[0] - drawing.size[0] / 2;
      const y = (Math.floor(place / columns) + 0.5) * cell[1] - drawing.size[1] / 2;
      for (const group of this.figure.querySelectorAll(`.${drawing.name}`)) {
        group.classList.toggle("absent", place < 0);
        group.classList.toggle("present", place >= 0);
        /** @type {SVGElement} */ (group).style.setProperty("--shift", `${x}px, ${y}px`);
      }
      for (const panel of place < 0 ? [] : this.panelsOf(drawing)) {
        if (!panel.element.isConnected) this.figure.append(panel.element);
        panel.place([x, y], scale, sharpness);
        panel.namesRuns = panel.data.kind === "history" || !this.showsHistory();
      }
    }
  }

  /** @returns {boolean} */
  showsHistory() {
    return this.panels.some((panel) => panel.data.kind === "history");
  }

  /** @param {Drawing} drawing @returns {Panel[]} */
  panelsOf(drawing) {
    const panels =
      this.made.get(drawing) ??
      drawing.plots.map((plot) => {
        const still = this.figure.querySelectorAll(`.${drawing.name}.panel${plot.panel}`);
        const data = { ...this.lesson.page.panels[plot.panel], ...plot };
        return new this.classes[plot.panel](this.lesson, data, still);
      });
    this.made.set(drawing, panels);
    return panels;
  }
}
