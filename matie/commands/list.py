"""`list`."""

import argparse
import importlib
import inspect
import re
import textwrap
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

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
        default = "" if option.default is option.empty else f" = {_shown(option.default)}"
        lines.append(f"    {key}: {_type_name(option.annotation)}{default}")
    return "\n".join(lines) + "\n"


def _type_name(annotation: Any) -> str:
    origin, arguments = get_origin(annotation), [*map(_type_name, get_args(annotation))]
    if origin is Annotated:
        return arguments[0]
    if origin in (Union, UnionType):
        return " | ".join(arguments)
    if origin:
        return f"{origin.__name__}[{', '.join(arguments)}]"
    name = getattr(annotation, "__name__", None) or repr(annotation)
    return {"NoneType": "None", "Ellipsis": "..."}.get(name, name)


def _shown(default: Any) -> str:
    """Without module paths and addresses."""
    return re.sub(r"(?<=<)[\w.]+\.| object at 0x\w+", "", repr(default))
