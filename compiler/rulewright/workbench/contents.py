"""What a ruleset offers to each view: kinds to build, layouts, questions and encounters."""

from __future__ import annotations

from collections.abc import Iterable

from rulewright import model
from rulewright.authoring.starter import appeal
from rulewright.describe.declarations import entry_names
from rulewright.editor.hover import summary
from rulewright.export import public
from rulewright.load import Program
from rulewright.play.encounter import encounters_in
from rulewright.workbench.forms.entry_text import noun_for
from rulewright.workbench.pickers import rules_to_ask
from rulewright.workbench.printing import layouts_in
from rulewright.workbench.projects import Json, Project


def contents(project: Project, program: Program) -> Json:
    ruleset = program.ruleset
    kinds = kinds_to_build(ruleset)
    # The others are most often a rule's result, or a part of something else.
    usual = {play.kind for play in ruleset.all(model.Play) if not play.broken}
    usual |= {
        k for k in kinds if k.modifiers and (k.entries or k.tracks) or k.tracks or k is kinds[0]
    }

    names = entry_names(ruleset)

    def listed(entries: Iterable[model.Entry]) -> list[Json]:
        return [
            {"kind": each.kind.name, "key": each.key, "name": names[each], "own": own}
            for each in entries
            if (own := ruleset.owns(each) and project.holds(each)) or not each.private
        ]

    units = project.analysis.linked.units if project.analysis.linked else []
    return {
        "id": ruleset.id,
        "title": ruleset.header.title,
        "bases": ruleset.header.bases,
        "paths": [project.path_of(file.source) for file in units[-1].files],
        "kinds": [
            {
                "name": kind.name,
                "noun": noun_for(kind),
                "usual": kind in usual,
                "entries": listed(kind.entries),
            }
            for kind in kinds
        ],
        "layouts": [
            {"name": name, "label": label, "entries": listed(entries)}
            for name, label, entries in layouts_in(ruleset)
        ],
        "questions": [each.name for each in ruleset.all(model.OddsTable) if not each.broken],
        "rules": [
            f"{rule.name}{summary(rule).partition(' -> ')[0]}" for rule in rules_to_ask(ruleset)
        ],
        "measures": list(dict.fromkeys(each.name for each in ruleset.all(model.Measure))),
        "encounters": listed(encounters_in(ruleset)),
        "sides": [side.name for play in ruleset.all(model.Play) for side in play.sides],
    }


def kinds_to_build(ruleset: model.Ruleset) -> list[model.Kind]:
    """The one that a homebrew is likeliest to be made of comes first."""
    kinds = [each for each in public(ruleset.all(model.Kind)) if not each.broken]
    return sorted(kinds, key=lambda kind: appeal(ruleset, kind), reverse=True)
