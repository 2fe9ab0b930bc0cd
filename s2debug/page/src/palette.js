// Colours, as red, green, blue and opacity in sRGB.

/** @import { Scene, Shape } from "./scene.js" */

/** @type {(hex: number, opacity?: number) => number[]} */
const colourOf = (hex, opacity = 1) =>
  [hex >> 16, (hex >> 8) & 255, hex & 255].map((channel) => channel / 255).concat(opacity);

const OBJECT_COLOURS = [0x3d7fe0, 0xf2a93b, 0x35b5a4, 0xec6a5c, 0x7fb6f0, 0x8c78dc, 0xf3d06b].map(
  (hex) => colourOf(hex),
);
/** What black is lifted to, in sRGB bytes, so that its shading shows. */
const DARKEST = 60;
const GROUND_COLOUR = colourOf(0xd9dee6);
const FIXED_COLOUR = colourOf(0xb4bfce);
const SENSOR_COLOUR = colourOf(0x2fd08a, 0.16);
const SURFACE_COLOUR = colourOf(0x505c70, 0.3);
export const BONE_COLOUR = colourOf(0x505c70);
export const SKY_COLOUR = colourOf(0xe6ecf3);
export const CUTAWAY_COLOUR = colourOf(0xb4bfce, 0.1);

/**
 * Each Object that can move has a hue, and its parts take turns at being paler.
 * @param {Scene} scene
 * @returns {(shape: Shape) => number[]}
 */
export function painter(scene) {
  /** @type {Map<number | undefined, {hue: number[], parts: number}>} */
  const objects = new Map();
  const trackColours = scene.tracks.map(({ object, fixed }) => {
    if (fixed) return FIXED_COLOUR;
    const hue = OBJECT_COLOURS[objects.size % OBJECT_COLOURS.length];
    const entry = objects.get(object) ?? { hue, parts: 0 };
    objects.set(object, entry);
    const paleness = 0.2 * (entry.parts++ % 3);
    return entry.hue.map((channel) => channel + (1 - channel) * paleness);
  });
  return (shape) => {
    const chosen = shape.colour?.map(
      (byte) => Math.hypot(byte, DARKEST) / Math.hypot(255, DARKEST),
    );
    if (shape.style === "sensor") return chosen?.concat(SENSOR_COLOUR[3]) ?? SENSOR_COLOUR;
    if (shape.style === "surface") return SURFACE_COLOUR;
    if (chosen) return chosen.concat(1);
    const isGround = scene.geometries[shape.geometry].kind === "plane";
    return isGround ? GROUND_COLOUR : trackColours[shape.track];
  };
}
