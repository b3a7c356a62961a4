// Tables and charts.

import { element, link, shape } from "../dom.js";

/** @import { Child } from "../dom.js" */
/** @import { Score } from "../types.js" */

const TREND = { width: 560, height: 200, left: 46, right: 40, top: 10, bottom: 26, labels: 5 };

/**
 * @param {Child[]} columns
 * @param {{name: Child, href?: string, cells: (Child | number)[]}[]} rows A whole row leads to its address.
 */
export function table(columns, rows) {
  const head = element("tr", {}, element("td"), ...columns.map((column) => element("th", { scope: "col" }, column)));
  const body = rows.map(({ name, href, cells }) => {
    const figures = cells.map((cell) => element("td", {}, typeof cell === "number" ? cell.toLocaleString("en") : cell));
    const title = element("th", { scope: "row" }, href ? link(href, name) : name);
    return element("tr", { class: href && "leads" }, title, ...figures);
  });
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/**
 * A bar of several parts, each named by its class.
 * @param {Record<string, number>} parts
 * @param {number} whole What would fill it.
 */
export function bar(parts, whole) {
  const entries = Object.entries(parts);
  const spans = entries.map(([name, size]) =>
    element("span", { class: name, style: `width: ${(100 * size) / (whole || 1)}%` }),
  );
  const label = entries.map(([name, size]) => `${size} ${name}`).join(", ");
  return element("div", { class: "bar", role: "img", "aria-label": label, title: label }, ...spans);
}

/** @param {Score} results */
export const resultsBar = ({ wins, draws, losses, games }) => bar({ won: wins, drawn: draws, lost: losses }, games);

/**
 * The percentage of the points, if any game has a result.
 * @param {Score} results
 */
export function scoreOf({ wins, draws, losses }) {
  const finished = wins + draws + losses;
  return finished ? Math.round((100 * wins + 50 * draws) / finished) : null;
}

/**
 * Percentages over time.
 * @param {string[]} periods
 * @param {Record<string, (number | null)[]>} series By their class.
 */
export function trend(periods, series) {
  const { width, height, left, right, top, bottom, labels } = TREND;
  /** @type {(index: number) => number} */
  const x = (index) => left + (index / (periods.length - 1)) * (width - left - right);
  /** @type {(percent: number) => number} */
  const y = (percent) => top + (1 - percent / 100) * (height - top - bottom);
  const grid = [0, 25, 50, 75, 100].flatMap((percent) => [
    shape("line", { x1: left, x2: width - right, y1: y(percent), y2: y(percent) }),
    shape("text", { x: left - 6, y: y(percent) + 4, "text-anchor": "end" }, `${percent}%`),
  ]);
  const names = periods.map((period, index) => {
    const isNamed = index % Math.ceil(periods.length / labels) === 0;
    return isNamed && shape("text", { x: x(index), y: height - 6, "text-anchor": "middle" }, period);
  });
  const curves = Object.entries(series).map(([name, values]) => {
    const known = values.flatMap((value, index) => (value === null ? [] : { value, index }));
    const dots = known.map(({ value, index }) =>
      shape("circle", { cx: x(index), cy: y(value), r: 3.5 }, shape("title", {}, `${periods[index]}: ${value}%`)),
    );
    const points = known.map(({ value, index }) => `${x(index)},${y(value)}`).join(" ");
    return shape("g", { class: name }, shape("polyline", { points }), ...dots);
  });
  const picture = {
    class: "trend",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": "Accuracy and score over time",
  };
  return shape("svg", picture, ...grid, ...names, ...curves);
}
