// Games as the rows of a list.

import { addressOf } from "../address.js";
import { capital, counted, element, link, percent } from "../dom.js";

/** @import { Listing } from "../types.js" */

const OUTCOMES = ["lost", "drawn", "won"];

/** @param {Listing} listing */
export function gameRow({ id, heading, is_reviewed, accuracy, ply }) {
  const { players, ratings, side, result, half_points, date, speed, opening, moves } = heading;
  const opponent = side === "white" ? 1 : 0;
  const outcome = half_points === null ? null : OUTCOMES[half_points];
  const rating = side && ratings[opponent] && element("span", { class: "faint" }, ` ${ratings[opponent]}`);
  const who = element("span", { class: "who", "data-side": side, title: side && `You had ${capital(side)}` });
  who.append(side ? `vs. ${players[opponent]}` : players.join(" – "), rating || "");
  const figure = side ? [percent(accuracy), element("span", { class: "unit faint" }, " accuracy")] : [];
  return element(
    "a",
    { class: "game-row", href: addressOf("board", { game: id, ply }) },
    element("span", { class: `outcome ${outcome}` }, outcome ? capital(outcome) : result.replace("1/2-1/2", "½-½")),
    who,
    element("span", { class: "opening" }, opening),
    element("span", { class: "facts" }, [date, speed, counted(moves, "move")].filter(Boolean).join(" · ")),
    element("span", { class: "accuracy", title: "Your accuracy" }, ...(is_reviewed ? figure : ["waiting"])),
  );
}

/**
 * What a list is narrowed to, with the way back to all games.
 * @type {(label: string, href: string) => HTMLElement}
 */
export const chip = (label, href) =>
  element("span", { class: "chip" }, label, Object.assign(link(href, "✕"), { ariaLabel: `Not only ${label}` }));
