// What is remembered of the user's choices: by the browser, unless a source has a better place.

/** @type {Record<string, string>} Where the browser may not store, these last until the page is closed. */
let known = {};

/** @type {(name: string, value: string) => void} */
let save = (name, value) => inBrowser(() => localStorage.setItem(`bratec ${name}`, value));

/** @type {(name: string) => string | null | undefined} */
let load = (name) => inBrowser(() => localStorage.getItem(`bratec ${name}`));

/**
 * @template T
 * @param {() => T} use
 */
function inBrowser(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** @param {string} name */
export const recall = (name) => known[name] ?? load(name);

/** @type {(name: string, value: string) => void} */
export function keep(name, value) {
  known[name] = value;
  save(name, value);
}

/** @type {(stored: typeof known, store: (all: typeof known) => void) => void} */
export function keepElsewhere(stored, store) {
  [known, load, save] = [stored, () => null, () => store(known)];
}
