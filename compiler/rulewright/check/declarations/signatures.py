"""The first pass: a model declaration for each name, with the types that are written out."""

from __future__ import annotations

from typing import Any

from rulewright import model
from rulewright.check.scoping.scope import Scope, World
from rulewright.check.scoping.written_types import PRIMITIVES, resolve_kind, resolve_type
from rulewright.diagnostics import Code, Note, listing, nearest
from rulewright.link import Item, Unit
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.errors.recovery import DECLARATION_WORDS, TRAIT_WORDS, trait_advice

_BUILT_IN_FIELDS = {
    "name": model.TEXT,
    "about": model.TEXT,
    "modifiers": model.ListType(model.MODIFIER),
}
_LABELLED = model.Entry | model.EnumValue | model.Modifier | model.Measure | model.OddsTable
_SETTINGS = ("author", "version", "licence")


def declare_all(world: World) -> list[model.Declaration]:
    """Every declaration that could be placed, in order."""
    made: dict[Item, model.Declaration | None] = {}
    for item in world.linked.items:
        if isinstance(item.node, tree.Kind | tree.Enum | tree.Const):
            made[item] = _declare(world, item)
    for item in world.linked.items:
        if item not in made:
            made[item] = _declare(world, item)
    declarations = [found for item in world.linked.items if (found := made[item])]
    for declaration in declarations:
        before = world.faults
        if isinstance(declaration, model.Kind):
            _declare_fields(world, declaration)
        elif isinstance(declaration, model.Callable) and not isinstance(declaration, model.Play):
            _declare_parameters(world, declaration)
        declaration.broken |= world.faults > before
    return declarations


def header_of(world: World, unit: Unit) -> model.Header:
    node = unit.header
    bases = [base.id for base in unit.bases]
    title = node.title or unit.id
    header = model.Header(node.name.span, unit.id, title, bases, unit.location, unit.bundled)
    for setting in node.settings:
        assert setting.name and isinstance(setting.value, tree.Name)
        name = setting.name.text.lower().replace("license", "licence")
        if name not in _SETTINGS:
            message = f"A header has no setting `{setting.name.text}`."
            world.unknown(Code.UNKNOWN_FIELD, setting.name, message, _SETTINGS)
        elif getattr(header, name) is not None:
            world.error(Code.DUPLICATE, setting.name.span, f"`{name}` is given twice.")
        else:
            setattr(header, name, setting.value.text)
    for span in node.prefixes.values():
        world.error(Code.PREFIX, span, "A header takes no prefix.")
    return header


def _make(world: World, item: Item, sort: Any, *more: object) -> Any:
    node, first = item.node, item.first
    extensions = [extension for _, extension in item.extensions]
    declaration = sort(
        node.name.span,
        node.name.text,
        *more,
        origin=item.origin.id,
        changed_by=list(item.changed_by),
        extent=node.span,
        ruling="ruling" in node.prefixes or "ruling" in first.prefixes,
        private="private" in first.prefixes,
        added=item.added,
    )
    if not isinstance(node, tree.Entry):
        declaration.name = first.name.text
    if item.hidden_by:
        _step_aside(world, declaration, item.hidden_by)
    world.items[declaration] = item
    for written in (node, *extensions):
        if written.name.text:
            world.references.append((written.name.span, declaration))
    return declaration


def _step_aside(world: World, declaration: model.Declaration, homebrew: Unit) -> None:
    """An added thing leaves its name to the homebrew, so all that follows sees no two alike."""
    name, base = declaration.name, declaration.origin
    declaration.hidden = model.Hidden(name, homebrew.id)
    declaration.name = (
        f"{name} ({base})" if isinstance(declaration, _LABELLED) else f"{base}_{name}"
    )
    world.hidden.append(declaration)
    if isinstance(declaration, model.Kind):
        world.kinds[_label_key(name)].append(declaration)
    elif isinstance(declaration, model.Entry):
        world.file_label(declaration.kind, declaration, name, declaration.id or name)
        declaration.id = declaration.id and f"{base}_{declaration.id}"


