"""One roll held against another."""

from operator import itemgetter

import icepool
from icepool import Die, Order, d

from odds_questions.answering import ByFace, combine
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "Risk",
    "losses(6, 5)",
    """
    rule descending(thrown: pool) -> [int] {
      return sorted(faces(thrown), by: [-f for f in faces(thrown)])
    }

    rule losses(red: int, white: int) -> int {
      let a = descending(roll (red)d6)
      let b = descending(roll (white)d6)
      return len([i for i in 0..(min(red, white) - 1) if a[i] > b[i]])
    }
    """,
)
def _() -> Die:
    return d(6).pool(6).highest(5).sort_pair(">", d(6).pool(5)).size()


@asks_of_rules(
    "Infinity",
    "exchange(4, 13, 2, 12)",
    """
    kind Result { active: int, reactive: int }

    rule values(burst: int, skill: int) -> [int] {
      return [
        if face == skill then 21 else face for face in faces(roll (burst)d20) if face <= skill
      ]
    }

    rule exchange(burst: int, skill: int, replies: int, their_skill: int) -> Result {
      let ours = values(burst, skill)
      let theirs = values(replies, their_skill)
      return Result(
        len([x for x in ours if all([x > y for y in theirs])]),
        len([y for y in theirs if all([y > x for x in ours])])
      )
    }
    """,
)
def _() -> Die:
    def value(skill: int) -> Die:
        return d(20).map(lambda face: 21 if face == skill else face if face < skill else 0)

    def step(state: tuple[int, ...], face: int, ours: int, theirs: int) -> tuple[int, ...]:
        if not face:
            return state
        active, reactive, we_showed, they_showed = state
        return (
            active + (0 if they_showed or theirs else ours),
            reactive + (0 if we_showed or ours else theirs),
            we_showed or ours > 0,
            they_showed or theirs > 0,
        )

    exchange = ByFace(Order.Descending, (0, 0, False, False), step, itemgetter(0, 1))
    return exchange.evaluate(value(13).pool(4), value(12).pool(2))


