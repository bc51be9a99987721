"""The engine gives what the generated module does over every possible throw."""

from collections import Counter
from contextlib import suppress

import pytest
from every_throw import TooManyThrows, every_throw
from made_up_lists import made_up_list_rules, made_up_ranked_sums, made_up_step_rules
from made_up_pools import made_up_open_rules, made_up_pool_rules
from made_up_rules import QUESTIONS, made_up_ruleset
from questions import PLAYED, odds

from rulewright import model
from rulewright.disk import compile_on_disk
from rulewright.probability import methods
from rulewright.probability.dice import folds, heap_making, looks, ranks, rethrows, throws
from rulewright.probability.dice.heaps import Heap
from rulewright.probability.ir.open_numbers import Cap
from rulewright.probability.ir.spread import Budget
from rulewright.probability.planning import narrowing
from rulewright.probability.rewriting import loop_folds, passes
from support import EXAMPLES, compiled

LOOKS = {
    looks: ["counted", "listed", "mapped", "rerolled", "peeled", "as_groups", "as_pools"],
    heap_making: ["of_deck", "of_calls", "of_calls_on", "joined"],
    ranks: ["in_rising_order", "_faces_at", "_settled_at", "_placed_at"],
    folds: ["_thrown", "_dealt"],
    Heap: ["forgetting"],
    throws: ["bags", "coarse", "with_sides"],
    throws._Thrower: ["_exploded"],
    rethrows: ["blanked"],
}
REWRITES = {
    loop_folds: ["_as_folds", "_as_a_sum"],
    passes: ["as_calls", "with_a_call"],
    narrowing: ["_as_call"],
}
FORMS = ["again(", "explode(", "copies(", "digits(", "d(limit)", "pick(", "draw(", "loot()"]
FORMS += ["grid(", "break", "drop_", "join(", "sides(", "set_faces(", "remainder(", "2..)"]
FORMS += ["most:", "read("]


def agree(ruleset, call, questions=("%s",), choices=None, most=100_000):
    """Plays the call every way, and asks each question. Gives how many had several answers."""
    program, expr = ruleset.program, ruleset.expression(call)
    results, failures = every_throw(program.module, program.function(expr, []), most, choices)
    result, varied = model.Variable(expr.span, "result", expr.type), 0
    for question in questions:
        ask = program.function(ruleset.expression(question % "result", [result]), [result])
        expected = Counter()
        for value, chance in results.items():
            expected[ask(program.module.Table(), value)] += chance
        found = odds(ruleset, question % call, method="exact", choices=choices)
        assert (found.outcomes, found.failures) == (expected, failures), question
        varied += len(expected) > 1
    return varied


@pytest.mark.parametrize("first", range(0, 60, 20))
def test_made_up_rules(first):
    compared = varied = 0
    for seed in range(first, first + 20):
        ruleset = compiled(made_up_ruleset(seed))
        choices = {} if seed % 4 else {"push": 1}
        with suppress(TooManyThrows):
            varied += agree(ruleset, "main()", QUESTIONS[seed % 2 :: 2], choices, most=300)
            compared += 1
    assert compared >= 12 and varied >= 10


@pytest.fixture
def shortcuts(monkeypatch):
    """Counts the answers that each of the engine's shortcuts had a part in."""
    counts, used = Counter(), set()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*given):
            used.add(name)
            return original(*given)

        monkeypatch.setattr(owner, name, watched)

    def run(*given, original=methods.Study._run):
        used.clear()
        spread = original(*given)
        counts.update(used)
        return spread

    for owner, names in LOOKS.items():
        for name in names:
            watch(owner, name)
    watch(ranks, "_capped")
    watch(Cap, "between")
    watch(Cap, "both_ways")
    monkeypatch.setattr(methods.Study, "_run", run)
    monkeypatch.setattr(methods, "_FIRST_CAP", 3)
    return counts


def test_made_up_uses_of_pools(shortcuts):
    compared, played = Counter(), len(PLAYED)
    for seed in range(300):
        source = made_up_pool_rules(seed)
        with suppress(TooManyThrows):
            agree(compiled(source), "main()", most=400)
            main = source.partition("rule main")[2]
            compared.update(["all", *(form for form in FORMS if form in main)])
    assert compared["all"] >= 180 and len(PLAYED) - played >= 100
    assert [form for form in FORMS if compared[form] < 3] == []
    assert [name for name in LOOKS[looks] if not shortcuts[name]] == []


