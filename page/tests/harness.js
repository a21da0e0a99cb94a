// Runs the binary in a scratch folder, and opens what it writes in Chromium, or in Firefox if
// JPLOT_BROWSER says so.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium, firefox } from "playwright-core";

/** @import { Browser, BrowserContextOptions, Page } from "playwright-core" */
/** @typedef {{x: number, y: number}} Pixel */

const QUIET = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
// Runs are then shown at once. A stock Firefox cannot be told so page by page.
const FIREFOX_SETTINGS = { "ui.prefersReducedMotion": 1 };
export const IS_FIREFOX = process.env.JPLOT_BROWSER === "firefox";
const STAR = "#ffbe1a";

export class Bench {
  /** @param {Browser} browser */
  constructor(browser) {
    this.browser = browser;
    this.folder = mkdtempSync(join(tmpdir(), "jplot-page-"));
    /** @type {string[]} Errors and requests, of which there must be none. */
    this.trouble = [];
  }

  /** @returns {Promise<Bench>} */
  static async launch() {
    assert(process.env.JPLOT, "JPLOT must name the binary");
    const find = IS_FIREFOX
      ? "command -v firefox-esr || command -v firefox"
      : "command -v chromium";
    const executablePath = execFileSync("sh", ["-c", find], { encoding: "utf8" }).trim();
    const browser = IS_FIREFOX
      ? firefox.launch({
          executablePath,
          channel: "moz-firefox",
          firefoxUserPrefs: FIREFOX_SETTINGS,
        })
      : chromium.launch({ executablePath, args: QUIET });
    return new Bench(await browser);
  }

  /** Closes the pages that are open. */
  async tidy() {
    await Promise.all(this.browser.contexts().map((context) => context.close()));
    assert.deepEqual(this.trouble.splice(0), []);
  }

  async close() {
    await this.browser.close();
    rmSync(this.folder, { recursive: true });
  }

  /** @param {string} name @param {string} text */
  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  /**
   * The report on the first cost.
   * @param {string} options Split at spaces.
   * @returns {any}
   */
  result(options) {
    return this.report(options).costs[0];
  }

  /** @param {string} options @returns {any} */
  report(options) {
    const words = `${options} --json`.trim().split(/\s+/);
    const output = execFileSync(process.env.JPLOT ?? "", words, {
      cwd: this.folder,
      encoding: "utf8",
      stdio: "pipe",
    });
    return JSON.parse(output);
  }

  /** @param {string} options @param {BrowserContextOptions} [device] @returns {Promise<Page>} */
  show(options, device) {
    this.report(`${options} -o page.html`);
    return this.open("page.html", device);
  }

  /** @param {string} name @param {BrowserContextOptions} [device] @returns {Promise<Page>} */
  async open(name, device) {
    const context = await this.browser.newContext({ offline: !IS_FIREFOX, ...device });
    const page = await context.newPage();
    page.setDefaultTimeout(60_000);
    page.on("pageerror", (error) => this.trouble.push(error.stack ?? error.message));
    page.on(
      "console",
      (message) => message.type() === "error" && this.trouble.push(message.text()),
    );
    page.on(
      "request",
      (request) => /^(file|data):/.test(request.url()) || this.trouble.push(request.url()),
    );
    await page.goto(pathToFileURL(join(this.folder, name)).href);
    return page;
  }
}

/** @param {Page} page */
export async function settle(page) {
  await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
}

/** @param {Page} page @param {Record<string, number | string>} values */
export async function enter(page, values) {
  for (const [name, value] of Object.entries(values)) {
    // A repaint that is still due would drop the selection that the typing is to replace.
    await settle(page);
    await page.fill(`input[name=${name}]`, String(value));
    // In Firefox, Tab from the last field takes the focus out of the page for good.
    await page.press(`input[name=${name}]`, IS_FIREFOX ? "Enter" : "Tab");
  }
  await settle(page);
}

/** @param {Page} page @returns {Promise<number[]>} J at the handle, for each cost. */
export async function costs(page) {
  await settle(page);
  return page.$$eval("output[name=cost]", (outputs) =>
    outputs.map((output) => parseFloat(output.dataset.value ?? "")),
  );
}

/** @param {Page} page @returns {Promise<number[]>} */
export async function parameters(page) {
  await settle(page);
  return page.$$eval("input.parameter", (fields) =>
    fields.map((field) => Number(/** @type {HTMLInputElement} */ (field).value)),
  );
}

/**
 * Presses Run, and waits for the run to end.
 * @param {Page} page
 */
export async function run(page) {
  await page.click("button[name=run]");
  await settle(page);
  await page.waitForSelector("button[name=run]:not(.running)");
  await settle(page);
}

/** @param {Page} page @param {string} selector @returns {Promise<Pixel>} */
export async function middle(page, selector) {
  const box = await page.locator(selector).first().boundingBox();
  assert(box, `${selector} is not shown`);
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

/**
 * Where the still figure has the minimum.
 * @param {Page} page
 * @param {number} panel
 * @returns {Promise<Pixel>}
 */
export function star(page, panel) {
  return middle(page, `.present.panel${panel} path[fill="${STAR}"]`);
}

/** @param {Page} page @param {Pixel} from @param {Pixel} to */
export async function drag(page, from, to) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 4 });
  await page.mouse.up();
  await settle(page);
}

/**
 * Whether the script has drawn something opaque at a pixel.
 * @param {Page} page
 * @param {string} kind
 * @param {Pixel} pixel
 * @returns {Promise<boolean>}
 */
export function isInked(page, kind, pixel) {
  return page.$eval(
    `.${kind} canvas:last-child`,
    (element, { x, y }) => {
      const canvas = /** @type {HTMLCanvasElement} */ (element);
      const box = canvas.getBoundingClientRect();
      const scale = canvas.width / box.width;
      const image = canvas
        .getContext("2d")
        ?.getImageData((x - box.x) * scale, (y - box.y) * scale, 1, 1);
      return (image?.data[3] ?? 0) > 200;
    },
    pixel,
  );
}

/**
 * @param {number[]} found
 * @param {number[]} expected
 * @param {number} tolerance A share of each, or of 1.
 */
export function assertNear(found, expected, tolerance) {
  const isNear = expected.every(
    (value, index) => Math.abs(found[index] - value) <= tolerance * Math.max(Math.abs(value), 1),
  );
  assert(isNear && found.length === expected.length, `${found} is not ${expected}`);
}

/**
 * How many pixels of a panel's canvases are about this colour.
 * @param {Page} page
 * @param {string} kind
 * @param {number[]} color Red, green and blue.
 * @returns {Promise<number>}
 */
export async function pixelsOf(page, kind, color) {
  await settle(page);
  return page.$$eval(
    `.${kind} canvas`,
    (elements, wanted) => {
      let count = 0;
      for (const canvas of /** @type {HTMLCanvasElement[]} */ (elements)) {
        const data =
          canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
        for (let at = 0; at < data.length; at += 4) {
          count += Number(
            data[at + 3] > 100 && wanted.every((it, k) => Math.abs(data[at + k] - it) < 12),
          );
        }
      }
      return count;
    },
    color,
  );
}
