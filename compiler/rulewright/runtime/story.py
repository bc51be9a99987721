"""What the rules show, and what happened, in words that can be read aloud."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from rulewright.runtime.limits import _MOST_ITEMS, _past_limit
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.records import _Record
from rulewright.runtime.trace import _spaced, _Trace
from rulewright.runtime.words import _show
from rulewright.runtime.work import _T, _weighed


class _Board:
    """The values that the rules have shown."""

    def __init__(self) -> None:
        self.values: tuple[Any, ...] = ()

    def show(self, shown: _T, correctable: bool) -> _T:
        self.place(shown)
        return shown

    def pause(self, shown: _T) -> _T:
        self.place(shown)
        return shown

    def place(self, shown: Any) -> None:
        """A list replaces all of its kind, and a single value its namesake."""
        if not isinstance(shown, tuple):
            values = [shown if each.name == shown.name else each for each in self.values]
            self.values = (*values,) if shown in values else (*values, shown)
        elif shown:
            kind = type(shown[0])
            others = [each for each in self.values if type(each) is not kind]
            self.values = (*shown, *others) if others else shown


class _Story:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.listener: Callable[[], object] | None = None  # is called after each line

    def say(self, text: str) -> None:
        if len(self.lines) >= _MOST_ITEMS:
            raise _past_limit("The story has too many lines", _MOST_ITEMS)
        if line := " ".join(_weighed(text, 6).split()):
            self.lines.append(line)
            if self.listener:
                self.listener()

    def handled(
        self, modifier: _Modifier, names: Sequence[str], old: Sequence[Any], new: Sequence[Any]
    ) -> None:
        """Tell what a silent handler did. A game tells the small workings of its own traits."""
        fully = modifier._homebrew
        told = [t for each in zip(names, old, new, strict=True) for t in _tellings(*each, fully)]
        own_end = f" loses {modifier._name}"
        if len(told) == 1 and told[0].endswith(own_end):
            self.say(f"{modifier._name} wears off {told[0].removesuffix(own_end)}.")
        elif told:
            cause = "" if modifier._private else f"{modifier._name}: "
            self.say(f"{cause}{'; '.join(dict.fromkeys(told))}.")
        elif fully and old != new and not modifier._private:
            self.say(f"{modifier._name} takes effect.")


class _Witness:
    """Sees one handler run, for the trace and the story."""

    def __init__(self, trace: _Trace | None, story: _Story | None, old: Sequence[Any]) -> None:
        self._trace, self._story, self._old = trace, story, old
        self._told = len(story.lines) if story else 0

    def report(self, modifier: _Modifier, names: Sequence[str], new: Sequence[Any]) -> None:
        if self._trace:
            self._trace.handled(modifier, names, self._old, new)
        if self._story and len(self._story.lines) == self._told:
            self._story.handled(modifier, names, self._old, new)


def _tellings(name: str, old: Any, new: Any, fully: bool) -> Iterator[str]:
    """How a value changed. Unless `fully`, only what shows on the board."""
    if old is new or old == new:
        return
    if isinstance(old, _Record) and isinstance(new, _Record) and old.name == new.name:
        yield from _record_tellings(old, new, fully)
    elif _same_records(old, new):
        for was, now in zip(old, new, strict=True):
            yield from _tellings(name, was, now, fully)
    elif fully and isinstance(new, bool):
        yield f'"{_spaced(name)}" {"holds" if new else "no longer holds"}'
    elif fully and _is_amount(old) and _is_amount(new):
        way = "up" if new > old else "down"
        yield f"{_spaced(name)} {way} by {_show(abs(new - old))}, to {_show(new)}"
    elif fully:
        yield f"{_spaced(name)} is now {_show(new)}"


def _record_tellings(old: _Record, new: _Record, fully: bool) -> Iterator[str]:
    who = new.name
    had, has = ([m for m in each.modifiers if not m._private] for each in (old, new))
    places = {modifier._place() for modifier in has}
    yield from (f"{who} gains {m}" for m in has if m not in had)
    yield from (f"{who} loses {m._name}" for m in had if m._place() not in places)
    for field in new._fields():
        was, now = getattr(old, field.attribute), getattr(new, field.attribute)
        words = new._shown.get(field.attribute)
        if was == now or (not words and old._written(field) == new._written(field)):
            continue
        if field.attribute in new._unseen:
            yield from _tellings(field.name, was, now, False)
        elif field.attribute in new._tracks and _is_amount(was) and _is_amount(now):
            if now < was:
                yield f"{who} loses {_show(was - now)} {words} ({_show(now)} left)"
            else:
                yield f"{who} gains {_show(now - was)} {words} (now {_show(now)})"
        elif (words or fully) and isinstance(now, bool) and new._shown:
            yield f'{who} is {"" if now else "no longer "}marked "{words or _spaced(field.name)}"'
        else:
            label = f"{who}'s {words or field.name}" if new._shown else field.name
            yield from _tellings(label, was, now, fully or bool(words))


def _is_amount(value: object) -> bool:
    return type(value) is int or isinstance(value, Fraction)


def _same_records(old: Any, new: Any) -> bool:
    """Whether both are lists of the same people or things."""
    if not (isinstance(old, tuple) and isinstance(new, tuple)) or len(old) != len(new):
        return False
    pairs = zip(old, new, strict=True)
    return all(
        isinstance(a, _Record) and isinstance(b, _Record) and a.name == b.name for a, b in pairs
    )
