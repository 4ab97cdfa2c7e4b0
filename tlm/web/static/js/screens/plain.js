// Any game that has no screen of its own: the server's text, and a control for each verb.

/** @import {Session} from "../session.js" */
/** @import {Push, Screen, VerbInfo, View} from "../types.js" */
import { el, fill, form, letterBox, setText, submitButton } from "../dom.js";
import { clock } from "../parts/clock.js";
import { isRoomNews, nameOf, refusal } from "../wording.js";

const KEPT = 100;

/** @param {Session} session @returns {Screen} */
export function plainScreen(session) {
  const whose = el("h2", "turn");
  const countdown = clock(session);
  const situation = el("p", "verbatim");
  const verbs = (session.game(session.view?.game ?? "")?.verbs ?? []).map(control);
  const answer = el("p", { class: "verbatim", role: "status" });
  const log = el("div", { class: "log", role: "log", "aria-label": "Moves", tabindex: "0" });
  const prompt = el("div", "row", whose, countdown.root);
  const live = el("div", "stack", prompt, situation, ...verbs.map((verb) => verb.root), answer);
  const root = el("div", "plain-game panel stage", live, el("h2", "label", "Moves"), log);
  let describedAt = -1;
  let refused = "";

  /** @param {VerbInfo} verb */
  function control(verb) {
    const label = verb.name[0] + verb.name.slice(1).toLowerCase();
    const box = verb.arguments
      ? letterBox({ "aria-label": `${label}: ${verb.arguments}`, placeholder: verb.arguments })
      : null;
    const send = submitButton(label, verb.asks ? "" : "primary");
    const entry = form("joined", submit, box, send);

    async function submit() {
      const typed = box?.value.trim() ?? "";
      if (box) box.value = "";
      const reply = await session.send(`${verb.name} ${typed}`.trim());
      if (box && !reply.ok) box.value ||= typed;
      refused = reply.error ?? "";
      const text = reply.ok ? reply.text : refusal(reply);
      fill(answer, el("span", reply.ok ? "" : "bad", text));
    }

    const row = el("div", "verb", entry, el("p", "soft", verb.summary));
    return { root: row, verb, first: box ?? send };
  }

  /** Shows STATE's text. Its view has the same `seq`, so this cannot loop. @param {View} view */
  async function describe(view) {
    describedAt = view.seq;
    const reply = await session.send("STATE");
    if (reply.ok) setText(situation, reply.text);
    else describedAt = -1;
  }

  /** @param {View} view */
  function update(view) {
    const playing = view.phase === "playing";
    const mine = playing && view.you !== null && view.turn === view.you;
    live.hidden = !playing;
    root.classList.toggle("mine", mine);
    const other = view.turn === null ? "The game is on" : `${nameOf(view, view.turn)}’s turn`;
    setText(whose, mine ? "Your turn" : other);
    countdown.update(playing, view.options.seconds ?? view.seconds_left ?? undefined);
    for (const { root: row, verb } of verbs) {
      row.hidden = verb.host_only ? !view.hosting : !verb.asks && view.you === null;
    }
    if (mine && refused === "not_your_turn") fill(answer);
    if (playing && view.seq !== describedAt) describe(view);
  }

  /** @param {Push} push */
  function hear(push) {
    for (const part of push.parts ?? []) {
      if (isRoomNews(part) || part.event === "ended" || part.event === "next_step") continue;
      log.append(el("p", "verbatim", part.text));
      if (log.childElementCount > KEPT) log.firstElementChild?.remove();
    }
    log.scrollTop = log.scrollHeight;
  }

  const focus = () => verbs.find((verb) => !verb.root.hidden)?.first.focus();
  return { root, update, hear, focus };
}
