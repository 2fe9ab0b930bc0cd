// Holds the page's decoders to the engine's own numbers.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadRun } from "../src/data.js";
import { vectorAt } from "../src/details.js";
import { add, magnitude, rotate, subtract, toWorld } from "../src/vector.js";
import { fixture } from "./fixtures.js";

/** @param {string} name */
function load(name) {
  const html = readFileSync(fixture(name), "utf8");
  return loadRun((id) => new RegExp(`<script id="${id}"[^>]*>([^<]*)`).exec(html)?.[1], 0);
}

const run = await load("far.html");
const { scene, motion, layers } = run;
const rows = readFileSync(fixture("far.csv"), "utf8").trim().split("\n").slice(1);

/**
 * @param {string} object
 * @param {string} part
 */
const trackOf = (object, part) =>
  scene.tracks.findIndex(
    ({ name, owners }) => name === part && scene.objects[owners[0].object].name === object,
  );

/** @param {string} row */
function checkRow(row) {
  const [time, object, part, ...cells] = row.split(",");
  const [track, numbers] = [trackOf(object, part), cells.map(Number)];
  motion.seek(scene.times.indexOf(Number(time)));
  const pose = motion.pose(track);
  // Half of the coarsest quantum, 2⁻¹³ m, on each of three axes; for a rider, a
  // thousandth of its radius.
  assert.ok(magnitude(subtract(pose.position, numbers)) < (part === "head" ? 4.3e-4 : 1.1e-4), row);
  for (const axis of [
    [1, 0, 0],
    [0, 1, 0],
  ]) {
    assert.ok(
      magnitude(subtract(rotate(pose.rotation, axis), rotate(numbers.slice(3, 7), axis))) < 5e-4,
      row,
    );
  }
  for (const first of [0, 3]) {
    const [found, velocity] = [
      vectorAt(layers.velocities.at(track, motion.frame), first),
      numbers.slice(7 + first),
    ];
    assert.ok(
      magnitude(subtract(found, velocity)) < 2e-3 * Math.max(magnitude(velocity), 0.1),
      row,
    );
  }
}

test("every pose and velocity is right, 10,000 km from the origin", () => {
  assert.ok(rows.length > 2000 && scene.tracks[trackOf("flail", "head")].rides?.[0].until === 151);
  for (const row of rows) checkRow(row);
});

test("seeking in any order gives the same poses", () => {
  assert.ok(motion.checkpoints.length > 2);
  for (let i = 0; i < 500; i++) checkRow(rows[(i * 7919) % rows.length]);
});

test("the contacts of a cube at rest bear its weight, at its lower corners", () => {
  const cube = trackOf("</script><b>x", "root");
  motion.seek(scene.times.length - 1);
  const [contact, ...others] = run.contacts().filter((patch) => patch.track === cube);
  const weight = 9.81 * layers.masses.at(cube, motion.frame)[0];
  assert.ok(
    others.length === 0 && magnitude(subtract(contact.force, [0, weight, 0])) < 0.02 * weight,
  );
  assert.equal(contact.points.length, 4);
  for (const { place } of contact.points)
    assert.ok(place.every((at) => Math.abs(Math.abs(at) - 0.3) < 0.01));
});

test("every vertex of a cloth is right, in whatever order the frames are asked for", async () => {
  const cloth = await load("cloth.html");
  /** @type {number[][][]} */
  const frames = JSON.parse(readFileSync(fixture("cloth.json"), "utf8"));
  const [[shape], [skin]] = [cloth.scene.shapes, cloth.skins.values()];
  for (let i = 0; i < 200; i++) {
    const frame = (i * 37) % frames.length;
    for (const stream of [cloth.motion, skin]) stream.seek(frame + 1);
    const [pose, offsets] = [cloth.motion.shapePose(shape), [...skin.offsets()]];
    frames[frame].forEach((expected, vertex) => {
      const found = toWorld(pose, add(skin.geometry.origin, offsets.slice(3 * vertex)));
      // A hundredth of an edge.
      assert.ok(magnitude(subtract(found, expected)) < 1.25e-3, `${vertex} in ${frame}`);
    });
  }
  assert.ok(skin.checkpoints.length > 2 && frames[30][80][1] < 1.5);
});
