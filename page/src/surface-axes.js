// The axes around a surface that has been turned.

import { between } from "./geometry.js";
import { clamp, share, ticks } from "./numbers.js";
import { asLabel } from "./sheet.js";

/** @import { Box, PanelData, PlotData, Point, Vector } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Sheet } from "./sheet.js" */

// An axis seen shorter than this gets no ticks.
const SHORTEST_AXIS = 20;
// The length that one tick needs, on the floor's two axes and on J's.
const EDGE_PITCHES = [38, 38, 18];
// How far out of the box a tick reaches, and its label and the axis's title begin.
const TICK_REACH = 3;
const LABEL_REACH = 5;
const TITLE_REACH = 9;

/**
 * The floor's two near edges, and J up the left corner .
 * @param {Sheet} sheet
 * @param {Camera} camera
 * @param {PanelData & PlotData} data
 * @returns {Placed[]} The labels that it drew.
 */
export function drawSurfaceAxes(sheet, camera, data) {
  const floor = camera.solid.floor;
  const [a, b] = camera.nearCorner();
  const [left] = camera.sideCorners();
  const gridPen = { color: sheet.page.colors.grid, width: 0.7 };
  sheet.lines([[floor, 0].map((height) => camera.project([...left, height]))], gridPen);
  const starts = [
    [0, b, floor],
    [a, 0, floor],
    [...left, 0],
  ];
  const edges = starts.map((start, axis) => new Edge(camera, data, axis, start));
  /** @type {Placed[]} */
  const placed = [];
  for (const edge of edges.reverse()) edge.draw(sheet, placed);
  return placed;
}

/** @typedef {{label: {width: number, height: number}, at: Point}} Placed */

/** One axis, as an edge of the box. */
class Edge {
  /**
   * @param {Camera} camera
   * @param {PanelData & PlotData} data
   * @param {number} axis
   * @param {Vector} start
   */
  constructor(camera, data, axis, start) {
    this.span = data.spans[axis];
    this.isUpright = axis === 2;
    this.title = asLabel(data.titles[axis]);
    this.from = camera.project(start);
    this.to = camera.project(start.with(axis, 1));
    const [across, down] = camera.axes[axis];
    this.length = Math.hypot(across, down);
    const centre = camera.project([0.5, 0.5, start[2]]);
    const side = Math.sign(across * (this.from[1] - centre[1]) - down * (this.from[0] - centre[0]));
    this.outward = [(-side * down) / this.length, (side * across) / this.length];
    const most = Math.max(2, this.length / EDGE_PITCHES[axis]);
    this.values = this.length < SHORTEST_AXIS ? [] : ticks(this.span, most);
    // One tick gives no scale.
    if (this.values.length === 1) this.values = ticks(this.span, 2 * most);
  }

  /**
   * @param {Sheet} sheet
   * @param {Placed[]} placed The labels so far, which no other may overlap.
   */
  draw(sheet, placed) {
    const { muted } = sheet.page.colors;
    const lines = [[this.from, this.to]];
    let reach = 0;
    for (const [index, label] of sheet.tickLabels(this.values).entries()) {
      const fraction = share(this.span, this.values[index]);
      const depth = this.depthOf(label);
      const at = this.beside(fraction, LABEL_REACH + depth / 2);
      lines.push([this.beside(fraction, 0), this.beside(fraction, TICK_REACH)]);
      if (placed.some((other) => overlaps(other, { label, at }))) continue;
      if (String(keptWithin(sheet, { label, at })) !== String(at)) continue;
      sheet.write(label, at, muted);
      placed.push({ label, at });
      reach = Math.max(reach, depth);
    }
    sheet.lines(lines, { color: muted, width: 0.8 });
    if (this.isUpright) this.drawTitleAbove(sheet);
    else this.drawTitle(sheet, placed, reach);
  }

  /** @param {Sheet} sheet */
  drawTitleAbove(sheet) {
    const { width, height } = this.title;
    /** @type {Point} */
    const at = [this.to[0] - width / 2, this.to[1] - TITLE_REACH - height / 2];
    sheet.write(this.title, keptWithin(sheet, { label: this.title, at }), sheet.page.colors.ink);
  }

  /** @param {Sheet} sheet @param {Placed[]} placed @param {number} reach That of the ticks' labels. */
  drawTitle(sheet, placed, reach) {
    const { width, height } = this.title;
    // A title of more than a symbol runs along its axis.
    const isAlong = width > 2 * height;
    const [across, down] = [0, 1].map((axis) => this.to[axis] - this.from[axis]);
    const slope = Math.abs(across) < 1 ? -Infinity : down / across;
    const angle = isAlong ? Math.atan(slope) : 0;
    const [cosine, sine] = [Math.cos(angle), Math.abs(Math.sin(angle))];
    const label = { width: cosine * width + sine * height, height: sine * width + cosine * height };
    const distance = TITLE_REACH + reach + (isAlong ? height : this.depthOf(label)) / 2;
    // At the panel's edge, the title moves in among the ticks wherever they leave room.
    const places = (isAlong ? [0.5] : [0.5, 0.4, 0.6, 0.3, 0.7]).map((fraction) =>
      keptWithin(sheet, { label, at: this.beside(fraction, distance) }),
    );
    const free = places.find((at) => !placed.some((other) => overlaps(other, { label, at })));
    sheet.write(this.title, free ?? places[0], sheet.page.colors.ink, angle);
  }

  /** @param {number} fraction @param {number} distance @returns {Point} */
  beside(fraction, distance) {
    const [x, y] = between(this.from, this.to, fraction);
    return [x + distance * this.outward[0], y + distance * this.outward[1]];
  }

  /** @param {Placed["label"]} label @returns {number} */
  depthOf(label) {
    return label.width * Math.abs(this.outward[0]) + label.height * Math.abs(this.outward[1]);
  }
}

/** @param {Placed} one @param {Placed} other @returns {boolean} */
export function overlaps(one, other) {
  const across = (one.label.width + other.label.width) / 2 + TICK_REACH;
  const down = (one.label.height + other.label.height) / 2;
  return Math.abs(one.at[0] - other.at[0]) < across && Math.abs(one.at[1] - other.at[1]) < down;
}

/** @param {{tile: Box}} sheet @param {Placed} placed @returns {Point} */
export function keptWithin({ tile }, { label, at }) {
  return [
    clamp(at[0], tile.x + label.width / 2, tile.x + tile.width - label.width / 2),
    clamp(at[1], tile.y + label.height / 2, tile.y + tile.height - label.height / 2),
  ];
}
