"""Speed and calibration of the shipped table model. Needs MATIE_DATA.

python benchmarks/tables.py speed
python benchmarks/tables.py calibration
"""

import argparse
import multiprocessing
import os
import time
from bisect import bisect
from collections import defaultdict

from matie.core import DatasetReader, Paper, load_archive
from matie.schema import CellSource, DocumentBuilder
from matie.tasks.tables.metrics import as_material, same_composition

BINS = (0.0, 0.7, 0.8, 0.9)


def read(split, **options):
    return DatasetReader.from_params({"type": "discomat", **options}).read(
        f"discomat/{split}.jsonl"
    )


def timed(model, documents):
    wall, cpu = time.perf_counter(), time.process_time()
    model.extract([Paper(document) for document in documents])
    return time.perf_counter() - wall, time.process_time() - cpu


def glass_cells(rows):
    header = ["Glass", "SiO2 (mol%)", "Na2O (mol%)", "CaO (mol%)", "Density (g/cm3)"]
    shares = ((60 + 10 * i / rows, 20 - 10 * i / rows) for i in range(rows))
    body = [
        [f"G{i}", f"{a:.3f}", f"{b:.3f}", "20", f"{a / 25:.3f}"] for i, (a, b) in enumerate(shares)
    ]
    return [header, *body]


def large_table(rows):
    builder = DocumentBuilder()
    builder.add_table(glass_cells(rows))
    return builder.build()


def warm_up(model):
    timed(model, [large_table(3), *(instance.document for instance in read("train")[:20])])


def timed_share(documents, ready):
    os.environ["OMP_NUM_THREADS"] = "1"
    model = load_archive("pretrained:tables").model
    warm_up(model)
    ready.wait()
    return timed(model, documents)[0]


def speed(model):
    """Compositions and properties, in new processes that have seen none of the timed tables."""
    context = multiprocessing.get_context("spawn")
    for split, note in (("test", "with the papers' text"), ("dev", "tables alone")):
        documents = [instance.document for instance in read(split)]
        count = sum(len(document.tables) for document in documents)
        for workers in (1, 2):
            with context.Manager() as manager, context.Pool(workers) as pool:
                ready = manager.Barrier(workers)
                shares = [(documents[i::workers], ready) for i in range(workers)]
                wall = max(pool.starmap(timed_share, shares, chunksize=1))
            print(f"{split}, {note}, {workers} cores: {count / wall:.0f} tables a second")
    warm_up(model)
    for rows in (1000, 10000):
        wall, cpu = timed(model, [large_table(rows)])
        print(f"one table of {5 * rows} cells: {wall:.2f} s ({cpu:.2f} s of CPU)")


def calibration(model):
    """The share of table compositions on the test subset that match a label, by confidence."""
    rights = defaultdict(list)
    for instance in read("test"):
        for record in model.predict([Paper(instance.document)])[0].compositions:
            if isinstance(record.source, CellSource):
                gold = instance.gold[record.source.table].materials
                right = any(same_composition(as_material(record), material) for material in gold)
                rights[BINS[bisect(BINS, record.confidence) - 1]].append(right)
    for low, found in sorted(rights.items()):
        print(f"from {low}: {len(found)} records, {100 * sum(found) / len(found):.1f}% right")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=["speed", "calibration"])
    globals()[parser.parse_args().figure](load_archive("pretrained:tables").model)
