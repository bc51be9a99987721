"""Dice as other tools write them, and how this language says the same."""

from __future__ import annotations

import re

# Roll20's, Foundry's and Avrae's endings. The longest spelling of each comes first.
_ENDING = r"(kh|kl|k|dh|dl|d|ph|pl|!!|!|xo|x|e|ro|rr|r|cs)(?:([<>]=?|=)?([0-9]+))?"
NOTATION = rf"[0-9]*[dD](?:[0-9]++|F|%)(?:{_ENDING})+(?![\w=])"
_KEEPING = {
    **dict.fromkeys(("kh", "k"), "keep_highest"),
    "kl": "keep_lowest",
    **dict.fromkeys(("dh", "ph"), "drop_highest"),
    **dict.fromkeys(("dl", "d", "pl"), "drop_lowest"),
}


def our_form(text: str, rolled: bool = False) -> str | None:
    """None if it is no such notation. Dice alone are left unrolled, unless `rolled`."""
    if not re.fullmatch(NOTATION, text):
        return None
    head = re.match("[0-9]*[dD](?:[0-9]+|F|%)", text)
    assert head
    form, is_pool = head[0].replace("D", "d"), False
    for word, sign, number in re.findall(_ENDING, text[head.end() :]):
        faces = _faces(sign, number)
        if word in ("!!", "!", "x", "xo", "e"):
            form = f"explode({form}{', depth: 1' * (word == 'xo')}{faces and ', on: '}{faces})"
            continue
        form, is_pool = form if is_pool else f"roll {form}", True
        if word in _KEEPING:
            form = f"{_KEEPING[word]}({form}, {number or 1})"
        elif word == "cs":
            form = f"count({form}, {faces or '…'})"
        else:
            form = f"reroll({form}, on: {faces or 1})"
    return f"roll {form}" if rolled and not is_pool else form


def advice(text: str, rolled: bool = False) -> str | None:
    if (form := our_form(text, rolled)) is None:
        return None
    hint = f"Write `{form}`."
    if times := re.fullmatch(r"([0-9]*d[0-9]+)x([0-9]+)", text):
        hint += f" If it means to multiply, write `roll {times[1]} * {times[2]}`."
    if re.search(r"(?<!!)!(?!!)", text):
        hint += " If each further throw is a die of its own, write `again` for `explode`."
    if re.search(r"r(?!o)", text):
        hint += " That throws each die once more at most."
    return hint


def _faces(sign: str, number: str) -> str:
    ends = {"<": "..{less}", "<=": "..{0}", ">": "{more}..", ">=": "{0}.."}
    return number and ends.get(sign, "{0}").format(
        number, less=int(number[:9]) - 1, more=int(number[:9]) + 1
    )
