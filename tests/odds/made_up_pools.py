"""Writes small rules at random that read pools, cards and open-ended rolls in every way."""

import random

_FRAME = """
kind Card { rank: int }

table worth(face: 1..3) -> int {
  1 => 0
  2..3 => 5
}

table loot(roll d3) -> int {
  1 => roll d2
  2..3 => 0
}

table grid(row: 1..2, column: 1..2) -> int {
  1 => [1, 2]
  2 => [3, 5]
}

rule read(given: pool, limit: int) -> int {
  var amount = 0
  var extra = 0
  %s
  return amount + 5 * extra + %s
}

rule risky() -> int {
  let face = roll d3
  require face > 1 else "A one."
  return face
}

rule main() -> int {
  var amount = 1
  var extra = 0
  let limit = %s
  %s
  return 7 * amount + 50 * extra + %s
}
"""
_DICE = ["d3", "2d2", "3d2", "2d3", "3d3", "(d2 + 2d3)", "2dF", "(d3 - d2)", "(2d2 + 1)", "(0d6)"]
_DICE += ["2die[1, 1, 3]", "(2)d(limit)", "copies(d2 + 1, 2)", "digits(2d2)", "(d2 + d3 + d2)"]
_DICE += ["explode(2d2, depth: 1)", "explode(d3, depth: 2, on: 2..3)", "again(2d2, depth: 2)"]
_DICE += ["(again(d3, depth: 1, on: [1, 3]) + d2)"]
_KEEPS = ["keep_highest", "keep_lowest", "drop_highest", "drop_lowest"]
_REPEATED = ["roll d2 + 0", "risky()", "loot()"]


def made_up_pool_rules(seed):
    chance = random.Random(seed)
    inner, main = _Writer(chance, ["given"], False), _Writer(chance, [], True)
    first = main.declared(main.pools, "let", main.roll())
    body = "\n".join([first, *(main.statement(2) for _ in range(chance.randint(1, 3)))])
    reading = inner.statement(1), inner.reading()
    return _FRAME % (*reading, chance.choice(["2", "2", "roll d2 + 1"]), body, main.number())


