"""Finds matie's own registered parts without importing them.

Each package lists its parts in `parts.toml`, as a table per base class that maps a registered
name to a module of the package. The module is imported when a config first names the part, so
extraction never loads torch or an unused file reader.
"""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

_ROOT = Path(__file__).parents[1]


@cache
def builtin_modules() -> dict[str, dict[str, str]]:
    """Base class name, then registered name, to module."""
    index: dict[str, dict[str, str]] = defaultdict(dict)
    for path in sorted([*_ROOT.glob("*/parts.toml"), *_ROOT.glob("tasks/*/parts.toml")]):
        package = ".".join(path.parent.relative_to(_ROOT.parent).parts)
        for base, modules in tomllib.loads(path.read_text(encoding="utf-8")).items():
            index[base] |= {name: f"{package}.{module}" for name, module in modules.items()}
    return dict(index)
