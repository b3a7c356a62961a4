// White's winning chances over the game.

import { fill, set, shape } from "../dom.js";
import { isSideways, onGestures } from "../gestures.js";

/** @import { SlideView } from "../types.js" */
/** @import { Stop } from "./tree.js" */

/** Percent at each edge, which keep the dots and the cursor whole. */
const [SIDE, TOP] = [1.5, 9];
/** A tap so near to a dot means the dot. */
const DOT_PIXELS = 9;

export class Graph {
  node = shape("svg", { id: "graph", role: "img", "aria-label": "White's winning chances, move by move" });
  /** @type {Stop[]} */
  #stops = [];
  #cursor = shape("line", { class: "cursor", y2: "100%" });

  /** @param {(stop: Stop) => void} choose */
  constructor(choose) {
    onGestures(this.node, {
      tap: (event) => this.#stops.length > 1 && choose(this.#stopUnder(event, DOT_PIXELS)),
      drag: (event, start) => this.#stops.length > 1 && isSideways(event, start) && choose(this.#stopUnder(event, 0)),
    });
  }

  /**
   * @param {Stop[]} stops
   * @param {SlideView?} slide
   */
  draw(stops, slide) {
    this.#stops = stops;
    const heights = stops.map(({ standing }) => 100 - TOP - ((standing?.chances ?? 50) * (100 - 2 * TOP)) / 100);
    const curve = heights.map((y, ply) => `${this.#x(ply)},${y}`).join(" ");
    const area = shape("polygon", { points: `0,100 0,${heights[0]} ${curve} 100,${heights.at(-1)} 100,100` });
    const [from, to] = slide?.plies.map((ply) => this.#x(ply)) ?? [];
    fill(this.node, [
      shape("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" }, area),
      slide && shape("rect", { class: "slide", x: `${from}%`, width: `${to - from}%`, height: "100%" }),
      shape("line", { class: "level", x2: "100%", y1: "50%", y2: "50%" }),
      this.#cursor,
      ...stops.map(({ remark }, ply) => {
        const place = { cx: `${this.#x(ply)}%`, cy: `${heights[ply]}%` };
        return remark?.sign && shape("circle", { ...place, r: 4.5, "data-sign": remark.sign });
      }),
    ]);
  }

  /** @param {number} ply */
  mark(ply) {
    set(this.#cursor, { x1: `${this.#x(ply)}%`, x2: `${this.#x(ply)}%` });
  }

  /** @param {number} ply */
  #x(ply) {
    return SIDE + (ply * (100 - 2 * SIDE)) / Math.max(1, this.#stops.length - 1);
  }

  /** @type {(event: PointerEvent, reach: number) => Stop} */
  #stopUnder({ clientX }, reach) {
    const { left, width } = this.node.getBoundingClientRect();
    /** @param {Stop} stop */
    const gap = ({ depth }) => Math.abs(left + (this.#x(depth) * width) / 100 - clientX);
    const nearest = this.#stops.toSorted((a, b) => gap(a) - gap(b));
    return nearest.find((stop) => stop.remark?.sign && gap(stop) < reach) ?? nearest[0];
  }
}
