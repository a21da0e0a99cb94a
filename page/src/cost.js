// J and its derivatives, from generated formulas or from samples.

/** @import { CostData, Formulas, Vector } from "./types.js" */

const FOLLOWER_STEPS = 100;
const FOLLOWER_PRECISION = 1e-12;

export class Cost {
  /** @param {CostData} data @param {Formulas} formulas @param {Float64Array[]} pool */
  constructor(data, formulas, pool) {
    this.formulas = formulas;
    this.follower = data.follower;
    this.columns = data.columns.map((index) => pool[index]);
    this.rows = this.columns[0]?.length ?? 0;
    this.axes = data.lattice?.axes.map((index) => pool[index]) ?? [];
    this.samples = pool[data.lattice?.costs ?? -1];
  }

  /** @param {Vector} point @returns {number} */
  value(point) {
    return this.formulas.value?.(this.completed(point), this.columns)[0] ?? this.interpolate(point);
  }

  /** @param {Vector} point @param {number[]} [batch] @returns {Vector} */
  gradient(point, batch) {
    const outputs = this.formulas.gradient?.(this.completed(point), this.columns, batch) ?? [];
    return outputs.slice(1, 1 + point.length);
  }

  /** @param {Vector} point @param {number[]} [batch] @returns {Vector[]} */
  hessian(point, batch) {
    const size = point.length;
    const entries = this.formulas.hessian?.(point, this.columns, batch).slice(1 + size) ?? [];
    return point.map((_, row) => entries.slice(row * size, (row + 1) * size));
  }

  /**
   * What the formulas take: the point, and any follower at its best.
   * @param {Vector} point
   * @returns {Vector}
   */
  completed(point) {
    if (this.follower === null) return point;
    /** @param {number} follower @returns {number} */
    const slope = (follower) =>
      this.formulas.gradient?.([...point, follower], this.columns).at(-1) ?? 0;
    return [...point, root(slope, this.follower)];
  }

  /** @param {Vector} point @returns {number} */
  interpolate([a, b]) {
    const [across, up] = this.axes;
    let cost = 0;
    for (const [row, rowWeight] of up ? neighbours(up, b) : [[0, 1]]) {
      for (const [column, weight] of neighbours(across, a)) {
        cost += rowWeight * weight * this.samples[row * across.length + column];
      }
    }
    return cost;
  }
}

/**
 * The indices on either side of a value, with their weights. One with no weight is left out, as it
 * may be a gap.
 * @param {Float64Array} rising
 * @param {number} value
 * @returns {number[][]}
 */
function neighbours(rising, value) {
  const above = rising.findIndex((known) => known >= value);
  if (rising[above] === value) return [[above, 1]];
  if (above < 1) return [[0, NaN]];
  const weight = (value - rising[above - 1]) / (rising[above] - rising[above - 1]);
  return [
    [above - 1, 1 - weight],
    [above, weight],
  ];
}

/**
 * Where a rising function crosses zero: bracketed by doubling, and narrowed by the Illinois method.
 * @param {(value: number) => number} rising
 * @param {number} guess
 * @returns {number}
 */
function root(rising, guess) {
  let latest = { x: guess, y: rising(guess) };
  let kept = latest;
  let step = -Math.sign(latest.y) * (Math.abs(guess) || 1);
  for (let count = 0; count < FOLLOWER_STEPS && latest.y * kept.y > 0; count++, step *= 2) {
    kept = latest;
    latest = { x: kept.x + step, y: rising(kept.x + step) };
  }
  for (let count = 0; count < FOLLOWER_STEPS && latest.y * kept.y < 0; count++) {
    const x = latest.x - (latest.y * (latest.x - kept.x)) / (latest.y - kept.y);
    if (Math.abs(x - latest.x) <= FOLLOWER_PRECISION * Math.abs(step)) break;
    const next = { x, y: rising(x) };
    kept = next.y * latest.y < 0 ? latest : { x: kept.x, y: kept.y / 2 };
    latest = next;
  }
  return latest.x;
}
