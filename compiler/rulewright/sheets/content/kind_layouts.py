"""Which fields a sheet uses for a kind: those that its `layout` names, or else good guesses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulewright import model
from rulewright.describe.terms import changes_of


class Layout(NamedTuple):
    group: list[model.Field]
    columns: list[model.Field]
    price: model.Field | None
    symbol: model.Field | None
    chosen: bool  # the ruleset itself chose the columns
    sheet: list[model.Field]  # of a character sheet, if the ruleset chose them
    tracks: list[model.Field]  # what a player keeps in pencil


def layout_of(ruleset: model.Ruleset, kind: model.Kind) -> Layout:
    written = [layout for layout in ruleset.all(model.Layout) if layout.kind is kind]
    settings = written[0].settings if written else {}

    def single(setting: str) -> model.Field | None:
        return next(iter(settings.get(setting, [])), None) or kind.fields.get(setting)

    def chosen(setting: str) -> list[model.Field]:
        if setting not in settings:
            return []
        # A field that a homebrew adds is one that the base's layout could not have named.
        authors = {kind.origin, written[0].origin, *written[0].changed_by}
        added = [field for field in public_fields(kind) if field.origin not in authors]
        return list(dict.fromkeys(settings[setting] + added))

    columns = chosen("columns") or public_fields(kind)
    group = settings.get("group", [])
    return Layout(
        group,
        [field for field in columns if field not in group and not field.built_in],
        single("price") or _most_changed(kind),
        single("symbol"),
        "columns" in settings,
        chosen("sheet"),
        settings.get("tracks", []),
    )


def public_fields(kind: model.Kind) -> list[model.Field]:
    return [field for field in kind.fields.values() if not field.private and not field.built_in]


def fills_only(modifier: model.Modifier, fields: Sequence[model.Field]) -> bool:
    """Whether all it does is add to some of those lists, which then speak for it."""
    changed = [change.field for change in changes_of(modifier)]
    is_listed = all(f in fields and isinstance(f.type, model.ListType) for f in changed)
    return bool(changed) and is_listed and not modifier.handlers and not modifier.brings


def is_figure(type_: model.Type) -> bool:
    """Whether its values are numbers or dice."""
    type_ = model.required(type_)
    return model.is_int(type_) or type_ in (model.NUMBER, model.DICE, model.POOL)


def _most_changed(kind: model.Kind) -> model.Field | None:
    """The number that most of a kind's modifiers change, if there is one."""
    changed = [{change.field for change in changes_of(modifier)} for modifier in kind.modifiers]
    counts = {
        field: sum(field in fields for fields in changed)
        for field in public_fields(kind)
        if is_figure(field.type)
    }
    best = max(counts, key=counts.__getitem__, default=None)
    return best if best and counts[best] > max(1, len(changed) / 2) else None
