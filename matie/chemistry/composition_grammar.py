"""A recursive-descent parser for composition expressions (DiSCoMaT, section 5 and figure 2).

    mixture   = term {separator term}
    term      = amount [unit] chain | chain [amount [unit]]
    chain     = part {part}
    part      = (element | placeholder | "(" mixture ")") [subscript]
    amount    = factor {factor}
    factor    = number | variable | "(" sum ")"
    sum       = amount {("+" | "-") amount}
    subscript = number | sum

The paper's first pattern (40Bi2O3·60B2O3) is a mixture of terms, its second
((40Bi2O3+60B2O3)30-(AgI+AgCl)70) has subscripts on brackets, and its third (20(AgI:2AgCl)) has
amounts before them. Each rule takes the longest prefix that it can, which is how expressions are
found inside running text.
"""

import re
from dataclasses import replace

from matie.chemistry.amounts import Amount
from matie.chemistry.composition_tree import Mixture, Part, Term
from matie.chemistry.elements import ELEMENTS, PLACEHOLDERS, alternatives
from matie.chemistry.formula import number
from matie.schema import Basis

MAX_DEPTH = 5
MAX_FACTORS = 3

_WORD_END = r"(?![a-w]|[xyz][a-z])"
SYMBOL = alternatives(ELEMENTS | PLACEHOLDERS) + _WORD_END
UNIT = (
    r"(?:(?:mol|mole|molar|at|atom|atomic|wt|weight|mass|vol)\.? ?(?:%|pct|per ?cent)"
    r"|%\.? ?(?:mol|at|wt)\b\.?|%)"
)
_SYMBOL = re.compile(SYMBOL)
_NUMBER = re.compile(r" ?([1-9]/[1-9](?![\d.])|\d{1,6}(?:\.\d+)?|(?<![\w.])\.\d+)(?!\d)")
_FRACTION_BY = re.compile(r"/([1-9]\d*)")
_VARIABLE = re.compile(r" ?([xyzδ])(?![a-w]|[xyz]{2})")
_UNIT = re.compile(rf" ?(?:{UNIT}|\({UNIT}\))(?: of)?", re.I)
_OPEN = re.compile(r" ?([(\[{]) ?")
_CLOSE = re.compile(r" ?[)\]}]")
_SIGN = re.compile(r" ?([-+])")
_TIMES = re.compile(r" ?[·*×]? ?")
_SEPARATOR = re.compile(
    r"(?P<sign> ?(?:--|[-+·*×:/_]) ?| x (?=\d))|(?P<comma>,? and |[,;] ?)"
    r"|(?P<stop>\.(?=[\d(\[xyzA-Z])| ?\. (?=[\d(][\d.()xyz -]*[A-Z][a-z]?\d?[A-Z]))| |(?=[(\[xyz])"
)
_AMOUNT = r"(\d{1,3}(?:\.\d+)?)"
_TRAILING = re.compile(rf" ?\( ?{_AMOUNT} ?(%?) ?\)|(?: ?[-:=] ?| ){_AMOUNT}")
_UNCERTAINTY = re.compile(r" ?(?:±|\+-) ?\d+(?:\.\d+)?")
_MEASURE = re.compile(r" ?(?:%|°|[a-w]{1,3}\b|mol|deg|[KM]\b|[MG]Pa)")
_DASHED = re.compile(
    r"-[A-Z][a-z]?\d?O\d?(?:, \d[\d.]*-[A-Z])|(?<=, \d)-[A-Z]|(?<=, \d\d)-[A-Z]"
    r"|(?<=\.\d)-[A-Z][a-z]?\d?O"
)
_TERM_START = re.compile(r" ?[A-Z(\[]")
_CAPITAL = re.compile(r" ?[A-Z]")
_CHARGE = re.compile(r"[⁰-⁹¹²³]?[⁺⁻]|\+(?![\w(\[-]| [\d(\[A-Z])")


def basis_of(unit: str) -> Basis | None:
    """The basis that a unit such as "wt.%" names."""
    if re.search("wt|weight|mass", unit, re.I):
        return "wt"
    return "mol" if re.search("mol|at", unit, re.I) else None


