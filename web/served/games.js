// The user's games and the report on them, under one filter.

import { addressOf, visit } from "../address.js";
import {
  actions,
  button,
  capital,
  card,
  counted,
  element,
  faint,
  field,
  fill,
  link,
  menu,
  page,
  showDialog,
} from "../dom.js";
import { chip, gameRow } from "../report/list.js";
import { reportOn } from "../report/report.js";
import { onReviews, reviews } from "./activity.js";
import { addFiles, addForms } from "./add.js";
import { ask } from "./api.js";
import { catchFiles } from "./files.js";

/** @import { Place } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Screen } from "../shell.js" */
/** @import { Filter, GameList, Library } from "../types.js" */

const PAGE = 50;
const FIELDS = ["side", "result", "speed", "opening", "from", "to"];
const SPEEDS = ["bullet", "blitz", "rapid", "classical", "daily"];

/** How many games the list was last asked for, so that Back finds it as long. */
let wanted = { address: "", most: PAGE };

/** @type {(place: Place) => Filter} */
const filterOf = ({ side, opening, result, speed, from, to, row, fen, departure }) => {
  const half_points = result ? ["lost", "drawn", "won"].indexOf(result) : undefined;
  return { side, opening, half_points, speed, from, to, row, fen, departure };
};

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function gamesScreen(place, signal) {
  if (wanted.address !== location.hash) wanted = { address: location.hash, most: PAGE };
  const load = () => ask("games", { filter: filterOf(place), most: wanted.most }, signal);
  const [library, first] = await Promise.all([ask("library", null, signal), load()]);
  const reload = () => visit("games", place);
  catchFiles(signal, (files) => addFiles(files, reload));
  if (first.count === 0 && Object.keys(place).length === 0) return welcome(library, reload, signal);

  const [list, count] = [
    element("div", { id: "games", class: "card list" }),
    element("span", { id: "count", class: "faint" }),
  ];
  const more = button({}, () => ((wanted.most += 4 * PAGE), load().then(show)), "Show more");
  /** @param {GameList} found */
  function show(found) {
    count.textContent = counted(found.count, "game");
    more.hidden = found.count <= found.games.length;
    const rows = found.games.map(gameRow);
    // Rows that stay are left alone, since one of them may be under the pointer.
    if (rows.length !== list.children.length) fill(list, rows.length ? rows : [faint("No game matches.")]);
    else rows.forEach((row, index) => row.isEqualNode(list.children[index]) || list.children[index].replaceWith(row));
  }
  fill(list, [faint("No game matches.")]);
  show(first);
  onReviews(signal, () => load().then(show));
  const all = Object.assign(link("api/export", "Download all as PGN"), { download: "study.pgn" });
  const foot = element("div", { class: "bar-row" }, more, all);
  return { title: "Games", isResumed: true, node: page(...head("games", place, library, count, signal), list, foot) };
}

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function reportScreen(place, signal) {
  const [library, report] = await Promise.all([ask("library", null, signal), ask("report", filterOf(place), signal)]);
  catchFiles(signal, (files) => addFiles(files, () => visit("games", place)));
  const renew = button(
    { class: "quiet", hidden: reviews.waiting === 0 },
    () => visit("report", place),
    "Count the new reviews",
  );
  onReviews(signal, () => (renew.hidden = false));
  const body = report.overall.games
    ? reportOn(
        report,
        (row) => addressOf("games", { ...place, row }),
        (theme) => addressOf("exercise", { theme }),
      )
    : card("No report yet", faint("It covers the games of yours that match, once they are reviewed."));
  return { title: "Report", isResumed: true, node: page(...head("report", place, library, renew, signal), body) };
}

/** @type {(library: Library, onAdded: () => void, signal: AbortSignal) => Screen} */
function welcome(library, onAdded, signal) {
  const intro =
    "Bratec reviews them, says why each error is one, and brings your mistakes back until you get them right.";
  const elsewhere = faint(
    "No games at hand? ",
    link("#play", "Play Bratec"),
    ", or ",
    link("#board", "move the pieces"),
    " and hear what it thinks.",
  );
  const node = card(
    "Add your games",
    element("p", {}, `${intro} It all stays on this computer.`),
    addForms(library, onAdded, signal),
  );
  return { title: "Games", node: page(node, elsewhere) };
}

/** @type {(screen: string, place: Place, library: Library, aside: HTMLElement, signal: AbortSignal) => Child[]} */
function head(screen, place, library, aside, signal) {
  const views = Object.entries({ games: "List", report: "Report" }).map(([name, label]) =>
    element("a", { href: addressOf(name, place), "aria-current": name === screen && "page" }, label),
  );
  const add = () =>
    showDialog(
      "Add games",
      addForms(library, () => visit("games", place), signal),
    );
  const top = [
    element("nav", { class: "views", "aria-label": "Views" }, ...views),
    aside,
    button({ class: "primary" }, add, "Add games"),
  ];

  /** @type {(name: string, label: string, control: HTMLInputElement | HTMLSelectElement) => HTMLElement} */
  const part = (name, label, control) => {
    control.id = `filter-${name}`;
    const apply = () =>
      (control.value || undefined) !== place[name] && visit(screen, { ...place, [name]: control.value });
    // A date that is being typed changes at every key.
    let isTyping = false;
    control.onkeydown = ({ key }) => void (key === "Enter" ? apply() : (isTyping = control.type === "date"));
    control.onchange = () => isTyping || apply();
    control.onblur = () => isTyping && !signal.aborted && apply();
    return field(label, control);
  };
  /** @type {(name: string, label: string, values: string[]) => HTMLElement} */
  const choice = (name, label, values) =>
    part(name, label, menu({}, [["", "Any"], ...values.map((it) => [it, capital(it)])], place[name]));
  /** @type {(name: string, label: string) => HTMLElement} */
  const day = (name, label) => part(name, label, element("input", { type: "date", value: place[name] }));
  const parts = [
    choice("side", "Colour", ["white", "black"]),
    choice("result", "Result", ["won", "drawn", "lost"]),
    choice("speed", "Speed", SPEEDS),
    choice("opening", "Opening", library.openings),
    day("from", "From"),
    day("to", "To"),
  ];
  const narrowings = {
    row: place.row,
    fen: place.fen && "Through one position",
    departure: place.departure && "Left the repertoire there",
  };
  const chips = Object.entries(narrowings).flatMap(([name, label]) =>
    label ? chip(label, addressOf(screen, { ...place, [name]: null })) : [],
  );
  // On a phone the fields would push the games out of sight.
  const isOpen = !matchMedia("(max-width: 760px)").matches || FIELDS.some((name) => place[name]);
  const filter = element(
    "details",
    { class: "filter", open: isOpen },
    element("summary", {}, "Filter"),
    element("div", { class: "fields" }, ...parts),
  );
  return [element("div", { class: "bar-row" }, ...top), filter, chips.length > 0 && actions(...chips)];
}
