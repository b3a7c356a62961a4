// Talks to `bratec study`. Addresses are relative, so they carry the secret that the page's own has.

import { byId, fill } from "../dom.js";
import { Refusal } from "../notice.js";

/** @import { Api } from "../types.js" */

const LOST = "Bratec has stopped. All that was shown as saved is kept. Start `bratec study` again to go on.";

/** @param {boolean} isLost */
export function showLost(isLost) {
  fill(byId("lost"), [LOST]).hidden = !isLost;
}

/** @type {(path: string, request: RequestInit) => Promise<Response>} */
async function post(path, request) {
  const response = await fetch(`api/${path}`, { method: "POST", ...request }).catch((error) => {
    if (request.signal?.aborted) throw error;
    showLost(true);
    throw new Refusal("Bratec does not answer");
  });
  // Another start has another secret.
  showLost(response.status === 403);
  if (!response.ok) throw new Refusal(await response.text());
  return response;
}

/** @type {(question: unknown) => RequestInit} */
const inJson = (question) => ({ body: JSON.stringify(question), headers: { "Content-Type": "application/json" } });

/**
 * @template {keyof Api} Name
 * @param {Name} name
 * @param {Api[Name][0]} question
 * @param {AbortSignal} [signal] Without one the question outlives the page, as a change must.
 * @returns {Promise<Api[Name][1]>}
 */
export async function ask(name, question, signal) {
  const request = inJson(question);
  // Browsers keep only small requests alive.
  const keepalive = ["edit", "prefer"].includes(name) && String(request.body).length < 15_000;
  return (await post(name, { ...request, signal, keepalive })).json();
}

/**
 * @template {"add_games" | "add_repertoire"} Name
 * @param {Name} name
 * @param {Api[Name][0]} question
 * @param {Blob} file
 * @returns {Promise<Api[Name][1]>}
 */
export async function upload(name, question, file) {
  const { max_upload_bytes: most } = await ask("library", null);
  if (file.size > most) throw new Refusal(`a file may have ${most >> 20} MB at most`);
  const body = await file.arrayBuffer().catch(() => Promise.reject(new Refusal("the file cannot be read")));
  const fields = Object.entries(question).map(([field, value]) => [field, String(value)]);
  return (await post(`${name}?${new URLSearchParams(fields)}`, { body })).json();
}

/**
 * Server-sent events in answer to a question, which `EventSource` cannot send.
 * @param {Api["look"][0]} question
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api["look"][1]>}
 */
export async function* look(question, signal) {
  const { body } = await post("look", { ...inJson(question), signal });
  const reader = body?.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; reader;) {
    const { value } = await reader.read().catch(() => ({ value: undefined }));
    if (value === undefined || signal.aborted) return;
    const events = (rest + value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const data = JSON.parse(event.slice(event.indexOf("data:") + "data:".length));
      if (event.startsWith("event: error")) throw new Refusal(data);
      yield data;
    }
  }
}

export const today = () => ({ midnight: new Date().setHours(0, 0, 0, 0) / 1000 });
