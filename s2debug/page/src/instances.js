// Lists of placed copies of meshes, laid out as the vertex shader reads them.

/** @import { Mesh } from "./meshes.js" */
/** @import { Pose, Vector } from "./vector.js" */

/** The floats in each attribute of an instance: position, rotation, size and colour. */
export const INSTANCE_LAYOUT = [3, 4, 4, 4];
export const INSTANCE_FLOATS = 15;

export class Instances {
  /** @type {Map<Mesh, {data: Float32Array, used: number}>} */
  lists = new Map();
  /** @type {Vector} */
  origin = [0, 0, 0];

  /** @param {Vector} origin Positions are stored relative to it. */
  clear(origin) {
    this.origin = origin;
    for (const list of this.lists.values()) list.used = 0;
  }

  /**
   * @param {Mesh} mesh
   * @param {Pose} pose
   * @param {number[]} size
   * @param {number[]} colour
   */
  push(mesh, { position, rotation }, size, colour) {
    let list = this.lists.get(mesh);
    if (!list) this.lists.set(mesh, (list = { data: new Float32Array(INSTANCE_FLOATS), used: 0 }));
    if (list.used === list.data.length) {
      const full = list.data;
      list.data = new Float32Array(2 * full.length);
      list.data.set(full);
    }
    const { data, used } = list;
    for (let i = 0; i < 3; i++) data[used + i] = position[i] - this.origin[i];
    for (let i = 0; i < 4; i++) {
      data[used + 3 + i] = rotation[i];
      data[used + 7 + i] = size[i];
      data[used + 11 + i] = colour[i];
    }
    list.used += INSTANCE_FLOATS;
  }
}
