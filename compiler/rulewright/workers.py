"""Spreads a program's long work over the cores.

A worker is a new Python that is sent the program through a pipe. Unlike a fork, that works on every
system and beside threads; unlike `multiprocessing`, it never runs a host's main script again.
Whatever no worker does, as where there are no processes or one was killed, is done here instead.
"""

from __future__ import annotations

import os
import queue
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import IO, Any, TypeVar

from rulewright.garbage import collect_seldom
from rulewright.load import Program
from rulewright.load.shipping import Shipment

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")

_WORTH_STARTING = 1.5  # seconds of work; a worker takes up to one to get ready
_MOST_WORKERS = 16
_SIZE_BYTES = 8
_COMMAND = ("-P", "-c", "from rulewright.workers import serve; serve()")

_may_start = sys.platform not in ("emscripten", "wasi") and not getattr(sys, "frozen", False)


def cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """Use it in a `with`. Its `map` is like the built-in one, and may be called many times.

    The function, tasks and results are pickled, and may hold the program, its model and its values.
    A task must give the same result wherever it runs.
    """

    def __init__(self, program: Program, most: int | None = None) -> None:
        self._shipment = Shipment(program)
        self._wanted = min(cores(), _MOST_WORKERS) if most is None else most
        self._workers: list[_Worker] = []
        self._replies: queue.SimpleQueue[tuple[_Worker, bytes | None]] = queue.SimpleQueue()
        self._seconds = 0.0  # of work that was done here

    def __enter__(self) -> Workers:
        return self

    def __exit__(self, *error: object) -> None:
        for worker in self._workers:
            worker.end()

    def map(
        self, function: Callable[[_Task], _Result], tasks: Iterable[_Task]
    ) -> Iterator[_Result]:
        job, before = _Job(function, list(tasks)), self._seconds
        for place, task in enumerate(job.tasks):
            while self._hand_out(job, place):
                self._collect(wait=True)
            if packed := job.results.pop(place, None):
                yield self._shipment.unpacked(packed)
                continue
            start = time.monotonic()
            result = function(task)
            self._seconds += time.monotonic() - start
            # Past maps foretell further ones. The next task is done before any worker is ready.
            to_share = (self._seconds - before) / (place + 1) * (len(job.tasks) - place - 2)
            if place + 2 < len(job.tasks) and before + to_share >= _WORTH_STARTING:
                self._start()
            yield result

    def _hand_out(self, job: _Job, place: int) -> bool:
        """Whether a worker is busy with the task at that place."""
        self._collect(wait=False)
        for worker in self._workers:
            if worker.is_idle and job.waiting:
                number = job.waiting.popleft()
                # A function that is sent once keeps what it has worked out.
                function = None if worker.job is job else job.function
                with suppress(RecursionError):  # a value too deep to send
                    worker.give(job, number, self._shipment.packed((function, job.tasks[number])))
        if job.waiting and job.waiting[0] == place:
            job.waiting.popleft()
        return any(worker.job is job and worker.place == place for worker in self._workers)

    def _collect(self, wait: bool) -> None:
        with suppress(queue.Empty):
            while True:
                # On Windows, Ctrl-C can't end a wait that has no timeout.
                worker, reply = self._replies.get(wait, timeout=0.2)
                if worker.job and worker.place is not None and reply:
                    worker.job.results[worker.place] = reply
                worker.place, worker.is_idle, wait = None, reply is not None, False

    def _start(self) -> None:
        count, self._wanted = self._wanted, 0
        if count > 1 and _may_start and sys.executable:
            with suppress(OSError, RuntimeError):  # out of processes or of threads
                program = self._shipment.packed_program()
                for _ in range(count):
                    self._workers.append(_Worker(program, self._replies))


class _Job:
    def __init__(self, function: Callable[[Any], object], tasks: list[Any]) -> None:
        self.function = function
        self.tasks = tasks
        self.waiting = deque(range(len(tasks)))
        self.results: dict[int, bytes] = {}


class _Worker:
    """It replies with nothing when it is ready or a task has failed, and with None as it dies."""

    def __init__(
        self, program: bytes, replies: queue.SimpleQueue[tuple[_Worker, bytes | None]]
    ) -> None:
        from subprocess import DEVNULL, PIPE, Popen

        self.is_idle = False
        self.job: _Job | None = None
        self.place: int | None = None
        path = os.pathsep.join(os.path.abspath(each) for each in sys.path)
        self.process: Any = Popen(
            [sys.executable, *_COMMAND],
            stdin=PIPE,
            stdout=PIPE,
            stderr=DEVNULL,
            env=os.environ | {"PYTHONPATH": path},
        )
        self._listener = threading.Thread(target=self._listen, args=(program, replies), daemon=True)
        self._listener.start()

    def give(self, job: _Job, place: int, message: bytes) -> None:
        self.job, self.place, self.is_idle = job, place, False
        with suppress(OSError):  # its listener will say that it has died
            _send(self.process.stdin, message)

    def end(self) -> None:
        self.process.kill()
        self._listener.join()
        with suppress(OSError), self.process:  # closes its pipes, and waits
            pass

    def _listen(
        self, program: bytes, replies: queue.SimpleQueue[tuple[_Worker, bytes | None]]
    ) -> None:
        with suppress(OSError):
            _send(self.process.stdin, program)
            for reply in _messages(self.process.stdout):
                replies.put((self, reply))
        replies.put((self, None))


def serve() -> None:
    """A worker's whole life. It ends with its pipe, and so with its parent, however that ends."""
    global _may_start
    _may_start = False
    collect_seldom()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        for message in _messages(sys.stdin.buffer):
            inbox.put(message)
        os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    shipment, reply = Shipment(), b""
    shipment.unpack_program(inbox.get())
    function: Any = None
    while True:
        _send(sys.stdout.buffer, reply)
        given, task = shipment.unpacked(inbox.get())
        function = given or function
        try:
            reply = shipment.packed(function(task))
        except Exception:  # the parent runs it again, and so gets the error with its traceback
            reply = b""


def _send(pipe: IO[bytes], message: bytes) -> None:
    pipe.write(len(message).to_bytes(_SIZE_BYTES) + message)
    pipe.flush()


def _messages(pipe: IO[bytes]) -> Iterator[bytes]:
    while len(head := pipe.read(_SIZE_BYTES)) == _SIZE_BYTES:
        message = pipe.read(size := int.from_bytes(head))
        if len(message) == size:
            yield message
