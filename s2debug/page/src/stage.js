// Turns one frame of the scene into instances to draw.

import { Instances } from "./instances.js";
import { MeshLibrary } from "./meshes.js";
import { BONE_COLOUR, CUTAWAY_COLOUR, painter } from "./palette.js";
import { existsAt } from "./scene.js";
import { add, alongY, magnitude, scale, subtract, toLocal, toWorld } from "./vector.js";

/** @import { Camera } from "./camera.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Bone, Scene } from "./scene.js" */
/** @import { Pose } from "./vector.js" */

/** How far a plane is drawn, in camera distances. It fades into the sky before its edge. */
const PLANE_REACH = 12;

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

export class Stage {
  /** These cast shadows. */
  solids = new Instances();
  planes = new Instances();
  translucent = new Instances();

  /**
   * @param {Scene} scene
   * @param {Motion} motion
   */
  constructor(scene, motion) {
    this.scene = scene;
    this.motion = motion;
    this.meshes = new MeshLibrary(scene.shapes.length);
    this.models = scene.geometries.map((geometry) => this.meshes.model(geometry));
    this.colours = scene.shapes.map(painter(scene));
  }

  /**
   * Places everything that exists in the motion's current frame.
   * @param {Camera} camera
   */
  arrange(camera) {
    const { scene, motion, meshes } = this;
    for (const group of [this.solids, this.planes, this.translucent]) group.clear(camera.target);
    scene.shapes.forEach((shape, index) => {
      if (!existsAt(shape, motion.frame)) return;
      const { mesh, size } = this.models[shape.geometry];
      const pose = motion.shapePose(shape);
      const isFixedBox = mesh === meshes.box && scene.tracks[shape.track].fixed;
      const isCutAway = isFixedBox && shape.style === "solid" && blocksView(pose, size, camera);
      const colour = isCutAway ? CUTAWAY_COLOUR : this.colours[index];
      if (mesh === meshes.plane) this.#placePlane(pose, colour, camera);
      else (colour[3] < 1 ? this.translucent : this.solids).push(mesh, pose, size, colour);
    });
    for (const bone of scene.bones) if (existsAt(bone, motion.frame)) this.#placeBone(bone);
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
      track === undefined ? point : toWorld(this.motion.pose(track), point),
    );
    const half = scale(subtract(to, from), 0.5);
    const halfLength = magnitude(half);
    if (halfLength < radius / 2) return;
    const pose = { position: add(from, half), rotation: alongY(half) };
    this.solids.push(this.meshes.bone, pose, [radius, halfLength, radius, 0], BONE_COLOUR);
  }
}
