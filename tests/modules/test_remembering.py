"""A twin that remembers gives what its rule would, whatever has been asked before."""

import random
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from modules.made_up_fights import PRELUDE, made_up_questions
from modules.test_twins import outcome

from rulewright import model
from rulewright.emit.twins.remembering import recalling
from rulewright.runtime import RuleError, Table, memory
from support import compiled, module


@pytest.fixture(autouse=True)
def eagerly(monkeypatch):
    """Every rule that can be remembered is, however small it is and however seldom it is known."""
    monkeypatch.setattr(recalling, "_WORTH", 0)
    monkeypatch.setattr(memory, "_TRIAL", 10**9)


def loaded(text):
    program = compiled(text, examples=False).program
    (main,) = (rule for rule in program.ruleset.all(model.Rule) if rule.name == "main")
    return program, program.unchecked(main), program.quickest(main)


def memories(program):
    names = vars(program.module)
    return {name[8:]: names[name] for name in names if name.startswith("_memory_")}


def compare(text, seeds):
    program, rule, twin = loaded(text)
    counts = Counter()
    for seed in seeds:
        expected = outcome(program, rule, seed)
        assert outcome(program, twin, seed) == expected, text
        counts[expected[0][0]] += 1
    return counts + Counter(hits=sum(each.hits for each in memories(program).values()))


def test_made_up_questions():
    counts = sum((compare(made_up_questions(seed), range(60)) for seed in range(40)), Counter())
    assert counts["value"] > 1000
    assert counts["error"] > 100
    assert counts["hits"] > 10_000


CAST = """
hero Ann { with Vain }
hero Bo { gear: Gear(with Cursed) }
trait Meek on Hero { require tired < 2 else "Too tired." }
trait Sly on Hero { on struck { force += choose side from [1, 2] default 1 } }
trait Shy on Hero { on struck { force += choose side from [1, 2] default 2 } }
trait Keen on Hero { on struck { force += hero.scars } }
private rule stronger(var hero: Hero) -> Hero { hero.might = 9
  return hero }
private rule passed(hero: Hero) -> Hero { return hero }
private rule hit(var hero: Hero) -> int { var force = 0
  trigger struck(hero, force) for hero
  return force + hero.rank }
"""


@pytest.mark.parametrize(
    ("change", "question", "fails"),
    [
        # Bounds that are tested stand for the number.
        ("hero.life = n", "if hero.life >= 2 and hero.life < 4 then 1 else 0", False),
        ("hero.life = n", "if hero.life <= 2 then 1 else if hero.up then 2 else 3", False),
        # A field that follows others, as it is and in a copy.
        ("hero.might = n", "hero.most", False),
        ("hero.might = n", "(hero with Bold).nerve", False),
        ("if n > 2 { hero.life = 12 }", "stronger(hero).life", False),
        # A condition that the question only checks, of the value, of a part or of a copy.
        ("hero.rank = 6 + n", "len([passed(hero)])", True),
        ("hero = Bo\nhero.gear.price = 3 + n", "Pair(hero, Ann).margin", True),
        ("hero.tired = n", "len([passed(hero with Meek)])", True),
        # What goes into a value comes out again.
        ("hero.tired = n", "Band([], Pair(Ann, hero)).pair.other.tired", False),
        ("hero.tired = n", "if hero == Ann then 1 else 0", False),
        ("hero.tired = n", "sorted([hero, Ann], by: [2, 1])[1].tired", False),
        # Handlers read, roll and ask.
        ("hero gains Keen\nhero.scars = n", "hit(hero)", False),
        ("if n > 2 { hero gains Bold }", "hit(hero)", False),
        ("if n > 2 { hero gains Sly } else { hero gains Shy }", "hit(hero)", False),
    ],
)  # fmt: skip
def test_what_a_key_must_hold(change, question, fails):
    counts = compare(
        f"""{PRELUDE}{CAST}
        private rule asked(hero: Hero) -> int {{ let answer = {question}\nreturn answer }}
        rule main() -> int {{
          var hero = Ann
          let n = roll d4 + 0
          {change}
          return asked(hero) + asked(hero)
        }}""",
        range(60),
    )
    assert counts["value"] and bool(counts["error"]) == fails


@pytest.mark.parametrize(
    ("condition", "purse"),
    [
        ("coins < 5", "pick([Purse(coins: 4), Hoard])"),
        ('coins < 5 or name == "Big"', 'named(pick(["Big", "Small"]))'),
        ('coins < 5 or about == "Big"', 'described(pick(["Big", "Small"]))'),
    ],
)
def test_a_key_holds_whatever_excuses_a_value_from_a_condition(condition, purse):
    counts = compare(
        f"""
        kind Purse {{ coins: int = 0\nrequire light: {condition} else "Too heavy." }}
        purse Hoard {{ coins: 9\nerratum light "It is magic." }}
        private rule named(name: text) -> Purse {{
          var purse = Purse()\npurse.name = name\nreturn purse
        }}
        private rule described(about: text) -> Purse {{ return Purse(about: about) }}
        private rule checked(purse: Purse) -> Purse {{ return purse }}
        private rule filled(var purse: Purse) -> Purse {{ purse.coins = 7\nreturn purse }}
        private rule asked(purse: Purse) -> int {{ let full = filled(purse)\nreturn full.coins }}
        rule main() -> int {{
          var purse = {purse}
          purse.coins = 1
          return asked(checked(purse))
        }}""",
        range(20),
    )
    assert counts["value"] and counts["error"]


