// Clipping and contours, in shares of a panel's axes.

import { share } from "./numbers.js";

/** @import { Box, Span, Point, Vector } from "./types.js" */

const SLACK = 1e-9;

/** @param {Span[]} spans @param {Vector} values @returns {Vector} */
export function shares(spans, values) {
  return spans.map((span, axis) => share(span, values[axis]));
}

/** @param {Box} area @param {Vector} position @returns {Point} */
export function pointIn(area, [across, up]) {
  return [area.x + across * area.width, area.y + (1 - up) * area.height];
}

/** @param {Vector} position @returns {boolean} */
export function isInside(position) {
  return position.every((value) => value >= -SLACK && value <= 1 + SLACK);
}

/** @param {Vector} from @param {Vector} to @param {number} fraction @returns {Vector} */
export function between(from, to, fraction) {
  return from.map((value, axis) => value + fraction * (to[axis] - value));
}

/**
 * The parts of a line within the unit square or cube, a segment each (Liang and Barsky).
 * @param {Vector[]} line
 * @returns {Vector[][]}
 */
export function segmentsInside(line) {
  const segments = [];
  for (let index = 1; index < line.length; index++) {
    const from = line[index - 1];
    const to = line[index];
    let enter = 0;
    let leave = 1;
    for (let axis = 0; axis < from.length; axis++) {
      const change = to[axis] - from[axis];
      const atZero = (-SLACK - from[axis]) / change;
      const atOne = (1 + SLACK - from[axis]) / change;
      enter = Math.max(enter, Math.min(atZero, atOne));
      leave = Math.min(leave, Math.max(atZero, atOne));
    }
    if (enter <= leave) segments.push([between(from, to, enter), between(from, to, leave)]);
  }
  return segments;
}

/**
 * Where the edges of a polygon cross a height. Each corner is [a, b, height].
 * @param {Vector[]} corners
 * @param {number} level
 * @returns {Vector[][]} Segments.
 */
export function crossings(corners, level) {
  const found = [];
  let from = corners[corners.length - 1];
  for (const to of corners) {
    if (from[2] < level !== to[2] < level) {
      found.push(between(from, to, (level - from[2]) / (to[2] - from[2])));
    }
    from = to;
  }
  return [found.slice(0, 2), found.slice(2)].filter((segment) => segment.length === 2);
}

/** Heights over the unit square, on an even grid. */
export class Heights {
  /** @param {number} cells Along one side. @param {(a: number, b: number) => number} heightAt */
  constructor(cells, heightAt) {
    this.cells = cells;
    this.values = new Float64Array((cells + 1) ** 2);
    for (let j = 0; j <= cells; j++) {
      for (let i = 0; i <= cells; i++)
        this.values[j * (cells + 1) + i] = heightAt(i / cells, j / cells);
    }
  }

  /** @returns {Heights} */
  copy() {
    const copy = new Heights(this.cells, () => 0);
    copy.values.set(this.values);
    return copy;
  }

  /** @param {number} a @param {number} b @returns {number} */
  at(a, b) {
    const { cells, values } = this;
    const i = Math.min(Math.floor(a * cells), cells - 1);
    const j = Math.min(Math.floor(b * cells), cells - 1);
    const first = j * (cells + 1) + i;
    const across = a * cells - i;
    const low = values[first] * (1 - across) + values[first + 1] * across;
    const high = values[first + cells + 1] * (1 - across) + values[first + cells + 2] * across;
    return low + (b * cells - j) * (high - low);
  }

  /**
   * The corners of a square of `side` cells.
   * @param {number} i
   * @param {number} j
   * @param {number} side
   * @returns {Vector[]}
   */
  square(i, j, side) {
    const { cells, values } = this;
    const corners = [
      [i, j],
      [i + side, j],
      [i + side, j + side],
      [i, j + side],
    ];
    return corners.map(([a, b]) => [a / cells, b / cells, values[b * (cells + 1) + a]]);
  }

  /**
   * Marching squares.
   * @param {number} level
   * @returns {Vector[][]} Segments.
   */
  contour(level) {
    const { cells, values } = this;
    const segments = [];
    for (let j = 0; j < cells; j++) {
      for (let i = 0; i < cells; i++) {
        const first = j * (cells + 1) + i;
        const above = first + cells + 1;
        const low = Math.min(values[first], values[first + 1], values[above], values[above + 1]);
        const high = Math.max(values[first], values[first + 1], values[above], values[above + 1]);
        if (low < level && level <= high) segments.push(...crossings(this.square(i, j, 1), level));
      }
    }
    return segments;
  }
}
