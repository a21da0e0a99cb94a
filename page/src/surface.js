// The surface: the still one until it is turned, and the handle's point on either.

import { Camera } from "./camera.js";
import { between, isInside, shares } from "./geometry.js";
import { share, ticks } from "./numbers.js";
import { Panel } from "./panel.js";
import { DASHED, Sheet, asLabel } from "./sheet.js";
import { Terrain } from "./terrain.js";

/** @import { PanelData, Solid, Spot, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */
/** @import { Label } from "./sheet.js" */

const DEGREES_PER_UNIT = 0.6;
const DEGREES_PER_KEY = 5;
// The terrain is built this many milliseconds after the page opens, unless it is needed sooner.
const IDLE_DELAY = 300;
// An axis seen shorter than the first gets no ticks, and than the second no title.
const SHORTEST_AXIS = 20;
const END_ON_AXIS = 10;
const EDGE_PITCH = 30;
const STAR_RADII = [8.5, 3.9];

export class SurfacePanel extends Panel {
  /**
   * @param {Lesson} lesson
   * @param {PanelData} data
   * @param {HTMLElement} figure
   * @param {number} index
   */
  constructor(lesson, data, figure, index) {
    super(lesson, data, figure, index);
    this.solid = /** @type {Solid} */ (data.solid);
    this.relief = lesson.costs[this.walkers[0].study.relief];
    this.camera = new Camera(this.solid, data.area);
    this.scenery = new Sheet(this.element, lesson.page, data.tile);
    this.element.prepend(this.scenery.canvas);
    this.isSceneryStale = false;
    /** @type {Terrain | null} */
    this.terrain = null;
    this.steer(
      lesson.page.words.surface,
      ([x, y], from) =>
        this.turn(DEGREES_PER_UNIT * (from[0] - x), DEGREES_PER_UNIT * (y - from[1])),
      ([across, up]) => this.turn(-DEGREES_PER_KEY * across, -DEGREES_PER_KEY * up),
    );
    this.element.addEventListener("dblclick", () => this.turnBack());
    this.element.addEventListener("keydown", (event) => event.key === "Home" && this.turnBack());
    setTimeout(() => this.survey(), IDLE_DELAY);
  }

  /** @returns {Terrain} */
  survey() {
    if (!this.terrain) this.lesson.repaint();
    this.terrain ??= new Terrain(this.solid, this.data.spans, this.relief);
    return this.terrain;
  }

  /** @param {number} around @param {number} upwards */
  turn(around, upwards) {
    if (around === 0 && upwards === 0) return;
    this.camera.turn(around, upwards, this.survey().silhouette);
    this.isSceneryStale = true;
    this.lesson.repaint();
  }

  turnBack() {
    this.camera = new Camera(this.solid, this.data.area);
    this.isSceneryStale = true;
    this.lesson.repaint();
  }

  /** @param {number} pixelsPerUnit */
  resize(pixelsPerUnit) {
    super.resize(pixelsPerUnit);
    this.scenery.resize(pixelsPerUnit);
    this.isSceneryStale = true;
  }

  paint() {
    const { sheet, camera } = this;
    if (this.isSceneryStale) this.paintScenery();
    sheet.clear();
    const { steps, study, cost } = this.walkers[0];
    const line = steps.map((step) =>
      this.positionOf(step.point, cost === this.relief ? step.cost : undefined),
    );
    const here = line[line.length - 1];
    const isSeen = this.terrain?.sight(camera) ?? (() => true);
    this.drawPath(line, (position) => camera.project(position), study.color, isSeen);
    if (!isInside(here)) return;
    this.drawPlumbLine(sheet, here, study.color);
    sheet.handle(camera.project(here), study.color, isSeen(here));
  }

  /** @param {Vector} point @param {number} [cost] @returns {Vector} */
  positionOf(point, cost = this.relief.value(point)) {
    return shares(this.data.spans, [...point, cost]);
  }

  /**
   * Without it, the depth of a point is a guess.
   * @param {Sheet} sheet
   * @param {Vector} position
   * @param {string} color
   */
  drawPlumbLine(sheet, position, color) {
    const foot = this.camera.project([position[0], position[1], this.solid.floor]);
    sheet.lines([[foot, this.camera.project(position)]], {
      color,
      width: 0.8,
      dash: DASHED,
      opacity: 0.8,
    });
    sheet.dots([foot], 2, color);
  }

