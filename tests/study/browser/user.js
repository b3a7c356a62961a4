// Someone at a page, with a mouse or a finger.

const assert = require("node:assert/strict");
const { setTimeout: sleep } = require("node:timers/promises");

module.exports = class User {
  /** `device` has the page's size, and says whether it is touched. */
  constructor(page, device) {
    this.page = page;
    this.device = device;
    this.touch = device.hasTouch;
  }

  /** Scrolls to an element, and returns a point at these shares of its width and height. */
  async point(selector, across = 0.5, down = 0.5) {
    await this.page.waitForSelector(selector);
    const { x, y, width, height } = await this.page.$eval(selector, (target) => {
      target.scrollIntoView({ block: "nearest" });
      return target.getBoundingClientRect().toJSON();
    });
    return [Math.round(x + across * width), Math.round(y + down * height)];
  }

  async press(selector, across = 0.5, down = 0.5) {
    await this.pressOnce(await this.point(selector, across, down));
  }

  async pressOnce(point) {
    // Or the page would take it for the second half of a double click.
    const isSameSpot = this.last && Math.hypot(point[0] - this.last[0], point[1] - this.last[1]) < 12;
    if (isSameSpot) await sleep(550);
    this.last = point;
    await this.pressAt(point);
  }

  pressAt(point) {
    return this.touch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point);
  }

  /** The page's clock stands still meanwhile, so it is a double click however busy the machine is. */
  async chooseTwice(label) {
    const point = await this.find(label, "main");
    await sleep(550);
    await this.page.evaluate(() => {
      Object.defineProperty(MouseEvent.prototype, "timeStamp", { value: performance.now(), configurable: true });
    });
    await this.pressOnce(point);
    await sleep(60);
    await this.pressAt(point);
    await this.page.evaluate(() => delete MouseEvent.prototype.timeStamp);
  }

  /** Scrolls to the control with this text, in the dialog if one is open, and returns its middle. */
  async find(label, where) {
    const middle = (label, where) => {
      const scope = [...document.querySelectorAll("dialog")].pop() ?? document.querySelector(where);
      const all = [...(scope?.querySelectorAll("a, summary, button:enabled") ?? [])].filter((it) =>
        it.checkVisibility(),
      );
      const found = all.find((it) => it.textContent === label) ?? all.find((it) => it.textContent.includes(label));
      found?.scrollIntoView({ block: "nearest" });
      const box = found?.getClientRects()[0];
      return box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
    };
    let point;
    await this.until(
      async () => (point = await this.page.evaluate(middle, label, where)),
      `nothing is named "${label}"`,
    );
    return point;
  }

  async choose(label, where = "main") {
    await this.pressOnce(await this.find(label, where));
  }

  /** As if from the clipboard. */
  paste(text) {
    return this.page.evaluate((text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const event = new Event("paste", { bubbles: true });
      document.body.dispatchEvent(Object.assign(event, { clipboardData }));
    }, text);
  }

  /** Puppeteer's own `fill` needs `eval`, which the page forbids. */
  async fill(selector, text) {
    await this.page.waitForSelector(selector);
    await this.page.$eval(selector, (field) => field.select());
    await this.page.type(selector, text);
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** Types a move where there is a keyboard, and otherwise taps it. */
  async enter(san, uci) {
    if (this.touch) return this.move(uci);
    await this.keys(...san, "Enter");
  }

  async drag(start, end) {
    const { mouse, touchscreen } = this.page;
    await (this.touch ? touchscreen.touchStart(...start) : mouse.move(...start).then(() => mouse.down()));
    for (const share of [0.2, 0.4, 0.6, 0.8, 1]) {
      const [x, y] = start.map((from, axis) => Math.round(from + (end[axis] - from) * share));
      await (this.touch ? touchscreen.touchMove(x, y) : mouse.move(x, y));
    }
    // A finger that lifts while it moves flings the page.
    await (this.touch ? sleep(300).then(() => touchscreen.touchEnd()) : mouse.up());
  }

  async move(uci, { dragged = false } = {}) {
    await this.page.waitForSelector("#board.live");
    const flipped = Boolean(await this.page.$('[data-bottom="black"]'));
    const [from, to] = [0, 2].map((at) => {
      const shares = [(uci.charCodeAt(at) - 96.5) / 8, (8.5 - Number(uci[at + 1])) / 8];
      return shares.map((share) => (flipped ? 1 - share : share));
    });
    if (dragged) return this.drag(await this.point("#board", ...from), await this.point("#board", ...to));
    await this.press("#board", ...from);
    await this.press("#board", ...to);
  }

  text(selector) {
    return this.page.evaluate(
      (it) => [...document.querySelectorAll(it)].map((it) => it.textContent).join(" "),
      selector,
    );
  }

  async until(holds, complaint) {
    for (const deadline = Date.now() + this.page.getDefaultTimeout(); !(await holds()); await sleep(40)) {
      if (Date.now() > deadline) assert.fail(`${complaint}, in "${await this.text("main")}"`);
    }
  }

  sees(text, where = "#detail") {
    return this.until(async () => (await this.text(where)).includes(text), `"${text}" is not in ${where}`);
  }

  /** The column and the row count from the top left of the screen. */
  async seesPiece(kind, [column, row]) {
    await this.page.waitForSelector(`#board use[x="${column * 100}"][y="${row * 100}"][href="#piece-${kind}"]`);
  }

  async seesAllOf(selector) {
    const fits = await this.page.$eval(selector, (it) => {
      const { left, top, right, bottom } = it.getBoundingClientRect();
      const isShown = (y) => it.contains(document.elementFromPoint(left + 2, y)) || it.getClientRects().length > 1;
      return right <= innerWidth && isShown(top + 6) && isShown(bottom - 6);
    });
    assert(fits, `${selector} is out of sight`);
  }

  /** Where each control of the screen is. */
  layout() {
    const fixed = "#board, .controls button, #detail, #graph, .tabs button, .actions.even button";
    return this.page.$$eval(fixed, (all) =>
      all.map((it) => it.getBoundingClientRect()).map(({ x, y, height }) => [x, y + scrollY, height].map(Math.round)),
    );
  }

  /** Checks that nothing overflows and all text stands out, and takes a picture if SCREENSHOTS names a folder. */
  async looksAt(name) {
    if (process.env.SCREENSHOTS) {
      await sleep(200);
      await this.page.screenshot({ path: `${process.env.SCREENSHOTS}/${this.device.name}-${name}.png` });
    }
    assert.deepEqual(await this.page.evaluate(flaws), [], name);
  }
};

/** Runs in the page. The contrast is that of WCAG 2. */
function flaws() {
  const channels = (color) => color.match(/[\d.]+/g).map(Number);
  const linear = (value) => (value <= 10.31 ? value / 3294.6 : ((value + 14.025) / 269.025) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = (it) => {
    const color = channels(getComputedStyle(it).backgroundColor);
    return color[3] === 0 ? behind(it.parentElement) : color;
  };
  const found = document.documentElement.scrollWidth > innerWidth ? ["the page is too wide"] : [];
  for (const it of document.querySelectorAll("body :not(svg *, script, noscript, :disabled)")) {
    if (!it.checkVisibility()) continue;
    if (it.matches(".card") && it.scrollWidth > it.clientWidth) found.push(`too wide: ${it.textContent}`);
    if (![...it.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const [a, b] = [light(channels(getComputedStyle(it).color)), light(behind(it))];
    if (Math.max(a / b, b / a) < 4.5) found.push(`faint: ${it.textContent}`);
  }
  return found;
}
