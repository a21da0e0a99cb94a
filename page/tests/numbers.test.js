// The page's numbers, held to the binary's.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { Bench, assertNear, costs, enter, parameters, run } from "./harness.js";

const bench = await Bench.launch();
afterEach(() => bench.tidy());
after(() => bench.close());

const RENTS = "--example rents --scale standard";
const VALLEY = "--function (1-a)^2+5*(b-a^2)^2 --range a=-2:2 --range b=-1:3";
const CALM = /** @type {const} */ ({ reducedMotion: "reduce" });

/** @type {[string, Record<string, number>][]} */
const COSTS = [
  ["--show fit,curve", { theta1: 0.3 }],
  [`${RENTS} --loss squared,absolute,huber:50 --show fit,contour`, { theta0: 700, theta1: 120 }],
  [`${RENTS} --loss rss --lasso 30,3000`, { theta0: 700, theta1: -120 }],
  [
    "--example exams --loss logistic,sigmoid-squared --ridge 2 --show fit,contour",
    { theta0: -3, theta1: 1 },
  ],
  ["--example houses --show fit,contour", { theta0: 100, theta1: 0.5 }],
  [`${RENTS} --degree 3 --show fit,contour`, { theta0: 700, theta1: 120 }],
  ["--example signals --lasso 20 --constraint", { theta1: 0.4, theta2: -0.2 }],
  ["--example signals --loss huber --ridge 20 --constraint", { theta1: 0.4, theta2: -0.2 }],
  ["--example rents --model a*x^b --show fit,contour", { a: 30, b: 0.8 }],
  ["--example rents --function mean(abs(y-m)) --range m=0:2000", { m: 654 }],
  ["--function sin(3*a)+max(b,0)^2 --range a=-2:2 --range b=-2:2", { a: 0.3, b: 1.5 }],
  ["--function lgamma(a)+erf(b) --range a=0.1:9:log --range b=-2:2", { a: 0.3, b: 1.5 }],
  [
    "--function exp(a^2+b^2) --range a=-9:9 --range b=-9:9 --log --start 8,1 --descend auto",
    { a: 1, b: 1 },
  ],
  ["--function hinge:max(0,1-z) --function log:log2(1+exp(-z)) --range z=-2:2 --split", { z: 0.3 }],
  ["--function 3-a^2-b^2 --range a=-2:2 --range b=-2:2 --maximize", { a: 0.3, b: 1.5 }],
  ["--example rents --sigma 90 --sweep theta1 --confidence 95 --show fit,curve", { theta1: 12 }],
];

for (const [options, point] of COSTS) {
  test(`J is the command's: ${options}`, async () => {
    const page = await bench.show(options);
    await enter(page, point);
    const report = bench.report(`${options} --mark ${Object.values(point)}`);
    assertNear(
      await costs(page),
      report.costs.map((/** @type {any} */ cost) => cost.marks[0].cost),
      1e-9,
    );
  });
}

test("every optimizer takes the command's steps", async () => {
  const page = await bench.show(VALLEY);
  const names = await page.$$eval("option", (options) => options.map((option) => option.value));
  assert(names.includes("newton") && names.includes("line-search"));
  for (const name of names) {
    await page.selectOption("select[name=optimizer]", name);
    await enter(page, name === "line-search" ? { a: -1.2, b: 2 } : { a: -1.2, b: 2, rate: 0.02 });
    for (let step = 0; step < 4; step++) await page.click("button[name=step]");
    const [path] = bench.result(
      `${VALLEY} --start -1.2,2 --descend 0.02 --iterations 4 --optimizer ${name}`,
    ).descents;
    assertNear(await costs(page), [path.cost], 1e-8);
  }
});

for (const options of [
  `${VALLEY} --start -1,2 --optimizer adam:0.5:0.9@0.05 --iterations 30`,
  "--function 3-a^2-b^4 --range a=-2:2 --range b=-2:2 --maximize --descend 0.05 --iterations 9",
  `${RENTS} --descend 1/(t+5) --iterations 2000 --show contour,history`,
  "--example exams --loss logistic --optimizer newton@1 --iterations 3 --show fit,history",
]) {
  test(`a run repeats the command's descent: ${options}`, async () => {
    const page = await bench.show(options, CALM);
    await run(page);
    assertNear(await costs(page), [bench.result(options).descents[0].cost], 1e-9);
  });
}

test("each cost keeps its own automatic rate", async () => {
  const options = "--example rents --scale none,standard --descend auto --iterations 5";
  const page = await bench.show(options, CALM);
  await run(page);
  const ends = bench.report(options).costs.map((/** @type {any} */ cost) => cost.descents[0].cost);
  assertNear(await costs(page), ends, 1e-9);
});