  paintScenery() {
    const { scenery, camera, colors } = this;
    this.isSceneryStale = false;
    this.replaceStill(camera.isTurned);
    scenery.clear();
    if (!camera.isTurned) return;
    const terrain = this.survey();
    terrain.drawFloor(scenery, camera);
    this.drawFrame();
    terrain.drawFacets(scenery, camera);
    const { marks, minimum } = this.walkers[0].study;
    const isSeen = terrain.sight(camera);
    for (const point of minimum ? [...marks, minimum] : marks) {
      const position = this.positionOf(point);
      if (!isInside(position)) continue;
      const opacity = isSeen(position) ? 1 : 0.4;
      this.drawPlumbLine(scenery, position, colors.muted);
      const spot = camera.project(position);
      if (point === minimum) {
        scenery.fill(star(spot), colors.star, opacity);
        scenery.stroke(star(spot), { color: colors.ink, width: 0.8, opacity });
      } else {
        scenery.dots([spot], 3.5, colors.ink, opacity);
      }
    }
  }

  /** The floor's two near edges, and J up the leftmost corner with its lines on the far walls. */
  drawFrame() {
    const { camera, scenery } = this;
    const floor = this.solid.floor;
    const [a, b] = camera.nearCorner();
    const [left, right] = camera.sideCorners();
    const gridPen = { color: this.colors.grid, width: 0.7 };
    scenery.lines([[floor, 0].map((height) => camera.project([...left, height]))], gridPen);
    this.drawAxis(0, [0, b, floor], [1, b, floor]);
    this.drawAxis(1, [a, 0, floor], [a, 1, floor]);
    for (const value of this.drawAxis(2, [...left, 0], [...left, 1])) {
      const height = share(this.data.spans[2], value);
      const wall = [left, [1 - a, 1 - b], right].map((corner) =>
        camera.project([...corner, height]),
      );
      scenery.lines([wall], gridPen);
    }
  }

  /** @param {number} axis @param {Vector} from @param {Vector} to @returns {number[]} Its ticks. */
  drawAxis(axis, from, to) {
    const { camera, scenery, colors } = this;
    const [start, end] = [from, to].map((position) => camera.project(position));
    const length = Math.hypot(end[0] - start[0], end[1] - start[1]);
    if (length < END_ON_AXIS) return [];
    const pen = { color: colors.muted, width: 0.8 };
    scenery.lines([[start, end]], pen);
    const centre = camera.project([0.5, 0.5, from[2]]);
    let outward = [(start[1] - end[1]) / length, (end[0] - start[0]) / length];
    if (outward[0] * (start[0] - centre[0]) + outward[1] * (start[1] - centre[1]) < 0) {
      outward = outward.map((part) => -part);
    }
    /** @param {number} fraction @param {number} distance @returns {Spot} */
    function beside(fraction, distance) {
      const [x, y] = between(start, end, fraction);
      return [x + distance * outward[0], y + distance * outward[1]];
    }
    const span = this.data.spans[axis];
    const values = length < SHORTEST_AXIS ? [] : ticks(span, Math.max(2, length / EDGE_PITCH));
    let reach = 0;
    /** @type {Spot} */
    let taken = [NaN, NaN];
    scenery.tickLabels(values).forEach((label, index) => {
      const fraction = share(span, values[index]);
      const depth = depthOf(label, outward);
      const spot = beside(fraction, 5 + depth / 2);
      scenery.lines([[beside(fraction, 0), beside(fraction, 3)]], pen);
      const isCrowded =
        Math.abs(spot[0] - taken[0]) < label.width + 4 &&
        Math.abs(spot[1] - taken[1]) < label.height;
      // At the floor's near corner the labels of two axes would meet.
      const isAtCorner = axis < 2 && Math.abs(fraction - camera.nearCorner()[axis]) * length < 6;
      if (isCrowded || (isAtCorner && axis === 1)) return;
      scenery.write(label, spot, colors.muted);
      taken = spot;
      reach = Math.max(reach, depth);
    });
    const title = asLabel(this.data.titles[axis]);
    scenery.write(title, beside(0.5, 9 + reach + depthOf(title, outward) / 2), colors.ink);
    return values;
  }
}

/**
 * How far a label extends in a direction.
 * @param {Label} label
 * @param {Vector} direction
 * @returns {number}
 */
function depthOf(label, [x, y]) {
  return label.width * Math.abs(x) + label.height * Math.abs(y);
}

/** @param {Spot} centre @returns {Path2D} */
function star([x, y]) {
  const path = new Path2D();
  for (let corner = 0; corner < 10; corner++) {
    const radius = STAR_RADII[corner % 2];
    const angle = (corner * Math.PI) / 5;
    path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  path.closePath();
  return path;
}
