"""Sentences screened in a second of one core's time, sentence splitting included.

python benchmarks/screening_speed.py [ARCHIVE...]
"""

import sys
import time

from screening import FILES

from matie.core import DatasetReader, Paper, load_archive
from matie.schema import Document

BATCH, RUNS = 32, 5


def seconds(method, papers):
    start = time.process_time()
    for i in range(0, len(papers), BATCH):
        method(papers[i : i + BATCH])
    return time.process_time() - start


def main():
    documents = [i.document for i in DatasetReader.from_params("screening_sentences").read(FILES)]
    whole = [Paper(document) for document in documents]
    lines = [Paper(Document.from_text(block.text)) for d in documents for block in d.blocks]
    for archive in sys.argv[1:] or ["pretrained:polymer_tg", "pretrained:band_gap_screen"]:
        model = load_archive(archive).model
        for method in (model.extract, model.predict):
            for kind, papers in (("documents", whole), ("single sentences", lines)):
                median = sorted(seconds(method, papers) for _ in range(RUNS))[RUNS // 2]
                print(f"{archive}: {method.__name__} on {kind}: {len(lines) / median:,.0f}")


if __name__ == "__main__":
    main()
