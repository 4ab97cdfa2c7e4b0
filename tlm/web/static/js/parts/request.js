// A form that sends one command, and says why if it is refused.

/** @import {Child} from "../dom.js" */
/** @import {Reply} from "../types.js" */
import { el, form, setText } from "../dom.js";
import { refusal } from "../wording.js";

/**
 * @param {() => Promise<Reply> | string} send A string is a reason not to send.
 * @param {(reply: Reply) => unknown} done
 * @param {Child[]} children
 */
export function requestForm(send, done, ...children) {
  const problem = el("p", { class: "bad", role: "alert" });
  const root = form("stack", submit, ...children, problem);

  async function submit() {
    if (root.ariaBusy) return; // Checking a password takes a while, and each try counts.
    root.ariaBusy = "true";
    setText(problem, "");
    const reply = await send();
    root.ariaBusy = null;
    if (typeof reply === "string") setText(problem, reply);
    else if (reply.ok) done(reply);
    else setText(problem, refusal(reply));
  }

  return root;
}
