// Fits the figure to the window, regrouping its panels where that makes them much larger.

/** @import { Box, PageData, Spot } from "./types.js" */
/** @import { Panel } from "./panel.js" */
/** @typedef {{size: Spot, shifts: Spot[], stripScales: number[]}} Arrangement */

// The still figure's arrangement is kept unless another is this many times as large.
const WORTH_REGROUPING = 1.2;
// A deck may enlarge its slides, and a frame cannot see by how much.
const FRAMED_SHARPNESS = 2;

/**
 * @param {PageData} page
 * @param {HTMLElement} figure
 * @param {Panel[]} panels
 * @param {Spot} room In pixels.
 */
export function arrange(page, figure, panels, room) {
  /** @param {Arrangement} arrangement @returns {number} */
  const scaleOf = ({ size }) => Math.min(room[0] / size[0], room[1] / size[1]);
  /** @type {Arrangement} */
  let best = { size: page.size, shifts: [], stripScales: [] };
  let scaleToBeat = WORTH_REGROUPING * scaleOf(best);
  for (const rows of partitions(page.panels.map((panel) => panel.tile))) {
    const other = stacked(page, rows);
    if (scaleOf(other) > scaleToBeat) {
      best = other;
      scaleToBeat = scaleOf(other);
    }
  }
  const scale = scaleOf(best);
  const sharpness = Math.max(devicePixelRatio, window.parent === window ? 1 : FRAMED_SHARPNESS);
  setBox(figure, { x: 0, y: 0, width: best.size[0], height: best.size[1] }, scale);
  figure.style.setProperty("--width", `${page.size[0] * scale}px`);
  panels.forEach((panel, index) => {
    const tile = panel.data.tile;
    const [x, y] = best.shifts[index] ?? [0, 0];
    setBox(panel.element, { ...tile, x: tile.x + x, y: tile.y + y }, scale);
    panel.resize(scale * sharpness);
    move(figure, `.panel${index}`, [x, y], 1);
  });
  page.strips.forEach((_, index) => {
    move(
      figure,
      `.strip${index}`,
      best.shifts[panels.length + index] ?? [0, 0],
      best.stripScales[index] ?? 1,
    );
  });
}

/**
 * Every way to break a list of tiles into rows. A lone panel has none to offer.
 * @param {Box[]} tiles
 * @returns {Box[][][]}
 */
function partitions(tiles) {
  if (tiles.length < 2) return [];
  let ways = [[[tiles[0]]]];
  for (const tile of tiles.slice(1)) {
    ways = ways.flatMap((rows) => [
      rows.with(-1, [...rows[rows.length - 1], tile]),
      [...rows, [tile]],
    ]);
  }
  return ways;
}

/** @param {Box[]} row @returns {number} */
function widthOf(row) {
  return row.reduce((sum, tile) => sum + tile.width, 0);
}

/**
 * The shifts are those of the panels, and then of the strips.
 * @param {PageData} page
 * @param {Box[][]} rows
 * @returns {Arrangement}
 */
function stacked(page, rows) {
  const width = Math.max(...rows.map(widthOf));
  const stripScales = page.strips.map((strip) => Math.min(1, width / strip.width));
  const [above, below] = page.strips.map((strip, index) => strip.height * stripScales[index]);
  /** @type {Spot[]} */
  const shifts = [];
  let top = above;
  for (const row of rows) {
    const height = Math.max(...row.map((tile) => tile.height));
    let left = (width - widthOf(row)) / 2;
    // Plots that stood side by side share their bottom edge, and still do.
    for (const tile of row) {
      shifts.push([left - tile.x, top + height - tile.height - tile.y]);
      left += tile.width;
    }
    top += height;
  }
  page.strips.forEach((strip, index) => {
    const scale = stripScales[index];
    shifts.push([
      width / 2 - scale * (strip.x + strip.width / 2),
      (index ? top : 0) - scale * strip.y,
    ]);
  });
  return { size: [width, top + below], shifts, stripScales };
}

/** @param {HTMLElement} element @param {Box} box @param {number} scale */
function setBox({ style }, box, scale) {
  style.left = `${box.x * scale}px`;
  style.top = `${box.y * scale}px`;
  style.width = `${box.width * scale}px`;
  style.height = `${box.height * scale}px`;
}

/**
 * @param {HTMLElement} figure
 * @param {string} selector
 * @param {Spot} shift
 * @param {number} scale
 */
function move(figure, selector, [x, y], scale) {
  for (const group of figure.querySelectorAll(selector)) {
    /** @type {SVGElement} */ (group).style.transform = `translate(${x}px,${y}px) scale(${scale})`;
  }
}
