// The player's report. Each row leads to its games, by the name that `Summary::rows` gives it.

import { addressOf } from "../address.js";
import { fromFen } from "../board/position.js";
import { thumbnail } from "../board/shapes.js";
import { card, counted, element, faint, link, percent } from "../dom.js";
import { bar, resultsBar, scoreOf, table, trend } from "./charts.js";

/** @import { Child } from "../dom.js" */
/** @import { Accuracy, Conversion, Example, MotifCount, Report, Results, Row, TimeTrouble, Topic } from "../types.js" */
/** @typedef {(row: string) => string} Lead Gives the address of a row's games. */

const SHOWN_EXAMPLES = 3;
const SHOWN_ROWS = 10;
const NOT_WON = "Won positions not won";

/**
 * @param {Report} report
 * @param {Lead} lead
 * @param {Lead} [train] Gives the address of the exercises on a motif.
 */
export function reportOn(report, lead, train) {
  const { overall, training, motifs, openings, colors, phases, periods, conversion, time_trouble } = report;
  const figures = {
    Games: overall.games.toLocaleString("en"),
    "Won, drawn, lost": `${overall.wins} · ${overall.draws} · ${overall.losses}`,
    Score: percent(scoreOf(overall)),
    Accuracy: percent(overall.accuracy),
  };
  const topics = training.map((topic, rank) => {
    const motif = motifs.find(({ theme }) => theme === topic.theme);
    return topicOf(topic, rank + 1, lead, motif && train?.(motif.name));
  });
  return element(
    "div",
    { id: "report" },
    figureRow(figures),
    training.length > 0 && card("Train first", element("div", { class: "topics" }, ...topics)),
    element(
      "div",
      { class: "columns" },
      motifs.length > 0 && card("Motifs", ...folded(motifs, (some) => motifTable(some, motifs[0], lead))),
      openings.length > 0 && card("By opening", ...folded(openings, (some) => resultsTable(some, lead))),
      card("By colour and phase", resultsTable(colors, lead), accuracyTable(phases, lead)),
      periods.length > 1 && card("Over time", ...progress(periods, lead)),
      conversion.won_positions > 0 && card(NOT_WON, ...unconverted(conversion, lead)),
      time_trouble && card("Time trouble", ...timeTrouble(time_trouble, lead)),
    ),
  );
}

/** @param {Record<string, string | number>} figures By their names. */
export function figureRow(figures) {
  const items = Object.entries(figures).map(([name, value]) =>
    element("div", {}, element("b", {}, String(value)), name),
  );
  return element("div", { class: "card figures" }, ...items);
}

/**
 * The first few rows, and the rest on request.
 * @template T
 * @param {T[]} items
 * @param {(items: T[]) => HTMLElement} render
 */
export function folded(items, render) {
  const rest = items.slice(SHOWN_ROWS);
  const more = rest.length > 0 && element("details", {}, element("summary", {}, `${rest.length} more`), render(rest));
  return [render(items.slice(0, SHOWN_ROWS)), more];
}

/** @type {(rows: Row<Results>[], lead: Lead) => HTMLElement} */
const resultsTable = (rows, lead) =>
  table(
    ["Games", "", "Score", "Accuracy"],
    rows.map((row) => ({
      name: row.name,
      href: lead(row.name),
      cells: [row.games, resultsBar(row), percent(scoreOf(row)), percent(row.accuracy)],
    })),
  );

/** @type {(rows: Row<Accuracy>[], lead: Lead) => HTMLElement} */
const accuracyTable = (rows, lead) =>
  table(
    ["Moves", "Blunders", "Accuracy"],
    rows.map(({ name, moves, blunders, accuracy }) => ({
      name,
      href: lead(name),
      cells: [moves, blunders, percent(accuracy)],
    })),
  );

/** @type {(motifs: MotifCount[], most: MotifCount, lead: Lead) => HTMLElement} */
const motifTable = (motifs, most, lead) =>
  table(
    [element("span", { class: "refutation" }, "Allowed"), element("span", { class: "best" }, "Missed"), ""],
    motifs.map(({ name, allowed, missed }) => ({
      name,
      href: lead(name),
      cells: [allowed, missed, bar({ allowed, missed }, most.allowed + most.missed)],
    })),
  );

/** @type {(periods: Row<Results>[], lead: Lead) => Child[]} */
function progress(periods, lead) {
  const series = { best: periods.map(({ accuracy }) => accuracy), better: periods.map(scoreOf) };
  return [
    element("p", {}, element("b", { class: "best" }, "Accuracy"), " and ", element("b", { class: "better" }, "score")),
    trend(
      periods.map(({ name }) => name),
      series,
    ),
    element("details", {}, element("summary", {}, "The figures"), resultsTable(periods, lead)),
  ];
}

/**
 * Small boards that lead to their moves in the games.
 * @param {Example[]} examples
 */
function gallery(examples) {
  const links = examples.slice(0, SHOWN_EXAMPLES).map(({ game, ply, opponent, fen, move }) => {
    const attributes = { href: addressOf("board", { game, ply }), title: `Against ${opponent}` };
    return element("a", attributes, thumbnail(fromFen(fen)), move);
  });
  return element("div", { class: "examples" }, ...links);
}

/** @type {(topic: Topic, rank: number, lead: Lead, exercises?: string) => HTMLElement} */
const topicOf = ({ name, advice, count, points_lost, positions }, rank, lead, exercises) =>
  element(
    "div",
    {},
    element("h3", {}, `${rank}. ${name}`),
    faint(
      link(lead(name), ["Once", "Twice"][count - 1] ?? counted(count, "time")),
      `, at a cost of about ${counted(points_lost, "point")}`,
    ),
    element("p", {}, `${advice} `, exercises && link(exercises, "Train this")),
    gallery(positions),
  );

/** @type {(conversion: Conversion, lead: Lead) => Child[]} */
function unconverted({ won_positions, not_won, ended_while_winning: ended, positions }, lead) {
  const count = `Not won: ${not_won} of ${counted(won_positions, "game")} with a won position.`;
  const early = ended ? ` ${ended} of those ended while it was still won, as on time.` : "";
  return [
    bar({ won: won_positions - not_won, lost: not_won }, won_positions),
    element("p", {}, count + early),
    gallery(positions),
    not_won > 0 && element("p", {}, link(lead(NOT_WON), not_won > 1 ? `All ${not_won} games` : "The game")),
  ];
}

/** @type {(trouble: TimeTrouble, lead: Lead) => Child[]} */
function timeTrouble({ games_with_clocks, games, short_of_time, with_time }, lead) {
  const score = scoreOf(games) === null ? "" : `, which scored ${percent(scoreOf(games))}`;
  const rows = [
    { name: "Short of time", ...short_of_time },
    { name: "With time", ...with_time },
  ];
  return [
    element("p", {}, `Time ran short in ${games.games} of ${counted(games_with_clocks, "game")} with clocks${score}.`),
    accuracyTable(
      rows.filter(({ moves }) => moves > 0),
      lead,
    ),
  ];
}
