"""Scores synthesis archives on PcMSP, and times them. With several archives it gives their mean.

MATIE_DATA=... python benchmarks/synthesis.py [--split test] [--labels] [--speed] [ARCHIVE ...]
"""

import argparse
import time
from statistics import fmean

from matie.core import DatasetReader, Instance, Model, Paper, evaluate, load_archive

FIGURES = ("sentence_f1", "sentence_alone_f1", "ent_f1", "rel_f1", "rel_plus_f1", "pair_f1")


def without_neighbours(instance: Instance) -> Instance:
    return Instance(instance.document.model_copy(update={"before": "", "after": ""}), instance.gold)


def figures(model: Model, split: str, unseen: bool) -> dict[str, float]:
    """Sentences are scored on the TSV files, as the test JSON holds synthesis sentences only."""

    def scores(reader: str, path: str, train: str, given: bool = False, alone: bool = True):
        params = {"type": reader, "unseen_in": train if unseen else None, "given_entities": given}
        instances = DatasetReader.from_params(params).read(path)
        return evaluate(model, [*map(without_neighbours, instances)] if alone else instances)

    json = ("pcmsp", f"pcmsp/mat_{split}.json", "pcmsp/mat_train.json")
    tsv = ("webanno_tsv", f"pcmsp/original/{split}", "pcmsp/original/train")
    return (
        scores(*json)
        | {name: x for name, x in scores(*tsv, alone=False).items() if name.startswith("sentence")}
        | {"sentence_alone_f1": scores(*tsv)["sentence_f1"]}
        | {name: x for name, x in scores(*json, given=True).items() if name.startswith("pair")}
    )


def speed(model: Model) -> str:
    """On the training set's synthesis sentences, from text to graph and recipe."""
    instances = DatasetReader.from_params("pcmsp").read("pcmsp/mat_train.json")
    papers = [Paper(without_neighbours(i).document) for i in instances if i.gold.relevant]
    wall, processor = time.perf_counter(), time.process_time()
    model.predict(papers)
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    return (
        f"{len(papers) / wall:.0f} sentences a second, {len(papers) / processor:.0f} a CPU second"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", nargs="*", default=["pretrained:synthesis"])
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--labels", action="store_true", help="also give F1 by label")
    parser.add_argument("--speed", action="store_true", help="also time the first archive")
    args = parser.parse_args()
    models = [load_archive(name).model for name in args.archives]
    for unseen in (False, True):
        runs = [figures(model, args.split, unseen) for model in models]
        print(f"{args.split}, {'unseen' if unseen else 'all'} sentences")
        for name in runs[0]:
            if name in FIGURES or (args.labels and name.endswith("_f1")):
                values = [100 * run.get(name, 0) for run in runs]
                each = f"  ({', '.join(f'{x:.1f}' for x in values)})" * (len(values) > 1)
                print(f"  {name:32}{fmean(values):5.1f}{each}")
    if args.speed:
        print(speed(models[0]))


if __name__ == "__main__":
    main()
