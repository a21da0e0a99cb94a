// The still surface's points, paths and labels, drawn from any side.

import { between, isInside, segmentsInside } from "./geometry.js";
import { drawPath, joined } from "./paths.js";
import { DASHED, asLabel } from "./sheet.js";
import { keptWithin, overlaps } from "./surface-axes.js";

/** @import { Point, SurfaceItems, Vector } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { SurfaceMesh } from "./mesh.js" */
/** @import { Sheet } from "./sheet.js" */
/** @import { Placed } from "./surface-axes.js" */

const LABEL_PADDING = [3, 1.5];
// A label further than this from its item is joined to it by a line.
const LEADER_GAP = 12;
const ARROW_LENGTH = 20;
// A label that is in another's way tries moving down by these multiples of its height.
const LABEL_SHIFTS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5];
// A marker at the tip of a funnel sticks out of it by this share of the J axis.
const TIP_LENGTH = 0.03;

/** @param {Sheet} sheet @param {Camera} camera @param {SurfaceItems} items */
export function drawFloorItems(sheet, camera, items) {
  const { context } = sheet;
  for (const { loops, color } of items.shades) {
    const { a, b, c, d, e, f } = camera.floorMatrix();
    context.save();
    context.transform(a, b, c, d, e, f);
    context.clip(new Path2D("M0 0h1v1h-1z"));
    context.fillStyle = color;
    context.fill(new Path2D(loops.map((corners) => `M${corners}z`).join("")), "evenodd");
    context.restore();
  }
  for (const { positions, pen } of items.outlines) {
    const onFloor = segmentsInside(positions).map((ends) =>
      ends.map(([a, b]) => camera.project([a, b, camera.solid.floor])),
    );
    sheet.lines(joined(onFloor), pen);
  }
}

/**
 * Without it, the depth of a point is a guess.
 * @param {Sheet} sheet
 * @param {Camera} camera
 * @param {{at: Vector, color: string}} line
 */
export function drawPlumbLine(sheet, camera, { at, color }) {
  const foot = camera.project([at[0], at[1], camera.solid.floor]);
  sheet.line(foot, camera.project(at), { color, width: 0.8, dash: DASHED, opacity: 0.8 });
  sheet.dots([foot], 2, color);
}

/**
 * @param {Sheet} sheet
 * @param {Camera} camera
 * @param {SurfaceMesh} mesh
 * @param {SurfaceItems} items
 * @param {number} pathOpacity
 */
export function drawSurfaceItems(sheet, camera, mesh, items, pathOpacity) {
  const isSeen = mesh.sight(camera);
  /** @param {Vector} position @returns {Point} */
  const project = (position) => camera.project(position);
  sheet.opacity = pathOpacity;
  for (const { positions, pen, end } of pathOpacity > 0 ? items.paths : []) {
    drawPath(sheet, positions, project, pen, { isSeen, route: (steps) => mesh.route(steps) });
    for (const last of positions.slice(-1).filter(isInside)) sheet.marker(end, project(last));
  }
  sheet.opacity = 1;
  const levelSets = items.levelSets.map((outline) => [...outline, outline[0]].map(project));
  sheet.lines(levelSets, { color: sheet.page.colors.best, width: 5 });
  sheet.lines(levelSets, { color: sheet.page.colors.star, width: 3.4 });
  for (const { at, marker, ghost } of items.points) {
    const isShown = isSeen(at) || (at[2] === 0 && isSeen(at.with(2, -TIP_LENGTH)));
    sheet.marker(items.markers[isShown ? marker : ghost], project(at));
  }
  for (const { at, color } of items.arrows) {
    const [middle, tip] = [[0.5, 0.5, 0.5], at].map(project);
    const distance = Math.hypot(tip[0] - middle[0], tip[1] - middle[1]);
    const [x, y] = between(tip, middle, ARROW_LENGTH / distance);
    sheet.line([x, y], tip, { color, width: 1.4 });
    sheet.arrowhead([x, y], tip, 1, color);
  }
}

/**
 * Each label keeps its place beside its item, unless another is there.
 * @param {Sheet} sheet
 * @param {Camera} camera
 * @param {Placed[]} placed
 * @param {number} pathOpacity
 */
export function drawSurfaceLabels(sheet, camera, placed, pathOpacity) {
  for (const { at: position, offset, text, color, isOfPath } of camera.solid.labels) {
    sheet.opacity = isOfPath ? pathOpacity : 1;
    if (sheet.opacity === 0) continue;
    const anchor = camera.project(position);
    const width = text.bounds.width + 2 * LABEL_PADDING[0];
    const height = text.bounds.height + 2 * LABEL_PADDING[1];
    const label = { width, height };
    const places = LABEL_SHIFTS.map((shift) =>
      keptWithin(sheet, {
        label,
        at: [anchor[0] + offset[0], anchor[1] + offset[1] + shift * height],
      }),
    );
    const [x, y] =
      places.find((at) => !placed.some((other) => overlaps(other, { label, at }))) ?? places[0];
    placed.push({ label, at: [x, y] });
    const box = { x: x - width / 2, y: y - height / 2, width, height };
    const edge = keptWithin({ tile: box }, { label: { width: 0, height: 0 }, at: anchor });
    const gap = Math.hypot(edge[0] - anchor[0], edge[1] - anchor[1]);
    if (gap > LEADER_GAP) sheet.line(edge, anchor, { color, width: 0.6 });
    sheet.plate(box);
    sheet.write(asLabel(text), [x, y], color);
  }
  sheet.opacity = 1;
}
