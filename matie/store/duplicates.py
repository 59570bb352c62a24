"""Tells which files with one DOI are the same paper, and which of them to count."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import PurePath

from matie.schema import Document, InputReport

#: Formats by how truly they keep tables. Any other comes after these.
PREFERRED = (".xml", ".nxml", ".html", ".htm", ".xhtml", ".docx", ".md", ".markdown", ".pdf")
#: The least share of the shorter file's runs of three words that the longer one has too.
SHARED_TEXT = 0.3
#: A DOI that more different papers than this bear is a placeholder.
MOST_COMPARED = 50

_SUPPLEMENT = re.compile(r"(?i)supplement|supporting (?:info|mat)")


def paper_key(report: InputReport) -> str | None:
    """What the copies of a paper have in common: the DOI or, without one, every byte."""
    if report.status != "ok":
        return None
    return report.doi.strip().lower() if report.doi else report.sha256


@dataclass(frozen=True)
class Copy:
    """One of the files that have a `paper_key`. Its text is loaded only while it is compared."""

    report: InputReport
    load: Callable[[], Document]
    reviewed: bool = False


class _Text:
    def __init__(self, copy: Copy) -> None:
        self.report, document = copy.report, copy.load()
        words = re.findall(r"\w+", _plain(document).lower())
        self.phrases = set(map(hash, zip(words, words[1:], words[2:], strict=False)))
        self.title = re.sub(r"\W", "", self.report.title or "").lower()
        opening = (block.text[:200] for block in document.blocks[:3])
        name = PurePath(self.report.document).name
        self.is_supplement = any(map(_SUPPLEMENT.search, (name, *opening)))

    def is_same_paper(self, other: "_Text") -> bool:
        shorter = min(len(self.phrases), len(other.phrases))
        shared = len(self.phrases & other.phrases) / max(shorter, 1)
        if self.report.sha256 == other.report.sha256:
            return True
        if self.is_supplement != other.is_supplement:
            return shared >= 2 * SHARED_TEXT
        return shared >= SHARED_TEXT or ("" != self.title == other.title and not self.is_supplement)


def settle(copies: Sequence[Copy]) -> Iterator[tuple[InputReport, str | None]]:
    """For each copy, in any order: its report, and the name of the copy counted in its place.

    A supplement bears its paper's DOI, so a DOI alone does not make a duplicate. The copy that
    counts is one that was reviewed, then one with most of the text, then the best format.
    """
    sizes = {copy.report.document: len(_plain(copy.load())) for copy in copies}
    longest = max(sizes.values())

    def rank(copy: Copy) -> tuple[bool, bool, int, int, str]:
        name = copy.report.document
        suffix = PurePath(name).suffix.lower()
        format_rank = PREFERRED.index(suffix) if suffix in PREFERRED else len(PREFERRED)
        return not copy.reviewed, 2 * sizes[name] < longest, format_rank, len(name), name

    counted: list[_Text] = []
    for text in map(_Text, sorted(copies, key=rank)):
        if original := next(filter(text.is_same_paper, counted), None):
            name = original.report.document
            why = f"DOI {text.report.doi}" if text.report.doi else "the same bytes"
            update = {"status": "skipped", "reason": f"The same paper as {name} ({why})."}
            yield text.report.model_copy(update=update), name
        else:
            counted += [text][: MOST_COMPARED - len(counted)]
            yield text.report, None


def _plain(document: Document) -> str:
    rows = (" ".join(row) for table in document.tables for row in table.cells)
    return " ".join([*(block.text for block in document.blocks), *rows])
