// Real drags, taps and keys, checked against where the still figure draws things.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import {
  Bench,
  IS_FIREFOX,
  assertNear,
  costs,
  drag,
  enter,
  isInked,
  middle,
  parameters,
  pixelsOf,
  run,
  settle,
  star,
} from "./harness.js";

const bench = await Bench.launch();
afterEach(() => bench.tidy());
after(() => bench.close());

const THREE = "--example rents --scale standard --show fit,contour,surface";
const INK = [28, 35, 48];
const PHONE = {
  viewport: { width: 390, height: 740 },
  hasTouch: true,
  isMobile: !IS_FIREFOX,
  deviceScaleFactor: 2,
};

test("a drag to the star on a map reaches the minimum, on the surface too", async () => {
  const page = await bench.show(THREE);
  const [onMap, onSurface] = [await star(page, 1), await star(page, 2)];
  assert(!(await isInked(page, "surface", onSurface)));
  await drag(page, { x: onMap.x + 40, y: onMap.y - 40 }, onMap);
  assertNear(await parameters(page), bench.result(THREE).minimum.theta, 0.03);
  assert(await isInked(page, "contour", onMap));
  assert(await isInked(page, "surface", onSurface));
});

test("a drag along the curve turns the line through the data", async () => {
  const page = await bench.show("--show fit,curve --mark none");
  const minimum = await star(page, 1);
  await drag(page, { x: minimum.x + 80, y: minimum.y - 100 }, { x: minimum.x, y: minimum.y - 100 });
  assertNear(await parameters(page), [1], 0.01);
  await enter(page, { theta1: 1 });
  const [first, last] = [
    await middle(page, ".present.panel0 circle"),
    await middle(page, ".present.panel0 circle:last-child"),
  ];
  const between = { x: 0.7 * first.x + 0.3 * last.x, y: 0.7 * first.y + 0.3 * last.y };
  assert(await isInked(page, "fit", between));
  await enter(page, { theta1: 0.5 });
  assert(!(await isInked(page, "fit", between)));
});

test("the handle stays on the map when the pointer leaves it", async () => {
  const page = await bench.show("--function a*b --range a=-2:2 --range b=-1:3");
  await drag(page, await middle(page, ".contour"), { x: 1, y: 1 });
  assert.deepEqual(await parameters(page), [-2, 3]);
});

test(
  "on a phone a tap reaches a mark or a round value exactly",
  { skip: IS_FIREFOX && "no touch screen" },
  async () => {
    const page = await bench.show("--show fit,curve --mark 0.37", PHONE);
    const minimum = await star(page, 1);
    await page.touchscreen.tap(minimum.x + 6, minimum.y);
    assert.deepEqual(await parameters(page), [1]);
    const reached = new Set();
    for (let left = 20; left < 100; left += 8) {
      await page.touchscreen.tap(minimum.x - left, minimum.y);
      reached.add((await parameters(page))[0]);
    }
    assert(reached.has(0.5) && reached.has(0.37), [...reached].join());
  },
);

for (const [name, device] of Object.entries({
  phone: PHONE,
  frame: { viewport: { width: 400, height: 225 } },
})) {
  test(`in a ${name} every panel can be read, in turn`, async () => {
    const page = await bench.show(`${THREE},history`, device);
    for (const kind of ["contour", "fit", "surface", "history"]) {
      await page.getByRole("button", { name: kind }).click();
      assert(await page.isVisible(`figure .${kind}`));
      const { smallest, shortest, overflow } = await page.evaluate(measurePage);
      assert(smallest >= 10.99, `text of ${smallest} px`);
      assert(shortest >= 40 || name === "frame" || IS_FIREFOX, `a control of ${shortest} px`);
      assert(overflow <= 1, `${overflow} px too large`);
    }
  });
}

