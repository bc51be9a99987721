"""Rolls that go on until a track fills or runs out."""

from functools import cache

from icepool import Again, Die, d

from odds_questions.answering import (
    chance,
    combine,
)
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "Shadowrun",
    "extended(10, 12)",
    """
    rule extended(var size: int, threshold: int) -> int {
      var hits = 0
      var rolls = 0
      while size > 0 {
        let thrown = roll (size)d6
        rolls += 1
        if count(thrown, 1) * 2 > size { return -1 }
        hits += count(thrown, 5..)
        if hits >= threshold { return rolls }
        size -= 1
      }
      return 0
    }
    """,
)
def _() -> Die:
    one = Die({1: 1, 0: 3, 20: 2})  # 20 for a hit, and 1 for a 1

    @cache
    def throw(size: int) -> Die:
        return (size @ one).map(lambda packed: -1 if packed % 20 * 2 > size else packed // 20)

    @cache
    def rolls(size: int, hits: int) -> Die | int:
        def after(more: int) -> Die | int:
            return (
                -1 if more < 0 else 11 - size if hits + more >= 12 else rolls(size - 1, hits + more)
            )

        return throw(size).map(after) if size else 0

    return rolls(10, 0)


@asks_of_rules(
    "Ironsworn",
    "journey(2, 4)",
    """
    rule hits(score: int) -> int { return len([c for c in faces(roll 2d10) if score > c]) }

    rule journey(wits: int, var supply: int) -> int {
      var progress = 0
      for leg in 1..8 {
        let result = hits(roll d6 + wits)
        if result >= 1 { progress += 2 }
        if result == 1 { supply -= 1 }
        if progress >= 10 or supply == 0 { break }
      }
      return hits(progress)
    }
    """,
)
def _() -> Die:
    hits = cache(lambda score: 2 @ chance(max(0, score - 1), 10))
    move = (d(6) + 2).map(hits, star=False)

    @cache
    def ends(legs: int, progress: int, supply: int) -> Die:
        if not legs or progress >= 10 or not supply:
            return hits(progress)
        return move.map(lambda got: ends(legs - 1, progress + 2 * (got > 0), supply - (got == 1)))

    return ends(8, 0, 4)


@asks_of_rules(
    "Blades in the Dark",
    "race(2, 8, 6)",
    """
    rule race(size: int, goal: int, alarm: int) -> bool {
      var progress = 0
      var danger = 0
      while progress < goal and danger < alarm {
        let thrown = roll (size)d6
        let best = highest(thrown)
        if best >= 4 { progress += if count(thrown, 6) > 1 then 3 else 2 }
        if best <= 3 { danger += 2 } else if best <= 5 { danger += 1 }
      }
      return progress >= goal
    }
    """,
)
def _() -> Die:
    def ticks(packed: int) -> tuple[int, int]:  # digits: 6s, and 4s or 5s
        return (3, 0) if packed >= 20 else (2, 0) if packed >= 10 else (2, 1) if packed else (0, 2)

    action = (2 @ Die({0: 3, 1: 2, 10: 1})).map(ticks)

    @cache
    def wins(progress: int, danger: int) -> Die | bool:
        if progress >= 8 or danger >= 6:
            return progress >= 8
        return action.map(lambda good, bad: wins(progress + good, danger + bad))

    return wins(0, 0)


@asks_of_rules(
    "Dungeons & Dragons",
    "dying()",
    """
    rule dying() -> text {
      var saves: [bool] = []
      while true {
        let face = roll d20 + 0
        if face == 20 { return "up" }
        saves += [face + roll d4 >= 10 and face > 1]
        if face == 1 { saves += [false] }
        if len([s for s in saves if s]) >= 3 { return "stable" }
        if len([s for s in saves if not s]) >= 3 { return "dead" }
      }
    }
    """,
)
def _() -> Die:
    def marks(face: int, bonus: int) -> int:  # 9 wakes, and failures are below 0
        return 9 if face == 20 else -2 if face == 1 else 1 if face + bonus >= 10 else -1

    save = combine(marks, d(20), d(4))

    @cache
    def ends(good: int, bad: int) -> Die | str:
        def after(got: int) -> Die | str:
            return "up" if got == 9 else ends(good + 1, bad) if got > 0 else ends(good, bad - got)

        return "stable" if good >= 3 else "dead" if bad >= 3 else save.map(after)

    return ends(0, 0)


@asks_of_rules(
    "Pathfinder",
    "recover(2)",
    """
    rule recover(var dying: int) -> bool {
      while dying in 1..3 {
        let face = roll d20
        let dc = 10 + dying
        if face == 20 {
          dying -= 2
        } else if face >= dc {
          dying -= 1
        } else if face == 1 or face <= dc - 10 {
          dying += 2
        } else {
          dying += 1
        }
      }
      return dying <= 0
    }
    """,
)
def _() -> Die:
    def check(dying: int) -> Die | int:
        if not 0 < dying < 4:
            return dying
        return Die({dying - 2: 1, dying - 1: 10 - dying, dying + 2: dying, dying + 1: 9})

    return Die([2]).map(check, repeat="inf") <= 0


@asks_of_rules(
    "Pathfinder",
    "burn(30)",
    """
    rule burn(hp: int) -> int {
      var taken = 0
      while taken < hp {
        taken += roll 2d6
        if roll d20 >= 15 { break }
      }
      return min(taken, hp)
    }
    """,
)
def _() -> Die:
    damage, goes_out = 2 @ d(6), chance(3, 10)

    @cache
    def ends(taken: int) -> Die | int:
        if taken >= 30:
            return 30
        return goes_out.if_else(taken, (damage + taken).map(ends, star=False)).simplify()

    return damage.map(ends, star=False)


@asks_of_rules(
    "The Black Hack",
    "min(20, uses(10))",
    """
    rule uses(var size: int) -> int {
      var n = 0
      while size >= 4 {
        n += 1
        if roll d(size) <= 2 { size -= 2 }
      }
      return n
    }
    """,
)
def _() -> Die:
    uses = (
        Die([1, 1 + Again], times=[2, size - 2], again_depth=17, again_end=0)
        for size in (10, 8, 6, 4)
    )
    return sum(uses, Die([0])).clip(None, 20)
