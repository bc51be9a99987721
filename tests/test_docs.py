"""Runs the code in the README and in docs/.

Each page runs from top to bottom in an empty folder that has a copy of `examples/`.

- `rules`, `yaml`, `json`, `csv`: after a line `<!-- file: NAME -->` the block is written to that
  file, and after `<!-- append: NAME -->` it is added to it. After `<!-- from: PATH -->` it must be
  part of that file of the project. A page's other `rules` blocks form one ruleset, which must pass
  `check`.
- `console`: each `$ rulewright ...` line is run, and must print the lines below it, where `...`
  stands for any lines. It must succeed, unless an error is shown.
- `python` is run, and `pycon` is a doctest. A page's blocks share their names.
- Any other language, such as `sh` or `text`, is left alone.
"""

import doctest
import re
import shlex
import shutil
import sys

import pytest

from support import EXAMPLES, ROOT, cli

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^(?:<!-- (file|append|from): (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_code_on_a_page_runs(page, tmp_path, monkeypatch):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    names, loose_rules = {}, []
    for action, path, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if action == "from":
            assert text in (ROOT / path).read_text(encoding="utf-8"), f"not in {path}:\n{text}"
        elif action:
            (tmp_path / path).parent.mkdir(exist_ok=True)
            with open(path, "a" if action == "append" else "w", encoding="utf-8") as file:
                file.write(text)
        elif language == "rules":
            loose_rules.append(text)
        elif language == "console":
            run_console(text)
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(test, clear_globs=False).failed == 0
            names.update(test.globs)
    if loose_rules:
        (tmp_path / "page.rules").write_text("\n".join(loose_rules), encoding="utf-8")
        status, _, err = cli("check", "page.rules")
        assert (status, err) == (0, "")


def run_console(text):
    for exchange in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, shown = exchange.partition("\n")
        program, *words = shlex.split(command, comments=True)
        assert program == "rulewright", f"put `{command}` in an `sh` block"
        status, out, err = cli(*words)
        assert (status != 0) == ("error" in shown and "no errors" not in shown), out + err
        err = re.sub(r"(?m)^\w+ing: [\d,]+ of [\d,]+ .*\n", "", err)  # progress, on a slow machine
        printed = "".join(f"{line.rstrip()}\n" for line in (err + out).splitlines() if line.strip())
        lines = [line.rstrip() for line in shown.splitlines() if line.strip()]
        pattern = "".join(
            r"(?:.*\n)*" if x.strip() == "..." else f"{re.escape(x)}\n" for x in lines
        )
        assert not lines or re.fullmatch(pattern, printed), f"`{command}` printed:\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", re.sub(r"`[^`\n]*`", "", prose))
    assert [target for target in targets if not (page.parent / target).exists()] == []
