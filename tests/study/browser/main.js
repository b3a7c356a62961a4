// Uses the offline page and the served one in a browser, on a laptop and on a phone, in both themes.
// Usage: node main.js chromium|firefox BRATEC EMPTY_FOLDER

const assert = require("node:assert/strict");
const { existsSync } = require("node:fs");
const { delimiter, join } = require("node:path");
const puppeteer = require("puppeteer-core");
const useOffline = require("./offline.js");
const useServed = require("./served.js");
const User = require("./user.js");

const [browserName, bratec, folder] = process.argv.slice(2);
const isFirefox = browserName === "firefox";
const PATIENCE = 120_000;
const DEVICES = [
  { name: `${browserName}-laptop`, width: 1280, height: 800, hasTouch: false, isDark: isFirefox },
  { name: `${browserName}-phone`, width: 360, height: 740, hasTouch: true, isDark: !isFirefox },
];

function onPath(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  return found ?? assert.fail(`${names[0]} is not on the PATH`);
}

function launch({ isDark }) {
  if (isFirefox) {
    const extraPrefsFirefox = { "layout.css.prefers-color-scheme.content-override": isDark ? 0 : 1 };
    return puppeteer.launch({
      browser: "firefox",
      executablePath: onPath("firefox", "firefox-esr"),
      extraPrefsFirefox,
      timeout: PATIENCE,
    });
  }
  const args = ["--disable-gpu", "--disable-quic", "--disable-component-update"];
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ executablePath: onPath("chromium"), args, timeout: PATIENCE });
}

async function use(browser, device, check) {
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const complaints = [];
  // The checks reload pages and stop the server, so some requests fail.
  const hear = (text) => /Failed to load|connection to/.test(text) || complaints.push(text);
  page.on("pageerror", (error) => hear(`${error.message} ${error.stack}`));
  page.on("console", (message) => hear(message.text()));
  page.on("request", (it) => /^(file:|data:|http:\/\/127\.0\.0\.1:)/.test(it.url()) || complaints.push(it.url()));
  await page.setViewport({ width: device.width, height: device.height, hasTouch: device.hasTouch });
  const theme = { name: "prefers-color-scheme", value: device.isDark ? "dark" : "light" };
  if (!isFirefox) await page.emulateMediaFeatures([theme]);
  await check(new User(page, device), bratec, join(folder, device.name)).finally(() =>
    complaints.forEach((it) => console.error(it)),
  );
  assert.deepEqual(complaints, []);
}

async function main() {
  for (const device of DEVICES) {
    const browser = await launch(device);
    try {
      for (const check of [useOffline, useServed]) {
        console.log(device.name, check.name);
        await use(browser, device, check);
      }
    } finally {
      await browser.close();
    }
  }
}

main();
