"""What a generated module needs besides its rules.

The emitter copies these files into each module, so they import only the standard library and
each other, and a name that is not a module's public API starts with an underscore.
"""

from __future__ import annotations

import importlib
from functools import cache

from rulewright.runtime.choices import ChoiceNeeded
from rulewright.runtime.dice import Dice
from rulewright.runtime.labels import _Enum, _Scale
from rulewright.runtime.limits import RuleError, _Unfinished
from rulewright.runtime.modifiers import _Modifier
from rulewright.runtime.pools import Pool
from rulewright.runtime.records import _Record
from rulewright.runtime.table import Table, _begin
from rulewright.runtime.trace import TraceLine
from rulewright.runtime.words import _plain, _show

# In the order that a module has them.
FILES = (
    "limits",
    "work",
    "labels",
    "dice",
    "arithmetic",
    "pools",
    "words",
    "accepting",
    "modifiers",
    "saving",
    "records",
    "entries",
    "trace",
    "story",
    "choices",
    "throwing",
    "table",
    "memory",
    "encounters",
)
PUBLIC_NAMES = ("ChoiceNeeded", "Dice", "Pool", "RuleError", "Table", "TraceLine")

__all__ = [
    "ChoiceNeeded",
    "Dice",
    "Pool",
    "RuleError",
    "Table",
    "TraceLine",
    "_Enum",
    "_Modifier",
    "_Record",
    "_Scale",
    "_Unfinished",
    "_begin",
    "_plain",
    "_show",
]


@cache
def namespace() -> dict[str, object]:
    """Every name that the runtime gives a module, its imports too."""
    modules = (importlib.import_module(f"{__name__}.{name}") for name in FILES)
    return {k: v for module in modules for k, v in vars(module).items() if not k.startswith("__")}
