"""How a value was measured, and what was done to the sample before."""

import re
from functools import cache

from matie.chemistry.catalogue import Property
from matie.chemistry.quantities import Quantity, find_quantities
from matie.chemistry.units import Unit, parse_unit
from matie.tasks.tables.properties.vocabulary import Vocabulary

Conditions = tuple[tuple[str, float], ...]

#: Each condition's canonical unit.
UNITS = {
    "temperature": "K",
    "heating_rate": "K/min",
    "wavelength": "nm",
    "frequency": "Hz",
    "load": "N",
}
TREATMENT = re.compile(
    r"\bas[ -]?(?:cast|prepared|quenched|received|deposited|built|made|spun|grown|rolled|melted"
    r"|synthesi[sz]ed|sintered|welded|printed|extruded)|anneal|sinter|\bag(?:ed|e?ing)\b|quench"
    r"|temper(?:ed|ing)|calcin|treat|irradiat|(?:hot|cold)[ -](?:roll|press|work)"
    r"|cooled|\bcur(?:ed|ing)\b"
    r"|\bfir(?:ed|ing)\b|milled|milling|normali[sz]ing|solutioni[sz]|austeniti[sz]|homogeni[sz]ed"
    r"|\bheated|soak|pristine",
    re.IGNORECASE,
)
_LEAD_IN = re.compile(
    r"(?:(?:measured |\b)at|@|\bfor|\bwithin|heating rate(?: of)?:?|rate)? ?~? ?"
    r"(?:(?<![A-Za-z])[TlλfβbqP] ?[=~-] ?)?$"
)
_HAS_CONDITION = re.compile(r"\d ?(?:K|°|deg|nm|[μµ]m)|oom.temp|RT")
_MEASURED_AT = re.compile(r"^$|(?:(?:measured|determined|tested|obtained|(?<!ed)) at|T ?=) ?$")
_SUBSCRIPT = re.compile(r"([nσsρκ]) ?(\d{2,4}(?:\.\d{1,2})?)")
_WORDS = re.compile(r" (?:(?!and )[a-z]+ )?")
_GLUED = re.compile(r"(?<=[^\W\d_])(?=\d{2,4}(?:\.\d+)? ?(?:K|°C|degC|nm)\b|RT\b)")


@cache
def _units() -> dict[str, Unit]:
    return {name: unit for name, text in UNITS.items() if (unit := parse_unit(text))}


def condition_measured_in(unit: Unit | None) -> str | None:
    return next((name for name, own in _units().items() if unit and unit.measures(own)), None)


def as_conditions(quantity: Quantity) -> Conditions:
    """A range, such as that of an expansion coefficient, gives `_min` and `_max`."""
    name = condition_measured_in(quantity.unit)
    if name == "frequency" and re.match(r"10[2-9] ?Hz", quantity.printed):
        return ()  # 10³ Hz without its markup
    if name is None or (converted := quantity.to(_units()[name])) is None:
        return ()
    if converted.numbers[0] < 0 or (name == "wavelength" and converted.numbers[0] > 1e5):
        return ()  # a "~" that became "-", or a "μm" that lost its μ
    pairs = (
        (name, converted.value),
        (f"{name}_min", converted.min),
        (f"{name}_max", converted.max),
    )
    return tuple((key, x) for key, x in pairs if x is not None)


def stated_conditions(text: str) -> tuple[Conditions, str]:
    """The conditions in a heading, and the heading without them."""
    if not re.search(r"\d|RT|oom", text):
        return (), text
    text = _GLUED.sub(" ", text)
    found: Conditions = ()
    for quantity in reversed(find_quantities(text)):
        before = text[: quantity.start]
        lead = _LEAD_IN.search(before, max(len(before) - 24, 0))
        assert lead is not None
        # In "Tp 2 °C" the number is an index.
        index = re.match(r"[1-9]\b(?!\.)", quantity.printed) and not lead[0].strip()
        conditions = as_conditions(quantity)
        if conditions and not (index and conditions[0][0] == "temperature"):
            found = conditions + found
            text = f"{before[: lead.start()]} {text[quantity.end :]}"
    return found, text


def in_subscript(label: str) -> Conditions:
    """The condition in "n633" or "σ298". "σ300" may be in kelvin or Celsius, so it has none."""
    if (match := _SUBSCRIPT.fullmatch(label)) is None:
        return ()
    number = float(match[2])
    if match[1] == "n":
        return (("wavelength", number),) if number >= 200 else ()
    if number in (20, 25, 30):
        return (("temperature", number + 273.15),)
    return (("temperature", number),) if number >= 273 and number % 5 == 3 else ()


def applies(condition: str, found: Property) -> bool:
    """Whether a condition says something about this property: no Tg has a wavelength."""
    if condition.startswith("temperature"):
        return not found.unit.is_temperature
    if condition.startswith("heating_rate"):
        return found.unit.is_temperature or "expansion" in found.name
    if condition.startswith("wavelength"):
        return found.name == "refractive_index"
    if condition.startswith("load"):
        return "hardness" in found.name or "toughness" in found.name
    return not found.unit.is_temperature and found.name != "density"


def in_compression(text: str) -> bool:
    """Whether a heading or caption speaks of tests in compression alone."""
    return "ompressi" in text and not re.search("[Tt]ensi|[Ee]longation", text)


def is_amount(unit: Unit) -> bool:
    return unit.text.endswith("%")


def caption_conditions(caption: str, found: Property, vocabulary: Vocabulary) -> dict[str, float]:
    """Conditions that a caption states once, for this property or for the whole table."""
    caption = caption[:1000]
    if not _HAS_CONDITION.search(caption):
        return {}
    mentions = vocabulary.mentions(caption)
    stated: dict[str, set[float]] = {}
    for quantity in find_quantities(caption):
        lead = caption[max(quantity.start - 40, 0) : quantity.start]
        following = [
            m.property for m in mentions if _WORDS.fullmatch(caption, quantity.end, m.start)
        ]
        before = [m for m in mentions if m.end <= quantity.start][-1:]
        # "Density and hardness of the alloys at 300 K" holds for both.
        general = before and " of " in caption[before[0].end : quantity.start]
        owners = following or ([] if general else [m.property for m in before])
        for name, value in as_conditions(quantity):
            if name.startswith("temperature"):
                measured = following or _MEASURED_AT.search(lead)
                own = measured and not TREATMENT.search(lead) and owners in ([], [found])
            else:
                own = name != "wavelength" or [m.property for m in before] == [found]
            if own and name != "frequency" and applies(name, found):
                stated.setdefault(name, set()).add(value)
    return {name: values.pop() for name, values in stated.items() if len(values) == 1}
