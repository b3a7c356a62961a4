// Uses the reviews of games.pgn and season.pgn in Chromium and Firefox, by mouse and by touch.
// Usage: node main.js GAMES.html SEASON.html

const assert = require("node:assert/strict");
const { existsSync } = require("node:fs");
const { delimiter, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const puppeteer = require("puppeteer-core");
const User = require("./user.js");

/** @typedef {(user: User) => Promise<void>} Check */

const DEVICES = [
  { width: 1280, height: 800, hasTouch: false },
  { width: 320, height: 568, hasTouch: true },
];

/** @type {Check} */
async function textStaysText(user) {
  await user.sees("Žiga <img src=x onerror=", "h1");
  await user.sees("</script><script>", "#occasion");
  await user.page.keyboard.press("ArrowRight");
  await user.sees("<b>Best by test</b>");
  assert((await user.page.title()) !== "hacked" && !(await user.page.$("img")));
  await user.sees("3.Qh5!?", "#moves");
  await user.sees("2024.05 · round 7", "#games option");
}

/** @type {Check} */
async function onlyATapSteps(user) {
  for (const [selector, across, move] of /** @type {const} */ ([
    ["#graph", 3 / 7, "2.Bc4"],
    ["#board", 0.8, "2...Nc6"],
    ["#previous", 0.5, "2.Bc4"],
    ["#last", 0.5, "4.Qxf7#"],
    ["#previous-error", 0.5, "3...Nf6??"],
    ['#moves [data-ply="2"]', 0.5, "1...e5"],
  ])) {
    await user.press(selector, across);
    await user.sees(move, "#detail h2");
  }
  await user.drag(await user.point("#board", 0.6), await user.point("#board", 0.9));
  await user.sees("1...e5", "#detail h2");
}

/** @type {Check} */
async function anErrorIsShownAndTriedAgain(user) {
  await user.press("#turning-points button:last-child");
  await user.sees("Allows mate in 1");
  await user.sees("Black's winning chances");
  await user.seesAllOf("#board");
  await user.seesAllOf("#detail .reason");
  const fromH5ToF7 = "translate(750 350) rotate(-135)";
  assert.deepEqual(await user.page.$$eval(".arrow", (all) => all.map((it) => it.getAttribute("transform"))), [
    fromH5ToF7,
  ]);

  await user.choose("Better");
  await user.sees("Side line instead of 3...Nf6");
  await user.seesPiece("n", [6, 0]);
  assert((await user.page.$(".arrow.better")) && !(await user.text("#detail")).includes("Blunder"));
  await user.choose("Back to the game");
  await user.sees("Blunder");

  await user.choose("Try again");
  await user.sees("Find a better move than 3...Nf6");
  await user.move("g8f6", { flipped: true });
  await user.sees("That is the move of the game");
  await user.move("g7g6", { flipped: true, dragged: true });
  await user.sees("Solved: 3...g6");
  await user.choose("Back to the game");
  await user.sees("Blunder");
}

/** @type {Check} */
async function keysAndHistoryWork(user) {
  const { page } = user;
  await page.focus("#games");
  await page.select("#games", "2");
  for (const [key, move] of /** @type {const} */ ([
    ["End", "10...Bg4"],
    ["Home", "Start"],
    ["ArrowDown", "2...Qh4??"],
    ["f", "2...Qh4??"],
  ])) {
    await page.keyboard.press(key);
    await user.sees(move, "#detail h2");
  }
  await page.reload();
  await user.sees("Careless", "h1");
  await user.seesPiece("q", [0, 3]);
  await page.select("#games", "4");
  await page.keyboard.press("End");
  await user.seesPiece("k", [2, 7]);
  await user.seesPiece("r", [5, 0]);
  await page.evaluate(() => history.back());
  await user.sees("Careless", "h1");
  await user.seesPiece("q", [0, 3]);
}

/** @type {Check} */
async function everyGameFits(user) {
  for (const [index, name] of ["Žiga", "Careless", "Hasty", "Passing", "Doomed", "Absent"].entries()) {
    await user.page.select("#games", String(index + 1));
    await user.sees(name, "h1");
    await user.page.keyboard.press("ArrowDown");
    await user.seesNoOverflow();
    if (name === "Doomed") await user.sees("mate", "#moves .mate");
  }
}

/**
 * It comes last, since Chromium sends a page no more pointer events after an emulated finger has scrolled it.
 * @type {Check}
 */
async function scrollingFromTheGraphKeepsTheMove(user) {
  await user.page.select("#games", "2");
  const [x, y] = await user.point("#graph", 0.9);
  const scrolled = await user.page.evaluate(() => scrollY);
  await user.drag([x, y], [x + 4, y - 120]);
  await user.sees("Start", "#detail h2");
  // Firefox does not scroll for an emulated finger.
  const isFirefox = (await user.page.browser().version()).toLowerCase().includes("firefox");
  assert(isFirefox || (await user.page.evaluate(() => scrollY)) > scrolled);
}

/** @type {Check} */
async function theReportLeadsToPositions(user) {
  for (const part of ["1. Forks that you miss", "Italian Game as White", "Over time", "Time trouble"]) {
    await user.sees(part, "#report");
  }
  await user.seesNoOverflow();
  await user.press(".topics a::-p-text(Game 2)");
  await user.sees("Misses 30...Nc2+");
}

/** @type {Check} */
async function puzzlesAreSolvedByMovingPieces(user) {
  await user.press("#to-puzzles");
  await user.sees("Find the best move for Black");
  await user.move("h7h6", { flipped: true });
  await user.sees("There is better");
  await user.move("d4c2", { flipped: true, dragged: true });
  await user.sees("What now");
  await user.move("c2a1", { flipped: true });
  await user.sees("Solved");
  for (let number = 2; (await user.text("#detail")).includes("Next puzzle"); number++) {
    await user.choose("Next puzzle");
    await user.sees(`Puzzle ${number}`);
  }
  await user.move("e7e8");
  await user.choose("Knight");
  await user.sees("50.e8=N+ is right. What now");
  await user.choose("Show the solution");
  await user.sees("Nxc7");
}

/** @param {string[]} names */
function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return found ?? assert.fail(`${names[0]} is not on the PATH`);
}

