// A reviewed game in short: how well each side played, and its turning points.

import { button, element, faint, percent } from "../dom.js";
import { table } from "../report/charts.js";
import { labelOf } from "./tree.js";

/** @import { GameView, ReviewView } from "../types.js" */
/** @import { Stop } from "./tree.js" */

const MOST_TURNING_POINTS = 5;

/** @type {(game: GameView, review: ReviewView, stops: Stop[], choose: (stop: Stop) => void) => HTMLElement[]} */
export function summaryOf({ heading }, { accuracies, slide }, stops, choose) {
  const signs = Object.entries({ "?!": "Inaccuracies", "?": "Mistakes", "??": "Blunders" });
  const columns = signs.map(([sign, title]) => element("span", { "data-sign": sign, title }, sign));
  const rows = accuracies.map((it, side) => ({
    name: heading.players[side],
    cells: [percent(it?.accuracy), `${it?.mean_loss ?? "–"} cp`, it?.inaccuracies, it?.mistakes, it?.blunders],
  }));

  const points = stops.flatMap((stop) => {
    const cost = stop.remark?.cost;
    if (stop.depth === slide?.worst) return { stop, lost: Infinity, text: slide.text };
    return cost ? { stop, lost: cost.before - cost.after, text: `${cost.before}% → ${cost.after}%` } : [];
  });
  const costliest = points.sort((a, b) => b.lost - a.lost).slice(0, MOST_TURNING_POINTS);
  const buttons = costliest
    .sort((a, b) => a.stop.depth - b.stop.depth)
    .map(({ stop, text }) => {
      const move = element("b", { "data-sign": stop.remark?.sign }, labelOf(stop));
      return button({ class: "move" }, () => choose(stop), move, " ", text);
    });
  return [
    table(["Accuracy", "Mean loss", ...columns], rows),
    element("h3", {}, "Turning points, by the mover's winning chances"),
    element("div", { id: "turning-points" }, ...(buttons.length ? buttons : [faint("No move changed the game much.")])),
  ];
}
