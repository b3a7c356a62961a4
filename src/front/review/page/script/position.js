// Positions, and how a move changes one. Which moves are legal is part of the data.

/**
 * @typedef {object} Position
 * @property {string[]} board The FEN letter or nothing for each square, from 0 for a1 to 63 for h8.
 * @property {number} plies Since move 1, so that White is to move if it is even.
 * @property {number[]} moved The squares of the last move.
 */

/**
 * @param {string} fen
 * @returns {Position}
 */
function fromFen(fen) {
  const [placement, side, , , , number] = fen.split(" ");
  const letters = [...placement.split("/").reverse().join("")];
  const board = letters.flatMap((letter) => (Number(letter) ? Array(Number(letter)).fill("") : letter));
  return { board, plies: 2 * (Number(number) - 1) + (side === "b" ? 1 : 0), moved: [] };
}

/** @param {string} letter */
function isWhite(letter) {
  return letter < "a";
}

/** @param {Position} position */
function sideToMove({ plies }) {
  return plies % 2 ? "Black" : "White";
}

/**
 * Where a move starts, where it aims, and where its piece lands. The last two differ only in castling, which
 * aims at the rook.
 * @param {Position} position
 * @param {string} uci
 */
function squaresOf({ board }, uci) {
  const [from, aim] = [0, 2].map((at) => uci.charCodeAt(at) - 97 + 8 * (Number(uci[at + 1]) - 1));
  const castles = board[aim] !== "" && isWhite(board[aim]) === isWhite(board[from]);
  return { from, aim, to: castles ? from - (from % 8) + (aim > from ? 6 : 2) : aim, castles };
}

/**
 * @param {Position} position
 * @param {string} uci Empty for a null move.
 * @returns {Position}
 */
function after(position, uci) {
  const [board, plies] = [[...position.board], position.plies + 1];
  if (!uci) return { board, plies, moved: [] };
  const { from, aim, to, castles } = squaresOf(position, uci);
  const [piece, met] = [board[from], board[aim]];
  board[from] = board[aim] = "";
  if (castles) board[aim > from ? to - 1 : to + 1] = met;
  const isEnPassant = piece.toLowerCase() === "p" && !met && from % 8 !== to % 8;
  if (isEnPassant) board[from - (from % 8) + (to % 8)] = "";
  const promoted = uci.slice(4);
  board[to] = (isWhite(piece) ? promoted.toUpperCase() : promoted) || piece;
  return { board, plies, moved: [from, to] };
}

/**
 * The position before a line, and after each of its moves.
 * @param {Position} start
 * @param {Step[]} line
 */
function positionsAlong(start, line) {
  const positions = [start];
  line.forEach(({ uci }, index) => positions.push(after(positions[index], uci)));
  return positions;
}

/**
 * A move as it is written in a line, where Black's has a number only at the start.
 * @param {number} plies Those before it.
 * @param {Step} step
 */
function numbered(plies, { san }, startsLine = true) {
  const number = Math.floor(plies / 2) + 1;
  return (plies % 2 === 0 ? `${number}.` : startsLine ? `${number}...` : "") + san;
}
