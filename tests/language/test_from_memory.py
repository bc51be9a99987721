"""A ruleset compiles with no disk, and a cache filled in one place serves in another."""

import os
import shutil
import subprocess
import sys

import pytest

from rulewright.caching import MemoryCache
from rulewright.files import MemoryFiles
from rulewright.pipeline import analyse, compile_source
from support import ROOT

FILES = {
    "top.rules": 'ruleset top "T" extends base\nconst total = n + Item["Rope"].price\n',
    "base/a.rules": 'ruleset base "B"\nconst n = 1\ninclude "../data/items.csv" as Item\n',
    "base/b.rules": "kind Item { price: int }\n",
    "data/items.csv": b"name,price\nRope,4\n",
}


def test_folders_siblings_and_includes_are_found_in_memory():
    assert compile_source("top.rules", MemoryFiles(FILES)).program.module.total == 5


def test_a_bundled_base_is_there_too():
    files = MemoryFiles({"mine.rules": 'ruleset mine "Mine" extends flumina'})
    assert [base.ruleset.id for base in compile_source("mine.rules", files).bases()] == ["flumina"]


@pytest.mark.parametrize("src", [str(ROOT / "examples" / "brawl.rules"), "examples", "none.rules"])
def test_the_disk_is_not_looked_at(src):
    (fault,) = analyse(src, MemoryFiles(FILES)).diagnostics
    assert "no such file" in fault.message


def test_a_cached_tree_takes_the_path_that_it_is_found_at():
    first = MemoryCache()
    compile_source("top.rules", MemoryFiles(FILES), first)
    moved = MemoryFiles({f"there/{path}": content for path, content in FILES.items()})
    second = MemoryCache(dict(first.slots))
    compiled = compile_source("there/top.rules", moved, second)
    assert second.slots == first.slots != {}
    assert compiled.ruleset.headers[0].span.source.path == os.path.join("there", "base", "a.rules")


def test_a_filled_cache_serves_a_copy_of_the_compiler_but_not_another_commit(tmp_path):
    def slots_written(install):
        script = (
            "import sys; from rulewright import disk, files, pipeline\n"
            "class Counting(disk.FolderCache):\n"
            "    def save(self, *given): print('saved'); super().save(*given)\n"
            "assert pipeline.__file__.startswith(sys.argv[2])\n"
            "homebrew = files.MemoryFiles({'a.rules': 'ruleset a extends flumina'})\n"
            "pipeline.compile_source('a.rules', homebrew, Counting(sys.argv[1]))\n"
        )
        command = [sys.executable, "-c", script, tmp_path / "cache", install]
        return subprocess.check_output(command, cwd=install, text=True).count("saved")

    def installed(name):
        package = tmp_path / name / "rulewright"
        options = {"copy_function": shutil.copy, "ignore": shutil.ignore_patterns("node_modules")}
        shutil.copytree(ROOT / "compiler" / "rulewright", package, **options)
        for folder in ("grammar", "rulesets"):
            shutil.copytree(ROOT / folder, package / folder, **options)
        return package.parent

    assert slots_written(installed("one")) > 2
    assert slots_written(other := installed("other")) == 0
    with open(other / "rulewright" / "syntax" / "builder.py", "a") as file:
        file.write("# changed\n")
    assert slots_written(other) > 2
