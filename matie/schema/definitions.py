"""A property as the catalogue and users' configs define it."""

from matie.schema.base import Frozen


class PropertyDefinition(Frozen):
    """`range` holds the plausible values in `unit`, the canonical unit (None: dimensionless).

    `names` match in any case and `symbols` as written. `weak_symbols` often mean something else
    (n, E, d), so they need a telling unit, the property's name nearby, or a column of one of the
    properties in `beside`. `rare_symbols` mostly mean something else, and need the name, for which
    one of `topics` (lower-case parts of words) may stand in. A property that is a `kind_of`
    another takes over that one's headings where the caption names it.
    `excludes` are words that make a name or symbol stand for another quantity ("current"
    density). `usual` is where most values lie.
    """

    name: str
    names: tuple[str, ...]
    symbols: tuple[str, ...] = ()
    unit: str | None
    range: tuple[float, float]
    weak_symbols: tuple[str, ...] = ()
    rare_symbols: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    kind_of: str | None = None
    beside: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    usual: tuple[float, float] | None = None
