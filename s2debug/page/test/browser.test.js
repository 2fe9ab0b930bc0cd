// Uses the page in headless Chromium, which CHROMIUM names.

import assert from "node:assert/strict";
import { after, test } from "node:test";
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
 * @param {() => void} [prepare] Runs in the page, before its script.
 */
async function open(context, name, prepare) {
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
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
  await page.goto(`${url}#t=0`);
  return page;
}

/**
 * The canvas, as an RGB triple for each pixel.
 * @param {Page} page
 * @returns {Promise<number[][]>}
 */
async function picture(page) {
  const bytes = await page.evaluate(
    () =>
      new Promise((resolve) => {
        // WebGL keeps a picture only until the end of the frame in which it is drawn.
        dispatchEvent(new Event("resize"));
        requestAnimationFrame(() => {
          const copy = new OffscreenCanvas(160, 100).getContext("2d");
          copy?.drawImage(document.getElementsByTagName("canvas")[0], 0, 0, 160, 100);
          resolve(copy?.getImageData(0, 0, 160, 100).data.join());
        });
      }),
  );
  const channels = bytes.split(",").map(Number);
  return Array.from({ length: channels.length / 4 }, (_, i) => channels.slice(4 * i, 4 * i + 3));
}

/** @type {(a: number[][], b: number[][]) => number} */
const differingPixels = (a, b) =>
  a.filter((pixel, i) => pixel.some((channel, c) => Math.abs(channel - b[i][c]) > 30)).length;

/** @type {(pixels: number[][]) => number} */
const colourfulPixels = (pixels) =>
  pixels.filter((pixel) => Math.max(...pixel) - Math.min(...pixel) > 60).length;

/** @type {(pixels: number[][]) => boolean} */
const showsVisitor = (pixels) => pixels.some(([r, g, b]) => r > 120 && g < 50 && b > 120);

test("it draws, and scrubs through things that come and go", async (context) => {
  const page = await open(context, "near.html");
  const first = await picture(page);
  assert.ok(colourfulPixels(first) > 100);
  assert.ok(!showsVisitor(first));

  await page.fill("#scrub", "90");
  assert.ok(showsVisitor(await picture(page)));
  assert.equal(await page.textContent("#time"), "1.500 / 3.000 s");

  await page.keyboard.press("End");
  const last = await picture(page);
  assert.ok(!showsVisitor(last) && differingPixels(first, last) > 100);

  await page.keyboard.press("Home");
  assert.equal(differingPixels(first, await picture(page)), 0);
});

test("it plays to the end, and the camera orbits and zooms", async (context) => {
  const page = await open(context, "near.html");
  await page.selectOption("#speed", "16");
  await page.click("#play");
  await page.getByText("3.000 / 3.000 s").waitFor();

  const before = await picture(page);
  await page.mouse.move(400, 200);
  await page.mouse.down();
  await page.mouse.move(500, 220);
  await page.mouse.up();
  const orbited = await picture(page);
  assert.ok(differingPixels(before, orbited) > 100);

  await page.mouse.wheel(0, 1000);
  await picture(page);
  assert.ok(colourfulPixels(await picture(page)) < colourfulPixels(orbited) / 2);
});

test("a pinch zooms", async (context) => {
  const page = await open(context, "near.html");
  const before = colourfulPixels(await picture(page));
  const session = await page.context().newCDPSession(page);
  /** @type {(spread: number) => {x: number, y: number}[]} */
  const fingers = (spread) => [-spread, spread].map((x) => ({ x: 320 + x, y: 200 }));
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: fingers(120) });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: fingers(40) });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  const zoomedOut = colourfulPixels(await picture(page));
  assert.ok(zoomedOut > 0 && zoomedOut < before / 2);
});

test("far from the origin, a shape looks as it does near it", async (context) => {
  const pictures = [];
  for (const name of ["near.html", "far.html"]) {
    const page = await open(context, name);
    await page.click("#fit");
    pictures.push(await picture(page));
  }
  assert.ok(differingPixels(pictures[0], pictures[1]) < 5);
});

test("the view follows an Object that is chosen, until it is fitted again", async (context) => {
  const page = await open(context, "near.html");
  await page.fill("#scrub", "60");
  await picture(page);
  await page.click("#census");
  await page.getByRole("button", { name: "visitor" }).click();
  // By then it has fallen by three times its radius.
  await page.fill("#scrub", "93");
  const middle = 160 * 50 + 80;
  assert.ok(showsVisitor([(await picture(page))[middle]]));

  await page.fill("#scrub", "60");
  await picture(page);
  await page.click("#fit");
  const visitor = async () => (await picture(page)).findIndex((pixel) => showsVisitor([pixel]));
  const before = await visitor();
  await page.fill("#scrub", "93");
  assert.ok((await visitor()) > before + 3 * 160);
});

test("names stay text", async (context) => {
  const page = await open(context, "near.html");
  assert.equal(await page.textContent("#title"), "</script><b>x");
  assert.ok((await page.locator("#objects button").allTextContents()).includes("</script><b>x"));
  assert.equal(await page.locator("b").count(), 0);
});

test("without WebGL2 it says so", async (context) => {
  const page = await open(context, "near.html", () => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  assert.match(await page.innerText("#message"), /needs WebGL2/);
  assert.ok(await page.isHidden("footer"));
});
