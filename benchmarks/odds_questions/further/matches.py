"""Pools that are searched for sets and runs."""

from functools import cache
from operator import itemgetter

from icepool import Die, Order, Pool, d

from odds_questions.answering import (
    ByFace,
    combine,
)
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "One-Roll Engine",
    "attack(7, 6)",
    """
    kind Set { width: int, height: int }

    rule best(thrown: pool) -> Set {
      if sets(thrown)[0] < 2 { return Set(0, 0) }
      return Set(sets(thrown)[0], set_faces(thrown)[0])
    }

    rule attack(mine: int, theirs: int) -> int {
      let blow = best(roll (mine)d10)
      let dodge = best(roll (theirs)d10)
      var width = blow.width
      if dodge.width >= blow.width and dodge.height >= blow.height { width -= dodge.width }
      return if width >= 2 then width else 0
    }
    """,
)
def _() -> Die:
    def best(size: int) -> Die:
        widest = d(10).pool(size).largest_count_and_outcome()
        return widest.map(lambda width, height: (width, height) if width > 1 else (0, 0))

    def width_left(blow: tuple[int, int], dodge: tuple[int, int]) -> int:
        return 0 if dodge[0] >= blow[0] and dodge[1] >= blow[1] else blow[0]

    return combine(width_left, best(7), best(6))


@asks_of_rules(
    "One-Roll Engine",
    "width(6, 2, 1)",
    """
    rule width(normal: int, hard: int, wiggle: int) -> int {
      let shown = faces(roll (normal)d10) + [10 for each in 1..hard]
      var widest = 0
      for height in 1..10 {
        widest = max(widest, len([face for face in shown if face == height]))
      }
      return widest + wiggle
    }
    """,
)
def _() -> Die:
    return Pool([d(10)] * 6 + [10, 10]).largest_count() + 1


