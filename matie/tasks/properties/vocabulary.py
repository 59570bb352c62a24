"""Finds specifiers, the words that name a property, for the whole catalogue at once."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from matie.chemistry.catalogue import WORD_GAP, Catalogue, name_pattern
from matie.chemistry.elements import ELEMENTS
from matie.text.substrings import Substrings

#: A weak specifier may mean several things. An event happens at the value ("melts at 73 °C"), and
#: an onset names the state below it ("ferromagnetic below 61 K").
SpecifierKind = Literal["name", "symbol", "weak", "event", "onset"]

_COMMON_WORDS = frozenset(
    ["temperature", "of", "at", "to", "point", "energy", "coefficient", "value", "number", "order"]
)
#: Room for what may follow each word of a name: an ending, an acronym, spaces and markup.
_SLACK = 16
_EQUALS = tuple(re.compile(rf"{sign} ?[-~\d]") for sign in "=≈")
_VARYING_END = re.compile(r"(?:'|(?<=i)z).*|y$|(?<=modul)us$|(?<=ind)ex$")
_MARKUP = r"[ _${]{0,4}(?:\\[a-z]{2,6}[ {])?"


class Cues(NamedTuple):
    """One property's entry in `cues.toml`.

    A `vague` name or weak symbol counts only near the `topic` (by default the property's names),
    and not in a sentence that matches `against`, nor in such a paragraph if `far_reaching`. A
    `faint_topic` settles a symbol when nothing else does. `others` are phrases that look like the
    property and are not. `excludes` change the meaning when they stand just before a specifier.
    """

    names: tuple[str, ...] = ()
    symbols: tuple[str, ...] = ()
    events: tuple[str, ...] = ()
    onsets: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()
    others: tuple[str, ...] = ()
    excludes: tuple[str, ...] = ()
    topic: str = ""
    faint_topic: str = ""
    against: str = ""
    far_reaching: bool = False


class Claim(NamedTuple):
    """A property that some words may name."""

    property: str
    kind: SpecifierKind


class Match(NamedTuple):
    """Characters [start, end), and `symbol` without its spaces if they are one."""

    start: int
    end: int
    claims: tuple[Claim, ...]
    symbol: str = ""


class Name(NamedTuple):
    """A property's name in lower case, and the letters that any spelling of it has."""

    words: str
    stems: tuple[str, ...]
    claims: tuple[Claim, ...]


@cache
def _all_cues() -> dict[str, Cues]:
    data = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    return {name: Cues(**entry) for name, entry in data.items()}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """An acronym may stand inside: "ferromagnetic (FM) transition"."""
    gap = r"(?: ?\([a-z]{2,4}\))?" + WORD_GAP
    return re.compile(rf"{gap.join(map(name_pattern, name.split()))}(?![a-z])")


def _stems(name: str) -> tuple[str, ...]:
    """Letters that any spelling of the name has, the most telling first."""
    words = name.lower().replace("-", " ").split()
    words.sort(key=lambda word: (word in _COMMON_WORDS, -len(word)))
    return tuple(_VARYING_END.sub("", word) for word in words)


def _by_first_letter(rests: Mapping[str, Sequence[str]], not_after: str, gap: str = "") -> str:
    """A regex for a letter and one of its `rests`. Opening with a set makes the search quick."""
    branches = (f"(?<={re.escape(first)}){gap}(?:{'|'.join(own)})" for first, own in rests.items())
    return f"[{re.escape(''.join(rests))}](?<!{not_after}.)(?:{'|'.join(branches)})"


class Vocabulary:
    """The names and symbols of a catalogue, with the cues that sentences add."""

    def __init__(self, catalogue: Catalogue) -> None:
        self.catalogue = catalogue
        self.cues = {name: _all_cues().get(name, Cues()) for name in catalogue}
        names: dict[str, dict[str, SpecifierKind]] = defaultdict(dict)
        symbols: dict[str, dict[str, SpecifierKind]] = defaultdict(dict)
        self.excludes: dict[str, frozenset[str]] = {}
        for name, cues in self.cues.items():
            definition = catalogue[name].definition
            self.excludes[name] = frozenset(map(str.lower, (*definition.excludes, *cues.excludes)))
            sources: list[tuple[SpecifierKind, tuple[str, ...], tuple[str, ...]]] = [
                ("weak", (), definition.weak_symbols),
                ("name", (*definition.names, *cues.names), ()),
                ("symbol", (), (*definition.symbols, *cues.symbols)),
                ("weak", cues.vague, ()),
                ("event", cues.events, ()),
                ("onset", cues.onsets, ()),
            ]
            for kind, spelt, short in sources:
                for words in spelt:
                    names[words.lower()][name] = kind
                for symbol in short:
                    symbols[symbol.replace(" ", "")][name] = kind
            for words in cues.others:
                names[words].pop(name, None)
        self._symbols = {k: tuple(map(Claim._make, v.items())) for k, v in symbols.items()}
        self._by_stem: dict[str, list[Name]] = defaultdict(list)
        for words, kinds in sorted(names.items()):
            stems, claims = _stems(words), tuple(map(Claim._make, kinds.items()))
            self._by_stem[stems[0]].append(Name(words, stems, claims))
        self._stems = Substrings(self._by_stem)
        self._reach = max(len(words) + _SLACK * len(words.split()) for words in names)
        self._topics: dict[str, re.Pattern[str]] = {}

    def name_hints(self, lower: str) -> Iterator[tuple[int, Name]]:
        """Where a name may stand, since all its stems are near."""
        for place, stem in self._stems.find(lower):
            near = lower[max(0, place - self._reach) : place + self._reach]
            for name in self._by_stem[stem]:
                if name.stems[-1] in near and all(map(near.__contains__, name.stems)):
                    yield place, name

    def symbol_hints(self, text: str) -> list[int]:
        """Where `symbols_in` may match the view of a stored text, which has markup."""
        patterns = (self._symbol_hint, *_EQUALS)
        return [match.start() for pattern in patterns for match in pattern.finditer(text)]

    def names_in(self, lower: str, likely: Iterable[Name] | None = None) -> Iterator[Match]:
        """Every match of every name, or of the `likely` ones, overlapping or not."""
        if likely is None:
            likely = {name for _, name in self.name_hints(lower)}
        for words, stems, claims in sorted(likely):
            if all(map(lower.__contains__, stems)):
                for match in _pattern(words).finditer(lower):
                    if not lower[match.start() - 1 : match.start()].isalpha():
                        yield Match(*match.span(), claims)

    def symbols_in(self, text: str) -> Iterator[Match]:
        for match in self._symbol.finditer(text):
            symbol = match[1].replace(" ", "")
            yield Match(*match.span(), self._symbols[symbol], symbol)

    def topic(self, name: str) -> re.Pattern[str]:
        """Matches lower-case text that is about the property."""
        if name not in self._topics:
            names = map(name_pattern, self.catalogue[name].definition.names)
            self._topics[name] = re.compile(self.cues[name].topic or "|".join(names))
        return self._topics[name]

    def is_against(self, name: str, lower: str) -> bool:
        return bool((against := self.cues[name].against) and _compiled(against).search(lower))

    def is_faint(self, name: str, lower: str) -> bool:
        return bool((topic := self.cues[name].faint_topic) and _compiled(topic).search(lower))

    @cached_property
    def _symbol_hint(self) -> re.Pattern[str]:
        tails = defaultdict(list)
        for symbol in self._symbols:
            if not self._needs_equals(symbol):
                tails[symbol[0]].append(re.escape(symbol[1:3]))
        symbol = _by_first_letter(tails, "[A-Za-z]", _MARKUP)
        return re.compile(rf"{symbol}(?:(?![a-z])|(?<=[a-z]{{2}})|s\b)")

    @cached_property
    def _symbol(self) -> re.Pattern[str]:
        rests = defaultdict(list)
        for symbol in sorted(self._symbols, key=lambda symbol: (-len(symbol), symbol)):
            rest = f" ?{re.escape(symbol[1:])}" if symbol[1:] else ""
            rests[symbol[0]].append(rest + r"(?= ?[=≈] ?[-~\d])" * self._needs_equals(symbol))
        symbol = _by_first_letter(rests, r"[\w°]")
        return re.compile(
            f"({symbol})"
            r"(?:s|'s| ?\^?\(?(?:opt|ec|on(?:set)?|zero|max|ave?g?|dir|ind)\b\)?|(?<=T[gmx])[12])?"
            r"(?![\w⁺:]|[- ]doped)"
        )

    def _needs_equals(self, symbol: str) -> bool:
        """Whether a symbol is so common a word that only "n = 1.5" counts."""
        if all(claim.kind == "weak" for claim in self._symbols[symbol]):
            return symbol not in ("Tc", "TC", "Tp", "Ts", "TL") and (
                len(symbol) < 3 or symbol in ELEMENTS or symbol.isalpha()
            )
        return len(symbol) == 1


_compiled = cache(re.compile)
vocabulary = lru_cache(maxsize=16)(Vocabulary)
