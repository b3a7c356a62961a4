// The game against Bratec. The user's clock runs only while this screen is open.

import { addressOf, remember, visit } from "../address.js";
import { Board } from "../board/board.js";
import { afterLine, fromFen, numbered, other, sideToMove, squareNamed } from "../board/position.js";
import { arrowOf } from "../board/shapes.js";
import { Stage, control } from "../board/stage.js";
import { actions, askFirst, button, element, faint, fill, latest, linkButton, pause, set } from "../dom.js";
import { MoveList } from "../game/moves.js";
import { childOf, rootOf } from "../game/tree.js";
import { settle } from "../notice.js";
import { keep, recall } from "../preferences.js";
import { ask } from "./api.js";

/** @import { Child } from "../dom.js" */
/** @import { Marks } from "../board/shapes.js" */
/** @import { Action, Hint, Side, Step, Table } from "../types.js" */

/** A reply that comes at once is easily overlooked. */
const REPLY_MILLISECONDS = 400;
const LOW_MILLISECONDS = 10_000;
/** Under this name are kept the turn at which the screen was left, and the time spent on it. */
const PAUSE = "pause";
const SIDES = /** @type {const} */ (["white", "black"]);

/** @param {number} milliseconds */
function reading(milliseconds) {
  const seconds = Math.max(0, milliseconds) / 1000;
  if (milliseconds < LOW_MILLISECONDS) return `0:0${(Math.floor(10 * seconds) / 10).toFixed(1)}`;
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

export const forgetPause = () => keep(PAUSE, "");

export class PlayScreen {
  title = "Play";
  #board = new Board((step) => this.#move(step));
  #moves = new MoveList(({ depth }) => this.#look(depth));
  #clocks = SIDES.map(() => element("span", { class: "clock" }));
  #heading = element("h2");
  #words = element("div", { class: "words" });
  #buttons = {
    hint: button({}, () => this.#showHint(), "Hint"),
    back: button({}, () => this.#act("take-back"), "Take back"),
    resign: button({}, () => this.#askToResign(), "Resign"),
    another: button({}, () => visit("play", { new: 1 }), "New game"),
  };
  #table;
  #begin;
  /** It comes when the turn that is shown is over. */
  #turn;
  #turnBegan = 0;
  /** The plies on the board. */
  #shown = 0;
  /** @type {Hint?} */
  #hint = null;

  /**
   * @param {Table} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.#table = table;
    this.#begin = latest(signal);
    this.#turn = signal;
    const { side, level } = table.challenge;
    const steps = [
      control("previous", "Previous move (Left)", () => this.#look(this.#shown - 1)),
      control("next", "Next move (Right)", () => this.#look(this.#shown + 1)),
    ];
    const detail = element(
      "section",
      { id: "detail", class: "card detail", "aria-live": "polite" },
      this.#heading,
      this.#words,
    );
    const row = set(actions(...Object.values(this.#buttons)), { class: "actions even" });
    const heading = element(
      "div",
      { class: "heading" },
      element("h1", {}, `Against Bratec at ${level}`),
      element("p", {}, "The game is saved at every move."),
    );
    const stage = new Stage(this.#board, steps, [
      heading,
      detail,
      row,
      element("section", { class: "card tabbed" }, this.#moves.node),
    ]);
    stage.face(side);
    stage.seat(side, "You", this.#clockOf(side));
    stage.seat(other(side), "Bratec", element("span", { class: "faint" }, String(level)), this.#clockOf(other(side)));
    this.node = set(stage.node, { "data-playing": true });
    this.start = () => {
      const [plies, spent] = (recall(PAUSE) || "0 0").split(" ").map(Number);
      settle(this.#show(table, performance.now() - (plies === table.moves.length ? spent : 0)));
      signal.addEventListener("abort", () => this.#pause());
      addEventListener("pagehide", () => this.#pause(), { signal });
    };
  }

  #pause() {
    const { challenge, ending, moves } = this.#table;
    if (!challenge.clock || ending) return;
    const isOwnTurn = sideToMove(this.#after()) === challenge.side;
    keep(PAUSE, `${moves.length} ${isOwnTurn ? Math.round(performance.now() - this.#turnBegan) : 0}`);
  }

  /** @param {string} key */
  onKey(key) {
    if (key === "ArrowLeft" || key === "ArrowRight") this.#look(this.#shown + (key === "ArrowLeft" ? -1 : 1));
    else if (key === "?") this.#buttons.hint.click();
    else return this.#board.takeKey(key);
    return true;
  }

  /** @param {Side} side */
  #clockOf(side) {
    return this.#clocks[SIDES.indexOf(side)];
  }

  /** @param {Step[]} moves */
  #after(moves = this.#table.moves) {
    return afterLine(fromFen(this.#table.fen), moves);
  }

  /** @type {(heading: string, ...words: Child[]) => void} */
  #say(heading, ...words) {
    fill(this.#heading, [heading]);
    fill(this.#words, words);
  }

  /** @param {Table} table */
  async #show(table, turnBegan = performance.now()) {
    [this.#table, this.#hint, this.#turn, this.#turnBegan] = [table, null, this.#begin(), turnBegan];
    const { challenge, moves, ending, result, game, aside } = table;
    const [signal, isOwnTurn] = [this.#turn, sideToMove(this.#after()) === challenge.side];
    this.#look(moves.length);
    this.#tick(signal);
    this.#buttons.hint.disabled = Boolean(ending) || !isOwnTurn;
    this.#buttons.back.disabled = Boolean(ending) || moves.length < (isOwnTurn ? 2 : 1);
    this.#buttons.resign.disabled = Boolean(ending);
    if (ending) {
      remember(addressOf("play", { over: 1 }));
      const review = actions(linkButton(addressOf("board", { game }), "Go over the game", true));
      return this.#say(`${ending}: ${result}`, ...(game === null ? [] : [faint("It has joined your games."), review]));
    }
    this.#say(isOwnTurn ? "Your move" : "Bratec is thinking", aside && element("p", { class: "exit" }, aside));
    if (isOwnTurn) return;
    const [replied] = await Promise.all([
      ask("spar", { plies: moves.length, action: "reply" }, signal),
      pause(REPLY_MILLISECONDS, signal),
    ]);
    await this.#show(replied);
  }

  /** @type {(plies: number, marks?: Marks) => void} */
  #look(plies, marks) {
    const { fen, moves, legal } = this.#table;
    this.#shown = Math.max(0, Math.min(plies, moves.length));
    const stops = [rootOf(fen)];
    moves.forEach((step, index) => stops.push(childOf(stops[index], step, true)));
    this.#moves.draw(stops[0]);
    this.#moves.mark(stops[this.#shown]);
    this.#board.show(stops[this.#shown].position, marks, this.#shown === moves.length ? legal : {});
  }

  /** @param {AbortSignal} signal */
  #tick(signal) {
    const { clocks, ending, challenge } = this.#table;
    if (signal.aborted || !challenge.clock) return;
    const running = ending ? -1 : SIDES.indexOf(sideToMove(this.#after()));
    const left = clocks.map(
      (time, index) => (time ?? 0) - (index === running ? performance.now() - this.#turnBegan : 0),
    );
    this.#clocks.forEach((clock, index) =>
      set(fill(clock, [reading(left[index])]), { "data-running": index === running }),
    );
    if (running < 0) return;
    if (left[running] <= 0) return settle(SIDES[running] === challenge.side && this.#act("flag"));
    setTimeout(() => this.#tick(signal), left[running] < LOW_MILLISECONDS + 1000 ? 100 : (left[running] % 1000) + 1);
  }

  /** @param {Step} step */
  #move(step) {
    this.#board.show(this.#after([...this.#table.moves, step]));
    return this.#act({ move: { uci: step.uci, milliseconds: Math.round(performance.now() - this.#turnBegan) } });
  }

  /** @param {Action} action */
  async #act(action) {
    const signal = this.#begin();
    try {
      // Bratec's reply may be saved already, though it is not yet on the board.
      const isReplying = sideToMove(this.#after()) !== this.#table.challenge.side;
      const { moves } = (isReplying && (await ask("lobby", null)).table) || this.#table;
      const table = await ask("spar", { plies: moves.length, action });
      if (!signal.aborted) settle(this.#show(table));
    } catch (error) {
      // The game is as the server has it.
      const { table } = await ask("lobby", null, signal).catch(() => ({ table: this.#table }));
      if (table && action !== "flag") settle(this.#show(table, this.#turnBegan));
      throw error;
    }
  }

  #askToResign() {
    askFirst("Resign this game?", "It will be reviewed with your other games.", "Resign", () => this.#act("resign"));
  }

  /** First the piece, and then the move with its point. */
  async #showHint() {
    const plies = this.#table.moves.length;
    if (this.#hint) {
      const { step, text } = this.#hint;
      this.#say(`Try ${numbered(this.#after().plies, step)}`, element("p", {}, text));
      return this.#look(plies, { arrows: arrowOf(this.#after(), "better", step.uci) });
    }
    this.#hint = await ask("hint", null, this.#turn);
    this.#say("Your move", element("p", {}, "Look at the piece in the ring. Ask again for the move."));
    this.#look(plies, { rings: [squareNamed(this.#hint.step.uci)] });
  }
}
