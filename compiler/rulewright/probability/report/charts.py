"""Distributions as bar charts and tables, in lines of plain text."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from decimal import ROUND_CEILING, Context
from fractions import Fraction
from typing import Any

from rulewright.describe.plain_text import columns, wrapped
from rulewright.probability.report.json_and_csv import Case
from rulewright.probability.report.numbers import decimal, is_printable, label, percent, with_margin
from rulewright.probability.result import Distribution, Probability, in_order
from rulewright.runtime import _Scale

_BAR_WIDTH = 30
_LONGEST_FRACTION = 25
_MOST_ROWS = 60  # with more, rare outcomes share a row
_RARE = 0.0005
_MOST_COLUMNS = 8
_MOST_MESSAGES = 5


def chart(odds: Distribution, block: str) -> list[str]:
    """`block` is the character that bars are made of."""
    (odds,), lines = _told_apart([odds])
    varying = {name: part for name, part in odds.fields.items() if len(part.outcomes) > 1}
    for name, part in (varying if odds.fields else {"Value": odds}).items():
        lines += [*_bars(name, part, block), ""] if part.outcomes else []
    return [*lines, *_constants([odds]), *_losses(odds), *on_choices([odds]), _method([odds])]


def comparison(names: Sequence[str], cases: Sequence[Case], block: str) -> list[str]:
    """A row for each case, in which the names have other values."""
    every, lines = _told_apart([case.odds for case in cases])
    heads = [[label(value) for value in case.given] for case in cases]
    for name in every[0].fields:
        if len(_outcomes(parts := [odds.fields[name] for odds in every])) > 1:
            lines += [f"{name}:", *_rows(names, heads, parts, block), ""]
    if not every[0].fields:
        lines += [*_rows(names, heads, every, block), ""]
    cases_in_words = [", ".join(map("{} = {}".format, names, head)) for head in heads]
    return [*lines, *_notes(cases_in_words, every), *on_choices(every), _method(every)]


def remarks(cases: Sequence[str], every: Sequence[Distribution]) -> list[str]:
    """What no chart shows: the fields that never vary, failures, and how the odds were found."""
    return [*_notes(cases, every), *filter(None, [defaults_taken(every)]), _method(every)]


def _notes(cases: Sequence[str], every: Sequence[Distribution]) -> list[str]:
    lines = _constants(every) if len({tuple(odds.fields) for odds in every}) == 1 else []
    for where, odds in zip(cases, every, strict=True):
        lines += (line if line[0] == " " else f"With {where}: {line}" for line in _losses(odds))
    return lines


def _told_apart(every: list[Distribution]) -> tuple[list[Distribution], list[str]]:
    """Outcomes that would read alike, such as lists of records, are joined, with a note."""
    outcomes = [] if every[0].fields else _outcomes(every)
    if len(set(map(label, outcomes))) == len(outcomes):
        return every, []
    joined = (in_order((label(v), p) for v, p in odds.outcomes.items()) for odds in every)
    note = "Outcomes that read alike are shown as one. Ask for a part of them, or use --json."
    return [replace(odds, outcomes=o) for odds, o in zip(every, joined, strict=True)], [note, ""]


def _bars(title: str, odds: Distribution, block: str) -> list[str]:
    ordered = _is_ordered(list(odds.outcomes))
    rows = list(_folded(odds, ordered))
    tallest = max(chance for _, chance, _ in rows)
    table = {title: [name for name, _, _ in rows], "Chance": [percent(p) for _, p, _ in rows]}
    if odds.trials:
        table["95% interval"] = [" to ".join(map(percent, odds.interval(p))) for _, p, _ in rows]
    elif odds.method == "exact" and all(_is_short(p) for _, p, _ in rows):
        table["Exactly"] = [str(p) for _, p, _ in rows]
    if ordered:
        table["At least"] = [percent(tail) for _, _, tail in rows]
    table[""] = [_bar(p / tallest, block) for _, p, _ in rows]
    body = list(zip(*table.values(), strict=True))
    figures = range(not _is_plain(list(odds.outcomes)), len(table) - 1)
    lines = columns([list(table), *body], right=figures)
    if ordered and (mean := odds.mean) is not None:
        shown, more = with_margin(mean, odds.mean_margin) if odds.trials else decimal(mean), ""
        if isinstance(mean, Fraction) and mean.denominator > 1 and _is_short(mean):
            more = f" ({mean})"
        if isinstance(step := next(iter(odds.outcomes)), _Scale):
            more += f", nearest to {type(step)(round(mean))}"
        when = (
            ", when there is a result"
            if sum(odds.outcomes.values()) < 1 - _RARE or odds.failures
            else ""
        )
        lines.append(f"Mean: {shown}{more}{when}")
    return lines


def _folded(odds: Distribution, ordered: bool) -> Iterator[tuple[str, Probability, Probability]]:
    """Each row's label, its chance, and the chance of at least that."""
    tails = odds.at_least
    rows = [(label(value), chance, tails[value]) for value, chance in odds.outcomes.items()]
    if len(rows) <= _MOST_ROWS:
        yield from rows
    elif ordered:
        whole = rows[0][2]
        first = next(at for at, (_, p, tail) in enumerate(rows) if tail - p <= whole * (1 - _RARE))
        last = max(at for at, (_, _, tail) in enumerate(rows) if tail >= whole * _RARE)
        if first:
            yield f"to {rows[first - 1][0]}", whole - rows[first][2], whole
        yield from rows[first : last + 1]
        for name, _, tail in rows[last + 1 : last + 2]:
            yield f"{name} up", tail, tail
    else:
        rows.sort(key=lambda row: -row[1])
        yield from rows[:_MOST_ROWS]
        yield f"{len(rows) - _MOST_ROWS:,} more", sum(p for _, p, _ in rows[_MOST_ROWS:]), 0.0


