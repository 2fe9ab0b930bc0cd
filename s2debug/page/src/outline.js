// The title and the list of Objects. Users' names reach the document as text, never as markup.

import { element } from "./dom.js";

/** @import { Scene } from "./scene.js" */

const MOST_LISTED = 500;

/**
 * @param {Scene} scene
 * @param {(object: number) => void} choose
 */
export function showOutline({ title, objects }, choose) {
  document.title = title;
  element("#title", HTMLElement).textContent = title;
  const noun = objects.length === 1 ? "Object" : "Objects";
  element("#census", HTMLElement).textContent = `${objects.length} ${noun}`;

  const list = element("#objects", HTMLElement);
  const addItem = () => list.appendChild(document.createElement("li"));
  objects.slice(0, MOST_LISTED).forEach((name, index) => {
    const button = addItem().appendChild(document.createElement("button"));
    button.textContent = name || `Object ${index}`;
    button.addEventListener("click", () => choose(index));
  });
  if (objects.length > MOST_LISTED)
    addItem().textContent = `and ${objects.length - MOST_LISTED} more`;
}
