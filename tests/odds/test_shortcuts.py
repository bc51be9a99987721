"""Rules that are written naturally come out exact, with work that stays small."""

from fractions import Fraction
from pathlib import Path

import pytest
from questions import exact, odds

from rulewright.disk import compile_on_disk
from rulewright.probability import methods
from rulewright.probability.ir import spread
from support import EXAMPLES, ROOT, cli, compiled

# Only for this import, as benchmarks/odds.py would hide this folder from other tests.
with pytest.MonkeyPatch.context() as patch:
    patch.syspath_prepend(ROOT / "benchmarks")
    from odds_questions import SETS

CASES = Path(__file__).with_name("cases")
COOKBOOK = EXAMPLES / "cookbook"


def case(name):
    return compile_on_disk(str(CASES / f"{name}.rules"))


@pytest.fixture
def modest_work(monkeypatch):
    """Listing every sorted throw would take several times as much."""
    monkeypatch.setattr(methods, "WORK", 100_000)


@pytest.mark.parametrize(
    ("name", "question", "value", "chance"),
    [
        ("cancel", "f()", 6, "3944802757/9795520512"),
        ("faces_20", "f()", 0, Fraction(2, 3) ** 20),
        ("look_then_reroll", "f()", -1, "8124571/10077696"),
        ("look_then_reroll", "f()", 0, "1000000/387420489"),
        ("ore_10", "f()", 10, "2639010709/10000000000"),
        ("unlimited_ace", "ace() >= 4", True, "1/2"),
        ("unlimited_ace", "min(30, ace())", 30, Fraction(1, 6**5)),
        ("unlimited_ace", "max(ace(), ace()) >= 200", False, (1 - Fraction(5, 6**34)) ** 2),
        ("face_to_face", "test(3, 12, 2, 10)", 0, "29041/400000"),
    ],
)
def test_a_chance(modest_work, name, question, value, chance):
    assert exact(case(name), question)[value] == Fraction(chance)


@pytest.mark.parametrize(
    ("name", "question", "mean"),
    [
        ("keep_exploding", "keep_highest(roll explode(10d10, depth: 9), 5)", 44.8910968658),
        ("reroll_pool", "middle()", 9.6018893387),
    ],
)
def test_a_mean(modest_work, name, question, mean):
    found = odds(case(name), question)
    assert found.method == "exact" and float(found.mean) == pytest.approx(mean, abs=1e-10)


def test_cards_that_are_thrown_again_until_they_differ():
    assert exact(case("three_cards"), "joker()")[True] == Fraction(52, 477)


REDRAWING = """rule best(size: int) -> int {
  var hand: [int] = []
  while len(hand) < size {
    let card = roll d%d
    if card not in hand { hand += [card] }
  }
  return max([0] + hand)
}"""


def test_a_hand_that_is_thrown_for_is_drawn(modest_work):
    assert exact(compiled(REDRAWING % 52), "best(13)")[52] == Fraction(1, 4)


def test_a_hand_that_is_thrown_for_may_be_empty_or_never_full():
    found = odds(compiled(REDRAWING % 3), "best(2 * roll d3 - 3 + roll d2 - 1)")
    # The sizes are -1 to 4.
    assert found.endless == Fraction(1, 6)
    assert found.outcomes == {
        0: Fraction(2, 6),
        1: Fraction(1, 18),
        2: Fraction(2, 18),
        3: Fraction(1, 18) + Fraction(2, 18) + Fraction(1, 6),
    }


def test_six_named_scores_are_added_as_they_are_thrown(modest_work):
    lets = "\n".join(f"let score_{n} = drop_lowest(roll 4d6) + 0" for n in range(6))
    scores = ", ".join(f"score_{n}" for n in range(6))
    source = f"rule best() -> int {{\n{lets}\nreturn sum([{scores}]) + max({scores})\n}}"
    assert exact(compiled(source), "best()")[7 * 18] == Fraction(21, 1296) ** 6


def test_a_sheet_has_exact_odds_of_an_open_ended_roll(tmp_path):
    cli("build", str(CASES / "sheet_aces.rules"), "--to", "md", "-o", str(tmp_path))
    (sheet,) = (path.read_text(encoding="utf-8") for path in tmp_path.glob("*.md"))
    assert "**8** | 14%" in sheet and "not exact" not in sheet


