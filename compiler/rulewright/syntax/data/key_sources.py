"""Takes fields from where the block of an `include` says that they are."""

from __future__ import annotations

from collections.abc import Iterator

from rulewright.diagnostics import Code, Diagnostic, did_you_mean, nearest
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_Step = tree.Name | tree.Literal


class KeyMapper:
    def __init__(self, sources: list[tree.KeySource]) -> None:
        self._sources = sources
        self._seen: dict[_Step, dict[str, None]] = {}  # the keys that each step had to choose from
        self._found: set[_Step] = set()

    def entry(self, record: tree.Record) -> tree.Record:
        return self._record(record, self._sources)

    def faults(self) -> Iterator[Diagnostic]:
        """A key that some entries lack is a blank in those. One that all lack is a slip."""
        for step, keys in self._seen.items():
            if step in self._found:
                continue
            if isinstance(step, tree.Name):
                message, guess = f"No entry has a key `{step.text}` here.", nearest(step.text, keys)
                fix = guess and (guess if guess.isidentifier() else f'"{guess}"')
                hint = did_you_mean(step.text, keys)
                yield Diagnostic(Code.UNKNOWN_FIELD, step.span, message, hint, fix=fix)
            else:
                message = f"No entry has a list with an item {step.value} here."
                yield Diagnostic(Code.UNKNOWN_FIELD, step.span, message, "The first item is 0.")

    def _record(self, record: tree.Record, sources: list[tree.KeySource]) -> tree.Record:
        """What the block names comes first. Any other key is spare."""
        fields = []
        for source in sources:
            value = self._follow(record, source.path) or tree.Cell(record.span, "")
            fields.append(
                tree.Argument(source.span, source.target, self._within(value, source.inner))
            )
        taken = {_label_key(source.target.text) for source in sources}
        fields += [
            tree.Spare(pair.span, pair.name, self._within(pair.value, None))
            for pair in record.fields
            if pair.name and _label_key(pair.name.text) not in taken
        ]
        return tree.Record(record.span, fields, [])

    def _within(self, value: tree.Expr, sources: list[tree.KeySource] | None) -> tree.Expr:
        if isinstance(value, tree.ListOf):
            return tree.ListOf(value.span, [self._within(item, sources) for item in value.items])
        return self._record(value, sources or []) if isinstance(value, tree.Record) else value

    def _follow(self, value: tree.Expr, path: list[_Step]) -> tree.Expr | None:
        """A key of a list is that key of each of its items."""
        if not path:
            return value
        step, inner = path[0], None
        if isinstance(step, tree.Name) and isinstance(value, tree.ListOf):
            items = (self._follow(item, path) for item in value.items)
            return tree.ListOf(value.span, [item for item in items if item])
        keys = self._seen.setdefault(step, {})
        match step, value:
            case tree.Name(text=key), tree.Record(fields=fields):
                pairs = {pair.name.text: pair.value for pair in fields if pair.name}
                keys.update(dict.fromkeys(pairs))
                alike = (
                    each for name, each in pairs.items() if _label_key(name) == _label_key(key)
                )
                inner = pairs.get(key) or next(alike, None)
            case tree.Literal(value=int(at)), tree.ListOf(items=listed):
                inner = listed[at] if -len(listed) <= at < len(listed) else None
        if inner:
            self._found.add(step)
        return inner and self._follow(inner, path[1:])
