"""The game master's corrections to the board, from a few plain words."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from rulewright import model
from rulewright.diagnostics import did_you_mean
from rulewright.play.encounter import Encounter, Mistake
from rulewright.runtime import RuleError, _Modifier, _Record
from rulewright.runtime.labels import _label_key

FORMS = (
    "NAME loses 5 FIELD, NAME gains 1 FIELD, NAME FIELD = 3, NAME gains TRAIT 2, NAME loses TRAIT"
)

_VERBS = {"gains": 1, "gain": 1, "loses": -1, "lose": -1, "takes": -1, "take": -1}
_HEALS = {"heals", "heal", "regains", "regain", "recovers", "recover"}
_HAS_TRAIT = re.compile(r"(?:is|gets|becomes)(?: (?P<ends>no longer|not))? (?P<trait>\D.*)", re.I)
_NUMBER = re.compile(r"[-+]?[0-9]{1,18}")
_YES_NO = {"yes": True, "true": True, "no": False, "false": False}


def subject(words: str, board: Sequence[_Record]) -> tuple[_Record, str] | None:
    """The fighter whose name the words begin with, and the rest of them."""
    named = {_label_key(each.name): each for each in board}
    for head, rest in splits(re.sub(r"(?<=\w)(?:'s|’s|\.(?=[^\W\d]))", " ", words)):
        if value := named.get(_label_key(head)):
            return value, rest
    return None


def corrected(encounter: Encounter, value: _Record, words: str) -> _Record:
    """The fighter after a correction such as `loses 5 HP`. Raises `Mistake`."""
    verb, _, rest = words.strip().partition(" ")
    heals = verb.lower() in _HEALS
    sign, rest = 1 if heals else _VERBS.get(verb.lower()), rest.strip()
    amount, _, what = rest.partition(" ")
    try:
        if sign and _NUMBER.fullmatch(amount):
            is_damage = what.lower() == "damage" and (heals or verb.lower().startswith("take"))
            is_health = is_damage or (heals and not what)
            field = _health(encounter, value) if is_health else _field(encounter, value, what)
            return _with_field(encounter, value, field, "+" if sign > 0 else "-", amount)
        if sign and rest and not heals:
            return _with_trait(value, rest, sign > 0)
        if said := _HAS_TRAIT.fullmatch(words.strip()):
            return _with_trait(value, said["trait"], not said["ends"])
        if parts := re.fullmatch(r"(.+?)(?:\s*([-+]?)=\s*|\s+(?:is|to)\s+|\s+([-+]?))(\S+)", words):
            field = _field(encounter, value, parts[1])
            return _with_field(encounter, value, field, parts[2] or parts[3] or "", parts[4])
    except RuleError as error:
        raise Mistake(str(error)) from None
    raise Mistake(f"I can't tell what to change. Write one of these: {FORMS}.")


def splits(words: str) -> Iterator[tuple[str, str]]:
    """Each way to cut them in two, the longest first part first."""
    parts = words.split()
    for count in range(len(parts), 0, -1):
        yield " ".join(parts[:count]), " ".join(parts[count:])


def _health(encounter: Encounter, value: _Record) -> model.Field:
    """What damage comes off: the first track, if it runs down to a floor."""
    tracks = encounter.kind_of(value).tracks
    if tracks and tracks[0].floor is not None:
        return _field(encounter, value, tracks[0].name)
    example = f"{value.name} loses 5 {tracks[0].name if tracks else 'FIELD'}"
    raise Mistake(f"Say which number changes, with `loses` or `gains`, as in `{example}`.")


def _field(encounter: Encounter, value: _Record, name: str) -> model.Field:
    kind = encounter.kind_of(value)
    public = [field for field in kind.fields.values() if not field.private and not field.built_in]
    for field in public:
        if _label_key(field.name) == _label_key(name):
            if field.derived or field.modified:
                raise Mistake(f"`{field.name}` is worked out from other things, so change those.")
            return field
    if not name and kind.tracks:
        return kind.tracks[0]
    hint = did_you_mean(name, (field.name for field in [*kind.status, *public]))
    raise Mistake(f"{value.name} has no `{name}`. {hint or ''}".strip())


def _with_field(
    encounter: Encounter, value: _Record, field: model.Field, sign: str, given: str
) -> _Record:
    new, old = _plain_value(given), encounter.program.read(value, field)
    if sign:
        if type(new) is not int or isinstance(old, bool) or not isinstance(old, int):
            raise Mistake(f"Only a number can be added to, and only with a number: {field.name}.")
        new = old + new if sign == "+" else old - new
    if field.floor is not None and type(new) is int:
        new = max(field.floor, new)
    return value.replace(**{encounter.program.names.of(field): new})


def _with_trait(value: _Record, words: str, gains: bool) -> _Record:
    traits = {key: sort for key, sort in value._modifier_classes.items() if not sort._private}
    for name, rest in splits(re.sub(r"[(),]", " ", words)):
        if sort := traits.get(_label_key(name)):
            if gains:
                return value._gaining(_made(sort, rest))._verify()
            if (changed := value._without(sort)) is value:
                raise Mistake(f"{value.name} has no {sort._name} to lose.")
            return changed._verify()
    hint = did_you_mean(words, (sort._name for sort in traits.values()))
    raise Mistake(f"There is no trait `{words}`. {hint or ''}".strip())


def _made(sort: type[_Modifier], arguments: str) -> _Modifier:
    wanted = [parameter.name for parameter in sort._parameters()]
    given = [arguments] if arguments and len(wanted) == 1 else arguments.split()
    try:
        return sort(*map(_plain_value, given))
    except TypeError:
        written = " ".join([sort._name, *map(str.upper, wanted)])
        raise Mistake(f"Write it like `{written}`.") from None


def _plain_value(word: str) -> Any:
    """A label or a fraction stays as words, which the field or the parameter reads."""
    if _NUMBER.fullmatch(word):
        return int(word)
    return None if word.lower() == "none" else _YES_NO.get(word.lower(), word)
