// Round numbers, and how they are spelled.

/** @import { Span } from "./types.js" */

export const THIN_SPACE = "\u202f";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// From here up, thousands are set apart.
const GROUPED = 1e4;
// Zero lies this far down a logarithmic axis: out of sight, but finite, so that a line can reach
// it.
const LOG_OF_ZERO = -400;
const TYPED_DIGITS = 10;
const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** @param {number} value @param {number} low @param {number} high @returns {number} */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/**
 * How far along an axis a value lies: from 0 to 1 when it is on it.
 * @param {Span} span
 * @param {number} value
 * @returns {number}
 */
export function share(span, value) {
  const scaled = span.isLogarithmic ? Math.max(Math.log10(Math.max(value, 0)), LOG_OF_ZERO) : value;
  return (scaled - span.from) / (span.to - span.from);
}

/** @param {Span} span @param {number} fraction @returns {number} */
export function valueAt(span, fraction) {
  const scaled = span.from * (1 - fraction) + span.to * fraction;
  // A power does not undo a logarithm to the last digit.
  return span.isLogarithmic ? Number((10 ** scaled).toPrecision(14)) : scaled;
}

/**
 * The length that an axis would have if it kept the spacing that it has at a value.
 * @param {Span} span
 * @param {number} value
 * @returns {number}
 */
export function extentAt(span, value) {
  const extent = span.to - span.from;
  return span.isLogarithmic ? extent * Math.LN10 * (Math.abs(value) || 10 ** span.from) : extent;
}

/** @param {number} size @returns {number} The greatest power of ten that is at most this. */
export function powerBelow(size) {
  return 10 ** Math.floor(Math.log10(size));
}

/**
 * The least of 1, 2 or 5 times a power of ten that is at least `size`.
 * @param {number} size
 * @returns {number}
 */
export function roundStep(size) {
  const power = powerBelow(size);
  return power * ([1, 2, 5].find((digit) => digit * power >= size) ?? 10);
}

/** @param {number} value @param {number} step @returns {number} */
export function snap(value, step) {
  return Number((Math.round(value / step) * step).toPrecision(14));
}

/**
 * At most `most` round values on an axis.
 * @param {Span} span
 * @param {number} most
 * @returns {number[]}
 */
export function ticks(span, most) {
  const isDecades = span.isLogarithmic && span.to - span.from >= 2;
  const [from, to] = [span.from, span.to].map((end) =>
    span.isLogarithmic && !isDecades ? 10 ** end : end,
  );
  const step = roundStep(Math.max((to - from) / most, isDecades ? 1 : 0));
  const first = Math.ceil(from / step - 1e-9);
  const count = Math.floor(to / step + 1e-9) - first + 1;
  const values = Array.from({ length: count }, (_, index) => snap((first + index) * step, step));
  return isDecades ? values.map((power) => Number(`1e${power}`)) : values;
}

/** @param {number} value @returns {boolean} */
export function isExtreme(value) {
  return value !== 0 && (Math.abs(value) >= 1e6 || Math.abs(value) < 1e-4);
}

/**
 * A number as its leading part, and the exponent of a power of ten if `asPower`.
 * @param {number} value
 * @param {number} digits
 * @param {boolean} asPower
 * @param {string} decimalMark
 * @returns {string[]}
 */
export function spell(value, digits, asPower, decimalMark) {
  const [mantissa, exponent] = value
    .toExponential(digits - 1)
    .split("e")
    .map(Number);
  let parts = [String(Number(value.toPrecision(digits))), ""];
  if (Math.abs(value) >= GROUPED) parts[0] = parts[0].replace(/(?=\d{3}(\.|$))/, THIN_SPACE);
  if (asPower && value !== 0) {
    parts = [`${mantissa}×10`.replace(/^(-?)1×/, "$1"), String(exponent)];
  }
  return parts.map((part) => part.replace("-", "−").replace(".", decimalMark));
}

/** @param {number} value @param {number} digits @param {string} decimalMark @returns {string} */
export function asText(value, digits, decimalMark) {
  const [leading, exponent] = spell(value, digits, isExtreme(value), decimalMark);
  return (
    leading + exponent.replace("−", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[Number(digit)])
  );
}

/** @param {number} value @param {string} decimalMark @returns {string} As a field has it. */
export function asTyped(value, decimalMark) {
  const rounded = Number(value.toPrecision(TYPED_DIGITS));
  const isLong = isExtreme(rounded) && rounded.toExponential().length < String(rounded).length;
  const text = isLong ? rounded.toExponential() : String(rounded);
  return text.replace("+", "").replace(".", decimalMark);
}

/**
 * Reads either decimal mark, any minus sign, and a fraction such as 1/2.
 * @param {string} text
 * @returns {number} NaN for anything else.
 */
export function parseNumber(text) {
  const plain = text.replace(/[−–]/g, "-").replaceAll(",", ".");
  const parts = plain.split("/").map((part) => part.trim());
  if (parts.length > 2 || !parts.every((part) => DECIMAL.test(part))) return NaN;
  return Number(parts[0]) / Number(parts[1] ?? 1);
}
