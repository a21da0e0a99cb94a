// All that the reader can change, and the clock that runs a descent.

import { Cost } from "./cost.js";
import { Walker } from "./walker.js";

/** @import { Formulas, PageData, Schedules, Vector } from "./types.js" */

// A run starts at this many updates a second and gains this many with each, as descent slows down.
const FIRST_SPEED = 4;
const ACCELERATION = 0.5;
// In milliseconds: the updates of one frame, and the most time that one frame makes up for.
const FRAME_BUDGET = 5;
const LONGEST_FRAME = 100;

export class Lesson {
  /** @param {PageData} page @param {Formulas[]} formulas @param {Schedules} schedules */
  constructor(page, formulas, schedules) {
    this.page = page;
    this.schedules = schedules;
    this.pool = page.columns.map((column) => Float64Array.from(column, (value) => value ?? NaN));
    this.costs = page.costs.map((data, index) => new Cost(data, formulas[index], this.pool));
    this.walkers = page.studies.map((study, index) => new Walker(study, this.costs[index]));
    // The one that the number fields follow.
    this.active = this.walkers[0];
    this.rule = page.rules.find((rule) => rule.name === page.firstRule) ?? page.rules[0];
    /** @type {number | null} Replaces each rule's own. */
    this.chosenRate = null;
    // Until then, the still figure's own descents are shown.
    this.isTouched = false;
    /** @type {(() => void)[]} */
    this.painters = [];
    // The updates left in the run, and those that its clock has already called for.
    this.remaining = 0;
    this.due = 0;
    this.lastFrame = 0;
    this.isFramePending = false;
    this.calm = matchMedia("(prefers-reduced-motion: reduce)");
  }

  /** @returns {number} */
  get iteration() {
    return Math.max(...this.walkers.map((walker) => walker.here.iteration));
  }

  /** @returns {boolean} */
  get hasEnded() {
    return this.walkers.every((walker) => walker.ending);
  }

  /**
   * Moves the handle of these costs and their families.
   * @param {Walker[]} moved
   * @param {Vector} point
   */
  place(moved, point) {
    const families = moved.map((walker) => walker.study.family);
    for (const walker of this.walkers) {
      walker.place(families.includes(walker.study.family) ? point : walker.steps[0].point);
    }
    this.active = moved[0];
    this.remaining = 0;
    this.touch();
  }

  /** @param {string} name */
  chooseRule(name) {
    this.rule = this.page.rules.find((rule) => rule.name === name) ?? this.rule;
    for (const walker of this.walkers) walker.restart();
    this.repaint();
  }

  /** @param {number} rate */
  chooseRate(rate) {
    this.chosenRate = rate;
    this.repaint();
  }

  step() {
    this.remaining = 0;
    this.update();
    this.touch();
  }

  runOrPause() {
    if (this.hasEnded) this.rewind();
    this.remaining = this.remaining > 0 ? 0 : this.page.iterations;
    this.due = 1;
    this.lastFrame = performance.now();
    this.touch();
  }

  /** Back to where the path began; from there, to where the page began. */
  reset() {
    if (this.iteration > 0 || this.hasEnded) {
      this.rewind();
    } else {
      for (const walker of this.walkers) walker.place(walker.study.start);
      this.isTouched = false;
    }
    this.remaining = 0;
    this.repaint();
  }

  rewind() {
    for (const walker of this.walkers) walker.place(walker.steps[0].point);
  }

  update() {
    for (const walker of this.walkers) walker.update(this.rule, this.rateOf(walker));
  }

  /**
   * The rate of the next update. Each cost has its own until the reader chooses one for all.
   * @param {Walker} walker
   * @returns {number}
   */
  rateOf(walker) {
    const { name, rates } = this.rule;
    if (rates.length === 0) return 1;
    const t = Math.min(walker.here.iteration, this.page.iterations - 1);
    return this.chosenRate ?? this.schedules[name]?.([t]) ?? rates[this.walkers.indexOf(walker)];
  }

  touch() {
    this.isTouched = true;
    this.repaint();
  }

  repaint() {
    if (this.isFramePending) return;
    this.isFramePending = true;
    requestAnimationFrame(() => this.frame());
  }

  frame() {
    this.isFramePending = false;
    if (this.remaining > 0) this.advance();
    if (this.remaining > 0) this.repaint();
    // With reduced motion, a run is shown only when it is over.
    if (this.remaining === 0 || !this.calm.matches) this.paint();
  }

  paint() {
    for (const paint of this.painters) paint();
  }

  advance() {
    const now = performance.now();
    const seconds = Math.min(now - this.lastFrame, LONGEST_FRAME) / 1000;
    this.lastFrame = now;
    this.due += this.calm.matches
      ? Infinity
      : seconds * (FIRST_SPEED + ACCELERATION * this.iteration);
    while (this.due >= 1 && this.remaining > 0 && performance.now() < now + FRAME_BUDGET) {
      this.update();
      this.due -= 1;
      this.remaining = this.hasEnded ? 0 : this.remaining - 1;
    }
    this.due = Math.min(this.due, 1);
  }
}
