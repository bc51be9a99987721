import textwrap

import pytest

from rulewright import model
from rulewright.files import MemoryFiles
from rulewright.pipeline import analyse


class Homebrew:
    """A ruleset in memory, with any data files beside it."""

    def __init__(self, text, files=None):
        text = textwrap.dedent(text).lstrip()
        self.files = {"brew.rules": text if text.startswith("ruleset") else f"ruleset brew\n{text}"}
        self.files |= files or {}
        self.analysis = analyse("brew.rules", MemoryFiles(self.files), base_entries=False)
        self.diagnostics, self.program = self.analysis.diagnostics, self.analysis.program
        self.messages = [each.message for each in self.diagnostics]

    def entry(self, name):
        return next(each for each in self.program.ruleset.all(model.Entry) if each.name == name)

    def __getitem__(self, name):
        assert self.messages == []
        return self.program.entry(self.entry(name))

    def fixed(self):
        """With the first diagnostic's quick fix."""
        fix = self.diagnostics[0].quick_fix
        files = self.files | {e.span.source.path: fix.applied_to(e.span.source) for e in fix.edits}
        return Homebrew(files.pop("brew.rules"), files)


@pytest.fixture
def brew():
    return Homebrew


@pytest.fixture
def islands():
    return lambda text, files=None: Homebrew(
        f"ruleset brew extends islands\n{textwrap.dedent(text)}", files
    )
