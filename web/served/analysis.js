// The live board: a game on which either side's pieces can be moved, with the engine and the coach at hand.

import { addressOf, visit } from "../address.js";
import { START, inUci, numbered, squareNamed } from "../board/position.js";
import { actions, askFirst, button, capital, element, faint, fill, latest, link, linkButton, percent } from "../dom.js";
import { GameScreen } from "../game/game.js";
import { childOf, follow, labelOf, stopsTo } from "../game/tree.js";
import { settle } from "../notice.js";
import { resultsBar, scoreOf, table } from "../report/charts.js";
import { onReviews } from "./activity.js";
import { ask, look } from "./api.js";
import { openBoards, openOrAdd } from "./boards.js";
import { catchFiles } from "./files.js";
import { Keeper } from "./keeper.js";
import { Lines } from "./lines.js";
import { whoLeft } from "./openings.js";
import { Trials } from "./trials.js";

/** @import { Place } from "../address.js" */
/** @import { Stop } from "../game/tree.js" */
/** @import { Opened, Remark, Score, Sight, Step } from "../types.js" */

/** @type {(place: Place, signal: AbortSignal) => Promise<GameScreen>} */
export async function analysisScreen(place, signal) {
  const origin = { id: Number(place.game) || null, fen: place.fen ?? null };
  const opened = await ask("game", origin, signal);
  const { screen } = new Analysis(opened, place, signal);
  catchFiles(signal, openOrAdd);
  onReviews(signal, async () => {
    if (opened.kind !== "game" || screen.game.review) return;
    const { game } = await ask("game", origin, signal);
    if (game.review) screen.load(game);
  });
  return screen;
}

/**
 * The review has had the last word on which moves of a game earn a mark.
 * @type {(remark: Remark) => Remark}
 */
const unmarked = (remark) =>
  remark.is_error
    ? { ...remark, sign: "", title: "Playable move", is_error: false, text: "", cost: null, drawings: [] }
    : { ...remark, sign: "" };

