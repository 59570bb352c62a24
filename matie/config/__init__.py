"""Registered parts, built from Jsonnet."""

from matie.config.errors import ConfigError
from matie.config.jsonnet import apply_overrides, load_config
from matie.config.plugins import import_plugins
from matie.config.registrable import Lazy, Registrable

__all__ = [
    "ConfigError",
    "Lazy",
    "Registrable",
    "apply_overrides",
    "import_plugins",
    "load_config",
]
