"""Work that is spread over processes gives what it would in one, whatever becomes of them."""

import os
import signal
import subprocess
import sys
import threading
import time
from functools import partial

import pytest
from robustness import tasks

from rulewright import workers
from rulewright.disk import compile_on_disk
from rulewright.probability import distribution
from rulewright.runtime import RuleError, Table
from rulewright.workers import Workers
from support import BRAWL

STRIKE = "strike(Fighter(weapon: Weapon(with Gilded)), Fighter())"


@pytest.fixture(scope="module")
def brawl():
    return compile_on_disk(BRAWL)


@pytest.fixture(autouse=True)
def eager(monkeypatch):
    monkeypatch.setattr(workers, "_WORTH_STARTING", 0)


def ready(pool):
    """Waits until a worker has done a task."""
    deadline = time.monotonic() + 60
    while set(pool.map(tasks.pid, range(4))) == {os.getpid()}:
        assert all(worker.process.poll() is None for worker in pool._workers)
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return pool


def test_a_worker_has_the_program_its_model_and_its_values(brawl):
    expr = brawl.expression(STRIKE)
    roll = partial(tasks.rolled, brawl.program, expr)
    with Workers(brawl.program, 2) as pool:
        results, pids = zip(*ready(pool).map(roll, range(9)), strict=True)
        (odds,) = pool.map(partial(distribution, brawl.program), [expr])
    assert list(results) == [brawl.program.evaluate(expr, None, Table(seed=n)) for n in range(9)]
    assert odds.outcomes == distribution(brawl.program, expr).outcomes
    assert set(pids) != {os.getpid()}
    assert all(worker.process.poll() is not None for worker in pool._workers)


def test_the_task_of_a_killed_worker_is_done_all_the_same(brawl):
    with Workers(brawl.program, 2) as pool:
        done = ready(pool).map(partial(tasks.dying_at_two, os.getpid()), range(6))
        assert list(done) == list(range(6))


def test_an_error_is_raised_here_with_its_place(brawl):
    failing = [brawl.expression("1 / 0")]
    with Workers(brawl.program, 2) as pool, pytest.raises(RuleError, match="divided by zero"):
        list(ready(pool).map(brawl.program.evaluate, failing))


def test_it_works_from_a_thread(brawl):
    found = []

    def work():
        with Workers(brawl.program, 2) as pool:
            found.extend(ready(pool).map(abs, range(-3, 0)))

    thread = threading.Thread(target=work)
    thread.start()
    thread.join()
    assert found == [3, 2, 1]


@pytest.mark.parametrize("lack", [("_may_start", False), ("_COMMAND", ("-c", "pass"))])
def test_it_works_where_no_worker_does(brawl, monkeypatch, lack):
    monkeypatch.setattr(workers, *lack)
    with Workers(brawl.program, 2) as pool:
        assert list(pool.map(abs, range(-50, 0))) == list(range(50, 0, -1))


@pytest.mark.skipif(sys.platform != "linux", reason="watches processes in /proc")
@pytest.mark.parametrize("ending", ["SIGTERM", "SIGKILL"])
def test_busy_workers_end_with_their_parent(tmp_path, ending):
    script = tmp_path / "host.py"  # with no `__main__` guard, as a bot's may be
    script.write_text(f"""
import time
from rulewright import disk, workers
with workers.Workers(disk.compile_on_disk({BRAWL!r}).program, 2) as pool:
    while not (pool._workers and all(each.is_idle for each in pool._workers)):
        list(pool.map(time.sleep, [0.05] * 3))
    print(*[each.process.pid for each in pool._workers], flush=True)
    list(pool.map(time.sleep, [60, 60]))
""")
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE, text=True) as host:
        pids = host.stdout.readline().split()
        host.send_signal(getattr(signal, ending))

    def is_running(pid):
        try:
            with open(f"/proc/{pid}/stat") as file:
                return file.read().split()[2] != "Z"
        except OSError:
            return False

    deadline = time.monotonic() + 30
    while any(map(is_running, pids)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert len(pids) == 2 and not any(map(is_running, pids))
