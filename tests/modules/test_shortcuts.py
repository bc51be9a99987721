"""What makes the emitted code quick changes no result, no order of dice and no limit."""

from fractions import Fraction

import pytest

from support import compiled, module

HERO = """
kind Hero {
  might: int = 1
  bonus: int = 0
  mood: int = 0
  reach: int = 2 * might + bonus
  far: int = reach + 1
  derived is_tall = self has Tall
  stride: int = if is_tall then 3 else 2
  require mood >= 0 else "Too glum."
}
trait Tall on Hero {}
trait Armed on Hero { bonus += might }
kind Band { heroes: [Hero], leader: Hero? = none }

rule grown(var hero: Hero, might: int) -> Hero { hero.might = might; return hero }
rule pinned(var hero: Hero) -> Hero { hero.reach = hero.reach; hero.might = 9; return hero }
rule equipped(hero: Hero) -> Hero { return hero with Tall with Armed }
rule glum(var band: Band, leads: bool) -> Band {
  var hero = Hero()
  hero.mood = -1
  if leads { band.leader = hero } else { band.heroes += [hero] }
  return band
}
rule made(mood: int, leader: Hero) -> Hero { return Hero(might: leader.far, mood: mood) }
"""


def test_a_changed_copy_is_the_value_that_building_it_would_give():
    game = module(HERO)
    hero = game.grown(game.equipped(game.Hero()), 4)
    assert hero == game.Hero(might=4, modifiers=[game.Tall(), game.Armed()])
    assert (hero.bonus, hero.reach, hero.far, hero.stride) == (4, 12, 13, 3)


def test_fields_that_go_by_modifiers_are_right_however_often_those_come_and_go():
    game = module("""
        kind Cart { size: int = 1, load: int = 0, room: int = 2 * size, free: int = room - load }
        trait Wide(by: int) on Cart { room += by * size }
        rule widened(var cart: Cart, by: int) -> Cart {
          cart.load += 1
          if by > 0 { cart gains Wide(by) } else { cart loses Wide }
          return cart
        }
    """)
    carts = {size: game.Cart(size) for size in (1, 5)}
    for load, by in enumerate([3, 0, 3, 4, 4, 0, 3], 1):
        for size in carts:
            cart = carts[size] = game.widened(carts[size], by)
            assert (cart.room, cart.free) == ((2 + by) * size, (2 + by) * size - load)


def test_a_part_that_no_copy_can_change_is_checked_when_its_owner_is_built():
    game = module(f"""{HERO}
        kind Guard {{ ward: Hero, pay: int = ward.might }}
        rule pay(var hero: Hero, mood: int) -> int {{ hero.mood = mood\nreturn Guard(hero).pay }}
    """)
    assert game.pay(game.Hero(might=3), 1) == 3
    with pytest.raises(game.RuleError, match="Too glum"):
        game.pay(game.Hero(), -1)


def test_assigning_the_value_that_a_field_had_still_stops_it_following():
    game = module(HERO)
    assert game.pinned(game.Hero()).reach == 2


@pytest.mark.parametrize("leads", [True, False])
def test_a_part_that_breaks_a_condition_is_found_in_its_owner(leads):
    game = module(HERO)
    with pytest.raises(game.RuleError, match="Too glum"):
        game.glum(game.Band([game.Hero()]), leads)


def test_a_value_is_recalled_only_for_the_same_parts():
    game = module(HERO)
    built = [game.made(mood, game.Hero(might=might)) for might in (1, 2, 1) for mood in (0, 1)]
    assert [(hero.might, hero.mood) for hero in built] == [
        (f, m) for f in (3, 5, 3) for m in (0, 1)
    ]
    for _ in range(2):
        with pytest.raises(game.RuleError, match="Too glum"):
            game.made(-1, game.Hero())


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("100 * roll d6 + sum([10 * roll d6 for x in 1..1]) + roll d6", 123),
        ("join2([roll d6 for x in 1..2], [roll d6 for x in 1..1])", 123),
        ("twice(roll d6) + 10 * minus(roll d6, roll d6)", 2 - 10),
        ("first(5, roll d6) + first(0, roll d6) + roll d6", 8),
        ("if false and any([roll d6 > 0 for x in 1..2]) then 0 else roll d6", 1),
        ("if any([roll d6 > 0 for x in 1..2]) then roll d6 else 0", 3),
    ],
)
def test_dice_fall_in_the_order_that_they_are_written(code, value):
    game = module(f"""
        rule twice(n: int) -> int {{ return n + n }}
        rule minus(a: int, b: int) -> int {{ return a - b }}
        rule first(a: int, b: int) -> int {{ return if a >= 0 then a else b }}
        rule join2(a: [int], b: [int]) -> int {{ return 100 * a[0] + 10 * a[1] + b[0] }}
        rule f() -> int {{ return {code} }}
    """)
    assert game.f(table=game.Table(dice=[1, 2, 3])) == value


