// All that is known of the chosen Object, in the current frame.

import { ACTIVITIES, ASLEEP, READING_HEAD, patches } from "./details.js";
import { element, make, setText } from "./dom.js";
import { layerSeries, poseSeries } from "./series.js";
import { Sheet } from "./sheet.js";
import { brief, counted } from "./text.js";

/** @import { Run } from "./data.js" */
/** @import { Link } from "./scene.js" */
/** @import { Series } from "./series.js" */
/** @import { Row, Section } from "./sheet.js" */
/** @import { Viewer } from "./viewer.js" */

/** A rope may have thousands. Those of the chosen part come first. */
const MOST_LINKS = 24;
const MOST_PARTS = 2000;

/**
 * @param {Run} run
 * @param {number} object
 * @param {number[]} tracks
 * @returns {Section}
 */
function objectSection(run, object, tracks) {
  const state = run.stateOf(object);
  if (!state) return { title: "", rows: [["In this frame", "absent"]] };
  /** @type {Row[]} */
  const rows = [["Motion", state.motion.toLowerCase() + (state.enabled ? "" : ", disabled")]];
  if (state.model !== undefined) {
    const isAdopted = state.host !== undefined && state.host !== state.system;
    const host = isAdopted ? `, adopted by ${run.systemName(state.host)}` : "";
    rows.push(
      ["Model", `${state.model}, ${state.dof} DOF`],
      ["System", run.systemName(state.system) + host],
    );
  }
  const mass = tracks.reduce((sum, track) => sum + run.layers.masses.at(track, run.frame)[0], 0);
  if (state.motion === "Dynamic")
    rows.push(["Mass", `${brief(mass)} kg in ${counted(tracks.length, "part")}`]);
  return { title: "", rows };
}

/**
 * @param {Run} run
 * @param {keyof Run["layers"]} layer
 * @param {number} item
 * @param {number} first
 * @param {string[]} label Whose it is, its name and its unit.
 * @returns {Row}
 */
function vectorRow(run, layer, item, first, [owner, name, unit]) {
  const axes = [..."xyz"].map((axis, i) =>
    layerSeries(run, layer, item, first + i, [`${owner} ${name}.${axis}`, unit]),
  );
  return [`${name}, ${unit}`, axes];
}

/**
 * @param {Run} run
 * @param {number} track
 * @returns {Section[]}
 */
function partSections(run, track) {
  const [owner, { velocities, activities }] = [run.trackName(track), run.layers];
  /** @type {(field: "position" | "rotation", axes: number[]) => Series[]} */
  const pose = (field, axes) => axes.map((axis) => poseSeries(run, track, field, axis));
  /** @type {Row[]} */
  const rows = [
    ["position, m", pose("position", [0, 1, 2])],
    ["rotation x, y, z", pose("rotation", [0, 1, 2])],
    ["rotation w", pose("rotation", [3])],
  ];
  if (!velocities.isEmpty) {
    rows.push(
      vectorRow(run, "velocities", track, 0, [owner, "velocity", "m/s"]),
      vectorRow(run, "velocities", track, 3, [owner, "spin", "rad/s"]),
    );
  }
  const [activity, island] = activities.at(track, run.frame);
  if (activity) {
    rows.push(["mass, kg", [layerSeries(run, "masses", track, 0, [`${owner} mass`, "kg"])]]);
    rows.push([
      "last step",
      ACTIVITIES[activity] + (activity > ASLEEP ? `, island ${island}` : ""),
    ]);
  }
  const caveats = [
    ["velocities", velocities.caveat()],
    ["sleep", activities.caveat()],
  ];
  const note = caveats
    .filter(([, caveat]) => caveat)
    .map((words) => words.join(" "))
    .join("; ");
  const section = { title: `Part ${run.scene.tracks[track].name}`, note, rows };
  return run.layers.contacts.isEmpty ? [section] : [section, contactSection(run, track)];
}

/**
 * @param {Run} run
 * @param {number} track
 * @returns {Section}
 */
function contactSection(run, track) {
  const layer = run.layers.contacts;
  /** @param {number} frame */
  const touching = (frame) => {
    if (frame === run.frame)
      return run.contacts(frame).filter((it) => it.track === track || it.other === track);
    // Plotting asks for every frame, so this makes nothing of what can't concern the track.
    return run.scene.tracks.flatMap((_, lister) => {
      const numbers = layer.at(lister, frame);
      const found = lister === track || numbers.includes(track) ? patches(lister, numbers) : [];
      return found.filter((it) => it.track === track || it.other === track);
    });
  };
  /** @type {(name: string, unit: string, read: Series["read"]) => Series} */
  const series = (name, unit, read) => ({
    key: `${name}/${track}`,
    name: `${run.trackName(track)} ${name}`,
    unit,
    read,
    stride: layer.stride,
    digits: 3,
  });
  const force = [0, 1, 2].map((axis) =>
    series(`contact force.${"xyz"[axis]}`, "N", (frame) =>
      touching(frame).reduce((sum, it) => sum + (it.track === track ? 1 : -1) * it.force[axis], 0),
    ),
  );
  const depth = series("deepest contact", "m", (frame) =>
    touching(frame)
      .flatMap((it) => it.points)
      .reduce((most, point) => Math.max(most, -point.separation), 0),
  );
  const others = new Set(
    touching(run.frame).map((it) => run.trackName(it.track === track ? it.other : it.track)),
  );
  const names = [...others].slice(0, 4).join(", ") + (others.size > 4 ? ", …" : "");
  /** @type {Row[]} */
  const rows = [
    ["force, N", force],
    ["deepest, m", [depth]],
    ["touches", names || "nothing"],
  ];
  return { title: "Contacts", note: layer.caveat(), rows };
}

