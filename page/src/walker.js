// A descent under way, as in src/analysis/descent/walker.rs.

import { OPTIMIZERS } from "./optimizers.js";

/** @import { RuleData, Vector } from "./types.js" */
/** @import { Cost } from "./cost.js" */
/** @import { OptimizerState } from "./optimizers.js" */

export class Walker {
  /**
   * @param {Cost} cost
   * @param {Vector} point
   * @param {RuleData} rule
   * @param {(update: number) => number} rateAt
   */
  constructor(cost, point, rule, rateAt) {
    this.cost = cost;
    this.boundedCost = rule.bounds ? withinBounds(cost, rule.bounds) : cost;
    this.point = point;
    this.rule = rule;
    this.rateAt = rateAt;
    this.updates = 0;
    /** @type {OptimizerState} */
    this.state = { sum: [], sumOfSquares: [], lastLength: 0 };
    /** @type {number[]} The rows that this epoch has yet to see. */
    this.unseen = [];
    // The number of updates in an epoch.
    this.epoch = rule.batch ? Math.ceil(cost.rows / rule.batch) : 1;
  }

  /** @returns {Walker} One that can go on without moving this one. */
  copy() {
    const { cost, point, rule, rateAt, updates, state, unseen } = this;
    const progress = { updates, state: { ...state }, unseen: [...unseen] };
    return Object.assign(new Walker(cost, point, rule, rateAt), progress);
  }

  /**
   * Applies θ ← θ − αd this many times.
   * @param {number} count
   * @returns {boolean} False if the rule had no step to offer.
   */
  advance(count) {
    const { boundedCost: cost, rule, state } = this;
    for (let done = 0; done < count; done++) {
      const { point, updates } = this;
      const batch = this.epoch > 1 ? this.drawBatch() : undefined;
      const context = { decays: rule.decays, updates, point, cost, batch };
      const direction = OPTIMIZERS[rule.name](cost.gradient(point, batch), state, context);
      if (!direction) return false;
      const rate = this.rateAt(updates);
      this.point = point.map((value, j) => value - rate * direction[j]);
      if (rule.bounds) this.point = projected(this.point, rule.bounds);
      this.updates += 1;
    }
    return true;
  }

  /** @returns {number[]} Rows at random, each once an epoch. */
  drawBatch() {
    if (this.unseen.length === 0) this.unseen = [...Array(this.cost.rows).keys()];
    const batch = [];
    while (batch.length < Number(this.rule.batch) && this.unseen.length > 0) {
      const chosen = Math.floor(Math.random() * this.unseen.length);
      batch.push(this.unseen[chosen]);
      this.unseen[chosen] = this.unseen[this.unseen.length - 1];
      this.unseen.pop();
    }
    return batch;
  }
}

/** @param {Vector} point @param {(number | null)[][]} bounds @returns {Vector} */
export function projected(point, bounds) {
  return point.map((value, j) =>
    Math.min(Math.max(value, bounds[j][0] ?? -Infinity), bounds[j][1] ?? Infinity),
  );
}

/**
 * The cost at the nearest point within the bounds, less the parameters that are pressed against one.
 * @param {Cost} cost
 * @param {(number | null)[][]} bounds
 * @returns {Cost}
 */
function withinBounds(cost, bounds) {
  /** @param {Vector} point @param {number[]} [batch] @returns {Vector} */
  const slopes = (point, batch) => cost.gradient(projected(point, bounds), batch);
  /** @param {Vector} point @param {Vector} gradient @returns {boolean[]} */
  const blocked = (point, gradient) =>
    projected(point, bounds).map(
      (value, j) => gradient[j] !== 0 && value === bounds[j][gradient[j] > 0 ? 0 : 1],
    );
  /** @type {Cost} */
  const bounded = Object.create(cost);
  bounded.value = (point) => cost.value(projected(point, bounds));
  bounded.gradient = (point, batch) => {
    const gradient = slopes(point, batch);
    return blocked(point, gradient).map((isBlocked, j) => (isBlocked ? 0 : gradient[j]));
  };
  bounded.hessian = (point, batch) => {
    const held = blocked(point, slopes(point, batch));
    return cost
      .hessian(point, batch)
      .map((row, i) => row.map((entry, j) => (held[i] || held[j] ? Number(i === j) : entry)));
  };
  return bounded;
}
