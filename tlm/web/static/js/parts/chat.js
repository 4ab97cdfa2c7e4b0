// A room's chat, with its comings and goings.

/** @import {Session} from "../session.js" */
/** @import {Push, View} from "../types.js" */
import { el, form, submitButton } from "../dom.js";
import { isRoomNews, refusal } from "../wording.js";
import { toast } from "./notices.js";

const KEPT = 200;

/** @param {Session} session */
export function chat(session) {
  const log = el("div", { class: "log", role: "log", "aria-label": "Messages", tabindex: "0" });
  const input = el("input", {
    type: "text",
    "aria-label": "Message",
    maxlength: "400",
    autocomplete: "off",
    enterkeyhint: "send",
  });
  const send = submitButton("Send", "");
  const entry = form("joined", say, input, send);
  const off = el("p", { class: "note", tabindex: "-1" }, "Chat is off here.");
  const root = el("section", "chat panel", el("h2", "label", "Chat"), log, entry, off);
  /** @type {Set<string>} Who has chatted. Only the host is given a list of spectators. */
  const speakers = new Set();

  /** @param {View} view */
  function update(view) {
    const closed = view.chat === false;
    off.hidden = !closed;
    if (closed && entry.contains(document.activeElement)) off.focus();
    input.disabled = send.disabled = closed;
    input.placeholder = closed ? "" : "Say something";
  }

  async function say() {
    const typed = input.value.trim();
    if (!typed) return;
    input.value = "";
    const reply = await session.send(`SAY ${typed}`);
    if (reply.ok) {
      add(spoken(session.identity.name, reply.message ?? typed));
    } else {
      input.value ||= typed;
      // The style sheet hides "Not connected" once that is no longer so.
      add(el("p", reply.error === "offline" ? "bad offline" : "bad", refusal(reply)));
    }
    log.scrollTop = log.scrollHeight;
  }

  /** @param {string} name @param {string} message */
  function spoken(name, message) {
    return el("p", {}, el("b", {}, name), " ", el("bdi", {}, message));
  }

  /** @param {HTMLElement} line */
  function add(line) {
    const following = log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    log.append(line);
    if (log.childElementCount > KEPT) log.firstElementChild?.remove();
    if (following) log.scrollTop = log.scrollHeight;
  }

  /** @param {Push} push @param {boolean} popUp Whether to show chat that is out of sight. */
  function hear(push, popUp) {
    for (const part of push.parts ?? []) if (isRoomNews(part)) add(el("p", "soft", part.text));
    if (push.event !== "chat") return;
    speakers.add(push.name ?? "");
    const seated = session.view?.players.some(({ name, left }) => name === push.name && !left);
    // A tournament's organiser often has no seat, and its view does not say who that is.
    const note = seated || session.view?.tournament?.tables ? "" : " (not playing)";
    add(spoken(`${push.name}${note}`, push.message ?? ""));
    const below = log.getBoundingClientRect().bottom > innerHeight;
    if (below && popUp) toast(`${push.name}: ${push.message}`, true);
  }

  return { root, update, hear, speakers };
}
