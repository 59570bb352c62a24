"""The properties that matie knows: those in `catalogue.toml`, and those that a user adds."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib.resources import files

from matie.chemistry.quantities import Quantity
from matie.chemistry.units import DIMENSIONLESS, Unit, parse_unit
from matie.config.errors import ConfigError, suggest
from matie.schema import PropertyDefinition

#: What may stand between the words of a name. The dashes are a range, which compiles quicker.
WORD_GAP = r"[\s‐-–-]{0,3}"
_PLURALS = {"modulus": "modul(?:us|i)", "index": "ind(?:ex|exes|ices)"}


def name_pattern(name: str) -> str:
    """A regex for a name with its plural, British spelling, and any hyphens or apostrophes."""
    words = []
    for word in re.split(r"[\s-]+", name.strip().lower()):
        stem = re.escape(word).replace("'", " ?['’′`]? ?").replace("iz", "i[sz]")
        plural = f"{stem[:-1]}(?:y|ies)" if word.endswith("y") else f"{stem}(?:e?s)?"
        words.append(_PLURALS.get(word, plural))
    return WORD_GAP.join(words)


@dataclass(frozen=True, eq=False)
class Property:
    """A checked definition."""

    definition: PropertyDefinition
    unit: Unit

    @property
    def name(self) -> str:
        return self.definition.name

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Finds any of the names, the longest first."""
        names = sorted(self.definition.names, key=len, reverse=True)
        return re.compile(rf"(?<![a-z])(?:{'|'.join(map(name_pattern, names))})(?![a-z])", re.I)

    def accepts(self, unit: Unit | None) -> bool:
        """Whether a value of this property can be printed with `unit`."""
        if unit is None or self.definition.unit is None:
            return unit is None and self.definition.unit is None
        if unit.text.startswith(("HV", "Hv", "VHN")) and "hardness" not in self.name:
            return False
        return unit.measures(self.unit)

    def convert(self, quantity: Quantity) -> Quantity | None:
        """`quantity` in the canonical unit; None if its unit is wrong or its value implausible."""
        if not self.accepts(quantity.unit):
            return None
        converted = quantity.to(self.unit) if quantity.unit else quantity
        low, high = self.definition.range
        return converted if converted and all(low <= x <= high for x in converted.numbers) else None


class Catalogue(Mapping[str, Property]):
    """Properties by name. Iterating gives the names, and `values()` the properties."""

    def __init__(self, properties: Mapping[str, Property]) -> None:
        self._properties = dict(properties)

    def __getitem__(self, name: str) -> Property:
        return self._properties[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._properties)

    def __len__(self) -> int:
        return len(self._properties)

    def __hash__(self) -> int:
        return id(self)

    def __eq__(self, other: object) -> bool:
        return self is other


def _checked(definition: PropertyDefinition) -> Property:
    def wrong(problem: str) -> ConfigError:
        return ConfigError(f"Property {definition.name!r}: {problem}")

    unit = DIMENSIONLESS if definition.unit is None else parse_unit(definition.unit)
    if unit is None:
        raise wrong(
            f"the unit {definition.unit!r} is unknown. Write it with symbols, as in "
            "'mAh/g' or 'W/(m K)', or give null for a dimensionless property."
        )
    if not re.fullmatch(r"[^\W\d]\w*", definition.name):
        raise wrong("the name must be letters, digits and underscores, as in 'specific_capacity'.")
    if not definition.names:
        raise wrong("`names` needs at least one name that papers use.")
    words = (*definition.names, *definition.symbols, *definition.weak_symbols, *definition.excludes)
    if not all(word.strip(" -") for word in words):
        raise wrong("a name or symbol is blank.")
    for key, limits in (("range", definition.range), ("usual", definition.usual)):
        if limits and limits[0] >= limits[1]:
            raise wrong(f"`{key}` must be [lowest, highest], not {list(limits)}.")
    return Property(definition, unit)


@cache
def _built_in() -> dict[str, Property]:
    data = tomllib.loads(files(__package__).joinpath("catalogue.toml").read_text("utf-8"))
    return {
        name: _checked(PropertyDefinition.model_validate({"name": name, "unit": None, **fields}))
        for name, fields in data.items()
    }


@lru_cache(maxsize=16)
def _extended(extra: tuple[PropertyDefinition, ...]) -> Catalogue:
    added: dict[str, Property] = {}
    for definition in extra:
        if definition.name in added:
            raise ConfigError(f"Property {definition.name!r} is defined twice.")
        added[definition.name] = _checked(definition)
    properties = _built_in() | added
    for name, found in properties.items():
        for other in (*found.definition.beside, found.definition.kind_of):
            if other is not None and other not in properties:
                hint = suggest(other, properties)
                raise ConfigError(f"Property {name!r}: there is no property {other!r}. {hint}")
    return Catalogue(properties)


def catalogue(extra: tuple[PropertyDefinition, ...] = ()) -> Catalogue:
    """The built-in properties and `extra`, which replace those of the same name.

    Raises `ConfigError` for a wrong definition, so a config is checked by calling this.
    """
    return _extended(extra)
