"""What stays off the page: secrets, which a game master's copy has, and the program's own parts."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulewright import model


def with_contents(
    ruleset: model.Ruleset, named: Iterable[model.Declaration]
) -> Iterator[model.Declaration]:
    """Each of them, and after a section all that is in it."""
    for each in named:
        yield each
        if isinstance(each, model.Section):
            for later in ruleset.declarations[ruleset.declarations.index(each) + 1 :]:
                if isinstance(later, model.Section) or later.origin != each.origin:
                    break
                yield later


def off_page(
    ruleset: model.Ruleset, hidden: Iterable[model.Declaration], secrets: bool
) -> set[model.Declaration]:
    """`hidden` is what the book's layout hides. With `secrets`, only the program's parts go."""
    private = with_contents(ruleset, (each for each in ruleset.declarations if each.private))
    gone = {each for each in private if not (secrets and _is_secret(each))}
    gone.update(with_contents(ruleset, hidden))
    for kind in ruleset.all(model.Kind):
        if kind.private and not secrets:
            gone.update(kind.entries, kind.modifiers)
    return gone


def _is_secret(declaration: model.Declaration) -> bool:
    """Whether a private thing was written to be read, and not just to make the rules run."""
    if isinstance(declaration, model.Example):
        return False
    is_content = isinstance(declaration, model.Entry | model.Section)
    return is_content or not declaration.private or declaration.prose is not None
