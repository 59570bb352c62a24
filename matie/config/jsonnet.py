"""Evaluates Jsonnet configs and applies `--overrides`."""

import copy
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import rjsonnet

from matie.config.errors import ConfigError, suggest


def load_config(
    path: str | Path, overrides: str = "", variables: Mapping[str, str] | None = None
) -> dict[str, Any]:
    """Evaluates a file, with the environment and `variables` behind `std.extVar`."""
    try:
        source = Path(path).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise ConfigError(f"Cannot read the config {path}: {error}") from None
    return apply_overrides(_evaluate(str(path), source, variables or {}), overrides)


def apply_overrides(
    config: Mapping[str, Any], overrides: str | Mapping[str, Any]
) -> dict[str, Any]:
    """Applies dotted keys, given as Jsonnet or as a mapping. An object replaces a whole subtree."""
    if isinstance(overrides, str):
        overrides = _evaluate("--overrides", overrides, {}) if overrides else {}
    result = copy.deepcopy(dict(config))
    for dotted, value in overrides.items():
        *parents, leaf = dotted.split(".")
        node: Any = result
        for part in parents:
            key = _key(node, part, dotted)
            if isinstance(node, dict) and key not in node:
                raise ConfigError(f"Override {dotted}: no key {part!r}. {suggest(part, node)}")
            node = node[key]
        node[_key(node, leaf, dotted)] = value
    return result


def _key(node: Any, part: str, dotted: str) -> Any:
    if isinstance(node, dict):
        return part
    if isinstance(node, list) and part.isdecimal() and int(part) < len(node):
        return int(part)
    raise ConfigError(f"Override {dotted}: {json.dumps(node)} has no item {part!r}.")


def _evaluate(name: str, source: str, variables: Mapping[str, str]) -> dict[str, Any]:
    environment = {key: value for key, value in os.environ.items() if (key + value).isprintable()}
    try:
        text = rjsonnet.evaluate_snippet(
            name, source, jpathdir=str(Path(name).parent), ext_vars={**environment, **variables}
        )
    except RuntimeError as error:
        raise ConfigError(f"{name}: {error}") from None
    config = json.loads(
        text, object_hook=lambda node: {k: None if v == "None" else v for k, v in node.items()}
    )
    if not isinstance(config, dict):
        raise ConfigError(f"{name} must evaluate to an object.")
    return config
