// The shape of a surface and its floor, worked out once and then drawn from any side.

import { FACETS, facetTree, isShown } from "./facets.js";
import { Heights, between } from "./geometry.js";
import { clamp, share } from "./numbers.js";

/** @import { Pen, Solid, Span, Vector } from "./types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Cell, Facet } from "./facets.js" */
/** @import { Sheet } from "./sheet.js" */

// Facets that only met would show the paper through their anti-aliased edges, so each is drawn this
// many of the canvas's pixels larger.
const OVERLAP = 0.6;
const SILHOUETTE_PITCH = 23;
// J is sampled up to this many times along a facet's side, within this many visits to a row.
const FINENESSES = [4, 2];
const MOST_VISITS = 1e7;
// A step is checked for passing under the surface at this share of the floor, so many times at most.
const ROUTE_SPACING = 0.02;
const MOST_ROUTE_PIECES = 32;
const FLOOR_PIXELS = 256;
// Heights are kept this close to the axis, so that a pole does not overflow.
const HEIGHT_LIMITS = [-1e6, 1e6];
// Right, up and towards the viewer.
const LIGHT = [-0.36, 0.8, 0.48];
// The cosines of the angle to the light at which shade begins, and at which it is deepest.
const FULLY_LIT = 0.96;
const UNLIT = -0.3;
const DEEPEST_SHADE = 0.45;
// The least shade of the underside, which tells it from the top where they meet.
const UNDERSIDE_SHADE = 0.25;
// Each new colour of a facet must be parsed, so there are no more shades than can be told apart.
const SHADES = 24;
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

