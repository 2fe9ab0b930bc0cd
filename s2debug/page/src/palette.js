// Colours, as red, green, blue and opacity in sRGB. `src/render/palette.rs` has the same.

import { ACTIVITIES, ASLEEP } from "./details.js";
import { nameOf } from "./text.js";

/** @import { Run } from "./data.js" */
/** @import { MarkKind, Scene, Shape } from "./scene.js" */

/** @type {(hex: number, opacity?: number) => number[]} */
export const colourOf = (hex, opacity = 1) =>
  [hex >> 16, (hex >> 8) & 255, hex & 255].map((channel) => channel / 255).concat(opacity);

/** @type {(colour: number[], opacity: number) => number[]} */
export const faint = (colour, opacity) => [colour[0], colour[1], colour[2], opacity];

const HUES = [0x3d7fe0, 0xf2a93b, 0x35b5a4, 0xec6a5c, 0x7fb6f0, 0x8c78dc, 0xf3d06b].map((hex) =>
  colourOf(hex),
);
/** @type {(index: number) => number[]} */
export const hue = (index) => HUES[index % HUES.length];

/** What black is lifted to, in sRGB bytes, so that its shading shows. */
const DARKEST = 60;
const GROUND_COLOUR = colourOf(0xd9dee6);
const FIXED_COLOUR = colourOf(0xb4bfce);
const ASLEEP_COLOUR = colourOf(0x7c8698);
const SENSOR_COLOUR = colourOf(0x2fd08a, 0.16);
const SURFACE_COLOUR = colourOf(0x505c70, 0.3);
export const BONE_COLOUR = colourOf(0x505c70);
export const SKY_COLOUR = colourOf(0xe6ecf3);
export const CUTAWAY_COLOUR = colourOf(0xb4bfce, 0.1);
export const AXIS_COLOURS = [0xe0342c, 0x1f9d3a, 0x2456e0].map((hex) => colourOf(hex));
export const CHOSEN_COLOUR = colourOf(0x1f2a3a);

/** @type {Record<MarkKind, number[]>} */
export const MARK_COLOURS = {
  switch: colourOf(0x8c78dc),
  transfer: colourOf(0x35b5a4),
  break: colourOf(0xe06a00),
  regroup: colourOf(0x3d7fe0),
  fault: colourOf(0xd6204b),
};

/** These keep their colours from page to page. */
const USUAL_MODELS = ["reduced", "maximal", "rigid", "particle"];
const ACTIVITY_COLOURS = [FIXED_COLOUR, ASLEEP_COLOUR, hue(1), hue(0), hue(3)];

/**
 * Each Object that can move has a hue, and its parts take turns at being paler.
 * @param {Scene} scene
 */
function ownColours(scene) {
  /** @type {Map<number | undefined, {tint: number[], parts: number}>} */
  const objects = new Map();
  const trackColours = scene.tracks.map(({ owners, fixed }) => {
    if (fixed) return FIXED_COLOUR;
    const entry = objects.get(owners[0]?.object) ?? { tint: hue(objects.size), parts: 0 };
    objects.set(owners[0]?.object, entry);
    const paleness = 0.2 * (entry.parts++ % 3);
    return entry.tint.map((channel) => channel + (1 - channel) * paleness);
  });
  return scene.shapes.map((shape) => {
    const chosen = shape.colour?.map(
      (byte) => Math.hypot(byte, DARKEST) / Math.hypot(255, DARKEST),
    );
    if (shape.style === "sensor") return chosen?.concat(SENSOR_COLOUR[3]) ?? SENSOR_COLOUR;
    if (shape.style === "surface") return SURFACE_COLOUR;
    if (chosen) return chosen.concat(1);
    const isGround = scene.geometries[shape.geometry].kind === "plane";
    return isGround ? GROUND_COLOUR : trackColours[shape.track];
  });
}

export class Painter {
  /** @param {Run} run */
  constructor(run) {
    this.run = run;
    this.own = ownColours(run.scene);
    const states = run.scene.objects.flatMap((object) => object.states);
    this.present = new Set(states.filter((it) => it.motion === "Dynamic").map((it) => it.model));
    this.models = [...new Set([...USUAL_MODELS, ...this.present])];
  }

  /**
   * @param {string} mode An option of `#colour`.
   * @param {Shape} shape
   * @param {number} index The shape's.
   */
  colour(mode, { track, style, geometry }, index) {
    const { run } = this;
    if (mode === "object" || style !== "solid") return this.own[index];
    if (run.scene.geometries[geometry].kind === "plane") return GROUND_COLOUR;
    if (mode === "system" || mode === "model") {
      const state = run.stateOf(run.objectOf(track));
      if (state?.host === undefined) return FIXED_COLOUR;
      if (mode === "system") return hue(state.host);
      return state.motion === "Dynamic" ? hue(this.models.indexOf(state.model)) : FIXED_COLOUR;
    }
    const [activity = 0, island] = run.layers.activities.at(track, run.frame);
    if (mode === "solver" || activity <= ASLEEP) return ACTIVITY_COLOURS[activity] ?? FIXED_COLOUR;
    return hue(mode === "island" ? island : 1);
  }

  /**
   * What each colour stands for.
   * @param {string} mode
   * @returns {[string, number[]][]}
   */
  legend(mode) {
    switch (mode) {
      case "system":
        return this.run.systems().map((system) => [nameOf(system, "System"), hue(system.slot)]);
      case "model":
        return this.models.flatMap((model, i) =>
          model && this.present.has(model) ? [[model, hue(i)]] : [],
        );
      case "island":
        return [["asleep", ASLEEP_COLOUR]];
      case "sleep":
      case "solver":
        return (mode === "sleep" ? [2, 1] : [3, 4, 1]).map((i) => [
          ACTIVITIES[i],
          ACTIVITY_COLOURS[i],
        ]);
      default:
        return [];
    }
  }
}
