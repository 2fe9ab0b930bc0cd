// Unpacks what `src/replay/page.rs` put in the page, and answers questions about one Universe's run.

import { LAYER_NAMES, patches } from "./details.js";
import { Layer } from "./layer.js";
import { Motion } from "./motion.js";
import { current, existsAt } from "./scene.js";
import { Skin } from "./skin.js";
import { nameOf } from "./text.js";
import { compose } from "./vector.js";

/** @import { Patch } from "./details.js" */
/** @import { Scene, Site } from "./scene.js" */

/** @typedef {(id: string) => string | null | undefined} Source Gives the text of an element. */
/** @typedef {{title: string, notice: string, universes: string[]}} Contents */
/** @typedef {Record<(typeof LAYER_NAMES)[number], Layer>} Layers */

/**
 * @param {Source} source
 * @param {string} id
 */
async function unpack(source, id) {
  const base64 = source(id);
  if (!base64) return base64 === "" ? new Uint8Array(0) : null;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** @type {(source: Source, id: string) => Promise<Uint8Array>} */
const unpackNeeded = async (source, id) => {
  const bytes = await unpack(source, id).catch(() => null);
  if (!bytes) throw new Error(`The page is damaged: its ${id} can't be read.`);
  return bytes;
};

/** @type {(source: Source, id: string) => Promise<any>} */
const unpackJson = async (source, id) =>
  JSON.parse(new TextDecoder().decode(await unpackNeeded(source, id)));

/** @type {(source: Source) => Promise<Contents>} */
export const loadContents = (source) => unpackJson(source, "contents");

/**
 * @param {Source} source
 * @param {number} universe
 */
export async function loadRun(source, universe) {
  /** @type {Scene} */
  const scene = await unpackJson(source, `scene-${universe}`);
  const motion = new Motion(scene, await unpackNeeded(source, `motion-${universe}`));
  /** @type {Map<number, Skin>} */
  const skins = new Map();
  for (const [index, geometry] of scene.geometries.entries()) {
    if (geometry.kind !== "skin") continue;
    skins.set(index, new Skin(geometry, await unpackNeeded(source, `skin-${index}-${universe}`)));
  }
  const layers = /** @type {Layers} */ ({});
  for (const name of LAYER_NAMES)
    layers[name] = new Layer(await unpack(source, `${name}-${universe}`));
  return new Run(scene, motion, skins, layers);
}

/** Unless told a frame, its methods speak of the motion's. */
export class Run {
  /** @type {{frame: number, patches: Patch[]} | null} */
  #contacts = null;

  /**
   * @param {Scene} scene
   * @param {Motion} motion
   * @param {Map<number, Skin>} skins By geometry.
   * @param {Layers} layers
   */
  constructor(scene, motion, skins, layers) {
    this.scene = scene;
    this.motion = motion;
    this.skins = skins;
    this.layers = layers;
    /** @type {number[][]} For each Object, the tracks that it ever has. */
    this.members = scene.objects.map(() => []);
    scene.tracks.forEach(({ owners }, track) => {
      for (const object of new Set(owners.map((owner) => owner.object)))
        this.members[object].push(track);
    });
  }

  get frame() {
    return this.motion.frame;
  }

  /** @param {number | undefined} track */
  objectOf(track) {
    return track === undefined
      ? undefined
      : current(this.scene.tracks[track].owners, this.frame)?.object;
  }

  /** @param {number} object */
  tracksOf(object) {
    return this.members[object].filter((track) => this.objectOf(track) === object);
  }

  /** @param {number | undefined} object */
  stateOf(object, frame = this.frame) {
    return object === undefined ? undefined : current(this.scene.objects[object].states, frame);
  }

  /** @param {number} object */
  objectName(object) {
    return nameOf(this.scene.objects[object], "Object");
  }

  /**
   * With its Object's name, and its own if it has siblings.
   * @param {number | undefined} track
   */
  trackName(track) {
    const object = this.objectOf(track);
    if (track === undefined || object === undefined) return "the world";
    const own = this.members[object].length > 1 ? `.${this.scene.tracks[track].name}` : "";
    return this.objectName(object) + own;
  }

  systems() {
    return this.scene.systems.filter((system) => existsAt(system, this.frame));
  }

  /** @param {number | undefined} slot */
  systemName(slot) {
    const system = this.systems().find((it) => it.slot === slot);
    return system ? nameOf(system, "System") : "none";
  }

  links() {
    return this.scene.links.filter((link) => existsAt(link, this.frame));
  }

  /** @param {Site} site */
  sitePose({ track, pose }) {
    return track === undefined ? pose : compose(this.motion.pose(track), pose);
  }

  /** Every contact, once. */
  contacts(frame = this.frame) {
    const layer = this.layers.contacts;
    const kept = frame - (frame % layer.stride);
    if (this.#contacts?.frame !== kept) {
      const all = this.scene.tracks.flatMap((_, track) => patches(track, layer.at(track, kept)));
      this.#contacts = { frame: kept, patches: all };
    }
    return this.#contacts.patches;
  }
}
