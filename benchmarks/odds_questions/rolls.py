"""Questions about a roll or a few, and about fights that are made of them."""

from typing import Any

import icepool
from icepool import Deck, Die, MultisetEvaluator, Order, d

from odds_questions.answering import battle, best_two, blow, clash, duel, successes_again
from odds_questions.asking import Question, asks


def islands_attack() -> Die:
    """Brawn 2 and a Piercing Blow (Difficulty 4, 2d10), against Brawn 1 and a Duck (Difficulty 2).

    Piercing takes off all of the Armor.
    """
    swing = icepool.map(lambda a, b: (a + b + 2 - 4, a == b), d(10), d(10))
    guard = 2 @ d(10) + 1 - 2

    def damage_dice(swing: tuple[int, bool], guard: int) -> int:
        total, critical = swing
        return 0 if total < guard else 2 + critical

    return icepool.map(damage_dice, swing, guard, star=False).map(lambda n: n and n @ d(10) + 2)


# A whole game's rule, with its events and fighters, where icepool is given only the dice.
ISLANDS_ATTACK = Question(
    "islands",
    "attack(Fighter(brawn: 2), Piercing_Blow, Fighter(brawn: 1), Duck).damage",
    islands_attack,
)


@asks("fifth_edition", "attack(7, 15, 2d6, 4, advantage: true)")
def _() -> Die:
    return blow(d(20).highest(2), 7, 15, 2 @ d(6), 4)


@asks("fifth_edition", "great_weapon()")
def _() -> Die:
    return 2 @ d(6).reroll([1, 2], depth=1) + 4


