"""Finds the values of a template's variables that give a table's amounts."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from matie.chemistry.composition import Expression
from matie.chemistry.composition_meaning import evaluate, substitute

_STEPS = 6
_SYMBOL = re.compile("[A-Z][a-z]?(?![a-z])")


def solve(
    template: Expression,
    targets: Mapping[str, float],
    known: Mapping[str, float],
    symbols: Mapping[str, str],
) -> dict[str, float] | None:
    """Values for all variables at which each constituent in `targets` has that percentage."""
    unknown = sorted(template.variables - known.keys())
    if len(unknown) > len(targets):
        return None

    def misses(point: Mapping[str, float]) -> list[float]:
        found = evaluate(template.meaning.shares, {**known, **point}, symbols, negative=True) or {}
        # What is added to a whole, as in "+ xEr2O3", is given in excess of it.
        total = template.whole or sum(found.values()) or 1
        return [100 * found.get(name, 0) / total - x for name, x in targets.items()]

    point = dict.fromkeys(unknown, 0.05)
    now = misses(point)
    for _ in range(_STEPS if unknown else 0):
        if max(map(abs, now)) < 1e-7:
            break
        moved = np.array([misses(point | {name: x + 1e-5}) for name, x in point.items()])
        step, _, _, singular_values = np.linalg.lstsq(((moved - now) / 1e-5).T, now, rcond=None)
        if singular_values[-1] <= 1e-6:
            return None
        point = {name: point[name] - by for name, by in zip(unknown, step.tolist(), strict=True)}
        now = misses(point)
    if max(map(abs, now), default=0) > 0.06:
        return None
    return {**known, **{name: round(x, 9) + 0.0 for name, x in point.items()}}


def constituent_for(name: str, names: Sequence[str]) -> str | None:
    """The one of `names` that a header means: itself, or Er2O3 for "Er"."""
    if name in names:
        return name
    if not _SYMBOL.fullmatch(name):
        return None
    matches = [other for other in names if (m := _SYMBOL.match(other)) and m[0] == name]
    return matches[0] if len(matches) == 1 else None


def names_of(expression: Expression, symbols: Mapping[str, str]) -> list[str]:
    return [substitute(name, symbols) for name in expression.names]
