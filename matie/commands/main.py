"""Entry point of `matie` and `allennlp`."""

import argparse
import importlib
import io
import logging
import os
import sys
from collections.abc import Sequence

from matie.commands.arguments import build_parser

TRAINING_MODULES = {
    "accelerate",
    "matplotlib",
    "optuna",
    "wandb",
    "onnx",
    "onnxscript",
    "safetensors",
    "scipy",
    "sklearn",
    "snorkel",
    "torch",
    "transformers",
}


def main(argv: Sequence[str] | None = None) -> int:
    """Returns 0 when done, 1 when some inputs failed, and 2 for wrong usage or config."""
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("matie").setLevel(logging.INFO)
    from matie.config import ConfigError

    try:
        return _run(args)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (ConfigError, OSError) as error:
        message = str(error)
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] not in TRAINING_MODULES:
            raise
        message = f"This needs {error.name}. Install the train extra: pip install '.[train]'"
    except KeyboardInterrupt:
        return 130
    print(f"error: {message}", file=sys.stderr)
    return 2


def _run(args: argparse.Namespace) -> int:
    from matie.config import import_plugins

    if getattr(args, "file_friendly_logging", False):
        os.environ["TQDM_DISABLE"] = "1"
    import_plugins(args.include_package)
    command = importlib.import_module(f"matie.commands.{args.command.replace('-', '_')}")
    return int(command.run(args))
