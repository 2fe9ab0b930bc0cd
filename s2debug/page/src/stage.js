// Turns one frame of the scene into instances to draw.

import { Instances } from "./instances.js";
import { MeshLibrary, VERTEX_FLOATS, reshape } from "./meshes.js";
import { BONE_COLOUR, CUTAWAY_COLOUR, Painter, colourOf, faint } from "./palette.js";
import { existsAt } from "./scene.js";
import { AXES, Strokes } from "./strokes.js";
import {
  add,
  alongY,
  dot,
  magnitude,
  rotate,
  scale,
  subtract,
  toLocal,
  toWorld,
} from "./vector.js";

/** @import { Bounds, Camera } from "./camera.js" */
/** @import { Run } from "./data.js" */
/** @import { Bone, Shape } from "./scene.js" */
/** @import { Pose } from "./vector.js" */

/** How far a plane is drawn, in camera distances. It fades into the sky before its edge. */
const PLANE_REACH = 12;
/** The opacity of shapes that are seen through. */
const SEEN_THROUGH = 0.18;

/**
 * The side of the ground's small squares, in metres: a power of ten that suits the view.
 * @param {Camera} camera
 */
export const gridCell = (camera) => 10 ** Math.floor(Math.log10(camera.distance / 4));

/**
 * Whether a box is a wall or a lid: large in the view, and between the eye and the target.
 * @param {Pose} pose
 * @param {number[]} halfSize
 * @param {Camera} camera
 */
function blocksView(pose, halfSize, camera) {
  const [thin, middle, long] = [0, 1, 2].sort((a, b) => halfSize[a] - halfSize[b]);
  if (halfSize[middle] < 0.05 * camera.distance) return false;
  const [eye, target] = [toLocal(pose, camera.eye()), toLocal(pose, camera.target)];
  const facesTarget = [middle, long].every((axis) => Math.abs(target[axis]) < halfSize[axis]);
  return facesTarget && eye[thin] * target[thin] < 0 && Math.abs(target[thin]) > halfSize[thin];
}

/** @type {(reach: number) => number[]} */
const both = (reach) => [-reach, reach];

export class Stage {
  /** These cast shadows. */
  solids = new Instances();
  planes = new Instances();
  translucent = new Instances();
  strokes = new Strokes();

  /** @param {Run} run */
  constructor(run) {
    const { shapes, geometries } = run.scene;
    this.run = run;
    this.meshes = new MeshLibrary(shapes.filter((shape) => shape.until === undefined).length);
    this.models = geometries.map((geometry) => this.meshes.model(geometry));
    this.painter = new Painter(run);
    const deformables = shapes.filter((shape) => run.skins.has(shape.geometry));
    this.deformableTracks = new Set(deformables.map((shape) => shape.track));
  }

