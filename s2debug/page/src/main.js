// Wires the page together, and draws only when something has changed.

import { Camera } from "./camera.js";
import { element, showMessage } from "./dom.js";
import { currentBounds, openingBounds } from "./framing.js";
import { bindGestures } from "./gestures.js";
import { Motion } from "./motion.js";
import { showOutline } from "./outline.js";
import { Player } from "./player.js";
import { Renderer } from "./renderer.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";
import { add, subtract } from "./vector.js";

/** @import { Bounds } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

/** In seconds. A tab that comes back from the background goes on from where it was. */
const LONGEST_TICK = 0.25;
/** How much of its surroundings a followed Object opens with, in its own sizes. */
const SURROUNDINGS = 3;

class Viewer {
  #canvas = element("#view", HTMLCanvasElement);
  #renderer = new Renderer(this.#canvas);
  #isScheduled = false;
  /** @type {number | null} When the last picture was drawn, in milliseconds, while playing. */
  #lastTick = null;
  /** @type {{track: number, position: number[]} | null} What the camera moves with. */
  #followed = null;

  /**
   * @param {Scene} scene
   * @param {Motion} motion
   */
  constructor(scene, motion) {
    const changed = () => this.#schedule();
    this.stage = new Stage(scene, motion);
    this.camera = new Camera(scene.up);
    this.player = new Player(scene.times);
    this.transport = new Transport(
      this.player,
      () => this.#fit(currentBounds(this.stage)),
      changed,
    );
    showOutline(scene, (object) => this.#follow(scene.tracks.findIndex((track) => track.object === object)));
    bindGestures(this.#canvas, this.camera, changed);
    addEventListener("resize", changed);
    this.#surviveContextLoss();
    this.#fit(openingBounds(this.stage));
    if (scene.followed !== undefined) {
      motion.seek(scene.shapes.find((shape) => shape.track === scene.followed)?.from ?? 0);
      if (this.#follow(scene.followed)) this.camera.zoom(SURROUNDINGS);
    }

    const time = Number.parseFloat(new URLSearchParams(location.hash.slice(1)).get("t") ?? "");
    if (!Number.isNaN(time)) this.player.showTime(time);
    else if (!matchMedia("(prefers-reduced-motion)").matches) this.player.toggle();
  }

  #surviveContextLoss() {
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.#renderer = new Renderer(this.#canvas);
      this.#schedule();
    });
  }

  /** @param {Bounds | null} bounds */
  #fit(bounds) {
    this.#followed = null;
    if (bounds) this.camera.fit(bounds, this.#canvas.clientWidth / this.#canvas.clientHeight || 1);
    this.#schedule();
  }

  /**
   * Fits the view to a track's Object and moves with the track, if there is anything to see.
   * @param {number} track
   */
  #follow(track) {
    const { scene, motion } = this.stage;
    const bounds = currentBounds(this.stage, scene.tracks[track].object);
    this.#fit(bounds);
    if (bounds) this.#followed = { track, position: motion.pose(track).position };
    return bounds !== null;
  }

  #keepUp() {
    if (!this.#followed) return;
    const { position } = this.stage.motion.pose(this.#followed.track);
    this.camera.target = add(this.camera.target, subtract(position, this.#followed.position));
    this.#followed.position = position;
  }

  #schedule() {
    if (!this.#isScheduled) requestAnimationFrame((now) => this.#tick(now));
    this.#isScheduled = true;
  }

  /** @param {number} now */
  #tick(now) {
    const { camera, player, stage } = this;
    this.#isScheduled = false;
    player.advance(Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_TICK));
    this.#lastTick = player.playing ? now : null;
    stage.motion.seek(player.frame);
    this.#keepUp();
    stage.arrange(camera);
    this.#renderer.draw(stage, camera);
    this.transport.refresh();
    if (player.playing) this.#schedule();
  }
}

try {
  /** @type {Scene} */
  const scene = JSON.parse(element("#scene", HTMLScriptElement).text);
  if (scene.times.length === 0) throw new Error("This replay has no frames.");
  new Viewer(scene, new Motion(scene, element("#motion", HTMLScriptElement).text));
  showMessage(null);
} catch (error) {
  showMessage(error instanceof Error ? error.message : String(error));
}
