// Keeps what is shown in the address, for reloading, for bookmarks and for the Back button.

/** @typedef {Record<string, string | number | null | undefined>} Fields */
/** @typedef {Partial<Record<string, string>>} Place The fields of an address. */

const RETRY_MILLISECONDS = 1000;
let retry = 0;

/**
 * @param {string} screen
 * @param {Fields} fields Empty ones are left out.
 */
export function addressOf(screen, fields = {}) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return given.length ? `#${screen}?${new URLSearchParams(given)}` : `#${screen}`;
}

/** @returns {{screen: string, place: Place}} */
export function readAddress() {
  clearTimeout(retry);
  const [screen, query] = location.hash.slice(1).split("?");
  return { screen, place: Object.fromEntries(new URLSearchParams(query)) };
}

/**
 * Notes a step within a screen.
 * @param {string} address
 * @param {boolean} isNewEntry Whether Back is to return from it.
 */
export function remember(address, isNewEntry = false) {
  clearTimeout(retry);
  try {
    history[isNewEntry ? "pushState" : "replaceState"](null, "", address);
  } catch {
    // Browsers refuse changes that come as fast as a key repeats, some of them without a word.
  }
  if (location.hash !== address) retry = window.setTimeout(remember, RETRY_MILLISECONDS, address);
}

/** @type {(screen: string, fields?: Fields) => void} */
export const visit = (screen, fields) => {
  if (location.hash === addressOf(screen, fields)) dispatchEvent(new Event("popstate"));
  else location.hash = addressOf(screen, fields);
};
