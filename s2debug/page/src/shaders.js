// The GLSL programs. Positions are in world axes, relative to the camera's target.

import { Pattern } from "./meshes.js";

const PLACEMENT = `#version 300 es
layout(location = 0) in vec4 vertex;
layout(location = 1) in vec3 vertexNormal;
layout(location = 2) in vec3 position;
layout(location = 3) in vec4 rotation;
layout(location = 4) in vec4 size;
layout(location = 5) in vec4 instanceColour;

vec3 turn(vec3 v) { return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v); }
vec3 sized() { return vertex.xyz * size.xyz + vec3(0.0, vertex.w * size.w, 0.0); }
`;

export const SHADOW_VERTEX = `${PLACEMENT}
uniform mat3 sunAxes;
uniform vec3 sunReach;

void main() { gl_Position = vec4((position + turn(sized())) * sunAxes / sunReach, 1.0); }
`;

export const SHADOW_FRAGMENT = `#version 300 es
void main() {}
`;

const PROJECTION = `
uniform mat3 viewAxes;
uniform vec3 eye;
uniform vec3 lens; // The zoom across and upward, and the nearest depth. There is no farthest.

vec3 see(vec3 world) { return (world - eye) * viewAxes; }
vec4 project(vec3 seen) { return vec4(seen.xy * lens.xy, -seen.z - 2.0 * lens.z, -seen.z); }
`;

export const SURFACE_VERTEX = `${PLACEMENT}${PROJECTION}
out vec3 world, local, smoothNormal;
flat out vec3 halfSize;
flat out vec4 colour;

void main() {
  local = sized();
  world = position + turn(local);
  smoothNormal = turn(vertexNormal);
  halfSize = size.xyz;
  colour = instanceColour;
  gl_Position = project(see(world));
}
`;

export const SURFACE_FRAGMENT = `#version 300 es
precision highp float;
uniform highp sampler2DShadow shadowMap;
uniform mat3 sunAxes;
uniform vec3 sunReach, eye, vertical, sky;
uniform float cell;
uniform int pattern;
in vec3 world, local, smoothNormal;
flat in vec3 halfSize;
flat in vec4 colour;
out vec4 pixel;

float sunlight(vec3 normal) {
  float texel = 1.0 / float(textureSize(shadowMap, 0).x);
  // Looking up a little off the surface keeps it from shading itself.
  vec3 at = (world + normal * 5.0 * texel * sunReach.x) * sunAxes / sunReach;
  float lit = 0.0;
  for (int i = 0; i < 4; i++) {
    vec2 offset = (vec2(i & 1, i >> 1) - 0.5) * 1.4 * texel;
    lit += 0.25 * texture(shadowMap, 0.5 * at + 0.5 + vec3(offset, 0.0));
  }
  return mix(lit, 1.0, smoothstep(0.85, 1.0, max(abs(at.x), abs(at.y))));
}

float gridLine(float spacing) {
  vec2 at = local.xz / spacing, perPixel = fwidth(at);
  vec2 pixels = abs(fract(at + 0.5) - 0.5) / perPixel;
  float crowding = smoothstep(0.03, 0.25, max(perPixel.x, perPixel.y));
  return (1.0 - min(min(pixels.x, pixels.y), 1.0)) * (1.0 - crowding);
}

// How much to darken: edges part neighbouring boxes, and quarters show a round thing's spin.
float marking() {
  if (pattern == ${Pattern.edges}) {
    vec3 gap = halfSize - abs(local);
    vec3 near = 1.0 - smoothstep(0.4, 1.4, gap / max(fwidth(local), 1e-4 * halfSize));
    return 0.3 * max(near.x * near.y, near.z * max(near.x, near.y));
  }
  if (pattern == ${Pattern.quarters}) {
    vec2 side = clamp(local.xz / max(fwidth(local.xz), 1e-9), -1.0, 1.0);
    return 0.11 * (1.0 + side.x * side.y);
  }
  return pattern == ${Pattern.grid} ? 0.14 * (gridLine(cell) + gridLine(10.0 * cell)) : 0.0;
}

void main() {
  vec3 facet = normalize(cross(dFdx(world) / cell, dFdy(world) / cell));
  vec3 normal = dot(smoothNormal, smoothNormal) > 0.01 ? normalize(smoothNormal) : facet;
  bool isBack = pattern == ${Pattern.sheet} && !gl_FrontFacing;
  if (isBack && dot(normal, facet) < 0.0) normal = -normal;
  vec3 toSun = -sunAxes[2], toEye = normalize(eye - world);
  float sun = max(dot(normal, toSun), 0.0) * sunlight(normal);
  float skyward = 0.5 + 0.5 * dot(normal, vertical);
  vec3 light = mix(vec3(0.22, 0.21, 0.22), vec3(0.42, 0.46, 0.54), skyward)
    + 0.12 * max(dot(normal, toEye), 0.0) + vec3(0.70, 0.66, 0.57) * sun;
  float gloss = 0.12 * sun * pow(max(dot(normal, normalize(toSun + toEye)), 0.0), 48.0);
  vec3 shaded = pow(colour.rgb, vec3(2.2)) * (isBack ? 0.75 : 1.0 - marking()) * light + gloss;
  float haze = pattern == ${Pattern.grid} ? smoothstep(0.05, 0.5, length(local) / halfSize.x) : 0.0;
  pixel = vec4(mix(pow(shaded, vec3(1.0 / 2.2)), sky, haze), colour.a);
}
`;

