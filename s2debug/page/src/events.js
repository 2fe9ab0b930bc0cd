// Switches, transfers, breaks and faults: as marks on the timeline, and as a list.

import { checkbox, cssColour, element, freshContext, make, setText, swatch } from "./dom.js";
import { MARK_COLOURS } from "./palette.js";
import { counted } from "./text.js";
import { clamp } from "./vector.js";

/** @import { Mark } from "./scene.js" */
/** @import { Viewer } from "./viewer.js" */

/** The list shows pages of so many, and turns them as the run plays. */
const EVENTS_IN_PAGE = 100;

export class Events {
  #strip = element("#marks", HTMLCanvasElement);
  /** @type {Set<string>} */
  #hiddenKinds = new Set();
  /** @type {Mark[]} Of the kinds that are on, and of the chosen Object if there is one. */
  #marks = [];
  #filtered = "";
  #drawn = "";
  #listed = "";
  #reached = -1;
  /** @type {[Mark, HTMLElement][]} */
  #buttons = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    const { marks } = viewer.run.scene;
    const kinds = Object.entries(MARK_COLOURS).filter(([kind]) =>
      marks.some((mark) => mark.kind === kind),
    );
    const boxes = kinds.map(([kind, colour]) => {
      /** @param {boolean} isOn */
      const toggle = (isOn) => {
        this.#hiddenKinds[isOn ? "delete" : "add"](kind);
        viewer.changed();
      };
      return checkbox(true, toggle, swatch(colour), kind);
    });
    element("#kinds", HTMLElement).replaceChildren(...boxes);
    this.#strip.hidden = marks.length === 0;
    this.#strip.onpointermove = (event) =>
      (this.#strip.title = this.#describe(this.#nearest(event)));
    this.#strip.onclick = (event) =>
      viewer.show(this.#nearest(event)?.frame ?? viewer.player.frame);
  }

  /** @param {number} direction */
  jump(direction) {
    const { frame } = this.viewer.player;
    const mark =
      direction > 0
        ? this.#marks.find((it) => it.frame > frame)
        : this.#marks.findLast((it) => it.frame < frame);
    if (mark) this.viewer.show(mark.frame);
  }

  refreshTimeline() {
    const { run, chosen, player } = this.viewer;
    const filter = [chosen?.object, ...this.#hiddenKinds].join();
    if (this.#filtered !== (this.#filtered = `${filter};`)) {
      /** @type {(mark: Mark) => boolean} */
      const isWanted = ({ kind, object }) =>
        !this.#hiddenKinds.has(kind) && (!chosen || object === chosen.object);
      this.#marks = run.scene.marks.filter(isWanted);
    }
    const [width, height] = [this.#strip.clientWidth, this.#strip.clientHeight];
    if (this.#drawn === (this.#drawn = this.#filtered + width)) return;
    const context = freshContext(this.#strip);
    // The rarer and graver kinds go on top.
    for (const [kind, colour] of Object.entries(MARK_COLOURS)) {
      if (!context) return;
      context.fillStyle = cssColour(colour);
      for (const { frame } of this.#marks.filter((mark) => mark.kind === kind)) {
        context.fillRect(
          clamp((width * frame) / Math.max(player.last, 1) - 1, 0, width - 2),
          1,
          2,
          height,
        );
      }
    }
  }

  refresh() {
    const { run, chosen, player } = this.viewer;
    const reached = this.#marks.findLastIndex((mark) => mark.frame <= player.frame);
    const first = EVENTS_IN_PAGE * Math.floor(Math.max(reached, 0) / EVENTS_IN_PAGE);
    if (this.#listed !== (this.#listed = this.#filtered + first)) {
      const page = this.#marks.slice(first, first + EVENTS_IN_PAGE);
      const range =
        page.length < this.#marks.length ? `${first + 1} to ${first + page.length} of ` : "";
      const whose = chosen ? ` of ${run.objectName(chosen.object)}` : "";
      setText(element("#scope", HTMLElement), range + counted(this.#marks.length, "event") + whose);
      this.#buttons = page.map((mark) => [mark, this.#button(mark)]);
      element("#events", HTMLElement).replaceChildren(
        ...this.#buttons.map(([, button]) => make("li", button)),
      );
    }
    for (const [mark, button] of this.#buttons)
      button.ariaPressed = String(mark.frame === player.frame);
    if (this.#reached !== (this.#reached = reached))
      this.#buttons[reached - first]?.[1].scrollIntoView({ block: "nearest" });
  }

  /** @param {Mark} mark */
  #button(mark) {
    const { viewer } = this;
    const time = make("small", `${viewer.run.scene.times[mark.frame].toFixed(3)} s`);
    const button = make("button", time, swatch(MARK_COLOURS[mark.kind]), this.#describe(mark));
    button.onclick = () => {
      viewer.show(mark.frame);
      if (mark.object !== undefined) viewer.choose(mark.object);
    };
    return button;
  }

  /** @param {Mark | undefined} mark */
  #describe(mark) {
    if (mark?.object === undefined || mark.kind === "fault") return mark?.text ?? "";
    return `${this.viewer.run.objectName(mark.object)}: ${mark.text}`;
  }

  /** @param {MouseEvent} event */
  #nearest(event) {
    const frame = (event.offsetX / this.#strip.clientWidth) * this.viewer.player.last;
    /** @type {(mark: Mark) => number} */
    const distance = (mark) => Math.abs(mark.frame - frame);
    return this.#marks.reduce(
      (best, mark) => (distance(mark) < distance(best) ? mark : best),
      this.#marks[0],
    );
  }
}
