import sys
from pathlib import Path

import pytest

from rulewright.disk import compile_on_disk
from support import BRAWL

sys.path.insert(0, str(Path(__file__).parent))


@pytest.fixture(scope="session")
def brawl():
    return compile_on_disk(BRAWL)


@pytest.fixture
def little_work(monkeypatch):
    """So that the fallbacks are reached at once."""
    for module in ("methods", "chance_and_mean"):
        for name in ("WORK", "NUMERIC_WORK"):
            monkeypatch.setattr(f"rulewright.probability.{module}.{name}", 6_000)
    monkeypatch.setattr("rulewright.probability.simulation._STEPS_IN_ALL", 50_000)
