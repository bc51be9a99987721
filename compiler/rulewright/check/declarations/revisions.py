"""What a homebrew's `override` or `extend` does to a modifier, and the slips that it invites."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulewright import model
from rulewright.check.scoping.scope import World
from rulewright.diagnostics import Code, Note, did_you_mean, listing
from rulewright.link import Unit
from rulewright.syntax import tree


def check_revisions(world: World, modifier: model.Modifier) -> set[tree.Require]:
    """Returns the conditions that an extension has replaced."""
    item = world.items[modifier]
    blocks: list[tuple[Unit, tree.Declaration]] = [(item.unit, item.node), *item.extensions]
    earlier: list[tuple[Unit, tree.Statement]] = []
    replaced: set[tree.Require] = set()
    for unit, block in blocks:
        statements = list(_flattened(getattr(block, "body", ())))
        for statement in statements:
            if isinstance(statement, tree.Require) and statement.overrides:
                replaced.update(_replaced_by(world, unit, statement, earlier))
            elif isinstance(statement, tree.Assign) and statement.operator == "=":
                _refuse_setting(world, modifier, statement, [each for _, each in earlier])
        earlier += [(unit, statement) for statement in statements]
    conditions = ((unit, each) for unit, each in earlier if isinstance(each, tree.Require))
    _report_clashes(world, [(u, c) for u, c in conditions if c.overrides and c not in replaced])
    if item.first is not item.node and item.unit is world.linked.units[-1] and not item.node.prose:
        _warn_of_lost_effect(world, item.first, item.node)
    return replaced


def _flattened(body: Sequence[tree.Statement]) -> Iterator[tree.Statement]:
    for statement in body:
        yield statement
        if isinstance(statement, tree.If):
            for block in statement.blocks:
                yield from _flattened(block)


def _replaced_by(
    world: World, unit: Unit, new: tree.Require, earlier: list[tuple[Unit, tree.Statement]]
) -> list[tree.Require]:
    seen = (old for by, old in earlier if by.id in unit.lineage)
    named = [old for old in seen if isinstance(old, tree.Require) and old.name]
    name = new.name or tree.Name(new.span, "")
    alike = [old for old in named if old.name and old.name.text == name.text]
    if not alike:
        hint = did_you_mean(name.text, (old.name.text for old in named if old.name))
        message = "`override require` needs the name of a condition that the extended modifier has."
        world.error(Code.NOTHING_TO_CHANGE, name.span, message, hint)
    return alike


def _report_clashes(world: World, standing: list[tuple[Unit, tree.Require]]) -> None:
    """Replacements of one name that are both left standing come from unrelated homebrews."""
    firsts: dict[str, tuple[Unit, tree.Require]] = {}
    for unit, new in standing:
        if new.name:
            by, old = firsts.setdefault(new.name.text, (unit, new))
            if by is not unit:
                message = f"`{by.id}` and `{unit.id}` clash: both replace `{new.name.text}`."
                hint = "Replace it once more in the ruleset that extends both."
                note = Note(old.span, f"`{by.id}` replaces it here.")
                world.error(Code.CLASH, new.name.span, message, hint, [note])


def _refuse_setting(
    world: World, modifier: model.Modifier, setting: tree.Assign, earlier: list[tree.Statement]
) -> None:
    field = setting.target.span.text
    for old in earlier:
        if isinstance(old, tree.Assign) and old.operator != "=" and old.target.span.text == field:
            message = f"{modifier.name} would still make its own change to `{field}`, after this."
            hint = f"To reprice it, give the difference: `{field} += …` or `{field} -= …`."
            note = Note(old.span, "Its change is here.")
            world.error(Code.ASSIGNMENT, setting.span, message, hint, [note])
            return


def _warn_of_lost_effect(world: World, old: tree.Declaration, new: tree.Declaration) -> None:
    """An override that only leaves things out, and says nothing of it, was meant to extend."""
    had, has = _effects(old), _effects(new)
    if has.keys() < had.keys():
        lost = listing((effect for effect in had if effect not in has), "or")
        message = f"This replaces all of {old.name.text}, so it no longer {lost}."
        hint = (
            "To keep its effect, write `extend` for `override`, and give only the difference. "
            "If you mean to drop it, describe the new one in a `##` line above."
        )
        world.report.add(Code.LOST_EFFECT, new.name.span, message, hint)


def _effects(modifier: tree.Declaration) -> dict[str, None]:
    effects: dict[str, None] = {}
    for statement in _flattened(getattr(modifier, "body", ())):
        if isinstance(statement, tree.Handler):
            effects[f"handles `{statement.event.text}`"] = None
        elif isinstance(statement, tree.Assign):
            effects[f"changes `{statement.target.span.text}`"] = None
    return effects
