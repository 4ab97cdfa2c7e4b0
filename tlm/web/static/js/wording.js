// The page's own words. The server's text is for people who type commands, and is never parsed.

/** @import {Part, Push, Reply, View} from "./types.js" */

const PREFIX = "Error: "; // The protocol puts this before every refusal.
const NAMED_AT_MOST = 5;
const FAULT = "The server did not understand this page. Reload it.";

/**
 * A code that is not here is shown in the server's words, which then carry the detail: which
 * option is wrong, who is banned, or what a game of someone else's making will not allow.
 * @type {Record<string, string | undefined>}
 */
const REFUSALS = {
  address_full: "Too many connections are open from your network. Close another tab.",
  already_in_room: "You are in another room. Leave it first.",
  already_listed: "You have seen the answers for those letters. Choose others.",
  already_seated: "You already have a seat.",
  already_started: "That game has already started.",
  bad_admin_token: "That is not the operator's token. Check it.",
  bad_card: "That is not a card.",
  bad_character: "That has a character that cannot be sent. Type it again.",
  bad_encoding: "That has a character that cannot be sent. Type it again.",
  bad_login: "That name and password do not match.",
  bad_name: "A name is 2 to 20 letters, digits, _ or -. Some words are reserved or blocked.",
  bad_pass: "Those cards cannot be passed. Choose again.",
  bad_password: "That is not the password. Capitals matter.",
  bad_substring: "Choose exactly three letters.",
  bad_token: "You have been signed out. Reload the page.",
  bad_word: "One word at a time, in letters only.",
  busy: "The server is busy. Try again in a moment.",
  card_not_held: "That card is no longer in your hand.",
  chat_flood: "You are chatting too fast, so that was not sent. Wait a moment.",
  chat_off: "Chat is off here, so messages are not sent and a name can change only once.",
  daily_secret: "These are today’s letters, so their words are secret until the day is over.",
  empty_line: FAULT,
  game_over: "The game is over.",
  illegal_card: "You cannot play that card now.",
  in_race: "That has to wait until the game or round is over.",
  internal: "The server failed at that. Tell whoever runs it.",
  kicked: "The host removed you from that room.",
  line_too_long: "That is too long. Shorten it.",
  list_full: "That list is full. Take someone off it first.",
  login_first: "Log in with your present password first.",
  name_registered: "A registered name cannot be changed. Log out to be someone new.",
  name_taken: "That name is taken, or looks too much like one that is. Try another.",
  no_admin: "This server has no operator.",
  no_name: "Choose a name first, or log in.",
  no_pass: "You have nothing to pass now.",
  no_puzzle: "This server’s dictionary has too few words for that. Choose other letters.",
  no_substring: "Choose three letters first.",
  no_such_game: "No finished game is here. The link may be wrong, or the game too old.",
  no_such_player: "Nobody has that name. Check its spelling.",
  no_such_room: "No room has that code. It may have closed.",
  not_a_bot: "Only a bot’s account can do that.",
  not_alone: "Advice is only for a game with no other person in it.",
  not_host: "Only the host can do that.",
  not_in_room: "You are no longer in that room.",
  not_listed: "That is no longer on the list.",
  not_operator: "Only the operator can do that.",
  not_over: "That game is not over.",
  not_registered: "Register first.",
  not_started: "The game has not started yet.",
  not_your_turn: "Wait for your turn.",
  outcome_unknown: "The server was interrupted. Check whether that happened before you repeat it.",
  over_quota: "Your network has used up its storage quota for now. Try again in a little while.",
  password_required: "This server has a password. Reload the page to give it.",
  room_full: "That room is full.",
  room_unavailable: "The room is out of reach. Try again in a moment.",
  round_over: "That round is over, so the word was not played.",
  server_full: "The server is full.",
  store_unavailable: "The server cannot save just now. Try again in a moment.",
  too_few_players: "This game needs another player. Add a bot, or invite a friend.",
  too_many_calls: "There have been too many requests from your network. Wait a little.",
  too_many_changes: "There has been too much coming and going in that room. Wait a little.",
  too_many_guesses: "There have been too many wrong tries from your network. Wait a little.",
  too_many_moves: "You have made as many moves as one game allows.",
  too_many_rooms: "The server has no space for another room. Join one, or try again later.",
  unknown_command: FAULT,
  unknown_game: "This server does not have that game.",
  unknown_topic: FAULT,
  watching: "You are watching, so you cannot do that.",
  weak_password: "A password has 8 characters or more, and is no longer than a short sentence.",
  wrong_game: "This game does not have that.",
};

const ROOM_NEWS = new Set([
  ...["seated", "left", "dropped", "returned", "covered", "renamed"],
  ...["host_changed", "kicked", "chat_set"],
]);

/** @param {Pick<Reply, "error" | "text">} reply */
export function refusal({ error = "", text }) {
  return REFUSALS[error] ?? (text.startsWith(PREFIX) ? text.slice(PREFIX.length) : text);
}

/** The things of these kinds that a push tells of. @param {Push} push @param {string[]} events */
export function partsOf(push, ...events) {
  return (push.parts ?? []).filter(({ event }) => events.includes(event));
}

/** Whether it is about the people in a room, and not about their game. @param {Part} part */
export function isRoomNews(part) {
  return ROOM_NEWS.has(part.event);
}

/** @param {number} count @param {string} noun */
export function plural(count, noun) {
  return `${count} ${noun}${Math.abs(count) === 1 ? "" : "s"}`;
}

/** @param {View} view @param {number | null} seat */
export function nameOf(view, seat) {
  return view.players[seat ?? -1]?.name ?? "Somebody";
}

/** @param {number} seconds Since 1970. @param {boolean} [withTime] */
export function dateOf(seconds, withTime = false) {
  const timeStyle = withTime ? "short" : undefined;
  return new Date(seconds * 1000).toLocaleString(undefined, { dateStyle: "medium", timeStyle });
}

/** @param {string[]} items */
export function listOf(items) {
  return new Intl.ListFormat("en-GB").format(items);
}

/** A list of names that stays short. @param {string[]} names */
export function someOf(names) {
  if (names.length <= NAMED_AT_MOST) return listOf(names);
  const named = names.slice(0, NAMED_AT_MOST - 1);
  return listOf([...named, `${names.length - named.length} others`]);
}
