"""Dice as other tools write them, and how this language says the same."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_REACH = 160  # characters on each side of a place
_MOST_LISTED = 20  # faces in a hint
_KEEPING = {
    "keep_highest": "kh|k|b| ?keep(?: highest| best)?",
    "keep_lowest": "kl|w| ?keep (?:lowest|worst)",
    "drop_highest": "dh|ph|-h| ?drop highest",
    "drop_lowest": "dl|pl|d|-l| ?drop(?: lowest)?",
}
_HEAD = r"(?P<count>\([^()\n]*\)|\b[0-9]{0,9})d(?P<sides>[0-9]{1,9}+|f(?!udge|ate)|%|\([^()\n]*\))"
# Roll20's, Foundry's and Avrae's. The longest spelling of each comes first.
_ENDING = (
    r"( ?keep(?: highest| best| lowest| worst)?| ?drop(?: highest| lowest)?| ?k[hl]?|[dp][hl]|-[hl]"
    r"|!!|!|xo|r[or]|cs|min?|max?|[bwdxerst])(?:(?:([<>]=?|=)|(?<=[ptl]) )?([0-9]{1,9}+))?"
)
_KNOWN = rf"(?: x [0-9]{{1,9}}+|(?:{_ENDING})+)(?![\w=!])"
_UNKNOWN = r"(?:[<>]=?[0-9]++)?(?:[a-z]|!(?!=))(?:[\w!]|[<>]=?[0-9])*"
_NOTATION = re.compile(
    rf"(?P<roll>\broll +)?(?P<dice>{_HEAD}(?:(?P<endings>{_KNOWN})|{_UNKNOWN}))", re.I
)
_IN_GENERAL = (
    "Functions do what its endings do: `keep_highest`, `drop_lowest`, `explode`, `again`, "
    "`reroll` and `count`. For anything else, go through the roll's `faces`."
)


class Foreign(NamedTuple):
    """Some such dice in a text, with any `roll` before them."""

    start: int
    end: int
    written: str
    plain: str  # the dice without their endings
    form: str | None  # ours, if there is one
    remarks: tuple[str, ...] = ()

    @property
    def rolls(self) -> bool:
        return bool(self.form and re.search(r"\broll ", self.form))

    @property
    def advice(self) -> str:
        return " ".join([f"Write `{self.form}`.", *self.remarks]) if self.form else _IN_GENERAL

    @property
    def advice_for_a_value(self) -> str:
        """Where nothing is rolled: in a constant, an entry or a data file."""
        return for_a_rule(self.plain, self.form) if self.form and self.rolls else self.advice


def for_a_rule(dice: str, form: str) -> str:
    return f"Give only the dice here: `{dice}`. A rule does the rest, as in `{form}`."


def for_a_table(form: str) -> str:
    return f"A table rolls only dice. Give it a key, like `(total: int)`, and pass it `{form}`."


def found_in(
    text: str, start: int = 0, end: int | None = None, rolled: bool = False
) -> Iterator[Foreign]:
    """Dice alone are left unrolled, unless they follow `roll` or are to be `rolled`."""
    for match in _NOTATION.finditer(text, start, len(text) if end is None else end):
        sides = match["sides"].replace("f", "F")
        found = Foreign(*match.span(), match["dice"], f"{match['count']}d{sides}", None)
        with suppress(_NoForm):
            endings = (match["endings"] or "").lower()
            form, is_rolled, remarks = _translated(match["count"], sides, endings)
            if (rolled or match["roll"]) and not is_rolled:
                form = f"roll {form}"
            found = found._replace(form=form, remarks=tuple(dict.fromkeys(remarks)))
        yield found


def found_at(text: str, at: int, rolled: bool = False) -> Foreign | None:
    near = found_in(text, max(0, at - _REACH), at + _REACH, rolled)
    return next((each for each in near if each.end - len(each.written) <= at < each.end), None)


class _NoForm(Exception):
    pass


def _translated(count: str, sides: str, endings: str) -> tuple[str, bool, list[str]]:
    """Our form, whether it is rolled already, and remarks."""
    form = plain = f"{count}d{sides}"
    shown = range(1, int(sides) + 1 if sides.isdecimal() else 0)
    is_rolled, remarks = False, []
    if not endings:
        raise _NoForm
    if only := re.fullmatch("(d|x| x )([0-9]+)", endings):
        if only[1] == " x " or (only[1] == "x" and int(only[2]) not in shown):
            return f"roll {plain} * {only[2]}", True, []
        if only[1] == "x":
            remarks.append(f"If it means to multiply, write `roll {plain} * {only[2]}`.")
        elif count[:1] != "(" and int(only[2]) >= int(count or 1):  # too many to drop
            return f"(roll {plain})d{only[2]}", False, []
    for word, sign, number in _merged(re.findall(_ENDING, endings)):
        faces = _faces(sign, number)
        pool = form if is_rolled else f"roll {form}"
        listed = shown if form == plain and len(shown) <= _MOST_LISTED else ()
        if sign in ("<", ">"):
            also = _faces(f"{sign}=", number)
            remarks.append(f"Where `{sign}` takes in the {number} itself, write `{also}`.")
        if word in ("!!", "!", "x", "xo", "e"):
            form = f"explode({form}{', depth: 1' * (word == 'xo')}{faces and ', on: '}{faces})"
            if word == "!" and not is_rolled:
                remarks.append(
                    "If each further throw is a die of its own, write `again` for `explode`."
                )
        elif word in ("cs", "s", "t") and number:
            form = f"count({pool}, {faces if sign or word == 'cs' else f'{number}..'})"
        elif word in ("r", "rr", "ro"):
            form = f"reroll({pool}, on: {faces or 1})"
            if word != "ro":
                remarks.append(_once_only(count, listed, faces or "1"))
        elif word[0] == "m" and listed and number:
            bound = max if word[1] == "i" else min
            form = f"{count}die{[bound(face, int(number)) for face in listed]}"
        else:
            names = (name for name, words in _KEEPING.items() if re.fullmatch(words, word.strip()))
            if sign or (name := next(names, None)) is None:
                raise _NoForm
            form = f"{name}({pool}, {number or 1})"
        is_rolled |= f"({pool}," in form
    return form, is_rolled, remarks


def _merged(endings: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """`r1r2` is one reroll, of either face."""
    merged: list[tuple[str, str, str]] = []
    for word, sign, number in endings:
        if merged and word[0] == "r" and merged[-1][:2] == (word, sign) == (word, "") and number:
            number = f"[{merged.pop()[2].strip('[]') or 1}, {number}]"
        merged.append((word, sign, number))
    return merged


def _faces(sign: str, number: str) -> str:
    if sign in ("", "="):
        return number
    end = int(number) + {"<": -1, ">": 1}.get(sign, 0)
    return f"..{end}" if sign[0] == "<" else f"{end}.."


def _once_only(count: str, shown: range | tuple[()], faces: str) -> str:
    numbers = [*map(int, re.findall("[0-9]+", faces))]
    below, above = faces.startswith(".."), faces.endswith("..")
    others = [
        face
        for face in shown
        if not (face in numbers or (below and face < numbers[0]) or (above and face > numbers[0]))
    ]
    until = f"; for dice that never show such a face, roll `{count}die{others}`" if others else ""
    return f"That throws a die only once more{until}."
