// Uses the page as a person would.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  clickPicture,
  colourfulPixels,
  differingPixels,
  drawn,
  open,
  picture,
  reading,
} from "./browser.js";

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
  await page.getByRole("button", { name: "Objects" }).click();
  await page.getByRole("button", { name: "visitor" }).click();
  await page.click("#follow");
  // By then it has fallen by three times its radius.
  await page.fill("#scrub", "93");
  // Its axes are drawn in the very middle.
  const middle = 160 * 50 + 80;
  assert.ok(showsVisitor((await picture(page)).slice(middle - 5, middle + 5)));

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
  await page.getByRole("button", { name: "Objects" }).click();
  await page.locator("#objects").getByText("</script><b>x", { exact: true }).click();
  await page.getByTitle("Plot </script><b>x position.y").click();
  assert.equal(await page.textContent("#chosen"), "</script><b>x");
  assert.equal(await page.textContent("figcaption span"), "</script><b>x position.y");
  assert.equal(await page.locator("b").count(), 0);
});

test("without WebGL2 it says so", async (context) => {
  const page = await open(context, "near.html", {
    prepare: () => void (HTMLCanvasElement.prototype.getContext = () => null),
  });
  assert.match(await page.innerText("#message"), /needs WebGL2/);
  assert.ok(await page.isHidden("footer"));
});

test("each Universe has its own frames, and what is chosen carries over", async (context) => {
  const page = await open(context, "both.html", { address: "t=0.5&object=ball" });
  assert.deepEqual(await page.locator("#universe option").allTextContents(), [
    "</script><b>x",
    "Moon",
  ]);
  assert.ok(Math.abs((await reading(page, "ball velocity.y")) + 0.5 * 9.81) < 0.01);
  await page.selectOption("#universe", "Moon");
  await page
    .getByTitle("Plot ball velocity.y")
    .filter({ hasText: /^-0.8[01]/ })
    .waitFor();
  assert.equal(await page.textContent("#time"), "0.500 / 0.500 s");

  await page.getByRole("button", { name: "Plots" }).click();
  await page.getByRole("row", { name: "</script><b>x </script><b>x" }).waitFor();
  assert.equal(await page.locator("b").count(), 0);
});

test("a type of the application's own is drawn, listed and plotted", async (context) => {
  const page = await open(context, "lander.html", {
    address: "t=1.5&tab=view&object=lander&follow",
  });
  const flame = async () =>
    (await picture(page)).filter(([r, g, b]) => r > 180 && g < 120 && b < 30).length;
  assert.ok((await flame()) > 10);
  await page.getByLabel("lander/thruster").uncheck();
  assert.equal(await flame(), 0);

  await page.getByRole("button", { name: "Plots" }).click();
  await page.getByRole("row", { name: "lander/thruster.state burning" }).waitFor();
  await page.getByTitle("Plot lander/height").click();
  // Pressing a chart scrubs.
  await page.locator("figure canvas").click({ position: { x: 0, y: 20 } });
  await page.locator("figure").getByText("7.5", { exact: true }).waitFor();
});

test("every overlay adds to the picture", async (context) => {
  const page = await open(context, "near.html", { address: "t=0.8&tab=view", width: 800 });
  await page.fill("#glyphs", "2");
  const plain = await picture(page);
  for (const box of await page.locator("#overlays label", { hasNotText: "Regions" }).all()) {
    await box.check();
    assert.ok(differingPixels(plain, await picture(page)) > 0, await box.innerText());
    await box.uncheck();
  }
  assert.equal(differingPixels(plain, await picture(page)), 0);
});

/**
 * A place well inside something that has the blue of the reduced Model, as shares of the picture.
 * @param {import("playwright-core").Page} page
 * @returns {Promise<[number, number]>}
 */
async function placeOfReduced(page) {
  const isBlue = (await picture(page)).map(
    ([red, green, blue]) => blue > Math.max(red, green) + 40,
  );
  const index = isBlue.findIndex((_, i) => [0, -1, 1, -160, 160].every((step) => isBlue[i + step]));
  assert.ok(index >= 0);
  return [((index % 160) + 0.5) / 160, (Math.floor(index / 160) + 0.5) / 100];
}

