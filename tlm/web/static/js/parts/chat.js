// A room's chat, with its comings and goings.

/** @import {Session} from "../session.js" */
/** @import {Push, View} from "../types.js" */
import { el, form, submitButton } from "../dom.js";
import { refusal, sentences } from "../wording.js";
import { toast } from "./notices.js";

const KEPT = 200;
const ROOM_NEWS = new Set(["seated", "left", "dropped", "returned", "renamed", "host_changed"]);
const MODERATION = new Set(["kicked", "chat_set"]);
// Such a push may also say what to type next, and whose turn it is.
const COMING_OR_GOING = /^\S+ (joined|left|lost|is back|is now|are now)\b/;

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
  /** @type {Set<string>} Only a host is told of spectators: others know them by their words. */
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
      add(el("p", "bad", refusal(reply)));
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

  /** Returns whether the push was one for the chat. @param {Push} push */
  function hear(push) {
    if (push.event === "chat") {
      speakers.add(push.name ?? "");
      const seated = session.view?.players.some(({ name, left }) => name === push.name && !left);
      add(spoken(`${push.name}${seated ? "" : " (watching)"}`, push.message ?? ""));
      const below = log.getBoundingClientRect().bottom > innerHeight;
      if (below) toast(`${push.name}: ${push.message}`, true);
    } else if (MODERATION.has(push.event)) {
      add(el("p", "soft", sentences(push.text.split("\n")[0]).join(" ")));
    } else if (ROOM_NEWS.has(push.event)) {
      const news = push.text.split("\n").filter((line) => COMING_OR_GOING.test(line));
      if (news.length) add(el("p", "soft", news.join(" ")));
    } else {
      return false;
    }
    return true;
  }

  return { root, update, hear, speakers };
}
