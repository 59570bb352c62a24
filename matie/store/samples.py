"""Samples: the compositions, recipes and properties of a paper that describe one material."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import combinations, islice

from matie.schema import (
    Basis,
    Bound,
    CellSource,
    CompositionRecord,
    Determination,
    Document,
    Frozen,
    PropertyRecord,
    Record,
    Records,
    Source,
    SynthesisRecord,
)
from matie.store.facts import Fact, gather_facts
from matie.store.statements import digest, overlap
from matie.text.fold import fold

#: Percentage points by which two printings of one composition may differ.
TOLERANCE = 0.051
#: A name that more compositions than this bear is no name, and only so many are compared.
_MAX_NAMESAKES = 50

#: Labels that each table counts anew: "3", "b", "Spot 2", "x = 0.1", "Mean".
_LOCAL_LABEL = re.compile(
    r"[\W\d]*|\W*[a-z]\W*|.*=.*"
    r"|(?i:(?:spot|point|area|region|zone|spectrum|position|site|no)\W*\w{0,2}(?:\W.*)?"
    r"|mean|average|matrix|overall|nominal|measured)"
)
_NOUN = re.compile(r"(?i)^(?:the )?(?:sample|glass|alloy|specimen) | (?:sample|glass|alloy)$")


class Sample(Frozen):
    """The composition shown is the one that most properties name, or else the nominal one."""

    id: str
    document: str
    name: str | None
    composition_id: str | None = None
    basis: Basis | None = None
    determination: Determination | None = None
    complete: bool | None = None
    constituents: dict[str, float]
    bounds: dict[str, Bound]
    composition_ids: tuple[str, ...]
    synthesis_ids: tuple[str, ...]
    recipes: tuple[str, ...]
    fact_ids: tuple[str, ...]
    conflicts: tuple[str, ...]


@dataclass(eq=False)
class _Draft:
    name: str | None
    compositions: list[CompositionRecord] = field(default_factory=list)
    properties: list[PropertyRecord] = field(default_factory=list)
    recipes: list[SynthesisRecord] = field(default_factory=list)


def link(records: Records, document: Document) -> tuple[list[Sample], list[Fact]]:
    """Joins records only where one sample alone fits."""
    gatherer = _Gatherer({p.composition_id for p in records.properties if p.composition_id})
    for composition in sorted(records.compositions, key=lambda c: c.sample is None):
        gatherer.add_composition(composition)
    unowned: list[PropertyRecord] = []
    for value in sorted(records.properties, key=lambda p: p.composition_id is None):
        owner = gatherer.owner(value.composition_id, value.material, value)
        (owner.properties if owner else unowned).append(value)
    for recipe in records.synthesis:
        owners: list[_Draft | None] = [] if recipe.targets else [*gatherer.series(recipe.source)]
        for target in recipe.targets:
            series = [] if target.composition_id else gatherer.series(target.source)
            owners += series or [gatherer.owner(target.composition_id, target.name, recipe)]
        for owner in filter(None, dict.fromkeys(owners)):
            owner.recipes.append(recipe)

    order = {record.id: index for index, record in enumerate(records.compositions)}
    gatherer.drafts.sort(key=lambda d: order[d.compositions[0].id] if d.compositions else math.inf)
    samples, facts = [], []
    for draft in gatherer.drafts:
        first: Record = (draft.compositions or draft.properties or draft.recipes)[0]
        sample_id = digest("sample", first.id, draft.name)
        own = list(gather_facts(draft.properties, sample_id, document))
        samples.append(_sample(sample_id, first.document, draft, own))
        facts += own
    return samples, [*facts, *gather_facts(unowned, None, document)]


class _Gatherer:
    def __init__(self, measured: set[str]) -> None:
        self.drafts: list[_Draft] = []
        self._measured = measured
        self._by_id: dict[str, _Draft] = {}
        self._by_name: dict[object, list[_Draft]] = {}
        self._by_label: dict[str, list[_Draft]] = {}
        #: By constituents and `_level`, then by table, whose own unnamed rows are never compared.
        self._by_content: dict[object, dict[int | None, list[_Draft]]] = {}

    def add_composition(self, record: CompositionRecord) -> None:
        if record.sample:
            named = self._by_label.get(_label(record.sample), [])[-_MAX_NAMESAKES:]
            fitting = [draft for draft in named if self._fits(record, draft)]
        else:
            fitting = self._repeated_by(record)
        if len(fitting) > 1:
            fitting = [d for d in fitting if any(_same(record, c) for c in d.compositions)]
        draft = fitting[0] if len(fitting) == 1 else self._new(record.sample)
        if record.sample:
            self._name(draft, record.sample, record)
        draft.compositions.append(record)
        places = self._by_content.setdefault((frozenset(record.constituents), _level(record)), {})
        places.setdefault(_table(record), []).append(draft)
        self._by_id[record.id] = draft

    def owner(self, composition_id: str | None, name: str | None, record: Record) -> _Draft | None:
        if draft := self._by_id.get(composition_id or ""):
            if name and not draft.name:
                draft.name = name
                self._name(draft, name, record)
            return draft
        if not name:
            return None
        named = self._by_name.get(_scoped(name, record), [])
        if len(named) == 1:
            return named[0]
        if named and not named[-1].compositions:
            return named[-1]
        draft = self._new(name)
        self._name(draft, name, record)
        return draft

    def series(self, words: Source) -> list[_Draft]:
        """The samples whose composition, or the template that it follows, is within `words`."""
        return [
            draft
            for draft in self.drafts
            if any(
                overlap(cited, words) and any(name in cited.quote for name in record.constituents)
                for record in draft.compositions
                for cited in (record.source, *record.context)
            )
        ]

    def _repeated_by(self, record: CompositionRecord) -> list[_Draft]:
        """The samples that have this composition in another table or in the text. Two at most."""
        table, names, level = _table(record), frozenset(record.constituents), _level(record)
        near = dict.fromkeys(
            draft
            for step in (-1, 0, 1)
            for place, drafts in self._by_content.get((names, level + step), {}).items()
            if table is None or place != table
            for draft in drafts
        )
        fitting = (
            draft
            for draft in near
            if any(_same(record, other) for other in draft.compositions)
            and (table is None or all(_table(other) != table for other in draft.compositions))
        )
        return list(islice(fitting, 2))

    def _new(self, name: str | None) -> _Draft:
        self.drafts.append(_Draft(name))
        return self.drafts[-1]

    def _name(self, draft: _Draft, name: str, record: Record) -> None:
        for drafts in (
            self._by_name.setdefault(_scoped(name, record), []),
            self._by_label.setdefault(_label(name), []),
        ):
            if draft not in drafts:
                drafts.append(draft)

    def _fits(self, record: CompositionRecord, draft: _Draft) -> bool:
        """Whether a composition with this sample's name is this sample's."""
        local = _LOCAL_LABEL.fullmatch(_label(record.sample or ""))
        if any(_same(record, other) for other in draft.compositions):
            return True
        for other in draft.compositions:
            together = _table(record) is not None and _table(record) == _table(other)
            shared = record.constituents.keys() & other.constituents.keys()
            if 2 * len(shared) < min(len(record.constituents), len(other.constituents)):
                return False
            if local and not together:
                return False
            if _comparable(record, other) and (together or {record.id, other.id} <= self._measured):
                return False
        return True


def _table(record: Record) -> int | None:
    return record.source.table if isinstance(record.source, CellSource) else None


def _level(record: CompositionRecord) -> int:
    """A number that differs by 1 at most between compositions that are the `_same`."""
    return int(max(record.constituents.values(), default=0) // (2 * TOLERANCE))


@lru_cache(maxsize=4096)
def _label(name: str) -> str:
    return _NOUN.sub("", fold(name)).replace(" ", "")


def _scoped(name: str, record: Record) -> object:
    label = _label(name)
    return (label, _table(record)) if _LOCAL_LABEL.fullmatch(label) else label


def _comparable(a: CompositionRecord, b: CompositionRecord) -> bool:
    """Whether two compositions of one sample ought to be equal."""
    return (a.basis or b.basis) == (b.basis or a.basis) and (
        (a.determination == "analysed") == (b.determination == "analysed")
    )


def _same(a: CompositionRecord, b: CompositionRecord) -> bool:
    ours, theirs = a.constituents, b.constituents
    return (
        ours.keys() == theirs.keys()
        and (bool(ours) or a.bounds == b.bounds)
        and all(abs(x - theirs[name]) <= min(TOLERANCE, x / 20) for name, x in ours.items())
        and (a.basis or b.basis) == (b.basis or a.basis)
    )


def _disagree(compositions: Sequence[CompositionRecord]) -> bool:
    """A paper may round a composition to whole percent where it repeats it."""
    return any(
        _comparable(a, b)
        and any(
            abs(a.constituents.get(name, 0) - b.constituents.get(name, 0)) > 0.5
            for name in (
                {*a.constituents, *b.constituents}
                if a.complete and b.complete
                else a.constituents.keys() & b.constituents.keys()
            )
        )
        for a, b in combinations(compositions[:_MAX_NAMESAKES], 2)
    )


def _sample(sample_id: str, document: str, draft: _Draft, facts: Iterable[Fact]) -> Sample:
    named = [value.composition_id for value in draft.properties]
    shown = max(
        draft.compositions,
        key=lambda c: (named.count(c.id), c.complete, c.determination == "nominal", bool(c.basis)),
        default=None,
    )
    conflicts = ["composition"] * _disagree(draft.compositions)
    conflicts += dict.fromkeys(fact.property for fact in facts if fact.conflicts_with)
    return Sample(
        id=sample_id,
        document=document,
        name=draft.name,
        composition_id=shown and shown.id,
        basis=shown and shown.basis,
        determination=shown and shown.determination,
        complete=shown and shown.complete,
        constituents=shown.constituents if shown else {},
        bounds=shown.bounds if shown else {},
        composition_ids=tuple(record.id for record in draft.compositions),
        synthesis_ids=tuple(record.id for record in draft.recipes),
        recipes=tuple(map(recipe_text, draft.recipes)),
        fact_ids=tuple(fact.id for fact in facts),
        conflicts=tuple(conflicts),
    )


def recipe_text(recipe: SynthesisRecord) -> str:
    """The steps in one line: "mix → melt (1450 °C, 2 h) → quench"."""
    steps = []
    for step in recipe.steps:
        stated = ", ".join(x.text for x in (step.temperature, step.time, step.atmosphere) if x)
        steps.append(f"{step.action} ({stated})" if stated else step.action)
    return " → ".join(steps)
