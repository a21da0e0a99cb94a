// A canvas over one panel, drawn on in the figure's units.

import { THIN_SPACE, isExtreme, spell } from "./numbers.js";

/** @import { Box, Lettering, Marker, PageData, Pen, Point } from "./types.js" */
/** @typedef {{path: Path2D, width: number, height: number}} Label */

export const DASHED = [3, 3.5];
const HANDLE_RADIUS = 4.4;
const HALO_RADIUS = 9.5;
const START_SIDE = 7;
const ARROWHEAD = new Path2D("M4 0L-4 3.2L-2.2 0L-4-3.2z");
const PLATE_OPACITY = 0.85;
const TICK_DIGITS = 12;
const GROUP_GAP = 0.15;
const EXPONENT_SIZE = 0.72;
const EXPONENT_RISE = 0.3;

export class Sheet {
  /** @param {HTMLElement} parent @param {PageData} page @param {Box} tile */
  constructor(parent, page, tile) {
    this.page = page;
    this.tile = tile;
    // Fades all that is drawn.
    this.opacity = 1;
    /** @type {string | null} */
    this.font = null;
    this.canvas = parent.appendChild(document.createElement("canvas"));
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  }

  /** @param {number} pixelsPerUnit */
  resize(pixelsPerUnit) {
    this.canvas.width = Math.round(this.tile.width * pixelsPerUnit);
    this.canvas.height = Math.round(this.tile.height * pixelsPerUnit);
  }

  clear() {
    const { canvas, context, tile } = this;
    context.resetTransform();
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.scale(canvas.width / tile.width, canvas.height / tile.height);
    context.translate(-tile.x, -tile.y);
    context.lineCap = "round";
    context.lineJoin = "round";
  }

  /** @param {Path2D} path @param {Pen} pen */
  stroke(path, pen) {
    const context = this.context;
    context.strokeStyle = pen.color;
    context.lineWidth = pen.width;
    context.globalAlpha = this.opacity * (pen.opacity ?? 1);
    context.setLineDash(pen.dash ?? []);
    context.stroke(path);
    context.globalAlpha = 1;
  }

  /** @param {Path2D} path @param {string} color @param {number} [opacity] */
  fill(path, color, opacity = 1) {
    this.context.fillStyle = color;
    this.context.globalAlpha = this.opacity * opacity;
    this.context.fill(path);
    this.context.globalAlpha = 1;
  }

  /** @param {Point[][]} lines @param {Pen} pen */
  lines(lines, pen) {
    const path = new Path2D();
    for (const line of lines) {
      line.forEach(([x, y], index) => (index ? path.lineTo(x, y) : path.moveTo(x, y)));
    }
    this.stroke(path, pen);
  }

  /** @param {Point} from @param {Point} to @param {Pen} pen */
  line(from, to, pen) {
    this.lines([[from, to]], pen);
  }

  /**
   * @param {Point} from
   * @param {Point} to
   * @param {number} fraction How far along that line it lies.
   * @param {string} color
   */
  arrowhead(from, to, fraction, color) {
    const [across, down] = [to[0] - from[0], to[1] - from[1]];
    /** @type {Point} */
    const at = [from[0] + fraction * across, from[1] + fraction * down];
    this.write({ path: ARROWHEAD }, at, color, Math.atan2(down, across));
  }

  /** @param {Marker} marker @param {Point} centre */
  marker(marker, [e, f]) {
    for (const { outline, fill, pen } of marker) {
      const path = new Path2D();
      path.addPath(new Path2D(outline), { e, f });
      if (fill) this.fill(path, fill);
      if (pen) this.stroke(path, pen);
    }
  }

  /** @param {Box} box Gets a ground on which text can be read. */
  plate({ x, y, width, height }) {
    const path = new Path2D();
    path.roundRect(x, y, width, height, 2.5);
    this.fill(path, this.page.colors.paper, PLATE_OPACITY);
  }

