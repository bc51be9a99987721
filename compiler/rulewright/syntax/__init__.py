"""From the bytes of a file to its syntax tree."""

from rulewright.syntax.decoding import MOST_BYTES, decode
from rulewright.syntax.formats import RULESET_SUFFIXES, parse_file, parse_included
from rulewright.syntax.parser import load_parser, parse_expression, parse_rules

__all__ = [
    "MOST_BYTES",
    "RULESET_SUFFIXES",
    "decode",
    "load_parser",
    "parse_expression",
    "parse_file",
    "parse_included",
    "parse_rules",
]
