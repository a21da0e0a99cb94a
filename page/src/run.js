// One descent on one cost: its steps, and how it has turned out.

import { diverges, endsAboveStart, hasOverflowed } from "./divergence.js";
import { extentAt } from "./numbers.js";
import { solve } from "./optimizers.js";

/** @import { Span, Vector } from "./types.js" */
/** @import { Walker } from "./walker.js" */
/** @typedef {{iteration: number, point: Vector, cost: number}} Step */
/** @typedef {"converged" | "diverges" | "stopped"} Verdict */

// Steps are kept at gaps of this share of their iteration, so the first thousand are all kept.
const GAP_SHARE = 1 / 500;
// θ has converged when it is within this share of its range of where the gradient vanishes.
const CONVERGED_DISTANCE = 1e-4;
// Without a Hessian to tell that distance, J must change by less than this share over the range.
const CONVERGED_SLOPE = 1e-9;

export class Run {
  /** @param {Walker} walker @param {Span[]} ranges @param {string} name */
  constructor(walker, ranges, name) {
    this.walker = walker;
    this.ranges = ranges;
    this.name = name;
    /** @type {Step[]} */
    this.steps = [{ iteration: 0, point: walker.point, cost: walker.cost.value(walker.point) }];
    /** @type {Verdict | null} */
    this.verdict = null;
    // Whether no further step can be taken.
    this.hasEnded = false;
  }

  /** @returns {Step} */
  get last() {
    return this.steps[this.steps.length - 1];
  }

  /** @returns {Vector} */
  get costs() {
    return this.steps.map((step) => step.cost);
  }

  update() {
    if (this.hasEnded) return;
    const { walker, last } = this;
    const hasMoved = walker.advance(1);
    const { point, updates } = walker;
    const cost = walker.cost.value(point);
    if (hasOverflowed(point, cost)) {
      this.end("diverges");
    } else if (!hasMoved || [cost, ...point].some(Number.isNaN)) {
      this.end(endsAboveStart(this.costs) ? "diverges" : "stopped");
    } else {
      this.keep({ iteration: updates, point, cost });
      this.verdict = this.hasConverged(last.point) ? "converged" : null;
    }
  }

  /** @param {Verdict} verdict */
  end(verdict) {
    this.hasEnded = true;
    if (verdict === "diverges" || this.verdict !== "converged") this.verdict = verdict;
  }

  /** Gives the command's verdict on a run of this length. */
  judge() {
    if (!this.hasEnded && diverges(this.costs, this.walker.copy())) this.verdict = "diverges";
  }

  /** @param {Step} step Takes the last one's place, unless that is far enough from the one before. */
  keep(step) {
    const { steps, last } = this;
    // An odd gap shows both sides of a zigzag.
    const gap = Math.floor(GAP_SHARE * last.iteration) | 1;
    if (steps.length > 1 && last.iteration - steps[steps.length - 2].iteration < gap) steps.pop();
    steps.push(step);
  }

  /**
   * A short step is not enough, since a small rate takes short steps anywhere.
   * @param {Vector} previous
   * @returns {boolean}
   */
  hasConverged(previous) {
    const { point, cost } = this.last;
    const extents = this.ranges.map((range, j) => extentAt(range, point[j]));
    /** @param {Vector} move @returns {boolean} */
    const isShort = (move) =>
      move.every((by, j) => Math.abs(by) <= CONVERGED_DISTANCE * extents[j]);
    if (!isShort(point.map((value, j) => value - previous[j]))) return false;
    const gradient = this.walker.boundedCost.gradient(point);
    const newtonStep = solve(this.walker.boundedCost.hessian(point), gradient);
    if (newtonStep) return isShort(newtonStep);
    const negligible = CONVERGED_SLOPE * Math.max(Math.abs(cost), Math.abs(this.steps[0].cost));
    return gradient.every((slope, j) => Math.abs(slope) * extents[j] <= negligible);
  }
}
