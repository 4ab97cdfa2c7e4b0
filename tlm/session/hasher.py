"""Password hashes, which are slow on purpose, and so are made off the reactor."""

import unicodedata
from collections.abc import Callable
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from tlm.messages import Refusal
from tlm.store.database import Writer

T = TypeVar("T")

MAX_WAITING = 64
# Argon2id at OWASP's minimum, so that a small machine can take a whole class at once.
ARGON2 = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class Hasher:
    def __init__(self, in_thread: Writer, argon2: PasswordHasher = ARGON2) -> None:
        self._in_thread = in_thread
        self._argon2 = argon2
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: self._argon2.hash(_as_on_any_keyboard(password)))

    async def verify(self, stored: str, password: str, suspect: bool) -> bool:
        """Suspects get half of the queue, so that guessers cannot fill it for everyone."""
        try:
            return await self._run(
                lambda: self._argon2.verify(stored, _as_on_any_keyboard(password)),
                MAX_WAITING // 2 if suspect else MAX_WAITING,
            )
        except VerificationError:
            return False

    async def _run(self, work: Callable[[], T], places: int = MAX_WAITING) -> T:
        if self._waiting >= places:
            raise Refusal("busy", "Many passwords are waiting to be checked. Try again shortly.")
        self._waiting += 1
        try:
            result: T = await self._in_thread(work)
        finally:
            self._waiting -= 1
        return result


def _as_on_any_keyboard(password: str) -> str:
    return unicodedata.normalize("NFKC", password)
