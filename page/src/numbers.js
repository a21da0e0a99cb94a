// Round numbers, and how they are spelled.

/** @import { Span } from "./types.js" */

export const THIN_SPACE = "\u202f";
const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";
// From here up, thousands are set apart.
const GROUPED = 1e4;
// Zero lies this far down a logarithmic axis: out of sight, but finite, so that a line can reach
// it.
const LOG_OF_ZERO = -400;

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
  return span.from + fraction * (span.to - span.from);
}

/**
 * The least of 1, 2 or 5 times a power of ten that is at least `size`.
 * @param {number} size
 * @returns {number}
 */
export function roundStep(size) {
  const power = 10 ** Math.floor(Math.log10(size));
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
