// Shows the games and steps through them. Text enters the page only as text nodes, never as markup.

/**
 * The types of data.rs.
 * @typedef {{board: string, number: string, san: string, squares: Squares?, comments: string[]}} Step
 * @typedef {{evaluation: string, chances: number, best: Squares?}} Assessment
 * @typedef {{sign: string, title: string, text: string, swing: number[], better: Step[], sequel: Step[]}} Remark
 * @typedef {Step & {assessment: Assessment?, remark: Remark?, variations: Step[][]}} Stop
 * @typedef {{name: string, summary: {accuracy: number, meanLoss: number, marks: number[]}?}} Player
 * @typedef {{players: Player[], result: string, occasion: string[], stops: Stop[]}} Game
 */

/** @typedef {{line: Step[], index: number}} Detour A place in a line that branches off the game. */

const MOST_TURNING_POINTS = 5;

/** @type {Game[]} */
const games = JSON.parse(byId("data").textContent ?? "");
let game = games[0];
let ply = 0;
/** @type {Detour?} */
let detour = null;
let flipped = false;

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} name
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
function element(name, attributes, ...children) {
  const node = document.createElement(name);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, value);
  node.append(...children);
  return node;
}

/** @param {Game} game */
function title({ players, result }) {
  return `${players[0].name} – ${players[1].name}${result === "*" ? "" : `, ${result}`}`;
}

/**
 * A move as it is written in a line, where Black's has a number only at the start.
 * @param {Step} step
 */
function label({ number, san }, startsLine = true) {
  return (startsLine || !number.endsWith("...") ? number : "") + san;
}

/** @param {Stop} stop */
function signOf({ remark }) {
  return remark?.sign ?? "";
}

/** @param {Remark} remark */
function swingText({ swing }) {
  return `Winning chances ${swing[0]}% → ${swing[1]}%`;
}

/** @param {Assessment} assessment */
function evaluationText({ evaluation }) {
  if (evaluation === "#0") return "Checkmate";
  return Number(evaluation) > 0 ? `+${evaluation}` : evaluation;
}

/** @param {Game} chosen */
function showGame(chosen) {
  game = chosen;
  document.title = byId("title").textContent = title(game);
  byId("occasion").textContent = game.occasion.join(" · ");
  byId("players").replaceChildren(...game.players.map(playerRow));
  const points = turningPoints();
  byId("turning-points").replaceChildren(...(points.length ? points : ["No move changed the game much."]));
  byId("moves").replaceChildren(...game.stops.slice(1).map((stop, index) => moveButton(stop, index + 1)));
  goTo(0);
}

/** @param {Player} player */
function playerRow({ name, summary }) {
  const figures = summary ? [`${summary.accuracy}%`, `${summary.meanLoss} cp`, ...summary.marks] : ["–"];
  const cells = figures.map((figure) => element("td", {}, String(figure)));
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
}

/**
 * @param {Stop} stop
 * @param {number} target
 */
function moveButton(stop, target) {
  const button = element("button", { "data-ply": String(target) }, label(stop, target === 1) + signOf(stop));
  if (signOf(stop)) button.dataset.sign = signOf(stop);
  button.onclick = () => reveal(target);
  return button;
}

/** The costliest moves, in the order of the game. */
function turningPoints() {
  const errors = game.stops.flatMap(({ remark }, target) =>
    remark?.sign ? { remark, target, cost: remark.swing[0] - remark.swing[1] } : [],
  );
  const costliest = errors.sort((a, b) => b.cost - a.cost).slice(0, MOST_TURNING_POINTS);
  return costliest.sort((a, b) => a.target - b.target).map(({ remark, target }) => {
    const move = element("b", { "data-sign": remark.sign }, label(game.stops[target]) + remark.sign);
    const button = element("button", { "data-ply": String(target) }, move, ` ${swingText(remark)}`);
    button.onclick = () => reveal(target);
    return button;
  });
}

/**
 * A line whose moves can be put on the board.
 * @param {string} heading
 * @param {Step[]} line
 */
function lineRow(heading, line, kind = "faint") {
  const buttons = line.map((step, index) => {
    const button = element("button", {}, label(step, index === 0));
    if (detour?.line === line && detour.index === index) button.ariaCurrent = "step";
    button.onclick = () => goTo(ply, { line, index });
    return button;
  });
  return line.length ? [element("p", {}, element("b", { class: kind }, heading), " ", ...buttons)] : [];
}

