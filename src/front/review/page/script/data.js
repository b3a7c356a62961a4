// The review's data, with the types of data.rs and of the coach's report. All the files share one scope.

/**
 * @typedef {{number: number, title: string, when: string[], flipped: boolean, puzzles: number[]}} Heading
 * @typedef {{san: string, uci: string, sign?: string, comments?: string[]}} Step
 * @typedef {{good: Step[], solution: Step[], legal: string[]}} Exercise
 * @typedef {{sign: string, title: string, text: string, mate: boolean, before: number}} Verdict
 * @typedef {Verdict & {better: Step[], sequel: Step[], exercise: Exercise?}} Remark
 * @typedef {Step & {score: string, chances: number, best: string, remark?: Remark, variations?: Step[][]}} Stop
 * @typedef {{moves: number, accuracy: number, mean_loss: number}} Precision
 * @typedef {Precision & {inaccuracies: number, mistakes: number, blunders: number}} Accuracy
 * @typedef {{name: string, summary: Accuracy?}} Player
 * @typedef {{plies: [number, number], worst: number, text: string}} Slide
 * @typedef {{players: Player[], occasion: string[], fen: string, stops: Stop[], slide: Slide?}} GameData
 * @typedef {Heading & GameData & {positions: Position[]}} Game
 */

/**
 * @typedef {Accuracy & {games: number, wins: number, draws: number, losses: number}} Results
 * @typedef {Results & {name: string}} ResultsRow
 * @typedef {{game: number, ply: number, opponent: string, fen: string, move: string, comment: string?}} Example
 * @typedef {{name: string, advice: string, count: number, points_lost: number, positions: Example[]}} Topic
 * @typedef {{won_positions: number, not_won: number, ended_while_winning: number, positions: Example[]}} Conversion
 * @typedef {{games_with_clocks: number, games: Results, short_of_time: Accuracy, with_time: Accuracy}} TimeTrouble
 * @typedef {object} PlayerReport
 * @property {string} player
 * @property {Results} overall
 * @property {ResultsRow[]} colors
 * @property {ResultsRow[]} openings
 * @property {(Accuracy & {name: string})[]} phases
 * @property {ResultsRow[]} periods
 * @property {{name: string, allowed: number, missed: number}[]} motifs
 * @property {Conversion} conversion
 * @property {TimeTrouble?} time_trouble
 * @property {Topic[]} training
 */

/** @param {string} kind */
function embedded(kind) {
  return [...document.querySelectorAll(`script[data-kind="${kind}"]`)];
}

/** @param {Element} script */
function parsed(script) {
  return JSON.parse(script.textContent ?? "");
}

/** @type {Heading[]} */
const headings = embedded("heading").map(parsed);
/** @type {PlayerReport?} */
const report = parsed(embedded("report")[0]);
const puzzles = headings.flatMap(({ number, puzzles }) => puzzles.map((ply) => ({ game: number, ply })));

/**
 * The game with this number, or else the first.
 * @param {number} number
 * @returns {Game}
 */
function loadGame(number) {
  const index = Math.max(
    0,
    headings.findIndex((heading) => heading.number === number),
  );
  /** @type {GameData} */
  const data = parsed(embedded("game")[index]);
  return { ...headings[index], ...data, positions: positionsAlong(fromFen(data.fen), data.stops.slice(1)) };
}
