"""The screen: messages scroll by above a panel, a status line and the line being typed."""

import asyncio
import os
from collections.abc import Callable, Iterable

from prompt_toolkit import Application
from prompt_toolkit.application import in_terminal
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.history import InMemoryHistory
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import BufferControl, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.layout.processors import BeforeInput
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style
from prompt_toolkit.widgets import CompletionsToolbar

from tlm.client import drawing, shorthand
from tlm.client.drawing import Line

PROMPT = "Client> "
MAX_HISTORY = 1000


class History(InMemoryHistory):
    """Only in memory, and never of a secret."""

    def append_string(self, string: str) -> None:
        if not shorthand.holds_secret(string):
            super().append_string(string)
            del self._storage[:-MAX_HISTORY], self._loaded_strings[MAX_HISTORY:]


class Words(Completer):
    def __init__(self, complete: Callable[[str], list[str]]) -> None:
        self._complete = complete

    def get_completions(self, document: Document, _: CompleteEvent) -> Iterable[Completion]:
        partial = document.text_before_cursor.rpartition(" ")[2].removeprefix("/")
        return (
            Completion(word, -len(partial)) for word in self._complete(document.text_before_cursor)
        )


class Screen:
    def __init__(
        self,
        draw: Callable[[int], list[Line]],
        complete: Callable[[str], list[str]],
        on_line: Callable[[str], None],
        on_exit: Callable[[], None],
    ) -> None:
        self._on_line = on_line
        self._unprinted: list[Line] = []
        self._printing: asyncio.Future[None] | None = None
        line = Buffer(
            completer=Words(complete),
            history=History(),
            accept_handler=self._accept,
            multiline=False,
        )
        keys = KeyBindings()
        keys.add("tab", filter=Condition(lambda: not line.complete_state))(
            lambda _: line.start_completion(select_first=True)
        )
        keys.add("c-c")(lambda _: on_exit())
        keys.add("c-d", filter=Condition(lambda: not line.text))(lambda _: on_exit())
        above = FormattedTextControl(lambda: _joined(draw(self.width))[:-1])
        typing = BufferControl(line, input_processors=[BeforeInput(PROMPT, "bold")])
        rows = [Window(part, wrap_lines=True, dont_extend_height=True) for part in (above, typing)]
        self._app: Application[None] = Application(
            Layout(HSplit([*rows, CompletionsToolbar()]), focused_element=typing),
            style=Style.from_dict(drawing.STYLES),
            key_bindings=keys,
            color_depth=ColorDepth.MONOCHROME if os.environ.get("NO_COLOR") else None,
            erase_when_done=True,
            refresh_interval=0.25,  # For the countdown.
        )
        # Nothing here needs to know the cursor's row, so a terminal that won't say is no trouble.
        self._app.renderer.cpr_support = type(self._app.renderer.cpr_support).NOT_SUPPORTED

    @property
    def width(self) -> int:
        return self._app.output.get_size().columns

    def _accept(self, line: Buffer) -> bool:
        for typed in line.text.splitlines():  # A paste may hold several.
            hidden = shorthand.holds_secret(typed) and " " in typed.strip()
            self.print([[("bold", PROMPT), ("", f"{typed.split()[0]} ..." if hidden else typed)]])
            self._on_line(typed)
        return False

    def print(self, lines: list[Line]) -> None:
        """Above the panel, leaving what is half typed as it is."""
        self._unprinted += lines
        if self._printing is None or self._printing.done():
            self._printing = asyncio.ensure_future(self._print())

    async def _print(self) -> None:
        while self._unprinted:
            async with in_terminal():
                lines, self._unprinted = self._unprinted, []
                self._app.print_text(_joined(lines))

    def redraw(self) -> None:
        self._app.invalidate()

    async def run(self, until: asyncio.Future[None]) -> None:
        """However it ends, the terminal is left as it was found."""

        def watch() -> None:
            until.add_done_callback(lambda _: self._app.is_done or self._app.exit())

        await self._app.run_async(pre_run=watch, set_exception_handler=False)
        await self._print()


def _joined(lines: list[Line]) -> StyleAndTextTuples:
    return [piece for line in lines for piece in (*line, ("", "\n"))]
