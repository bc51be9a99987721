"""Numbers as people and spreadsheets write them."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction

_MINUS = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | {"⁄": "/"})
_VULGAR = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")
_DECIMAL = re.compile(r"(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,2})?")
_FRACTION = re.compile(r"(?:([0-9]+) )?([0-9]+) ?/ ?(0*[1-9][0-9]*)")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([., '’])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_ONE_MARK = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_LONGEST = 200


def plain(text: str) -> str:
    """Without its wide digits, its typographic minus and its odd spaces."""
    text = unicodedata.normalize("NFKC", _VULGAR.sub(" ", text))
    return " ".join(text.translate(_MINUS).split())


def readings(text: str, doubtful_point: bool) -> list[Fraction]:
    """What it may mean: nothing, one number, or for `1,500` two.

    `1.500` has two readings only if the point is doubtful.
    """
    text = plain(text)
    sign = -1 if text.startswith("-") else 1
    text = text[1:].lstrip() if text.startswith(("-", "+")) else text
    found = []
    if len(text) > _LONGEST:
        return [Fraction(10**_LONGEST)] if text.isdecimal() else []
    if _DECIMAL.fullmatch(text):
        found.append(Fraction(text.replace(",", ".")))
    elif parts := _FRACTION.fullmatch(text):
        found.append(int(parts[1] or 0) + Fraction(int(parts[2]), int(parts[3])))
    mark = _ONE_MARK.fullmatch(text)
    if (parts := _GROUPED.fullmatch(text)) and (not mark or mark[1] == "," or doubtful_point):
        found.append(Fraction(f"{parts[1].replace(parts[2], '')}.{parts[3] or 0}"))
    return [sign * value for value in found]
