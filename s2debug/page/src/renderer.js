// Draws a stage: a depth pass from the sun, then the lit surfaces, then the overlays.

import { HALF_VIEW } from "./camera.js";
import { InstancedMesh, InstancedStrip, Program, createProbe, createShadowMap } from "./gpu.js";
import { SKY_COLOUR } from "./palette.js";
import {
  FLAT_FRAGMENT,
  LINE_VERTEX,
  SHADOW_FRAGMENT,
  SHADOW_VERTEX,
  SURFACE_FRAGMENT,
  SURFACE_VERTEX,
  TRIANGLE_VERTEX,
} from "./shaders.js";
import { gridCell } from "./stage.js";
import { LINE_LAYOUT, TRIANGLE_LAYOUT } from "./strokes.js";
import { scale } from "./vector.js";

/** @import { Camera } from "./camera.js" */
/** @import { Instances } from "./instances.js" */
/** @import { Mesh } from "./meshes.js" */
/** @import { Stage } from "./stage.js" */

const SHADOW_MAP_SIDE = 2048;
const SUN_YAW = -0.5;
const SUN_PITCH = 0.95;
/** In CSS pixels. */
const LINE_WIDTH = 1.7;
/** The opacity of lines behind shapes, where most contacts and joints are. */
const HIDDEN_LINES = 0.45;

/**
 * The box that the shadow map covers. It follows the camera, to stay sharp at any zoom.
 * @param {Camera} camera
 */
function sunUniforms(camera) {
  const { right, up, back } = camera.basis(SUN_YAW, SUN_PITCH);
  return {
    sunAxes: [...right, ...up, ...scale(back, -1)],
    sunReach: scale([0.9, 0.9, 10], camera.distance),
  };
}

/**
 * @param {Camera} camera
 * @param {number} width
 * @param {number} height
 */
function viewUniforms(camera, width, height) {
  const { right, up, back } = camera.basis();
  const zoom = Math.min(width, height) / HALF_VIEW;
  return {
    viewAxes: [...right, ...up, ...back],
    eye: scale(back, camera.distance),
    lens: [zoom / width, zoom / height, camera.distance / 50],
    vertical: camera.vertical,
    sky: SKY_COLOUR.slice(0, 3),
    cell: [gridCell(camera)],
  };
}

export class Renderer {
  /** @type {Map<Mesh, InstancedMesh>} */
  #uploaded = new Map();

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const gl = canvas.getContext("webgl2", { alpha: false });
    if (!gl)
      throw new Error("This replay needs WebGL2, which this browser lacks or has turned off.");
    this.canvas = canvas;
    this.gl = gl;
    this.shadowProgram = new Program(gl, SHADOW_VERTEX, SHADOW_FRAGMENT);
    this.surfaceProgram = new Program(gl, SURFACE_VERTEX, SURFACE_FRAGMENT);
    this.pickProgram = new Program(gl, SURFACE_VERTEX, FLAT_FRAGMENT);
    this.lineProgram = new Program(gl, LINE_VERTEX, FLAT_FRAGMENT);
    this.triangleProgram = new Program(gl, TRIANGLE_VERTEX, FLAT_FRAGMENT);
    this.lines = new InstancedStrip(gl, LINE_LAYOUT, 4);
    this.triangles = new InstancedStrip(gl, TRIANGLE_LAYOUT, 3);
    this.probe = createProbe(gl);
    this.patternUniform = this.surfaceProgram.locate("pattern");
    this.shadowMap = createShadowMap(gl, SHADOW_MAP_SIDE);
    gl.enable(gl.DEPTH_TEST);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
  }

  /**
   * @param {Stage} stage
   * @param {Camera} camera
   */
  draw(stage, camera) {
    const { gl } = this;
    const [width, height] = this.#fitCanvas();
    const [sun, view] = [sunUniforms(camera), viewUniforms(camera, width, height)];
    gl.clearColor(SKY_COLOUR[0], SKY_COLOUR[1], SKY_COLOUR[2], 1);

    this.#begin(this.shadowMap, SHADOW_MAP_SIDE, SHADOW_MAP_SIDE);
    this.shadowProgram.use(sun);
    this.#drawAll(stage.solids, null);

    this.#begin(null, width, height);
    this.surfaceProgram.use({ ...sun, ...view });
    this.#drawAll(stage.solids, this.patternUniform);
    this.#drawAll(stage.planes, this.patternUniform);

    gl.enable(gl.BLEND);
    this.triangleProgram.use(view);
    this.triangles.draw(stage.strokes.triangles.floats());
    // These are faint enough for their order not to show.
    gl.depthMask(false);
    this.surfaceProgram.use({});
    this.#drawAll(stage.translucent, this.patternUniform);
    const pen = [this.canvas.clientWidth, this.canvas.clientHeight].map(
      (side) => LINE_WIDTH / side,
    );
    for (const [test, opacity] of [
      [gl.GEQUAL, HIDDEN_LINES],
      [gl.LESS, 1],
    ]) {
      gl.depthFunc(test);
      this.lineProgram.use({ ...view, pen: [...pen, opacity] });
      this.lines.draw(stage.strokes.lines.floats());
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /**
   * The track at a place on the canvas, in CSS pixels.
   * @param {Stage} stage Arranged for picking.
   * @param {Camera} camera
   * @param {number} x
   * @param {number} y
   */
  pick(stage, camera, x, y) {
    const { gl } = this;
    const [width, height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    gl.clearColor(0, 0, 0, 0);
    this.#begin(this.probe, 1, 1);
    gl.viewport(-Math.floor(x), Math.floor(y) + 1 - height, width, height);
    this.pickProgram.use(viewUniforms(camera, width, height));
    this.#drawAll(stage.solids, null);
    this.#drawAll(stage.planes, null);
    const bytes = new Uint8Array(4);
    gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    const code = (bytes[0] << 16) | (bytes[1] << 8) | bytes[2];
    return code > 0 ? code - 1 : undefined;
  }

  /** Lets go of the meshes of a stage that is done with. */
  forgetMeshes() {
    this.#uploaded.clear();
  }

  #fitCanvas() {
    const { canvas } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.max(1, Math.round(side * Math.min(devicePixelRatio, 2))),
    );
    if (canvas.width !== width || canvas.height !== height)
      Object.assign(canvas, { width, height });
    return [width, height];
  }

  /**
   * @param {WebGLFramebuffer | null} framebuffer
   * @param {number} width
   * @param {number} height
   */
  #begin(framebuffer, width, height) {
    const { gl } = this;
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
  }

  /**
   * @param {Instances} instances
   * @param {WebGLUniformLocation | null} patternUniform
   */
  #drawAll(instances, patternUniform) {
    for (const [mesh, { data, used }] of instances.lists) {
      if (used === 0) continue;
      const uploaded = this.#uploaded.get(mesh) ?? new InstancedMesh(this.gl, mesh);
      this.#uploaded.set(mesh, uploaded);
      this.gl.uniform1i(patternUniform, mesh.pattern);
      uploaded.draw(data.subarray(0, used));
    }
  }
}
