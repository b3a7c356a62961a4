// Adding games, from files or from a site.

import { addressOf } from "../address.js";
import {
  actions,
  askFirst,
  button,
  counted,
  element,
  faint,
  field,
  fill,
  form,
  linkButton,
  menu,
  set,
  showDialog,
} from "../dom.js";
import { onTask } from "./activity.js";
import { ask, upload } from "./api.js";
import { fileForm, outcome, trouble } from "./files.js";

/** @import { Child } from "../dom.js" */
/** @import { Added, Library, Site, Upload } from "../types.js" */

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
    place.querySelector(".question")?.remove();
    place.append(faint(`Reading ${file.name || "the text"} …`));
    try {
      const added = await upload("add_games", question, file);
      const isOne = added.new + added.known === 1 && added.others === 0;
      fill(place, [
        outcome(file.name, added, "game"),
        isOne && actions(linkButton(addressOf("board", { game: added.last }), "Open the game", true)),
        added.others > 0 && whoAreYou(added, question, (reply) => answer(index, reply)),
      ]);
    } catch (error) {
      fill(place, [trouble(file.name, /** @type {Error} */ (error))]);
    }
  }

  /** @type {(index: number, question: Upload) => Promise<void>} */
  async function answer(index, question) {
    await add(index, question);
    // The later files may have been waiting for the same name.
    for (let later = index + 1; question.player && later < files.length; later++) {
      if (places[later].querySelector(".question")) await add(later, {});
    }
  }

  return files.reduce((before, _, index) => before.then(() => add(index, {})), Promise.resolve());
}

/** @type {(added: Added, asked: Upload, answer: (question: Upload) => Promise<void>) => HTMLElement} */
function whoAreYou({ new: fresh, known, others, names }, asked, answer) {
  const hasOwn = fresh + known > 0;
  const choices = names.map((player, rank) =>
    button({ class: !rank && !hasOwn && "primary" }, () => answer({ player }), player),
  );
  const name = element("input", { name: "player", required: true, placeholder: "Another name" });
  const typed = actions(set(name, { "aria-label": "Your name in the games" }), element("button", {}, "That's me"));
  const where = hasOwn || others > 1 ? ` in ${hasOwn ? "the other" : "these"} ${counted(others, "game")}` : "";
  const node = element(
    "div",
    { class: "question" },
    asked.player && !hasOwn && element("p", { class: "trouble" }, `No game has the player ${asked.player}.`),
    element("p", {}, `Which player are you${where}?`),
    actions(...choices),
    others > 1 && form(() => answer({ player: name.value }), typed),
    actions(button({}, () => answer({ others: true }), "Nobody: add them anyway")),
  );
  // Once the user's own games are in, the rest is seldom wanted.
  const rest = element("summary", {}, `${counted(others, "game")} of other players left out`);
  return hasOwn ? element("details", {}, rest, node) : node;
}

/** @type {(players: string[], onChanged: () => void) => Child} */
function ownNames(players, onChanged) {
  const detail = "The games that were added under this name are removed, with their notes and exercises.";
  const names = players.map((name) => {
    const forget = () => ask("forget_player", name).then(onChanged);
    const confirm = () => askFirst(`Are you not ${name}?`, detail, "Forget the name", forget);
    return element("span", { class: "chip" }, name, button({ "aria-label": `Forget ${name}` }, confirm, "✕"));
  });
  return names.length > 0 && element("div", {}, element("h3", {}, "Your names"), actions(...names));
}

/** @type {(library: Library, onAdded: () => void, signal: AbortSignal) => HTMLElement} */
export function addForms({ account, players }, onAdded, signal) {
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
    ownNames(players, onAdded),
  );
}