/**
 * @param {import("puppeteer-core").Browser} browser
 * @param {import("puppeteer-core").Viewport} device
 */
async function use(browser, device) {
  const [games, season] = process.argv.slice(2).map((path) => pathToFileURL(path).href);
  const page = await browser.newPage();
  const user = new User(page, Boolean(device.hasTouch));
  /** @type {unknown[]} */
  const complaints = [];
  page.on("pageerror", (error) => complaints.push(error));
  page.on("console", (message) => complaints.push(message.text()));
  page.on("request", (request) => /^(file|data):/.test(request.url()) || complaints.push(request.url()));
  await page.setViewport(device);
  await page.goto(games);
  for (const check of [
    textStaysText,
    onlyATapSteps,
    anErrorIsShownAndTriedAgain,
    keysAndHistoryWork,
    everyGameFits,
  ]) {
    await check(user);
  }
  if (user.touch) await scrollingFromTheGraphKeepsTheMove(user);
  await page.goto(season);
  await theReportLeadsToPositions(user);
  await puzzlesAreSolvedByMovingPieces(user);
  assert.deepEqual(complaints, []);
  await page.close();
}

async function main() {
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  /** @type {import("puppeteer-core").LaunchOptions[]} */
  const browsers = [
    {
      browser: "chrome",
      executablePath: onPath("chromium"),
      args: ["--disable-gpu", "--disable-quic", "--disable-component-update", ...asRoot],
    },
    { browser: "firefox", executablePath: onPath("firefox", "firefox-esr") },
  ];
  for (const options of browsers) {
    const browser = await puppeteer.launch(options);
    try {
      for (const device of DEVICES) {
        console.log(options.browser, device);
        await use(browser, device);
      }
    } finally {
      await browser.close();
    }
  }
}

main();
