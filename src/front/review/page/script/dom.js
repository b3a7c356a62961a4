// Builds elements. Text enters the page only as text nodes, never as markup.

/** @typedef {Record<string, string | number>} Attributes */
/** @typedef {Node | string} Child */

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {Element} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function filled(node, attributes, children) {
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  node.append(...children);
  return node;
}

/** @type {(name: string, attributes: Attributes, ...children: Child[]) => HTMLElement} */
const element = (name, attributes, ...children) => filled(document.createElement(name), attributes, children);

/** @type {(name: string, attributes: Attributes, ...children: Child[]) => SVGElement} */
const shape = (name, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, children);

/** @type {(attributes: Attributes, act: () => void, ...children: Child[]) => HTMLElement} */
const button = (attributes, act, ...children) =>
  Object.assign(element("button", attributes, ...children), { onclick: act });

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * @param {string} title
 * @param {string} subtitle
 */
function showTitle(title, subtitle) {
  document.title = byId("title").textContent = title;
  byId("occasion").textContent = subtitle;
}
