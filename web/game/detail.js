// The card on the move that is shown: the coach's words, and the lines that bear them out.

import { sideToMove, squareNamed } from "../board/position.js";
import { arrowOf } from "../board/shapes.js";
import { lineRow, scorePill } from "../board/stage.js";
import { button, capital, element, faint, fill, linkButton } from "../dom.js";
import { recall } from "../preferences.js";
import { labelOf } from "./tree.js";

/** @import { Child } from "../dom.js" */
/** @import { Arrow, Marks } from "../board/shapes.js" */
/** @import { Position } from "../board/position.js" */
/** @import { Remark, Step } from "../types.js" */
/** @import { Stop } from "./tree.js" */

/**
 * One of the coach's lines on a move, and how many of its moves are on the board.
 * @typedef {{line: "better" | "sequel", shown: number}} Detour
 */

/**
 * The better move is kept back while the error can be tried again.
 * @param {Stop | undefined} stop
 */
export const isConcealed = (stop) => Boolean(stop?.isMain && stop.exercise && !stop.isRevealed && !recall("answers"));

export class Detail {
  #heading = element("h2");
  #words = element("div", { class: "words", tabindex: -1 });
  #lines = element("div", { class: "lines" });
  node = element(
    "section",
    { id: "detail", class: "card detail", "aria-live": "polite" },
    this.#heading,
    this.#words,
    this.#lines,
  );
  /** @type {Partial<Record<Detour["line"], (count: number) => void>>} */
  #markers = {};

  /**
   * @param {Stop} stop
   * @param {{remarks: Child[], retry: string, reveal: () => void, enter: (detour: Detour) => void}} around
   */
  show(stop, { remarks, retry, reveal, enter }) {
    const { remark, parent, position } = stop;
    const isHidden = isConcealed(stop);
    const name = parent ? `${labelOf(stop)} ${remark?.title ?? ""}` : "Start";
    fill(this.#heading, [element("span", { "data-sign": remark?.sign }, name), scorePill(stop.standing)]);

    const text = isHidden ? remark?.refutation || "There was a better move here." : remark?.text;
    const cost = remark?.cost;
    const mover = parent && capital(sideToMove(parent.position));
    fill(this.#words, [
      text && element("p", { class: "reason" }, text),
      cost && faint(`${mover}'s winning chances ${cost.before}% → ${cost.after}%. ${cost.rule}`),
      ...remarks,
      ...stop.comments.map((comment) => element("p", { class: "comment" }, comment)),
      stop.note && element("p", { class: "comment note" }, stop.note),
    ]);

    this.#markers = {};
    /** @type {(line: Detour["line"], name: string, kind: string, plies: number) => HTMLElement} */
    const row = (line, name, kind, plies) => {
      const steps = remark?.[line] ?? [];
      if (steps.length === 0) return element("div", { class: "line" });
      const { node, mark } = lineRow({ name, kind, plies, steps }, (shown) => enter({ line, shown }));
      this.#markers[line] = mark;
      return node;
    };
    const offer = () =>
      element(
        "div",
        { class: "line offer" },
        linkButton(retry, "Try again", true),
        button({}, reveal, "Show the better move"),
      );
    fill(this.#lines, [
      row("sequel", "Then", remark?.is_error ? "refutation" : "best", position.plies),
      isHidden ? offer() : row("better", remark?.is_error ? "Better" : "Best", "better", position.plies - 1),
    ]);
  }

  /** @param {Detour?} detour */
  mark(detour) {
    for (const [line, mark] of Object.entries(this.#markers)) mark(detour?.line === line ? detour.shown : 0);
  }
}

/**
 * The arrows and rings of a remark's reasons, where they come about on this board or with its next move.
 * @param {Remark | undefined} remark
 * @param {Step[]} path The moves on the board, from before the one that the remark is on.
 * @param {Position} position
 * @param {Arrow[]} arrows Those that are drawn anyway.
 * @returns {Marks}
 */
export function withReasons(remark, path, position, arrows) {
  const due = (remark?.drawings ?? []).filter(
    (drawing) => drawing.path.length <= path.length + 1 && path.every(({ uci }, index) => drawing.path[index] === uci),
  );
  const drawn = [position.moved, ...arrows.map(({ from, to }) => [from, to])].map(String);
  const aims = due.flatMap((drawing) => drawing.arrows.map((squares) => squares.map(squareNamed)));
  /** @type {Arrow[]} */
  const more = aims.filter((aim) => !drawn.includes(String(aim))).map(([from, to]) => ({ kind: "aim", from, to }));
  return { arrows: [...more, ...arrows], rings: due.flatMap((drawing) => drawing.squares.map(squareNamed)) };
}

/**
 * What is drawn on the board after a move, or along one of its lines.
 * @param {Stop} stop
 * @param {Detour?} detour
 * @param {Position} position
 * @param {string | undefined} best The best move on the board, if it is known.
 * @returns {Marks}
 */
export function marksOf(stop, detour, position, best) {
  const { remark, parent, step } = stop;
  const answer = remark?.is_error ? "refutation" : "best";
  if (detour && remark) {
    const [line, isBetter] = [remark[detour.line], detour.line === "better"];
    const next = arrowOf(position, isBetter ? "better" : answer, line[detour.shown]?.uci);
    return withReasons(remark, [...(isBetter ? [] : [step]), ...line.slice(0, detour.shown)], position, next);
  }
  const instead = remark?.is_error && !isConcealed(stop) ? remark.better[0]?.uci : undefined;
  const next = remark?.is_error ? remark.sequel[0]?.uci : !isConcealed(stop.children[0]) && best;
  const arrows = [
    ...(parent ? arrowOf(parent.position, "better", instead) : []),
    ...arrowOf(position, answer, next || null),
  ];
  return { ...withReasons(remark, [step], position, arrows), sign: remark?.sign };
}
