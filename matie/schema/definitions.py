"""A property as the catalogue and users' configs define it."""

from matie.schema.base import Frozen


class PropertyDefinition(Frozen):
    """`range` holds the plausible values in `unit`, the canonical unit (None: dimensionless)."""

    name: str
    names: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    unit: str | None
    range: tuple[float, float]
