"""The damage of one turn."""

from functools import cache

import icepool
from icepool import Die, d

from odds_questions.answering import (
    chance,
)
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "Warhammer 40,000",
    "volley(20, 3, 4, 4)",
    """
    rule volley(shots: int, skill: int, wound_on: int, save: int) -> int {
      let to_hit = roll (shots)d6
      let lethal = count(to_hit, 6)
      let hits = count(to_hit, skill..5) + lethal
      let to_wound = reroll(roll (hits)d6, on: 1..(wound_on - 1))
      let mortal = count(to_wound, 6)
      let wounds = count(to_wound, wound_on..5) + lethal
      return mortal + count(roll (wounds)d6, 1..(save - 1))
    }
    """,
)
def _() -> Die:
    unsaved = chance(1, 2)
    wound = Die([0, unsaved, 1], times=[1, 2, 1])
    return 20 @ Die([0, wound, wound + unsaved], times=[2, 3, 1])


@asks_of_rules(
    "Warhammer 40,000",
    "slain(10, 3)",
    """
    rule slain(attacks: int, health: int) -> int {
      var dead = 0
      var left = health
      for attack in 1..attacks {
        if roll d6 >= 3 and roll d6 >= 3 and roll d6 < 5 {
          left -= count(roll (roll d3)d6, 1..5)
          if left <= 0 { dead += 1; left = health }
        }
      }
      return dead
    }
    """,
)
def _() -> Die:
    def after(lost: int, damage: int) -> int:
        return min(lost + damage, lost // 3 * 3 + 3)

    damage = chance(8, 27).if_else(d(3) @ chance(5, 6), 0)
    return icepool.map(after, 0, damage, repeat=10) // 3


@asks_of_rules(
    "Warhammer 40,000",
    "damage(3)",
    """
    rule damage(guns: int) -> int {
      var total = 0
      for shot in 1.. roll (guns)d6 {
        if roll d6 >= 4 {
          if roll d6 >= 3 {
            if roll d6 < 5 { total += roll d3 + 1 }
          }
        }
      }
      return total
    }
    """,
)
def _() -> Die:
    return (3 @ d(6)) @ chance(2, 9).if_else(d(3) + 1, 0)


@asks_of_rules(
    "Dungeons & Dragons",
    "turn(3)",
    """
    rule turn(attacks: int) -> int {
      var total = 0
      var sneaked = false
      for swing in 1..attacks {
        let face = highest(roll 3d20)
        if face + 9 >= 18 {
          var hurt: dice = d8
          if not sneaked { hurt += 5d6; sneaked = true }
          if face >= 19 { hurt = copies(hurt, 2) }
          total += roll hurt + 5
        }
      }
      return total
    }
    """,
)
def _() -> Die:
    level = d(20).highest(3).map(lambda face: (face >= 9) + (face >= 19))
    plain, sneak = level.map({1: d(8) + 5, 2: 2 @ d(8) + 5}), d(8) + 5 @ d(6)
    with_sneak, without = Die([0]), Die([0])
    for _ in range(3):
        with_sneak = level.map({0: with_sneak, 1: sneak + 5 + without, 2: 2 @ sneak + 5 + without})
        without += plain
    return with_sneak


@asks_of_rules(
    "Dungeons & Dragons",
    "asleep([7, 7, 9, 11, 13])",
    """
    rule asleep(foes: [int]) -> int {
      var left = roll 7d8
      var count_of = 0
      for hp in sorted(foes) {
        if hp > left { break }
        left -= hp
        count_of += 1
      }
      return count_of
    }
    """,
)
def _() -> Die:
    return (7 @ d(8)).map(lambda total: sum(total >= needed for needed in (7, 14, 23, 34, 47)))


@asks_of_rules(
    "Pathfinder",
    "turn()",
    """
    enum Degree { Miss, Hit, Crit }

    rule degree(bonus: int, ac: int) -> Degree {
      let face = roll d20
      if face + bonus >= ac + 10 or (face == 20 and face + bonus >= ac) { return Crit }
      return if face + bonus >= ac and face > 1 then Hit else Miss
    }

    rule turn() -> int {
      var ac = 24
      var total = 0
      for penalty in [0, 4, 8] {
        let got = degree(17 - penalty, ac)
        if got == Hit { total += roll 2d6 + 6 }
        if got == Crit { total += 2 * (roll 2d10 + 6) + roll d10; ac = 22 }
      }
      return total
    }
    """,
)
def _() -> Die:
    hit, crit = 2 @ d(6) + 6, 2 * (2 @ d(10) + 6) + d(10)

    @cache
    def rest(made: int, armor: int) -> Die:
        if made == 3:
            return Die([0])
        needed = armor - 17 + 4 * made
        level = d(20).map(
            lambda face: 2 if face >= needed + 10 or face == 20 else int(face >= needed)
        )
        later = rest(made + 1, armor)
        return level.map({0: later, 1: hit + later, 2: crit + rest(made + 1, 22)})

    return rest(0, 24)
