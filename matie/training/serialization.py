"""The serialization directory of a run."""

import json
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from matie.config import ConfigError
from matie.core.files import replacing

MARKER = ".matie-run"


def check_directory(directory: Path, *, force: bool) -> None:
    """Refuses a folder with anything in it, unless matie made it and `force` is set."""
    if directory.exists() and not directory.is_dir():
        raise ConfigError(f"{directory} is a file. Choose a folder with -s.")
    if not directory.exists() or not any(directory.iterdir()):
        return
    if not (directory / MARKER).is_file():
        raise ConfigError(
            f"{directory} is not empty and matie did not make it, so even --force leaves it "
            "alone. Choose another folder with -s."
        )
    if not force:
        raise ConfigError(f"{directory} holds an earlier run. Replace it with --force, or use -s.")


def start_directory(directory: Path, *, force: bool) -> None:
    check_directory(directory, force=force)
    if directory.exists() and any(directory.iterdir()):
        shutil.rmtree(directory.resolve())
    directory.resolve().mkdir(parents=True, exist_ok=True)
    (directory / MARKER).write_text("`matie train --force` may delete this folder.\n")


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(content, indent=2) + "\n", encoding="utf-8")