@asks_of_rules(
    "One-Roll Engine",
    "actions(9, 4)",
    """
    rule actions(size: int, difficulty: int) -> int {
      let thrown = roll (size)d10
      let widths = sets(thrown)
      let heights = set_faces(thrown)
      var usable = 0
      for i in 0..(len(widths) - 1) {
        if widths[i] >= 2 and heights[i] >= difficulty { usable += floor(widths[i] / 2) }
      }
      return usable
    }
    """,
)
def _() -> Die:
    return (d(10).pool(9).keep_outcomes(range(4, 11)) // 2).size()


@asks_of_rules(
    "Yahtzee",
    "best_score()",
    """
    rule has_run(thrown: pool, length: int) -> bool {
      return any([
        all([count(thrown, f) > 0 for f in start..(start + length - 1)])
        for start in 1..(7 - length)
      ])
    }

    rule best_score() -> int {
      let thrown = roll 5d6
      let groups = sets(thrown)
      var best = max([f * count(thrown, f) for f in 1..6])
      if groups[0] >= 3 { best = max(best, thrown) }
      if groups == [3, 2] { best = max(best, 25) }
      if has_run(thrown, 4) { best = max(best, 30) }
      if has_run(thrown, 5) { best = 40 }
      if groups[0] == 5 { best = 50 }
      return best
    }
    """,
)
def _() -> Die:
    def score(shown: tuple[int, ...]) -> int:
        counts = [shown.count(face) for face in range(1, 7)]
        runs = "".join("x" if count else "." for count in counts)
        if 5 in counts:
            return 50
        if "xxxx" in runs:
            return 40 if "xxxxx" in runs else 30
        upper = max(face * count for face, count in enumerate(counts, 1))
        return max(upper, sum(shown) * (max(counts) >= 3), 25 * (3 in counts and 2 in counts))

    return combine(score, d(6).pool(5).expand())


@asks_of_rules(
    "Yahtzee",
    "chase()",
    """
    rule chase() -> bool {
      var held: [int] = []
      for throw in 1..3 {
        for face in faces(roll (5 - len(held))d6) {
          if face >= 2 and face not in held { held += [face] }
        }
      }
      return len(held) == 5
    }
    """,
)
def _() -> Die:
    @cache
    def after(held: int) -> Die | int:
        if held == 5:
            return 5
        wanted = Die([0] * (1 + held) + [*range(1, 6 - held)])
        return held + wanted.pool(5 - held).drop_outcomes([0]).unique().size()

    return after(0).map(after, star=False).map(after, star=False) == 5


@asks_of_rules(
    "Farkle",
    "score(6)",
    """
    rule score(size: int) -> int {
      let thrown = roll (size)d6
      if len(sets(thrown)) == 6 or sets(thrown) == [2, 2, 2] { return 1500 }
      var total = 0
      for face in 1..6 {
        let n = count(thrown, face)
        if n >= 3 {
          total += (if face == 1 then 1000 else 100 * face) * (n - 2)
        } else if face == 1 {
          total += 100 * n
        } else if face == 5 {
          total += 50 * n
        }
      }
      return total
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, bool, bool], face: int, count: int) -> tuple[int, bool, bool]:
        total, is_run, is_pairs = state
        if count >= 3:
            total += (1000 if face == 1 else 100 * face) * (count - 2)
        else:
            total += 100 * count if face == 1 else 50 * count if face == 5 else 0
        return total, is_run and count == 1, is_pairs and count in (0, 2)

    def score(state: tuple[int, bool, bool]) -> int:
        return 1500 if state[1] or state[2] else state[0]

    return ByFace(None, (0, True, True), step, score).evaluate(d(6).pool(6))


@asks_of_rules(
    "Dungeons & Dragons",
    "leaps(5)",
    """
    rule leaps(size: int) -> int {
      let thrown = roll (size)d8
      return if doubles(thrown) then thrown + roll (size)d8 else thrown + 0
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, bool], face: int, count: int) -> tuple[int, bool]:
        return state[0] + face * count, state[1] or count > 1

    leap, first = 5 @ d(8), ByFace(None, (0, False), step).evaluate(d(8).pool(5))
    return first.map(lambda total, has_doubles: total + leap if has_doubles else total)


@asks_of_rules(
    "Fantasy AGE",
    "stunt(3, 13)",
    """
    rule stunt(bonus: int, target: int) -> int {
      let shown = faces(roll 3d6)
      if sum(shown) + bonus < target { return -1 }
      return (
        if shown[0] == shown[1] or shown[1] == shown[2] or shown[0] == shown[2]
        then shown[2] else 0
      )
    }
    """,
)
def _() -> Die:
    def points(first: int, second: int, stunt: int) -> int:
        if first + second + stunt < 10:
            return -1
        return stunt if first == second or stunt in (first, second) else 0

    return combine(points, d(6), d(6), d(6))


@asks_of_rules(
    "Legends of the Wulin",
    "best(7)",
    """
    rule best(size: int) -> int {
      let shown = [f - 1 for f in faces(roll (size)d10)]
      return max([10 * len([g for g in shown if g == f]) + f for f in shown])
    }
    """,
)
def _() -> Die:
    widest = d(10).pool(7).largest_count_and_outcome()
    return widest.map(lambda width, face: 10 * width + face - 1)


@asks_of_rules(
    "Outgunned",
    "action(7)",
    """
    rule action(size: int) -> int {
      let first = roll (size)d6
      let second = reroll(first, on: [f for f in 1..6 if count(first, f) == 1])
      return sets(second)[0]
    }
    """,
)
def _() -> Die:
    def after_reroll(counts: tuple[int, ...]) -> Die:
        kept = [face for face, count in enumerate(counts, 1) if count > 1 for _ in range(count)]
        return Pool(kept + [d(6)] * (7 - len(kept))).largest_count()

    return combine(after_reroll, d(6).pool(7).all_counts())


@asks_of_rules(
    "Liar's Dice",
    "bid_holds(20, 8)",
    """
    rule bid_holds(size: int, bid: int) -> bool {
      let table_dice = roll (size)d6
      for face in 2..6 { if count(table_dice, [1, face]) >= bid { return true } }
      return false
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, bool], face: int, count: int) -> tuple[int, bool]:
        wild, holds = state
        if face == 1:
            return count, False
        return (0, True) if holds or wild + count >= 8 else state

    return ByFace(Order.Ascending, (0, False), step, itemgetter(1)).evaluate(d(6).pool(20))


@asks_of_rules(
    "Ship, Captain and Crew",
    "cargo()",
    """
    rule cargo() -> int {
      var needed = 6
      var left = 5
      for throw in 1..3 {
        let thrown = roll (left)d6
        var total = thrown + 0
        while needed >= 4 and count(thrown, needed) > 0 { total -= needed; needed -= 1; left -= 1 }
        if needed == 3 { return total }
      }
      return 0
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        needed, total = state
        if face == needed > 3 and count:
            return needed - 1, total + face * (count - 1)
        return needed, total + face * count if needed == 3 or face > needed else 0

    def cargo(state: tuple[int, int]) -> int:  # or minus the face that is still needed
        return state[1] if state[0] == 3 else -state[0]

    throws = {
        -needed: ByFace(Order.Descending, (needed, 0), step, cargo).evaluate(d(6).pool(needed - 1))
        for needed in (4, 5, 6)
    }
    return throws[-6].map(throws).map(throws).clip(0)