  /** @param {string} words @returns {number} Their width in the controls' font. */
  measure(words) {
    this.font ??= `${this.page.tickSize}px ${getComputedStyle(document.body).fontFamily}`;
    this.context.font = this.font;
    return this.context.measureText(words).width;
  }

  /** @param {string} words @param {Point} left */
  text(words, [x, y]) {
    this.measure(words);
    this.context.textBaseline = "middle";
    this.context.fillStyle = this.page.colors.ink;
    this.context.fillText(words, x, y);
  }

  /**
   * Lines that stand out on any colour.
   * @param {Point[][]} lines
   * @param {Pen} pen
   */
  casedLines(lines, pen) {
    this.lines(lines, { color: this.page.colors.paper, width: pen.width + 1.6, opacity: 0.7 });
    this.lines(lines, pen);
  }

  /**
   * @param {Point[]} centres
   * @param {number} radius
   * @param {string} color
   * @param {number} [opacity]
   */
  dots(centres, radius, color, opacity) {
    const path = new Path2D();
    for (const [x, y] of centres) {
      path.moveTo(x + radius, y);
      path.arc(x, y, radius, 0, 2 * Math.PI);
    }
    this.fill(path, color, opacity);
  }

  /**
   * The still figure's square.
   * @param {Point} centre
   * @param {string} color
   */
  start([x, y], color) {
    const square = new Path2D();
    square.rect(x - START_SIDE / 2, y - START_SIDE / 2, START_SIDE, START_SIDE);
    this.fill(square, this.page.colors.paper);
    this.stroke(square, { color, width: 1.3 });
  }

  /**
   * Hollow where it stands in for a point that cannot be seen.
   * @param {Point} centre
   * @param {string} color
   * @param {boolean} isSeen
   */
  handle(centre, color, isSeen) {
    this.dots([centre], HALO_RADIUS, color, 0.2);
    this.dots([centre], HANDLE_RADIUS + 1.2, this.page.colors.paper);
    this.dots([centre], HANDLE_RADIUS, color);
    if (!isSeen) this.dots([centre], HANDLE_RADIUS - 1.4, this.page.colors.paper);
  }

  /** @param {{path: Path2D}} label @param {Point} centre @param {string} color @param {number} [angle] */
  write(label, [x, y], color, angle = 0) {
    this.context.save();
    this.context.translate(x, y);
    this.context.rotate(angle);
    this.fill(label.path, color);
    this.context.restore();
  }

  /**
   * The ticks of one axis, in the figure's font and in one notation.
   * @param {number[]} values
   * @returns {Label[]}
   */
  tickLabels(values) {
    const { glyphs, tickSize, decimalMark } = this.page;
    const asPower = values.some(isExtreme);
    return values.map((value) => {
      const [leading, exponent] = spell(value, TICK_DIGITS, asPower, decimalMark);
      const row = new Path2D();
      let width = 0;
      [...leading, ...exponent].forEach((character, index) => {
        if (character === THIN_SPACE) {
          width += GROUP_GAP * tickSize;
          return;
        }
        const glyph = asLabel(glyphs[character]);
        const size = index < leading.length ? 1 : EXPONENT_SIZE;
        const rise = size < 1 ? EXPONENT_RISE * tickSize : 0;
        const place = { a: size, d: size, e: width + (size * glyph.width) / 2, f: -rise };
        row.addPath(glyph.path, place);
        width += size * glyph.width;
      });
      const path = new Path2D();
      path.addPath(row, { e: -width / 2 });
      return { path, width, height: tickSize };
    });
  }
}

/**
 * Centred on the origin.
 * @param {Lettering} lettering
 * @returns {Label}
 */
export function asLabel({ outline, bounds: { x, y, width, height } }) {
  const path = new Path2D();
  path.addPath(new Path2D(outline), { e: -x - width / 2, f: -y - height / 2 });
  return { path, width, height };
}
