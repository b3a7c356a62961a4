// Draws a position and the marks on it.

import { fill, shape } from "../dom.js";
import { isWhite, sideToMove, squaresOf } from "./position.js";

/** @import { Position } from "./position.js" */

export const SQUARE = 100;

/**
 * @typedef {{kind: "best" | "better" | "refutation" | "played" | "threat" | "aim", from: number, to: number}} Arrow
 * @typedef {object} Marks
 * @property {Arrow[]} [arrows]
 * @property {number[]} [rings] The squares that matter.
 * @property {string} [sign] Of the last move.
 * @property {number} [held]
 * @property {number[]} [destinations]
 */

/**
 * The top left corner of a square.
 * @param {number} square
 * @param {boolean} flipped
 */
export function corner(square, flipped) {
  const seen = flipped ? 63 - square : square;
  return { x: (seen % 8) * SQUARE, y: (7 - Math.floor(seen / 8)) * SQUARE };
}

/**
 * The arrow of a move, if there is one.
 * @param {Position} position
 * @param {Arrow["kind"]} kind
 * @param {string | null | undefined} uci
 * @returns {Arrow[]}
 */
export function arrowOf(position, kind, uci) {
  if (!uci) return [];
  const { from, aim, to } = squaresOf(position, uci);
  // In Chess960 a king may castle without moving; then it points at its rook.
  return [{ kind, from, to: to === from ? aim : to }];
}

/** @type {(letter: string, place: {x: number, y: number}) => SVGElement} */
export const pieceShape = (letter, place) =>
  shape("use", { ...place, href: `#piece-${letter.toLowerCase()}`, class: isWhite(letter) ? "white" : "black" });

const DARK_SQUARES = [...Array(64).keys()]
  .filter((square) => (square + Math.floor(square / 8)) % 2 === 0)
  .map((square) => corner(square, false))
  .map(({ x, y }) => `M${x} ${y}h${SQUARE}v${SQUARE}h-${SQUARE}z`)
  .join("");

/** @param {boolean} flipped */
function coordinates(flipped) {
  return [...Array(8).keys()].flatMap((at) => [
    shape("text", { x: 5, y: at * SQUARE + 19 }, String(flipped ? at + 1 : 8 - at)),
    shape("text", { x: at * SQUARE + 85, y: 8 * SQUARE - 6 }, "abcdefgh"[flipped ? 7 - at : at]),
  ]);
}

/**
 * @param {Arrow} arrow
 * @param {boolean} flipped
 */
function arrowShape(arrow, flipped) {
  const [from, to] = [corner(arrow.from, flipped), corner(arrow.to, flipped)];
  const length = Math.hypot(to.x - from.x, to.y - from.y) - 8;
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  const [shaft, barb, head] = ["aim", "threat"].includes(arrow.kind) ? [5, 16, 28] : [9, 24, 38];
  return shape("path", {
    class: `arrow ${arrow.kind}`,
    d: `M22 -${shaft}H${length - head}V-${barb}L${length} 0L${length - head} ${barb}V${shaft}H22Z`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${degrees})`,
  });
}

/** @type {(sign: string, place: {x: number, y: number}) => SVGElement} */
const badge = (sign, { x, y }) =>
  shape(
    "g",
    { class: "badge", "data-sign": sign, transform: `translate(${x + 80} ${y + 20})` },
    shape("circle", { r: 19 }),
    shape("text", { y: 8 }, sign),
  );

/** @type {(board: SVGElement, position: Position, flipped: boolean, marks?: Marks) => SVGElement} */
export const drawBoard = (board, position, flipped, marks = {}) => {
  const { arrows = [], rings = [], destinations = [], held, sign } = marks;
  /** @type {(square: number, kind: string) => SVGElement} */
  const tint = (square, kind) =>
    shape("rect", { ...corner(square, flipped), width: SQUARE, height: SQUARE, class: kind });
  /** @type {(square: number, kind: string, r: number) => SVGElement} */
  const circle = (square, kind, r) => {
    const { x, y } = corner(square, flipped);
    return shape("circle", { cx: x + SQUARE / 2, cy: y + SQUARE / 2, r, class: kind });
  };
  const king = position.board.indexOf(sideToMove(position) === "white" ? "K" : "k");
  const pieces = position.board.map((letter, square) => {
    const piece = letter ? pieceShape(letter, corner(square, flipped)) : null;
    piece?.setAttribute("data-square", String(square));
    return piece;
  });
  return fill(board, [
    shape("path", { class: "dark", d: DARK_SQUARES }),
    ...position.moved.map((square) => tint(square, "moved")),
    held !== undefined && tint(held, "held"),
    position.isCheck && circle(king, "check", 44),
    ...coordinates(flipped),
    ...rings.map((square) => circle(square, "ring", 45)),
    ...pieces,
    ...destinations.map((to) => (position.board[to] ? circle(to, "capture", 44) : circle(to, "destination", 15))),
    ...arrows.map((arrow) => arrowShape(arrow, flipped)),
    sign && position.moved.length > 0 && badge(sign, corner(position.moved[1], flipped)),
  ]);
};

/** @type {(position: Position, flipped?: boolean, marks?: Marks) => SVGElement} */
export const thumbnail = (position, flipped = sideToMove(position) === "black", marks = {}) =>
  drawBoard(
    shape("svg", { class: "board small", viewBox: "0 0 800 800", "aria-hidden": "true" }),
    position,
    flipped,
    marks,
  );
