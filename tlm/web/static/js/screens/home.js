// The first page: the games, the open rooms and a box for a code.

/** @import {Router} from "../router.js" */
/** @import {Session} from "../session.js" */
/** @import {GameInfo, Listing, Screen, View} from "../types.js" */
import { button, el, form, keyed, letterBox, setText, submitButton } from "../dom.js";
import { gameTitle, offerOf } from "../games.js";
import { drawCard } from "../parts/cards.js";
import { readMonth, showAnswers, streakOf, whenDayTurns } from "../parts/daily.js";
import { honeycomb } from "../parts/honeycomb.js";
import { link, tiles } from "../parts/letters.js";
import { toast } from "../parts/notices.js";
import { showPlanning } from "../parts/planning.js";
import { keptSeat } from "../parts/seat.js";
import { showSetup } from "../parts/setup.js";

const REFRESH_MS = 4000;
const PHASES = { lobby: "waiting", playing: "playing", over: "finished" };

/** @type {Record<string, () => HTMLElement[]>} */
const PICTURES = {
  tlm: () =>
    ["plATE", "wATEr", "lATEst"].map((word) => {
      const letters = [...word].map((c) => el("span", c < "a" ? "tile" : "tile plain", c));
      return el("div", "tiles", ...letters);
    }),
  chain: () => ["word", "dazzle", "echo"].map((word) => el("span", "link", ...link(word))),
  bee: () => {
    const comb = honeycomb(null);
    // Read in rows, it is a pangram.
    comb.update([..."woignrd"], "d");
    return [comb.root];
  },
  hearts: () => ["10H", "QS", "AH"].map((card) => drawCard(card)),
};

/** @param {Session} session @param {Router} router @returns {Screen} */
export function homeScreen(session, router) {
  const heading = el("h1", { tabindex: "-1" }, "What shall we play?");
  const seat = keptSeat(router);
  const daily = session.game("bee") && dailyStrip(session);
  const root = el(
    "div",
    "home",
    el("div", "welcome", el("div", {}, heading, tagline()), codeBox()),
    seat.root,
    el("div", "games", ...session.about.games.map((game) => gameCard(game, router))),
    daily?.root ?? null,
    tournamentStrip(session, router),
    openRooms(session),
    el(
      "p",
      "row links",
      el("a", { href: "#/player" }, "Your games"),
      el("a", { href: "#/operator" }, "For the operator"),
    ),
  );

  /** @param {View} view */
  function update(view) {
    document.title = "tlm: word games and Hearts";
    seat.update(view);
    daily?.update();
  }

  return { root, update, focus: () => heading.focus() };
}

function tagline() {
  return el("p", "soft", "Start at once, with bots in the empty seats, or send friends a link.");
}

