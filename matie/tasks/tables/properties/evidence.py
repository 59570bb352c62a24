"""The kinds of evidence for a series' property, and how far each can be trusted."""

from enum import Enum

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

    @property
    def rank(self) -> int:
        return list(Evidence).index(self)


def confidence(evidence: Evidence, reading: Reading) -> float:
    return 0.9
