"""A compiler for tabletop role-playing rules.

The names in `__all__` and the modules of `rulewright.systems` are public. All else is internal.
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from types import ModuleType
from typing import TYPE_CHECKING

from rulewright.diagnostics import CompileError
from rulewright.version import VERSION as __version__

if TYPE_CHECKING:
    from rulewright.probability import Distribution, Method

__all__ = ["CompileError", "__version__", "compile", "odds"]


def compile(src: str | os.PathLike[str]) -> ModuleType:
    """Compile a bundled id, a file or a folder to a live module. Raises `CompileError`."""
    from rulewright.disk import compile_on_disk

    return compile_on_disk(os.fspath(src)).program.standalone_module()


def odds(
    src: str | os.PathLike[str],
    expression: str,
    *,
    choose: Mapping[str, object] | None = None,
    method: Method | None = None,
    seed: int = 0,
    trials: int | None = None,
) -> Distribution:
    """The odds of an expression, as `rulewright odds` gives them. Raises `CompileError`."""
    from rulewright.diagnostics import Code, refusal
    from rulewright.disk import compile_on_disk
    from rulewright.probability import distribution
    from rulewright.runtime import RuleError

    compiled = compile_on_disk(os.fspath(src))
    expr = compiled.expression(expression)
    if unknown := set(choose or ()) - set(compiled.checked.choice_names):
        raise ValueError(f"No rule has a choice called {min(unknown)!r}.")
    try:
        return distribution(
            compiled.program, expr, choices=choose, method=method, seed=seed, trials=trials
        )
    except RuleError as error:
        raise refusal(Code.LIMIT, expr.span, str(error)) from None
