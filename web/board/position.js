// Positions, and how a move changes one. Which moves are legal comes from Rust.

/** @import { Side, Step } from "../types.js" */

/**
 * @typedef {object} Position
 * @property {string[]} board The FEN letter or nothing for each square, from 0 for a1 to 63 for h8.
 * @property {number} plies Since move 1, so that White is to move if it is even.
 * @property {number[]} moved The squares of the last move.
 * @property {boolean} isCheck
 */

export const START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";

/**
 * @param {string} fen
 * @returns {Position}
 */
export function fromFen(fen) {
  const [placement, side, , , , number] = fen.split(" ");
  const letters = [...placement.split("/").reverse().join("")];
  const board = letters.flatMap((letter) => (Number(letter) ? Array(Number(letter)).fill("") : letter));
  return { board, plies: 2 * (Number(number) - 1) + (side === "b" ? 1 : 0), moved: [], isCheck: false };
}

/** @param {string} letter */
export const isWhite = (letter) => letter < "a";

/** @type {(position: Position) => Side} */
export const sideToMove = ({ plies }) => (plies % 2 ? "black" : "white");

/** @type {(side: Side) => Side} */
export const other = (side) => (side === "white" ? "black" : "white");

/** @param {string} name Such as `e4`. */
export const squareNamed = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);

/**
 * Where a move starts, where it aims, and where its piece lands. The last two differ only in castling, which
 * aims at the rook.
 * @param {Position} position
 * @param {string} uci
 */
export function squaresOf({ board }, uci) {
  const [from, aim] = [squareNamed(uci), squareNamed(uci.slice(2))];
  const castles = board[aim] !== "" && isWhite(board[aim]) === isWhite(board[from]);
  return { from, aim, to: castles ? from - (from % 8) + (aim > from ? 6 : 2) : aim, castles };
}

/**
 * @param {Position} position
 * @param {Step} step
 * @returns {Position}
 */
export function after(position, { uci, san }) {
  const next = { board: [...position.board], plies: position.plies + 1, isCheck: /[+#]$/.test(san) };
  if (!uci) return { ...next, moved: [] };
  const { board } = next;
  const { from, aim, to, castles } = squaresOf(position, uci);
  const [piece, met] = [board[from], board[aim]];
  board[from] = board[aim] = "";
  if (castles) board[aim > from ? to - 1 : to + 1] = met;
  const isEnPassant = piece.toLowerCase() === "p" && !met && from % 8 !== to % 8;
  if (isEnPassant) board[from - (from % 8) + (to % 8)] = "";
  const promoted = uci.slice(4);
  board[to] = (isWhite(piece) ? promoted.toUpperCase() : promoted) || piece;
  return { ...next, moved: [from, to] };
}

/** @type {(start: Position, line: Step[]) => Position} */
export const afterLine = (start, line) => line.reduce(after, start);

/**
 * A move as it is written in a line, where Black's has a number only at the start.
 * @param {number} plies Those before it.
 * @param {Step} step
 */
export function numbered(plies, { san }, startsLine = true) {
  const number = Math.floor(plies / 2) + 1;
  return (plies % 2 === 0 ? `${number}.` : startsLine ? `${number}...` : "") + san;
}

/** @type {(plies: number, line: Step[]) => string} */
export const lineText = (plies, line) => line.map((step, index) => numbered(plies + index, step, !index)).join(" ");

/** @param {Step[]} line */
export const inUci = (line) => line.map(({ uci }) => uci);
