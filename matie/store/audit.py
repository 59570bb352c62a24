"""Precision from a random sample.

Record ids are hashes, so their order is a random order that needs no seed or state. The sample
is the run of judged records at its start: records that a reviewer picked for other reasons, such
as low confidence, count only once the audit reaches them.
"""

import math
import sqlite3
from dataclasses import dataclass

Z_95 = 1.959964


@dataclass(frozen=True)
class Precision:
    """`right` of `judged` records, with Wilson's 95% interval."""

    right: int
    judged: int
    low: float
    high: float

    @classmethod
    def of(cls, right: int, judged: int) -> "Precision":
        share, pull = right / judged, Z_95**2 / judged
        spread = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
        low, high = ((share + pull / 2 + sign * spread) / (1 + pull) for sign in (-1, 1))
        return cls(right, judged, max(low, 0), min(high, 1))

    def __str__(self) -> str:
        return (
            f"{self.right / self.judged:.1%} ({self.right} of {self.judged}; "
            f"95% interval {self.low:.1%} to {self.high:.1%})"
        )


def audit(connection: sqlite3.Connection) -> dict[str, Precision]:
    """Precision of "all" records and of each kind, where the audit has judged any."""
    figures = {}
    judged = connection.execute(
        "SELECT record_id, kind, model_was_right FROM verdicts WHERE record_id IS NOT NULL"
    ).fetchall()
    for kind in ("all", *sorted({kind for _, kind, _ in judged})) if judged else ():
        (first_open,) = connection.execute(
            "SELECT min(id) FROM records WHERE review IS NULL AND ? IN ('all', kind)",
            [kind],
        ).fetchone()
        sample = [
            right
            for record_id, its_kind, right in judged
            if kind in ("all", its_kind) and (not first_open or record_id < first_open)
        ]
        if sample:
            figures[kind] = Precision.of(sum(sample), len(sample))
    return figures
