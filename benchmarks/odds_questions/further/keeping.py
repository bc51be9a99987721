"""Rolls of which the highest or the lowest are picked out."""

from operator import itemgetter

import icepool
from icepool import Die, Order, Pool, d

from odds_questions.answering import ByFace, best_two, combine, faces_with_sizes
from odds_questions.asking import asks_of_rules

SCORE = """
rule score() -> int { return keep_highest(roll 4d6, 3) }
"""


@asks_of_rules(
    "Cortex Prime",
    "test(d6 + 2d8 + d10, 11)",
    """
    kind Outcome { success: bool, hitches: int }

    rule test(traits: dice, difficulty: int) -> Outcome {
      let thrown = roll traits
      let usable = sorted([face for face in faces(thrown) if face > 1])
      var total = 0
      if len(usable) >= 1 { total += usable[len(usable) - 1] }
      if len(usable) >= 2 { total += usable[len(usable) - 2] }
      return Outcome(total > difficulty, count(thrown, 1))
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, int, int], face: int, count: int) -> tuple[int, int, int]:
        total, kept, _ = state
        if face == 1:
            return total, 2, count
        return min(12, total + face * min(count, 2 - kept)), min(2, kept + count), 0

    test = ByFace(Order.Descending, (0, 0, 0), step, lambda state: (state[0] > 11, state[2]))
    return test.evaluate(Pool([d(6), d(8), d(8), d(10)]))


@asks_of_rules(
    "Cortex Prime",
    "best(d6 + d8 + d8 + d10 + d12)",
    """
    kind Pick { total: int, effect: int }

    rule best(traits: dice) -> Pick {
      let thrown = roll traits
      let rest = drop_highest(thrown, 2)
      let shown = faces(rest)
      let sizes = sides(rest)
      var effect = 4
      for i in 0..(len(shown) - 1) {
        if shown[i] != 1 and sizes[i] > effect { effect = sizes[i] }
      }
      return Pick(keep_highest(thrown, 2), effect)
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, ...], shown: tuple[int, int], count: int) -> tuple[int, ...]:
        (total, kept, effect), (face, size) = state, shown
        taken = min(count, 2 - kept)
        if count > taken and face > 1:
            effect = max(effect, size)
        return total + taken * face, kept + taken, effect

    pick = ByFace(Order.Descending, (0, 0, 4), step, itemgetter(0, 2))
    return pick.evaluate(faces_with_sizes(6, 8, 8, 10, 12))


@asks_of_rules(
    "Cortex Prime",
    "total([6, 8, 8, 10, 12, 4])",
    """
    rule total(sizes: [int]) -> int {
      var first = 0
      var second = 0
      for size in sizes {
        let face = roll d(size)
        if face == 1 {
        } else if face > first {
          second = first
          first = face
        } else if face > second {
          second = face
        }
      }
      return first + second
    }
    """,
)
def _() -> Die:
    return best_two(6, 8, 8, 10, 12, 4)


@asks_of_rules(
    "Dungeons & Dragons",
    "cost()",
    SCORE
    + """
    table price(score: int) -> int {
      ..8 => 0
      9 => 1
      10 => 2
      11 => 3
      12 => 4
      13 => 5
      14 => 7
      15 => 9
      16 => 12
      17 => 15
      18.. => 19
    }

    rule cost() -> int { return sum([price(score()) for each in 1..6]) }
    """,
)
def _() -> Die:
    prices = [0, 1, 2, 3, 4, 5, 7, 9, 12, 15, 19]
    return 6 @ d(6).highest(4, 3).map(lambda score: prices[max(0, score - 8)])


@asks_of_rules(
    "Dungeons & Dragons",
    "two_high_scores()",
    SCORE
    + """
    rule two_high_scores() -> int {
      while true {
        let scores = [score() for each in 1..6]
        if len([s for s in scores if s >= 15]) >= 2 { return sum(scores) }
      }
    }
    """,
)
def _() -> Die:
    both = 6 @ d(6).highest(4, 3).map(lambda score: score + 200 * (score >= 15))
    return both.map(lambda packed: packed % 200 if packed >= 400 else icepool.Reroll)


@asks_of_rules(
    "Dungeons & Dragons",
    "best_six()",
    SCORE
    + """
    rule best_six() -> int {
      let scores = [score() for each in 1..7]
      return sum(scores) - min(scores)
    }
    """,
)
def _() -> Die:
    return d(6).highest(4, 3).highest(7, 6)


@asks_of_rules(
    "Dungeons & Dragons",
    "beats()",
    SCORE
    + """
    const standard = [8, 10, 12, 13, 14, 15]

    rule beats() -> bool {
      let mine = sorted([score() for each in 1..6])
      return all([mine[i] >= standard[i] for i in 0..5])
    }
    """,
)
def _() -> Die:
    return d(6).highest(4, 3).pool(6).sort_pair(">=", [8, 10, 12, 13, 14, 15]).size() == 6


@asks_of_rules(
    "Dungeons & Dragons",
    "third()",
    """
    rule third() -> int {
      let rising = sorted(faces(roll 24d6))
      return rising[15] + rising[16] + rising[17]
    }
    """,
)
def _() -> Die:
    return d(6).pool(24)[15:18].sum()


@asks_of_rules(
    "Dungeons & Dragons",
    "hit(6)",
    """
    rule hit(size: int) -> int {
      let thrown = roll (d8 + (size)d6)
      if lowest(thrown) <= 3 { return thrown - lowest(thrown) + roll d6 }
      return thrown
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, int], face: int, count: int) -> tuple[int, int]:
        total, lowest = state  # the lowest die is 0: not met yet, 1: thrown again, or 2: kept
        dropped = face if count and not lowest and face <= 3 else 0
        return total + face * count - dropped, lowest or (count and (1 if face <= 3 else 2))

    kept = ByFace(Order.Ascending, (0, 0), step).evaluate(Pool([d(8)] + [d(6)] * 6))
    return kept.map(lambda total, lowest: total + d(6) if lowest == 1 else total)


@asks_of_rules(
    "Lancer",
    "attack(3, 1, 12)",
    """
    rule attack(accuracy: int, grit: int, evasion: int) -> int {
      let total = roll d20 + grit + highest(roll (accuracy)d6)
      if total >= 20 { return keep_highest(roll 6d6, 3) + 2 }
      return if total >= evasion then roll 3d6 + 2 else 2
    }
    """,
)
def _() -> Die:
    level = (d(20) + 1 + d(6).highest(3)).map(lambda total: (total >= 12) + (total >= 20))
    return level.map({1: 3 @ d(6), 2: d(6).highest(6, 3)}) + 2


@asks_of_rules(
    "7th Sea",
    "raises(7)",
    """
    rule raises(size: int) -> int {
      let shown = sorted(faces(roll (size)d10))
      var low = 0
      var high = size - 1
      var made = 0
      while low <= high {
        var total = shown[high]
        high -= 1
        while total < 10 and low <= high { total += shown[low]; low += 1 }
        if total >= 10 { made += 1 }
      }
      return made
    }
    """,
)
def _() -> Die:
    def raises(shown: tuple[int, ...]) -> int:
        low, high, made = 0, 6, 0
        while low <= high:
            total = shown[high]
            high -= 1
            while total < 10 and low <= high:
                total += shown[low]
                low += 1
            made += total >= 10
        return made

    return combine(raises, d(10).pool(7).expand())
