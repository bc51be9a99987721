"""Sources that once crashed or stalled the compiler."""

import cProfile
import pstats

import pytest

from support import codes, diagnostics, module

_DEFAULTS = "enum E {{ A }}\nrule f(e: E) {{ let x = {}e }}"

# For each: its text at some size, the size, its faults, and how many times the calls may grow when
# it is four times as large. Each once took time that grew with the square of its size, or faster.
SLOW = {
    # A match that is tried anew at each quote reads the rest of the line, so there must be one.
    "quotes that never close": (lambda n: "const a = " + "“" * n, 500, ["unclosed"], 1.1),
    "escaped quotes": (lambda n: 'const a = "' + '\\"' * n, 500, ["unclosed"], 1.1),
    "a default in a default": (
        lambda n: _DEFAULTS.format("choose c from [A] default " * n),
        4,
        [],
        4.5,
    ),
    "many cycles": (
        lambda n: "".join(f"const a{i} = a{i}\n" for i in range(n)),
        150,
        ["cycle"],
        4.5,
    ),
    "many misspellings": (
        lambda n: "".join(f"override const a{i} = 1\n" for i in range(n)),
        150,
        ["nothing-to-change"],
        4.5,
    ),
}


def calls_to_check(text):
    """Of Python's functions and of built-in ones, which is the same on any machine."""
    with cProfile.Profile() as profile:
        found = codes(text)
    return sorted(set(found)), pstats.Stats(profile).total_calls


@pytest.mark.parametrize("name", SLOW)
def test_work_grows_no_faster_than_the_text(name):
    write, size, faults, growth = SLOW[name]
    codes(write(1))  # so that nothing is imported while calls are counted
    (_, few), (found, many) = calls_to_check(write(size)), calls_to_check(write(4 * size))
    assert found == faults
    assert many <= growth * few


def test_a_derived_optional_is_forgotten_when_its_owner_changes():
    text = """
        kind K { n: int? = 1, derived d = n }
        rule f(var k: K) -> int {
          if k.d == none { return 0 }
          k.n = none
          return k.d
        }
    """
    assert codes(text) == ["type"]


def test_an_optional_that_a_modifier_takes_away_is_a_rule_error():
    built = module("""
        kind K { n: int? = 1, hp: int = 1 }
        trait T on K { if hp < 0 { n = none } }
        rule f(var k: K) -> int {
          if k.n == none { return 0 }
          k.hp = -1
          return k.n
        }
    """)
    with pytest.raises(built.RuleError, match="none"):
        built.f(built.K(modifiers=[built.T()]))


def test_a_range_is_checked_in_a_call_inside_an_entry():
    text = "kind K { n: int = 0 }\nrule f(x: 1..3) -> int { return x }\nk A { n: f(7) }"
    assert [error.message for error in diagnostics(text)] == ["x must be from 1 to 3, not 7."]