/** Paints each instance in its own colour, exactly. */
export const FLAT_FRAGMENT = `#version 300 es
precision highp float;
flat in vec4 colour;
out vec4 pixel;

void main() { pixel = colour; }
`;

/** Each instance is a strip of four vertices, as wide on the screen wherever it is. */
export const LINE_VERTEX = `#version 300 es
${PROJECTION}
layout(location = 0) in vec3 from;
layout(location = 1) in vec3 to;
layout(location = 2) in vec4 instanceColour;
uniform vec3 pen; // Half of the width, across and upward, and the opacity.
flat out vec4 colour;

// An end behind the eye is moved along the line, to the nearest depth.
vec3 clipped(vec3 end, vec3 other) {
  float limit = -1.1 * lens.z;
  return end.z > limit && other.z < limit ? mix(end, other, (end.z - limit) / (end.z - other.z)) : end;
}

void main() {
  vec3 a = see(from), b = see(to);
  // Coming a little nearer lifts a line off the surface that it lies in.
  vec4 first = project(0.998 * clipped(a, b)), second = project(0.998 * clipped(b, a));
  vec2 along = (second.xy / second.w - first.xy / first.w) / pen.xy;
  vec2 across = vec2(-along.y, along.x) / max(length(along), 1e-9) * pen.xy;
  gl_Position = gl_VertexID < 2 ? first : second;
  gl_Position.xy += across * gl_Position.w * (gl_VertexID % 2 == 0 ? 1.0 : -1.0);
  colour = vec4(instanceColour.rgb, instanceColour.a * pen.z);
}
`;

export const TRIANGLE_VERTEX = `#version 300 es
${PROJECTION}
layout(location = 0) in vec3 a;
layout(location = 1) in vec3 b;
layout(location = 2) in vec3 c;
layout(location = 3) in vec4 instanceColour;
flat out vec4 colour;

void main() {
  gl_Position = project(0.999 * see(gl_VertexID == 0 ? a : gl_VertexID == 1 ? b : c));
  vec3 normal = normalize(cross(normalize(b - a), normalize(c - a))) * viewAxes;
  float light = 0.75 + 0.25 * dot(normal * sign(normal.z), vec3(-0.4, 0.75, 0.5));
  colour = vec4(instanceColour.rgb * light, instanceColour.a);
}
`;
