// Shows one Universe's run: holds what is chosen and followed, and draws when something has changed.

import { Camera } from "./camera.js";
import { Channels } from "./channels.js";
import { element } from "./dom.js";
import { Events } from "./events.js";
import { currentBounds, openingShot } from "./framing.js";
import { bindGestures } from "./gestures.js";
import { StepGraph } from "./graph.js";
import { Inspector } from "./inspector.js";
import { Outline } from "./outline.js";
import { OVERLAYS, drawChannel } from "./overlays.js";
import { CHOSEN_COLOUR } from "./palette.js";
import { Player } from "./player.js";
import { Plots } from "./plots.js";
import { totalSeries } from "./series.js";
import { Stage } from "./stage.js";
import { Transport } from "./transport.js";
import { add, scale, subtract } from "./vector.js";

/** @import { Bounds } from "./camera.js" */
/** @import { Run } from "./data.js" */
/** @import { Shell } from "./main.js" */
/** @import { Vector } from "./vector.js" */

/** In seconds. A tab that comes back from the background goes on from where it was. */
const LONGEST_TICK = 0.25;
/** How much of its surroundings something that is followed is shown with, in its own sizes. */
const SURROUNDINGS = 1.6;
/** The same for what carries an observer in a crowd of so many Objects, as it is there to see them. */
const CROWD_SURROUNDINGS = 5;
const CROWD = 100;
/** The size of axes and the like, as a share of the camera's distance. */
const GLYPH_SHARE = 0.025;

export class Viewer {
  /** @type {{object: number, track: number} | null} */
  chosen = null;
  /** @type {{track: number, position: Vector} | null} What the camera moves with. */
  followed = null;
  #isScheduled = false;
  #isClosed = false;
  /** @type {number | null} When the last picture was drawn, in milliseconds, while playing. */
  #lastTick = null;
  #canvas = element("#view", HTMLCanvasElement);

  /**
   * @param {Run} run
   * @param {Shell} shell
   */
  constructor(run, shell) {
    this.run = run;
    this.shell = shell;
    this.stage = new Stage(run);
    this.camera = new Camera(run.scene.up);
    this.player = new Player(run.scene.times);
    this.plots = new Plots(this);
    this.transport = new Transport(this);
    this.events = new Events(this);
    /** @type {Record<string, {refresh(): void}[]>} */
    this.panels = {
      objects: [new Outline(this), new Inspector(this)],
      plots: [new Channels(this)],
      events: [this.events],
      step: [new StepGraph(this)],
    };
    shell.options.attach(this);
    bindGestures(
      this.#canvas,
      this.camera,
      () => this.changed(),
      (x, y) => this.#pick(x, y),
    );
    this.#canvas.ondblclick = () => this.toggleFollowing();
  }

  /** Plots the energy, and the error of whatever holds things together or apart. */
  plotTheUsual() {
    const totals = totalSeries(this.run);
    const error = totals[this.run.scene.links.length > 0 ? 4 : 6];
    for (const series of [totals[0], error])
      if (!Number.isNaN(series.read(0))) this.plots.toggle(series);
  }

  /** Points the camera at the run's action. */
  frameTheRun() {
    const { scene, motion } = this.run;
    const { bounds, tracks } = openingShot(this.stage);
    this.#fit(bounds);
    if (tracks) {
      const isInCrowd = scene.followed !== undefined && scene.objects.length >= CROWD;
      motion.seek(scene.tracks[tracks[0]].owners[0].from);
      this.#follow(tracks[0], tracks, isInCrowd ? CROWD_SURROUNDINGS : SURROUNDINGS);
    }
    this.#catchUp();
  }

  close() {
    this.#isClosed = true;
  }

  /**
   * Pauses at a frame.
   * @param {number} frame
   */
  show(frame) {
    this.player.show(frame);
    this.#catchUp();
    this.changed();
  }

  /** @param {number | null} object */
  choose(object) {
    const track =
      object === null ? undefined : (this.run.tracksOf(object)[0] ?? this.run.members[object][0]);
    this.chosen = object === null || track === undefined ? null : { object, track };
    this.changed();
  }

