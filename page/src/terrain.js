// The shape of a surface and its floor, worked out once and then drawn from any side.

import { Heights, between, crossings, isInside, partBelow } from "./geometry.js";
import { clamp, share, valueAt } from "./numbers.js";

/** @import { Solid, Span, Vector } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Cost } from "./cost.js" */
/** @import { Pen, Sheet } from "./sheet.js" */
/** @typedef {{corners: Vector[], slopes: Vector, color: Vector, net: Vector[][], rings: Vector[][], paints: string[]}} Facet */

const FACETS = 40;
// The net has a line for this many facets.
const NET_PITCH = 2;
const SWELL = 1.25;
const SILHOUETTE_PITCH = 23;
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
const COLORED_INKS = {
  shadow: [6, 34, 74],
  net: { color: "#ffffff4d", width: 0.4 },
  ring: { color: "#06224a99", width: 0.65 },
};
const PRINT_INKS = {
  shadow: [0, 0, 0],
  net: { color: "#00000033", width: 0.4 },
  ring: { color: "#00000099", width: 0.65 },
};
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
    const corners = this.facets.flatMap((facet) => facet?.corners ?? []);
    // Enough points to frame the surface by: its corners, and a sample of the rest.
    this.silhouette = corners.filter(
      ([a, b], index) => (a % 1 === 0 && b % 1 === 0) || index % SILHOUETTE_PITCH === 0,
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
      corners: swollen(corners),
      slopes: [((b + c - a - d) * FACETS) / 2, ((c + d - a - b) * FACETS) / 2],
      color: between(colors[Math.floor(stop)], colors[Math.ceil(stop)], stop % 1),
      net: edges.filter((_, side) => side % 2 === 0 && lines[side] % NET_PITCH === 0),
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
    // Round ends would bead the many short segments, and slow them.
    sheet.context.lineCap = "butt";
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
    const shadeOf = shader(camera);
    context.setLineDash([]);
    /** @type {Facet[]} */
    let behind = [];
    for (const row of [...this.rows(camera), []]) {
      for (const facet of row) {
        const shade = Math.round(SHADES * shadeOf(facet.slopes));
        const depth = (DEEPEST_SHADE * shade) / SHADES;
        facet.paints[shade] ??= asPaint(between(facet.color, inks.shadow, depth));
        context.fillStyle = facet.paints[shade];
        context.beginPath();
        trace(context, camera, facet.corners);
        context.fill();
      }
      // A row's lines wait for the next row, which overlaps it.
      strokeLines(
        context,
        camera,
        behind.map((facet) => facet.net),
        inks.net,
      );
      strokeLines(
        context,
        camera,
        behind.map((facet) => facet.rings),
        inks.ring,
      );
      behind = row;
    }
  }

  /**
   * The facets from far to near, in rows that run across the view.
   * @param {Camera} camera
   * @returns {Facet[][]}
   */
  rows(camera) {
    const [x, y] = camera.heading();
    const rising = [...Array(FACETS).keys()];
    const [alongA, alongB] = [x, y].map((part) => (part > 0 ? rising : rising.toReversed()));
    const rows =
      Math.abs(y) > Math.abs(x)
        ? alongB.map((j) => alongA.map((i) => this.facets[j * FACETS + i]))
        : alongA.map((i) => alongB.map((j) => this.facets[j * FACETS + i]));
    return rows.map((row) => row.filter((facet) => facet !== null));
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
 * @param {Vector[][][]} lines Those of each facet.
 * @param {Pen} pen
 */
function strokeLines(context, camera, lines, pen) {
  context.beginPath();
  for (const own of lines) {
    for (const line of own) trace(context, camera, line);
  }
  context.lineWidth = pen.width;
  context.strokeStyle = pen.color;
  context.stroke();
}

/** @param {Vector} a @param {Vector} b @returns {number} */
function dot(a, b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/**
 * Projects as the camera does, but makes no array for each corner.
 * @param {CanvasRenderingContext2D} context
 * @param {Camera} camera
 * @param {Vector[]} line
 */
function trace(context, { origin, axes }, line) {
  for (let index = 0; index < line.length; index++) {
    const corner = line[index];
    const x = origin[0] + corner[0] * axes[0][0] + corner[1] * axes[1][0] + corner[2] * axes[2][0];
    const y = origin[1] + corner[0] * axes[0][1] + corner[1] * axes[1][1] + corner[2] * axes[2][1];
    if (index === 0) context.moveTo(x, y);
    else context.lineTo(x, y);
  }
}

/**
 * Facets that only met would show the paper through their anti-aliased edges. The rim stays put.
 * @param {Vector[]} corners
 * @returns {Vector[]}
 */
function swollen(corners) {
  const centre = [0, 1, 2].map(
    (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
  );
  return corners.map((corner) => {
    const isOnRim = corner[0] % 1 === 0 || corner[1] % 1 === 0 || corner[2] >= 1;
    return isOnRim ? corner : between(centre, corner, SWELL);
  });
}
