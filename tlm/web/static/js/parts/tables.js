// The tables of a tournament's latest round: who sits where, and a link to watch each.

/** @import {Table, View} from "../types.js" */
import { el, fill, keyed, setText } from "../dom.js";
import { tableAddress } from "../router.js";

const FEW = 5; // So many fit a projector in large type.
const DUPLICATE = "Players in the same position at each table hold the same cards.";

export function tableList() {
  const heading = el("h2", "label");
  const list = el("ol", { "aria-label": "Tables", tabindex: "0" });
  const note = el("small", "soft", DUPLICATE);
  const root = el("section", "tables panel", heading, list, note);

  /** @param {View} view */
  function update(view) {
    const { room = "", round = 0, tables = [] } = view.tournament ?? {};
    setText(heading, `The tables of round ${round}`);
    note.hidden = view.game !== "hearts" || tables.length < 2;
    const alone = tables.every(({ players }) => players.length === 1);
    root.classList.toggle("singles", alone && tables.length > FEW);
    root.classList.toggle("few", tables.length <= FEW);
    const keys = tables.map((table) => `${table.table} ${table.room}`);
    const rows = [...keyed(list, keys, (_, index) => row(tables[index])).values()];
    tables.forEach((table, index) => {
      fill(/** @type {Element} */ (rows[index].querySelector("p")), ...table.players.map(sitter));
      // It depends on the page's own address, which can change while a row stays.
      const link = rows[index].querySelector("a");
      if (link && table.room) link.href = tableAddress(room, table.room);
    });
  }

  return { root, update };
}

/** @param {Table} table */
function row({ table, room }) {
  const number = el("b", "number", el("span", "unseen", "Table "), String(table));
  const link = { class: "button", "aria-label": `Watch table ${table}` };
  return el("li", {}, number, el("p"), room !== null && el("a", link, "Watch"));
}

/** @param {Table["players"][number]} player */
function sitter({ name, score }) {
  const who = el("span", name === null ? "clipped soft" : "clipped", name ?? "a bot");
  return el("span", "sitter", who, score !== null && el("b", {}, ` ${score}`));
}
