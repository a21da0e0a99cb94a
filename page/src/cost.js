// J and its derivatives, from generated formulas or from samples.

/** @import { CostData, Formulas, Vector } from "./types.js" */

const ROOT_STEPS = 100;
const ROOT_PRECISION = 1e-12;

export class Cost {
  /** @param {CostData} data @param {Formulas} formulas @param {Float64Array[]} pool */
  constructor(data, formulas, pool) {
    this.formulas = formulas;
    this.profiledIntercept = data.profiledIntercept;
    this.columns = data.columns.map((index) => pool[index]);
    this.rows = this.columns[0]?.length ?? 0;
    this.isLogarithmic = data.lattice?.isLogarithmic ?? [];
    this.axes = (data.lattice?.axes ?? []).map((index, axis) =>
      pool[index].map((value) => this.scaled(value, axis)),
    );
    this.samples = pool[data.lattice?.costs ?? -1];
    this.refitted = data.lattice?.refitted.map((index) => pool[index]) ?? [];
  }

  /** @param {Vector} point @returns {number} */
  value(point) {
    return (
      this.formulas.value?.(this.completed(point), this.columns)[0] ??
      this.interpolate(this.samples, point)
    );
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
   * What the formulas take: the point, and the best values of any parameters that are refitted.
   * @param {Vector} point
   * @returns {Vector}
   */
  completed(point) {
    if (this.profiledIntercept === null) {
      return [...point, ...this.refitted.map((samples) => this.interpolate(samples, point))];
    }
    /** @param {number} intercept @returns {number} */
    const slope = (intercept) =>
      this.formulas.gradient?.([...point, intercept], this.columns).at(-1) ?? 0;
    return [...point, root(slope, this.profiledIntercept)];
  }

  /** @param {number} value @param {number} axis @returns {number} */
  scaled(value, axis) {
    return this.isLogarithmic[axis] ? Math.log10(value) : value;
  }

  /** @param {Float64Array} samples @param {Vector} point @returns {number} */
  interpolate(samples, point) {
    const [a, b] = point.map((value, axis) => this.scaled(value, axis));
    const [across, up] = this.axes;
    let cost = 0;
    for (const [row, rowWeight] of up ? neighbours(up, b) : [[0, 1]]) {
      for (const [column, weight] of neighbours(across, a)) {
        cost += rowWeight * weight * samples[row * across.length + column];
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
  for (let count = 0; count < ROOT_STEPS && latest.y * kept.y > 0; count++, step *= 2) {
    kept = latest;
    latest = { x: kept.x + step, y: rising(kept.x + step) };
  }
  for (let count = 0; count < ROOT_STEPS && latest.y * kept.y < 0; count++) {
    const x = latest.x - (latest.y * (latest.x - kept.x)) / (latest.y - kept.y);
    if (Math.abs(x - latest.x) <= ROOT_PRECISION * Math.abs(step)) break;
    const next = { x, y: rising(x) };
    kept = next.y * latest.y < 0 ? latest : { x: kept.x, y: kept.y / 2 };
    latest = next;
  }
  return latest.x;
}
