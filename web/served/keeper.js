// Saves the user's changes to a game in the order in which they were made, and shows whether they are saved.

import { element } from "../dom.js";
import { stopsTo } from "../game/tree.js";
import { notify } from "../notice.js";
import { ask } from "./api.js";

/** @import { Stop } from "../game/tree.js" */
/** @import { Edit } from "../types.js" */

const TYPING_MILLISECONDS = 600;

export class Keeper {
  status = element("span", { id: "saved", class: "faint", role: "status" });
  /** @type {{stop: Stop, edit: Edit}[]} A change that fails stays first, and is tried again with the next. */
  #unsaved = [];
  /** @type {Promise<void>?} */
  #saving = null;
  #timer = 0;
  #fen;
  #onNamed;

  /**
   * @param {number?} id
   * @param {string} fen
   * @param {(id: number) => void} onNamed Hears when a new board is first saved.
   * @param {AbortSignal} signal
   */
  constructor(id, fen, onNamed, signal) {
    this.id = id;
    this.#fen = fen;
    this.#onNamed = onNamed;
    signal.addEventListener("abort", () => this.flush());
    addEventListener("pagehide", () => this.flush(), { signal });
  }

  /** @type {(stop: Stop, edit: Edit) => Promise<void>} */
  save(stop, edit) {
    this.#unsaved.push({ stop, edit });
    return this.flush();
  }

  /** @type {(stop: Stop, note: string) => void} */
  saveSoon(stop, note) {
    const isOutdated = (/** @type {{stop: Stop, edit: Edit}} */ change) =>
      change.stop === stop && typeof change.edit === "object";
    this.#unsaved = [...this.#unsaved.filter((change) => !isOutdated(change)), { stop, edit: { note } }];
    this.#show("Saving …");
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => this.flush(), TYPING_MILLISECONDS);
  }

  flush() {
    return this.#unsaved.length
      ? (this.#saving ??= this.#saveAll().finally(() => (this.#saving = null)))
      : Promise.resolve();
  }

  async #saveAll() {
    this.#show("Saving …");
    for (let change = this.#unsaved[0]; change; change = this.#unsaved[0]) {
      const path = { fen: this.#fen, moves: stopsTo(change.stop).map(({ step }) => step.uci) };
      try {
        const id = await ask("edit", { id: this.id, path, edit: change.edit });
        if (id !== this.id) this.#onNamed((this.id = id));
        this.#unsaved = this.#unsaved.filter((other) => other !== change);
      } catch (error) {
        notify(`Not saved. ${/** @type {Error} */ (error).message}`);
        return this.#show("Not saved", "trouble");
      }
    }
    this.#show("Saved");
  }

  /** @type {(text: string, kind?: string) => void} */
  #show(textContent, className = "faint") {
    Object.assign(this.status, { textContent, className });
  }
}