COUNTING = """
private rule long(n: int) -> int { return len([i for i in 1..n if i > 5]) + len(1..n) }
rule main() -> int {
  var total = 0
  for turn in 1..roll d20 { total += long(30000 * (roll d3)) }
  return total
}
"""


def test_steps_and_their_limit_do_not_depend_on_what_is_known():
    def spent(twin, seed):
        table = Table(seed=seed)
        try:
            return twin(table), table._steps
        except RuleError as error:
            return str(error)

    program, _, twin = loaded(COUNTING)
    known = memories(program)["long"]
    cold = []
    for seed in range(8):
        known.known = _Forgetful()
        cold.append(spent(twin, seed))
    known.known = {}
    assert known.hits == 0
    assert [spent(twin, seed) for seed in range(8)] == cold
    assert known.hits > 20
    assert {type(each) for each in cold} == {tuple, str}


class _Forgetful(dict):
    def __setitem__(self, key, value):
        pass


ASKING = """
private rule double(n: int) -> int {{ let twice = len(1..{size}) * n\nreturn twice }}
rule main() -> int {{ return double(roll d1000) }}
"""


@pytest.mark.parametrize(("size", "most"), [(2, 100), (100_000, 51)])
def test_a_memory_is_bounded_in_entries_and_in_what_they_cost(monkeypatch, size, most):
    monkeypatch.setattr(memory, "_MOST_REMEMBERED", 100)
    program, _, twin = loaded(ASKING.format(size=size))
    sizes = set()
    for seed in range(150):
        twin(Table(seed=seed))
        sizes.add(len(memories(program)["double"].known))
    assert most // 2 < max(sizes) <= most


@pytest.mark.parametrize(("sides", "goes_on"), [(10, True), (1000, False)])
def test_a_rule_that_is_seldom_known_is_looked_up_no_more(monkeypatch, sides, goes_on):
    monkeypatch.setattr(memory, "_TRIAL", 8)
    program, _, twin = loaded(ASKING.format(size=2).replace("d1000", f"d{sides}"))
    table, dice = Table(seed=1), random.Random(1)
    assert all(twin(table) == 2 * dice.randint(1, sides) for _ in range(200))
    assert (program.module._quick_double is not program.module._afresh_double) == goes_on


SHARING = """
kind Pot { coins: number = 0, open: bool = true, owner: text = "" }
private rule worth(pot: Pot, share: number, heads: int) -> text {
  let each = pot.coins * share / heads
  return "{pot.owner} {pot.open} {each} {len([n for n in 1..heads if n > each])}"
}
rule split(var pot: Pot, share: number) -> text {
  var told = ""
  for turn in 1..3 {
    told += worth(pot, share, roll d6) + (choose mark from [".", "!"] default ".")
    pot.coins += roll d2 - 1
  }
  if told == "" { %s }
  return told
}
""" % ("told += choose mark from [told] default told\n" * 4)


def test_a_module_takes_equal_values_of_other_types_for_the_same():
    game = module(SHARING)
    for one in (1, Fraction(1), "1", "2/2"):
        pot = game.Pot(coins=one, owner="Ann")
        told = game.split(pot, one, table=game.Table(dice=[2, 1] * 3))
        assert told == game.split(pot, one, table=game.Table(dice=[2, 1] * 3, trace=True))
        assert told.count("0.5 2.") == 3
    assert game._memory_worth.hits >= 8
    for wrong in (True, 1.0):
        with pytest.raises(game.RuleError, match="share must be"):
            game.split(game.Pot(), wrong)


def test_threads_share_a_module_and_its_memories(monkeypatch):
    game = module(SHARING)
    monkeypatch.setattr(game, "_MOST_REMEMBERED", 20)  # so that it is often emptied
    pots = [game.Pot(coins=n % 2, owner="Bo") for n in range(2000)]

    def told(seed, trace=False):
        return game.split(pots[seed], 3, table=game.Table(seed=seed, trace=trace))

    interval, before = sys.getswitchinterval(), game._memory_worth.hits
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = [*threads.map(told, range(len(pots)))]
    finally:
        sys.setswitchinterval(interval)
    assert found == [told(seed, trace=True) for seed in range(len(pots))]
    assert game._memory_worth.hits - before > 1000


@pytest.mark.parametrize("test", [">= 2", "< 2", "> 1", "<= 1"])
def test_a_bound_on_a_fraction_tells_apart_those_between_two_ints(test):
    text = f"""
        kind Jug {{ water: number = 0 }}
        private rule asked(jug: Jug) -> bool {{ let answer = jug.water {test}\nreturn answer }}
        rule main() -> bool {{ var jug = Jug()\njug.water = (roll d5) / 2\nreturn asked(jug) }}
    """
    assert compare(text, range(30))["hits"] >= 25
