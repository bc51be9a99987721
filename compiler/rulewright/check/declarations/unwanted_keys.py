"""Keys of an included file that its kind lacks: one message for the file, however many they are."""

from __future__ import annotations

from rulewright import model
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Edit, Fix, listing, nearest, quoted
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree


def without_unwanted_keys(world: World, kind: model.Kind, node: tree.Entry) -> list[tree.Argument]:
    """A key that may be a slip for a field's name is left, to get a message of its own."""
    if node.include is None or node.include.sources is not None:
        return node.fields
    unwanted = world.unwanted_keys.setdefault((node.include, kind), {})
    names = [name for field in kind.fields.values() for name in (field.name, *field.headings)]
    known = {*map(_label_key, names), *world.modifiers[kind]}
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
        hint = f"It has {fields}. " * bool(fields) + (
            f"To pass over other keys, give the `include` a block: `{include.span.text} {{}}`.\n"
            "The block can also say where a field comes from: `{ about: its_key }`."
        )
        end = include.span._replace(start=include.span.end)
        fix = Fix("Pass over other keys", (Edit(end, " {}"),))
        world.error(Code.UNKNOWN_FIELD, keys[0].span, message, hint, fix=fix)
