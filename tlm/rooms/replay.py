"""A finished game, told again from its log."""

from collections.abc import Awaitable, Callable

from tlm.games.game import Game
from tlm.games.match.race import Race
from tlm.games.match.rules import SoloMatch
from tlm.games.match.wording import solo_recount
from tlm.games.rules import NO_SEAT, Ended, Event, ExportedMove
from tlm.messages import Fields, Refusal, Reply
from tlm.rooms import codec
from tlm.rooms.context import RoomContext
from tlm.rooms.events import Kicked, Left, Opened, Seated
from tlm.rooms.state import RoomState
from tlm.store import gamelog
from tlm.store.history import PastGame

PAGE_EVENTS = 500
EVENTS_AT_ONCE = 100  # Then other connections get a turn.


class RoomReplay:
    """Applies a room's stored events one by one, and describes each."""

    def __init__(self, context: RoomContext, game: Game, past: PastGame) -> None:
        self._context = context.for_rules()
        self._game = game
        self._past = past
        self._decoder = codec.decoder_for(game.rules)
        self._state: RoomState  # Made by the first event.

    def step(self, row: gamelog.EventRow, shown: bool) -> Fields | None:
        event = self._decoder.decode(row)
        if isinstance(event, Opened):
            self._state = RoomState("", self._game, self._past.id, event)
        was_playing = self._state.phase == "playing"
        self._state.apply(event, row.clock)
        if not (shown and was_playing and (text := self._recount(event))):
            return None
        rules, seat = self._state.rules, getattr(event, "seat", None)
        return {
            "text": text,
            "seat": None if seat == NO_SEAT else seat,
            "scores": rules.scores.copy(),
            **_word_of(rules.export_move(event, True, True)),
            **rules.laid_open(self._context),
        }

    def _recount(self, event: Event) -> str | None:
        names = self._past.names
        match event:
            case Seated():
                return f"{names[self._state.seat_once_held(event.player) or 0]} joined."
            case Left():
                return f"{names[event.seat]} left."
            case Kicked(seat=int(seat)):
                return f"The host removed {names[seat]}."
            case Ended():
                scores = (f"{name} {n}" for name, n in zip(names, event.scores, strict=True))
                winners = " and ".join(names[seat] for seat in event.winners)
                verdict = "" if self._game.shared else f" Won by {winners or 'nobody'}."
                return f"Game over.{verdict} Scores: {', '.join(scores) or 'none'}."
        return self._game.wording.recount(event, names)


class SoloReplay:
    """The same for a solo game."""

    def __init__(self, past: PastGame) -> None:
        self._name = past.names[0]
        self._match = SoloMatch()

    def step(self, row: gamelog.EventRow, shown: bool) -> Fields | None:
        self._match.apply(event := codec.SOLO.decode(row))
        if not shown:
            return None
        step = {"text": solo_recount(event, self._name), "seat": 0, "scores": [self._match.score]}
        return step | _word_of(Race.export_move(event, True, True))


def _word_of(move: ExportedMove | None) -> Fields:
    """A move's word, but only if it scored, because a wrong guess can be any text."""
    return {"word": move.text} if move and move.verdict == "valid" else {}


async def replay(
    context: RoomContext,
    game: Game,
    past: PastGame,
    page: int,
    origin: str | None,
    wait_turn: Callable[[], Awaitable[None]],
) -> Reply:
    replayer = RoomReplay(context, game, past) if past.room else SoloReplay(past)
    first, steps = (page - 1) * PAGE_EVENTS, []
    seq = read = 0
    while rows := await context.database.read(origin, gamelog.after, past.id, seq, EVENTS_AT_ONCE):
        if read == first + PAGE_EVENTS:
            break
        await wait_turn()
        for row in rows:
            if step := replayer.step(row, shown=read >= first):
                at = round(max(0, row.at - past.started_at), 3)
                steps.append({"at": at, "seq": row.seq, **step})
        seq, read = rows[-1].seq, read + len(rows)
    if read <= first:
        raise Refusal("bad_arguments", f"That replay has no page {page}. Leave the number out.")
    lines = [f"{game.title}: {', '.join(past.names)}."]
    lines += [f"{int(s['at']) // 60:>3}:{int(s['at']) % 60:02} {s['text']}" for s in steps]
    lines.append(f"More: REPLAY {past.id} {page + 1}" if rows else "End of the replay.")
    fields = {"id": past.id, "game": game.key, "players": past.names, "page": page}
    return Reply("\n".join(lines), fields | {"more": bool(rows), "steps": steps})