@pytest.fixture
def rewrites(monkeypatch):
    """Counts the times that each way of rewriting a rule has applied."""
    counts = Counter()

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*given):
            counts[name] += bool(found := original(*given))
            return found

        monkeypatch.setattr(owner, name, watched)

    for owner, names in REWRITES.items():
        for name in names:
            watch(owner, name)
    return counts


def test_made_up_uses_of_lists(shortcuts, rewrites):
    compared = 0
    for seed in range(300):
        with suppress(TooManyThrows):
            compared += agree(compiled(made_up_list_rules(seed)), "main()", most=700)
    assert compared >= 240
    assert [name for names in LOOKS.values() for name in names if not shortcuts[name]] == []
    assert [name for name in ("_as_folds", "as_calls") if not rewrites[name]] == []


def test_made_up_sums_of_the_best_few(monkeypatch, rewrites):
    ways, of_the_kept = Counter(), ranks._of_the_kept

    def watched(*given):
        ways[(totals := of_the_kept(*given)) is None] += 1
        return totals

    monkeypatch.setattr(ranks, "_of_the_kept", watched)
    for seed in range(80):
        agree(compiled(made_up_ranked_sums(seed)), "main()")
    assert ways[True] >= 15 and ways[False] >= 10 and rewrites["_as_a_sum"] >= 10


def test_made_up_runs_of_rolls(rewrites):
    compared = 0
    for seed in range(100):
        with suppress(TooManyThrows):
            compared += agree(compiled(made_up_step_rules(seed)), "main()", most=700)
    assert compared >= 40 and rewrites["_as_call"] >= 5 and rewrites["with_a_call"] >= 3


def test_made_up_explosions(shortcuts):
    played = len(PLAYED)
    for seed in range(60):
        agree(compiled(made_up_open_rules(seed, loops=False)), "main()")
    assert shortcuts["between"] >= 15 and shortcuts["both_ways"] >= 3
    assert shortcuts["_capped"] >= 2
    assert len(PLAYED) - played >= 20


def test_made_up_open_ended_loops(shortcuts):
    """Their throws have no end, so each exact chance has to cover those of the shorter ones."""
    compared = 0
    for seed in range(40):
        ruleset = compiled(made_up_open_rules(seed, loops=True))
        program, expr = ruleset.program, ruleset.expression("main()")
        if found := methods.study_of(program).attempt(expr, {}, {}, "exact", Budget(20_000)):
            least, _ = every_throw(program.module, program.function(expr, []), longest=12)
            assert sum(least.values()) > 0.99
            assert all(found.outcomes[value] >= chance for value, chance in least.items()), seed
            compared += 1
    assert compared >= 18 and shortcuts["between"] >= 12


def test_the_standalone_module_is_the_one_that_is_described(brawl):
    game = brawl.program.standalone_module()
    lucky = game.Fighter(weapon="Bar Stool", luck=2)
    damage, _ = every_throw(
        game,
        lambda table: game.strike(lucky, game.Fighter(), table=table).damage,
        choices={"spend_luck": 2},
    )
    call = "strike(Fighter(weapon: Bar_Stool, luck: 2), Fighter()).damage"
    assert odds(brawl, call, choices={"spend_luck": "2"}).outcomes == damage


@pytest.mark.parametrize(
    ("source", "call", "questions"),
    [
        (
            EXAMPLES / "rough_night.rules",
            "strike(Fighter(weapon: घंटी), Fighter(with Dazed))",
            ["[%s]", "%s.damage", "%s.defender.standing"],
        ),
        (EXAMPLES / "rough_night.rules", "rally([Fighter(), Fighter(health: 0)])", ["%s"]),
        (
            "edge",
            "exchange(Fighter(Fair, Spear), Fighter(Good, Sword))",
            ["[%s]", "%s.first.wound_points", "%s.second_took"],
        ),
        ("flumina", "attack(Fighter(rank: 5), Fighter(rank: 5, chi: 2))", ["[%s]", "%s.harm"]),
        (
            "islands",
            "attack(Fighter(brawn: 3), Heavy_Strike, Fighter(), none)",
            ["[%s]", "%s.damage", "%s.critical"],
        ),
    ],
    ids=["dazed", "rally", "edge", "flumina", "islands"],
)
def test_real_rules(source, call, questions):
    assert agree(compile_on_disk(str(source)), call, questions) == len(questions)


