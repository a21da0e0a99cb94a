// The surface: the still one until it is turned, and the handle's point on either.

import { Camera } from "./camera.js";
import { isInside, segmentsInside, shares } from "./geometry.js";
import { Panel, drawPath } from "./panel.js";
import { drawScaffold } from "./scaffold.js";
import { DASHED, Sheet } from "./sheet.js";
import { Terrain } from "./terrain.js";

/** @import { PanelData, Solid, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */

const DEGREES_PER_UNIT = 0.6;
const DEGREES_PER_KEY = 5;
// The terrain is built this many milliseconds after the page opens, unless it is needed sooner.
const IDLE_DELAY = 300;
const GHOST_OPACITY = 0.45;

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
    for (const { places, pen } of this.solid.items.outlines) {
      const onFloor = segmentsInside(places).map((ends) =>
        ends.map(([a, b]) => camera.project([a, b, this.solid.floor])),
      );
      scenery.lines(onFloor, pen);
    }
    drawScaffold(scenery, camera, this.data);
    terrain.drawFacets(scenery, camera);
    const isSeen = terrain.sight(camera);
    scenery.opacity = this.wasTouched ? this.lesson.page.memory : 1;
    for (const { places, color } of this.solid.items.paths) {
      drawPath(scenery, places, (position) => camera.project(position), color, isSeen);
    }
    scenery.opacity = 1;
    this.drawPoints(isSeen);
  }

  /** @param {(position: Vector) => boolean} isSeen */
  drawPoints(isSeen) {
    const { scenery, camera } = this;
    for (const { at, color } of this.solid.items.plumbLines) {
      if (isInside(at)) this.drawPlumbLine(scenery, at, color);
    }
    for (const { at, outline, fill, pen, showsThrough } of this.solid.items.points) {
      if (!showsThrough && !isSeen(at)) continue;
      const opacity = isSeen(at) ? 1 : GHOST_OPACITY;
      const [e, f] = camera.project(at);
      const marker = new Path2D();
      marker.addPath(new Path2D(outline), { e, f });
      scenery.fill(marker, fill, opacity);
      scenery.stroke(marker, { ...pen, opacity });
    }
  }
}