/** @returns {{smallest: number, shortest: number, overflow: number}} In pixels. */
function measurePage() {
  const { scrollWidth, scrollHeight } = document.documentElement;
  const controls = [...document.querySelectorAll("aside :is(input, select, button)")];
  const sizes = controls.map((control) => parseFloat(getComputedStyle(control).fontSize));
  // Glyphs are a thousand to the em. A run that starts beside the text's origin is an index.
  for (const glyph of document.querySelectorAll("g.present:not(.bare) use:first-child:not([x])")) {
    const { a, b } = /** @type {DOMMatrix} */ (/** @type {SVGUseElement} */ (glyph).getScreenCTM());
    sizes.push(1000 * Math.hypot(a, b));
  }
  return {
    smallest: Math.min(...sizes),
    shortest: Math.min(...controls.map((control) => control.getBoundingClientRect().height)),
    overflow: Math.max(scrollWidth - innerWidth, scrollHeight - innerHeight),
  };
}

test("a turned surface keeps its star and its notes", async () => {
  const page = await bench.show("--example signals --lasso 35 --constraint --show surface ");
  await page.press(".surface", "ArrowLeft");
  assert((await pixelsOf(page, "surface", [255, 190, 26])) > 100, "no star");
  const noted = await bench.show(
    "--function a^2+b^2 --range a=-1:1 --range b=-1:1 --show surface --note 0,0.5:MMMMMMMMMMMM",
  );
  const plain = await bench.show(
    "--function a^2+b^2 --range a=-1:1 --range b=-1:1 --show surface --note 0,0.5:i",
  );
  const inked = [];
  for (const one of [noted, plain]) {
    await one.bringToFront();
    await one.press(".surface", "ArrowLeft");
    inked.push(await pixelsOf(one, "surface", INK));
  }
  assert(inked[0] > inked[1] + 300, `${inked}`);
});

test("numbers are read as people type them, once they are complete", async () => {
  const page = await bench.show("");
  for (const [typed, value] of Object.entries({
    "0,5": 0.5,
    "−0.25": -0.25,
    "1/2": 0.5,
    "2e-1": 0.2,
    "1x": 0.2,
  })) {
    await enter(page, { theta1: typed });
    assert.deepEqual(await parameters(page), [value]);
  }
  await enter(page, { rate: 0.09 });
  for (const bad of ["-1", "0", "fast", ""]) {
    await enter(page, { rate: bad });
    assert.equal(await page.inputValue("[name=rate]"), "0.09");
  }
  await page.fill("[name=rate]", "5");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  await settle(page);
  assert.equal(await page.inputValue("[name=rate]"), "0.2");
  await page.waitForFunction(() =>
    document.querySelector(".announcement")?.textContent?.includes("= 0.2;"),
  );
});

test("Reset twice gives the page as it opened", async () => {
  const page = await bench.show(`${THREE},history --descend 0.3`, { reducedMotion: "reduce" });
  const appearance = () =>
    page.evaluate(() => [
      ...[...document.querySelectorAll("input, select")].map(
        (it) => /** @type {HTMLInputElement} */ (it).value,
      ),
      document.querySelectorAll(".touched, .replaced").length,
      document.forms[0].innerText,
      .../** @type {HTMLCanvasElement[]} */ ([
        ...document.querySelectorAll(":not(.surface) > canvas"),
      ]).map((it) => it.toDataURL()),
    ]);
  const opened = await appearance();
  await page.selectOption("select", "adam");
  await enter(page, { theta0: 25, rate: 3 });
  await run(page);
  await page.press(".surface", "ArrowLeft");
  await page.dblclick("button[name=reset]");
  await settle(page);
  assert.deepEqual(await appearance(), opened);
});

test("after an error it is the still figure", async () => {
  const page = await bench.show(THREE, PHONE);
  await page.evaluate(() => dispatchEvent(new ErrorEvent("error")));
  assert(!(await page.isVisible("form")) && !(await page.isVisible("canvas")));
  assert(await page.isVisible("g.whole.panel2"));
  assert(!(await page.isVisible("g.small")));
});

