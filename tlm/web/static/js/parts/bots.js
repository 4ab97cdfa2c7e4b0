// The dialog in which a host seats one of the bots that people have left waiting.

/** @import {Session} from "../session.js" */
import { button, el, focusIsLost, keyed, setText } from "../dom.js";
import { gameTitle } from "../games.js";
import { refusal } from "../wording.js";
import { openDialog } from "./dialog.js";

const REFRESH_MS = 3000;

/** @param {Session} session @param {string} game */
export function showWaitingBots(session, game) {
  const about = el("p", "soft", "These are programs that people have connected to this server.");
  const list = el("ul", { class: "people", "aria-label": "Waiting bots" });
  const none = el("p", "vacant", `No bot is waiting to play ${gameTitle(game)}.`);
  const outcome = el("p", { role: "status", tabindex: "-1" });
  const dialog = openDialog("Waiting bots", about, list, none, outcome);
  let timer = 0;
  none.hidden = true;

  /** No push tells of a bot that comes or goes. */
  async function refresh() {
    if (!dialog.open) return;
    const { bots } = await session.send(`BOTS ${game}`);
    if (bots) {
      keyed(list, bots.map(({ name }) => name), row);
      list.hidden = bots.length === 0;
      none.hidden = bots.length > 0;
      if (dialog.open && focusIsLost()) outcome.focus();
    }
    clearTimeout(timer);
    timer = setTimeout(refresh, REFRESH_MS);
  }

  /** @param {string} name */
  function row(name) {
    const add = button("Add", async () => {
      add.disabled = true; // A bot has some seconds to answer.
      say(`Inviting ${name}…`);
      const reply = await session.send(`BOT ${name}`);
      add.disabled = false;
      const gone = reply.error === "no_such_player" || reply.error === "bad_arguments";
      if (reply.ok) say(`You added ${name}.`);
      else say(gone ? `${name} did not join.` : refusal(reply), "bad");
      refresh();
    });
    add.setAttribute("aria-label", `Add ${name}`);
    return el("li", {}, el("span", "nameplate", el("span", "clipped", name)), add);
  }

  /** @param {string} text @param {string} [kind] */
  function say(text, kind = "soft") {
    outcome.className = kind;
    setText(outcome, text);
  }

  refresh();
}
