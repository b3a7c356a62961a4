// The files that `bratec review --html` writes of games.pgn and season.pgn.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

async function openGame(user, name) {
  await user.choose("Games", "header");
  await user.choose(name);
  await user.sees(name, "h1");
}

async function textStaysText(user) {
  await openGame(user, "Žiga <img src=x onerror=");
  await user.sees("</script><script>", "#occasion");
  await user.keys("ArrowRight");
  await user.sees("<b>Best by test</b>");
  assert((await user.page.title()) !== "hacked" && !(await user.page.$("img")));
  await user.sees("3.Qh5!?", "#moves");
}

async function nothingMovesUnderThePointer(user) {
  const layout = await user.layout();
  for (const [selector, across, move] of [
    ["#graph", 3 / 7, "2.Bc4"],
    ["#graph", 6 / 7, "3...Nf6??"],
    ["#board", 0.2, "3.Qh5"],
    ["#last", 0.5, "4.Qxf7#"],
    ["#previous-error", 0.5, "3...Nf6??"],
    ['#moves [data-ply="2"]', 0.5, "1...e5"],
  ]) {
    await user.press(selector, across);
    await user.sees(move, "#detail h2");
    assert.deepEqual(await user.layout(), layout);
    assert(!(await user.page.$("[data-aside]")));
  }
  await user.drag(await user.point("#board", 0.6), await user.point("#board", 0.9));
  await user.sees("1...e5", "#detail h2");
}

async function backLeadsFromANestedVariationToTheGame(user) {
  await user.choose("2.c3", "#moves .variation .variation");
  await user.seesPiece("p", [2, 5]);
  await user.page.evaluate(() => history.back());
  await user.sees("1...e5", "#detail h2");
}

async function anErrorIsTriedAgainAndThenShown(user) {
  await user.keys("ArrowDown");
  for (const part of ["Allows mate in 1", "Mate in 1", "A blunder costs 18 points or more"]) await user.sees(part);
  assert(!(await user.text("#detail")).includes("Better is") && !(await user.page.$(".arrow.better")));
  if (!user.touch) for (const part of [".reason", "#moves [aria-current]"]) await user.seesAllOf(part);
  await user.looksAt("error");

  await user.choose("Try again");
  await user.sees("Find a better move than 3...Nf6");
  await user.move("a7a6");
  await user.sees("4.Qxf7#");
  await user.seesPiece("p", [7, 5]);
  await user.seesPiece("q", [2, 6]);
  await user.choose("Take back");
  await user.move("g8f6");
  for (const part of ["is the move of the game", "Hint:"]) await user.sees(part);
  await user.looksAt("wrong");
  await user.choose("Take back");
  await user.move("g7g6", { dragged: true });
  await user.sees("Solved: 3...g6");
  await user.choose("To the game");
  await user.sees("Blunder");
  await user.seesPiece("k", [4, 7]);

  await user.chooseTwice("Show the better move");
  await user.sees("Better is");
  assert(!(await user.page.$("[data-aside]")) && !(await user.text("#detail")).includes("Try again"));
  await user.choose("Better");
  await user.seesPiece("n", [6, 0]);
  await user.looksAt("better");
  await user.page.evaluate(() => history.back());
  await user.seesPiece("n", [5, 2]);
}

async function keysAndReloadingWork(user) {
  await openGame(user, "Careless");
  for (const [key, move] of [
    ["End", "10...Bg4"],
    ["Home", "Start"],
    ["ArrowDown", "2...Qh4??"],
    ["f", "2...Qh4??"],
  ]) {
    await user.keys(key);
    await user.sees(move, "#detail h2");
  }
  await user.page.reload();
  await user.seesPiece("q", [0, 3]);
  await openGame(user, "Passing");
  await user.keys("End");
  await user.seesPiece("k", [2, 7]);
  await user.seesPiece("r", [5, 0]);
  for (const name of ["Hasty", "Doomed", "Absent"]) await openGame(user, name);
}

async function theReportLeadsToGames(user) {
  await user.sees("1. Forks that you miss", "#report");
  await user.looksAt("report");
  for (const [row, count] of Object.entries({ "Italian Game as White": "1 game", Forks: "2 games" })) {
    await user.choose(row, "#report .columns");
    await user.sees(count, "h1");
    await user.page.evaluate(() => history.back());
  }
  await user.choose("30...Ne6");
  await user.sees("30...Ne6?? Blunder");
}

async function puzzlesAreMarkedAndComeToAnEnd(user) {
  await user.choose("Puzzles", "header");
  await user.choose("Start");
  await user.choose("Solution");
  await user.sees("The solution is");
  await user.chooseTwice("Next puzzle");
  const openUntil = async (text) => {
    while (!(await user.text("#detail")).includes(text)) {
      await user.choose("Solution");
      await user.choose("Next puzzle");
      await user.sees("to move");
    }
  };
  await user.sees("to move");
  assert(!/Puzzle [4-9]/.test(await user.text("h1")));
  await openUntil("30...Ne6");
  await user.enter("Nc2", "d4c2");
  await user.sees("is right");
  await user.enter("Nxa1", "c2a1");
  await user.sees("Solved");
  await user.press("#previous");
  await user.seesPiece("n", [5, 1]);
  await user.looksAt("solved");
  await (user.touch ? user.choose("Next puzzle") : user.page.focus("#entry").then(() => user.keys("Enter")));
  await user.sees("to move");
  await openUntil("50.h4");
  await user.move("e7e8");
  await user.press('[aria-label="Knight"]');
  await user.sees("50.e8=N+", "#detail h2");
  // How far this solution goes depends on the search.
  if ((await user.text("#detail h2")).includes("is right")) await user.move("e8c7");
  await user.choose("Finish");
  await user.sees("That was the last one", "main");
  await user.page.reload();
  await user.sees("2 of ", "h2");
  assert.equal((await user.page.$$(".puzzles .solved")).length, 2);
  await user.looksAt("puzzles");
}

module.exports = async function offline(user, bratec, stem) {
  async function open(name, ...flags) {
    const [games, page] = [join(__dirname, `../../review/${name}.pgn`), `${stem}-${name}.html`];
    execFileSync(bratec, ["review", games, "--nodes", "2000", "--html", page, ...flags], { stdio: "ignore" });
    await user.page.goto(pathToFileURL(page).href);
  }
  await open("games");
  await textStaysText(user);
  await nothingMovesUnderThePointer(user);
  await backLeadsFromANestedVariationToTheGame(user);
  await anErrorIsTriedAgainAndThenShown(user);
  await keysAndReloadingWork(user);
  await open("season", "--player", "Pupil, Paula");
  await theReportLeadsToGames(user);
  await puzzlesAreMarkedAndComeToAnEnd(user);
};
