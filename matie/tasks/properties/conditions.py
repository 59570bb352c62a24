"""Nested properties: the temperature, pressure or wavelength at which a value holds."""

import re
from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from matie.chemistry.quantities import Quantity
from matie.chemistry.units import Unit, parse_unit
from matie.schema import Frozen
from matie.tasks.properties.sentences import Sentence
from matie.tasks.properties.vetoes import is_processing

_QUALIFIERS = (
    r"(?: (?:an?|the|applied|high|low|hydrostatic|{name}s?|of|only|[Tλ] ?=|P ?=)(?![a-z]))*+ ?\(?$"
)
_CLAUSE_END = re.compile(r";|\b(?:while|whereas|but|than|compared|which|after)\b")


class Condition(Frozen):
    """A quantity that follows one of `specifiers`, reported in `unit` under `name`.

    `of` names the properties that it applies to. By default it applies to all that are measured
    in another kind of unit.
    """

    name: str
    unit: str
    specifiers: tuple[str, ...] = ("at",)
    of: tuple[str, ...] = ()

    @model_validator(mode="after")
    def _unit_is_known(self) -> Self:
        if parse_unit(self.unit) is None:
            raise ValueError(f"the unit {self.unit!r} is unknown")
        return self

    @property
    def target(self) -> Unit:
        unit = parse_unit(self.unit)
        assert unit is not None
        return unit

    def quantities(self, sentence: Sentence, name: str) -> list[Quantity]:
        """The quantities of a sentence that could be this condition for the property `name`."""
        target = self.target
        if name not in (self.of or [name]) or sentence.reading.catalogue[name].unit.measures(
            target
        ):
            return []
        return [
            q
            for q in sentence.quantities
            if q.value is not None and q.unit and q.unit.measures(target)
        ]

    def specifier_of(self, text: str, quantity: Quantity) -> tuple[int, int] | None:
        """Where the specifier stands that leads up to `quantity`."""
        words = "|".join(map(re.escape, self.specifiers))
        lead = re.compile(rf"(?i:\b({words}))" + _QUALIFIERS.format(name=re.escape(self.name)))
        match = lead.search(text, max(0, quantity.start - 50), quantity.start)
        return match.span(1) if match else None


DEFAULT_CONDITIONS = (
    Condition(name="temperature", unit="K"),
    Condition(
        name="pressure",
        unit="GPa",
        specifiers=("at", "under"),
        of=(
            "band_gap",
            "curie_temperature",
            "neel_temperature",
            "superconducting_critical_temperature",
        ),
    ),
    Condition(name="wavelength", unit="nm", of=("refractive_index",)),
)


def condition_of(
    sentence: Sentence, name: str, listed: Sequence[Quantity], value: Quantity, condition: Condition
) -> Quantity | None:
    """The condition that the sentence gives for one member of a list of values, if it is plain."""
    text, first, last = sentence.text, listed[0], listed[-1]
    groups: dict[int, list[Quantity]] = {}
    for quantity in condition.quantities(sentence, name):
        groups.setdefault(quantity.group, []).append(quantity)
    stated = [
        group
        for group in groups.values()
        if not is_processing(text, group)
        and (condition.specifier_of(text, group[0]) or _is_adjective(sentence, group[0], name))
    ]
    target = sentence.reading.catalogue[name]
    others = [v for v in sentence.values if v.group != value.group and target.convert(v)]

    def reaches(start: int, end: int) -> bool:
        return not _CLAUSE_END.search(text, start, end) and not any(
            start <= v.start < end for v in others
        )

    after = [g for g in stated if g[0].start >= last.end and reaches(last.end, g[0].start)]
    before = [g for g in stated if g[-1].end <= first.start and reaches(g[-1].end, first.start)]
    # A condition just after another value is that value's, and one just before it too.
    before = [g for g in before if not any(0 <= g[0].start - v.end < 12 for v in others)]
    after = [g for g in after if _is_near(sentence, last, g[0])]
    if not (group := after[0] if after else before[-1] if before else None):
        return None
    if len(group) == 1:
        return group[0]
    return group[listed.index(value)] if len(group) == len(listed) else None


def _is_adjective(sentence: Sentence, quantity: Quantity, name: str) -> bool:
    """As in "a room-temperature ionic conductivity"."""
    return any(
        s.property == name
        and re.fullmatch(r"(?: [\w-]+){0,2} ", sentence.text[quantity.end : s.start])
        for s in sentence.specifiers
        if not quantity.printed[0].isdigit()
    )


def _is_near(sentence: Sentence, value: Quantity, condition: Quantity) -> bool:
    between = sentence.text[value.end : condition.start]
    return not re.search(r"\b(?:and|with|is|was|has|shows?)\b", between) or (
        not re.search(r"\d|\b(?:and|with) an? ", between) and len(between) < 50
    )
