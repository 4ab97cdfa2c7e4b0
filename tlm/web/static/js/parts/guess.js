// The box that words are typed in, and the verdict on the last one.

/** @import {Reply, View} from "../types.js" */
import { el, form, letterBox, submitButton } from "../dom.js";
import { refusal } from "../wording.js";
import { verdictOn } from "./verdict.js";

/**
 * @param {(line: string) => Promise<Reply>} send
 * @param {() => View | null} [currentView] Lets a verdict name the letters that a word lacks.
 */
export function guessBox(send, currentView = () => null) {
  const input = letterBox({ "aria-label": "Your word", maxlength: "60", enterkeyhint: "send" });
  input.placeholder = "Type a word";
  const enter = submitButton("Enter");
  // The focus stays where it is, and so does a phone's keyboard.
  enter.addEventListener("mousedown", (event) => event.preventDefault());
  const verdict = el("p", { class: "verdict", role: "status" });
  const root = el("div", "guess", form("joined", submit, input, enter), verdict);
  /** The error code of the refusal that is showing, if one is. */
  let refused = "";
  let round = 0;

  async function submit() {
    const word = input.value.trim();
    if (!word) return;
    input.value = ""; // At once, because a quick player is already typing the next.
    const [view, sentIn] = [currentView(), round];
    const reply = await send(`SUBMIT ${word}`);
    if (reply.ok) {
      const kind = reply.pangram ? "good great" : reply.valid ? "good" : "bad";
      return say(verdictOn(reply, view), kind);
    }
    // Put the refused word back in the box, unless its round has ended.
    if (reply.error !== "round_over" && sentIn === round) input.value ||= word;
    say(refusal(reply), "bad");
    refused = reply.error ?? "";
  }

  /** @param {string} text @param {string} [kind] */
  function say(text, kind = "soft") {
    refused = "";
    verdict.replaceChildren(el("span", kind, text));
  }

  /** Take down a refusal that is no longer true. @param {string} error */
  function retract(error) {
    if (refused === error) say("");
  }

  /** Clear a half-typed word, which would cost a point in the next round. */
  function endRound() {
    round++;
    input.value = "";
  }

  // Send typing to this box, even when the focus is on a button or on nothing.
  const listening = new AbortController();
  /** @param {KeyboardEvent} event */
  function claim(event) {
    if (!root.isConnected) return listening.abort();
    const target = event.target instanceof Element ? event.target : document.body;
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (chord || root.closest("[hidden]") || target.closest("input, dialog")) return;
    if (/^([a-z]|Backspace)$/i.test(event.key)) input.focus();
    else if (event.key === "Enter" && !target.closest("a, button, summary")) submit();
  }
  addEventListener("keydown", claim, { signal: listening.signal });

  return { root, input, say, submit, retract, endRound };
}
