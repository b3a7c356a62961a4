// A puzzle, or an error that is tried again: the position before the move, solved by moving the pieces.

/**
 * @typedef {object} Attempt
 * @property {Remark} remark
 * @property {Exercise} exercise
 * @property {boolean} isPuzzle Whether it was reached as one of the puzzles.
 * @property {Step[]} played
 * @property {boolean} isOver
 * @property {number} [held] The square of the piece that is picked up.
 */

const REPLY_MILLISECONDS = 400;
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

/** @type {Attempt} */
let attempt;
let replyTimer = 0;

/**
 * @param {Remark} remark
 * @param {Exercise} exercise
 * @param {boolean} isPuzzle
 */
function startExercise(remark, exercise, isPuzzle) {
  attempt = { remark, exercise, isPuzzle, played: [], isOver: false };
  document.body.dataset.mode = "exercise";
  const side = sideToMove(game.positions[ply - 1]);
  flipped = side === "Black";
  showExercise(isPuzzle ? `Find the best move for ${side}.` : `Find a better move than ${numberedMove()}.`);
  byId("board").scrollIntoView({ block: "nearest" });
}

function attemptPosition() {
  return positionsAlong(game.positions[ply - 1], attempt.played)[attempt.played.length];
}

/** The solver's legal moves, each with its squares. There are none while the reply is awaited. */
function legalMoves() {
  const [{ exercise, played, isOver }, position] = [attempt, attemptPosition()];
  const moves = isOver ? [] : (exercise.legal[played.length / 2]?.split(" ") ?? []);
  return moves.map((uci) => ({ uci, ...squaresOf(position, uci) }));
}

/** @param {Arrow} [arrow] */
function drawExercise(arrow) {
  const { held } = attempt;
  const destinations = legalMoves()
    .filter(({ from }) => from === held)
    .map(({ to }) => to);
  drawBoard(byId("board"), attemptPosition(), flipped, { held, destinations, arrow });
}

/**
 * @param {string} message
 * @param {HTMLElement[]} [choices] In place of the usual buttons.
 */
function showExercise(message, choices) {
  const { remark, isPuzzle, isOver } = attempt;
  const index = puzzles.findIndex((puzzle) => puzzle.game === game.number && puzzle.ply === ply);
  /** @type {(label: string, index: number) => HTMLElement[]} */
  const toPuzzle = (label, index) =>
    isPuzzle && puzzles[index] ? [button({}, () => visit({ view: "puzzle", ...puzzles[index] }), label)] : [];
  const actions = choices ?? [
    ...(isOver ? [] : [button({}, showSolution, "Show the solution")]),
    ...toPuzzle("Next puzzle", index + 1),
    ...toPuzzle("Previous puzzle", index - 1),
    button({}, () => visit(place()), isPuzzle ? "See the game" : "Back to the game"),
  ];
  byId("detail").replaceChildren(
    element("h2", {}, isPuzzle ? `Puzzle ${index + 1} of ${puzzles.length}` : "Try again"),
    element("p", { class: "reason", role: "status" }, message),
    ...(isOver ? [element("p", { class: "faint" }, `In the game: ${moveLabel(ply)} ${remark.text}`)] : []),
    element("nav", {}, ...actions),
  );
  drawExercise();
}

/** The moves that are right at this turn. */
function answers() {
  const { exercise, played } = attempt;
  return exercise.solution.length ? [exercise.solution[played.length]] : exercise.good;
}

/** @param {string} uci */
function tryMove(uci) {
  const { exercise, played } = attempt;
  const step = answers().find((answer) => answer.uci === uci);
  if (!step) {
    const isRepeated = played.length === 0 && uci === game.stops[ply].uci;
    return showExercise(
      isRepeated ? "That is the move of the game. Look again." : "There is better. Look again.",
    );
  }
  const move = numbered(attemptPosition().plies, step);
  played.push(step);
  const reply = exercise.solution[played.length];
  attempt.isOver = !reply;
  showExercise(
    reply ? `${move} is right.` : `Solved: ${move} is ${exercise.good.indexOf(step) > 0 ? "good" : "best"}.`,
  );
  if (!reply) return;
  replyTimer = setTimeout(() => {
    const answer = numbered(attemptPosition().plies, reply);
    played.push(reply);
    showExercise(`${move} is right. What now, after ${answer}?`);
  }, REPLY_MILLISECONDS);
}

function showSolution() {
  clearTimeout(replyTimer);
  const { solution, good } = attempt.exercise;
  const [line, { plies }] = [solution.length ? solution : good.slice(0, 1), game.positions[ply - 1]];
  Object.assign(attempt, { played: [], isOver: true, held: undefined });
  showExercise(
    `The solution is ${line.map((step, index) => numbered(plies + index, step, index === 0)).join(" ")}.`,
  );
  drawExercise({ kind: "better", uci: line[0]?.uci ?? "" });
}

/**
 * Moves the piece that is held to a square, if it can go there.
 * @param {number | undefined} square
 */
function moveTo(square) {
  const own = legalMoves().filter(({ from }) => from === attempt.held && from !== square);
  const exact = own.filter(({ aim }) => aim === square);
  const moves = exact.length ? exact : own.filter(({ to }) => to === square);
  if (moves.length === 0) return false;
  attempt.held = undefined;
  if (moves.length === 1) {
    tryMove(moves[0].uci);
  } else {
    const squares = moves[0].uci.slice(0, 4);
    const choices = Object.entries(PROMOTIONS).map(([kind, name]) =>
      button({}, () => tryMove(squares + kind), name),
    );
    showExercise("Promote to which piece?", choices);
  }
  return true;
}

/**
 * A piece is dragged, or tapped and then its square.
 * @type {Gestures}
 */
const SOLVING_GESTURES = {
  press(event) {
    const { square } = pointOnBoard(event, flipped);
    if (attempt.isOver || moveTo(square)) return;
    attempt.held = legalMoves().some(({ from }) => from === square) ? square : undefined;
    drawExercise();
  },
  drag(event) {
    const piece = byId("board").querySelector(`[data-square="${attempt.held}"]`);
    const { x, y } = pointOnBoard(event, flipped);
    // The last shape is drawn on top.
    if (piece) byId("board").append(filled(piece, { x: x - SQUARE / 2, y: y - SQUARE / 2 }, []));
  },
  drop: (event) => attempt.isOver || moveTo(pointOnBoard(event, flipped).square) || drawExercise(),
  cancel: () => attempt.isOver || drawExercise(),
};
