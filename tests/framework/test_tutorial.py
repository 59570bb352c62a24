import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import safetensors.numpy

from matie.core import load_archive

ROOT = Path(__file__).parents[2]


def test_the_tutorial_runs_as_written(tmp_path):
    page = (ROOT / "docs/extending.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "training_configs", tmp_path / "training_configs")
    for name, content in re.findall(r"^`(\S+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content, encoding="utf-8")

    for line in "".join(re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S)).splitlines():
        program, *arguments = shlex.split(line)
        start = [sys.executable] + ["-m", "matie"] * (program == "matie")
        subprocess.run(start + arguments, cwd=tmp_path, check=True)

    (record,) = json.loads((tmp_path / "found.jsonl").read_text())["properties"]
    assert (record["value"], record["source"]["quote"]) == (456, "456 K")
    shipped, tuned = (
        safetensors.numpy.load(load_archive(name).model.weights)["labels.output.weight"]
        for name in ("pretrained:tables", tmp_path / "runs/tuned")
    )
    assert 0 < abs(shipped - tuned).max() < 0.01
