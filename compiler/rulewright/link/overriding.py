"""Lays a ruleset over its bases: `override`, `extend`, and names that are used twice."""

from __future__ import annotations

from dataclasses import field, replace

from rulewright.diagnostics import Code, Note, Report, nearest, with_article
from rulewright.link.units import Unit
from rulewright.runtime.labels import _label_key
from rulewright.syntax import tree

_Key = tuple[object, str]

_EXTENSIBLE = (tree.Kind, tree.Enum, tree.Table, tree.Modifier, tree.Layout)
_UNNAMED = (tree.Section, tree.Paragraph, tree.Example)
_SORTS: dict[type, str] = {tree.Const: "constant", tree.OddsTable: "odds table"}


@tree.node
class Item:
    """One declaration as it finally stands, in the place where it first stood."""

    node: tree.Declaration
    unit: Unit  # where `node` is written
    first: tree.Declaration  # the one whose signature an override must keep
    origin: Unit
    changed_by: list[str] = field(default_factory=list)
    extensions: list[tuple[Unit, tree.Declaration]] = field(default_factory=list)
    replaced: list[tuple[Unit, tree.Declaration]] = field(default_factory=list)  # by overrides
    members: list[Item] = field(default_factory=list)  # of a kind or an enum
    added: bool = False  # it has that prefix, or is a member of something that has
    hidden_by: Unit | None = None  # it is added, and that ruleset has a namesake of its own


@tree.node
class Linked:
    units: list[Unit]  # bases first
    items: list[Item]
    unparsed: set[str]  # label keys of names whose declarations are lost to an error

    @property
    def paths(self) -> list[str]:
        """Every file that was read."""
        return [file.source.path for unit in self.units for file in unit.files]


def merge(units: list[Unit], report: Report) -> Linked:
    unparsed = {_label_key(n) for unit in units for file in unit.files for n in file.unparsed_names}
    names = _Namespace(report, unparsed)
    kinds: set[str] = set()
    for unit in units:
        kinds.update(_label_key(d.name.text) for d in unit.declarations if isinstance(d, tree.Kind))
        if "added" in kinds:
            unit.declarations = [_as_entry_of_added(each, kinds) for each in unit.declarations]
        for declaration in unit.declarations:
            is_bases_example = unit is not units[-1] and isinstance(declaration, tree.Example)
            if "extend" not in declaration.prefixes and not is_bases_example:
                names.declare(unit, declaration)
        for declaration in unit.declarations:
            if "extend" in declaration.prefixes:
                names.extend(unit, declaration)
    for item in names.finish():
        if isinstance(item.node, tree.Kind | tree.Enum):
            item.members = _merge_members(item, units, _Namespace(report, unparsed))
    return Linked(units, names.items, unparsed)


def _as_entry_of_added(declaration: tree.Declaration, kinds: set[str]) -> tree.Declaration:
    """With a kind called Added, `added x "X"` is an entry of it, unless `x` is a kind too."""
    prefixes = dict(declaration.prefixes)
    word = prefixes.pop("added", None)
    if not word or not isinstance(declaration, tree.Entry) or declaration.id:
        return declaration
    if _label_key(declaration.kind.text) in kinds:
        return declaration
    return replace(
        declaration, kind=tree.Name(word, "added"), id=declaration.kind, prefixes=prefixes
    )


def _merge_members(item: Item, units: list[Unit], members: _Namespace) -> list[Item]:
    """Those of a kind or an enum, through each override and extension in turn."""
    versions = [*item.replaced, (item.unit, item.node)]
    for unit, written in sorted(versions + item.extensions, key=lambda v: units.index(v[0])):
        if written is item.first or "extend" in written.prefixes:
            for member in _members(written):
                members.declare(unit, member, added="added" in written.prefixes)
        else:
            members.replace_all(unit, written, item.added)
    found = members.finish()
    if isinstance(item.node, tree.Enum):
        # A kind's fields keep the base's order, since its rules may give them by position.
        places = {_key(value): place for place, value in enumerate(item.node.values)}
        found.sort(key=lambda value: places.get(_key(value.node), len(places)))
    if not item.added:  # so that those given by position, a homebrew's too, keep their places
        found.sort(key=lambda member: member.added)
    return found


