"""Decides what each specifier means in its paper: "Tc" has three readings, "gap" has more."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from matie.schema import Document
from matie.tasks.properties.vocabulary import Claim, Match, Name, SpecifierKind, Vocabulary
from matie.text.fold import lowered

#: A symbol that restates a name: "band gap (Eg)", "Curie temperature, TC,".
_RESTATED = re.compile(r"(?: values?| energy| temperatures?)?(?: ?\(|,? )")
#: Matches lower case, and passes over an acronym: "magnetic (afm) ".
_LAST_WORD = re.compile(r"(?<![\w-])([\w-]+?)(?: ?\([a-z]{2,5}\))?[ -]$")
_NEXT_WORD = re.compile(r" (?:of |in )?(\w+)")
#: A symbol inside an expression is not the property: "ΔTg", "Tg/Tm", "0.9 Tg", "Tx - Tg".
_OPERAND_BEFORE = re.compile(
    r"(?:[Δ∆δ/*×+] ?|\b[dD]|\b(?:T ?\w{0,2}|h[νυv]) ?- ?|\d\.\d+ ?|k ?B ?)$"
)
_OPERAND_AFTER = re.compile(r" ?[/+*×]| ?- ?(?:T|E ?[a-z]\b)| - ?\d")
#: As in "density of states", "the Eg mode" and "under OCV conditions".
_OTHER_SENSES = ("state", "condition", "mode", "phonon", "symmetry", "orbital", "bowing")
_MAX_USES = 40


class Specifier(NamedTuple):
    """Characters [start, end) of a sentence's view."""

    start: int
    end: int
    property: str
    kind: SpecifierKind


