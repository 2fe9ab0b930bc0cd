// Thin wrappers over WebGL2: programs, instanced meshes and the shadow map.

import { INSTANCE_FLOATS, INSTANCE_LAYOUT } from "./instances.js";

/** @import { Mesh } from "./meshes.js" */

export class Program {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {string} vertexSource
   * @param {string} fragmentSource
   */
  constructor(gl, vertexSource, fragmentSource) {
    this.gl = gl;
    this.program = gl.createProgram();
    this.#attach(gl.VERTEX_SHADER, vertexSource);
    this.#attach(gl.FRAGMENT_SHADER, fragmentSource);
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) {
      throw new Error(`WebGL2 refused a shader: ${gl.getProgramInfoLog(this.program)}`);
    }
  }

  /** @param {Record<string, number[]>} uniforms Scalars, vectors and 3 × 3 matrices. */
  use(uniforms) {
    const { gl } = this;
    gl.useProgram(this.program);
    for (const [name, value] of Object.entries(uniforms)) {
      if (value.length === 9) gl.uniformMatrix3fv(this.locate(name), false, value);
      else if (value.length === 3) gl.uniform3fv(this.locate(name), value);
      else gl.uniform1fv(this.locate(name), value);
    }
  }

  /** @param {string} name */
  locate(name) {
    return this.gl.getUniformLocation(this.program, name);
  }

  /**
   * @param {number} type
   * @param {string} source
   */
  #attach(type, source) {
    const shader = this.gl.createShader(type);
    if (!shader) throw new Error("WebGL2 could not make a shader.");
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    this.gl.attachShader(this.program, shader);
  }
}

/**
 * Points consecutive attributes at the interleaved floats of a new buffer, and leaves that bound.
 * @param {WebGL2RenderingContext} gl
 * @param {number} firstLocation
 * @param {number[]} sizes
 * @param {number} divisor
 */
function attributeBuffer(gl, firstLocation, sizes, divisor) {
  const [buffer, stride] = [gl.createBuffer(), 4 * sizes.reduce((sum, size) => sum + size)];
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  let offset = 0;
  sizes.forEach((size, i) => {
    gl.enableVertexAttribArray(firstLocation + i);
    gl.vertexAttribPointer(firstLocation + i, size, gl.FLOAT, false, stride, offset);
    gl.vertexAttribDivisor(firstLocation + i, divisor);
    offset += 4 * size;
  });
  return buffer;
}

export class InstancedMesh {
  /** @type {number | undefined | null} That of the vertices that were last uploaded. */
  #version = null;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Mesh} mesh
   */
  constructor(gl, mesh) {
    this.gl = gl;
    this.mesh = mesh;
    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint32Array(mesh.indices), gl.STATIC_DRAW);
    this.vertexBuffer = attributeBuffer(gl, 0, [4, 3], 0);
    this.instanceBuffer = attributeBuffer(gl, 2, INSTANCE_LAYOUT, 1);
  }

  /** @param {Float32Array} instances */
  draw(instances) {
    const { gl, mesh } = this;
    gl.bindVertexArray(this.vertexArray);
    if (this.#version !== mesh.version) {
      this.#version = mesh.version;
      gl.bindBuffer(gl.ARRAY_BUFFER, this.vertexBuffer);
      const usage = mesh.version === undefined ? gl.STATIC_DRAW : gl.STREAM_DRAW;
      gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(mesh.vertices), usage);
    }
    gl.bindBuffer(gl.ARRAY_BUFFER, this.instanceBuffer);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    const count = instances.length / INSTANCE_FLOATS;
    gl.drawElementsInstanced(gl.TRIANGLES, mesh.indices.length, gl.UNSIGNED_INT, 0, count);
  }
}

/** Instances whose few vertices the shader makes up. */
export class InstancedStrip {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number[]} layout
   * @param {number} vertices
   */
  constructor(gl, layout, vertices) {
    this.gl = gl;
    this.vertices = vertices;
    this.floats = layout.reduce((sum, size) => sum + size);
    this.vertexArray = gl.createVertexArray();
    gl.bindVertexArray(this.vertexArray);
    this.buffer = attributeBuffer(gl, 0, layout, 1);
  }

  /** @param {Float32Array} instances */
  draw(instances) {
    const { gl } = this;
    if (instances.length === 0) return;
    gl.bindVertexArray(this.vertexArray);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    gl.bufferData(gl.ARRAY_BUFFER, instances, gl.STREAM_DRAW);
    gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, this.vertices, instances.length / this.floats);
  }
}

/**
 * A framebuffer of one pixel, with depth and no smoothing of edges.
 * @param {WebGL2RenderingContext} gl
 */
export function createProbe(gl) {
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  for (const [attachment, format] of [
    [gl.COLOR_ATTACHMENT0, gl.RGBA8],
    [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
  ]) {
    const buffer = gl.createRenderbuffer();
    gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
    gl.renderbufferStorage(gl.RENDERBUFFER, format, 1, 1);
    gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
  }
  return framebuffer;
}

/**
 * Makes a depth texture, leaves it bound for sampling, and returns a framebuffer that fills it.
 * @param {WebGL2RenderingContext} gl
 * @param {number} side In texels.
 */
export function createShadowMap(gl, side) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, side, side);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
  const framebuffer = gl.createFramebuffer();
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, texture, 0);
  return framebuffer;
}
