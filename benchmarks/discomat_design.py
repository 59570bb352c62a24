"""DiSCoMaT as its paper designs it, with BERT-base on every cell, beside the shipped model.

    discomat_design.py               trains both networks in full, which wants a GPU; speed and F1
    discomat_design.py --speed-only  trains on a few fixture tables, as weights do not change speed

Runs are kept in runs/discomat_design. Times are CPU time. Needs MATIE_DATA.
"""

import argparse
import json
import time
from pathlib import Path

from matie.config import load_config
from matie.core import DatasetReader, Paper, evaluate, load_archive
from matie.core.archive import ARCHIVE_NAME
from matie.training.experiment import train

ROOT = Path(__file__).parents[1]
FEW = str(ROOT / "test_fixtures/tables/tables.jsonl")
BRIEFLY = {
    "dataset_reader": "discomat",
    "train_data_path": FEW,
    "validation_data_path": None,
    "trainer.num_epochs": 1,
    "trainer.archive_weights": False,
}


def paper_design(encoder, speed_only):
    partner = None
    for name in ("discomat_gnn1_paper", "discomat_gnn2_paper"):
        overrides = {"model.encoder.model_name": encoder, "model.partner": partner}
        overrides |= BRIEFLY if speed_only else {}
        folder = Path("runs/discomat_design", "brief" if speed_only else "full", name)
        if not (folder / ARCHIVE_NAME).exists():
            config = load_config(ROOT / f"training_configs/{name}.jsonnet", json.dumps(overrides))
            train(config, folder, recover=True)
        partner = str(folder)
    return partner


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--encoder", default="google-bert/bert-base-uncased")
    parser.add_argument("--speed-only", action="store_true")
    parser.add_argument("--papers", type=int, default=20, help="how many of `tune` to time")
    args = parser.parse_args()
    reader = DatasetReader.from_params("discomat")
    papers = [Paper(instance.document) for instance in reader.read("discomat/tune.jsonl")]
    designs = {"shipped": "pretrained:tables", "paper": paper_design(args.encoder, args.speed_only)}
    # The shipped model goes first, so that the caches of the grammars help only the other.
    for name, archive in designs.items():
        model, timed = load_archive(archive).model, papers[: args.papers]
        model.predict(papers[-3:])
        start = time.process_time()
        model.predict(timed)
        seconds, tables = time.process_time() - start, sum(len(p.document.tables) for p in timed)
        print(f"{name}: {tables / seconds:.2f} tables a second, over {tables} tables", flush=True)
        if not args.speed_only:
            f1 = evaluate(model, reader.read("discomat/test.jsonl"))["composition_f1"]
            print(f"{name}: composition F1 {100 * f1:.1f} on test")


if __name__ == "__main__":
    main()
