"""Spelling Bee over gRPC. Calls run on the reactor, in the same rooms as the line protocol."""

import asyncio
from collections.abc import Callable, Coroutine
from concurrent.futures import Future
from contextvars import ContextVar
from typing import Any, TypeVar

import grpc
from twisted.internet.defer import Deferred

from tlm.addresses import origin_of
from tlm.application import Application
from tlm.games.bee.choosing import read_letters
from tlm.games.bee.events import BeeView
from tlm.games.bee.game import SPELLING_BEE
from tlm.games.guess import read_guess
from tlm.games.rules import Move
from tlm.messages import Refusal
from tlm.net.flowcontrol import FairQueue
from tlm.proto import bee_pb2 as pb
from tlm.rooms.interfaces import JoinRequest, RoomHandle, awaited
from tlm.rooms.state import NOBODY
from tlm.session.access import find_room
from tlm.session.dispatch import as_refusal

T = TypeVar("T")

SERVICE = pb.DESCRIPTOR.services_by_name["BeeService"].full_name
CALLER_HOST: ContextVar[str | None] = ContextVar("CALLER_HOST")  # Set for each call by `server`.

_STATUS = {
    "bad_option": grpc.StatusCode.INVALID_ARGUMENT,
    "store_unavailable": grpc.StatusCode.UNAVAILABLE,
    "room_unavailable": grpc.StatusCode.UNAVAILABLE,
    "outcome_unknown": grpc.StatusCode.UNKNOWN,
    "no_such_room": grpc.StatusCode.NOT_FOUND,
    "password_required": grpc.StatusCode.UNAUTHENTICATED,
    "bad_password": grpc.StatusCode.UNAUTHENTICATED,
    "banned": grpc.StatusCode.PERMISSION_DENIED,
    "kicked": grpc.StatusCode.PERMISSION_DENIED,
    "internal": grpc.StatusCode.INTERNAL,
} | dict.fromkeys(
    (
        *("too_many_rooms", "too_many_moves", "too_many_guesses", "too_many_calls"),
        *("too_many_changes", "over_quota", "room_full"),
    ),
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)


def status_of(refusal: Refusal) -> grpc.StatusCode:
    return _STATUS.get(refusal.code, grpc.StatusCode.FAILED_PRECONDITION)


def _join_request(origin: str | None) -> JoinRequest:
    """Every gRPC caller of a game shares one seat, under a name that no person can take."""
    return JoinRequest(NOBODY, "(gRPC)", None, caller_origin=origin)


class BeeService:
    """The gRPC calls. Each begins in gRPC's thread, and does its work on the reactor."""

    def __init__(self, app: Application) -> None:
        self._reactor: Any = app.context.clock
        self._rooms, self._access = app.rooms, app.access
        self._queue = FairQueue(self._reactor)
        self._queue.start()

    async def StartGame(self, request: pb.StartGameRequest, context: Any) -> pb.StartGameResponse:
        seed = request.pangram_seed.strip()
        return await self._call(context, lambda origin: self._start(seed, origin))

    async def SubmitWord(
        self, request: pb.SubmitWordRequest, context: Any
    ) -> pb.SubmitWordResponse:
        return await self._call(context, lambda origin: self._submit(request, origin))

    async def GetGame(self, request: pb.GetGameRequest, context: Any) -> pb.GetGameResponse:
        return await self._call(context, lambda origin: self._get(request.game_id, origin))

    async def _call(self, context: Any, work: Callable[[str | None], Coroutine[Any, Any, T]]) -> T:
        origin = origin_of(CALLER_HOST.get())
        password = dict(context.invocation_metadata()).get("tlm-password")
        outcome: Future[T] = Future()

        async def run() -> None:
            try:
                if password is None and self._access.needs_password:
                    text = "Send the server's password as tlm-password."
                    raise Refusal("password_required", text)
                await self._access.check_password(password or "", origin)
                outcome.set_result(await work(origin))
            except Exception as error:
                outcome.set_exception(as_refusal(error))

        def start() -> None:
            if outcome.set_running_or_notify_cancel():  # The caller may have given up by now.
                Deferred.fromCoroutine(run())  # noqa: TID251

        # One call starts in each turn of the reactor, so a burst does not hold up other players.
        self._reactor.callFromThread(self._queue.add, start)
        return await asyncio.wrap_future(outcome)

    async def _start(self, seed: str, origin: str | None) -> pb.StartGameResponse:
        options = f"private pangram={read_letters(seed)}" if seed else "private"
        view = (await self._rooms.open(SPELLING_BEE, options, _join_request(origin))).fields["view"]
        return pb.StartGameResponse(game_id=view["room"], **_puzzle(view))

    async def _find(self, game_id: str, origin: str | None) -> tuple[RoomHandle, BeeView]:
        room = await find_room(self._rooms, self._access, game_id.strip(), origin)
        if room.game is not SPELLING_BEE:
            raise Refusal("no_such_room", "That room holds no Spelling Bee.")
        return room, (await awaited(room.glance(NOBODY))).fields["view"]

    async def _get(self, game_id: str, origin: str | None) -> pb.GetGameResponse:
        _, view = await self._find(game_id, origin)
        return pb.GetGameResponse(
            over=view["phase"] == "over",
            max_score=view["max_score"],
            rank=view["rank"],
            found=view["found"],
            **_puzzle(view),
        )

    async def _submit(
        self, request: pb.SubmitWordRequest, origin: str | None
    ) -> pb.SubmitWordResponse:
        word, total = request.word.strip(), 0
        try:
            room, view = await self._find(request.game_id, origin)
            total = 0 if view["rematch"] else view["score"]
            if view["phase"] == "over" or view["rematch"]:  # A game id does not cover a rematch.
                raise Refusal("game_over", "The game is over.")
            word = read_guess(word)  # Refuse a malformed word before taking a seat.
            if view["you"] is None:
                await room.join(_join_request(origin))
            move = (await room.play(NOBODY, Move("SUBMIT", word))).fields
        except Refusal as refusal:
            reasons = {
                "no_such_room": "game not found",
                "game_over": "game over",
                # A Spelling Bee refuses a newcomer only if it is over, or is a tournament's table.
                "already_started": "game over",
                "bad_word": "bad letters" if word else "too short",
            }
            if refusal.code not in reasons:
                raise
            return pb.SubmitWordResponse(reason=reasons[refusal.code], total_score=total)
        return pb.SubmitWordResponse(
            valid=move["valid"],
            reason=move.get("reason"),
            word_score=move["points"],
            pangram=move["pangram"],
            total_score=move["score"],
        )


def _puzzle(view: BeeView) -> dict[str, Any]:
    return {
        "letters": view["letters"],
        "center_letter": view["center"],
        "current_score": view["score"],
    }
