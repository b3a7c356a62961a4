// The report's tables and charts.

const TREND = { width: 560, height: 220, left: 46, right: 36, top: 10, bottom: 26, labels: 5 };

/**
 * @param {Child[]} columns
 * @param {[string, ...(Child | number)[]][]} rows Each starts with its name.
 */
function table(columns, rows) {
  const head = element("tr", {}, element("td", {}), ...columns.map((column) => element("th", {}, column)));
  const body = rows.map(([name, ...figures]) => {
    const cells = figures.map((figure) =>
      element("td", {}, typeof figure === "number" ? String(figure) : figure),
    );
    return element("tr", {}, element("th", { scope: "row" }, name), ...cells);
  });
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/**
 * A bar of several parts, each named by its class.
 * @param {Record<string, number>} parts
 * @param {number} whole What would fill it.
 */
function bar(parts, whole) {
  const entries = Object.entries(parts);
  const spans = entries.map(([name, size]) =>
    element("span", { class: name, style: `width: ${(100 * size) / (whole || 1)}%` }),
  );
  const label = entries.map(([name, size]) => `${size} ${name}`).join(", ");
  return element("div", { class: "bar", role: "img", "aria-label": label, title: label }, ...spans);
}

/**
 * Percentages over time.
 * @param {string[]} periods
 * @param {Record<string, (number | undefined)[]>} series By their class.
 */
function trend(periods, series) {
  const { width, height, left, right, top, bottom, labels } = TREND;
  /** @type {(index: number) => number} */
  const x = (index) => left + (index / (periods.length - 1)) * (width - left - right);
  /** @type {(percent: number) => number} */
  const y = (percent) => top + (1 - percent / 100) * (height - top - bottom);
  const grid = [0, 25, 50, 75, 100].flatMap((percent) => [
    shape("line", { x1: left, x2: width - right, y1: y(percent), y2: y(percent) }),
    shape("text", { x: left - 6, y: y(percent) + 4, "text-anchor": "end" }, `${percent}%`),
  ]);
  const names = periods.flatMap((period, index) =>
    index % Math.ceil(periods.length / labels)
      ? []
      : shape("text", { x: x(index), y: height - 6, "text-anchor": "middle" }, period),
  );
  const curves = Object.entries(series).map(([name, values]) => {
    const known = values.flatMap((value, index) => (value === undefined ? [] : { value, index }));
    const dots = known.map(({ value, index }) =>
      shape(
        "circle",
        { cx: x(index), cy: y(value), r: 3.5 },
        shape("title", {}, `${periods[index]}: ${value}%`),
      ),
    );
    const points = known.map(({ value, index }) => `${x(index)},${y(value)}`).join(" ");
    return shape("g", { class: name }, shape("polyline", { points }), ...dots);
  });
  return shape(
    "svg",
    { class: "trend", viewBox: `0 0 ${width} ${height}`, role: "img" },
    ...grid,
    ...names,
    ...curves,
  );
}
