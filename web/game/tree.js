// A game as a tree of moves.

import { after, fromFen, numbered } from "../board/position.js";

/** @import { Exercise, GameView, LineView, Remark, Standing, Step } from "../types.js" */
/** @import { Position } from "../board/position.js" */

/**
 * A position, and the move that led to it.
 * @typedef {object} Stop
 * @property {Stop?} parent
 * @property {Stop[]} children The first carries the line on.
 * @property {Step} step
 * @property {Position} position
 * @property {number} depth The plies since the start.
 * @property {boolean} isMain
 * @property {string[]} comments The author's, as is the sign.
 * @property {string} [sign]
 * @property {string} [note] The user's.
 * @property {Standing} [standing]
 * @property {string} [best] The best move from here.
 * @property {Remark} [remark]
 * @property {Exercise} [exercise]
 * @property {boolean} [isRevealed] Whether the user has asked for the better move.
 */

/**
 * @param {string} fen
 * @returns {Stop}
 */
export function rootOf(fen) {
  const step = { uci: "", san: "" };
  return { parent: null, children: [], step, position: fromFen(fen), depth: 0, isMain: true, comments: [] };
}

/**
 * The stop after a move, which is added if it is new.
 * @param {Stop} parent
 * @param {Step} step
 * @returns {Stop}
 */
export function childOf(parent, { uci, san }, isMain = false) {
  const known = parent.children.find((child) => child.step.uci === uci);
  if (known) return known;
  const [step, depth] = [{ uci, san }, parent.depth + 1];
  const child = { parent, children: [], step, position: after(parent.position, step), depth, isMain, comments: [] };
  parent.children.push(child);
  return child;
}

/**
 * Adds all that is known of a game to its tree.
 * @param {Stop} root
 * @param {GameView} game
 */
export function graft(root, game) {
  root.comments = game.line.comments;
  root.standing = game.review?.start ?? undefined;
  addLine(root, { ...game.line, comments: [] }, true);
}

/** @type {(start: Stop, line: LineView, isMain: boolean) => void} */
function addLine(start, line, isMain) {
  let parent = start;
  for (const { variations = [], comments = [], best, sign, standing, remark, exercise, ...step } of line.plies) {
    const stop = childOf(parent, step, isMain);
    stop.comments = [...new Set([...stop.comments, ...(parent === start ? line.comments : []), ...comments])];
    stop.sign ??= sign;
    // A variation may repeat a move of the game, which keeps its own verdict.
    if (standing && (isMain || !stop.isMain)) Object.assign(stop, { standing, remark, exercise });
    parent.best ??= best;
    for (const variation of variations) addLine(parent, variation, false);
    parent = stop;
  }
}

/**
 * The stops from the first move to this one.
 * @param {Stop} stop
 */
export function stopsTo(stop) {
  const stops = [];
  for (let at = stop; at.parent; at = at.parent) stops.push(at);
  return stops.reverse();
}

/**
 * The stops from this one to the end of its line.
 * @param {Stop} stop
 */
export function stopsFrom(stop) {
  const stops = [stop];
  for (let at = stop; at.children[0]?.isMain === stop.isMain; at = at.children[0]) stops.push(at.children[0]);
  return stops;
}

/**
 * Goes as far along some moves as the tree has them.
 * @param {Stop} start
 * @param {string[]} moves
 */
export function follow(start, moves) {
  let stop = start;
  for (const uci of moves) {
    const child = stop.children.find(({ step }) => step.uci === uci);
    if (!child) break;
    stop = child;
  }
  return stop;
}

/**
 * A move with the author's sign, and the coach's too where they differ.
 * @param {Stop} stop
 */
export function labelOf({ position, step, sign = "", remark }, startsLine = true) {
  const coach = remark?.sign ?? "";
  const signs = sign && coach && sign !== coach ? `${sign} (${coach})` : sign || coach;
  return numbered(position.plies - 1, step, startsLine) + signs;
}
