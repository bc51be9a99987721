"""A check loads only those rules of a base that it runs, and nothing can tell."""

import pytest

from rulewright import model
from rulewright.emit import Emitter
from rulewright.emit.emitter import Routine
from rulewright.files import MemoryFiles, bundled_ids
from rulewright.load import Program
from rulewright.load.examples import run_example
from rulewright.pipeline import analyse, compile_source

BASE = """ruleset base
rule half(n: int) -> int {
  require floor(n / 2) * 2 == n else "It is odd."
  return floor(n / 2)
}
rule quarter(n: int) -> int {
  let once = half(n)
  return half(once)
}
rule idle() -> int { return roll d6 }
"""


def homebrew(text):
    files = {"base.rules": BASE, "top.rules": f"ruleset top extends base\n{text}"}
    return analyse("top.rules", MemoryFiles(files), examples=True)


def test_a_rule_is_written_when_it_is_first_used(monkeypatch):
    written, routine = [], Emitter.routine

    def noting(emitter, declaration):
        written.append(declaration.name)
        return routine(emitter, declaration)

    monkeypatch.setattr(Emitter, "routine", noting)
    found = homebrew("const few = quarter(12)")
    assert "quarter" in written and "idle" not in written
    assert (found.program.module.few, found.program.module.half(8)) == (3, 4)
    assert sorted(written) == ["half", "idle", "quarter"]


def test_a_failure_points_into_a_rule_that_was_loaded_late():
    (fault,) = homebrew("const few = quarter(6)").diagnostics
    (note,) = fault.notes
    assert (note.span.source.path, note.span.position[0]) == ("base.rules", 3)


@pytest.mark.parametrize("game", bundled_ids())
def test_a_games_examples_pass_with_every_rule_put_off(game):
    whole = compile_source(game).program
    later = [each for each in whole.ruleset.declarations if isinstance(each, Routine)]
    program, examples = Program(*whole.makings[:3], later), whole.ruleset.all(model.Example)
    assert examples and [f for each in examples for f in run_example(program, each).faults] == []
