// Holds the page's decoder to the CSV of the same run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Motion } from "../src/motion.js";
import { magnitude, rotate, subtract } from "../src/vector.js";
import { fixture } from "./fixtures.js";

/** @import { Scene } from "../src/scene.js" */

const html = readFileSync(fixture("far.html"), "utf8");
/** @type {(id: string) => string} */
const embedded = (id) => new RegExp(`<script id="${id}"[^>]*>([^<]*)`).exec(html)?.[1] ?? "";
/** @type {Scene} */
const scene = JSON.parse(embedded("scene"));
const rows = readFileSync(fixture("far.csv"), "utf8").trim().split("\n").slice(1);

/**
 * @param {Motion} motion
 * @param {string} row
 */
function checkRow(motion, row) {
  const [time, object, part, ...numbers] = row.split(",");
  const [position, rotation] = [numbers.slice(0, 3).map(Number), numbers.slice(3, 7).map(Number)];
  const root = scene.tracks.findIndex((track) => scene.objects[track.object] === object);
  motion.seek(scene.times.indexOf(Number(time)));
  const pose = motion.pose(part === "shapeless" ? root + 1 : root);
  // Half of the coarsest quantum, 2⁻¹³ m, on each of three axes.
  assert.ok(magnitude(subtract(pose.position, position)) < 1.1e-4, row);
  for (const axis of [
    [1, 0, 0],
    [0, 1, 0],
  ]) {
    assert.ok(magnitude(subtract(rotate(pose.rotation, axis), rotate(rotation, axis))) < 5e-4, row);
  }
}

test("every pose is right, 10,000 km from the origin", () => {
  const motion = new Motion(scene, embedded("motion"));
  assert.ok(rows.length > 2000);
  for (const row of rows) checkRow(motion, row);
});

test("seeking in any order gives the same poses", () => {
  const motion = new Motion(scene, embedded("motion"));
  assert.ok(motion.checkpoints.length > 2);
  for (let i = 0; i < 500; i++) checkRow(motion, rows[(i * 7919) % rows.length]);
});
