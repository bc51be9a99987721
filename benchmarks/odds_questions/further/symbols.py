"""Dice whose faces show symbols."""

from icepool import Die, Pool

from odds_questions.answering import chance, combine
from odds_questions.asking import asks_of_rules

FACES = """
kind Face { success: int = 0, advantage: int = 0, triumph: int = 0 }
const ability = [
  Face(), Face(1), Face(1), Face(2), Face(0, 1), Face(0, 1), Face(1, 1), Face(0, 2)
]
const proficiency = [
  Face(), Face(1), Face(1), Face(2), Face(2), Face(0, 1), Face(1, 1), Face(1, 1), Face(1, 1),
  Face(0, 2), Face(0, 2), Face(1, 0, 1)
]
const difficulty = [
  Face(), Face(-1), Face(-2), Face(0, -1), Face(0, -1), Face(0, -1), Face(0, -2), Face(-1, -1)
]
"""


def narrative_dice(success: int, advantage: int, triumph: int) -> tuple[Die, Die, Die, Die]:
    """Boost, ability, proficiency and difficulty, given what each symbol is packed as."""
    both, successes, advantages = success + advantage, 2 * success, 2 * advantage
    ability = [0, success, success, successes, advantage, advantage, both, advantages]
    proficiency = [0, success, success, successes, successes, advantage, both, both, both]
    return (
        Die([0, 0, success, both, advantages, advantage]),
        Die(ability),
        Die([*proficiency, advantages, advantages, triumph + success]),
        Die([0, -success, -successes, -advantage, -advantage, -advantage, -advantages, -both]),
    )


