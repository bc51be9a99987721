"""The usual slips, and what to say of each.

A pattern is tried on the statement that did not parse, without its prefixes, and with `‸` where the
parser stopped. In a pattern a space is any gap, `_` perhaps a gap, and `WORD` a bare word.
The group `it`, if there is one, is what the message points at. The first match wins.
"""

from __future__ import annotations

from typing import NamedTuple

from rulewright.syntax.errors.recovery import DECLARATION_WORDS

_KIND_WORD = rf"(?!(?:{'|'.join(sorted(DECLARATION_WORDS))})\b)WORD"  # as an entry begins
_TAKES_FACES = r"\b(?:count|reroll|explode|again)\(.*"
_OPERAND = r"[\w.]*(?:\([^()]*\)|\[[^][]*\]|\w)"


class Slip(NamedTuple):
    pattern: str
    message: str
    hint: str | None = None
    fix: str | None = None


def _in_quotes(pattern: str, what: str = "A name of several words") -> Slip:
    return Slip(pattern, f"{what} needs quotes.", 'Write `"$it"`.', '"$it"')


def _instead(pattern: str, message: str, fix: str) -> Slip:
    return Slip(pattern, message, f"Write `{fix}`.", fix)


_COMMENT = [
    Slip(r"(?P<it>/‸[/*]|‸/[/*]|^-‸?-|^‸--)", "A comment starts with `#`.", fix="#"),
]

_MODIFIERS = [
    Slip(
        r"\b(?:with|has|without) ‸\[",
        "Modifiers need no brackets.",
        "List them with commas: `with A, B 2`.",
    ),
    _instead(r"^with .*(?P<it>‸(?:and\b|&))", "Modifiers are listed with commas.", ","),
    Slip(
        r"^with .*[\d)] (?P<it>‸WORD(?: WORD)*)(?!\))",
        "A comma is missing before `$it`.",
        "Put a comma between modifiers.",
        ", $it",
    ),
    Slip(
        r"^with (?:.*, )?(?=[^,]*‸)(?P<it>(?P<name>WORD(?: WORD)*)[^,}\n]*[^,}\s])",
        "I can't read `$it` as a modifier.",
        "Write its name, and its level if it has one: `$name` or `$name 2`. Leave out any price.",
    ),
]

