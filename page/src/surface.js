// The surface: the still one until it is turned, and the handle's point on either.

import { Camera } from "./camera.js";
import { isInside, shares } from "./geometry.js";
import { SurfaceMesh } from "./mesh.js";
import { clamp, valueAt } from "./numbers.js";
import { Panel } from "./panel.js";
import { PATH_WIDTH, drawPath } from "./paths.js";
import { Sheet } from "./sheet.js";
import { drawSurfaceAxes } from "./surface-axes.js";
import { drawFloorItems, drawPlumbLine } from "./surface-items.js";
import { drawSurfaceItems, drawSurfaceLabels } from "./surface-items.js";

/** @import { PanelData, PlotData, Point, Solid, SurfaceItems, Vector } from "./types.js" */
/** @import { Lesson } from "./lesson.js" */

const DEGREES_PER_UNIT = 0.6;
const DEGREES_PER_KEY = 5;
const ELEVATIONS = [3, 88];
// The mesh is built this many milliseconds after the page opens, unless it is needed sooner.
const IDLE_DELAY = 300;

export class SurfacePanel extends Panel {
  /** @param {Lesson} lesson @param {PanelData & PlotData} data @param {NodeListOf<Element>} still */
  constructor(lesson, data, still) {
    super(lesson, data, still);
    this.solid = /** @type {Solid} */ (data.solid);
    this.items = /** @type {SurfaceItems} */ (data.surface);
    this.cost = lesson.costs[this.handles[0].series.surfaceCost];
    this.camera = new Camera(this.solid, data.area);
    // What changes only with the view.
    this.backdrop = new Sheet(this.element, lesson.page, data.tile);
    this.element.prepend(this.backdrop.canvas);
    this.backdropKey = "";
    /** @type {SurfaceMesh | null} */
    this.mesh = null;

    this.steer(
      lesson.page.words.surface,
      ([x, y], from) =>
        this.turn(DEGREES_PER_UNIT * (from[0] - x), DEGREES_PER_UNIT * (y - from[1])),
      ([across, up]) => this.turn(-DEGREES_PER_KEY * across, -DEGREES_PER_KEY * up),
    );
    const turnBack = () => lesson.change({ view: null });
    this.element.addEventListener("dblclick", turnBack);
    this.element.addEventListener("keydown", (event) => event.key === "Home" && turnBack());
    setTimeout(() => this.builtMesh(), IDLE_DELAY);
  }

  /** @returns {SurfaceMesh} */
  builtMesh() {
    const [across, up, span] = this.data.spans;
    /** @param {number} a @param {number} b @returns {number} */
    const heightAt = (a, b) => this.positionOf([valueAt(across, a), valueAt(up, b)])[2];
    if (!this.mesh) this.lesson.repaint();
    this.mesh ??= new SurfaceMesh(this.solid, span, heightAt, this.cost.rows);
    return this.mesh;
  }

  /** @param {number} around @param {number} upwards */
  turn(around, upwards) {
    if (around === 0 && upwards === 0) return;
    const [azimuth, elevation] = this.lesson.state.view ?? [
      this.solid.azimuth,
      this.solid.elevation,
    ];
    const raised = clamp(elevation + upwards, ELEVATIONS[0], ELEVATIONS[1]);
    this.lesson.change({ view: [azimuth + around, raised] });
  }

  /** @param {Point} origin @param {number} scale @param {number} sharpness */
  place(origin, scale, sharpness) {
    super.place(origin, scale, sharpness);
    this.backdrop.resize(scale * sharpness);
    this.backdropKey = "";
  }

  paint() {
    this.paintBackdrop();
    const { sheet, camera, mesh } = this;
    const handle = this.handles[0];
    const color = handle.series.color;
    sheet.clear();
    const line = handle.steps.map((step) =>
      this.positionOf(step.point, handle.cost === this.cost ? step.cost : undefined),
    );
    const [a, b, height] = line[line.length - 1];
    // A logarithmic axis cannot reach zero, which lies at the tip of its funnel.
    if (this.data.spans[2].isLogarithmic) for (const step of line) step[2] = Math.max(step[2], 0);
    const isSeen = mesh?.sight(camera) ?? (() => true);
    drawPath(
      sheet,
      line,
      (position) => camera.project(position),
      { color, width: PATH_WIDTH },
      {
        isSeen,
        route: (steps) => mesh?.route(steps) ?? steps,
      },
    );
    const at = [a, b, clamp(height, 0, 1)];
    if (!isInside(at)) return;
    drawPlumbLine(sheet, camera, { at, color });
    sheet.handle(camera.project(at), color, isInside([height]) && isSeen(at));
  }

  /** @param {Vector} point @param {number} [cost] @returns {Vector} */
  positionOf(point, cost = this.cost.value(point)) {
    const handle = this.lesson.state.handles[this.data.series[0]];
    return shares(this.data.spans, [...point, handle.height(cost)]);
  }

  paintBackdrop() {
    const { backdrop, items } = this;
    const { view, isTouched } = this.lesson.state;
    const pathOpacity = isTouched ? this.lesson.page.stillOpacity : 1;
    const key = `${view} ${pathOpacity}`;
    if (key === this.backdropKey) return;
    this.backdropKey = key;
    const camera = new Camera(this.solid, this.data.area);
    this.camera = camera;
    this.replaceStill(view !== null);
    backdrop.clear();
    if (!view && this.solid.hasStill) return;
    const mesh = this.builtMesh();
    if (view) camera.turnTo(view, mesh.silhouette);
    mesh.drawFloor(backdrop, camera);
    drawFloorItems(backdrop, camera, items);
    mesh.drawPosts(backdrop, camera);
    const placed = drawSurfaceAxes(backdrop, camera, this.data);
    // The surface hides the part of a plumb line that is behind it.
    for (const line of items.plumbLines) drawPlumbLine(backdrop, camera, line);
    mesh.drawFacets(backdrop, camera);
    drawSurfaceItems(backdrop, camera, mesh, items, pathOpacity);
    drawSurfaceLabels(backdrop, camera, placed, pathOpacity);
  }
}
