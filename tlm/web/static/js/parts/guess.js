// The box that words are typed in, and the verdict on the last one.

/** @import {Reply} from "../types.js" */
import { el, form, letterBox, submitButton } from "../dom.js";
import { refusal, wordNews } from "../wording.js";

/** @param {(line: string) => Promise<Reply>} send */
export function guessBox(send) {
  const input = letterBox({ "aria-label": "Your word", maxlength: "60", enterkeyhint: "send" });
  input.placeholder = "Type a word";
  const enter = submitButton("Enter");
  // The focus stays where it is, and so does a phone's keyboard.
  enter.addEventListener("mousedown", (event) => event.preventDefault());
  const verdict = el("p", { class: "verdict", role: "status" });
  const root = el("div", "guess", form("joined", submit, input, enter), verdict);

  async function submit() {
    const word = input.value.trim();
    if (!word) return;
    input.value = ""; // At once, because a quick player is already typing the next.
    const reply = await send(`SUBMIT ${word}`);
    if (!reply.ok) {
      // It was not played, so it is still theirs to play, unless its round has gone.
      if (reply.error !== "round_over") input.value ||= word;
      return say(refusal(reply), "bad");
    }
    say(wordNews(reply.text), reply.pangram ? "good great" : reply.valid ? "good" : "bad");
  }

  /** @param {string} text @param {string} [kind] */
  function say(text, kind = "soft") {
    verdict.replaceChildren(el("span", kind, text));
  }

  // A letter typed with the focus on a button, or on nothing, is meant for here.
  const listening = new AbortController();
  /** @param {KeyboardEvent} event */
  function claim(event) {
    if (!root.isConnected) return listening.abort();
    const taken = event.target instanceof Element && event.target.closest("input, dialog");
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (!taken && !chord && /^([a-z]|Backspace)$/i.test(event.key)) input.focus();
  }
  addEventListener("keydown", claim, { signal: listening.signal });

  return { root, input, say, submit };
}
