// Someone at a page, with a mouse or a finger.

const assert = require("node:assert/strict");
const { setTimeout: sleep } = require("node:timers/promises");

/** @typedef {[number, number]} Point */

module.exports = class User {
  /**
   * @param {import("puppeteer-core").Page} page
   * @param {boolean} touch
   */
  constructor(page, touch) {
    this.page = page;
    this.touch = touch;
  }

  /**
   * Scrolls to an element, and returns a point at these shares of its width and height.
   * @param {string} selector
   * @returns {Promise<Point>}
   */
  async point(selector, across = 0.5, down = 0.5) {
    await this.page.waitForSelector(selector);
    const { x, y, width, height } = await this.page.$eval(selector, (target) => {
      target.scrollIntoView({ block: "nearest" });
      return target.getBoundingClientRect().toJSON();
    });
    return [Math.round(x + across * width), Math.round(y + down * height)];
  }

  /** @param {string} selector */
  async press(selector, across = 0.5, down = 0.5) {
    const point = await this.point(selector, across, down);
    await (this.touch ? this.page.touchscreen.tap(...point) : this.page.mouse.click(...point));
  }

  /** @param {string} label Of a button in the card beside the board. */
  choose(label) {
    return this.press(`#detail button::-p-text(${label})`);
  }

  /**
   * @param {Point} start
   * @param {Point} end
   */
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

  /** @param {string} uci */
  async move(uci, { flipped = false, dragged = false } = {}) {
    const [from, to] = [0, 2].map((at) => {
      const shares = [(uci.charCodeAt(at) - 96.5) / 8, (8.5 - Number(uci[at + 1])) / 8];
      return shares.map((share) => (flipped ? 1 - share : share));
    });
    if (dragged) return this.drag(await this.point("#board", ...from), await this.point("#board", ...to));
    await this.press("#board", ...from);
    await this.press("#board", ...to);
  }

  /** @param {string} selector */
  text(selector) {
    return this.page.$eval(selector, (it) => it.textContent ?? "");
  }

  /** @param {string} text */
  async sees(text, where = "#detail") {
    for (
      const deadline = Date.now() + this.page.getDefaultTimeout();
      Date.now() < deadline;
      await sleep(50)
    ) {
      if ((await this.text(where)).includes(text)) return;
    }
    assert.fail(`"${text}" is not in "${await this.text(where)}"`);
  }

  /**
   * @param {string} kind
   * @param {Point} place The column and the row, from the top left of the screen.
   */
  async seesPiece(kind, [column, row]) {
    await this.page.waitForSelector(
      `#board use[x="${column * 100}"][y="${row * 100}"][href="#piece-${kind}"]`,
    );
  }

  /** @param {string} selector */
  async seesAllOf(selector) {
    const fits = await this.page.$eval(selector, (it) => {
      const { top, bottom } = it.getBoundingClientRect();
      return top > -1 && bottom < innerHeight + 1;
    });
    assert(fits, `${selector} is out of sight`);
  }

  async seesNoOverflow() {
    assert(await this.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  }
};
