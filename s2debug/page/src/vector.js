// Vectors, quaternions and poses as plain arrays of doubles.

/** @typedef {number[]} Vector x, y, z */
/** @typedef {number[]} Quaternion x, y, z, w */
/** @typedef {{position: Vector, rotation: Quaternion}} Pose */

/** @type {(a: Vector, b: Vector) => Vector} */
export const add = (a, b) => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];

/** @type {(a: Vector, b: Vector) => Vector} */
export const subtract = (a, b) => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];

/** @type {(a: Vector, factor: number) => Vector} */
export const scale = (a, factor) => [a[0] * factor, a[1] * factor, a[2] * factor];

/** @type {(a: Vector, b: Vector) => number} */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @type {(a: Vector, b: Vector) => Vector} */
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** @type {(a: Vector) => number} */
export const magnitude = (a) => Math.sqrt(dot(a, a));

/** @type {(a: Vector) => Vector} */
export const normalized = (a) => scale(a, 1 / magnitude(a));

/** @type {(value: number, least: number, most: number) => number} */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @type {(q: Quaternion) => Quaternion} */
export const unitQuaternion = (q) => {
  const size = Math.sqrt(dot(q, q) + q[3] * q[3]);
  return [q[0] / size, q[1] / size, q[2] / size, q[3] / size];
};

/** @type {(q: Quaternion, v: Vector) => Vector} */
export const rotate = (q, v) => add(v, scale(cross(q, add(cross(q, v), scale(v, q[3]))), 2));

/** @type {(pose: Pose, local: Vector) => Vector} */
export const toWorld = (pose, local) => add(pose.position, rotate(pose.rotation, local));

/** @type {(pose: Pose, world: Vector) => Vector} */
export const toLocal = ({ position, rotation: q }, world) =>
  rotate([-q[0], -q[1], -q[2], q[3]], subtract(world, position));

/**
 * Applies `local`, then `parent`.
 * @type {(parent: Pose, local: Pose) => Pose}
 */
export const compose = (parent, local) => {
  const [a, b] = [parent.rotation, local.rotation];
  const [x, y, z] = add(cross(a, b), add(scale(a, b[3]), scale(b, a[3])));
  const w = a[3] * b[3] - dot(a, b);
  return { position: toWorld(parent, local.position), rotation: [x, y, z, w] };
};

/**
 * A rotation that lays the Y axis along the line of a direction, either way round.
 * @type {(direction: Vector) => Quaternion}
 */
export const alongY = (direction) => {
  const [x, y, z] = scale(direction, direction[1] < 0 ? -1 : 1);
  return unitQuaternion([z, 0, -x, y + magnitude(direction)]);
};
