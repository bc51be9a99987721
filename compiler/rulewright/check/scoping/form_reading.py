"""Reads a text by a `written` form, as loosely as labels match."""

from __future__ import annotations

import re
import unicodedata

from rulewright import model
from rulewright.check.scoping.scope import Scope
from rulewright.syntax import tree

_LONGEST = 200
_PLAIN = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("‘’", "'"))
_GAP = re.compile(r"(?P<joint>(?<=\w)[\s_-]+(?=\w))|(?P<space>\s+)|.")


def read_form(
    scope: Scope, form: model.Form, text: str, kept: bool = True
) -> dict[model.Hole, str] | None:
    """What stands in each hole, if the text has this form. A `kept` form is one of the model's."""
    if form.origin not in scope.unit.lineage or len(text) > _LONGEST:
        return None
    patterns = scope.world.form_patterns if kept else {}
    if (pattern := patterns.get(id(form))) is None:
        pattern = patterns[id(form)] = _pattern(form)
    match = pattern.fullmatch(_plain(text).strip())
    return match and dict(zip(form.holes, match.groups(), strict=True))


def reads_as(form: model.Form, text: str) -> bool:
    return bool(_pattern(form).fullmatch(_plain(text[:_LONGEST]).strip()))


def _pattern(form: model.Form) -> re.Pattern[str]:
    parts = (_words(p) if isinstance(p, str) else f"({_hole(p.type)})" for p in form.parts)
    return re.compile("".join(parts), re.I)


def as_arguments(filled: dict[model.Hole, str], place: tree.Node) -> list[tree.Argument]:
    """Bare words stay bare, since only a text in quotes or in data can make up a name."""
    arguments = []
    for hole, text in filled.items():
        is_bare = type(place) in (tree.Name, tree.Phrase) and isinstance(hole.type, model.Kind)
        value = tree.Phrase(place.span, text) if is_bare else tree.Cell(place.span, text)
        name = tree.Name(place.span._replace(end=place.span.start), hole.name)
        arguments.append(tree.Argument(place.span, name, value))
    return arguments


def _plain(text: str) -> str:
    return re.sub(r"\+\s+(?=[0-9])", "+", unicodedata.normalize("NFKC", text).translate(_PLAIN))


def _words(text: str) -> str:
    gaps = {"joint": r"[\s_-]*", "space": r"\s+"}
    return _GAP.sub(lambda part: gaps.get(part.lastgroup or "") or re.escape(part[0]), _plain(text))


def _hole(type_: model.Type) -> str:
    if model.is_int(type_):
        return "[-+]?[0-9]+"
    if type_ is model.NUMBER:
        return "[-+]?[0-9][0-9./]*"
    if isinstance(type_, model.Enum):
        return "|".join(_words(value.name) for value in type_.values)
    if isinstance(type_, model.Kind) and not type_.forms:
        labels = (label for each in type_.entries for label in (each.name, each.key, *each.aliases))
        return "|".join(map(_words, labels)) or "(?!)"
    return ".+?" if type_ is model.TEXT else "[^:]+?"  # so that a slip after a colon is no name
