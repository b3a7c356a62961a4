// Takes PGN in each way that people bring it: chosen, dropped or pasted.

import { actions, button, counted, element, faint, form } from "../dom.js";
import { Refusal, settle } from "../notice.js";

/** @import { Added } from "../types.js" */

/** @param {string} text */
const pasted = (text) => new File([text], "");

/**
 * Takes what is dropped anywhere on a screen, or pasted outside its fields.
 * @param {AbortSignal} signal
 * @param {(files: File[]) => unknown} take
 */
export function catchFiles(signal, take) {
  /** @type {(event: Event, data: DataTransfer?) => void} */
  function arrive(event, data) {
    const [files, text] = [[...(data?.files ?? [])], data?.getData("text/plain")];
    const isTyped = files.length === 0 && /** @type {Element} */ (event.target).closest?.("input, textarea");
    if (isTyped || (files.length === 0 && !text)) return;
    event.preventDefault();
    settle(take(files.length ? files : [pasted(text ?? "")]));
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", (event) => arrive(event, event.dataTransfer), { signal });
  addEventListener("paste", (event) => arrive(event, event.clipboardData), { signal });
}

/** @param {(files: File[]) => unknown} take */
export function fileForm(take) {
  const chooser = element("input", { type: "file", multiple: true, accept: ".pgn,.txt", hidden: true });
  chooser.onchange = () => {
    take([...(chooser.files ?? [])]);
    chooser.value = "";
  };
  const text = element("textarea", {
    rows: 3,
    placeholder: "… or paste PGN here",
    "aria-label": "PGN",
    spellcheck: "false",
  });
  const zone = element(
    "div",
    { class: "drop" },
    button({ class: "primary" }, () => chooser.click(), "Choose PGN files"),
  );
  zone.append(chooser, faint("or drop them anywhere on this page"));
  const submit = async () => {
    if (!text.value.trim()) throw new Refusal("paste some PGN first");
    take([pasted(text.value)]);
  };
  return form(submit, zone, text, actions(element("button", {}, "Add the text")));
}

/**
 * What has become of a file's games or chapters.
 * @param {string} name The file's.
 * @param {Added} added
 * @param {string} noun
 */
export function outcome(name, added, noun) {
  const { known, bad, problems } = added;
  const parts = [`${counted(added.new, noun)} added`, known && `${known} there already`, bad && `${bad} skipped`];
  const list = element("ul", { class: "trouble" }, ...problems.map((problem) => element("li", {}, problem)));
  const isSilent = added.new + known + bad === 0;
  return element(
    "div",
    {},
    !isSilent && element("p", {}, `${name && `${name}: `}${parts.filter(Boolean).join(", ")}.`),
    list,
  );
}

/** @type {(name: string, error: Error) => HTMLElement} */
export const trouble = (name, { message }) =>
  element("p", { class: "trouble", role: "alert" }, `${name && `${name}: `}${message}`);
