"""What a paper says about its own symbols and units."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, islice
from typing import NamedTuple

from matie.chemistry.catalogue import Property
from matie.chemistry.units import Unit, parse_unit
from matie.schema import Block, Document, TextSource
from matie.tasks.tables.properties.vocabulary import Vocabulary

MAX_USES = 40

_BEFORE = re.compile(r"(?: values?| of the \w+)?[ ,]{0,2}[(\[]? ?")
_AFTER = re.compile(
    r" ?(?:[:=(]|,? (?:is|are|denotes?|represents?|stands for|being)|,|[–-]) ?(?:the )?(?:[a-z]+ )?"
)
#: A definition by a name that the catalogue lacks, unless its adjective says nothing.
_OTHER = re.compile(
    r"\b(?!(?:the|a|of|and|at|onset|peak|exothermic|endothermic|characteristic|transition|maximum"
    r"|critical|this|its|higher|lower|first|second|dilatometric|transformation) )[A-Za-z']+ "
    r"(?:temperature|energy|exponent|parameter|modulus|number|constant|order|factor)[ ,]{0,2}\(?$"
)


class Gloss(NamedTuple):
    """A symbol's definition. `property` is None where it means something else."""

    property: Property | None
    source: TextSource


@lru_cache(maxsize=1024)
def _uses(symbol: str) -> re.Pattern[str]:
    first, *rest = map(re.escape, symbol)
    spelled = "".join(rf" ?{character}" for character in rest)
    return re.compile(
        rf"{first}(?<![^ (\[,;]{first}){spelled}(?![^\W_]|['′/]| [a-zA-Z]\b| ?[-−–] ?T)"
    )


class Glossary:
    """Reads a paper's text only as far as its tables need."""

    def __init__(self, document: Document, vocabulary: Vocabulary) -> None:
        self.document, self.vocabulary = document, vocabulary
        self._named: dict[str, bool] = {}
        self._glosses: dict[tuple[str, int | None], list[Gloss]] = {}

    @cached_property
    def _text(self) -> str:
        """The running text and the tables' first rows and columns."""
        edges = (
            text
            for table in self.document.tables
            for r, row in enumerate(table.cells)
            for text in (row if r < 2 else row[:1])
        )
        return "\n".join(chain((block.text for block in self.document.blocks), edges))

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    @cached_property
    def _notes(self) -> dict[int, list[Block]]:
        notes: dict[int, list[Block]] = {}
        for block in self.document.blocks:
            if block.table is not None:
                notes.setdefault(block.table, []).append(block)
        return notes

    def notes(self, table: int) -> list[Block]:
        """A table's caption and footnotes."""
        return self._notes.get(table, [])

    def names(self, found: Property) -> bool:
        """Whether the paper names the property anywhere."""
        if found.name not in self._named:
            self._named[found.name] = self.vocabulary.is_named_in(found, self._lowered)
        return self._named[found.name]

    def has_symbol_of(self, names: Sequence[str]) -> bool:
        """Whether the paper uses a sure symbol of one of these properties."""
        return any(
            _uses(symbol).search(self._text)
            for found in self.vocabulary.properties
            if found.name in names
            for symbol in found.definition.symbols[:1]
        )

    def glosses(self, symbol: str, table: int | None) -> list[Gloss]:
        """The definitions of a symbol in a table's notes or, for None, in the whole paper."""
        if (symbol, table) not in self._glosses:
            blocks = self.document.blocks if table is None else self.notes(table)
            self._glosses[symbol, table] = list(self._read(symbol, blocks))
        return self._glosses[symbol, table]

    def _read(self, symbol: str, blocks: Sequence[Block]) -> Iterator[Gloss]:
        pattern = _uses(symbol)
        uses = ((block, use) for block in blocks for use in pattern.finditer(block.text))
        for block, use in islice(uses, MAX_USES):
            start, text = max(use.start() - 60, 0), block.text
            before, after = text[start : use.start()], text[use.end() : use.end() + 70]
            mentions = self.vocabulary.mentions(before)
            if mentions and _BEFORE.fullmatch(before, mentions[-1].end):
                found, first, _ = mentions[-1]
                yield Gloss(found, self.document.cite(block.index, start + first, use.end()))
            elif other := _OTHER.search(before):
                yield Gloss(None, self.document.cite(block.index, start + other.start(), use.end()))
            elif _AFTER.match(after) and (mentions := self.vocabulary.mentions(after)):
                found, first, last = mentions[0]
                listed = after[0] == "," and not before.endswith(("; ", ". ")) and before != ""
                if _AFTER.fullmatch(after, 0, first) and not listed:
                    yield Gloss(
                        found, self.document.cite(block.index, use.start(), use.end() + last)
                    )

    def temperature_scales(self, numbers: Sequence[str]) -> list[Unit]:
        """The scale of temperatures printed without one, if the paper leaves no doubt.

        That is the scale with which the text repeats these numbers, or the only one in use.
        """
        scales = {"°C": r" ?(?:(?:°|º|deg) ?C|℃)", "K": r" ?K\b"}
        repeated = rf"(?<![\d.])(?:{'|'.join(map(re.escape, numbers[:20]))})"
        for before in (repeated, r"(?:\d\d|[(/])"):
            used = [
                unit
                for name, scale in scales.items()
                if re.search(rf"{before}{scale}(?! ?/| ?min|[-−⁻])", self._text)
                and (unit := parse_unit(name))
            ]
            if used:
                return used if len(used) == 1 else []
        return []
