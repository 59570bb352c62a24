"""A plug-in whose records are known in advance, and which misbehaves when a paper says so."""

import os
import re
import time
from pathlib import Path

from matie.core import Extractor
from matie.schema import CompositionRecord, HighlightRecord, PropertyRecord, Records
from matie.schema.synthesis import SynthesisRecord


def log(line):
    if path := os.environ.get("TOY_LOG"):
        with Path(path).open("a", encoding="utf-8") as out:
            out.write(f"{line}\n")


@Extractor.register("toy")
class Toy(Extractor):
    """`rename` and `blind` stand for a new model that names samples otherwise, or finds less."""

    def __init__(self, *, rename: str = "", blind: bool = False, pause: float = 0) -> None:
        self._rename, self._blind, self._pause = rename, blind, pause
        log(f"load {os.getpid()}")

    def extract(self, papers):
        return [self._records(paper.document) for paper in papers]

    def _records(self, document):
        log(f"paper {document.path}")
        text = " ".join(block.text for block in document.blocks)
        time.sleep(self._pause)
        if "HANG" in text:
            re.fullmatch(r"(a+)+b", "a" * 80)
        if "CRASH" in text or ("ONCE" in text and self._first_time()):
            os._exit(9)
        if "RAISE" in text:
            raise RuntimeError("no good")
        if self._blind:
            return Records()
        made = {"document": document.path, "extractor": "toy"}
        found = {kind: [] for kind in Records.model_fields}
        for table in document.tables:
            self._table(table, made, found)
        ids = {record.sample: record.id for record in found["compositions"]}
        for block in document.blocks:
            self._text(document, block, ids, made, found)
        return Records(**found)

    def _first_time(self):
        return Path(os.environ["TOY_LOG"]).read_text().count("load") == 1

    def _table(self, table, made, found):
        for r, (name, silica, soda, _) in enumerate(table.cells[1:], 1):
            composition = CompositionRecord(
                **made,
                confidence=0.9,
                source=table.cite([(r, 1), (r, 2)]),
                context=[table.cite([cell]) for cell in ((0, 1), (0, 2), (r, 0))],
                sample=name + self._rename,
                basis="mol",
                constituents={table.cells[0][1]: float(silica), table.cells[0][2]: float(soda)},
            )
            found["compositions"].append(composition)
            source = table.cite([(r, 3)])
            found["properties"].append(self._density(made, source, name, composition.id, 0.8))

    def _text(self, document, block, ids, made, found):
        def cite(match, group=0):
            return document.cite(block.index, *match.span(group))

        for m in re.finditer(r"The density of (\w+) is ([\d.]+ g/cm3)\.", block.text):
            link = ids.get(m[1] + self._rename)
            found["properties"].append(self._density(made, cite(m, 2), m[1], link, 0.6))
        for m in re.finditer(r"PMMA softens\.", block.text):
            highlight = HighlightRecord(**made, confidence=0.7, source=cite(m), screen="soft")
            found["highlights"].append(highlight)
        for m in re.finditer(
            r"(\w+) was made from (sand), (melted) at (\d+ °C) and (cast)\.", block.text
        ):
            heat = {"text": m[4], "source": cite(m, 4)}
            target = {"node": "t", "name": m[1], "source": cite(m, 1)}
            edges = (("input", "p", "s1"), ("next", "s1", "s2"), ("output", "s2", "t"))
            recipe = SynthesisRecord(
                **made,
                confidence=0.75,
                source=cite(m),
                target=target | {"composition_id": ids.get(m[1] + self._rename)},
                precursors=[{"node": "p", "name": "sand", "source": cite(m, 2)}],
                steps=[
                    {"node": "s1", "action": "melt", "source": cite(m, 3), "temperature": heat},
                    {"node": "s2", "action": "shape", "source": cite(m, 5)},
                ],
                edges=[dict(zip(("type", "head", "tail"), edge, strict=True)) for edge in edges],
                entities=[
                    {"type": "Material-recipe", "source": cite(m, 2)},
                    {"type": "Operation", "source": cite(m, 3)},
                ],
                relations=[{"type": "Participant-material", "head": 0, "tail": 1}],
            )
            found["synthesis"].append(recipe)

    def _density(self, made, source, name, link, confidence):
        return PropertyRecord(
            **made,
            confidence=confidence,
            source=source,
            property="density",
            value=float(source.quote.split()[0]),
            unit="g/cm3",
            printed=source.quote,
            material=name + self._rename,
            composition_id=link,
        )
