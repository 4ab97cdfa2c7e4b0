// The buttons that run a tournament, on its page and at the table of an organiser who plays.

/** @import {Session} from "../session.js" */
/** @import {View} from "../types.js" */
import { button, el, setText } from "../dom.js";
import { refusal } from "../wording.js";
import { showWaitingBots } from "./bots.js";
import { confirmThat } from "./dialog.js";
import { download } from "./download.js";

/** @param {Session} session @param {(text: string) => void} tell Shows what came of a press. */
export function organiserControls(session, tell) {
  const go = button("", () => order("START"), "primary");
  const pause = button("Pause", () => order("TOURNAMENT PAUSE"));
  const cut = button("Cut the round short", cutShort);
  const end = button("End", endNow);
  const sit = button("Play too", playToo);
  const bot = button("Add a waiting bot", () => showWaitingBots(session, session.view?.game ?? ""));
  const save = button("Download results", async () => tell(await download(session)), "primary");
  const buttons = [go, pause, cut, sit, bot, end, save];
  const root = el("div", { class: "row organiser", role: "group" }, ...buttons);
  root.setAttribute("aria-label", "Organiser");
  end.setAttribute("aria-label", "End the tournament");

  /** @param {string} command */
  async function order(command) {
    const reply = await session.send(command);
    if (!reply.ok) tell(refusal(reply));
    else if (session.view?.table) session.send("STATE"); // A table is not told of a pause.
  }

  async function cutShort() {
    const round = session.view?.tournament?.round;
    const cost = "Tables that are still playing stop now, and are scored as they stand.";
    if (!(await confirmThat(`Cut round ${round} short?`, cost, "Cut it short", "Play on"))) return;
    // The round may have ended meanwhile, and the command would then skip the break or cut another.
    const now = session.view?.tournament;
    if (now?.phase === "playing" && now.round === round) order("TOURNAMENT NEXT");
    else tell(`Round ${round} has already ended.`);
  }

  async function endNow() {
    const running = session.view?.tournament?.phase === "playing";
    const stop = running ? "This round stops now, and is scored as it stands. " : "";
    const cost = `${stop}No more rounds are played. This cannot be undone.`;
    if (await confirmThat("End the tournament?", cost, "End it", "Cancel")) order("TOURNAMENT END");
  }

  function playToo() {
    // Leave any /watch address, from which a player is never moved to their table.
    history.replaceState(null, "", `#${session.view?.tournament?.room}`);
    order("SIT");
  }

  /** @param {View} view */
  function update(view) {
    root.hidden = !view.tournament?.organising;
    if (!view.tournament) return;
    const { phase, round, rounds, paused } = view.tournament;
    const hasMore = phase !== "over" && round < rounds;
    const early = `Start round ${round + 1} now`;
    setText(go, phase === "lobby" ? "Start the tournament" : paused ? "Go on" : early);
    go.hidden = !hasMore || (phase === "playing" && !paused);
    go.disabled = view.players.every(({ left }) => left);
    pause.hidden = !hasMore || phase === "lobby" || paused;
    cut.hidden = phase !== "playing";
    end.hidden = phase === "over";
    sit.hidden = !hasMore || !view.sit;
    bot.hidden = !hasMore || (!view.table && !view.free_seats);
    save.hidden = phase !== "over" || round === 0;
  }

  return { root, update };
}
