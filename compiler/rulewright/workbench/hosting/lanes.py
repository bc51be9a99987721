"""The processes that answer the local server's messages. Stopping some work ends its process."""

from __future__ import annotations

import multiprocessing
import signal
import threading
from collections import defaultdict
from collections.abc import Generator
from contextlib import suppress
from multiprocessing.connection import Connection

from rulewright.disk import user_cache
from rulewright.garbage import collect_seldom
from rulewright.workbench.protocol import Workbench

_HEARTBEAT = 0.25  # seconds
_LOST = '{"refusal": "The compiler was stopped from outside, perhaps for want of memory."}'


class _Worker:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[theirs], daemon=True)
        self._process.start()
        theirs.close()

    def end(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    collect_seldom()
    workbench = Workbench(user_cache())
    with suppress(EOFError, OSError):
        while True:
            workbench.answer(connection.recv(), connection.send)


class Lanes:
    """A lane keeps its process between messages, and so its last analysis."""

    def __init__(self) -> None:
        self._idle: dict[str, list[_Worker]] = defaultdict(list)
        self._lock = threading.Lock()

    def warm(self, lane: str) -> None:
        self._idle[lane].append(_Worker())

    def lines(self, lane: str, message: str) -> Generator[str, None, None]:
        """Empty lines while it works, so that the sender finds out if no one is listening."""
        with self._lock:
            idle = self._idle[lane].pop() if self._idle[lane] else None
        worker, line = idle or _Worker(), ""
        try:
            worker.connection.send(message)
            while not line or line.startswith('{"progress"'):
                yield line
                line = worker.connection.recv() if worker.connection.poll(_HEARTBEAT) else ""
        except (EOFError, OSError):
            worker.end()
            line = _LOST
        except GeneratorExit:
            worker.end()
            raise
        else:
            with self._lock:
                self._idle[lane].append(worker)
        yield line
