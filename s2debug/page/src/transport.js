// The bar at the bottom of the page, and the keys.

import { element, setText } from "./dom.js";
import { clamp } from "./vector.js";

/** @import { Viewer } from "./viewer.js" */

export class Transport {
  #play = element("#play", HTMLButtonElement);
  #scrub = element("#scrub", HTMLInputElement);
  #speed = element("#speed", HTMLSelectElement);

  /** @param {Viewer} viewer */
  constructor(viewer) {
    const { player } = viewer;
    this.viewer = viewer;
    this.#scrub.max = String(player.last);
    this.#shiftSpeed(0);
    this.#play.onclick = () => player.toggle();
    this.#scrub.oninput = () => player.show(this.#scrub.valueAsNumber);
    this.#speed.oninput = () => this.#shiftSpeed(0);
    element("#fit", HTMLButtonElement).onclick = () => viewer.fit();
    const footer = element("footer", HTMLElement);
    footer.onclick = footer.oninput = () => viewer.changed();
    window.onkeydown = (event) => {
      const action = this.#actionFor(event);
      if (!action) return;
      event.preventDefault();
      action();
      viewer.changed();
    };
  }

  /** Shows the player's state. */
  refresh() {
    const { frame, last, playing, times } = this.viewer.player;
    const { steps } = this.viewer.run.scene;
    /** @type {(text: string, longest: string) => string} */
    const padded = (text, longest) => text.padStart(longest.length, "\u2007");
    setText(this.#play, playing ? "Pause" : "Play");
    this.#scrub.valueAsNumber = frame;
    const end = times[last].toFixed(3);
    setText(element("#time", HTMLElement), `${padded(times[frame].toFixed(3), end)} / ${end} s`);
    setText(
      element("#step", HTMLElement),
      `step ${padded(String(steps[frame]), String(steps[last]))}`,
    );
  }

  /** @param {number} places Along the list of speeds. */
  #shiftSpeed(places) {
    const list = this.#speed;
    list.selectedIndex = clamp(list.selectedIndex + places, 0, list.length - 1);
    this.viewer.player.speed = Number(list.value);
  }

  /**
   * @param {KeyboardEvent} event
   * @returns {(() => void) | undefined}
   */
  #actionFor(event) {
    const { target } = event;
    const isTyping = target instanceof HTMLInputElement && target.type === "search";
    // Whoever came to a control by the keyboard works it with the space bar.
    const isPressing =
      event.key === " " && target instanceof Element && target.matches("aside *, nav *, #plots *");
    if (event.ctrlKey || event.metaKey || event.altKey || isTyping || isPressing) return undefined;
    const { viewer } = this;
    const { player } = viewer;
    const stride = event.shiftKey ? 10 : 1;
    return {
      " ": () => player.toggle(),
      arrowleft: () => player.show(player.frame - stride),
      arrowright: () => player.show(player.frame + stride),
      home: () => player.show(0),
      end: () => player.show(player.last),
      "[": () => viewer.events.jump(-1),
      "]": () => viewer.events.jump(1),
      "-": () => this.#shiftSpeed(-1),
      "+": () => this.#shiftSpeed(1),
      "=": () => this.#shiftSpeed(1),
      escape: () => viewer.choose(null),
      f: () => viewer.fit(),
      g: () => viewer.toggleFollowing(),
    }[event.key.toLowerCase()];
  }
}
