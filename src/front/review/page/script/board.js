// Draws a board.

const SQUARE = 100;

/**
 * @typedef {{kind: "best" | "better" | "refutation", uci: string}} Arrow
 * @typedef {{arrow?: Arrow, held?: number, destinations?: number[]}} Marks
 */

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
 * Where the pointer is in the board's own units, and on which square if on any.
 * @param {PointerEvent} event
 * @param {boolean} flipped
 */
function pointOnBoard({ clientX, clientY }, flipped) {
  const { left, top, width } = byId("board").getBoundingClientRect();
  const [x, y] = [clientX - left, clientY - top].map((pixels) => (pixels / width) * 8 * SQUARE);
  const seen = Math.floor(x / SQUARE) + 8 * (7 - Math.floor(y / SQUARE));
  const isInside = Math.min(x, y) >= 0 && Math.max(x, y) < 8 * SQUARE;
  return { x, y, square: isInside ? (flipped ? 63 - seen : seen) : undefined };
}

/**
 * @param {Position} position
 * @param {number} square
 * @param {boolean} flipped
 * @param {Marks} marks
 */
function squareShapes({ moved }, square, flipped, { held, destinations }) {
  const [file, rank] = [square % 8, Math.floor(square / 8)];
  const { x, y } = corner(square, flipped);
  const area = { x, y, width: SQUARE, height: SQUARE };
  const shapes = [shape("rect", { ...area, class: (file + rank) % 2 ? "light" : "dark" })];
  if (moved.includes(square)) shapes.push(shape("rect", { ...area, class: "moved" }));
  if (held === square) shapes.push(shape("rect", { ...area, class: "held" }));
  if (destinations?.includes(square)) {
    shapes.push(shape("circle", { cx: x + SQUARE / 2, cy: y + SQUARE / 2, r: 44, class: "destination" }));
  }
  if (x === 0) shapes.push(shape("text", { x: x + 4, y: y + 20 }, String(rank + 1)));
  if (y === 7 * SQUARE) shapes.push(shape("text", { x: x + 85, y: y + 94 }, "abcdefgh"[file]));
  return shapes;
}

/**
 * @param {string} letter
 * @param {number} square
 * @param {boolean} flipped
 */
function pieceShape(letter, square, flipped) {
  const look = { href: `#piece-${letter.toLowerCase()}`, class: isWhite(letter) ? "white" : "black" };
  return shape("use", { ...corner(square, flipped), ...look, "data-square": square });
}

/**
 * @param {Position} position
 * @param {Arrow} arrow
 * @param {boolean} flipped
 */
function arrowShape(position, { kind, uci }, flipped) {
  const { from: start, aim, to: end } = squaresOf(position, uci);
  // In Chess960 a king may castle without moving; then it points at its rook.
  const [from, to] = [start, end === start ? aim : end].map((square) => corner(square, flipped));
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
 * @param {Position} position
 * @param {boolean} flipped
 * @param {Marks} marks
 */
function drawBoard(board, position, flipped, marks = {}) {
  board.replaceChildren(
    ...position.board.flatMap((_, square) => squareShapes(position, square, flipped, marks)),
    ...position.board.flatMap((letter, square) => (letter ? pieceShape(letter, square, flipped) : [])),
    ...(marks.arrow?.uci ? [arrowShape(position, marks.arrow, flipped)] : []),
  );
  return board;
}
