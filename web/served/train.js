// What is due, and the exercises one after the other.

import { addressOf, visit } from "../address.js";
import { afterLine, fromFen, inUci, lineText } from "../board/position.js";
import { actions, card, counted, element, faint, link, linkButton, page, percent } from "../dom.js";
import { ExerciseScreen } from "../game/exercise.js";
import { table } from "../report/charts.js";
import { figureRow } from "../report/report.js";
import { onReviews, reviews } from "./activity.js";
import { ask, today } from "./api.js";

/** @import { Place } from "../address.js" */
/** @import { Screen } from "../shell.js" */
/** @import { Remark, Training } from "../types.js" */

/** @type {(fen: string) => (moves: string[], signal: AbortSignal) => Promise<Remark>} */
export const judgeFrom = (fen) => async (moves, signal) => (await ask("judge", { fen, moves }, signal)).remark;

/** @param {number} days */
const inDays = (days) => (days <= 1 ? "tomorrow" : `in ${days} days`);

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function trainScreen(_, signal) {
  const { all, decks } = await ask("decks", today(), signal);
  if (all.cards === 0) {
    onReviews(signal, () => visit("train"));
    const how = faint(
      "Your mistakes come here as your ",
      link("#games", "games"),
      " are reviewed, and so do the lines of a ",
      link("#openings", "repertoire"),
      ".",
    );
    return {
      title: "Train",
      node: page(card(reviews.waiting ? "Your games are being reviewed" : "Nothing to train yet", how)),
    };
  }
  const rows = decks.map((it) => ({
    name: it.name,
    href: addressOf("exercise", it.deck),
    cells: [it.due, it.unseen, it.cards - it.unseen, progress(it)],
  }));
  const figures = {
    Due: all.due,
    "New today": all.new,
    "Done today": all.done_today,
    "Right lately": percent(all.lately),
  };
  const key = faint("Right lately is the last ten first tries, and the arrow compares them with the ten before.");
  const themes = card("By theme", table(["Due", "Unseen", "Done", "Right lately"], rows), key);
  return { title: "Train", node: page(figureRow(figures), invitation(all, {}), themes) };
}

/** @param {Training} training */
function progress({ lately, earlier }) {
  const change = lately === null || earlier === null ? 0 : lately - earlier;
  const arrow = change !== 0 && element("b", { class: change > 0 ? "better" : "refutation" }, change > 0 ? " ↑" : " ↓");
  return element("span", { title: earlier !== null && `${earlier}% before` }, percent(lately), arrow);
}

/** @type {(training: Training, place: Place) => HTMLElement} */
function invitation({ cards, due, new: fresh, unseen, done_today, next_due }, place) {
  if (cards === 0)
    return card("Nothing to train here", faint("Only mistakes and blunders become exercises, each under one theme."));
  if (due + fresh > 0) {
    const text = faint("What you get right comes back less and less often. What you miss comes back tomorrow.");
    return card(
      `${counted(due + fresh, "position")} for today`,
      text,
      actions(linkButton(addressOf("exercise", place), "Start", true)),
    );
  }
  const next = next_due && `The next one is due ${inDays(Math.floor((next_due - today().midnight) / 86_400))}.`;
  const more = unseen > 0 && linkButton(addressOf("exercise", { ...place, more: 1 }), "Learn more new ones");
  return card(
    "Done for today",
    faint(done_today > 0 && `You have been through ${counted(done_today, "position")}. `, next || null),
    actions(more),
  );
}

/** @type {(place: Place, signal: AbortSignal) => Promise<Screen>} */
export async function exerciseScreen(place, signal) {
  const deck = { theme: place.theme ?? null, repertoire: Number(place.repertoire) || null };
  const { training, card: drawn } = await ask("card", { deck, day: today(), wants_more: Boolean(place.more) }, signal);
  if (!drawn) return { title: "Train", node: page(invitation(training, place), faint(link("#train", "All themes"))) };

  const { id, game, occasion, fen, moves, exercise, error } = drawn;
  const left = training.due + (place.more ? training.unseen : training.new);
  const onBoard = addressOf("board", error ? { game, ply: moves.length + 1 } : { game, line: inUci(moves).join(".") });
  /** @type {Promise<unknown>} */
  let saved = Promise.resolve();
  const task = {
    position: afterLine(fromFen(fen), moves),
    exercise,
    error,
    title: `${left} to go · ${training.done_today} done today`,
    occasion,
    footer: [
      !error && element("p", { class: "card" }, lineText(fromFen(fen).plies, moves) || "The first move"),
      faint(link(onBoard, "Open it on the board")),
    ],
    next: { label: "Next", act: () => saved.finally(() => visit("exercise", place)), comesByItself: !error },
    judge: judgeFrom(exercise.fen),
    /** @param {boolean} is_right */
    onResult(is_right) {
      const word = ask("answer", { card: id, is_right }).then((days) => `It comes back ${inDays(days)}.`);
      saved = word;
      return word;
    },
  };
  return Object.assign(new ExerciseScreen(task, signal), { title: "Train" });
}
