"""The page's one way to ask anything: `handle(message)`.

A message is `{"op": …}` with that operation's arguments, and carries the whole project. So any
Python can answer any message, and long work is stopped by ending the Python that has it.
"""

from __future__ import annotations

import json
import traceback
from collections.abc import Callable
from typing import Any

from rulewright.caching import Cache
from rulewright.diagnostics import CompileError
from rulewright.play import Mistake
from rulewright.runtime import RuleError
from rulewright.syntax import load_parser
from rulewright.workbench import beginnings, fighting, inquiries, pickers, printing, text_assists
from rulewright.workbench.forms import entry_edits, entry_form
from rulewright.workbench.projects import Json, Progress, Project, Refusal

_WITHOUT_PROJECT: dict[str, Callable[..., object]] = {
    "starters": beginnings.starters,
    "begin": beginnings.begin,
    "decode": beginnings.decoded,
    "adopt": beginnings.adopt,
    "move": fighting.move,
}
_QUICK: dict[str, Callable[..., object]] = {
    "check": text_assists.check,
    "review": text_assists.review,
    "complete": text_assists.completions,
    "hover": text_assists.hover,
    "format": text_assists.formatted,
    "form": entry_form.form,
    "edit": entry_edits.edit,
    "add": entry_edits.add,
    "remove": entry_edits.remove,
    "retitle": entry_edits.retitle,
    "sheet": printing.sheet,
    "download": printing.download,
    "pickers": pickers.pickers,
    "start": fighting.start,
}
_LONG: dict[str, Callable[..., object]] = {
    "odds": inquiries.odds,
    "balance": inquiries.balance,
    "playtest": inquiries.playtest,
}


class Workbench:
    def __init__(self, cache: Cache) -> None:
        load_parser(cache)  # for the messages that read a header and compile nothing
        self._cache = cache
        self._project: Project | None = None  # the last one, with its analysis

    def handle(self, message: Json, progress: Progress = lambda report: None) -> Json:
        """Gives `{"result": …}` or `{"refusal": words}`. It never raises."""
        try:
            return {"result": self._result(dict(message), progress)}
        except (Refusal, Mistake, RuleError) as error:
            return {"refusal": str(error)}
        except CompileError as error:
            return {"refusal": self._in_words(error)}
        except Exception as error:
            traceback.print_exc()
            cause = f"{type(error).__name__}: {error}"
            return {"refusal": f"Rulewright went wrong here ({cause}). Your work is unchanged."}

    def answer(self, message: str, send: Callable[[str], object]) -> None:
        """`handle`, in lines of JSON: any reports of progress, and then the reply."""

        def report(progress: Json) -> None:
            send(json.dumps({"progress": progress}))

        send(json.dumps(self.handle(json.loads(message), report)))

    def _result(self, given: dict[str, Any], progress: Progress) -> object:
        op = given.pop("op", None)
        if op in _WITHOUT_PROJECT:
            return _WITHOUT_PROJECT[op](self._cache, **given)
        if op not in _QUICK and op not in _LONG:
            raise Refusal(f"The workbench has no operation {op!r}.")
        sent = given.pop("project")
        if self._project is None or self._project.sent != sent:
            self._project = Project(sent, self._cache)
        if op in _LONG:
            return _LONG[op](self._project, progress, **given)
        return _QUICK[op](self._project, **given)

    def _in_words(self, error: CompileError) -> str:
        errors = [each for each in error.diagnostics if each.severity == "error"]
        first = (errors or error.diagnostics)[0]
        path = self._project.path_of(first.span.source) if self._project else ""
        is_placed = self._project and path in self._project.contents
        place = f"{path}, line {first.span.position[0]}: " if is_placed else ""
        return place + "\n".join(filter(None, (first.message, first.hint)))
