// Switches between the report, the games and the puzzles, and listens to the user.

const chooser = /** @type {HTMLSelectElement} */ (byId("games"));
/** @type {Place["view"]} */
let view = "game";
/** Where the tabs for games and puzzles return to. */
let lastGame = /** @type {Place} */ ({ view: "game", game: headings[0]?.number, ply: 0 });
let lastPuzzle = /** @type {Place} */ ({ view: "puzzle", ...puzzles[0] });

/** @param {Place} target */
function showPlace(target) {
  clearTimeout(addressTimer);
  clearTimeout(replyTimer);
  if (view === "game" && game) lastGame = place();
  const leavesReport = view === "report";
  byId("report").hidden = target.view !== "report";
  byId("game").hidden = target.view === "report";
  view = target.view;
  if (report && view === "report") showReport(report);
  else if (headings.length) showGame(target);
  if (leavesReport && view === "game") reveal(ply);
  if (view === "puzzle") lastPuzzle = target;
  const tab = { report: "to-report", game: "to-games", retry: "to-games", puzzle: "to-puzzles" }[view];
  for (const each of byId("views").children) each.ariaCurrent = each.id === tab ? "page" : null;
  chooser.hidden = view !== "game" || headings.length < 2;
}

/** @param {Place} target */
function showGame(target) {
  enterGame(target);
  chooser.value = String(game.number);
  const { remark } = game.stops[ply];
  if (view !== "game" && remark?.exercise) {
    startExercise(remark, remark.exercise, view === "puzzle" && game.puzzles.includes(ply));
    onGestures(byId("board"), SOLVING_GESTURES);
  } else {
    view = "game";
    goTo(ply);
    onGestures(byId("board"), STEPPING_GESTURES);
  }
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (view === "report" || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = STEPS.find(({ key }) => key === event.key);
  /** @type {Record<string, () => void>} */
  const others = view === "game" ? { f: flip, escape: () => goTo(ply) } : { escape: () => visit(place()) };
  const act = step && view === "game" ? () => step.go(step.target() ?? ply) : others[event.key.toLowerCase()];
  if (!act) return;
  // With the focus, the chooser would take the same key to change the game.
  chooser.blur();
  event.preventDefault();
  act();
}

function offerViews() {
  chooser.append(
    ...headings.map(
      ({ number, title, when }) => new Option(`${number}. ${[title, ...when].join(" · ")}`, `${number}`),
    ),
  );
  chooser.onchange = () => {
    chooser.blur();
    visit({ view: "game", game: Number(chooser.value), ply: 0 });
  };
  /** @type {[string, boolean, () => Place][]} */
  const tabs = [
    ["to-report", report !== null, () => ({ view: "report", game: 0, ply: 0 })],
    ["to-games", report !== null || puzzles.length > 0, () => (view === "game" ? place() : lastGame)],
    ["to-puzzles", puzzles.length > 0, () => lastPuzzle],
  ];
  for (const [id, exists, target] of tabs)
    Object.assign(byId(id), { hidden: !exists, onclick: () => visit(target()) });
}

function listen() {
  for (const { id, target, go } of STEPS) byId(id).onclick = () => go(target() ?? ply);
  byId("flip").onclick = flip;
  onGestures(byId("graph"), GRAPH_GESTURES);
  document.onkeydown = onKey;
  window.onpopstate = () => showPlace(placeInAddress());
  window.onresize = () => view === "game" && game && drawGraph(game, ply);
}

offerViews();
listen();
showPlace(placeInAddress());
