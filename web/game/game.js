// The screen of one game: where the user is in it, and the ways to go elsewhere.

import { addressOf, remember } from "../address.js";
import { Board } from "../board/board.js";
import { afterLine } from "../board/position.js";
import { Stage, control } from "../board/stage.js";
import { button, element, faint, fill, set, toggle } from "../dom.js";
import { keep, recall } from "../preferences.js";
import { Detail, marksOf } from "./detail.js";
import { Graph } from "./graph.js";
import { MoveList } from "./moves.js";
import { summaryOf } from "./summary.js";
import { follow, graft, rootOf, stopsFrom, stopsTo } from "./tree.js";

/** @import { Place } from "../address.js" */
/** @import { Child } from "../dom.js" */
/** @import { GameView, Legal, Step } from "../types.js" */
/** @import { Detour } from "./detail.js" */
/** @import { Stop } from "./tree.js" */

/**
 * What a source with an engine adds.
 * @typedef {object} Live
 * @property {string?} title In place of the players' names.
 * @property {Child[]} nodes They stand under the coach's card.
 * @property {Record<string, HTMLElement>} tabs
 * @property {HTMLElement} status
 * @property {boolean} awaitsReview
 * @property {(step: Step) => void} onMove
 * @property {() => void} onShow Hears of each new position.
 * @property {(stop: Stop) => Child[]} remarks
 */

