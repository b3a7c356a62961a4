// The user's repertoires: drilling them, their holes, and where games left them.

import { addressOf, visit } from "../address.js";
import { afterLine, fromFen, inUci, lineText, numbered } from "../board/position.js";
import { arrowOf, thumbnail } from "../board/shapes.js";
import {
  actions,
  askFirst,
  button,
  capital,
  card,
  counted,
  element,
  faint,
  field,
  fill,
  link,
  linkButton,
  page,
  percent,
  set,
  showDialog,
} from "../dom.js";
import { resultsBar, scoreOf, table } from "../report/charts.js";
import { folded } from "../report/report.js";
import { onTask } from "./activity.js";
import { ask, today, upload } from "./api.js";
import { catchFiles, fileForm, outcome, trouble } from "./files.js";

/** @import { Place } from "../address.js" */
/** @import { Screen } from "../shell.js" */
/** @import { Exit, Findings, Hole, OpeningLine, Shelved, Side } from "../types.js" */

/** @param {OpeningLine} line */
const textOf = ({ fen, moves }) => lineText(fromFen(fen).plies, moves);

/** @param {Exit} exit */
export function whoLeft({ leaver, expected }) {
  const moves = expected.map(({ san }) => san).join(" or ");
  return {
    user: `You left it: your line has ${moves}.`,
    opponent: "Your opponent left it.",
    nobody: "Your line had ended.",
  }[leaver];
}

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function openingsScreen(place, signal) {
  const all = await ask("repertoires", today(), signal);
  catchFiles(signal, addFiles);
  const shown = all.find(({ id }) => String(id) === place.repertoire) ?? all[0];
  if (!shown) {
    const intro =
      "A repertoire is a PGN with variations, such as a lichess study. Bratec drills its lines, finds its holes, and shows where your games left it.";
    return { title: "Openings", node: page(card("Add a repertoire", element("p", {}, intro), fileForm(addFiles))) };
  }
  const views = all.map(({ id, name }) =>
    element("a", { href: addressOf("openings", { repertoire: id }), "aria-current": id === shown.id && "page" }, name),
  );
  const add = button({}, () => showDialog("Add a repertoire", fileForm(addFiles)), "Add a repertoire");
  const top = element(
    "div",
    { class: "bar-row" },
    element("nav", { class: "views", "aria-label": "Repertoires" }, ...views),
    add,
  );
  const exits = await ask("departures", shown.id, signal);
  const parts = element("div", { class: "columns" }, departures(exits), holes(shown, signal));
  return { title: "Openings", isResumed: true, node: page(top, overview(shown), parts) };
}

/** @param {File[]} files */
function addFiles(files) {
  const name = element("input", { name: "name", value: files[0].name.replace(/\.\w+$/, "") || "My repertoire" });
  const place = element("div");
  /** @param {Side} side */
  async function add(side) {
    const results = [];
    for (const file of files) {
      const sent = upload("add_repertoire", { name: name.value.trim() || "My repertoire", side }, file);
      const result = await sent.catch((/** @type {Error} */ error) => error);
      results.push(result instanceof Error ? trouble(file.name, result) : outcome(file.name, result[1], "chapter"));
      if (!(result instanceof Error)) dialog.onclose = () => visit("openings", { repertoire: result[0] });
    }
    fill(place, [...results, actions(button({ id: "done" }, () => dialog.close(), "Done"))]);
  }
  const sides = /** @type {const} */ (["white", "black"]).map((side) =>
    button({}, () => add(side), `I play ${capital(side)}`),
  );
  const dialog = showDialog("Add a repertoire", fill(place, [field("Its name", name), actions(...sides)]));
}

