"""The syntax tree of a composition expression."""

from collections.abc import Iterator
from dataclasses import dataclass

from matie.chemistry.amounts import ONE, Amount
from matie.schema import Basis


@dataclass(frozen=True, slots=True)
class Part:
    """An element, a placeholder or a bracketed mixture, with its subscript if one is printed."""

    body: "str | Mixture"
    count: Amount | None


@dataclass(frozen=True, slots=True)
class Term:
    """A chain of parts, such as Ca3(PO4)2, with its amount and unit if they are printed."""

    parts: tuple[Part, ...]
    text: str
    amount: Amount | None = None
    percent: bool = False
    basis: Basis | None = None

    @property
    def subscript_total(self) -> Amount:
        return Amount.total(part.count or ONE for part in self.parts)


@dataclass(frozen=True, slots=True)
class Mixture:
    """Terms and the separators between them."""

    terms: tuple[Term, ...]
    separators: str = ""

    def walk(self) -> Iterator[Term]:
        """Every term, at any depth."""
        for term in self.terms:
            yield term
            for part in term.parts:
                if isinstance(part.body, Mixture):
                    yield from part.body.walk()