class _Writer:
    def __init__(self, chance, pools, rolls):
        self.pick, self.chance, self.rolls = chance.choice, chance, rolls
        self.pools, self.changing, self.lists, self.numbers = pools, [], [], ["amount", "limit"]
        self.names = (f"v{number}" for number in range(10_000))

    def any_of(self, *writers, rolling=()):
        return self.pick([*writers, *(rolling if self.rolls else ())])()

    def declared(self, names, word, value, type_=""):
        names.append(next(self.names))
        return f"{word} {names[-1]}{type_} = {value}"

    def seeing(self, name, write):
        """What is written sees the name, and whatever it declares ends with it."""
        before = [list(each) for each in (self.pools, self.changing, self.lists, self.numbers)]
        self.numbers += [name] * 3
        text = write()
        self.pools, self.changing, self.lists, self.numbers = before
        return text

    def statement(self, depth):
        name = next(self.names)

        def block(seen=name):
            return self.seeing(seen, lambda: self.statement(depth - 1))

        simple = [
            lambda: f"amount = 2 * amount + {self.number()}",
            lambda: f"amount += {self.reading()}",
            lambda: self.declared(self.pools, "let", self.pool(1)),
            lambda: self.declared(self.lists, "let", self.items(1)),
            lambda: self.declared(self.changing, "var", self.pool(0), ": pool"),
            lambda: f"if {self.test()} {{ return -amount }}",
        ]
        if self.changing and self.rolls:
            pool = self.pick(self.changing)
            simple += [lambda: f"{pool} = reroll({pool}, on: {self.faces()})"] * 3
        if depth == 0 or self.chance.random() < 0.55:
            return self.any_of(*simple)
        other = self.pick(
            ["amount -= 1", "extra += 1", f"amount += worth({name})", "extra += amount"]
        )
        adding = f"if {name} > 1 {{ amount += {name} }} else {{ {other} }}"
        in_order = f"amount = 2 * amount + {name}\nif {name} == 2 {{ break }}"
        counted = (
            f"count({self.pick(self.pools)}, {self.pick([name, name, f'4 - {name}', f'{name}..'])})"
        )
        return self.any_of(
            lambda: f"for {name} in 1..3 {{\n amount = 2 * amount + {counted}\n {block()}\n}}",
            lambda: f"for {name} in 1..3 {{\n if {counted} > 1 {{ break }}\n amount += {name}\n}}",
            lambda: f"for {name} in {self.items(1)} {{\n{block()}\n}}",
            lambda: f"for {name} in {self.items(0)} {{\n{adding}\n}}",
            lambda: f"for {name} in {self.items(0)} {{\n{in_order}\n}}",
            lambda: f"for {name} in faces({self.pool(0)}) + {self.items(0)} {{\n{in_order}\n}}",
            lambda: f"if {self.test()} {{\n{block('amount')}\n}} else {{\n{block('amount')}\n}}",
        )

    def roll(self):
        return f"(roll {self.pick(_DICE[:5] if self.chance.random() < 0.6 else _DICE)})"

    def faces(self):
        return self.pick(["1", "2", "2..3", "2..", "[1, 3]", self.pick(self.numbers), "limit..3"])

    def pool(self, depth):
        named = self.pick(self.pools + self.changing * 3)
        if depth == 0 or self.chance.random() < 0.6:
            return self.roll() if self.rolls and self.chance.random() < 0.2 else named
        inner, count = self.pool(depth - 1), self.pick(["1", "2", "limit", "amount"])
        return self.any_of(
            lambda: f"{self.pick(_KEEPS)}({inner}, {count})",
            lambda: f"drop_lowest({inner})",
            lambda: f"join({inner}, {self.pool(0)})",
            rolling=[
                lambda: f"reroll({inner}, on: {self.faces()})",
                lambda: f"reroll({inner}, on: {self.faces()}, most: {count})",
                lambda: f"explode({inner}, depth: 1)",
            ],
        )

    def items(self, depth):
        name = next(self.names)
        if self.lists and self.chance.random() < 0.4:
            return self.pick(self.lists)
        if depth == 0 or self.chance.random() < 0.3:
            return self.any_of(
                *[lambda: f"faces({self.pool(1)})"] * 5,
                lambda: f"{self.pick(['sets', 'set_faces', 'sides'])}({self.pool(1)})",
                rolling=[
                    lambda: f"draw([1, 2, 2, 3], {self.pick(['2', 'limit', 'amount'])})",
                    lambda: f"[{name}.rank for {name} in draw([Card(1), Card(2), Card(3)], 2)]",
                    lambda: f"[{self.pick(_REPEATED)} for {name} in 1..limit]",
                ],
            )
        inner = self.items(depth - 1)
        item = self.pick([name, name, f"{name} * 2", f"worth({name})", f"min({name}, limit)", "1"])
        test = self.seeing(
            name, lambda: self.pick([f"{name} > 1", f"{name} != amount", self.test()])
        )
        return self.any_of(
            lambda: f"[{item} for {name} in {inner}]",
            lambda: f"[{item} for {name} in {inner} if {test}]",
            lambda: f"[{item} for {name} in {inner} if {test}]",
            lambda: f"[{name} for {name} in 1..3 if count({self.pool(0)}, {name}) > 1]",
            lambda: (lambda p: f"[{name} for {name} in faces({p}) if count({p}, {name}) > 1]")(
                self.pick(self.pools)
            ),
            lambda: f"({inner} + {self.items(0)})",
            lambda: f"sorted({inner})",
        )

    def reading(self):
        return self.any_of(
            lambda: f"count({self.pool(1)}, {self.faces()})",
            lambda: f"{self.pick(['highest', 'lowest', 'count', '0 + '])}({self.pool(1)})",
            lambda: f"{self.pick(['len', 'sum'])}({self.items(2)})",
            lambda: f"{self.pick(['max', 'min'])}({self.pick(['', '[2] + '])}{self.items(1)})",
            lambda: f"{self.pick(['sorted', 'sorted', ''])}({self.items(0)})[{self.pick('01')}]",
            rolling=[lambda: f"read({self.pool(0)}, {self.pick(self.numbers)})"] * 2,
        )

    def number(self):
        return self.any_of(
            *[self.reading] * 6,
            lambda: self.pick(self.numbers),
            lambda: f"remainder({self.reading()}, 3)",
            rolling=[
                lambda: f"pick({self.items(0)})",
                lambda: "pick([4, 5, 6], weights: [1, 0, limit])",
                lambda: "grid(roll d2, roll d2)",
            ],
        )

    def test(self):
        name = next(self.names)
        return self.any_of(
            lambda: f"{self.reading()} > {self.pick(self.numbers)}",
            lambda: f"doubles({self.pool(1)})",
            lambda: f"{self.pick(self.numbers)} in {self.items(0)}",
            lambda: f"{self.pick(['any', 'all'])}([{name} > 1 for {name} in {self.items(0)}])",
        )


