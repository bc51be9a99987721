"""Writes rules at random that make one list or pool, and then read it in a few ways.

Each has few enough parts that the engine's shortcuts apply, and few enough throws to play them all.
"""

import random

_FRAME = """
kind Card { rank: int, suit: int }
kind Held { thrown: pool, bonus: int = 1 }

const deck = [Card(1, 1), Card(1, 2), Card(2, 1), Card(3, 1), Card(3, 2)]

rule risky() -> int {
  let face = roll d3
  require face > 1 else "A one."
  return face
}

rule half(value: int) -> int { return floor(value / 2) }
rule share(value: int) -> int { return floor(6 / (value - 1)) }
rule throw(size: int) -> pool { return roll (size)d3 }
rule hold() -> Held { return Held(roll 3d3) }
rule pushed(given: pool) -> pool { return reroll(given, on: 2) }
rule again_held(held: Held) -> Held { return Held(join(pushed(held.thrown), roll d3)) }
rule best_first(given: [int]) -> [int] { return sorted(given, by: [-each for each in given]) }

rule over(size: int, least: int) -> [int] {
  if size == 0 { return faces(roll d2) }
  return [face for face in faces(roll (size)d3) if face > least]
}

rule widest(given: pool) -> int { return max([count(given, face) for face in 1..3]) }

rule missing(given: pool) -> int {
  var found = 0
  for face in 1..3 { if count(given, face) == 0 { found = 2 * found + face } }
  return found
}

rule main() -> int {
  let limit = %s
  var amount = 1
  var extra = 0
  var flag = false
  %s
  return 7 * amount + 1000 * extra + (if flag then 3 else 0)
}
"""
_POOLS = ["roll 3d3", "roll 4d3", "roll 5d2", "roll (d2 + 2d3)", "roll (d3 + d2 + d3 + 1)"]
_POOLS += ["throw(3)", "throw(limit)", "join(roll 2d2, roll 2d3)", "join(throw(2), roll d4)"]
_POOLS += ["reroll(roll 3d3, on: 1..2, most: 1)", "pushed(roll 3d3)", "hold().thrown"]
_CHANGES = [
    "if count(p, 3) < limit { p = reroll(p, on: 1) }",
    "if highest(p) < 3 { p = pushed(p) } else { extra = 1 }",
    "if roll d2 == 1 { p = join(p, roll d2) }",
    "p = reroll(p, on: [f for f in 1..3 if f != set_faces(p)[0]])",
    "for turn in 1..2 { if count(p, 1) > 1 { p = reroll(p, on: 1, most: 1) } }",
]
_READS_OF_A_POOL = [
    "amount += count(p, 1)",
    "amount += count(p, limit..)",
    "extra += highest(p) - lowest(p)",
    "extra += count(p, highest(p))",
    "extra += p",
    "let kept# = roll d2 + 0\nextra += keep_highest(p, kept#)",
    "var gone# = count(p, 1)\nif gone# > 1 { gone# -= 1 }\n"
    "extra += count(join(drop_lowest(p, gone#), roll d2), 2)",
    "for x in faces(p) { if count(p, x) > 1 { amount = max(amount, x) } }",
    "for x in faces(p) { if count(p, x) > 1 { extra += x } else { flag = true } }",
    "amount += sum(sides(drop_highest(p))) + 9 * keep_highest(p, 1)",
    "amount += sides(keep_highest(p, 2))[0] + 5 * count(p, 1)",
    "amount += max(sides(keep_lowest(p, 1))) + 5 * sides(p)[1]",
    "extra += keep_highest(p, 2)",
    "extra += keep_highest(explode(p, depth: 1, on: 3), 2)",
    "amount += count(explode(reroll(p, on: 1), depth: 1, on: [limit]), 3..)",
    "amount += count(reroll(p, on: 1..2), 3)",
    "amount += count(reroll(Held(p).thrown, on: 2), 2..) + count(p, 1)",
    "amount += widest(p)",
    "amount += widest(p) + missing(p)",
    "for f in 2..4 { extra += count(p, f) * f }\nif amount > limit { return 0 }",
    "for turn in 1..2 { for f in 1..3 { extra += count(p, f) * f }\n if turn == limit { break }\n"
    "for f in 1..3 { amount += count(p, f) * f } }",
    "amount += count(again_held(Held(p)).thrown, 3)",
    "extra += missing(p)",
    "amount += max([f * count(p, f) for f in 1..3])",
    "extra += len([f for f in 1..3 if count(p, f) >= 2])",
    "if any([count(p, f) == limit for f in 1..3]) { return -amount }",
    "for f in 1..3 { amount = max(amount, f * count(p, f)) }",
    "for f in 1..3 { amount = 2 * amount + count(p, f) }",
    "for f in 1..3 { if count(p, f) > 1 { extra += f * count(p, f) } }",
    "for f in 1..3 { var n = count(p, f)\n n += 1\n amount += n * count(p, f) }",
    "for f in 1..3 { if count(p, f) > 0 { extra += count(p, [f]) + count(p, f + 1) } }",
    "for f in 1..3 { if count(p, f) == extra { break }\n extra += 1 }",
    "var run# = 0\nfor f in 1..3 { run# = if count(p, f) > 0 then run# + f else 0\n"
    "amount = max(amount, run#) }",
]
_LISTS = [
    "let xs = over(limit + 1, 1)",
    "let xs = over(roll d2 - 1, 0)",
    "let xs = [roll d3 + 0 for each in 1..4]",
    "let xs = [roll d(size) + 0 for size in [2, 3, 3, limit]]",
    "let xs = [risky() for each in 1..3]",
    "let xs = [each for each in 1..4 if roll d3 > 1]",
    "let xs = [roll d2 + 0, risky(), 2, roll d3 + 0]",
    "let xs = [roll d3 + 0 for each in 1..2] + [roll d4 + 0] + [2]",
    "let xs = [if f == 1 then roll d3 else f for f in faces(roll 3d3)]",
    "let xs = [f + roll d2 for f in draw([1, 1, 2, 3], 2)]",
    "let xs = [if f == 1 then risky() else f for f in faces(roll 2d3)]",
    "let xs = draw([1, 1, 2, 3, 3], 3)",
    "let xs = draw([1, 2, 3], 2) + faces(roll 2d3)",
    "let xs = [card.rank for card in draw(deck, 3) if card.suit <= limit]",
    "let hand = draw(deck, 3)\nextra += len([c for c in hand if c.suit == 1])\n"
    "let xs = [card.rank for card in hand]",
    "var xs: [int] = []\nfor each in 1..3 { xs += [roll d3] }",
    "var xs: [int] = []\nfor each in 1..3 { let p = roll 2d2\n xs += [highest(p) + count(p, 1)] }",
    "var xs: [int] = []\nfor f in faces(roll 4d3) { if f > 1 { xs += [f - 1] } }",
    "let a = roll d3 + 0\nlet b = risky()\nlet c = roll d2 + limit\nlet xs = [a, b, c]",
]
_ORDERS = ["sorted(%s)", "best_first(%s)", "[half(each) for each in sorted(%s) if each != 2]"]
_READS_OF_A_LIST = [
    "amount += sum(xs)",
    "amount += sum([half(x) for x in xs])",
    "amount += floor(sum([x / 2 for x in xs]))",
    "amount += sum([share(x) for x in xs])",
    "extra += len(xs)",
    "extra += max(xs)",
    "extra += min([2] + [x for x in xs if x > 1])",
    "extra += len([x for x in xs if x == max(xs)])",
    "extra += len([x for x in xs if x >= limit])",
    "flag = all([x > 1 for x in xs]) or limit in xs",
    "amount += len([f for f in 1..3 if f in xs])",
    "for f in 1..3 { amount = 2 * amount + len([x for x in xs if x == f]) }",
    "for f in 1..3 { if any([x == f for x in xs]) { extra += f } }",
    "for f in 1..3 { if f in xs { amount = 2 * amount + len([x for x in xs if x == f]) } }",
    "for f in [1, 2, 1] { amount += sum([if x == f then x else 0 for x in xs]) }",
    "for x in xs { amount = 2 * amount + x }",
    "for x in xs { if x == 1 { flag = true } else { let y = x - 1\n amount += y\n extra -= 1 } }",
    "for x in xs { if x > amount { amount = x }\n extra = min(extra, 2 - x) }",
    "for x in xs { if x == limit { return -1 }\n amount += x }",
    "for x in xs { if x in xs and x > 2 { amount += 1 } else { extra += 1 } }",
    "var card# = Card(0, 1)\nfor x in xs { card#.rank += x\n if x > 1 { card#.suit -= 1 } }\n"
    "extra += card#.rank * card#.suit",
    "for x in xs { if x > 2 { amount += roll d2 } }",
    "for x in xs { if x > 2 { amount += risky() } else { extra += x } }",
    "amount += xs[1]",
    "amount += xs[0] + 3 * xs[2] + 9 * xs[1]",
    "amount += xs[len(xs) - 1] + 3 * xs[limit - 1]",
    "amount += sum([xs[at] for at in 1..2])",
    "for at in 0..(len(xs) - 1) { amount = 2 * amount + xs[len(xs) - 1 - at] }",
    "for at in 1..(len(xs) - 1) { if xs[at] == xs[at - 1] { extra += at } }",
    "for at in 0..2 { if at > 0 and xs[at - 1] > 1 { amount += xs[at - 1] * xs[at] + xs[at] } }",
    "for at in 0..2 { if at != 1 { amount += xs[at] - xs[0] } }",
    "var at# = 0\nwhile at# < len(xs) and xs[at#] < 3 { at# += 1 }\nextra += at#",
]
_RANKINGS = ["sorted(xs)", "sorted(xs, by: [-x for x in xs])"]
_RANKINGS += ["sorted(xs, by: [remainder(x, 3) * 9 + x for x in xs])"]
_SUMS = [
    "amount += ranked[2] + ranked[1]",
    "amount += ranked[0] + ranked[len(ranked) - 1] + ranked[0]",
    "for at in 1..limit { amount += ranked[len(ranked) - at] }",
    "amount += sum([ranked[at] for at in (2 - limit)..1])",
    "for at in 0..1 { amount += ranked[at] }\nextra += ranked[0]",
    "for turn in 1..2 { extra += turn * (ranked[0] + ranked[1]) }",
]


