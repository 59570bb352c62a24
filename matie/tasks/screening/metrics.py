"""Precision, recall, F1 and text reduction of ensembles, by labelled sentence (section 5.2)."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from matie.config import ConfigError
from matie.core import F1, Instance, Metric, Mistake
from matie.schema import Document, TextSource
from matie.tasks.screening.model import Screening
from matie.tasks.screening.reader import Labels


def selected_blocks(prediction: Screening, ensemble: Sequence[str] | None) -> set[int]:
    """The blocks that hold every entity of `ensemble` or, without one, a highlight."""
    if ensemble is None:
        return {h.source.block for h in prediction.highlights if isinstance(h.source, TextSource)}
    return prediction.verdicts.blocks(ensemble)


@Metric.register("screening")
class ScreeningMetric(Metric):
    """Scores an ensemble, or else the highlights, against the rows' boolean field `label`.

    Rows in which the field `skip` is true are not scored.
    """

    def __init__(
        self,
        *,
        label: str,
        ensemble: Annotated[list[str], Field(min_length=1)] | None = None,
        skip: str | None = None,
        name: str | None = None,
    ) -> None:
        self._label, self._ensemble, self._skip = label, ensemble, skip
        self._name = name or label

    def __call__(
        self, instances: Sequence[Instance[Labels]], predictions: Sequence[Screening]
    ) -> dict[str, float]:
        counts, rows = F1(), 0
        for _, _, gold, found in self._rows(instances, predictions):
            counts.add(gold=gold, found=found, right=gold and found)
            rows += 1
        reduction = 1 - counts.found / (rows or 1)
        return counts.figures(self._name) | {f"{self._name}_text_reduction": reduction}

    def mistakes(
        self, instances: Sequence[Instance[Labels]], predictions: Sequence[Screening]
    ) -> Iterator[Mistake]:
        for document, block, gold, found in self._rows(instances, predictions):
            if gold != found:
                yield Mistake(
                    kind="miss" if gold else "false_alarm",
                    document=document.path,
                    what=self._name,
                    source=document.cite(block, 0, len(document.blocks[block].text)),
                )

    def _rows(
        self, instances: Sequence[Instance[Labels]], predictions: Sequence[Screening]
    ) -> Iterator[tuple[Document, int, bool, bool]]:
        """Each scored block, with its label and whether it was selected."""
        for instance, prediction in zip(instances, predictions, strict=True):
            selected = selected_blocks(prediction, self._ensemble)
            for block, labels in enumerate(instance.gold):
                if self._label not in labels:
                    raise ConfigError(
                        f"{instance.document.path}: a row has no boolean {self._label!r} to score."
                    )
                if not (self._skip and labels.get(self._skip)):
                    yield instance.document, block, labels[self._label], block in selected
