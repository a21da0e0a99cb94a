// The reader's θ on one cost, with the descents that they have run from it.

/** @import { SeriesData, Vector } from "./types.js" */
/** @import { Cost } from "./cost.js" */
/** @import { Run, Step } from "./run.js" */

const MOST_EARLIER_RUNS = 3;

export class Handle {
  /** @param {SeriesData} series @param {Cost} cost */
  constructor(series, cost) {
    this.series = series;
    this.cost = cost;
    /** @type {Step} Where the reader put it. */
    this.start = { iteration: 0, point: series.start, cost: cost.value(series.start) };
    this.openingHeight = this.height(this.start.cost);
    /** @type {Run | null} */
    this.run = null;
    /** @type {Run[]} Oldest first. */
    this.earlierRuns = [];
  }

  /** @returns {Step[]} */
  get steps() {
    return this.run?.steps ?? [this.start];
  }

  /** @returns {Step} */
  get here() {
    return this.run?.last ?? this.start;
  }

  /** @param {number} cost @returns {number} What axes and labels show for it. */
  height(cost) {
    return this.series.heightSign * (cost - this.series.heightOrigin) + 0;
  }

  /** @param {Vector} point */
  place(point) {
    this.start = { iteration: 0, point, cost: this.cost.value(point) };
    this.replaceRun(null);
  }

  /** @param {Run | null} next */
  replaceRun(next) {
    const runs = [...this.earlierRuns];
    if (this.run && this.run.steps.length > 1) runs.push(this.run);
    // A run that is repeated needs no second line.
    const others = runs.filter((run) => !next || identity(run) !== identity(next));
    this.earlierRuns = others.slice(-MOST_EARLIER_RUNS);
    this.run = next;
  }
}

/** @param {Run} run @returns {string} */
function identity(run) {
  return `${run.name} from ${run.steps[0].point}`;
}
