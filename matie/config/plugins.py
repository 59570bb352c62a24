"""Imports users' packages, so that their parts register themselves."""

import importlib
import pkgutil
import sys
from collections.abc import Iterable
from pathlib import Path

from matie.config.errors import ConfigError

_imported: list[str] = []


def imported_plugins() -> list[str]:
    """The packages imported so far, for a new process to import too."""
    return list(dict.fromkeys(_imported))


def import_plugins(packages: Iterable[str]) -> None:
    """Imports each package and all below it. The working directory is searched too."""
    for name in packages:
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)
        try:
            package = importlib.import_module(name)
            for module in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
                if not module.name.endswith(".__main__"):
                    importlib.import_module(module.name)
        except ModuleNotFoundError as error:
            raise ConfigError(f"--include-package {name}: {error}") from None
        _imported.append(name)
