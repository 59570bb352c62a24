"""Chemical formulas with numeric subscripts."""

import re
from collections import defaultdict
from functools import lru_cache

from matie.chemistry.elements import ELEMENTS
from matie.text.fold import fold

MAX_LENGTH = 200

_COUNT = r"(?:[1-9]/[1-9]|\d+(?:\.\d+)?)"
_TOKEN = re.compile(rf"([(\[{{])|(?:([A-Z][a-z]?)|([)\]}}]))({_COUNT})?")
_ADDUCT = re.compile(rf"[·*]({_COUNT})?|\.(\d*)(?=H2O$)")
_CLOSING = {"(": ")", "[": "]", "{": "}"}


def parse_formula(text: str) -> dict[str, float] | None:
    """Atoms per formula unit, or None unless all of `text` is one formula.

    Takes nested brackets, decimal and fractional subscripts, and hydrates.

    >>> parse_formula("Ca3(PO4)2")
    {'Ca': 3.0, 'P': 2.0, 'O': 8.0}
    """
    atoms = _parse(text) if len(text) <= MAX_LENGTH else None
    return dict(atoms) if atoms else None


def number(count: str | None) -> float:
    """A subscript's value: "2", "0.5", "3/2", or 1 where none is written."""
    above, _, below = (count or "1").partition("/")
    return float(above) / float(below or 1)


@lru_cache(maxsize=8192)
def _parse(text: str) -> dict[str, float] | None:
    first, *rest = _ADDUCT.split(fold(text))
    counts = [None, *(a or b for a, b in zip(rest[::3], rest[1::3], strict=True))]
    total: dict[str, float] = defaultdict(float)
    for count, part in zip(counts, [first, *rest[2::3]], strict=True):
        if not (atoms := _atoms(part)):
            return None
        for element, amount in atoms.items():
            total[element] += amount * number(count)
    return total


def _atoms(text: str) -> dict[str, float] | None:
    stack: list[tuple[str, dict[str, float]]] = [("", defaultdict(float))]
    position = 0
    while token := _TOKEN.match(text, position):
        position = token.end()
        opening, element, closing, count = token.groups()
        if opening:
            stack.append((_CLOSING[opening], defaultdict(float)))
        elif element in ELEMENTS:
            stack[-1][1][element] += number(count)
        elif closing == stack[-1][0] and stack[-1][1]:
            for inner, amount in stack.pop()[1].items():
                stack[-1][1][inner] += amount * number(count)
        else:
            return None
    return stack[0][1] if position == len(text) and len(stack) == 1 else None
