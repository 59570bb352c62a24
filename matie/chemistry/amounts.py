"""Amounts that may hold variables, such as 0.7(1 - x), kept as polynomials."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

Monomial = tuple[str, ...]
Terms = tuple[tuple[Monomial, float], ...]

#: A coefficient this small is what rounding left of a difference.
_ZERO = 1e-12


@dataclass(frozen=True, slots=True)
class Amount:
    """`base`, the value with all variables at 0, plus coefficients times products of variables."""

    base: float
    terms: Terms = ()

    @staticmethod
    @lru_cache(maxsize=4096)
    def of(value: float | str) -> "Amount":
        """A number, or a variable by name."""
        return Amount(0.0, (((value,), 1.0),)) if isinstance(value, str) else Amount(float(value))

    @staticmethod
    def total(amounts: Iterable["Amount"]) -> "Amount":
        base, terms = 0.0, Terms()
        for amount in amounts:
            base += amount.base
            terms += amount.terms
        return _collect(base, terms)

    def __add__(self, other: "Amount") -> "Amount":
        return _collect(self.base + other.base, self.terms + other.terms)

    def __sub__(self, other: "Amount") -> "Amount":
        negated = tuple((monomial, -x) for monomial, x in other.terms)
        return _collect(self.base - other.base, self.terms + negated)

    def __mul__(self, other: "Amount") -> "Amount":
        if self is ONE:
            return other
        products = tuple(
            (tuple(sorted(a + b)), x * y)
            for a, x in (((), self.base), *self.terms)
            for b, y in (((), other.base), *other.terms)
            if a or b
        )
        return _collect(self.base * other.base, products)

    @property
    def variables(self) -> frozenset[str]:
        return frozenset([name for monomial, _ in self.terms for name in monomial])

    @property
    def constant(self) -> float | None:
        """The value, if it does not depend on a variable."""
        return None if self.terms else self.base

    def at(self, values: Mapping[str, float]) -> float:
        """The value for `values`. A variable that they lack counts as 0."""
        total = self.base
        for monomial, x in self.terms:
            for name in monomial:
                x *= values.get(name, 0.0)
            total += x
        return total


def _collect(base: float, terms: Terms) -> Amount:
    if terms:
        sums: dict[Monomial, float] = defaultdict(float)
        for monomial, coefficient in terms:
            sums[monomial] += coefficient
        terms = tuple(term for term in sorted(sums.items()) if abs(term[1]) > _ZERO)
    return Amount(base if abs(base) > _ZERO else 0.0, terms)


ONE = Amount(1.0)
