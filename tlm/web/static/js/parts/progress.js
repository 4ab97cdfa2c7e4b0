// How far a tournament has got, and how the player is doing, in words.

/** @import {Summary, View} from "../types.js" */
import { listOf, nameOf, plural } from "../wording.js";

/** @param {View} view @param {Summary} tournament */
export function headline(view, { phase, round, rounds }) {
  if (phase === "playing") return `Round ${round} of ${rounds}`;
  if (phase === "break") return `Round ${round + 1} of ${rounds} is next`;
  if (phase === "lobby") {
    const count = view.players.length;
    if (count === 0) return "Nobody has entered yet";
    return `${plural(count, "player")} ${count === 1 ? "has" : "have"} entered`;
  }
  const names = view.winners.map((seat) => (seat === view.you ? "You" : nameOf(view, seat)));
  if (names.length === 0) return "The tournament is over";
  if (names.length > 3) return `${names.length} players share the win`;
  if (names.length > 1) return `${listOf(names)} share the win`;
  return view.winners[0] === view.you ? "You win the tournament!" : `${names[0]} wins`;
}

/** What the tournament is waiting for. @param {View} view @param {Summary} tournament */
export function awaited(view, { phase, round, rounds, paused, organising, tables = [] }) {
  if (phase === "over") {
    return round ? `It ended after ${plural(round, "round")}.` : "No round was played.";
  }
  if (phase === "lobby") {
    if (!organising) return "Waiting for the organiser to start.";
    return view.players.length ? "Start when everyone is here." : "It needs a player to start.";
  }
  if (phase === "playing") {
    const running = tables.filter(({ over }) => !over).length;
    const count = `${plural(running, "table")} ${running === 1 ? "is" : "are"} still playing.`;
    const hold = paused && round < rounds ? " The next round is paused." : "";
    return (running ? count : "The round is being scored.") + hold;
  }
  if (paused) return organising ? "Paused, until you go on." : "The organiser has paused it.";
  const anyone = view.players.some(({ connected, left }) => connected && !left);
  if (!anyone) return "It waits until a player is connected.";
  return view.seconds_left ? "It begins after the break." : "It is about to begin.";
}

/** Empty for someone who is not playing. @param {View} view @param {Summary} tournament */
export function ownResult(view, { phase, round, rounds, tables = [], result }) {
  const you = view.players[view.you ?? -1];
  if (!you) return "";
  if (round === 0) return phase === "over" ? "" : "You are in. This page takes you to your table.";
  const seat = tables.flatMap(({ players }) => players).find(({ name }) => name === you.name);
  const lines = [];
  if (!seat) {
    const hasMore = phase !== "over" && round < rounds;
    lines.push(hasMore ? `You play from round ${round + 1}.` : `Round ${round} began without you.`);
  } else if (result) {
    lines.push(result);
  } else if (seat.score !== null) {
    lines.push(`Your score at the table was ${seat.score}. Points come when the round ends.`);
  }
  if (you.place !== null) {
    const rank = `${you.place} of ${view.players.length}, with ${plural(you.score, "point")}`;
    lines.push(`You ${phase === "over" ? "finished" : "are"} in place ${rank}.`);
  }
  return lines.join(" ");
}
