"""Tells which files with one DOI are the same paper, and which of them to count."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath

from matie.schema import Document, InputReport

#: Formats by how truly they keep tables. Any other comes after these.
PREFERRED = (".xml", ".nxml", ".html", ".htm", ".xhtml", ".docx", ".md", ".markdown", ".pdf")
#: The least share of the shorter file's runs of three words that the longer one has too.
SHARED_TEXT = 0.3

_SUPPLEMENT = re.compile(r"(?i)supplement|supporting (?:info|mat)")


def paper_key(report: InputReport) -> str | None:
    """What the copies of a paper have in common: the DOI or, without one, every byte."""
    if report.status != "ok":
        return None
    return report.doi.strip().lower() if report.doi else report.sha256


@dataclass
class Copy:
    """One of the files that have a `paper_key`."""

    report: InputReport
    document: Document
    reviewed: bool = False

    @cached_property
    def words(self) -> list[str]:
        texts = [block.text for block in self.document.blocks]
        texts += (" ".join(row) for table in self.document.tables for row in table.cells)
        return re.findall(r"\w+", " ".join(texts).lower())

    @cached_property
    def phrases(self) -> set[tuple[str, str, str]]:
        return set(zip(self.words, self.words[1:], self.words[2:], strict=False))

    @property
    def is_supplement(self) -> bool:
        opening = (block.text[:200] for block in self.document.blocks[:3])
        return any(map(_SUPPLEMENT.search, (PurePosixPath(self.report.document).name, *opening)))


def settle(copies: Sequence[Copy]) -> Iterator[tuple[InputReport, str | None]]:
    """For each copy, in any order: its report, and the name of the copy counted in its place.

    A supplement bears its paper's DOI, so a DOI alone does not make a duplicate. The copy that
    counts is one that was reviewed, then one with most of the text, then the best format.
    """
    longest = max(len(copy.words) for copy in copies)

    def rank(copy: Copy) -> tuple[bool, bool, int, int, str]:
        name = copy.report.document
        suffix = PurePosixPath(name).suffix.lower()
        format_rank = PREFERRED.index(suffix) if suffix in PREFERRED else len(PREFERRED)
        return not copy.reviewed, 2 * len(copy.words) < longest, format_rank, len(name), name

    counted: list[Copy] = []
    for copy in sorted(copies, key=rank):
        if original := next((other for other in counted if _same_paper(copy, other)), None):
            name = original.report.document
            why = f"DOI {copy.report.doi}" if copy.report.doi else "the same bytes"
            update = {"status": "skipped", "reason": f"The same paper as {name} ({why})."}
            yield copy.report.model_copy(update=update), name
        else:
            counted.append(copy)
            yield copy.report, None


def _same_paper(a: Copy, b: Copy) -> bool:
    if a.report.sha256 == b.report.sha256:
        return True
    shared = len(a.phrases & b.phrases) / max(min(len(a.phrases), len(b.phrases)), 1)
    if a.is_supplement != b.is_supplement:
        return shared >= 0.8
    titles = [re.sub(r"\W", "", copy.report.title or "").lower() for copy in (a, b)]
    return shared >= SHARED_TEXT or ("" != titles[0] == titles[1] and not a.is_supplement)
