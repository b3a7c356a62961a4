// Starting a board from any position, and finding the saved ones again.

import { addressOf, visit } from "../address.js";
import { START, fromFen, sideToMove } from "../board/position.js";
import { actions, counted, element, field, fill, form, link, showDialog } from "../dom.js";
import { addFiles } from "./add.js";
import { ask } from "./api.js";

/** A FEN starts with eight ranks. */
const FEN = /^\s*(\w+\/){7}\w+\s/;
const LONGEST_FEN = 200;

/** @param {string} text */
async function openFen(text) {
  const { fen } = await ask("position", { fen: text.trim() || START, moves: [] });
  visit("board", { fen, side: sideToMove(fromFen(fen)) });
}

/**
 * Takes what is pasted on a board, or dropped there.
 * @param {File[]} files
 */
export async function openOrAdd(files) {
  const text = files[0].size < LONGEST_FEN ? await files[0].text() : "";
  await (FEN.test(text) ? openFen(text) : addFiles(files, () => {}));
}

export async function openBoards() {
  const text = element("input", {
    name: "fen",
    placeholder: "Empty for the initial position",
    spellcheck: "false",
    autofocus: true,
  });
  const open = () => openFen(text.value).then(() => dialog.close());
  const list = element("div", { class: "list" });
  const dialog = showDialog(
    "Another board",
    form(open, field("FEN", text), actions(element("button", { class: "primary" }, "Open"))),
    list,
  );
  const boards = (await ask("boards", null)).map(({ id, heading: { opening, date, moves } }) =>
    element(
      "p",
      {},
      link(addressOf("board", { game: id }), [opening ?? `Board ${id}`, date, counted(moves, "move")].join(" · ")),
    ),
  );
  list.onclick = () => dialog.close();
  if (boards.length) fill(list, [element("h3", {}, "Saved boards"), ...boards]);
}
