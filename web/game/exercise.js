// A position in which the user is to find a move. A wrong answer lands on the board, and is refuted there.

import { addressOf } from "../address.js";
import { Board } from "../board/board.js";
import { afterLine, inUci, numbered, other, sideToMove, squareNamed } from "../board/position.js";
import { arrowOf } from "../board/shapes.js";
import { Stage, control, lineRow } from "../board/stage.js";
import { actions, button, capital, element, faint, fill, latest, pause, set } from "../dom.js";
import { settle } from "../notice.js";
import { withReasons } from "./detail.js";
import { graft, rootOf, stopsFrom } from "./tree.js";

/** @import { Place } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { Position } from "../board/position.js" */
/** @import { Marks } from "../board/shapes.js" */
/** @import { Exercise, GameView, Remark, Step } from "../types.js" */

/**
 * @typedef {object} Task
 * @property {Position} position
 * @property {Exercise} exercise
 * @property {[Step, Remark]?} error What was played in the game. Without it, only the good moves are right.
 * @property {string} title
 * @property {string} occasion
 * @property {Child[]} footer
 * @property {{label: string, act: () => void, isAlwaysOpen?: boolean, comesByItself?: boolean}} next
 * @property {(moves: string[], signal: AbortSignal) => Promise<Remark>} [judge] Gives the verdict on the last move.
 * @property {(isRight: boolean) => Promise<string> | void} [onResult] Hears of the first outcome, and may add a word.
 */

const REPLY_MILLISECONDS = 550;
const NEXT_MILLISECONDS = 800;