/** @param {Stop} stop */
function showDetail(stop) {
  const { remark, assessment } = stop;
  const move = ply ? label(stop) + signOf(stop) : "Start";
  const heading = element("span", { "data-sign": signOf(stop) }, remark ? `${move} ${remark.title}` : move);
  const evaluation = element("span", {}, assessment ? evaluationText(assessment) : "");
  const remarkRows = remark
    ? [
        element("p", {}, remark.text),
        element("p", { class: "faint" }, swingText(remark)),
        ...lineRow("Better", remark.better, "better"),
        ...lineRow("Now follows", remark.sequel, "best"),
      ]
    : [];
  const { comments } = detour ? detour.line[detour.index] : stop;
  byId("detail").replaceChildren(
    element("h2", {}, heading, evaluation),
    ...remarkRows,
    ...stop.variations.flatMap((line) => lineRow("Variation", line)),
    ...comments.map((comment) => element("p", { class: "comment" }, comment)),
  );
}

/**
 * @param {Stop} stop
 * @returns {Arrow[]}
 */
function arrowsAt({ assessment, remark }) {
  /** @type {(kind: Arrow["kind"], squares?: Squares?) => Arrow[]} */
  const arrow = (kind, squares) => (squares ? [{ kind, squares }] : []);
  return [...arrow("best", assessment?.best), ...arrow("better", remark?.better[0]?.squares)];
}

function show() {
  const stop = game.stops[ply];
  drawBoard(byId("board"), detour ? detour.line[detour.index] : stop, detour ? [] : arrowsAt(stop), flipped);
  drawGraph(byId("graph"), game.stops, ply);
  showDetail(stop);
  for (const button of document.querySelectorAll("[data-ply]")) {
    button.ariaCurrent = button.getAttribute("data-ply") === String(ply) ? "step" : null;
  }
  for (const id of ["first", "previous"]) byId(id).toggleAttribute("disabled", !detour && ply === 0);
  for (const id of ["next", "last"]) {
    byId(id).toggleAttribute("disabled", !detour && ply === game.stops.length - 1);
  }
}

/**
 * @param {number} target
 * @param {Detour?} branch
 */
function goTo(target, branch = null) {
  ply = Math.max(0, Math.min(target, game.stops.length - 1));
  detour = branch;
  show();
}

/**
 * Goes to a move from a list, which on a phone is far below the board.
 * @param {number} target
 */
function reveal(target) {
  goTo(target);
  byId("board").scrollIntoView({ block: "nearest" });
}

/**
 * Steps along the line on the board. Stepping off either end of a detour returns to the game.
 * @param {1 | -1} direction
 */
function stepBy(direction) {
  if (!detour) return goTo(ply + direction);
  const { line, index } = detour;
  goTo(ply, line[index + direction] ? { line, index: index + direction } : null);
}

/** @param {1 | -1} direction */
function seekRemark(direction) {
  let target = ply + direction;
  while (game.stops[target] && !game.stops[target].remark) target += direction;
  if (game.stops[target]) goTo(target);
}

function flip() {
  flipped = !flipped;
  show();
}

/** @type {{key: string, button?: string, act: () => void}[]} */
const CONTROLS = [
  { key: "home", button: "first", act: () => goTo(0) },
  { key: "arrowleft", button: "previous", act: () => stepBy(-1) },
  { key: "arrowright", button: "next", act: () => stepBy(1) },
  { key: "end", button: "last", act: () => goTo(Infinity) },
  { key: "f", button: "flip", act: flip },
  { key: "arrowup", act: () => seekRemark(-1) },
  { key: "arrowdown", act: () => seekRemark(1) },
  { key: "escape", act: () => goTo(ply) },
];

function listen() {
  for (const { button, act } of CONTROLS) if (button) byId(button).onclick = act;
  document.onkeydown = (event) => {
    const control = CONTROLS.find(({ key }) => key === event.key.toLowerCase());
    const isForChooser = event.target === byId("games") && !["ArrowLeft", "ArrowRight"].includes(event.key);
    if (!control || isForChooser || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    control.act();
  };
  const [board, graph] = [byId("board"), byId("graph")];
  board.onpointerup = (event) => {
    const { left, width } = board.getBoundingClientRect();
    if (event.button === 0) stepBy(event.clientX < left + width / 2 ? -1 : 1);
  };
  graph.onpointerdown = graph.onpointermove = (event) => {
    const target = plyUnder(graph, game.stops, event);
    if (event.buttons === 1 && (detour || target !== ply)) goTo(target);
  };
  window.onresize = () => drawGraph(graph, game.stops, ply);
}

function offerGames() {
  const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
  games.forEach((each, index) => chooser.add(new Option(`${index + 1}. ${title(each)}`)));
  chooser.hidden = games.length === 1;
  chooser.onchange = () => showGame(games[chooser.selectedIndex]);
}

listen();
offerGames();
showGame(game);
