// Makes a still figure interactive, and leaves it still if anything goes wrong.

import { Controls } from "./controls.js";
import { Lesson } from "./lesson.js";
import { leaveKeysToSlides } from "./slides.js";
import { Stage } from "./stage.js";

/** @import { Formulas, PageData, Schedules } from "./types.js" */
/** @import { Panel } from "./panel.js" */

/**
 * @param {PageData} page
 * @param {(typeof Panel)[]} classes One for each of its panels.
 * @param {Formulas[]} formulas One for each of its costs.
 * @param {Schedules} schedules
 */
export function start(page, classes, formulas, schedules) {
  const { body } = document;
  addEventListener("error", () => body.classList.remove("live"));
  const form = document.forms[0];
  const lesson = new Lesson(page, formulas, schedules);
  const stage = new Stage(lesson, classes);
  const controls = new Controls(lesson, form);
  lesson.paint = () => {
    stage.paint();
    controls.paint();
    // A long number or verdict may have taken another line.
    if (stage.hasRoomChanged()) stage.arrange();
  };
  body.classList.add("live");
  if (window.parent === window) body.classList.add("alone");
  else leaveKeysToSlides(form);
  controls.paint();
  stage.arrange();
  controls.paint();
  addEventListener("resize", () => lesson.repaint());
}
