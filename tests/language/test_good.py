"""Each ruleset in good/ pins one feature with examples that were worked by hand."""

from pathlib import Path

import pytest

from rulewright import model
from rulewright.disk import analyse_on_disk

GOOD = sorted((Path(__file__).parent / "good").glob("*.rules"))


@pytest.mark.parametrize("path", GOOD, ids=lambda path: path.stem)
def test_its_examples_pass_and_its_module_imports(path):
    found = analyse_on_disk(str(path), examples=True)
    assert [(d.span.position, d.message) for d in found.diagnostics] == []
    assert found.checked.ruleset.all(model.Example)
    assert found.program.standalone_module().__doc__