export class ExerciseScreen {
  #task;
  #board = new Board(
    (step) => this.#answer(step),
    () => this.#takeBack(),
  );
  /** The plies of the solution that have been found, and once it is over, those on the board. */
  #plies = 0;
  /** @type {"asking" | "waiting" | "wrong" | "over"} */
  #state = "asking";
  #hints = 0;
  #errors = 0;
  /** @type {Promise<string | void>?} */
  #result = null;
  /** @type {Step[]} */
  #solution;
  /** @type {((count: number) => void) | undefined} */
  #markSolution;
  #heading = element("h2");
  #words = element("div", { class: "words" });
  #lines = element("div", { class: "lines" });
  #begin;
  #buttons;

  /**
   * @param {Task} task
   * @param {AbortSignal} signal
   */
  constructor(task, signal) {
    this.#task = task;
    this.#solution = task.exercise.solution;
    this.#begin = latest(signal);
    this.title = task.title;
    this.#buttons = {
      back: button({}, () => this.#takeBack(), "Take back"),
      hint: button({}, () => this.#hint(), "Hint"),
      solution: button({}, () => this.#finish(false), "Solution"),
      next: button({}, task.next.act, task.next.label),
      previous: control("previous", "Previous move (Left)", () => this.#showSolution(this.#plies - 1)),
      forward: control("next", "Next move (Right)", () => this.#showSolution(this.#plies + 1)),
    };
    const { back, hint, solution, next, previous, forward } = this.#buttons;
    const heading = element(
      "div",
      { class: "heading" },
      element("h1", {}, task.title),
      element("p", {}, task.occasion),
    );
    const detail = element("section", { id: "detail", class: "card detail", "aria-live": "polite" });
    fill(detail, [this.#heading, this.#words, this.#lines]);
    const row = set(actions(back, hint, solution, next), { class: "actions even" });
    const stage = new Stage(this.#board, [previous, forward], [heading, detail, row, ...task.footer]);
    const side = sideToMove(task.position);
    stage.face(side);
    stage.seat(side, "You");
    stage.seat(other(side), capital(other(side)));
    this.node = set(stage.node, { "data-exercise": true });
    const prompt = task.error
      ? `Find a better move than ${this.#name(task.error[0])}.`
      : "What does your repertoire play here?";
    this.#say("", `${capital(side)} to move`, prompt);
    this.#ask();
  }

  /** @param {string} key */
  onKey(key) {
    const { back, hint, next, previous, forward } = this.#buttons;
    const onward = this.#state === "over" ? next : back;
    const pressed = Object.entries({
      Enter: onward,
      ArrowRight: forward,
      ArrowLeft: this.#state === "over" ? previous : back,
      "?": hint,
    });
    const found = pressed.find(([name]) => name === key);
    found?.[1].click();
    if (!found && this.#state === "wrong" && key.length === 1) this.#takeBack();
    return Boolean(found) || this.#board.takeKey(key);
  }

  /** @param {Step[]} more After the moves that have been found. */
  #after(more = []) {
    return afterLine(this.#task.position, [...this.#solution.slice(0, this.#plies), ...more]);
  }

  /** @param {Step} step */
  #name(step) {
    return numbered(this.#task.position.plies + this.#plies, step);
  }

  /** @type {(kind: string, heading: string, ...texts: (string | undefined)[]) => void} */
  #say(kind, heading, ...texts) {
    fill(this.#heading, [element("span", { class: kind }, heading)]);
    fill(
      this.#words,
      texts.map((text) => text && element("p", {}, text)),
    );
  }

  /** @type {(state: "asking" | "waiting" | "wrong" | "over", position: Position, marks?: Marks) => void} */
  #show(state, position, marks) {
    this.#state = state;
    const { back, hint, solution, next, previous, forward } = this.#buttons;
    set(back, { disabled: state !== "wrong", class: state === "wrong" && "primary" });
    set(next, { disabled: state !== "over" && !this.#task.next.isAlwaysOpen, class: state === "over" && "primary" });
    hint.disabled = solution.disabled = state === "over";
    previous.disabled = forward.disabled = state !== "over";
    this.#board.show(position, marks, state === "asking" ? this.#task.exercise.turns[this.#plies / 2].legal : {});
  }

  #ask() {
    const [position, { uci }] = [this.#after(), this.#solution[this.#plies]];
    const arrows = [
      ...arrowOf(position, "played", this.#plies === 0 ? this.#task.error?.[0].uci : null),
      ...arrowOf(position, "better", this.#hints > 2 ? uci : null),
    ];
    this.#show("asking", position, { arrows, rings: this.#hints > 1 ? [squareNamed(uci)] : [] });
  }

  #takeBack() {
    if (this.#state !== "wrong") return;
    this.#begin();
    this.#ask();
  }

  /** First what to look for, then the piece, and then the move. */
  #nextHint() {
    this.#hints += 1;
    if (this.#hints > 1) this.#report(false);
    const texts = [this.#task.exercise.hint, "Move the piece in the ring.", "Follow the arrow."];
    return `Hint: ${texts[Math.min(this.#hints, texts.length) - 1]}`;
  }

  #hint() {
    if (this.#state === "waiting") return;
    this.#begin();
    this.#say("", `${capital(sideToMove(this.#task.position))} to move`, this.#nextHint());
    this.#ask();
  }

  /** @param {boolean} isRight */
  #report(isRight) {
    if (!this.#result) settle((this.#result = Promise.resolve(this.#task.onResult?.(isRight))));
    return this.#result;
  }

  /** @param {Step} step */
  async #answer(step) {
    const { exercise, error, judge } = this.#task;
    const [signal, plies, name] = [this.#begin(), this.#plies, this.#name(step)];
    this.#show("waiting", this.#after([step]));
    const reply = this.#solution[plies + 1];
    if (step.uci === this.#solution[plies].uci && reply) {
      this.#say("better", `${name} is right`, "What now?");
      await pause(REPLY_MILLISECONDS, signal);
      [this.#plies, this.#hints] = [plies + 2, Math.min(this.#hints, 1)];
      return this.#ask();
    }
    const isKnown = step.uci === this.#solution[plies].uci || (plies === 0 && exercise.good.includes(step.uci));
    if (isKnown || step.san.endsWith("#")) return this.#finish(true, step);

    const isRepeated = plies === 0 && step.uci === error?.[0].uci;
    const judged = () => judge?.(inUci([...this.#solution.slice(0, plies), step]), signal);
    const remark = await Promise.resolve(isRepeated ? error[1] : judged()).catch((failure) => {
      if (!signal.aborted) this.#ask();
      throw failure;
    });
    if (error && remark && !remark.is_error) return this.#finish(true, step);
    await this.#refute(step, remark, isRepeated, signal);
  }

  /** @type {(step: Step, remark: Remark | undefined, isRepeated: boolean, signal: AbortSignal) => Promise<void>} */
  async #refute(step, remark, isRepeated, signal) {
    const { exercise, error } = this.#task;
    const prepared = exercise.turns[this.#plies / 2].refutations.find(({ answers }) => answers.includes(step.uci));
    const isSound = remark && !remark.is_error;
    const reason = isSound
      ? "It is a sound move, but you have prepared another."
      : remark?.refutation || prepared?.text;
    const reply = isSound ? null : (remark?.sequel[0] ?? prepared?.reply);
    const verdict = isRepeated ? "is the move of the game" : error ? "is not it" : "is not in your repertoire";
    const cost = remark?.cost && `Your winning chances would go from ${remark.cost.before}% to ${remark.cost.after}%.`;
    this.#report(false);
    const hint = ++this.#errors > 1 ? this.#nextHint() : undefined;
    const plain = "It loses nothing at once, but it lets a better chance go.";
    this.#say("refutation", `${this.#name(step)} ${verdict}`, reason || plain, cost || undefined, hint);

    const landed = this.#after([step]);
    const arrows = arrowOf(landed, "refutation", reply?.uci);
    this.#show("wrong", landed, {
      ...withReasons(remark, [step], landed, arrows),
      sign: isSound ? "" : remark?.sign || "?",
    });
    if (!reply) return;
    await pause(2 * REPLY_MILLISECONDS, signal);
    const refuted = this.#after([step, reply]);
    this.#show("wrong", refuted, withReasons(remark, [step, reply], refuted, arrows));
  }

  /**
   * @param {boolean} isSolved
   * @param {Step} [last] The user's move.
   */
  async #finish(isSolved, last) {
    const { error, position, next } = this.#task;
    const [signal, expected] = [this.#begin(), this.#solution[this.#plies]];
    const isOther = last && last.uci !== expected.uci;
    const heading = isSolved ? `Solved: ${this.#name(last ?? expected)}` : `The solution is ${this.#name(expected)}`;
    const inGame = error && `In the game: ${numbered(position.plies, error[0])}${error[1].sign} ${error[1].text}`;
    this.#say(isSolved ? "better" : "", heading, isOther ? `${this.#name(expected)} is good too.` : "", inGame ?? "");

    // The coach's line goes on where the solution stops.
    const better = error?.[1].better ?? [];
    const goesOn = this.#solution.every(({ uci }, index) => better[index]?.uci === uci);
    this.#solution = isOther ? [...this.#solution.slice(0, this.#plies), last] : goesOn ? better : this.#solution;
    const line = { name: "Solution", kind: "better", plies: position.plies, steps: this.#solution };
    const { node, mark } = lineRow(line, (count) => this.#showSolution(count));
    fill(this.#lines, [node]);
    this.#markSolution = mark;
    this.#showSolution(this.#plies + 1);

    const wasClean = isSolved && !this.#result;
    const word = await this.#report(isSolved);
    if (word) this.#words.append(faint(word));
    if (wasClean && next.comesByItself) await pause(NEXT_MILLISECONDS, signal).then(next.act);
  }

  /** @param {number} count */
  #showSolution(count) {
    this.#plies = Math.max(0, Math.min(count, this.#solution.length));
    const [position, path] = [this.#after(), this.#solution.slice(0, this.#plies)];
    this.#markSolution?.(this.#plies);
    this.#show("over", position, withReasons(this.#task.error?.[1], path, position, []));
  }
}

/**
 * The parts of a task that come from an error in a game.
 * @param {GameView} game
 * @param {number} ply From 1.
 */
export function errorIn(game, ply) {
  const root = rootOf(game.fen);
  graft(root, game);
  const { parent, exercise, remark, step } = stopsFrom(root)[ply] ?? root;
  if (!parent || !exercise || !remark) throw new Error("There is no error to try at this move.");
  const occasion = [game.heading.players.join(" – "), game.heading.date].filter(Boolean).join(" · ");
  return { position: parent.position, exercise, error: /** @type {[Step, Remark]} */ ([step, remark]), occasion };
}

/**
 * An error that is tried again from its game, and leads back there.
 * @param {GameView} game
 * @param {Place} place
 * @param {AbortSignal} signal
 * @param {(fen: string) => Task["judge"]} [judgeFrom]
 */
export function retryScreen(game, place, signal, judgeFrom) {
  const error = errorIn(game, Number(place.ply));
  const next = { label: "To the game", act: () => location.replace(addressOf("board", place)), isAlwaysOpen: true };
  return new ExerciseScreen(
    { ...error, title: "Try again", footer: [], next, judge: judgeFrom?.(error.exercise.fen) },
    signal,
  );
}
