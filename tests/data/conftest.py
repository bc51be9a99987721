import shutil
from pathlib import Path

import pytest

from rulewright import model
from rulewright.disk import analyse_on_disk


class Folder:
    """A folder with the game in `forge.rules`, for data files that build on it."""

    def __init__(self, path):
        self.path = path
        shutil.copy(Path(__file__).with_name("forge.rules"), path)

    def write(self, name, content):
        (self.path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return str(self.path / name)

    def analyse(self, name, content, prefix=""):
        """A file is included as Tool, unless it is called `brew`."""
        src = self.write(name, content)
        if not name.startswith("brew."):
            text = f'ruleset brew extends forge\n{prefix} include "{name}" as Tool'
            src = self.write("brew.rules", text)
        return analyse_on_disk(src)

    def tools(self, name, content, prefix=""):
        found = self.analyse(name, content, prefix)
        assert [each.message for each in found.diagnostics] == []
        ruleset = found.program.ruleset
        entries = [each for each in ruleset.all(model.Entry) if ruleset.owns(each)]
        return [found.program.entry(each) for each in entries if each.kind.name == "Tool"]

    def faults(self, name, content):
        """The code of each diagnostic, its line, and the text that it marks."""
        found = self.analyse(name, content).diagnostics
        return [(str(each.code), each.span.position[0], each.span.text) for each in found]


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
