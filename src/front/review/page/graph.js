// Draws White's winning chances over the game.

/** Pixels at each edge, which keep the dots and the cursor whole. */
const GRAPH_MARGIN = 6;

/**
 * The pixels from one ply to the next.
 * @param {Element} graph
 * @param {Stop[]} stops
 */
function plyWidth(graph, stops) {
  return (graph.clientWidth - 2 * GRAPH_MARGIN) / Math.max(1, stops.length - 1);
}

/**
 * @param {Element} graph
 * @param {Stop[]} stops
 * @param {number} current
 */
function drawGraph(graph, stops, current) {
  const { clientWidth: width, clientHeight: height } = graph;
  const spacing = plyWidth(graph, stops);
  const points = stops.map((stop, ply) => ({
    cx: GRAPH_MARGIN + ply * spacing,
    cy: GRAPH_MARGIN + (1 - (stop.assessment?.chances ?? 50) / 100) * (height - 2 * GRAPH_MARGIN),
  }));
  const curve = points.map(({ cx, cy }) => `${cx},${cy}`).join(" ");
  const [left, right] = [points[0].cy, points[points.length - 1].cy];
  const cursor = points[current].cx;
  graph.replaceChildren(
    shape("polygon", { points: `0,${height} 0,${left} ${curve} ${width},${right} ${width},${height}` }),
    shape("line", { class: "level", x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    shape("line", { class: "cursor", x1: cursor, x2: cursor, y1: 0, y2: height }),
    ...stops.flatMap(({ remark }, ply) =>
      remark?.sign ? shape("circle", { ...points[ply], r: 4.5, "data-sign": remark.sign }) : [],
    ),
  );
}

/**
 * The ply nearest to the pointer.
 * @param {Element} graph
 * @param {Stop[]} stops
 * @param {MouseEvent} event
 */
function plyUnder(graph, stops, event) {
  const x = event.clientX - graph.getBoundingClientRect().left - graph.clientLeft;
  return Math.round((x - GRAPH_MARGIN) / plyWidth(graph, stops));
}