test("the keys move the handle and turn the surface", async () => {
  const page = await bench.show(
    "--function a^2+b^2 --range a=-3:3 --range b=-3:3 --show contour,surface",
  );
  await enter(page, { a: 1, b: 1 });
  await page.press(".contour", "ArrowRight");
  await page.keyboard.press("Shift+ArrowDown");
  await page.press("input[name=a]", "ArrowUp");
  assert.deepEqual(await parameters(page), [1.1, 0.5]);
  await page.press(".surface", "ArrowLeft");
  await page.locator(".panel1.replaced").first().waitFor({ state: "attached" });
  await page.keyboard.press("Home");
  await settle(page);
  assert.equal(await page.locator(".replaced").count(), 0);
});

test("the surface turns under the pointer, and leaves the handle alone", async () => {
  const page = await bench.show(THREE);
  const before = await costs(page);
  const centre = await middle(page, ".surface");
  const pictures = new Set();
  for (let turn = 0; turn < 3; turn++) {
    pictures.add((await page.locator(".surface").screenshot()).toString("base64"));
    await drag(page, centre, { x: centre.x + 60, y: centre.y + 10 });
  }
  assert.equal(pictures.size, 3);
  assert.deepEqual(await costs(page), before);
});

test("a run can be paused", { skip: IS_FIREFOX && "runs are shown at once" }, async () => {
  const page = await bench.show("--descend 1e-9 --iterations 1e6");
  await page.getByRole("button", { name: "Run" }).click();
  await page.getByText(/step [2-9]/).waitFor();
  await page.getByRole("button", { name: "Pause" }).click();
  assert.deepEqual(await costs(page), await costs(page));
});

test("in a frame it fits, and the slides keep their keys until a control has the focus", async () => {
  bench.report(`${THREE} -o page.html`);
  bench.write(
    "deck.html",
    `<iframe src="page.html" width="960" height="540"></iframe>
    <script>addEventListener("keydown", () => (document.title += "k"))</script>`,
  );
  const page = await bench.open("deck.html");
  const frame = page.frames()[1];
  const overflow = await frame.evaluate(
    () =>
      [...document.querySelectorAll("figure, form *")].filter((element) => {
        const { left, top, right, bottom } = element.getBoundingClientRect();
        return Math.min(left, top, innerWidth - right, innerHeight - bottom) < -1;
      }).length,
  );
  assert.equal(overflow, 0);
  for (const selector of [".contour", ".surface", "button[name=step]", "input[type=range]"]) {
    await frame.click(selector);
    await page.keyboard.press("ArrowRight");
  }
  assert.equal(await page.title(), "kkkk");
  await frame.click("input[name=theta0]");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.title(), "kkkk");
  await page.keyboard.press("Escape");
  await page.keyboard.press("ArrowRight");
  assert.equal(await page.title(), "kkkkk");
});

test(
  "with scripts off, or printed, it is the still figure",
  { skip: IS_FIREFOX && "neither can be emulated" },
  async () => {
    const options = `${THREE},history --descend 0.3`;
    const still = await bench.show(options, { javaScriptEnabled: false });
    assert(!(await still.isVisible("form")));
    const used = await bench.open("page.html");
    const centre = await middle(used, ".surface");
    await drag(used, centre, { x: centre.x + 60, y: centre.y });
    await used.click("button[name=step]");
    await Promise.all([still, used].map((page) => page.emulateMedia({ media: "print" })));
    assert((await still.screenshot()).equals(await used.screenshot()));
  },
);

test("homework keeps its secrets", async () => {
  const page = await bench.show("--descend 9 --labels names --show curve,history", {
    reducedMotion: "reduce",
  });
  await page.click("button[name=run]");
  await page.getByText(/step \d/).waitFor();
  assert.equal(await page.locator("output, input.parameter").count(), 0);
  assert.doesNotMatch(await page.innerText("form"), /diverges/);
});

test("names stay text, and the controls speak the figure's language", async () => {
  const page = await bench.show("--lang de --rename theta1=</script><b>& --title </title><b>");
  await enter(page, { theta1: 0.5 });
  assert.equal(await page.locator("b").count(), 0);
  assert.equal(await page.getByLabel("</script><b>&", { exact: true }).inputValue(), "0,5");
  assert.equal(await page.innerText("output"), "0,58333");
  assert.notEqual(await page.innerText("button[name=step]"), "Step");
});
