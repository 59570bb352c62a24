"""Reading real papers: tables against the manifest, PDFs against their JATS twins, and speed.

MATIE_DATA=... python benchmarks/ingest.py
"""

import json
import os
import re
import time
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise
from pathlib import Path

from matie.ingest import read
from matie.pipeline.pipeline import Pipeline
from matie.schema import Document

RUNS = 5


def squeeze(text: str) -> str:
    """Without what formats print differently: spaces, raised digits and the kinds of dash."""
    return re.sub(r"\s", "", re.sub("[−–]", "-", unicodedata.normalize("NFKC", text)))


def adjacent_pairs(document: Document) -> Counter[tuple[int, bool, str, str]]:
    """Each filled cell with the next filled one to its right, and the next one below."""
    return Counter(
        (table.index, down, *pair)
        for table in document.tables
        for down, lines in ((False, table.cells), (True, zip(*table.cells, strict=True)))
        for line in lines
        for pair in pairwise(filter(None, map(squeeze, line)))
    )


def compositions(document: Document, pipeline: Pipeline) -> Counter[str]:
    return Counter(
        json.dumps(
            [squeeze(record.sample or ""), record.basis, record.constituents], sort_keys=True
        )
        for record in pipeline.extract([document])[0].compositions
    )


def seconds(path: Path) -> float:
    """The median CPU time of reading a file."""
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        read(path)
        times.append(time.process_time() - start)
    return sorted(times)[RUNS // 2]


def main() -> None:
    data = Path(os.environ["MATIE_DATA"])
    lines = (data / "papers.manifest.jsonl").read_text(encoding="utf-8").splitlines()
    pipeline = Pipeline()
    speeds = defaultdict(list)
    totals: Counter[str] = Counter()
    for paper in map(json.loads, lines):
        path = data / "papers" / paper["file"]
        document = read(path)
        expected = [squeeze(caption) for caption in paper.get("table_captions", [])]
        captions = [squeeze(table.caption) for table in document.tables]
        checks = {"DOI": [document.doi == paper["doi"]]}
        checks["table count"] = [len(captions) == paper["tables"]] if "tables" in paper else []
        checks["caption"] = [[caption] == captions[i : i + 1] for i, caption in enumerate(expected)]
        for name, results in checks.items():
            totals.update({name: len(results), f"{name} right": sum(results)})
            if not all(results):
                print(f"{paper['file']}: wrong {name}")
        if "twin" in paper:
            twin = read(data / "papers" / paper["twin"])
            pairs, wanted = adjacent_pairs(twin), compositions(twin, pipeline)
            found = compositions(document, pipeline)
            print(
                f"{paper['file']}: {(pairs & adjacent_pairs(document)).total()} of {pairs.total()} "
                f"pairs of cells; {found.total()} compositions, {(found & wanted).total()} of them "
                f"among the twin's {wanted.total()}"
            )
        taken = seconds(path)
        speeds[path.parent.name].append(paper["pages"] / taken if "pages" in paper else 1e3 * taken)
    for name in ("DOI", "table count", "caption"):
        print(f"{name}: {totals[f'{name} right']} of {totals[name]} right")
    for name, figures in speeds.items():
        unit = "pages a second" if name == "pdf" else "ms a paper"
        print(f"{name}: {min(figures):.1f} to {max(figures):.1f} {unit}")


if __name__ == "__main__":
    main()
