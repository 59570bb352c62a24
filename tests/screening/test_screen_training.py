"""Training screens from their configs."""

import json
import logging
from pathlib import Path

import pytest

from matie.config import ConfigError, load_config
from matie.core import DatasetReader, Model, Paper, evaluate, load_archive
from matie.schema import Document
from matie.training.experiment import train

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "test_fixtures" / "screening"
CORPUS = FIXTURES / "sentences.jsonl"


def config(name, data=CORPUS, **overrides):
    paths = {"train_data_path": str(data), "validation_data_path": str(CORPUS)}
    return load_config(ROOT / "training_configs" / f"{name}.jsonnet", json.dumps(paths | overrides))


def write(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def is_selected(model, text):
    return model.predict([Paper(Document.from_text(text))])[0].selected


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    directory = tmp_path_factory.mktemp("run")
    return directory, train(config("polymer_tg"), directory)


def test_fits_the_fixture_and_reports_each_function(run):
    metrics = run[1]
    assert metrics["training_sentences"] == 45
    assert metrics["validation_tg_value_f1"] == metrics["validation_polymer_tg_f1"] == 1
    assert metrics["validation_polymer_tg_text_reduction"] == pytest.approx(8 / 9)
    assert metrics["training_glass_transition_denied_coverage"] == pytest.approx(3 / 45)


def test_labels_play_no_part_in_fitting(run, tmp_path):
    rows = [json.loads(line) for line in CORPUS.read_text("utf-8").splitlines()]
    bare = write(
        tmp_path / "bare.jsonl", [{k: r[k] for k in ("doc", "split", "text")} for r in rows]
    )
    train(config("polymer_tg", bare), tmp_path / "run")
    assert load_archive(tmp_path / "run").model.save() == load_archive(run[0]).model.save()


@pytest.mark.parametrize("stage", ["majority", "label_model", "svm"])
@pytest.mark.parametrize(
    ("ensemble", "text"),
    [
        (["glass_transition", "temperature"], "A second glass transition appeared at 90 °C."),
        (["glass_transition", "polymer"], "The glass transition temperature of PMMA was high."),
        (["temperature", "polymer"], "PMMA dried at 45 °C for 3 h."),
    ],
)
def test_any_two_models_and_any_stage(run, stage, ensemble, text):
    overrides = {"model.decide_by": stage}
    assert not is_selected(load_archive(run[0], json.dumps(overrides)).model, text)
    overrides["model.ensemble"] = ensemble
    assert is_selected(load_archive(run[0], json.dumps(overrides)).model, text)


def test_functions_cannot_be_added_to_an_archive(run):
    overrides = '{"model.entities.polymer.functions.new": {find: {pattern: "x"}}}'
    with pytest.raises(ConfigError, match="Train again"):
        load_archive(run[0], overrides)


@pytest.mark.parametrize(
    ("name", "text", "function"),
    [
        ("polymer_tg_paper", "The glass transition temperature of PMMA was 90 °C.", "tg_or_hint"),
        ("band_gap_screen", "GaN has a band gap of 3.4 eV.", "gap_sized"),
    ],
)
def test_other_shipped_configs(name, text, function, tmp_path, caplog):
    with caplog.at_level(logging.INFO, "matie"):
        train(config(name), tmp_path)
    assert "coverage    overlap  conflicts" in caplog.text
    assert function in caplog.text
    model = load_archive(tmp_path).model
    assert is_selected(model, text)
    assert not is_selected(model, "The surfaces were smooth and free of cracks.")


def test_a_new_screen_from_config_alone(tmp_path):
    texts = ["Tin melts at 232 °C.", "Its Tm is 505 K.", "The melting point is low."]
    texts += ["We dried it at 80 °C.", "It is soft.", "We made 3 rods."]
    data = write(tmp_path / "text.jsonl", [{"paragraphs": texts}])
    own = load_config(FIXTURES / "melting_point.jsonnet") | {"train_data_path": str(data)}
    train(own, tmp_path / "run")
    model = load_archive(tmp_path / "run").model
    assert model.outputs == ("melting", "temperature", "selected", "highlights")
    assert [is_selected(model, text) for text in texts] == [True, True, False, False, False, False]


def test_text_without_the_entity_is_refused(tmp_path):
    data = write(tmp_path / "text.jsonl", [{"text": "It is soft."}])
    with pytest.raises(ConfigError, match=r"entities\.glass_transition: .* none of the 1 "):
        train(config("polymer_tg", data), tmp_path / "run")


def test_metric_counts_sentences_and_skips_doubtful_rows(run, tmp_path):
    stated = "PLA has a Tg of 58 °C."
    rows = [(stated, True, False), (stated, False, True), ("It is soft.", True, False)]
    keys = ("text", "tg_value", "possible_missed_label")
    data = write(
        tmp_path / "x.jsonl", [dict(zip(keys, r, strict=True), polymer_tg=False) for r in rows]
    )
    instances = DatasetReader.from_params("screening_sentences").read(data)
    figures = evaluate(load_archive(run[0]).model, instances)
    assert (figures["tg_value_precision"], figures["tg_value_recall"]) == (0.5, 0.5)
    assert (figures["tg_value_sure_precision"], figures["tg_value_sure_text_reduction"]) == (1, 0.5)


def test_unknown_entity_is_named():
    with pytest.raises(ConfigError, match="Did you mean 'polymer'"):
        Model.from_params(config("polymer_tg", **{"model.ensemble": ["polymers"]})["model"])


@pytest.mark.parametrize("row", [{"sentence": "x"}, {"text": 3}, {"paragraphs": "x"}])
def test_bad_rows_are_refused(row, tmp_path):
    with pytest.raises(ConfigError, match="text"):
        DatasetReader.from_params("screening_sentences").read(write(tmp_path / "x.jsonl", [row]))
