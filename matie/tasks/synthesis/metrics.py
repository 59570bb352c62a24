"""The paper's scores, overall and by label (section 7)."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from statistics import fmean
from typing import Any

from matie.core import F1, Instance, Metric, Mistake
from matie.tasks.synthesis.graph import Graph, Prediction, Span


def _annotated(
    instances: Sequence[Instance[Graph]], predictions: Sequence[Prediction]
) -> Iterator[tuple[Graph, Graph]]:
    """Entities and relations are scored on annotated sentences only, as in the paper."""
    for instance, prediction in zip(instances, predictions, strict=True):
        if instance.gold.spans:
            yield instance.gold, prediction.graph


def _mistakes(
    instances: Sequence[Instance[Graph]],
    predictions: Sequence[Prediction],
    items: Callable[[Graph], Iterable[tuple[str, *tuple[Span, ...]]]],
) -> Iterator[Mistake]:
    """`items` gives labels with the spans that they are about."""
    for instance, prediction in zip(instances, predictions, strict=True):
        if not instance.gold.spans:
            continue
        document = instance.document
        gold, found = set(items(instance.gold)), set(items(prediction.graph))
        for label, *spans in sorted(gold ^ found):
            quotes = " -> ".join(repr(document.blocks[0].text[a:b]) for _, a, b in spans)
            yield Mistake(
                kind="miss" if (label, *spans) in gold else "false_alarm",
                document=document.path,
                what=f"{label}: {quotes}",
                source=document.cite(0, min(s[1] for s in spans), max(s[2] for s in spans)),
            )


class _ByLabel:
    """Counts items whose first member is their label."""

    def __init__(self) -> None:
        self.overall = F1()
        self.labels: dict[str, F1] = defaultdict(F1)

    def compare(self, gold: Iterable[tuple[Any, ...]], found: Iterable[tuple[Any, ...]]) -> None:
        expected, got = set(gold), set(found)
        self.overall.compare(expected, got)
        for label in {item[0] for item in expected | got}:
            self.labels[label].compare(_only(label, expected), _only(label, got))

    def by_label(self, name: str) -> dict[str, float]:
        ordered = sorted(self.labels.items())
        return {k: v for label, f1 in ordered for k, v in f1.figures(f"{name}/{label}").items()}

    def macro(self, name: str) -> Mapping[str, float]:
        rows = [f1.figures(name) for f1 in self.labels.values()] or [F1().figures(name)]
        return {key: fmean(row[key] for row in rows) for key in rows[0]}


def _only(label: str, items: Iterable[tuple[Any, ...]]) -> list[Hashable]:
    return [item for item in items if item[0] == label]


@Metric.register("synthesis_sentences")
class SentenceF1(Metric):
    """`sentence_f1` is the mean over synthesis sentences and the others."""

    def __call__(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> dict[str, float]:
        counts, names = _ByLabel(), ("other", "synthesis")
        for instance, prediction in zip(instances, predictions, strict=True):
            counts.compare([(names[instance.gold.relevant],)], [(names[prediction.is_synthesis],)])
        return {**counts.macro("sentence"), **counts.by_label("sentence")}

    def mistakes(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> Iterable[Mistake]:
        for instance, prediction in zip(instances, predictions, strict=True):
            if instance.gold.relevant != prediction.is_synthesis:
                document = instance.document
                yield Mistake(
                    kind="miss" if instance.gold.relevant else "false_alarm",
                    document=document.path,
                    what="synthesis sentence",
                    source=document.cite(0, 0, len(document.blocks[0].text)),
                )


@Metric.register("synthesis_entities")
class EntityF1(Metric):
    """Ent: the exact span and type."""

    def __call__(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> dict[str, float]:
        counts = _ByLabel()
        for gold, found in _annotated(instances, predictions):
            counts.compare(gold.spans, found.spans)
        return counts.overall.figures("ent") | counts.by_label("ent")

    def mistakes(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> Iterable[Mistake]:
        return _mistakes(instances, predictions, lambda graph: ((s[0], s) for s in graph.spans))


@Metric.register("synthesis_relations")
class RelationF1(Metric):
    """Rel: both spans, the direction and the type. Rel+ needs both entity types too."""

    def __call__(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> dict[str, float]:
        loose, strict = _ByLabel(), F1()
        for graphs in _annotated(instances, predictions):
            loose.compare(*([(t, h[1:], d[1:]) for t, h, d in graph.links] for graph in graphs))
            strict.compare(graphs[0].links, graphs[1].links)
        return loose.overall.figures("rel") | strict.figures("rel_plus") | loose.by_label("rel")

    def mistakes(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> Iterable[Mistake]:
        return _mistakes(instances, predictions, lambda graph: graph.links)


@Metric.register("synthesis_pairs")
class PairF1(Metric):
    """The mean over relation types and NA, on all ordered pairs (table 8).

    It gives figures only where the reader gives the entities.
    """

    def __call__(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Any]
    ) -> dict[str, float]:
        if any(getattr(instance.document, "entities", None) is None for instance in instances):
            return {}
        counts = _ByLabel()
        for gold, found in _annotated(instances, predictions):
            pairs = {(head, tail) for head in gold.spans for tail in gold.spans if head != tail}
            counts.compare(
                *(
                    [*graph.links, *(("NA", *p) for p in pairs - {x[1:] for x in graph.links})]
                    for graph in (gold, found)
                )
            )
        return {**counts.macro("pair"), **counts.by_label("pair")}
