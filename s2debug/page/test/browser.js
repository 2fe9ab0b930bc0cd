// Opens pages in headless Chromium, which CHROMIUM names, and looks at them.

import assert from "node:assert/strict";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { fixture } from "./fixtures.js";

/** @import { Page } from "playwright-core" */
/** @import { TestContext } from "node:test" */

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"],
});
after(() => browser.close());

/**
 * Opens a page, paused at its start. The test fails if it logs an error or asks for anything.
 * @param {TestContext} context
 * @param {string} name
 * @param {{prepare?: () => void, address?: string, width?: number, height?: number}} [options]
 *   `prepare` runs in the page, before its script.
 */
export async function open(
  context,
  name,
  { prepare, address = "t=0", width = 640, height = 400 } = {},
) {
  const page = await browser.newPage({ viewport: { width, height } });
  // Software rendering on a busy machine is slow.
  page.setDefaultTimeout(120_000);
  const url = pathToFileURL(fixture(name)).href;
  /** @type {string[]} */
  const faults = [];
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  if (prepare) await page.addInitScript(prepare);
  await page.goto(`${url}#${address}`);
  await page.getByText("Loading the replay").waitFor({ state: "hidden" });
  await drawn(page);
  return page;
}

/**
 * The canvas, as an RGB triple for each pixel.
 * @param {Page} page
 * @returns {Promise<number[][]>}
 */
export async function picture(page) {
  const bytes = await page.evaluate(
    () =>
      new Promise((resolve) => {
        // WebGL keeps a picture only until the end of the frame in which it is drawn.
        dispatchEvent(new Event("resize"));
        requestAnimationFrame(() => {
          const copy = new OffscreenCanvas(160, 100).getContext("2d");
          copy?.drawImage(
            /** @type {HTMLCanvasElement} */ (document.getElementById("view")),
            0,
            0,
            160,
            100,
          );
          resolve(copy?.getImageData(0, 0, 160, 100).data.join());
        });
      }),
  );
  const channels = bytes.split(",").map(Number);
  return Array.from({ length: channels.length / 4 }, (_, i) => channels.slice(4 * i, 4 * i + 3));
}

/** @type {(a: number[][], b: number[][]) => number} */
export const differingPixels = (a, b) =>
  a.filter((pixel, i) => pixel.some((channel, c) => Math.abs(channel - b[i][c]) > 30)).length;

/** @type {(pixels: number[][]) => number} */
export const colourfulPixels = (pixels) =>
  pixels.filter((pixel) => Math.max(...pixel) - Math.min(...pixel) > 60).length;

/**
 * Waits until the page shows what it has been told.
 * @param {Page} page
 */
export const drawn = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

/**
 * Clicks the picture, at shares of its width and height.
 * @param {Page} page
 * @param {number} x
 * @param {number} y
 */
export async function clickPicture(page, x, y) {
  const box = await page.locator("#view").boundingBox();
  assert.ok(box);
  await page.mouse.click(box.x + x * box.width, box.y + y * box.height);
  await drawn(page);
}

/**
 * The number that a table shows for a series.
 * @param {Page} page
 * @param {string} name
 */
export async function reading(page, name) {
  await drawn(page);
  return Number(await page.getByTitle(`Plot ${name}`, { exact: true }).textContent());
}