def _declare(world: World, item: Item) -> model.Declaration | None:
    node, scope = item.node, Scope(world, item.unit, None)
    if isinstance(node, tree.Entry):
        return _declare_entry(scope, item, node)
    if isinstance(node, tree.Modifier):
        return _declare_modifier(scope, item, node)
    if isinstance(node, tree.Enum):
        declaration = _make(world, item, model.Enum, node.start is not None)
        _declare_values(world, declaration, item, node.start or 0)
    else:
        declaration = _make(world, item, getattr(model, type(node).__name__))
    if quiet := node.prefixes.get("quiet") or item.first.prefixes.get("quiet"):
        if isinstance(node, tree.Rule | tree.Event):
            declaration.quiet = True
        else:
            world.error(Code.PREFIX, quiet, "Only a rule or an event can be `quiet`.")
    if isinstance(declaration, model.Play):
        # No code can name it and no sheet lists it, and in Python it takes nobody's name.
        declaration.name = f"play_{declaration.name.lower()}"
        declaration.private = declaration.added = True
    elif isinstance(declaration, model.Event):
        world.events[declaration.name] = declaration
    elif isinstance(declaration, model.Kind | model.Enum | model.Const | model.Callable):
        world.named[declaration.name] = declaration
    if isinstance(declaration, model.Kind | model.Enum) and declaration.name in PRIMITIVES:
        world.error(Code.DUPLICATE, node.name.span, f"`{declaration.name}` is a built-in type.")
        declaration.broken = True
    if isinstance(declaration, model.Kind):
        world.kinds[_label_key(declaration.name)].append(declaration)
        declaration.self = model.Variable(declaration.span, "self", declaration)
    assert isinstance(declaration, model.Declaration)
    return declaration


def _has_label(world: World, name: tree.Name) -> bool:
    if _label_key(name.text):
        return True
    world.error(Code.SYNTAX, name.span, "A name can't be empty.")
    return False


def _declare_values(world: World, enum: model.Enum, item: Item, start: int) -> None:
    for member in item.members:
        if _has_label(world, member.node.name):
            enum.values.append(_make(world, member, model.EnumValue, start + len(enum.values)))
            world.file_label(enum, enum.values[-1], enum.values[-1].name, member.node.name.text)
    if not enum.values:
        world.error(Code.SYNTAX, enum.span, f"`{enum.name}` needs at least one value.")
        enum.broken = True


def _declare_entry(scope: Scope, item: Item, node: tree.Entry) -> model.Entry | None:
    world = scope.world
    kinds = world.kinds.get(_label_key(node.kind.text), [])
    alike = sorted(
        filter(scope.sees, kinds),
        key=lambda kind: (scope.came_later(kind), kind.name != node.kind.text),
    )
    if not alike:
        _unknown_kind(scope, node)
    if not alike or not _has_label(world, node.name):
        return None
    assert isinstance(item.first, tree.Entry)
    id_ = item.first.id or node.id
    entry: model.Entry = _make(world, item, model.Entry, alike[0], id_ and id_.text)
    world.references.append((node.kind.span, entry.kind))
    entry.kind.entries.append(entry)
    world.file_label(entry.kind, entry, entry.name, entry.key)
    return entry


def _unknown_kind(scope: Scope, node: tree.Entry) -> None:
    world, word = scope.world, node.kind
    kinds = (kind for alike in world.kinds.values() for kind in alike if scope.sees(kind))
    known = [] if world.report.crowded else [k.name.lower() for k in kinds if not k.private]
    advice = None
    if not world.kinds and not scope.unit.bases:
        advice = "Declare it with `kind`, or name a game that has it: `ruleset … extends game`."
    elif word.text.lower() in TRAIT_WORDS:
        advice = trait_advice(node.name.span.text)
    if nearest(word.text, DECLARATION_WORDS):
        known += sorted(DECLARATION_WORDS)
    message = f"There is no kind `{word.text}`."
    world.unknown(Code.UNKNOWN_NAME, word, message, known, advice=advice)
    # Without a likely slip to mend in each, one message will do for all such entries.
    lost = [node.name, node.id, None if nearest(word.text, known) else word]
    world.linked.unparsed.update(_label_key(name.text) for name in lost if name)


def _declare_modifier(scope: Scope, item: Item, node: tree.Modifier) -> model.Modifier | None:
    world = scope.world
    assert isinstance(item.first, tree.Modifier)
    if item.first.kind is None:
        public = [kind for alike in world.kinds.values() for kind in alike if not kind.private]
        alike = [k for k in public if any(m.keyword == node.keyword for m in k.modifiers)]
        kinds = (each.name for each in alike or public)
        hint = f"Put `on` and the kind before its `{{`: {listing(kinds) or 'there is none yet'}."
        message = f"Say which kind this {node.keyword} goes on."
        world.error(Code.SYNTAX, node.name.span, message, hint)
    kind = item.first.kind and resolve_kind(scope, node.kind or item.first.kind)
    if kind is None or not _has_label(world, node.name):
        world.linked.unparsed.add(_label_key(node.name.text))
        return None
    modifier: model.Modifier = _make(world, item, model.Modifier)
    modifier.kind, modifier.keyword = kind, item.first.keyword
    kind.modifiers.append(modifier)
    world.modifiers[kind][_label_key(modifier.name)] = modifier
    return modifier


