"""Pools whose faces are counted, one die at a time."""

from icepool import Again, Die, Order, Pool, d

from odds_questions.answering import ByFace, chance, combine, successes_again
from odds_questions.asking import asks_of_rules


@asks_of_rules(
    "Year Zero Engine",
    "pushed(5, 3, 2)",
    """
    kind Result { successes: int, trauma: int, damage: int }

    rule push(shown: [int], banes: bool) -> [int] {
      return [if face == 6 or (banes and face == 1) then face else roll d6 for face in shown]
    }

    rule tally(shown: [int], face: int) -> int {
      return len([each for each in shown if each == face])
    }

    rule pushed(base: int, skill: int, gear: int) -> Result {
      var bases = faces(roll (base)d6)
      var skills = faces(roll (skill)d6)
      var gears = faces(roll (gear)d6)
      if tally(bases + skills + gears, 6) >= 2 {
        return Result(tally(bases + skills + gears, 6), 0, 0)
      }
      bases = push(bases, true)
      skills = push(skills, false)
      gears = push(gears, true)
      return Result(tally(bases + skills + gears, 6), tally(bases, 1), tally(gears, 1))
    }
    """,
)
def _() -> Die:
    # Digits: 6s at first (two of them), then 6s on the push, trauma and damage.
    base = Die({10000: 6, 10: 10, 0: 16, 100: 4})
    skill = Die({10000: 6, 100: 5, 0: 25})
    gear = Die({10000: 6, 1: 10, 0: 16, 100: 4})

    def result(packed: int) -> tuple[int, int, int]:
        if packed >= 20000:
            return packed // 10000, 0, 0
        return packed // 10000 + packed // 100 % 100, packed // 10 % 10, packed % 10

    return (5 @ base + 3 @ skill + 2 @ gear).map(result)


