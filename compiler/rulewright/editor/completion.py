"""What could be written at the cursor."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rulewright import model
from rulewright.check.scoping.labels import label_type, members
from rulewright.check.scoping.scope import Scope, Target, World
from rulewright.diagnostics import Source, Span
from rulewright.editor.probing import PROBE, probe
from rulewright.files import bundled_ids
from rulewright.load import Program
from rulewright.pipeline import Analysis
from rulewright.syntax import tree
from rulewright.syntax.errors.recovery import DECLARATION_WORDS
from rulewright.syntax.spacing import nodes
from rulewright.syntax.tokens import RESERVED, Token, is_bare_use, tokenize

_IN_RULES = "let var if for while break return trigger require"
# The words that can begin a line, by the innermost of these that the line stands in.
_LINE_WORDS: dict[type, str] = {
    tree.Handler: _IN_RULES,
    tree.Rule: _IN_RULES,
    tree.Example: "expect dice choose let var if for while",
    tree.Modifier: "on require with if written",
    tree.Kind: "derived require ruling private override added",
    tree.Entry: "with erratum",
}
_HYPHENATED = re.compile(r": *((?:[^\W\d]+-)+)\Z")  # the start of a value like `Two-handed`
_VALUE_WORDS = ("if", "not", "true", "false", "none")


class Suggestion(NamedTuple):
    label: str
    text: str  # as it has to be written here
    target: Target | None = None  # a keyword or a built-in has none


class Completion(NamedTuple):
    replaced: Span
    suggestions: list[Suggestion]  # the likeliest first
    program: Program | None = None  # that the targets belong to


def complete(source: Source, offset: int, analyse_with: Callable[[str], Analysis]) -> Completion:
    """`analyse_with` gives the file's ruleset as it would be with another text in the file."""
    word = _word_at(source, offset)
    before = tokenize(source, 0, word.start)[:-1]
    last = before[-1].value if before else "\n"
    nothing = Completion(word, [])
    if before and before[-1].type == "COMMENT":
        return nothing
    # A modifier's block takes no bare expression, but it does take a change to a field.
    probed = probe(source, word.start, word.end, " += 0" if last in ("\n", "{", ";") else "")
    if probed and _needs_a_name(probed.declaration):
        probed = probe(source, word.start, word.end, ": 0")
    if probed is None:
        return nothing
    bases = probed.declaration.bases if isinstance(probed.declaration, tree.Header) else []
    if any(PROBE in base.text for base in bases):
        return Completion(word, _words(bundled_ids()))

    around = [node for node in nodes(probed.declaration) if PROBE in node.span.text]
    in_prose = before and before[-1].type == "PROSE"
    if in_prose and not any(isinstance(n, tree.Name) and PROBE in n.text for n in around):
        return nothing

    analysis = analyse_with(probed.text)
    keywords = _line_words(around, last)
    if not analysis.checked:
        return Completion(word, keywords)
    world = analysis.checked.world
    span = next((span for span in world.alternatives if PROBE in span.text), None)
    if span is None:
        return Completion(word, keywords + _to_override(world, around, before), analysis.program)

    if span in world.surroundings:
        found = _in_code(*world.surroundings[span], around)
    else:
        found = _among(world, world.alternatives[span], around, last)
    # Several bare words, or a text in quotes, are replaced as one.
    after = span.end - word.start - len(PROBE)
    closed = source.text.startswith(span.text[len(span.text) - after :], word.end)
    replaced = Span(source, span.start, word.end + after if closed else word.end)
    unique: dict[str, Suggestion] = {}
    for each in (*found, *keywords):
        unique.setdefault(each.text, each)
    return Completion(replaced, list(unique.values()), analysis.program)


def _word_at(source: Source, offset: int) -> Span:
    """The word that the cursor is in or just after, which may be within a text or prose."""
    start = end = offset
    text = source.text
    while start and f"a{text[start - 1]}".isidentifier():
        start -= 1
    while start < offset and end < len(text) and f"a{text[end]}".isidentifier():
        end += 1
    label = _HYPHENATED.search(text, text.rfind("\n", 0, start) + 1, start)
    return Span(source, label.start(1) if label and label[1][0].isupper() else start, end)


