"""Times rivals in turns, so that whatever else the machine is doing slows them alike."""

import time
from collections.abc import Callable


def best_in_turns(rivals: dict[str, Callable[[], float]], rounds: int) -> dict[str, float]:
    """Each rival's least time. A rival runs its work once, and returns the seconds that it took."""
    times: dict[str, list[float]] = {name: [] for name in rivals}
    for _ in range(rounds):
        for name, rival in rivals.items():
            times[name].append(rival())
    return {name: min(taken) for name, taken in times.items()}


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def cpu_seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start
