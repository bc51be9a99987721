"""A choice that a rule has stopped to ask."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rulewright.runtime.arithmetic import _short
from rulewright.runtime.labels import _label_key
from rulewright.runtime.limits import _MOST_ITEMS, RuleError
from rulewright.runtime.words import _plain, _show
from rulewright.runtime.work import _scanned

_MOST_OFFERED = 20  # in a message

# In an encounter, gives a choice's labels (or None), its suggestion, and whether it goes unasked.
_Advice = Callable[[Any], tuple[Any, Any, bool]]


class _Choice(NamedTuple):
    """What a `choose=` callback is given."""

    name: str
    by: Any
    options: Sequence[Any]
    default: Any
    prompt: str

    @property
    def labels(self) -> list[str]:
        """Words for each option. Different options with one name are numbered."""
        shown = [_show((option,)) for option in self.options]
        namesakes: dict[str, dict[object, int]] = {}
        for label, option in zip(shown, self.options, strict=True):
            numbers = namesakes.setdefault(label, {})
            numbers.setdefault(option, len(numbers) + 1)
        return [
            f"{label} #{namesakes[label][option]}" if len(namesakes[label]) > 1 else label
            for label, option in zip(shown, self.options, strict=True)
        ]

    @property
    def offer(self) -> str:
        cut = ", \u2026" if len(self.options) > _MOST_OFFERED else ""
        return ", ".join(self._replace(options=self.options[:_MOST_OFFERED]).labels) + cut

    def place_of(self, answer: object) -> int:
        """Which option an answer means: the option itself, or its label."""
        for place, option in enumerate(self.options):
            if option == answer and isinstance(option, bool) == isinstance(answer, bool):
                return place
        if isinstance(answer, str):
            labels = self.labels
            for spell in (str, _answer_key):
                for place, option in enumerate(self.options):
                    if spell(answer) in (spell(labels[place]), spell(str(_plain(option)))):
                        return place
        shown = _show((answer,))
        raise RuleError(f"{shown} is no option for {self.name}, which offers {self.offer}.")


def _offered(
    name: str, by: object, options: Sequence[Any], default: object, prompt: Callable[[], str] | str
) -> _Choice:
    words = " ".join((prompt if isinstance(prompt, str) else prompt()).split())
    return _Choice(name, by, tuple(_scanned(_short(options[: _MOST_ITEMS + 1]))), default, words)


def _is_as_saved(option: object, saved: object) -> bool:
    """Both are plain JSON. The option's kind may have gained fields since it was saved."""
    if isinstance(option, dict) and isinstance(saved, dict):
        return all(key in option and _is_as_saved(option[key], saved[key]) for key in saved)
    if isinstance(option, list) and isinstance(saved, list):
        return len(option) == len(saved) and all(map(_is_as_saved, option, saved))
    return option == saved


def _answer_key(text: str) -> str:
    number = text.strip().lstrip("+").replace("\u2212", "-")
    return number if number.lstrip("-")[:1].isdigit() else _label_key(text)


class ChoiceNeeded(Exception):
    """A rule is waiting on a player. Call it again with `Table.resume(saved, answer)`."""

    def __init__(
        self, name: str, by: Any, options: Sequence[Any], default: Any, prompt: str, saved: str
    ) -> None:
        super().__init__(name, by, options, default, prompt, saved)
        self.name = name
        self.by = by
        self.options = options
        self.default = default
        self.prompt = prompt
        self.saved = saved

    @property
    def labels(self) -> list[str]:
        """Words for each option, any of which will do as the answer."""
        return _Choice(*self.args[:5]).labels

    def __str__(self) -> str:
        return f"{self.name} needs an answer: {_Choice(*self.args[:5]).offer}"
