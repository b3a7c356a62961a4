// Starting a board from any position, and finding the saved ones again.

import { addressOf, visit } from "../address.js";
import { START } from "../board/position.js";
import { actions, counted, element, field, fill, form, link, showDialog } from "../dom.js";
import { ask } from "./api.js";

export async function openBoards() {
  const text = element("input", {
    name: "fen",
    placeholder: "Empty for the initial position",
    spellcheck: "false",
    autofocus: true,
  });
  const open = async () => {
    const { fen } = await ask("position", { fen: text.value.trim() || START, moves: [] });
    dialog.close();
    visit("board", { fen });
  };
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
