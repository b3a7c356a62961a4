// Draws the board. This file, graph.js and page.js share one scope.

const SQUARE = 100;

/** @typedef {[number, number]} Squares Where a move starts and ends, from 0 for a1 to 63 for h8. */
/** @typedef {{kind: "best" | "better", squares: Squares}} Arrow */

/**
 * @param {string} name
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(name, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

/**
 * The top left corner of a square.
 * @param {number} square
 * @param {boolean} flipped
 */
function corner(square, flipped) {
  const seen = flipped ? 63 - square : square;
  return { x: (seen % 8) * SQUARE, y: (7 - Math.floor(seen / 8)) * SQUARE };
}

/**
 * @param {Step} step
 * @param {number} square
 * @param {boolean} flipped
 */
function squareShapes(step, square, flipped) {
  const [file, rank] = [square % 8, Math.floor(square / 8)];
  const { x, y } = corner(square, flipped);
  const area = { x, y, width: SQUARE, height: SQUARE };
  const shapes = [shape("rect", { ...area, class: (file + rank) % 2 ? "light" : "dark" })];
  if (step.squares?.includes(square)) shapes.push(shape("rect", { ...area, class: "moved" }));
  if (x === 0) shapes.push(shape("text", { x: x + 4, y: y + 20 }, String(rank + 1)));
  if (y === 7 * SQUARE) shapes.push(shape("text", { x: x + 85, y: y + 94 }, "abcdefgh"[file]));
  const letter = step.board[square];
  if (letter !== ".") {
    const kind = letter.toLowerCase();
    shapes.push(shape("use", { x, y, href: `#piece-${kind}`, class: letter === kind ? "black" : "white" }));
  }
  return shapes;
}

/**
 * @param {Arrow} arrow
 * @param {boolean} flipped
 */
function arrowShape({ kind, squares }, flipped) {
  const [from, to] = squares.map((square) => corner(square, flipped));
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const degrees = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return shape("path", {
    class: `arrow ${kind}`,
    d: `M20 -9H${length - 42}V-25L${length} 0L${length - 42} 25V9H20Z`,
    transform: `translate(${from.x + SQUARE / 2} ${from.y + SQUARE / 2}) rotate(${degrees})`,
  });
}

/**
 * @param {Element} board
 * @param {Step} step
 * @param {Arrow[]} arrows
 * @param {boolean} flipped
 */
function drawBoard(board, step, arrows, flipped) {
  board.replaceChildren(
    ...[...step.board].flatMap((_, square) => squareShapes(step, square, flipped)),
    ...arrows.map((arrow) => arrowShape(arrow, flipped)),
  );
}