def test_an_index_is_checked_if_the_loop_may_shorten_its_list():
    game = module("""
        rule f(var xs: [int]) -> int {
          var total = 0
          for at in 0..len(xs) - 1 { total += xs[at]; xs = [1] }
          return total
        }
    """)
    with pytest.raises(game.RuleError, match="A list of 1 has no item 1"):
        game.f([1, 2])


def test_short_loops_count_towards_the_limit():
    game = module("""
        rule f(n: int) -> int {
          var total = 0
          for a in 1..n { for b in 1..10 { total += len([c for c in 1..9]) } }
          return total
        }
    """)
    assert game.f(9_000) == 9_000 * 90  # in 101 passes for each
    with pytest.raises(game.RuleError, match="1,000,000"):
        game.f(10_000)


def test_fractions_are_exact():
    game = module("rule f(a: number, b: number) -> number { return (a + b) * a - b * 2 }")
    assert game.f("1/3", "1/2") == Fraction(5, 18) - 1
    halved = compiled("rule f(a: int, b: int) -> int { return floor(a / b) }").program.module
    assert [halved.f(7, 2), halved.f(-7, 2), halved.f(7, -2)] == [3, -4, -4]


PLACES = """
kind Bag { xs: [int], extra: int = 0, ys: [int] = [0 for n in 1..extra] }
event shaken(var xs: [int], n: int)
trait Leaky on Bag { on shaken { xs = [] } }
rule odd_places(xs: [int]) -> [int] { return [p for p in 0..len(xs) - 1 if xs[p] == 1] }
rule some_places(xs: [int], at: int) -> [int] {
  if at > 0 { return [at] }
  return [p for p in 0..len(xs) - 1]
}
"""


@pytest.mark.parametrize(
    "body",
    [
        "let a = xs[at]; xs = [a]; return xs[at]",
        "let a = xs[at]; at = -1; return a + xs[at]",
        "var a = xs[at]; for n in 1..2 { a += xs[at]; xs = [] }; return a",
        "var a = xs[at]; while a < 9 { a += xs[at]; at += 5 }; return a",
        "let a = xs[at]; trigger shaken(xs, 0) for Bag(xs: []) with Leaky; return a + xs[at]",
        "let bag = Bag(xs: []); trigger shaken(xs, xs[7]) for bag; return 0",
        "var bag = Bag(xs: xs); let a = bag.xs[at]; bag.xs = []; return a + bag.xs[at]",
        "var bag = Bag(xs: xs, extra: 2); let a = bag.ys[at]; bag.extra = 0; return bag.ys[at]",
        "let a = at > 5 and xs[7] > 0; return xs[7]",
        "let a = if at > 5 then xs[7] else 0; return a + xs[7]",
        "if at > 5 { return xs[7] }; return xs[7]",
        "let a = [xs[7] for n in 1..0]; return xs[7]",
        "let places = odd_places(xs); xs = []; return sum([xs[p] for p in places])",
        "let ys = [5]; return sum([ys[p] for p in odd_places(xs)])",
        "return sum([xs[p] for p in some_places(xs, 7)])",
    ],
)
def test_an_index_is_checked_unless_it_is_surely_within_its_list(body):
    body = body.replace("; ", "\n")
    game = module(f"{PLACES}rule f(var xs: [int], var at: int) -> int {{\n{body}\n}}")
    with pytest.raises(game.RuleError, match="has no item"):
        game.f([1, 1], 1)


def test_a_choice_that_nobody_is_asked_still_needs_options():
    game = module("rule f(most: int) -> int { return choose n from 0..most default 0 }")
    assert game.f(3) == 0
    assert game.f(3, table=game.Table(choose=lambda choice: 2)) == 2
    with pytest.raises(game.RuleError, match="nothing to choose"):
        game.f(-1)


def test_each_call_without_a_table_has_all_its_steps():
    game = module("""
        rule f() -> int {
          var total = 0
          for a in 1..60000 { for b in 1..10 { total += 1 } }
          return total + roll d1
        }
    """)
    assert [game.f(), game.f()] == [600_001] * 2


@pytest.mark.parametrize("sign", ["<", "<=", "==", "!=", ">=", ">"])
@pytest.mark.parametrize("test", ["face ? bound", "bound ? face", "face ? 2", "face ? face"])
def test_the_faces_that_pass_a_test_are_counted_as_if_they_were_listed(sign, test):
    test = test.replace("?", sign)
    game = module(f"""
        rule passing(bound: int) -> int {{
          return len([face for face in faces(roll (4d4 - d4)) if {test}])
        }}
        rule of_a_pair(bound: int) -> int {{
          let pair = roll 2d4
          return len([1 for face in faces(pair) if {test}])
        }}""")
    for bound in range(-4, 6):
        passes = [eval(test, {"face": face, "bound": bound}) for face in (1, 2, 2, 4, -3)]
        assert game.passing(bound, table=game.Table(dice=[1, 2, 2, 4, 3])) == sum(passes)
        assert game.of_a_pair(bound, table=game.Table(dice=[1, 2])) == sum(passes[:2])
