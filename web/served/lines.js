// The engine's best lines, and what else it knows of the position on the board.

import { lineText } from "../board/position.js";
import { scorePill } from "../board/stage.js";
import { button, element, fill, toggle } from "../dom.js";
import { keep, recall } from "../preferences.js";

/** @import { Standing, Step } from "../types.js" */

export class Lines {
  #depth = element("span", { class: "faint" });
  #facts = element("p", { id: "facts", class: "facts" });
  #rows;
  /** @type {Step[][]} What each row shows. */
  #lines = [];
  /** @type {(() => void)?} Rows do not trade places under a mouse, so news waits until it leaves. */
  #held = null;

  /**
   * @param {(step: Step) => void} play
   * @param {() => void} onToggle
   */
  constructor(play, onToggle) {
    this.#rows = [0, 1, 2].map((rank) =>
      button({ class: "move live-line" }, () => this.#lines[rank] && play(this.#lines[rank][0])),
    );
    const list = element("div", { id: "lines" }, ...this.#rows);
    list.onpointerleave = () => this.#held?.();
    const power = toggle("Best lines", this.isOn, (isOn) => {
      keep("lines", isOn ? "" : "off");
      onToggle();
    });
    this.node = element(
      "section",
      { class: "card live-lines" },
      element("div", { class: "foot" }, power, this.#depth),
      list,
      this.#facts,
    );
  }

  get isOn() {
    return !recall("lines");
  }

  clear() {
    [this.#lines, this.#held] = [[], null];
    for (const node of [this.#depth, this.#facts, ...this.#rows]) fill(node, []);
    for (const row of this.#rows) row.disabled = true;
  }

  /** @type {(plies: number, depth: number, lines: [Standing, Step[]][]) => void} */
  show(plies, depth, lines) {
    const draw = () => {
      [this.#lines, this.#held] = [lines.map(([, steps]) => steps), null];
      this.#depth.textContent = `depth ${depth}`;
      lines.forEach(([standing, steps], rank) => {
        fill(this.#rows[rank], [scorePill(standing), element("span", {}, lineText(plies, steps))]).disabled = false;
      });
    };
    const pointed = this.#rows.findIndex((row) => row.matches(":hover") && matchMedia("(hover: hover)").matches);
    const wouldMove = this.#lines[pointed] && this.#lines[pointed][0].uci !== lines[pointed]?.[1][0].uci;
    if (wouldMove) this.#held = draw;
    else draw();
  }

  /** @type {(text: string, kind?: string) => void} */
  tell(text, kind) {
    this.#facts.prepend(element("span", { class: kind }, `${text} `));
    this.#facts.title = this.#facts.textContent ?? "";
  }
}
