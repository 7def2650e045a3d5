"""A line of progress, in a terminal or a notebook, once the work has turned out to be long."""

import sys
import time
from types import TracebackType

from ._errors import checked_flag

_PATIENCE_SECONDS = 0.5
_BAR = 30


class Progress:
    def __init__(self, is_wanted: bool | None) -> None:
        is_terminal = sys.stderr is not None and sys.stderr.isatty()
        is_watched = is_terminal or type(sys.stderr).__module__.startswith("ipykernel")
        self._is_wanted = is_watched if is_wanted is None else checked_flag("progress", is_wanted)
        self._started, self._shown = 0.0, ""

    def __enter__(self) -> "Progress":
        self._started = time.monotonic()
        return self

    def __call__(self, verb: str, done: float) -> None:
        if self._is_wanted and time.monotonic() - self._started > _PATIENCE_SECONDS:
            self._show(f"{verb} {'#' * int(done * _BAR):.<{_BAR}} {int(done * 100):3}%")

    def __exit__(
        self, kind: type[BaseException] | None, value: object, trace: TracebackType | None
    ) -> None:
        self._show("")

    def _show(self, line: str) -> None:
        if line != self._shown:
            print(
                f"\r{line:{len(self._shown)}}",
                end="" if line else "\r",
                file=sys.stderr,
                flush=True,
            )
            self._shown = line
