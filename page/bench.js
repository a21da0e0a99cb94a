// Script time per frame while the handle is dragged and the surface turned.
//
//     JPLOT=../target/release/jplot npm run bench [WORD]
//
// A word runs only the cases whose names have it.

import { Bench, middle, settle } from "./tests/harness.js";

/** @import { Page } from "playwright-core" */

const ROWS = 5000;
const FRAMES = 60;
const RADIUS = 60;
const ALL = "--show fit,contour,surface,history";
const CASES = [
  ["drag, squared", `line.csv ${ALL}`, ".contour"],
  ["drag, Huber", `line.csv --loss huber ${ALL}`, ".contour"],
  ["drag, logistic", `classes.csv --loss logistic ${ALL}`, ".contour"],
  ["drag, typed model", `line.csv --model a*x^b ${ALL}`, ".contour"],
  ["turn a bowl", `line.csv ${ALL}`, ".surface"],
  [
    "turn Rastrigin's function",
    "--function a^2+b^2-10*cos(2*pi*a)-10*cos(2*pi*b) --range a=-4:4 --range b=-4:4 --show surface",
    ".surface",
  ],
];

/** @param {(x: number, noise: number) => number} target @returns {string} */
function table(target) {
  const rows = Array.from({ length: ROWS }, (_, row) => {
    const x = 1 + (4 * row) / ROWS;
    return `${x},${target(x, Math.sin(row * row))}`;
  });
  return `x,y\n${rows.join("\n")}\n`;
}

/**
 * Times each animation frame's callback, which is where all the work is done.
 * @param {Page} page
 * @param {string} panel
 * @returns {Promise<number[]>}
 */
async function frameTimes(page, panel) {
  const { x, y } = await middle(page, panel);
  const times = await page.evaluateHandle(() => {
    /** @type {number[]} */
    const taken = [];
    const request = requestAnimationFrame;
    window.requestAnimationFrame = (callback) =>
      request((now) => {
        const start = performance.now();
        callback(now);
        taken.push(performance.now() - start);
      });
    return taken;
  });
  await page.mouse.move(x, y);
  await page.mouse.down();
  for (let frame = 0; frame < FRAMES; frame++) {
    await page.mouse.move(x + RADIUS * Math.cos(frame / 10), y + RADIUS * Math.sin(frame / 10));
  }
  return (await times.jsonValue()).sort((a, b) => a - b);
}

/**
 * Milliseconds of script so far, in handlers and frames alike.
 * @param {Page} page
 * @returns {Promise<() => Promise<number>>}
 */
async function scriptClock(page) {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  return async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * (metrics.find((metric) => metric.name === "ScriptDuration")?.value ?? NaN);
  };
}

const bench = await Bench.launch();
bench.write(
  "line.csv",
  table((x, noise) => 2 * x + noise),
);
bench.write(
  "classes.csv",
  table((x, noise) => Number(x + noise > 3)),
);
console.log(
  "| Action | Mean script time, ms | Median frame callback, ms | 95th percentile |\n|---|---|---|---|",
);
for (const [name, options, panel] of CASES) {
  if (!name.includes(process.argv[2] ?? "")) continue;
  const page = await bench.show(options, { viewport: { width: 1920, height: 1080 } });
  // The mesh is built once, soon after the page opens.
  await page.waitForTimeout(1500);
  await settle(page);
  const clock = await scriptClock(page);
  const before = await clock();
  const times = await frameTimes(page, panel);
  const mean = ((await clock()) - before) / times.length;
  const cells = [mean, times[times.length >> 1], times[Math.floor(0.95 * times.length)]];
  console.log(`| ${name} | ${cells.map((time) => time.toFixed(1)).join(" | ")} |`);
  await bench.tidy();
}
await bench.close();