for (const { scene, name, model, system } of [
  { scene: "car", name: "car", model: /reduced, \d+ DOF/, system: /System #0/ },
  { scene: "workcell", name: "arm", model: /reduced, 6 DOF/, system: /arm/ },
]) {
  test(`${scene}: it plays, scrubs, and picks the ${name} from the picture`, async (context) => {
    const page = await open(context, `${scene}.html`, { width: 900, height: 560 });
    const first = await picture(page);
    assert.ok(colourfulPixels(first) > 100);
    await page.click("#play");
    await page.locator("#step", { hasText: /\d\d/ }).waitFor();
    await page.fill("#scrub", "120");
    assert.ok(differingPixels(first, await picture(page)) > 50);
    assert.match((await page.textContent("#time")) ?? "", /2.000 \//);

    // What is picked must be what is seen, so it is found by its colour.
    await page.getByRole("button", { name: "View" }).click();
    await page.selectOption("#colour", "model");
    await page.getByRole("button", { name: "Objects" }).click();
    await clickPicture(page, ...(await placeOfReduced(page)));
    assert.equal(await page.textContent("#chosen"), name);
    assert.match(await page.getByRole("row", { name: /^Model/ }).innerText(), model);
    assert.match(await page.getByRole("row", { name: /^System/ }).innerText(), system);
    assert.equal(await page.locator("figure").count(), 2);

    await page.getByRole("button", { name: "Step" }).click();
    await page
      .locator("#graph g", { hasText: /collide[\d.]+ [µm]s/ })
      .first()
      .waitFor();
  });
}

test("car: switches are on the timeline, and the wheels turn as the car goes", async (context) => {
  const page = await open(context, "car.html", { address: "t=3.1&object=car" });
  const speed = Math.hypot(
    ...(await Promise.all([..."xz"].map((axis) => reading(page, `car.chassis velocity.${axis}`)))),
  );
  const rolling = 0.3 * Math.abs(await reading(page, "car.rl spin rate"));
  assert.ok(speed > 1 && Math.abs(rolling / speed - 1) < 0.15, `${rolling} against ${speed}`);

  const model = () => page.getByRole("row", { name: /^Model/ }).innerText();
  const before = await model();
  await page.keyboard.press("]");
  await drawn(page);
  assert.notEqual(await model(), before);
  await page.getByRole("button", { name: "Events" }).click();
  assert.match(
    await page.locator("#events [aria-pressed=true]").innerText(),
    /car: \w+ → \w+ \(call/,
  );
  assert.ok(await page.isVisible("#marks"));
});

test("in a narrow window, all of it stays in sight", async (context) => {
  const page = await open(context, "car.html", {
    address: "t=1&object=car",
    width: 360,
    height: 640,
  });
  for (const selector of ["#view", "#follow", "#scrub", "#fit", "nav"]) {
    const box = await page.locator(selector).boundingBox();
    assert.ok(box && box.x >= 0 && box.x + box.width <= 360 && box.y + box.height <= 640, selector);
  }
  assert.ok(colourfulPixels(await picture(page)) > 100);
});

test("a cloth moves, and can be seen and picked from both sides", async (context) => {
  const page = await open(context, "cloth.html", { address: "t=0.1" });
  const flat = await picture(page);
  await page.fill("#scrub", "30");
  assert.ok(differingPixels(flat, await picture(page)) > 100);
  for (let side = 0; side < 2; side++) {
    await page.click("#fit");
    assert.ok(colourfulPixels(await picture(page)) > 500);
    await clickPicture(page, 0.5, 0.5);
    assert.equal(await page.innerText("#chosen"), "curtain");
    await page.click("#unpick");
    // Half a turn.
    const box = (await page.locator("#view").boundingBox()) ?? { width: 0, height: 0 };
    await page.mouse.move(10, 150);
    await page.mouse.down();
    await page.mouse.move(10 + (Math.PI / 4) * Math.min(box.width, box.height), 150);
    await page.mouse.up();
  }
});
