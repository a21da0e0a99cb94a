// Chooses what to show in a window: the whole figure, or as many of its panels as stay legible.

/** @import { Drawing, Point } from "./types.js" */

/**
 * A grid of drawings.
 * @typedef {object} Arrangement
 * @property {Drawing[]} drawings All that it could show.
 * @property {number} count How many of them it has room for.
 * @property {number} columns
 * @property {Point} cell In units.
 * @property {number} scale Pixels to a unit.
 */

const LEAST_TEXT_PIXELS = 11;

/**
 * The legible arrangement that leaves out the fewest panels, in the earliest layout that can.
 * @param {Drawing[][]} layouts
 * @param {Point} room In pixels.
 * @returns {Arrangement}
 */
export function bestArrangement(layouts, room) {
  const mostHidden = Math.max(...layouts.map((drawings) => drawings.length - 1));
  for (let hidden = 0; hidden <= mostHidden; hidden++) {
    for (const drawings of layouts.filter((layout) => layout.length > hidden)) {
      const grid = largestGrid(drawings, drawings.length - hidden, room);
      if (grid.scale >= leastScale(drawings)) return grid;
    }
  }
  // Scrolling is better than text that cannot be read.
  const smallest = layouts[layouts.length - 1];
  return { ...largestGrid(smallest, 1, room), scale: leastScale(smallest) };
}

/** @param {Drawing[]} drawings @returns {number} */
function leastScale(drawings) {
  return LEAST_TEXT_PIXELS / Math.min(...drawings.map((drawing) => drawing.smallestText));
}

/** @param {Drawing[]} drawings @param {number} count @param {Point} room @returns {Arrangement} */
function largestGrid(drawings, count, room) {
  const [width, height] = [0, 1].map((axis) => Math.max(...drawings.map((it) => it.size[axis])));
  let best = { columns: 1, scale: 0 };
  for (let columns = 1; columns <= count; columns++) {
    const rows = Math.ceil(count / columns);
    const scale = Math.min(room[0] / (columns * width), room[1] / (rows * height));
    if (scale > best.scale) best = { columns, scale };
  }
  return { drawings, count, cell: [width, height], ...best };
}
