"""Questions whose rules hand pools and lists about, sort them, or go through them."""

from functools import cache
from operator import itemgetter

import icepool
from icepool import Deck, Die, Order, Pool, d

from odds_questions.answering import ByFace, faces_with_sizes
from odds_questions.asking import asks


@asks("scores", "is_viable(array())")
def _() -> Die:
    packed = d(6).highest(4, 3).map(lambda score: (score - 10) // 2 * 10 + (score > 13))
    return (6 @ packed).map(lambda both: both // 10 > 0 and both % 10 > 0)


@asks("scores", "best_three()")
def _() -> Die:
    return d(6).highest(4, 3).highest(6, 3)


@asks("fifth_edition", "empowered(8)")
def _() -> Die:
    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        again = min(count, 3 - state[1]) if face <= 3 else 0
        return state[0] + face * (count - again), state[1] + again

    kept, fresh = ByFace(Order.Ascending, (0, 0), step), [n @ d(6) for n in range(4)]
    return kept.evaluate(d(6).pool(8)).map(lambda total, again: total + fresh[again], star=True)


@asks("fifth_edition", "group_check([0, 2, 5, -1, 3], 13)")
def _() -> Die:
    return sum((Die({1: 8 + bonus, 0: 12 - bonus}) for bonus in (0, 2, 5, -1, 3)), Die([0]))


@asks("aces", "max([ace(6) for each in 1..5]) >= 16")
def _() -> Die:
    return d(6).explode(depth=2).highest(5) >= 16


@asks("aces", "burst(8, 3)")
def _() -> Die:
    return (3 @ Die({1: 3, 0: 5}) + Die({1: 1, 0: 5})).clip(None, 3)


@asks("cards", "most_alike(5)")
def _() -> Die:
    return Deck(range(13), times=4).deal(5).largest_count()


@asks("cards", "has_flush(7)")
def _() -> Die:
    return Deck(range(4), times=13).deal(7).largest_count() >= 5


@asks("cards", "best_of_three()")
def _() -> Die:
    return Deck(range(1, 53)).deal(3).highest(1).sum()


@asks("hits", "second_chance(12, 7)")
def _() -> Die:
    first, hit = 12 @ Die({1: 1, 0: 3, 13: 2}), Die({0: 2, 1: 1})
    hits = first.map(lambda packed: -1 if packed % 13 > 6 else packed // 13)
    return hits.map(lambda n: n if n < 0 else n + (12 - n) @ hit).clip(None, 7)


@asks("darkness", "with_willpower(8)")
def _() -> Die:
    one = Die({0: 5, 1: 4, 10: 1})  # digits: 10s, and other successes
    both = (8 @ one).map(lambda n: n + min(3, 8 - n % 10 - n // 10) @ one)
    return both.map(lambda n: n % 10 + n // 10 + n // 20 * 2)


@asks("matches", "reading(8)")
def _() -> Die:
    counts = d(10).pool(8).all_counts()
    return counts.map(lambda sizes: (sizes[0], sum(size > 1 for size in sizes)), star=False)


@asks("step_dice", "effect(d6 + 2d8 + 2d10)")
def _() -> Die:
    def step(state: tuple[int, int], shown: tuple[int, int], count: int) -> tuple[int, int]:
        is_left = count and state[1] + count > 2
        return max(state[0], shown[1]) if is_left else state[0], min(2, state[1] + count)

    dice = faces_with_sizes(6, 8, 8, 10, 10)
    return ByFace(Order.Descending, (0, 0), step, itemgetter(0)).evaluate(dice)


@asks("pushing", "under_stress(7, 3)")
def _() -> Die:
    base, stress = 7 @ Die({0: 5, 1: 1}), Die({20: 1, 0: 4, 1: 1})
    both = (base + 3 @ stress).map({0: base + 4 @ stress})
    return both.map(lambda packed: -1 if packed >= 20 else packed)


@asks("volleys", "most_alike()")
def _() -> Die:
    @cache
    def after(kept: int) -> Die:
        return Pool([d(6)] * (5 - kept) + [1] * kept).largest_count()

    return after(0).map(after, star=False).map(after, star=False)


@asks("runs", "reading(7)")
def _() -> Die:
    def step(state: tuple[int, int, int], face: int, count: int) -> tuple[int, int, int]:
        best, length, total = state
        length, total = (min(3, length + 1), total + face) if count else (0, 0)
        return max(best, face * count, total if length == 3 else 0), length, total

    return ByFace(Order.Ascending, (0, 0, 0), step, itemgetter(0)).evaluate(d(10).pool(7))


@asks("runs", "tens(8)")
def _() -> Die:
    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        made, total = state
        for _ in range(count):
            made, total = (made + 1, 0) if total + face >= 10 else (made, total + face)
        return made, total

    return ByFace(Order.Descending, (0, 0), step, itemgetter(0)).evaluate(d(10).pool(8))


@asks("long_hauls", "project(3, 12)")
def _() -> Die:
    best = d(6).pool(3).highest(2).expand()
    ticks = best.map(lambda low, high: 5 if low == 6 else 1 + (high > 3) + (high > 5), star=True)

    @cache
    def rolls(left: int) -> Die:
        return ticks.map(lambda filled: 1 if filled >= left else 1 + rolls(left - filled))

    return rolls(12)


@asks("long_hauls", "open_test(6) >= 5")
def _() -> Die:
    return 6 @ Die([0, 0, 0, 1, 1, 1 + icepool.Again], again_depth=4, again_end=0) >= 5


@asks("long_hauls", "fight(Fighter(9, 20), Fighter(8, 18))")
def _() -> Die:
    wins = (2 @ d(6) + 1 - 2 @ d(6)).reroll([0], depth="inf") > 0

    @cache
    def left(hero: int, foe: int) -> Die | int:
        return wins.if_else(left(hero, foe - 2), left(hero - 2, foe)) if hero and foe else hero

    return Die([left(20, 18)])
