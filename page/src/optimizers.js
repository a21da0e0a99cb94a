// The update rules of src/analysis/optimizer/. Each gives the direction d of θ ← θ − αd.

/** @import { Vector } from "./types.js" */
/** @import { Cost } from "./cost.js" */

/**
 * What a rule keeps between updates. Its vectors are replaced and never changed in place.
 * @typedef {{sum: Vector, sumOfSquares: Vector, lastLength: number}} OptimizerState
 */
/** @typedef {{decays: Vector, updates: number, point: Vector, cost: Cost, batch?: number[]}} Context */

const SINGULAR = 1e-13;
const FIRST_PROBE = 1e-9;
const RETREAT = 1 / 1024;
const GROWTH = 1.2;
const FURTHEST = 1e100;
const ROUNDING = 1e-9;
const HALVINGS = 45;

/**
 * Each gives null where it has no step to offer.
 * @type {Record<string, (gradient: Vector, state: OptimizerState, context: Context) => Vector | null>}
 */
export const OPTIMIZERS = {
  gd: (gradient) => gradient,
  momentum(gradient, state, { decays: [decay] }) {
    state.sum = decayedSum(state.sum, decay, gradient, 1);
    return state.sum;
  },
  nesterov(gradient, state, { decays: [decay] }) {
    state.sum = decayedSum(state.sum, decay, gradient, 1);
    return state.sum.map((velocity, j) => gradient[j] + decay * velocity);
  },
  adagrad(gradient, state) {
    state.sumOfSquares = decayedSum(state.sumOfSquares, 1, squares(gradient), 1);
    return overRoot(gradient, state.sumOfSquares, 1e-10);
  },
  rmsprop(gradient, state, { decays: [decay] }) {
    state.sumOfSquares = decayedSum(state.sumOfSquares, decay, squares(gradient), 1 - decay);
    return overRoot(gradient, state.sumOfSquares, 1e-8);
  },
  adam(gradient, state, { decays: [first, second], updates }) {
    state.sum = decayedSum(state.sum, first, gradient, 1 - first);
    state.sumOfSquares = decayedSum(state.sumOfSquares, second, squares(gradient), 1 - second);
    const mean = state.sum.map((value) => value / (1 - first ** (updates + 1)));
    const meanSquare = state.sumOfSquares.map((value) => value / (1 - second ** (updates + 1)));
    return overRoot(mean, meanSquare, 1e-8);
  },
  newton: (gradient, _, { point, cost, batch }) => solve(cost.hessian(point, batch), gradient),
  "line-search"(gradient, state, { point, cost }) {
    if (largest(gradient) === 0) return gradient;
    const first = (FIRST_PROBE * Math.max(largest(point), FIRST_PROBE)) / largest(gradient);
    const length = firstMinimum(cost, point, gradient, RETREAT * state.lastLength || first);
    state.lastLength = length;
    return length < Infinity ? gradient.map((slope) => length * slope) : null;
  },
};

/** @param {Vector} sum @param {number} decay @param {Vector} sample @param {number} weight @returns {Vector} */
function decayedSum(sum, decay, sample, weight) {
  return sample.map((value, j) => decay * (sum[j] ?? 0) + weight * value);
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
function largest(values) {
  return Math.max(...values.map(Math.abs));
}

/**
 * H⁻¹g by Gauss–Jordan elimination, with H scaled to a unit diagonal.
 * @param {Vector[]} hessian
 * @param {Vector} gradient
 * @returns {Vector | null}
 */
export function solve(hessian, gradient) {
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
