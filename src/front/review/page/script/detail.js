// The card on the position that is shown: the coach's words on a move of the game, or a side line.

/**
 * A line that branches off the game.
 * @typedef {object} SideLine
 * @property {string} name
 * @property {Arrow["kind"]} kind
 * @property {number} start The ply after which it starts.
 * @property {Step[]} steps
 */

/** @returns {SideLine[]} */
function sideLines() {
  const { remark, variations = [] } = game.stops[ply];
  /** @type {SideLine[]} */
  const lines = [
    { name: "Better", kind: "better", start: ply - 1, steps: remark?.better ?? [] },
    {
      name: "Now follows",
      kind: remark?.exercise ? "refutation" : "best",
      start: ply,
      steps: remark?.sequel ?? [],
    },
    ...variations.map(
      (steps) => /** @type {const} */ ({ name: "Variation", kind: "best", start: ply - 1, steps }),
    ),
  ];
  return lines.filter(({ steps }) => steps.length > 0);
}

/**
 * A line whose moves can be put on the board. Its name leads to the position before them.
 * @param {SideLine} line
 */
function lineRow(line) {
  const { plies } = game.positions[line.start];
  const labels = line.steps.map(
    (step, index) => numbered(plies + index, step, index === 0) + (step.sign ?? ""),
  );
  const buttons = [element("b", { class: line.kind }, line.name), ...labels].map((label, shown) =>
    button(
      detour?.shown === shown ? { "aria-current": "step" } : {},
      () => goTo(ply, { line, shown }),
      label,
    ),
  );
  return element("p", {}, ...buttons);
}

/** @param {Step | undefined} step */
function commentRows(step) {
  return (step?.comments ?? []).map((comment) => element("p", { class: "comment" }, comment));
}

/** @param {Stop} stop */
function scoreText({ score }) {
  if (score === "#0") return "Checkmate";
  return Number(score) > 0 ? `+${score}` : score;
}

function moveCard() {
  const stop = game.stops[ply];
  const { remark } = stop;
  const name = ply ? [moveLabel(ply), remark?.title ?? ""].join(" ") : "Start";
  const heading = element("span", { "data-sign": remark?.sign ?? "" }, name);
  const reasons = [remark?.text, game.slide?.worst === ply && game.slide.text].filter(Boolean).join(" ");
  const retry = () => visit({ ...place(), view: "retry" });
  return [
    element("h2", {}, heading, element("span", {}, scoreText(stop))),
    ...(reasons ? [element("p", { class: "reason" }, reasons)] : []),
    ...(remark?.exercise ? [element("p", { class: "faint" }, swingAt(ply, remark).text)] : []),
    ...sideLines().map(lineRow),
    ...commentRows(stop),
    ...(remark?.exercise ? [element("nav", {}, button({}, retry, "Try again"))] : []),
  ];
}

/** @param {Detour} detour */
function sideLineCard({ line, shown }) {
  return [
    element("h2", {}, `Side line ${line.start < ply ? "instead of" : "after"} ${numberedMove()}`),
    lineRow(line),
    ...commentRows(line.steps[shown - 1]),
    element(
      "nav",
      {},
      button({}, () => goTo(ply), "Back to the game"),
    ),
  ];
}

/** The game's move, without a sign. */
function numberedMove() {
  return numbered(game.positions[ply - 1].plies, game.stops[ply]);
}
