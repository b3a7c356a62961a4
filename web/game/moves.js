// The moves of a game, with its variations nested in it.

import { button, element, fill, keepInView, set } from "../dom.js";
import { labelOf } from "./tree.js";

/** @import { Stop } from "./tree.js" */

export class MoveList {
  node = element("div", { id: "moves", class: "moves" });
  /** @type {Map<Stop, HTMLElement>} */
  #buttons = new Map();
  #choose;

  /** @param {(stop: Stop) => void} choose */
  constructor(choose) {
    this.#choose = choose;
  }

  /** @param {Stop} root */
  draw(root) {
    this.#buttons.clear();
    fill(
      this.node,
      root.children.length ? this.#after(root, true) : [element("span", { class: "faint" }, "No moves yet.")],
    );
  }

  /** @param {Stop} stop */
  relabel(stop) {
    const [{ remark, note, comments }, move] = [stop, this.#buttons.get(stop)];
    if (!move) return;
    set(fill(move, [labelOf(stop, move.hasAttribute("data-starts-line"))]), {
      title: remark?.title,
      "data-noted": Boolean(note) || comments.length > 0,
      "data-sign": remark && (remark.sign || (remark.is_error && "mate")),
    });
  }

  /** @param {Stop} current */
  mark(current) {
    this.node.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const move = this.#buttons.get(current);
    move?.setAttribute("aria-current", "step");
    if (!this.node.matches(":hover") || !move?.matches(":hover")) keepInView(this.node, move);
  }

  /** @type {(start: Stop, startsLine: boolean) => HTMLElement[]} */
  #after(start, startsLine) {
    const items = [];
    for (let stop = start, isFirst = startsLine; stop.children.length > 0; stop = stop.children[0]) {
      const goesOn = stop.children[0].isMain === stop.isMain;
      const variations = stop.children.slice(goesOn ? 1 : 0);
      if (goesOn) items.push(this.#button(stop.children[0], isFirst));
      for (const first of variations) {
        items.push(
          fill(element("div", { class: "variation" }), [this.#button(first, true), ...this.#after(first, false)]),
        );
      }
      if (!goesOn) break;
      isFirst = variations.length > 0;
    }
    return items;
  }

  /** @type {(stop: Stop, startsLine: boolean) => HTMLElement} */
  #button(stop, startsLine) {
    const move = button({ class: "move", tabindex: -1 }, () => this.#choose(stop));
    // The keys step through the moves, and a ring would stay behind on this one.
    move.onfocus = () => move.blur();
    this.#buttons.set(stop, set(move, { "data-ply": stop.isMain && stop.depth, "data-starts-line": startsLine }));
    this.relabel(stop);
    return move;
  }
}
