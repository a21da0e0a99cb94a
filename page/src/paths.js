// How descents are drawn and named, in any panel.

import { isInside, segmentsInside } from "./geometry.js";

/** @import { Box, Pen, Point, Vector } from "./types.js" */
/** @import { Handle } from "./handle.js" */
/** @import { Run } from "./run.js" */
/** @import { Sheet } from "./sheet.js" */
/** @typedef {{name: string, pen: Pen}} LegendEntry */

export const PATH_WIDTH = 1.8;
// Steps nearer than this to the one before get no dot, and those longer than this get an arrowhead.
const DOT_SPACING = 4.5;
const ARROWED_STEP = 30;
// A move of less than this share of the axes cannot be seen.
const LEAST_MOVE = 1e-3;
const EARLIER_OPACITY = 0.6;
const EARLIER_DASHES = [
  [6, 3.5],
  [0.5, 3.5],
  [7, 3.5, 0.5, 3.5],
];
// The length of a legend's sample of a line, and the space around it.
const SAMPLE_LENGTH = 18;
const LEGEND_PADDING = 4;

/**
 * Leaves out the steps that could not be told from the one before.
 * @param {Vector[]} line In shares.
 * @returns {Vector[]}
 */
export function distinctSteps(line) {
  const kept = line.slice(0, 1);
  for (let index = 1; index < line.length; index++) {
    const previous = kept[kept.length - 1];
    const isSame = line[index].every(
      (value, axis) => Math.abs(value - previous[axis]) < LEAST_MOVE,
    );
    if (!isSame || index === line.length - 1) kept.push(line[index]);
  }
  return kept;
}

/**
 * Consecutive segments as unbroken lines, so that dashes run on from step to step.
 * @param {Point[][]} segments
 * @returns {Point[][]}
 */
export function joined(segments) {
  /** @type {Point[][]} */
  const lines = [];
  for (const [from, to] of segments) {
    const line = lines.at(-1);
    const [x, y] = line?.at(-1) ?? [NaN, NaN];
    if (line && Math.abs(x - from[0]) + Math.abs(y - from[1]) < LEAST_MOVE) line.push(to);
    else lines.push([from, to]);
  }
  return lines;
}

/**
 * @typedef {object} PathOptions
 * @property {(position: Vector) => boolean} [isSeen] What is not seen is drawn faintly.
 * @property {(steps: Vector[]) => Vector[]} [route] The line through the steps, if it is not straight.
 * @property {boolean} [hasArrows]
 */

/**
 * A descent: a segment for each step, with a dot where there is room for one.
 * @param {Sheet} sheet
 * @param {Vector[]} line In shares.
 * @param {(position: Vector) => Point} project
 * @param {Pen} pen
 * @param {PathOptions} [options]
 */
export function drawPath(sheet, line, project, pen, options = {}) {
  if (line.length < 2) return;
  const { isSeen = () => true, route = (steps) => steps, hasArrows = true } = options;
  const steps = distinctSteps(line);
  /** @type {Point[][][]} */
  const [seen, hidden] = [[], []];
  for (const segment of segmentsInside(route(steps))) {
    (segment.some(isSeen) ? seen : hidden).push(segment.map(project));
  }
  sheet.lines(joined(hidden), { ...pen, width: 1.2, opacity: 0.45 });
  sheet.casedLines(joined(seen), pen);
  for (const [from, to] of hasArrows ? seen : []) {
    const isLong = Math.hypot(to[0] - from[0], to[1] - from[1]) > ARROWED_STEP;
    if (isLong) sheet.arrowhead(from, to, 0.6, pen.color);
  }
  /** @type {Point[]} */
  const dots = [];
  let previous = project(steps[0]);
  for (const position of steps) {
    const at = project(position);
    const hasRoom = Math.hypot(at[0] - previous[0], at[1] - previous[1]) > DOT_SPACING;
    if (hasRoom && isInside(position) && isSeen(position)) dots.push(at);
    previous = at;
  }
  sheet.dots(dots, 2.2, pen.color);
  if (isInside(steps[0])) sheet.start(project(steps[0]), pen.color);
}

/**
 * A path with no markers.
 * @param {Sheet} sheet
 * @param {Vector[]} line In shares.
 * @param {(position: Vector) => Point} project
 * @param {Pen} pen
 */
export function drawPlainPath(sheet, line, project, pen) {
  const segments = segmentsInside(distinctSteps(line)).map((ends) => ends.map(project));
  sheet.lines(joined(segments), pen);
}

/**
 * Each earlier run has its own dashes. Its colour is needed only to tell costs apart.
 * @param {Handle[]} handles
 * @param {string} ink
 * @returns {{handle: Handle, run: Run, pen: Pen}[]}
 */
export function earlierRuns(handles, ink) {
  return handles.flatMap((handle) =>
    handle.earlierRuns.map((run, index) => {
      const color = handles.length > 1 ? handle.series.color : ink;
      const pen = { color, width: 1.3, opacity: EARLIER_OPACITY, dash: EARLIER_DASHES[index] };
      return { handle, run, pen };
    }),
  );
}

/**
 * The earlier runs and the present ones, with one entry for those that have one name on every cost.
 * @param {Handle[]} handles
 * @param {Sheet} sheet
 * @returns {LegendEntry[]}
 */
export function runEntries(handles, { page }) {
  const present = handles.flatMap(({ run, series }) =>
    run ? { run, pen: { color: series.color, width: PATH_WIDTH, dash: [] } } : [],
  );
  /** @type {Map<string, LegendEntry>} */
  const entries = new Map();
  for (const { run, pen } of [...earlierRuns(handles, page.colors.ink), ...present]) {
    const name = `${run.name} ${run.verdict === "diverges" ? page.words.diverges : ""}`.trim();
    const key = `${name} ${pen.dash}`;
    const color = entries.has(key) ? page.colors.ink : pen.color;
    entries.set(key, { name, pen: { ...pen, color } });
  }
  return [...entries.values()];
}

/**
 * In the corner of `area` where it covers the fewest of `points`.
 * @param {Sheet} sheet
 * @param {Box} area
 * @param {LegendEntry[]} entries
 * @param {Point[]} points
 */
export function drawLegend(sheet, area, entries, points) {
  if (entries.length === 0) return;
  const pitch = 1.2 * sheet.page.tickSize;
  const indent = SAMPLE_LENGTH + 2 * LEGEND_PADDING;
  const textWidth = Math.max(...entries.map(({ name }) => sheet.measure(name)));
  const width = indent + textWidth + LEGEND_PADDING;
  const height = entries.length * pitch + LEGEND_PADDING;
  const right = Math.max(area.x + area.width - width - 1, sheet.tile.x);
  const corners = [area.y + 1, area.y + area.height - height - 1].flatMap((y) =>
    [right, Math.min(area.x + 1, right)].map((x) => ({ x, y, width, height })),
  );
  /** @param {Box} box @returns {number} */
  const covered = ({ x, y }) =>
    points.filter(([a, b]) => a > x && a < x + width && b > y && b < y + height).length;
  const box = corners.reduce((best, other) => (covered(other) < covered(best) ? other : best));
  sheet.plate(box);
  entries.forEach(({ name, pen }, index) => {
    const y = box.y + LEGEND_PADDING / 2 + (index + 0.5) * pitch;
    const left = box.x + LEGEND_PADDING;
    sheet.line([left, y], [left + SAMPLE_LENGTH, y], pen);
    sheet.text(name, [box.x + indent, y]);
  });
}
