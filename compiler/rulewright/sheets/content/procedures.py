"""Rules as numbered steps, and worked examples with their dice."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from rulewright import model
from rulewright.describe.english import sentence, typeset
from rulewright.describe.expressions import Unsayable
from rulewright.diagnostics import CompileError
from rulewright.load.examples import run_example
from rulewright.runtime import TraceLine
from rulewright.sheets import document as doc
from rulewright.sheets.content.ruleset_reader import Reader
from rulewright.sheets.content.topics import run_in, topic
from rulewright.sheets.document import Block, Line

_MOST_TRACED_STEPS = 12


def rule_blocks(reader: Reader, rule: model.Rule) -> list[Block]:
    steps = steps_of(reader, rule)
    about = reader.about(rule)
    if len(steps) <= 1:
        body = [*about, *(steps[0] if steps else [])]
        if all(isinstance(block, doc.Paragraph) for block in body) and len(about) == 1:
            body = [doc.Paragraph(doc.flattened(body))]
        return run_in(reader, rule, body) if body else []
    blocks = topic(reader, rule, [doc.Items(steps, start=1)])
    others = [
        code
        for code in _reached(reader, rule, set())
        if isinstance(code, model.Table)
        or (
            isinstance(code, model.Rule)
            and any(_is_step(part) for part in _reached(reader, code, set()))
        )
    ]
    if links := doc.joined(([reader.link(other)] for other in others), ", "):
        blocks.append(doc.Paragraph([doc.quiet("See also: ", *links, ".")]))
    return blocks


def steps_of(reader: Reader, rule: model.Rule) -> list[list[Block]]:
    """Its own steps, and in their places those of the private rules that it calls."""
    steps: list[list[Block]] = [
        reader.prose(code.prose)
        if isinstance(code, model.Step)
        else [doc.Paragraph(reader.condition(code))]
        for code in _reached(reader, rule, set())
        if isinstance(code, model.Step) or (isinstance(code, model.Require) and code.prose)
    ]
    return [step for at, step in enumerate(steps) if step and step not in steps[:at]]


def _is_step(code: object) -> bool:
    return isinstance(code, model.Step)


def _reached(
    reader: Reader, rule: model.Rule, seen: set[model.Declaration]
) -> Iterator[model.Code | model.Declaration]:
    """The code of a rule and its private helpers, and each public rule or table that they call."""
    if rule in reader.book.named.get("mutes", ()):
        return
    for code in model.walk(*rule.body):
        yield code
        if isinstance(code, model.Call) and (target := model.callee(code)) not in seen:
            seen.add(target)
            is_helper = target.private or target in reader.book.named.get("hides", ())
            if is_helper and isinstance(target, model.Rule):
                yield from _reached(reader, target, seen)
            elif not reader.hides(target):
                yield target


def example_blocks(reader: Reader, example: model.Example) -> list[Block]:
    """Its prose and its dice. With no prose, the trace and what was expected tell the story."""
    faults, trace = run_example(reader.program, example, trace=True)
    if faults:
        raise CompileError(faults)
    blocks = reader.about(example)
    steps = [] if blocks else _traced(trace)
    rolls = [_dice(line.text) for line in trace if line.kind == "roll"]
    if 0 < len(steps) <= _MOST_TRACED_STEPS:
        blocks.append(doc.Items([[doc.Paragraph(step)] for step in steps], start=1))
    elif rolls:
        blocks.append(doc.Paragraph([doc.strong("Dice:"), " ", *doc.joined(rolls, "; ")]))
    if not example.prose and (outcome := _outcome(reader, example)):
        blocks.append(doc.Paragraph([outcome]))
    title: Line = [f"Example: {example.name}"]
    return [doc.Box("example", title, blocks, reader.anchor(example))] if blocks else []


def _traced(trace: Sequence[TraceLine]) -> list[Line]:
    steps: list[Line] = []
    for kind, text in trace:
        line: Line = [text] if kind == "step" else [doc.quiet(sentence(text))]
        line = _dice(text) if kind == "roll" else line
        if kind == "step" or not steps:
            steps.append(line)
        else:
            steps[-1] += [" ", *line]
    return steps


def _dice(roll: str) -> Line:
    """From a trace's "2d6: 4, 5 = 9", or "d4: 3, which picks Hearts"."""
    roll, picks, item = roll.partition(", which picks ")
    what, _, result = roll.rpartition(": ")
    faces, _, total = result.partition(" = ")
    if not any(character.isdigit() for character in faces):
        return [f"{what}: {faces}"]
    dice = doc.joined([doc.Styled("die", [typeset(face)])] for face in faces.split(", "))
    ending = [f"\u00a0=\u00a0{typeset(total)}"] if total else []
    ending += [f" ({item})"] if picks else []
    return [doc.quiet(typeset(what).replace(" ", "\u00a0")), "\u00a0", *dice, *ending]


def _outcome(reader: Reader, example: model.Example) -> str:
    tests = [each.test for each in example.body if isinstance(each, model.Expect)]
    # Where there is one result, its name adds nothing: "damage is 6", not "blow's damage is 6".
    subjects = model.free_variables(*tests)
    owner = f"{reader.speller.words(subjects[0].name)}'s " if len(subjects) == 1 else ""
    claims = []
    for test in tests:
        with suppress(Unsayable):
            claims.append(reader.wording.claim(test).removeprefix(owner))
    return sentence("; ".join(claims)) if claims else ""
