// Draws White's winning chances over the game.

/** Pixels at each edge, which keep the dots and the cursor whole. */
const GRAPH_MARGIN = 6;

/**
 * The pixels from one ply to the next.
 * @param {Stop[]} stops
 */
function plyWidth(stops) {
  return (byId("graph").getBoundingClientRect().width - 2 * GRAPH_MARGIN) / Math.max(1, stops.length - 1);
}

/**
 * @param {Game} game
 * @param {number} current
 */
function drawGraph({ stops, slide }, current) {
  const { width, height } = byId("graph").getBoundingClientRect();
  const spacing = Math.max(0, plyWidth(stops));
  const points = stops.map(({ chances }, ply) => ({
    cx: GRAPH_MARGIN + ply * spacing,
    cy: GRAPH_MARGIN + (1 - chances / 100) * (height - 2 * GRAPH_MARGIN),
  }));
  const curve = points.map(({ cx, cy }) => `${cx},${cy}`).join(" ");
  const [left, right] = [points[0].cy, points[points.length - 1].cy];
  const cursor = points[current].cx;
  /** @type {(plies: [number, number]) => SVGElement} */
  const band = ([from, to]) =>
    shape("rect", { class: "slide", x: points[from].cx, width: (to - from) * spacing, height });
  byId("graph").replaceChildren(
    shape("polygon", { points: `0,${height} 0,${left} ${curve} ${width},${right} ${width},${height}` }),
    ...(slide ? [band(slide.plies)] : []),
    shape("line", { class: "level", x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    shape("line", { class: "cursor", x1: cursor, x2: cursor, y1: 0, y2: height }),
    ...stops.flatMap(({ remark }, ply) =>
      remark?.sign ? shape("circle", { ...points[ply], r: 4.5, "data-sign": remark.sign }) : [],
    ),
  );
}

/**
 * The ply nearest to the pointer.
 * @param {Stop[]} stops
 * @param {PointerEvent} event
 */
function plyUnder(stops, { clientX }) {
  return Math.round((clientX - byId("graph").getBoundingClientRect().left - GRAPH_MARGIN) / plyWidth(stops));
}