_EXPRESSIONS = [
    _instead(r"(?P<it>(?P<n>\d+)‸[DWw](?P<sides>\d+))", "Dice have a small `d`.", "${n}d$sides"),
    _instead(
        r"(?P<it>\b(?P<n>\d+) ‸[dD]_(?P<sides>\d+))", "Dice have no gap in them.", "${n}d$sides"
    ),
    _instead(r"(?P<it>(?P<n>\d+)‸(?i:df(?:udge|ate)?))\b", "Fate dice are written `dF`.", "${n}dF"),
    _instead(
        r"(?P<it>\b(?P<n>\d*)‸?d‸?[{\[(]‸?(?P<faces>-?\d+(?:‸?,_-?\d+)+)[}\])])",
        "A die with faces of its own is written `die[…]`.",
        "${n}die[$faces]",
    ),
    _instead(
        r"(?P<it>‸\{(?P<a>\d*d\d+),_(?P<b>\d*d\d+)\}kh?1?)(?!\w)",
        "The better of two rolls is their `max`.",
        "max(roll $a, roll $b)",
    ),
    _instead(
        r"(?P<it>\[?\b(?P<end>highest|lowest) ‸(?P<n>\d+) of (?P<dice>\d+d\d+)\]?)",
        "Dice are kept by a function.",
        "keep_$end(roll $dice, $n)",
    ),
    Slip(
        r"\b1?d20(?:_[-+]_\d+)? (?P<it>‸(?:adv|dis)\w*)",
        "There is no `$it`.",
        "Roll two, and take one: `highest(roll 2d20)`, or `lowest(roll 2d20)`.",
    ),
    _instead(r"^(?P<it>‸[/!]r(?:oll)?) ", "A roll needs no sign before it.", "roll"),
    _instead(
        r"(?P<it>\b(?P<n>\d+)‸k(?P<kept>\d+))\b",
        "Say which dice are rolled, and that the best are kept.",
        "keep_highest(roll ${n}d10, $kept)",
    ),
    _instead(rf"{_TAKES_FACES}(?P<it>‸>=_(?P<n>\w+))", "Faces are given as a range.", "$n.."),
    _instead(rf"{_TAKES_FACES}(?P<it>‸<=_(?P<n>\w+))", "Faces are given as a range.", "..$n"),
    _instead(rf"{_TAKES_FACES}\b(?P<it>(?P<n>\w+)\+)‸\)", "Faces are given as a range.", "$n.."),
    _instead(
        r"(?P<it>\b(?P<n>\d+)‸d (?P<size>[a-z][\w.]*+))_(?:[-+)}\n]|$)",
        "A size that is worked out goes in brackets.",
        "${n}d($size)",
    ),
    Slip(
        r"(?P<it>(?P<n>\d+)‸[dD])\b",
        "These dice have no sides.",
        "Say which they are, like `${n}d6`.",
    ),
    _instead(
        r"(?P<it>(?P<owner>[a-z]\w*)['’]s ‸(?P<field>WORD))",
        "A field follows a dot.",
        "$owner.$field",
    ),
    _instead(
        rf"(?P<it>(?P<a>(?:roll )?{_OPERAND})_‸(?:%|mod\b)_(?!(?:of|then|else|and|or)\b)"
        rf"(?P<b>{_OPERAND}))",
        "A remainder has no sign of its own.",
        "remainder($a, $b)",
    ),
    _instead(
        rf"(?P<it>(?P<a>{_OPERAND})_‸%=_(?P<b>{_OPERAND}))",
        "A remainder has no sign of its own.",
        "$a = remainder($a, $b)",
    ),
    _instead(r"(?:^|\broll )(?P<it>‸%)", "A percentile die is `d%`.", "d%"),
    Slip(r"(?P<it>\*‸\*|‸\^)", "There are no powers.", "Multiply, as in `x * x`, or use a loop."),
    _instead(
        r"(?P<it>(?P<n>[a-z_]\w*) ‸(?P<die>d(?:\d+|F)))\b",
        "A number of dice goes in brackets.",
        "($n)$die",
    ),
    Slip(r"‸%", "There are no percentages.", "For 50%, multiply by `0.5`."),
    _instead(r"(?P<it>(?P<sign>[-+])‸(?P=sign))", "There is no `$it`.", "$sign= 1"),
    Slip(r"(?P<it>/‸=)", "There is no `/=`.", "Divide and round, like `x = floor(x / 2)`."),
    _instead(r"(?P<it>=‸\+) ", "To add, the `+` comes first.", "+="),
    Slip(r"(?P<it>‸\+)_\d", "A positive number has no sign.", "Leave out the `+`.", ""),
    _instead(r"^(?:if|while|require|expect)\b.*(?P<it>‸=>)", "This is the wrong way round.", ">="),
    _instead(r"(?P<it>‸=<)", "This is the wrong way round.", "<="),
    _instead(r"(?P<it><‸>)", "There is no `<>`.", "!="),
    _instead(r"(?P<it>‸is not)\b", "There is no `is not`.", "!="),
    _instead(r"(?P<it>‸is)\b", "Two values are compared with `==`.", "=="),
    _instead(r"[\w)] (?P<it>‸x) [\w(]", "To multiply, use a star.", "*"),
    Slip(
        r"[<>]=?[^<>]*‸[<>]",
        "Only two values can be compared at once.",
        "Write `a < b and b < c`, or `b in 1..3`.",
    ),
    Slip(
        r"(?:^|\b(?:require|if|not|and|or) )‸has (?P<name>WORD)",
        "Say what has it.",
        "For this modifier's owner, write `self has $name`.",
        "self has",
    ),
    _instead(
        r"\bin (?P<it>\(?(?P<items>WORD‸(?:, WORD)+)\)?)",
        "A list goes in square brackets.",
        "[$items]",
    ),
    Slip(
        r"\w\((?:[^()]*, )?(?P<name>WORD)_‸=",
        "An argument is named with a colon.",
        "Write `$name: …`. To compare two values, write `==`.",
        ":",
    ),
    Slip(r'^require .*‸"', "A condition's message follows `else`.", 'Write `… else "why"`.'),
    _instead(r"^(?:if|while|require|expect)\b(?!.* then ).*‸=", "`=` does not compare.", "=="),
    Slip(
        r"[-+*/<>=]_(?P<it>‸(?:choose|if))\b",
        "Inside a larger expression, `$it` needs brackets.",
        "Write `($it …)`.",
    ),
    _instead(r"^(?P<it>requires) ‸", "There is no `requires`.", "require"),
    _in_quotes(r"(?P<it>(?:[A-Z][\w'’]* )+‸[A-Z][\w'’]*(?: [A-Z][\w'’]*)*)"),
]