def _members(declaration: tree.Declaration) -> list[tree.Declaration]:
    if isinstance(declaration, tree.Kind):
        return list(declaration.members)
    return list(declaration.values) if isinstance(declaration, tree.Enum) else []


def _key(declaration: tree.Declaration) -> _Key | None:
    """Which names a declaration competes with, and its name among them."""
    name = declaration.name.text
    match declaration:
        case tree.Entry(kind=kind, id=id_):
            return (tree.Entry, _label_key(kind.text)), _label_key(id_.text if id_ else name)
        case tree.Modifier(kind=kind) | tree.Measure(kind=kind):
            return (type(declaration), kind and kind.text), _label_key(name)
        case tree.Value() | tree.Field() | tree.OddsTable():
            return type(declaration), _label_key(name)
        case tree.Event() | tree.Layout() | tree.Condition() | tree.Play():
            return (type(declaration), name) if name else None
    return None if isinstance(declaration, _UNNAMED) else (None, name)


def _with_signature(new: tree.Table | tree.Modifier, old: tree.Declaration) -> tree.Declaration:
    """An override of a table or a modifier may leave out what it has to keep."""
    if isinstance(new, tree.Table) and isinstance(old, tree.Table):
        head = new if new.parameters or new.dice else old
        result = new.result or old.result
        return replace(new, parameters=head.parameters, dice=head.dice, result=result)
    assert isinstance(old, tree.Modifier)
    return new if new.parameters else replace(new, parameters=old.parameters)


def sort_of(declaration: tree.Declaration) -> str:
    if isinstance(declaration, tree.Enum) and declaration.start is not None:
        return "scale"
    return _SORTS.get(type(declaration), type(declaration).__name__.lower())


def _is_extensible(declaration: tree.Declaration) -> bool:
    return isinstance(declaration, _EXTENSIBLE) and sort_of(declaration) != "scale"


def _gives_way(earlier: Item, unit: Unit) -> bool:
    """Whether `unit` may have had the name first."""
    return earlier.added and not earlier.hidden_by and unit not in (earlier.origin, earlier.unit)