def made_up_ranked_sums(seed):
    pick = random.Random(seed).choice
    body = f"{pick(_LISTS)}\nlet ranked = {pick(_RANKINGS)}\n{pick(_SUMS)}"
    return _FRAME % (pick(["2", "roll d2"]), body)


def made_up_step_rules(seed):
    """Several rolls that are named first, and used later; perhaps in a loop."""
    pick, lines, names = random.Random(seed).choice, [], ["limit"]

    def number():
        one, other, third = pick(names), pick(names), pick([*names, "amount"])
        forms = [one, f"{one} + {other}", f"max({one}, {other}, {third})", f"half({one})"]
        return pick([*forms, f"sum([{one}, {other}, {third}])", f"share({one})", f"{one} * 2"])

    def statement():
        test = f"{number()} {pick(['>', '==', '<='])} {number()}"
        change = pick([f"amount += {number()}", "extra += 1", "return -amount", "flag = not flag"])
        change = pick([change, change, f"extra += {number()}", "card.rank += 1"])
        return pick([change.replace("return -amount", "extra -= 1"), f"if {test} {{ {change} }}"])

    for name in "abc"[: pick([2, 3, 3])]:
        throws = ["roll d2", "roll d3 + limit", "risky()", "highest(roll 2d2)", "roll d2 + amount"]
        throws += ["roll (min(2, max(0, extra)))d2", "roll d2 + card.suit"]
        lines.append(f"let {name} = {pick(throws)}")
        names += [name, name]
        if pick([True, False, False]):
            lines.append(pick([statement(), f"let {name}2 = {number()} + 0"]))
            names += [f"{name}2"] * lines[-1].startswith("let")
    body = "\n".join([*lines, statement(), statement()])
    loops = ["%s", "for turn in 1..2 {\n%s\n}", "var turn = 0\nwhile turn < 2 { turn += 1\n%s\n}"]
    body = f"var card = Card(0, 1)\n{pick(loops) % body}\namount += 9 * card.rank"
    return _FRAME % (pick(["2", "roll d2"]), body)


def made_up_list_rules(seed):
    chance = random.Random(seed)
    pick, lines, reads = chance.choice, [], _READS_OF_A_LIST
    if chance.random() < 0.5:
        changes = [pick(_CHANGES)] if chance.random() < 0.3 else []
        lines += [f"{'var' if changes else 'let'} p: pool = {pick(_POOLS)}", *changes]
        reads = pick([_READS_OF_A_POOL, _READS_OF_A_LIST, _READS_OF_A_POOL + _READS_OF_A_LIST])
        items = "faces(p)"
    else:
        lines.append(pick(_LISTS))
        items = "xs"
    if chance.random() < 0.4 and reads is not _READS_OF_A_POOL:
        lines.append(f"let ordered = {pick(_ORDERS) % items}")
        items, reads = "ordered", reads + _READS_OF_A_LIST[-9:] * 2
    for number in range(pick([1, 1, 2, 2, 3])):
        lines.append(pick(reads).replace("xs", items).replace("#", str(number)))
    return _FRAME % (pick(["2", "2", "roll d2"]), "\n".join(lines))
