"""Keys of an included file that do not fit its kind, and how the `include` can see to them."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.conversion import describe
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Edit, Fix, listing, nearest, quoted
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree
from rulewright.syntax.tokens import RESERVED

_PROSE_KEYS = ("description", "notes", "effect", "flavor", "summary")


def without_unwanted_keys(world: World, kind: model.Kind, node: tree.Entry) -> list[tree.Argument]:
    """A key that may be a slip for a field's name is left, to get a message of its own."""
    if node.include is None or node.include.sources is not None:
        return node.fields
    unwanted = world.unwanted_keys.setdefault((node.include, kind), {})
    known = {_label_key(name) for f in kind.fields.values() for name in (f.name, *f.headings)}
    known.update(world.modifiers[kind])
    names = [field.name for field in kind.fields.values()]
    kept = []
    for argument in node.fields:
        assert argument.name
        key = _label_key(argument.name.text)
        if key in unwanted or (key not in known and not nearest(key, names)):
            unwanted.setdefault(key, []).append(argument.name)
            world.invalid(argument.span)
        else:
            kept.append(argument)
    return kept


def report_unwanted_keys(world: World) -> None:
    for (include, kind), unwanted in world.unwanted_keys.items():
        if not unwanted:
            continue
        keys = [places[0] for places in unwanted.values()]
        message = f"{kind.name} has no field {quoted(key.text for key in keys)}."
        if (count := max(len({key.span for key in places}) for places in unwanted.values())) > 1:
            message += f" The same goes for {count:,} entries."
        fields = listing((field.name for field in kind.stored if not field.private), "and")
        about = next((key.text for key in keys if nearest(key.text, _PROSE_KEYS)), None)
        block = f"{{ about: {_key(about)} }}" if about else "{}"
        hint = f"It has {fields}. " * bool(fields)
        aim = f"print `{about}` as the description, and " * bool(about) + "pass over other keys"
        hint += f"To {aim}, give the `include` a block: `{include.span.text} {block}`."
        end = include.span._replace(start=include.span.end)
        fix = Fix("Pass over other keys", (Edit(end, f" {block}"),))
        world.error(Code.UNKNOWN_FIELD, keys[0].span, message, hint, fix=fix)


def refuse_mapping(
    world: World, field: model.Field, argument: tree.Argument, include: tree.Include | None
) -> bool:
    """Reports `school: {name: …, url: …}` for a field that holds no such thing, if it is one."""
    value, wanted = argument.value, model.innermost(field.type)
    while isinstance(value, tree.ListOf) and value.items:
        value = value.items[0]
    is_plain = not isinstance(wanted, model.Kind) and wanted is not model.UNKNOWN
    if not (include and is_plain and isinstance(value, tree.Record) and value.fields):
        return False
    assert argument.name
    keys = [each.name.text for each in value.fields if each.name]
    key = _key(next((each for each in ("name", "value") if each in keys), keys[0]))
    named = (each for each in include.sources or () if each.target is argument.name)
    if source := next(named, None):
        line = f"{source.span.text}.{key}"
        edit = Edit(source.span, line)
    else:
        line = f"{field.name}: {_key(argument.name.text)}.{key}"
        edit = _with_source(include, line)
    message = f"`{field.name}` is {describe(field.type)}, but this has keys of its own."
    hint = f"Say which to take, in a block after the `include`: `{{ {line} }}`."
    world.error(Code.TYPE, value.span, message, hint, fix=Fix(f"Take `{line}`", (edit,)))
    return True


def _with_source(include: tree.Include, line: str) -> Edit:
    if include.sources:
        last = include.sources[-1].span
        return Edit(last._replace(start=last.end), f", {line}")
    return Edit(include.span._replace(start=include.kind.span.end), f" {{ {line} }}")


def _key(text: str) -> str:
    return text if text.isidentifier() and text not in RESERVED else f'"{text}"'
