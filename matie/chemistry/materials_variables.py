"""Formulas that stand for a series: "CsPbX3 (X = Cl, Br, I)" and "Zn1-xMgxO (x = 0.1, 0.2)"."""

import re
from typing import NamedTuple

_MEMBER = r"(?:[A-Z][A-Za-z]?(?![a-z])|\d+(?:\.\d+)?(?![\d.]*\d| ?(?:[-%°]|m?eV|K\b|to )))"
_SEPARATOR = r",? (?:and|or) |[,/] ?"
#: A variable's name, then its values.
SETTING = rf"([A-Z][A-Za-z]?|[xyzδn]) ?= ?({_MEMBER}(?:(?:{_SEPARATOR}){_MEMBER}){{0,40}})"
_DEFINITION = re.compile(
    rf"(?: [a-z-]+){{0,2}}?(?: ?(\()(?:where |with )?|,? (?:where|with|for) ){SETTING}(?(1)\)?)"
)


class Variable(NamedTuple):
    """A variable and its values. The words that list them stop at `end`."""

    name: str
    values: tuple[str, ...]
    end: int


def variable_after(text: str, formula: str, position: int) -> Variable | None:
    """The variable of `formula` whose values are listed at `position`."""
    match = _DEFINITION.match(text, position)
    if match and holds_variable(formula, match[2]):
        return Variable(match[2], listed_values(match[3]), match.end())
    return None


def listed_values(values: str) -> tuple[str, ...]:
    """The members of the second group of `SETTING`."""
    return tuple(re.split(_SEPARATOR, values))


def holds_variable(formula: str, name: str) -> bool:
    return bool(_occurrence(name).search(formula))


def member_name(formula: str, name: str, value: str) -> str:
    """One member of the series. An element takes its variable's place; a number is appended."""
    if value[0].isdigit():
        return f"{formula} ({name} = {value})"
    return _occurrence(name).sub(value, formula)


def _occurrence(name: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(name)}(?![a-w])")
