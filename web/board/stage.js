// The layout of every screen with a board. Each part has a fixed place, so no control moves under the pointer.

import { button, element, fill, keepInView, set, shape } from "../dom.js";
import { numbered } from "./position.js";

/** @import { Child } from "../dom.js" */
/** @import { Side, Standing, Step } from "../types.js" */
/** @import { Board } from "./board.js" */

const ICONS = {
  first: "M7 6v12M17 6l-6 6 6 6",
  previous: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  last: "M17 6v12M7 6l6 6-6 6",
  "previous-error": "M9 6l-6 6 6 6M14 9a3.2 3.2 0 1 1 3.4 3.3v1.7M17.4 18v.1",
  "next-error": "M15 6l6 6-6 6M3.5 9a3.2 3.2 0 1 1 3.4 3.3v1.7M6.9 18v.1",
  flip: "M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4",
};

/** @type {(id: keyof typeof ICONS, label: string, act: () => unknown) => HTMLButtonElement} */
export const control = (id, label, act) =>
  button(
    { id, "aria-label": label, title: label },
    act,
    shape("svg", { class: "icon", viewBox: "0 0 24 24" }, shape("path", { d: ICONS[id] })),
  );

export class Stage {
  #board;
  #seats = { white: element("div", { class: "seat" }), black: element("div", { class: "seat" }) };
  #table;
  /** @type {(() => void) | undefined} */
  onFlip;

  /**
   * @param {Board} board
   * @param {Child[]} controls Those under the board.
   * @param {Child[]} panel What stands beside it, or below on a phone.
   */
  constructor(board, controls, panel) {
    this.#board = board;
    const flip = control("flip", "Flip the board", () => this.flip());
    const row = element("div", { class: "controls" }, ...controls, flip, board.entry);
    const { white, black } = this.#seats;
    this.#table = element("div", { class: "table" }, black, board.node, white, row);
    this.node = element("div", { class: "stage" }, this.#table, element("div", { class: "panel" }, ...panel));
    this.face("white");
  }

  /** @param {Side} side The one at the bottom. */
  face(side) {
    this.#board.flipped = side === "black";
    set(this.#table, { "data-bottom": side });
    this.#board.draw();
  }

  /** @returns {Side} */
  get bottom() {
    return this.#board.flipped ? "black" : "white";
  }

  flip() {
    this.face(this.#board.flipped ? "white" : "black");
    this.onFlip?.();
  }

  /** @type {(side: Side, name: string, ...more: Child[]) => void} */
  seat(side, name, ...more) {
    fill(set(this.#seats[side], { "data-side": side }), [element("span", { class: "name" }, name), ...more]);
  }
}

/**
 * A score, light where White is better and dark where Black is.
 * @param {Standing | null | undefined} standing
 */
export function scorePill(standing) {
  if (!standing) return null;
  const leader = standing.chances >= 50 ? "white" : "black";
  return element("span", { class: "score", "data-side": leader, title: `For ${leader}` }, standing.score);
}

/**
 * A line whose moves can be put on the board. It keeps to one row, which scrolls.
 * @param {{name: string, kind: string, plies: number, steps: Step[]}} line
 * @param {(count: number) => void} show Gets how many of its moves to play.
 */
export function lineRow({ name, kind, plies, steps }, show) {
  const moves = steps.map((step, index) =>
    button({ class: "move" }, () => show(index + 1), numbered(plies + index, step, index === 0)),
  );
  const strip = element("span", { class: "strip" }, ...moves);
  const node = element(
    "div",
    { class: "line" },
    button({ class: `move name ${kind}` }, () => show(1), name),
    strip,
  );
  /** @param {number} count */
  function mark(count) {
    moves.forEach((move, index) => set(move, { "aria-current": index + 1 === count && "step" }));
    if (!strip.matches(":hover")) keepInView(strip, moves[count - 1]);
  }
  return { node, mark };
}