/**
 * @param {Run} run
 * @param {Link} link
 * @returns {Section}
 */
function linkSection(run, { item, name, kind, constraint, standing, ends, coordinates }) {
  const [first, second] = ends.map((end) => run.trackName(end.track));
  const owner = name
    ? constraint
      ? name
      : `${second.split(".")[0]}.${name}`
    : `${first} – ${second}`;
  /** @type {(place: number, label: string, unit: string) => Series} */
  const series = (place, label, unit) =>
    layerSeries(run, "joints", item, place, [`${owner} ${label}`, unit]);
  /** @type {Row[]} */
  const rows = coordinates.map(({ name: own, angular }, i) => {
    const [at, unit] = [READING_HEAD + 3 * i, angular ? "rad" : "m"];
    const rate = series(at + 1, `${own} rate`, `${unit}/s`);
    return [
      `${own}, ${unit}`,
      [series(at, own, unit), rate, series(at + 2, `${own} effort`, angular ? "N·m" : "N")],
    ];
  });
  for (const { name: own, limits } of coordinates) {
    if (limits)
      rows.push([
        `${own} limits`,
        limits.map((it) => (it === null ? "none" : brief(it))).join(" to "),
      ]);
  }
  rows.push(
    vectorRow(run, "joints", item, 0, [owner, "force", "N"]),
    vectorRow(run, "joints", item, 3, [owner, "torque", "N·m"]),
    ["error, m and rad", [series(6, "gap", "m"), series(7, "angle error", "rad")]],
  );
  const title = `${constraint ? "Constraint" : "Joint"} ${name}`;
  return {
    title,
    note: `${kind}${standing === "holds" ? "" : `, ${standing}`}: ${first} to ${second}`,
    rows,
  };
}

export class Inspector {
  #parts = element("#part", HTMLSelectElement);
  #follow = element("#follow", HTMLButtonElement);
  #listed = "";

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.viewer = viewer;
    this.sheet = new Sheet(viewer, element("#facts", HTMLElement));
    this.#parts.oninput = () => viewer.chooseTrack(Number(this.#parts.value));
    this.#follow.onclick = () => viewer.toggleFollowing();
    element("#unpick", HTMLButtonElement).onclick = () => viewer.choose(null);
  }

  refresh() {
    const { run, chosen, followed } = this.viewer;
    element("#inspector", HTMLElement).hidden = !chosen;
    if (!chosen) return;
    const tracks = run.tracksOf(chosen.object);
    setText(element("#chosen", HTMLElement), run.objectName(chosen.object));
    this.#follow.ariaPressed = String(followed?.track === chosen.track);
    this.#listParts(tracks.slice(0, MOST_PARTS), chosen.track);

    const sections = [objectSection(run, chosen.object, tracks)];
    if (tracks.includes(chosen.track)) sections.push(...partSections(run, chosen.track));
    const own = new Set(tracks);
    const links = run.links().filter(({ ends }) => ends.some((end) => own.has(end.track ?? -1)));
    /** @type {(link: Link) => number} */
    const rank = ({ ends }) => (ends.some((end) => end.track === chosen.track) ? 0 : 1);
    if (links.length > 0) {
      const shown = links.length > MOST_LINKS ? `${MOST_LINKS} of ${links.length} are listed` : "";
      const notes = ["value, rate, effort", run.layers.joints.caveat(), shown];
      sections.push({ title: "Coordinates", note: notes.filter(Boolean).join("; "), rows: [] });
      links.sort((a, b) => rank(a) - rank(b));
      sections.push(...links.slice(0, MOST_LINKS).map((link) => linkSection(run, link)));
    }
    this.sheet.show(sections);
  }

  /**
   * @param {number[]} tracks
   * @param {number} chosen
   */
  #listParts(tracks, chosen) {
    if (this.#listed !== tracks.join()) {
      this.#listed = tracks.join();
      const { scene } = this.viewer.run;
      const options = tracks.map((track) =>
        Object.assign(make("option", scene.tracks[track].name), { value: track }),
      );
      this.#parts.replaceChildren(...options);
    }
    this.#parts.hidden = tracks.length < 2;
    if (this.#parts.value !== String(chosen)) this.#parts.value = String(chosen);
  }
}
