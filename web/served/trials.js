// In a repertoire, a move that is only tried out must not become a right answer. So it is kept on request.

import { button, element, fill } from "../dom.js";
import { stopsTo } from "../game/tree.js";

/** @import { Stop } from "../game/tree.js" */

export class Trials {
  /** @type {WeakSet<Stop>} */
  #unkept = new WeakSet();
  #label = element("span", { class: "faint" });
  #button;

  /** @param {() => unknown} keep Is to save the line on the board. */
  constructor(keep) {
    this.#button = button({ class: "primary" }, keep, "Add it");
    this.node = element("div", { id: "trial", class: "bar-row" }, this.#label, this.#button);
  }

  /** @param {Stop} stop */
  add(stop) {
    this.#unkept.add(stop);
  }

  /** @param {Stop} stop */
  has(stop) {
    return this.#unkept.has(stop);
  }

  /** @param {Stop} stop The end of a line that has been saved. */
  settle(stop) {
    stopsTo(stop).forEach((it) => this.#unkept.delete(it));
    this.show(stop);
  }

  /** @type {(stop: Stop, isDetour?: boolean) => void} */
  show(stop, isDetour = false) {
    this.#button.disabled = !isDetour && !this.#unkept.has(stop);
    fill(this.#label, [this.#button.disabled ? "In your repertoire" : "Not in your repertoire"]);
  }
}
