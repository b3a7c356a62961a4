// The frame around the screens: it shows the one that the address names, and hands it the keys.

import { readAddress } from "./address.js";
import { byId, card, element, fill, page, set } from "./dom.js";
import { guardDoubleClicks } from "./gestures.js";

/** @import { Place } from "./address.js" */

/**
 * @typedef {object} Screen
 * @property {HTMLElement} node
 * @property {string} title
 * @property {boolean} [isResumed] Whether its tab leads back to it.
 * @property {() => void} [start] Runs once it is on the page.
 * @property {(key: string) => boolean} [onKey] Tells whether it has used the key.
 * @property {(place: Place) => boolean} [follow] Goes to another place of its own, if it can.
 */

/**
 * @typedef {object} Route
 * @property {string} tab The screen under whose tab it belongs.
 * @property {(place: Place, signal: AbortSignal) => Promise<Screen> | Screen} open The signal comes when it is left.
 */

/**
 * @param {Record<string, string>} tabs The label of each, the first screen first.
 * @param {Record<string, Route>} routes
 */
export function startShell(tabs, routes) {
  const links = new Map(Object.entries(tabs).map(([name, label]) => [name, element("a", { href: `#${name}` }, label)]));
  fill(byId("screens"), [...links.values()]);
  /** @type {{name: string, screen: Screen}?} */
  let shown = null;
  let life = new AbortController();
  /** How far each address was scrolled, for Back. */
  const scrolled = new Map();

  async function show() {
    const { screen: asked, place } = readAddress();
    const name = Object.hasOwn(routes, asked) ? asked : Object.keys(tabs)[0];
    if (shown?.name === name && shown.screen.follow?.(place)) return;
    const focused = document.activeElement?.id;
    life.abort();
    [shown, life] = [null, new AbortController()];
    const { signal } = life;
    const screen = await Promise.resolve()
      .then(() => routes[name].open(place, signal))
      .catch(failure);
    if (signal.aborted) return;
    shown = { name, screen };
    links.forEach((link, tab) => set(link, { "aria-current": tab === routes[name].tab && "page" }));
    links.get(routes[name].tab)?.setAttribute("href", `#${routes[name].tab}`);
    document.title = `${screen.title} · Bratec`;
    fill(byId("screen"), [screen.node]);
    scrollTo(0, scrolled.get(location.hash) ?? 0);
    if (focused) byId(focused)?.focus({ preventScroll: true });
    screen.start?.();
  }

  /** @param {MouseEvent} event */
  function noteWhere({ target }) {
    scrolled.set(location.hash, scrollY);
    // From elsewhere a tab leads back to where it was left.
    const own = shown?.screen.isResumed && links.get(routes[shown.name].tab);
    if (own && own !== target && /** @type {Element} */ (target).closest("a")) own.href = location.hash || "#";
  }

  addEventListener("click", noteWhere, { capture: true });
  addEventListener("keydown", (event) => {
    if (isForScreen(event) && shown?.screen.onKey?.(event.key)) event.preventDefault();
  });
  addEventListener("popstate", show);
  guardDoubleClicks();
  return show();
}

/**
 * @param {Error} error
 * @returns {Screen}
 */
function failure(error) {
  const node = page(card("This cannot be shown", element("p", {}, error.message)));
  return { node, title: "Not shown" };
}

/** @param {KeyboardEvent} event */
function isForScreen({ key, target, altKey, ctrlKey, metaKey }) {
  const focus = /** @type {Element} */ (target);
  const isPressing = key === "Enter" && focus.closest("a, button, summary");
  // No move starts with one of the screens' keys.
  const isCommand = key.length > 1 || key === "?" || key === "F";
  const isIdleEntry = focus instanceof HTMLInputElement && focus.matches(".entry") && !focus.value && isCommand;
  const isTyping = focus.closest("input:not([type=checkbox], [readonly]), textarea, select, dialog") && !isIdleEntry;
  return !(altKey || ctrlKey || metaKey || isPressing || isTyping);
}