_OPEN_FRAME = """
kind Hero { life: int = 9 }

scale Size { Small, Middling, Large }

table band(total: int) -> int {
  ..2 => 0
  3..7 => 1
  8.. => 2
}

rule ace(start: int) -> int {
  var total = start
  while true {
    let face = roll d3
    total %s face
    if face < 3 { return total }
  }
}

rule doubling() -> int {
  var times = 1
  while roll d3 == 1 { times *= 2 }
  return times
}

rule burst() -> int { return roll explode(d2, depth: 4) }

rule extremes() -> int {
  let both = [burst() for each in 1..2]
  return sum(both) - min(both) + len([each for each in both if each == 3])
}

rule best_two(sign: int) -> int {
  let all = [burst() for each in 1..3]
  let ranked = sorted(all, by: [sign * each for each in all])
  return ranked[1] + ranked[2]
}

rule upper(sign: int) -> int {
  let shown = faces(roll explode(2d2, depth: 4))
  let ranked = sorted(shown, by: [sign * each for each in shown])
  return sum([ranked[at] for at in 1..(len(ranked) - 1)])
}

kind Verdict { level: int }

rule verdict() -> Verdict { return Verdict(min(2, max(burst(), burst()))) }

rule wounded(harm: int) -> Hero {
  var hero = Hero()
  hero.life -= harm
  return hero
}

rule main() -> int {
  let first = 0 + %s
  let second = 0 + %s
  return %s
}
"""
_LOOPING = ["ace(0)", "ace(roll d2)", "doubling()", "max([ace(0) for each in 1..2])"]
_EXPLODING = ["roll explode(d2, depth: 6)", "roll (explode(d3, depth: 4) + 1)"]
_EXPLODING += ["highest(roll explode(2d2, depth: 4))", "count(roll again(2d2, depth: 4), 2)"]
_EXPLODING += ["keep_lowest(roll explode(2d2, depth: 4), 1)", "explode(roll 2d2, depth: 4)"]
_EXPLODING += ["count(roll explode(2d2, depth: 4), 5..)", "roll again(d3, depth: 4)", "roll d3"]
_EXPLODING += ["sum([burst() for each in 1..2])", "sorted([burst(), roll d3 + 0])[1]", "extremes()"]
_EXPLODING += ["sum([3 - burst() for each in 1..2])", "min([burst() for each in 1..2])"]
_EXPLODING += ["best_two(1)", "best_two(-1)", "highest(explode(reroll(roll 2d2, on: 1), depth: 4))"]
_EXPLODING += ["verdict().level", "upper(1)", "upper(-1)"]
_EXPLODING += ["count(reroll(roll again(d2, depth: 4), on: 1), 2)"]
_EXPLODING += ["len([each for each in [burst(), burst()] if each > 4])"]


def made_up_open_rules(seed, loops):
    """Without `loops`, every throw can be listed."""
    pick = random.Random(seed).choice

    def number(depth):
        if not depth:
            return pick(["first", "second", "first", "second", "3"])
        one, other = number(depth - 1), number(pick(range(depth)))
        return pick(
            [
                f"({one} {pick('++-*')} {other})",
                f"{pick(['min', 'max'])}({one}, {other})",
                f"(if {one} {pick(['>', '<=', '=='])} {other} then {one} else {other})",
                f"floor({one} / 2)",
                f"ceil({one} / 2)",
                f"abs({one} - 6)",
                f"sum([{one}, {other}])",
                f"sorted([{one}, {other}])[0]",
                f"wounded({one}).life",
                f"(if Small + {one} > Large then 9 else {other})",
                f"count(roll (min(2, abs({one})))d2, [{other}])",
                f"(choose push from [{one}, 4] default 4)",
                f"remainder({one}, 2)",
                f"[3, 9][min(1, abs({one}))]",
            ]
        )

    value = number(pick([0, 1, 1, 2]))
    ends = [f"clamp({value}, -2, 9)", f"band({value})", f"min(6, abs({value}))"]
    tests = [f"{value} >= 7", f"{value} == 5", f"{value} in [4, 6]", f"{value} in 2..8"]
    tests += ["first in [second]", "Hero(first) == Hero(second)", 'first > 2 and "{second}" == "3"']
    result = pick([*ends, *(f"if {test} then 1 else 0" for test in tests)])
    first = pick(_LOOPING if loops else _EXPLODING)
    return _OPEN_FRAME % (
        pick(["+=", "+=", "-="]),
        first,
        pick(["roll d3", "2", first, first]),
        result,
    )
