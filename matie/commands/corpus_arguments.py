"""The flags of the commands that make and check a database."""

import argparse
from collections.abc import Callable
from pathlib import Path


def add_corpus_commands(command: Callable[..., argparse.ArgumentParser]) -> None:
    extract = command("extract", "Extract records from files or folders of papers.")
    extract.add_argument("paths", nargs="+", metavar="PATH")
    extract.add_argument("--out", type=Path, required=True, metavar="DIR")
    extract.add_argument("--config", type=Path, help="a Jsonnet pipeline: archives, properties")
