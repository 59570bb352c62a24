"""From the functions' votes to one probability: by majority, or by Snorkel's `LabelModel`."""

import math
import warnings
from collections.abc import Sequence
from itertools import starmap
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, PositiveFloat, PositiveInt

from matie.config import Registrable
from matie.tasks.screening.functions import Vote

#: One row per sentence and one column per function.
VoteMatrix = NDArray[np.int64]
Fraction = Annotated[float, Field(gt=0, lt=1)]


def majority(votes: Sequence[int]) -> float:
    """The share of yes among the votes cast, with one more vote of each kind as a prior."""
    yes, no = votes.count(Vote.YES), votes.count(Vote.NO)
    return (yes + 1) / (yes + no + 2)


def analyse(votes: VoteMatrix) -> dict[str, list[float]]:
    """The share of sentences on which each function votes, votes with another, and disagrees."""
    from snorkel.labeling import LFAnalysis

    analysis = LFAnalysis(votes)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # SciPy's, to Snorkel.
        return {
            "coverage": analysis.lf_coverages().tolist(),
            "overlap": analysis.lf_overlaps().tolist(),
            "conflicts": analysis.lf_conflicts().tolist(),
        }


class LabelModel(Registrable):
    """Snorkel learns each function's accuracy from their agreement alone.

    Its posterior is a sum of log odds, one for each vote cast, so only those are kept and
    prediction needs no Snorkel. `class_balance` is the share of positive sentences; by default,
    that of the majority vote.
    """

    def __init__(
        self,
        *,
        epochs: PositiveInt = 200,
        lr: PositiveFloat = 0.01,
        class_balance: Fraction | None = None,
        seed: int = 123,
    ) -> None:
        self._epochs, self._lr, self._balance, self._seed = epochs, lr, class_balance, seed
        self._prior = 0.0
        self._log_odds: list[list[float]] = []

    def fit(self, votes: VoteMatrix) -> Any:
        """Returns Snorkel's fitted model."""
        from snorkel.labeling.model import LabelModel as Snorkel

        balance = self._balance or float(np.mean([majority(v) > 0.5 for v in votes.tolist()]))
        model = Snorkel(cardinality=2, verbose=False)
        model.fit(
            votes,
            class_balance=[1 - balance, balance],
            n_epochs=self._epochs,
            lr=self._lr,
            seed=self._seed,
            progress_bar=False,
        )
        given_class = np.log(model.get_conditional_probs()[:, 1:, :])  # function, vote, class
        self._log_odds = (given_class[..., 1] - given_class[..., 0]).tolist()
        self._prior = math.log(balance / (1 - balance))
        return model

    def probability(self, votes: Sequence[int]) -> float:
        return sigmoid(self._prior + sum(starmap(self.weight, enumerate(votes))))

    def weight(self, function: int, vote: int) -> float:
        return 0.0 if vote == Vote.ABSTAIN else self._log_odds[function][vote]

    def save(self) -> dict[str, Any]:
        return {"prior": self._prior, "log_odds": self._log_odds}

    def load(self, state: dict[str, Any]) -> None:
        self._prior, self._log_odds = state["prior"], state["log_odds"]


def sigmoid(score: float) -> float:
    return 0.5 + math.tanh(score / 2) / 2
