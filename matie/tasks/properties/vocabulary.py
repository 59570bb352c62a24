"""Finds specifiers, the words that name a property, for the whole catalogue at once."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Literal, NamedTuple

from matie.chemistry.catalogue import Catalogue, name_pattern
from matie.chemistry.elements import ELEMENTS

#: A weak specifier may mean several things. An event happens at the value ("melts at 73 °C"), and
#: an onset names the state below it ("ferromagnetic below 61 K").
SpecifierKind = Literal["name", "symbol", "weak", "event", "onset"]

_COMMON_WORDS = frozenset(["temperature", "of", "at", "to", "point", "energy", "coefficient"])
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


@cache
def _all_cues() -> dict[str, Cues]:
    data = tomllib.loads(files(__package__).joinpath("cues.toml").read_text("utf-8"))
    return {name: Cues(**entry) for name, entry in data.items()}


@cache
def _pattern(name: str) -> re.Pattern[str]:
    """An acronym may stand inside: "ferromagnetic (FM) transition"."""
    gap = r"(?: ?\([a-z]{2,4}\))?[\s‐‑–-]{0,3}"
    return re.compile(rf"{gap.join(map(name_pattern, name.split()))}(?![a-z])")


def _stems(name: str) -> list[str]:
    """Letters that any spelling of the name has, the most telling first."""
    words = sorted(re.split(r"[\s-]+", name.lower()), key=lambda w: (w in _COMMON_WORDS, -len(w)))
    return [re.sub(r"(?:'|(?<=i)z).*|y$|(?<=modul)us$|(?<=ind)ex$", "", word) for word in words]


def lowered(text: str) -> str:
    """Lower case with the same offsets, which "İ" would shift."""
    return text.replace("İ", "I").lower()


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
        self._names = {k: tuple(map(Claim._make, v.items())) for k, v in sorted(names.items())}
        self._symbols = {k: tuple(map(Claim._make, v.items())) for k, v in symbols.items()}
        self._by_stem: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for words in self._names:
            first, *rest = _stems(words)
            self._by_stem[first].append((words, rest))

    def stems_in(self, lower: str) -> list[str]:
        """The stems to pass to `names_in` for any part of this text."""
        return [stem for stem in self._by_stem if stem in lower]

    def names_in(self, lower: str, stems: list[str]) -> Iterator[Match]:
        """Every match of every name, overlapping or not."""
        for stem in stems:
            if stem in lower:
                for words, rest in self._by_stem[stem]:
                    if all(map(lower.__contains__, rest)):
                        for match in _pattern(words).finditer(lower):
                            if not lower[match.start() - 1 : match.start()].isalpha():
                                yield Match(*match.span(), self._names[words])

    def symbols_in(self, text: str) -> Iterator[Match]:
        for match in self._symbol.finditer(text):
            symbol = match[1].replace(" ", "")
            yield Match(*match.span(), self._symbols[symbol], symbol)

    def topic(self, name: str) -> re.Pattern[str]:
        """Matches lower-case text that is about the property."""
        names = self.catalogue[name].definition.names
        return _compiled(self.cues[name].topic or "|".join(map(name_pattern, names)))

    def is_against(self, name: str, lower: str) -> bool:
        return bool((against := self.cues[name].against) and _compiled(against).search(lower))

    def is_faint(self, name: str, lower: str) -> bool:
        return bool((topic := self.cues[name].faint_topic) and _compiled(topic).search(lower))

    @cached_property
    def symbol_hint(self) -> re.Pattern[str]:
        """Matches stored text, markup and all, wherever `symbols_in` may match its view."""
        tails = defaultdict(list)
        for symbol in self._symbols:
            if not self._needs_equals(symbol):
                tails[symbol[0]].append(re.escape(symbol[1:3]))
        branches = [
            rf"{re.escape(first)}(?<![A-Za-z].){_MARKUP}(?:{'|'.join(rests)})"
            r"(?:(?![a-z])|(?<=[a-z]{2})|s\b)"
            for first, rests in tails.items()
        ]
        return re.compile("|".join([*branches, r"[=≈] ?[-~\d]"]))

    @cached_property
    def _symbol(self) -> re.Pattern[str]:
        branches = [
            f"{re.escape(symbol[0])}{' ?' * (len(symbol) > 1)}{re.escape(symbol[1:])}"
            + r"(?= ?[=≈] ?[-~\d])" * self._needs_equals(symbol)
            for symbol in sorted(self._symbols, key=lambda symbol: (-len(symbol), symbol))
        ]
        return re.compile(
            rf"(?<![\w°])({'|'.join(branches)})"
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
