"""A file parsed after an edit is the same as that text parsed for the first time."""

import random

from rulewright.diagnostics import Source, Span
from rulewright.syntax import parse_rules, tree
from rulewright.syntax.token_feed import Reader
from support import EXAMPLES

SLIPS = [
    "\n",
    "\n\n",
    "x",
    " ",
    "}",
    "(",
    "\n## Prose.\n",
    "\nand b",
    "\n+ 1",
    "\nwith A",
    "#",
    '"',
]


def shape(part, source):
    if isinstance(part, Span):
        return part.source is source, part.start, part.end
    if isinstance(part, tree.Node | tree.File):
        return type(part), shape(vars(part), source)
    if isinstance(part, dict):
        return {key: shape(inner, source) for key, inner in part.items() if key != "source"}
    return [shape(inner, source) for inner in part] if isinstance(part, list | tuple) else part


def parsed(path, text):
    source = Source(path, text)
    return shape(parse_rules(source), source)


def test_after_random_edits():
    chance = random.Random(1)
    original = text = (EXAMPLES / "rough_night.rules").read_text("utf-8")
    for turn in range(150):
        text = text if turn % 3 else original
        line_ends = [at for at, character in enumerate(text) if character == "\n"]
        at = chance.choice([chance.randrange(len(text)), chance.choice(line_ends)])
        text = text[:at] + chance.choice(SLIPS) + text[at + chance.choice([0, 0, 1, 9]) :]
        assert parsed("edited.rules", text) == parsed(f"fresh {turn}.rules", text)


def test_only_what_changed_is_parsed(monkeypatch):
    text = "".join(f"const c{n} = {n} + 0\n" for n in range(10))
    parsed("constants.rules", text)
    reads, read = [], Reader.read
    monkeypatch.setattr(Reader, "read", lambda *given: reads.append(1) or read(*given))
    parsed("constants.rules", text.replace("5 + 0", "5 + 100"))
    assert len(reads) == 1
