// The surface: the still one until it is turned, and the handle's point on either.

import { Camera } from "./camera.js";
import { isInside, shares } from "./geometry.js";
import { valueAt } from "./numbers.js";
import { Panel, drawPath } from "./panel.js";
import { drawScaffold } from "./scaffold.js";
import { DASHED, Sheet } from "./sheet.js";
import { Terrain } from "./terrain.js";

/** @import { PanelData, Solid, Spot, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */

const DEGREES_PER_UNIT = 0.6;
const DEGREES_PER_KEY = 5;
// The terrain is built this many milliseconds after the page opens, unless it is needed sooner.
const IDLE_DELAY = 300;
const GHOST_OPACITY = 0.45;
const MARK_RADIUS = 3.5;
// A dip's triangle points down.
const DIP_RADII = [-5];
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
    this.wasTouched = false;
    /** @type {Terrain | null} */
    this.terrain = null;
    /** @type {Vector[][] | null} */
    this.stillPaths = null;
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
    if (this.isSceneryStale || this.wasTouched !== this.lesson.isTouched) this.paintScenery();
    sheet.clear();
    const { steps, study, cost } = this.walkers[0];
    const line = steps.map((step) =>
      this.positionOf(step.point, cost === this.relief ? step.cost : undefined),
    );
    const here = line[line.length - 1];
    const isSeen = this.terrain?.sight(camera) ?? (() => true);
    drawPath(sheet, line, (position) => camera.project(position), study.color, isSeen);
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
    const { scenery, camera } = this;
    this.isSceneryStale = false;
    this.wasTouched = this.lesson.isTouched;
    this.replaceStill(camera.isTurned);
    scenery.clear();
    if (!camera.isTurned) return;
    const terrain = this.survey();
    terrain.drawFloor(scenery, camera);
    drawScaffold(scenery, camera, this.data);
    terrain.drawFacets(scenery, camera);
    const isSeen = terrain.sight(camera);
    scenery.opacity = this.wasTouched ? this.lesson.page.memory : 1;
    this.stillPaths ??= this.walkers[0].study.paths.map(({ places }) =>
      places.map((place) => this.lifted(place)),
    );
    for (const [index, line] of this.stillPaths.entries()) {
      const color = this.walkers[0].study.paths[index].color;
      drawPath(scenery, line, (position) => camera.project(position), color, isSeen);
    }
    scenery.opacity = 1;
    this.drawLandmarks(isSeen);
  }

  /** @param {Vector} place In shares of the floor. @returns {Vector} */
  lifted(place) {
    return this.positionOf(place.map((fraction, axis) => valueAt(this.data.spans[axis], fraction)));
  }

  /** @param {(position: Vector) => boolean} isSeen */
  drawLandmarks(isSeen) {
    const { scenery, camera, colors } = this;
    const { marks, dips, minimum } = this.walkers[0].study;
    for (const position of dips.map((point) => this.positionOf(point))) {
      if (!isInside(position) || !isSeen(position)) continue;
      const triangle = rosette(camera.project(position), 3, DIP_RADII);
      scenery.fill(triangle, colors.paper);
      scenery.stroke(triangle, { color: colors.ink, width: 1.1 });
    }
    for (const { point, color } of minimum
      ? [...marks, { point: minimum, color: colors.ink }]
      : marks) {
      const position = this.positionOf(point);
      if (!isInside(position)) continue;
      const opacity = isSeen(position) ? 1 : GHOST_OPACITY;
      const spot = camera.project(position);
      this.drawPlumbLine(scenery, position, color);
      if (point === minimum) {
        const star = rosette(spot, 10, STAR_RADII);
        scenery.fill(star, colors.star, opacity);
        scenery.stroke(star, { color, width: 0.8, opacity });
      } else {
        scenery.dots([spot], MARK_RADIUS, color, opacity);
      }
    }
  }
}

/**
 * A polygon whose corners lie at each of `radii` in turn, from straight up.
 * @param {Spot} centre
 * @param {number} corners
 * @param {number[]} radii
 * @returns {Path2D}
 */
function rosette([x, y], corners, radii) {
  const path = new Path2D();
  for (let corner = 0; corner < corners; corner++) {
    const radius = radii[corner % radii.length];
    const angle = (2 * Math.PI * corner) / corners;
    path.lineTo(x + radius * Math.sin(angle), y - radius * Math.cos(angle));
  }
  path.closePath();
  return path;
}
