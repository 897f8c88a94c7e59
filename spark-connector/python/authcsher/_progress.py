"""A line on a terminal that shows how far a long query has come."""

from __future__ import annotations

import sys
import time

_QUIET_SECONDS = 1
_WIDTH = 30


class Progress:
    """Draws over itself on standard error, and only if that is a terminal."""

    def __init__(self) -> None:
        self._start = time.monotonic()
        self._drawn = 0

    def show(self, done: int, tasks: int) -> None:
        seconds = int(time.monotonic() - self._start)
        if seconds >= _QUIET_SECONDS and sys.stderr is not None and sys.stderr.isatty():
            share = done / max(1, tasks)
            bar = "#" * int(share * _WIDTH)
            line = f"Computing [{bar:{_WIDTH}}] {share:4.0%} {seconds // 60}:{seconds % 60:02}"
            self._drawn = len(line)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._drawn:
            print(f"\r{' ' * self._drawn}\r", end="", file=sys.stderr, flush=True)
