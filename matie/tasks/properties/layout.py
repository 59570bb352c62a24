"""A sentence as a row of tokens in which each entity is one token, and the lists among them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

from matie.chemistry.quantities import Quantity
from matie.tasks.properties.phrases import TOKEN
from matie.tasks.properties.sentences import Sentence

#: Nouns that take a value of their own, by the canonical unit that they compete for.
_RIVALS = {
    "eV": r"energ(?:y|ies)|levels?|edges?|offsets?|peaks?|emissions?|[hl][ou]mos?|potentials?"
    r"|affinit(?:y|ies)|functions?|splittings?|barriers?|widths?|bandwidths?|transitions?|[cv]bm?"
    r"|maximum|minimum|luminescence|photoluminescence|gaps?|e[a-z]{1,4}|u|resonance|states?|loss|heights?|phonons?|parameters?|cutoff|bands?|excitons?|photons?|lines?",
    "K": r"temperatures?|t[a-z\d]{0,2}|t(?:max|onset|comp)|decomposition|degradation|loss"
    r"|crystalli[sz]\w+|melting|boil\w+|stability|stable|peaks?|transitions?|exotherm\w*|endotherm\w*|region|window|anomaly",
    "GPa": r"strengths?|stress(?:es)?|modul(?:us|i)|pressures?|hardness|stiffness|constants?|σ\w*",
    "%": r"ff|factors?|eqes?|ipces?|efficienc(?:y|ies)|yields?|content|concentration|strain"
    r"|transmittance|porosity|humidity|loading|fraction|ratio|uptake|loss|crystallinity|area",
    "V": r"potentials?|bias|voltages?|amplitude|signal|perturbation|loss(?:es)?|window",
    "": r"ratios?|constants?|factors?|fig|figs|figure|table|eq|refs?|numbers?|coefficients?"
    r"|parameters?|content|fraction|samples?|[a-z]|density|thickness|contrast|basicity",
}
_RIVALS["MPa"] = _RIVALS["GPa"]
_NOT_RIVALS = frozenset(
    ["the", "to", "two", "ten", "too", "top", "each", "even", "ev", "equal", "a"]
)
_JOINERS = frozenset([",", "and", "or", "/", "&", ";"])
_MAX_FILLER = 4
_NOT_FILLER = frozenset(
    ["V", "S", "of", "in", "on", "is", "are", "was", "were", "has", "have", "with"]
)


@cache
def _rival(unit: str | None) -> re.Pattern[str]:
    return re.compile(_RIVALS.get(unit or "", "(?!)"))


class Layout:
    """`words` holds M for a material, S for a specifier, V for a value, Q for another quantity
    with a unit, N for a bare number, and all else in lower case."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        values = {value.start for value in sentence.values}
        marks = {q.start: (q.end, "Q" if q.unit else "N") for q in sentence.quantities}
        marks |= {m.start: (m.end, "M") for m in sentence.materials if m.start not in values}
        marks |= {q.start: (q.end, "V") for q in sentence.values}
        marks |= {s.start: (s.end, "S") for s in sentence.specifiers}
        self.words: list[str] = []
        self._starts: list[int] = []
        position, text = 0, sentence.text
        for start, (end, mark) in [*sorted(marks.items()), (len(text), (0, "$"))]:
            if start < position and mark in "QN":
                continue
            for token in TOKEN.finditer(text, position, start):
                self.words.append(token[0].lower())
                self._starts.append(token.start())
            self.words.append(mark)
            self._starts.append(start)
            position = max(position, end)
        self.depths: list[int] = []
        depth = 0
        for word in self.words:
            depth = max(0, depth + (word == "(") - (word == ")"))
            self.depths.append(depth)
        self._lists: dict[int, list[Quantity]] = defaultdict(list)
        for quantity in sentence.quantities:
            self._lists[quantity.group].append(quantity)
        self._rivals: dict[str | None, list[int]] = {}
        self.respectively = "respectively" in self.words

    def at(self, offset: int) -> int:
        """The token that starts at a character."""
        return bisect_left(self._starts, offset)

    def word(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else "^" if index < 0 else "$"

    def list_of(self, value: Quantity) -> list[Quantity]:
        """The quantities that are printed in one list with `value`."""
        return self._lists[value.group]

    def rivals(self, unit: str | None) -> list[int]:
        """The tokens that name another quantity with this unit."""
        if unit not in self._rivals:
            is_rival = _rival(unit).fullmatch
            self._rivals[unit] = [
                i
                for i, word in enumerate(self.words)
                if is_rival(word)
                and word not in _NOT_RIVALS
                and self.word(i - 1) != "S"
                and not is_rival(self.word(i + 1))
            ]
        return self._rivals[unit]

    def runs(self, tokens: Sequence[int]) -> list[list[int]]:
        """Splits tokens into enumerations: "A films, doped B (x) and C"."""
        runs: list[list[int]] = []
        for token in tokens:
            if runs and self._enumerated(runs[-1][-1], token):
                runs[-1].append(token)
            else:
                runs.append([token])
        return runs

    def _enumerated(self, left: int, right: int) -> bool:
        depth = self.depths[left]
        if self.depths[right] != depth:
            return False
        between = [
            word
            for i in range(left + 1, right)
            if self.depths[i] <= depth and (word := self.words[i]) not in (")", "-")
        ]
        filler = [word for word in between if word not in _JOINERS]
        return (
            len(filler) < len(between)
            and len(filler) <= _MAX_FILLER
            and _NOT_FILLER.isdisjoint(filler)
        )


def bucket(count: float, edges: Sequence[float] = (0, 1, 2, 3, 5, 8, 13, 21)) -> int:
    """The number of edges below `count`."""
    return bisect_left(edges, count)
