"""Finds many strings in a text at once."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

_WIDTH = 4
_BITS = 16
#: In a shorter text, NumPy's overhead outweighs a search for each string.
_LONG = 400


def _hashes(text: str) -> NDArray[np.uint32]:
    """Knuth's multiplicative hash of each run of four characters."""
    data = text.encode("ascii", "replace")
    runs: NDArray[np.uint32] = np.ndarray(len(data) - _WIDTH + 1, "<u4", data, 0, (1,))
    return runs * np.uint32(2654435761) >> np.uint32(32 - _BITS)


class Substrings:
    """Compares strings only where one pass over the text has seen their first four characters.

    With a hundred strings that is several times quicker than `in` for each, or than one regex.

    >>> sorted(Substrings(["gap", "modul", "densit"]).find("band gaps and moduli"))
    [(5, 'gap'), (14, 'modul')]
    """

    def __init__(self, strings: Iterable[str]) -> None:
        self._strings = list(dict.fromkeys(strings))
        self._short = [string for string in self._strings if len(string) < _WIDTH]
        self._by_hash: dict[int, list[str]] = defaultdict(list)
        for string in self._strings:
            if len(string) >= _WIDTH:
                self._by_hash[int(_hashes(string)[0])].append(string)
        self._wanted = np.zeros(1 << _BITS, bool)
        self._wanted[list(self._by_hash)] = True

    def find(self, text: str) -> Iterator[tuple[int, str]]:
        """Every occurrence with its offset, overlapping or not, in no particular order."""
        singly = self._strings
        if len(text) >= _LONG:
            singly = self._short
            yield from self._find_by_hash(text)
        for string in [string for string in singly if string in text]:
            place = -1
            while (place := text.find(string, place + 1)) >= 0:
                yield place, string

    def _find_by_hash(self, text: str) -> Iterator[tuple[int, str]]:
        hashes = _hashes(text)
        places = self._wanted.take(hashes).nonzero()[0]
        for place, key in zip(places.tolist(), hashes[places].tolist(), strict=True):
            for string in self._by_hash[key]:
                if text.startswith(string, place):
                    yield place, string