test("batches jitter down to the minimum", async () => {
  const options = `${RENTS} --descend 0.05 --batch-size 4 --iterations 300`;
  const page = await bench.show(options, CALM);
  await run(page);
  const [cost] = await costs(page);
  const least = bench.result(options).minimum.cost;
  assert(cost > least * (1 + 1e-9) && cost < 2 * least, `${cost}`);
});

test("a grid gives its interpolated value, and no descent", async () => {
  bench.write("grid.csv", "a,b,cost\n0,0,1\n1,0,3\n4,0,9\n0,2,5\n1,2,11\n4,2,\n");
  const page = await bench.show("--grid grid.csv");
  await enter(page, { a: 0.5, b: 0.5 });
  assertNear(await costs(page), [0.75 * 2 + 0.25 * 8], 1e-12);
  await enter(page, { a: 2 });
  assert.equal(await page.innerText("output"), "undefined");
  assert.equal(await page.locator("button").count(), 0);
});

test("the slider reaches from crawling to diverging, which is said", async () => {
  const page = await bench.show(`${RENTS} --show fit,contour,surface,history`, CALM);
  const start = await parameters(page);
  const [first] = await costs(page);
  await page.press("input[type=range]", "Home");
  await page.click("button[name=step]");
  const [second] = await costs(page);
  assert(second < first && second > 0.95 * first);
  await page.press("input[type=range]", "End");
  await run(page);
  assert.equal(await page.innerText("[role=status]"), "diverges");
  assert((await costs(page)).every(Number.isFinite));
  assert.doesNotMatch(await page.innerText("form"), /NaN|Infinity/);
  await page.click("button[name=reset]");
  assert.deepEqual(await parameters(page), start);
  assert.equal(await page.innerText("[role=status]"), "");
});

test("a rule that has no step says so", async () => {
  const page = await bench.show(
    "--function (a+b)^2 --range a=-1:1 --range b=-1:1 --optimizer newton@1",
  );
  await page.click("button[name=step]");
  await page.getByText("no step from here").waitFor();
});

test("heights under --relative are measured from the minimum", async () => {
  const page = await bench.show("--function 7+a^2 --range a=-2:2 --relative");
  await enter(page, { a: 0.5 });
  assertNear(await costs(page), [0.25], 1e-12);
});

test("a profile is interpolated, with its refitted curve", async () => {
  const options = "--example rents --model a*x^b --sweep b --profile --show fit,curve";
  const page = await bench.show(options);
  const { theta, cost } = bench.result(options).minimum;
  const b = theta[1] + 0.02;
  await enter(page, { b });
  const marked = bench.result(`${options} --mark ${b}`).marks[0].cost;
  assert(marked > cost);
  assertNear(await costs(page), [marked], 1e-3);
});

test("compared losses open at one θ", async () => {
  const options = "--example outliers --loss squared,absolute --show fit,curve";
  const page = await bench.show(options);
  const report = bench.report(`${options} --mark ${await parameters(page)}`);
  assertNear(
    await costs(page),
    report.costs.map((/** @type {any} */ cost) => cost.marks[0].cost),
    1e-9,
  );
});

test("a second run carries a schedule on, and a new rate starts again", async () => {
  const options = `${VALLEY} --start -1,2 --descend 0.2/(t+10)`;
  const page = await bench.show(`${options} --iterations 20`, CALM);
  await run(page);
  await run(page);
  assertNear(
    await costs(page),
    [bench.result(`${options} --iterations 40`).descents[0].cost],
    1e-9,
  );
  await enter(page, { rate: 0.01 });
  await run(page);
  const [path] = bench.result(`${VALLEY} --start -1,2 --descend 0.01 --iterations 20`).descents;
  assertNear(await costs(page), [path.cost], 1e-9);
});

test("a run has converged at the minimum, and not where it only crawls", async () => {
  const page = await bench.show("--descend 0.1", CALM);
  await run(page);
  await run(page);
  assert.match(await page.innerText(".status"), /step 100\s+converged/);
  await enter(page, { rate: 1e-9 });
  await run(page);
  assert.equal(await page.innerText("[role=status]"), "");
});

test("runs and typed values keep within --bound", async () => {
  const options = "--function (a-2)^2+(b-a)^2 --bound a=:1 --start -1,0 --iterations 12";
  const page = await bench.show(`${options} --descend 0.2`, CALM);
  for (const rule of ["momentum", "adam", "newton", "gd"]) {
    await page.selectOption("select", rule);
    await enter(page, { rate: 0.3 });
    await run(page);
    const [path] = bench.result(`${options} --optimizer ${rule}@0.3`).descents;
    assertNear(await costs(page), [path.cost], 1e-9);
  }
  await enter(page, { a: 5, b: 1 });
  assert.deepEqual(await parameters(page), [1, 1]);
  await run(page);
  assert.equal(await page.innerText("[role=status]"), "converged");
});
