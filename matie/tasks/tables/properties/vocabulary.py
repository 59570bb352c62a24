"""Looks up the catalogue's names and symbols in headings, captions and running text."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Literal, NamedTuple

from matie.chemistry.catalogue import Catalogue, Property, name_pattern
from matie.chemistry.units import Unit

Strength = Literal["strong", "weak", "rare"]

#: What may trail a symbol and leave its meaning alone: an index, a method, a part of a peak.
_QUALIFIER = re.compile(
    r"(?:[-_,.]?(?>\d{1,4}+(?:\.\d++)?(?:-\d{2,4})?|IV|I{1,3}|['′*]|on(?:set)?|peak|mid(?:point)?"
    r"|end|exp(?:t|erimental)?|meas(?:ured)?|obs|cal(?:c|culated)?|th(?:eor?t?)?|dil(?:ato)?|av[eg]?"
    r"|DSC|DTA|DMA|TMA|dc|DC|ac|AC|RT|bulk|tot(?:al)?|opt|dir(?:ect)?|ind(?:irect)?|glass))++\.?"
)
#: Words that make a heading stand for something derived from a property.
_DERIVED = re.compile(
    r"\b(?:differences?|changes?|errors?|deviations?|s\.?d\.?|std|uncertaint\w+|width|shifts?|slope"
    r"|increase|decrease|increment|variation|reduced|relative|normali[sz]ed|interval|retention"
    r"|gradient|derivative|contribution|loss|enthalpy of|per cent change)\b|[Δ∆]",
    re.IGNORECASE,
)
_ARITHMETIC = re.compile(
    r"(?:^|[-+/=×(])\s*D ?T(?![AG]\b)|\w ?\)? ?[-+/×] ?\(? ?(?:T ?[a-zA-Z]{0,3}|[nEGKHρ] ?\w?)\b"
)
_WORD = re.compile(r"[^\W\d_]+")
_WORD_END = re.compile(" |-[a-z]")
_PART_END = re.compile(r"[(\[,;:^]")
_LEADING_WORDS = re.compile(r"(?:(?:[A-Za-z][a-z]{3,}\.?|DSC|DTA|DMA|of|the) )+")
_NOT_SYMBOL = str.maketrans("", "", " _{}$*")
#: With its unit, each of these is the same property whatever its subscript; r is a folded ρ.
_TAKE_ANY_SUBSCRIPT = ("ρ", "α", "r")
_STEM = 4


class Mention(NamedTuple):
    property: Property
    start: int
    end: int


def squeeze(text: str) -> str:
    return text.translate(_NOT_SYMBOL)


@lru_cache(maxsize=4096)
def is_derived(label: str) -> bool:
    """True for "ΔTg", "Tx − Tg", "Tg/Tl" and "error in density"."""
    return bool(_DERIVED.search(label) or _ARITHMETIC.search(label))


def _stem(name: str) -> str:
    """The start of the first long word, by which a name is found without a regex."""
    words = _WORD.findall(name.lower()) or [name.lower()]
    return str(next((word for word in words if len(word) >= _STEM), words[0])[:_STEM])


class Vocabulary:
    """The index of one catalogue."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.properties = list(catalogue.values())
        self._stems: dict[str, dict[str, Property]] = defaultdict(dict)
        self._symbols: dict[str, list[tuple[Property, Strength]]] = defaultdict(list)
        for found in self.properties:
            definition = found.definition
            for name in definition.names:
                self._stems[_stem(name)][found.name] = found
            kinds: dict[Strength, tuple[str, ...]] = {
                "strong": definition.symbols,
                "weak": definition.weak_symbols,
                "rare": definition.rare_symbols,
            }
            for strength, symbols in kinds.items():
                for symbol in symbols:
                    self._symbols[squeeze(symbol)].append((found, strength))
        self._any_stem = re.compile("|".join(map(re.escape, self._stems)))
        self.mentions = lru_cache(maxsize=4096)(self._mentions)
        self.is_of_use = lru_cache(maxsize=1024)(self._is_of_use)
        self.symbols = lru_cache(maxsize=4096)(self._listed_symbols)

    def _mentions(self, text: str) -> list[Mention]:
        """The names in a short text, in order. A longer name hides those inside it."""
        lowered = text.lower()
        if not self._any_stem.search(lowered):
            return []
        likely = {
            n: p for stem, own in self._stems.items() if stem in lowered for n, p in own.items()
        }
        found = [Mention(p, *m.span()) for p in likely.values() for m in p.pattern.finditer(text)]
        return sorted(
            (
                a
                for a in found
                if not any(b.start <= a.start and a.end <= b.end and b[1:] != a[1:] for b in found)
                and not excluded(a.property, text[max(a.start - 24, 0) : a.end + 12])
            ),
            key=lambda mention: mention.start,
        )

    def _is_of_use(self, unit: Unit) -> bool:
        return any(found.accepts(unit) for found in self.properties)

    def is_named_in(self, found: Property, lowered: str) -> bool:
        """Whether a long, lower-case text uses one of the property's names or topics."""
        if touches(found, lowered):
            return True
        for stem in {_stem(name) for name in found.definition.names}:
            at = -1
            for _ in range(200):
                if (at := lowered.find(stem, at + 1)) < 0:
                    break
                if found.pattern.search(lowered, max(at - 8, 0), at + 60):
                    return True
        return False

    def _listed_symbols(self, label: str) -> list[tuple[str, Property, Strength]]:
        """The properties whose symbol `label` is, with that symbol. The longest symbol wins."""
        for part in symbol_parts(label):
            squeezed = squeeze(part)
            for end in range(min(len(squeezed), 12), 0, -1):
                symbol, rest = squeezed[:end], squeezed[end:]
                if symbol not in self._symbols:
                    continue
                word_ends = (len(squeeze(part[: cut.start()])) for cut in _WORD_END.finditer(part))
                remark = end in word_ends and (end > 1 or symbol in _TAKE_ANY_SUBSCRIPT)
                remark = remark or (symbol in _TAKE_ANY_SUBSCRIPT[:2] and rest.isalpha())
                # With a one-letter symbol, an index makes another quantity: n2, E1.
                indexed = end == 1 and re.fullmatch("[1-9]", rest)
                if not rest or remark or (_QUALIFIER.fullmatch(rest) and not indexed):
                    return [(symbol, *entry) for entry in self._symbols[symbol]]
        return []


@lru_cache(maxsize=4096)
def symbol_parts(label: str) -> tuple[str, ...]:
    """The stretches of a label that may be a symbol: "Onset, Tx (DSC)" has "Onset" and "Tx"."""
    first, *rest = map(str.strip, _PART_END.split(label, 2))
    if not (words := _LEADING_WORDS.match(first + " ")):
        return (first,)
    parts = (part.rstrip(")]") for part in [first[words.end() :], *rest[:1]])
    # "Measured E" is a modulus, but "Series E" is not.
    is_qualified = words[0].endswith(("ed ", "al "))
    return first, *(part for part in parts if is_qualified or len(squeeze(part)) > 1)


def touches(found: Property, lowered: str) -> bool:
    return any(topic in lowered for topic in found.definition.topics)


def excluded(found: Property, text: str) -> bool:
    words = found.definition.excludes
    return bool(words and _any_of(words).search(text))


@lru_cache(maxsize=256)
def _any_of(words: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{'|'.join(map(name_pattern, words))})(?![a-z])", re.I)


@lru_cache(maxsize=16)
def vocabulary(catalogue: Catalogue) -> Vocabulary:
    return Vocabulary(catalogue)
