// The step's processing blocks as a picture, with the time in each. A block's arrows come from
// those that it waits for, and one that runs others is a frame around them.

import { element, setText } from "./dom.js";
import { layerSeries } from "./series.js";
import { duration } from "./text.js";

/** @import { Block, Graph } from "./scene.js" */
/** @import { Viewer } from "./viewer.js" */

/**
 * @typedef {object} Box Placed within its parent, in pixels.
 * @property {number} index Of its block; -1 for the whole step.
 * @property {string} path Its name after those of the blocks around it, as its time is recorded.
 * @property {Box[]} children
 * @property {[Box, Box][]} arrows Between its children.
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 */

const LABEL_HEIGHT = 22;
const LETTER_WIDTH = 6.2;
/** Room for a time. */
const TIME_WIDTH = 56;
const BOX_GAP = 8;
const ROW_GAP = 14;

/** @type {(index: number, path: string) => Box} */
const emptyBox = (index, path) => ({
  index,
  path,
  children: [],
  arrows: [],
  x: 0,
  y: 0,
  width: 0,
  height: 0,
});

/** @param {Graph} graph */
function nestBlocks({ blocks }) {
  const open = [emptyBox(-1, "")];
  blocks.forEach(({ depth, name }, index) => {
    open.length = Math.min(open.length, depth + 1);
    open.push(emptyBox(index, open.length > 1 ? `${open[open.length - 1].path}/${name}` : name));
    open[open.length - 2].children.push(open[open.length - 1]);
  });
  return open[0];
}

/**
 * Puts each child in the row after the last that it waits for, and keeps the arrows that no
 * others imply.
 * @param {Box} box
 * @param {Graph} graph
 */
function rowsOf(box, { edges }) {
  /** @type {Box[][]} */
  const rows = [];
  /** @type {Map<Box, {row: number, ancestors: Set<Box>}>} */
  const placed = new Map();
  for (const child of box.children) {
    const before = [...placed].filter(([other]) =>
      edges.some(([from, to]) => from === other.index && to === child.index),
    );
    const implied = new Set(before.flatMap(([, it]) => [...it.ancestors]));
    for (const [other] of before) if (!implied.has(other)) box.arrows.push([other, child]);
    const row = Math.max(-1, ...before.map(([, it]) => it.row)) + 1;
    placed.set(child, { row, ancestors: new Set([...implied, ...before.map(([other]) => other)]) });
    (rows[row] ??= []).push(child);
  }
  return rows;
}

/**
 * @param {Box} box
 * @param {Graph} graph
 */
function layOut(box, graph) {
  for (const child of box.children) layOut(child, graph);
  const rows = rowsOf(box, graph);
  const widths = rows.map((row) =>
    row.reduce((sum, child) => sum + child.width + BOX_GAP, BOX_GAP),
  );
  const label =
    box.index < 0 ? 0 : graph.blocks[box.index].name.length * LETTER_WIDTH + TIME_WIDTH + BOX_GAP;
  box.width = Math.max(label, ...widths);
  box.height = box.index < 0 ? 0 : LABEL_HEIGHT;
  rows.forEach((row, i) => {
    let x = (box.width - widths[i]) / 2 + BOX_GAP;
    for (const child of row) {
      [child.x, child.y] = [x, box.height + 4];
      x += child.width + BOX_GAP;
    }
    box.height += Math.max(...row.map((child) => child.height)) + ROW_GAP;
  });
}

