// Typed access to the elements of `index.html`.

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
 * Covers the view with a message, or uncovers it.
 * @param {string | null} text
 */
export function showMessage(text) {
  const message = element("#message", HTMLElement);
  message.textContent = text;
  message.hidden = text === null;
  element("header", HTMLElement).hidden = text !== null;
  element("footer", HTMLElement).hidden = text !== null;
}
