// The page that `bratec review --html` writes.

import { addressOf } from "../address.js";
import { byId, counted, element, faint, fill, page } from "../dom.js";
import { retryScreen } from "../game/exercise.js";
import { GameScreen } from "../game/game.js";
import { chip, gameRow } from "../report/list.js";
import { reportOn } from "../report/report.js";
import { startShell } from "../shell.js";
import { closing, contents, gameWith } from "./embedded.js";
import { puzzleList, puzzleScreen, puzzles } from "./puzzles.js";

/** @import { Place } from "../address.js" */
/** @import { Route, Screen } from "../shell.js" */

const { report, credit, shortfall } = closing;

/** @type {(place: Place) => Screen} */
function gameList({ row }) {
  const listings = contents.flatMap(({ listing, rows }) => {
    const found = rows.find(([name]) => name === row);
    return found || !row ? { ...listing, ply: found?.[1] ?? 0 } : [];
  });
  const heading = element(
    "div",
    { class: "bar-row" },
    element("h1", {}, counted(listings.length, "game")),
    row && chip(row, "#games"),
  );
  const list = fill(element("div", { id: "games", class: "card list" }), listings.map(gameRow));
  return { title: "Games", node: page(heading, list, faint(credit)) };
}

/** @type {Record<string, Route>} */
const routes = {
  games: { tab: "games", open: gameList },
  board: { tab: "board", open: (place) => new GameScreen(gameWith(Number(place.game)), place) },
  retry: { tab: "board", open: (place, signal) => retryScreen(gameWith(Number(place.game)), place, signal) },
  puzzles: { tab: "puzzles", open: puzzleList },
  puzzle: { tab: "puzzles", open: puzzleScreen },
};
if (report) {
  const title = `Report on ${report.player}`;
  const open = () => {
    const body = reportOn(report, (row) => addressOf("games", { row }));
    return { title, node: page(element("h1", {}, title), body, faint(credit)) };
  };
  routes.report = { tab: "report", open };
}
if (shortfall) byId("screen").before(element("p", { class: "shortfall", role: "status" }, shortfall));

const tabs = {
  ...(report && { report: "Report" }),
  ...(contents.length > 1 && { games: "Games" }),
  board: "Board",
  ...(puzzles.length > 0 && { puzzles: "Puzzles" }),
};
startShell(tabs, routes);
