// Typed access to the elements of `index.html`. Users' names reach it as text, never as markup.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
export function element(selector, type) {
  const found = document.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page is damaged: ${selector} is missing.`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {(Node | string)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * Replacing the text under a pressed pointer would swallow the click in some browsers.
 * @param {Element} target
 * @param {string} text
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @type {(colour: number[]) => string} */
export const cssColour = (colour) =>
  `rgb(${colour
    .slice(0, 3)
    .map((channel) => 255 * channel)
    .join(" ")})`;

/** @param {number[]} colour */
export function swatch(colour) {
  const made = Object.assign(make("span"), { className: "swatch" });
  made.style.background = cssColour(colour);
  return made;
}

/**
 * @param {boolean} checked
 * @param {(checked: boolean) => void} changed
 * @param {(Node | string)[]} label
 */
export function checkbox(checked, changed, ...label) {
  const input = Object.assign(make("input"), { type: "checkbox", checked });
  input.oninput = () => changed(input.checked);
  return make("label", input, ...label);
}

/**
 * Gives a canvas a pixel for each of the screen's, and a cleared context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function freshContext(canvas) {
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = canvas.getContext("2d");
  context?.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * Covers the page with a message, or uncovers it.
 * @param {string | null} text
 */
export function showMessage(text) {
  const message = element("#message", HTMLElement);
  message.textContent = text;
  message.hidden = text === null;
  document.body.classList.toggle("waiting", text !== null);
}
