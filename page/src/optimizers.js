// The update rules of src/optimizer/. Each turns a gradient into the direction d of θ ← θ − αd.

/** @import { Vector } from "./types.js" */
/** @import { Cost } from "./cost.js" */

/**
 * Null where the rule has no step to offer.
 * @typedef {(gradient: Vector, point: Vector, cost: Cost, batch?: number[]) => Vector | null} Updater
 */

const SINGULAR = 1e-13;
const FIRST_PROBE = 1e-9;
const RETREAT = 1 / 1024;
const GROWTH = 1.2;
const FURTHEST = 1e100;
const ROUNDING = 1e-9;
const HALVINGS = 45;

/**
 * Each makes a fresh updater from its decays.
 * @type {Record<string, (decays: Vector) => Updater>}
 */
export const OPTIMIZERS = {
  gd: () => (gradient) => gradient,
  momentum: ([decay]) => runningSum(decay, 1),
  nesterov([decay]) {
    const accelerate = runningSum(decay, 1);
    return (gradient) => accelerate(gradient).map((speed, j) => gradient[j] + decay * speed);
  },
  adagrad() {
    const sum = runningSum(1, 1);
    return (gradient) => overRoot(gradient, sum(squares(gradient)), 1e-10);
  },
  rmsprop([decay]) {
    const average = runningSum(decay, 1 - decay);
    return (gradient) => overRoot(gradient, average(squares(gradient)), 1e-8);
  },
  adam(decays) {
    const [mean, meanSquare] = decays.map(unbiasedAverage);
    return (gradient) => overRoot(mean(gradient), meanSquare(squares(gradient)), 1e-8);
  },
  newton: () => (gradient, point, cost, batch) => solve(cost.hessian(point, batch), gradient),
  "line-search"() {
    let last = 0;
    return (gradient, point, cost) => {
      if (largest(gradient) === 0) return gradient;
      const first = (FIRST_PROBE * Math.max(largest(point), FIRST_PROBE)) / largest(gradient);
      last = firstMinimum(cost, point, gradient, RETREAT * last || first);
      return last < Infinity ? gradient.map((slope) => last * slope) : null;
    };
  },
};

/** @param {number} decay @param {number} weight @returns {(sample: Vector) => Vector} */
function runningSum(decay, weight) {
  /** @type {Vector} */
  let sum = [];
  return (sample) => {
    sum = sample.map((value, j) => decay * (sum[j] ?? 0) + weight * value);
    return sum;
  };
}

/** @param {number} decay @returns {(sample: Vector) => Vector} */
function unbiasedAverage(decay) {
  const average = runningSum(decay, 1 - decay);
  let bias = 1;
  return (sample) => {
    bias *= decay;
    return average(sample).map((value) => value / (1 - bias));
  };
}

/** @param {Vector} values @returns {Vector} */
function squares(values) {
  return values.map((value) => value * value);
}

/** @param {Vector} values @param {Vector} under @param {number} epsilon @returns {Vector} */
function overRoot(values, under, epsilon) {
  return values.map((value, j) => value / (Math.sqrt(under[j]) + epsilon));
}

/** @param {Vector} values @returns {number} */
export function largest(values) {
  return Math.max(...values.map(Math.abs));
}

/**
 * H⁻¹g by Gauss–Jordan elimination, with H scaled to a unit diagonal.
 * @param {Vector[]} hessian
 * @param {Vector} gradient
 * @returns {Vector | null}
 */
function solve(hessian, gradient) {
  const size = gradient.length;
  const units = hessian.map((row, i) => Math.sqrt(Math.abs(row[i])) || 1);
  const rows = hessian.map((row, i) => row.map((entry, j) => entry / units[i] / units[j]));
  const least = SINGULAR * largest(rows.map(largest));
  rows.forEach((row, i) => row.push(gradient[i] / units[i]));
  for (let j = 0; j < size; j++) {
    const open = rows.splice(j).sort((a, b) => Math.abs(b[j]) - Math.abs(a[j]));
    const pivot = open[0];
    if (!(Math.abs(pivot[j]) > least)) return null;
    rows.push(...open);
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[j] / pivot[j];
      for (let k = j; k <= size; k++) row[k] -= factor * pivot[k];
    }
  }
  return rows.map((row, i) => row[size] / row[i] / units[i]);
}

/**
 * The least t at which J stops falling along origin − t × gradient, or infinity.
 * @param {Cost} cost
 * @param {Vector} origin
 * @param {Vector} gradient
 * @param {number} probe
 * @returns {number}
 */
function firstMinimum(cost, origin, gradient, probe) {
  let lowest = cost.value(origin);
  /** @param {number} t @returns {boolean} */
  function stillFalls(t) {
    const point = origin.map((value, j) => value - t * gradient[j]);
    const fall = cost.gradient(point).reduce((sum, slope, j) => sum + slope * gradient[j], 0);
    const height = cost.value(point);
    if (!(fall > 0 && height <= lowest + ROUNDING * Math.abs(lowest))) return false;
    lowest = height;
    return true;
  }
  let before = 0;
  let beyond = probe;
  while (stillFalls(beyond)) {
    if (beyond * largest(gradient) > FURTHEST || lowest < -FURTHEST) return Infinity;
    before = beyond;
    beyond *= GROWTH;
  }
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (before + beyond) / 2;
    if (stillFalls(middle)) before = middle;
    else beyond = middle;
  }
  return before;
}
