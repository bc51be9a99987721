"""Dice that are thrown again for as long as they show some face."""

from functools import cache

import icepool
from icepool import Die, d

from odds_questions.answering import (
    chance,
    combine,
    successes_again,
)
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "Legend of the Five Rings",
    "check(8, 4) >= 35",
    """
    rule die() -> int {
      var total = 0
      var face = 10
      while face == 10 { face = roll d10; total += face }
      return total
    }

    rule check(rolled: int, kept: int) -> int {
      let results = sorted([die() for each in 1..rolled])
      var total = 0
      for i in 1..kept { total += results[rolled - i] }
      return total
    }
    """,
)
def _() -> Die:
    return d(10).explode(depth=3).clip(None, 32).highest(8, 4) >= 35


@asks_of_rules(
    "Legend of the Five Rings",
    "raises(9, 5, 25)",
    """
    rule raises(rolled: int, kept: int, target: int) -> int {
      let total = keep_highest(roll explode((rolled)d10), kept)
      if total < target { return -1 }
      return min(4, floor((total - target) / 5))
    }
    """,
)
def _() -> Die:
    kept = d(10).explode(depth=4).clip(None, 41).highest(9, 5)
    return kept.map(lambda total: -1 if total < 25 else min(4, (total - 25) // 5))


@asks_of_rules(
    "Savage Worlds",
    "attack(8, 6, 7)",
    """
    rule attack(fighting: int, parry: int, toughness: int) -> int {
      let trait_die = roll explode(d(fighting))
      let wild = roll explode(d6)
      if trait_die == 1 and wild == 1 { return -1 }
      let total = max(trait_die, wild)
      if total < parry { return 0 }
      var damage = roll explode(d8 + d6)
      if total >= parry + 4 { damage += roll explode(d6) }
      if damage < toughness { return 0 }
      return 1 + min(4, floor((damage - toughness) / 4))
    }
    """,
)
def _() -> Die:
    def wounds(damage: int) -> int:
        return 0 if damage < 7 else 1 + min(4, (damage - 7) // 4)

    ace = d(6).explode(depth=3)
    damage = d(8).explode(depth=2) + ace
    best = icepool.highest(d(8).explode(depth=1), d(6).explode(depth=1))
    level = best.map(lambda total: -1 if total == 1 else 0 if total < 6 else 1 if total < 10 else 2)
    return level.map({1: damage.map(wounds), 2: (damage + ace).map(wounds)})


@asks_of_rules(
    "Savage Worlds",
    "task(8, 4, 6)",
    """
    rule tokens(sides: int) -> int {
      let total = max(roll explode(d(sides)), roll explode(d6))
      return floor(total / 4)
    }

    rule task(sides: int, rounds: int, needed: int) -> bool {
      var gathered = 0
      for round in 1..rounds { gathered += tokens(sides) }
      return gathered >= needed
    }
    """,
)
def _() -> Die:
    best = icepool.highest(d(8).explode(depth=2), d(6).explode(depth=3))
    return 4 @ (best // 4).clip(None, 6) >= 6


@asks_of_rules(
    "Savage Worlds",
    "with_bennies(6, 2)",
    """
    rule trait_roll(sides: int) -> int { return highest(roll explode(d(sides) + d6)) }

    rule with_bennies(sides: int, var bennies: int) -> int {
      var best = trait_roll(sides) - 2
      while best < 4 and bennies > 0 {
        bennies -= 1
        best = max(best, trait_roll(sides) - 2)
      }
      return if best < 4 then 0 else if best < 8 then 1 else 2
    }
    """,
)
def _() -> Die:
    level = d(6).explode(depth=1).map(lambda total: (total >= 6) + (total >= 10))
    return level.highest(2).reroll([0], depth=2)


@asks_of_rules(
    "Chronicles of Darkness",
    "min(5, rote(7))",
    """
    rule rote(size: int) -> int {
      let first = roll (size)d10
      let second = roll (count(first, 1..7))d10
      var successes = count(first, 8..) + count(second, 8..)
      var tens = count(first, 10) + count(second, 10)
      while tens > 0 {
        let more = roll (tens)d10
        successes += count(more, 8..)
        tens = count(more, 10)
      }
      return successes
    }
    """,
)
def _() -> Die:
    return (7 @ successes_again(10, depth=4).reroll([0], depth=1)).clip(None, 5)


@asks_of_rules(
    "Chronicles of Darkness",
    "outcome(10, 8)",
    """
    enum Outcome { Failure, Success, Exceptional }

    rule outcome(size: int, again_on: int) -> Outcome {
      var left = size
      var successes = 0
      while left > 0 {
        left -= 1
        let face = roll d10
        if face >= 8 { successes += 1 }
        if face >= again_on { left += 1 }
      }
      return if successes >= 5 then Exceptional else if successes > 0 then Success else Failure
    }
    """,
)
def _() -> Die:
    successes = 10 @ successes_again(8, depth=4)
    return successes.map(
        lambda hits: "Exceptional" if hits >= 5 else "Success" if hits else "Failure"
    )


@asks_of_rules(
    "D6 System",
    "min(30, check(5))",
    """
    rule check(size: int) -> int {
      let others = roll (size - 1)d6
      let wild = roll explode(d6)
      if wild == 1 { return others - highest(others) }
      return others + wild
    }
    """,
)
def _() -> Die:
    wild = d(6).explode(depth=4).reroll([1], depth="inf")
    return chance(1, 6).if_else(d(6).lowest(4, 3), 4 @ d(6) + wild).clip(None, 30)


@asks_of_rules(
    "Tunnels & Trolls",
    "saving(5) >= 25",
    """
    rule saving(luck: int) -> int {
      var total = luck
      while true {
        let thrown = roll 2d6
        total += thrown
        if not doubles(thrown) { return total }
      }
    }
    """,
)
def _() -> Die:
    throw = combine(lambda first, second: (first + second, first == second), d(6), d(6))

    @cache
    def saves(total: int) -> Die:
        def after(more: int, is_double: bool) -> Die | bool:
            return total + more >= 25 or (is_double and saves(total + more))

        return throw.map(after).simplify()

    return saves(5)


@asks_of_rules(
    "Earthdawn",
    "min(4, floor(step() / 8))",
    """
    rule step() -> int { return roll explode(d12 + d10 + d8) }
    """,
)
def _() -> Die:
    total = d(12).explode(depth=2) + d(10).explode(depth=3) + d(8).explode(depth=3)
    return (total // 8).clip(None, 4)
