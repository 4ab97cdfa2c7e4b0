"""Orders what a client is sent: one reply to each line, before the pushes that the line causes."""

from collections.abc import Awaitable, Callable

from twisted.internet.defer import Deferred, ensureDeferred, succeed  # noqa: TID251
from twisted.logger import Logger
from twisted.python.failure import Failure

from tlm.messages import Push, Refusal, Reply
from tlm.meters import Meters
from tlm.net.connection import Connection
from tlm.session.encoding import PatchEncoder, as_json, as_text, push_as_json, push_as_text

log = Logger()


class Dispatcher:
    """Sends one session's replies and pushes, as text or as JSON."""

    def __init__(self, connection: Connection, meters: Meters | None) -> None:
        self._connection = connection
        self._meters = meters
        self.set_mode(json=False)
        self.close_after_reply = False
        # Pushes held until the next reply, for at most one commit.
        self._held: list[Push] | None = None
        self._after_reply: list[Callable[[], object]] | None = None  # While a command is under way.
        self._timed: tuple[str, float] | None = None  # The command being timed, and when it began.
        self._hurry: Deferred[None] | None = None

    def set_mode(self, json: bool, patch: bool = False) -> None:
        self.json = json
        self._encode_reply: Callable[[Reply | Refusal], bytes] = as_json if json else as_text
        self._encode_push: Callable[[Push], bytes] = push_as_json if json else push_as_text
        if patch:
            encoder = PatchEncoder()
            self._encode_reply, self._encode_push = encoder.reply, encoder.push

    def begin(self, command: str) -> None:
        if self._meters:
            self._timed = command, self._meters.now()

    def wait_for(
        self, reply: Awaitable[Reply], answer: Callable[[Reply | Refusal], None]
    ) -> Deferred[None] | None:
        """Call `answer` with the reply, or the refusal. Returns None if that is done already."""
        self._after_reply = []
        done = ensureDeferred(reply).addBoth(self._finish, answer)  # type: ignore[arg-type]
        return None if self._after_reply is None else done

    def _finish(self, outcome: Reply | Failure, answer: Callable[[Reply | Refusal], None]) -> None:
        waiting, self._after_reply, self._hurry = self._after_reply or [], None, None
        try:
            answer(as_refusal(outcome) if isinstance(outcome, Failure) else outcome)
            for callback in waiting:
                callback()
        except Exception:
            log.failure("Finishing a command failed, so its connection is closed")
            self._connection.close()

    def when_idle(self, callback: Callable[[], object]) -> None:
        """Call back once no command is under way."""
        if self._after_reply is None:
            callback()
        else:
            self._after_reply.append(callback)
            if hurry := self._hurry:
                self._hurry = None
                hurry.callback(None)

    def when_awaited(self) -> Deferred[None]:
        """Fires once something waits for the command under way, so that a slow one can give up."""
        if self._after_reply:
            return succeed(None)
        self._hurry = Deferred()
        return self._hurry

    def reply(self, message: Reply | Refusal) -> None:
        encode = self._encode_reply
        try:
            data = encode(message)
        except Exception as error:
            data = encode(message := as_refusal(error))
        if self._held is not None:  # Held pushes follow the reply in the same packet.
            data += b"".join(map(self._encoded, self._held))
            self._held = None
        self._connection.send_reply(data)
        if meters := self._meters:
            if isinstance(message, Refusal):
                meters.refusals[message.code] += 1
            if self._timed:
                (command, since), self._timed = self._timed, None
                meters.commands[command].add(meters.now() - since)
        if self.close_after_reply:
            self._connection.close()

    def push(self, push: Push) -> None:
        if self._held is not None:
            self._held.append(push)
        elif data := self._encoded(push):
            self._connection.send_push(data)

    def hold_pushes(self) -> None:
        """Keep pushes back until the next reply has gone."""
        self._held = self._held or []

    def _encoded(self, push: Push) -> bytes:
        try:
            return self._encode_push(push)
        except Exception:
            log.failure("A push could not be sent")
            return b""


def as_refusal(problem: Exception | Failure) -> Refusal:
    """The refusal to send for an exception. Anything but a `Refusal` is a bug, and is logged."""
    error = problem.value if isinstance(problem, Failure) else problem
    if isinstance(error, Refusal):
        return error
    log.failure("A command failed", problem if isinstance(problem, Failure) else Failure())
    return Refusal("internal", "The server failed at that. Tell its operator.")