TRAPS = {
    "a written field no longer follows, though it is equal": """
        kind Hero {
          top: int = 3
          life: int = top
        }
        rule main() -> int {
          var hero = Hero()
          if roll d2 == 1 { hero.life = 3 }
          hero.top = roll d4
          return hero.life
        }""",
    "a changed copy is checked on return, though nothing reads it": """
        kind Hero {
          luck: int = 0
          mood: int = 0
          require luck < 3 else "Too lucky."
        }
        rule blessed(var hero: Hero) -> Hero {
          hero.luck = roll d4
          hero.mood = roll d2
          return hero
        }
        rule main() -> int { return blessed(Hero()).mood }""",
    "a modifier that a rule adds has its handler": """
        kind Hero {}
        event hurt(var harm: int)
        trait Cursed on Hero { on hurt { harm += roll d3 } }
        trait Doomed on Hero { with Cursed }
        rule main() -> int {
          let hero = if roll d2 == 1 then Hero() with Doomed else Hero()
          var harm = 1
          trigger hurt(harm) for hero, hero
          return harm
        }""",
    "faces to count that change after the roll": """
        rule main() -> int {
          var wanted = 1
          let thrown = roll 3d3
          wanted = roll d3
          return count(thrown, wanted) + count(faces: roll d2, pool: roll 2d2)
        }""",
    "a pool that is thrown again only sometimes": """
        rule main() -> int {
          var thrown: pool = roll 3d3
          if count(thrown, 3) < 2 { thrown = reroll(thrown, on: 2) }
          return count(thrown, 3)
        }""",
    "a loop that adds up more rolls than a list can hold": """
        rule main() -> int {
          var total = 0
          for turn in 1..100002 { total += if turn == 7 then roll d2 else 0 }
          return total
        }""",
    "a handler that leaves a loop with some of its sum made": """
        kind Hero {}
        event hurt(var harm: int)
        trait Wary on Hero {
          on hurt {
            let thrown = roll 3d3
            for face in faces(thrown) {
              if face == 1 { return }
              harm += face
            }
            for face in 1..3 { if count(thrown, face) == 3 { return } }
            for face in 1..3 { harm += face * count(thrown, face) }
          }
        }
        rule main() -> int {
          var harm = 0
          trigger hurt(harm) for Hero(with Wary)
          return harm
        }""",
    "a sum of rolls with what may be none": """
        rule main() -> int {
          let bonus: int? = if roll d2 == 1 then 2 else none
          let first = roll d2 + 0
          let second = roll d2 + 0
          let third = roll d2 + 0
          return if bonus != none then first + bonus + second + third else third
        }""",
    "a loop that adds to a field with a floor": """
        kind Hero { life: int = 2 stops at 0 }
        rule main() -> int {
          var hero = Hero()
          for face in faces(roll 3d3) { hero.life += 2 * face - 5 }
          for turn in 1..2 { hero.life += roll d3 - 2 }
          return hero.life
        }""",
    "a loop that adds to the list that it goes through": """
        rule main() -> int {
          var shown = faces(roll 2d3)
          var total = 0
          for face in shown {
            if face > 1 { shown += [face] }
            total += face
          }
          return 10 * total + len(shown)
        }""",
    "a tie in the keys of a sort": """
        rule main() -> int {
          let shown = faces(roll 3d3)
          return sorted(shown, by: [min(face, 2) for face in shown])[1]
        }""",
    "a reroll of the first of several faces": """
        rule main() -> int { return reroll(roll 3d3, on: 1..2, most: 1) }""",
    "a test that decides only whether an unwanted value fails": """
        rule main() -> int {
          let thrown = roll d3
          let unwanted = if thrown > 1 then 1 / 0 else 0
          return roll d2
        }""",
    "a kind that holds itself": """
        kind Link {
          size: int = 0
          inner: Link? = none
        }
        rule main() -> int {
          var link = Link()
          for turn in 1..3 { link = Link(roll d2, link) }
          var total = 0
          while link.size > 0 and roll d2 == 1 {
            total += link.size
            link = link.inner otherwise Link()
          }
          return total
        }""",
    "a rule that gives nothing": """
        rule insist(level: int) { require roll d3 > level else "Only {level}." }
        rule main() -> int {
          let level = roll d2
          insist(level)
          return level
        }""",
    "a range too long to be a list": """
        rule main() -> int {
          for turn in 1..200000 {
            if turn > 3 or count(roll 2d2, 2..200000) > 0 { return turn }
          }
          return 0
        }""",
}


@pytest.mark.parametrize("trap", TRAPS)
def test_traps(trap):
    assert agree(compiled(TRAPS[trap]), "main()") == 1