export class StepGraph {
  #svg = element("#graph", SVGSVGElement);
  #timing = element("#timing", HTMLSelectElement);
  /** @type {Graph | undefined} */
  #shown;
  /** @type {{path: string, width: number, group: Element, share: Element, time: Element}[]} */
  #labels = [];

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.#timing.oninput = () => viewer.changed();
    this.#timing.disabled = viewer.run.scene.blocks.length === 0;
  }

  refresh() {
    const { scene, layers, frame } = this.viewer.run;
    const graph = scene.graphs.findLast(([from]) => from <= frame)?.[1];
    if (graph && graph !== this.#shown) this.#build(graph);
    const isMean = this.#timing.value === "mean";
    const [now, intervals] = [layers.blocks.at(0, frame), Math.max(scene.times.length - 1, 1)];
    const seconds = new Map(
      scene.blocks.map(([name, all], i) => [name, isMean ? all / intervals : (now[i] ?? 0)]),
    );
    const outermost = this.#labels.filter(({ path }) => !path.includes("/"));
    const total = outermost.reduce((sum, { path }) => sum + (seconds.get(path) ?? 0), 0);
    for (const { path, width, group, share, time } of this.#labels) {
      const own = seconds.get(path) ?? 0;
      setText(time, own > 0 ? duration(own) : "");
      share.setAttribute("width", String(width * Math.min(own / total || 0, 1)));
      group.classList.toggle("idle", total > 0 && own === 0);
    }
    const caveat = isMean || !layers.blocks.caveat() ? "" : `, ${layers.blocks.caveat()}`;
    const summary = `${duration(total)} in all, summed over threads and Systems${caveat}. Click a block to plot it.`;
    setText(
      element("#timed", HTMLElement),
      scene.blocks.length > 0 ? summary : "No times were recorded.",
    );
  }

  /** @param {Graph} graph */
  #build(graph) {
    [this.#shown, this.#labels] = [graph, []];
    const root = nestBlocks(graph);
    layOut(root, graph);
    this.#svg.replaceChildren();
    this.#svg.setAttribute("viewBox", `0 0 ${root.width} ${root.height}`);
    this.#svg.setAttribute("width", String(root.width));
    this.#draw(root, graph, 0, 0);
  }

  /**
   * @param {Box} box
   * @param {Graph} graph
   * @param {number} x
   * @param {number} y
   */
  #draw(box, graph, x, y) {
    if (box.index >= 0) this.#drawBlock(box, graph.blocks[box.index], x, y);
    for (const [from, to] of box.arrows) {
      const [x0, y0] = [x + from.x + from.width / 2, y + from.y + from.height];
      const [x1, y1] = [x + to.x + to.width / 2, y + to.y];
      const turn = y1 - ROW_GAP;
      this.#add(this.#svg, "path", {
        d: `M${x0} ${y0}V${turn}C${x0} ${turn + 8} ${x1} ${turn + 2} ${x1} ${y1 - 4}`,
      });
      this.#add(this.#svg, "path", { class: "head", d: `M${x1} ${y1}l-2.5 -4h5z` });
    }
    for (const child of box.children) this.#draw(child, graph, x + child.x, y + child.y);
  }

  /**
   * @param {Box} box
   * @param {Block} block
   * @param {number} x
   * @param {number} y
   */
  #drawBlock({ path, width, height, children }, block, x, y) {
    const { run, plots } = this.viewer;
    const group = this.#add(this.#svg, "g", { transform: `translate(${x} ${y})` });
    this.#add(group, "title", {}).textContent =
      `reads: ${block.reads.join(", ")}\nwrites: ${block.writes.join(", ")}`;
    this.#add(group, "rect", { width, height, rx: 4, class: children.length > 0 ? "group" : "" });
    const share = this.#add(group, "rect", { height: LABEL_HEIGHT, rx: 4, class: "share" });
    this.#add(group, "text", { x: 6, y: 15 }).textContent = block.name;
    const time = this.#add(group, "text", { x: width - 6, y: 15, "text-anchor": "end" });
    this.#labels.push({ path, width, group, share, time });

    const place = run.scene.blocks.findIndex(([name]) => name === path);
    if (place < 0) return;
    const series = layerSeries(run, "blocks", 0, place, [`time in ${path}`, "ms"]);
    group.addEventListener("click", () =>
      plots.toggle({ ...series, read: (frame) => 1e3 * series.read(frame) }),
    );
  }

  /**
   * @param {Element} parent
   * @param {string} tag
   * @param {Record<string, string | number>} attributes
   */
  #add(parent, tag, attributes) {
    const made = parent.appendChild(document.createElementNS(this.#svg.namespaceURI, tag));
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    return made;
  }
}
