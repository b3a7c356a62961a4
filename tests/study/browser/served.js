// A new user's first evening with `bratec study`.

const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const { createServer } = require("node:http");
const { join } = require("node:path");

const REPERTOIRE = "1. e4 e5 (1... e6 2. Ba6) 2. d4 *";
const FETCHED = '[White "Somebody"]\n[Black "paula"]\n[Date "2024.04.01"]\n\n1. d4 d5 2. c4 e6 0-1';

async function gamesAreAddedAndFiltered(user) {
  await user.sees("Add your games", "h2");
  await user.looksAt("welcome");
  await (await user.page.$("input[type=file]")).uploadFile(join(__dirname, "../../review/season.pgn"));
  await user.fill("[name=player]", "Pupl");
  await user.choose("That's me");
  await user.sees("No game has the player Pupl", "dialog");
  await user.looksAt("who");
  await user.choose("Pupil, Paula");
  await user.sees("4 games added", "dialog");
  await user.looksAt("added");
  await user.choose("Done");
  await user.sees("4 games", "#count");

  await user.choose("Add games");
  await user.page.type("[name=account]", "Paula");
  await user.choose("Fetch");
  await user.sees("1 game added", "dialog");
  await user.choose("Done");
  await user.sees("5 games", "#count");
  await user.until(async () => !(await user.text("#games")).includes("waiting"), "the reviews do not end");
  await user.looksAt("games");

  await user.choose("Add games");
  await user.press('[aria-label="Forget paula"]');
  await user.choose("Forget the name");
  await user.sees("4 games", "#count");

  if (user.touch) await user.choose("Filter");
  await user.page.select("#filter-side", "white");
  await user.sees("3 games", "#count");
  await user.choose("Report");
  await user.sees("3Games", ".figures");
  await user.looksAt("served-report");
  await user.choose("Italian Game as White");
  await user.sees("1 game", "#count");
  await user.choose("Rival, Rolf");
}

async function movesAreJudgedAndKept(user) {
  await user.press('#moves [data-ply="4"]');
  const layout = await user.layout();
  await user.move("f3e5", { dragged: true });
  await user.sees("3.Nxe5?");
  await user.sees("Nxe5", "#lines");
  await user.page.waitForSelector(".arrow.refutation");
  assert.deepEqual(await user.layout(), layout);
  await user.looksAt("board");
  await user.enter("Nxe5", "c6e5");
  await user.sees("3...Nxe5");
  await user.choose("Note");
  const move = await user.page.$('#moves [data-ply="1"]');
  await user.page.type("#note", "Never <again>");
  assert(await move.evaluate((it) => it.isConnected), "news of one move would swallow a click on another");
  await user.sees("Saved", "#saved");
  await user.page.reload();
  await user.sees("Never <again>");
  await user.sees("3.Nxe5Nxe5", "#moves .variation");
  await user.choose("More");
  await user.choose("Remove 3...Nxe5");
  await user.choose("Remove");
  await user.until(async () => /^3\.Nxe5\?*$/.test(await user.text("#moves .variation")), "the move stays");
  await user.press("#first");
  await user.choose("Position");
  await user.sees("1.e4", "#records");
  await user.sees("Material is equal", "#assessment");

  await user.choose("More");
  await user.choose("Another board");
  await user.page.type("[name=fen]", "6k1/5ppp/8/8/8/8/r4PPP/4R1K1 b - - 0 1");
  await user.choose("Open");
  await user.sees("Re8#", "#facts");
  await user.press(".live-lines input");
  await user.until(async () => !(await user.text("#lines")), "the lines stay");
  await user.enter("h6", "h7h6");
  await user.sees("1...h6");

  await user.paste("7k/8/6K1/8/8/8/8/R7 w - - 0 1");
  await user.sees("Best move: 1.Ra8#");
  await user.paste('[White "Paula Pupil"]\n[Black "Pasted"]\n\n1. c4 e5 *');
  await user.choose("Open the game");
  await user.sees("Pasted", "h1");
  // The next start has another address, for which the browser has stored nothing.
  await user.page.evaluate(() => localStorage.clear());
  await user.page.reload();
  await user.page.waitForSelector(".live-lines input:not(:checked)");
}

async function mistakesComeBack(user) {
  await user.choose("Train", "header");
  await user.sees("for today", "h2");
  await user.looksAt("train");
  await user.choose("Forks");
  await user.page.waitForSelector(".arrow.played");
  await user.sees("Find a better move than 50.h4");
  await user.enter("g4", "g2g4");
  await user.sees("50.g4 is not it");
  await user.seesPiece("p", [6, 4]);
  await user.choose("Take back");
  await user.choose("Solution");
  await user.sees("It comes back tomorrow");
  await user.choose("Next");
  await user.sees("30...Ne6");
  await user.enter("Nc2", "d4c2");
  await user.sees("is right");
  await user.enter("Nxa1", "c2a1");
  await user.sees("It comes back in");
  await user.looksAt("exercise");
  await user.choose("Next");
  await user.sees("Done for today", "h2");
}

