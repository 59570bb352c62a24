"""Abbreviations that a text defines: "low-density polyethylene (LDPE)".

The long form is aligned with the short one as by Schwartz and Hearst (2003). A chemical name
need not align, since "Li7La3Zr2O12 (LLZO)" and "poly(3-hexylthiophene) (P1)" do so by luck only.
"""

import re
from typing import NamedTuple

MAX_LONG_FORM = 240

SHORT_FORM = re.compile(
    r"\( ?(?:(?:hereafter|hereinafter|also|abbreviated|denoted|labell?ed|named|called|referred"
    r"|known|termed|to|as|namely|i\.e\.),? ){0,4}"
    r"((?:[^\s(),;=<>~≈%]|\([^\s()]{1,24}\)){2,30}) ?(?:\)|[,;] )"
)
_MARK = re.compile(r"[ ()\[\]{}]")
_POINTER = re.compile(r"(?:Figs?|Tables?|Eqs?|Refs?|Scheme|ESI|SI)\b|[IVX]+$|[A-Z]?\d+[a-z]$")
_CHEMICAL = re.compile(r"(?:co)?poly ?[(\[{]|.*[A-Z][a-z]?\d.*[A-Z]|.*\d,\d.*[a-z]{5}", re.I)


class Abbreviation(NamedTuple):
    """`long` is text[start:end], and `short` is text[short_start:short_end]."""

    short: str
    long: str
    start: int
    end: int
    short_start: int
    short_end: int


def find_abbreviations(text: str) -> list[Abbreviation]:
    """The definitions of the form "long form (SHORT)", in order."""
    found = []
    for match in SHORT_FORM.finditer(text):
        short, end = match[1], match.start() - 1
        if end < 2 or text[end] != " " or short.islower() or _POINTER.match(short):
            continue
        if not any(map(str.isupper, short)):
            continue
        words = _word_starts(text, end, min(len(short) + 4, 2 * len(short)))
        if not words:
            continue
        chemical = _CHEMICAL.match(text, words[0], end)
        start = words[0] if chemical else _aligned(text, words, end, short)
        if start is not None and (long := text[start:end]) != short:
            found.append(Abbreviation(short, long, start, end, *match.span(1)))
    return found


def _word_starts(text: str, end: int, most: int) -> list[int]:
    """Where the words before `end` start, nearest first. Brackets hold a word together."""
    starts: list[int] = []
    depth, floor = 0, max(0, end - MAX_LONG_FORM)
    for mark in _MARK.finditer(text[floor:end][::-1]):
        i = end - 1 - mark.start()
        depth += (text[i] in ")]}") - (text[i] in "([{")
        if depth < 0:
            return [*starts, i + 1] if i + 1 < end else starts
        if depth == 0 and text[i] == " " and text[max(0, i - 4) : i].lower() != "poly":
            starts.append(i + 1)
            if len(starts) == most or text[i - 1] in ",;:.":
                return starts
    return [*starts, 0] if floor == 0 and depth == 0 else starts


def _aligned(text: str, words: list[int], end: int, short: str) -> int | None:
    """The start of the fewest words that begin like `short` and hold its letters in order."""
    letters = [c.lower() for c in short.removesuffix("s") if c.isalpha()]
    for start in words:
        long = text[start:end].lower().lstrip("0123456789,-")
        rest = iter(long)
        if long[:1] == letters[0] and all(letter in rest for letter in letters):
            return start
    return None
