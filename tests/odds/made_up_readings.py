"""Writes rules at random that come back to their dice, as those do that are left to diagrams.

Many of their loops depend on the order of the dice, and differ only slightly from ones that don't.
"""

import random

_FRAME = """
kind Card { rank: int, suit: int }
kind Best { width: int = 0, height: int = 0
  derived worth = 4 * width + height }
kind Throw { thrown: pool, spare: int = 1 }
kind Scores { first: int, second: int, third: int }

event seen(var amount: int)
trait Keen on Best { on seen { amount += 1 } }

const deck = [Card(1, 1), Card(1, 2), Card(2, 1), Card(3, 1), Card(3, 2)]

table worth(face: 1..3) -> int {
  1 => 0
  2..3 => 5
}

rule score() -> int { return drop_lowest(roll 2d2) }
rule throw(size: int) -> Throw { return Throw(roll (size)d3) }
rule packed(items: [int]) -> int {
  var all = 0
  for item in items { all = 5 * all + item }
  return all
}

rule best(given: pool) -> Best {
  var found = Best()
  for face in faces(given) {
    let width = count(given, face)
    if %s { found = Best(width, face) }
  }
  return found
}

rule place(items: [int], sought: int) -> int? {
  for at in 0..(len(items) - 1) { if items[at] == sought { return at } }
  return none
}

rule main() -> int {
  var amount = 1
  var extra = 0
  %s
  return amount + 1000 * extra
}
"""
_TIE = "width > found.width or (width == found.width and face %s found.height)"
_BETTER = [_TIE % "<", _TIE % ">"]
_BETTER += ["4 * width + face > found.worth", "width > found.width", "width >= found.width"]
_POOLS = ["roll 3d3", "roll 4d3", "roll 5d2", "roll (d2 + 2d3)", "roll (d3 + d2 + d3 + 1)"]
_POOLS += [
    "throw(3).thrown",
    "throw(roll d3).thrown",
    "join(roll 2d2, roll 2d3)",
    "roll 3die[1, 1, 3]",
]
_POOLS += ["drop_lowest(roll 4d3)", "keep_lowest(roll (2d3 + 2d2), 3)", "reroll(roll 2d3, on: 1)"]
_POOLS += ["if roll d2 == 1 then roll 3d3 else roll 3d2", "keep_highest(roll 4d3, roll d3)"]
_OF_A_POOL = [
    "amount += best(p).worth",
    "trigger seen(amount) for best(p)",
    "trigger seen(amount) for best(p) with Keen",
    "if p > 5 { amount += count(p, 2) }",
    "extra += best(p).height",
    "extra += best(p).width",
    "let w# = sets(p)\nlet h# = set_faces(p)\n"
    "extra += sum([h#[i] for i in 0..(len(w#) - 1) if w#[i] > 1])",
    "for i in 0..(len(sets(p)) - 1) { amount = 3 * amount + sets(p)[i] * set_faces(p)[i] }",
    "let s# = sorted(faces(p))\nextra += sum([s#[i] * sides(p)[i] for i in 0..(count(p) - 1)])",
    "for i in 0..(count(p) - 1) { if faces(p)[i] == 1 { extra += sides(p)[i] } }",
    "for i in 0..(count(p) - 2) { if faces(p)[i] == 1 { extra += sides(p)[i] } }",
    "let r# = roll 3d2\namount += sum([min(count(p, f), count(r#, f - 1)) for f in 1..4])",
    "extra += best(p).height + best(roll 2d2).worth",
    "let w# = max([count(p, f) for f in 1..3])\n"
    "amount += max([f for f in 1..3 if count(p, f) == w#])",
    "let r# = roll 2d3\namount += sum([max(0, count(p, f) - count(r#, f)) * f for f in 1..3])",
    "amount += max([n for n in 1..3 for low in 1..(4 - n)\n"
    "  if all([count(p, f) > 0 for f in low..(low + n - 1)])])",
    "let top# = drop_highest(p)\nextra += packed(sides(top#)) + 7 * packed(faces(top#))",
    "extra += sum(sides(keep_highest(p, 1))) + 7 * sum(sides(keep_lowest(p, 2)))",
    "amount += packed(sets(p)) + 200 * set_faces(p)[0]",
    "if sets(p) == [2, 1] or not doubles(p) { return p }",
    "amount += set_faces(p)[0] + 4 * sets(p)[len(sets(p)) - 1] + 20 * sets(p)[0]",
    "if len(sets(p)) > 1 { amount += set_faces(p)[1] * sets(p)[1] }",
    "amount += faces(p)[0] * sides(p)[0] + 10 * count(p, faces(p)[0])",
    "var f# = 3\nwhile f# > 0 and count(p, f#) < 2 { f# -= 1 }\nextra += f#",
]
_LISTS = [
    "[score() for each in 1..3]",
    "[roll d3 + 0 for each in 1..4]",
    "[roll d(size) + 0 for size in [2, 3, 3]]",
    "draw([1, 1, 2, 3, 3], 3)",
    "if roll d2 == 1 then faces(roll 3d3) else draw([1, 2, 3, 3], 2)",
    "[if face == 2 then roll d3 + 0 else face for face in faces(roll 3d3)]",
    "draw([1, 2, 3], 2) + faces(roll 2d2)",
    "[card.rank for card in draw(deck, 3)]",
    "[card.rank for card in draw(deck, 4) if card.suit == 1]",
    "[[s.first, s.second, s.third] for s in [Scores(score(), score(), roll d3)]][0]",
    "[pick([1, 2, 3], weights: [2, 0, 1]), pick(deck).rank, roll d3]",
]
_OF_A_LIST = [
    "var seen#: [int] = []\nfor x in xs { if x not in seen# { seen# += [x] } }\n"
    "extra += len(seen#)",
    "var seen#: [int] = []\nfor x in xs { if x not in seen# { seen# += [x] } }\n"
    "extra += packed(seen#)",
    "var seen#: [int] = []\nfor x in xs { if x in seen# { return -1 }\n seen# += [x] }",
    "var seen#: [int] = []\nfor x in xs { if x in seen# { return -x }\n seen# += [x] }",
    "var seen#: [int] = []\nfor x in xs { if x + 1 in seen# { extra += 1 }\n seen# += [x] }",
    "var seen#: [int] = []\nfor x in xs { if x in seen# { extra += x } else { seen# += [x] } }",
    "var seen#: [int] = []\nfor x in xs { if 1 not in seen# { seen# += [1]; extra += x } }",
    "var n# = [0, 0, 0]\nfor x in xs { n#[x - 1] += 1 }\namount += max(n#) + 9 * n#[1]",
    "var n# = [0, 0, 0, 0]\nfor x in xs { n#[x] = 2 * n#[x - 1] + 1 }\namount += sum(n#)",
    "var n# = [0, 0, 0, 0]\nfor x in xs { n#[x] += 1; if n#[x] == 2 { extra += x } }",
    "var a# = 0\nvar b# = 0\n"
    "for x in xs { if x > a# { b# = a#; a# = x } else if x > b# { b# = x } }\nextra += 4 * a# + b#",
    "var a# = 0\nvar b# = 0\nfor x in xs { if x > a# { b# = a#; a# = x } }\nextra += 4 * a# + b#",
    "var odd# = false\nfor x in xs { if x > 1 { odd# = not odd# } }\nif odd# { extra += 1 }",
    "for x in xs { if x == 3 { break }\n amount += x }",
    "for x in xs { if x > 2 { amount += roll d2 } }",
    "for i in 0..(len(xs) - 2) { for j in (i + 1)..(len(xs) - 1) {\n"
    "  if xs[i] == xs[j] { return 10 * i + j }\n  if xs[j] == 1 { break } } }",
    "amount += place(xs, 2) otherwise 7",
    "amount += len([x for x in xs if all([x > y for y in faces(roll d3)])]) * len(xs)",
    "let ys# = faces(roll 2d3)\namount += len([x for x in xs if all([x > y for y in ys#])])",
    "amount += packed([x + y for x in sorted(xs) for y in 0..1])",
    "amount += packed(sorted(xs, by: [min(x, 2) for x in xs]))",
    "amount += packed(sorted(xs, by: [[-worth(x), x] for x in xs]))",
    "amount += packed(sorted(xs, by: sorted(xs)))",
    "if len(xs) > 1 { amount += sorted(xs)[len(xs) - 2] + 5 * xs[1] }",
    'require len(xs) < 5 else "Too many."\namount += sum([floor(6 / x) for x in xs])',
    "amount += sum([choose bonus from [1, 2] default 2 for x in xs if x > 2])",
    "if len(xs) > 1 { amount += xs[1] * sum(xs) + len([x for x in xs if x > xs[1]]) }",
    "let ys# = [4 - x for x in xs]\nif len(xs) > 1 { amount += xs[0] + 4 * ys#[#] + 20 * max(xs) }",
    "let ys# = [x for x in xs if x > 1]\nif len(ys#) > 0 { amount += ys#[0] + 4 * sum(xs) }",
    "let ys# = sorted(xs, by: [remainder(x, 3) for x in xs])\namount += ys#[0] + 4 * ys#[1]",
    "amount += sorted(xs)[2]",
    "var ys# = sorted(xs)\nif sum(xs) > 3 { ys#[0] = roll d3 }\namount += packed(ys#)",
    "var ys# = xs\nif sum(xs) < 6 { ys# = faces(roll 2d3) }\namount += max(ys#) + 4 * sum(ys#)",
    "var at# = 0\nwhile at# < len(xs) and sorted(xs)[at#] < 3 { at# += 1 }\nextra += at#",
    "let top# = max([0] + xs)\nlet ys# = [if x == top# then x else roll d2 for x in xs]\n"
    "amount += sum(ys#) + 20 * max([0] + ys#) + 100 * top#",
    "let ys# = [if x < sum(xs) - 4 then roll d2 + 1 else 4 - x for x in xs]\n"
    "if len(xs) > 0 { amount += ys#[0] + 5 * sum(ys#) + 100 * [sum(xs), xs[0]][#] }",
    "let ys# = [if x < max(xs) then roll d2 + 0 else x for x in xs]\n"
    "amount += len([y for y in ys# if y == ys#[0]])",
    # These fail for some throws of some lists.
    "amount += min([x for x in xs if x > 1])",
    "if sum(xs) > 5 { amount += sorted([x for x in xs if x < 3])[1] }",
    "amount += xs[max(xs)] + floor(6 / (sum(xs) - 3))",
    'for x in xs { require x > 1 or sum(xs) < 8 else "Too {x}."\n amount += worth(x) }',
    "var left# = xs\nfor gone in 1..2 { left# = [x for x in left# if x != max(left#)] }\n"
    "extra += sum(left#)",
]
_LOOPS = [
    "var n = [0, 0, 0, 0]\nfor i in 1..3 { let x = @\n n[x] += 1 }\namount += max(n) + 9 * n[1]",
    "for i in 1..3 { let x = @\n amount = 2 * amount + x }",
    "for i in 1..3 { let x = @\n if x > extra { extra = x } else { amount += i } }",
    "for i in 1..roll d3 { let x = @\n extra = max(extra, x) }",
    "for i in 1..3 { let x = @ + extra\n extra = min(x, 2) }",
    "for i in 1..3 { let x = roll 2d2\n amount += x * highest(x) }",
    "let p = roll 3d2\nif @ > 1 { amount += best(p).worth }",
    "let p = roll 3d2\nfor i in 1..2 { amount *= best(p).worth + @ }",
    "let p = roll (@ - 2)d3\nif roll d2 == 1 { return 0 }\namount += best(p).worth",
    "var n = @\nlet p = roll (n)d2\nn = 1\namount += best(p).worth + n",
    "var xs: [int] = []\nwhile len(xs) < 3 { xs += [@] }\namount += packed(xs)",
]
_OF_A_HAND = [
    "amount += hand[0].rank + 4 * hand[2].suit",
    "if any([hand[i].rank == hand[j].rank for i in 0..2 for j in 0..2 if i < j]) { extra += 1 }",
    "var seen#: [int] = []\nfor c in hand { if c.rank in seen# { return -1 }\n seen# += [c.rank] }",
    "var seen#: [int] = []\n"
    "for c in hand { if c.rank not in seen# { seen# += [c.rank]; extra += c.suit } }",
    "amount += packed([c.suit for c in sorted(hand, by: [c.rank for c in hand])])",
    "if all([c.suit == hand[0].suit for c in hand]) { amount += hand[0].rank }",
    "amount += sorted(hand, by: [[c.suit, -c.rank] for c in hand])[1].rank",
    "if Card(1, 2) in hand { amount += 1 }",
    "amount += (if hand[0].rank > hand[1].rank then hand[0] else deck[1]).suit",
    "var first# = hand[0]\nfirst#.rank += 1\namount += first#.rank * first#.suit",
]


def made_up_readings(seed):
    pick = random.Random(seed).choice
    if seed % 10 == 0:
        loop = _LOOPS[seed // 10 % len(_LOOPS)].replace("@", pick(["roll d3", "score()"]))
        return _FRAME % (pick(_BETTER), loop)
    of_faces = [each.replace("xs", "faces(p)") for each in _OF_A_LIST]
    start, reads = pick(
        [
            *[(f"let p: pool = {pick(_POOLS)}", pick([_OF_A_POOL, of_faces]))] * 3,
            *[(f"let xs = {pick(_LISTS)}", _OF_A_LIST)] * 2,
            ("let hand = draw(deck, 3)", _OF_A_HAND),
        ]
    )
    lines = [pick(reads).replace("#", str(number)) for number in range(pick([1, 1, 2]))]
    return _FRAME % (pick(_BETTER), "\n".join([start, *lines]))
