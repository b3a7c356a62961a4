// Keeps what is shown in the address, for reloading, for bookmarks and for the Back button.

/**
 * @typedef {object} Place
 * @property {"report" | "game" | "retry" | "puzzle"} view
 * @property {number} game
 * @property {number} ply
 * @property {"white" | "black"} [side] The one at the bottom, if it is not the game's usual one.
 */

const RETRY_MILLISECONDS = 1000;
let addressTimer = 0;

/** @param {Place} place */
function addressOf({ view, game, ply, side }) {
  if (view === "report") return "#report";
  return `#game=${game}&ply=${ply}${side ? `&side=${side}` : ""}${view === "game" ? "" : `&${view}`}`;
}

/** @returns {Place} */
function placeInAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  const exercise = /** @type {const} */ (["retry", "puzzle"]).find((view) => fields.has(view));
  return {
    view: report && !fields.has("game") ? "report" : (exercise ?? "game"),
    game: Number(fields.get("game")),
    ply: Math.floor(Number(fields.get("ply"))) || 0,
    side: /** @type {const} */ (["white", "black"]).find((side) => side === fields.get("side")),
  };
}

/**
 * Notes a step within a game, which is not worth an entry in the history.
 * @param {Place} place
 */
function remember(place) {
  const address = addressOf(place);
  clearTimeout(addressTimer);
  try {
    history.replaceState(null, "", address);
  } catch {
    // Browsers refuse changes that come as fast as a key repeats, some of them without a word.
  }
  if (location.hash !== address) addressTimer = setTimeout(remember, RETRY_MILLISECONDS, place);
}

/**
 * Goes somewhere from which Back returns.
 * @param {Place} place
 */
function visit(place) {
  if (location.hash !== addressOf(place)) history.pushState(null, "", addressOf(place));
  showPlace(place);
}