/** @param {Shelved} repertoire */
function overview({ id, name, side, chapters, training: { cards, unseen, due, new: fresh } }) {
  const remove = () => ask("remove_repertoire", id).then(() => visit("openings"));
  const links = chapters.map(([game, title]) => link(addressOf("board", { game }), title));
  return card(
    `${name}, for ${capital(side)}`,
    faint(`${counted(cards, "position")} · ${cards - unseen} drilled so far · ${due + fresh} for today`),
    actions(
      linkButton(addressOf("exercise", { repertoire: id }), "Drill", true),
      linkButton(addressOf("play", { repertoire: id }), "Play it against Bratec"),
      button(
        { class: "quiet" },
        () => askFirst(`Remove ${name}?`, "Its lines, notes and schedule go with it.", "Remove", remove),
        "Remove",
      ),
    ),
    element("p", { class: "chapters" }, "Read or edit on the board: ", ...links),
  );
}

/** @param {Exit[]} exits */
function departures(exits) {
  /** @param {Exit} exit */
  const row = (exit) => ({
    name: element(
      "span",
      {},
      textOf(exit.line),
      element("small", { class: exit.leaver === "user" ? "refutation" : "faint" }, whoLeft(exit)),
    ),
    href: addressOf("games", { departure: exit.name }),
    cells: [exit.record.games, resultsBar(exit.record), percent(scoreOf(exit.record))],
  });
  const rows = exits.length
    ? folded(exits, (some) => table(["Games", "", "Score"], some.map(row)))
    : [faint("None of your games with this colour reaches it.")];
  return card("Where your games left it", ...rows);
}

/** @type {Map<number, Findings>} By repertoire, so that a look at the board does not lose them. */
const audits = new Map();
/** @type {WeakSet<Hole>} */
const mended = new WeakSet();

/** @type {(repertoire: Shelved, signal: AbortSignal) => HTMLElement} */
function holes({ id, side }, signal) {
  const status = faint("Bratec checks each of your moves, and looks for likely replies that you have no answer to.");
  const list = element("div", { id: "holes" });
  const find = button({}, audit, "Find the holes");
  onTask(signal, (task) => find.disabled && fill(status, [`${task} …`]));
  show(audits.get(id));

  async function audit() {
    find.disabled = true;
    audits.set(id, await ask("audit", id, signal).finally(() => (find.disabled = false)));
    show(audits.get(id));
  }

  /** @param {Findings | undefined} findings */
  function show(findings) {
    if (!findings) return;
    const { refuted, unanswered, is_cut } = findings;
    fill(status, [
      refuted.length ? `Your moves that are refuted: ${refuted.length}.` : "None of your moves is refuted.",
      unanswered.length > 0 && " The likeliest replies without an answer follow.",
      is_cut && " Only the first 5,000 positions were checked.",
    ]);
    fill(list, [...refuted, ...unanswered].map(holeRow));
  }

  /** @param {Hole} hole */
  function holeRow(hole) {
    const { line, fen, answer, refuted, text, likelihood } = hole;
    const position = afterLine(fromFen(line.fen), line.moves);
    const path = { fen: line.fen, moves: inUci([...line.moves, answer]) };
    const added = () => (mended.add(hole), Object.assign(add, { disabled: true, textContent: "Added" }));
    const extend = () => ask("extend", { repertoire: id, path, refuted: refuted?.uci ?? null }).then(added);
    const add = button({}, extend, `${refuted ? "Use" : "Add"} ${numbered(position.plies, answer)}`);
    if (mended.has(hole)) added();

    const arrows = [...arrowOf(position, "refutation", refuted?.uci), ...arrowOf(position, "better", answer.uci)];
    const picture = link(addressOf("board", { fen, side }), thumbnail(position, side === "black", { arrows }));
    const title = textOf({ ...line, moves: refuted ? [...line.moves, refuted] : line.moves });
    const share = likelihood !== null && element("span", { class: "faint" }, ` in ${likelihood.toFixed(1)}% of games`);
    const words = element("div", {}, element("b", { class: refuted && "refutation" }, title), share, faint(text), add);
    return element("div", { class: "hole" }, set(picture, { title: "Open it on the board" }), words);
  }
  return card("Holes", actions(find), status, list);
}