def test_an_open_ended_total_goes_straight_to_decimals(monkeypatch):
    spent = []
    monkeypatch.setattr(spread.Budget, "spend", lambda budget, units: spent.append(units))
    monkeypatch.setattr(spread, "MOST_HELD", 20_000)
    found = odds(case("unlimited_ace"), "ace()")
    assert found.method == "numeric" and found.mean == pytest.approx(4.2)
    assert sum(spent) < 3_000


def test_a_total_that_grows_only_so_far_stays_exact():
    source = """rule steps() -> int {
      var total = 0
      var cost = 0
      while true {
        total += roll d2
        cost += 30
        if total >= 40 { return cost }
      }
    }"""
    assert exact(compiled(source), "steps()")[40 * 30] == Fraction(1, 2**39)


def test_a_count_is_capped_beside_a_list_of_the_faces_seen():
    source = """rule throws() -> int {
      var seen: [int] = []
      var count = 0
      while len(seen) < 3 {
        count += 1
        let face = roll d3
        if face not in seen { seen += [face] }
      }
      return count
    }"""
    lacks_a_face = 3 * Fraction(2, 3) ** 19 - 3 * Fraction(1, 3) ** 19
    assert exact(compiled(source), "min(20, throws())")[20] == lacks_a_face


def test_two_open_numbers_in_a_list_are_not_taken_to_be_equal():
    source = """rule is_tied() -> bool {
      let first = roll explode(d2, depth: 30) + 0
      let second = roll explode(d2, depth: 30) + 0
      return first in [second]
    }"""
    each = [Fraction(1, 2**throws) for throws in [*range(1, 32), 31]]
    assert exact(compiled(source), "is_tied()")[True] == sum(chance**2 for chance in each)


def test_explosions_too_deep_to_be_exact_are_followed_in_decimals():
    found = odds(compiled(""), "keep_highest(roll explode(10d10), 5)")
    assert found.method == "numeric" and 0 < found.unresolved < 1e-10
    assert found.mean == pytest.approx(44.8910968658, abs=1e-6)


def test_floats_are_not_tried_where_they_would_cut_nothing_off(monkeypatch):
    tried, planned = [], methods.Study.planned

    def watched(study, expr, bindings, choices, method, budget):
        tried.append(method)
        return planned(study, expr, bindings, choices, method, budget)

    monkeypatch.setattr(methods.Study, "planned", watched)
    assert odds(compiled(""), "faces(roll 9d10)", trials=10).method == "simulated"
    assert tried == ["exact"]


def test_a_loop_is_given_up_once_one_pass_is_dear():
    source = """rule harm(life: int) -> int {
      var total = 0
      for blow in 1..8 { total = remainder(total * life + roll d100, 1000) }
      return 1 + remainder(total, 3)
    }
    rule fight(var life: int) -> int {
      while life > 0 { life -= harm(life) }
      return life
    }"""
    ruleset, budget = compiled(source), spread.Budget(2_000_000)
    study = methods.study_of(ruleset.program)
    assert study.attempt(ruleset.expression("fight(37)"), {}, {}, "exact", budget) is None
    assert budget.left > 1_700_000


def test_states_that_would_fill_the_memory_are_refused(monkeypatch):
    ruleset, question = compiled(""), "roll d100 * 100 + roll d100"
    assert odds(ruleset, question).method == "exact"
    monkeypatch.setattr(spread, "MOST_HELD", 5_000)
    assert odds(ruleset, question, trials=10).method == "simulated"


def assert_agrees_with_icepool(question):
    found = exact(question.compiled(), question.expression)
    die = question.with_icepool()
    assert {v if isinstance(v, int | tuple) else str(v): p for v, p in found.items()} == {
        value: Fraction(ways, die.denominator()) for value, ways in die.items() if ways
    }


@pytest.mark.parametrize("question", SETS["cookbook"], ids=lambda each: each.expression)
def test_the_cookbook_agrees_with_icepool(modest_work, question):
    assert_agrees_with_icepool(question)


@pytest.mark.parametrize(
    "question", [each for each in SETS["further"] if not each.is_slow], ids=lambda each: each.title
)
def test_a_further_question_agrees_with_icepool(question):
    assert_agrees_with_icepool(question)


@pytest.mark.parametrize("path", sorted(COOKBOOK.glob("*.rules")), ids=lambda path: path.stem)
def test_the_cookbook_is_clean(path):
    assert compile_on_disk(str(path), examples=True).warnings == []
    assert path.stem in {question.ruleset for question in SETS["cookbook"]}