_TOP = [
    Slip(r"^‸\}", "This `}` closes nothing.", "Remove it, or look above for a missing `{`."),
    Slip(
        r"^(?:‸with\b|WORD_‸:)",
        "This line is outside any block.",
        "Look above for a `}` that comes too soon.",
    ),
    Slip(
        r'^WORD (?:WORD )?(?P<it>WORD|"[^"]*")[^\S\n]*\n_‸(?:with\b|WORD_[:=])',
        "A `{` is missing after this name.",
        "Its lines go between `{` and `}`.",
        "$it {",
    ),
    Slip(
        r'^ruleset (?P<it>‸"[^"]*")',
        "A ruleset needs a short id before its title.",
        "Write `ruleset my_rules $it`.",
        "my_rules $it",
    ),
    _instead(r"^ruleset .*(?P<it>‸extend)\b", "In a header the word is `extends`.", "extends"),
    Slip(
        r"^ruleset .*\bextends (?:.*, )?(?P<it>WORD[\s-]*‸[^,{\n]*[^,{\s])",
        "A base is named by its id, which is one word.",
        "The id is the word after `ruleset` in its file. A file's path goes in quotes.",
    ),
    Slip(
        r"^ruleset (?P<it>WORD_‸-?WORD(?:[\s-](?!extends)WORD)*)",
        "A ruleset's id is one word.",
        'Use underscores, and put the title after it: `ruleset my_rules "My Rules"`.',
    ),
    Slip(
        r"^(?P<it>WORD)_‸=",
        "A named value is declared with `const`.",
        "Write `const $it = …`, or `override const $it = …` to replace a base's.",
        "const $it",
    ),
    _instead(r'^const WORD_(?P<it>:)_(?:‸?"|‸?-?\d(?!.*=))', "A constant takes `=`.", "="),
    _in_quotes(r'^(?:section|example|odds) (?P<it>‸[^"{\n]*[^"{\s])', "A title"),
    _in_quotes(r'^include (?P<it>‸[^"\n]*?) as\b', "A file's name"),
    Slip(
        r'^include (?P<file>"[^"]*")_‸$',
        "Say which kind of entry this file holds.",
        "Write `include $file as KIND`, with the kind's name.",
    ),
    Slip(
        r'^(?P<word>rule|event|table|const|kind|enum|scale) ‸"',
        "The name after `$word` is one word, without quotes.",
        "Join words with underscores. For an entry of a kind so called, begin with a capital.",
    ),
    Slip(
        r"^(?:rule|event|table|const|kind|enum|scale) (?P<it>WORD_‸-?WORD(?:[\s-]WORD)*)",
        "This name has to be one word.",
        "Join the words with underscores.",
    ),
    _instead(r"^(?:modifier|trait) .*(?P<it>‸(?:for|of|to)) WORD_\{", "A kind follows `on`.", "on"),
    Slip(
        r"^(?:modifier|trait) .* on WORD‸,", "A modifier goes on one kind.", "Write one for each."
    ),
    _instead(
        r"^table WORD_\(_(?P<it>‸\d*d(?:\d+|%|F))", "A table's dice follow `roll`.", "roll $it"
    ),
    _instead(r"^(?:rule|table) .*\)_‸:", "A result's type follows an arrow.", "->"),
    Slip(
        r"^(?P<it>[A-Z][\w'’ ]*)‸:",
        "This is not a declaration.",
        'An entry begins with its kind: `some_kind "$it" { with … }`.',
    ),
    Slip(
        r"^(?P<word>modifier|trait) (?P<name>.*) on (?P<kind>WORD)_‸\(",
        "The parameters come before `on`.",
        "Write `$word $name(…) on $kind`.",
    ),
    Slip(
        r"^(?:modifier|trait|rule|event|table) [^{]*[(,]_(?:var )?(?P<it>WORD)_‸[),=]",
        "`$it` needs a type.",
        "Write `$it: int` for a whole number, or a range like `$it: 1..3`.",
        "$it: int",
    ),
    _in_quotes(r"^(?:modifier|trait) (?P<it>WORD_‸[\w'’ -]*?\w)(?: on\b|_[({])"),
    Slip(
        r"^(?P<it>WORD)_‸\{",
        "A declaration needs both a sort and a name.",
        'Write `$it "Its Name" { … }` for an entry, or `extend kind $it { … }` to add to a kind.',
    ),
    Slip(
        rf'^{_KIND_WORD} (?:WORD|"[^"]*")_‸[:(=\[]',
        "I expected `{` here.",
        "An entry's lines go between `{` and `}`, straight after its name.",
    ),
    _in_quotes(rf"^{_KIND_WORD} (?=[^{{]*‸)(?P<it>[\w'’‸][\w'’‸ -]*\w)_\{{"),
    Slip(
        r"^(?=[^{=]*$)(?P<it>[A-Z]\S* \S+ \S.*)",
        "This is not a declaration.",
        "Put `#` before a comment, or `##` before prose for the sheet.",
    ),
]