function codeBox() {
  const box = letterBox({ id: "code", placeholder: "KTRWMB", required: "", maxlength: "200" });
  function join() {
    const place = box.value.trim().replace(/^.*#/, ""); // It may be a whole link.
    const code = place.replace(/\/watch$|[^a-z0-9]/gi, "").slice(0, 20).toUpperCase();
    if (code) location.hash = code + (/\/watch$/i.test(place) ? "/watch" : "");
    else toast("A room’s code is letters, such as KTRWMB.");
  }
  const label = el("label", { class: "label", for: "code" }, "Have a room code?");
  return el("div", "code", label, form("joined", join, box, submitButton("Join", "")));
}

/** @param {GameInfo} game @param {Router} router */
function gameCard(game, router) {
  const { key, title } = game;
  const { players, blurb, quick } = offerOf(game);
  const start = () => (key === "tlm" ? (location.hash = "solo") : router.start(quick));
  const canStart = key === "tlm" || quick.length > 0;
  const picture = PICTURES[key]?.() ?? [tiles([...title].slice(0, 3).join(""), title)];
  const play = button("Play", start, "primary");
  play.setAttribute("aria-label", `Play ${title}`);
  const friends = button("With friends", () => showSetup(router, game));
  friends.setAttribute("aria-label", `${title} with friends`);
  const today = () => router.start(["NEW BEE daily"]);
  const daily = key === "bee" && button("Today’s", today, "primary");
  if (daily) daily.setAttribute("aria-label", "Today’s Spelling Bee");
  return el(
    "article",
    { class: "game", "data-game": key },
    el("div", { class: `picture of-${key}`, "aria-hidden": "true" }, ...picture),
    el("div", "pitch", el("h2", {}, title), el("p", "label", players), el("p", "soft", blurb)),
    el("div", "ways", canStart && play, daily, friends),
  );
}

/** @param {Session} session */
function dailyStrip(session) {
  const news = el("span", "soft");
  const root = el(
    "section",
    { class: "daily-strip row", "aria-label": "The daily Spelling Bee" },
    el("p", {}, "The daily Spelling Bee. ", news),
    button("Yesterday’s answers", () => showAnswers(session, "yesterday")),
    el("a", { class: "button", href: "#/daily" }, "Calendar"),
  );
  /** @type {string | null} */
  let viewer = null;

  function update() {
    if (viewer !== session.identity.name && session.isOpen) load();
  }

  async function load() {
    viewer = session.identity.name;
    const month = await readMonth(session, "");
    const today = month.days?.find(({ date }) => date === month.today);
    if (month.ok) setText(news, `${today ? `Today: ${today.rank}. ` : ""}${streakOf(month)}`);
  }

  whenDayTurns(session, root, load);
  return { root, update };
}

/** @param {Session} session @param {Router} router */
function tournamentStrip(session, router) {
  const about = el("span", "soft", "Rounds of any game, with live standings for a projector.");
  return el(
    "section",
    { class: "club-strip row", "aria-label": "Tournaments" },
    el("p", {}, "For a club or a class. ", about),
    button("Tournament", () => showPlanning(router, session.about.games)),
  );
}

/** @param {Session} session */
function openRooms(session) {
  const list = el("ul");
  const none = el("p", "soft", "None just now. Choose “With friends” to open one.");
  const root = el("section", "rooms", el("h2", {}, "Open rooms"), list, none);

  async function refresh() {
    if (session.connection.status !== "idle" && !document.hidden) {
      const { rooms } = await session.send("ROOMS");
      if (rooms) draw(rooms);
    }
    setTimeout(() => root.isConnected && refresh(), REFRESH_MS);
  }

  /** @param {Listing[]} rooms */
  function draw(rooms) {
    const keys = rooms.map((room) => `${room.room} ${room.phase} ${hasSeat(session, room)}`);
    const rows = [...keyed(list, keys, (_, index) => roomRow(session, rooms[index])).values()];
    rooms.forEach(({ room, players, seats, phase }, index) => {
      const about = /** @type {Element} */ (rows[index].querySelector("small"));
      setText(about, `${room} · ${players} of ${seats} · ${PHASES[phase]}`);
    });
    none.hidden = rooms.length > 0;
  }

  refresh();
  return root;
}

/** @param {Session} session @param {Listing} room */
function hasSeat(session, { game, phase, players, seats }) {
  return players < seats && (phase !== "playing" || Boolean(session.game(game)?.late_join));
}

/** @param {Session} session @param {Listing} listing */
function roomRow(session, listing) {
  const { room, game } = listing;
  /** @param {string} verb @param {string} href @param {string} kind */
  const way = (verb, href, kind) =>
    el("a", { class: `button ${kind}`, href, "aria-label": `${verb} ${room}` }, verb);
  const join = way("Join", `#${room}`, "primary");
  join.hidden = !hasSeat(session, listing);
  // In a rematch a bot gives up its seat, and the list does not say which seats are bots'.
  if (join.hidden && listing.phase !== "playing") {
    session.send(`ROOMS ${room}`).then(({ sit }) => (join.hidden = !sit));
  }
  return el(
    "li",
    { "data-game": game },
    el("div", {}, el("b", {}, gameTitle(game)), el("small", "soft")),
    join,
    way("Watch", `#${room}/watch`, ""),
  );
}
