"""Writes rules at random that pass values to one another, change them, and now and then fail."""

import random
import re

PRELUDE = """
kind Gear { price: int = 1, worn: bool = false }
trait Cursed on Gear {
  require price < 6 else "Too dear at {price}."
  on struck { force += price }
}
kind Hero {
  might: int = 2
  most: int = 10 + might
  life: int = most stops at 0
  scars: 0.. = 0
  tired: int = 0
  rank: int = 0
  nerve: int = 0
  grit: int = 0
  gear: Gear = Gear()
  spare: Gear? = none
  marks: [int] = [0, 1]
  derived up = life > 3
  require rank < 9 else "{name} is too grand."
}
trait Bold on Hero {
  nerve += might
  on struck { force += roll d2
    hero.tired += 1 }
}
trait Vain on Hero {
  grit += 1
  on struck { hero.rank += force }
}
kind Pair { one: Hero, other: Hero, margin: int = 0, note: text? = none }
kind Band { heroes: [Hero], pair: Pair }
event struck(var hero: Hero, var force: int)
private rule places(heroes: [Hero]) -> [int] { return 0..len(heroes) - 1 }
"""
_START = """
var hero = Hero(with Bold)
var pair = Pair(hero, Hero(gear: Gear(with Cursed), name: "Ann"), name: "Both")
var band = Band([hero, Hero(might: 4, with Vain), pair.other], Pair(hero, hero))
var amount = roll d4 + 0
"""
_FORMS = {
    "int": "<int> + <int>; <int> - <int>; <int> * 2; (roll d3) + 0; (roll d4 + <int>) + 0; "
    "max(<int>, <int>); min(0, <int>); <Hero>.life; <Hero>.might; <Hero>.tired; "
    "<int> * <int>; clamp(<int>, 0, 3); "
    "<Hero>.nerve; <Hero>.grit; len(<Hero>.modifiers); "
    "<Pair>.margin; <Gear>.price; len(<[int]>); sum(<[int]>); <[int]>[<place>]; len(<[Hero]>); "
    "(<Hero>.spare otherwise <Gear>).price; choose pick by <Hero> from 0..2 default 0; "
    "choose which from [1, <int>] default 1",
    "bool": "<int> > <int>; <int> == <int>; <bool> and <bool>; <bool> or <bool>; not <bool>; "
    "<Hero>.up; <Hero>.spare == none; <Pair>.note != none; <Hero> == <Hero>; <int> in <[int]>; "
    "len(<[int]>) > 0; <Hero> in <[Hero]>; doubles(roll 2d2); <Hero> has Bold; <int> in 1..<int>; "
    '<Hero>.tired <= 1; <Hero>.life >= 3; <Hero>.name == "Cy"; '
    "any([each.up for each in <[Hero]>])",
    "Gear": "<Hero>.gear; Gear(price: <int>); <Hero>.spare otherwise Gear()",
    "Hero": "<Pair>.one; <Pair>.other; <[Hero]>[<place>]; <Hero> without Bold",
    "Pair": 'Pair(<Hero>, <Hero>, <int>); <Band>.pair; Pair(<Hero>, <Hero>, note: "of {amount}")',
    "Band": "Band(<[Hero]>, <Pair>)",
    "[int]": "<Hero>.marks; [<int>]; [<int>, <int>]; <[int]> + <[int]>; places(<[Hero]>); "
    "[n + amount for n in <[int]>]; [n for n in <[int]> if n > <int>]; "
    "[n for n in places(band.heroes) if band.heroes[n].up]; "
    "sorted(places(band.heroes), by: [each.life for each in band.heroes]); "
    "[hero.marks[n] for n in 1..len(hero.marks) - 1]; "
    "sorted(hero.marks, by: [-n for n in hero.marks])",
    "[Hero]": "<Band>.heroes; [<Hero>]; [<Hero>, <Hero>]; [each for each in <[Hero]> if <bool>]; "
    "[band.heroes[n] for n in places(band.heroes)]; "
    "[band.heroes[n] for n in 1..len(band.heroes) - 1]",
}
_LEAVES = {"int": ["0", "1", "3"], "bool": ["true", "amount > 1"], "Gear": ["hero.gear"]}
_LEAVES |= {"[int]": ["hero.marks"], "[Hero]": ["band.heroes"]}
_HEROES = ["hero", "hero", "pair.one", "band.pair.other", "band.heroes[<place>]"]
_CHANGES = [
    ".life -= <int>",
    ".tired += <int>",
    ".might = <int>",
    ".rank += <int>",
    ".gear = <Gear>",
]
_CHANGES += [".gear.price += <int>", ".spare = <Gear>", ".marks[<place>] = <int>", " = <Hero>"]
_CHANGES += [".scars += abs(<int>)", " gains Vain", ".gear.worn = <bool>", ".life = <int>"]
_STATEMENTS = ["amount += <int>", "pair.margin = <int>", "pair = <Pair>", "band.pair = <Pair>"]
_STATEMENTS += ["band = <Band>", 'say "{amount}"', 'require <int> < 12 else "Too much: {amount}."']
_STATEMENTS += ['if <Hero> == <Hero> { say "Alike." }']
_SHARED = {"hero": "Hero", "pair": "Pair", "band": "Band", "amount": "int"}


