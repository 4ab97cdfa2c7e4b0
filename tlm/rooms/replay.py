"""A finished game, told again from its log."""

from collections.abc import Awaitable, Callable
from functools import partial

from tlm.games.game import Game
from tlm.games.match.rules import SoloMatch
from tlm.games.match.wording import solo_recount
from tlm.games.rules import Ended, Event
from tlm.messages import Fields, Refusal, Reply
from tlm.rooms import codec, solo
from tlm.rooms.context import RoomContext
from tlm.rooms.events import ROOM_EVENTS, Kicked, Left, Seated
from tlm.rooms.state import RoomState
from tlm.store import games
from tlm.store.history import PastGame

PAGE_EVENTS = 500
EVENTS_AT_ONCE = 100  # Then other connections get a turn.


class RoomStory:
    def __init__(self, venue: RoomContext, game: Game, past: PastGame) -> None:
        self._context = venue.context(0)
        self._game = game
        self._past = past
        self._decoder = codec.Decoder([*ROOM_EVENTS, *game.rules.events])
        self._table: RoomState | None = None
        self._was_playing = False

    def advance(self, row: games.EventRow) -> Event:
        event = self._decoder.decode(row)
        self._table = self._table or RoomState("", self._game, self._past.id, event)
        self._was_playing = self._table.phase == "playing"
        self._table.apply(event, row.clock)
        return event

    def step(self, event: Event) -> Fields | None:
        assert self._table is not None
        if not (self._was_playing and (text := self._recount(event))):
            return None
        rules = self._table.rules
        return {
            "text": text,
            "seat": getattr(event, "seat", None),
            "scores": rules.scores.copy(),
            **rules.laid_open(self._context),
        }

    def _recount(self, event: Event) -> str | None:
        assert self._table is not None
        names = self._past.names
        match event:
            case Seated():
                return f"{names[self._table.seat_once_held(event.player) or 0]} joined."
            case Left():
                return f"{names[event.seat]} left."
            case Kicked(seat=int(seat)):
                return f"The host removed {names[seat]}."
            case Ended():
                scores = (f"{name} {n}" for name, n in zip(names, event.scores, strict=True))
                winners = " and ".join(names[seat] for seat in event.winners)
                verdict = "" if self._game.shared else f" Won by {winners}."
                return f"Game over.{verdict} Scores: {', '.join(scores)}."
        return self._game.wording.recount(event, names)


class SoloStory:
    def __init__(self, past: PastGame) -> None:
        self._name = past.names[0]
        self._match = SoloMatch()

    def advance(self, row: games.EventRow) -> Event:
        event = solo.DECODER.decode(row)
        self._match.apply(event)
        return event

    def step(self, event: Event) -> Fields | None:
        return {"text": solo_recount(event, self._name), "seat": 0, "scores": [self._match.score]}


async def replay(
    venue: RoomContext,
    game: Game,
    past: PastGame,
    page: int,
    wait_turn: Callable[[], Awaitable[None]],
) -> Reply:
    story = RoomStory(venue, game, past) if past.room else SoloStory(past)
    first, steps = (page - 1) * PAGE_EVENTS, []
    seq = read = 0
    while rows := await venue.database.run(
        partial(games.events_after, game_id=past.id, seq=seq, limit=EVENTS_AT_ONCE)
    ):
        if read == first + PAGE_EVENTS:
            break
        await wait_turn()
        for row in rows:
            event = story.advance(row)
            if read >= first and (step := story.step(event)):
                steps.append({"at": round(max(0, row.at - past.started_at), 3), **step})
        seq, read = rows[-1].seq, read + len(rows)
    if read <= first:
        raise Refusal("bad_arguments", f"That replay has no page {page}. Leave the number out.")
    lines = [f"{game.title}: {', '.join(past.names)}."]
    lines += [f"{int(s['at']) // 60:>3}:{int(s['at']) % 60:02} {s['text']}" for s in steps]
    lines.append(f"More: REPLAY {past.id} {page + 1}" if rows else "End of the replay.")
    fields = {"id": past.id, "game": game.key, "players": past.names, "page": page}
    return Reply("\n".join(lines), fields | {"more": bool(rows), "steps": steps})
