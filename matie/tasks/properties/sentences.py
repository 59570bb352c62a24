"""A paper's sentences with their entities: specifiers, quantities and materials."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from matie.chemistry.abbreviations import MAX_LONG_FORM, SHORT_FORM, find_abbreviations
from matie.chemistry.catalogue import Catalogue, catalogue
from matie.chemistry.materials import Material, find_materials
from matie.chemistry.materials_view import View, plain_view
from matie.chemistry.quantities import Quantity, find_quantities
from matie.core import Paper
from matie.schema import Block, TextSource
from matie.tasks.properties.specifiers import Glossary, Specifier
from matie.tasks.properties.vetoes import stands_alone
from matie.tasks.properties.vocabulary import Name, vocabulary
from matie.text.fold import fold, lowered
from matie.text.sentences import split_sentences

#: Longer runs of text are tables or lists that lost their layout, and are read in pieces.
MAX_SENTENCE = 2000

_MAX_BRACKETS = 4
#: Counting each name in all of a longer text would take time in the square of its length.
_MAX_COUNTED = 250_000
_DIGIT = re.compile(r"\d")
#: A digit that starts no citation, figure number or subscript.
_NUMBER = re.compile(
    r"\d(?<![^\W_]\d)(?<!\[\d)(?<!\d[,.]\d)(?<!Fig\. \d)(?<!(?:Table|igure) \d)(?!\d*\])|\[\d+\."
)
_ACRONYM = re.compile(
    r"(?<![\w-])(?:[\w,]{1,5}-)?[a-z\d]{0,2}[A-Z]\w{0,30}(?:[-/@:][A-Z\d]\w{0,30}){0,4}"
)
#: Where a specifier may stand, and its name, or None for a symbol.
_Hint = tuple[int, Name | None]


class LongForm(NamedTuple):
    text: str
    source: TextSource


@dataclass
class Sentence:
    """Sentence `index` of a block. All offsets index `text`, its plain view."""

    reading: "Reading" = field(repr=False)
    block: int
    index: int
    view: View
    specifiers: list[Specifier] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.view.text

    @cached_property
    def quantities(self) -> list[Quantity]:
        found = []
        for quantity in find_quantities(self.text):
            if (
                quantity.ends
                and re.search(r"\d ?[^\d .]\S* to ", quantity.printed)
                and self.text.endswith("by ", 0, quantity.start)
            ):
                # "rose by 10 °C to 115 °C" is a change and then a value.
                found += [end.but(group=-end.start) for end in quantity.ends]
            else:
                found.append(quantity)
        return found

    @cached_property
    def values(self) -> list[Quantity]:
        """The quantities that could be the value of a property that the sentence names."""
        named = [self.reading.catalogue[n] for n in {s.property for s in self.specifiers}]
        return [
            quantity
            for quantity in self.quantities
            if any(named_property.convert(quantity) for named_property in named)
            and _DIGIT.search(quantity.printed)
            and (quantity.unit or stands_alone(self.text, quantity))
            and not any(s.start <= quantity.start < s.end for s in self.specifiers)
        ]

    @cached_property
    def materials(self) -> list[Material]:
        long_forms = {w: self.reading.abbreviation(w) for w in _ACRONYM.findall(self.text)}
        defined = {short: long.text for short, long in long_forms.items() if long}
        taken = [(s.start, s.end) for s in self.specifiers]
        taken += [(q.start, q.end) for q in self.quantities if q.unit] if self.specifiers else []
        found = find_materials(self.text, defined, self.reading.samples)
        return [kept for material in found if (kept := self._clear_of(taken, material))]

    def _clear_of(self, taken: list[tuple[int, int]], material: Material) -> Material | None:
        """Drops a symbol or unit that looks like a material, and cuts one off "ZnO (Eg, ..."."""
        for start, end in taken:
            if start <= material.start and material.end <= end:
                return None
            opening = self.text.find(" (", material.start, material.end)
            if material.synonym and 0 < opening < start < material.end:
                name = self.text[material.start : opening]
                return replace(material, end=opening, name=name, head=name, synonym="")
        return material

    def cite(self, start: int, end: int) -> TextSource:
        return self.reading.paper.document.cite(self.block, *self.view.stored(start, end))


class Reading:
    """One paper, tagged as far as it is asked for."""

    def __init__(self, paper: Paper) -> None:
        self.paper = paper
        self.catalogue: Catalogue = catalogue(paper.properties)
        self._vocabulary = vocabulary(self.catalogue)
        self._glossary = Glossary(paper.document, self._vocabulary)
        self._long_forms: dict[str, LongForm | None] = {}
        self._counts: dict[tuple[str, int], int] = {}
        self._spans: dict[int, list[tuple[int, int]]] = {}
        self._sentences: dict[tuple[int, int], Sentence] = {}

    def candidates(self, blocks: list[int] | None = None) -> Iterator[Sentence]:
        """The sentences that hold a specifier and a quantity that suits it."""
        if not _DIGIT.search(self._glossary.text):
            return
        for block, hints in sorted(self._hints().items()):
            stored = self.paper.document.blocks[block]
            asked = stored.kind != "heading" and (blocks is None or block in blocks)
            if not asked or not _DIGIT.search(text := stored.text):
                continue
            spans = self.spans(block)
            by_sentence = defaultdict(set)
            for place, name in hints:
                by_sentence[bisect_right(spans, place, key=itemgetter(0)) - 1].add(name)
            for index, names in sorted(by_sentence.items()):
                start, end = spans[index]
                if not _NUMBER.search(text, start, end):
                    continue
                likely = [name for name in names if name]
                if None in names or any(
                    self._vocabulary.names_in(lowered(text[start:end]), likely)
                ):
                    sentence = self.sentence(block, index)
                    sentence.specifiers = self._glossary.specifiers(sentence.text, block, likely)
                    if sentence.specifiers and sentence.values:
                        yield sentence

    def _hints(self) -> dict[int, list[_Hint]]:
        """Each block's hints. The paper is searched whole, which is quicker than in pieces."""
        hints: list[_Hint] = [*self._vocabulary.name_hints(self._glossary.lower)]
        hints += [(place, None) for place in self._vocabulary.symbol_hints(self._glossary.text)]
        starts, by_block = self._glossary.starts, defaultdict(list)
        for place, name in hints:
            block = bisect_right(starts, place) - 1
            by_block[block].append((place - starts[block], name))
        return by_block

    def spans(self, block: int) -> list[tuple[int, int]]:
        if block not in self._spans:
            # Tokenised text sets the stop apart in "Fig . 2".
            text = self.paper.document.blocks[block].text.replace(" . ", ".  ")
            self._spans[block] = [
                piece for span in split_sentences(text) for piece in _pieces(text, *span)
            ]
        return self._spans[block]

    def sentence(self, block: int, index: int) -> Sentence:
        if (block, index) not in self._sentences:
            view = plain_view(self.paper.document.blocks[block].text, *self.spans(block)[index])
            self._sentences[block, index] = Sentence(self, block, index, view)
        return self._sentences[block, index]

    @cached_property
    def title(self) -> Sentence | None:
        titles = (block.index for block in self.paper.document.blocks if block.kind == "title")
        return next((self.sentence(index, 0) for index in titles), None)

    @cached_property
    def samples(self) -> dict[str, list[str]]:
        """The ids of the compositions that the tables give for each sample ID."""
        ids = defaultdict(list)
        for composition in self.paper.found.compositions:
            if composition.sample:
                ids[plain_view(composition.sample).text].append(composition.id)
        return dict(ids)

    def count(self, name: str, near: Sentence) -> int:
        """How often the paper prints `name`. Of a text as long as a book, only a part counts."""
        text = self._glossary.text
        size = len(text) // (len(text) // _MAX_COUNTED + 1) + 1
        start = (self._glossary.starts[near.block] + near.view.starts[0]) // size * size
        if (name, start) not in self._counts:
            self._counts[name, start] = text.count(name, start, start + size)
        return self._counts[name, start]

    def abbreviation(self, short: str) -> LongForm | None:
        """What the paper first defines `short` as."""
        if short not in self._long_forms:
            self._long_forms[short] = next(self._definitions(short), None)
        return self._long_forms[short]

    def _definitions(self, short: str) -> Iterator[LongForm]:
        for block, position in self._bracketed.get(short.removesuffix("s"), ())[:_MAX_BRACKETS]:
            floor = max(0, position - MAX_LONG_FORM)
            for found in find_abbreviations(block.text[floor : position + 2]):
                if floor + found.short_end == position:
                    place = self.paper.document.cite(
                        block.index, floor + found.start, floor + found.end
                    )
                    yield LongForm(plain_view(found.long).text, place)

    @cached_property
    def _bracketed(self) -> dict[str, list[tuple[Block, int]]]:
        """Where each word ends that could be a short form."""
        places = defaultdict(list)
        for block in self.paper.document.blocks:
            for match in SHORT_FORM.finditer(block.text):
                places[fold(match[1]).removesuffix("s")].append((block, match.end(1)))
        return places


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while end - start > MAX_SENTENCE:
        floor, limit = start + MAX_SENTENCE // 2, start + MAX_SENTENCE
        cuts = (text.rfind(mark, floor, limit) for mark in ("; ", ", ", " "))
        cut = next((cut + 1 for cut in cuts if cut > 0), limit)
        yield start, cut
        start = cut
    yield start, end
