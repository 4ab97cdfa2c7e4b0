// The operator's controls.

/** @import {Child} from "../dom.js" */
/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {Reply, Screen} from "../types.js" */
import { button, el, field, fill, form, letterBox, passwordBox, submitButton } from "../dom.js";
import { confirmThat, openDialog } from "../parts/dialog.js";
import { page } from "../parts/page.js";
import { requestForm } from "../parts/request.js";
import { refusal } from "../wording.js";

/** @typedef {(command: string, quiet?: boolean) => Promise<Reply>} Order */

/** @param {Session} session @param {Router} router @returns {Screen} */
export function operatorScreen(session, router) {
  const token = passwordBox("off"); // The token's only copy, discarded with this screen.
  const prove = () => session.send(`ADMIN ${token.value}`);
  const door = requestForm(
    prove,
    open,
    el("p", "soft", "For whoever runs this server, who was shown the token or set it."),
    el("div", "joined level", field("Operator’s token", token), submitButton("Unlock")),
  );
  door.classList.add("panel", "narrow");
  const frame = page(router, "Operator", door);

  /** @param {(order: Order) => HTMLElement} make */
  function withOutcome(make) {
    const outcome = el("p", { role: "status" });
    const root = make(async (command, quiet) => {
      let reply = await session.send(command);
      // After a reconnection, the token must be sent again.
      if (reply.error === "not_operator" && (await prove()).ok) reply = await session.send(command);
      if (!reply.ok) fill(outcome, el("span", "bad", refusal(reply)));
      else if (!quiet) fill(outcome, el("span", "good", reply.text));
      return reply;
    });
    root.append(outcome);
    return root;
  }

  function open() {
    const panels = [announcing, banning, accounts, stopping].map(withOutcome);
    door.replaceWith(el("div", "pair", ...panels));
    frame.focus();
  }

  return { ...frame, focus: () => token.focus() };
}

/** @param {string} title @param {string} about @param {Child[]} content */
function panel(title, about, ...content) {
  return el("section", "panel stack", el("h2", {}, title), el("p", "soft", about), ...content);
}

/** @param {Reply} reply @param {HTMLInputElement} box */
function emptyIfDone(reply, box) {
  if (reply.ok) box.value = "";
}

/** @param {Order} order */
function announcing(order) {
  const box = el("input", { type: "text", required: "", maxlength: "400", autocomplete: "off" });
  const send = async () => emptyIfDone(await order(`ANNOUNCE ${box.value}`), box);
  const entry = form("joined level", send, field("Message", box), submitButton("Announce"));
  return panel("Announce", "Everyone who is connected sees it.", entry);
}

/** @param {Order} order */
function banning(order) {
  const box = letterBox({ required: "", maxlength: "60" });
  const list = el("ul", { class: "people", "aria-label": "Bans" });

  /** @param {string} command */
  async function change(command) {
    emptyIfDone(await order(command), box);
    await refresh();
    box.focus();
  }

  async function refresh() {
    const { bans } = await order("BANS", true);
    if (!bans) return;
    const rows = bans.map((target) => {
      const lift = button("Unban", () => change(`UNBAN ${target}`));
      lift.setAttribute("aria-label", `Unban ${target}`);
      return el("li", {}, el("span", "nameplate", target), lift);
    });
    fill(list, ...rows, rows.length === 0 && el("li", "soft", "Nobody is banned."));
  }

  refresh();
  const ban = () => change(`BAN ${box.value}`);
  const entry = form("joined level", ban, field("Name or address", box), submitButton("Ban"));
  return panel("Bans", "A ban disconnects at once, and outlasts a restart.", entry, list);
}

/** @param {Order} order */
function accounts(order) {
  const box = letterBox({ required: "", maxlength: "40" });

  async function reset() {
    const cost = "The old one stops working, and they are logged out.";
    if (!(await confirmThat(`Reset ${box.value}’s password?`, cost, "Reset", "Cancel"))) return;
    const { name, password } = await order(`RESET ${box.value}`, true);
    if (!password) return;
    box.value = "";
    const shown = el("input", { type: "text", readonly: "", class: "secret" });
    shown.value = password;
    const about = el("p", "soft", "Pass it on now: it is not shown again.");
    openDialog(`A password for ${name}`, about, field("New password", shown));
    shown.select();
  }

  async function erase() {
    if (!box.reportValidity()) return;
    const cost = "Their account, results and ratings are deleted. This cannot be undone.";
    if (!(await confirmThat(`Erase ${box.value}?`, cost, "Erase", "Cancel"))) return;
    emptyIfDone(await order(`ERASE ${box.value}`), box);
  }

  const ways = el("div", "ways", submitButton("Reset password", ""), button("Erase player", erase));
  const entry = form("stack", reset, field("Player", box), ways);
  return panel("Accounts", "For a forgotten password, or someone who asks to be deleted.", entry);
}

/** @param {Order} order */
function stopping(order) {
  async function stop() {
    const cost = "Everyone is disconnected, and this page cannot start it again.";
    if (!(await confirmThat("Shut down the server?", cost, "Shut down", "Cancel"))) return;
    await order("SHUTDOWN");
  }

  const way = el("div", "row", button("Shut down the server", stop));
  return panel("Shut down", "Games are saved, and go on when the server is back.", way);
}