def made_up_fight(seed):
    """Its rule `main` gives a `Band`."""
    writer = _Writer(random.Random(seed))
    rules = [writer.rule(f"rule_{number}") for number in range(4)]
    writer.result = "Band"
    end = "band.heroes += [hero, pair.one, pair.other]\nband.pair.margin += amount\nreturn band"
    main = f"rule main() -> Band {{{_START}{writer.block(5, 2)}\n{end}\n}}"
    return "\n".join([PRELUDE, *rules, main])


_CAST = """
gear Plain {}
gear Charm { with Cursed }
hero Ann { gear: Plain, grit: 2, with Bold }
hero Bo { gear: Charm, spare: Plain, with Vain }
hero Cy { gear: Plain, might: 4, grit: 1 }
hero Di { gear: Plain, might: 4 }
"""
_OPENING = """
var hero = pick([Ann, Bo, Cy, Cy, Di])
var pair = Pair(Cy, pick([Bo, Cy]))
var band = Band([hero, Cy, pair.other], Pair(hero, Bo))
var amount = roll d2 + 1
var answers: [text] = []
"""
_NUDGES = [".life = 2 + (roll d2)", ".tired = (roll d2) + 0", ".might = 3 * (roll d2)", " = Di"]
_NUDGES += [".rank = 7 + (roll d2) * (roll d2 - 1)", ".gear.price = 4 + (roll d2)", " = Cy"]
_NUDGES += [".spare = pick([Plain, Charm])", " gains Vain", " gains Bold", " loses Vain"]
_NUDGES += [".marks[0] = (roll d2) + 0", '.name = pick(["Cy", "Di"])', ".gear = Charm"]


def made_up_questions(seed):
    """Its `main` asks rules that throw no dice the same things, between small changes."""
    writer = _Writer(random.Random(seed), acts=False)
    rules = [writer.rule(f"rule_{number}", most=1 + number % 2) for number in range(4)]
    calls = (call.replace("<Hero>", "hero").replace("<Pair>", "pair") for call, _ in writer.calls)
    asked = ", ".join(f'"{{{call.replace("<int>", "amount")}}}"' for call in calls)
    whom = ["hero", "hero", "hero", "pair.one", "pair.other", "band.heroes[1]", "band.pair.other"]
    changes = (writer.pick(whom) + writer.pick(_NUDGES) for _ in range(12))
    steps = (f"if roll d4 == 1 {{ {change}\nanswers += [{asked}] }}" for change in changes)
    main = "\n".join([f"rule main() -> [text] {{{_OPENING}", *steps, "return answers\n}"])
    return "\n".join([PRELUDE, _CAST, *rules, main])


