// The charts under the view. Each shows one series over the whole run, and scrubs when pressed.

import { element, freshContext, make, setText } from "./dom.js";
import { brief } from "./text.js";

/** @import { Series } from "./series.js" */
/** @import { Viewer } from "./viewer.js" */

const CHART_MARGIN = 3;

class Chart {
  #canvas = make("canvas");
  #value = make("output");
  /** @type {{width: number, path: Path2D} | null} */
  #curve = null;

  /**
   * @param {Viewer} viewer
   * @param {Series} series
   */
  constructor(viewer, series) {
    const { run, player } = viewer;
    this.series = series;
    this.stride = series.stride ?? 1;
    const [now, count] = [run.frame, Math.floor(player.last / this.stride) + 1];
    this.values = Float64Array.from({ length: count }, (_, i) => series.read(i * this.stride));
    run.motion.seek(now);
    const finite = this.values.filter(Number.isFinite);
    this.range = [Math.min, Math.max].map((pick) =>
      finite.reduce((a, b) => pick(a, b), finite[0] ?? NaN),
    );

    const close = Object.assign(make("button", "×"), {
      type: "button",
      ariaLabel: `Close ${series.name}`,
    });
    close.onclick = () => viewer.plots.toggle(series);
    const name = Object.assign(make("span", series.name), { title: series.name });
    this.figure = make("figure", make("figcaption", name, this.#value, close), this.#canvas);
    this.#canvas.onpointerdown = this.#canvas.onpointermove = (event) => {
      if (event.buttons !== 1) return;
      this.#canvas.setPointerCapture(event.pointerId);
      viewer.show(Math.round((event.offsetX / this.#canvas.clientWidth) * player.last));
    };
  }

  /**
   * @param {number} frame
   * @param {number} last
   */
  refresh(frame, last) {
    const { digits, unit } = this.series;
    setText(this.#value, `${brief(this.values[Math.floor(frame / this.stride)], digits)} ${unit}`);
    const context = freshContext(this.#canvas);
    if (!context) return;
    const [width, height] = [this.#canvas.clientWidth, this.#canvas.clientHeight];
    const perFrame = width / Math.max(last, 1);
    if (this.#curve?.width !== width) this.#curve = { width, path: this.#trace(perFrame, height) };
    context.fillStyle = "#f4f7fb";
    context.fillRect(0, 0, width, height);
    context.fillStyle = "#d5dce6";
    context.fillRect(0, this.#level(0, height), width, 1);
    Object.assign(context, {
      strokeStyle: "#2563c9",
      lineWidth: 1.3,
      lineJoin: "round",
      lineCap: "round",
    });
    context.stroke(this.#curve.path);
    context.fillStyle = "#d6204b";
    context.fillRect(Math.min(frame * perFrame, width - 1), 0, 1, height);
    Object.assign(context, {
      font: "10px system-ui",
      fillStyle: "#55637a",
      strokeStyle: "#f4f7fb",
      lineWidth: 3,
    });
    this.range.forEach((value, side) => {
      const [text, y] = [brief(value, digits), side ? 10 : height - 3];
      context.strokeText(text, 3, y);
      context.fillText(text, 3, y);
    });
  }

  /**
   * @param {number} value
   * @param {number} height
   */
  #level(value, height) {
    const [least, most] = this.range;
    const share = most > least ? (value - least) / (most - least) : 0.5 + Math.sign(value - least);
    return height - CHART_MARGIN - share * (height - 2 * CHART_MARGIN);
  }

  /**
   * Keeps the least and the greatest value of each column of pixels, so that no spike is lost.
   * @param {number} perFrame In pixels.
   * @param {number} height
   */
  #trace(perFrame, height) {
    const [path, span] = [new Path2D(), Math.max(1, Math.floor(1 / (perFrame * this.stride)))];
    for (let first = 0, isDown = false; first < this.values.length; first += span) {
      const column = this.values
        .subarray(first, first + span)
        .filter(Number.isFinite)
        .sort();
      if (column.length > 0) {
        const x = first * this.stride * perFrame;
        const [low, high] = [0, column.length - 1].map((i) => this.#level(column[i], height));
        if (!isDown) path.moveTo(x, low);
        path.lineTo(x, low);
        path.lineTo(x, high);
      }
      isDown = column.length > 0;
    }
    return path;
  }
}

export class Plots {
  /** @type {Map<string, Chart>} */
  charts = new Map();
  #strip = element("#plots", HTMLElement);

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.#strip.replaceChildren();
  }

  /** @param {Series} series */
  toggle(series) {
    this.charts.get(series.key)?.figure.remove();
    if (!this.charts.delete(series.key)) {
      const chart = new Chart(this.viewer, series);
      this.charts.set(series.key, chart);
      this.#strip.append(chart.figure);
      this.#strip.scrollTop = this.#strip.scrollHeight;
    }
    this.viewer.changed();
  }

  refresh() {
    const { frame, last } = this.viewer.player;
    for (const chart of this.charts.values()) chart.refresh(frame, last);
  }
}