class Parser:
    """Parses folded text with single spaces.

    "Zr46-xNbx" and "P2O5-xAl2O3" look alike, so whether an element's subscript may hold a
    variable is the caller's choice: `variable_subscripts`.
    """

    def __init__(self, text: str, *, variable_subscripts: bool) -> None:
        self._text = text
        self._variable_subscripts = variable_subscripts
        self._groups: dict[int, tuple[Mixture, int] | None] = {}
        self._depth = 0

    def mixture(self, start: int) -> tuple[Mixture, int] | None:
        """The longest mixture at `start`, and where it ends."""
        if not (first := self._term(start)):
            return None
        term, end = first
        listed = self._with_trailing_amount(term, end)
        if listed and (mixture := self._continue(*listed, trailing=True))[0].separators:
            return mixture
        return self._continue(term, end, trailing=False)

    def _continue(self, first: Term, end: int, *, trailing: bool) -> tuple[Mixture, int]:
        terms, separators = [first], ""
        while separator := _SEPARATOR.match(self._text, end):
            mark = "," if separator["comma"] else separator[0].strip()[:1] or " "
            found = self._term(separator.end())
            if found and trailing:
                found = self._with_trailing_amount(*found)
            if not found or not self._may_join(terms, mark, found[0]):
                break
            term, end = found
            terms.append(term)
            separators += "·" if mark in "*×.x" else mark
        return Mixture(tuple(terms), separators), end

    def _may_join(self, terms: list[Term], mark: str, term: Term) -> bool:
        """Commas, spaces and slashes also end expressions, so they need amounts on both sides."""
        if mark not in ", /_x":
            return True
        total = Amount.total(t.amount for t in terms if t.amount).constant
        full = total is not None and (abs(total - 100) < 1e-6 or total > 100)
        repeated = any(term.text == other.text for other in terms)
        return bool(terms[-1].amount and term.amount) and not full and not repeated

    def _term(self, start: int) -> tuple[Term, int] | None:
        if found := self._amount(start):
            amount, position = found
            unit = _UNIT.match(self._text, position)
            position = unit.end() if unit else position
            # A dash may follow the amount: (1-x)-(0.6Li2S·0.4SiS2), and 72-SiO2, 13-Na2O.
            if self._text.startswith(")-(", position - 1) or _DASHED.match(self._text, position):
                position += 1
            gap = _TIMES.match(self._text, position)
            if gap and (chain := self._chain(gap.end(), after_amount=True)):
                return _measured(chain[0], amount, unit[0] if unit else ""), chain[1]
        chain = self._chain(start, after_amount=False)
        if chain and self._text.startswith("(", chain[1]):  # AgI(x)-AgPO3(1-x)
            found = self._factor(chain[1], numbers=False)
            if found and len(chain[0].parts) > 1 and not _TERM_START.match(self._text, found[1]):
                return _measured(chain[0], found[0], ""), found[1]
        return chain

    def _with_trailing_amount(self, term: Term, end: int) -> tuple[Term, int] | None:
        """SiO2 (70), SiO2: 70 and SiO2 70 wt%."""
        if term.amount or not (match := _TRAILING.match(self._text, end)):
            return None
        unit = _UNIT.match(self._text, match.end())
        end = unit.end() if unit else match.end()
        if match[3] and _CAPITAL.match(self._text, end):
            return None
        amount = Amount.of(float(match[1] or match[3]))
        return _measured(term, amount, unit[0] if unit else match[2] or ""), end

    def _chain(self, start: int, *, after_amount: bool) -> tuple[Term, int] | None:
        parts: list[Part] = []
        end, spaced_out = start, False
        while True:
            gap = bool(parts) and self._text.startswith(" ", end)
            if not (found := self._body(end + gap)):
                break
            body, position = found
            subscript = self._subscript(position, body, len(parts), after_amount)
            bare_symbol = isinstance(body, str) and not subscript
            if gap and not (parts[-1].count and (subscript or (bare_symbol and spaced_out))):
                break
            if parts and not subscript and _is_remark(body):
                break
            spaced_out = bool(subscript) and self._text[position] == " "
            count, end = subscript or (None, position)
            parts.append(Part(body, count))
        if parts and (charge := _CHARGE.match(self._text, end)):
            dopant = after_amount and len(parts) == 1 and isinstance(parts[0].body, str)
            symbol = str(parts[0].body)
            return (Term((Part(symbol, None),), symbol), charge.end()) if dopant else None
        if not parts:
            return None
        text = _UNCERTAINTY.sub("", self._text[start:end]).replace(" ", "")
        return Term(tuple(parts), text), end

    def _body(self, start: int) -> tuple[str | Mixture, int] | None:
        if symbol := _SYMBOL.match(self._text, start):
            return symbol[0], symbol.end()
        if self._text[start : start + 1] not in ("(", "[", "{") or self._depth >= MAX_DEPTH:
            return None
        if start not in self._groups:
            self._depth += 1
            inner = self.mixture(start + 1 + self._text.startswith(" ", start + 1))
            self._depth -= 1
            closing = inner and _CLOSE.match(self._text, inner[1])
            self._groups[start] = (inner[0], closing.end()) if inner and closing else None
        return self._groups[start]

    def _subscript(
        self, start: int, body: str | Mixture, index: int, after_amount: bool
    ) -> tuple[Amount, int] | None:
        if self._variable_subscripts:
            found = self._sum(start, subscript=True)
            if found and found[0].variables:
                return found
        if not (match := _NUMBER.match(self._text, start)):
            return None
        if self._text[start] == " ":
            # After a space, a number may be the next term's amount or the start of a measurement.
            if _MEASURE.match(self._text, match.end()) and len(match[1]) > 1 and index == 0:
                return None
            if _UNIT.match(self._text, match.end()):
                return None
            if after_amount and isinstance(body, str):
                followed = _CAPITAL.match(self._text, match.end())
                if len(match[1]) > 1 or (followed and index > 0):
                    return None
        uncertainty = _UNCERTAINTY.match(self._text, match.end())
        return Amount.of(number(match[1])), (uncertainty or match).end()

    def _sum(self, start: int, *, subscript: bool = False) -> tuple[Amount, int] | None:
        """In a subscript only variables follow a sign: "Se100-x" is a sum, "O3-20PbO" is not."""
        if not (first := self._amount(start)):
            return None
        total, end = first
        while (sign := _SIGN.match(self._text, end)) and (found := self._amount(sign.end())):
            bracketed = _OPEN.match(self._text, sign.end()) and total.constant not in (1, 100)
            if subscript and (not found[0].variables or bracketed or first[0].variables):
                break
            total, end = total + found[0] if sign[1] == "+" else total - found[0], found[1]
        return total, end

    def _amount(self, start: int) -> tuple[Amount, int] | None:
        if not (first := self._factor(start, numbers=True)):
            return None
        product, end = first
        for _ in range(MAX_FACTORS - 1):
            if not (found := self._factor(end, numbers=False)):
                break
            if product.variables & found[0].variables or not found[0].variables:
                break
            product, end = product * found[0], found[1]
        if product.variables and (divisor := _FRACTION_BY.match(self._text, end)):
            product, end = product * Amount.of(1 / int(divisor[1])), divisor.end()
        return product, end

    def _factor(self, start: int, *, numbers: bool) -> tuple[Amount, int] | None:
        if numbers and (match := _NUMBER.match(self._text, start)):
            return Amount.of(number(match[1])), match.end()
        if match := _VARIABLE.match(self._text, start):
            return Amount.of(match[1]), match.end()
        if self._depth < MAX_DEPTH and (match := _OPEN.match(self._text, start)):
            self._depth += 1
            inner = self._sum(match.end())
            self._depth -= 1
            if inner and inner[0].variables and (closing := _CLOSE.match(self._text, inner[1])):
                return inner[0], closing.end()
        return None


def _measured(term: Term, amount: Amount, unit: str) -> Term:
    return replace(term, amount=amount, percent=bool(unit), basis=basis_of(unit))


def _is_remark(body: str | Mixture) -> bool:
    """A bracket that labels a formula, as in Mg70Cu30(C) or Fe(III), and is no part of it."""
    if isinstance(body, str):
        return False
    (first, *rest) = body.terms
    return not rest and (len(first.parts) == 1 or set(first.text) <= set("IV"))
