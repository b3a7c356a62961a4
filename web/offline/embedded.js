// The review that is embedded in the page.

/** @import { Closing, Contents, GameView } from "../types.js" */

/** @param {string} kind */
const scripts = (kind) => [...document.querySelectorAll(`script[data-kind="${kind}"]`)];

/** @param {Element} script */
const parsed = (script) => JSON.parse(script.textContent ?? "");

/** @type {Contents[]} */
export const contents = scripts("contents").map(parsed);

/** @type {Closing} */
export const closing = parsed(scripts("closing")[0]);

/**
 * The game with this number, or else the first.
 * @param {number} id
 * @returns {GameView}
 */
export function gameWith(id) {
  const index = contents.findIndex(({ listing }) => listing.id === id);
  return parsed(scripts("game")[Math.max(0, index)]);
}