def _rows(
    names: Sequence[str], heads: Sequence[list[str]], every: Sequence[Distribution], block: str
) -> list[str]:
    outcomes = _outcomes(every)
    table: dict[str, list[str]] = {}
    heights: list[Probability] = []
    if all(isinstance(value, bool) for value in outcomes):
        heights = [odds.outcomes.get(True, Fraction(0)) for odds in every]
        table["Chance"] = list(map(percent, heights))
        if all(map(_is_short, heights)):
            table["Exactly"] = list(map(str, heights))
    elif len(outcomes) <= _MOST_COLUMNS or not _is_ordered(outcomes):
        for value in outcomes[:_MOST_ROWS]:
            table[label(value)] = [percent(odds.outcomes.get(value, 0)) for odds in every]
    else:
        for title, share in (("Least", 0), ("Median", 0.5), ("Most", 1)):
            table[title] = [_quantile(odds, share) for odds in every]
    if _is_ordered(outcomes):
        table["Mean"] = ["" if odds.mean is None else decimal(odds.mean) for odds in every]
        means = [odds.mean or 0.0 for odds in every]
        least = min(0.0, *means)
        heights = [(mean - least) / (max(means) - least or 1) for mean in means]
    if heights and len(table) < _MOST_COLUMNS - 2:
        table[""] = [_bar(height, block) for height in heights]
    rows = [[*head, *cells] for head, *cells in zip(heads, *table.values(), strict=True)]
    figures = range(len(names), len(names) + len(table) - ("" in table))
    return columns([[*names, *table], *rows], right=figures)


def _quantile(odds: Distribution, share: float) -> str:
    whole, values = sum(odds.outcomes.values()), list(odds.outcomes)
    reaching = [v for v, tail in odds.at_least.items() if share and tail > whole * (1 - share)]
    return "".join(map(label, reaching[-1:] or values[:1]))


def _constants(every: Sequence[Distribution]) -> list[str]:
    fields = {name: _outcomes([odds.fields[name] for odds in every]) for name in every[0].fields}
    fixed = [f"{name}: {label(seen[0])}" for name, seen in fields.items() if len(seen) == 1]
    return [f"Always the same: {'; '.join(fixed)}."] if fixed else []


def _losses(odds: Distribution) -> Iterator[str]:
    if odds.failures:
        yield f"It fails {_share(sum(odds.failures.values()))} of the time:"
        for message, chance in list(odds.failures.items())[:_MOST_MESSAGES]:
            yield f"  {percent(chance)}  {message}"
        if len(odds.failures) > _MOST_MESSAGES:
            yield f"  and in {len(odds.failures) - _MOST_MESSAGES:,} other ways"
    if odds.endless:
        yield f"It never ends {_share(odds.endless)} of the time."
    if odds.trials and odds.unresolved:
        yield f"It ran too long, and was cut off, {percent(odds.unresolved)} of the time."


def defaults_taken(every: Iterable[Distribution], words: Callable[[str], str] = str) -> str:
    """A sentence that names the choices that nobody answered, if there were any."""
    if not (names := sorted({name for odds in every for name in odds.defaults})):
        return ""
    took = (
        "This choice took its default" if len(names) == 1 else "These choices took their defaults"
    )
    return f"{took}: {', '.join(map(words, names))}."


def on_choices(every: Iterable[Distribution]) -> list[str]:
    """The same for a terminal, where they can be answered."""
    taken = defaults_taken(every)
    return wrapped(f"{taken} Answer one with --choose NAME=VALUE.") if taken else []


def _method(every: Sequence[Distribution]) -> str:
    if trials := [odds.trials for odds in every if odds.trials]:
        odds = next(odds for odds in every if odds.trials == min(trials))
        margin = odds.interval(0.5)[0]
        cut_off = ", apart from what was cut off" if any(each.unresolved for each in every) else ""
        return (
            f"Simulated, not exact: {odds.trials:,} trials with seed {odds.seed}. "
            f"Each chance is within {100 * (0.5 - margin):.2g} points, 19 times in 20{cut_off}."
        )
    if any(odds.method == "numeric" for odds in every):
        cut = max(float(odds.unresolved) for odds in every)
        bound = Context(prec=2, rounding=ROUND_CEILING).create_decimal(cut)
        left_out = f"a chance of at most {bound:g}" if cut else "nothing"
        return f"Numeric, not exact: worked out in decimals, with {left_out} cut off."
    return "These odds are exact."


def _outcomes(every: Sequence[Distribution]) -> list[Any]:
    return list(in_order((value, 0) for odds in every for value in odds.outcomes))


def _is_ordered(values: Sequence[object]) -> bool:
    return all(isinstance(v, int | Fraction) and not isinstance(v, bool) for v in values)


def _is_plain(values: Sequence[object]) -> bool:
    return all(type(value) in (int, Fraction) for value in values)


def _is_short(number: Probability) -> bool:
    return (
        isinstance(number, Fraction)
        and is_printable(number)
        and len(str(number)) <= _LONGEST_FRACTION
    )


def _share(chance: Probability) -> str:
    return percent(chance) + (f" ({chance})" if chance < 1 and _is_short(chance) else "")


def _bar(share: Probability, block: str) -> str:
    return block * round(share * _BAR_WIDTH)