async function aRepertoireIsDrilledAndAudited(user) {
  await user.choose("Openings", "header");
  await user.sees("Add a repertoire", "h2");
  await user.page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "Mine.pgn"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, REPERTOIRE);
  await user.choose("I play White");
  await user.choose("Done");
  await user.sees("You left it: your line has d4", "main");
  await user.choose("Find the holes");
  await user.choose("Use 2.");
  await user.sees("Added", "#holes");
  await user.looksAt("openings");
  await user.press("#holes a");
  await user.seesPiece("p", [4, 2]);
  await user.page.evaluate(() => history.back());
  await user.sees("Added", "#holes");

  await user.choose("Chapter 1");
  await user.move("a2a4");
  await user.sees("Not in your repertoire", "#trial");
  await user.looksAt("chapter");
  await user.page.waitForSelector("#note:disabled");
  await user.press("#previous");
  await user.move("c2c4");
  await user.choose("Add it");
  await user.page.waitForSelector("#note:enabled");
  await user.sees("Saved", "#saved");
  await user.page.reload();
  await user.sees("1.c4", "#moves");
  assert(!(await user.text("#moves")).includes("1.a4"));

  await user.choose("Openings", "header");
  await user.choose("Drill");
  await user.sees("What does your repertoire play");
  await user.enter("e4", "e2e4");
  await user.sees("1.e4 e5", ".panel");
  await user.enter("Nc3", "b1c3");
  await user.sees("not in your repertoire");
}

async function theClockGoesOnAfter(user, leave) {
  async function seconds() {
    await user.sees(":", ".clock[data-running]");
    return (await user.text(".clock[data-running]")).split(":").reduce((sum, part) => 60 * sum + Number(part), 0);
  }
  const left = (await seconds()) - 2;
  await user.until(async () => (await seconds()) <= left, "the clock stands still");
  await leave();
  assert((await seconds()) <= left, "the clock has gone back");
}

async function aGameIsPlayedAndJoinsTheOthers(user) {
  await user.choose("Play", "header");
  await user.sees("Suggested: 1200", "main");
  await user.page.select("[name=clock]", "5+3");
  await user.looksAt("lobby");
  await user.choose("Play");
  await user.sees("Your move");
  await user.enter("d4", "d2d4");
  await user.page.waitForSelector('#moves [data-ply="2"]');
  await user.choose("Take back");
  await user.sees("No moves yet", "#moves");
  await user.move("e2e4");
  await user.page.waitForSelector('#moves [data-ply="2"]');
  await theClockGoesOnAfter(user, () => user.page.reload());
  await theClockGoesOnAfter(user, async () => {
    await user.choose("Train", "header");
    await user.page.waitForSelector(".clock", { hidden: true });
    await user.choose("Play", "header");
  });
  await user.choose("Hint");
  await user.page.waitForSelector(".ring");
  await user.looksAt("play");
  await user.choose("New game");
  await user.choose("unfinished game");
  await user.choose("Resign");
  await user.choose("Resign");
  await user.choose("Go over the game");
  await user.sees("Pupil, Paula – Bratec, 0-1", "h1");
  await user.page.waitForSelector("#graph polygon");
}

module.exports = async function served(user, bratec, folder) {
  // It stands in for both chess sites.
  const sites = createServer((_, response) => response.end(JSON.stringify({ createdAt: 1, pgn: FETCHED })));
  await once(sites.listen(0, "127.0.0.1"), "listening");
  const mock = `http://127.0.0.1:${sites.address().port}`;
  const flags = ["--no-open", "--data", folder, "--nodes", "2000", "--lichess-url", mock, "--chess-com-url", mock];
  const env = { ...process.env, NO_PROXY: "*" };
  const server = spawn(bratec, ["study", ...flags], { env, stdio: ["ignore", "pipe", "ignore"] });
  try {
    await once(server.stdout, "data");
    await user.page.goto(`file://${folder}/open.html`);
    await user.page.waitForSelector("#screens a");
    await gamesAreAddedAndFiltered(user);
    await movesAreJudgedAndKept(user);
    await mistakesComeBack(user);
    await aRepertoireIsDrilledAndAudited(user);
    await aGameIsPlayedAndJoinsTheOthers(user);
    await user.page.waitForSelector("#board.live");
    server.kill();
    await user.sees("Bratec has stopped", "#lost:not([hidden])");
    await user.move("h2h4");
    await user.sees("Not saved", "#saved");
    await user.sees("Bratec does not answer", "#notice");
  } finally {
    server.kill();
    sites.close();
  }
};
