"""The kinds of evidence for a series' property, and how far each can be trusted."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from statistics import median

from matie.chemistry.catalogue import Property
from matie.schema import Source
from matie.tasks.tables.properties.layout import Series
from matie.tasks.tables.properties.values import Reading


class Evidence(Enum):
    """From the weakest to the strongest."""

    SUBJECT = "the caption alone names it"
    PAPER = "an ambiguous symbol, and the paper names the property"
    NEIGHBOUR = "an ambiguous symbol beside a related property"
    CAPTION = "an ambiguous symbol, and the caption names the property"
    UNIT = "an ambiguous symbol with a telling unit"
    SYMBOL = "a symbol with one meaning"
    DEFINED = "a symbol that the paper defines"
    NAME = "the heading names it"

    @cached_property
    def rank(self) -> int:
        return list(Evidence).index(self)


#: Precision on labelled tables and the number of series behind it, as printed by
#: `benchmarks/table_properties.py`.
MEASURED = {
    Evidence.SUBJECT: (1.00, 8),
    Evidence.PAPER: (1.00, 11),
    Evidence.NEIGHBOUR: (0.95, 68),
    Evidence.CAPTION: (0.93, 35),
    Evidence.UNIT: (0.87, 93),
    Evidence.SYMBOL: (0.96, 313),
    Evidence.DEFINED: (0.88, 77),
    Evidence.NAME: (0.98, 207),
}
#: A precision is shrunk towards PRIOR as if that came from PRIOR_SERIES more series.
PRIOR, PRIOR_SERIES = 0.75, 10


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


def confidence(named: Named) -> float:
    """Inferred units and unusual values are too rare in the labels to earn more than PRIOR."""
    if named.reading.inferred or not named.reading.usual:
        return PRIOR
    precision, series = MEASURED[named.evidence]
    return round((precision * series + PRIOR * PRIOR_SERIES) / (series + PRIOR_SERIES), 2)
