"""Fights that go on for round after round."""

from functools import cache

import icepool
from icepool import Die, d

from odds_questions.answering import (
    battle,
    blow,
    chance,
    combine,
    duel,
)
from odds_questions.asking import asks_of_rules

ATTACK = """
rule attack(bonus: int, armor: int, weapon: dice, extra: int) -> int {
  let face = roll d20
  if face == 20 { return roll weapon + roll weapon + extra }
  return if face > 1 and face + bonus >= armor then roll weapon + extra else 0
}
"""


@asks_of_rules(
    "Risk",
    "survivors(15, 12)",
    """
    rule survivors(var attackers: int, var defenders: int) -> int {
      while attackers > 0 and defenders > 0 {
        let red = roll (min(3, attackers))d6
        let white = roll (min(2, defenders))d6
        let both = attackers >= 2 and defenders >= 2
        if highest(red) > highest(white) { defenders -= 1 } else { attackers -= 1 }
        if both {
          if lowest(keep_highest(red, 2)) > lowest(white) { defenders -= 1 } else { attackers -= 1 }
        }
      }
      return attackers
    }
    """,
)
def _() -> Die:
    return battle(15, 12, lambda attackers, defenders: attackers)


@asks_of_rules(
    "Dungeons & Dragons",
    "rounds(59)",
    ATTACK
    + """
    rule rounds(var hp: int) -> int {
      for round in 1..10 {
        for swing in 1..2 { hp -= attack(7, 14, 2d6, 4) }
        if hp <= 0 { return round }
      }
      return 11
    }
    """,
)
def _() -> Die:
    def after(
        state: int, damage: int
    ) -> int:  # 100 a round and the damage, or minus the last round
        if state < 0:
            return state
        return -(state // 100 + 1) if state % 100 + damage >= 59 else state + 100 + damage

    turn = 2 @ blow(d(20), 7, 14, 2 @ d(6), 4).simplify()
    return icepool.map(after, 0, turn, repeat=10).map(lambda state: -state if state < 0 else 11)


@asks_of_rules(
    "Dungeons & Dragons",
    "duel(Hero(28, 16, 5, d8, 3), Hero(22, 13, 4, 2d6, 2))",
    ATTACK
    + """
    kind Hero { hp: int, ac: int, bonus: int, weapon: dice, extra: int }

    rule duel(a: Hero, b: Hero) -> bool {
      var both = [a, b]
      var turn = if roll d20 + 2 >= roll d20 then 0 else 1
      while both[0].hp > 0 and both[1].hp > 0 {
        let me = both[turn]
        both[1 - turn].hp -= attack(me.bonus, both[1 - turn].ac, me.weapon, me.extra)
        turn = 1 - turn
      }
      return both[0].hp > 0
    }
    """,
    is_slow=True,
)
def _() -> Die:
    taken = blow(d(20), 4, 16, 2 @ d(6), 2).simplify()
    wins = duel(blow(d(20), 5, 13, d(8), 3).simplify(), taken)
    going_second = taken.map(lambda damage: damage < 28 and wins(28 - damage, 22))
    return (d(20) + 2 >= d(20)).if_else(wins(28, 22), going_second)


@asks_of_rules(
    "GURPS",
    "fight(13, 10, 12)",
    """
    rule fight(skill: int, parry: int, hp: int) -> int {
      var left = hp
      for second in 1..6 {
        let attack = roll 3d6
        if attack <= 4 or (attack <= skill and roll 3d6 > parry) {
          let injury = floor(max(0, roll 2d6 + 1 - 3) * 1.5)
          left -= injury
          if left <= 0 and roll 3d6 > 11 { return second }
        }
      }
      return 0
    }
    """,
)
def _() -> Die:
    test, injury = 3 @ d(6), (2 @ d(6) - 2) * 3 // 2
    hits = test.map(lambda attack: attack <= 4 or (attack <= 13 and test > 10)).simplify()
    faints = (test > 11).simplify()

    @cache
    def wounded(second: int, left: int) -> Die | int:
        return ends(second + 1, left) if left else faints.if_else(second, ends(second + 1, 0))

    @cache
    def ends(second: int, left: int) -> Die | int:
        if second > 6:
            return 0
        if_hit = injury.map(lambda lost: wounded(second, max(0, left - lost)))
        return hits.if_else(if_hit, ends(second + 1, left)).simplify()

    return ends(1, 12)


@asks_of_rules(
    "Axis & Allies",
    "battle([1, 1, 1, 2, 3, 3, 4], [2, 2, 2, 2, 2, 4])",
    """
    rule hits(units: [int]) -> int { return len([unit for unit in units if roll d6 <= unit]) }
    rule after(units: [int], lost: int) -> [int] {
      return [units[i] for i in lost..(len(units) - 1)]
    }

    rule battle(var ours: [int], var theirs: [int]) -> int {
      while len(ours) > 0 and len(theirs) > 0 {
        let dealt = hits(ours)
        ours = after(ours, hits(theirs))
        theirs = after(theirs, dealt)
      }
      return len(ours) - len(theirs)
    }
    """,
)
def _() -> Die:
    def hits_by_units_left(units: list[int]) -> list[Die]:
        hits = [Die([0])]
        for unit in reversed(units):
            hits.append(hits[-1] + chance(unit, 6))
        return hits

    our_hits = hits_by_units_left([1, 1, 1, 2, 3, 3, 4])
    their_hits = hits_by_units_left([2, 2, 2, 2, 2, 4])

    @cache
    def lead(ours: int, theirs: int) -> Die | int:
        if not ours or not theirs:
            return ours - theirs

        def after(dealt: int, taken: int) -> object:
            if not dealt and not taken:
                return icepool.Reroll
            return lead(max(0, ours - taken), max(0, theirs - dealt))

        return combine(after, our_hits[ours], their_hits[theirs]).simplify()

    return lead(7, 6)
