"""Who is at the keyboard, and whether this computer may remember them."""

from collections.abc import Callable
from typing import Protocol

from tlm.client.prompts import Question
from tlm.client.tokens import Player

OTHERS_SHOWN = 8

CONTINUE = Question("Enter to continue, or S for someone else: ", secret=False)
KEEP = Question("Keep me signed in on this computer? [y/N] ", secret=False)

_YES, _NO = ("y", "yes"), ("n", "no")


class SavedPlayers(Protocol):
    """Where players are kept between runs. `TokenFiles` says what each method does."""

    def available(self) -> list[Player]: ...
    def claim(self, player: Player) -> bool: ...
    def save(self, player: Player | None) -> None: ...


class Identity:
    """The current player. It asks before it resumes a saved player or saves an account."""

    def __init__(self, saved: SavedPlayers, display: Callable[[str], None]) -> None:
        self.player = Player()
        self.question: Question | None = None
        self._saved, self._display = saved, display
        self._offered: list[Player] = []
        self._may_keep_account = False

    @property
    def is_kept(self) -> bool:
        return bool(self.player.token) and (self._may_keep_account or not self.player.registered)

    def offer_saved_players(self) -> None:
        self._offered = self._saved.available()
        self.question = CONTINUE if self._offered else None
        if not self._offered:
            return
        latest, *others = self._offered
        self._display(f"Continue as {latest.name or 'the last player here'}, or someone else?")
        if others:
            numbered = enumerate(others[:OTHERS_SHOWN], 2)
            names = ", ".join(
                f"{n} for {player.name or 'an earlier one'}" for n, player in numbered
            )
            self._display(f"Also saved here: type {names}.")

    def answer(self, typed: str) -> bool:
        """Returns whether the line was an answer. If not, it is a command that was typed ahead."""
        answer = typed.strip().casefold()
        if self.question is CONTINUE:
            self._choose(answer)
            return True
        self.question, self._may_keep_account = None, answer in _YES
        self._save()
        if not self._may_keep_account:
            self._display(f"You stay signed in only until you exit. {self.how_to_return()}")
        return answer in ("", *_YES, *_NO)

    def _choose(self, answer: str) -> None:
        choices = {player.name.casefold(): player for player in self._offered}
        choices |= {str(number): player for number, player in enumerate(self._offered, 1)}
        choices |= dict.fromkeys(("", "c", "continue", *_YES), self._offered[0])
        if answer in ("s", "someone else", *_NO):
            self.question = None
        elif (player := choices.get(answer)) is None:
            self.offer_saved_players()
        elif self._saved.claim(player):
            # An account is saved only if its owner agreed, so do not ask again.
            self.player, self._may_keep_account, self.question = player, player.registered, None
        else:
            self._display("Another client has just taken that player.")
            self.offer_saved_players()

    def update(self, player: Player, by_login: bool = False) -> None:
        """Record who the server says this player is."""
        is_same_account = self.player.registered and self.player.name == player.name
        self._may_keep_account &= is_same_account
        self.player = player
        if not player.registered:
            self.question = None
        elif not self._may_keep_account and (by_login or not is_same_account):
            self.question = KEEP
        self._save()

    def forget(self) -> None:
        """Forget the player, whose token is no longer valid."""
        self.update(Player())

    def set_aside(self) -> None:
        """Stop using the token, but leave it in its file."""
        self.player = Player()

    def how_to_return(self) -> str:
        if not self.is_kept:
            return f"Next time, type LOGIN {self.player.name}."
        return f"Run the client again to continue as {self.player.name}."

    def _save(self) -> None:
        self._saved.save(self.player if self.is_kept else None)
