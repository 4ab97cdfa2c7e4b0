// A form that sends one command, and says why if it is refused.

/** @import {Child} from "../dom.js" */
/** @import {Reply} from "../types.js" */
import { el, form, setText } from "../dom.js";
import { refusal } from "../wording.js";

/**
 * @param {() => Promise<Reply | null> | string} send
 *   A string is a reason not to send, and null means that the player thought better of it.
 * @param {(reply: Reply) => unknown} done
 * @param {Child[]} children
 */
export function requestForm(send, done, ...children) {
  const problem = el("p", { class: "bad", role: "alert" });
  const root = form("stack", submit, ...children, problem);

  async function submit() {
    // No double submit: each try counts against the password limit.
    if (root.hasAttribute("aria-busy")) return;
    root.setAttribute("aria-busy", "true");
    setText(problem, "");
    const reply = await send();
    root.removeAttribute("aria-busy");
    if (typeof reply === "string") setText(problem, reply);
    else if (reply?.ok) done(reply);
    else if (reply) setText(problem, refusal(reply));
  }

  return root;
}