export class SurfaceMesh {
  /**
   * @param {Solid} solid
   * @param {Span} span Of the J axis.
   * @param {(a: number, b: number) => number} heightAt In shares of the axes.
   * @param {number} rows Those that one J visits.
   */
  constructor(solid, span, heightAt, rows) {
    this.solid = solid;
    const fineness = FINENESSES.find((it) => rows * (it * FACETS) ** 2 <= MOST_VISITS) ?? 1;
    this.heights = new Heights(FACETS * fineness, (a, b) =>
      clamp(heightAt(a, b), HEIGHT_LIMITS[0], HEIGHT_LIMITS[1]),
    );
    this.levels = solid.levels.map((level) => share(span, level));
    const isCheap = fineness === FINENESSES[0];
    const tree = facetTree(this.heights, this.levels, isCheap ? heightAt : null);
    this.cells = tree.cells;
    const corners = tree.facets.flatMap((facet) => facet.corners);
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

  /** @returns {HTMLCanvasElement} */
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
    const canvas = document.createElement("canvas");
    canvas.width = FLOOR_PIXELS;
    canvas.height = FLOOR_PIXELS;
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
   * Light uprights from the floor's corners to the surface's. The nearest would be in the way.
   * @param {Sheet} sheet
   * @param {Camera} camera
   */
  drawPosts(sheet, camera) {
    const pen = { color: sheet.page.colors.muted, width: 0.6, opacity: 0.45 };
    for (const [a, b] of [...camera.sideCorners(), camera.nearCorner().map((it) => 1 - it)]) {
      const height = this.heights.at(a, b);
      const foot = camera.project([a, b, camera.solid.floor]);
      if (isShown(height)) sheet.line(foot, camera.project([a, b, height]), pen);
    }
  }

  /**
   * A height field hides only what is behind it on the floor, so far to near is the painter's
   * order.
   * @param {Sheet} sheet
   * @param {Camera} camera
   */
  drawFacets({ context, page, canvas, tile }, camera) {
    const overlap = (OVERLAP * tile.width) / canvas.width;
    const inks = page.isPrint ? PRINT_INKS : COLORED_INKS;
    const shadeOf = shader(camera);
    context.setLineDash([]);
    /** @type {Facet[]} */
    let behind = [];
    for (const row of [...this.rows(camera), []]) {
      for (const facet of row) {
        const shade = Math.round(SHADES * shadeOf(facet.slopes));
        facet.paints[shade] ??= this.paint(facet.centre[2], shade / SHADES, inks.shadow);
        context.fillStyle = facet.paints[shade];
        context.beginPath();
        trace(context, camera, facet.corners, facet.centre, overlap);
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

  /** @param {number} height @param {number} shade @param {Vector} shadow @returns {string} */
  paint(height, shade, shadow) {
    const colors = this.solid.colors;
    const stop = clamp(height, 0, 1) * (colors.length - 1);
    const color = between(colors[Math.floor(stop)], colors[Math.ceil(stop)], stop % 1);
    return `rgb(${between(color, shadow, DEEPEST_SHADE * shade).map(Math.round)})`;
  }

  /**
   * A step goes straight across a hollow, and over a hill.
   * @param {Vector[]} steps
   * @returns {Vector[]}
   */
  route(steps) {
    return steps.flatMap((to, index) => {
      const from = steps[index - 1] ?? to;
      const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
      const pieces = Math.min(Math.floor(length / ROUTE_SPACING), MOST_ROUTE_PIECES);
      const line = [];
      let isLifted = false;
      for (let piece = 1; piece < pieces; piece++) {
        const [a, b, height] = between(from, to, piece / pieces);
        const ground = Math.min(a, b) >= 0 && Math.max(a, b) <= 1 ? this.heights.at(a, b) : NaN;
        isLifted ||= ground > height + GRAZE;
        line.push([a, b, ground > height ? ground : height]);
      }
      return isLifted ? [...line, to] : [to];
    });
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
        ? alongB.map((j) => alongA.map((i) => this.cells[j * FACETS + i]))
        : alongA.map((i) => alongB.map((j) => this.cells[j * FACETS + i]));
    const farthestQuarter = Number(x < 0) + 2 * Number(y < 0);
    /** @param {Cell} cell @param {Facet[]} facets */
    function collect(cell, facets) {
      if (cell.facet) facets.push(cell.facet);
      for (let rank = 0; rank < cell.quarters.length; rank++) {
        collect(cell.quarters[rank ^ farthestQuarter], facets);
      }
    }
    return rows.map((row) => {
      /** @type {Facet[]} */
      const facets = [];
      for (const cell of row) collect(cell, facets);
      return facets;
    });
  }

  /**
   * @param {Camera} camera
   * @returns {(position: Vector) => boolean} Whether no part of the surface is in front.
   */
  sight(camera) {
    const [x, y, z] = camera.basis()[2];
    const rise = z / camera.heightRatio();
    return ([a, b, height]) => {
      for (let far = 2 * SIGHT_STEP; height + far * rise < 1; far += SIGHT_STEP) {
        const across = a + far * x;
        const up = b + far * y;
        if (Math.min(across, up) < 0 || Math.max(across, up) > 1 || rise < 0) break;
        const ground = this.heights.at(across, up);
        const depth = ground - (height + far * rise);
        // From below the axis, the way to the viewer is clear while it stays under the surface.
        if (isShown(ground) && (height < 0 ? -depth : depth) > GRAZE) return false;
      }
      return true;
    };
  }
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
  const ratio = camera.heightRatio();
  const near = basis[2];
  return (slopes) => {
    // The normal is (x, y, 1). An array for each facet would slow the frame.
    const x = -ratio * slopes[0];
    const y = -ratio * slopes[1];
    const side = Math.sign(x * near[0] + y * near[1] + near[2]);
    const lit = (side * (x * light[0] + y * light[1] + light[2])) / Math.sqrt(x * x + y * y + 1);
    const shade = clamp((FULLY_LIT - lit) / (FULLY_LIT - UNLIT), 0, 1);
    return side < 0 ? UNDERSIDE_SHADE + (1 - UNDERSIDE_SHADE) * shade : shade;
  };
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
    for (const line of own) trace(context, camera, line, line[0], 0);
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
 * @param {Vector} centre
 * @param {number} outwards How far each corner is moved away from the centre.
 */
function trace(context, { origin, axes }, line, centre, outwards) {
  const a = axes[0];
  const b = axes[1];
  const up = axes[2][1];
  const centreX = centre[0] * a[0] + centre[1] * b[0];
  const centreY = centre[0] * a[1] + centre[1] * b[1] + centre[2] * up;
  for (let index = 0; index < line.length; index++) {
    const corner = line[index];
    let x = corner[0] * a[0] + corner[1] * b[0];
    let y = corner[0] * a[1] + corner[1] * b[1] + corner[2] * up;
    x += origin[0] + outwards * Math.sign(x - centreX);
    y += origin[1] + outwards * Math.sign(y - centreY);
    if (index === 0) context.moveTo(x, y);
    else context.lineTo(x, y);
  }
}
