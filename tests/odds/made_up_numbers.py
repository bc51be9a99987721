"""Makes up small rules that do all that can be done with a number that was rolled."""

import random

PRELUDE = """
scale Rank from 0 { Low, Middling, High }
enum Mood { Calm, Cross }
kind Pair {
  left: int
  right: int = 0
}
kind Hero {
  top: int = 3
  life: int = top stops at 0
  luck: 0..9 = 0
  derived hurt = top - life
}
event struck(var harm: int)
trait Tough(level: int = 1) on Hero {
  top += level
  on struck { harm = max(0, harm - level) }
}
trait Cursed on Hero { on struck { if harm > 1 { harm += roll d2 } } }

table worth(n: int) -> int {
  ..1 => 0
  2, 3 => 5
  4.. => 2
}
table mood(n: int) -> Mood {
  ..2 => Calm
  3.. => Cross
}
table symbols(n: int) -> Pair {
  ..1 => Pair(0)
  2 => Pair(1, 2)
  3.. => Pair(2, 1)
}
rule share(n: int) -> int { return floor(6 / n) }
rule blow(edge: int) -> int { return if roll d3 + edge > 2 then roll d2 else 0 }
rule lands(edge: int) -> bool { return roll d2 > edge }
rule both(edge: int) -> Pair { return Pair(roll d2 + edge, edge) }
rule dare(n: int) -> int { return n + (choose push from 0..1 default 0) }
rule strike(var hero: Hero, var harm: int) -> Hero {
  trigger struck(harm) for hero
  hero.life -= harm
  return hero
}
rule retried() -> int {
  var tries = 0
  while tries < 2 and roll d2 == 1 { tries += 1 }
  return tries
}
"""

OPEN_ROLLS = ["roll explode(d2, depth: 4)", "roll explode(d2, depth: 5)"]
ROLLS = [
    *["roll d2", "roll d3", "roll d4", "roll dF", "roll (d3 - d2)", "roll (2d2 + 1)"],
    *["highest(roll 2d3)", "count(roll 3d2, 2)", "reroll(roll d3, on: 1)", "retried()"],
    *["pick([1, 4])", "blow(1)", "count(roll again(d2, depth: 2), 2)", *OPEN_ROLLS],
]
POOLS = ["2d2", "2d3", "(d2 + d3 - 1)", "3d2", "(d3 - d2)", "(clamp(a + 1, 2, 3))d2", "(a)dF"]
NUMBERS = [
    *["(# + #)", "(# - #)", "(# * #)", "(-#)", "(3 * #)", "(# * -2)", "(# + 2)", "abs(#)"],
    *["min(#, #)", "max(#, #)", "max(#, #, 2)", "min([#, #])", "clamp(#, 1, 3)", "sum([#, #])"],
    *["floor(# / 2)", "ceil(# / 2)", "round(# * 1.5)", "remainder(#, 3)", "floor(7 / max(1, #))"],
    *["(if ? then # else #)", "worth(#)", "blow(#)", "both(#).left", "symbols(#).right", "dare(#)"],
    *["sorted([#, #, #])[1]", "sorted([#, #], by: [#, #])[0]", "[3, 1, 2][clamp(#, 0, 2)]"],
    *["len([n for n in [#, #] if n > 1])", "len(1..min(3, #))", "Hero(top: #).life"],
    *["strike(Hero(with Cursed), #).hurt", "strike(Hero(with Tough(#)), #).life"],
    *["roll (clamp(#, 0, 2))d2", "count(roll (clamp(#, 0, 2))d2, 2)", "Pair(#, #).right"],
    *["roll (a - 1)d2", "roll ((a)d2 + 1)", "(symbols(a).left - symbols(a).right)"],
    "(choose aim from [#, 7] default 7)",
]
TESTS = [
    *["# < #", "# <= #", "# > 2", "# >= #", "# == #", "# != 2", "# == 1", "# in 1..2"],
    *["# in [1, #]", "# > # / 2", "# >= 1.5", "mood(#) == Calm", "lands(#)", "Low + # > Middling"],
    *["[#, #] == [#, 2]", "Pair(#) == Pair(#)", '"{#}" == "2"', "(? and ?)", "(not ? or ?)"],
]
OF_A_POOL = [
    *["(@ + 0)", "count(@, 2..)", "count(@, #)", "lowest(@)", "faces(@)[0]", "sets(@)[0]"],
    *["(keep_highest(@, 1) + 0)", "(if doubles(@) then 1 else 0)", "sum(sides(@))", "count(@)"],
    *["len([f for f in faces(@) if f > 1])", "(reroll(@, on: 1) + 0)", "sorted(faces(@))[1]"],
    *["count(reroll(@, on: 2..3), 1)", "count(reroll(reroll(@, on: 1), on: 1..2), 2)"],
    *["count(join(@, roll d2), 1)", "(join(roll d2, @) + 0)", "highest(join(@, roll d2))"],
]
RESULTS = [
    *[("int", "#")] * 3,
    *[("bool", "?")] * 3,
    ("int", "min(4, #)"),
    ("Mood", "mood(#)"),
    ("[int]", "[#, #]"),
    ("int?", "if ? then # else none"),
]