def _declare_fields(world: World, kind: model.Kind) -> None:
    item = world.items[kind]
    for member in item.members:
        node, first = member.node, member.first
        if not isinstance(node, tree.Field) or not isinstance(first, tree.Field):
            continue
        if _label_key(node.name.text) in _BUILT_IN_FIELDS:
            message = f"Every kind already has `{node.name.text}`."
            world.error(Code.DUPLICATE, node.name.span, message, "Leave it out, or rename it.")
            continue
        field: model.Field = _make(world, member, model.Field, kind)
        scope, field.derived = Scope(world, member.unit, None), first.derived
        kind.fields[field.name] = field
        if node.type:
            field.type = resolve_type(scope, node.type)
        if first is not node and (
            first.derived != node.derived
            or (first.value and not node.value)
            or (first.type and node.type and resolve_type(scope, first.type) != field.type)
        ):
            signature_error(world, member, "keep the base's type, and have a value if it has one")
            member.node, member.unit = first, member.origin
            field.type = resolve_type(scope, first.type) if first.type else model.UNKNOWN
        is_new = member.origin is not item.origin
        if node.value is None and (is_new or (member.added and not item.added)):
            unaware = f"`{item.origin.id}` knows" if is_new else "homebrews know"
            message = f"A new field needs a default, since {unaware} nothing of it."
            hint = "Add one with `= …`."
            field.value = world.error(Code.MISSING_FIELD, node.name.span, message, hint)
    for name, type_ in _BUILT_IN_FIELDS.items():
        kind.fields[name] = model.Field(
            kind.span, name, kind, type_, built_in=True, origin=kind.origin
        )


def _declare_parameters(world: World, declaration: model.Callable) -> None:
    item = world.items[declaration]
    scope = Scope(world, item.unit, None)
    declaration.parameters, result = _signature(scope, item.node)
    if item.first is not item.node:
        parameters, first_result = _signature(scope, item.first)
        is_kept = _shape(item.first, parameters) == _shape(item.first, declaration.parameters)
        if not is_kept or result != first_result or _lacks_defaults(item.node, item.first):
            duty = "keep the base's parameters, their defaults and its result"
            signature_error(world, item, duty)
            # The base's own is checked in its place, so that its callers raise no more errors.
            item.node, item.unit = item.first, item.origin
            declaration.parameters, result = parameters, first_result
    node = item.node
    if isinstance(node, tree.Table) and not (node.result and (node.dice or declaration.parameters)):
        key = f"roll {node.dice.span.text}" if node.dice else "level: int"
        hint = f"Write it like `table {declaration.name}({key}) -> text {{ … }}`."
        message = "A table has a key or a roll, and a result."
        result = world.error(Code.ARGUMENTS, declaration.span, message, hint).type
    if isinstance(declaration, model.Rule | model.Table):
        declaration.result = result
    for _, extension in item.extensions:
        given = _shape(extension, _signature(scope, extension)[0])
        if getattr(extension, "dice", None):
            message = (
                "An extension keeps the table's dice; leave them out, or `override` the table."
            )
            world.error(Code.SIGNATURE, extension.name.span, message)
        elif given and given != _shape(extension, declaration.parameters):
            message = "An extension keeps the parameters as they are; you may leave them out."
            world.error(Code.SIGNATURE, extension.name.span, message)


def _shape(node: tree.Declaration, parameters: list[model.Variable]) -> list[object]:
    """What callers rely on. Whether a rule's parameter is a `var` is its own affair."""
    return [(p.name, p.type, p.mutable and isinstance(node, tree.Event)) for p in parameters]


def _lacks_defaults(node: Any, first: Any) -> bool:
    pairs = zip(first.parameters or (), node.parameters or (), strict=False)
    return any(was.default and not now.default for was, now in pairs)


def _signature(scope: Scope, node: Any) -> tuple[list[model.Variable], model.Type]:
    inner, parameters = scope.inner(), []
    for parameter in node.parameters or ():
        if parameter.mutable and isinstance(node, tree.Modifier | tree.Table):
            message = "Only a rule's or an event's parameter can be a `var`."
            scope.world.error(Code.MISPLACED, parameter.span, message)
        type_ = resolve_type(scope, parameter.type)
        parameters.append(inner.declare(parameter.name, type_, parameter.mutable))
    result = getattr(node, "result", None)
    return parameters, resolve_type(scope, result) if result else model.NOTHING


def signature_error(world: World, item: Item, duty: str) -> None:
    note = Note(item.first.name.span, "The base declares it here.")
    message = f"An override of `{item.node.name.text}` must {duty}."
    world.error(Code.SIGNATURE, item.node.name.span, message, notes=[note])