def _needs_a_name(declaration: tree.Declaration) -> bool:
    """Whether the probe is an argument that follows a named one."""
    return any(
        earlier.name and argument.span.text == PROBE
        for node in nodes(declaration)
        for earlier, argument in pairwise(getattr(node, "arguments", ()))
    )


def _words(words: Iterable[str]) -> list[Suggestion]:
    return [Suggestion(word, word) for word in words]


def _line_words(around: list[tree.Node], last: str) -> list[Suggestion]:
    if around and isinstance(entry := around[0], tree.Entry) and PROBE in entry.kind.text:
        return _words(sorted(DECLARATION_WORDS))
    begins = any(
        isinstance(node, tree.Statement | tree.Field) or node in getattr(around[0], "fields", ())
        for node in around
        if node.span.text.startswith(PROBE)
    )
    if not begins or last == ".":
        return []
    sorts = {type(node) for node in around}
    return _words(next((_LINE_WORDS[sort] for sort in _LINE_WORDS if sort in sorts), "").split())


def _in_code(scope: Scope, wanted: model.Type | None, around: list[tree.Node]) -> list[Suggestion]:
    """Where an expression goes. What has the wanted type comes first."""
    type_ = label_type(wanted)
    whole_field = any(field.value.span.text == PROBE for field in getattr(around[0], "fields", ()))
    labels = _spelled(members(type_), bare=whole_field) if type_ else []
    if labels and whole_field:
        return labels
    named: list[Target] = [*scope.variables.values()]
    if scope.kind:
        named += [*scope.kind.fields.values(), scope.kind.self]
    named += [each for each in scope.world.named.values() if scope.sees(each)]
    values = [Suggestion(each.name, each.name, each) for each in named]
    fitting = [each for each in values if type_ and getattr(each.target, "type", None) is type_]
    words = [*model.FUNCTIONS, *_VALUE_WORDS, *(("roll", "choose") if scope.may_roll else ())]
    return [*labels, *fitting, *_argument_names(scope, around), *values, *_words(words)]


def _argument_names(scope: Scope, around: list[tree.Node]) -> Iterator[Suggestion]:
    """Where a whole argument goes, so does the name of one."""
    for call in around:
        if isinstance(call, tree.Call) and any(a.span.text == PROBE for a in call.arguments):
            callee = scope.named(call.name.text) or scope.world.events.get(call.name.text)
            given = {argument.name.text for argument in call.arguments if argument.name}
            slots = callee.stored if isinstance(callee, model.Kind) else _parameters(callee)
            for slot in slots:
                if slot.name not in given:
                    yield Suggestion(f"{slot.name}:", f"{slot.name}: ", slot)
            if isinstance(callee, model.Kind):
                yield Suggestion("with", "with")
            elif not callee:
                yield from _built_in_names(call)


def _built_in_names(call: tree.Call) -> list[Suggestion]:
    """Of the parameters that are left, but for the first, which nobody names."""
    function = model.FUNCTIONS.get(call.name.text)
    given = {argument.name.text for argument in call.arguments if argument.name}
    unnamed = sum(not each.name and each.span.text != PROBE for each in call.arguments)
    names = [*function.parameters][unnamed:] if function and unnamed else []
    return [Suggestion(f"{name}:", f"{name}: ") for name in names if name not in given]


def _parameters(callee: model.Declaration | None) -> list[model.Variable]:
    return callee.parameters if isinstance(callee, model.Callable) else []


