"""Compositions stated in running text."""

import re
from collections.abc import Iterator
from itertools import product

from matie.chemistry.elements import ELEMENTS
from matie.schema import CompositionRecord, TextSource
from matie.tasks.tables.compositions import wording
from matie.tasks.tables.compositions.mentions import Mention, PaperMentions

MAX_VARIANTS = 30
#: Not fitted, as no labelled text is public: a stated whole, and anything that needed inference.
CONFIDENCE = {"whole": 0.85, "inferred": 0.7}

_NAME = r"((?=[\w.-]*[A-Z])[A-Z\d][\w-]{0,11}(?:\.\d+)?)"
_NAME_AFTER = re.compile(
    rf"(?: ?\((?:in )?[a-z. ]+%\))?(?: (?:glass|alloy|sample))?,? ?"
    rf"(?:\({_NAME}\)|\(?(?:hereafter |here )?"
    rf"(?:denoted|labell?ed|designated|named|called|coded|referred to|abbreviated|known)"
    rf"(?: as| by)? ['\"“‘]?{_NAME}\b)"
)
_NAMES_AFTER = re.compile(
    r"(?:denoted|labell?ed|designated|named|coded|referred to)(?: as| by)? "
    r"((?:[A-Z][\w.-]*\w(?:,? and |, ?))+[A-Z][\w.-]*\w)"
)
_NAME_BEFORE = re.compile(rf"(?<![\w-]){_NAME}(?: (?:glass|alloy|sample))?(?: ?\(|: ?| = )$")
_GASES = {
    "Ar",
    "N2",
    "O2",
    "H2",
    "He",
    "CO2",
    "CO",
    "CH4",
    "H2O",
    "HCl",
    "HF",
    "HNO3",
    "H2SO4",
    "NH3",
    "H2O2",
}


def text_compositions(paper: PaperMentions, extractor: str) -> list[CompositionRecord]:
    """One record for each composition, at its first mention or the one that names it."""
    records: dict[object, CompositionRecord] = {}
    for mention in paper.in_text:
        for record in _records(mention, paper, extractor):
            content = frozenset(record.constituents.items())
            earlier = records.get(content)
            if earlier is None or _knows_more(record, earlier):
                records[content] = record
    return list(records.values())


def _knows_more(record: CompositionRecord, earlier: CompositionRecord) -> bool:
    return (bool(record.sample), bool(record.basis)) > (bool(earlier.sample), bool(earlier.basis))


def _records(mention: Mention, paper: PaperMentions, extractor: str) -> Iterator[CompositionRecord]:
    expression, source = mention.expression, mention.source
    assert isinstance(source, TextSource)
    if not _is_material(mention):
        return
    variables, placeholders = sorted(expression.variables), sorted(expression.placeholders)
    values = [mention.values.get(name, []) for name in variables]
    symbols = [paper.choices.get(name, []) for name in placeholders]
    # Which value goes with which is not stated where two things vary.
    if sum(len(options) > 1 for options in values + symbols) > 1:
        return
    variants = list(product(product(*values), product(*symbols)))[:MAX_VARIANTS]
    named = _NAME_AFTER.match(mention.after) or _NAME_BEFORE.search(mention.before)
    samples: list[str | None] = [named[named.lastindex or 0] if named else None]
    if len(variants) > 1:
        listed = _NAMES_AFTER.search(mention.after)
        samples = [*re.split(r",? and |, ?", listed[1])] if listed else []
    if len(samples) != len(variants):
        samples = [None] * len(variants)
    determinations = wording.determinations_in(mention.before[-40:])
    for (numbers, elements), sample in zip(variants, samples, strict=True):
        amounts = expression.amounts(
            dict(zip(variables, numbers, strict=True)),
            dict(zip(placeholders, elements, strict=True)),
        )
        if amounts:
            yield CompositionRecord(
                document=paper.document.path,
                confidence=CONFIDENCE[
                    "whole" if expression.whole and not variables else "inferred"
                ],
                extractor=extractor,
                source=source,
                sample=None if sample in ELEMENTS else sample,
                basis=mention.basis,
                constituents=amounts,
                determination=determinations[0] if len(determinations) == 1 else None,
                extras=dict(expression.meaning.additions),
            )


def _is_material(mention: Mention) -> bool:
    """False for atmospheres, etchants, ranges, reactions and codes that only look like formulas."""
    expression = mention.expression
    if _GASES.intersection(expression.names) or re.match(r" ?[-+:·*/] ?\(?\d", mention.after):
        return False
    if re.search(r"(?:[A-Za-z]\d+|[\d%)][-+·]|[A-Z][a-z]?[-+·])$", mention.before):
        return False  # The rest of a longer expression that did not parse.
    if not re.search("[a-z]|O", mention.source.quote):
        return False
    if expression.kind == "balance":
        elemental = all(name in ELEMENTS for name in expression.names)
        return expression.percent or (
            elemental and len(expression.names[0]) == 2 and "+" not in mention.source.quote
        )
    if expression.kind == "ratio":
        return bool(re.search(r"\d", mention.source.quote)) and bool(
            re.match(r" ?(?:glass|melt|composition)", mention.after)
        )
    return bool(expression.whole) or (expression.kind == "formula" and len(expression.names) > 2)
