"""The JSON Schema of a kind's entries: the checker validates with it, and `schema` prints it.

People spell keys and labels loosely, so each is offered exactly, to complete from, and also allowed
by a pattern. The checker has made every name exact before it validates, and asks for no patterns.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, assert_never
from urllib.parse import quote

from rulewright import model
from rulewright.runtime.labels import _label_key
from rulewright.syntax.data.pieces import NO, NOTHING, YES

Schema = dict[str, Any]

TEXT: Schema = {"type": ["string", "number", "boolean"]}  # `No` and `010` are texts too
_BLANK: Schema = {"type": "null"}
_OBJECT: Schema = {"type": "object"}
_GAP = r"[\s_–—−-]*"
_SIGN = "[-+−–]"
_DICE = r"([0-9\sdDfF%()\[\],.+*/−–-]|(explode|again|digits|copies)\(|die\[|depth:|on:)*[0-9fF%)\]]"


class SchemaWriter:
    """Each method gives a schema, which may refer to `definitions`."""

    def __init__(self, loose: bool, prose: Callable[[model.Text], str] | None = None) -> None:
        self._loose, self._prose = loose, prose
        self.definitions: dict[str, Schema] = {}

    def define(self, name: str, write: Callable[[], Schema]) -> Schema:
        if name not in self.definitions:
            self.definitions[name] = {}  # a kind may hold values of itself
            self.definitions[name] = write()
        return {"$ref": f"#/$defs/{quote(name)}"}

    def entry(self, kind: model.Kind) -> Schema:
        return self.define(f"{kind}.entry", lambda: self._entry(kind))

    def _entry(self, kind: model.Kind) -> Schema:
        uses, text = self._uses(kind), self._type(model.TEXT, may_be_blank=True)
        paragraphs = {"if": {"type": "array"}, "then": {"items": TEXT}, "else": text}
        offered = {
            "name": TEXT,
            "about": paragraphs | {"description": "Markdown for the sheet."},
            "id": text | {"description": "Tells apart entries with one name."},
            "override": self._type(model.BOOL, may_be_blank=True),
            "errata": {"type": ["object", "string", "null"], "additionalProperties": TEXT},
            "with": uses,
        }
        unoffered = {"modifiers": uses}
        fields = [
            f for f in kind.fields.values() if not f.built_in and (self._loose or not f.derived)
        ]
        for field in fields:
            type_ = self._type(field.type, may_be_blank=field.value is not None)
            (unoffered if field.private else offered)[field.name] = type_ | self.about(field)
        keys = offered | unoffered
        taken = set(map(_label_key, keys))
        headings = {
            field.name: [each for each in field.headings if _label_key(each) not in taken]
            for field in (*fields, kind.fields["about"])
        }
        unoffered |= {each: keys[name] for name in headings for each in headings[name]}
        needed = [[f.name, *headings[f.name]] for f in kind.stored if f.value is None]
        schema = self.object(offered, needed, unoffered)
        return schema if needed else schema | {"type": ["object", "null"]}

    def _uses(self, kind: model.Kind) -> Schema:
        named = {each.name: self._arguments(each) for each in kind.modifiers}
        # `Move: 2` for the form `Move {level}`, and `Ranged:` for one without a hole.
        keyed = {
            form.parts[0].strip(): self._type(form.holes[0].type) if form.holes else _BLANK
            for each in kind.modifiers
            for form in each.forms
            if isinstance(form.parts[0], str) and len(form.parts) < 3
        }
        by_name = self.object(named, [], {k: v for k, v in keyed.items() if k not in named})
        use = self.define(
            f"{kind}.modifier", lambda: {"if": _OBJECT, "then": by_name, "else": self._named(kind)}
        )
        listed = {"items": use} | ({} if kind.modifiers else {"maxItems": 0})
        single = {"anyOf": [use, _BLANK, matching(NOTHING)]}
        either = {"if": {"type": "array"}, "then": listed, "else": single}
        return self.define(f"{kind}.modifiers", lambda: either)

    def _named(self, kind: model.Kind) -> Schema:
        """Modifiers in a text."""
        offered = [{"const": m.name} | self.about(m) for m in kind.modifiers if not m.private]
        if not self._loose:
            return {"enum": [each.name for each in kind.modifiers]}
        arguments = r"(\s*\(.*\)|[\s:]+[^,;]+)?"
        forms = [_loose(each.name) + arguments * bool(each.parameters) for each in kind.modifiers]
        written = [(each, form) for each in kind.modifiers for form in each.forms]
        forms += [_form(form) for _, form in written]
        examples = {text: m for m, form in written if not m.private and (text := form.at_level())}
        offered += [{"const": text} | self.about(each) for text, each in examples.items()]
        one = rf"""\s*["“]?({"|".join(forms) or "(?!)"})["”]?\s*"""
        # A YAML parser cuts `[Skill(Stealth, 2)]` at the comma.
        cut = [{"type": "string", "pattern": r"^[^()]*(\([^()]*|\))$"}] * any(
            len(each.parameters) > 1 for each in kind.modifiers
        )
        return {"anyOf": [*offered, {"type": "string", "pattern": f"^({one}([,;]|$))+$"}, *cut]}

    def _arguments(self, modifier: model.Modifier) -> Schema:
        types = {each.name: self._type(each.type) for each in modifier.parameters}
        needed = [[each.name] for each in modifier.parameters if each.default is None]
        in_order = [*types.values()]
        listed = {"minItems": len(needed), "maxItems": len(types)}
        listed_types = {"prefixItems": in_order} if types else {}
        single = [*[_BLANK] * (not needed), *in_order[:1] * (len(needed) < 2)]
        unnamed = {"if": {"type": "array"}, "then": listed | listed_types}
        unnamed["else"] = {"anyOf": single} if single else {"not": {}}
        named = self.object(types, needed)
        return {"if": _OBJECT, "then": named, "else": unnamed} | self.about(modifier)

    def _type(self, type_: model.Type, may_be_blank: bool = False) -> Schema:
        if may_be_blank:
            return self.define(f"{type_}.blank", lambda: {"if": _BLANK, "else": self._type(type_)})
        return self.define(f"{type_}.value", lambda: self._values(type_))

    def _values(self, type_: model.Type) -> Schema:
        type_ = model.sealed_type(type_)
        match type_:
            case model.OptionalType(item):
                return {"if": {"anyOf": [_BLANK, matching(NOTHING)]}, "else": self._type(item)}
            case model.ListType(item):
                return {"if": {"type": "array"}, "then": {"items": self._type(item)}, "else": TEXT}
            case model.Enum(is_scale=True):
                steps = "|".join(_loose(value.name) for value in type_.values)
                past = {"type": "string", "pattern": rf"^({steps})?\s*{_SIGN}?\s*[0-9]+$"}
                return {"anyOf": [self.labels(type_), {"type": "integer"}, past]}
            case model.Enum():
                return self.labels(type_)
            case model.Kind():
                named = {"anyOf": [self.labels(type_), TEXT]}
                return {"if": _OBJECT, "then": self.entry(type_), "else": named}
            case model.IntRange(low, high):
                return _integer(minimum=low, maximum=high)
            case model.Primitive():
                return self._primitive(type_)
            case _:
                assert_never(type_)

    def _primitive(self, type_: model.Primitive) -> Schema:
        if type_ is model.INT:
            return _integer()
        if type_ is model.NUMBER:
            return _or_text({"type": "number"}, rf"{_SIGN}?[0-9 .,/eE¼-¾⅐-⅞]+")
        if type_ is model.DICE:
            return _or_text({"type": "integer"}, _DICE)
        if type_ is model.BOOL:
            return {"anyOf": [{"type": "boolean"}, {"enum": [0, 1]}, matching(YES | NO)]}
        return TEXT

    def labels(self, type_: model.Enum | model.Kind) -> Schema:
        return self.define(str(type_), lambda: self._labels(type_))

    def _labels(self, type_: model.Enum | model.Kind) -> Schema:
        members = type_.values if isinstance(type_, model.Enum) else type_.entries
        names = [each.name for each in members]
        ids = [id_ for each in members if (id_ := getattr(each, "id", None))]
        if not self._loose:
            return {"enum": names + ids}
        offered = [m.name for m in members if not m.private and names.count(m.name) == 1] + ids
        forms: list[Schema] = [{"enum": list(dict.fromkeys(offered))}] if offered else []
        aliases = [alias for each in members for alias in getattr(each, "aliases", ())]
        if isinstance(type_, model.Kind):
            forms += [{"type": "string", "pattern": f"^{_form(each)}$"} for each in type_.forms]
        return {"anyOf": [*forms, matching(names + ids + aliases)]}

    def about(self, declaration: model.Declaration) -> Schema:
        about = self._prose and declaration.prose and self._prose(declaration.prose)
        return {"description": about} if about else {}

    def object(
        self,
        offered: Mapping[str, Schema],
        needed: list[list[str]],
        unoffered: Schema | None = None,
    ) -> Schema:
        """The `unoffered` keys are allowed, but an editor does not complete them.

        Each key that is `needed` is listed with its other headings.
        """
        properties = {**offered, **(unoffered or {})}
        closed = _OBJECT | {"additionalProperties": False}
        if not self._loose:
            return closed | {"properties": properties, "required": [keys[0] for keys in needed]}
        patterns = {
            whole([key]): {word: part for word, part in schema.items() if word != "description"}
            for key, schema in properties.items()
        }
        schema = closed | {"properties": dict(offered), "patternProperties": patterns}
        return schema | ({"allOf": [has(*keys) for keys in needed]} if needed else {})


def _integer(**ends: int | None) -> Schema:
    number = {"type": "integer"} | {key: end for key, end in ends.items() if end is not None}
    return _or_text(number, rf"{_SIGN}?\s*[0-9]+([.,]0*)?")


def _or_text(schema: Schema, pattern: str) -> Schema:
    return {"if": {"type": "string"}, "then": {"pattern": f"^{pattern}$"}, "else": schema}


def has(key: str, *headings: str) -> Schema:
    return {"if": lacks(key, *headings), "then": {"required": [key]}}


def lacks(*keys: str) -> Schema:
    return {"propertyNames": {"not": {"pattern": whole(keys)}}}


def matching(labels: Iterable[str]) -> Schema:
    return {"type": "string", "pattern": whole(sorted(labels))}


def whole(labels: Iterable[str]) -> str:
    return f"^({'|'.join(dict.fromkeys(map(_loose, labels)))})$"


def _form(form: model.Form) -> str:
    def hole(type_: model.Type) -> str:
        if isinstance(type_, model.Enum):
            return f"({'|'.join(_loose(value.name) for value in type_.values)})"
        return "[-+−]?[0-9]+" if model.is_int(type_) else "[^,;]+"

    gap = r"\s*"
    return gap.join(_loose(p) if isinstance(p, str) else hole(p.type) for p in form.parts)


def _loose(label: str) -> str:
    """A pattern for a label in any case, with or without the gaps between its words."""
    parts = (_any_case(each) if _label_key(each) else _GAP for each in " ".join(label.split()))
    return "".join(parts)


def _any_case(character: str) -> str:
    if character in "'’":
        return "['’]"
    cases = [each for each in (character.upper(), character.lower()) if len(each) == 1]
    if len(set(cases)) > 1:
        return f"[{''.join(cases)}]"
    # Editors read patterns as JavaScript does, which refuses any needless escape.
    return f"\\{character}" if character in r"\^$.*+?()[]{}|" else character
