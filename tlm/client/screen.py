"""The screen: messages scroll by above a panel, a status line and the line being typed."""

import asyncio
import os
from collections.abc import Callable
from typing import Any

from prompt_toolkit import Application
from prompt_toolkit.application import in_terminal
from prompt_toolkit.buffer import Buffer, CompletionState
from prompt_toolkit.completion import Completion
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import (
    BeforeInput,
    Processor,
    Transformation,
    TransformationInput,
)
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import CompletionsToolbar
from twisted.internet.defer import Deferred

from tlm.background import in_background
from tlm.client import render
from tlm.client.input import holds_secret, masked, secret_start
from tlm.client.prompts import Question
from tlm.client.render import Line

PROMPT = "Client> "
MAX_HISTORY = 1000


class History(InMemoryHistory):
    """The input history. It is kept only in memory, and leaves out lines that hold a secret."""

    def append_string(self, string: str) -> None:
        for line in string.splitlines():  # A paste may hold several.
            if not holds_secret(line):
                super().append_string(line)
        del self._storage[:-MAX_HISTORY], self._loaded_strings[MAX_HISTORY:]


class Mask(Processor):
    """Shows stars for a secret as it is typed."""

    def __init__(self, question: Callable[[], Question | None]) -> None:
        self._question = question

    def apply_transformation(self, typing: TransformationInput) -> Transformation:
        text = typing.document.lines[typing.lineno]
        question = self._question()
        hidden = question is not None and question.secret
        return Transformation([("", "*" * len(text) if hidden else masked(text))])


class Screen:
    """The prompt_toolkit application. Its callbacks supply the content and take the input."""

    def __init__(
        self,
        draw: Callable[[int], list[Line]],
        complete: Callable[[str], list[str]],
        on_line: Callable[[str], bool],
        on_exit: Callable[[], None],
        question: Callable[[], Question | None],
    ) -> None:
        self._question = question
        self._on_line = on_line
        self._unprinted: list[Line] = []
        self._printing: asyncio.Future[None] | None = None
        line = Buffer(history=History(), accept_handler=self._accept, multiline=False)
        keys = KeyBindings()
        keys.add("tab")(lambda _: None if question() else _complete(line, complete))
        keys.add("c-z")(lambda event: event.app.suspend_to_background())
        keys.add("c-c")(lambda _: on_exit())
        keys.add("c-d", filter=Condition(lambda: not line.text))(lambda _: on_exit())
        above = FormattedTextControl(lambda: _joined(draw(self.width))[:-1])
        typing = BufferControl(
            line, input_processors=[Mask(question), BeforeInput(self._prompt, "bold")]
        )
        rows = [Window(part, wrap_lines=True, dont_extend_height=True) for part in (above, typing)]
        self._app: Application[None] = Application(
            Layout(HSplit([*rows, CompletionsToolbar()]), focused_element=typing),
            style=Style.from_dict(render.STYLES),
            key_bindings=keys,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
            erase_when_done=True,
            refresh_interval=0.25,  # For the countdown.
        )
        # Nothing here needs to know the cursor's row, so the terminal is never asked for it.
        self._app.renderer.cpr_support = type(self._app.renderer.cpr_support).NOT_SUPPORTED

    @property
    def width(self) -> int:
        return self._app.output.get_size().columns

    def _prompt(self) -> str:
        question = self._question()
        return PROMPT if question is None else question.prompt

    def _accept(self, line: Buffer) -> bool:
        """Returns whether to leave the text where it is."""
        for typed in line.text.splitlines() or [""] * bool(self._question()):
            start = secret_start(typed)
            if question := self._question():
                line.text = ""  # What is left in the buffer goes into the history.
                start = 0 if question.secret and typed else start
            echo = typed if start is None else f"{typed[:start]}..."
            self.print([[("bold", self._prompt()), ("", echo)]])
            if not self._on_line(typed):
                return True
        return False

    def print(self, lines: list[Line]) -> None:
        """Print above the panel, without disturbing the line that is being typed."""
        self._unprinted += lines
        if self._printing is None or self._printing.done():
            self._printing = asyncio.ensure_future(self._print())
            in_background("Printing", Deferred.fromFuture(self._printing))

    async def _print(self) -> None:
        while self._unprinted:
            async with in_terminal():
                lines, self._unprinted = self._unprinted, []
                self._app.print_text(_joined(lines))

    def redraw(self) -> None:
        self._app.invalidate()

    async def run(self, until: asyncio.Future[Any]) -> None:
        """Run until the future is done. The terminal's settings are restored in every case."""

        def watch() -> None:
            until.add_done_callback(lambda _: self._app.is_done or self._app.exit())

        await self._app.run_async(pre_run=watch, set_exception_handler=False, handle_sigint=False)
        await self._print()


def _complete(line: Buffer, complete: Callable[[str], list[str]]) -> None:
    """Complete synchronously, because the next key can arrive before an async completer ends."""
    before = line.document.text_before_cursor
    if line.complete_state is None and (words := complete(before)):
        start = -len(before.rpartition(" ")[2].removeprefix("/"))
        choices = [Completion(word, start) for word in words]
        line.complete_state = CompletionState(line.document, choices)
    line.complete_next()


def _joined(lines: list[Line]) -> StyleAndTextTuples:
    return [piece for line in lines for piece in (*line, ("", "\n"))]
