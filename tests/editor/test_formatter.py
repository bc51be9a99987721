"""The standard style, case by case and as properties of scrambled rulesets."""

import re
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.diagnostics import Source
from rulewright.disk import Disk, compile_on_disk
from rulewright.editor.formatter import format_source
from rulewright.syntax.tokens import tokenize
from support import EXAMPLES, ROOT, module


def formatted(text):
    return format_source(Source("sample.rules", text))


@pytest.mark.parametrize(
    ("written", "standard"),
    [
        ("const  a=1+2*- 3", "const a = 1 + 2 * -3"),
        ("const a=b-1-( c )-d [ 0 ] . e", "const a = b - 1 - (c) - d[0].e"),
        ("const a:[ 0 .. ] ?=none", "const a: [0..]? = none"),
        ("const a=b in .. 3 and c in - 1 .. - d", "const a = b in ..3 and c in -1..-d"),
        ("const a=b in 1 ..and not(c)", "const a = b in 1.. and not (c)"),
        ("const a=( 8-b ) dF+die [ - 1,+ 1 ]", "const a = (8 - b)dF + die[-1, +1]"),
        ("const a=2 × 3 − 1 ≥ 4", "const a = 2 * 3 - 1 >= 4"),
        ("section “The  Tide”", 'section "The  Tide"'),
        ("scale Rank from - 1{A,B}", "scale Rank from -1 { A, B }"),
        ("rule f (a:0..=1)->[int]{return[a]}", "rule f(a: 0.. = 1) -> [int] { return [a] }"),
        ("rule f(){let a=roll(d6);dice(a)}", "rule f() { let a = roll (d6); dice (a) }"),
        ('example "x"{choose n(1),- 2}', 'example "x" { choose n (1), -2 }'),
        ('example "x"{choose n-2}', 'example "x" { choose n -2 }'),
        ("const a=table (1)+default-1", "const a = table(1) + default - 1"),
        ("weapon Axe{ }", "weapon Axe {}"),
        ("weapon Axe{grip:Two-handed,hurt:d6-1}", "weapon Axe { grip: Two-handed, hurt: d6 - 1 }"),
        ("weapon Axe{with Well-made  Edge-1,B (2)}", "weapon Axe { with Well-made Edge -1, B(2) }"),
        ("##Prose,  as   written. ", "## Prose,  as   written."),
        ("##     indented Markdown", "##     indented Markdown"),
        ("\t#a comment  ", "#a comment"),
        ("const a = 1# why", "const a = 1 # why"),
        ("const a = 1     # lined up", "const a = 1     # lined up"),
    ],
)
def test_spacing(written, standard):
    assert formatted(written) == standard + "\n"


def test_indentation():
    standard = dedent("""\
        rule f(
          a: int,
        ) -> int {
          # above a statement
          require a > 0
            else "No."
          if a > 1
            and a < 5 {
            return g(a, [
              b for b in 1..a
              if b > 2
                and b < 4
            ])
          }
          else {
            ## A step.
            let c = if a == 1
              then 2
              else 3
            # before the end
          }
        }

        table t(a: int) -> int {
          ..-2 => 0
          -1, 0 => 1
          else => 2
        }

        kind K {
          private require a > 0
        }

        weapon Axe {
          price: 1,
          grip: Firm
          with A,
            B
        }
        """)
    assert formatted(re.sub(r"(?m)^ +", "", standard)) == standard
    assert formatted(re.sub(r"(?m)^", "\t ", standard)) == standard


def test_blank_lines():
    written = (
        '\n\nruleset a\nconst b = 1\nconst c = 2\n\n\n\n## Apart.\n\n\nconst d = 3\n## Of K.\n'
        'kind K {\n\n  e: int\n\n\n  f: int\n\n}\nsection "S"\nconst g = 4\n\n\n'
    )  # fmt: skip
    assert formatted(written) == (
        'ruleset a\n\nconst b = 1\nconst c = 2\n\n## Apart.\n\nconst d = 3\n\n## Of K.\n'
        'kind K {\n  e: int\n\n  f: int\n}\n\nsection "S"\n\nconst g = 4\n'
    )  # fmt: skip


def test_an_empty_file_stays_empty():
    assert formatted("") == formatted(" \n\n") == ""


def test_a_derived_message_does_not_depend_on_layout():
    rules = module("kind Purse { coins: int = 0; require coins  in [0,  # none\n 1+1] }")
    with pytest.raises(rules.RuleError, match=re.escape("requires that coins in [0, 1 + 1].")):
        rules.Purse(coins=1)


SAMPLES = [ROOT / "docs/language.md", EXAMPLES / "brawl.rules", EXAMPLES / "rough_night.rules"]
samples = st.sampled_from(SAMPLES)
any_file = samples | st.sampled_from(sorted(ROOT.glob("rulesets/*/*.rules")))
seeded = settings(max_examples=20, derandomize=True, deadline=None, database=None)
randoms = st.randoms(use_true_random=True)


def rules_in(path):
    text = path.read_text("utf-8")
    return "\n".join(re.findall(r"^```rules\n(.*?)^```$", text, re.M | re.S)) or text


def scrambled(text, random, remarks=True):
    """The same tokens at other distances. With `remarks`, comments and blank lines are added."""
    tokens = tokenize(Source("", text))
    pieces = []
    for left, right in zip(tokens, tokens[1:], strict=False):
        gap = text[left.span.end : right.span.start]
        pieces.append(left.span.text)
        if right.type == "COMMENT" and left.type != "NL":
            pieces.append(gap)
        elif not gap and "-" in (left.value, right.value):
            continue  # a hyphen may be part of a label
        elif gap and {left.value, right.value} & set(",()[]{}") and random.random() < 0.5:
            continue
        else:
            pieces.append(random.choice([" ", "  ", "\t", "     ", gap]))
        is_code = left.type not in ("NL", "PROSE", "COMMENT")
        breaks = right.type == "NL" or left.value in ("(", "[")
        if remarks and is_code and breaks and random.random() < 0.15:
            remark = f"# remark {len(pieces)}"
            pieces.append(random.choice([f"{remark}\n", f"\n{remark}\n", "\n\n"]))
    return "".join(pieces)


def remarks_in(text):
    """Found without the tokenizer: no sample has a `#` in a text."""
    return [remark.rstrip() for remark in re.findall(r"#.*", text)]


def built(text):
    path = str(EXAMPLES / "sample.rules")
    return compile_on_disk(path, Disk({path: text})).program.standalone_source()


@seeded
@given(any_file, randoms)
def test_it_is_idempotent(path, random):
    text = rules_in(path)
    once = formatted(scrambled(text, random))
    assert formatted(once) == once


@seeded
@given(any_file, randoms)
def test_it_keeps_every_comment(path, random):
    text = rules_in(path)
    messy = scrambled(text, random)
    assert remarks_in(formatted(messy)) == remarks_in(messy)


@seeded
@given(samples, randoms)
def test_it_never_changes_the_compiled_module(path, random):
    text = rules_in(path)
    messy = scrambled(text, random)
    assert formatted(messy) != messy
    assert built(formatted(messy)) == built(messy)


@seeded
@given(any_file, randoms)
def test_there_is_one_style(path, random):
    text = rules_in(path)
    assert formatted(scrambled(text, random, remarks=False)) == formatted(text)
