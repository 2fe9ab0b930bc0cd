// What outlasts a change of Universe: the header, the tabs and the renderer.

import { loadContents, loadRun } from "./data.js";
import { element, make, showMessage } from "./dom.js";
import { Options } from "./options.js";
import { Renderer } from "./renderer.js";
import { Viewer } from "./viewer.js";

/** @import { Contents } from "./data.js" */

/** In smaller windows the picture starts with all the room. In CSS pixels. */
const WIDE_WINDOW = 900;
const TALL_WINDOW = 560;

/** @type {(id: string) => string | undefined} */
const embedded = (id) => document.getElementById(id)?.textContent;

/** @param {unknown} error */
const showFailure = (error) => showMessage(error instanceof Error ? error.message : String(error));

export class Shell {
  /** @type {string | null} */
  tab = null;
  /** @type {Viewer | null} */
  #viewer = null;
  #canvas = element("#view", HTMLCanvasElement);
  #universes = element("#universe", HTMLSelectElement);
  #tabs = [...document.querySelectorAll("nav button")];
  renderer = new Renderer(this.#canvas);

  /**
   * @param {Contents} contents
   * @param {URLSearchParams} address
   */
  constructor({ title, notice, universes }, address) {
    this.options = new Options(address);
    document.title = title;
    element("#title", HTMLElement).textContent = title;
    Object.assign(element("#notice", HTMLElement), { textContent: notice, hidden: !notice });
    for (const name of universes) this.#universes.append(make("option", name || "(unnamed)"));
    this.#universes.hidden = universes.length < 2;
    this.#universes.selectedIndex = Math.max(universes.indexOf(address.get("universe") ?? ""), 0);
    this.#universes.oninput = () => this.#changeUniverse().catch(showFailure);

    for (const button of this.#tabs) {
      const tab = button.getAttribute("data-tab");
      button.addEventListener("click", () => this.openTab(tab === this.tab ? null : tab));
    }
    this.openTab(
      address.get("tab") ?? (innerWidth >= WIDE_WINDOW || address.has("object") ? "objects" : null),
    );
    // A control that was clicked would keep the focus, and take the space bar from the player.
    addEventListener("click", ({ detail }) => {
      const focused = document.activeElement;
      if (
        detail > 0 &&
        focused instanceof HTMLElement &&
        focused.matches("button, [type=checkbox]")
      )
        focused.blur();
    });
    addEventListener("resize", () => this.#viewer?.changed());
    this.#canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    this.#canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(this.#canvas);
      this.#viewer?.changed();
    });
  }

  /** @param {URLSearchParams} address */
  async start(address) {
    const viewer = await this.#open();
    if (innerWidth >= WIDE_WINDOW && innerHeight >= TALL_WINDOW) viewer.plotTheUsual();
    viewer.frameTheRun();
    const time = Number.parseFloat(address.get("t") ?? "");
    if (!Number.isNaN(time)) viewer.show(viewer.player.frameAt(time));
    else if (!matchMedia("(prefers-reduced-motion)").matches) viewer.player.toggle();
    this.#chooseNamed(viewer, address.get("object"));
    if (viewer.chosen && address.has("follow")) {
      viewer.followed = null;
      viewer.toggleFollowing();
    }
  }

  /** @param {string | null} tab */
  openTab(tab) {
    this.tab = this.#tabs.some((button) => button.getAttribute("data-tab") === tab) ? tab : null;
    for (const button of this.#tabs)
      button.ariaPressed = String(button.getAttribute("data-tab") === tab);
    for (const section of document.querySelectorAll("section"))
      section.hidden = section.id !== `tab-${tab}`;
    element("aside", HTMLElement).hidden = this.tab === null;
    this.#viewer?.changed();
  }

  async #open() {
    const run = await loadRun(embedded, this.#universes.selectedIndex);
    this.#viewer?.close();
    this.renderer.forgetMeshes();
    return (this.#viewer = new Viewer(run, this));
  }

  /** Keeps the moment, the angle of the view and the name that is chosen, so that two can be compared. */
  async #changeUniverse() {
    const old = this.#viewer;
    const viewer = await this.#open();
    if (!old) return;
    if (old.plots.charts.size > 0) viewer.plotTheUsual();
    Object.assign(viewer.camera, { yaw: old.camera.yaw, pitch: old.camera.pitch });
    viewer.frameTheRun();
    viewer.show(viewer.player.frameAt(old.player.times[old.player.frame]));
    this.#chooseNamed(viewer, old.chosen && old.run.objectName(old.chosen.object));
  }

  /**
   * @param {Viewer} viewer
   * @param {string | null} name
   */
  #chooseNamed(viewer, name) {
    const object = viewer.run.scene.objects.findIndex((_, i) => viewer.run.objectName(i) === name);
    if (object >= 0) viewer.choose(object);
  }
}

try {
  const address = new URLSearchParams(location.hash.slice(1));
  const contents = await loadContents(embedded);
  if (contents.universes.length === 0) throw new Error("This replay has no frames.");
  await new Shell(contents, address).start(address);
  showMessage(null);
} catch (error) {
  showFailure(error);
}
