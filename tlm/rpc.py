"""Spelling Bee over gRPC: each call is handed to the reactor, and to the same rooms as a line's."""

from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar
from urllib.parse import unquote

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection
from twisted.application.service import Service
from twisted.internet import threads
from twisted.internet.defer import Deferred
from twisted.logger import Logger

from tlm.addresses import origin_of
from tlm.application import Application
from tlm.games.bee.choosing import read_letters
from tlm.games.bee.events import BeeView
from tlm.games.bee.game import SPELLING_BEE
from tlm.games.guess import read_guess
from tlm.games.rules import Move
from tlm.messages import Refusal
from tlm.proto import bee_pb2 as pb
from tlm.proto import bee_pb2_grpc
from tlm.rooms.interfaces import JoinRequest, RoomHandle, awaited
from tlm.rooms.state import NOBODY
from tlm.services import STOP_SECONDS
from tlm.session.access import find_room
from tlm.session.dispatch import as_refusal

log = Logger(namespace="tlm")

T = TypeVar("T")

SERVICE = pb.DESCRIPTOR.services_by_name["BeeService"].full_name
THREADS = 32  # Each waits for one call's commit.
MAX_CALLS = 512  # Running or queued; more are refused.
MAX_MESSAGE_BYTES = 1024

# Every gRPC caller of a game shares one seat, under a name that no person can take.
_CALLER = JoinRequest(NOBODY, "(gRPC)", None)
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
    ("too_many_rooms", "too_many_moves", "too_many_guesses", "room_full"),
    grpc.StatusCode.RESOURCE_EXHAUSTED,
)


class BeeService:
    """The gRPC calls. Its methods run in gRPC's threads, and its coroutines on the reactor."""

    def __init__(self, app: Application) -> None:
        self._reactor: Any = app.context.clock
        self._rooms, self._access = app.rooms, app.access

    def StartGame(self, request: pb.StartGameRequest, context: Any) -> pb.StartGameResponse:
        return self._call(context, lambda _: self._start(request.pangram_seed.strip()))

    def SubmitWord(self, request: pb.SubmitWordRequest, context: Any) -> pb.SubmitWordResponse:
        return self._call(context, lambda origin: self._submit(request, origin))

    def GetGame(self, request: pb.GetGameRequest, context: Any) -> pb.GetGameResponse:
        return self._call(context, lambda origin: self._get(request.game_id, origin))

    def _call(self, context: Any, work: Callable[[str | None], Coroutine[Any, Any, T]]) -> T:
        host = unquote(context.peer()).partition(":")[2].rpartition(":")[0].strip("[]")
        password = dict(context.invocation_metadata()).get("tlm-password")
        # Whatever it raises comes back to this thread.
        start: Any = Deferred.fromCoroutine  # noqa: TID251

        async def admit() -> T:
            self._access.check_address(host)
            if password is None and self._access.needs_password:
                raise Refusal("password_required", "Send the server's password as tlm-password.")
            await self._access.check_password(password or "", origin_of(host))
            return await work(origin_of(host))

        try:
            response: T = threads.blockingCallFromThread(self._reactor, start, admit())
        except Exception as error:
            refusal = as_refusal(error)
            context.abort(
                _STATUS.get(refusal.code, grpc.StatusCode.FAILED_PRECONDITION), refusal.text
            )
        return response

    async def _start(self, seed: str) -> pb.StartGameResponse:
        options = f"private pangram={read_letters(seed)}" if seed else "private"
        view = (await self._rooms.open(SPELLING_BEE, options, _CALLER)).fields["view"]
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
            if view["phase"] == "over" or view["rematch"]:  # The id names one game.
                raise Refusal("game_over", "The game is over.")
            word = read_guess(word)  # Before it takes a seat.
            if view["you"] is None:
                await room.join(_CALLER)
            move = (await room.play(NOBODY, Move("SUBMIT", word))).fields
        except Refusal as refusal:
            reasons = {
                "no_such_room": "game not found",
                "game_over": "game over",
                "already_started": "game over",  # The only Spelling Bee that takes no newcomer.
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


class RpcService(Service):
    """The gRPC port. It is opened only at the start, as its threads would not follow a fork."""

    def __init__(self, app: Application, address: str) -> None:
        self._app, self._address = app, address

    def startService(self) -> None:
        options = [
            ("grpc.so_reuseport", 0),  # Or a second server would share the port unnoticed.
            ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
            ("grpc.max_connection_idle_ms", 30 * 60 * 1000),
        ]
        self._server = server = grpc.server(
            ThreadPoolExecutor(THREADS, "grpc"), options=options, maximum_concurrent_rpcs=MAX_CALLS
        )
        bee_pb2_grpc.add_BeeServiceServicer_to_server(BeeService(self._app), server)
        self._health = health.HealthServicer()
        self._health.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
        health_pb2_grpc.add_HealthServicer_to_server(self._health, server)
        names = (SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME)
        reflection.enable_server_reflection(names, server)
        port = server.add_insecure_port(self._address)
        server.start()
        log.info("gRPC on port {port}.", port=port)

    def stopService(self) -> Deferred[Any]:
        """Calls that are under way need the reactor, so the wait for them is in a thread."""
        self._health.enter_graceful_shutdown()
        return threads.deferToThread(self._server.stop(STOP_SECONDS).wait)
