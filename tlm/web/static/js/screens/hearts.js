// Hearts.

/** @import {Session} from "../session.js" */
/** @import {HeartsView, Part, Push, Screen, Trick} from "../types.js" */
import { button, el, fill, setText } from "../dom.js";
import { cardName, cardSymbol, drawCard } from "../parts/cards.js";
import { clock } from "../parts/clock.js";
import { openDialog } from "../parts/dialog.js";
import { dealTitle, felt, playsOf, taken } from "../parts/felt.js";
import { hand } from "../parts/hand.js";
import { announce, retractToast, toast } from "../parts/notices.js";
import { avatar } from "../parts/players.js";
import { dearestMistakes } from "../parts/review.js";
import { listOf, nameOf, partsOf, plural, refusal } from "../wording.js";

/** @param {Session} session @returns {Screen<HeartsView>} */
export function heartsScreen(session) {
  const table = felt();
  const cards = hand(choose);
  const countdown = clock(session);
  const prompt = el("h2", "turn");
  const detail = el("p", "soft");
  const pass = button("Pass", sendPass, "primary");
  const bar = el("div", "prompt", el("div", {}, prompt, detail), countdown.root);
  const briefing = el("p", "briefing");
  const advice = el("p", { class: "advice", role: "status" });
  const advise = button("Advice", askAdvice);
  const lookBack = button("Last trick", () => showLastTrick(view));
  const tools = el("div", "row", advise, lookBack, advice);
  const board = el("div", "hearts-table", table.root, bar, cards.root, pass, briefing, tools);
  const review = el("div");
  const root = el("div", "stack", review, board);
  const goal = el("h2", "label");
  const sheet = el("table");
  const scores = el("section", "panel sheet", goal, sheet);
  /** @type {Set<string>} */
  const chosen = new Set();
  /** @type {HeartsView} */
  let view;
  let announced = "";
  let sentAt = -1;
  let objection = "";
  /** @type {string[]} The cards that were advised for the move that is due. */
  let advised = [];

  /** Say why a move was not made, until the player chooses again. @param {string} text */
  function object(text) {
    objection = text;
    toast(text);
  }

  /** A double click must not play twice. @param {string} line */
  async function move(line) {
    if (sentAt === view.seq) return;
    sentAt = view.seq;
    const reply = await session.send(line);
    if (reply.ok) return;
    sentAt = -1;
    object(refusal(reply));
  }

  /** @param {string} card */
  function choose(card) {
    retractToast(objection);
    if (view.to_pass) {
      if (!chosen.delete(card)) chosen.add(card);
      if (chosen.size > view.to_pass) chosen.delete([...chosen][0]);
      update(view);
    } else if (view.legal.includes(card)) {
      move(`PLAY ${card}`);
    } else if (view.legal.length) {
      object(`You cannot play the ${cardName(card)} now: ${view.why_not}.`);
    }
  }

  function sendPass() {
    if (chosen.size === view.to_pass) move(`PASS ${[...chosen].join(" ")}`);
    else object(`First choose ${plural(view.to_pass, "card")}.`);
  }

  async function askAdvice() {
    const due = announced;
    const reply = await session.send("ADVICE");
    if (due !== announced) return; // They have moved meanwhile.
    if (!reply.cards) return toast(refusal(reply));
    advised = reply.cards;
    const reason = (reply.reason ?? "").replace(/\b([2-9JQKA]|10)[CDHS]\b/g, cardSymbol);
    const how = `${view.to_pass ? "pass" : "play"} the ${listOf(advised.map(cardName))}`;
    setText(advice, `The hard bot would ${how}. ${reason}`);
    update(view);
  }

  /** @param {HeartsView} next */
  function update(next) {
    if (view?.seq !== next.seq && !next.to_pass) retractToast(objection);
    view = next;
    for (const card of chosen) if (!view.to_pass || !view.hand.includes(card)) chosen.delete(card);
    const playing = view.phase === "playing";
    const mine = playing && (view.to_pass > 0 || view.legal.length > 0);
    table.update(view);
    const asking = mine ? `${view.deals.length} ${view.tricks.length} ${view.to_pass}` : "";
    if (asking !== announced) {
      advised = [];
      setText(advice, "");
    }
    cards.update(view, chosen, advised);
    const others = view.players.filter((one, seat) => seat !== view.you && !one.bot && !one.left);
    advise.hidden = view.you === null || others.length > 0 || Boolean(view.table);
    advise.disabled = !mine;
    lookBack.disabled = view.tricks.length === 0;
    tools.hidden = !playing;
    setText(briefing, view.briefing);
    briefing.hidden = !playing || view.tricks.length > 1;
    const { target } = view.options;
    setText(goal, `Scores · lowest wins${target ? ` · to ${target}` : ""}`);
    const room = view.room ?? "";
    review.hidden = playing || view.you === null || Boolean(view.table);
    if (!review.hidden && !review.firstChild) fill(review, dearestMistakes(session, room));
    const [title, more] = prompting(view);
    setText(prompt, title);
    setText(detail, more);
    bar.hidden = !playing;
    cards.root.hidden = !playing || view.you === null;
    board.classList.toggle("mine", mine);
    board.classList.toggle("to-pass", view.to_pass > 0);
    countdown.update(view.turn !== null || view.passing.length > 0, view.options.seconds);
    pass.hidden = !view.to_pass;
    pass.setAttribute("aria-disabled", String(chosen.size !== view.to_pass));
    setText(pass, `Pass ${plural(view.to_pass, "card")}`);
    fill(sheet, ...scoreSheet(view));
    // Announce the prompt after the move that led to it.
    if (asking && asking !== announced) queueMicrotask(() => announce(`${title}. ${more}`));
    announced = asking;
  }

  /** @param {Push} push */
  function hear(push) {
    announce((push.parts ?? []).map((part) => spoken(part, view)).join(" ").trim());
    // The player's own timeout is already shown by the "Played for you" note.
    const notable = partsOf(push, "deal_scored", "timed_out").filter(
      ({ event, seat }) => (event === "timed_out" ? seat !== view.you : view.phase !== "over"),
    );
    const last = view.tricks.at(-1);
    const isNew = partsOf(push, "trick_taken").length > 0;
    const special = isNew && last?.note ? [explained(view, last)] : [];
    const news = [...special, ...notable.map(({ text }) => text)];
    if (news.length) toast(news.join(" "), true);
  }

  return { root, scores, update, hear, focus: cards.focus };
}