def made_up_number_rules(seed):
    """`main()` is what to ask."""
    rng, names, pools = random.Random(seed), [], []

    def filled(form, depth):
        parts = {"#": number, "?": test, "@": lambda depth: rng.choice(pools)}
        return "".join(parts[each](depth - 1) if each in parts else each for each in form)

    def number(depth):
        if pools and depth >= 0 and rng.random() < 0.3:
            return filled(rng.choice(OF_A_POOL), depth)
        if depth > 0 and rng.random() < 0.7:
            return filled(rng.choice(NUMBERS), depth)
        return rng.choice(names) if rng.random() < 0.85 else str(rng.randint(0, 3))

    def test(depth):
        return filled(rng.choice(TESTS if depth >= 0 else TESTS[:7]), depth)

    lines, is_open = [], rng.random() < 0.15
    for name in "abc"[: rng.randint(2, 3)]:
        lines.append(f"var {name}: int = {rng.choice(OPEN_ROLLS if is_open else ROLLS)}")
        names.append(name)
    if rng.random() < 0.45:
        lines.append(f"let thrown = roll {rng.choice(POOLS)}")
        pools.append("thrown")
    type_, result = rng.choice(RESULTS)
    if is_open:
        lines.append(rng.choice(["a = max(a, b)", "b = min(a, b)", "if a == b { a += 1 }"]))
        type_, result = rng.choice([("bool", "a > 2"), ("bool", "b < 3"), (type_, result)])
    for _ in range(rng.randint(0, 3)):
        name = rng.choice(names)
        forms = [f"{name} = #", f"if ? {{ {name} += # }}", f"if ? {{ return {result} }}"]
        forms += [f"for turn in 1..2 {{ {name} += # }}", f"if {name} > 0 {{ a = share({name}) }}"]
        lines.append(filled(rng.choice(forms), 2))
    body = "\n  ".join([*lines, f"return {filled(result, 3)}"])
    return f"{PRELUDE}\nrule main() -> {type_} {{\n  {body}\n}}\n"


def made_up_loop_rules(seed):
    """`main()` asks something bounded of a loop that starts each pass afresh, or nearly does."""
    rng = random.Random(seed)
    throw = rng.choice(["roll d3", "roll d(sides)", "count(roll 2d2, 2) + 1", "blow(0) + 1"])
    adds = ["total += face", "total += 1", "total = face + total - 1", "total += face * step"]
    adds += ["if face == 1 { total += 2 }", "total = total + (if first == 1 then 1 else 2)", ""]
    odd = ["total = face", "total += last", "total *= 2", "sides = 2", "total -= 1", "first += 1"]
    odd += ["if total > 4 { break }", "if roll d2 == 1 { break }", "if face == 2 { last = 1 }"]
    odd += ["if face == 1 { return 0 }", "if face == 1 { return total + 3 }", "last = total"]
    odd += ["for n in 1..2 { if n == face { break } }", "total += dare(0)", "total += total"]
    odd += ["total += busy()", "total += strike(Hero(with Cursed), face).hurt"]
    ending = rng.choice(
        [*["total"] * 4, "total + last", "2 - total", "last", "total + first", "step", "sides"]
    )
    body = [f"let face = {throw}", rng.choice(adds), "last = face"]
    if rng.random() < 0.6:
        body.insert(rng.randint(1, 3), rng.choice(odd))
    if rng.random() < 0.15:
        body.insert(0, "if roll d2 == 1 { break }")
    test = rng.choice(["last == 3", "last > 1 and roll d2 == 1", "true", "true"])
    if test == "true":
        body.append(rng.choice([f"if face < 3 {{ return {ending} }}", "if face < 3 { break }"]))
    lines = "\n    ".join(body)
    question = rng.choice(["# >= 7", "min(6, #) == 3", "# + going(2) > 6", "max(#, #) < 5"])
    return f"""{PRELUDE}
rule few() -> int {{ return {" + ".join(["share(6)"] * 12)} }}
rule busy() -> int {{ return min([{", ".join(["few()"] * 12)}, 1]) }}
rule going(var sides: int) -> int {{
  let step = sides - 1
  var first = roll d3
  var last = first
  var total = {rng.choice(["0", "first", "-2"])}
  while {test} {{
    {lines}
  }}
  return {ending}
}}
rule main() -> bool {{ return {question.replace("#", "going(3)")} }}
"""
