"""Small pieces of English: articles, lists, figures, and names from code as words."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fractions import Fraction

from rulewright.runtime import _show

NOTHING = "—"
_EXPLOSION = re.compile(r"(explode|again)\((.+?)(?:, depth: (\d+))?(?:, on: ([^)]+))?\)")
_ABBREVIATIONS = ("AC", "CR", "DC", "GM", "HP", "MP", "NPC", "XP")
_VOWEL_SOUND = re.compile(r"(?!uni[^nmd]|u[rst][aeiou]|eu|once|one\b)[aeiou]|hour|hono|honest|heir")


def shown(value: object) -> str:
    """A text as it is, and any other value typeset."""
    return value if type(value) is str else typeset(_show(value))


def typeset(figure: str) -> str:
    """Numbers or dice with a true minus sign, and without the language's own notation."""
    if figure.isalnum():
        return figure
    figure = re.sub(r"digits\((\d+)d(\d)\)", lambda d: f"d{d[2] * int(d[1])}", figure)
    figure = _EXPLOSION.sub(_explosion, figure)
    figure = re.sub(r"(\d*)die\[(.*?)\]", r"\1d(\2)", figure)
    return re.sub(r"(?<![^ (])-(?=[ \dd])", "−", figure)


def _explosion(found: re.Match[str]) -> str:
    verb, dice, depth, faces = found.groups()
    faces = faces and faces.strip("[]").replace("..", "–")
    return f"{dice} ({exploding(verb == 'again', depth, faces)})"


def exploding(apart: bool, depth: str | None, faces: str | None) -> str:
    words = "adding a die" if apart else "exploding"
    if faces or apart:
        words += f" on {faces or 'the top face'}"
    return f"{words}, up to {depth} more" if depth else words


def signed(number: int | Fraction) -> str:
    return f"+{shown(number)}" if number > 0 else shown(number)


def span_of(low: object, high: object) -> str:
    """A range, either of whose ends may be None."""
    if low is None or high is None:
        return f"{shown(high)} or less" if low is None else f"{shown(low)} or more"
    ends = list(dict.fromkeys([shown(low), shown(high)]))
    return ("–" if all(end.isdigit() for end in ends) else " to ").join(ends)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def uncapital(label: str) -> str:
    """For the middle of a sentence. An abbreviation stays as it is."""
    return label[0].lower() + label[1:] if label[1:2].islower() else label


def sentence(text: str) -> str:
    return capital(text if text.endswith((".", "?", "!", ":")) else f"{text}.")


def singular(noun: str) -> str:
    return re.sub(r"(?<![su])s$", "", re.sub(r"ies$", "y", noun))


def counted(count: int, one: str, many: str | None = None) -> str:
    many = many or f"{one}s"
    return f"{count:,} {one if count == 1 else many}"


def with_article(noun: str) -> str:
    return f"{'an' if _VOWEL_SOUND.match(noun.lower()) else 'a'} {noun}"


def series(words: Sequence[str], last: str = "or") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


class Speller:
    """Turns names into words, with the capitals of any abbreviation that the prose uses."""

    def __init__(self, prose: Iterable[str]) -> None:
        words = set(re.findall(r"\w+", " ".join(prose)))
        self._abbreviations = {word.lower(): word for word in _ABBREVIATIONS} | {
            word.lower(): word
            for word in words
            if word.isupper() and len(word) > 1 and word.lower() not in words
        }

    def words(self, name: str) -> str:
        spaced = re.sub(r"(?<=[a-z])[A-Z](?=[a-z])", lambda start: f" {start[0].lower()}", name)
        return " ".join(self._abbreviations.get(w, w) for w in spaced.replace("_", " ").split())

    def title(self, name: str) -> str:
        return capital(self.words(name))