/** @param {HeartsView} view @param {Trick} trick */
function explained(view, trick) {
  return `${taken(view, trick)}${trick.note && `: ${trick.note}`}.`;
}

/** @param {HeartsView} view */
function showLastTrick(view) {
  const trick = view.tricks.at(-1);
  if (!trick) return;
  const plays = playsOf(trick).map(({ seat, card }) => {
    const name = el("span", "clipped", seat === view.you ? "You" : nameOf(view, seat));
    return el("li", {}, drawCard(card), name);
  });
  const outcome = el("p", {}, explained(view, trick));
  openDialog("The last trick", el("ol", "last-trick", ...plays), outcome);
}

/** For a screen reader, which would spell out QS. @param {Part} part @param {HeartsView} view */
function spoken({ event, seat, text }, view) {
  const who = seat === view.you ? "You" : nameOf(view, seat);
  const last = view.tricks.at(-1);
  switch (event) {
    case "dealt":
      return `${dealTitle(view.level, view.deals.length)}. ${view.briefing}`;
    case "passed":
      return `${who} passed.`;
    case "played": {
      const plays = [...view.trick, ...(last ? playsOf(last) : [])];
      const card = plays.find((play) => play.seat === seat)?.card;
      return card ? `${who} played the ${cardName(card)}.` : "";
    }
    case "trick_taken":
      return last ? explained(view, last) : "";
    case "timed_out":
    case "deal_scored":
      return text;
    default:
      return "";
  }
}

/** What the table is waiting for: a title, and more. @param {HeartsView} view */
function prompting(view) {
  const gift = view.received.length > 0 && view.tricks.length === 0;
  const got = gift ? `You were passed the ${listOf(view.received.map(cardName))}.` : "";
  if (view.to_pass) {
    return [`Choose ${plural(view.to_pass, "card")}`, `They go to ${nameOf(view, view.pass_to)}.`];
  }
  if (view.passing.length) {
    return ["The pass", `Waiting for ${listOf(view.passing.map((seat) => nameOf(view, seat)))}.`];
  }
  if (view.legal.length) {
    const led = view.trick.length ? `The ${cardName(view.trick[0].card)} was led.` : "You lead.";
    return ["Your turn", `${led} ${got}`.trim()];
  }
  if (view.turn !== null) {
    const { connected, covered } = view.players[view.turn];
    const wait = connected || covered ? got : "Away. A bot plays when the time runs out.";
    return [`${nameOf(view, view.turn)}’s turn`, wait];
  }
  return [view.tricks.length === 13 ? "The deal is over" : "Trick taken", ""];
}

/** A column for each player, and a row for each deal. @param {HeartsView} view */
function scoreSheet(view) {
  /** @param {string} title @param {number[]} points @param {string} [kind] */
  function row(title, points, kind = "") {
    const cells = points.map((number) => el("td", {}, String(number)));
    return el("tr", kind, el("th", { scope: "row" }, title), ...cells);
  }
  const names = view.players.map((_, seat) => {
    const name = el("span", "clipped", seat === view.you ? "You" : nameOf(view, seat));
    return el("th", { scope: "col", title: nameOf(view, seat) }, avatar(view, seat), name);
  });
  const rows = view.deals.map(({ level, points }, index) => row(dealTitle(level, index), points));
  const running = view.phase === "playing" && view.tricks.length < 13;
  if (running) rows.push(row(dealTitle(view.level, rows.length), view.points, "running"));
  const totals = view.players.map(({ score }, seat) => score + (running ? view.points[seat] : 0));
  return [
    el("thead", {}, el("tr", {}, el("td"), ...names)),
    el("tbody", {}, ...rows),
    el("tfoot", {}, row(running ? "So far" : "Total", totals)),
  ];
}
