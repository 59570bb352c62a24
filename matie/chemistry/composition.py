"""Finds composition expressions in text, and turns them into percentages."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import product
from string import ascii_letters

from matie.chemistry.amounts import ONE, Amount
from matie.chemistry.composition_grammar import SYMBOL, UNIT, Parser
from matie.chemistry.composition_meaning import (
    Kind,
    Meaning,
    Share,
    evaluate,
    interpret,
    placeholders_in,
    whole,
)
from matie.chemistry.composition_tree import Mixture
from matie.schema import Basis
from matie.text.fold import fold

#: Longer runs of formula-like characters are not parsed.
MAX_LENGTH = 600
MAX_RUN_ON_TERMS = 7

# A stretch of text made only of the grammar's tokens. Words end it, so it is usually short.
_RUN = re.compile(
    rf"(?<![A-Za-z])(?=[\d(\[{{A-Zxyz])"
    rf"(?:{SYMBOL}|[-+·*×:/_,;.()\[\]{{}}\d ±=δ⁺⁻²³⁴]|[xyz](?![a-w])|{UNIT}(?: of)?|and(?= \d))++"
)
_TWO_SYMBOLS = re.compile(r"[A-Z].*[A-Z]|[\d%xyz] ?[A-Z]")
_START = re.compile(r"(?<![\w.])(?:[\w(\[{]|\.\d)|(?<=\.)[A-Z(]")
_CAPITAL_X = re.compile(r"(?<![A-Za-z\d])X(?= ?[)A-Z(\[-])")
#: Typesetters' digit 1 for the l of aluminium.
_MISPRINT = re.compile(r"(?<![A-Za-z])A1(?=2O3|F3)")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d{1,2}(?![\d.,]))")
#: English words that are symbols too: "A 60SiO2-40CaO glass".
_WORD = re.compile(r"(?:A|As|At|In|I) (?=[\d(xyz])")
_OXIDE = re.compile(r"[A-Z][a-z]?\d?[OF]\d?")
_LISTED = re.compile(r" ?(?:= ?|\( ?)(\d+(?:\.\d+)?(?: ?[-:/] ?\d+(?:\.\d+)?)+)(?: ?\))?")
_PERCENT_TAIL = re.compile(r"(?:%[A-Za-z\d.]+)+")
_RUN_ON = re.compile(r"(?<=[A-Za-z)])[\d.]{2,}(?=[A-Z(%])|(?<=[OFI])\d(?=[A-Z])")


@dataclass(frozen=True)
class Expression:
    """A formula, mixture or system at [start, end) of a text. It may hold variables."""

    start: int
    end: int
    meaning: Meaning
    percent: bool = False

    @property
    def kind(self) -> Kind:
        return self.meaning.kind

    @property
    def basis(self) -> Basis | None:
        """What the expression itself shows: a unit inside it, or formula notation."""
        return self.meaning.basis

    @cached_property
    def names(self) -> tuple[str, ...]:
        leaves = (share.what for share in _walk(self.meaning.shares))
        return tuple(dict.fromkeys(what for what in leaves if isinstance(what, str)))

    @cached_property
    def variables(self) -> frozenset[str]:
        return frozenset().union(*(s.amount.variables for s in _walk(self.meaning.shares))) - {"δ"}

    @cached_property
    def placeholders(self) -> frozenset[str]:
        return frozenset(symbol for name in self.names for symbol in placeholders_in(name))

    @cached_property
    def total(self) -> Amount:
        return Amount.total(share.amount for share in self.meaning.shares)

    @cached_property
    def whole(self) -> float | None:
        """100 or 1 if the printed amounts add up to that, with any variables at 0."""
        return None if self.kind in ("system", "formula") else whole(self.total.at({}), 0.03)

    def amounts(
        self, values: Mapping[str, float] | None = None, symbols: Mapping[str, str] | None = None
    ) -> dict[str, float] | None:
        """Percentages by constituent: as printed if they are percentages, else scaled to 100.

        None for a system, an unbound variable or placeholder, or a negative amount.
        """
        if self.kind == "system" or not self.variables <= (values or {}).keys():
            return None
        found = evaluate(self.meaning.shares, values or {}, symbols or {})
        if not found or not (total := sum(found.values())):
            return None
        scale = 1 if 95 <= total <= 110 else 100 / total
        found = {name: round(x * scale, 6) for name, x in found.items() if x * scale > 1e-6}
        return None if any(map(placeholders_in, found)) else found


def find_expressions(
    text: str, keep: Callable[[Expression], bool] = lambda _: True
) -> list[Expression]:
    """Every expression with two symbols or an amount, left to right and without overlaps."""
    expressions = []
    for run in _RUN.finditer(text := fold(text)):
        if (content := run[0]).lower() == content or len(content) < 2:
            continue
        if text[run.end() : run.end() + 1].isupper():  # The run stops inside a word, such as "HT".
            content = content.rstrip(ascii_letters)
        at = run.start()
        expressions += [
            Expression(at + e.start, at + e.end, e.meaning, e.percent) if at else e
            for e in _in_run(content)
            if keep(e)
        ]
    return expressions


def parse_composition(text: str) -> Expression | None:
    """The expression that is all of `text`, if there is one."""
    found = find_expressions(text := text.strip())
    return found[0] if found and (found[0].start, found[0].end) == (0, len(text)) else None


def _walk(shares: tuple[Share, ...]) -> Iterator[Share]:
    for share in shares:
        yield share
        if not isinstance(share.what, str):
            yield from _walk(share.what)


@lru_cache(maxsize=1 << 15)
def _in_run(run: str) -> tuple[Expression, ...]:
    if len(run) > MAX_LENGTH or not _TWO_SYMBOLS.search(run):
        return ()
    run = _MISPRINT.sub("Al", run)
    if re.search(r"\d ?- ?X ?\)", run):
        run = _CAPITAL_X.sub("x", run)
    parsers = [Parser(run, variable_subscripts=False)]
    if re.search("[xyzδ]", run):
        parsers.append(Parser(run, variable_subscripts=True))
    found, position = [], 0
    while start := _START.search(run, position):
        position = start.end()
        readings = [_reading(parser, start.start()) for parser in parsers]
        if best := max(filter(None, readings), key=_plausibility, default=None):
            best = _with_lost_separators(run, best) or _with_listed_amounts(run, best) or best
            if best.kind != "alloy" and (word := _WORD.match(run, best.start)):
                after = _in_run(run[word.end() :])
                if after and after[0].start == 0 and after[0].whole:
                    continue
            if best.kind == "single" and len(best.names) > 1:
                continue  # A number before a bracketed composition: "Vit 106 (Zr57Nb5...)".
            position = best.end
            if len(best.names) > 1 or best.kind == "single":
                found.append(best)
    if not any(e.whole for e in found) and (pointed := _DECIMAL_COMMA.sub(".", run)) != run:
        return tuple([e for e in _in_run(pointed) if e.whole] or found)
    return tuple(found)


def _reading(parser: Parser, start: int) -> Expression | None:
    if not (parsed := parser.mixture(start)):
        return None
    mixture, end = parsed
    if _is_hydrate(mixture):
        return Expression(start, end, Meaning("system", interpret(mixture).shares[:1]))
    if _starts_with_label(mixture):
        return None
    meaning = interpret(mixture)
    first = mixture.terms[0]
    if meaning.kind in ("system", "ratio") and all(len(t.text) <= 2 for t in mixture.terms[1:]):
        # An alloy with a label, as in Zr55Cu45-B.
        alone = interpret(Mixture((first,)))
        if alone.kind == "alloy":
            return Expression(start, end, alone)
    return Expression(start, end, meaning, any(term.percent for term in mixture.terms))


def _starts_with_label(mixture: Mixture) -> bool:
    """Whether a whole follows a sample's name that looks like a formula: "NS2: 33Na2O-67SiO2"."""
    first, *rest = mixture.terms
    if not rest or first.amount or not first.text.isalnum() or mixture.separators[0] not in ":-":
        return False
    remainder = interpret(Mixture(tuple(rest), mixture.separators[1:]))
    total = Amount.total(share.amount for share in remainder.shares).constant
    return remainder.kind in ("mixture", "alloy") and bool(whole(total, 0.005))


