// All that the reader can change, and the clock that runs a descent.

import { Cost } from "./cost.js";
import { Handle } from "./handle.js";
import { asTyped } from "./numbers.js";
import { Run } from "./run.js";
import { Walker, projected } from "./walker.js";

/** @import { Formulas, PageData, Point, RuleData, Schedules, Vector } from "./types.js" */

/**
 * @typedef {object} State
 * @property {Handle[]} handles One for each series.
 * @property {number} active The handle that the number fields follow.
 * @property {RuleData} rule
 * @property {number | null} chosenRate Replaces each rule's own.
 * @property {boolean} hasNewSettings Whether the rule or rate has changed since the run began.
 * @property {Point | null} view The surfaces' azimuth and elevation, once they are turned.
 * @property {boolean} isTouched Until then, the still figure's own descents are shown.
 * @property {number} remaining The updates left in the run.
 */

// A run starts at this many updates a second and gains this many with each, as descent slows down.
const FIRST_SPEED = 4;
const ACCELERATION = 0.5;
// Milliseconds for the updates of one frame, and of one in which nothing is drawn.
const FRAME_BUDGET = 3;
const UNSEEN_FRAME_BUDGET = 50;
// The most milliseconds that one frame makes up for.
const LONGEST_FRAME = 100;

export class Lesson {
  /** @param {PageData} page @param {Formulas[]} formulas @param {Schedules} schedules */
  constructor(page, formulas, schedules) {
    this.page = page;
    this.schedules = schedules;
    this.pool = page.columns.map((column) => Float64Array.from(column, (value) => value ?? NaN));
    this.costs = page.costs.map((data, index) => new Cost(data, formulas[index], this.pool));
    this.state = this.openingState();
    this.paint = () => {};
    // The updates that the clock has called for and that are not yet made.
    this.due = 0;
    this.lastFrame = 0;
    this.isFramePending = false;
    this.reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  }

  /** @returns {State} */
  openingState() {
    const { series, rules, firstRule } = this.page;
    return {
      handles: series.map((one, index) => new Handle(one, this.costs[index])),
      active: 0,
      rule: rules.find((rule) => rule.name === firstRule) ?? rules[0],
      chosenRate: null,
      hasNewSettings: false,
      view: null,
      isTouched: false,
      remaining: 0,
    };
  }

  /** @returns {Handle} */
  get active() {
    return this.state.handles[this.state.active];
  }

  /** @returns {Run[]} */
  get runs() {
    return this.state.handles.flatMap((handle) => handle.run ?? []);
  }

  /** @returns {number} */
  get iteration() {
    return Math.max(...this.state.handles.map((handle) => handle.here.iteration));
  }

  /**
   * Moves the handles of these series and of their families. The others go back to their starts.
   * @param {number[]} moved
   * @param {Vector} wanted
   */
  place(moved, wanted) {
    const bounds = this.state.rule?.bounds;
    const point = bounds ? projected(wanted, bounds) : wanted;
    const families = moved.map((index) => this.page.series[index].family);
    for (const handle of this.state.handles) {
      handle.place(families.includes(handle.series.family) ? point : handle.start.point);
    }
    this.change({ active: moved[0], remaining: 0, isTouched: true });
  }

  /** @param {string} name */
  chooseRule(name) {
    const rule = this.page.rules.find((other) => other.name === name) ?? this.state.rule;
    this.pause();
    if (rule !== this.state.rule) this.change({ rule, hasNewSettings: true });
  }

  /** @param {number} chosenRate */
  chooseRate(chosenRate) {
    this.pause();
    if (chosenRate !== this.state.chosenRate) this.change({ chosenRate, hasNewSettings: true });
  }

  /** One update from where the handle is. */
  step() {
    if (this.runs.length === 0 || this.state.hasNewSettings) this.beginRuns("here");
    for (const run of this.runs) run.update();
    this.finish();
  }

