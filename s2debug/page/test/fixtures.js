// The pages that `.ci/page` has the examples and the gallery write, in the folder that it names.

import { resolve } from "node:path";

/** @param {string} name */
export function fixture(name) {
  const folder = process.env.S2_PAGES;
  if (!folder) throw new Error("S2_PAGES is not set: run these tests through .ci/page.");
  return resolve(folder, name);
}
