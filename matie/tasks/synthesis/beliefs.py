"""What a network, or several together, believe of a window of words, and the graph that follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from matie.tasks.synthesis.coding import Floats
from matie.tasks.synthesis.graph import Link, Span


@dataclass(frozen=True)
class Beliefs:
    """`odds` are the log-odds of a synthesis sentence. The rest are probabilities whose class 0 is
    none: `spans` [W, width, types + 1] by first word and width, and, once the entities are
    decided, `pairs(entities)` [E, E, relations + 1] by head and tail.
    """

    odds: float
    spans: Floats
    pairs: Callable[[Sequence[Span]], Floats]

    @classmethod
    def mean(cls, many: Sequence["Beliefs"]) -> "Beliefs":
        return cls(
            fmean(one.odds for one in many),
            np.mean([one.spans for one in many], 0),
            lambda entities: np.mean([one.pairs(entities) for one in many], 0),
        )


def best_links(
    pairs: Floats, entities: Mapping[Span, float], relations: Sequence[str], threshold: float
) -> list[Link]:
    """A link is as likely as its type and both its ends together, and has one direction."""
    spans, ends = list(entities), np.array(list(entities.values()))
    probabilities = pairs[..., 1:]
    best = probabilities.max(-1) * ends[:, None] * ends
    chosen = np.argwhere((best > threshold) & (best > best.T))
    return [(relations[probabilities[h, t].argmax()], spans[h], spans[t]) for h, t in chosen]
