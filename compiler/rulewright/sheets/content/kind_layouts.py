"""How a kind goes on the page: as its `layout` says, or else by good guesses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.describe.terms import changes_of


class Layout(NamedTuple):
    fields: list[model.Field]  # those that a player may see
    group: list[model.Field]
    columns: list[model.Field]
    price: model.Field | None
    symbol: model.Field | None
    chosen: bool  # the ruleset itself chose the columns
    sheet: list[model.Field]  # of a character sheet, if the ruleset chose them
    tracks: list[model.Field]  # what a player keeps in pencil
    newer: list[model.Field]  # a homebrew's, which the layout could not have named
    values: dict[str, model.Expr]
    parts: list[model.LayoutPart]
    reference: list[model.Declaration]

    @property
    def is_creature(self) -> bool:
        """Whether its values take part in play, and so have stat blocks."""
        return bool(self.tracks or self.sheet or "in_play" in self.values)


def merged_layout(ruleset: model.Ruleset, kind: model.Kind | None, name: str = "") -> model.Layout:
    """Of a kind, or else of the book or the screen. A homebrew's settings replace its base's."""
    whole = model.Layout(ruleset.header.span, name, kind)
    for each in ruleset.all(model.Layout):
        if each.kind is kind and (kind or each.name == name):
            whole.settings |= each.settings
            whole.values |= each.values
            whole.parts = each.parts or whole.parts
            whole.changed_by += each.changed_by
            for setting, named in each.named.items():
                whole.named[setting] = [*whole.named.get(setting, []), *named]
    return whole


def layout_of(ruleset: model.Ruleset, kind: model.Kind) -> Layout:
    written = merged_layout(ruleset, kind)
    settings = written.settings
    fields = [
        field
        for field in kind.fields.values()
        if not (field.private or field.built_in or field in settings.get("hides", ()))
    ]
    origins = {each.origin for each in ruleset.all(model.Layout) if each.kind is kind}
    newer = [field for field in fields if field.origin not in (kind.origin, *origins)]
    unforeseen = [field for field in newer if field.origin not in written.changed_by]

    def single(setting: str) -> model.Field | None:
        return next(iter(settings.get(setting, [])), None) or kind.fields.get(setting)

    def chosen(setting: str) -> list[model.Field]:
        return list(dict.fromkeys(settings[setting] + unforeseen)) if setting in settings else []

    group = settings.get("group", [])
    return Layout(
        fields,
        group,
        [f for f in chosen("columns") or fields if f not in group and not f.built_in],
        single("price") or _most_changed(kind, fields),
        single("symbol"),
        "columns" in settings,
        chosen("sheet"),
        kind.tracks,
        newer,
        written.values,
        written.parts,
        written.named.get("reference", []),
    )


def word_of(values: dict[str, model.Expr], setting: str) -> str:
    """A setting that is one word or a fixed text, or nothing."""
    value = values.get(setting)
    return str(value.value) if isinstance(value, model.Literal) else ""


def fills_only(modifier: model.Modifier, fields: Sequence[model.Field]) -> bool:
    """Whether all it does is add to some of those lists, which then speak for it."""
    changed = [change.field for change in changes_of(modifier)]
    is_listed = all(f in fields and isinstance(f.type, model.ListType) for f in changed)
    return bool(changed) and is_listed and not modifier.handlers and not modifier.brings


def is_figure(type_: model.Type) -> bool:
    """Whether its values are numbers or dice."""
    type_ = model.required(type_)
    return model.is_int(type_) or type_ in (model.NUMBER, model.DICE, model.POOL)


def _most_changed(kind: model.Kind, fields: Sequence[model.Field]) -> model.Field | None:
    """The number that most of a kind's modifiers change, if there is one."""
    changed = [{change.field for change in changes_of(modifier)} for modifier in kind.modifiers]
    counts = {f: sum(f in some for some in changed) for f in fields if is_figure(f.type)}
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best and counts[best] > max(1, len(changed) / 2) else None
