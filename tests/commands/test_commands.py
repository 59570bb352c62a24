import io
import json
import subprocess
import sys
from importlib.metadata import entry_points

import pytest

import matie
from matie.commands.main import main

pytestmark = pytest.mark.usefixtures("in_root")
TABLES = "test_fixtures/tables/tables.jsonl"
LINE = json.dumps({"cells": [["SiO2", "CaO"], [60, 40]], "caption": "Batch (wt%)"})


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_matie_and_allennlp_are_one_program():
    scripts = entry_points(group="console_scripts")
    assert scripts["matie"].load() is scripts["allennlp"].load() is main


def test_predict_gives_one_line_for_each_line_even_a_bad_one(tmp_path, capsys):
    (tmp_path / "in.jsonl").write_text(f'{LINE}\n\n{{"cells": []}}\nnot json\n{{"text": "x"}}\n')

    status = main(["predict", "pretrained:tables", str(tmp_path / "in.jsonl")])

    good, empty, broken, wrong = lines(capsys.readouterr().out)
    assert status == 1
    assert good["compositions"][0]["constituents"] == {"SiO2": 60, "CaO": 40}
    assert (empty["compositions"], empty["properties"], "error" in empty) == ([], [], False)
    assert "line 4" in broken["error"]
    assert '"cells"' in wrong["error"]


def test_predict_reads_standard_input_into_a_file(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(LINE.encode())))
    out = tmp_path / "out.jsonl"

    assert main(["predict", "pretrained:tables", "-", "--silent", "--output-file", str(out)]) == 0

    assert capsys.readouterr().out == ""
    assert lines(out.read_text())[0]["compositions"][0]["basis"] == "wt"


def test_predict_takes_a_folder_of_papers(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("Glass,SiO2 (mol%),K2O (mol%)\nG,80,20\n")
    (tmp_path / "b.txt").write_text("Nothing of note.")
    (tmp_path / "c.xml").write_text("<article><body>")

    assert main(["predict", "pretrained:tables", str(tmp_path)]) == 1

    found = lines(capsys.readouterr().out)
    assert [(len(p["compositions"]), "error" in p) for p in found] == [
        (1, False),
        (0, False),
        (0, True),
    ]


def test_predict_never_writes_over_its_input(tmp_path):
    (path := tmp_path / "in.jsonl").write_text(LINE)
    assert main(["predict", "pretrained:tables", str(path), "--output-file", str(path)]) == 2
    assert path.read_text() == LINE


def test_evaluate_scores_and_lists_each_mistake(tmp_path, capsys):
    assert main(["evaluate", "pretrained:tables", TABLES]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["material_f1"] == figures["table_type_accuracy"] == 1

    with open(TABLES, encoding="utf-8") as file:  # noqa: PTH123
        changed = file.readline().replace('"B2O3", 70', '"B2O3", 7')
    (tmp_path / "data.jsonl").write_text(changed, encoding="utf-8")
    errors = tmp_path / "errors.jsonl"
    main(
        [
            "evaluate",
            "pretrained:tables",
            str(tmp_path / "data.jsonl"),
            "--errors-output-file",
            str(errors),
        ]
    )

    found = [(m["kind"], m["source"]["cells"][0]) for m in lines(errors.read_text())]
    assert found == [("miss", [1, 1]), ("false_alarm", [1, 1])]


@pytest.mark.parametrize(
    ("archive", "row", "kind"),
    [
        (
            "snowball",
            {
                "text": "Oh, 3.3 eV.",
                "records": [{"property": "band_gap", "material": "Oh", "value": "3.3"}],
            },
            "miss",
        ),
        (
            "polymer_tg",
            {
                "doc": "a",
                "text": "Polystyrene has a Tg of 373 K.",
                "tg_value": False,
                "polymer_tg": False,
            },
            "false_alarm",
        ),
    ],
)
def test_sentence_models_list_their_mistakes(tmp_path, archive, row, kind):
    (tmp_path / "data.jsonl").write_text(json.dumps(row))
    errors = tmp_path / "errors.jsonl"

    main(
        [
            "evaluate",
            f"pretrained:{archive}",
            str(tmp_path / "data.jsonl"),
            "--errors-output-file",
            str(errors),
        ]
    )

    first = lines(errors.read_text())[0]
    assert first["kind"] == kind
    assert first["source"]["quote"] in row["text"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["read", "absent.xml"],
        ["train", "absent.jsonnet"],
        ["predict", "absent.tar.gz", "-"],
        ["predict", "pretrained:tables", "absent.xml"],
        ["evaluate", "pretrained:tables", "README.md"],
        ["list", "--include-package", "absent_package"],
        ["best-params", "--storage", "sqlite:///absent.db"],
    ],
    ids=" ".join,
)
def test_wrong_usage_exits_with_2_and_one_message(arguments, capsys):
    assert main(arguments) == 2
    assert capsys.readouterr().err.startswith("error: ")


def test_list_shows_options_and_defaults(capsys):
    assert main(["list", "chemistry_bag"]) == 0
    assert "    words: int = 4096\n" in capsys.readouterr().out


def test_read_and_the_python_api_agree(capsys):
    assert main(["read", "examples/demo.xml"]) == 0
    assert json.loads(capsys.readouterr().out) == matie.read("examples/demo.xml").model_dump(
        mode="json"
    )


def test_extraction_loads_no_training_library():
    code = (
        "import sys, matie; assert matie.extract('examples/demo.xml').compositions;"
        "assert not {'torch', 'sklearn', 'snorkel', 'transformers', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_missing_extra_is_named():
    code = (
        "import sys; sys.modules['torch'] = None; from matie.commands.main import main;"
        "sys.exit(main(['train', 'training_configs/discomat_gnn2.jsonnet']))"
    )
    result = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=False
    )
    assert result.returncode == 2
    assert "[train]" in result.stderr
