// The shape of a surface and its floor, worked out once and then drawn from any side.

import { Heights, between, crossings, isInside, partBelow } from "./geometry.js";
import { clamp, share, valueAt } from "./numbers.js";

/** @import { Solid, Span, Vector } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Cost } from "./cost.js" */
/** @import { Sheet } from "./sheet.js" */
/** @typedef {{corners: Vector[], slopes: Vector, color: Vector, net: Vector[][], rings: Vector[][], paints: string[]}} Facet */

const FACETS = 40;
// The net has a line for this many facets.
const NET_PITCH = 2;
// The floor's contours come from up to this many cells to a facet's side, within this many visits
// to a row.
const FINEST = 4;
const MOST_VISITS = 4e6;
const FLOOR_PIXELS = 256;
// Heights are kept this close to the axis, so that a pole does not overflow.
const HEIGHT_LIMITS = [-0.05, 1e6];
// Right, up and towards the viewer.
const LIGHT = [-0.36, 0.8, 0.48];
// The cosines of the angle to the light at which shade begins, and at which it is deepest.
const FULLY_LIT = 0.96;
const UNLIT = -0.3;
const DEEPEST_SHADE = 0.45;
// The least shade of the underside, which tells it from the top where they meet.
const UNDERSIDE_SHADE = 0.25;
const SHADES = 64;
const COLORED_INKS = { shadow: [6, 34, 74], net: "#ffffff4d", ring: "#06224a99" };
const PRINT_INKS = { shadow: [0, 0, 0], net: "#00000033", ring: "#00000099" };
// A line of sight is tested at steps of this share of the floor, and may graze the surface by this
// much.
const SIGHT_STEP = 0.025;
const GRAZE = 0.015;

export class Terrain {
  /** @param {Solid} solid @param {Span[]} spans @param {Cost} cost */
  constructor(solid, spans, cost) {
    this.solid = solid;
    const affordable = Math.sqrt(MOST_VISITS / Math.max(cost.rows, 1)) / FACETS;
    this.fineness = clamp(Math.floor(affordable), 1, FINEST);
    this.heights = new Heights(FACETS * this.fineness, (a, b) => {
      const height = share(spans[2], cost.value([valueAt(spans[0], a), valueAt(spans[1], b)]));
      return clamp(height, HEIGHT_LIMITS[0], HEIGHT_LIMITS[1]);
    });
    this.levels = solid.levels.map((level) => share(spans[2], level));
    this.facets = Array.from({ length: FACETS ** 2 }, (_, index) =>
      this.facet(index % FACETS, Math.floor(index / FACETS)),
    );
    this.silhouette = this.facets.flatMap((facet, index) =>
      facet && index % 3 === 0 ? [facet.corners[0]] : [],
    );
    this.bands = this.paintBands();
    this.contours = new Path2D();
    for (const [from, to] of this.levels.flatMap((level) => this.heights.contour(level))) {
      this.contours.moveTo(from[0], from[1]);
      this.contours.lineTo(to[0], to[1]);
    }
  }

  /** @param {number} i @param {number} j @returns {Facet | null} */
  facet(i, j) {
    const colors = this.solid.colors;
    const square = this.heights.square(i * this.fineness, j * this.fineness, this.fineness);
    const corners = partBelow(square, 1 + 1e-9);
    const height = corners.reduce((sum, corner) => sum + corner[2], 0) / corners.length;
    if (Number.isNaN(height)) return null;
    const [a, b, c, d] = square.map((corner) => corner[2]);
    const lines = [i, i + 1, j, j + 1];
    const edges = lines.map((line, side) =>
      corners.filter((corner) => Math.abs(corner[side >> 1] * FACETS - line) < 1e-9),
    );
    const border = edges.filter((_, side) => lines[side] % FACETS === 0);
    const stop = clamp(height, 0, 1) * (colors.length - 1);
    return {
      corners,
      slopes: [((b + c - a - d) * FACETS) / 2, ((c + d - a - b) * FACETS) / 2],
      color: between(colors[Math.floor(stop)], colors[Math.ceil(stop)], stop % 1),
      net: lines.map((line, side) => (line % NET_PITCH === 0 ? edges[side] : [])),
      rings: [
        ...[...this.levels, 1].flatMap((level) => crossings(square, level).filter(isBelowRim)),
        ...border,
      ],
      paints: [],
    };
  }

  /** @returns {OffscreenCanvas} */
  paintBands() {
    const image = new ImageData(FLOOR_PIXELS, FLOOR_PIXELS);
    const bands = this.solid.bands.map((color) => [...color, 255]);
    for (let pixel = 0; pixel < FLOOR_PIXELS ** 2; pixel++) {
      const a = ((pixel % FLOOR_PIXELS) + 0.5) / FLOOR_PIXELS;
      const height = this.heights.at(a, (Math.floor(pixel / FLOOR_PIXELS) + 0.5) / FLOOR_PIXELS);
      let band = 0;
      while (height >= this.levels[band]) band++;
      if (!Number.isNaN(height)) image.data.set(bands[band] ?? [], 4 * pixel);
    }
    const canvas = new OffscreenCanvas(FLOOR_PIXELS, FLOOR_PIXELS);
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
  }

