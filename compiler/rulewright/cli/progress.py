"""A line that shows how far some long work has got."""

from __future__ import annotations

import time
from typing import TextIO

_PATIENCE = 2.0  # seconds; quicker work shows nothing


class ProgressLine:
    """A terminal's line is redrawn, and wiped at the end. A log gets a line for each quarter."""

    def __init__(self, stream: TextIO, doing: str, things: str) -> None:
        self._stream = stream
        self._wording = f"{doing}: {{:,}} of {{:,}} {things}"
        self._start = time.monotonic()
        self._logged = self._widest = 0

    def __call__(self, done: int, total: int, remark: str = "") -> None:
        if time.monotonic() - self._start < _PATIENCE:
            return
        line = f"{self._wording.format(done, total)} {remark}".strip()
        self._widest = max(self._widest, len(line))
        if self._stream.isatty():
            self._stream.write(
                f"\r{line:{self._widest}} " if done < total else f"\r{'':{self._widest}}\r"
            )
        elif self._logged < (quarter := 4 * done // total) < 4:
            self._logged = quarter
            self._stream.write(f"{line}\n")
        self._stream.flush()