  /**
   * Places everything that exists in the motion's current frame.
   * @param {Camera} camera
   * @param {string} colourBy
   * @param {boolean} seesThrough
   */
  arrange(camera, colourBy, seesThrough) {
    this.#placeShapes(camera, (shape, index, isInTheWay) => {
      const colour = isInTheWay ? CUTAWAY_COLOUR : this.painter.colour(colourBy, shape, index);
      return seesThrough && this.isFinite(shape)
        ? faint(colour, Math.min(colour[3], SEEN_THROUGH))
        : colour;
    });
    for (const bone of this.run.scene.bones)
      if (existsAt(bone, this.run.frame)) this.#placeBone(bone);
  }

  /**
   * Places what can be picked, each in a colour whose bytes are one more than its track.
   * @param {Camera} camera
   */
  arrangeForPicking(camera) {
    this.#placeShapes(camera, (shape, _, isInTheWay) => {
      if (isInTheWay || shape.style !== "solid") return CUTAWAY_COLOUR;
      // The ground hides what is under it, but a click on it chooses nothing.
      return colourOf(this.isFinite(shape) ? shape.track + 1 : 0);
    });
  }

  /** @param {Shape} shape */
  isFinite(shape) {
    return this.models[shape.geometry].mesh !== this.meshes.plane;
  }

  /** Of the current frame. */
  finiteShapes() {
    return this.run.scene.shapes.filter(
      (shape) => existsAt(shape, this.run.frame) && this.isFinite(shape),
    );
  }

  /**
   * The box around a finite shape, in the current frame.
   * @param {Shape} shape
   * @returns {Bounds}
   */
  bounds(shape) {
    const [{ mesh, size }, { position, rotation }] = [
      this.models[shape.geometry],
      this.#pose(shape),
    ];
    const columns = AXES.map((axis) => rotate(rotation, axis));
    const reaches = [0, 1, 2].map((axis) => {
      const [x, y, z] = columns.map((column) => column[axis]);
      if (mesh === this.meshes.capsule) return both(size[0] + Math.abs(y) * size[3]);
      if (mesh === this.meshes.cylinder)
        return both(size[0] * Math.hypot(x, z) + Math.abs(y) * size[1]);
      if (mesh === this.meshes.box) return both(dot([x, y, z].map(Math.abs), size));
      let [least, most] = [Infinity, -Infinity];
      for (let at = 0; at < mesh.vertices.length; at += VERTEX_FLOATS) {
        const reach = x * mesh.vertices[at] + y * mesh.vertices[at + 1] + z * mesh.vertices[at + 2];
        least = Math.min(least, reach);
        most = Math.max(most, reach);
      }
      return [least, most];
    });
    const [min, max] = [0, 1].map((side) =>
      add(
        position,
        reaches.map((reach) => reach[side]),
      ),
    );
    return { min, max };
  }

  /**
   * That of its mesh, which for a deformable is first brought to the current frame.
   * @param {Shape} shape
   * @returns {Pose}
   */
  #pose(shape) {
    const [pose, skin] = [this.run.motion.shapePose(shape), this.run.skins.get(shape.geometry)];
    if (!skin) return pose;
    const { mesh } = this.models[shape.geometry];
    skin.seek(this.run.frame);
    if (mesh.version !== skin.moves) reshape(mesh, skin.offsets());
    mesh.version = skin.moves;
    return { position: toWorld(pose, skin.geometry.origin), rotation: pose.rotation };
  }

  /**
   * @param {Camera} camera
   * @param {(shape: Shape, index: number, isInTheWay: boolean) => number[]} paint
   */
  #placeShapes(camera, paint) {
    const { scene, frame } = this.run;
    for (const group of [this.solids, this.planes, this.translucent, this.strokes])
      group.clear(camera.target);
    scene.shapes.forEach((shape, index) => {
      if (!existsAt(shape, frame)) return;
      const [{ mesh, size }, pose] = [this.models[shape.geometry], this.#pose(shape)];
      const isFixedBox = mesh === this.meshes.box && scene.tracks[shape.track].fixed;
      const colour = paint(
        shape,
        index,
        isFixedBox && shape.style === "solid" && blocksView(pose, size, camera),
      );
      if (mesh === this.meshes.plane) this.#placePlane(pose, colour, camera);
      else (colour[3] < 1 ? this.translucent : this.solids).push(mesh, pose, size, colour);
    });
  }

  /**
   * Keeps a patch of the plane under the camera, moving it by whole large squares of its grid.
   * @param {Pose} pose
   * @param {number[]} colour
   * @param {Camera} camera
   */
  #placePlane(pose, colour, camera) {
    if (toLocal(pose, camera.eye())[1] <= 0) return;
    const period = 10 * gridCell(camera);
    const [x, , z] = toLocal(pose, camera.target).map((at) => period * Math.round(at / period));
    const patch = { position: toWorld(pose, [x, 0, z]), rotation: pose.rotation };
    const reach = PLANE_REACH * camera.distance;
    const group = colour[3] < 1 ? this.translucent : this.planes;
    group.push(this.meshes.plane, patch, [reach, 1, reach, 0], colour);
  }

  /** @param {Bone} bone */
  #placeBone({ ends, radius }) {
    const [from, to] = ends.map(({ track, point }) =>
      track === undefined ? point : toWorld(this.run.motion.pose(track), point),
    );
    const half = scale(subtract(to, from), 0.5);
    const halfLength = magnitude(half);
    if (halfLength < radius / 2) return;
    const pose = { position: add(from, half), rotation: alongY(half) };
    this.solids.push(this.meshes.bone, pose, [radius, halfLength, radius, 0], BONE_COLOUR);
  }
}
