"""`model.tar.gz`: a config and a model's files. It is data, and is never unpacked to disk."""

import gzip
import hashlib
import io
import json
import tarfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matie.config import ConfigError, apply_overrides
from matie.config.errors import suggest
from matie.core.files import replacing
from matie.core.model import Files, Model
from matie.version import VERSION

FORMAT = 1
ARCHIVE_NAME = "model.tar.gz"
PRETRAINED = Path(__file__).parents[1] / "pretrained"
MAX_BYTES = 8 << 30


@dataclass(frozen=True)
class Archive:
    config: dict[str, Any]
    model: Model


def save_archive(path: Path, config: Mapping[str, Any], model: Model) -> None:
    """Writes atomically. The same config and model give the same bytes."""
    files = {
        "meta.json": json.dumps({"format": FORMAT, "version": VERSION}).encode(),
        "config.json": json.dumps(config, indent=2).encode(),
        **{f"model/{name}": content for name, content in sorted(model.save().items())},
    }
    with (
        replacing(path) as scratch,
        scratch.open("wb") as raw,
        gzip.GzipFile(filename="", mode="wb", fileobj=raw, compresslevel=6, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as tar,
    ):
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))


def locate_archive(name: str | Path) -> Path:
    """Resolves a file, a serialization directory or `pretrained:NAME`."""
    if str(name).startswith("pretrained:"):
        short = str(name).removeprefix("pretrained:")
        shipped = {p.name.removesuffix(".tar.gz"): p for p in PRETRAINED.glob("*.tar.gz")}
        if short not in shipped:
            raise ConfigError(f"No pretrained model {short!r}. {suggest(short, shipped)}")
        return shipped[short]
    path = Path(name, ARCHIVE_NAME) if Path(name).is_dir() else Path(name)
    if not path.is_file():
        raise ConfigError(f"No archive at {path}.")
    return path


def load_archive(name: str | Path, overrides: str = "") -> Archive:
    return read_archive(locate_archive(name).read_bytes(), str(name), overrides)


def read_archive(content: bytes, name: str, overrides: str = "") -> Archive:
    """Builds the model of an archive held in memory. `name` is for messages."""
    try:
        files = _members(content)
        meta = json.loads(files["meta.json"])
        if meta["format"] > FORMAT:
            raise ConfigError(
                f"{name} was written by matie {meta['version']} in a newer format. Upgrade matie."
            )
        config = apply_overrides(json.loads(files["config.json"]), overrides)
        model = Model.from_params(config["model"], ("model",))
        model.load({k.removeprefix("model/"): v for k, v in files.items() if k[:6] == "model/"})
    except (tarfile.TarError, OSError, EOFError, zlib.error, KeyError, json.JSONDecodeError) as e:
        raise ConfigError(f"{name} is damaged, or is not a matie archive ({e!r}).") from e
    model.label = f"{config['model']['type']}@{hashlib.sha256(content).hexdigest()[:12]}"
    return Archive(config, model)


def _members(content: bytes) -> Files:
    files, size = {}, 0
    with gzip.open(io.BytesIO(content)) as unzipped:
        with tarfile.open(fileobj=unzipped, mode="r|") as tar:
            for member in tar:
                if (size := size + member.size) > MAX_BYTES:
                    raise ConfigError(f"An archive may unpack to {MAX_BYTES >> 30} GiB at most.")
                if member.isfile() and (stream := tar.extractfile(member)):
                    files[member.name] = stream.read()
        unzipped.read(tarfile.RECORDSIZE * 2)  # gzip verifies its checksum at the end of the data.
    return files
