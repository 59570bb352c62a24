"""Precision, recall and F1 of the records found in sentences."""

from collections.abc import Sequence
from typing import Any

from matie.core import F1, Instance, Metric
from matie.schema import PropertyRecord, Records, TextSource
from matie.tasks.properties.labels import Labels, Statement, overlap, same_material


@Metric.register("property_sentences")
class SentenceMetric(Metric):
    """`value_*` asks for the labelled number and property, and `record_*` for its material too.

    Records without a material count in `value_*` alone.
    """

    def __call__(
        self, instances: Sequence[Instance[Any]], predictions: Sequence[Records]
    ) -> dict[str, float]:
        values, records = F1(), F1()
        for instance, prediction in zip(instances, predictions, strict=True):
            if isinstance(labels := instance.gold, Labels):
                found = [record for record in prediction.properties if _is_judged(record, labels)]
                _count(values, list(labels.statements), found, named=False)
                gold = [statement for statement in labels.statements if statement.materials]
                _count(records, gold, [r for r in found if r.material], named=True)
        return values.figures("value") | records.figures("record")


def _source(record: PropertyRecord) -> TextSource:
    assert isinstance(record.source, TextSource)
    return record.source


def _is_judged(record: PropertyRecord, labels: Labels) -> bool:
    source = _source(record)
    place = source.block, (source.start, source.end)
    return labels.covers(record.property) and bool(
        labels.not_values is None or labels.at(*place) or labels.rejects(*place)
    )


def agrees(statement: Statement, record: PropertyRecord, *, named: bool) -> bool:
    source = _source(record)
    return (
        (statement.property, statement.block) == (record.property, source.block)
        and overlap(statement.value, (source.start, source.end))
        and (
            not named
            or any(same_material(n.text, record.material or "") for n in statement.materials)
        )
    )


def _count(counts: F1, gold: list[Statement], found: list[PropertyRecord], *, named: bool) -> None:
    left = list(gold)
    for record in found:
        if match := next((s for s in left if agrees(s, record, named=named)), None):
            left.remove(match)
    counts.add(gold=len(gold), found=len(found), right=len(gold) - len(left))