_HEADER = [
    _instead(r"^WORD_‸=", "A setting takes a colon.", ":"),
    _in_quotes(r'^WORD_:_(?P<it>[^"}\n]*[^"}\s])', "A setting's value"),
]

_ENTRY = [
    _instead(r"^(?P<it>(?i:with|modifiers)_:)", "Modifiers follow `with`, with no colon.", "with"),
    _instead(r"(?:^|,_)(?P<it>With|WITH) ", "Words of the language are in small letters.", "with"),
    Slip(r"^(?P<name>WORD)_‸=", "A field takes a colon, not `=`.", "Write `$name: …`.", ":"),
    Slip(
        r"^(?P<name>WORD)_‸[-+*]=",
        "An entry gives a field's value; only a modifier changes one.",
        "Write `$name: …`.",
    ),
    Slip(r"^(?P<it>with)_‸(?:\}|$)", "No modifier follows `with`.", "Begin the list on this line."),
    Slip(
        r"^(?P<it>on|require|if) ‸",
        "An entry has only values and modifiers, so `$it` can't stand here.",
        "Put it in a `modifier` of its own, and add that with `with`.",
    ),
    Slip(
        r'^erratum (?P<it>WORD)_‸(?!")',
        "An erratum needs its reason, in quotes.",
        'Write `erratum $it "why"`.',
    ),
    Slip(r"^‸[-*]", "An entry has no bullets.", "List modifiers on one line: `with A, B 2`."),
    *_MODIFIERS,
    _in_quotes(r"^(?P<it>WORD_‸-?WORD(?:[ -]WORD)*)_:"),
    Slip(
        r"^(?P<it>(?P<name>[A-Z]\w*) ‸(?P<number>\d+)[\w'’ ,-]*?)_(?:\}|\n|$)",
        "I can't tell whether this is a field or a modifier.",
        "A field has a colon: `$name: $number`. Modifiers follow `with`: `with $it`.",
    ),
    Slip(
        r"^(?P<it>[A-Z][\w'’‸ ,-]*?)[\s‸]*(?:\}|\n|$)",
        "I can't tell whether this is a field or a modifier.",
        "Modifiers follow `with`, with commas between them: `with $it`. A field has a colon.",
    ),
    Slip(
        r"^(?!erratum)(?P<it>WORD)_‸", "A colon is missing after `$it`.", "Write `$it: …`.", "$it:"
    ),
    Slip(r"^(?P<it>WORD)_:_‸(?:[,}\n]|$)", "`$it` has no value.", "Give one on the same line."),
    Slip(
        r"^WORD_:[^(]* (?P<it>‸WORD|WORD‸)_:",
        "A comma is missing before `$it`.",
        "Put a comma between fields, or give each a line of its own.",
        ", $it",
    ),
    _in_quotes(r'^about_:_(?P<it>[^"}\n]*[^"}\s])', "A text"),
    *_EXPRESSIONS,
    Slip(
        r"^(?P<name>WORD)_:.*‸,",
        "`$name` has one value, which ends here.",
        "A list goes in square brackets, a text in quotes, and modifiers after `with`.",
    ),
    _in_quotes(
        r"^WORD_:_(?P<it>WORD[\w'’‸ .!?-]*[\w.!?])_(?:[,}\n]|$)", "A name or text like this"
    ),
]

