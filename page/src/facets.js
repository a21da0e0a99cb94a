// Divides a surface into facets: a quadtree, finer where the surface bends or is cut off.

import { between, crossings } from "./geometry.js";
import { clamp } from "./numbers.js";

/** @import { Vector } from "./types.js" */
/** @import { Heights } from "./geometry.js" */

/**
 * @typedef {object} Facet
 * @property {Vector[]} corners
 * @property {Vector} centre
 * @property {Vector} slopes
 * @property {Vector[][]} net Its part of the light grid.
 * @property {Vector[][]} rings Its part of the contours and of the surface's edge.
 * @property {string[]} paints Its colour in each shade that it has had.
 */

/**
 * A square of `side` samples. Its quarters go along the first axis, then along the second.
 * @typedef {{i: number, j: number, side: number, quarters: Cell[], facet: Facet | null}} Cell
 */

/** @typedef {((a: number, b: number) => number) | null} ExactHeight */

// The coarsest facets along one side, and the lines of the light grid.
export const FACETS = 40;
const NET_LINES = 20;
// More facets would not be drawn within a frame.
const MOST_FACETS = 3400;
// A facet may miss the surface by this share of the J axis.
const FLATNESS = 0.002;
// Heights this far beyond the J axis are still drawn, as in the still figure.
const OVERHANG = 0.004;
const EDGE_HALVINGS = 12;
// A valley or ridge is a crease where the samples' second difference is over this share of the axis.
const CREASE_BEND = 0.03;
// Its bottom is found by ternary search, to a thousandth of the samples' spacing.
const CREASE_NARROWINGS = 19;

/** @param {number} height @returns {boolean} */
export function isShown(height) {
  return height >= -OVERHANG && height <= 1 + OVERHANG;
}

/**
 * @param {Heights} heights
 * @param {number[]} levels
 * @param {ExactHeight} exact Finds where the surface is cut off. Without it, that is interpolated.
 * @returns {{cells: Cell[], facets: Facet[]}} The coarsest cells row by row, and every facet.
 */
export function facetTree(heights, levels, exact) {
  const side = heights.cells / FACETS;
  const cells = Array.from({ length: FACETS ** 2 }, (_, index) =>
    newCell((index % FACETS) * side, Math.floor(index / FACETS) * side, side),
  );
  const sealed = heights.copy();
  if (exact) followCreases(heights, sealed, exact);
  const leaves = subdivided(cells, sealed);
  for (const cell of leaves) sealEdges(cell, sealed);
  for (const cell of leaves) cell.facet = newFacet(cell, sealed, levels, exact);
  return { cells, facets: leaves.flatMap((cell) => cell.facet ?? []) };
}

/**
 * Samples meet a narrow valley at changing heights, which would give it teeth. So the two on either
 * side of its bottom take the height of that, and likewise for a ridge.
 * @param {Heights} sampled
 * @param {Heights} mended
 * @param {(a: number, b: number) => number} exact
 */
function followCreases({ cells, values }, mended, exact) {
  for (let index = 0; index < values.length; index++) {
    const place = [index % (cells + 1), Math.floor(index / (cells + 1))];
    for (let axis = 0; axis < 2 && isShown(values[index]); axis++) {
      const stride = axis === 0 ? 1 : cells + 1;
      const before = values[index - stride] - values[index];
      const after = values[index + stride] - values[index];
      const isCrease = before * after > 0 && Math.abs(before + after) > CREASE_BEND;
      if (!isCrease || place[axis] % cells === 0) continue;
      const sign = Math.sign(before);
      /** @param {number} offset @returns {number} Least at the crease. */
      function depthAt(offset) {
        const [i, j] = place.with(axis, place[axis] + offset);
        return sign * exact(i / cells, j / cells);
      }
      const offset = leastOffset(depthAt);
      const depth = sign * clamp(sign * depthAt(offset), 0, 1);
      for (const side of [index, index + Math.sign(offset) * stride]) {
        if (depth < sign * mended.values[side]) mended.values[side] = sign * depth;
      }
    }
  }
}

/** @param {(offset: number) => number} depthAt @returns {number} Between −1 and 1. */
function leastOffset(depthAt) {
  let [low, high] = [-1, 1];
  for (let narrowing = 0; narrowing < CREASE_NARROWINGS; narrowing++) {
    const third = (high - low) / 3;
    if (depthAt(low + third) < depthAt(high - third)) high -= third;
    else low += third;
  }
  return (low + high) / 2;
}

/** @param {number} i @param {number} j @param {number} side @returns {Cell} */
function newCell(i, j, side) {
  return { i, j, side, quarters: [], facet: null };
}

/**
 * Splits the cells that miss the surface most.
 * @param {Cell[]} cells
 * @param {Heights} heights
 * @returns {Cell[]} Those left whole, largest first.
 */
