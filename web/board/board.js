// A board on which pieces are moved: by dragging, by two taps, or by typing the move.

import { button, element, fill, set, shape } from "../dom.js";
import { onGestures } from "../gestures.js";
import { settle } from "../notice.js";
import { START, fromFen, sideToMove, squaresOf } from "./position.js";
import { SQUARE, corner, drawBoard, pieceShape } from "./shapes.js";

/** @import { Legal, Step } from "../types.js" */
/** @import { Position } from "./position.js" */
/** @import { Marks } from "./shapes.js" */

const GLIDE_MILLISECONDS = 130;
const PROMOTIONS = { q: "Queen", r: "Rook", b: "Bishop", n: "Knight" };

export class Board {
  flipped = false;
  #position = fromFen(START);
  /** @type {Marks} */
  #marks = {};
  /** @type {Legal} */
  #legal = {};
  /** @type {number | undefined} The square of the piece that is picked up. */
  #held;
  /** @type {{x: number, y: number}?} Where that piece is while it is dragged. */
  #dragged = null;
  #isTypedAhead = false;
  #onMove;
  #svg = shape("svg", {
    id: "board",
    class: "board",
    viewBox: "0 0 800 800",
    role: "img",
    "aria-label": "The position",
  });
  #promotion = element("div", { class: "promotion", role: "group", "aria-label": "Promote to", hidden: true });
  node = element("div", { class: "frame" }, this.#svg, this.#promotion);
  entry = element("input", {
    id: "entry",
    class: "entry",
    placeholder: "Type a move",
    "aria-label": "Type a move, such as Nf3, and press Enter",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });

  /**
   * @param {(step: Step) => unknown} onMove
   * @param {(direction: 1 | -1) => unknown} [onTap] Hears of a tap on either half while no piece can move.
   *   A move that is typed then counts as one.
   */
  constructor(onMove, onTap) {
    this.#onMove = onMove;
    let couldMove = false;
    onGestures(this.#svg, {
      press: (event) => {
        couldMove = Object.keys(this.#legal).length > 0;
        this.#press(this.#point(event).square);
      },
      tap: (event) => couldMove || onTap?.(this.#point(event).x < 4 * SQUARE ? -1 : 1),
      drag: (event) => this.#drag(this.#point(event)),
      drop: (event) => this.#drop(this.#point(event).square),
      cancel: () => this.#drop(undefined),
    });
    this.entry.oninput = () => {
      this.#isTypedAhead = false;
      set(this.entry, { "aria-invalid": false });
    };
    this.entry.onkeydown = (event) => {
      if (event.key === "Escape") Object.assign(this.entry, { value: "" }).blur();
      if (event.key !== "Enter" || !this.entry.value) return;
      event.preventDefault();
      event.stopPropagation();
      if (Object.keys(this.#legal).length === 0) onTap?.(1);
      this.#type();
    };
  }

  /**
   * @param {Position} position
   * @param {Marks} marks
   * @param {Legal} legal The moves that the user may make.
   */
  show(position, marks = {}, legal = {}) {
    const previous = this.#position;
    const [from, to] = position.moved;
    const glides = position.plies === previous.plies + 1 && previous.board[from] && !this.#dragged;
    if (position !== previous) [this.#held, this.#dragged, this.#promotion.hidden] = [undefined, null, true];
    [this.#position, this.#marks, this.#legal] = [position, marks, legal];
    this.draw();
    if (glides) this.#glide(from, to);
    if (this.#isTypedAhead && this.entry.value) queueMicrotask(() => this.#type());
  }

  draw() {
    const destinations = this.#movesFrom(this.#held).map(({ to }) => to);
    drawBoard(this.#svg, this.#position, this.flipped, { ...this.#marks, held: this.#held, destinations });
    this.#svg.classList.toggle("live", Object.keys(this.#legal).length > 0);
    if (this.#dragged) this.#drag(this.#dragged);
    this.#glides?.();
  }

  /**
   * Lets a move be typed without first going to its field.
   * @param {string} key
   */
  takeKey(key) {
    if (/^[a-hkqrnKQRBNOo0]$/.test(key)) this.entry.focus();
    return false;
  }

  /** @type {(() => void) | undefined} Carries a piece's glide on, since news may redraw the board during it. */
  #glides;

  /** @type {(from: number, to: number) => void} */
  #glide(from, to) {
    if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const [position, began] = [this.#position, performance.now()];
    const [start, end] = [corner(from, this.flipped), corner(to, this.flipped)];
    const transform = [`translate(${start.x - end.x}px, ${start.y - end.y}px)`, "none"];
    this.#glides = () => {
      const timing = { duration: GLIDE_MILLISECONDS, delay: began - performance.now(), easing: "ease-out" };
      if (position === this.#position) this.#pieceOn(to)?.animate({ transform }, timing);
    };
    this.#glides();
  }

  /** @param {number | undefined} square */
  #pieceOn(square) {
    return this.#svg.querySelector(`[data-square="${square}"]`);
  }

  /**
   * Where the pointer is in the board's own units, and on which square if on any.
   * @param {PointerEvent} event
   */
  #point({ clientX, clientY }) {
    const { left, top, width } = this.#svg.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top].map((pixels) => (pixels / width) * 8 * SQUARE);
    const seen = Math.floor(x / SQUARE) + 8 * (7 - Math.floor(y / SQUARE));
    const isInside = Math.min(x, y) >= 0 && Math.max(x, y) < 8 * SQUARE;
    return { x, y, square: isInside ? (this.flipped ? 63 - seen : seen) : undefined };
  }

  /** @param {number | undefined} square */
  #movesFrom(square) {
    const moves = Object.keys(this.#legal).map((uci) => ({ uci, ...squaresOf(this.#position, uci) }));
    return moves.filter(({ from }) => from === square);
  }

  /** @param {number | undefined} square */
  #press(square) {
    this.#promotion.hidden = true;
    if (this.#moveTo(square)) return;
    this.#held = this.#movesFrom(square).length ? square : undefined;
    this.draw();
  }

  /** @param {{x: number, y: number}} point */
  #drag(point) {
    const piece = this.#pieceOn(this.#held);
    if (!piece) return;
    this.#dragged = point;
    // The last shape is drawn on top.
    this.#svg.append(set(piece, { x: point.x - SQUARE / 2, y: point.y - SQUARE / 2 }));
  }

  /** @param {number | undefined} square */
  #drop(square) {
    if (!this.#dragged) return;
    this.#moveTo(square);
    this.#dragged = null;
    this.draw();
  }

  /**
   * Moves the piece that is held to a square, if it can go there.
   * @param {number | undefined} square
   */
  #moveTo(square) {
    const own = this.#movesFrom(this.#held).filter(({ from }) => from !== square);
    const exact = own.filter(({ aim }) => aim === square);
    const moves = exact.length ? exact : own.filter(({ to }) => to === square);
    if (moves.length === 0) return false;
    this.#held = undefined;
    if (moves.length === 1) this.#play(moves[0].uci);
    else this.#askPromotion(moves[0].uci.slice(0, 4));
    return true;
  }

  /** @param {string} squares */
  #askPromotion(squares) {
    const choices = Object.entries(PROMOTIONS).map(([kind, name]) => {
      const letter = sideToMove(this.#position) === "white" ? kind.toUpperCase() : kind;
      const picture = shape("svg", { class: "pieces", viewBox: "0 0 100 100" }, pieceShape(letter, { x: 0, y: 0 }));
      return button({ "aria-label": name, title: name }, () => this.#play(squares + kind), picture);
    });
    fill(this.#promotion, choices).hidden = false;
    this.draw();
  }

  #type() {
    /** @param {string} text */
    const bare = (text) => text.replace(/[\sx+#=!?:-]/g, "").replace(/[0o]/g, "O");
    const typed = bare(this.entry.value);
    const spellings = Object.entries(this.#legal).map(([uci, san]) => {
      const { to } = squaresOf(this.#position, uci);
      const landing = `${uci.slice(0, 2)}${"abcdefgh"[to % 8]}${uci.slice(3)}`;
      return { uci, exact: [bare(san), uci], loose: [bare(san).toLowerCase(), uci, landing] };
    });
    // Letter case matters only where it must, as between bxc4 and Bxc4.
    const loose = spellings.filter((move) => move.loose.includes(typed.toLowerCase()));
    const move = spellings.find(({ exact }) => exact.includes(typed)) ?? (loose.length === 1 ? loose[0] : null);
    // The legal moves may still be on their way.
    this.#isTypedAhead = spellings.length === 0;
    if (this.#isTypedAhead) return;
    set(this.entry, { "aria-invalid": !move && "true" });
    if (!move) return this.entry.select();
    this.entry.value = "";
    this.#play(move.uci);
  }

  /** @param {string} uci */
  #play(uci) {
    this.#promotion.hidden = true;
    settle(this.#onMove({ uci, san: this.#legal[uci] }));
  }
}