@asks_of_rules(
    "Genesys",
    "check(2, 2, 1, 3)",
    """
    enum Symbol { Success, Advantage, Triumph, Failure, Threat, Despair }
    const boost: [[Symbol]] = [
      [], [], [Success], [Success, Advantage], [Advantage, Advantage], [Advantage]
    ]
    const ability: [[Symbol]] = [
      [], [Success], [Success], [Success, Success], [Advantage], [Advantage], [Success, Advantage],
      [Advantage, Advantage]
    ]
    const proficiency: [[Symbol]] = [
      [], [Success], [Success], [Success, Success], [Success, Success], [Advantage],
      [Success, Advantage], [Success, Advantage], [Success, Advantage], [Advantage, Advantage],
      [Advantage, Advantage], [Triumph]
    ]
    const difficulty: [[Symbol]] = [
      [], [Failure], [Failure, Failure], [Threat], [Threat], [Threat], [Threat, Threat],
      [Failure, Threat]
    ]

    kind Net { successes: int, advantages: int }
    rule tally(shown: [Symbol], wanted: Symbol) -> int {
      return len([each for each in shown if each == wanted])
    }

    rule check(green: int, yellow: int, blue: int, purple: int) -> Net {
      var shown: [Symbol] = []
      for each in 1..green { shown += pick(ability) }
      for each in 1..yellow { shown += pick(proficiency) }
      for each in 1..blue { shown += pick(boost) }
      for each in 1..purple { shown += pick(difficulty) }
      return Net(
        tally(shown, Success) + tally(shown, Triumph) - tally(shown, Failure),
        tally(shown, Advantage) - tally(shown, Threat)
      )
    }
    """,
)
def _() -> Die:
    boost, ability, proficiency, difficulty = narrative_dice(100, 1, 0)
    net = 2 @ ability + 2 @ proficiency + boost + 3 @ difficulty + 50
    return net.map(lambda packed: (packed // 100, packed % 100 - 50))


@asks_of_rules(
    "Genesys",
    "crits(2, 3, 3, 3)",
    FACES
    + """
    rule add(x: Face, y: Face) -> Face {
      return Face(x.success + y.success, x.advantage + y.advantage, x.triumph + y.triumph)
    }

    rule crits(green: int, yellow: int, purple: int, rating: int) -> bool {
      var net = Face()
      for i in 1..green { net = add(net, pick(ability)) }
      for i in 1..yellow { net = add(net, pick(proficiency)) }
      for i in 1..purple { net = add(net, pick(difficulty)) }
      return net.success > 0 and (net.advantage >= rating or net.triumph > 0)
    }
    """,
)
def _() -> Die:
    _, ability, proficiency, difficulty = narrative_dice(1000, 1, 40)
    net = 2 @ ability + 3 @ proficiency + 3 @ difficulty + 20
    return net.map(lambda packed: packed // 1000 > 0 and packed % 1000 >= 23)


@asks_of_rules(
    "Genesys",
    "damage(3, 2, 2)",
    FACES
    + """
    rule damage(green: int, yellow: int, purple: int) -> int {
      let shown = (
        [ability[roll d8 - 1] for i in 1..green] +
        [proficiency[roll d12 - 1] for i in 1..yellow] +
        [difficulty[roll d8 - 1] for i in 1..purple]
      )
      let successes = sum([face.success for face in shown])
      if successes <= 0 { return 0 }
      let hits = if sum([face.advantage for face in shown]) >= 2 then 2 else 1
      return hits * max(0, 7 + successes - 4)
    }
    """,
)
def _() -> Die:
    def damage(packed: int) -> int:
        return (packed // 100 + 3) * (1 + (packed % 100 >= 52)) if packed >= 100 else 0

    _, ability, proficiency, difficulty = narrative_dice(100, 1, 0)
    return (3 @ ability + 2 @ proficiency + 2 @ difficulty + 50).map(damage)


@asks_of_rules(
    "Legend of the Five Rings",
    "check(3, 2, 2)",
    """
    kind Face { success: int = 0, opportunity: int = 0, strife: int = 0 }

    table ring(roll d6) -> Face {
      1 => Face()
      2 => Face(0, 1, 1)
      3 => Face(0, 1)
      4, 6 => Face(1, 0, 1)
      5 => Face(1)
    }

    table skill(roll d12) -> Face {
      1, 2 => Face()
      3..5 => Face(0, 1)
      6, 7, 11 => Face(1, 0, 1)
      8, 9, 12 => Face(1)
      10 => Face(1, 1)
    }

    kind Result { passed: bool, strife: int }

    rule check(rings: int, skills: int, target: int) -> Result {
      let shown = [ring() for i in 1..rings] + [skill() for i in 1..skills]
      let ranked = sorted(shown, by: [[-f.success, f.strife] for f in shown])
      let kept = [ranked[i] for i in 0..(rings - 1)]
      return Result(sum([f.success for f in kept]) >= target, sum([f.strife for f in kept]))
    }
    """,
)
def _() -> Die:
    # A success is 10 and strife is -1, so the highest faces are the ones to keep.
    ring, skill = Die({0: 2, -1: 1, 9: 2, 10: 1}), Die({0: 5, 9: 3, 10: 4})
    kept = Pool([ring] * 3 + [skill] * 2).highest(3).sum()
    return kept.map(lambda packed: ((packed + 5) // 10 >= 2, -packed % 10))


@asks_of_rules(
    "X-Wing",
    "attack(4, 3)",
    """
    enum Red { Blank, Eye, Hit, Crit }
    enum Green { Nothing, Focus, Evade }
    rule red() -> Red { return pick([Blank, Eye, Hit, Crit], weights: [2, 2, 3, 1]) }
    rule green() -> Green { return pick([Nothing, Focus, Evade], weights: [3, 2, 3]) }
    kind Damage { hits: int, crits: int }

    rule attack(reds: int, greens: int) -> Damage {
      var shown = [red() for i in 1..reds]
      for i in 0..(reds - 1) { if shown[i] == Blank { shown[i] = red() } }
      let hits = len([f for f in shown if f == Hit or f == Eye])
      let crits = len([f for f in shown if f == Crit])
      let evades = len([i for i in 1..greens if green() == Evade])
      return Damage(max(0, hits - evades), max(0, crits - max(0, evades - hits)))
    }
    """,
)
def _() -> Die:
    def damage(attack: int, evades: int) -> tuple[int, int]:  # digits: crits and hits
        return max(0, attack % 10 - evades), max(0, attack // 10 - max(0, evades - attack % 10))

    return combine(damage, 4 @ Die({0: 2, 1: 25, 10: 5}), 3 @ chance(3, 8))
