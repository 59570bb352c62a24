"""A property as the catalogue and users' configs define it."""

from matie.schema.base import Frozen


class PropertyDefinition(Frozen):
    """`range` holds the plausible values in `unit`, the canonical unit (None: dimensionless).

    `names` match in any case and `symbols` as written. The later fields are optional evidence for
    ambiguous symbols; `docs/adding-a-property.md` describes each.
    """

    name: str
    names: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    unit: str | None
    range: tuple[float, float]
    weak_symbols: tuple[str, ...] = ()
    rare_symbols: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    kind_of: str | None = None
    beside: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    usual: tuple[float, float] | None = None
