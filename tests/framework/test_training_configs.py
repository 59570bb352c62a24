"""Every shipped config trains, saves, loads and predicts on the fixtures."""

import json
import re
from pathlib import Path

import pytest

from matie.config import load_config
from matie.testing import (
    ensure_batch_predictions_are_consistent,
    ensure_model_can_train_save_and_load,
)
from matie.training.experiment import Experiment
from matie.training.search_space import Parameter, config_for, read_json, sample

ROOT = Path(__file__).parents[2]
CONFIGS = sorted((ROOT / "training_configs").glob("*.jsonnet"))
SCRIPTS = sorted((ROOT / "sweeps").glob("*.sh"))


@pytest.fixture
def environment(in_root, monkeypatch, tmp_path, tiny_encoder):
    monkeypatch.setenv("TINY_ENCODER", str(tiny_encoder))
    monkeypatch.setenv("SCRATCH", str(tmp_path))
    monkeypatch.setenv("PAPERS", "examples")
    monkeypatch.setattr("builtins.input", lambda *_: "")


@pytest.mark.parametrize("config", CONFIGS, ids=lambda path: path.stem)
def test_config_trains_saves_and_loads(config, environment, tmp_path):
    Experiment.check(load_config(config))
    overrides = json.dumps(load_config(ROOT / "test_fixtures/overrides" / config.name))

    model, instances = ensure_model_can_train_save_and_load(
        config, tmp_path / "run", overrides=overrides
    )

    ensure_batch_predictions_are_consistent(model, instances)
    assert json.loads((tmp_path / "run/metrics.json").read_text())["best_epoch"] >= 0


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda path: path.stem)
def test_sweep_script_fits_its_config(script):
    config, space = (
        script.parent / name for name in re.findall(r'"\$here/(\S+)"', script.read_text())
    )
    params = sample(read_json(space, list[Parameter]))

    swept = config_for(config, "", params)

    Experiment.check(swept)
    assert swept != load_config(config)
    assert script.stat().st_mode & 0o111


def test_every_search_space_has_a_script():
    assert {path.stem for path in (ROOT / "sweeps").glob("*.json")} == {s.stem for s in SCRIPTS}