class Analysis {
  #lines = new Lines(
    (step) => this.#move(step),
    () => this.screen.showAgain(),
  );
  #assessment = element("div", { id: "assessment" });
  #records = element("div", { id: "records" });
  #note = element("textarea", {
    id: "note",
    maxlength: 20000,
    "aria-label": "Your note on this move",
  });
  #more = element("div", { class: "sheet" });
  #start = element("div");
  #opened;
  #keeper;
  /** @type {Trials?} */
  #trials;
  #begin;
  /** The position on the board, once the server has named it. */
  #fen = "";

  /**
   * @param {Opened} opened
   * @param {Place} place
   * @param {AbortSignal} signal
   */
  constructor(opened, place, signal) {
    this.#opened = opened;
    this.#begin = latest(signal);
    this.#keeper = new Keeper(Number(place.game) || null, opened.game.fen, (id) => this.screen.rename(id), signal);
    this.#trials = opened.kind === "chapter" ? new Trials(() => this.#keepShown()) : null;
    this.screen = new GameScreen(opened.game, place, {
      title: this.#trials && "Repertoire",
      nodes: [this.#trials?.node, this.#lines.node],
      tabs: {
        Position: element("div", { class: "sheet" }, this.#assessment, this.#records),
        Note: element("div", { class: "sheet" }, this.#note),
        More: this.#more,
      },
      status: this.#keeper.status,
      awaitsReview: opened.kind === "game",
      onMove: (step) => this.#move(step),
      onShow: () => settle(this.#look()),
      remarks: (stop) => this.#remarks(stop),
    });
    for (const { path, text } of opened.notes) follow(this.screen.root, path).note = text;
    this.screen.refresh();
    this.#note.oninput = () => {
      this.screen.stop.note = this.#note.value;
      this.#keeper.saveSoon(this.screen.stop, this.#note.value);
      this.screen.refresh(this.screen.stop);
    };
  }

  /** @type {(stop: Stop) => import("../dom.js").Child[]} */
  #remarks({ isMain, depth, parent }) {
    const { kind, exit, game } = this.#opened;
    const start =
      kind === "game"
        ? "Step through the game, or move a piece to try something else."
        : "Make moves for both sides, and hear what the coach thinks of each.";
    const isWaiting = kind === "game" && !(this.screen?.game ?? game).review;
    return [
      !parent && this.#start,
      !parent && faint(start, isWaiting && " Its review is on the way."),
      !parent && kind === "board" && actions(button({}, openBoards, "A FEN, or a saved board")),
      isMain && exit?.[1] === depth && element("p", { class: "exit" }, `${exit[0]}: ${whoLeft(exit[2])}`),
    ];
  }

  /** @param {Step[]} more After the moves on the board, which may be a line of the coach's. */
  #move(...more) {
    const { start, steps } = this.screen.branch;
    let [stop, isNew] = [start, false];
    for (const next of [...steps, ...more]) {
      const known = stop.children.length;
      const child = childOf(stop, next, this.#opened.kind !== "game" && stop.isMain && known === 0);
      [isNew, stop] = [stop.children.length > known, child];
      if (isNew) this.#trials?.add(stop);
    }
    if (isNew) this.screen.refresh();
    this.screen.goTo(stop);
    if (isNew && !this.#trials) this.#keeper.save(stop, "add");
  }

  #keepShown() {
    this.#move();
    this.#trials?.settle(this.screen.stop);
    this.#keeper.save(this.screen.stop, "add");
    this.#showNote();
  }

  /** A move that is only tried is not saved, so neither could its note be. */
  #showNote() {
    const { stop, detour } = this.screen;
    const isTried = Boolean(this.#trials?.has(stop));
    const placeholder = isTried ? "Add the move to write a note on it" : "Your note on this move";
    Object.assign(this.#note, { value: stop.note ?? "", disabled: isTried || detour !== null, placeholder });
  }

  async #look() {
    const [signal, { screen }] = [this.#begin(), this];
    const { start, steps } = screen.branch;
    const path = { fen: screen.game.fen, moves: inUci([...stopsTo(start).map(({ step }) => step), ...steps]) };
    const wants_verdict = !screen.detour && !screen.stop.remark;
    this.#lines.clear();
    this.#trials?.show(screen.stop, steps.length > 0);
    fill(this.#assessment, []);
    fill(this.#records, []);
    this.#showNote();

    const placed = ask("position", path, signal).then(({ fen, legal, outcome }) => {
      [this.#fen, screen.news.legal] = [fen, legal];
      if (outcome) this.#lines.tell(`${outcome}.`);
      this.#showMore(outcome === null);
      screen.drawBoard();
    });
    settle(placed);
    for await (const sight of look(
      { path, side: screen.stage.bottom, wants_lines: this.#lines.isOn, wants_verdict },
      signal,
    )) {
      await placed;
      if (!signal.aborted) this.#see(sight);
    }
  }

  /** @param {Sight} sight */
  #see(sight) {
    const { screen } = this;
    const { stop, position, news } = screen;
    if (sight.kind === "lines") {
      this.#lines.show(position.plies, sight.depth, sight.lines);
      const best = sight.lines[0][1][0].uci;
      if (best === news.best) return;
      news.best = best;
      screen.drawBoard();
    } else if (sight.kind === "verdict") {
      const { remark, standing } = sight.judged;
      Object.assign(stop, stop.standing ? { remark: unmarked(remark) } : { remark, standing });
      screen.refresh(stop);
    } else if (sight.kind === "threat") {
      this.#lines.tell(sight.text, "threat");
      news.threat = sight.arrows.map(([from, to]) => ({
        kind: "threat",
        from: squareNamed(from),
        to: squareNamed(to),
      }));
      screen.drawBoard();
    } else if (sight.kind === "assessment") {
      this.#showAssessment(sight.standing, sight.best);
    } else if (sight.kind === "tablebase") {
      this.#lines.tell(sight.text);
    } else {
      this.#showRecords(sight.records);
    }
  }

  /** @type {(standing: string, best: [Step, string]?) => void} */
  #showAssessment(standing, best) {
    const { stop, position } = this.screen;
    const name = best && numbered(position.plies, best[0]);
    const advice = name && `Best move: ${best[1].startsWith(name) ? "" : `${name}. `}${best[1]}`;
    const words = () => [standing, advice].map((text) => text && element("p", {}, text));
    fill(this.#assessment, words());
    // Before the first move of a FEN, the coach's card has nothing else to say.
    if (!stop.parent && this.#opened.kind === "board" && this.#opened.game.fen !== START) fill(this.#start, words());
  }

  /** @param {[Step | null, Score][]} records */
  #showRecords(records) {
    const side = this.screen.stage.bottom;
    if (records.length === 0)
      return void fill(this.#records, [faint(`You have not had this position as ${capital(side)}.`)]);
    const rows = records.map(([step, record]) => ({
      name: step
        ? button({ class: "move" }, () => this.#move(step), numbered(this.screen.position.plies, step))
        : "Ended here",
      cells: [record.games, resultsBar(record), percent(scoreOf(record))],
    }));
    const games = link(addressOf("games", { fen: this.#fen, side }), `Your games from here as ${capital(side)}`);
    fill(this.#records, [element("p", {}, games), table(["Games", "", "Score"], rows)]);
  }

  /** @param {boolean} canBePlayed */
  #showMore(canBePlayed) {
    const [{ stop, detour, stage }, { kind }] = [this.screen, this.#opened];
    const canGo = stop.parent && !detour && (kind !== "game" || !stop.isMain);
    const download = () => element("a", { href: `api/export/${this.#keeper.id}`, download: "game.pgn" }).click();
    const isSaved = kind !== "board" || stop.parent !== null || this.#keeper.id !== null;
    const removal = "Its review, variations, notes and own exercises go with it.";
    fill(this.#more, [
      actions(
        canBePlayed && linkButton(addressOf("play", { fen: this.#fen, side: stage.bottom }), "Play from here"),
        button({}, openBoards, "Another board"),
        isSaved && button({}, download, "Download PGN"),
        canGo && button({}, () => this.#askToRemove(stop), `Remove ${labelOf(stop)}`),
        isSaved &&
          kind !== "chapter" &&
          button(
            {},
            () => askFirst(`Remove this ${kind}?`, removal, "Remove", () => this.#removeGame()),
            `Remove the ${kind}`,
          ),
      ),
      element("input", { value: this.#fen, readonly: true, "aria-label": "The FEN of this position", class: "fen" }),
    ]);
  }

  /** @param {Stop} stop */
  #askToRemove(stop) {
    const remove = async () => {
      await this.#keeper.save(stop, "remove");
      // Another line may take its place, so the game is read again.
      this.screen.goTo(stop.parent ?? stop);
      this.screen.origin = { game: "", fen: "" };
      dispatchEvent(new Event("popstate"));
    };
    askFirst(`Remove ${labelOf(stop)}?`, "All the moves and notes after it go too.", "Remove", remove);
  }

  async #removeGame() {
    await this.#keeper.flush();
    await ask("remove_game", this.#keeper.id ?? 0);
    visit(this.#opened.kind === "game" ? "games" : "board");
  }
}
