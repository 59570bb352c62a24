"""The polymer Tg screen over 30 trials of 80/20, split by document.

    python benchmarks/screening.py [CONFIG] [--repeats 6] [--overrides JSONNET]

Each repeat deals the documents into five folds, so that it scores every sentence once, with
models that did not see its document. Fitting uses no labels. Intervals are 95%: `±` is the margin
of error of the mean over trials, as in the thesis, and `[ ]` a bootstrap over documents, which
also reflects how few the positives are.
"""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from typing import get_args

import numpy as np

from matie.config import load_config
from matie.core import DatasetReader, Model, Paper
from matie.schema import Document
from matie.tasks.screening.entity import Stage
from matie.tasks.screening.metrics import selected_blocks
from matie.tasks.screening.passages import Passages

FILES = [
    f"polymer_tg/{name}.jsonl"
    for name in ("abstracts_train", "abstracts_dev", "abstracts_test", "polyie_all")
]
FOLDS = 5
TG, TEMPERATURE, POLYMER = "glass_transition", "temperature", "polymer"
#: Name, entities (None: the highlights, with their window) and the label scored against.
ENSEMBLES = [
    ("Tg + temperature", (TG, TEMPERATURE), "tg_value"),
    ("all three", (TG, TEMPERATURE, POLYMER), "polymer_tg"),
    ("Tg + polymer", (TG, POLYMER), "polymer_tg"),
    ("temperature + polymer", (TEMPERATURE, POLYMER), "polymer_tg"),
    ("highlights", None, "tg_value"),
]
#: `selected`, as `predict` gives it for a line that holds one sentence and nothing of its paper.
ALONE = "all three, sentence alone"
KEYWORD = re.compile(r"(?i:glass[ -]?transition)|\bT ?gs?\b")
KEYWORD_VALUE = re.compile(r"\d ?(?:° ?C|K\b)")


def run_trials(config, instances, repeats):
    """Each method's selections as [repeat, sentence], and each document's fold as [repeat, doc]."""
    model = Model.from_params(config["model"])
    papers = [Passages(instance.document) for instance in instances]  # They cache the votes.
    starts = np.cumsum([0, *(len(instance.gold) for instance in instances)])
    selected = defaultdict(lambda: np.zeros((repeats, starts[-1]), bool))
    folds = np.array(
        [np.random.default_rng(seed).permutation(len(papers)) % FOLDS for seed in range(repeats)]
    )
    for repeat, fold in np.ndindex(repeats, FOLDS):
        held_out = folds[repeat] == fold
        training = [sentence for i in np.flatnonzero(~held_out) for sentence in papers[i]]
        for name, entity in model.entities.items():
            entity.fit(name, training)
        for model.decide_by in get_args(Stage):
            for i in np.flatnonzero(held_out):
                prediction = model.judge(Paper(instances[i].document), papers[i])
                for name, ensemble, _ in ENSEMBLES:
                    rows = [starts[i] + block for block in selected_blocks(prediction, ensemble)]
                    selected[name, model.decide_by][repeat, rows] = True
                for block in selected_blocks(prediction, (TG, TEMPERATURE)):
                    line = Document.from_text(instances[i].document.blocks[block].text)
                    verdict = model.predict([Paper(line)])[0].selected
                    selected[ALONE, model.decide_by][repeat, starts[i] + block] = verdict
    return selected, folds


def figures(counts):
    """Recall, precision, F1 and reduction in percent, from [..., (right, gold, found, rows)]."""
    right, gold, found, rows = np.moveaxis(counts, -1, 0)
    with np.errstate(invalid="ignore"):
        shares = [right / gold, right / found, 2 * right / (gold + found), 1 - found / rows]
    return 100 * np.stack(shares, axis=-1)


def summarise(selected, gold, scored, documents, folds):
    """One table row: figures pooled over all trials, and their intervals."""
    selected, gold = selected & scored, gold & scored
    columns = np.broadcast_arrays(selected & gold, gold, selected, scored)
    counts = np.zeros((*folds.shape, 4))
    np.add.at(counts, (slice(None), documents), np.stack(columns, axis=-1))
    trials = figures(
        np.array(
            [c[f == k].sum(0) for c, f in zip(counts, folds, strict=True) for k in range(FOLDS)]
        )
    )
    margins = 1.96 * np.nanstd(trials, axis=0, ddof=1) / np.sqrt(np.isfinite(trials).sum(axis=0))
    mean = counts.mean(axis=0)
    mean = mean[mean[:, 3] > 0]
    draws = np.random.default_rng(0).integers(len(mean), size=(2000, len(mean)))
    low, high = np.nanpercentile(figures(mean[draws].sum(axis=1)), [2.5, 97.5], axis=0)
    pooled = figures(mean.sum(axis=0))
    cells = [f"{pooled[k]:.1f} ±{margins[k]:.1f} [{low[k]:.0f}, {high[k]:.0f}]" for k in range(3)]
    return " | ".join([*cells, f"{pooled[3]:.2f}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    default = Path(__file__).parents[1] / "training_configs" / "polymer_tg.jsonnet"
    parser.add_argument("config", nargs="?", type=Path, default=default)
    parser.add_argument("--repeats", type=int, default=6)
    parser.add_argument("--overrides", default="")
    parser.add_argument("--train-rows", action="store_true", help="use no other rows at all")
    args = parser.parse_args()

    def read(splits):
        return DatasetReader.from_params({"type": "screening_sentences", "splits": splits}).read(
            FILES
        )

    train = {instance.document.path for instance in read(["train"])}
    instances = read(["train"] if args.train_rows else None)
    selected, folds = run_trials(load_config(args.config, args.overrides), instances, args.repeats)

    rows = [labels for instance in instances for labels in instance.gold]
    label = {key: np.array([row[key] for row in rows]) for key in rows[0]}
    documents = np.repeat(range(len(instances)), [len(instance.gold) for instance in instances])
    in_train = np.array([instance.document.path in train for instance in instances])[documents]
    texts = [block.text for instance in instances for block in instance.document.blocks]
    keyword = [bool(KEYWORD.search(text) and KEYWORD_VALUE.search(text)) for text in texts]
    for name, _, _ in ENSEMBLES[:2]:
        selected[name, "keywords"] = np.tile(keyword, (args.repeats, 1))
    subsets = {
        "all rows": np.ones(len(rows), bool),
        "without possible_missed_label": ~label["possible_missed_label"],
        "train rows": in_train,
        "other rows": ~in_train,
    }
    for subset, scored in subsets.items():
        if not scored.any():
            continue
        positives = ", ".join(
            f"{(label[k] & scored).sum()} {k}" for k in ("tg_value", "polymer_tg")
        )
        print(f"\n{subset}: {scored.sum()} sentences, {positives}\n")
        print("| Ensemble | Against | Decided by | Recall | Precision | F1 | Reduction |")
        print("|---" * 7 + "|")
        for name, _, key in [*ENSEMBLES, (ALONE, None, "polymer_tg")]:
            for method in ("keywords", *get_args(Stage)):
                if (name, method) in selected:
                    row = summarise(selected[name, method], label[key], scored, documents, folds)
                    print(f"| {name} | `{key}` | {method} | {row} |")


if __name__ == "__main__":
    main()
