// Shows what the server does in the background, and tells screens when a review is done.

import { button, byId, counted, element, fill } from "../dom.js";
import { notify, settle } from "../notice.js";
import { ask, showLost } from "./api.js";

/** @import { Activity } from "../types.js" */

/** Screens hear of reviews no more often than this. */
const CALM_MILLISECONDS = 1000;

const news = new EventTarget();

/** @type {Activity["reviews"]} */
export let reviews = { waiting: 0, done: 0, is_paused: false, trouble: null };

/** @type {(signal: AbortSignal, act: () => unknown) => void} */
export function onReviews(signal, act) {
  let timer = 0;
  const later = () => {
    timer ||= window.setTimeout(
      () => {
        timer = 0;
        if (!signal.aborted) settle(act());
      },
      reviews.waiting ? CALM_MILLISECONDS : 0,
    );
  };
  news.addEventListener("reviews", later, { signal });
}

/** @type {(signal: AbortSignal, act: (task: string) => unknown) => void} */
export function onTask(signal, act) {
  news.addEventListener("task", (event) => act(/** @type {CustomEvent<string>} */ (event).detail), { signal });
}

export function watchActivity() {
  const [label, progress] = [element("span"), element("progress", { "aria-label": "Reviews" })];
  const pause = button({ class: "quiet" }, () => ask("pause", !reviews.is_paused));
  const node = fill(byId("activity"), [label, progress, pause]);
  node.hidden = true;
  /** The reviews that were done when none was last waiting. */
  let settled = 0;

  /** @param {Activity} activity */
  function show({ reviews: now, task }) {
    if (now.trouble && now.trouble !== reviews.trouble) notify(`The reviews have paused: ${now.trouble}.`);
    const hasChanged = now.done !== reviews.done || now.waiting !== reviews.waiting;
    reviews = now;
    if (now.waiting === 0) settled = now.done;
    node.hidden = now.waiting === 0;
    label.textContent = `${counted(now.waiting, "game")} to review`;
    Object.assign(progress, { max: now.done - settled + now.waiting || 1, value: now.done - settled });
    pause.textContent = now.is_paused ? "Go on" : "Pause";
    if (hasChanged) news.dispatchEvent(new Event("reviews"));
    if (task) news.dispatchEvent(new CustomEvent("task", { detail: task }));
  }

  /** @type {EventSource?} */
  let source = null;
  // Browsers open only six connections to one server, so hidden pages give theirs up.
  function connect() {
    source?.close();
    if (document.hidden) return;
    source = new EventSource("api/activity");
    source.onopen = () => showLost(false);
    source.onmessage = ({ data }) => show(JSON.parse(data));
    source.onerror = () => {
      source?.close();
      node.hidden = true;
      showLost(true);
    };
  }
  document.addEventListener("visibilitychange", connect);
  addEventListener("focus", () => source?.readyState === EventSource.CLOSED && connect());
  addEventListener("pagehide", () => source?.close());
  connect();
}
