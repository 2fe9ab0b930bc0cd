// Moves the camera by mouse, pen and touch.

/** @import { Camera } from "./camera.js" */

/**
 * The middle of the pointers, and their mean distance from it.
 * @param {Map<number, PointerEvent>} pointers
 */
function grip(pointers) {
  const events = [...pointers.values()];
  /** @type {(measure: (event: PointerEvent) => number) => number} */
  const mean = (measure) => events.reduce((sum, event) => sum + measure(event), 0) / events.length;
  const [x, y] = [mean((event) => event.clientX), mean((event) => event.clientY)];
  return { x, y, spread: mean((event) => Math.hypot(event.clientX - x, event.clientY - y)) };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {() => void} changed
 */
export function bindGestures(canvas, camera, changed) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
  });
  canvas.addEventListener("pointerup", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip(pointers);
    const after = grip(pointers.set(event.pointerId, event));
    const side = Math.min(canvas.clientWidth, canvas.clientHeight);
    const [x, y] = [(after.x - before.x) / side, (after.y - before.y) / side];
    if (pointers.size > 1 || event.buttons > 1 || event.shiftKey) camera.pan(x, y);
    else camera.orbit(x, y);
    if (before.spread > 0 && after.spread > 0) camera.zoom(before.spread / after.spread);
    changed();
  });
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      camera.zoom(Math.exp(pixels / 700));
      changed();
    },
    { passive: false },
  );
}
