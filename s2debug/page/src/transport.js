// The bar at the bottom of the page, and the keys that do the same.

import { element } from "./dom.js";
import { clamp } from "./vector.js";

/** @import { Player } from "./player.js" */

export class Transport {
  #play = element("#play", HTMLButtonElement);
  #scrub = element("#scrub", HTMLInputElement);
  #speed = element("#speed", HTMLSelectElement);
  #time = element("#time", HTMLElement);

  /**
   * @param {Player} player
   * @param {() => void} fit Points the camera at what moves.
   * @param {() => void} changed
   */
  constructor(player, fit, changed) {
    this.player = player;
    this.fit = fit;
    this.#scrub.max = String(player.last);
    this.#shiftSpeed(0);
    this.#play.addEventListener("click", () => player.toggle());
    this.#scrub.addEventListener("input", () => player.show(this.#scrub.valueAsNumber));
    this.#speed.addEventListener("input", () => this.#shiftSpeed(0));
    element("#fit", HTMLButtonElement).addEventListener("click", fit);
    for (const type of ["click", "input"])
      element("footer", HTMLElement).addEventListener(type, changed);
    addEventListener("keydown", (event) => {
      const action = this.#actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
      changed();
    });
  }

  /** Shows the player's state. */
  refresh() {
    const { frame, last, playing, times } = this.player;
    const label = playing ? "Pause" : "Play";
    // Replacing the text under a pressed pointer would swallow the click in some browsers.
    if (this.#play.textContent !== label) this.#play.textContent = label;
    this.#scrub.valueAsNumber = frame;
    const end = times[last].toFixed(3);
    this.#time.textContent = `${times[frame].toFixed(3).padStart(end.length, "\u2007")} / ${end} s`;
  }

  /** @param {number} places Along the list of speeds. */
  #shiftSpeed(places) {
    const list = this.#speed;
    list.selectedIndex = clamp(list.selectedIndex + places, 0, list.length - 1);
    this.player.speed = Number(list.value);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined}
   */
  #actionFor(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return undefined;
    const { player } = this;
    const stride = event.shiftKey ? 10 : 1;
    return {
      " ": () => player.toggle(),
      arrowleft: () => player.show(player.frame - stride),
      arrowright: () => player.show(player.frame + stride),
      home: () => player.show(0),
      end: () => player.show(player.last),
      "-": () => this.#shiftSpeed(-1),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
      f: this.fit,
    }[event.key.toLowerCase()];
  }
}