@asks_of_rules(
    "Neon City Overdrive",
    "action(6, 4)",
    """
    kind Result { best: int, boons: int }

    rule without_one(shown: [int], face: int) -> [int] {
      var rest: [int] = []
      var found = false
      for each in shown {
        if each == face and not found { found = true } else { rest += [each] }
      }
      return rest
    }

    rule action(good: int, bad: int) -> Result {
      var left = faces(roll (good)d6)
      for danger in faces(roll (bad)d6) { left = without_one(left, danger) }
      return Result(max([0] + left), max(0, len([f for f in left if f == 6]) - 1))
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, int], face: int, good: int, bad: int) -> tuple[int, int]:
        return state if state[0] or good <= bad else (face, good - bad - 1 if face == 6 else 0)

    return ByFace(Order.Descending, (0, 0), step).evaluate(d(6).pool(6), d(6).pool(4))


@asks_of_rules(
    "Ironsworn",
    "move(3, 7)",
    """
    kind Result { hits: int, matched: bool }

    rule move(stat: int, momentum: int) -> Result {
      let score = min(10, roll d6 + stat)
      let challenge = roll 2d10
      let hits = count(challenge, ..(score - 1))
      let burned = count(challenge, ..(momentum - 1))
      return Result(max(hits, burned), doubles(challenge))
    }
    """,
)
def _() -> Die:
    def result(score: int, first: int, second: int) -> tuple[int, bool]:
        return (score > first) + (score > second), first == second

    return combine(result, (d(6) + 3).clip(7), d(10), d(10))


@asks_of_rules(
    "Don't Rest Your Head",
    "dominant(3, 4, 2, 6)",
    """
    rule strength(thrown: pool) -> int {
      var total = 0
      for face in [6, 5, 4, 3, 2, 1] { total = total * 10 + count(thrown, face) }
      return total
    }

    rule dominant(discipline: int, exhaustion: int, madness: int, pain: int) -> int {
      let all_of = [strength(roll (n)d6) for n in [discipline, madness, exhaustion, pain]]
      for i in 0..3 { if all_of[i] == max(all_of) { return i } }
      return 0
    }
    """,
    is_slow=True,
)
def _() -> Die:
    one = Die([10**place for place in range(6)])  # a digit for each face's count
    ranked = ((size @ one) * 4 + 3 - place for place, size in enumerate((3, 2, 4, 6)))
    return icepool.highest(*ranked).map(lambda packed: 3 - packed % 4)


@asks_of_rules(
    "Sorcerer",
    "victories(6, 5)",
    """
    rule victories(mine: int, theirs: int) -> int {
      let a = roll (mine)d10
      let b = roll (theirs)d10
      if highest(a) > highest(b) { return count(a, (highest(b) + 1)..) }
      return -count(b, (highest(a) + 1)..)
    }
    """,
)
def _() -> Die:
    def step(state: tuple[int, bool], face: int, mine: int, theirs: int) -> tuple[int, bool]:
        lead, is_over = state
        if is_over or (mine and theirs) or (lead > 0 and theirs) or (lead < 0 and mine):
            return lead, True
        return lead + mine - theirs, False

    victories = ByFace(Order.Descending, (0, False), step, itemgetter(0))
    return victories.evaluate(d(10).pool(6), d(10).pool(5))


@asks_of_rules(
    "Warhammer Fantasy Roleplay",
    "opposed(55, 42)",
    """
    rule levels(skill: int, face: int) -> int { return floor(skill / 10) - floor(face / 10) }
    kind Blow { damage: int, critical: bool }

    rule opposed(mine: int, theirs: int) -> Blow {
      let a = roll d100 + 0
      let b = roll d100 + 0
      let margin = levels(mine, a) - levels(theirs, b)
      let critical = a <= mine and remainder(a, 11) == 0
      if margin < 0 { return Blow(0, critical) }
      return Blow(max(1, margin + 7 - 4), critical)
    }
    """,
)
def _() -> Die:
    def result(attack: tuple[int, bool], defence: int) -> tuple[int, bool]:
        levels, critical = attack
        return levels - defence + 3 if levels >= defence else 0, critical

    attack = d(100).map(lambda face: (5 - face // 10, face <= 55 and face % 11 == 0))
    return combine(result, attack, 4 - d(100) // 10)


@asks_of_rules(
    "Kill Team",
    "shoot(5, 3, 3, 4)",
    """
    rule shoot(attacks: int, skill: int, defence: int, save: int) -> int {
      let attack = roll (attacks)d6
      let saves = roll (defence)d6
      var crits = count(attack, 6)
      var hits = count(attack, skill..5)
      var crit_saves = count(saves, 6)
      var plain_saves = count(saves, save..5)
      while crit_saves > 0 and crits > 0 { crit_saves -= 1; crits -= 1 }
      plain_saves += crit_saves
      while plain_saves > 0 and hits > 0 { plain_saves -= 1; hits -= 1 }
      while plain_saves >= 2 and crits > 0 { plain_saves -= 2; crits -= 1 }
      return 3 * hits + 5 * crits
    }
    """,
)
def _() -> Die:
    def damage(attack: int, saves: int) -> int:  # digits: critical and plain
        crits, hits = divmod(attack, 10)
        crit_saves, plain_saves = divmod(saves, 10)
        crits_saved = min(crits, crit_saves)
        plain_saves += crit_saves - crits_saved
        hits_saved = min(plain_saves, hits)
        crits_saved += (plain_saves - hits_saved) // 2
        return 3 * (hits - hits_saved) + 5 * max(0, crits - crits_saved)

    return combine(damage, 5 @ Die({0: 2, 1: 3, 10: 1}), 3 @ Die({0: 3, 1: 2, 10: 1}))
