// The player's report.

/** More than these are folded away. */
const OPEN_EXAMPLES = 3;
const OPEN_OPENINGS = 10;

/** @param {PlayerReport} report */
function showReport(report) {
  const { player, overall, colors, openings, phases, periods, time_trouble } = report;
  const { games, wins, draws, losses, accuracy } = overall;
  showTitle(
    `Report on ${player}`,
    `${counted(games, "game")} · +${wins} =${draws} −${losses} · accuracy ${accuracy}%`,
  );
  if (byId("report").hasChildNodes()) return;
  const topics = element("div", { class: "topics" }, ...report.training.map(topicCard));
  byId("report").append(
    ...(report.training.length
      ? [element("section", { class: "wide" }, element("h2", {}, "Train first"), topics)]
      : []),
    ...(report.motifs.length ? [card("Motifs", motifTable(report))] : []),
    ...(openings.length ? [card("By opening", ...folded(openings, OPEN_OPENINGS, resultsTable))] : []),
    card("By colour and phase", resultsTable(colors), accuracyTable(phases)),
    ...(periods.length > 1 ? [card("Over time", ...progress(periods))] : []),
    card("Won positions not won", ...conversion(report.conversion)),
    ...(time_trouble ? [card("Time trouble", ...timeTrouble(time_trouble))] : []),
  );
}

/** @type {(title: string, ...content: Child[]) => HTMLElement} */
const card = (title, ...content) => element("section", {}, element("h2", {}, title), ...content);

/**
 * The first few items, and the rest on request.
 * @template T
 * @param {T[]} items
 * @param {number} open
 * @param {(items: T[]) => HTMLElement} render
 */
function folded(items, open, render) {
  const rest = items.slice(open);
  const more = () => element("details", {}, element("summary", {}, `${rest.length} more`), render(rest));
  return [render(items.slice(0, open)), ...(rest.length ? [more()] : [])];
}

/** @param {Results} results */
function scoreOf({ wins, draws, losses }) {
  const finished = wins + draws + losses;
  return finished ? Math.round((100 * wins + 50 * draws) / finished) : undefined;
}

/** @param {Results} results */
function scoreLabel(results) {
  const score = scoreOf(results);
  return score === undefined ? "–" : `${score}%`;
}

/** @param {ResultsRow[]} rows */
function resultsTable(rows) {
  /** @type {(row: Results) => HTMLElement} */
  const results = ({ wins, draws, losses, games }) => bar({ won: wins, drawn: draws, lost: losses }, games);
  return table(
    ["Games", "Results", "Score", "Accuracy"],
    rows.map((row) => [row.name, row.games, results(row), scoreLabel(row), `${row.accuracy}%`]),
  );
}

/** @param {(Accuracy & {name: string})[]} rows */
function accuracyTable(rows) {
  return table(
    ["Moves", "Blunders", "", "Accuracy"],
    rows.map(({ name, moves, blunders, accuracy }) => [
      name,
      moves,
      blunders,
      bar({ accuracy }, 100),
      `${accuracy}%`,
    ]),
  );
}

/** @param {PlayerReport} report */
function motifTable({ motifs }) {
  const most = motifs[0].allowed + motifs[0].missed;
  return table(
    [element("span", { class: "allowed" }, "Allowed"), element("span", { class: "missed" }, "Missed"), ""],
    motifs.map(({ name, allowed, missed }) => [name, allowed, missed, bar({ allowed, missed }, most)]),
  );
}

/** @param {ResultsRow[]} periods */
function progress(periods) {
  const key = [
    element("b", { class: "best" }, "Accuracy"),
    " and ",
    element("b", { class: "better" }, "score"),
  ];
  const series = { best: periods.map(({ accuracy }) => accuracy), better: periods.map(scoreOf) };
  const figures = element("details", {}, element("summary", {}, "The figures"), resultsTable(periods));
  return [
    element("p", {}, ...key),
    trend(
      periods.map(({ name }) => name),
      series,
    ),
    figures,
  ];
}

/**
 * Small boards that lead to their moves in the games.
 * @param {Example[]} examples
 */
function gallery(examples) {
  const links = examples.map(({ game, ply, opponent, fen, move, comment }) => {
    const position = fromFen(fen);
    const board = shape("svg", { class: "board", viewBox: "0 0 800 800", "aria-hidden": "true" });
    const link = {
      href: addressOf({ view: "game", game, ply }),
      title: `Against ${opponent}. ${comment ?? ""}`,
    };
    return element(
      "a",
      link,
      drawBoard(board, position, sideToMove(position) === "Black"),
      `Game ${game}, ${move}`,
    );
  });
  return element("div", { class: "examples" }, ...links);
}

/**
 * @param {Topic} topic
 * @param {number} index
 */
function topicCard({ name, advice, count, points_lost, positions }, index) {
  return element(
    "div",
    {},
    element("h3", {}, `${index + 1}. ${name}`),
    element(
      "p",
      { class: "faint" },
      `${counted(count, "time")}, at a cost of about ${counted(points_lost, "point")}`,
    ),
    element("p", {}, advice),
    ...folded(positions, OPEN_EXAMPLES, gallery),
  );
}

/** @param {Conversion} conversion */
function conversion({ won_positions, not_won, ended_while_winning: ended, positions }) {
  const count = `Not won: ${not_won} of ${counted(won_positions, "game")} with a won position.`;
  const early = ended ? ` ${ended} of those ended while it was still won, as on time.` : "";
  const results = bar({ won: won_positions - not_won, lost: not_won }, won_positions);
  return [results, element("p", {}, count + early), ...folded(positions, OPEN_EXAMPLES, gallery)];
}

/** @param {TimeTrouble} trouble */
function timeTrouble({ games_with_clocks, games, short_of_time, with_time }) {
  const score = scoreOf(games) === undefined ? "" : `, which scored ${scoreLabel(games)}`;
  const rows = [
    { name: "Short of time", ...short_of_time },
    { name: "With time", ...with_time },
  ];
  return [
    element(
      "p",
      {},
      `Time ran short in ${games.games} of ${counted(games_with_clocks, "game")} with clocks${score}.`,
    ),
    accuracyTable(rows.filter(({ moves }) => moves > 0)),
  ];
}