  /** @param {Sheet} sheet @param {Camera} camera */
  drawFloor(sheet, camera) {
    const matrix = camera.floorMatrix();
    sheet.context.save();
    sheet.context.setTransform(sheet.context.getTransform().multiply(matrix));
    sheet.context.drawImage(this.bands, 0, 0, 1, 1);
    sheet.context.restore();
    const lines = new Path2D();
    lines.addPath(this.contours, matrix);
    sheet.stroke(lines, { color: sheet.page.colors.muted, width: 0.55, opacity: 0.7 });
  }

  /**
   * A height field hides only what is behind it on the floor, so far to near is the painter's
   * order.
   * @param {Sheet} sheet
   * @param {Camera} camera
   */
  drawFacets({ context, page }, camera) {
    const inks = page.isPrint ? PRINT_INKS : COLORED_INKS;
    const [nearA, nearB] = camera.nearCorner();
    const shadeOf = shader(camera);
    context.setLineDash([]);
    context.lineWidth = 0.6;
    for (let j = 0; j < FACETS; j++) {
      for (let i = 0; i < FACETS; i++) {
        const facet =
          this.facets[(nearB ? j : FACETS - 1 - j) * FACETS + (nearA ? i : FACETS - 1 - i)];
        if (!facet) continue;
        const shade = Math.round(SHADES * shadeOf(facet.slopes));
        facet.paints[shade] ??= asPaint(
          between(facet.color, inks.shadow, (DEEPEST_SHADE * shade) / SHADES),
        );
        trace(context, camera, [facet.corners]);
        context.closePath();
        // The outline closes the seams that anti-aliasing would leave.
        context.fillStyle = facet.paints[shade];
        context.strokeStyle = facet.paints[shade];
        context.fill();
        context.stroke();
        // Only the far edges, which no later outline covers.
        const net = [facet.net[1 - nearA], facet.net[3 - nearB]].filter((edge) => edge.length > 0);
        strokeLines(context, camera, net, inks.net);
        strokeLines(context, camera, facet.rings, inks.ring);
      }
    }
  }

  /**
   * @param {Camera} camera
   * @returns {(position: Vector) => boolean} Whether no part of the surface is in front.
   */
  sight(camera) {
    const [x, y, z] = camera.basis()[2];
    const rise = z / camera.relief();
    return ([a, b, height]) => {
      for (let far = 2 * SIGHT_STEP; height + far * rise < 1; far += SIGHT_STEP) {
        const across = a + far * x;
        const up = b + far * y;
        if (Math.min(across, up) < 0 || Math.max(across, up) > 1 || rise < 0) break;
        const ground = this.heights.at(across, up);
        if (ground <= 1 && ground > height + far * rise + GRAZE) return false;
      }
      return true;
    };
  }
}

/** @param {Vector[]} segment @returns {boolean} */
function isBelowRim(segment) {
  return segment.every(isInside);
}

/**
 * From 0 where a facet of some slopes faces the light, to 1 where it faces away.
 * @param {Camera} camera
 * @returns {(slopes: Vector) => number}
 */
function shader(camera) {
  const basis = camera.basis();
  const light = [0, 1, 2].map((axis) =>
    dot(
      LIGHT,
      basis.map((vector) => vector[axis]),
    ),
  );
  const relief = camera.relief();
  return (slopes) => {
    const normal = [-relief * slopes[0], -relief * slopes[1], 1];
    const side = Math.sign(dot(normal, basis[2]));
    const lit = (side * dot(normal, light)) / Math.sqrt(dot(normal, normal));
    const shade = clamp((FULLY_LIT - lit) / (FULLY_LIT - UNLIT), 0, 1);
    return side < 0 ? UNDERSIDE_SHADE + (1 - UNDERSIDE_SHADE) * shade : shade;
  };
}

/** @param {Vector} channels @returns {string} */
function asPaint(channels) {
  return `rgb(${channels.map(Math.round)})`;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Vector[][]} lines
 * @param {string} ink
 */
function strokeLines(context, camera, lines, ink) {
  if (lines.length === 0) return;
  trace(context, camera, lines);
  context.strokeStyle = ink;
  context.stroke();
}

/** @param {Vector} a @param {Vector} b @returns {number} */
function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/** @param {CanvasRenderingContext2D} context @param {Camera} camera @param {Vector[][]} lines */
function trace(context, camera, lines) {
  context.beginPath();
  for (const line of lines) {
    for (const corner of line) {
      const [x, y] = camera.project(corner);
      if (corner === line[0]) context.moveTo(x, y);
      else context.lineTo(x, y);
    }
  }
}
