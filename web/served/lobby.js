// Setting up a game against Bratec.

import { START, fromFen, sideToMove } from "../board/position.js";
import { thumbnail } from "../board/shapes.js";
import { actions, capital, card, element, faint, field, form, link, menu, page } from "../dom.js";
import { ask } from "./api.js";
import { PlayScreen, forgetPause } from "./play.js";

/** @import { Place } from "../address.js" */
/** @import { Screen } from "../shell.js" */
/** @import { Side } from "../types.js" */

const CLOCKS = ["3+2", "5+0", "5+3", "10+0", "10+5", "15+10", "30+0"];

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function playScreen(place, signal) {
  const {
    table,
    suggested_level: [suggested, reason],
    levels: [min, max],
    repertoires,
  } = await ask("lobby", null, signal);
  const isGoingOn = table && !table.ending;
  if (table && (isGoingOn ? Object.keys(place).length === 0 : place.over)) return new PlayScreen(table, signal);

  const level = element("input", { type: "range", name: "level", min, max, step: 50, value: suggested });
  const reading = element("b", {}, level.value);
  level.oninput = () => (reading.textContent = level.value);
  const side = menu(
    { name: "side" },
    [
      ["white", "White"],
      ["black", "Black"],
      ["", "By chance"],
    ],
    place.side,
  );
  const lastClock = table?.challenge.clock;
  const clock = menu(
    { name: "clock" },
    [["", "None"], ...CLOCKS.map((it) => [it, it.replace("+", " min + ") + " s"])],
    lastClock ? `${lastClock[0] / 60}+${lastClock[1]}` : "",
  );
  const starts = repertoires.map(([id, name, own]) => [String(id), `${name} (${capital(own)})`]);
  const start = menu(
    { name: "start" },
    [["", "The start"], ["fen", "A position"], ...starts],
    place.fen ? "fen" : place.repertoire,
  );
  const fen = element("input", { name: "fen", value: place.fen, spellcheck: "false" });
  const position = field("FEN", fen);
  const repertoire = () => repertoires.find(([id]) => String(id) === start.value);
  start.onchange = () => {
    position.hidden = start.value !== "fen";
    side.disabled = Boolean(repertoire());
    side.value = repertoire()?.[2] ?? side.value;
  };
  start.dispatchEvent(new Event("change"));

  async function begin() {
    const [minutes, increment] = clock.value.split("+").map(Number);
    await ask("challenge", {
      side: /** @type {Side} */ (side.value || (Math.random() < 0.5 ? "white" : "black")),
      level: Number(level.value),
      clock: clock.value ? [60 * minutes, increment] : null,
      fen: start.value === "fen" ? fen.value : null,
      repertoire: repertoire()?.[0] ?? null,
    });
    forgetPause();
    location.replace("#play");
    if (Object.keys(place).length === 0) dispatchEvent(new Event("popstate"));
  }

  const shown = fromFen(place.fen ?? START);
  const settings = form(
    begin,
    element("label", { class: "field" }, element("span", {}, "Bratec plays as a person rated ", reading), level),
    faint(`Suggested: ${suggested}, ${reason}.`),
    element("div", { class: "fields" }, field("You play", side), field("Clock", clock), field("From", start)),
    position,
    isGoingOn && faint("Your ", link("#play", "unfinished game"), " will join the others as it stands."),
    actions(element("button", { class: "primary" }, "Play")),
  );
  const picture = thumbnail(shown, (place.side ?? sideToMove(shown)) === "black");
  return { title: "Play", node: page(card("Play Bratec", element("div", { class: "lobby" }, settings, picture))) };
}