@asks("fifth_edition", "fireball(3, 15)")
def _() -> Die:
    damage = 8 @ d(6)
    return (d(20) >= 12).if_else(damage // 2, damage)


@asks("fifth_edition", "keep_highest(roll 4d6, 3)")
def _() -> Die:
    return d(6).highest(4, 3)


@asks("fifth_edition", "best_score()")
def _() -> Die:
    return d(6).highest(4, 3).highest(6)


@asks("fifth_edition", "death_saves()")
def _() -> Die:
    def save(state: tuple[int, int], thrown: tuple[int, int]) -> tuple[int, int]:
        if max(state) >= 3:
            return state
        return (9, 0) if thrown[0] == 9 else (state[0] + thrown[0], state[1] + thrown[1])

    throw = Die({(0, 2): 1, (0, 1): 8, (1, 0): 10, (9, 0): 1})
    ends = icepool.map(save, (0, 0), throw, star=False, repeat=5)
    return ends.map(lambda good, bad: "Awake" if good == 9 else "Dead" if bad >= 3 else "Stable")


@asks("fifth_edition", "duel(Guard, Raider)")
def _() -> Die:
    dealt, taken = blow(d(20), 3, 13, d(6), 1).simplify(), blow(d(20), 5, 16, d(12), 3).simplify()
    return duel(dealt, taken)(11, 15)


def degree(bonus: int, target: int) -> Die:
    def of(face: int) -> int:
        margin = face + bonus - target
        step = (margin > -10) + (margin >= 0) + (margin >= 10) + (face == 20) - (face == 1)
        return min(3, max(0, step))

    return d(20).map(of)


@asks("degrees", "check(9, 18)")
def _() -> Die:
    return degree(9, 18)


@asks("degrees", "turn(12, 20, 2d8 + 4)")
def _() -> Die:
    damage = 2 @ d(8) + 4
    by_degree = {0: 0, 1: 0, 2: damage, 3: damage * 2}
    first, second, third = (degree(bonus, 20).map(by_degree) for bonus in (12, 7, 2))
    return first + second + third


@asks("aces", "result(trait_roll(8))")
def _() -> Die:
    best = icepool.highest(d(8), d(6).explode(depth=1))
    return best.map(lambda total: "Raise" if total >= 8 else "Success" if total >= 4 else "Failure")


@asks("aces", "wounds(5)")
def _() -> Die:
    return ((d(8).explode(depth=2) + d(6).explode(depth=3) - 5) // 4).clip(0, 4)


@asks("aces", "initiative(3)")
def _() -> Die:
    return Deck(range(1, 55)).deal(3).highest(1).sum()


@asks("hits", "test(12, 3)")
def _() -> Die:
    def result(packed: int) -> str:
        hits, ones = divmod(packed, 13)
        if ones > 6:
            return "Glitch" if hits else "Disaster"
        return "Success" if hits >= 3 else "Failure"

    return (12 @ Die({1: 1, 0: 3, 13: 2})).map(result)


@asks("hits", "shoot(14, 6, 9, 8, 15)")
def _() -> Die:
    hit = Die({0: 2, 1: 1})
    net, soak = (14 @ hit).clip(None, 6) - 9 @ hit, 15 @ hit
    return icepool.map(lambda net, soak: max(0, 8 + net - soak) if net > 0 else 0, net, soak)


@asks("hits", "with_edge(10) >= 5")
def _() -> Die:
    hits = Die([0, 0, 0, 0, 1, 1 + icepool.Again], again_depth=4, again_end=0)
    return 10 @ hits >= 5


@asks("darkness", "classic(8, 6)")
def _() -> Die:
    both = 8 @ Die({1: 1, 0: 4, 10: 5})
    return both.map(lambda n: -1 if 0 < n < 10 else max(0, n // 10 - n % 10))


@asks("darkness", "min(5, ten_again(7))")
def _() -> Die:
    return (7 @ successes_again(10, depth=4)).clip(None, 5)


@asks("darkness", "hungry(8, 3, 4)")
def _() -> Die:
    def result(calm: int, red: int) -> str:  # digits: 1s, 10s and successes
        pairs = (calm // 10 + red // 10 % 10) // 2
        if calm % 10 + red % 10 + 2 * pairs < 4:
            return "Bestial" if red >= 100 else "Failure"
        return "Success" if not pairs else "Messy" if red // 10 % 10 else "Critical"

    calm, red = Die({0: 5, 1: 4, 11: 1}), Die({100: 1, 0: 4, 1: 4, 11: 1})
    return icepool.map(result, 5 @ calm, 3 @ red, star=False)


class Height(MultisetEvaluator):
    def next_state(self, state: Any, order: Order, face: int, count: int) -> int:
        return max(state or 0, face if count >= 2 else 0)


def best_set(size: int) -> Die:
    widest = d(10).pool(size).largest_count_and_outcome()
    return widest.map(lambda width, face: 10 * width + face if width >= 2 else 0)


@asks("matches", "height(roll 10d10)")
def _() -> Die:
    return Height().evaluate(d(10).pool(10))


@asks("matches", "contest(6, 5)")
def _() -> Die:
    return best_set(6) > best_set(5)


@asks("symbols", "check(4, 3)")
def _() -> Die:
    good, bad = Die([0, 100, 100, 200, 1, 1, 101, 2]), Die([0, 100, 200, 1, 1, 1, 2, 101])
    return (4 @ good - 3 @ bad + 50).map(lambda n: (n // 100, n % 100 - 50))


@asks("symbols", "check(5, 4).success > 0")
def _() -> Die:
    return 5 @ Die({0: 4, 1: 3, 2: 1}) > 4 @ Die({0: 5, 1: 2, 2: 1})


@asks("step_dice", "total(d6 + 2d8 + d10 + d12)")
def _() -> Die:
    return best_two(6, 8, 8, 10, 12)


@asks("step_dice", "contest(d6 + d8 + d10, 3d8)")
def _() -> Die:
    margin = best_two(6, 8, 10) - best_two(8, 8, 8)
    return margin.map(lambda by: "Heroic" if by >= 5 else "Success" if by > 0 else "Failure")


@asks("pushing", "attempt(4, 3, 2)")
def _() -> Die:
    def pushed(one: int) -> Die:  # given that it showed no 6; digits: successes, harm and wear
        return Die({one: 6 + 4, 0: 16, 100: 4})

    push = 4 @ pushed(10) + 3 @ Die({0: 5, 100: 1}) + 2 @ pushed(1)
    both = (9 @ Die({0: 5, 100: 1})).map({0: push})
    return both.map(lambda n: (n // 100, n // 10 % 10, n % 10))


@asks("roll_and_keep", "keep(7, 4) >= 30")
def _() -> Die:
    return d(10).explode(depth=2).highest(7, 4) >= 30


@asks("roll_and_keep", "unskilled(10, 5)")
def _() -> Die:
    return d(10).highest(10, 5)


@asks("roll_and_keep", "emphasis(6, 3)")
def _() -> Die:
    return d(10).explode(depth=3).reroll([1], depth=1).highest(6, 3)


@asks("conquest", "clash(3, 2)")
def _() -> Die:
    return clash(3, 2)


@asks("conquest", "battle(12, 10)")
def _() -> Die:
    return battle(12, 10, lambda attackers, defenders: not defenders)


class Uncancelled(MultisetEvaluator):
    def next_state(self, state: Any, order: Order, face: int, good: int, bad: int) -> int:
        return max(state or 0, face if good > bad else 0)


@asks("cancelling", "action(8, 7)")
def _() -> Die:
    return Uncancelled().evaluate(d(6).pool(8), d(6).pool(7))


@asks("cancelling", "face_to_face(4, 13, 2, 11)")
def _() -> Die:
    to_beat = d(20).map(lambda face: face if face <= 11 else 0).highest(2)
    return to_beat.map(lambda best: 4 @ Die({1: 13 - best, 0: 7 + best}))


@asks("small_rolls", "move(1)")
def _() -> Die:
    return (2 @ d(6)).map(lambda total: (total >= 6) + (total >= 9))


@asks("small_rolls", "shifts(3, 2)")
def _() -> Die:
    return 8 @ Die([-1, 0, 1]) + 1


@asks("small_rolls", "challenge(2)")
def _() -> Die:
    return (d(6) + 2).map(lambda score: 2 @ Die({1: score - 1, 0: 11 - score}))


@asks("small_rolls", "roll_under(12)")
def _() -> Die:
    return 3 @ d(6) <= 12


@asks("small_rolls", "with_bonus_die(60)")
def _() -> Die:
    def level(units: int) -> Die:
        return Die([10 * tens + units or 100 for tens in range(10)]).lowest(2)

    names = "Extreme", "Hard", "Regular", "Failure"
    return icepool.z(10).map(level).map(lambda best: names[(best > 12) + (best > 30) + (best > 60)])


@asks("open_ended", "percentile() + 40 > 175")
def _() -> Die:
    return d(100).explode(range(96, 101), depth=1) > 135


@asks("open_ended", "stress() >= 12")
def _() -> Die:
    later = Die([2 * icepool.Again, *range(2, 11)], again_depth=2, again_end=2)
    return Die([2 * later, *range(2, 10), 0]) >= 12


@asks("volleys", "volley(20, 3, 4, 5)")
def _() -> Die:
    hit = d(6).reroll([1], depth=1) >= 3
    return 20 @ (hit & (d(6) >= 4) & (d(6) < 5)).if_else(1, 0)


@asks("volleys", "straight(roll 5d6)")
def _() -> Die:
    return d(6).pool(5).largest_straight()


@asks("volleys", "full_house()")
def _() -> Die:
    return d(6).pool(5).all_counts().map(lambda counts: counts == (3, 2), star=False)
