"""Decides which property a series holds, from its headings, the paper and its values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import median

from matie.chemistry.catalogue import Property
from matie.schema import Source
from matie.tasks.tables.properties.claims import Claim, claims
from matie.tasks.tables.properties.evidence import Evidence
from matie.tasks.tables.properties.glossary import Gloss, Glossary
from matie.tasks.tables.properties.headings import Heading, read_heading
from matie.tasks.tables.properties.layout import Series
from matie.tasks.tables.properties.values import Reading, ValueReader
from matie.tasks.tables.properties.vocabulary import is_derived, touches

#: Words of a recipe, whose "melting temperature" is that of the furnace.
_RECIPE = re.compile(
    r"(?:melting|annealing|holding|soaking|dwell) (?:time|duration|condition)|crucible|casting temp"
    r"|(?:preparation|synthesis|processing|fabrication) (?:condition|parameter)",
    re.IGNORECASE,
)
_FURNACE = re.compile(r"(?:melting|annealing|fusion)\W+temp", re.IGNORECASE)
#: Headings that leave it to the caption to say what their values are.
_SILENT = re.compile(
    r"(?:values?|exp\w*|meas\w*|calc\w*|theor\w*|obs\w*|predicted|this (?:work|study)|literature"
    r"|present(?: work| study)?|mean|average|(?:before|after) \w+|as.\w+|annealed|dil\w*|DSC|DTA|DMA|TMA"
    r"|[xy] ?= ?[\d.]+)?\.?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Named:
    """A series, its property and its values."""

    series: Series
    property: Property
    evidence: Evidence
    reading: Reading
    context: tuple[Source, ...] = ()

    @cached_property
    def typical(self) -> float:
        return median(values[0].numbers[0] for values in self.reading.values.values())


_Option = tuple[Claim, Named]


class Namer:
    """Names the series of one block of a table."""

    def __init__(self, block: Sequence[Series], glossary: Glossary) -> None:
        self._block, self._glossary = block, glossary
        self._table = block[0].view.table
        self._reader = ValueReader(block, glossary)

    @cached_property
    def _notes(self) -> str:
        return " ".join(note.text for note in self._glossary.notes(self._table.index))[:2000]

    @cached_property
    def _captioned(self) -> dict[str, Property]:
        return {
            m.property.name: m.property for m in self._glossary.vocabulary.mentions(self._notes)
        }

    def named(self) -> list[Named]:
        options = [found for series in self._block if (found := self._options(series))]
        # Sure series vouch for their neighbours, and those for theirs: Tg for Tc, E for ν.
        settled: list[Named] = []
        for _ in range(3):
            before = len(settled)
            settled = [best for rivals in options if (best := self._best(rivals, settled))]
            if len(settled) in (before, len(options)):
                break
        return [named for named in settled if not self._is_setting(named, settled)]

    def by_caption(self) -> list[Named]:
        """The series of a table whose caption starts with its only property."""
        caption = self._table.caption[:300]
        mentions = self._glossary.vocabulary.mentions(caption)
        if len(mentions) != 1 or mentions[0].start > 25 or is_derived(caption[: mentions[0].end]):
            return []
        found, named = mentions[0].property, []
        for series in self._block[1:]:
            headings = [read_heading(text) for text in series.headings]
            if headings and all(self._is_silent(heading, found) for heading in headings):
                units = (u for h in headings for _, u in h.splits if found.accepts(u))
                reading = self._reader.read(series, headings, found, next(units, None))
                if reading and reading.usual and not reading.inferred:
                    named.append(Named(series, found, Evidence.SUBJECT, reading))
        return named

    def _is_silent(self, heading: Heading, found: Property) -> bool:
        if heading.marked_unit and not found.accepts(heading.marked_unit):
            return False
        method = found.unit.is_temperature and heading.stem.startswith("T ")
        return bool(_SILENT.fullmatch(heading.stem[2 * method :]))

    def _options(self, series: Series) -> list[_Option]:
        numeric, column = series.view.numeric, series.column
        if all(numeric[row][at] for row, at in series.headings.values()):
            return []
        if not any(numeric[row][column] for row in series.body):
            return []
        headings = [read_heading(text) for text in series.headings]
        for rivals in claims(headings, self._table.index, self._glossary):
            options = []
            for claim in map(self._narrowed, dict.fromkeys(rivals)):
                if reading := self._reader.read(series, headings, claim.property, claim.unit):
                    options.append((claim, Named(series, claim.property, Evidence.NAME, reading)))
            if options:
                return options
        return []

    def _narrowed(self, claim: Claim) -> Claim:
        """A "conductivity" or "σ" is ionic under a caption that names only that kind."""
        name = claim.property.name
        narrower = [
            other
            for other in self._captioned.values()
            if other.definition.kind_of == name and name not in self._captioned
        ]
        return replace(claim, property=narrower[0]) if len(narrower) == 1 else claim

    def _best(self, options: Iterable[_Option], settled: Sequence[Named]) -> Named | None:
        """The claim with the best evidence, unless another property has as good a one."""
        judged = [found for option in options if (found := self._judge(*option, settled))]
        best = max(judged, key=_merit, default=None)
        if best and any(_merit(n) == _merit(best) and n.property != best.property for n in judged):
            return None
        return best

    def _judge(self, claim: Claim, named: Named, settled: Sequence[Named]) -> Named | None:
        found, reading = claim.property, named.reading
        if claim.strength is None:
            return named
        if claim.strength == "strong":
            return replace(named, evidence=Evidence.SYMBOL)
        weak = claim.strength == "weak"
        local = self._glossary.glosses(claim.symbol, self._table.index)
        telling = weak and reading.usual and not reading.inferred and _has_telling_unit(found)
        if telling and not any(gloss.property is found for gloss in local):
            return replace(named, evidence=Evidence.UNIT)
        # A letter means many things in one paper, so only the table's own notes settle it.
        far = not local and (len(claim.symbol) > 1 or found.definition.unit is not None)
        glosses = self._glossary.glosses(claim.symbol, None) if far else local
        if own := next((gloss for gloss in glosses if gloss.property is found), None):
            return replace(named, evidence=Evidence.DEFINED, context=(own.source,))
        if local or (len(claim.symbol) > 1 and any(self._rules_out(g, claim) for g in glosses)):
            return None
        evidence = self._circumstantial(claim, named, settled)
        return evidence and replace(named, evidence=evidence)

    def _rules_out(self, gloss: Gloss, claim: Claim) -> bool:
        """Loose wording, such as "melting temperature Tl", does not make Tl another quantity."""
        listed = self._glossary.vocabulary.symbols(claim.symbol)
        return gloss.property is None or any(gloss.property is found for _, found, _ in listed)

    def _circumstantial(
        self, claim: Claim, named: Named, settled: Sequence[Named]
    ) -> Evidence | None:
        """The support for an ambiguous symbol that the paper does not define."""
        found, reading = claim.property, named.reading
        others = [other for other in settled if other.series is not named.series]
        if self._contradicts_glass_transition(named, others):
            return None
        unitless = reading.inferred or found.definition.unit is None
        if unitless and not found.unit.is_temperature:
            # A row "D" may be a sample, and a second "d" beside the density is not one.
            lone_row = reading.inferred and named.series.view.transposed and not others
            taken = reading.inferred and any(other.property is found for other in others)
            if lone_row or taken or not reading.usual:
                return None
        if found.name in self._captioned or touches(found, self._notes.lower()):
            return Evidence.CAPTION
        if reading.inferred and not found.unit.is_temperature:
            return None
        beside = found.definition.beside if claim.strength == "weak" else ()
        if any(other.property.name in beside for other in others):
            return Evidence.NEIGHBOUR
        if len(claim.symbol) > 1 and (
            self._glossary.names(found) or self._glossary.has_symbol_of(beside)
        ):
            return Evidence.PAPER
        return None

    @staticmethod
    def _contradicts_glass_transition(named: Named, settled: Sequence[Named]) -> bool:
        """A glass softens, crystallises and melts above Tg, so a Tc below it is something else."""
        glass = "glass_transition_temperature"
        if not named.property.unit.is_temperature or glass not in named.property.definition.beside:
            return False
        transitions = [other.typical for other in settled if other.property.name == glass]
        return bool(transitions) and named.typical < min(transitions)

    def _is_setting(self, named: Named, settled: Sequence[Named]) -> bool:
        """Whether a melting or annealing temperature is a step of the recipe."""
        if not _FURNACE.search(named.series.title):
            return False
        words = " | ".join([self._table.caption, *(series.title for series in self._block)])
        if _RECIPE.search(words):
            return True
        if named.property.name != "annealing_temperature":
            return False
        # The annealing point comes with the other fixed points of the viscosity curve.
        softens = any(other.property.name == "softening_temperature" for other in settled)
        return named.series.column == 0 or not (softens or "strain" in words.lower())


def _merit(named: Named) -> tuple[bool, int]:
    return named.reading.usual, named.evidence.rank


def _has_telling_unit(found: Property) -> bool:
    """Temperatures, energies and plain numbers are too common to tell what a symbol means."""
    return not found.unit.is_temperature and found.definition.unit not in (None, "%", "eV", "V")
