// What the server sends (see docs/protocol.md), and what a screen is. Types only.

/**
 * @typedef {"tlm" | "chain" | "bee" | "hearts"} GameKey
 * @typedef {"lobby" | "playing" | "over"} Phase
 *
 * @typedef {object} Player
 * @property {string | null} name
 * @property {number} score
 * @property {boolean} bot
 * @property {boolean} connected
 * @property {boolean} left
 * @property {number | null} place
 * @property {boolean} [covered] The game does not wait for this person.
 * @property {number[]} [tie_break] In standings, for someone whose points are equal to another's.
 *
 * @typedef {object} Options
 * @property {boolean} [private]
 * @property {number} [seconds]
 * @property {number} [rounds]
 * @property {number | null} [target]
 * @property {number | null} [level]
 * @property {string} [rules]
 * @property {boolean} [hosted]
 * @property {boolean} [spectate]
 * @property {string | null} [date]
 * @property {boolean} [even]
 *
 * @typedef {{
 *   table: number, room: string | null, over: boolean,
 *   players: {name: string | null, score: number | null, points: number | null}[],
 * }} Table
 * @typedef {{
 *   room: string, phase: Phase | "break", round: number, rounds: number, paused: boolean,
 *   organising: boolean, tables?: Table[], result?: string,
 * }} Summary Of a tournament.
 *
 * @typedef {object} View
 * @property {GameKey} game
 * @property {string | null} room
 * @property {number} seq
 * @property {Phase} phase
 * @property {Player[]} players
 * @property {number | null} you
 * @property {number | null} host
 * @property {number | null} turn
 * @property {number | null} seconds_left
 * @property {boolean} paused
 * @property {number[]} winners
 * @property {Options} options
 * @property {boolean} [chat] In a room.
 * @property {boolean} [rated] Whether it counts for the registered players in it.
 * @property {boolean} [hosting]
 * @property {boolean} [rematch]
 * @property {"now" | "next" | null} [sit]
 * @property {string[]} [queued]
 * @property {string[]} [watchers] Only the host is told.
 * @property {boolean} [rematch]
 * @property {string | null} [host_away] The host for whom someone stands in.
 * @property {number} [free_seats]
 * @property {number[]} [rated_seats]
 * @property {{move: string, text: string}[]} [played_for_you]
 * @property {Summary} [tournament] For someone who is in one, at a table or not.
 * @property {{tournament: string, round: number, number: number, sealed: boolean}} [table]
 *
 * @typedef {View & {
 *   substring: string | null, listed: boolean, found: string[], round?: number, missed?: string[],
 * }} MatchView
 * @typedef {View & {last_word: string | null, letter: string | null, chain: string[]}} ChainView
 * @typedef {View & {
 *   letters: string[], center: string, found: string[], found_count: number, score: number,
 *   max_score: number, rank: string, ranks: Record<string, number>, answers: string[],
 *   veiled: boolean, daily_secret: boolean,
 * }} BeeView
 *
 * @typedef {{seat: number, card: string}} Play
 * @typedef {{leader: number, cards: string[], winner: number, points: number, note: string}} Trick
 * @typedef {View & {
 *   level: number | null, hand: string[], legal: string[], to_pass: number,
 *   pass_to: number | null, passed: string[], received: string[], passing: number[],
 *   trick: Play[], tricks: Trick[], points: number[],
 *   deals: {level: number | null, points: number[]}[], briefing: string, why_not: string,
 * }} HeartsView
 * @typedef {{
 *   deal: number, trick: number, cards: string[], better: string[] | null, cost: number,
 *   seq: number,
 * }} Verdict
 *
 * @typedef {{
 *   room: string, game: GameKey, phase: Phase, players: number, seats: number,
 *   tournament?: boolean,
 * }} Listing
 *
 * @typedef {{
 *   name: string, label: string, kind: "flag" | "integer" | "number" | "choice" | "date" | "text",
 *   default: string | number | boolean | null, usage: string, lowest: number | null,
 *   highest: number | null, choices: string[] | null,
 * }} OptionInfo
 * @typedef {{
 *   name: string, arguments: string, summary: string, example: string, asks: boolean,
 *   host_only: boolean,
 * }} VerbInfo
 * @typedef {{
 *   key: GameKey, title: string, min_seats: number, max_seats: number, bots: string[],
 *   fills_with_bots: boolean, shared: boolean, late_join: boolean, rated: boolean,
 *   bare_guesses: boolean, rules: string, verbs: VerbInfo[], options: OptionInfo[],
 * }} GameInfo
 * @typedef {{chat: boolean, url: string | null, timezone?: string, games: GameInfo[]}} About
 *
 * @typedef {{rank: number, name: string, value: number, games: number | null}} Ranking
 * @typedef {{
 *   game: GameKey, played: number, won: number, best: number | null, rating: number | null,
 * }} Tally
 * @typedef {{
 *   id: string, game: GameKey, room: string | null, ended_at: number, score: number,
 *   place: number | null, players: number, rating_change: number | null,
 * }} Result
 * @typedef {{
 *   at: number, text: string, seat: number | null, scores: number[], hands?: string[][],
 *   trick?: Play[], points?: number[], word?: string, seq?: number,
 * }} Step
 * @typedef {{id: string, game: GameKey, players: string[], steps: Step[]}} Replay
 *
 * @typedef {{word: string, part: string, meaning: string}} Sense
 * @typedef {{
 *   date: string, rank: string, step: number, score: number, max_score: number, words: number,
 *   on_time: boolean,
 * }} Day
 * @typedef {{month: string, today: string, days: Day[], streak: number, best_streak: number}} Month
 * @typedef {{
 *   date: string, letters: string[], center: string, answers: string[], found: string[],
 * }} Answers
 *
 * @typedef {object} Reply Only `ok` and `text` are always there.
 * @property {boolean} ok
 * @property {string} text
 * @property {string} [error]
 * @property {View} [view]
 * @property {string} [name]
 * @property {string} [token]
 * @property {string} [message]
 * @property {boolean} [valid]
 * @property {boolean} [pangram]
 * @property {string} [word]
 * @property {string} [reason]
 * @property {number} [points]
 * @property {string} [rank]
 * @property {number} [score]
 * @property {string[]} [words]
 * @property {string[]} [common]
 * @property {string[]} [lines]
 * @property {string[]} [cards]
 * @property {Verdict[]} [moves]
 * @property {string} [by]
 * @property {Sense[]} [senses]
 * @property {number} [streak]
 * @property {number} [best_streak]
 * @property {Listing[]} [rooms]
 * @property {"now" | "next" | null} [sit]
 * @property {string} [substring]
 * @property {number} [left]
 * @property {number} [pangrams]
 * @property {Record<string, Record<string, number>>} [grid]
 * @property {Record<string, number>} [starts]
 * @property {boolean} [registered]
 * @property {"rating" | "score"} [measure]
 * @property {string | null} [date]
 * @property {Ranking[]} [top]
 * @property {number} [since]
 * @property {Tally[]} [games]
 * @property {Result[]} [history]
 * @property {boolean} [more]
 * @property {string} [id]
 * @property {string[]} [ignored]
 * @property {string} [filename]
 * @property {string} [csv]
 * @property {string[]} [bans]
 * @property {string} [password]
 * @property {boolean} [chat]
 * @property {boolean} [bot]
 * @property {{name: string, game: GameKey}[]} [bots] In the reply to BOTS.
 * @property {{name: string, bot: boolean, left: boolean}[]} [standings]
 * @property {Table[]} [tables]
 * @property {string} [tie_break]
 *
 * @typedef {{event: string, seat: number | null, text: string}} Part
 *
 * @typedef {{op: "add" | "remove" | "replace", path: string, value?: unknown}} Operation
 * @typedef {object} Push
 * @property {Operation[]} [patch] The connection makes `view` from it.
 * @property {string} event
 * @property {Part[]} [parts]
 * @property {string} text
 * @property {View} [view]
 * @property {string} [name]
 * @property {string} [message]
 * @property {string} [reason]
 */

/**
 * Built once and then updated in place, so that focus and typing survive.
 * @template [V=View]
 * @typedef {object} Screen
 * @property {HTMLElement} root
 * @property {(view: V) => void} update
 * @property {() => void} focus
 * @property {(push: Push) => void} [hear] Called after `update`.
 * @property {HTMLElement} [scores] Shown in place of the usual scoreboard.
 */

export {};