export class GameScreen {
  isResumed = true;
  /** @type {Detour?} */
  detour = null;
  /** @type {{legal?: Legal, best?: string, threat?: import("../board/shapes.js").Arrow[]}} Of the board as it is now. */
  news = {};
  #live;
  #board = new Board(
    (step) => this.#live?.onMove(step),
    (direction) => this.#live || this.step(direction),
  );
  #detail = new Detail();
  #graph = new Graph((stop) => this.goTo(stop));
  #moves = new MoveList((stop) => this.goTo(stop));
  #summary = element("div", { class: "sheet" });
  #controls = {
    first: control("first", "Start (Home)", () => this.goTo(this.root)),
    previousError: control("previous-error", "Previous error (Up)", () => this.#toError(-1)),
    previous: control("previous", "Previous move (Left)", () => this.step(-1)),
    next: control("next", "Next move (Right)", () => this.step(1)),
    nextError: control("next-error", "Next error (Down)", () => this.#toError(1)),
    last: control("last", "End (End)", () => this.goTo(stopsFrom(this.root).at(-1) ?? this.root)),
  };

  /**
   * @param {GameView} game
   * @param {Place} place
   * @param {Live} [live]
   */
  constructor(game, place, live) {
    const { players, ratings, result } = game.heading;
    this.game = game;
    this.#live = live;
    /** What names the game in an address. */
    this.origin = { game: place.game, fen: place.fen };
    this.root = this.stop = rootOf(game.fen);
    this.position = this.root.position;
    this.title = live?.title ?? (String(players) === "White,Black" ? "Board" : players.join(" – "));
    const name = element("h1", {}, result === "*" || live?.title ? this.title : `${this.title}, ${result}`);
    const occasion = game.occasion.join(" · ");
    const heading = element(
      "div",
      { class: "heading" },
      name,
      element("p", { id: "occasion", title: occasion }, occasion),
    );
    const panel = [heading, this.#detail.node, ...(live?.nodes ?? []), this.#graph.node, this.#tabs()];
    this.stage = new Stage(this.#board, Object.values(this.#controls), panel);
    this.stage.onFlip = () => {
      remember(this.#address());
      this.showAgain();
    };
    this.node = this.stage.node;
    this.#board.entry.hidden = !live;
    for (const [index, side] of /** @type {const} */ (["white", "black"]).entries()) {
      this.stage.seat(side, players[index], element("span", { class: "faint" }, String(ratings[index] ?? "")));
    }
    this.load(game);
    this.start = () => this.follow(place, true);
  }

  /**
   * Takes in a game, or its review when that is done.
   * @param {GameView} game
   */
  load(game) {
    this.game = game;
    graft(this.root, game);
    const [stops, { review }] = [stopsFrom(this.root), game];
    const absent = faint("This has no review.");
    fill(this.#summary, review ? summaryOf(game, review, stops, (stop) => this.goTo(stop)) : [absent]);
    if (review) this.#graph.draw(stops, review.slide);
    // Its place is kept for a review that is on the way.
    set(this.#graph.node, { class: !review && (this.#live?.awaitsReview ? "waiting" : "empty") });
    this.refresh();
  }

  /**
   * Shows what has changed in the tree.
   * @param {Stop} [only] If the news is of one move, the others are left alone, since one may be half clicked.
   */
  refresh(only) {
    if (only) this.#moves.relabel(only);
    else this.#moves.draw(this.root);
    this.#showStop();
  }

  /** @type {(place: Place, isFirst?: boolean) => boolean} */
  follow({ game, fen, ply, line, via, step, side }, isFirst = false) {
    if (!isFirst && (game !== this.origin.game || fen !== this.origin.fen)) return false;
    const main = stopsFrom(this.root);
    const fork = main[Math.min(Number(ply) || 0, main.length - 1)] ?? this.root;
    this.stop = follow(fork, line?.split(".").map((uci) => uci.replace("pass", "")) ?? []);
    const isLine = (via === "better" || via === "sequel") && this.stop.remark?.[via].length;
    this.detour = isLine ? { line: via, shown: Math.max(0, Number(step) || 0) } : null;
    this.stop.isRevealed ||= via === "better";
    this.stage.face(side === "white" || side === "black" ? side : (this.game.heading.side ?? "white"));
    this.#arrive(true);
    return true;
  }

  /** @type {(stop: Stop, detour?: Detour?) => void} */
  goTo(stop, detour = null) {
    const [isSame, wasInGame] = [stop === this.stop, this.stop.isMain && !this.detour];
    if (isSame && !detour && !this.detour) return;
    [this.stop, this.detour] = [stop, detour];
    // So Back leads from a side line to the game.
    remember(this.#address(), wasInGame && (!stop.isMain || detour !== null));
    this.#arrive(!isSame);
  }

  /** @param {1 | -1} direction */
  step(direction) {
    const { stop, detour } = this;
    if (!detour) return this.goTo((direction > 0 ? stop.children[0] : stop.parent) ?? stop);
    const shown = Math.min(detour.shown + direction, stop.remark?.[detour.line].length ?? 0);
    this.goTo(stop, shown < (detour.line === "better" ? 0 : 1) ? null : { ...detour, shown });
  }

  /** The stop that the board's last moves start from, and those of them that are not in the tree. */
  get branch() {
    const { stop, detour } = this;
    if (!detour) return { start: stop, steps: [] };
    const start = (detour.line === "better" && stop.parent) || stop;
    return { start, steps: stop.remark?.[detour.line].slice(0, detour.shown) ?? [] };
  }

  showAgain() {
    this.#arrive(true);
  }

  drawBoard() {
    const { legal, best = this.stop.best, threat = [] } = this.news;
    const marks = marksOf(this.stop, this.detour, this.position, best);
    // An error's own threat would only distract from what refutes it.
    const arrows = [...(this.stop.remark?.is_error && !this.detour ? [] : threat), ...(marks.arrows ?? [])];
    this.#board.show(this.position, { ...marks, arrows }, legal);
  }

  /** @param {string} key */
  onKey(key) {
    const { first, previousError, previous, next, nextError, last } = this.#controls;
    const buttons = {
      Home: first,
      ArrowUp: previousError,
      ArrowLeft: previous,
      ArrowRight: next,
      ArrowDown: nextError,
      End: last,
    };
    const pressed = Object.entries(buttons).find(([name]) => name === key);
    if (pressed) pressed[1].click();
    else if (key === "Escape") this.goTo(this.detour ? this.stop : this.#fork());
    else if (key === "F" || (key === "f" && !this.#live)) this.stage.flip();
    else return Boolean(this.#live) && this.#board.takeKey(key);
    return true;
  }

  /** Puts the board's name in the address, once it has been saved. */
  rename(/** @type {number} */ id) {
    this.origin = { game: String(id), fen: undefined };
    if (this.node.isConnected) remember(this.#address());
  }

  /** @param {boolean} isNewStop */
  #arrive(isNewStop) {
    const { start, steps } = this.branch;
    [this.position, this.news] = [afterLine(start.position, steps), {}];
    if (isNewStop) this.#showStop();
    else this.#showPlace();
    this.#live?.onShow();
  }

  #showStop() {
    const { stop } = this;
    const slide = this.game.review?.slide;
    this.#detail.show(stop, {
      remarks: [
        stop.isMain && stop.depth === slide?.worst && element("p", {}, slide.text),
        ...(this.#live?.remarks(stop) ?? []),
      ],
      retry: addressOf("retry", { game: this.origin.game, ply: stop.depth, side: this.stage.bottom }),
      reveal: () => ((stop.isRevealed = true), this.#showStop()),
      enter: (detour) => this.goTo(stop, detour),
    });
    this.#moves.mark(stop);
    this.#graph.mark(this.#fork().depth);
    this.#showPlace();
  }

  #showPlace() {
    this.#detail.mark(this.detour);
    set(this.node, { "data-aside": !this.stop.isMain || this.detour !== null });
    set(this.#controls.previousError, { "aria-disabled": String(!this.#error(-1)) });
    set(this.#controls.nextError, { "aria-disabled": String(!this.#error(1)) });
    this.drawBoard();
  }

  /** The last stop of the game itself on the way here. */
  #fork() {
    return stopsTo(this.stop).findLast(({ isMain }) => isMain) ?? this.root;
  }

  /** @param {1 | -1} direction */
  #error(direction) {
    const { depth } = this.#fork();
    const errors = stopsFrom(this.root).filter((stop) => stop.remark?.is_error && (stop.depth - depth) * direction > 0);
    return errors.at(direction > 0 ? 0 : -1);
  }

  /** @param {1 | -1} direction */
  #toError(direction) {
    this.goTo(this.#error(direction) ?? this.stop);
  }

  #address() {
    const { depth } = this.#fork();
    const line = stopsTo(this.stop)
      .slice(depth)
      .map(({ step }) => step.uci || "pass")
      .join(".");
    const side = this.stage.bottom === (this.game.heading.side ?? "white") ? null : this.stage.bottom;
    return addressOf("board", {
      ...this.origin,
      ply: depth,
      line,
      via: this.detour?.line,
      step: this.detour?.shown,
      side,
    });
  }

  #tabs() {
    const sheets = Object.entries({ Moves: this.#moves.node, Summary: this.#summary, ...this.#live?.tabs });
    const buttons = sheets.map(([name], index) =>
      button({ role: "tab" }, () => (choose(index), this.#moves.mark(this.stop)), name),
    );
    /** @param {number} chosen */
    const choose = (chosen) =>
      sheets.forEach(([, sheet], index) => {
        sheet.hidden = index !== chosen;
        set(buttons[index], { "aria-selected": String(index === chosen) });
      });
    choose(0);
    const answers = toggle("Always show the better move", Boolean(recall("answers")), (isOn) => {
      keep("answers", isOn ? "shown" : "");
      this.#showStop();
    });
    const foot = element("div", { class: "foot" }, answers, this.#live?.status);
    const row = element("div", { class: "tabs", role: "tablist" }, ...buttons);
    return element("section", { class: "card tabbed" }, row, ...sheets.map(([, sheet]) => sheet), foot);
  }
}