def _is_hydrate(mixture: Mixture) -> bool:
    return (
        len(mixture.terms) == 2 and mixture.terms[1].text == "H2O" and not mixture.terms[1].percent
    )


def _plausibility(expression: Expression) -> tuple[int, bool, bool]:
    """Longest first; then amounts that make a whole for any x; then x shared by subscripts."""
    varying = sum(bool(share.amount.variables) for share in expression.meaning.shares)
    closed = expression.total.constant is not None and expression.kind != "balance"
    return expression.end, closed, expression.kind == "formula" and varying > 1


def _with_listed_amounts(run: str, system: Expression) -> Expression | None:
    """Reads GeSe2-Ga2Se3 (80:20) and Ge:Ga:S = 25:5:70."""
    if system.kind != "system" or not (listed := _LISTED.match(run, system.end)):
        return None
    amounts = [*map(float, re.split("[-:/]", listed[1]))]
    shares = system.meaning.shares
    if len(amounts) != len(shares) or not whole(sum(amounts), 0.005):
        return None
    shares = tuple(Share(s.what, Amount.of(x)) for s, x in zip(shares, amounts, strict=True))
    return Expression(system.start, listed.end(), Meaning("mixture", shares))


def _with_lost_separators(run: str, expression: Expression) -> Expression | None:
    """Reads Na2OSiO2, and 60PbCl240CdCl2 or 40SeO2.60TeO2 if just one parting makes a whole."""
    text = run[expression.start : expression.end]
    oxides = [oxide for oxide in _OXIDE.findall(text) if not oxide.isalpha() or not oxide.isupper()]
    if expression.kind == "formula" and len(oxides) > 1 and "".join(oxides) == text:
        shares = tuple(Share(oxide, ONE) for oxide in oxides)
        return replace(expression, meaning=Meaning("system", shares))
    if expression.whole or not re.match(r"\(?\d|[xy]", text):
        return None
    if tail := _PERCENT_TAIL.match(run, expression.end):
        expression, text = replace(expression, end=tail.end()), text + tail[0]
    joints = _RUN_ON.findall(text)
    if not 0 < len(joints) <= MAX_RUN_ON_TERMS:
        return None
    pieces = _RUN_ON.split(text)
    readings = []
    for choice in product(*map(_partings, joints)):
        parted = "".join(a + b for a, b in zip(pieces, (*choice, ""), strict=True))
        found = _reading(Parser(parted, variable_subscripts=False), 0)
        if found and found.end == len(parted) and whole(found.total.constant, 0.005):
            readings.append(found)
    if len(readings) != 1 or readings[0].kind != "mixture":
        return None
    return replace(readings[0], start=expression.start, end=expression.end)


def _partings(digits: str) -> list[str]:
    """The ways to read digits as a subscript of at most one figure and the next amount."""
    options = []
    for subscript, amount in (("", digits), (digits[:1], digits[1:])):
        amount = amount.removeprefix(".")
        plausible = re.fullmatch(r"(?:0|[1-9]\d?)(?:\.\d+)?", amount) and float(amount) > 0
        if plausible and subscript not in ("0", "1", "."):
            options.append(f"{subscript}-{amount}")
    return options if len(digits) > 1 and options else [*options, digits]
