// The review's puzzles, of which the browser remembers how each went.

import { addressOf, visit } from "../address.js";
import { actions, card, counted, element, faint, link, linkButton, page } from "../dom.js";
import { ExerciseScreen, errorIn } from "../game/exercise.js";
import { keep, recall } from "../preferences.js";
import { contents, gameWith } from "./embedded.js";

/** @import { Place } from "../address.js" */
/** @import { Screen } from "../shell.js" */

const MARKS = { solved: "✓", failed: "✕" };

export const puzzles = contents.flatMap(({ listing, puzzles }) =>
  puzzles.map(([ply, key]) => ({ game: listing.id, ply, key })),
);

/** @param {{key: string}} puzzle */
const outcomeOf = ({ key }) => /** @type {keyof MARKS | null | undefined} */ (recall(`puzzle ${key}`));

function tally() {
  const outcomes = puzzles.map(outcomeOf);
  const [solved, failed] = Object.keys(MARKS).map((mark) => outcomes.filter((outcome) => outcome === mark).length);
  return {
    solved,
    failed,
    text: `${solved} of ${counted(puzzles.length, "puzzle")} solved${failed ? `, ${failed} missed` : ""}`,
  };
}

/**
 * The number of the next puzzle that has not been tried, or 0.
 * @param {number} after
 */
const nextOpen = (after) => 1 + puzzles.findIndex((puzzle, index) => index >= after && !outcomeOf(puzzle));

/** @returns {Screen} */
export function puzzleList() {
  const [{ failed, text }, open] = [tally(), nextOpen(0)];
  const marks = puzzles.map((puzzle, index) => {
    const outcome = outcomeOf(puzzle);
    const attributes = { href: addressOf("puzzle", { number: index + 1 }), class: outcome, title: outcome };
    return element("a", attributes, `${index + 1} ${outcome ? MARKS[outcome] : ""}`.trim());
  });
  const start = open > 0 && linkButton(addressOf("puzzle", { number: open }), open > 1 ? "Go on" : "Start", true);
  const end = faint(
    failed ? "That was the last one. Those marked ✕ are worth another try." : "That was the last one. Well done.",
  );
  const grid = element("div", { class: "puzzles" });
  marks.forEach((mark) => grid.append(mark));
  return { title: "Puzzles", node: page(card(text, start ? actions(start) : end, grid)) };
}

/** @type {(place: Place, signal: AbortSignal) => Screen} */
export function puzzleScreen(place, signal) {
  const number = Number(place.number);
  const puzzle = puzzles[number - 1];
  if (!puzzle) return puzzleList();
  const count = element("span", {}, tally().text);
  const act = () => (nextOpen(number) ? visit("puzzle", { number: nextOpen(number) }) : visit("puzzles"));
  const task = {
    ...errorIn(gameWith(puzzle.game), puzzle.ply),
    title: `Puzzle ${number} of ${puzzles.length}`,
    footer: [faint(count, " · ", link(addressOf("board", { game: puzzle.game, ply: puzzle.ply }), "See the game"))],
    next: { label: nextOpen(number) ? "Next puzzle" : "Finish", act, isAlwaysOpen: true },
    /** @param {boolean} isRight */
    onResult(isRight) {
      keep(`puzzle ${puzzle.key}`, isRight ? "solved" : "failed");
      count.textContent = tally().text;
    },
  };
  return new ExerciseScreen(task, signal);
}
