import json

import pytest
import safetensors.torch
import torch

from matie.config import ConfigError
from matie.core import Paper, load_archive
from matie.schema import Document
from matie.training.callbacks import TrainerCallback
from matie.training.devices import precision_for
from matie.training.experiment import train
from matie.training.schedulers import LearningRateScheduler

pytestmark = pytest.mark.usefixtures("quick_export")
COMMAND = ("train", "test_fixtures/toy/config.jsonnet", "--include-package", "test_fixtures.toy")


def weights(directory):
    return safetensors.torch.load(load_archive(directory).model.weights)


def same(a, b, tolerance=0.0):
    return all(torch.allclose(a[name], b[name], rtol=0, atol=tolerance) for name in a)


class Interrupt(TrainerCallback):
    def __init__(self, error, at):
        self.error, self.at = error, at

    def on_batch(self, run, *, epoch, batch_number, loss):
        if (epoch, batch_number) == self.at:
            raise self.error


def test_a_run_learns_and_leaves_allennlps_files(toy, tmp_path):
    changes = {"evaluate_on_test": True, "test_data_path": "test_fixtures/toy/lines.txt"}
    metrics = train(toy(changes), tmp_path)

    assert metrics["best_validation_accuracy"] == metrics["test_accuracy"] == 1
    assert json.loads((tmp_path / "metrics.json").read_text()) == metrics
    names = {path.name for path in tmp_path.iterdir()}
    assert {"config.json", "metrics_epoch_3.json", "model.tar.gz", "out.log"} <= names
    assert len(list(tmp_path.glob("*.th"))) == 2
    papers = [Paper(Document.from_text(text)) for text in ("room 101", "none")]
    assert [p.has_digit for p in load_archive(tmp_path).model.predict(papers)] == [True, False]


def test_seeds_decide_the_weights(toy, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        train(toy({"pytorch_seed": seed}), tmp_path / name)
    assert same(weights(tmp_path / "a"), weights(tmp_path / "b"))
    assert not same(weights(tmp_path / "a"), weights(tmp_path / "c"))


def test_patience_stops_early_and_keeps_the_best_epoch(toy, tmp_path):
    worsening = {"trainer.validation_metric": "+loss"}
    metrics = train(toy(worsening | {"trainer.patience": 2}), tmp_path)

    assert (metrics["best_epoch"], metrics["epoch"]) == (0, 2)
    assert metrics["best_validation_loss"] > metrics["validation_loss"]
    assert same(weights(tmp_path), safetensors.torch.load_file(tmp_path / "best.safetensors"))


def test_accumulated_batches_equal_one_large_batch(toy, tmp_path):
    base = {"model.dropout": 0, "trainer.optimizer": {"type": "sgd", "lr": 0.5}}
    train(toy(base | {"data_loader": {"batch_size": 10}}), tmp_path / "large")
    small = {"data_loader": {"batch_size": 5}, "trainer.num_gradient_accumulation_steps": 2}
    train(toy(base | small), tmp_path / "small")

    assert same(weights(tmp_path / "large"), weights(tmp_path / "small"), 1e-6)


def test_fine_tuning_with_a_frozen_group(toy, tmp_path):
    train(toy(), tmp_path / "first")
    changes = {
        "trainer.initial_weights": str(tmp_path / "first/model.tar.gz"),
        "trainer.optimizer.parameter_groups.0.1": {"requires_grad": False},
    }
    train(toy(changes), tmp_path / "second")

    before, after = weights(tmp_path / "first"), weights(tmp_path / "second")
    assert torch.equal(before["second.weight"], after["second.weight"])
    assert not torch.equal(before["first.weight"], after["first.weight"])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trainer.optimizer.parameter_groups.0.0": ["nothing"]}, "matches no parameter"),
        ({"trainer.validation_metric": "+acuracy"}, "Did you mean 'accuracy'"),
        ({"trainer.cuda_device": 63}, "no GPU 63"),
        ({"trainer": {"type": "fit"}}, "trains a FittedModel"),
        ({"train_data_path": "absent.txt"}, "MATIE_DATA"),
    ],
)
def test_wrong_settings_are_refused_before_an_epoch(toy, tmp_path, changes, message):
    with pytest.raises(ConfigError, match=message):
        train(toy(changes), tmp_path)
    assert not list(tmp_path.glob("metrics*"))


