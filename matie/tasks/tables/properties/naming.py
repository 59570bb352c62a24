"""Decides which property a series holds, from its headings, the paper and its values."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from matie.chemistry.catalogue import Property
from matie.chemistry.units import Unit
from matie.schema import Source
from matie.tasks.tables.properties.evidence import Evidence
from matie.tasks.tables.properties.glossary import Glossary
from matie.tasks.tables.properties.headings import Heading, read_heading
from matie.tasks.tables.properties.layout import Series
from matie.tasks.tables.properties.values import Reading, read_values
from matie.tasks.tables.properties.vocabulary import (
    Strength,
    excluded,
    is_derived,
    squeeze,
    symbol_parts,
)

#: Headings and captions of a recipe, whose "melting temperature" is that of the furnace.
_RECIPE = re.compile(
    r"(?:melting|annealing|holding|soaking|dwell) (?:time|duration|condition)|crucible|casting temp"
    r"|(?:preparation|synthesis|processing|fabrication) (?:condition|parameter)",
    re.IGNORECASE,
)
_FURNACE = re.compile(r"(?:melting|annealing|fusion)\W+temp", re.IGNORECASE)
_PRE_EXPONENTIAL = re.compile(r"[σs] ?[0o](?![.\d])|[σs] ?(?:dc|ac)? ?[*·×]? ?T\b")


@dataclass(frozen=True)
class Claim:
    """A property that a heading may stand for. `strength` is None where the heading names it."""

    property: Property
    unit: Unit | None
    strength: Strength | None = None
    symbol: str = ""


@dataclass(frozen=True)
class Named:
    """A series, its property and its values."""

    series: Series
    property: Property
    evidence: Evidence
    reading: Reading
    context: tuple[Source, ...] = ()


class Namer:
    """Names the series of one block of a table."""

    def __init__(self, block: Sequence[Series], glossary: Glossary) -> None:
        self._block, self._glossary, self._vocabulary = block, glossary, glossary.vocabulary
        self._table = block[0].view.table
        self._captioned = {
            mention.property.name
            for note in glossary.notes(self._table.index)
            for mention in self._vocabulary.mentions(note.text[:1000])
        }

    def named(self) -> list[Named]:
        options = [found for series in self._block if (found := self._options(series))]
        # Sure series vouch for their neighbours, and those for theirs: Tg for Tc, E for ν.
        settled: dict[int, Named] = {}
        for _ in range(3):
            present = {named.property.name for named in settled.values()}
            for i, candidates in enumerate(options):
                if best := self._best(candidates, present):
                    settled[i] = best
            if present == {named.property.name for named in settled.values()}:
                break
        return [
            named for _, named in sorted(settled.items()) if not self._is_setting(named, settled)
        ]

    def _options(self, series: Series) -> list[tuple[Claim, Series, Reading]]:
        numeric = series.view.numeric
        if not any(numeric[row][series.column] for row in series.body):
            return []
        headings = [read_heading(text) for text in series.headings]
        for claims in self._claims(headings):
            options = [
                (claim, series, reading)
                for claim in claims
                if (
                    reading := read_values(
                        series, headings, claim.property, claim.unit, self._block, self._glossary
                    )
                )
            ]
            if options:
                return options
        return []

    def _claims(self, headings: list[Heading]) -> Iterator[list[Claim]]:
        """Groups of rival claims, the most telling first: names, listed symbols, other symbols."""
        labels = [(h.splits[0][0] if h.splits else h.label) for h in headings]
        text = " ".join(labels)
        if not labels or is_derived(labels[-1]):
            return
        by_name = []
        for level in [*reversed(range(len(headings))), None]:
            if level is None or not is_derived(labels[level]):
                mentions = self._vocabulary.mentions(
                    text if level is None else headings[level].label
                )
                by_name += [
                    Claim(mention.property, unit)
                    for mention in mentions
                    if not excluded(mention.property, text)
                    and not is_derived(text if level is None else "")
                    for unit in _units(mention.property, headings, level, named=True)
                ]
        by_symbol, unlisted = [], []
        for level, heading in reversed(list(enumerate(headings))):
            for label, own in [*heading.splits, (heading.label, None)]:
                if not label or is_derived(label):
                    continue
                listed = self._vocabulary.symbols(label)
                for symbol, found, strength in listed:
                    if not excluded(found, text) and not (
                        "conductivity" in found.name and _PRE_EXPONENTIAL.match(label)
                    ):
                        units = _units(found, headings, level, own, named=False)
                        by_symbol += [Claim(found, unit, strength, symbol) for unit in units]
                symbol = squeeze(next(symbol_parts(label)))
                if 0 < len(symbol) <= 6 and symbol[0].isalpha() and (own or not heading.splits):
                    unlisted.append((level, symbol, own))
            if by_symbol:
                break
        # Under "Elastic moduli", the symbol says which.
        if by_symbol and "moduli" in text.lower():
            yield by_symbol
        yield from ([claim] for claim in by_name)
        defined = [
            Claim(gloss.property, unit, "rare", symbol)
            for level, symbol, own in unlisted[:2]
            if not _PRE_EXPONENTIAL.match(symbol)
            if own is None or any(p.accepts(own) for p in self._vocabulary.properties)
            for gloss in self._glossary.glosses(
                symbol, None if own and len(symbol) > 1 else self._table.index
            )
            if gloss.property and not excluded(gloss.property, text)
            for unit in _units(gloss.property, headings, level, own, named=False)
        ]
        yield by_symbol + defined

    def _best(
        self, options: list[tuple[Claim, Series, Reading]], present: set[str]
    ) -> Named | None:
        judged = [named for option in options if (named := self._judge(*option, present))]
        if not judged:
            return None
        best = max(judged, key=lambda named: named.evidence.rank)
        rivals = [
            n for n in judged if n.evidence is best.evidence and n.property is not best.property
        ]
        return None if rivals else best

    def _judge(
        self, claim: Claim, series: Series, reading: Reading, present: set[str]
    ) -> Named | None:
        found = claim.property
        named = Named(series, found, Evidence.NAME, reading)
        if claim.strength is None:
            return named
        if claim.strength == "strong" and (reading.unit_is_printed or reading.usual):
            return replace(named, evidence=Evidence.SYMBOL)
        local = self._glossary.glosses(claim.symbol, self._table.index)
        telling = reading.unit_is_printed and reading.usual and _has_telling_unit(found)
        if not local and telling and claim.strength == "weak":
            return replace(named, evidence=Evidence.UNIT)
        glosses = local or self._glossary.glosses(claim.symbol, None)
        if own := next((gloss for gloss in glosses if gloss.property is found), None):
            return replace(named, evidence=Evidence.DEFINED, context=(own.source,))
        if any(gloss.property or local for gloss in glosses):
            return None
        if not reading.usual and not reading.unit_is_printed:
            return None
        if (
            found.name in self._captioned
            and claim.symbol
            and (claim.strength == "weak" or found.name not in present or self._has_twin(series))
        ):
            return replace(named, evidence=Evidence.CAPTION)
        if claim.strength == "weak" and present & set(found.definition.beside):
            return replace(named, evidence=Evidence.NEIGHBOUR)
        if (
            not glosses
            and (claim.strength == "weak" or reading.unit_is_printed)
            and self._glossary.names(found)
        ):
            return replace(named, evidence=Evidence.PAPER)
        return None

    def _has_twin(self, series: Series) -> bool:
        return True

    def _is_setting(self, named: Named, settled: dict[int, Named]) -> bool:
        """Whether a melting or annealing temperature is a step of the recipe."""
        if not _FURNACE.search(" ".join(named.series.headings)):
            return False
        words = " | ".join([self._table.caption, *(h for s in self._block for h in s.headings)])
        if _RECIPE.search(words):
            return True
        if named.property.name != "annealing_temperature":
            return False
        beside = {other.property.name for other in settled.values()}
        return (
            named.series.column == 0
            or not beside & {"softening_temperature"}
            and not re.search("strain point", words, re.I)
        )


def _has_telling_unit(found: Property) -> bool:
    """Temperatures, energies and plain numbers are too common to tell what a symbol means."""
    return not found.unit.is_temperature and found.definition.unit not in (None, "%", "eV", "V")


def _units(
    found: Property,
    headings: list[Heading],
    level: int | None,
    own: Unit | None = None,
    *,
    named: bool,
) -> list[Unit | None]:
    """The unit that the headings give a property: [None] for none, and [] for a wrong one."""
    if own is not None:
        marked = headings[level or 0].marked_unit
        clash = marked is not None and len(marked.text) > 1 and not found.accepts(marked)
        return [own] if found.accepts(own) and not (clash and not marked.is_temperature) else []
    for i in reversed(range(len(headings))):
        heading = headings[i]
        if named or i != level:
            for label, unit in heading.splits:
                sure = unit is heading.marked_unit or not label or named
                if found.accepts(unit) and sure and (label or i != level):
                    return [unit]
        wrong = heading.marked_unit or next(
            (u for label, u in heading.splits if not label and i != level and len(u.text) > 1), None
        )
        # After a name, "(m)" is a symbol and no metre.
        if wrong and not (named and len(wrong.text) == 1 and wrong.text not in "%K"):
            if level is None or i >= level:
                return []
    return [None]