class _Writer:
    def __init__(self, chance, acts=True):
        self.chance, self.pick, self.acts = chance, chance.choice, acts
        self.names, self.calls, self.count, self.loops = dict(_SHARED), [], 0, 0

    def rule(self, name, most=3):
        results = ["Hero", "Pair", "Pair", "Band"] if self.acts else ["int", "int"]
        self.result = self.pick(["int", "bool", "Hero", "[int]", *results])
        body = f"{self.block(most, 2)}\nreturn {self.value(self.result, 2 - self.acts)}"
        self.calls.append((f"{name}(<Hero>, <Pair>, band, <int>)", self.result))
        head = ", ".join(f"var {each}: {type_}" for each, type_ in _SHARED.items())
        return f"private rule {name}({head}) -> {self.result} {{\n{body}\n}}"

    def block(self, most, depth, **names):
        outer, self.names = self.names, self.names | names
        lines = [self.statement(depth) for _ in range(self.chance.randint(1, most))]
        self.names = outer
        return "\n".join(lines)

    def statement(self, depth):
        self.count += 1
        name = f"v{self.count}"
        match self.pick(
            ["change"] * 3 + ["plain", "let", "trigger"] + ["if", "leave", "loop"] * depth
        ):
            case "change":
                return self.filled(self.pick(_HEROES) + self.pick(_CHANGES), 1)
            case "plain":
                return self.filled(self.pick(_STATEMENTS), 2)
            case "let":
                line = f"let {name} = {self.value(type_ := self.pick(list(_FORMS)), 2)}"
                self.names[name] = type_
                return line
            case "trigger":
                target = self.filled(self.pick(_HEROES), 0)
                owners = self.pick([target, f"{target}, hero.gear", "hero.spare", "band.heroes"])
                return f"trigger struck({target}, amount) for {owners}"
            case "if":
                other = f" else {{\n{self.block(2, depth - 1)}\n}}" * self.pick([0, 1])
                return f"if {self.value('bool', 2)} {{\n{self.block(2, depth - 1)}\n}}{other}"
            case "leave":
                is_break = self.loops and self.pick([0, 1, 1])
                leave = "break" if is_break else f"return {self.value(self.result, 1)}"
                return f"if {self.value('bool', 1)} and amount > 2 {{ {leave} }}"
        return self.loop(name, depth)

    def loop(self, name, depth):
        type_ = self.pick(["int", "int", "Hero"])
        head = f"for {name} in {self.value(f'[{type_}]', 1)} {{"
        if self.pick([0, 0, 1]):
            type_, head = "int", f"var {name} = 0\nwhile {name} < 2 and {self.value('bool', 1)} {{"
            head += f"\n{name} += 1"
        self.loops += 1
        body = self.block(3, depth - 1, **{name: type_})
        self.loops -= 1
        return f"{head}\n{body}\n}}"

    def value(self, type_, depth):
        if type_ == "place":
            return self.pick(["0"] * 12 + ["1"] * 3 + ["min(amount, 1)", "amount"])
        calls = [call for call, result in self.calls if result == type_]
        if depth <= 0 or self.chance.random() < 0.15:
            named = [name for name, each in self.names.items() if each == type_]
            return self.pick(named * 2 + _LEAVES.get(type_, []))
        forms = [*_FORMS[type_].split("; "), f"if <bool> then <{type_}> else <{type_}>"]
        forms = [form for form in forms if self.acts or not re.search("roll|choose", form)]
        form = self.pick(calls if calls and self.chance.random() < 0.4 else forms)
        self.count += 1
        own = re.sub(r"\b(n|each)\b", rf"\g<1>{self.count}", form)
        return f"({self.filled(own, depth - 1)})"

    def filled(self, form, depth):
        return re.sub(r"<([\w\[\]]+)>", lambda hole: self.value(hole[1], depth), form)
