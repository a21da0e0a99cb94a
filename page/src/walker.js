// The handle of one cost, and the path that descent has taken it along.

import { OPTIMIZERS, largest } from "./optimizers.js";

/** @import { RuleData, StudyData, Vector } from "./types.js" */
/** @import { Cost } from "./cost.js" */
/** @import { Updater } from "./optimizers.js" */
/** @typedef {{iteration: number, point: Vector, cost: number}} Step */

const OVERFLOW = 1e150;
// A longer path is thinned, after its first few steps.
const MOST_STEPS = 600;
const EARLY_STEPS = 200;
// J is running away once it has risen ever faster for this many updates, or by this many times its
// scale.
const STEADY_RISES = 8;
const RUNAWAY = 1e9;

export class Walker {
  /** @param {StudyData} study @param {Cost} cost */
  constructor(study, cost) {
    this.study = study;
    this.cost = cost;
    /** @type {Step[]} */
    this.steps = [];
    /** @type {Updater | null} */
    this.updater = null;
    /** @type {"diverges" | "stopped" | null} */
    this.ending = null;
    /** @type {number[]} The rows that this epoch has yet to see. */
    this.unseen = [];
    this.rises = 0;
    this.lastRise = 0;
    this.place(study.start);
    this.firstCost = this.here.cost;
    this.leastCost = study.minimum ? cost.value(study.minimum) : NaN;
  }

  /** @returns {Step} */
  get here() {
    return this.steps[this.steps.length - 1];
  }

  /** @returns {boolean} */
  get diverges() {
    const isClimbing = this.rises >= STEADY_RISES && this.here.cost > this.steps[0].cost;
    return isClimbing || this.ending === "diverges";
  }

  /**
   * Forgets the path.
   * @param {Vector} point
   */
  place(point) {
    this.steps = [{ iteration: 0, point, cost: this.cost.value(point) }];
    this.unseen = [];
    this.restart();
  }

  /** Forgets what the rule has learnt. */
  restart() {
    this.updater = null;
    this.ending = null;
    this.rises = 0;
  }

  /** @param {RuleData} rule @param {number} rate */
  update(rule, rate) {
    if (this.ending) return;
    const from = this.here;
    const batch = rule.batch ? this.draw(rule.batch) : undefined;
    this.updater ??= OPTIMIZERS[rule.name](rule.decays);
    const gradient = this.cost.gradient(from.point, batch);
    const direction = this.updater(gradient, from.point, this.cost, batch);
    if (!direction) {
      this.ending = "stopped";
      return;
    }
    const point = from.point.map((value, j) => value - rate * direction[j]);
    const cost = this.cost.value(point);
    if (Math.abs(cost) === Infinity || largest(point) >= OVERFLOW) {
      this.ending = "diverges";
    } else if (Number.isNaN(cost + largest(point))) {
      this.ending = "stopped";
    } else {
      this.watch(cost, batch !== undefined || rule.name === "newton");
      this.keep({ iteration: from.iteration + 1, point, cost });
    }
  }

  /**
   * Noise, and Newton's way to a saddle, may climb for a while and still stay bounded.
   * @param {number} cost
   * @param {boolean} mayClimb
   */
  watch(cost, mayClimb) {
    const start = this.steps[0].cost;
    const rise = cost - this.here.cost;
    this.rises = rise > Math.max(0, this.lastRise) && !mayClimb ? this.rises + 1 : 0;
    this.lastRise = rise;
    if (cost - start > RUNAWAY * (Math.max(Math.abs(this.firstCost), Math.abs(start)) || 1)) {
      this.ending = "diverges";
    }
  }

  /** @param {Step} step */
  keep(step) {
    if (this.steps.length >= MOST_STEPS) {
      // One in three, so that both sides of a zigzag remain.
      this.steps = this.steps.filter((_, index) => index < EARLY_STEPS || index % 3 === 0);
    }
    this.steps.push(step);
  }

  /**
   * Rows at random, each once an epoch.
   * @param {number} size
   * @returns {number[]}
   */
  draw(size) {
    if (this.unseen.length === 0) this.unseen = [...Array(this.cost.rows).keys()];
    const batch = [];
    while (batch.length < size && this.unseen.length > 0) {
      const chosen = Math.floor(Math.random() * this.unseen.length);
      batch.push(this.unseen[chosen]);
      this.unseen[chosen] = this.unseen[this.unseen.length - 1];
      this.unseen.pop();
    }
    return batch;
  }
}
