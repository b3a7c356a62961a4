// Adding games, from files or from a site.

import { actions, button, counted, element, faint, field, fill, form, menu, showDialog } from "../dom.js";
import { onTask } from "./activity.js";
import { ask, upload } from "./api.js";
import { fileForm, outcome, trouble } from "./files.js";

/** @import { Library, Site, Upload } from "../types.js" */

const AMOUNTS = [
  ["100", "The latest 100"],
  ["500", "The latest 500"],
  ["2000", "The latest 2,000"],
  ["1000000", "All"],
];

/**
 * @param {File[]} files
 * @param {() => void} onAdded
 */
export function addFiles(files, onAdded) {
  const places = files.map(() => element("div"));
  const dialog = showDialog("Adding games", ...places);
  dialog.append(actions(button({ id: "done" }, () => dialog.close(), "Done")));
  dialog.addEventListener("close", onAdded);

  /** @type {(index: number, question: Upload) => Promise<void>} */
  async function add(index, question) {
    const [file, place] = [files[index], places[index]];
    const waiting = faint(`Reading ${file.name || "the text"} …`);
    place.append(waiting);
    try {
      const added = await upload("add_games", question, file);
      fill(place, [outcome(file.name, added, "game")]);
      if (added.others > 0) place.append(whoAreYou(added.others, added.names, added.new + added.known > 0, index));
    } catch (error) {
      fill(place, [trouble(file.name, /** @type {Error} */ (error))]);
    }
  }

  /** @type {(count: number, names: string[], hasOwn: boolean, index: number) => HTMLElement} */
  function whoAreYou(count, names, hasOwn, index) {
    /** @param {Upload} question */
    const answer = async (question) => {
      node.remove();
      await add(index, question);
      // The later files may have been waiting for the same name.
      for (let later = index + 1; question.player && later < files.length; later++) {
        if (places[later].querySelector(".question")) await add(later, {});
      }
    };
    const choices = names.map((player, rank) =>
      button({ class: !rank && !hasOwn && "primary" }, () => answer({ player }), player),
    );
    const question = element(
      "p",
      {},
      `Which player are you in ${hasOwn ? "the other" : "these"} ${counted(count, "game")}?`,
    );
    const nobody = button({}, () => answer({ others: true }), "Nobody: add them anyway");
    const node = element(
      "div",
      { class: "question" },
      count > 1 || hasOwn ? question : element("p", {}, "Which player are you?"),
      actions(...choices, nobody),
    );
    return node;
  }

  return files.reduce((before, _, index) => before.then(() => add(index, {})), Promise.resolve());
}

/** @type {(library: Library, onAdded: () => void, signal: AbortSignal) => HTMLElement} */
export function addForms({ account }, onAdded, signal) {
  const site = menu(
    { name: "site" },
    [
      ["lichess", "lichess"],
      ["chess.com", "chess.com"],
    ],
    account?.site,
  );
  const name = element("input", {
    name: "account",
    required: true,
    value: account?.name,
    autocapitalize: "off",
    spellcheck: "false",
  });
  const most = menu({ name: "most" }, AMOUNTS);
  const token = element("input", { name: "token", type: "password", autocomplete: "off" });

  async function fetchGames() {
    const [place, stop] = [element("div", {}, faint("Asking …")), new AbortController()];
    const close = button({ id: "done" }, () => dialog.close(), "Stop");
    const dialog = showDialog(`Fetching from ${site.value}`, place, actions(close));
    const life = AbortSignal.any([signal, stop.signal]);
    dialog.addEventListener("close", () => (stop.abort(), onAdded()));
    onTask(life, (task) => fill(place, [faint(`${task} …`)]));
    const chosen = { site: /** @type {Site} */ (site.value), name: name.value.trim() };
    const order = { account: chosen, token: token.value, most: Number(most.value) };
    const result = await ask("fetch", order, life).then(
      (added) => (added.new + added.known + added.bad ? outcome("", added, "game") : faint("There are no games.")),
      (error) => trouble("", error),
    );
    stop.abort();
    fill(place, [result]);
    close.textContent = "Done";
  }

  const secret = element(
    "details",
    {},
    element("summary", {}, "A lichess token makes it faster"),
    field("Token, which is not kept", token),
  );
  const fields = element(
    "div",
    { class: "fields" },
    field("Site", site),
    field("Your name there", name),
    field("Games", most),
  );
  const fetching = form(fetchGames, fields, secret, actions(element("button", {}, "Fetch")));
  const files = fileForm((chosen) => addFiles(chosen, onAdded));
  return element(
    "div",
    { class: "columns" },
    element("div", {}, element("h3", {}, "From a file"), files),
    element("div", {}, element("h3", {}, "From a site"), fetching),
  );
}