def _among(world: World, names: list[str], around: list[tree.Node], last: str) -> list[Suggestion]:
    """Where only certain names go: fields, modifiers, labels, events or types."""
    if isinstance(entry := around[0], tree.Entry) and PROBE in entry.kind.text:
        kinds = [each for each in world.named.values() if isinstance(each, model.Kind)]
        return [Suggestion(kind.name.lower(), kind.name.lower(), kind) for kind in kinds]
    known = set(names)
    family = max(_families(world), key=lambda f: (sum(x.name in known for x in f), -len(f)))
    targets = [each for each in family if each.name in known]
    for node in around:
        arguments = [*getattr(node, "fields", ()), *getattr(node, "arguments", ())]
        if any(argument.name and argument.name.text == PROBE for argument in arguments):
            if isinstance(node, tree.Call) and node.name.text not in {*world.named, *world.events}:
                return _built_in_names(node)
            given = {argument.name.text for argument in arguments if argument.name}
            open_ = [each for each in targets if each.name not in given]
            builds = any(isinstance(each, model.Field) for each in targets)
            found = [Suggestion(each.name, f"{each.name}: ", each) for each in open_]
            return [*found, Suggestion("with", "with")] if builds else found
        if isinstance(node, tree.Handler) and node.event.text == PROBE:
            kind = getattr(getattr(around[0], "kind", None), "text", None)
            targets.sort(key=lambda e: all(o.name != kind for o in getattr(e, "owners", ())))
    bare = any(isinstance(node, tree.Phrase) for node in around) and last != '"'
    found = _spelled(targets, bare or any(isinstance(each, model.Modifier) for each in targets))
    if last == ".":
        found = [x._replace(text=re.sub(r"[- ]", "_", x.text.strip('"'))) for x in found]
    found += _forms([each for each in targets if isinstance(each, model.Modifier)], around)
    return found + _words(name for name in names if name not in {each.name for each in targets})


def _forms(modifiers: list[model.Modifier], around: list[tree.Node]) -> Iterator[Suggestion]:
    """The other ways to write them, at the level that is being typed."""
    typed = "".join(node.name.text for node in around if isinstance(node, tree.Use))
    level = re.search("[0-9]+", typed)
    for modifier in modifiers:
        for form in modifier.forms:
            if (text := form.at_level(level[0] if level else "1")) and "," not in text:
                yield Suggestion(text, text if is_bare_use(text) else f'"{text}"', modifier)


def _families(world: World) -> Iterator[Collection[Target]]:
    """Each set of things whose names compete. The checker gives names, and these their meaning."""
    yield world.named.values()
    yield world.events.values()
    for each in world.items:
        if isinstance(each, model.Kind):
            yield from (each.fields.values(), each.modifiers, each.entries)
        elif isinstance(each, model.Enum):
            yield each.values
        elif isinstance(each, model.Callable):
            yield each.parameters


def _to_override(world: World, around: list[tree.Node], before: list[Token]) -> list[Suggestion]:
    """The bases' declarations of the sort that follows `override` or `extend`."""
    node = around[0] if around else None
    if not isinstance(node, tree.Declaration) or PROBE not in node.name.text:
        return []
    if not {"override", "extend"} & set(node.prefixes):
        return []
    own = world.linked.units[-1]
    alike = [
        each
        for each, item in world.items.items()
        if item.origin is not own
        and type(item.node) is type(node)
        and (not isinstance(each, model.Entry) or each.kind.name.lower() == before[-1].value)
    ]
    return _spelled(alike, bare=False)


def _spelled(targets: Iterable[Target], bare: bool) -> list[Suggestion]:
    """With `bare`, several words may stand without quotes."""
    listed = list(targets)
    counts = Counter(each.name for each in listed)
    found = []
    for each in listed:
        name = each.key if isinstance(each, model.Entry) and counts[each.name] > 1 else each.name
        words = re.split("[- ]", name) if bare else [name]
        plain = all(_is_word(word) for word in words)
        quoted = re.sub(r'["\\{]', r"\\\g<0>", name)
        found.append(Suggestion(name, name if plain else f'"{quoted}"', each))
    return found


def _is_word(text: str) -> bool:
    token = tokenize(Source("", text))[0]
    return token.type == "WORD" and token.value == text and text not in RESERVED
