"""The sentence splitter that every task uses."""

import re
from functools import lru_cache

#: A stop, closing quotes or brackets, citations that trail the stop, then white space.
_STOP = re.compile(r"""[.!?]["'”’)\]]{0,3}(?: ?\[\d[\d,–−\- ]{0,40}\])?\s+""")
#: The same for text without "!" and "?". One opening character is found several times quicker.
_FULL_STOP = re.compile(_STOP.pattern.replace("[.!?]", r"\."))
#: What follows a stop and opens a sentence without a capital: "α-Fe", "pH", "n-Type", "(a) The".
_LOWER_OPENING = re.compile(r"[α-ω]|[a-z]{1,3}-?[A-Z]|[a-z]-\w|\([a-z]{1,3}\) [A-Z]")
_LAST_WORD = re.compile(r"[^\W\d_][\w.]*$")
_INITIAL_OR_NAME = re.compile(r"[A-Z]\.|(?:Am|Appl|Chem|Mater|Phys|Non-Cryst|Alloys)\b")
_NAME_LEAD = re.compile(r"(?:^|[A-Z]\.|\b(?:by|Dr\.|Prof\.|[Tt]hanks?)) ?$")
_OPENER = re.compile(
    r"(?:A|After|All|An|As|At|Both|But|Each|Fig|Figure|Finally|For|From|Here|However|If|In|It|On"
    r"|Our|Since|Such|Table|The|Then|There|Therefore|These|They|This|Thus|To|We|When|With)\b"
)

#: Abbreviations that a sentence never ends with.
_NEVER_LAST = re.compile(
    r"approx|appr|ca|cf|dr|e\.g|eg|eqn?s?|figs?|i\.e|ie|mrs?|prof|refs?|tab|viz|vs|pp|sect?|ext"
    r"|suppl|st",
    re.IGNORECASE,
)
#: Abbreviations that end a sentence only before a word that plainly opens one.
_SELDOM_LAST = re.compile(
    r"al|aq|at|wt|mol|vol|[Nn]os?|Vol|conc|sat|anal|Anal|[Cc]alcd?|[Ee]xpt?|[Aa]ve?g?|[Bb]al"
    r"|[Tt]emp|Max|Min|max|resp|etc|Inc|Ltd|Corp|Pvt|Pty|Jr|Univ|Dept|Am|Appl|Chem|Mater|Phys"
    r"|Rev|Lett|Sci|Soc|Ceram|Cryst|(?:[A-Za-z]\.)+[A-Za-z]"
)


def split_sentences(text: str) -> list[tuple[int, int]]:
    """Half-open offsets of the sentences of `text`, without the white space around them.

    >>> split_sentences("It has 5 wt.% Cr (Fig. 2). It melts.")
    [(0, 26), (27, 36)]
    """
    return list(_split(text))


@lru_cache(maxsize=2048)  # Several extractors split the same blocks.
def _split(text: str) -> tuple[tuple[int, int], ...]:
    spans = []
    start, end = len(text) - len(text.lstrip()), len(text.rstrip())
    for stop in (_STOP if "?" in text or "!" in text else _FULL_STOP).finditer(text, start, end):
        if _ends_sentence(text, start, stop.start(), stop.end()):
            spans.append((start, stop.start() + len(stop[0].rstrip())))
            start = stop.end()
    if start < end:
        spans.append((start, end))
    return tuple(spans)


@lru_cache(maxsize=8192)
def _doubtful_word(token: str) -> str:
    """The word that ends `token`, if it may be an abbreviation or an initial."""
    word = last[0] if (last := _LAST_WORD.search(token)) else ""
    return (
        word if len(word) < 3 or _NEVER_LAST.fullmatch(word) or _SELDOM_LAST.fullmatch(word) else ""
    )


def _ends_sentence(text: str, start: int, stop: int, following: int) -> bool:
    first = text[following]
    if first in "%,;:)]=.–-·" or (first.islower() and not _LOWER_OPENING.match(text, following)):
        return False
    if text[stop] != ".":
        return True
    before = text[max(start, stop - 16) : stop]
    if before.isdigit():  # the number of a list item
        return False
    if not (word := _doubtful_word(before.rpartition(" ")[2])):
        return True
    if _NEVER_LAST.fullmatch(word) and word != "Ca" and not (word.isupper() and len(word) < 3):
        return False
    if _SELDOM_LAST.fullmatch(word):
        return bool(_OPENER.match(text, following))
    if word == "Co":
        return not text.startswith(("Ltd", "LTD", "KG", "Inc", "LLC", "("), following)
    if len(word) == 1 and word.isupper() and not _OPENER.match(text, following):
        lead = before.rpartition(word)[0]
        is_unit = lead.rstrip()[-1:] in tuple("0123456789°/")
        return is_unit or not (_INITIAL_OR_NAME.match(text, following) or _NAME_LEAD.search(lead))
    return True
