// Whether a run diverges. This is src/analysis/descent/divergence.rs, which explains the constants.

/** @import { Vector } from "./types.js" */
/** @import { Walker } from "./walker.js" */

const OVERFLOW = 1e150;
const LEAST_RISE = 1e-12;
const FINAL_RISES = 4;
const CHECKPOINTS = 10;
const UPDATES_PER_CHECKPOINT = 20;
const MOST_BATCH_FACTOR = 10;
const BLOW_UP_FACTOR = 1e3;

/** @param {Vector} point @param {number} cost @returns {boolean} */
export function hasOverflowed(point, cost) {
  return Math.abs(cost) === Infinity || point.some((value) => Math.abs(value) >= OVERFLOW);
}

/** @param {Vector} costs @returns {boolean} */
export function endsAboveStart(costs) {
  return hasRisen(costs[0], costs[costs.length - 1]);
}

/**
 * A run in doubt is continued, without being drawn.
 * @param {Vector} costsSoFar
 * @param {Walker} walker Which is moved.
 * @returns {boolean}
 */
export function diverges(costsSoFar, walker) {
  const costs = [...costsSoFar];
  const isRising = costs.length > FINAL_RISES && onlyRises(costs.slice(-FINAL_RISES - 1));
  if (!isRising && !endsAboveStart(costs)) return false;
  const updates = UPDATES_PER_CHECKPOINT * Math.min(walker.epoch, MOST_BATCH_FACTOR);
  for (let checkpoint = 0; checkpoint < CHECKPOINTS; checkpoint++) {
    const hasHalted = !walker.advance(updates);
    const cost = walker.cost.value(walker.point);
    if (hasOverflowed(walker.point, cost)) return true;
    if (hasHalted || Number.isNaN(cost)) return endsAboveStart(costs);
    costs.push(cost);
  }
  const isExact = walker.epoch === 1;
  return (isExact && climbsSteadily(costs.slice(-CHECKPOINTS - 1))) || hasBlownUp(costs);
}

/** @param {number} earlier @param {number} later @returns {boolean} */
function hasRisen(earlier, later) {
  return later > earlier + LEAST_RISE * Math.abs(earlier);
}

/** @param {Vector} costs @returns {boolean} */
function onlyRises(costs) {
  return costs.slice(1).every((cost, index) => hasRisen(costs[index], cost));
}

/** @param {Vector} costs @returns {boolean} Whether J only rises, and is not levelling off. */
function climbsSteadily(costs) {
  const [beforeLast, last] = costs.slice(-2);
  return onlyRises(costs) && !hasRisen(last - beforeLast, costs[1] - costs[0]);
}

/** @param {Vector} costs @returns {boolean} Whether the last is far above the earlier ones. */
function hasBlownUp(costs) {
  const start = costs[0];
  const earlier = costs.slice(0, -CHECKPOINTS / 2);
  const reach = earlier.reduce((most, cost) => Math.max(most, cost - start), Math.abs(start));
  return costs[costs.length - 1] - start > BLOW_UP_FACTOR * reach;
}
