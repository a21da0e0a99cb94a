// From the surface's box to the figure, in parallel projection.

/** @import { Box, Solid, Point, Vector } from "./types.js" */

const RADIANS = Math.PI / 180;
// Stands in for the length of the J axis where the first view does not show it.
const USUAL_HEIGHT = 0.62;
const END_ON = 0.02;
// A box that swelled to fill its room at every angle would seem to breathe.
const MOST_GROWTH = 1;

export class Camera {
  /**
   * Starts as the still figure's, whose proportions it keeps.
   * @param {Solid} solid
   * @param {Box} area
   */
  constructor(solid, area) {
    this.solid = solid;
    this.area = area;
    this.azimuth = solid.azimuth;
    this.elevation = solid.elevation;
    /** @type {Vector} */
    this.origin = solid.corners[0];
    /** @type {Point[]} Where a unit along each axis leads. */
    this.axes = solid.corners.slice(1).map(([x, y]) => [x - this.origin[0], y - this.origin[1]]);
    const [a, b, height] = this.axes;
    const sine = Math.abs(Math.sin(solid.elevation * RADIANS));
    const cosine = Math.cos(solid.elevation * RADIANS);
    this.across = Math.hypot(a[0], b[0]);
    this.deep = sine > END_ON ? Math.hypot(a[1], b[1]) / sine : this.across;
    this.tall = cosine > END_ON ? -height[1] / cosine : USUAL_HEIGHT * this.deep;
  }

  /**
   * @param {Point} view Azimuth and elevation.
   * @param {Vector[]} held What must stay in sight.
   */
  turnTo([azimuth, elevation], held) {
    this.azimuth = azimuth;
    this.elevation = elevation;
    const [cosine, sine] = this.heading();
    const depth = this.deep * Math.sin(this.elevation * RADIANS);
    this.axes = [
      [-this.across * sine, depth * cosine],
      [this.across * cosine, depth * sine],
      [0, -this.tall * Math.cos(this.elevation * RADIANS)],
    ];
    const area = this.area;
    const free = this.bounds(held);
    const scale = Math.min(MOST_GROWTH, area.width / free.width, area.height / free.height);
    this.axes = this.axes.map(([x, y]) => [scale * x, scale * y]);
    const middle = [free.x + free.width / 2, free.y + free.height / 2];
    this.origin = [
      area.x + area.width / 2 + scale * (this.origin[0] - middle[0]),
      area.y + area.height / 2 + scale * (this.origin[1] - middle[1]),
    ];
  }

  /** @returns {Point} Towards the viewer, along the floor. */
  heading() {
    return [Math.cos(this.azimuth * RADIANS), Math.sin(this.azimuth * RADIANS)];
  }

  /** @returns {Vector} The corner of the floor that is nearest to the viewer. */
  nearCorner() {
    return this.heading().map((part) => Number(part > 0));
  }

  /** @returns {Vector[]} The corners to its left and to its right. */
  sideCorners() {
    const [a, b] = this.nearCorner();
    return a === b
      ? [
          [a, 1 - b],
          [1 - a, b],
        ]
      : [
          [1 - a, b],
          [a, 1 - b],
        ];
  }

  /**
   * @returns {Vector[]} The viewer's right, up and near, in a box whose J axis is `heightRatio()` long.
   */
  basis() {
    const [x, y] = this.heading();
    const sine = Math.sin(this.elevation * RADIANS);
    const cosine = Math.cos(this.elevation * RADIANS);
    return [
      [-y, x, 0],
      [-x * sine, -y * sine, cosine],
      [x * cosine, y * cosine, sine],
    ];
  }

  /** @returns {number} The length of the J axis, where the floor's sides are 1. */
  heightRatio() {
    return this.tall / this.deep;
  }

  /** @param {Vector} position @returns {Point} */
  project([a, b, height]) {
    const { origin, axes } = this;
    return [
      origin[0] + a * axes[0][0] + b * axes[1][0] + height * axes[2][0],
      origin[1] + a * axes[0][1] + b * axes[1][1] + height * axes[2][1],
    ];
  }

  /** @returns {DOMMatrix} From the unit square to the floor. */
  floorMatrix() {
    return new DOMMatrix([
      ...this.axes[0],
      ...this.axes[1],
      ...this.project([0, 0, this.solid.floor]),
    ]);
  }

  /** @param {Vector[]} held @returns {Box} */
  bounds(held) {
    // The J axis stands at the left corner.
    const frame = [
      [0, 0],
      [0, 1],
      [1, 0],
      [1, 1],
    ].map((corner) => [...corner, this.solid.floor]);
    frame.push([...this.sideCorners()[0], 1]);
    const corners = [...frame, ...held].map((position) => this.project(position));
    const [xs, ys] = [0, 1].map((axis) => corners.map((corner) => corner[axis]));
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  }
}
