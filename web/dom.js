// Builds elements. Text enters the page only as text nodes, never as markup.

import { settle } from "./notice.js";

/** @typedef {Record<string, string | number | boolean | null | undefined>} Attributes */
/** @typedef {Node | string | false | null | undefined} Child What is absent is left out. */

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Replaces what a node holds.
 * @template {Element} T
 * @param {T} node
 * @param {Child[]} children
 */
export function fill(node, children) {
  node.replaceChildren();
  for (const child of children) if (child) node.append(child);
  return node;
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 */
export function set(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) node.removeAttribute(name);
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  return node;
}

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function element(name, attributes = {}, ...children) {
  return fill(set(document.createElement(name), attributes), children);
}

/** @type {(name: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
export const shape = (name, attributes, ...children) =>
  fill(set(document.createElementNS("http://www.w3.org/2000/svg", name), attributes), children);

/** @type {(attributes: Attributes, act: () => unknown, ...children: Child[]) => HTMLButtonElement} */
export const button = (attributes, act, ...children) =>
  Object.assign(element("button", { type: "button", ...attributes }, ...children), { onclick: () => settle(act()) });

/** @type {(title: Child, ...content: Child[]) => HTMLElement} */
export const card = (title, ...content) => element("section", { class: "card" }, element("h2", {}, title), ...content);

/** @type {(...content: Child[]) => HTMLElement} */
export const faint = (...content) => element("p", { class: "faint" }, ...content);

/** @type {(...controls: Child[]) => HTMLElement} */
export const actions = (...controls) => element("div", { class: "actions" }, ...controls);

/** @type {(...content: Child[]) => HTMLElement} */
export const page = (...content) => element("div", { class: "page" }, ...content);

/** @type {(href: string, ...content: Child[]) => HTMLAnchorElement} */
export const link = (href, ...content) => element("a", { href }, ...content);

/** @type {(href: string, label: string, isPrimary?: boolean) => HTMLAnchorElement} */
export const linkButton = (href, label, isPrimary = false) =>
  element("a", { href, class: isPrimary ? "button primary" : "button" }, label);

/** @type {(label: string, isOn: boolean, change: (isOn: boolean) => void) => HTMLElement} */
export function toggle(label, isOn, change) {
  const box = element("input", { type: "checkbox", checked: isOn });
  box.onchange = () => change(box.checked);
  return element("label", { class: "toggle" }, box, label);
}

/**
 * Scrolls a box, and never the page, until something in it can be seen.
 * @param {HTMLElement} box
 * @param {Element | null | undefined} item
 */
export function keepInView(box, item) {
  if (!item) return;
  const [outer, inner, margin] = [box.getBoundingClientRect(), item.getBoundingClientRect(), 24];
  box.scrollTop += Math.min(0, inner.top - outer.top - margin) + Math.max(0, inner.bottom - outer.bottom + margin);
  box.scrollLeft += Math.min(0, inner.left - outer.left - margin) + Math.max(0, inner.right - outer.right + margin);
}

/** @type {(label: string, control: Child) => HTMLElement} */
export const field = (label, control) => element("label", { class: "field" }, element("span", {}, label), control);

/**
 * @param {Attributes} attributes
 * @param {string[][]} options Each with its value and its label.
 * @param {string} [chosen]
 */
export function menu(attributes, options, chosen) {
  const items = options.map(([value, label]) => new Option(label, value, false, value === chosen));
  return element("select", attributes, ...items);
}

/**
 * @param {() => Promise<unknown>} submit What it throws is shown in the form.
 * @param {Child[]} content
 */
export function form(submit, ...content) {
  const trouble = element("p", { class: "trouble", role: "alert" });
  const node = element("form", {}, ...content, trouble);
  node.onsubmit = (event) => {
    event.preventDefault();
    trouble.textContent = "";
    submit().catch((error) => (trouble.textContent = error.message));
  };
  return node;
}

/** @type {(title: string, ...content: Child[]) => HTMLDialogElement} */
export const showDialog = (title, ...content) => {
  const close = button({ class: "quiet", "aria-label": "Close" }, () => dialog.close(), "✕");
  const dialog = element("dialog", { "aria-label": title }, element("h2", {}, title, close), ...content);
  dialog.onclose = () => dialog.remove();
  byId("screen").append(dialog);
  dialog.showModal();
  return dialog;
};

/**
 * Asks before something is done that cannot be undone.
 * @param {string} question
 * @param {string} detail
 * @param {string} verb
 * @param {() => unknown} act
 */
export function askFirst(question, detail, verb, act) {
  const yes = button({ class: "danger" }, () => (dialog.close(), act()), verb);
  const no = button({ autofocus: true }, () => dialog.close(), "Cancel");
  const dialog = showDialog(question, element("p", {}, detail), actions(no, yes));
}

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {number | null | undefined} value */
export const percent = (value) => (typeof value === "number" ? `${Math.round(value)}%` : "–");

/**
 * Waits, and fails if the signal comes first.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * For work of which only the latest matters: each call ends the work before it, as `outer` ends it all.
 * @param {AbortSignal} outer
 */
export function latest(outer) {
  let current = new AbortController();
  outer.addEventListener("abort", () => current.abort());
  return () => {
    current.abort();
    if (!outer.aborted) current = new AbortController();
    return current.signal;
  };
}
