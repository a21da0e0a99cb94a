// The page's verdict on divergence, held to the binary's over hundreds of starts.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Bench, enter } from "./harness.js";

const bench = await Bench.launch();
afterEach(() => bench.tidy());
after(() => bench.close());

const STARTS = 12;
const ITERATIONS = 40;
const RANGES = "--range a=-5:5 --range b=-5:5 --steps 21";

/** @type {Record<string, string[]>} Rules and rates near the edge of stability. */
const CASES = {
  "(a^2+b-11)^2+(a+b^2-7)^2": [
    "gd@0.015",
    "gd@0.03",
    "rmsprop@0.1",
    "rmsprop@1",
    "newton@1",
    "newton@2.1",
    "momentum@0.01",
    "nesterov@0.008",
    "adam@2",
    "adagrad@5",
  ],
  "0.1*a^2+2*b^2": [
    "gd@0.499",
    "gd@0.5",
    "gd@0.501",
    "momentum@0.94",
    "momentum@0.96",
    "nesterov@0.34",
    "newton@2",
    "newton@2.01",
  ],
  "sqrt(1+a^2)+ln(b^2+1)": ["newton@1", "newton@0.2", "gd@3"],
  "a-ln(a+6)+b^2": ["gd@0.5", "gd@1.2", "newton@1", "momentum@1"],
};

/** @param {number} index @returns {number[]} One of a sequence that covers the ranges evenly. */
function start(index) {
  return [0.754878, 0.56984].map((step) =>
    Number((10 * ((0.5 + index * step) % 1) - 5).toFixed(2)),
  );
}

/**
 * Types each start and presses Run, within the page, which is many times quicker.
 * @param {number[][]} starts
 * @returns {Promise<boolean[]>}
 */
async function verdictsOnPage(starts) {
  const form = document.forms[0];
  const verdicts = [];
  for (const [a, b] of starts) {
    for (const [name, value] of Object.entries({ a, b })) {
      form[name].value = String(value);
      form[name].dispatchEvent(new Event("input"));
      form[name].dispatchEvent(new Event("blur"));
    }
    form.run.click();
    const shown = form.querySelector(".status > span");
    if (shown) shown.textContent = "";
    while (!shown?.textContent) await new Promise(requestAnimationFrame);
    verdicts.push(form.querySelector("[role=status]")?.textContent === "diverges");
  }
  return verdicts;
}

for (const [formula, settings] of Object.entries(CASES)) {
  test(`the verdict is the command's on ${formula}`, async () => {
    const options = `--function ${formula} ${RANGES} --iterations ${ITERATIONS}`;
    const page = await bench.show(`${options} --descend 0.001`, { reducedMotion: "reduce" });
    const seen = new Set();
    for (const [number, setting] of settings.entries()) {
      const starts = Array.from({ length: STARTS }, (_, index) => start(number * STARTS + index));
      const flags = starts.map((point) => `--start ${point}`).join(" ");
      const { descents } = bench.result(`${options} --optimizer ${setting} ${flags}`);
      const expected = descents.map((/** @type {any} */ descent) => descent.diverged);
      const [rule, rate] = setting.split("@");
      await page.selectOption("select", rule);
      await enter(page, { rate });
      assert.deepEqual(
        await page.evaluate(verdictsOnPage, starts),
        expected,
        `${setting} ${flags}`,
      );
      for (const verdict of expected) seen.add(verdict);
    }
    assert.equal(seen.size, 2, "these runs all end alike");
  });
}