class _Namespace:
    def __init__(self, report: Report, unparsed: set[str]) -> None:
        self.items: list[Item] = []
        self._report = report
        self._unparsed = unparsed
        self._by_key: dict[_Key, Item] = {}
        self._by_entry_name: dict[_Key, list[Item]] = {}
        self._hidden: dict[_Key | None, Item] = {}
        self._clashes: list[tuple[Item, Unit, tree.Declaration]] = []

    def declare(
        self,
        unit: Unit,
        declaration: tree.Declaration,
        replacing: bool = False,
        added: bool = False,
    ) -> None:
        override = declaration.prefixes.get("override")
        key = _key(declaration)
        if extend := declaration.prefixes.get("extend"):
            self._report.add(Code.PREFIX, extend, "Only a whole declaration can be extended.")
        if key is None and override:
            message = f"This {sort_of(declaration)} has no name that could be overridden."
            self._report.add(Code.PREFIX, override, message)
        added = added or "added" in declaration.prefixes
        new = Item(declaration, unit, declaration, unit, added=added)
        earlier = self._find(unit, declaration)
        if earlier and not override and _gives_way(earlier, unit) and not (replacing and added):
            self._hide(earlier, new)
            earlier = None
        elif earlier and added and earlier.origin.id not in unit.lineage:
            self.items.append(new)
            self._hide(new, earlier)
            return
        if earlier is None:
            if override and key:
                self._nothing_to_change(declaration, "override")
                if isinstance(declaration, tree.Modifier):  # it may lack its signature
                    self._lose(declaration)
                    return
            self._add(new, key)
        elif earlier.unit.id not in unit.lineage:
            self._clashes.append((earlier, unit, declaration))
        elif earlier.unit is unit or not (override or replacing):
            self._duplicate(earlier, unit, declaration)
        elif self._same_sort(earlier, declaration):
            self._override(earlier, unit, declaration)

    def replace_all(self, unit: Unit, whole: tree.Declaration, added: bool) -> None:
        """An override of a kind or an enum keeps the members that the base's rules may use."""
        repeated = {_key(member) for member in _members(whole)}
        for item in list(self.items):
            if item.origin.id not in unit.lineage or _key(item.node) in repeated - {None}:
                continue
            if isinstance(item.node, tree.Condition) and not item.added:
                self.items.remove(item)
                if key := _key(item.node):
                    self._by_key.pop(key, None)
            elif item.origin is not unit and not item.added:
                name = item.node.name
                message = f"This override leaves out `{name.text}`, which the base has."
                hint = "To change or add only some parts, write `extend` in place of `override`."
                note = Note(name.span, "It is here.")
                self._report.add(Code.SIGNATURE, whole.name.span, message, hint, [note])
                repeated |= {_key(other.node) for other in self.items}  # once is enough
        for member in _members(whole):
            self.declare(unit, member, replacing=True, added=added)

    def extend(self, unit: Unit, declaration: tree.Declaration) -> None:
        if not _is_extensible(declaration):
            message = "Only a kind, an enum, a table, a modifier or a layout can be extended."
            hint = f"To change this {sort_of(declaration)}, `override` it."
            self._report.add(Code.PREFIX, declaration.prefixes["extend"], message, hint)
            return
        earlier = self._find(unit, declaration)
        if override := declaration.prefixes.get("override"):
            self._report.add(Code.PREFIX, override, "Write `override` or `extend`, not both.")
        elif earlier is None or earlier.origin.id not in unit.lineage:
            self._nothing_to_change(declaration, "extend")
        elif self._same_sort(earlier, declaration):
            earlier.extensions.append((unit, declaration))
            if unit is not earlier.origin:
                earlier.changed_by.append(unit.id)

    def finish(self) -> list[Item]:
        for item, unit, declaration in self._clashes:
            name, overrides = declaration.name, item.origin.id in unit.lineage
            verb = "override" if overrides else "define"
            message = f"`{item.unit.id}` and `{unit.id}` clash: both {verb} `{name.text}`."
            hint = "Settle it with an `override` in the ruleset that extends both"
            hint += "." if overrides else ", or rename one."
            note = Note(item.node.name.span, f"`{item.unit.id}` {verb}s it here.")
            if not overrides:
                self._lose(declaration, *_members(declaration))
            self._report.add(Code.CLASH, name.span, message, hint, [note])
        return self.items

    def _lose(self, *declarations: tree.Declaration) -> None:
        """An error has left these out, so a use of one is no second error."""
        self._unparsed.update(_label_key(each.name.text) for each in declarations)

    def _hide(self, added: Item, own: Item) -> None:
        """Both stay. The name means `own` where that is seen, and `added` elsewhere."""
        added.hidden_by = own.origin
        self._hidden[_key(added.node)] = added
        for alike in self._by_entry_name.values():
            if added in alike:
                alike.remove(added)
        if "private" in added.first.prefixes:
            return
        name, base = own.node.name, added.origin.id
        message = (
            f"`{base}` has gained {with_article(sort_of(added.node))} of the name `{name.text}`."
        )
        hint = f"Each ruleset keeps its own. To use the one of `{base}`, rename or remove this."
        note = Note(added.first.name.span, "It is here.")
        self._report.add(Code.HIDES_ADDED, name.span, message, hint, [note])

    def _add(self, item: Item, key: _Key | None) -> None:
        self.items.append(item)
        if key:
            self._by_key[key] = item
            if isinstance(item.node, tree.Entry):
                by_name = key[0], _label_key(item.node.name.text)
                namesake = self._by_key.get(by_name)
                if namesake and not namesake.hidden_by and _gives_way(namesake, item.origin):
                    self._hide(self._by_key.pop(by_name), item)
                self._by_entry_name.setdefault(by_name, []).append(item)

    def _find(self, unit: Unit, declaration: tree.Declaration) -> Item | None:
        key = _key(declaration)
        if key is None:
            return None
        hidden = self._hidden.get(key)
        if hidden and hidden.hidden_by and hidden.hidden_by.id not in unit.lineage:
            return hidden
        if key in self._by_key:
            return self._by_key[key]
        alike: list[Item] = []
        if isinstance(declaration, tree.Entry) and declaration.id is None:
            alike = self._by_entry_name.get(key, [])
        elif isinstance(declaration, tree.Modifier) and declaration.kind is None:
            modifiers = (item for item in self.items if isinstance(item.node, tree.Modifier))
            alike = [item for item in modifiers if _label_key(item.node.name.text) == key[1]]
        alike = [item for item in alike if not item.added or item.origin is unit] or alike
        if len(alike) > 1 and declaration.prefixes.keys() & {"override", "extend"}:
            notes = [Note(item.node.name.span, "It could be this one.") for item in alike]
            message = f"More than one {sort_of(declaration)} is called `{declaration.name.text}`."
            hint = "Say which: give an entry's id, or the kind that a modifier is `on`."
            self._report.add(Code.AMBIGUOUS, declaration.name.span, message, hint, notes)
        return alike[0] if alike else None

    def _override(self, item: Item, unit: Unit, declaration: tree.Declaration) -> None:
        if isinstance(declaration, tree.Table | tree.Modifier):
            item.extensions = [
                (by, extension)
                for by, extension in item.extensions
                if by.id not in unit.lineage or "added" in extension.prefixes
            ]
            declaration = _with_signature(declaration, item.node)
        item.replaced.append((item.unit, item.node))
        item.node, item.unit = declaration, unit
        for clash in list(self._clashes):
            if clash[0] is item and clash[1].id in unit.lineage:
                self._clashes.remove(clash)
                item.changed_by.append(clash[1].id)
        item.changed_by.append(unit.id)

    def _same_sort(self, earlier: Item, declaration: tree.Declaration) -> bool:
        was, now, name = sort_of(earlier.node), sort_of(declaration), declaration.name
        if was != now:
            note = Note(earlier.node.name.span, "It is declared here.")
            message = f"The base's `{name.text}` is {with_article(was)}, not {with_article(now)}."
            hint = None
            if isinstance(earlier.node, tree.Kind) and isinstance(declaration, tree.Enum):
                hint = f'To add one, write an entry: `{name.text.lower()} "Its Name" {{ … }}`.'
            self._report.add(Code.SIGNATURE, name.span, message, hint, [note])
            self._lose(*_members(declaration))
        return was == now

    def _duplicate(self, earlier: Item, unit: Unit, declaration: tree.Declaration) -> None:
        name = declaration.name
        rename = "this one another name"
        if isinstance(declaration, tree.Entry):
            name = declaration.id or name
            rename += f', or an id: `{declaration.kind.text} my_id "{declaration.name.text}"`'
        hint = f"Give {rename}"
        if earlier.unit is not unit and not isinstance(declaration, tree.Value):
            ways = "`override` in front to replace it"
            if _is_extensible(declaration):
                ways += ", or `extend` to add to it"
            hint = f"Put {ways}. Or give {rename}"
        self._lose(*_members(declaration))
        if isinstance(name, tree.Cell):  # it is in a data file
            hint = "Give this one another name, or an `id`"
            if earlier.unit is not unit:
                hint += ". To replace the other, set its `override` to yes"
        message = f"The name `{name.text}` is taken by another {sort_of(earlier.node)}."
        note = Note(earlier.node.name.span, "The first is here.")
        self._report.add(Code.DUPLICATE, name.span, message, f"{hint}.", [note])

    def _nothing_to_change(self, declaration: tree.Declaration, prefix: str) -> None:
        name = declaration.name
        if _label_key(name.text) in self._unparsed:
            return
        known = (item.node.name.text for item in self.items if type(item.node) is type(declaration))
        others = () if self._report.crowded else (other for other in known if other != name.text)
        guess = nearest(name.text, others)
        hint = f"Did you mean `{guess}`?" if guess else f"If it is new, leave out `{prefix}`."
        message = f"No base has {with_article(sort_of(declaration))} `{name.text}` to {prefix}"
        if isinstance(declaration, tree.Modifier) and declaration.kind:
            message += f" on {declaration.kind.text}"
        if prefix == "extend":
            self._lose(declaration, *_members(declaration))
        self._report.add(Code.NOTHING_TO_CHANGE, name.span, f"{message}.", hint, fix=guess)
