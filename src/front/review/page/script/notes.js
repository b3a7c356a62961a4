// What stands beside a game for as long as it is shown: its players, turning points and moves.

const MOST_TURNING_POINTS = 5;

function showNotes() {
  byId("players").replaceChildren(...game.players.map(playerRow));
  const points = turningPoints();
  byId("turning-points").replaceChildren(...(points.length ? points : ["No move changed the game much."]));
  byId("moves").replaceChildren(...game.stops.slice(1).map((_, index) => moveButton(index + 1)));
}

/** @param {Player} player */
function playerRow({ name, summary }) {
  const figures = summary
    ? [
        `${summary.accuracy}%`,
        `${summary.mean_loss} cp`,
        summary.inaccuracies,
        summary.mistakes,
        summary.blunders,
      ]
    : ["–"];
  const cells = figures.map((figure) => element("td", {}, String(figure)));
  return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
}

/**
 * A move of the game with the author's sign, and the coach's too where they differ.
 * @param {number} target
 */
function moveLabel(target, startsLine = true) {
  const stop = game.stops[target];
  const [own, coach] = [stop.sign ?? "", stop.remark?.sign ?? ""];
  const signs = own && coach && own !== coach ? `${own} (${coach})` : own || coach;
  return numbered(game.positions[target - 1].plies, stop, startsLine) + signs;
}

/** @param {number} target */
function moveButton(target) {
  const { remark } = game.stops[target];
  const move = button({ "data-ply": target }, () => reveal(target), moveLabel(target, target === 1));
  if (remark) Object.assign(move, { title: remark.title }).dataset.sign = remark.sign;
  if (remark?.mate) move.append(element("small", { class: "mate" }, "mate"));
  return move;
}

/**
 * What a move does to the winning chances of its side.
 * @param {number} target
 * @param {Remark} remark
 */
function swingAt(target, { before }) {
  const side = sideToMove(game.positions[target - 1]);
  const [from, to] = [before, game.stops[target].chances].map((it) =>
    Math.round(side === "White" ? it : 100 - it),
  );
  return { cost: from - to, text: `${side}'s winning chances ${from}% → ${to}%` };
}

/** The costliest moves and the slide, in the order of the game. */
function turningPoints() {
  const errors = game.stops.flatMap(({ remark }, target) =>
    remark?.exercise && remark.sign ? { target, ...swingAt(target, remark) } : [],
  );
  const slide = game.slide ? [{ target: game.slide.worst, cost: Infinity, text: game.slide.text }] : [];
  const points = [...slide, ...errors.filter(({ target }) => target !== game.slide?.worst)];
  const costliest = points.sort((a, b) => b.cost - a.cost).slice(0, MOST_TURNING_POINTS);
  return costliest
    .sort((a, b) => a.target - b.target)
    .map(({ target, text }) => {
      const move = element("b", { "data-sign": game.stops[target].remark?.sign ?? "" }, moveLabel(target));
      return button({ "data-ply": target }, () => reveal(target), move, ` ${text}`);
    });
}
