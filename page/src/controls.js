// The form under the figure. A control that a page has no use for is not in it.

import { asText, clamp, isExtreme, roundStep, snap } from "./numbers.js";

/** @import { Lesson } from "./lesson.js" */

const COST_DIGITS = 5;
const POWER_DIGITS = 3;
// An exact fit leaves the square of a rounding error, which is below this share of the first J.
const NOISE = 1e-26;
const RATE_DIGITS = 3;
// A field shows its parameter to this share of its range, and an arrow key moves it by this share.
const FIELD_RESOLUTION = 1e-4;
const FIELD_STEP = 1 / 150;

export class Controls {
  /** @param {Lesson} lesson @param {HTMLFormElement} form */
  constructor(lesson, form) {
    this.lesson = lesson;
    this.fields = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll(".parameter")]);
    this.costs = [...form.querySelectorAll("output")];
    this.slider = /** @type {HTMLInputElement | null} */ (form.querySelector("[type=range]"));
    this.rate = /** @type {HTMLInputElement | null} */ (form.querySelector(".rate"));
    this.run = form.querySelector("button[name=run]");
    this.status = /** @type {HTMLElement} */ (form.querySelector(".status > span"));
    this.verdict = /** @type {HTMLElement} */ (form.querySelector("[role=status]"));
    /** @type {EventTarget | null} The field that is being typed in, which must not be rewritten. */
    this.edited = null;
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", (event) => (this.edited = event.target));
    form.addEventListener("focusout", () => this.stopEditing());
    addEventListener("pointerdown", () => this.stopEditing());
    this.fields.forEach((field, axis) => this.connectField(field, axis));
    this.connectDescent(form);
  }

  stopEditing() {
    this.edited = null;
    this.lesson.repaint();
  }

  /** @param {HTMLInputElement} field @param {number} axis */
  connectField(field, axis) {
    field.addEventListener("input", () => this.setParameter(axis, field.valueAsNumber));
    field.addEventListener("keydown", (event) => {
      const direction = Number(event.key === "ArrowUp") - Number(event.key === "ArrowDown");
      if (direction === 0) return;
      event.preventDefault();
      const { here, study } = this.lesson.active;
      const step = roundStep(FIELD_STEP * study.sizes[axis]);
      this.setParameter(axis, snap(here.point[axis] + direction * step, step));
      this.stopEditing();
    });
  }

  /** @param {number} axis @param {number} value */
  setParameter(axis, value) {
    const active = this.lesson.active;
    if (Number.isFinite(value)) this.lesson.place([active], active.here.point.with(axis, value));
  }

  /** @param {HTMLFormElement} form */
  connectDescent(form) {
    const { lesson, slider, rate } = this;
    const select = form.querySelector("select");
    select?.addEventListener("change", () => lesson.chooseRule(select.value));
    slider?.addEventListener("input", () =>
      lesson.chooseRate(Number((10 ** slider.valueAsNumber).toPrecision(2))),
    );
    rate?.addEventListener(
      "input",
      () => rate.valueAsNumber > 0 && lesson.chooseRate(rate.valueAsNumber),
    );
    form.querySelector("button[name=step]")?.addEventListener("click", () => lesson.step());
    form.querySelector("button[name=reset]")?.addEventListener("click", () => lesson.reset());
    this.run?.addEventListener("click", () => lesson.runOrPause());
  }

  paint() {
    const { lesson } = this;
    const { words, decimalMark } = lesson.page;
    const { here, study } = lesson.active;
    this.fields.forEach((field, axis) => {
      const value = here.point[axis];
      const resolution = Math.max(study.sizes[axis], Math.abs(value) / 1000) * FIELD_RESOLUTION;
      const shown =
        here.iteration > 0 ? snap(value, 10 ** Math.floor(Math.log10(resolution))) : value;
      this.show(field, shown);
    });
    this.costs.forEach((output, index) => {
      const walker = lesson.walkers[index];
      const cost = Math.abs(walker.here.cost / walker.firstCost) < NOISE ? 0 : walker.here.cost;
      const isFinite = Number.isFinite(cost);
      output.value = isFinite
        ? asText(cost, isExtreme(cost) ? POWER_DIGITS : COST_DIGITS, decimalMark)
        : words.undefined;
      output.dataset.value = isFinite ? String(cost) : "";
    });
    this.paintRate();
    this.run?.classList.toggle("running", lesson.remaining > 0);
    this.paintStatus();
  }

  paintRate() {
    const { lesson, slider, rate } = this;
    if (!slider || !rate) return;
    slider.disabled = lesson.rule.rates.length === 0;
    rate.disabled = slider.disabled;
    if (rate.disabled) {
      rate.value = "";
      return;
    }
    const [least, most] = lesson.rule.reach;
    const value = lesson.rateOf(lesson.active);
    const isScheduled = lesson.chosenRate === null && lesson.rule.name in lesson.schedules;
    slider.min = String(least);
    slider.max = String(most);
    if (this.edited !== slider) slider.valueAsNumber = clamp(Math.log10(value), least, most);
    this.show(rate, isScheduled ? Number(value.toPrecision(RATE_DIGITS)) : value);
    slider.setAttribute("aria-valuetext", rate.value);
  }

  paintStatus() {
    const { lesson } = this;
    const words = lesson.page.words;
    let verdict = "";
    if (lesson.walkers.some((walker) => walker.diverges)) verdict = words.diverges;
    else if (lesson.walkers.some((walker) => walker.ending)) verdict = words.stopped;
    this.status.textContent =
      lesson.iteration > 0 || verdict ? `${words.steps} ${lesson.iteration}` : words.hint;
    // A screen reader announces each change, so it is written only when there is one.
    if (this.verdict.textContent !== verdict) this.verdict.textContent = verdict;
  }

  /** @param {HTMLInputElement} field @param {number} value */
  show(field, value) {
    if (field !== this.edited && field.valueAsNumber !== value) field.value = String(value);
  }
}
