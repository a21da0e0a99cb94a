// Brings a still figure to life.

import { Controls } from "./controls.js";
import { arrange } from "./layout.js";
import { Lesson } from "./lesson.js";

/** @import { Formulas, PageData, Schedules } from "./types.js" */
/** @import { Panel } from "./panel.js" */

/**
 * @param {PageData} page
 * @param {(typeof Panel)[]} classes One for each of its panels.
 * @param {Formulas[]} formulas One for each of its costs.
 * @param {Schedules} schedules
 */
export function start(page, classes, formulas, schedules) {
  const figure = /** @type {HTMLElement} */ (document.querySelector("figure"));
  const form = document.forms[0];
  const lesson = new Lesson(page, formulas, schedules);
  const panels = page.panels.map((data, index) => new classes[index](lesson, data, figure, index));
  for (const part of [...panels, new Controls(lesson, form)])
    lesson.painters.push(() => part.paint());
  lesson.painters.push(() => figure.classList.toggle("touched", lesson.isTouched));

  function fitToWindow() {
    const { clientWidth, clientHeight } = document.documentElement;
    arrange(page, figure, panels, [clientWidth, Math.max(clientHeight - form.offsetHeight, 1)]);
    lesson.paint();
  }
  document.body.className = "live";
  addEventListener("resize", fitToWindow);
  fitToWindow();
  if (window.parent !== window) leaveKeysToSlides(form);
}

/**
 * Keys go to whichever frame has the focus, so pointing at things must not take it from the slides.
 * @param {HTMLFormElement} form
 */
function leaveKeysToSlides(form) {
  function giveBack() {
    /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
    window.parent.focus();
  }
  addEventListener("mousedown", (event) => {
    if (/** @type {Element} */ (event.target).closest("input, select")) return;
    event.preventDefault();
    if (document.hasFocus()) giveBack();
  });
  // A slider or a list needs the focus while the pointer works it, and no longer.
  let isPointing = false;
  addEventListener("pointerdown", () => (isPointing = true));
  addEventListener("keydown", (event) => {
    isPointing = false;
    if (event.key === "Escape") giveBack();
  });
  form.querySelector("[type=range]")?.addEventListener("click", giveBack);
  form.querySelector("select")?.addEventListener("change", () => isPointing && giveBack());
}
