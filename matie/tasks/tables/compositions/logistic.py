"""Logistic regression on named features."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

Features = Mapping[str, float]


def probability(weights: Features, features: Features) -> float:
    score = sum(weights.get(name, 0.0) * value for name, value in features.items())
    return 1 / (1 + math.exp(-max(min(score, 30), -30)))


def fit(
    examples: Sequence[tuple[Features, bool, float]], prior: Features, strength: float
) -> dict[str, float]:
    """The weights for (features, label, weight) examples, held near `prior` by an L2 penalty.

    A feature that few examples have keeps about its prior weight, which no library's solver
    offers; Newton's method needs only a few lines at this size.
    """
    names = sorted({*prior, *(name for features, _, _ in examples for name in features)})
    start = np.array([prior.get(name, 0.0) for name in names])
    x = np.array([[features.get(name, 0.0) for name in names] for features, _, _ in examples])
    y, counts = (np.array([example[i] for example in examples], float) for i in (1, 2))
    weights = start.copy()
    for _ in range(60 if examples else 0):
        p = 1 / (1 + np.exp(-np.clip(x @ weights, -30, 30)))
        gradient = x.T @ (counts * (p - y)) + strength * (weights - start)
        curvature = (x.T * (counts * p * (1 - p))) @ x + strength * np.eye(len(names))
        step = np.linalg.solve(curvature, gradient)
        weights -= step / max(1.0, float(np.abs(step).max()))
    return {name: round(float(weight), 4) for name, weight in zip(names, weights, strict=True)}
