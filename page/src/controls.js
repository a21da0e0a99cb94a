// The form beside the figure. A control that a page has no use for is not in it.

import { LEAST_FIELD_WIDTH, NumberField } from "./field.js";
import { asText, clamp, extentAt, isExtreme, powerBelow, roundStep, snap } from "./numbers.js";

/** @import { Handle } from "./handle.js" */
/** @import { Lesson } from "./lesson.js" */

const COST_DIGITS = 5;
const POWER_DIGITS = 3;
const RATE_DIGITS = 3;
// Rounding leaves θ and J uncertain by about this share of themselves.
const ROUNDING_ERROR = 1e-14;
// A field rounds a long number to this share of its range.
const FIELD_RESOLUTION = 1e-4;
// One that is this many times its range has run away, and keeps only a few digits.
const FAR_OUT = 1e7;
// An arrow key moves it by this share of its range.
const FIELD_STEP = 1 / 150;
// A screen reader is told θ and J once they have rested for this many milliseconds.
const ANNOUNCEMENT_DELAY = 300;

export class Controls {
  /** @param {Lesson} lesson @param {HTMLFormElement} form */
  constructor(lesson, form) {
    this.lesson = lesson;
    const inputs = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(".parameter")]);
    const rateInput = /** @type {HTMLInputElement | null} */ (form.querySelector(".rate"));
    this.fields = inputs.map((input, axis) => this.parameterField(input, axis));
    this.rate = rateInput && this.rateField(rateInput);
    this.outputs = [...form.querySelectorAll("output")];
    this.select = form.querySelector("select");
    this.slider = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=range]"));
    this.run = form.querySelector("button[name=run]");
    this.status = /** @type {HTMLElement} */ (form.querySelector(".status > span"));
    this.verdict = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
    this.announcement = /** @type {HTMLElement} */ (document.querySelector(".announcement"));
    this.announcementTimer = 0;
    this.connect(form);
  }

  /** @param {HTMLInputElement} input @param {number} axis @returns {NumberField} */
  parameterField(input, axis) {
    const { lesson } = this;
    /** @param {number} value */
    const set = (value) =>
      lesson.place([lesson.state.active], lesson.active.here.point.with(axis, value));
    /** @param {number} direction */
    function nudge(direction) {
      const value = lesson.active.here.point[axis];
      const step = roundStep(FIELD_STEP * extentAt(lesson.active.series.ranges[axis], value));
      set(snap(value + direction * step, step));
    }
    return new NumberField(input, lesson.page.decimalMark, { allows: Number.isFinite, set, nudge });
  }

  /** @param {HTMLInputElement} input @returns {NumberField} */
  rateField(input) {
    return new NumberField(input, this.lesson.page.decimalMark, {
      allows: (rate) => rate > 0 && rate < Infinity,
      set: (rate) => this.lesson.chooseRate(rate),
      // By one in the leading digit: 0.09, 0.1, 0.2.
      nudge: (direction) => {
        const rate = this.nextRate();
        const step = powerBelow(rate * (1 + direction / 100));
        if (rate > 0) this.lesson.chooseRate(snap(rate + direction * step, step));
      },
    });
  }

  /** @param {HTMLFormElement} form */
  connect(form) {
    const { lesson, slider, select } = this;
    form.addEventListener("submit", (event) => event.preventDefault());
    // A run would rewrite the field under the reader's fingers.
    for (const input of form.querySelectorAll("[type=text]")) {
      input.addEventListener("focus", () => {
        lesson.pause();
        this.paint();
      });
    }
    select?.addEventListener("change", () => lesson.chooseRule(select.value));
    slider?.addEventListener("input", () => lesson.chooseRate(sliderRate(slider)));
    form.querySelector("button[name=step]")?.addEventListener("click", () => lesson.step());
    this.run?.addEventListener("click", () => lesson.runOrPause());
    form.querySelector("button[name=reset]")?.addEventListener("click", () => {
      lesson.reset();
      this.paint();
    });
  }

  /** @returns {number} */
  nextRate() {
    const { lesson } = this;
    const update = lesson.state.hasNewSettings ? 0 : lesson.active.here.iteration;
    return lesson.rates(lesson.state.active)(update);
  }

  paint() {
    const { state, active, page } = this.lesson;
    this.fields.forEach((field, axis) => {
      const { point, iteration } = active.here;
      const value = point[axis];
      // A field that grew would move the figure under the reader's finger.
      const isExact = iteration === 0 && String(value).length <= LEAST_FIELD_WIDTH;
      field.show(isExact ? value : rounded(value, extentAt(active.series.ranges[axis], value)));
    });
    this.outputs.forEach((output, index) => {
      const height = heightWithoutNoise(state.handles[index]);
      const isFinite = Number.isFinite(height);
      output.value = isFinite
        ? asText(height, isExtreme(height) ? POWER_DIGITS : COST_DIGITS, page.decimalMark)
        : page.words.undefined;
      output.dataset.value = isFinite ? String(height) : "";
    });
    if (this.select) this.select.value = state.rule.name;
    this.paintRate();
    this.run?.classList.toggle("running", state.remaining > 0);
    this.paintStatus();
    clearTimeout(this.announcementTimer);
    this.announcementTimer = window.setTimeout(() => this.announce(), ANNOUNCEMENT_DELAY);
  }

  paintRate() {
    const { lesson, slider, rate } = this;
    if (!slider || !rate) return;
    const { rates, reach } = lesson.state.rule;
    const value = rates.length > 0 ? this.nextRate() : NaN;
    slider.disabled = rates.length === 0;
    rate.input.disabled = slider.disabled;
    rate.show(lesson.isScheduled ? Number(value.toPrecision(RATE_DIGITS)) : value);
    if (slider.disabled) return;
    [slider.min, slider.max] = reach.map(String);
    if (sliderRate(slider) !== value) slider.value = String(clamp(Math.log10(value), ...reach));
    slider.setAttribute("aria-valuetext", rate.input.value);
  }

  paintStatus() {
    const { page, state, iteration } = this.lesson;
    const words = state.handles.map(({ run }) => (run?.verdict ? page.words[run.verdict] : ""));
    const named = words.flatMap((word, index) =>
      word ? `${page.series[index].name}: ${word}` : [],
    );
    const verdict = words.every((word) => word === words[0]) ? words[0] : named.join(", ");
    const count = `${page.words.steps} ${iteration}`;
    setText(this.status, iteration > 0 || verdict ? count : this.hint());
    setText(this.verdict, verdict);
  }

  /** @returns {string} What can be done with the panels that are on show. */
  hint() {
    const words = this.lesson.page.words;
    if (document.querySelector("figure .curve, figure .contour")) return words.dragHint;
    return document.querySelector("figure .surface") ? words.turnHint : "";
  }

  announce() {
    const { isTouched, remaining } = this.lesson.state;
    if (remaining > 0 || !(isTouched || this.announcement.textContent)) return;
    const controls = [...this.fields.map((field) => field.input), ...this.outputs];
    const values = controls.map((it) => `${it.getAttribute("aria-label")} = ${it.value}`);
    setText(this.announcement, values.join("; "));
  }
}

/** @param {number} value @param {number} extent That of its range. @returns {number} */
function rounded(value, extent) {
  if (Math.abs(value) > FAR_OUT * extent) return Number(value.toPrecision(POWER_DIGITS));
  return snap(value, powerBelow(FIELD_RESOLUTION * Math.max(extent, Math.abs(value) / 1000)));
}

/** @param {HTMLInputElement} slider @returns {number} */
function sliderRate(slider) {
  return Number((10 ** slider.valueAsNumber).toPrecision(2));
}

/**
 * A screen reader announces each change, so text is written only when there is one.
 * @param {HTMLElement} element
 * @param {string} text
 */
function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Zero in place of what rounding alone could account for, as at an exact fit.
 * @param {Handle} handle
 * @returns {number}
 */
function heightWithoutNoise(handle) {
  const { point, cost } = handle.here;
  const height = handle.height(cost);
  if (!(Math.abs(height) < 1 && isExtreme(height))) return height;
  const nearby = handle.cost.value(point.map((value) => value * (1 + ROUNDING_ERROR)));
  const noise = Math.abs(nearby - cost) + ROUNDING_ERROR * Math.abs(cost);
  return Math.abs(height) <= noise ? 0 : height;
}
