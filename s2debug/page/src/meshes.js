// Triangle meshes for the scene's geometries. All primitives of a kind share one, scaled.

/** @import { Geometry } from "./scene.js" */

export const VERTEX_FLOATS = 7;

/** What the fragment shader paints on a surface. */
export const Pattern = { none: 0, edges: 1, quarters: 2, grid: 3, sheet: 4 };

/**
 * @typedef {object} Mesh
 * @property {number[] | Float32Array} vertices Seven numbers each: a position, the sense in which a capsule's
 *   length moves it along Y, and a normal, which is zero where faces are flat.
 * @property {number[]} indices
 * @property {number} pattern
 * @property {number} [version] Changes with the vertices of a deformable.
 */

/**
 * @typedef {object} Model A mesh at the size of one geometry.
 * @property {Mesh} mesh
 * @property {number[]} size The scale along each axis, then half of a capsule's length.
 */

/**
 * @param {number[]} positions
 * @param {number[]} indices
 * @param {number} pattern
 * @returns {Mesh}
 */
function faceted(positions, indices, pattern) {
  const vertices = [];
  for (let i = 0; i < positions.length; i += 3) {
    vertices.push(positions[i], positions[i + 1], positions[i + 2], 0, 0, 0, 0);
  }
  return { vertices, indices, pattern };
}

/**
 * Turns a profile about Y.
 * @param {number[][]} profile Radius, height, sense, and the normal's radial and Y components.
 * @param {number} segments
 * @returns {Mesh}
 */
function lathe(profile, segments) {
  /** @type {Mesh & {vertices: number[]}} */
  const mesh = { vertices: [], indices: [], pattern: Pattern.quarters };
  profile.forEach(([radius, y, sense, outward, upward], ring) => {
    for (let i = 0; i < segments; i++) {
      const angle = (2 * Math.PI * i) / segments;
      const [x, z] = [Math.cos(angle), Math.sin(angle)];
      mesh.vertices.push(radius * x, y, radius * z, sense, outward * x, upward, outward * z);
      if (ring === 0) continue;
      const [a, b] = [ring * segments + i, ring * segments + ((i + 1) % segments)];
      mesh.indices.push(a, b, b - segments, a, b - segments, a - segments);
    }
  });
  return mesh;
}

/**
 * Two hemispheres, which the shader moves apart; a sphere is a capsule of no length.
 * @param {number} segments A multiple of four.
 */
function capsuleMesh(segments) {
  const profile = [];
  for (const sense of [-1, 1]) {
    for (let ring = 0; ring <= segments / 4; ring++) {
      const latitude = 2 * Math.PI * (ring / segments + (sense - 1) / 8);
      const [radius, y] = [Math.cos(latitude), Math.sin(latitude)];
      profile.push([radius, y, sense, radius, y]);
    }
  }
  return lathe(profile, segments);
}

/** @param {number} segments */
function cylinderMesh(segments) {
  const bottom = [
    [0, -1, 0, 0, -1],
    [1, -1, 0, 0, -1],
    [1, -1, 0, 1, 0],
  ];
  const top = [
    [1, 1, 0, 1, 0],
    [1, 1, 0, 0, 1],
    [0, 1, 0, 0, 1],
  ];
  return lathe([...bottom, ...top], segments);
}

function boxMesh() {
  const corners = [...Array(8).keys()].flatMap((i) => [1, 2, 4].map((bit) => (i & bit ? 1 : -1)));
  const faces = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
  ];
  return faceted(
    corners,
    faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
    Pattern.edges,
  );
}

/**
 * Moves a deformable's vertices, and gives each the mean normal of its triangles, by area.
 * @param {Mesh} mesh
 * @param {Float64Array} positions
 */
export function reshape({ vertices, indices }, positions) {
  vertices.fill(0);
  for (let i = 0; i < positions.length; i++)
    vertices[VERTEX_FLOATS * Math.floor(i / 3) + (i % 3)] = positions[i];
  for (let first = 0; first < indices.length; first += 3) {
    const [a, b, c] = [3 * indices[first], 3 * indices[first + 1], 3 * indices[first + 2]];
    for (let axis = 0; axis < 3; axis++) {
      const [j, k] = [(axis + 1) % 3, (axis + 2) % 3];
      const normal =
        (positions[b + j] - positions[a + j]) * (positions[c + k] - positions[a + k]) -
        (positions[b + k] - positions[a + k]) * (positions[c + j] - positions[a + j]);
      for (let i = first; i < first + 3; i++)
        vertices[VERTEX_FLOATS * indices[i] + 4 + axis] += normal;
    }
  }
  for (let at = 4; at < vertices.length; at += VERTEX_FLOATS) {
    const length = Math.hypot(vertices[at], vertices[at + 1], vertices[at + 2]) || 1;
    for (let i = at; i < at + 3; i++) vertices[i] /= length;
  }
}

export class MeshLibrary {
  /** @param {number} shapeCount Crowds get coarser curves. */
  constructor(shapeCount) {
    const segments = shapeCount > 2000 ? 16 : 32;
    this.capsule = capsuleMesh(segments);
    this.cylinder = cylinderMesh(segments);
    this.box = boxMesh();
    this.bone = { ...cylinderMesh(8), pattern: Pattern.none };
    this.plane = faceted(
      [-1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1],
      [0, 1, 2, 0, 2, 3],
      Pattern.grid,
    );
  }

  /**
   * @param {Geometry} geometry
   * @returns {Model}
   */
  model(geometry) {
    switch (geometry.kind) {
      case "sphere":
        return this.model({ kind: "capsule", radius: geometry.radius, length: 0 });
      case "capsule": {
        const [radius, half] = [geometry.radius, geometry.length / 2];
        return { mesh: this.capsule, size: [radius, radius, radius, half] };
      }
      case "cylinder": {
        const size = [geometry.radius, geometry.length / 2, geometry.radius, 0];
        return { mesh: this.cylinder, size };
      }
      case "box": {
        const size = [...geometry.size.map((full) => full / 2), 0];
        return { mesh: this.box, size };
      }
      case "plane":
        return { mesh: this.plane, size: [1, 1, 1, 0] };
      case "triangles": {
        const mesh = faceted(geometry.vertices, geometry.indices, Pattern.none);
        return { mesh, size: [1, 1, 1, 0] };
      }
      case "skin": {
        const vertices = new Float32Array(VERTEX_FLOATS * geometry.count);
        const mesh = { vertices, indices: geometry.indices, pattern: Pattern.sheet };
        return { mesh, size: [1, 1, 1, 0] };
      }
    }
  }
}
