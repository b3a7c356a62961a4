// Tells the user what has gone wrong.

const NOTICE_MILLISECONDS = 8000;
let timer = 0;

/** An error whose message is for the user. */
export class Refusal extends Error {
  /** @param {string} cause */
  constructor(cause) {
    super(cause.charAt(0).toUpperCase() + cause.slice(1) + (/[.?]$/.test(cause) ? "" : "."));
  }
}

/** @param {string} textContent */
export function notify(textContent) {
  const notice = Object.assign(document.getElementById("notice") ?? {}, { textContent, hidden: false });
  clearTimeout(timer);
  timer = window.setTimeout(() => (notice.hidden = true), NOTICE_MILLISECONDS);
}

/**
 * Ends work that nobody awaits: a refusal is shown, and work that was called off is forgotten. A handler
 * for the whole page would not do, since Firefox keeps the errors of `data:` modules from it.
 * @param {unknown} work A promise, or anything else.
 */
export function settle(work) {
  Promise.resolve(work).catch((error) => {
    if (error instanceof Refusal) notify(error.message);
    else if (error?.name !== "AbortError") throw error;
  });
}