  /** @param {number | undefined} track */
  chooseTrack(track) {
    const object = this.run.objectOf(track);
    this.chosen = object === undefined || track === undefined ? null : { object, track };
    this.changed();
  }

  toggleFollowing() {
    const { chosen } = this;
    if (!chosen || this.followed?.track === chosen.track) this.followed = null;
    else this.#follow(chosen.track, this.run.tracksOf(chosen.object), SURROUNDINGS);
    this.changed();
  }

  fit() {
    this.#fit(currentBounds(this.stage));
  }

  changed() {
    if (!this.#isScheduled) requestAnimationFrame((now) => this.#tick(now));
    this.#isScheduled = true;
  }

  /** @param {Bounds | null | undefined} bounds */
  #fit(bounds) {
    this.followed = null;
    if (bounds) this.camera.fit(bounds, this.#canvas.clientWidth / this.#canvas.clientHeight || 1);
    this.changed();
  }

  /**
   * @param {number} track The one to move with.
   * @param {number[]} tracks Those to fit the view to.
   * @param {number} surroundings
   */
  #follow(track, tracks, surroundings) {
    const [bounds, position] = [currentBounds(this.stage, tracks), this.#placeOf(track)];
    this.#fit(bounds);
    if (bounds) this.camera.zoom(surroundings);
    else this.camera.target = position;
    this.followed = { track, position };
  }

  /**
   * A deformable can leave its part's origin behind, so its middle stands for it.
   * @param {number} track
   */
  #placeOf(track) {
    const bounds = this.stage.deformableTracks.has(track) && currentBounds(this.stage, [track]);
    return bounds ? scale(add(bounds.min, bounds.max), 0.5) : this.run.motion.pose(track).position;
  }

  /** Brings the motion to the player's frame, and the camera and the choice with it. */
  #catchUp() {
    const { run, camera, followed, chosen } = this;
    run.motion.seek(this.player.frame);
    // A part that changes hands takes the choice along.
    if (chosen) chosen.object = run.objectOf(chosen.track) ?? chosen.object;
    if (!followed) return;
    const position = this.#placeOf(followed.track);
    camera.target = add(camera.target, subtract(position, followed.position));
    followed.position = position;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  #pick(x, y) {
    this.stage.arrangeForPicking(this.camera);
    this.chooseTrack(this.shell.renderer.pick(this.stage, this.camera, x, y));
    if (this.chosen && this.shell.tab === null) this.shell.openTab("objects");
  }

  #addOverlays() {
    const { run, stage, chosen, camera } = this;
    const { options } = this.shell;
    const { strokes } = stage;
    const size = GLYPH_SHARE * camera.distance * options.gain;
    /** @type {(track: number | undefined) => boolean} */
    const wants = (track) =>
      !chosen || !options.isForChosenAlone || run.objectOf(track) === chosen.object;
    for (const { draw, colour } of [...options.overlays].map((key) => OVERLAYS[key])) {
      draw({ run, stage, strokes, size, gain: options.gain, wants }, colour);
    }
    run.scene.drawings.forEach((name, item) => {
      if (!options.hiddenChannels.has(name))
        drawChannel(run.layers.drawings.at(item, run.frame), strokes);
    });
    if (!chosen || !run.stateOf(chosen.object)?.enabled) return;
    const bounds = currentBounds(stage, run.tracksOf(chosen.object));
    if (bounds) strokes.box(bounds, CHOSEN_COLOUR, 0.15);
    strokes.axes(run.motion.pose(chosen.track), size);
  }

  /** @param {number} now */
  #tick(now) {
    const { camera, player, stage, shell } = this;
    this.#isScheduled = false;
    if (this.#isClosed) return;
    player.advance(Math.min((now - (this.#lastTick ?? now)) / 1000, LONGEST_TICK));
    this.#lastTick = player.playing ? now : null;
    this.#catchUp();
    this.transport.refresh();
    this.events.refreshTimeline();
    for (const panel of this.panels[shell.tab ?? ""] ?? []) panel.refresh();
    this.plots.refresh();
    shell.options.refreshLegend(this);
    stage.arrange(camera, shell.options.colourBy, shell.options.seesThrough);
    this.#addOverlays();
    shell.renderer.draw(stage, camera);
    if (player.playing) this.changed();
  }
}