@asks_of_rules(
    "Forbidden Lands",
    "attack(7, 10, 4)",
    """
    table worth(face: int) -> int {
      ..5 => 0
      6, 7 => 1
      8, 9 => 2
      10, 11 => 3
      12.. => 4
    }

    rule attack(size: int, artifact: int, armor: int) -> int {
      let thrown = reroll(roll ((size)d6 + d(artifact)), on: 2..5)
      let successes = sum([worth(face) for face in faces(thrown)])
      if successes == 0 { return 0 }
      return max(0, 1 + successes - count(roll (armor)d6, 6))
    }
    """,
)
def _() -> Die:
    artifact = d(10).reroll(range(2, 6), depth=1).map(lambda face: max(0, (face - 4) // 2))
    successes, armor = 7 @ chance(10, 36) + artifact, 4 @ chance(1, 6)
    return combine(lambda hits, saved: hits and max(0, 1 + hits - saved), successes, armor)


@asks_of_rules(
    "Twilight: 2000",
    "shots(10, 8, 5)",
    """
    kind Burst { hits: int, spent: int, jam: bool }

    rule shots(attribute: int, skill: int, ammo: int) -> Burst {
      let base = roll (d(attribute) + d(skill))
      let extra = roll (ammo)d6
      let hits = count(base, 6..) + count(base, 10..)
      return Burst(
        if hits > 0 then hits + count(extra, 6) else 0, extra + 1, count(join(base, extra), 1) >= 2
      )
    }
    """,
)
def _() -> Die:
    def burst(base: int, ammo: int) -> tuple[int, int, bool]:
        hits = base // 10 and base // 10 + ammo // 1000
        return hits, ammo // 10 % 100 + 1, base % 10 + ammo % 10 >= 2

    base = Die({1: 1, 0: 4, 10: 4, 20: 1}) + Die({1: 1, 0: 4, 10: 3})  # digits: hits and 1s
    return combine(burst, base, 5 @ Die([11, 20, 30, 40, 50, 1060]))  # 6s, the total and 1s


@asks_of_rules(
    "Chronicles of Darkness",
    "clamp(hits(8) - hits(6), 0, 5)",
    """
    rule hits(size: int) -> int { return count(roll again((size)d10, on: 10, depth: 3), 8..) }
    """,
)
def _() -> Die:
    return (8 @ successes_again(10, depth=3) - 6 @ successes_again(10, depth=3)).clip(0, 5)


@asks_of_rules(
    "World of Darkness",
    "attack(8, 5, 6, 4)",
    """
    rule net(size: int, difficulty: int) -> int {
      var total = 0
      for face in faces(roll (size)d10) {
        if face == 10 {
          total += 2
        } else if face >= difficulty {
          total += 1
        } else if face == 1 {
          total -= 1
        }
      }
      return max(0, total)
    }

    rule attack(skill: int, dodge: int, strength: int, soak: int) -> int {
      let margin = net(skill, 6) - net(dodge, 6)
      if margin <= 0 { return 0 }
      return max(0, count(roll (strength + margin - 1)d10, 6..) - count(roll (soak)d10, 6..))
    }
    """,
)
def _() -> Die:
    net, hit = Die({2: 1, 1: 4, 0: 4, -1: 1}), chance(1, 2)
    margin = (8 @ net).clip(0) - (5 @ net).clip(0)
    return (margin.map(lambda by: by + 5 if by > 0 else 0) @ hit - 4 @ hit).clip(0)


@asks_of_rules(
    "Exalted",
    "withering(14, 4, 12)",
    """
    rule successes(size: int, double_on: int) -> int {
      let thrown = reroll(roll (size)d10, on: 1)
      return count(thrown, 7..) + count(thrown, double_on..)
    }

    rule withering(size: int, defence: int, raw: int) -> int {
      let extra = successes(size, 9) - defence
      if extra < 0 { return 0 }
      return successes(max(1, raw + extra - 8), 10)
    }
    """,
)
def _() -> Die:
    successes = 14 @ Die({0: 56, 1: 22, 2: 22}).simplify()
    return successes.map(lambda hits: hits if hits >= 4 else 0) @ Die({0: 56, 1: 33, 2: 11})


@asks_of_rules(
    "Shadowrun",
    "push(12, 5)",
    """
    kind Test { success: bool, glitch: bool }

    rule push(size: int, threshold: int) -> Test {
      let first = roll (size)d6
      let more = roll again((count(first, 6))d6, on: 6)
      return Test(count(first, 5..) + count(more, 5..) >= threshold, count(first, 1) > size / 2)
    }
    """,
)
def _() -> Die:
    more = Die([0, 0, 0, 0, 1, 1 + Again], again_depth=3, again_end=0)
    both = 12 @ Die([1, 0, 0, 0, 20, 20 + 20 * more])  # 20 for a hit, and 1 for a 1
    return both.map(lambda packed: (packed >= 100, packed % 20 > 6))


@asks_of_rules(
    "Shadowrun",
    "hits(12, 2)",
    """
    rule hits(size: int, var edge: int) -> int {
      var hits = 0
      for face in faces(roll (size)d6) {
        if face >= 5 { hits += 1 } else if face == 4 and edge > 0 { hits += 1; edge -= 1 }
      }
      return hits
    }
    """,
)
def _() -> Die:
    both = 12 @ Die({0: 3, 1: 1, 20: 2})  # 20 for a hit, and 1 for a 4
    return both.map(lambda packed: packed // 20 + min(2, packed % 20))


@asks_of_rules(
    "The One Ring",
    "test(3, 16)",
    """
    kind Result { success: bool, icons: int }

    rule test(ranks: int, target: int) -> Result {
      let feat = max([if f == 11 then 0 else f for f in faces(roll 2d12)])
      let thrown = roll (ranks)d6
      let total = feat + sum([f for f in faces(thrown) if f > 3])
      let success = feat == 12 or total >= target
      return Result(success, if success then count(thrown, 6) else 0)
    }
    """,
)
def _() -> Die:
    def result(feat: int, packed: int) -> tuple[bool, int]:  # 100 for an icon, and the total
        return (True, packed // 100) if feat == 12 or feat + packed % 100 >= 16 else (False, 0)

    return combine(result, Die([*range(11), 12]).highest(2), 3 @ Die([0, 0, 0, 4, 5, 106]))


@asks_of_rules(
    "2d20 System",
    "task(4, 13, 3, 2)",
    """
    kind Result { momentum: int, complications: int, damage: int }
    const challenge = [1, 2, 0, 0, 1, 1]

    rule task(size: int, target: int, focus: int, difficulty: int) -> Result {
      var successes = 0
      var complications = 0
      for face in faces(roll (size)d20) {
        if face <= focus { successes += 2 } else if face <= target { successes += 1 }
        if face == 20 { complications += 1 }
      }
      if successes < difficulty { return Result(0, complications, 0) }
      let shown = faces(roll 6d6)
      let effects = len([f for f in shown if f >= 5])
      return Result(
        successes - difficulty, complications,
        max(0, sum([challenge[f - 1] for f in shown]) - max(0, 3 - effects))
      )
    }
    """,
)
def _() -> Die:
    def result(test: int, damage: int) -> tuple[int, int, int]:
        return (0, test % 10, 0) if test < 20 else (test // 10 - 2, test % 10, damage)

    challenge = 6 @ Die([1, 2, 0, 0, 101, 101])  # 100 for an effect, and the damage
    damage = challenge.map(lambda packed: max(0, packed % 100 - max(0, 3 - packed // 100)))
    test = 4 @ Die({20: 3, 10: 10, 0: 6, 1: 1})  # digits: successes and complications
    return combine(result, test, damage)


@asks_of_rules(
    "Hero System",
    "blast(12)",
    """
    kind Hurt { stun: int, body: int }

    rule blast(size: int) -> Hurt {
      let thrown = roll (size)d6
      var body = 0
      for face in faces(thrown) { body += if face == 1 then 0 else if face == 6 then 2 else 1 }
      return Hurt(max(0, thrown - 20), max(0, body - 10))
    }
    """,
)
def _() -> Die:
    both = 12 @ Die([1, 102, 103, 104, 105, 206])  # 100 for body, and the stun
    return both.map(lambda packed: (max(0, packed % 100 - 20), max(0, packed // 100 - 10)))


@asks_of_rules(
    "Blades in the Dark",
    "group([3, 2, 1, 0])",
    """
    kind Result { best: int, stress: int }

    rule action(size: int) -> int {
      let thrown = if size == 0 then keep_lowest(roll 2d6, 1) else roll (size)d6
      if count(thrown, 6) >= 2 { return 3 }
      return if highest(thrown) == 6 then 2 else if highest(thrown) >= 4 then 1 else 0
    }

    rule group(crew: [int]) -> Result {
      let results = [action(size) for size in crew]
      return Result(max(results), len([r for r in results if r == 0]))
    }
    """,
)
def _() -> Die:
    def level(packed: int) -> int:  # digits: 6s, and 4s or 5s
        return 3 if packed >= 20 else 2 if packed >= 10 else int(packed > 0)

    def step(state: tuple[int, int], level: int, count: int) -> tuple[int, int]:
        return level if count else state[0], count if level == 0 else state[1]

    one = Die({0: 3, 1: 2, 10: 1})
    crew = [(size @ one).map(level) for size in (3, 2, 1)] + [Die({0: 3, 1: 2, 2: 1}).lowest(2)]
    return ByFace(Order.Ascending, (0, 0), step).evaluate(Pool(crew))
