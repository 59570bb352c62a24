"""The syntax tree of a composition expression."""

from typing import NamedTuple

from matie.chemistry.amounts import ONE, Amount
from matie.schema import Basis


class Part(NamedTuple):
    """An element, a placeholder or a bracketed mixture, with its subscript if one is printed."""

    body: "str | Mixture"
    subscript: Amount | None


class Term(NamedTuple):
    """A chain of parts, such as Ca3(PO4)2, with its amount and unit if they are printed."""

    parts: tuple[Part, ...]
    text: str
    amount: Amount | None = None
    percent: bool = False
    basis: Basis | None = None

    @property
    def subscript_total(self) -> Amount:
        return Amount.total([part.subscript or ONE for part in self.parts])


class Mixture(NamedTuple):
    """Terms and the separators between them."""

    terms: tuple[Term, ...]
    separators: str = ""
