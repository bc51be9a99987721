"""The workbench's protocol, asked in this process."""

import json
import textwrap

from rulewright.disk import user_cache
from rulewright.workbench.protocol import Workbench
from support import EXAMPLES

WORKBENCH = Workbench(user_cache())
MAIN = "brew.rules"


class Refused(Exception):
    pass


def ask(op, reports=None, **given):
    """Through JSON, as the page does."""
    lines = []
    WORKBENCH.answer(json.dumps({"op": op, **given}), lines.append)
    *progress, reply = map(json.loads, lines)
    if reports is not None:
        reports += [each["progress"] for each in progress]
    if "refusal" in reply:
        assert "went wrong" not in reply["refusal"], reply["refusal"]
        raise Refused(reply["refusal"])
    return reply["result"]


def project(text, base="brawl", **others):
    files = {MAIN: f'ruleset brew "Brew" extends {base}\n{textwrap.dedent(text)}', **others}
    if (example := EXAMPLES / f"{base}.rules").exists():
        files[example.name] = example.read_text(encoding="utf-8")
    return {"main": MAIN, "files": files}


def body(of):
    return of["files"][MAIN].partition("\n")[2]


def after(of, answer):
    return {**of, "files": of["files"] | answer["files"]}
