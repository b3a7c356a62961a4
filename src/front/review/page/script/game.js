// Steps through a game and its side lines.

/** @typedef {{line: SideLine, shown: number}} Detour A side line, and how many of its moves are on the board. */

/** @type {Game} */
let game;
let ply = 0;
let flipped = false;
/** @type {Detour?} */
let detour = null;

/** @returns {Place} */
function place() {
  return { view: "game", game: game.number, ply, side: flipped ? "black" : "white" };
}

/** @param {Place} place */
function enterGame({ game: number, ply: target, side }) {
  if (game?.number !== number) {
    game = loadGame(number);
    showNotes();
  }
  flipped = side ? side === "black" : game.flipped;
  ply = clamped(target);
  showTitle(game.title, [...game.when, ...game.occasion].join(" · "));
}

/** @param {number} target */
function clamped(target) {
  return Math.max(0, Math.min(target, game.stops.length - 1));
}

/** @param {number} target */
function isError(target) {
  return Boolean(game.stops[target]?.remark?.exercise) || target === game.slide?.worst;
}

/** @param {1 | -1} direction */
function nearestError(direction) {
  let target = ply + direction;
  while (game.stops[target] && !isError(target)) target += direction;
  return game.stops[target] ? target : undefined;
}

/**
 * The position on the board, and the move that can be played in it.
 * @returns {[Position, Arrow]}
 */
function scene() {
  if (detour) {
    const { line, shown } = detour;
    const position = positionsAlong(game.positions[line.start], line.steps)[shown];
    return [position, { kind: shown ? "best" : line.kind, uci: line.steps[shown]?.uci ?? "" }];
  }
  const [{ remark, best }, next] = [game.stops[ply], game.stops[ply + 1]?.remark];
  if (remark?.exercise)
    return [game.positions[ply], { kind: "refutation", uci: remark.sequel[0]?.uci ?? "" }];
  return [game.positions[ply], { kind: next?.exercise ? "better" : "best", uci: best }];
}

/**
 * @param {number} target
 * @param {Detour?} branch
 */
function goTo(target, branch = null) {
  [ply, detour] = [clamped(target), branch];
  document.body.dataset.mode = detour ? "side-line" : "game";
  const [position, arrow] = scene();
  drawBoard(byId("board"), position, flipped, { arrow });
  byId("detail").replaceChildren(...(detour ? sideLineCard(detour) : moveCard()));
  drawGraph(game, ply);
  for (const move of byId("notes").querySelectorAll("[data-ply]")) {
    move.ariaCurrent = move.getAttribute("data-ply") === String(ply) ? "step" : null;
  }
  for (const { id, target } of STEPS)
    byId(id).toggleAttribute("disabled", !detour && (target() ?? ply) === ply);
  remember(place());
}

/**
 * Goes to a move, and brings the board and the reason into view.
 * @param {number} target
 */
function reveal(target) {
  goTo(target);
  for (const part of [byId("board"), byId("detail").querySelector(".reason")]) {
    part?.scrollIntoView({ block: "nearest" });
  }
}

/**
 * Steps along the line on the board. Stepping back out of a side line returns to the game.
 * @param {1 | -1} direction
 */
function stepBy(direction) {
  if (!detour) return goTo(ply + direction);
  const { line, shown } = detour;
  goTo(ply, shown + direction < 0 ? null : { line, shown: Math.min(shown + direction, line.steps.length) });
}

function flip() {
  flipped = !flipped;
  goTo(ply, detour);
}

/**
 * The buttons and keys that move through the game, each with the ply that it leads to.
 * @type {{id: string, key: string, target: () => number | undefined, go: (target: number) => void}[]}
 */
const STEPS = [
  { id: "first", key: "Home", target: () => 0, go: goTo },
  { id: "previous-error", key: "ArrowUp", target: () => nearestError(-1), go: reveal },
  { id: "previous", key: "ArrowLeft", target: () => clamped(ply - 1), go: () => stepBy(-1) },
  { id: "next", key: "ArrowRight", target: () => clamped(ply + 1), go: () => stepBy(1) },
  { id: "next-error", key: "ArrowDown", target: () => nearestError(1), go: reveal },
  { id: "last", key: "End", target: () => clamped(Infinity), go: goTo },
];

/** @param {PointerEvent} event */
function scrubTo(event) {
  const target = clamped(plyUnder(game.stops, event));
  if (detour || target !== ply) goTo(target);
}

/** @type {Gestures} */
const GRAPH_GESTURES = {
  tap: scrubTo,
  drag: (event, start) => (event.pointerType === "mouse" || isSideways(event, start)) && scrubTo(event),
};

/** @type {Gestures} */
const STEPPING_GESTURES = { tap: (event) => stepBy(pointOnBoard(event, false).x < 4 * SQUARE ? -1 : 1) };
