"""What the page's editor asks about a text."""

from __future__ import annotations

from rulewright.diagnostics import Report
from rulewright.editor.completion import complete
from rulewright.editor.formatter import format_source
from rulewright.editor.highlighting import highlights
from rulewright.editor.hover import hover_at, summary
from rulewright.editor.workspace import Document, is_rules
from rulewright.pipeline import further_checks
from rulewright.workbench.contents import contents
from rulewright.workbench.projects import Json, Project, offset_of, stretch


def check(project: Project, path: str) -> Json:
    """All but the errors of examples and of a base's entries, which `review` adds."""
    coloured = highlights(_document(project, path)) if is_rules(path) else ()
    program = project.analysis.program
    return {
        "problems": project.problems(project.analysis.diagnostics),
        "highlights": [[*stretch(span).values(), role] for span, role in coloured],
        "outline": program and contents(project, program),
    }


def review(project: Project) -> Json:
    report = Report()
    report.extend(project.analysis.diagnostics)
    list(further_checks(project.analysis, project.files, project.cache, report))
    return {"problems": project.problems(report.diagnostics)}


def completions(project: Project, path: str, offset: int) -> Json:
    source = project.source(path)
    at = offset_of(offset, source.text)
    found = complete(source, at, lambda text: project.analysis_with({path: text}))
    options = [
        {"label": label, "text": text, "detail": summary(target) if target else ""}
        for label, text, target in found.suggestions
    ]
    return {**stretch(found.replaced), "options": options}


def hover(project: Project, path: str, offset: int) -> Json | None:
    document = _document(project, path)
    found = hover_at(document, offset_of(offset, document.file.source.text))
    return found and {**stretch(found[0]), "text": found[1]}


def formatted(project: Project, path: str) -> Json:
    return {"text": format_source(project.source(path))}


def _document(project: Project, path: str) -> Document:
    return Document.of(project.source(path), project.analysis)
