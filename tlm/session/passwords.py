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


class Passwords:
    """Hashes and checks passwords in a thread, with a bounded queue."""

    def __init__(self, in_thread: Writer, argon2: PasswordHasher = ARGON2) -> None:
        self._in_thread = in_thread
        self._argon2 = argon2
        self._waiting = 0

    async def hash(self, password: str) -> str:
        return await self._run(lambda: self._argon2.hash(_normalize(password)))

    async def verify(self, stored: str, password: str, suspect: bool) -> bool:
        """Check a password.

        `suspect` is true for an address with a recent wrong password. Such addresses may fill only
        half of the queue, so they cannot lock others out.
        """
        try:
            return await self._run(
                lambda: self._argon2.verify(stored, _normalize(password)),
                MAX_WAITING // 2 if suspect else MAX_WAITING,
            )
        except VerificationError:
            return False

    async def _run(self, work: Callable[[], T], max_waiting: int = MAX_WAITING) -> T:
        if self._waiting >= max_waiting:
            raise Refusal("busy", "Many passwords are waiting to be checked. Try again shortly.")
        self._waiting += 1
        try:
            result: T = await self._in_thread(work)
        finally:
            self._waiting -= 1
        return result


def _normalize(password: str) -> str:
    """Normalize Unicode, because keyboards encode an accented letter in different ways."""
    return unicodedata.normalize("NFKC", password)