  runOrPause() {
    if (this.state.remaining > 0) {
      this.pause();
      return;
    }
    const verdicts = this.runs.map((run) => run.verdict);
    const isOver =
      verdicts.every((verdict) => verdict === "converged") ||
      verdicts.some((verdict) => verdict === "diverges" || verdict === "stopped");
    if (isOver || this.state.hasNewSettings) this.beginRuns("start");
    this.due = 1;
    this.lastFrame = performance.now();
    this.change({ remaining: this.page.iterations });
  }

  pause() {
    if (this.state.remaining > 0) this.finish();
  }

  finish() {
    for (const run of this.runs) run.judge();
    this.change({ remaining: 0 });
  }

  /** Back to where the path began; from there, to the page as it opened. */
  reset() {
    const hasRuns = this.runs.length > 0;
    for (const handle of this.state.handles) handle.replaceRun(null);
    this.change(hasRuns ? { remaining: 0 } : this.openingState());
  }

  /** @param {"start" | "here"} from */
  beginRuns(from) {
    const { handles, rule } = this.state;
    handles.forEach((handle, index) => {
      const walker = new Walker(handle.cost, handle[from].point, rule, this.rates(index));
      handle.replaceRun(new Run(walker, handle.series.ranges, this.runName(index)));
    });
    this.change({ hasNewSettings: false, isTouched: true });
  }

  /**
   * Each series has its own rate until the reader chooses one for all.
   * @param {number} series
   * @returns {(update: number) => number}
   */
  rates(series) {
    const { rule, chosenRate } = this.state;
    if (rule.rates.length === 0) return () => 1;
    if (!this.isScheduled) return () => chosenRate ?? rule.rates[series];
    return (update) => {
      // Beyond the first run, a formula such as 1 − t/100 may stop being a rate.
      const rate = this.schedules[rule.name]([update]);
      return Number.isFinite(rate) ? Math.max(rate, 0) : 0;
    };
  }

  /** @returns {boolean} */
  get isScheduled() {
    return this.state.chosenRate === null && this.state.rule.schedule !== null;
  }

  /** @param {number} series @returns {string} "Adam, α = 0.1" */
  runName(series) {
    const { words, decimalMark } = this.page;
    const { label, rates, schedule } = this.state.rule;
    if (rates.length === 0) return label;
    const rate = this.isScheduled ? schedule : asTyped(this.rates(series)(0), decimalMark);
    return `${label}, ${words.rate} = ${rate}`;
  }

  /** @param {Partial<State>} changes */
  change(changes) {
    Object.assign(this.state, changes);
    this.repaint();
  }

  repaint() {
    if (this.isFramePending) return;
    this.isFramePending = true;
    requestAnimationFrame(() => this.frame());
  }

  frame() {
    if (this.state.remaining > 0) this.advance();
    this.isFramePending = false;
    const isRunning = this.state.remaining > 0;
    if (isRunning) this.repaint();
    // With reduced motion, a run is shown only when it is over.
    if (!isRunning || !this.reducedMotion.matches) this.paint();
  }

  advance() {
    const { state, runs } = this;
    const now = performance.now();
    const seconds = Math.min(now - this.lastFrame, LONGEST_FRAME) / 1000;
    const isUnseen = this.reducedMotion.matches;
    const deadline = now + (isUnseen ? UNSEEN_FRAME_BUDGET : FRAME_BUDGET);
    this.lastFrame = now;
    this.due += isUnseen ? Infinity : seconds * (FIRST_SPEED + ACCELERATION * this.iteration);
    while (this.due >= 1 && state.remaining > 0 && performance.now() < deadline) {
      for (const run of runs) run.update();
      this.due -= 1;
      state.remaining -= 1;
      if (state.remaining === 0 || runs.every((run) => run.hasEnded)) this.finish();
    }
    this.due = Math.min(this.due, 1);
  }
}