function subdivided(cells, heights) {
  /** @param {Cell} cell @returns {{cell: Cell, error: number}} */
  const measured = (cell) => ({ cell, error: flatnessError(cell, heights) });
  let leaves = cells.map(measured).filter(({ error }) => error >= 0);
  for (let tolerance = 1; tolerance >= FLATNESS; tolerance /= 1.25) {
    let count = leaves.length;
    leaves = leaves.flatMap((leaf) => {
      if (leaf.error <= tolerance || count >= MOST_FACETS) return leaf;
      const { i, j, side } = leaf.cell;
      const half = side / 2;
      leaf.cell.quarters = [0, half].flatMap((b) =>
        [0, half].map((a) => newCell(i + a, j + b, half)),
      );
      count += 3;
      return leaf.cell.quarters.map(measured).filter(({ error }) => error >= 0);
    });
  }
  return leaves.map(({ cell }) => cell).toSorted((a, b) => b.side - a.side);
}

/**
 * @param {Cell} cell
 * @param {Heights} heights
 * @returns {number} 1 if the surface is cut off within it, and −1 if none of it is shown.
 */
function flatnessError({ i, j, side }, heights) {
  const [first, second, third, fourth] = heights.square(i, j, side).map((corner) => corner[2]);
  let [error, shown] = [0, 0];
  for (let b = 0; b <= side; b++) {
    for (let a = 0; a <= side; a++) {
      const height = heights.values[(j + b) * (heights.cells + 1) + i + a];
      const near = first + (a / side) * (second - first);
      const far = fourth + (a / side) * (third - fourth);
      error = Math.max(error, Math.abs(near + (b / side) * (far - near) - height));
      shown += Number(isShown(height));
    }
  }
  if (shown === 0) return -1;
  if (side === 1) return 0;
  return shown < (side + 1) ** 2 ? 1 : error;
}

/**
 * Smaller neighbours then meet a cell's straight edges without a gap.
 * @param {Cell} cell
 * @param {Heights} heights
 */
function sealEdges({ i, j, side }, { values, cells }) {
  const row = cells + 1;
  const origin = j * row + i;
  const edges = [
    [origin, 1],
    [origin, row],
    [origin + side, row],
    [origin + side * row, 1],
  ];
  for (const [start, stride] of edges) {
    const rise = values[start + side * stride] - values[start];
    for (let k = 1; k < side; k++) values[start + k * stride] = values[start] + (rise * k) / side;
  }
}

/**
 * @param {Cell} cell
 * @param {Heights} heights
 * @param {number[]} levels
 * @param {ExactHeight} exact
 * @returns {Facet | null}
 */
function newFacet({ i, j, side }, heights, levels, exact) {
  const square = heights.square(i, j, side);
  /** @type {Vector[][]} */
  const [corners, cut] = [[], []];
  square.forEach((to, index) => {
    const from = square[(index + 3) % 4];
    if (isShown(from[2]) !== isShown(to[2])) {
      const end = isShown(to[2]) ? lastShown(to, from, exact) : lastShown(from, to, exact);
      corners.push(end);
      cut.push(end);
    }
    if (isShown(to[2])) corners.push(to);
  });
  if (corners.length < 3) return null;
  const lines = [i, i + side, j, j + side];
  const edges = lines.map((line, edge) =>
    corners.filter((corner) => Math.abs(corner[edge >> 1] * heights.cells - line) < 1e-9),
  );
  const border = edges.filter((ends, edge) => ends.length > 1 && lines[edge] % heights.cells === 0);
  const pitch = heights.cells / NET_LINES;
  return {
    corners,
    centre: [0, 1, 2].map((k) => corners.reduce((sum, it) => sum + it[k], 0) / corners.length),
    slopes: slopesOf(corners),
    net: edges.filter(
      (ends, edge) => ends.length > 1 && edge % 2 === 0 && lines[edge] % pitch === 0,
    ),
    rings: [
      ...levels.flatMap((level) => crossings(corners, level)),
      ...(cut.length === 2 ? [cut] : []),
      ...border,
    ],
    paints: [],
  };
}

/**
 * Where an edge leaves the J axis or the cost's domain, by bisection.
 * @param {Vector} shown
 * @param {Vector} beyond
 * @param {ExactHeight} exact
 * @returns {Vector}
 */
function lastShown(shown, beyond, exact) {
  let [inner, outer] = [shown, beyond];
  for (let halving = 0; halving < EDGE_HALVINGS; halving++) {
    const middle = between(inner, outer, 0.5);
    if (exact) middle[2] = exact(middle[0], middle[1]);
    if (isShown(middle[2])) inner = middle;
    else outer = middle;
  }
  return inner;
}

/** @param {Vector[]} corners @returns {Vector} From the polygon's normal, by Newell's method. */
function slopesOf(corners) {
  const normal = [0, 0, 0];
  corners.forEach((from, index) => {
    const to = corners[(index + 1) % corners.length];
    for (const axis of [0, 1, 2]) {
      const [next, last] = [(axis + 1) % 3, (axis + 2) % 3];
      normal[axis] += (from[next] - to[next]) * (from[last] + to[last]);
    }
  });
  return [-normal[0] / normal[2] || 0, -normal[1] / normal[2] || 0];
}