def test_force_empties_only_a_folder_that_matie_made(toy, tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(ConfigError, match="did not make it"):
        train(toy(), tmp_path, force=True)
    assert (tmp_path / "thesis.txt").read_text() == "mine"

    run = tmp_path / "run"
    train(toy(), run)
    with pytest.raises(ConfigError, match="earlier run"):
        train(toy(), run)
    with pytest.raises(ConfigError, match="Unknown key"):
        train(toy({"typo": 1}), run, force=True)
    assert (run / "model.tar.gz").exists()
    train(toy({"trainer.num_epochs": 1}), run, force=True)
    assert not (run / "metrics_epoch_1.json").exists()


def test_a_dry_run_writes_nothing(toy, tmp_path):
    assert train(toy(), tmp_path / "run", dry_run=True)["training_instances"] == 10
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("at", [(0, 1), (0, 3), (2, 1), (3, 5)])
def test_recovery_reaches_the_unbroken_result(toy, tmp_path, at):
    expected = train(toy(), tmp_path / "whole")
    with pytest.raises(SystemExit):
        train(toy(), tmp_path / "broken", callbacks=[Interrupt(SystemExit(), at)])

    recovered = train(toy(), tmp_path / "broken", recover=True)

    assert recovered | {"training_duration": 0} == expected | {"training_duration": 0}
    assert same(weights(tmp_path / "whole"), weights(tmp_path / "broken"))


def test_recovery_after_a_real_kill(toy, tmp_path, matie_process):
    train(toy(), tmp_path / "whole")
    killed = matie_process(*COMMAND, "-s", tmp_path / "killed", env={"TOY_KILL": "1 3"})
    assert killed.returncode == 137

    with pytest.raises(ConfigError, match="trainer changed"):
        train(toy({"trainer.num_epochs": 9}), tmp_path / "killed", recover=True)
    train(toy(), tmp_path / "killed", recover=True)

    assert same(weights(tmp_path / "whole"), weights(tmp_path / "killed"))


def test_ctrl_c_archives_the_best_epoch(toy, tmp_path):
    metrics = train(toy(), tmp_path, callbacks=[Interrupt(KeyboardInterrupt(), (2, 1))])
    assert metrics["epoch"] == 1
    assert (tmp_path / "model.tar.gz").exists()


def test_two_processes_train_as_one_with_twice_the_batch(toy, tmp_path, matie_process):
    base = {"model.dropout": 0, "trainer.optimizer": {"type": "sgd", "lr": 0.5}}
    train(toy(base | {"data_loader": {"batch_size": 10}}), tmp_path / "one")
    two = base | {"data_loader": {"batch_size": 5}, "distributed": {"cuda_devices": [-1, -1]}}

    result = matie_process(*COMMAND, "-s", tmp_path / "two", "-o", json.dumps(two))

    assert result.returncode == 0, result.stderr
    assert same(weights(tmp_path / "one"), weights(tmp_path / "two"), 1e-6)


def test_mixed_precision_trains(toy, tmp_path):
    train(toy(), tmp_path / "full")
    metrics = train(toy({"trainer.use_amp": True, "trainer.cuda_device": -1}), tmp_path / "mixed")

    assert metrics["best_validation_accuracy"] == 1
    assert not same(weights(tmp_path / "full"), weights(tmp_path / "mixed"))


@pytest.mark.parametrize(
    ("capability", "precision"),
    [((6, 1), "no"), ((7, 0), "fp16"), ((8, 0), "bf16"), ((9, 0), "bf16")],
)
def test_precision_follows_the_card(capability, precision):
    assert precision_for(capability) == precision


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({"type": "linear_with_warmup", "warmup_steps": 2}, [0.5, 1, 1, 0.5]),
        ({"type": "constant_with_warmup", "warmup_steps": 2}, [0.5, 1, 1, 1]),
        ({"type": "cosine_with_warmup", "warmup_steps": 2}, [0.5, 1, 1, 0.5]),
        ({"type": "slanted_triangular", "cut_frac": 0.5, "ratio": 5}, [0.2, 0.6, 1, 0.6]),
    ],
)
def test_schedules(params, expected):
    scheduler = LearningRateScheduler.from_params(params)
    assert [scheduler.factor(step, 4) for step in range(4)] == pytest.approx(expected)
