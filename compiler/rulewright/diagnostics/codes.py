"""The stable code of each diagnostic. `docs/diagnostics.md` explains them."""

from enum import StrEnum


class Code(StrEnum):
    # Files
    UNREADABLE = "unreadable"
    UNWRITABLE = "unwritable"
    NOT_TEXT = "not-text"
    LIMIT = "limit"

    # Syntax
    SYNTAX = "syntax"
    UNCLOSED = "unclosed"
    DATA = "data"

    # Linking
    HEADER = "header"
    UNKNOWN_BASE = "unknown-base"
    BASE_CYCLE = "base-cycle"
    DUPLICATE = "duplicate"
    CLASH = "clash"
    PREFIX = "prefix"
    NOTHING_TO_CHANGE = "nothing-to-change"
    SIGNATURE = "signature"

    # Checking
    UNKNOWN_NAME = "unknown-name"
    UNKNOWN_FIELD = "unknown-field"
    UNKNOWN_LABEL = "unknown-label"
    UNKNOWN_MODIFIER = "unknown-modifier"
    AMBIGUOUS = "ambiguous"
    TYPE = "type"
    ARGUMENTS = "arguments"
    OUT_OF_RANGE = "out-of-range"
    MISSING_FIELD = "missing-field"
    ASSIGNMENT = "assignment"
    MISPLACED = "misplaced"
    MISSING_RETURN = "missing-return"
    TABLE_GAP = "table-gap"
    TABLE_OVERLAP = "table-overlap"
    CYCLE = "cycle"

    # Running
    CONDITION = "condition"
    STATED = "stated"
    ERRATUM = "erratum"
    EXAMPLE = "example"
    RULE_FAILED = "rule-failed"

    # Warnings
    UNREACHABLE = "unreachable"
    UNUSED_VALUE = "unused-value"
    LOST_EFFECT = "lost-effect"
    NEVER_TRIGGERED = "never-triggered"
    BROKEN_BASE_ENTRY = "broken-base-entry"
    NOT_INCLUDED = "not-included"
    ENCODING = "encoding"
    DATA_LEFT_OUT = "data-left-out"
    OUTSIDE = "outside"
    WINDOWS_NAME = "windows-name"
    NO_PICTURE = "no-picture"
    LOOKALIKE = "lookalike"
    DICE_TRAP = "dice-trap"
    FROM_THE_END = "from-the-end"
    HIDES_ADDED = "hides-added"
    SPLIT_BRACES = "split-braces"


WARNINGS = frozenset(
    {
        Code.UNREACHABLE,
        Code.UNUSED_VALUE,
        Code.LOST_EFFECT,
        Code.NEVER_TRIGGERED,
        Code.BROKEN_BASE_ENTRY,
        Code.NOT_INCLUDED,
        Code.ENCODING,
        Code.DATA_LEFT_OUT,
        Code.OUTSIDE,
        Code.WINDOWS_NAME,
        Code.NO_PICTURE,
        Code.LOOKALIKE,
        Code.DICE_TRAP,
        Code.FROM_THE_END,
        Code.HIDES_ADDED,
        Code.SPLIT_BRACES,
    }
)
