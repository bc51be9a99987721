"""Makes pools and hands of diagrams, and does with a pool what the built-ins do."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from operator import add, attrgetter
from typing import Any

from rulewright import model
from rulewright.probability.diagrams import list_reading
from rulewright.probability.diagrams.compounds import (
    Compounds,
    Entry,
    Fields,
    Items,
    Shown,
    Shuffle,
    Thrown,
    Value,
    plain,
)
from rulewright.probability.diagrams.diagram import (
    Diagram,
    Flat,
    Level,
    Source,
    leaves_of,
    of_level,
    places_and,
)
from rulewright.probability.diagrams.list_reading import Ranked
from rulewright.probability.diagrams.space import FACES, ORDER, WHOLE, Finer, Unsuited, require
from rulewright.probability.dice import sums
from rulewright.runtime import Dice, _Record
from rulewright.runtime.dice import _Die
from rulewright.runtime.limits import _MOST_DICE

_DEEPEST = 6  # explosions; a plan has a cap for more
_MOST_SIZES = 12  # of a pool whose size was rolled; a plan is far quicker with a volley
_MOST_CARDS = 8  # that are told apart, since a level has an option for each set of them


def rolled(of: Compounds, site: model.Expr, dice: Flat, after: Flat) -> Thrown:
    born, space, needs = next(of.space.clock), of.space, of.space.needs
    every = [die for each in leaves_of(dice) for _, die in each._groups]
    if any(die.apart or die.depth > _DEEPEST for die in every):
        raise Unsuited
    is_small = type(dice) is not Diagram and sum([count for count, _ in dice._groups]) < 2
    asked: list[str] = []

    def shown() -> Shown:
        if asked and not is_small:
            raise Finer((site, FACES))
        asked.append(FACES)
        if type(dice) is Diagram:
            return _of_some_size(of, dice, every, born)
        if not is_small and (site, ORDER) not in needs:
            return _by_face(of, site, dice, born)
        each_die = [die for count, die in dice._groups for _ in range(count)]
        return Shown(plain([_die(of, die, born, after) for die in each_die]), each_die, dice._bonus)

    def total_of(known: Dice) -> Flat:
        groups = [(sums.of_die(die, space.budget), count) for count, die in known._groups]
        totals = sums.of_groups(groups, space.budget).items()
        return space.one_of([(total + known._bonus, ways) for total, ways in totals], born, after)

    def total(pool: Thrown) -> Flat:
        if asked or is_small or {(site, FACES), (site, ORDER)} & needs:
            return _total(of, pool)
        asked.append("total")
        return of.selected(*places_and(dice, total_of))

    return Thrown(shown, total)


def _die(of: Compounds, die: _Die, born: int | None, after: Flat = None) -> Flat:
    return of.space.one_of([*sums.of_die(die, of.space.budget).items()], born, after)


def _by_face(of: Compounds, site: model.Expr, dice: Dice, born: int) -> Shown:
    entries: list[Entry] = []
    each_die, block = list[_Die](), of.space.block()
    for count, die in dice._groups:
        faces = dict(sorted(sums.of_die(die, of.space.budget).items(), reverse=True))
        levels = of.space.levels(Source(born, (count,)), block, faces)
        entries += zip(faces, map(_taken, levels), strict=True)
        each_die += [die] * len(faces)
    size = sum([count for count, _ in dice._groups])
    order = None if dice._groups[1:] else Shuffle(size)
    return Shown(Items(entries, frozenset([site]), size, order), each_die, dice._bonus)


def _taken(level: Level) -> Flat:
    return of_level(level, level.taken)


def _of_some_size(of: Compounds, dice: Diagram, every: list[_Die], born: int) -> Shown:
    """As many dice as there could be, each of which may or may not be there."""
    if len({*every}) != 1 or len(dice.leaves) > _MOST_SIZES:
        raise Unsuited
    size = of.apply(lambda each: sum([count for count, _ in each._groups]), dice)
    entries = [
        (_die(of, every[0], born), of.apply(lambda size, at: int(at < size), size, at))
        for at in range(max(leaves_of(size)))
    ]
    bonus = of.apply(attrgetter("_bonus"), dice)
    return Shown(Items(entries, size=size), every[:1] * len(entries), bonus)


def drawn(of: Compounds, site: model.Expr, cards: Sequence[Any], count: int) -> Items:
    """Cards that are alike in every field that has been read so far are one face."""
    needs, first = of.space.needs, cards[0] if cards else None
    assert isinstance(site.type, model.ListType)
    if isinstance(kind := site.type.item, model.Kind) and (site, WHOLE) not in needs:
        fields = [field for field in kind.fields.values() if (site, field) in needs]
        readers = {field: of.compiled.reader(field) for field in fields}
        cards = [
            Fields(kind, {field: read(card) for field, read in readers.items()}, frozenset([site]))
            for card in cards
        ]
    of.space.budget.spend(len(cards) * (2 if isinstance(first, _Record) else 0.5))
    names = [*map(list_reading.identity, cards)]
    items, copies = dict(zip(names, cards, strict=True)), Counter(names)
    order = sorted(items, key=lambda name: _height(items[name]))
    in_order = (site, ORDER) in needs
    if in_order and count > _MOST_CARDS:
        raise Unsuited
    if not count:
        return plain([])
    source = Source(next(of.space.clock), (1,) * count if in_order else (count,), is_deck=True)
    levels = of.space.levels(source, of.space.block(), dict(enumerate(copies[e] for e in order)))
    faces = [items[name] for name in order]
    if not in_order:
        entries = [*zip(faces, map(_taken, levels), strict=True)][::-1]
        return Items(entries, frozenset([site]), count, Shuffle(count))
    return plain([of.selected(_face_of(levels, place), faces) for place in range(count)])


def alike(of: Compounds, site: model.Expr, one: Flat, count: int) -> Items:
    """So many values, each as likely as this one to be anything, but of rolls of its own."""
    entries = _alike(of, of.space.weights(one), count, of.space.block())
    return Items(entries, frozenset([site]), count, Shuffle(count))


def refilled(of: Compounds, old: Items, kept: Items, fresh: Flat) -> Items:
    """With a fresh value for each item that is not kept. Any number of those is a pool apart."""
    count = of.apply(lambda n: max(0, old.size - n), of.size(kept))
    faces = of.space.weights(fresh)
    pools = places_and(count, lambda n: Items(_alike(of, faces, n, next(of.space.clock))))
    entries = Ranked(of, Items(kept.entries + of.selected(*pools).entries)).entries
    order = Shuffle(old.size, old.order.read) if isinstance(old.order, Shuffle) else None
    return Items(entries, old.shuffled, old.size, order)


def _alike(of: Compounds, faces: list[tuple[Any, int]], count: int, block: int) -> list[Entry]:
    values, weights = zip(*sorted(faces, key=lambda pair: _height(pair[0])), strict=True)
    source = Source(next(of.space.clock), (count,))
    levels = of.space.levels(source, block, dict(enumerate(weights)))
    return [*zip(values, map(_taken, levels), strict=True)][::-1]


def _height(card: Value) -> list[int]:
    parts = card.values.values() if isinstance(card, Fields) else [card]
    return [each for each in parts if type(each) is int]


def _face_of(levels: list[Level], place: int) -> Flat:
    """The number of the level at which this card is taken. Node 0 has not met it yet."""
    if not levels[1:]:
        return 0
    layers = [
        [tuple([(1 + met) * option[place] for option in level.options])]
        + [(node,) * level.width for node in range(1, 1 + met)]
        for met, level in enumerate(levels[:0:-1])
    ]
    return Diagram(levels[:0:-1], layers, [0, *range(len(levels) - 1, 0, -1)])


def _total(of: Compounds, pool: Thrown) -> Flat:
    faces, _, bonus = pool.shown
    return of.apply(add, list_reading.total(of, faces), bonus)


def _pool(of: Compounds, shown: Shown) -> Thrown:
    return Thrown(lambda: shown, lambda pool: _total(of, pool))


def joined(of: Compounds, first: Shown, second: Shown) -> Thrown:
    one, other = first.faces, second.faces
    size = of.apply(add, of.size(one), of.size(other))
    if max(leaves_of(size)) > _MOST_DICE:
        raise Unsuited
    faces = Items(one.entries + other.entries, one.shuffled | other.shuffled, size)
    return _pool(of, Shown(faces, first.dice + second.dice, of.apply(add, first[2], second[2])))


def kept(of: Compounds, pool: Shown, count: Flat, highest: bool) -> Thrown:
    """It counts from the top either way. Of equal faces, the earlier is kept."""
    entries, size = pool.faces.entries, of.size(pool.faces)
    count = of.apply(min, count, size)
    top = count if highest else of.apply(int.__sub__, size, count)
    most, ties = max(leaves_of(top)), 1 if highest else -1
    above: dict[int, Flat] = {}  # how many dice outrank each entry, as far as that matters
    if all(type(face) is not Diagram for face, _ in entries):
        so_far: Flat = 0
        for at in sorted(range(len(entries)), key=lambda at: (-entries[at][0], ties * at)):
            above[at], so_far = so_far, of.apply(_up_to(most), so_far, entries[at][1])
    else:
        for at, (face, _) in enumerate(entries):
            rows = [
                (of.apply(_outranks, other, ties * (at - its) > 0, face, times),)
                for its, (other, times) in enumerate(entries)
                if its != at
            ]
            above[at] = of.space.folded(_up_to(most), 0, rows)

    def left(times: int, above: int, top: int) -> int:
        in_top = max(0, min(times, top - above))
        return in_top if highest else times - in_top

    entries = [(x, of.apply(left, n, above[at], top)) for at, (x, n) in enumerate(entries)]
    return _pool(of, pool._replace(faces=Items(entries, pool.faces.shuffled, count)))


def _up_to(most: int) -> Callable[[int, int], int]:
    return lambda so_far, more: min(most, so_far + more)


def _outranks(face: int, wins_ties: bool, other: int, times: int) -> int:
    return times if face > other or (wins_ties and face == other) else 0


def rerolled(of: Compounds, pool: Shown, is_on: Callable[[Flat], Flat], most: Flat) -> Thrown:
    faces = pool.faces
    require(faces.shuffled, ORDER)  # so each entry is one die at most
    entries: list[Entry] = []
    for (face, times), die in zip(faces.entries, pool.dice, strict=True):
        again = is_on(face)
        if most is not None:
            again = of.apply(lambda on, times, most: on and 0 < times <= most, again, times, most)
            most = of.apply(lambda most, again: most - again, most, again)
        entries.append((of.either(again, _die(of, die, None, face), face), times))
    return _pool(of, pool._replace(faces=Items(entries, size=faces.size)))


def sets(of: Compounds, pool: Thrown, site: model.Builtin) -> Value:
    """`sets` or `set_faces`. Unless their order is needed, there is an entry for each face."""
    function = site.function
    if function in pool.sets:
        return pool.sets[function]
    counts, of_faces = Ranked(of, pool.shown.faces).entries, function is model.Function.SET_FACES
    entries = [(face if of_faces else n, of.apply(min, n, 1)) for face, n in counts]
    if (site, ORDER) not in of.space.needs:
        return Items(entries, frozenset([site]), order=pool)
    if of_faces:
        keys = [of.apply(lambda n, face: (-n, -face), n, face) for face, n in counts]
        return pool.sets.setdefault(function, Ranked(of, Items(entries), keys))
    widths = of.space.folded(_with_width, (), [(n,) for _, n in counts])
    return pool.sets.setdefault(function, widths)


def _with_width(widths: tuple[int, ...], width: int) -> tuple[int, ...]:
    return (*sorted((*widths, width), reverse=True),) if width else widths