_KIND = [
    Slip(
        r'^(?P<it>WORD)_(?:‸=|:_(?:-?\d+_‸|‸["\d]|‸true|‸false))',
        "The field `$it` needs a type, and then any default.",
        "Write it like `$it: int = 0`.",
    ),
    Slip(
        r"^(?!require|derived)(?P<it>WORD ‸WORD(?: WORD)*)_:",
        "A field's name is one word.",
        "Join the words with underscores.",
    ),
    *_EXPRESSIONS,
]

_VALUES = [
    _in_quotes(r"(?:^|,)_(?P<it>WORD_‸-?WORD(?:[ -]WORD)*)"),
    Slip(r"(?P<it>‸\d*d\d+)\b", "A name that reads as dice needs quotes.", 'Write `"$it"`.'),
]

_TABLE = [
    _instead(r"(?P<it>(?P<n>\d+)\+)_‸=>", "A range with no end has two dots.", "$n.."),
    _instead(r"(?P<it>(?P<n>\d+)[-–−])_‸=>", "A range with no end has two dots.", "..$n"),
    _instead(r"(?P<it>(?P<a>\d+) ‸to (?P<b>\d+))", "A range has two dots.", "$a..$b"),
    _instead(r"(?P<it>‸(?:<=|≤)_(?P<n>\d+))_=>", "A range with no end has two dots.", "..$n"),
    _instead(r"(?P<it>‸(?:>=|≥)_(?P<n>\d+))_=>", "A range with no end has two dots.", "$n.."),
    Slip(
        r'^[-–.\d]*\d(?P<it>[^\S\n]+‸(?P<words>[^\W\d][^"={}\n]*?))[^\S\n]*$',
        "A row has its keys, then `=>`, then its result.",
        'Write it like `1..5 => "$words"`.',
        ' => "$words"',
    ),
    _instead(r"^[^=]*(?P<it>‸(?::|->|=(?!>)))", "A row's keys are followed by `=>`.", "=>"),
    *_EXPRESSIONS,
]

_CODE = [
    *_MODIFIERS,
    Slip(
        r"^(?P<name>WORD)_‸:",
        "A colon gives a value only in an entry.",
        "Add to it with `$name += …`, or set it with `$name = …`.",
    ),
    Slip(
        r"^(?:countdown WORD_‸|(?:lasts|duration)\b)",
        "Say which number counts down, and at which event.",
        "Give the trait a number, like `(rounds: 1.. = 3)` after its name. Then write "
        "`countdown rounds on EVENT`; `rulewright show GAME events` lists the events.",
    ),
    Slip(
        r"^(?:only|needs) ‸WORD",
        "A condition begins with `require`.",
        "Write `require FIELD == VALUE`, or `require self has MODIFIER`.",
    ),
    Slip(r"^on (?P<name>WORD)_‸\(", "A handler has no parameters.", "Write `on $name { … }`."),
    _instead(r"^(?P<it>when|upon|after|On) ‸WORD_\{", "A handler begins with `on`.", "on"),
    _instead(r"(?P<it>‸(?:elif|elsif|elseif))\b", "There is no `$it`.", "else if"),
    Slip(
        r"^(?P<word>if|for|while) (?:.*‸:|.* then .*‸[-+*]?=|.* then ‸)",
        "What happens goes in braces.",
        "Write `$word … { … }`.",
    ),
    Slip(r"^dice .*\d ‸\d", "A comma is missing here.", "List the faces like `dice 4, 5, 3`."),
    *_EXPRESSIONS,
]

# By the block that the statement is in.
SLIPS: dict[str, list[Slip]] = {
    "": [*_COMMENT, *_TOP, *_EXPRESSIONS],
    "expression": _EXPRESSIONS,
    "ruleset": [*_COMMENT, *_HEADER],
    "entry": [*_COMMENT, *_ENTRY],
    "kind": [*_COMMENT, *_KIND],
    "layout": _COMMENT,
    "include": _COMMENT,
    "table": [*_COMMENT, *_TABLE],
    **dict.fromkeys(("enum", "scale"), [*_COMMENT, *_VALUES]),
    **dict.fromkeys(("modifier", "trait", "rule", "example", "measure", "odds"), _COMMENT + _CODE),
}
