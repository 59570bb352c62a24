"""`list`."""

import argparse
import importlib
import inspect
import re
import textwrap
from typing import Any

from matie.config import ConfigError, Registrable
from matie.config.builtin import builtin_modules
from matie.config.errors import suggest


def run(args: argparse.Namespace) -> int:
    missing: dict[str, str | None] = {}
    for modules in builtin_modules().values():
        for name, module in modules.items():
            try:
                importlib.import_module(module)
            except ModuleNotFoundError as error:
                missing[name] = error.name
    families = Registrable.families()
    parts = [
        (family, name) for family in sorted(families) for name in families[family].list_available()
    ]
    if not (shown := [part for part in parts if args.name is None or args.name in part]):
        names = {name for part in parts for name in part}
        raise ConfigError(f"Nothing is called {args.name!r}. {suggest(args.name, names)}")
    for family, name in shown:
        if name in missing:
            print(f"{family} {name}: needs {missing[name]}, from the train extra\n")
        else:
            print(
                _description(family, name, families[family].by_name(name), full=name == args.name)
            )
    return 0


def _description(family: str, name: str, part: type[Registrable], *, full: bool) -> str:
    text = inspect.getdoc(part) or ""
    lines = [f"{family} {name}", textwrap.indent(text if full else text.partition("\n")[0], "  ")]
    for key, option in part.options().items():
        default = "" if option.default is option.empty else f" = {_plain(repr(option.default))}"
        lines.append(f"    {key}: {_type_name(option.annotation)}{default}")
    return "\n".join(lines) + "\n"


def _type_name(annotation: Any) -> str:
    name = annotation.__name__ if type(annotation) is type else str(annotation)
    return _plain(re.sub(r", (?:FieldInfo|AfterValidator)\(.*?\)(?=\](?!\)))", "", name))


def _plain(text: str) -> str:
    """Without module paths and addresses."""
    return re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Z])|<class '|'>| object at 0x\w+", "", text)
