// The password screen of a server that has a password.

/** @import {Session} from "../session.js" */
import { el, field, form, passwordBox, setText, submitButton } from "../dom.js";

/** @param {Session} session */
export function gateScreen(session) {
  const box = passwordBox("off");
  const problem = el("p", { class: "bad", role: "alert" });
  const root = form(
    "gate panel stack",
    submit,
    el("h1", {}, "This server has a password"),
    el("p", "soft", "Ask whoever invited you. This tab remembers it until you close it."),
    el("div", "joined level", field("Server password", box), submitButton("Come in")),
    problem,
  );

  function submit() {
    if (root.hasAttribute("aria-busy") || !box.value.trim()) return;
    root.setAttribute("aria-busy", "true");
    setText(problem, "");
    session.unlock(box.value);
  }

  /** @param {string} why What was wrong with the last one, if any. */
  function ask(why) {
    document.title = "Password · tlm";
    root.removeAttribute("aria-busy");
    setText(problem, why);
    box.focus();
    box.select();
  }

  return { root, ask };
}