class Glossary:
    """The meanings of specifiers in one document."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self._document = document
        self._vocabulary = vocabulary
        #: The blocks, one a line, as they are and in lower case.
        self.text = "\n".join([block.text for block in document.blocks])
        self.lower = lowered(self.text)
        #: Where each block starts in them, and where one more would.
        self.starts = document.block_offsets()
        self._defined: dict[str, str | None] = {}
        self._faint: dict[tuple[str, int], bool] = {}
        self._counts: dict[tuple[str, int | None], int] = {}

    def specifiers(
        self, text: str, block: int, likely: Iterable[Name] | None = None
    ) -> list[Specifier]:
        """The specifiers of a sentence's view, in order and not overlapping."""
        lower = lowered(text)
        matches = [*self._vocabulary.names_in(lower, likely), *self._vocabulary.symbols_in(text)]
        found: list[Specifier] = []
        covered = 0
        for match in sorted(matches, key=lambda match: (match.start, -match.end)):
            if match.end <= covered:
                continue
            covered = match.end
            last = found[-1] if found else None
            if last and self._restates(text, last, match):
                if last.kind == "weak" and (sure := [c for c in match.claims if c.kind != "weak"]):
                    last = last._replace(property=sure[0].property, kind="symbol")
                closed = "(" in text[last.end : match.start] and text.startswith(")", match.end)
                if closed or "(" not in text[last.end : match.start]:
                    found[-1] = last._replace(end=match.end + closed)
                else:
                    found.append(Specifier(match.start, match.end, last.property, "symbol"))
            elif claim := self._meaning(match, text, lower, block):
                found.append(Specifier(match.start, match.end, *claim))
        return found

    def _restates(self, text: str, last: Specifier, match: Match) -> bool:
        if match.start < last.end:
            return True
        if not match.symbol or last.kind in ("symbol", "onset"):
            return False
        if not _RESTATED.fullmatch(text, last.end, match.start):
            return False
        own = any(claim.property == last.property for claim in match.claims)
        return own or text[match.start - 2] != ","

    def _meaning(self, match: Match, text: str, lower: str, block: int) -> Claim | None:
        floor = max(0, match.start - 30)
        if match.symbol and (
            _OPERAND_BEFORE.search(text, floor, match.start)
            or _OPERAND_AFTER.match(text, match.end)
        ):
            return None
        before = _LAST_WORD.search(lower[floor : match.start])
        words = {before[1], before[1].rpartition("-")[2]} if before else set()
        claims = [c for c in match.claims if not words & self._vocabulary.excludes[c.property]]
        if (after := _NEXT_WORD.match(lower, match.end)) and after[1].rstrip("s") in _OTHER_SENSES:
            return None
        if match.symbol and (defined := self._definition(match.symbol)) is not None:
            return Claim(defined, "symbol") if defined else None
        sure = next((claim for claim in claims if claim.kind != "weak"), None)
        near = lower[max(0, match.start - 50) : match.start] if match.symbol else lower
        weak = [
            claim
            for claim in claims
            if claim.kind == "weak" and not self._vocabulary.is_against(claim.property, near)
        ]
        if not weak or (sure and match.symbol):
            return sure
        # A whole paper's topic settles a symbol, but is too far off for a vague name.
        scopes = [block, None if len(match.symbol) > 1 else -1]
        found = self._nearest(weak, lower, match.start, scopes) or sure
        if found or not match.symbol or any(self._count(c.property, None) for c in weak):
            return found
        faint = [claim for claim in weak if self._is_faint(claim.property, block)]
        return faint[0] if len(faint) == 1 else None

    def _nearest(
        self, claims: Sequence[Claim], lower: str, position: int, scopes: list[int | None]
    ) -> Claim | None:
        """The claim whose topic is nearest in the sentence, or clearly leads in a wider scope."""
        distances = {
            claim: min(position - m.end() if m.end() <= position else 40 + m.end() for m in found)
            for claim in claims
            if (found := list(self._vocabulary.topic(claim.property).finditer(lower)))
        }
        if distances:
            return min(distances, key=distances.__getitem__)
        for scope in scopes:
            counts = sorted([(self._count(claim.property, scope), claim) for claim in claims])
            if counts[-1][0]:
                clear = len(counts) == 1 or counts[-1][0] >= 2 * counts[-2][0]
                return counts[-1][1] if clear else None
        return None

    def _count(self, name: str, scope: int | None) -> int:
        """Mentions of a property's topic in a block, the title (-1) or the document (None)."""
        if (name, scope) not in self._counts:
            if scope is None:
                lower = self.lower
            else:
                lower = (
                    self._lower_block(scope) if scope >= 0 else lowered(self._document.title or "")
                )
            count = len(self._vocabulary.topic(name).findall(lower))
            if scope is not None and self._vocabulary.cues[name].far_reaching:
                count *= not self._vocabulary.is_against(name, lower)
            self._counts[name, scope] = count
        return self._counts[name, scope]

    def _is_faint(self, name: str, block: int) -> bool:
        if (name, block) not in self._faint:
            self._faint[name, block] = self._vocabulary.is_faint(name, self._lower_block(block))
        return self._faint[name, block]

    def _lower_block(self, block: int) -> str:
        return self.lower[self.starts[block] : self.starts[block + 1] - 1]

    def _definition(self, symbol: str) -> str | None:
        """The property that the paper first defines a symbol as.

        It is "" for another quantity, as in "decomposition temperature (Td)", and None for a
        symbol that the paper leaves undefined.
        """
        if symbol not in self._defined:
            self._defined[symbol] = self._find_definition(symbol)
        return self._defined[symbol]

    def _find_definition(self, symbol: str) -> str | None:
        spelt = f"{re.escape(symbol[0])}[ _${{]{{0,3}}{re.escape(symbol[1:])}"
        uses = re.compile(rf"\( ?\$?{spelt}[}}$ ]{{0,3}}\)").finditer(self.text)
        for use, _ in zip(uses, range(_MAX_USES), strict=False):
            lead = self.lower[max(0, use.start() - 60) : use.start()].rstrip()
            lead = re.sub(r" values?$", "", lead)
            ending = [
                match
                for match in self._vocabulary.names_in(lead)
                if re.fullmatch(r"(?: temperatures?| energy)?", lead[match.end :])
            ]
            for match in sorted(ending):
                if sure := [claim.property for claim in match.claims if claim.kind != "weak"]:
                    return sure[0]
            if re.search(r"(?:decomposition|degradation|debye|mode|wavelength)[a-z ]{0,13}$", lead):
                return ""
        return None
