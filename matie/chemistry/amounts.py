"""Amounts that may hold variables, such as 0.7(1 - x), kept as polynomials."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

Monomial = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Amount:
    """A sum of coefficients times products of variables. The constant term comes first."""

    terms: tuple[tuple[Monomial, float], ...] = ()

    @staticmethod
    def of(value: float | str) -> "Amount":
        """A number, or a variable by name."""
        return Amount((((value,), 1.0) if isinstance(value, str) else ((), value),))

    @staticmethod
    def total(amounts: Iterable["Amount"]) -> "Amount":
        return _collect(term for amount in amounts for term in amount.terms)

    def __add__(self, other: "Amount") -> "Amount":
        return Amount.total((self, other))

    def __sub__(self, other: "Amount") -> "Amount":
        return self + other * Amount.of(-1)

    def __mul__(self, other: "Amount") -> "Amount":
        return _collect(
            (tuple(sorted(a + b)), x * y) for a, x in self.terms for b, y in other.terms
        )

    @property
    def variables(self) -> frozenset[str]:
        return frozenset([name for monomial, _ in self.terms for name in monomial])

    @property
    def constant(self) -> float | None:
        """The value, if it does not depend on a variable."""
        return None if self.terms and self.terms[-1][0] else self.at({})

    def at(self, values: Mapping[str, float]) -> float:
        """The value for `values`. A variable that they lack counts as 0."""
        total = 0.0
        for monomial, x in self.terms:
            for name in monomial:
                x *= values.get(name, 0.0)
            total += x
        return total


def _collect(terms: Iterable[tuple[Monomial, float]]) -> Amount:
    sums: dict[Monomial, float] = defaultdict(float)
    for monomial, coefficient in terms:
        sums[monomial] += coefficient
    return Amount(tuple(term for term in sorted(sums.items()) if abs(term[1]) > 1e-12))


ONE = Amount.of(1.0)
